/* What a run changes of a system that takes steps. All of it lies in the arena.
 *
 * The solver is always one step ahead of the clock, on the assumption that its inputs hold, and has
 * an event at that step's end or first root. Readers take values from the step's dense output, so
 * they change nothing. An input that changes cuts the step short.
 *
 * Times within a step are offsets from its start, which resolve a root far more finely than the
 * time itself, let alone a tick. */
#ifndef MODELS_DYNAMICS_SOLVER_SOLVER_H
#define MODELS_DYNAMICS_SOLVER_SOLVER_H

#include "models/dynamics/solver/enclosure.h"
#include "models/dynamics/wiring/system.h"

#include <orrery/picture.h>

enum { MOST_STAGES = 7 };

typedef struct Firings {
    double count;
    double first;
    double last;
} Firings;

/* A state that an event keeps against a limit, until its derivative points away from there. */
typedef struct Hold {
    double push; /* the sign of that derivative; 0 if the state is free */
    double value;
    size_t limit; /* the switch, and its switching function then */
    double gap;
    double side; /* on which the limit was met */
} Hold;

typedef struct Lock {
    double bias;     /* taken off the switching function, to bring a rebound back to the boundary */
    double gap;      /* that function at the last root of this switch */
    double slope;    /* and its rate */
    double interval; /* between its last two roots */
    double flipped;  /* the time of that root */
    double side;     /* by how much it flips in this instant, for a sign without the direction */
    double distance; /* from the boundary, at both ends of the step that is being tried */
    double sample;   /* the function at its end */
    bool suspect;    /* it may flip in the interval that is being searched */
} Lock;

typedef struct Range {
    double low;
    double high;
} Range;

typedef struct Guard {
    double last;
    bool due;
    bool has_set; /* at this root */
} Guard;

/* The past of a delay's input. Times are those at which it comes out. */
typedef struct Piece {
    double begin;
    double end;
    double c[QUARTIC];
    bool sharp; /* it begins with a jump or a kink */
} Piece;

typedef struct History {
    Piece *pieces;
    size_t first;
    size_t smooth_end; /* the next sharp piece after `first`, or else `count` */
    size_t count;
    size_t capacity;
} History;

typedef struct Solver {
    const System *system;
    double *frame; /* its states and time are scratch */
    size_t count;  /* of states */
    Firings *firings;
    OrrPlot *plots;
    OrrTime due;
    double origin; /* the time at which its entity started */

    /* Between steps, `size` is 0 and the states are `y`, at `start`. */
    double start;
    double size;
    double end;
    double from;  /* up to here the step is past */
    double to;    /* where the event is due */
    double reach; /* where the step ends, if no root comes first */
    bool at_root;
    bool at_edge; /* the step ends where the derivatives cease to have a value */
    bool stopped;
    bool sharp;    /* something has jumped since the histories were last added to */
    bool has_rate; /* stages[0] is the derivative at y */
    bool unlocked; /* a locked formula had no value within this step */

    double *y;
    double *next;
    double *stages[MOST_STAGES];
    double (*dense)[QUARTIC]; /* in the share of the step */
    double *largest;          /* each state's magnitude so far */
    double *blur;             /* the error that the rounding in its derivative makes in a step */
    double scale;             /* the greatest of those */
    bool *scaled;             /* each state began away from 0 */
    double proposal;          /* the next step's size */
    size_t worst;             /* the state with the greatest error */
    uint64_t grid;            /* the next point of a fixed step */

    bool stiff;
    int doubts; /* recent steps that spoke for the other method */
    int assurances;
    struct Implicit *implicit;

    Lock *locks;
    Enclosure *enclosures;
    bool biased;
    Guard *guards;
    const Rule *last_fired;
    Hold *holds;
    size_t hold_count;
    History *histories;

    /* Against getting nowhere. */
    double last_root;
    int piled_roots;
    int forced_steps;
    uint32_t steps;
    uint32_t rejections;
    double milestone;
} Solver;

/* solver.c */

Solver *solver_create(OrrContext *sim, const System *system, double *frame, Firings *firings);

/* Takes the first instant, or one at which inputs have changed, and then the next step. */
void solver_begin(OrrContext *sim, Solver *solver);
void solver_resume(OrrContext *sim, Solver *solver);

/* Deals with what is `due`. */
void solver_arrive(OrrContext *sim, Solver *solver);

/* Ends the step now. */
void solver_halt(OrrContext *sim, Solver *solver);

double solver_read(Solver *solver, const OrrSignal *signal, double seconds);

/* Puts the time, the states and all that follows from them into the frame. */
void solver_load(Solver *solver, double offset);

/* Only what follows from the time and the states in the frame. */
void solver_load_others(Solver *solver);

/* The derivatives at the states in the frame. Those of held states are not zeroed. */
void solver_rates(Solver *solver, double seconds, double *rates);

static inline double solver_time(const Solver *solver, double offset) {
    return offset == solver->size ? solver->end : solver->start + offset;
}

#define FAIL_IN(sim, block, ...)                                                                   \
    (orr_act_as(sim, (block)->link.component), orr_fail(sim, __VA_ARGS__))

/* steps.c */

/* Takes one step from `y`, to `limit` at most, and leaves `next` and the dense output. */
void solver_step(OrrContext *sim, Solver *solver, double limit);

/* Whether the end of a whole step has left its derivative for the next. */
bool pass_on_rate(Solver *solver);

/* The dense output y + s (change + (1 - s) (a + s (b + (1 - s) c))), where change + a = slope. */
static inline void set_dense(Solver *solver, size_t i, double slope, double a, double b, double c) {
    double *dense = solver->dense[i];
    dense[0] = solver->y[i];
    dense[1] = slope;
    dense[2] = b + c - a;
    dense[3] = -b - 2 * c;
    dense[4] = c;
}

/* errors.c */

static inline double larger(double first, double second) { return first > second ? first : second; }

/* Weights from 1/2 to 3/2, so that the nudges of several states do not cancel. */
static inline double scatter(size_t state) { return 0.5 + (double)(state * 633 % 1024) / 1024; }

/* The greatest of the errors as a multiple of what is allowed; NaN if a value is not finite. */
double measure_error(Solver *solver, const double *errors);
double allowed_error(const Solver *solver, size_t state);
double least_magnitude(const Solver *solver, size_t state);

/* These note the states' sizes and noise. The rejected step's error was finite. */
void learn_from_success(Solver *solver, double error);
void learn_from_rejection(Solver *solver, const double *errors);

/* margins.c */

/* Like measure_error, but also for what the errors do to the switches. It needs the dense output.
 */
double judge_errors(Solver *solver, const double *errors);

/* If the root that was found is only rounding, moves that boundary a hair and returns true. */
bool give_way(Solver *solver);

/* edge.c */

/* A straight step: to an edge that is no farther than that, which sets `at_edge`, or else of the
 * size that was tried. Leaves `next` and the dense output, and returns the error or NaN. */
double try_line(Solver *solver, double farthest, double *size);

/* After a root in such a step, brings back the states in the frame that no event has set. */
void return_to_edge(Solver *solver);

/* rosenbrock.c. The first returns a norm of the Jacobian at `y`, the second the error. */

double prepare_rosenbrock(OrrContext *sim, Solver *solver);
double try_rosenbrock(Solver *solver);

/* With the matrix of the last try. */
void solve_implicit(const Solver *solver, double *x);

/* The step, or less for a state that damps itself within it. */
double response_time(const Solver *solver, size_t state);

/* crossings.c */

/* Sets `to` and `at_root`, looking from `from` to `reach`. */
void find_root(Solver *solver);

void evaluate_sides(Solver *solver, double offset);

/* Of the values that `sides` has left in the frame. */
double switch_gap(const Solver *solver, size_t index);
double switch_noise(const Solver *solver, size_t index);
double switch_level(const Solver *solver, size_t index, double bias);

/* Where the switching function, less its bias, must stay. */
Range switch_range(const Solver *solver, size_t index);

/* Bounds all switching functions around an offset, for switch_slope to read. */
void enclose_switches(Solver *solver, double centre, double radius);
double switch_slope(const Solver *solver, size_t index, double radius);

/* Works out so many of the system's bounds, from the first. */
void enclose_bounds(Solver *solver, size_t count, double centre, double radius);

/* haste.c: how far the step moves the paces' arguments, as a multiple of what its stages are sure
 * to see. It is 0 if what they could miss is too faint to matter. */
double measure_haste(Solver *solver);

/* instant.c. These work on the states in the frame. */

void note_first_guards(Solver *solver);

void pass_instant(OrrContext *sim, Solver *solver);

/* Returns whether the equations or the states have changed. */
bool pass_root(OrrContext *sim, Solver *solver);

/* contact.c: what follows from a `set` that leaves a switch on its boundary. */

/* `y` has the states before the events. True if a lock has gone back. */
bool meet_boundaries(Solver *solver);

/* Moves a switch's boundary to just beyond the values in the frame, and back. */
void rearm(Solver *solver, size_t index, double side);
void clear_biases(Solver *solver);

/* Before a step, with its first stage, and after it. False if the step must be taken again. */
void release_holds(Solver *solver);
bool apply_holds(Solver *solver);

/* history.c */

void begin_histories(OrrContext *sim, Solver *solver);
void extend_histories(OrrContext *sim, Solver *solver, double from, double to);
double history_at(const History *history, double seconds);

/* Moves on to the time `start`, and lowers the limit of the next step. True at a jump or kink. */
bool follow_histories(Solver *solver, double *limit);

/* traces.c: what is kept of a part of a step that has passed. */

void trace_span(OrrContext *sim, Solver *solver, double from, double to);

#endif
