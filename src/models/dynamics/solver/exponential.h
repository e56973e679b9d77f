/* Exact steps for a linear system whose inputs are held. With z = (states, inputs), an interval
 * takes the states to x + E z and adds z'Qz to each integral of a square. Such a system needs no
 * events: it is brought up to date when it is read or an input changes. */
#ifndef MODELS_DYNAMICS_SOLVER_EXPONENTIAL_H
#define MODELS_DYNAMICS_SOLVER_EXPONENTIAL_H

#include "models/dynamics/wiring/system.h"

/* A transition is E, then each Q. E is the exponential less the identity, which keeps its precision
 * over short intervals. */
struct Exponential {
    size_t states; /* in the frame, the integrals follow them, and then the inputs */
    size_t integrals;
    size_t width;         /* of z */
    size_t size;          /* of a transition */
    const double *powers; /* the transitions over 1, 2, 4, ... ticks, as far as the run goes */
    OrrTime longest;      /* of those, or less if an unstable mode would make the next overflow */
    const OrrProgram *inputs;
};

/* Gives the system an `exponential` if it is of that kind. Its inputs take the next slots. */
bool plan_exponential(Importer *importer);

/* `scratch` has room for width * width numbers. `both` is neither of the others. */
void chain_transitions(const Exponential *plan, const double *first, const double *second,
                       double *both, double *scratch);

/* The transitions over the intervals that come up again and again. */
typedef struct Intervals Intervals;

/* Both move a frame on by so many ticks. They return 0, or the ticks by which a state had ceased
 * to be finite. */
OrrTime leap(const Exponential *plan, double *frame, OrrTime ticks);
OrrTime leap_often(OrrContext *sim, const Exponential *plan, double *frame, OrrTime ticks,
                   Intervals **intervals);

#endif
