/* Ovens and packers, which work on a whole load in one time. */
#include "models/flow/logistics/batcher.h"

#include <orrery/logistics.h>

typedef struct Oven {
    Batcher batcher;
    OrrTimes time;
} Oven;

typedef struct Packer {
    Oven oven;
    const char *container;
    const OrrProduct *container_product;
    double expected; /* pieces a second, in the load check */
} Packer;

static bool is_first_of_its_product(const Unit *unit, const OrrPart *part) {
    const OrrPart *first = unit->first;
    while (first->product != part->product) first = first->next;
    return first == part;
}

/* One draw for each product in the load, of which the longest counts. */
static OrrTime draw_time(OrrContext *sim, Oven *oven, const Unit *unit) {
    OrrTime longest = orr_draw_work(sim, &oven->time, unit->first);
    for (const OrrPart *before = unit->first, *part; (part = before->next); before = part) {
        if (part->product == before->product || !is_first_of_its_product(unit, part)) continue;
        OrrTime time = orr_draw_work(sim, &oven->time, part);
        if (time > longest) longest = time;
    }
    return longest;
}

static bool bake(OrrContext *sim, Oven *oven) {
    Line *line = find_load(sim, &oven->batcher);
    if (!line) return false;
    Unit *unit = take_load(sim, &oven->batcher, line, oven->batcher.size, false);
    begin_work(sim, &oven->batcher.bench, unit, draw_time(sim, oven, unit));
    return true;
}

static void fill_container(OrrContext *sim, Packer *packer, Unit *unit) {
    OrrStation *station = &packer->oven.batcher.bench.station;
    OrrPart *container = orr_create_part(sim, station, packer->container_product, 0);
    container->priority = unit->first->priority;
    for (OrrPart *part; (part = unit->first);) {
        unit->first = part->next;
        inherit(container, part);
        orr_pack(sim, station, container, part);
    }
    load_part(unit, container);
}

static bool pack(OrrContext *sim, Packer *packer) {
    Batcher *batcher = &packer->oven.batcher;
    Line *line = find_load(sim, batcher);
    if (!line) return false;
    Unit *unit = take_load(sim, batcher, line, batcher->size, true);
    OrrTime time = draw_time(sim, &packer->oven, unit);
    fill_container(sim, packer, unit);
    begin_work(sim, &batcher->bench, unit, time);
    return true;
}

static OrrTraits describe(const Oven *oven) {
    (void)oven;
    return (OrrTraits){ORR_ROLE_SERVER, .gathers = true};
}

static OrrTraits describe_packer(const Packer *packer) {
    (void)packer;
    return (OrrTraits){ORR_ROLE_SERVER, .gathers = true, .consumes = true};
}

static bool has_one_time(const OrrTimes *times) {
    return times->count == 1 && strcmp(times->keys[0], ORR_DEFAULT_KEY) == 0;
}

static bool prepare_loads(OrrSetup *setup, Oven *oven, Dispatch *dispatch, bool mix, bool packs) {
    Batcher *batcher = &oven->batcher;
    Bench *bench = &batcher->bench;
    if (!prepare_bench(setup, bench, dispatch, ORR_COST_MACHINES)) return false;
    OrrCapacity capacity = {.times = &oven->time, .batch = (double)batcher->size, .absorbs = packs};
    if (!declare_bench(setup, bench, capacity)) return false;
    return prepare_batcher(setup, batcher, batcher->size, mix);
}

static bool prepare_oven(OrrSetup *setup, Oven *oven) {
    return prepare_loads(setup, oven, DISPATCH(bake), has_one_time(&oven->time), false);
}

static bool prepare_packer(OrrSetup *setup, Packer *packer) {
    if (packer->container) {
        packer->container_product =
            orr_add_product(setup, ORR_AT(packer->container), packer->container);
        if (!packer->container_product) return false;
    }
    return prepare_loads(setup, &packer->oven, DISPATCH(pack), false, true);
}

static void expect(Packer *packer, const OrrProduct *product, double rate) {
    (void)product;
    packer->expected += rate;
}

static bool forecast(OrrSetup *setup, Packer *packer) {
    Batcher *batcher = &packer->oven.batcher;
    double rate = packer->expected / (double)batcher->size;
    packer->expected = 0;
    return orr_declare_supply(setup, &batcher->bench.station, packer->container_product, rate, 1);
}

static bool review(OrrSetup *setup, Oven *oven) { return orr_check_times(setup, &oven->time); }

const OrrComponentType orr_oven_type = {
    .name = "oven",
    .help = "Takes a load of parts out of its queues, and works on them all at once",
    .size = sizeof(Oven),
    .fields = ORR_FIELDS(
        BATCHER_FIELDS("an oven", "only full loads", "if `time` is one for all products"),
        {ORR_TIMES_FIELD(Oven, time),
         .help = "The time of a load, or a map from products to it; of a mixed load, the longest"},
        BENCH_FIELDS("ovens"), WORKPLACE_FIELDS("finish")),
    .events = ORR_EVENTS(BATCHER_EVENTS),
    .queries = BENCH_QUERIES,
    .metrics = ORR_METRICS(BATCHER_METRICS("loads", "loads")),
    .prepare = ORR_PREPARE(prepare_oven),
    .review = ORR_PREPARE(review),
    .lookahead = ORR_LOOKAHEAD(orr_station_lookahead),
    .start = ORR_START(start_bench),
    .finish = ORR_FINISH(finish_bench),
    BENCH_INTERFACE(describe, notice_for_batch, .forget = ORR_FORGET(forget_part)),
};

const OrrComponentType orr_packer_type = {
    .name = "packer",
    .help = "Takes parts out of its queues and packs them into a container, which goes on as one",
    .size = sizeof(Packer),
    .fields = ORR_FIELDS(
        BATCHER_FIELDS("a container", "only full containers", "no"),
        {ORR_TIMES_FIELD(Oven, time), .fallback = "0",
         .help = "The time to pack a container, or a map from the products in it to that time"},
        {ORR_FIELD(Packer, container), .help = "A product name for the containers"},
        BENCH_FIELDS("packers"), WORKPLACE_FIELDS("pause")),
    .events = ORR_EVENTS(BATCHER_EVENTS),
    .queries = BENCH_QUERIES,
    .metrics = ORR_METRICS(BATCHER_METRICS("containers", "containers")),
    .prepare = ORR_PREPARE(prepare_packer),
    .review = ORR_PREPARE(review),
    .lookahead = ORR_LOOKAHEAD(orr_station_lookahead),
    .start = ORR_START(start_bench),
    .finish = ORR_FINISH(finish_bench),
    BENCH_INTERFACE(describe_packer, notice_for_batch, .forget = ORR_FORGET(forget_part),
                    .forecast = ORR_PREPARE(forecast), .expect = ORR_EXPECT(expect)),
};
