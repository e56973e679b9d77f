/* A gateway between a DIS exercise and an RPR FOM 2.0 federation, or between two exercises. It is
 * what `orrery gateway` runs; docs/gateway.md tells what crosses, and how.
 *
 *     OrrGateway *gateway = orr_gateway_open(&(OrrGatewayOptions){.dis.link = link}, &error);
 *     while (going && orr_gateway_step(gateway, 0.1, &error)) continue;
 *     orr_gateway_close(gateway);
 */
#ifndef ORRERY_GATEWAY_H
#define ORRERY_GATEWAY_H

#include <orrery/dis.h>
#include <orrery/hla.h>

typedef struct OrrGateway OrrGateway;

/* The near side is DIS; the far side is the federation or the second exercise. */
typedef enum OrrGatewayWay { ORR_GATEWAY_OUTWARD, ORR_GATEWAY_INWARD } OrrGatewayWay;

typedef struct OrrGatewaySide {
    OrrDisLinkOptions link; /* the near side listens on 127.0.0.1:3000 by default */
    int exercise;           /* 1; on the far side, that of the near one */
    int version;            /* of what is sent there; as it came, and 7 for what comes from HLA */
} OrrGatewaySide;

/* Zero means the default. What the options point to must outlive the gateway. */
typedef struct OrrGatewayOptions {
    OrrGatewaySide dis;
    OrrGatewaySide far; /* if it has an address, there is no federation */

    OrrHlaOptions rti;
    const char *federation; /* "RPR"; it is created if it is not there */
    OrrHlaNames fom_files;  /* else a small module with the same names */
    bool reconnect;         /* waits for an RTI that is absent or lost, instead of failing */

    double heartbeat; /* of an entity; 5 s */
    double timeout;   /* likewise; 12 s */
    size_t memory;    /* bytes for objects; 1 GiB */

    /* Lists with commas. An entity type may have * for a number, and may end early. */
    const char *types;        /* of PDU: "entity state,fire,3" */
    const char *entities;     /* "1:3001:4,2:*:*" */
    const char *entity_types; /* "1:2,2" */
    const char *rewrites[2];  /* by OrrGatewayWay: "1:1:225:1=1:1:222:1:*:0:0" */
    bool closed[2];           /* by OrrGatewayWay: nothing goes that way */

    /* Is told of joining, standing by, a lost RTI and the like, a line each. */
    void (*log)(void *user, const char *line);
    void *user;
} OrrGatewayOptions;

/* What became of a PDU, an update or an interaction. */
typedef enum OrrGatewayFate {
    ORR_GATEWAY_CARRIED, /* also a heartbeat from DIS with no news for the federation */
    ORR_GATEWAY_OTHER_EXERCISE,
    ORR_GATEWAY_FILTERED,
    ORR_GATEWAY_UNMAPPED, /* the other side has no such class, or its version no such type */
    ORR_GATEWAY_ECHO,
    ORR_GATEWAY_MALFORMED,
    ORR_GATEWAY_INCOMPLETE, /* too little is known of its object so far */
    ORR_GATEWAY_NO_ROOM,
    ORR_GATEWAY_UNSENT, /* the gateway stands by, or the RTI or the network did not take it */
    ORR_GATEWAY_FATES
} OrrGatewayFate;

typedef struct OrrGatewayCounts {
    uint64_t fates[2][256][ORR_GATEWAY_FATES]; /* by way and type of PDU; 0 if that is unknown */
    uint64_t heartbeats;                       /* that the gateway made */
    uint64_t timeouts;
    uint64_t lost; /* datagrams that the system had no room for */
} OrrGatewayCounts;

ORR_API OrrGateway *orr_gateway_open(const OrrGatewayOptions *options, OrrError *error);

/* Withdraws what it has brought to either side, and resigns. */
ORR_API void orr_gateway_close(OrrGateway *gateway);

/* Carries what has come or, if nothing has, waits up to `seconds` for more. False if the gateway
 * cannot go on. One thread uses a gateway at a time. */
ORR_API bool orr_gateway_step(OrrGateway *gateway, double seconds, OrrError *error);

/* Not while it looks for a twin at the start, stands by for one, or waits for the RTI. */
ORR_API bool orr_gateway_is_carrying(const OrrGateway *gateway);

/* Where it listens for what goes that way. */
ORR_API OrrDisEndpoint orr_gateway_listening_on(const OrrGateway *gateway, OrrGatewayWay way);

ORR_API const OrrGatewayCounts *orr_gateway_counts(OrrGateway *gateway);

/* "carried", "other exercise" and so on. */
ORR_API const char *orr_gateway_fate_name(OrrGatewayFate fate);

#endif
