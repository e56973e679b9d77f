/* Whatever happens to a cell, `update` books the time since the last change, ends what is over,
 * works out from scratch what goes on now, and sets one timer for the next thing that will end. So
 * interruptions may overlap in any way, and none needs to know of another. */
#include "models/flow/machine/cell.h"

static bool is_failure(const Machine *machine, size_t stoppage) {
    return stoppage < machine->failures.count;
}

static bool is_down(const Cell *cell) { return cell->stopped || cell->disruptions > 0; }

/* Maintenance by the calendar keeps its rhythm whatever the cell does. */
static bool clock_runs(const Machine *machine, const Cell *cell, size_t stoppage) {
    if (cell->lives[stoppage] == ORR_NEVER) return false;
    if (stoppage_at(machine, stoppage)->clock == BUSY_TIME)
        return cell->working && cell->phase == RUN;
    return !is_failure(machine, stoppage) || !is_down(cell);
}

static void book_time(OrrContext *sim, Machine *machine, Cell *cell) {
    OrrTime elapsed = orr_now(sim) - cell->since;
    if (elapsed == 0) return;
    double measured = (double)orr_measured_since(sim, cell->since);
    cell->since = orr_now(sim);
    for (size_t i = 0; i < stoppage_count(machine); i++) {
        if (clock_runs(machine, cell, i)) cell->lives[i] -= elapsed;
    }
    if (cell->mending) cell->repair_left -= elapsed;
    if (cell->stopped && cell->on_duty) machine->stoppages[cell->stoppage].ticks += measured;
    if (cell->on_duty && awaits_people(&cell->work_help)) machine->unattended += measured;
    if (cell->on_duty && awaits_people(&cell->repair_help)) machine->unrepaired += measured;
    if (!cell->working) return;
    cell->left -= elapsed;
    if (!cell->on_duty) machine->overtime += measured;
    charge_product(machine->station.plant, cell->part->product,
                   machine->cost.busy * measured / sim->ticks_per_second);
}

/* Maintenance waits for the lot in hand. */
static void begin_due_stoppage(OrrContext *sim, Machine *machine, Cell *cell) {
    size_t count = cell->part ? machine->failures.count : stoppage_count(machine);
    size_t due = 0;
    while (due < count && cell->lives[due] > 0) due++;
    if (due == count) return;
    const Stoppage *stoppage = stoppage_at(machine, due);
    cell->stopped = true;
    cell->stoppage = due;
    cell->repair_left = orr_draw_time(sim, orr_own(sim, &stoppage->repair));
    orr_count(sim, &machine->stoppages[due].count, 1);
    if (!is_failure(machine, due)) return;
    orr_count(sim, &machine->failed, 1);
    if (cell->part) orr_note_part(sim, &machine->station, cell->part, "machine failed");
    interrupt_run(sim, machine, cell, stoppage->part);
}

/* A life is at least a tick, so that time passes between stoppages. */
static void renew(OrrContext *sim, const Machine *machine, Cell *cell, size_t index) {
    const Stoppage *stoppage = stoppage_at(machine, index);
    OrrTime life = draw_life(sim, stoppage);
    if (life == 0) life = 1;
    OrrTime overdue = stoppage->clock == CALENDAR && life != ORR_NEVER ? -cell->lives[index] : 0;
    cell->lives[index] = life - overdue % life;
}

/* Work that is longer than any shift cannot wait for one that it fits. */
static bool is_time_to_work(const OrrContext *sim, const Machine *machine, const Cell *cell) {
    if (!cell->on_duty) return machine->at_shift_end == FINISH;
    if (machine->at_shift_end != FIT || cell->left < cell->length) return true;
    OrrTime stop = orr_next_stop(sim, machine->hours, cell->spell.unit + 1);
    return cell->left <= stop - orr_now(sim) || cell->left > machine->longest_duty;
}

static void decide(OrrContext *sim, Machine *machine, Cell *cell) {
    if (!cell->stopped) begin_due_stoppage(sim, machine, cell);
    if (!cell->on_duty && machine->at_shift_end == START_AGAIN)
        interrupt_run(sim, machine, cell, RESTART);
    Helpers repairers =
        cell->stopped ? stoppage_at(machine, cell->stoppage)->helpers : (Helpers){0};
    cell->mending = engage(sim, &cell->repair_help, repairers) && cell->stopped;
    bool ready = cell->part && !is_down(cell) && is_time_to_work(sim, machine, cell);
    cell->working =
        engage(sim, &cell->work_help, ready ? helpers_for_phase(machine, cell) : (Helpers){0}) &&
        ready;
    if (machine->control.done) show_work(sim, &machine->control, cell);
}

static bool is_phase_over(OrrContext *sim, Machine *machine, const Cell *cell) {
    if (!cell->working || cell->left > 0) return false;
    return !machine->control.done || cell->phase != RUN || end_cycle(sim, machine, cell);
}

static bool end_what_is_over(OrrContext *sim, Machine *machine, Cell *cell) {
    if (is_phase_over(sim, machine, cell)) {
        end_phase(sim, machine, cell);
        return true;
    }
    if (!cell->mending || cell->repair_left > 0) return false;
    cell->stopped = false;
    renew(sim, machine, cell, cell->stoppage);
    return true;
}

static OrrState state_of(const Cell *cell) {
    if (cell->working) return cell->phase == SET_UP ? ORR_SETUP : ORR_BUSY;
    if (!cell->on_duty) return ORR_OFF;
    if (is_down(cell)) return ORR_DOWN;
    return !cell->part && cell->offered > 0 ? ORR_BLOCKED : ORR_STARVED;
}

static void show_state(OrrContext *sim, Machine *machine, Cell *cell) {
    OrrState state = state_of(cell);
    orr_set_state(sim, &machine->meter, &cell->spell, state, cell->part);
    bool idle = state == ORR_STARVED && !cell->part;
    if (idle == cell->listed) return;
    cell->listed = idle;
    if (idle) {
        list_append(&machine->idle, &cell->node);
    } else {
        list_remove(&machine->idle, &cell->node);
    }
    orr_change_room(sim, &machine->station, idle ? 1 : -1);
}

static void set_timer(OrrContext *sim, const Machine *machine, Cell *cell) {
    OrrTime delay = cell->mending ? cell->repair_left : ORR_NEVER;
    if (cell->working && cell->left > 0) delay = cell->left;
    for (size_t i = 0; i < stoppage_count(machine); i++) {
        OrrTime life = cell->lives[i];
        if (life > 0 && life < delay && clock_runs(machine, cell, i)) delay = life;
    }
    OrrTime alarm = delay < ORR_NEVER - orr_now(sim) ? orr_now(sim) + delay : ORR_NEVER;
    if (alarm == cell->alarm) return;
    if (cell->alarm != ORR_NEVER) orr_cancel(sim, cell->timer);
    cell->alarm = alarm;
    if (alarm != ORR_NEVER)
        cell->timer = orr_schedule(sim, orr_port(sim, WAKE), delay, &cell, sizeof cell);
}

static void update(OrrContext *sim, Machine *machine, Cell *cell) {
    book_time(sim, machine, cell);
    cell->on_duty = cell->spell.unit < orr_on_duty(sim, machine->hours);
    end_what_is_over(sim, machine, cell);
    do {
        decide(sim, machine, cell);
    } while (end_what_is_over(sim, machine, cell));
    show_state(sim, machine, cell);
    set_timer(sim, machine, cell);
}

void wake(OrrContext *sim, Machine *machine, Cell *const *cell) {
    (*cell)->alarm = ORR_NEVER;
    update(sim, machine, *cell);
}

void take_signal(OrrContext *sim, Machine *machine, const OrrSignalNotice *notice) {
    (void)notice;
    machine->control.told = orr_now(sim);
    update(sim, machine, machine->cells);
}

static Cell *find_set_up(const Machine *machine, const OrrProduct *product) {
    for (Node *node = machine->idle.first; node; node = node->next) {
        Cell *cell = CONTAINER_OF(node, Cell, node);
        if (cell->set_up_for == product) return cell;
    }
    return NULL;
}

bool has_cell_set_up(const Machine *machine, const OrrProduct *product) {
    return !has_setups(machine) || find_set_up(machine, product);
}

void enter_cell(OrrContext *sim, Machine *machine, OrrPart *part) {
    Cell *cell = has_setups(machine) ? find_set_up(machine, part->product) : NULL;
    if (!cell) cell = CONTAINER_OF(machine->idle.first, Cell, node);
    list_remove(&machine->idle, &cell->node);
    cell->listed = false;
    machine->inside++;
    book_time(sim, machine, cell);
    begin_lot(sim, machine, cell, part);
    update(sim, machine, cell);
}

void leave_cell(OrrContext *sim, Machine *machine, OrrPart *part) {
    Cell *cell = part->note;
    cell->offered--;
    machine->inside--;
    update(sim, machine, cell);
}

static void people_came(OrrContext *sim, Machine *machine, Help *help) {
    book_time(sim, machine, help->unit);
    help->there = true;
    update(sim, machine, help->unit);
}

static void people_left(OrrContext *sim, Machine *machine, Help *help) {
    book_time(sim, machine, help->unit);
    help->there = false;
    update(sim, machine, help->unit);
}

static void change_shift(OrrContext *sim, Machine *machine, const void *nothing) {
    (void)nothing;
    for (int64_t i = 0; i < machine->count; i++) update(sim, machine, &machine->cells[i]);
}

void disrupt(OrrContext *sim, Machine *machine, const DisruptionChange *disruption) {
    for (int64_t i = 0; i < machine->count && i < disruption->units; i++) {
        book_time(sim, machine, &machine->cells[i]);
        machine->cells[i].disruptions += disruption->change;
        update(sim, machine, &machine->cells[i]);
    }
}

static void hold_cell(OrrContext *sim, OrrStation *station, int64_t index, bool held) {
    Machine *machine = (Machine *)station;
    Cell *cell = &machine->cells[index];
    book_time(sim, machine, cell);
    if (held && !is_down(cell)) orr_count(sim, &machine->failed, 1);
    cell->disruptions += held ? 1 : -1;
    update(sim, machine, cell);
}

static void mend_cell(OrrContext *sim, OrrStation *station, int64_t index) {
    Machine *machine = (Machine *)station;
    Cell *cell = &machine->cells[index];
    if (!cell->stopped || !is_failure(machine, cell->stoppage)) return;
    book_time(sim, machine, cell);
    cell->stopped = cell->mending = false;
    renew(sim, machine, cell, cell->stoppage);
    update(sim, machine, cell);
}

const HaltRules cell_halt_rules = {hold_cell, mend_cell};

static void schedule_disruption(OrrContext *sim, const Disruption *disruption) {
    if (disruption->to <= 0) return;
    DisruptionChange change = {disruption->units, 1};
    OrrPort port = orr_port(sim, DISRUPT);
    OrrTime from = disruption->from > 0 ? disruption->from : 0;
    orr_send_with_priority(sim, port, from, FAILURE_PRIORITY, &change, sizeof change);
    change.change = -1;
    orr_send_with_priority(sim, port, disruption->to, FAILURE_PRIORITY, &change, sizeof change);
}

static void start_cell(OrrContext *sim, Machine *machine, Cell *cell) {
    orr_add_unit(sim, &machine->station, &machine->meter, &cell->spell);
    OrrRequest request = {.position = &machine->station.position,
                          .self = machine,
                          .granted = ORR_NOTIFY(people_came),
                          .recalled = ORR_NOTIFY(people_left)};
    cell->work_help = cell->repair_help = (Help){request, cell};
    cell->set_up_for = machine->initial;
    cell->alarm = ORR_NEVER;
    cell->lives = orr_allocate(sim, stoppage_count(machine) * sizeof *cell->lives);
    for (size_t i = 0; i < stoppage_count(machine); i++) renew(sim, machine, cell, i);
    cell->listed = true;
    list_append(&machine->idle, &cell->node);
    update(sim, machine, cell);
}

void start_cells(OrrContext *sim, Machine *machine) {
    machine->hours = orr_calendar(sim, &machine->calendar);
    orr_watch_calendar(sim, machine->hours, ORR_NOTIFY(change_shift), machine);
    /* A model that opens a stream counts as random, and needs replications for a verdict. */
    if (machine->scrap + machine->rework.share > 0) machine->quality = orr_stream(sim, "quality");
    machine->stoppages = orr_allocate(sim, stoppage_count(machine) * sizeof(StoppageBooks));
    machine->cells = orr_allocate(sim, (size_t)machine->count * sizeof(Cell));
    for (int64_t i = 0; i < machine->count; i++) start_cell(sim, machine, &machine->cells[i]);
    for (size_t i = 0; i < machine->disruptions.count; i++) {
        schedule_disruption(sim, &machine->disruptions.items[i]);
    }
}

void close_cells(OrrContext *sim, Machine *machine) {
    for (int64_t i = 0; i < machine->count; i++) book_time(sim, machine, &machine->cells[i]);
    if (machine->control.done) report_endless_cycle(sim, machine, machine->cells);
}

bool are_cells_stuck(const Machine *machine) {
    for (int64_t i = 0; i < machine->count; i++) {
        if (machine->cells[i].offered == 0) return false;
    }
    return true;
}
