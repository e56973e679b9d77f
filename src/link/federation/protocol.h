/* What the simulation manager and the federates say to each other: *memos*, which are interactions
 * in receive order. One table gives their classes, their object model and their encoding.
 * docs/federation-protocol.md describes the conversation. */
#ifndef LINK_FEDERATION_PROTOCOL_H
#define LINK_FEDERATION_PROTOCOL_H

#include "base/region.h"

#include <orrery/fom.h>
#include <orrery/scenario.h>
#include <orrery/site.h>

enum { PROTOCOL = 1 };

#define MEMO_ROOT "OrreryManagement"

typedef enum MemoKind {
    MEMO_ROLL_CALL,
    MEMO_HELLO,
    MEMO_START,
    MEMO_RUN,
    MEMO_READY,
    MEMO_GO,
    MEMO_PROGRESS,
    MEMO_HALT,
    MEMO_IDLE,
    MEMO_RESULT,
    MEMO_FINISH,
    MEMO_PAUSE,
    MEMO_RESUME,
    MEMO_STOP,
    MEMO_SAVE,
    MEMO_SAVED,
    MEMO_LOG,
    MEMO_QUERY,
    MEMO_STATUS,
    MEMO_KIND_COUNT,
} MemoKind;

/* A member of a set of kinds, or of fields. */
#define ONE(member) (1U << (member))

typedef struct Numbers {
    const double *items;
    size_t count;
} Numbers;

/* A class carries some of these. What a sender leaves out is read as zero, or as "". */
typedef struct Memo {
    MemoKind kind;
    const char *federate;
    const char *reason;
    const char *content; /* JSON */
    int64_t run;
    int64_t variant;
    int64_t replication;
    uint64_t seed;
    OrrTime until;
    OrrTime warmup;
    double ticks_per_second;
    OrrTime time;
    int64_t events;
    int64_t ending; /* an OrrEnding */
    uint64_t digest;
    bool detail;
    bool paused;
    bool random;
    bool repeatable;
    bool steered;
    OrrKey key;
    Numbers metrics;
    OrrBytes records; /* a study's journal */
} Memo;

enum { MEMO_FIELD_COUNT = 22 };

/* Such as "Hello", and "Federate". */
const char *memo_name(MemoKind kind);
const char *memo_field_name(int field);
bool memo_has_field(MemoKind kind, int field);

/* Both allocate in `region`, and fail if there is no memory; the second also if it is malformed. */
bool memo_encode(const Memo *memo, int field, Region *region, OrrBytes *bytes);
bool memo_decode(Memo *memo, int field, Region *region, OrrBytes bytes);

bool keys_are_equal(const OrrKey *one, const OrrKey *other);
bool key_is_before(const OrrKey *one, const OrrKey *other);

/* The classes as a module, which the caller frees; NULL if there is no memory. The sets say what
 * `sharing` is. */
char *memo_module(unsigned published, unsigned subscribed);

/* The same as a ModuleMaker, for a scenario's FOM or a site's SOM. */
char *management_module(const OrrModel *model, const OrrFederate *federate, OrrError *error);

/* What a site sends and hears. */
#define SITE_SENDS                                                                                 \
    (ONE(MEMO_HELLO) | ONE(MEMO_READY) | ONE(MEMO_PROGRESS) | ONE(MEMO_HALT) | ONE(MEMO_IDLE) |    \
     ONE(MEMO_RESULT) | ONE(MEMO_STOP) | ONE(MEMO_SAVED) | ONE(MEMO_LOG))
#define SITE_HEARS                                                                                 \
    (ONE(MEMO_ROLL_CALL) | ONE(MEMO_START) | ONE(MEMO_RUN) | ONE(MEMO_GO) | ONE(MEMO_HALT) |       \
     ONE(MEMO_IDLE) | ONE(MEMO_FINISH) | ONE(MEMO_PAUSE) | ONE(MEMO_RESUME) | ONE(MEMO_STOP) |     \
     ONE(MEMO_SAVE))
#define ALL_MEMOS (ONE(MEMO_KIND_COUNT) - 1)

#endif
