/* What all entities of a model agree on: its classes, its grids and the delay. */
#ifndef MODELS_PROXY_DIRECTORY_H
#define MODELS_PROXY_DIRECTORY_H

#include <orrery/proxy.h>

/* Discovery takes a message to a cell, one from there to the publisher, and one to the subscriber.
 */
enum { DISCOVERY_HOPS = 3 };

/* Level 0 is one cell for the subscriptions without a range. The others have ever wider cells. */
enum { ANYWHERE = 0, MAX_LEVELS = 32 };

/* A grid of cubes in geocentric space, which has no pole and no date line. */
typedef struct Level {
    double cell_size;
    double tolerance;     /* how far a path may be from the chord that stands for it */
    double longest_range; /* of the subscriptions that use it */
} Level;

typedef struct Class {
    OrrClass head;
    uint32_t levels; /* a bit for each on which somebody may subscribe to it */
} Class;

typedef struct Interest {
    const OrrClass *object_class;
    double range;
    uint32_t entities;
    struct Interest *next;
} Interest;

typedef struct Directory {
    OrrTime delay;
    OrrLink hosts; /* the entities that keep the cells */
    size_t class_count;
    Class *classes;           /* by number */
    const char **class_names; /* likewise */
    uint32_t attribute_count;
    size_t level_count;
    Level levels[MAX_LEVELS];

    /* What the levels are made from. */
    Interest *interests;
    size_t interest_count;
    double publishers;
    double greatest_speed;
} Directory;

typedef struct WrittenAttribute {
    OrrAttributeKind kind;
    const char *unit;
    const char *of;
} WrittenAttribute;

typedef struct WrittenClass {
    const char *is;
    ORR_MAP_OF(WrittenAttribute) attributes;
} WrittenClass;

/* The scenario's keys. */
typedef struct Settings {
    OrrTime proxy_delay;
    ORR_MAP_OF(WrittenClass) classes;
    Directory *directory;
} Settings;

extern const OrrField settings_fields[];
extern const char *const attribute_kind_names[];

/* Its struct begins with the Settings. */
extern const OrrComponentType grid_type;

/* The first call makes it. NULL once the model has been refused. */
Directory *directory_of(OrrSetup *setup);

bool lay_out_levels(OrrSetup *setup, Directory *directory);
uint32_t level_for(const Directory *directory, double range);

/* How far a change of motion can take an object from its announced path before the new path has
 * led to discoveries. */
static inline double leeway(double greatest_speed, double delay_seconds) {
    return 2.001 * DISCOVERY_HOPS * delay_seconds * greatest_speed;
}

static inline const OrrClassAttribute *motion_attribute(const Directory *directory) {
    return directory->classes->head.attributes;
}

#endif
