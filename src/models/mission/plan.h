/* A motion's plan, and how it is turned into one segment after another. */
#ifndef MODELS_MISSION_PLAN_H
#define MODELS_MISSION_PLAN_H

#include "models/mission/places.h"

typedef enum Path { GREAT_CIRCLE, RHUMB_LINE, STRAIGHT } Path;

typedef struct Waypoint {
    Location location;
    double speed; /* 0 for the usual one */
    Path path;
    double wait;
    double loiter;
} Waypoint;

typedef struct Wander {
    OrrDistribution altitude;
    OrrDistribution leg;
    Location around;
    double within;
} Wander;

/* Where a redirection leads. */
typedef struct Goal {
    OrrGeodetic place; /* a height of NaN keeps the present one */
    const char *name;
    double speed;
    double wait;
    double loiter;
    Path path;
} Goal;

typedef enum Activity { BEFORE_START, TRAVELLING, STAYING, FINISHED } Activity;

/* What one segment does for the plan. */
typedef struct Step {
    Activity activity;
    bool on_detour;
    bool partial; /* it travels only a part of the way */
    uint32_t waypoint;
    double until; /* the end of a stay, or the start of the plan */
} Step;

typedef struct Plan {
    Location from;
    OrrDistribution start;
    OrrDistribution speed;
    double max_speed;
    ORR_LIST_OF(Waypoint) route;
    bool repeat;
    Wander wander;
    bool wanders;
    bool has_origin;

    OrrStream stream;
    Goal detour;
    double ordered_speed; /* in place of all of the plan's; or 0 */
    bool slowed;          /* by damage */
} Plan;

extern const OrrField waypoint_fields[];
extern const OrrField wander_fields[];

bool prepare_plan(OrrSetup *setup, Plan *plan);
bool check_plan_speed(OrrSetup *setup, const Plan *plan, const double *speed);
Goal goal_of(const Waypoint *waypoint);

/* Where the entity is at first. */
OrrVector plan_origin(OrrContext *sim, Plan *plan);

Step step_after(const Plan *plan, Step step, double time);

/* The name of the place at which the step ends, or NULL. */
const char *step_destination(const Plan *plan, Step step);

/* The segment that takes the step from a state at a time. It may take no time. */
OrrSegment take_step(OrrContext *sim, Plan *plan, Step *step, OrrKinematics from, double time);

#endif
