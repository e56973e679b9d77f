/* What components declare in `prepare`: outputs, rules and clocks. Once all have, the entity's hub
 * links them into systems. Every function here takes a NULL block or output after a failure. */
#ifndef MODELS_DYNAMICS_WIRING_BLOCK_H
#define MODELS_DYNAMICS_WIRING_BLOCK_H

#include <orrery/dynamics.h>
#include <orrery/terms.h>

/* A list that grows in the model's memory. */
#define LIST(Item)                                                                                 \
    struct {                                                                                       \
        Item *items;                                                                               \
        size_t count;                                                                              \
        size_t capacity;                                                                           \
    }

bool list_make_room(OrrSetup *setup, void *list, size_t item_size);

#define APPEND(setup, list, ...)                                                                   \
    (list_make_room(setup, list, sizeof *(list)->items) && (list)->items &&                        \
     ((list)->items[(list)->count++] = (__VA_ARGS__), true))

typedef struct Block Block;
typedef struct Linker Linker;
typedef struct System System;
typedef struct Wiring Wiring;

/* Builds a term that no text spells. */
typedef OrrTerm Maker(Linker *linker, const Block *block, size_t index);

/* A formula or a maker; with neither, it is the number. */
typedef struct Expression {
    const OrrFormula *formula;
    bool local; /* the formula may name its block's outputs alone, and hidden ones too */
    Maker *make;
    size_t index;
    double number;
} Expression;

static inline Expression wired(const OrrFormula *formula) { return (Expression){formula}; }
static inline Expression local(const OrrFormula *formula) { return (Expression){formula, true}; }
static inline Expression number(double value) { return (Expression){.number = value}; }

static inline Expression made(Maker *make, size_t index) {
    return (Expression){.make = make, .index = index};
}

/* A local formula of a type's own. */
Expression spelt(OrrSetup *setup, const char *format, ...) ORR_PRINTF(2, 3);

/* A text in the model's memory; "" if there is none. */
const char *keep_text(OrrSetup *setup, const char *format, ...) ORR_PRINTF(2, 3);

struct OrrSignal {
    OrrLink hub;
    const System *system;      /* NULL if it is just a held output */
    const OrrProgram *program; /* NULL if it is just a variable */
    OrrSlot slot;              /* in the system's frame, or among the held values */
    LIST(OrrSlot) needs;       /* the moving variables under it */

    Block *block;
    Expression value;
    const OrrScope *script; /* of the script that names it */
    const char *name;       /* there */
    OrrTerm term;
};

typedef enum Role {
    ROLE_HELD,     /* set by orr_set_output; `value` is an input that passes straight through */
    ROLE_CONSTANT, /* `value` must be a number */
    ROLE_DEFINED,  /* stands for `value` */
    ROLE_STATE,    /* `value` is its derivative */
    ROLE_DISCRETE, /* changed only by rules */
    ROLE_DELAYED,  /* what `value` was, `delay` ago */
    ROLE_MEASURED, /* by the block's C function */
} Role;

/* A slot in a system's frame that follows a held output. */
typedef struct Reader {
    size_t system;
    OrrSlot slot;
} Reader;

struct OrrOutput {
    OrrSignal signal; /* if it is offered */
    const char *name;
    Role role;
    bool offered;  /* other components may name it, and it is a metric */
    bool unlisted; /* it is offered, but neither a metric nor drawn */
    bool summary;  /* it is offered, but not drawn, nor its component's sole output */
    bool integral; /* a state that only adds something up */
    const char *unit;
    Expression value;
    Expression initial;
    double delay; /* in seconds */
    OrrSpot spot; /* for errors */

    Block *block;
    bool resolving;
    OrrTerm term;
    OrrTerm value_term;
    OrrTerm initial_term;
    OrrSlot slot; /* in its system's frame, or among the held values */
    size_t rank;  /* of a held output: after all those that its input names */
    LIST(Reader) readers;
};

typedef struct Change {
    const char *name; /* as a local formula would name it */
    OrrSpot spot;
    Expression value;
    OrrOutput *target;
    OrrTerm term;
} Change;

/* How often and when rules fire, as the metrics NAME.count, NAME.first and NAME.last. */
typedef struct Tally {
    OrrLink hub;
    size_t index;
} Tally;

typedef enum RuleKind {
    RULE_EDGE,  /* fires when its guard turns true */
    RULE_LEVEL, /* fires while its guard is true, one rule at a time */
    RULE_WATCH, /* sends a notice, once the others have come to rest */
} RuleKind;

typedef struct Rule {
    RuleKind kind;
    const char *name;
    Expression when;
    bool stop;
    const Tally *tally;
    const char *enters; /* the state that a transition leads to */

    OrrTrigger trigger;
    int event;
    size_t tag;
    bool from_start; /* the first value counts as a change */

    /* Of a watch for changes that finds its formula flowing: declares something in its place. */
    bool (*replace)(OrrSetup *setup, const struct Rule *rule);
    bool replaced;

    Block *block;
    LIST(Change) changes;
    OrrTerm term;
    OrrSlot slot; /* of the guard, or of the watched formula */
    OrrSlot sign; /* of a watch for crossings: whether that formula is positive */
    const OrrProgram *action;
} Rule;

/* The greatest value that a formula has had, and when, in two discrete outputs. */
typedef struct Peak {
    Expression of;
    OrrOutput *height;
    OrrOutput *time;
    OrrTerm term;
    const OrrProgram *program;
    OrrSlot slot;
} Peak;

/* Is called at the start, and then at the time that it returns, before anything reads a signal. */
typedef OrrTime Tick(OrrContext *sim, void *self);

#define TICK(function) ORR_AS(Tick, function)

/* Within a tick, clocks go by the rank of their output, and those without one come last. */
typedef struct Clock {
    const Block *block;
    Tick *tick;
    const OrrOutput *output;
} Clock;

typedef enum Method {
    METHOD_AUTO,
    METHOD_DORMAND_PRINCE,
    METHOD_ROSENBROCK,
    METHOD_EULER,
    METHOD_RK4,
} Method;

struct Block {
    Wiring *wiring;
    const char *name;
    OrrLink link;
    void *self; /* the struct from which runs start */

    bool exact; /* its states may be stepped by the matrix exponential */
    Method method;
    double step;
    double max_step; /* 0 for the default */
    double tolerance;
    double absolute_tolerance; /* 0 for the default */

    /* With C functions, the block's first outputs are their states, inputs and outputs. */
    const OrrEquations *equations;
    const void *parameters;
    OrrSlot inputs; /* where the system gathers them */

    const OrrOutput *path[2]; /* the states that are drawn as x and y, or NULL */

    LIST(OrrOutput *) outputs;
    Block *parent; /* blocks with one root are solved together */
    System *system;
};

struct Wiring {
    OrrLink hub;
    LIST(Block *) blocks;
    LIST(OrrOutput *) outputs;
    LIST(OrrSignal *) signals;
    LIST(Rule *) rules;
    LIST(Peak) peaks;
    LIST(Clock) clocks;
    size_t tally_count;
    Block *offering; /* the last component to offer an output through signal.h */

    LIST(OrrOutput *) held;
    LIST(System *) systems;
};

/* `self` may be NULL. */
Block *open_block(OrrSetup *setup, void *self);

/* Its component as a whole, for errors. */
OrrSpot spot_of(OrrSetup *setup, const Block *block);

OrrOutput *add_output(OrrSetup *setup, Block *block, OrrOutput output);
OrrSignal *add_signal(OrrSetup *setup, Block *block, Expression value);
Rule *add_rule(OrrSetup *setup, Block *block, Rule rule);
bool add_change(OrrSetup *setup, Rule *rule, Change change);
const Tally *add_tally(OrrSetup *setup, const Block *block, const char *name);
bool add_clock(OrrSetup *setup, Clock clock);

/* An output that only the block's own formulas name. */
static inline OrrOutput *add_hidden(OrrSetup *setup, Block *block, const char *name, Role role,
                                    Expression value) {
    OrrOutput output = {.name = name, .role = role};
    *(role == ROLE_HELD || role == ROLE_DISCRETE ? &output.initial : &output.value) = value;
    return add_output(setup, block, output);
}

/* The one output of a simple block. */
#define SOLE_OUTPUT "value"

/* Opens a block whose one output stands for that value. */
Block *add_sole_output(OrrSetup *setup, void *self, Expression value);

/* For a clock: so much later, or never if that is past the end of time. */
static inline OrrTime next_tick(const OrrContext *sim, OrrTime interval) {
    return interval < ORR_NEVER - orr_now(sim) ? orr_now(sim) + interval : ORR_NEVER;
}

/* For makers. Terms belong to linker_scope. */
OrrScope *linker_scope(const Linker *linker);
OrrTerm link_time(const Linker *linker);
OrrTerm link_expression(Linker *linker, const Block *block, Expression expression);
OrrTerm link_output(Linker *linker, OrrOutput *output);

/* The `lookahead` of a type that sends nothing to other entities. */
OrrTime stays_home(const void *self);

/* What the table of every type that is a block has. */
#define BLOCK_TYPE(Type, prepare_function)                                                         \
    .size = sizeof(Type), .prepare = ORR_PREPARE(prepare_function), .companion = &orr_signals_type

#endif
