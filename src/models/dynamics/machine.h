/* State machines. */
#ifndef MODELS_DYNAMICS_MACHINE_H
#define MODELS_DYNAMICS_MACHINE_H

#include "models/dynamics/names.h"

typedef struct Input {
    OrrFormula set;
    OrrFormula clear;
} Input;

typedef struct Transition {
    Names from;
    OrrFormula when;
    const char *to;
    OrrFormula after; /* these three are not for a table's rows */
    Formulas set;
    bool stop;
} Transition;

/* A transition, from one of its states. */
typedef struct Arrow {
    const Transition *transition;
    size_t from;
    size_t to;
} Arrow;

typedef ORR_LIST_OF(Transition) Transitions;

typedef struct Machine {
    Names states;
    const char *initial;
    ORR_MAP_OF(Input) inputs;
    Formulas variables;
    ORR_MAP_OF(Formulas) outputs;
    Transitions table;
    Transitions transitions;

    LIST(Arrow) arrows;
    OrrOutput *state;
    OrrOutput *since;
    OrrOutput **flags; /* of the inputs */
} Machine;

/* Whether the machine is in that state. */
OrrTerm link_state(Linker *linker, const Machine *machine, size_t state);

/* Refuses a table that has no row, or two that disagree, for some state and inputs. Its rows are
 * the machine's arrows. */
bool check_table(OrrSetup *setup, const Machine *machine);

#endif
