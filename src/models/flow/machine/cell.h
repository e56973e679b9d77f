/* One unit of a machine that is not plain. */
#ifndef MODELS_FLOW_MACHINE_CELL_H
#define MODELS_FLOW_MACHINE_CELL_H

#include "models/flow/machine/machine.h"

typedef enum Phase { EMPTY, SET_UP, LOAD, RUN, UNLOAD } Phase;

typedef struct Cell {
    Node node; /* among the idle, while it is listed */
    OrrSpell spell;
    bool listed;

    OrrPart *part;   /* the lot in hand, less what has been passed on; NULL if the phase is EMPTY */
    int64_t offered; /* parts that wait to leave it; their note is this cell */
    Phase phase;
    OrrTime length; /* of the phase */
    OrrTime left;   /* below 0 while a run goes on until `done_when` holds */
    int64_t batch;  /* the pieces that this run is for */
    int64_t done;   /* finished pieces that are still in the lot */
    const OrrProduct *set_up_for;

    OrrTime *lives; /* what each stoppage's clock has left */
    bool stopped;
    size_t stoppage;
    OrrTime repair_left;
    int64_t disruptions;

    /* What has held since `since`. */
    OrrTime since;
    bool on_duty;
    bool working;
    bool mending;

    OrrHandle timer;
    OrrTime alarm; /* when the timer is due, or ORR_NEVER */
    Help work_help;
    Help repair_help;
} Cell;

/* The course of a lot through a cell, in lot.c. */
void begin_lot(OrrContext *sim, Machine *machine, Cell *cell, OrrPart *part);
void end_phase(OrrContext *sim, Machine *machine, Cell *cell);
void interrupt_run(OrrContext *sim, Machine *machine, Cell *cell, PartRule rule);

/* Whether the part's run has a time, which only a machine with `done_when` can do without. */
static inline bool is_timed(const Machine *machine, const OrrPart *part) {
    const Option *option = item_of(part)->option;
    return !machine->control.done || machine->time.count > 0 || (option && option->time);
}

/* The signals of a machine with `done_when`, in control.c. end_cycle is false until that holds. */
void show_work(OrrContext *sim, Control *control, const Cell *cell);
void report_endless_cycle(OrrContext *sim, const Machine *machine, const Cell *cell);
bool end_cycle(OrrContext *sim, Machine *machine, const Cell *cell);

/* Whom the present phase needs; the link is left out if it is nobody. */
Helpers helpers_for_phase(const Machine *machine, const Cell *cell);

#endif
