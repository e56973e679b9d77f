/* A look at a federation's members. */
#include "hla/client/client.h"
#include "hla/client/roster.h"

#include <math.h>
#include <stdlib.h>

/* Seconds without a callback after which those that have not been reflected are left out. */
static const double patience = 5;

static bool is_complete(const Roster *roster) {
    for (size_t i = 0; i < roster->enrolled.count; i++) {
        const Enrolled *each = &roster->enrolled.items[i];
        if (!each->absent && (!each->member.name || isnan(each->member.time))) return false;
    }
    return roster->enrolled.count;
}

/* A federate that has just resigned makes the request for its values fail. */
static bool is_harmless(const OrrHla *hla) {
    return strcmp(orr_hla_exception(hla), "ObjectInstanceNotKnown") == 0;
}

static bool gather(Roster *roster) {
    OrrHla *hla = roster->hla;
    if (!roster_subscribe(roster, true)) return false;
    for (OrrHlaCallback callback;;) {
        /* Once all is known, a round trip brings whatever the RTI had already sent. */
        bool complete = is_complete(roster);
        if ((complete && !orr_hla_sync(hla)) ||
            !orr_hla_next(hla, complete ? 0 : patience, &callback)) {
            if (!is_harmless(hla)) return false;
        } else if (callback.kind == ORR_HLA_NOTHING) {
            return true;
        } else if (!roster_take(roster, &callback, &(Enrolled *){0})) {
            return false;
        }
    }
}

static bool conclude(Roster *roster, const OrrHlaMember **members, size_t *count) {
    size_t listed = roster_settle(roster);
    OrrHlaMember *list = region_allocate(roster->texts, roster->enrolled.count * sizeof *list);
    if (!list) return client_refuse(roster->hla, "RTIinternalError", "out of memory");
    for (; *count < listed; ++*count) list[*count] = roster->enrolled.items[*count].member;
    *members = list;
    return true;
}

bool orr_hla_survey(OrrHla *hla, const char *federation, const OrrHlaMember **members,
                    size_t *count) {
    *count = 0;
    Roster roster = {hla, orr_hla_join(hla, &(OrrHlaJoin){federation, .type = SURVEY_TYPE}),
                     &hla->results.region};
    if (!roster.self) return false;
    store_reset(&hla->results);
    bool gathered = gather(&roster) && conclude(&roster, members, count);
    free(roster.enrolled.items);
    Failure first = hla->failure;
    bool resigned = orr_hla_resign(hla, ORR_HLA_NO_ACTION);
    if (!gathered) hla->failure = first;
    return gathered && resigned;
}
