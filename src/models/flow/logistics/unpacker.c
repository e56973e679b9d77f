#include "models/flow/logistics/bench.h"

#include <orrery/logistics.h>

typedef struct Unpacker {
    Bench bench;
    OrrTimes time;
} Unpacker;

static Ticket *notice(OrrContext *sim, Unpacker *unpacker, const OrrOffer *offer) {
    return line_up(sim, &unpacker->bench, 0, offer);
}

static bool unpack(OrrContext *sim, Unpacker *unpacker) {
    Bench *bench = &unpacker->bench;
    Line *line = find_line(&bench->lobby, 0);
    if (!line) return false;
    Unit *unit = engage_unit(sim, bench, NULL);
    OrrPart *container = take_part(sim, &bench->station, &bench->lobby, line, ORR_UNLIMITED);
    if (container->quantity > 0) {
        orr_fail(sim, "a part came that is no container; send it only what a packer has packed");
    }
    OrrTime time = orr_draw_work(sim, &unpacker->time, container);
    for (OrrPart *part; (part = orr_unpack(sim, &bench->station, container));) {
        load_part(unit, part);
    }
    orr_destroy_part(sim, &bench->station, container, ORR_CONSUMED);
    begin_work(sim, bench, unit, time);
    return true;
}

static OrrTraits describe(const Unpacker *unpacker) {
    (void)unpacker;
    return (OrrTraits){ORR_ROLE_SERVER};
}

static bool prepare(OrrSetup *setup, Unpacker *unpacker) {
    return prepare_bench(setup, &unpacker->bench, DISPATCH(unpack), ORR_COST_MACHINES) &&
           declare_bench(setup, &unpacker->bench,
                         (OrrCapacity){.times = &unpacker->time, .absorbs = true});
}

static bool review(OrrSetup *setup, Unpacker *unpacker) {
    return orr_check_times(setup, &unpacker->time);
}

const OrrComponentType orr_unpacker_type = {
    .name = "unpacker",
    .help = "Empties containers, whose parts then go on as they were before they were packed",
    .size = sizeof(Unpacker),
    .fields = ORR_FIELDS({ORR_TIMES_FIELD(Unpacker, time), .fallback = "0",
                          .help = "The time to empty a container, or a map from containers to it"},
                         BENCH_FIELDS("unpackers"), WORKPLACE_FIELDS("pause")),
    .events = ORR_EVENTS(BENCH_EVENTS(end_load), HALT_COMMANDS, ORR_STATION_EVENTS),
    .queries = BENCH_QUERIES,
    .metrics = ORR_METRICS(
        {ORR_METRIC_OF("containers", Bench, loads), .help = "How many containers it opened"},
        BENCH_METRICS),
    .prepare = ORR_PREPARE(prepare),
    .review = ORR_PREPARE(review),
    .lookahead = ORR_LOOKAHEAD(orr_station_lookahead),
    .start = ORR_START(start_bench),
    .finish = ORR_FINISH(finish_bench),
    BENCH_INTERFACE(describe, notice, .forget = ORR_FORGET(forget_part)),
};
