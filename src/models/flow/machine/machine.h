/* The type `machine`. One that only works and breaks down runs as unit.c's units, which never
 * cancel an event; any other runs as cell.c's, which can be interrupted at any time. */
#ifndef MODELS_FLOW_MACHINE_H
#define MODELS_FLOW_MACHINE_H

#include "models/flow/metrics.h"
#include "models/flow/plant.h"
#include "models/flow/shop/duty.h"
#include "models/flow/shop/halt.h"

#include <orrery/signal.h>

typedef enum Clock { BUSY_TIME, CALENDAR } Clock;
typedef enum PartRule { RESUME, RESTART, SCRAP } PartRule;
typedef enum ShiftRule { PAUSE, START_AGAIN, FINISH, FIT } ShiftRule;
typedef enum Per { PER_PIECE, PER_LOT } Per;

/* A failure mode, or a kind of maintenance. */
typedef struct Stoppage {
    Helpers helpers;
    const char *name;
    OrrDistribution after;
    OrrDistribution repair;
    Clock clock;
    PartRule part;
} Stoppage;

typedef ORR_LIST_OF(Stoppage) Stoppages;

typedef struct Setups {
    Helpers helpers;
    OrrTimes time;
    ORR_MAP_OF(OrrTimes) matrix;
    const char *initial;
} Setups;

typedef struct Tending {
    Helpers helpers;
    OrrDistribution load;
    OrrDistribution unload;
} Tending;

typedef struct Rework {
    double share;
    OrrLink to;
} Rework;

typedef struct Disruption {
    OrrTime from;
    OrrTime to;
    int64_t units;
} Disruption;

typedef struct StoppageBooks {
    OrrCounter count;
    double ticks;
} StoppageBooks;

/* Of a machine with `done_when`. A cycle is one run: of a piece, or with `per: lot` of a lot. */
typedef struct Control {
    const OrrSignal *done; /* NULL for any other machine */
    const OrrOutput *cycle;
    const OrrOutput *working;
    bool is_new;   /* the cycle in hand is not counted yet, for no work has been done on it */
    OrrTime begun; /* that cycle */
    OrrTime told;  /* when the condition last turned true */
    OrrTally times;
} Control;

typedef struct Machine {
    OrrStation station;
    int64_t count;
    List idle; /* the longest idle first */
    OrrMeter meter;
    OrrCounter finished;
    OrrCounter failed;
    int64_t inside;

    /* Of plain units. `own_time` is NULL unless every piece draws from it. */
    struct Unit *units;
    OrrDistribution *own_time;
    OrrTime next_time;
    OrrStation *buffer; /* see find_buffer */
    Clock clock;

    OrrTimes time;
    Per per;
    int64_t transfer;
    Stoppages failures;
    Stoppages maintenance;
    ORR_LIST_OF(Disruption) disruptions;
    Setups setup;
    Tending tending;
    double scrap;
    Rework rework;
    OrrLink calendar;
    ShiftRule at_shift_end;
    Rates cost;
    OrrFormula done_when;

    bool plain;
    bool by_piece; /* an interruption may cost the piece in hand, so each is timed alone */
    const OrrProduct *initial;
    OrrTime longest_duty;

    struct Cell *cells;
    OrrCalendar *hours;
    OrrStream quality;
    StoppageBooks *stoppages; /* failures, then maintenance */
    OrrCounter scrapped;
    OrrCounter reworked;
    OrrCounter setups;
    double overtime; /* ticks */
    double unattended;
    double unrepaired; /* down on duty, and waiting for repairers */
    Control control;
} Machine;

enum { END_WORK, END_SOLE_WORK, FAIL, REPAIR, WAKE, DISRUPT, HALT, SIGNAL };

/* Work that ends in the tick of a failure or disruption is finished first. */
enum { FAILURE_PRIORITY = ORR_PRIORITY_DEFAULT + 1 };

static inline size_t stoppage_count(const Machine *machine) {
    return machine->failures.count + machine->maintenance.count;
}

static inline const Stoppage *stoppage_at(const Machine *machine, size_t index) {
    size_t failures = machine->failures.count;
    return index < failures ? &machine->failures.items[index]
                            : &machine->maintenance.items[index - failures];
}

static inline bool has_setups(const Machine *machine) {
    return machine->setup.time.count > 0 || machine->setup.matrix.count > 0;
}

/* A life beyond the range of time is no error: it is ORR_NEVER. */
OrrTime draw_life(OrrContext *sim, const Stoppage *stoppage);

void start_units(OrrContext *sim, Machine *machine);
void enter_unit(OrrContext *sim, Machine *machine, OrrPart *part);
void leave_unit(OrrContext *sim, Machine *machine, OrrPart *part);
void end_work(OrrContext *sim, Machine *machine, struct Unit *const *unit);
void end_sole_work(OrrContext *sim, Machine *machine, const void *nothing);
void break_down(OrrContext *sim, Machine *machine, struct Unit *const *failing);
void end_repair(OrrContext *sim, Machine *machine, struct Unit *const *repaired);
extern const HaltRules unit_halt_rules;

typedef struct DisruptionChange {
    int64_t units;
    int64_t change;
} DisruptionChange;

void start_cells(OrrContext *sim, Machine *machine);
void enter_cell(OrrContext *sim, Machine *machine, OrrPart *part);
void leave_cell(OrrContext *sim, Machine *machine, OrrPart *part);
void wake(OrrContext *sim, Machine *machine, struct Cell *const *cell);
void disrupt(OrrContext *sim, Machine *machine, const DisruptionChange *disruption);
void take_signal(OrrContext *sim, Machine *machine, const OrrSignalNotice *notice);
extern const HaltRules cell_halt_rules;
void close_cells(OrrContext *sim, Machine *machine);
bool are_cells_stuck(const Machine *machine);
bool has_cell_set_up(const Machine *machine, const OrrProduct *product);

bool prepare_control(OrrSetup *setup, Machine *machine);

/* The type's `prepare` and `review`. */
bool prepare_machine(OrrSetup *setup, Machine *machine);
bool review_machine(OrrSetup *setup, Machine *machine);

#endif
