/* A system: blocks that feed each other continuously, compiled to programs on one frame. Held
 * outputs part one system from another. It belongs to the model; solver.h has what a run changes.
 */
#ifndef MODELS_DYNAMICS_WIRING_SYSTEM_H
#define MODELS_DYNAMICS_WIRING_SYSTEM_H

#include "models/dynamics/wiring/linker.h"

/* In a frame, the states follow the time. */
enum { FIRST_STATE = TIME_SLOT + 1 };

/* Where a run without `until` stops taking steps. */
#define LATEST_END ((OrrTime)1 << 62)

typedef enum SwitchKind {
    SWITCH_ABOVE,    /* left > right */
    SWITCH_AT_LEAST, /* left >= right */
    SWITCH_SIGN,     /* of left - right */
    SWITCH_FLOOR,    /* of left */
    SWITCH_RANK,     /* of left, in a table */
} SwitchKind;

/* A jump or kink in a formula. During a step its result is locked, so that all is smooth, and the
 * step ends where left - right, the switching function, would give another. */
typedef struct Switch {
    SwitchKind kind;
    const OrrNumbers *table;
    OrrTerm terms[2]; /* left and right */
    OrrSlot sides[2];
    uint32_t bounds[2]; /* their places in the system's `bounds` */
    OrrSlot lock;
    bool steers; /* the derivatives depend on it */
    bool kink;   /* the formula is the same on both sides of the boundary */
    const Block *block;
    const char *name; /* of what it lies in */
} Switch;

/* One step in bounding the switching functions. A constant is any term that stands still, in the
 * slot of its detail; operands are earlier steps. */
typedef OrrOperation Bound;

typedef enum Shape {
    SHAPE_PLAIN,
    SHAPE_WAVE,
    SHAPE_FLAT_ENDED, /* a bell or sigmoid that is flat far from 0 */
    SHAPE_QUOTIENT,   /* its argument is the divisor */
} Shape;

/* The argument of a function in a derivative whose features a long step could pass between its
 * stages. It is 0 while nothing depends on it. */
typedef struct Pace {
    OrrTerm argument;
    Shape shape;
    uint32_t bound; /* its place in the system's `bounds` */
} Pace;

/* A derivative with such a function in it. */
typedef struct PacedRate {
    size_t state;
    OrrTerm term;
    uint32_t bound;
} PacedRate;

typedef struct Exponential Exponential;

struct System {
    size_t index;
    OrrScope *scope;
    LIST(Block *) blocks;
    LIST(OrrOutput *) states; /* those that only add something up come last */
    LIST(OrrOutput *) others; /* its other variables */
    LIST(OrrOutput *) delays; /* some of those */
    LIST(OrrOutput *) drawn;
    LIST(OrrSignal *) signals;
    LIST(Rule *) rules;
    LIST(Peak *) peaks;
    LIST(Block *) coded;
    const OrrProgram *initial;

    /* If it has this, it needs nothing of what follows. */
    const Exponential *exponential;

    const OrrProgram *rates;
    const OrrProgram *unlocked_rates; /* NULL if no switch steers */
    OrrSlot *rate_slots;              /* of the states, then the inputs of the delays */
    OrrSlot *unlocked_slots;
    const OrrProgram *guards;
    const OrrProgram *sides;
    LIST(Switch) switches;
    LIST(Bound) bounds;
    LIST(Pace) paces;
    LIST(PacedRate) paced_rates; /* none if C code or a delay may amplify what is faint */
    size_t pace_bounds;          /* so many of the bounds, from the first, serve the paces */
    size_t switch_bounds;        /* and so many the switches too */
    bool jumps;                  /* a switch is no mere kink */
    bool sampled;                /* a bound depends on a delay or a C function */

    /* A derivative depends only on states this far before and after its own. */
    size_t lower_band;
    size_t upper_band;

    Method method;
    double step;
    double max_step;
    double end;       /* of the run, in seconds */
    double tolerance; /* the least of the states' */
};

static inline bool term_flows(const OrrScope *scope, OrrTerm term) {
    return term && orr_term_operation(scope, term).variation == ORR_FLOWING;
}

/* Copying terms from the linker's scope into a system's. */
typedef struct Importer {
    Linker *linker;
    System *system;
    struct Copy *copies; /* by the linker's terms */
    uint32_t visit;
    const Block *block; /* what is being copied, for messages */
    const char *name;
} Importer;

bool importer_open(Importer *importer, Linker *linker);
OrrTerm import_term(Importer *importer, OrrTerm term);

/* The same, with a switch in place of each jump and kink. */
OrrTerm import_locked(Importer *importer, OrrTerm term);

/* Whether `left` is above `right`, which are terms of the system. */
OrrTerm import_comparison(Importer *importer, OrrTerm left, OrrTerm right);

/* Calls `visit` once for each output that is a variable under a term of the linker's. */
typedef bool Visitor(void *context, const OrrOutput *output);
bool visit_variables(Importer *importer, OrrTerm term, Visitor *visit, void *context);

/* The steps of compiling a system whose states have their slots. */
bool compile_equations(Importer *importer);
bool find_paces(System *system, OrrSetup *setup, const OrrTerm *rates, size_t count);
bool compile_switches(System *system, OrrSetup *setup);

#endif
