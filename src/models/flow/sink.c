#include "models/flow/metrics.h"
#include "models/flow/part.h"

typedef struct Sink {
    OrrStation station;
    OrrHistogram flow_time;
    OrrTally late;
    OrrTime last;
} Sink;

static void enter(OrrContext *sim, Sink *sink, OrrPart *part) {
    sink->last = orr_now(sim);
    int64_t count = pieces_to_work(part);
    observe_many(sim, &sink->flow_time, (double)(orr_now(sim) - part->created), count);
    if (part->due != ORR_NEVER) tally_many(sim, &sink->late, orr_now(sim) > part->due, count);
    orr_destroy_part(sim, &sink->station, part, ORR_FINISHED);
}

static OrrTraits describe(const Sink *sink) {
    (void)sink;
    return (OrrTraits){ORR_ROLE_EXIT, ORR_UNLIMITED};
}

static double last(const OrrContext *sim, const Sink *sink) {
    (void)sim;
    return sink->flow_time.tally.count > 0 ? (double)sink->last : NAN;
}

static void status(const OrrContext *sim, const Sink *sink, OrrAnswer *answer) {
    const OrrTally *times = &sink->flow_time.tally;
    orr_answer(answer, "count", (double)times->count, NULL);
    if (times->count == 0) return;
    orr_answer(answer, "flow_time", mean_seconds(sim, times), "s");
}

const OrrComponentType orr_sink_type = {
    .name = "sink",
    .help = "Takes parts out of the model and counts them",
    .size = sizeof(Sink),
    .fields = ORR_FIELDS(ORR_STATION_POSITION),
    .events = ORR_EVENTS(ORR_STATION_EVENTS),
    .queries = ORR_QUERIES({ORR_QUERY(status), .help = "Its count and mean flow time so far"}),
    .metrics =
        ORR_METRICS({ORR_METRIC_OF("count", Sink, flow_time), .statistic = ORR_COUNT,
                     .help = "Parts that ended here: a lot counts its pieces, a container 1"},
                    {ORR_METRIC_OF("throughput", Sink, flow_time), .statistic = ORR_RATE,
                     .help = "The rate at which parts ended here"},
                    {ORR_METRIC(Sink, flow_time), .unit = ORR_TICKS,
                     .help = "The mean time from creation, of the parts that ended here"},
                    SPREAD_METRICS(Sink, flow_time, "flow time"),
                    {ORR_METRIC_OF("late_share", Sink, late),
                     .help = "The share of the parts with a due date that ended here after it"},
                    {"last", .compute = ORR_READER(last), .unit = ORR_TICKS,
                     .pooling = ORR_POOL_MAX, .help = "The time of the last part"}),
    .prepare = ORR_PREPARE(orr_prepare_station),
    .lookahead = ORR_LOOKAHEAD(orr_station_lookahead),
    .start = ORR_START(orr_start_station),
    ORR_STATION_INTERFACE(ORR_DESCRIBE(describe), ORR_PART_HANDLER(enter)),
};
