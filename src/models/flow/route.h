/* Products' routes through one plant. */
#ifndef MODELS_FLOW_ROUTE_H
#define MODELS_FLOW_ROUTE_H

#include "models/flow/plan.h"

/* One station at which a step can be done. */
typedef struct Option {
    const struct Step *step;
    Plan *station;
    const OrrDistribution *time; /* NULL leaves it to the station */
} Option;

typedef struct Step {
    struct Step *next;
    int64_t number;
    size_t count;
    Option *options;
    double planned;   /* the mean seconds a piece at the first of them */
    double remaining; /* the same, of this step and those after it */
} Step;

/* NULL also if there is no step. */
static inline const Option *option_at(const Step *step, const Plan *station) {
    for (size_t i = 0; step && i < step->count; i++) {
        if (step->options[i].station == station) return &step->options[i];
    }
    return NULL;
}

static inline Plan *entrance_of(Plan *station) {
    return station->entrance ? station->entrance : station;
}

/* The mean seconds that a station takes for a piece, or 0 if it does not say. `option` may be NULL.
 */
double planned_seconds(const Plan *station, const Option *option, const OrrProduct *product);

/* Reads the entity's `product` and `routes` components, once its stations' `to` are planned. */
bool plan_routes(OrrSetup *setup, struct PlantPlan *plant);

/* Joins the stations that the routes lead through. */
bool join_routes(OrrSetup *setup, struct PlantPlan *plant);

/* Fills in the steps' times, once every station has declared its capacity. */
void time_routes(const struct PlantPlan *plant);

#endif
