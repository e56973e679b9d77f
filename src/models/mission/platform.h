/* What the built-in types know of a platform beyond mission.h. */
#ifndef MODELS_MISSION_PLATFORM_H
#define MODELS_MISSION_PLATFORM_H

#include "models/mission/places.h"

typedef struct OrrSeat {
    struct OrrSeat *next;
    OrrListener *listener;
    void *self;
    uint32_t component;
} Seat;

extern const char *const damage_names[];
extern const char *const identity_names[];

/* For the `prepare` of a component that needs to know where its entity is. */
bool join_platform(OrrSetup *setup, OrrLink *link);

/* For that of the one component that says where. */
bool drive_platform(OrrSetup *setup, OrrLink *link, double greatest_speed);

/* Refuses a second component of the type in one entity. */
bool is_only_one(OrrSetup *setup, const OrrComponentType *type);

/* Before the platform has first moved. */
void change_side(OrrContext *sim, OrrPlatform *platform, const char *side);

/* The first segment of the next motion ends at a place of this name, which may be NULL. */
void name_destination(OrrPlatform *platform, const char *place);

/* Adds to the route on the map, after the segment that was drawn last. */
void draw_segment(OrrContext *sim, const OrrPlatform *platform, const OrrSegment *segment,
                  const char *destination);

/* Events that were promised for as late as this must find the entity, even if it is destroyed. */
void keep_entity(OrrPlatform *platform, OrrTime until);

int64_t count_shot(OrrPlatform *platform);

/* A query must not raise an error, so it uses this in place of orr_platform_state. */
OrrKinematics queried_state(const OrrContext *sim, const OrrPlatform *platform);

#endif
