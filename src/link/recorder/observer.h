/* An observer of anybody's federation. It joins, takes the FOM from the RTI, subscribes to all of
 * it and follows the members through the management object model.
 *
 * It neither regulates nor is constrained, so it never holds time back: messages come as they are
 * sent, with their timestamps. It takes its part in synchronization points, saves and restores at
 * once. One thread uses it, and must keep calling observer_next. */
#ifndef LINK_RECORDER_OBSERVER_H
#define LINK_RECORDER_OBSERVER_H

#include "hla/fom/model.h"

#include <orrery/hla.h>

typedef struct Observer Observer;

/* The types with which an observer joins. Sites go on making side runs beside a viewer. */
#define OBSERVER_TYPE "Orrery observer"
#define VIEWER_TYPE "Orrery viewer"

typedef struct ObserverOptions {
    OrrHlaOptions connection;
    const char *federation; /* NULL for the RTI's only one */
    double period;          /* seconds between looks at times and declarations; 0 for never */
    bool keeps_values;      /* for observer_value */
    bool is_viewer;

    OrrHlaModules modules; /* if there are any, it creates a federation that is not there */
    bool integer_time;

    /* If it is set, a federation that is not there is waited for while this returns true. */
    bool (*waits)(void *user, const OrrError *why);
    void *user;
} ObserverOptions;

/* `absent`, unless it is NULL, tells whether it failed only because the federation is not there. */
Observer *observer_open(const ObserverOptions *options, bool *absent, OrrError *error);
void observer_close(Observer *observer);

const char *observer_federation(const Observer *observer);
bool observer_has_integer_time(const Observer *observer);

/* Classes, attributes and parameters are given as handles of this model. It grows when a federate
 * brings modules: handles stay, pointers into it do not. */
const Fom *observer_fom(const Observer *observer);

/* The model as the RTI last gave it, as one XML module. */
const char *observer_fom_text(const Observer *observer);

/* It keeps its address until the observer_next after the one that told of its removal. */
typedef struct ObservedObject {
    uint64_t number; /* from 1, in the order of discovery */
    const char *name;
    uint32_t object_class;
    const char *federate; /* that registered it; "" if the RTI does not say */
    uint64_t updates;
    void *user;
} ObservedObject;

typedef struct ObservedValue {
    uint32_t member;
    OrrBytes bytes;
} ObservedValue;

/* After each are the members of Observation that it sets. */
typedef enum ObservationKind {
    OBSERVED_NOTHING,     /* the time ran out */
    OBSERVED_FOM,         /* the model has grown */
    OBSERVED_MEMBERS,     /* observer_members may give something new */
    OBSERVED_JOIN,        /* member; also for those that were there first */
    OBSERVED_RESIGNATION, /* member */
    OBSERVED_POINT,       /* label, tag: a synchronization point was announced */
    OBSERVED_DISCOVERY,   /* object; once more if it proves to be of a class that was just added */
    OBSERVED_UPDATE,      /* object, and those of a message; after a restore it may be new */
    OBSERVED_REMOVAL,     /* object, and those of a message */
    OBSERVED_INTERACTION, /* interaction_class, object if it is directed, and those of a message */
    OBSERVED_RETRACTION,  /* retraction: that of an earlier message */
} ObservationKind;

/* What it points to lasts until the next observer_next. */
typedef struct Observation {
    ObservationKind kind;
    ObservedObject *object;
    uint32_t interaction_class;
    const OrrHlaMember *member;
    const char *label;

    /* The members of a message. The last three are set only if it is timed. */
    const ObservedValue *values;
    size_t value_count;
    OrrBytes tag;
    const char *sender; /* "" if the RTI does not say */
    bool timed;
    OrrHlaTime time;
    OrrHlaOrder sent_order;
    OrrBytes retraction;
} Observation;

/* Waits up to `seconds`. False once the RTI is lost or has resigned the observer. */
bool observer_next(Observer *observer, double seconds, Observation *observation, OrrError *error);

typedef struct ObservedClasses {
    const uint32_t *items;
    size_t count;
} ObservedClasses;

typedef struct ObservedDeclarations {
    ObservedClasses objects;
    ObservedClasses interactions;
} ObservedDeclarations;

typedef struct ObservedMember {
    OrrHlaMember state;
    ObservedDeclarations published; /* both are empty without a `period` */
    ObservedDeclarations subscribed;
} ObservedMember;

/* All but this observer, in the order of their names; they last until the next observer_next. */
const ObservedMember *observer_members(Observer *observer, size_t *count);

/* Whether there have been federates that do more than look, and all of them have left. */
bool observer_is_deserted(const Observer *observer);

/* The objects that exist, in the order of their discovery, from NULL to NULL. */
ObservedObject *observer_next_object(const Observer *observer, const ObservedObject *previous);

/* With `keeps_values`, an attribute's last value; `data` is NULL if none has come. */
OrrBytes observer_value(const ObservedObject *object, uint32_t attribute);

/* A value of that data type as JSON, which lasts until the next call. NULL if the type is NULL or
 * unknown, or the bytes are not of it. */
const char *observer_decode(Observer *observer, const char *type, OrrBytes bytes);

#endif
