#include "models/flow/metrics.h"
#include "models/flow/plant.h"

/* A source that makes this many parts in one tick is taken to be feeding something bottomless. */
enum { MAX_BURST = 10000000 };

typedef enum WhenFull { WAIT, DROP } WhenFull;

typedef struct Source {
    OrrStation station;
    OrrDistribution every;
    OrrTime first;
    int64_t limit;
    WhenFull when_full;
    const char *product;
    Mix mix;
    int64_t lot;
    int64_t priority;
    OrrDistribution due;
    OrrDistribution work;
    bool has_first;
    const OrrProduct **products; /* those of the mix, or the one */
    double *totals;              /* of the products' shares, up to each */

    int64_t made;

    /* Of the arrivals that wait, only the oldest is a part. A second copy of `every` follows behind
     * the first and draws the others' times again, so they take no memory. */
    OrrPart *front;
    OrrDistribution replay;
    OrrTime replayed;
    OrrStream mixing; /* of arrivals; the parts follow behind in the same way */
    OrrStream remixing;

    OrrTime burst_time;
    int64_t burst;

    OrrCounter created;
    OrrCounter dropped;
    OrrLevel waiting;
} Source;

enum { CREATE, DROP_FRONT };

static const OrrProduct *pick_product(const Source *source, OrrStream *stream) {
    return source
        ->products[source->mix.count ? orr_pick_by_totals(stream, source->totals, source->mix.count)
                                     : 0];
}

static void admit(OrrContext *sim, Source *source, OrrPart *part, OrrTime created) {
    part->created = created;
    part->due = draw_due_date(sim, &source->due, created);
    admit_part(sim, &source->station, part);
}

static void offer_part(OrrContext *sim, Source *source, OrrTime created) {
    const OrrProduct *product = pick_product(source, &source->remixing);
    OrrPart *part = draft_part(sim, &source->station, product, source->lot);
    part->priority = source->priority;
    if (source->work.law) part->work = orr_draw_time(sim, &source->work);
    if (source->every.law) admit(sim, source, part, created);
    source->front = part;
    orr_offer(sim, &source->station, part, 0);
}

static void count_arrival(OrrContext *sim, Source *source) {
    source->made++;
    orr_count(sim, &source->created, 1);
    book_creation(sim, source->station.plant, pick_product(source, &source->mixing), source->lot);
}

static bool is_exhausted(const Source *source) { return source->made == source->limit; }

static void create(OrrContext *sim, Source *source, const void *nothing) {
    (void)nothing;
    if (!source->front) {
        offer_part(sim, source, orr_now(sim));
        source->replay = source->every;
        source->replayed = orr_now(sim);
    }
    if (!source->every.law) return;
    count_arrival(sim, source);
    orr_change_level(sim, &source->waiting, 1);
    if (source->when_full == DROP) orr_settle(sim, orr_port(sim, DROP_FRONT), ORR_PHASE_DROP);
    if (is_exhausted(source)) return;
    orr_send(sim, orr_port(sim, CREATE), orr_draw_time(sim, &source->every), NULL, 0);
}

static void call_next_arrival(OrrContext *sim, Source *source) {
    source->front = NULL;
    orr_change_level(sim, &source->waiting, -1);
    if (source->waiting.value == 0) return;
    source->replayed += orr_draw_time(sim, &source->replay);
    offer_part(sim, source, source->replayed);
}

/* Without `every`, the part on offer comes into being only as it leaves. */
static void create_on_demand(OrrContext *sim, Source *source, OrrPart *part) {
    count_arrival(sim, source);
    admit(sim, source, part, orr_now(sim));
    source->burst = source->burst_time == orr_now(sim) ? source->burst + 1 : 1;
    source->burst_time = orr_now(sim);
    if (source->burst > MAX_BURST && source->limit == ORR_UNLIMITED) {
        orr_fail(sim, "it has made %d parts without time passing; give it `every` or `limit`",
                 MAX_BURST);
    }
    if (!is_exhausted(source)) offer_part(sim, source, orr_now(sim));
}

static void leave(OrrContext *sim, Source *source, OrrPart *part) {
    if (source->every.law) {
        call_next_arrival(sim, source);
    } else {
        create_on_demand(sim, source, part);
    }
}

/* One at a time, since the next arrival may draw a way that has room. */
static void drop(OrrContext *sim, Source *source, const void *nothing) {
    (void)nothing;
    OrrPart *part = source->front;
    if (!part) return;
    orr_withdraw(sim, part);
    orr_destroy_part(sim, &source->station, part, ORR_LOST);
    call_next_arrival(sim, source);
    orr_count(sim, &source->dropped, 1);
    if (source->front) orr_settle(sim, orr_port(sim, DROP_FRONT), ORR_PHASE_DROP);
}

static void start(OrrContext *sim, Source *source) {
    orr_start_station(sim, &source->station);
    if (source->mix.count) source->mixing = source->remixing = orr_stream(sim, "mix");
    if (is_exhausted(source)) return;
    bool draws = source->every.law && !source->has_first;
    OrrTime first = draws ? orr_draw_time(sim, &source->every) : source->first;
    orr_send(sim, orr_port(sim, CREATE), first, NULL, 0);
}

/* The plant sees to the arrival at the front. Those behind it may be overdue too. */
static void finish(OrrContext *sim, Source *source) {
    for (int64_t i = 1; source->due.law && i < (int64_t)source->waiting.value; i++) {
        source->replayed += orr_draw_time(sim, &source->replay);
        const OrrProduct *product = pick_product(source, &source->remixing);
        OrrTime due = draw_due_date(sim, &source->due, source->replayed);
        if (!orr_is_overdue(sim, source->station.plant, due)) continue;
        book_punctuality(sim, source->station.plant, product, source->lot, false);
    }
}

static OrrTraits describe(const Source *source) {
    return (OrrTraits){
        .role = ORR_ROLE_SOURCE,
        .instant = true,
        .endless = !source->every.law && source->limit == ORR_UNLIMITED,
        .gives = {[ORR_WORK] = source->work.law != NULL, [ORR_DUE] = source->due.law != NULL},
    };
}

/* Only arrivals that keep coming, and wait, can pile up. */
static bool add_product(OrrSetup *setup, Source *source, size_t at, double share, const char *name,
                        OrrSpot spot) {
    const OrrProduct *product = name ? orr_add_product(setup, spot, name) : NULL;
    if (name && !product) return false;
    source->products[at] = product;
    source->totals[at] = share + (at ? source->totals[at - 1] : 0);
    if (!orr_check_route(setup, &source->station, product, spot)) return false;
    bool comes = share > 0 && source->limit > 0;
    if (comes && !add_origin(setup, (Origin){&source->station, product, spot})) return false;
    bool steady = source->every.law && source->limit == ORR_UNLIMITED && source->when_full == WAIT;
    double lot = (double)source->lot;
    double rate = steady ? share * lot / orr_mean(&source->every) : 0;
    return orr_declare_supply(setup, &source->station, product, rate, lot);
}

static bool add_products(OrrSetup *setup, Source *source) {
    size_t count = source->mix.count;
    source->products = orr_keep(setup, (count + 1) * sizeof *source->products);
    source->totals = orr_keep(setup, (count + 1) * sizeof *source->totals);
    if (!source->products || !source->totals) return false;
    if (count == 0)
        return add_product(setup, source, 0, 1, source->product, ORR_AT(source->product));
    double total = weigh_mix(setup, &source->mix, source->product);
    if (total == 0) return false;
    for (size_t i = 0; i < count; i++) {
        double share = source->mix.items[i] / total;
        if (!add_product(setup, source, i, share, source->mix.keys[i],
                         ORR_AT(source->mix.items[i])))
            return false;
    }
    return true;
}

static bool prepare(OrrSetup *setup, Source *source) {
    source->has_first = orr_is_given(setup, "first");
    if (!orr_prepare_station(setup, &source->station)) return false;
    if (!add_products(setup, source)) return false;
    if (source->when_full == DROP && !source->every.law) {
        return orr_reject(setup, "when_full",
                          "without `every` a part is made only when there is room, so none is "
                          "dropped; give `every`, or leave out `when_full`");
    }
    if (source->limit != ORR_UNLIMITED) return true;
    if (source->every.law && is_instant(setup, &source->every)) {
        return orr_reject(setup, "every",
                          "parts would arrive without end in zero time; make `every` at least one "
                          "tick, or give a `limit`");
    }
    return !source->station.plan->open_ended ||
           orr_reject(setup, NULL,
                      "the source never stops, so the run would never end; set `until`, or give "
                      "the source a `limit`");
}

static double dropped_share(const OrrContext *sim, const Source *source) {
    (void)sim;
    return share_of(source->dropped.total, source->created.total);
}

const OrrComponentType orr_source_type = {
    .name = "source",
    .help = "Creates parts: at intervals, or whenever there is room for one",
    .size = sizeof(Source),
    .fields = ORR_FIELDS(
        {ORR_FIELD(Source, every), .unit = "s",
         .help = "The time between arrivals; without it, a part whenever there is room"},
        {ORR_FIELD(Source, first), .unit = ORR_TICKS, .min = "0",
         .help = "The time of the first part; without it, after one interval"},
        {ORR_FIELD(Source, limit), .fallback = "unlimited", .min = "0",
         .help = "How many parts in all"},
        {ORR_CHOICE(Source, when_full, "wait", "drop"), .fallback = "wait",
         .help = "Whether an arrival that finds no room waits at the source or is lost"},
        {ORR_FIELD(Source, product), .help = "The product that its parts are"},
        {ORR_MAP_FIELD(Source, mix, ORR_ITEM(double), .min = "0"),
         .help = "In place of `product`: products and their weights, drawn for each part"},
        {ORR_FIELD(Source, lot), .fallback = "1", .min = "1", .max = MAX_LOT,
         .help = "How many pieces each part is"},
        {ORR_FIELD(Source, priority), .fallback = "0",
         .help = "Its parts' priority; the lower goes first where a queue has `order: priority`"},
        {ORR_FIELD(Source, due), .unit = "s",
         .help = "The time from a part's creation to its due date, for `order: edd` and lateness"},
        {ORR_FIELD(Source, work), .unit = "s",
         .help = "A part's work content, for `order: spt` and machines without a `time`"},
        ORR_STATION_TO, ORR_STATION_POSITION),
    .events = ORR_EVENTS([CREATE] = ORR_EVENT(create, 0), [DROP_FRONT] = ORR_EVENT(drop, 0),
                         ORR_STATION_EVENTS),
    .metrics = ORR_METRICS(
        {ORR_METRIC(Source, created),
         .help = "Parts created, with those that wait or were dropped"},
        {ORR_METRIC(Source, dropped), .help = "Parts lost because there was no room"},
        {"dropped_share", .compute = ORR_READER(dropped_share),
         .help = "The share of created parts that were dropped"},
        {ORR_METRIC(Source, waiting), .help = "Arrivals waiting at the source, as a time average"},
        {ORR_METRIC_OF("waiting_max", Source, waiting), .statistic = ORR_MAX,
         .help = "The most arrivals that waited at once"},
        INSIDE_METRIC(Source, waiting)),
    .prepare = ORR_PREPARE(prepare),
    .lookahead = ORR_LOOKAHEAD(orr_station_lookahead),
    .start = ORR_START(start),
    .finish = ORR_FINISH(finish),
    ORR_STATION_INTERFACE(ORR_DESCRIBE(describe), .leave = ORR_PART_HANDLER(leave)),
};
