/* A federation's members and their times, from the management object model of any RTI. */
#ifndef HLA_CLIENT_ROSTER_H
#define HLA_CLIENT_ROSTER_H

#include "base/array.h"
#include "base/region.h"

#include <orrery/hla.h>

#define SURVEY_TYPE "Orrery survey"

enum { ROSTER_ATTRIBUTES = 11 };

typedef struct Enrolled {
    OrrHlaMember member; /* its name is NULL until its values have come */
    OrrHlaHandle object;
    OrrHlaHandle federate;
    bool absent; /* it has resigned, or it is the federate that keeps the roster */
} Enrolled;

/* It starts with its first three members, and `free(roster.enrolled.items)` ends it. */
typedef struct Roster {
    OrrHla *hla;
    OrrHlaHandle self;
    Region *texts;
    OrrHlaHandle object_class;
    OrrHlaHandle attributes[ROSTER_ATTRIBUTES];
    size_t attribute_count;
    ARRAY(Enrolled) enrolled;
} Roster;

/* Without `times`, only who the members are. */
bool roster_subscribe(Roster *roster, bool times);

/* Pipelined. The RTI refuses it, with ObjectInstanceNotKnown, if the member has just resigned. */
bool roster_ask(Roster *roster, const Enrolled *enrolled);

/* Takes any callback. `concerned` is the member that it was about, or NULL. */
bool roster_take(Roster *roster, const OrrHlaCallback *callback, Enrolled **concerned);

static inline bool roster_lists(const Enrolled *enrolled) {
    return !enrolled->absent && enrolled->member.name;
}

/* Works out who holds time back, and puts the listed members first, in the order of their names.
 * Returns how many they are. */
size_t roster_settle(Roster *roster);

#endif
