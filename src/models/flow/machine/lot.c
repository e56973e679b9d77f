/* The course of a lot through a cell: set-up, loading, runs, and unloading. */
#include "models/flow/machine/cell.h"

static void begin_phase(Cell *cell, Phase phase, OrrTime length) {
    cell->phase = phase;
    cell->length = cell->left = length;
}

/* Takes pieces out of the lot in hand. If they are all of it, the cell is empty. */
static OrrPart *take_out(OrrContext *sim, Machine *machine, Cell *cell, int64_t pieces) {
    OrrPart *part = cell->part;
    if (pieces < part->quantity) {
        machine->inside++;
        part = orr_split_part(sim, &machine->station, part, pieces);
    } else {
        cell->part = NULL;
        cell->phase = EMPTY;
    }
    part->note = cell;
    return part;
}

static void scrap(OrrContext *sim, Machine *machine, Cell *cell, int64_t pieces) {
    orr_count(sim, &machine->scrapped, pieces);
    orr_destroy_part(sim, &machine->station, take_out(sim, machine, cell, pieces), ORR_SCRAPPED);
    machine->inside--;
}

static void pass_on(OrrContext *sim, Machine *machine, Cell *cell) {
    orr_count(sim, &machine->finished, cell->done);
    cell->offered++;
    orr_offer(sim, &machine->station, take_out(sim, machine, cell, cell->done), 0);
    cell->done = 0;
}

static void begin_run(OrrContext *sim, Machine *machine, Cell *cell) {
    int64_t pieces = pieces_to_work(cell->part);
    cell->batch = (machine->transfer < pieces ? machine->transfer : pieces) - cell->done;
    if (machine->by_piece) cell->batch = 1;
    int64_t draws = machine->per == PER_LOT ? 1 : cell->batch;
    bool timed = is_timed(machine, cell->part);
    begin_phase(cell, RUN, timed ? draw_work(sim, &machine->time, cell->part, draws) : 0);
    machine->control.is_new = true;
}

/* After a run, or the loss of its pieces. */
static void carry_on(OrrContext *sim, Machine *machine, Cell *cell) {
    if (!cell->part) return;
    if (cell->done < pieces_to_work(cell->part)) {
        if (cell->done == machine->transfer) pass_on(sim, machine, cell);
        begin_run(sim, machine, cell);
    } else if (machine->tending.unload.law) {
        begin_phase(cell, UNLOAD, orr_draw_time(sim, &machine->tending.unload));
    } else {
        pass_on(sim, machine, cell);
    }
}

static void inspect(OrrContext *sim, Machine *machine, Cell *cell) {
    int64_t bad = 0;
    int64_t again = 0;
    double flawed = machine->scrap + machine->rework.share;
    for (int64_t i = 0; flawed > 0 && i < cell->batch; i++) {
        double draw = orr_uniform(&machine->quality);
        bad += draw < machine->scrap;
        again += draw >= machine->scrap && draw < flawed;
    }
    cell->done += cell->batch - bad - again;
    if (bad > 0) scrap(sim, machine, cell, bad);
    if (again == 0) return;
    orr_count(sim, &machine->reworked, again);
    OrrPart *part = machine->rework.to.count ? take_out(sim, machine, cell, again) : cell->part;
    orr_note_part(sim, &machine->station, part, "needs rework");
    if (!machine->rework.to.count) return;
    cell->offered++;
    orr_offer_aside(sim, &machine->station, part);
}

static void begin_loading(OrrContext *sim, Machine *machine, Cell *cell) {
    if (machine->tending.load.law) {
        begin_phase(cell, LOAD, orr_draw_time(sim, &machine->tending.load));
    } else {
        begin_run(sim, machine, cell);
    }
}

static const OrrDistribution *find_change(const Setups *setup, const char *from,
                                          const OrrProduct *to) {
    size_t row = orr_find_key(setup->matrix.keys, setup->matrix.count, from);
    return row < setup->matrix.count ? orr_time_for(&setup->matrix.items[row], to) : NULL;
}

static const OrrDistribution *find_setup(const Setups *setup, const OrrProduct *from,
                                         const OrrProduct *to) {
    if (from == to || !to) return NULL;
    const OrrDistribution *time = from ? find_change(setup, from->name, to) : NULL;
    if (!time) time = find_change(setup, ORR_DEFAULT_KEY, to);
    return time ? time : orr_time_for(&setup->time, to);
}

void begin_lot(OrrContext *sim, Machine *machine, Cell *cell, OrrPart *part) {
    cell->part = part;
    cell->done = 0;
    const OrrDistribution *setup = find_setup(&machine->setup, cell->set_up_for, part->product);
    if (part->product) cell->set_up_for = part->product;
    OrrTime time = setup ? orr_draw_time(sim, orr_own(sim, setup)) : 0;
    if (time > 0) {
        begin_phase(cell, SET_UP, time);
    } else {
        begin_loading(sim, machine, cell);
    }
}

void end_phase(OrrContext *sim, Machine *machine, Cell *cell) {
    if (cell->phase == SET_UP) {
        orr_count(sim, &machine->setups, 1);
        orr_note_part(sim, &machine->station, cell->part, "set up");
        begin_loading(sim, machine, cell);
    } else if (cell->phase == LOAD) {
        begin_run(sim, machine, cell);
    } else if (cell->phase == RUN) {
        inspect(sim, machine, cell);
        carry_on(sim, machine, cell);
    } else {
        pass_on(sim, machine, cell);
    }
}

void interrupt_run(OrrContext *sim, Machine *machine, Cell *cell, PartRule rule) {
    if (cell->phase != RUN || cell->left == cell->length) return;
    if (rule == RESTART) {
        cell->left = cell->length;
        machine->control.is_new = true;
    }
    if (rule != SCRAP) return;
    scrap(sim, machine, cell, cell->batch);
    carry_on(sim, machine, cell);
}

Helpers helpers_for_phase(const Machine *machine, const Cell *cell) {
    const Tending *tending = &machine->tending;
    if (cell->phase == SET_UP && machine->setup.helpers.crew.count) return machine->setup.helpers;
    bool runs_alone = tending->load.law || tending->unload.law;
    return cell->phase == RUN && runs_alone ? (Helpers){0} : tending->helpers;
}
