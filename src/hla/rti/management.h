/* What the other parts of the RTI tell the management object model: mom_*.c and reporting.c. */
#ifndef HLA_RTI_MANAGEMENT_H
#define HLA_RTI_MANAGEMENT_H

#include "hla/rti/call.h"

#include <limits.h>

typedef enum Tally {
    UPDATES_SENT = 1,
    REFLECTIONS_RECEIVED,
    INTERACTIONS_SENT,
    INTERACTIONS_RECEIVED,
    DIRECTED_SENT,
    DIRECTED_RECEIVED,
    OBJECTS_UPDATED,
    OBJECTS_REFLECTED,
    OBJECTS_REGISTERED,
    OBJECTS_DISCOVERED,
    OBJECTS_DELETED,
    OBJECTS_REMOVED,
} Tally;

enum { TALLY_SHIFT = 56 };

static inline uint64_t tally_key(Tally tally, uint32_t class, uint32_t transportation) {
    return (uint64_t)tally << TALLY_SHIFT | (uint64_t)transportation << 32 | class;
}

static inline void mom_count(Federate *federate, Tally tally, uint32_t class,
                             uint32_t transportation) {
    uint64_t key = tally_key(tally, class, transportation);
    lookup_add(&federate->execution->vault, &federate->ledger.counts, key)->count++;
}

/* What makes an attribute of a management object be sent. The bits below these are FomSwitches. */
enum {
    ON_PERIOD = 1 << FOM_SWITCH_COUNT,
    ON_CONSTRAINT = ON_PERIOD << 1,
    ON_REGULATION = ON_PERIOD << 2,
    ON_ASYNCHRONY = ON_PERIOD << 3,
    ON_PHASE = ON_PERIOD << 4,
    ON_ADVANCE = ON_PERIOD << 5,
    ON_RESIGN_ACTION = ON_PERIOD << 6,
    ON_REPORT_FILE = ON_PERIOD << 7,
    ON_MEMBERS = ON_PERIOD << 8,
    ON_MODULES = ON_PERIOD << 9,
    ON_LAST_SAVE = ON_PERIOD << 10,
    ON_NEXT_SAVE = ON_PERIOD << 11,
};

void mom_federate_changed(Federate *federate, unsigned changes);
void mom_federation_changed(Execution *execution, unsigned changes);

/* To be called before the federate starts or stops advancing. */
void mom_note_time(Federate *federate);

void mom_fit(Execution *execution);
void mom_create(Execution *execution);
void mom_join(Federate *federate);
void mom_leave(Federate *federate);

/* Has the value in a slot of a management object sent when the call ends. */
void mom_ask(Execution *execution, const Object *object, uint32_t slot);

/* Sends the changes and reports that a call has left. */
void mom_flush(Execution *execution);

/* Notes the periodic updates that are due, and returns when the next one is. */
double mom_tick(Execution *execution);

/* Acts on a management interaction that the caller has sent. */
void mom_receive(Call *call, uint32_t class, Span values);
bool mom_is_service(const Execution *execution, uint32_t class);
uint32_t mom_invocation_class(const Execution *execution);
const char *reporting_path(const Federate *federate, bool make, char path[PATH_MAX]);
void mom_report_lost(const Federate *federate, const char *reason);
void reporting_flush(Execution *execution);

#endif
