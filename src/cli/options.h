/* The options and their help. One table has them all, and each command takes some. */
#ifndef CLI_OPTIONS_H
#define CLI_OPTIONS_H

#include <stdbool.h>

typedef enum Option {
    OPTION_SET = 1,
    OPTION_SEED,
    OPTION_REPLICATIONS,
    OPTION_UNTIL,
    OPTION_WORKERS,
    OPTION_SYNC,
    OPTION_MEMORY,
    OPTION_OUT,
    OPTION_REPLACE,
    OPTION_JSON,
    OPTION_PROFILE,
    OPTION_REALTIME,
    OPTION_SPEED,
    OPTION_REPLAY,
    OPTION_OFFLINE,
    OPTION_PDUS_IN,
    OPTION_PDUS_OUT,
    OPTION_LIVE,
    OPTION_PAUSED,
    OPTION_ALLOW_ORIGIN,
    OPTION_VIEW_DIS,
    OPTION_DIS_LISTEN,
    OPTION_DIS_TO,
    OPTION_DIS_INTERFACE,
    OPTION_DIS_HOPS,
    OPTION_DIS_PORT,
    OPTION_DIS_STRICT,
    OPTION_DIS_EXERCISE,
    OPTION_DIS_TYPE,
    OPTION_DIS_ENTITY,
    OPTION_DIS_COUNT,
    OPTION_DURATION,
    OPTION_DIS_FORMAT,
    OPTION_DIS_NAMES,
    OPTION_DIS_OUT,
    OPTION_DIS_REPLACE,
    OPTION_PLAY_SPEED,
    OPTION_DIS_KEEP_TIMESTAMPS,
    OPTION_DIS_SCALE_MOTION,
    OPTION_VARIANT,
    OPTION_REPLICATION,
    OPTION_SCENARIO,
    OPTION_MARKDOWN,
    OPTION_FROM,
    OPTION_LISTEN,
    OPTION_CERTIFICATE,
    OPTION_KEY,
    OPTION_PASSWORD_FILE,
    OPTION_OPEN,
    OPTION_SAVES,
    OPTION_RESUME_GRACE,
    OPTION_STALL_LIMIT,
    OPTION_MAX_FRAME,
    OPTION_MAX_WAITING,
    OPTION_RTI,
    OPTION_TRUST,
    OPTION_SOM,
    OPTION_FOM_OUT,
    OPTION_FOM_REPLACE,
    OPTION_FOM_FEDERATE,
    OPTION_LINKS_ONLY,
    OPTION_FEDERATION,
    OPTION_RECORD_FOM,
    OPTION_INTEGER_TIME,
    OPTION_STAY,
    OPTION_DELAY,
    OPTION_FEDERATE,
    OPTION_SITE_ONLY,
    OPTION_AWAIT,
    OPTION_PATIENCE,
    OPTION_RUNS_AT_ONCE,
    OPTION_GATEWAY_EXERCISE,
    OPTION_GATEWAY_VERSION,
    OPTION_GATEWAY_BUNDLE,
    OPTION_GATEWAY_FEDERATION,
    OPTION_GATEWAY_RECONNECT,
    OPTION_GATEWAY_FAR_LISTEN,
    OPTION_GATEWAY_FAR_TO,
    OPTION_GATEWAY_FAR_INTERFACE,
    OPTION_GATEWAY_FAR_EXERCISE,
    OPTION_GATEWAY_FAR_VERSION,
    OPTION_GATEWAY_ENTITY_TYPE,
    OPTION_GATEWAY_REWRITE,
    OPTION_GATEWAY_REWRITE_BACK,
    OPTION_GATEWAY_ONE_WAY,
    OPTION_GATEWAY_HEARTBEAT,
    OPTION_GATEWAY_TIMEOUT,
    OPTION_GATEWAY_MEMORY,
    OPTION_HELP,
    OPTION_END,
} Option;

#define SCENARIO_FILE "the scenario file"

typedef struct Syntax {
    const char *usage;          /* "run FILE" */
    const char *purpose;        /* for --help */
    const char *first;          /* what its operand is, if it needs one */
    Option options[OPTION_END]; /* 0 ends them */
    const char *second;         /* what a second operand is, if the command needs one */
    bool takes_many;            /* of operands, which are then in `operands` */
    void (*write_more)(void);   /* the end of --help */
} Syntax;

/* Such as "--seed". */
const char *option_name(Option option);

/* Such as "N"; NULL for a flag. */
const char *option_value(Option option);

void write_usage(const Syntax *syntax);

#endif
