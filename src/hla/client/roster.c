#include "hla/client/roster.h"

#include "hla/client/client.h"

#include <math.h>
#include <stdlib.h>

enum { NAME, TYPE, HOST, HANDLE, REGULATING, CONSTRAINED, STATE, TIME, LOOKAHEAD, GALT, WAITING };

static const char *const attribute_names[ROSTER_ATTRIBUTES] = {
    [NAME] = "HLAfederateName",         [TYPE] = "HLAfederateType",
    [HOST] = "HLAfederateHost",         [HANDLE] = "HLAfederateHandle",
    [REGULATING] = "HLAtimeRegulating", [CONSTRAINED] = "HLAtimeConstrained",
    [STATE] = "HLAtimeManagerState",    [TIME] = "HLAlogicalTime",
    [LOOKAHEAD] = "HLAlookahead",       [GALT] = "HLAGALT",
    [WAITING] = "HLATSOlength"};

bool roster_subscribe(Roster *roster, bool times) {
    OrrHla *hla = roster->hla;
    OrrHlaHandle class = orr_hla_object_class(hla, "HLAobjectRoot.HLAmanager.HLAfederate");
    roster->object_class = class;
    roster->attribute_count = times ? ROSTER_ATTRIBUTES : REGULATING;
    for (size_t i = 0; i < roster->attribute_count; i++) {
        roster->attributes[i] = class ? orr_hla_attribute(hla, class, attribute_names[i]) : 0;
        if (!roster->attributes[i]) return false;
    }
    return orr_hla_subscribe(hla, class, (OrrHlaSet){roster->attributes, roster->attribute_count},
                             NULL);
}

bool roster_ask(Roster *roster, const Enrolled *enrolled) {
    return client_post(roster->hla, CALL_REQUEST_INSTANCE_ATTRIBUTE_VALUE_UPDATE,
                       ARGUMENTS({.handle = enrolled->object},
                                 {.set = {roster->attributes, roster->attribute_count}},
                                 {.bytes = {0}}),
                       SEND_SOON);
}

/* These never change, so each is kept once. */
static void take_text(Roster *roster, const char **known, OrrBytes value) {
    if (*known && **known) return;
    size_t size = 2 * value.size + 1;
    char *text = value.size > 4 ? region_allocate(roster->texts, size) : NULL;
    *known = text ? orr_decode_text(value, text, size) : "";
}

static OrrHlaTime time_of(const Roster *roster, OrrBytes value) {
    OrrHlaTime time = 0;
    return orr_hla_decode_time(roster->hla, value, &time) ? time : NAN;
}

static void take_value(Roster *roster, Enrolled *enrolled, size_t attribute, OrrBytes value) {
    OrrHlaMember *member = &enrolled->member;
    uint32_t number = value.size >= 4 ? load_be32(value.data) : 0;
    if (attribute == NAME) take_text(roster, &member->name, value);
    if (attribute == TYPE) take_text(roster, &member->type, value);
    if (attribute == HOST) take_text(roster, &member->host, value);
    if (attribute == REGULATING) member->regulating = number;
    if (attribute == CONSTRAINED) member->constrained = number;
    if (attribute == STATE) member->advancing = number;
    if (attribute == TIME) member->time = time_of(roster, value);
    if (attribute == LOOKAHEAD) member->lookahead = time_of(roster, value);
    if (attribute == GALT) member->galt = time_of(roster, value);
    if (attribute == WAITING) member->waiting = number;
    if (attribute == HANDLE && value.size > 4) {
        Span bytes = {(const uint8_t *)value.data + 4, value.size - 4};
        enrolled->federate = handle_from(roster->hla, bytes);
        enrolled->absent |= enrolled->federate == roster->self;
    }
}

bool roster_take(Roster *roster, const OrrHlaCallback *callback, Enrolled **concerned) {
    *concerned = NULL;
    if (callback->kind == ORR_HLA_DISCOVER && callback->object_class == roster->object_class) {
        Enrolled fresh = {{.type = "", .host = "", .time = NAN, .lookahead = NAN, .galt = NAN},
                          callback->object};

        /* A discovery may be left over from an earlier look on the same connection. */
        bool is_known = false;
        for (size_t i = 0; i < roster->enrolled.count; i++)
            is_known |= roster->enrolled.items[i].object == fresh.object;
        if (!is_known && !ARRAY_PUSH(&roster->enrolled, fresh))
            return client_refuse(roster->hla, "RTIinternalError", "out of memory");
        return roster_ask(roster, &fresh);
    }
    for (size_t i = 0; i < roster->enrolled.count; i++) {
        Enrolled *enrolled = &roster->enrolled.items[i];
        if (enrolled->object != callback->object) continue;
        *concerned = enrolled;
        enrolled->absent |= callback->kind == ORR_HLA_REMOVE;
        for (size_t attribute = 0; attribute < roster->attribute_count; attribute++) {
            OrrBytes value = orr_hla_value(callback->values, roster->attributes[attribute]);
            if (value.data) take_value(roster, enrolled, attribute, value);
        }
    }
    return true;
}

static void mark_holders(Enrolled *enrolled, size_t count) {
    bool someone_waits = false;
    OrrHlaTime earliest = INFINITY;
    for (size_t i = 0; i < count; i++) {
        const OrrHlaMember *member = &enrolled[i].member;
        someone_waits |= member->constrained && member->advancing;
        if (member->regulating && !member->advancing)
            earliest = fminl(earliest, member->time + member->lookahead);
    }
    for (size_t i = 0; i < count; i++) {
        OrrHlaMember *member = &enrolled[i].member;
        member->holds_time_back = someone_waits && member->regulating && !member->advancing &&
                                  member->time + member->lookahead == earliest;
    }
}

static int compare(const void *first, const void *second) {
    const Enrolled *one = first;
    const Enrolled *other = second;
    if (!roster_lists(one) || !roster_lists(other)) return roster_lists(other) - roster_lists(one);
    return strverscmp(one->member.name, other->member.name);
}

size_t roster_settle(Roster *roster) {
    Enrolled *enrolled = roster->enrolled.items;
    if (!enrolled) return 0;
    qsort(enrolled, roster->enrolled.count, sizeof *enrolled, compare);
    size_t count = 0;
    while (count < roster->enrolled.count && roster_lists(&enrolled[count])) count++;
    mark_holders(enrolled, count);
    return count;
}
