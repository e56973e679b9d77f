/* The scenario's key `dis`, and what is worked out from it before the run. All runs share it. */
#ifndef MODELS_DIS_SETTINGS_H
#define MODELS_DIS_SETTINGS_H

#include <orrery/exercise.h>
#include <orrery/outfit.h>
#include <orrery/shots.h>

/* Each application has the entities from 1 to this; the rest of the numbers are reserved. */
enum { LAST_ENTITY = 65533, LAST_FORCE = 30 };

/* An entry of `platforms`. */
typedef struct Guise {
    OrrOutfit outfit;
    const char *type;
    const char *marking;
    int force;
    int64_t number;
    double heading;
    bool sent;
    int64_t warhead;
    int64_t fuse;
} Guise;

/* An entry of `outside`. */
typedef struct Sort {
    const char *type;
    const char *class_name;
    double cross_section;
    double height;
    bool ignored;
    OrrDisPattern pattern;
    const OrrClass *object_class;
} Sort;

typedef struct Thresholds {
    double position;
    double orientation;
} Thresholds;

/* A stretch of the model's entities, and the first of their places among its DIS numbers. */
typedef struct Block {
    uint32_t entity;
    uint32_t count;
    uint32_t place;
} Block;

typedef struct Side {
    const char *name;
    uint8_t force;
} Side;

typedef struct Settings {
    OrrExercise head;
    Thresholds thresholds;
    OrrTime timeout;
    OrrTime stationary_timeout;
    ORR_MAP_OF(Guise) platforms;
    ORR_LIST_OF(Sort) outside;
    OrrLethalities detonations;

    OrrDisSimulation simulation;
    size_t block_count;
    Block *blocks; /* of the platforms that exist from the start, by entity */
    Block created; /* of all templates' members */
    size_t side_count;
    Side *sides;
    const char *side_of_force[LAST_FORCE + 1];
} Settings;

extern const OrrField exercise_key_fields[];

/* settings.c */
bool prepare_exercise(OrrSetup *setup, Settings *settings);
bool read_type_pattern(OrrSetup *setup, const char *const *text, OrrDisPattern *pattern);

/* roster.c */

/* Gives each `dis_entity` its part. The settings must lie where they will stay. */
bool draw_up_roster(OrrSetup *setup, Settings *settings, const Settings *written);

/* Of one of the model's objects or an outsider; all zeros if the exercise does not know it. */
OrrDisId dis_id_of(const Settings *settings, uint64_t object);

/* The reverse for one of the model's entities, or ORR_NO_TARGET. */
uint64_t entity_with_id(const Settings *settings, OrrDisId id);

uint8_t force_of_side(const Settings *settings, const char *side);

#define OUTSIDE_PREFIX "dis"

static inline uint64_t key_of(OrrDisId id) {
    return (uint64_t)id.site << 32 | (uint64_t)id.application << 16 | id.entity;
}

static inline double seconds_now(const OrrContext *sim) {
    return orr_to_seconds(sim, orr_now(sim));
}

/* escort.c */
void emit_pdu(OrrContext *sim, const OrrDisPdu *pdu);

#endif
