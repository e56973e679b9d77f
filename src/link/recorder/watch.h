/* What the files of the observer share. */
#ifndef LINK_RECORDER_WATCH_H
#define LINK_RECORDER_WATCH_H

#include "hla/client/roster.h"
#include "link/recorder/observer.h"
#include "link/recorder/visitor.h"

typedef struct Instance {
    ObservedObject object;
    OrrHlaHandle handle;
    Latest latest;
    struct Instance *previous;
    struct Instance *next;
    char name[];
} Instance;

typedef ARRAY(uint32_t) ClassList;

/* A member's publications or its subscriptions. */
typedef struct Declared {
    ClassList objects;
    ClassList interactions;
    ClassList coming; /* object classes come one to a report */
    size_t reports;
} Declared;

enum { PUBLISHED, SUBSCRIBED };

/* What is known of a federate, which outlasts it. */
typedef struct Acquaintance {
    const char *name;
    bool announced;
    Declared declared[2];
} Acquaintance;

/* The management object model's interactions about one of the two. */
typedef struct Inquiry {
    uint32_t request;
    uint32_t object_report;
    uint32_t interaction_report;
} Inquiry;

struct Observer {
    OrrHla *hla;
    const char *federation;
    double period;
    bool keeps_values;
    Region region;

    Fom *fom;
    char *fom_text;
    OrrEncoder *encoder;
    OrrHlaHandle description_class; /* HLAfederation */
    OrrHlaHandle description;
    OrrHlaHandle fom_attribute;
    bool is_behind; /* not all of the model is subscribed to */
    Handbook objects;
    Handbook interactions;
    size_t subscribed_classes; /* of objects */
    ClassList extended;        /* those that have just been given subclasses */

    Numbered instances;
    Instance *first;
    Instance *last;
    Instance *removed;
    uint64_t discoveries;
    bool was_restored;
    ARRAY(ObservedValue) values;

    Roster roster;
    Numbered acquaintances;
    Inquiry inquiries[2];
    ARRAY(ObservedMember) members;
    OrrHlaMember told;
    double next_look;
    unsigned looks;
    bool has_met;    /* a federate that does more than look */
    bool is_creator; /* of the federation */
};

/* Joins, takes the model and subscribes. */
bool watch_begin(Observer *observer, const ObserverOptions *options, bool *absent, OrrError *error);

/* Takes a callback about the federation's own object; `grown` tells whether it brought a model. */
bool watch_description(Observer *observer, const OrrHlaCallback *callback, bool *grown,
                       OrrError *error);
bool watch_subscribe(Observer *observer, OrrError *error);

bool members_begin(Observer *observer, OrrError *error);

/* Asks for times and declarations if they are due, and returns the seconds until they next are. */
double members_look(Observer *observer);

/* Takes a callback that may be about a federate's object. */
bool members_take(Observer *observer, const OrrHlaCallback *callback, Observation *observation,
                  OrrError *error);

/* Takes an interaction if it is one of the reports. */
bool members_take_report(Observer *observer, const Observation *report);

const char *members_name(Observer *observer, OrrHlaHandle federate);
void members_free(Observer *observer);

#endif
