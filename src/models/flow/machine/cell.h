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
    OrrTime left;
    int64_t batch; /* the pieces that this run is for */
    int64_t done;  /* finished pieces that are still in the lot */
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

/* Whom the present phase needs; the link is left out if it is nobody. */
Helpers helpers_for_phase(const Machine *machine, const Cell *cell);

#endif
