/* What the publisher and the table both ask of an entity's state. */
#ifndef DIS_EXERCISE_STATE_H
#define DIS_EXERCISE_STATE_H

#include <orrery/dis.h>

/* It is never 0, and sorts as identifiers do. */
static inline uint64_t dis_entity_key(uint8_t exercise, OrrDisId id) {
    return (uint64_t)(0x100 | exercise) << 48 | (uint64_t)id.site << 32 |
           (uint64_t)id.application << 16 | id.entity;
}

typedef struct DisMotion {
    OrrVector location;
    OrrVector velocity;
    OrrAxes body;
} DisMotion;

/* As orr_dis_reckon. */
DisMotion dis_motion(const OrrDisEntityState *state, double elapsed);

OrrAxes dis_body(const OrrDisEntityState *state);

/* The cosine of the one turn that leads from one attitude to the other. */
double dis_likeness(const OrrAxes *one, const OrrAxes *other);

/* The simplest algorithm in world axes that has all of the state's rates. */
OrrDisAlgorithm dis_simplest_algorithm(const OrrDisEntityState *state);

bool dis_is_stationary(const OrrDisEntityState *state);

/* An update may carry only the records that have changed. `parameters` has room for 255. */
OrrDisEntityState dis_merge_update(const OrrDisEntityState *known,
                                   const OrrDisEntityStateUpdate *update,
                                   OrrDisParameter *parameters);

/* Of its bytes on the wire. */
uint64_t dis_digest(const OrrDisEntityState *state);

#endif
