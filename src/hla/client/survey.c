/* A federation's members and their times, from the management object model of any RTI. */
#include "hla/client/client.h"

#include <math.h>
#include <stdlib.h>

enum {
    NAME,
    TYPE,
    HOST,
    REGULATING,
    CONSTRAINED,
    STATE,
    TIME,
    LOOKAHEAD,
    GALT,
    WAITING,
    HANDLE,
    ATTRIBUTE_COUNT
};

static const char *const attribute_names[ATTRIBUTE_COUNT] = {[NAME] = "HLAfederateName",
                                                             [TYPE] = "HLAfederateType",
                                                             [HOST] = "HLAfederateHost",
                                                             [REGULATING] = "HLAtimeRegulating",
                                                             [CONSTRAINED] = "HLAtimeConstrained",
                                                             [STATE] = "HLAtimeManagerState",
                                                             [TIME] = "HLAlogicalTime",
                                                             [LOOKAHEAD] = "HLAlookahead",
                                                             [GALT] = "HLAGALT",
                                                             [WAITING] = "HLATSOlength",
                                                             [HANDLE] = "HLAfederateHandle"};

/* Seconds without a callback after which those that have not been reflected are left out. */
static const double patience = 5;

typedef struct Seen {
    OrrHlaMember member;
    OrrHlaHandle object;
    bool absent; /* it has resigned, or it is the surveyor */
} Seen;

typedef struct Survey {
    OrrHla *hla;
    OrrHlaHandle self;
    OrrHlaHandle attributes[ATTRIBUTE_COUNT];
    ARRAY(Seen) seen;
} Survey;

static const char *text_of(Survey *survey, OrrBytes value) {
    size_t size = 2 * value.size + 1;
    char *text = region_allocate(&survey->hla->results.region, size);
    return text ? orr_decode_text(value, text, size) : "";
}

static OrrHlaTime time_of(const Survey *survey, OrrBytes value) {
    OrrHlaTime time = 0;
    return orr_hla_decode_time(survey->hla, value, &time) ? time : NAN;
}

static void take_value(Survey *survey, Seen *seen, int attribute, OrrBytes value) {
    OrrHlaMember *member = &seen->member;
    uint32_t number = value.size >= 4 ? wire_load32(value.data) : 0;
    if (attribute == NAME) member->name = text_of(survey, value);
    if (attribute == TYPE) member->type = text_of(survey, value);
    if (attribute == HOST) member->host = text_of(survey, value);
    if (attribute == REGULATING) member->regulating = number;
    if (attribute == CONSTRAINED) member->constrained = number;
    if (attribute == STATE) member->advancing = number;
    if (attribute == TIME) member->time = time_of(survey, value);
    if (attribute == LOOKAHEAD) member->lookahead = time_of(survey, value);
    if (attribute == GALT) member->galt = time_of(survey, value);
    if (attribute == WAITING) member->waiting = number;
    if (attribute == HANDLE && value.size > 4) {
        Span bytes = {(const uint8_t *)value.data + 4, value.size - 4};
        seen->absent |= handle_from(survey->hla, bytes) == survey->self;
    }
}

static bool take_callback(Survey *survey, const OrrHlaCallback *callback) {
    if (callback->kind == ORR_HLA_DISCOVER) {
        Seen fresh = {{.type = "", .host = "", .time = NAN, .lookahead = NAN, .galt = NAN},
                      callback->object};
        if (!ARRAY_PUSH(&survey->seen, fresh))
            return client_refuse(survey->hla, "RTIinternalError", "out of memory");
        return client_post(survey->hla, CALL_REQUEST_INSTANCE_ATTRIBUTE_VALUE_UPDATE,
                           ARGUMENTS({.handle = callback->object},
                                     {.set = {survey->attributes, ATTRIBUTE_COUNT}},
                                     {.bytes = {0}}),
                           SEND_SOON);
    }
    for (size_t i = 0; i < survey->seen.count; i++) {
        Seen *seen = &survey->seen.items[i];
        if (seen->object != callback->object) continue;
        seen->absent |= callback->kind == ORR_HLA_REMOVE;
        for (int attribute = 0; attribute < ATTRIBUTE_COUNT; attribute++) {
            OrrBytes value = orr_hla_value(callback->values, survey->attributes[attribute]);
            if (value.data) take_value(survey, seen, attribute, value);
        }
    }
    return true;
}

static bool is_complete(const Survey *survey) {
    for (size_t i = 0; i < survey->seen.count; i++) {
        const Seen *seen = &survey->seen.items[i];
        if (!seen->absent && (!seen->member.name || isnan(seen->member.time))) return false;
    }
    return survey->seen.count;
}

/* A federate that has just resigned makes the request for its values fail. */
static bool is_harmless(const OrrHla *hla) {
    return strcmp(orr_hla_exception(hla), "ObjectInstanceNotKnown") == 0;
}

static bool gather(Survey *survey) {
    OrrHla *hla = survey->hla;
    OrrHlaHandle class = orr_hla_object_class(hla, "HLAobjectRoot.HLAmanager.HLAfederate");
    for (int i = 0; i < ATTRIBUTE_COUNT; i++) {
        survey->attributes[i] = class ? orr_hla_attribute(hla, class, attribute_names[i]) : 0;
        if (!survey->attributes[i]) return false;
    }
    if (!orr_hla_subscribe(hla, class, (OrrHlaSet){survey->attributes, ATTRIBUTE_COUNT}, NULL))
        return false;
    for (OrrHlaCallback callback;;) {
        /* Once all is known, a round trip brings whatever the RTI had already sent. */
        bool complete = is_complete(survey);
        if ((complete && !orr_hla_sync(hla)) ||
            !orr_hla_next(hla, complete ? 0 : patience, &callback)) {
            if (!is_harmless(hla)) return false;
        } else if (callback.kind == ORR_HLA_NOTHING) {
            return true;
        } else if (!take_callback(survey, &callback)) {
            return false;
        }
    }
}

static void mark_holders(OrrHlaMember *members, size_t count) {
    bool someone_waits = false;
    OrrHlaTime earliest = INFINITY;
    for (const OrrHlaMember *member = members; member < members + count; member++) {
        someone_waits |= member->constrained && member->advancing;
        if (member->regulating && !member->advancing)
            earliest = fminl(earliest, member->time + member->lookahead);
    }
    for (OrrHlaMember *member = members; member < members + count; member++) {
        member->holds_time_back = someone_waits && member->regulating && !member->advancing &&
                                  member->time + member->lookahead == earliest;
    }
}

static int compare_names(const void *first, const void *second) {
    return strverscmp(((const OrrHlaMember *)first)->name, ((const OrrHlaMember *)second)->name);
}

static bool conclude(Survey *survey, const OrrHlaMember **members, size_t *count) {
    OrrHlaMember *list =
        region_allocate(&survey->hla->results.region, survey->seen.count * sizeof *list);
    if (!list) return client_refuse(survey->hla, "RTIinternalError", "out of memory");
    for (size_t i = 0; i < survey->seen.count; i++) {
        const Seen *seen = &survey->seen.items[i];
        if (!seen->absent && seen->member.name) list[(*count)++] = seen->member;
    }
    qsort(list, *count, sizeof *list, compare_names);
    mark_holders(list, *count);
    *members = list;
    return true;
}

bool orr_hla_survey(OrrHla *hla, const char *federation, const OrrHlaMember **members,
                    size_t *count) {
    *count = 0;
    Survey survey = {hla, orr_hla_join(hla, &(OrrHlaJoin){federation, .type = "Orrery survey"})};
    if (!survey.self) return false;
    store_reset(&hla->results);
    bool gathered = gather(&survey) && conclude(&survey, members, count);
    free(survey.seen.items);
    Failure first = hla->failure;
    bool resigned = orr_hla_resign(hla, ORR_HLA_NO_ACTION);
    if (!gathered) hla->failure = first;
    return gathered && resigned;
}
