/* The hub: the component that holds an entity's signals and runs its systems and clocks. */
#ifndef MODELS_DYNAMICS_HUB_H
#define MODELS_DYNAMICS_HUB_H

#include "models/dynamics/solver/exponential.h"
#include "models/dynamics/solver/solver.h"

/* A system in a run. */
typedef struct Instance {
    const System *system;
    double *frame;
    bool begun;
    bool stale; /* it waits for the entity to settle, to begin or to take up changed inputs */

    OrrTime time; /* of a linear system's frame */
    Intervals *intervals;
    OrrPlot *plots;

    Solver *solver; /* of any other */
    OrrHandle timer;
    struct Instance *next_listed;
    bool listed; /* for settling */
} Instance;

typedef struct Appointment {
    OrrTime due;
    size_t rank;
    const Clock *clock;
} Appointment;

typedef struct Hub {
    Wiring *wiring; /* NULL if the entity has no signals */
    bool linked;

    OrrTime due;         /* of the first clock; 0 until the hub has started */
    Appointment *agenda; /* a heap */
    OrrHandle timer;
    double *held;
    OrrPlot *plots;
    Instance *instances;
    Instance *listed;
    Firings *firings;
} Hub;

/* Readers of metrics change only scratch through it. */
static inline Hub *find_hub(const OrrContext *sim, const OrrLink *link) {
    return orr_link_component((OrrContext *)sim, link);
}

/* clocks.c */

void begin_clocks(OrrContext *sim, Hub *hub);

/* Calls those that are due, and sets the hub's `due`. */
void run_clocks(OrrContext *sim, Hub *hub);

/* drawing.c */

typedef struct Source {
    double (*read)(void *user, const OrrSignal *signal, double seconds);
    void *user;
} Source;

void show_signals(OrrContext *sim, Hub *hub);
void draw_paths(OrrContext *sim, const System *system, const double *frame);
void draw_machine_state(OrrContext *sim, const Block *machine, const char *state);
void draw_held(OrrContext *sim, Hub *hub, const OrrOutput *output);
void draw_outputs(OrrContext *sim, const System *system, OrrPlot **plots, double from, double to,
                  const Source *source);

#endif
