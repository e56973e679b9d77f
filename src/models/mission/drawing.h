/* What the mission types share in drawing the globe. */
#ifndef MODELS_MISSION_DRAWING_H
#define MODELS_MISSION_DRAWING_H

#include <orrery/geo.h>
#include <orrery/picture.h>

/* A watcher gets every copy's status, motion and sensors, but the routes, detections and tracks
 * only of those that the report draws too: they would be a hundred times as many rows. */
static inline bool wants_close_picture(const OrrContext *sim) {
    return orr_wants_changes(sim) && orr_entity_index(sim) < ORR_MAX_DRAWN_COPIES;
}

/* Tells somebody who watches of the segment. `object` is NULL for this entity. */
void draw_motion(OrrContext *sim, const char *object, const OrrSegment *segment);

#endif
