#include "probe.h"

OrrError refusal;

static void ping(void) {}
static void receive(void) {}
static void work(void) {}

static OrrTime least_delay(const Probe *probe) { return probe->gap; }

static const OrrField failure_fields[] = {
    {ORR_FIELD(Failures, after), .unit = "s", .required = true, .help = "Time to failure"},
    {ORR_FIELD(Failures, most), .fallback = "7"},
    {0},
};

const OrrComponentType probe_type = {
    .name = "probe",
    .size = sizeof(Probe),
    .fields = ORR_FIELDS(
        {ORR_FIELD(Probe, speed), .unit = "m/s", .max = "36 km/h"},
        {ORR_FIELD(Probe, count), .fallback = "1", .min = "1"},
        {ORR_FIELD(Probe, room), .fallback = "unlimited"},
        {ORR_FIELD(Probe, gap), .unit = ORR_TICKS, .fallback = "1 s"}, {ORR_FIELD(Probe, loud)},
        {ORR_FIELD(Probe, label)}, {ORR_CHOICE(Probe, order, "fifo", "lifo")},
        {ORR_FIELD(Probe, time), .unit = "s"}, {ORR_FIELD(Probe, share), .min = "0", .max = "1"},
        {ORR_FIELD(Probe, peer)}, {ORR_FIELD(Probe, to), .event = "receive"},
        {ORR_RECORD(Probe, failures, failure_fields)}),
    .events = ORR_EVENTS([PING] = ORR_EVENT(ping, 8), [RECEIVE] = ORR_EVENT(receive, ORR_ANY_SIZE),
                         [WORK] = ORR_PROCESS(work, Failures)),
    .metrics = ORR_METRICS(
        {ORR_METRIC(Probe, wait), .unit = ORR_TICKS},
        {ORR_METRIC_OF("rate", Probe, wait), .statistic = ORR_RATE},
        {ORR_METRIC_OF("served", Probe, wait), .statistic = ORR_COUNT, .unit = ORR_TICKS}),
    .lookahead = ORR_LOOKAHEAD(least_delay),
};

const OrrComponentType empty_type = {.name = "empty"};

void add_entity(OrrBuilder *builder, const char *name, const char *count) {
    orr_add_entity(builder, &(OrrEntitySpec){name, count ? T(count) : NULL});
}

void add_probe(OrrBuilder *builder, const char *name, const OrrValue *fields) {
    orr_add_component(builder,
                      &(OrrComponentSpec){name, &probe_type, fields, {"model.yaml", 5, 3}});
}

OrrBuilder *one_probe(const OrrValue *fields) {
    OrrBuilder *builder = orr_builder_create();
    add_entity(builder, NULL, NULL);
    add_probe(builder, "a", fields);
    return builder;
}

OrrModel *expect_model(OrrBuilder *builder) {
    OrrModel *model = orr_build(builder, &refusal);
    if (model) return model;
    fail_msg("%s", refusal.message);
    abort();
}

void expect_refusal(OrrBuilder *builder, const char *part) {
    if (orr_build(builder, &refusal)) fail_msg("no error said \"%s\"", part);
    assert_int_equal(refusal.kind, ORR_ERROR_INPUT);
    assert_holds(refusal.message, part);
}

const Probe *probe_at(const OrrModel *model, size_t group, size_t component) {
    const Group *members = &model->groups[group];
    return (const Probe *)(members->image + members->components[component].offset);
}
