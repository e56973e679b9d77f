/* A radio link that carries an entity's own tracks to the fusion of others. */
#include "models/mission/echo.h"
#include "models/mission/tracks.h"

/* A report outlasts the loss of this many that follow it. */
enum { BRIDGED_REPORTS = 2 };

typedef struct Datalink {
    ORR_LIST_OF(OrrLink) to;
    OrrTime every;
    OrrDistribution delay;
    double loss;
    double range;
    bool horizon;
    bool silent;
    bool sending; /* a turn is due */
    OrrLink link;
    OrrLink fusion;
    OrrPlatform *platform;
    OrrTracks picture;
    OrrStream fading;
    OrrTime next_turn;
    OrrCounter sent;
    OrrCounter received;
    OrrCounter lost;
    OrrTally age;
} Datalink;

enum { RECEIVE, TRANSMIT, SILENCE, END_SILENCE };

static Station station_of(OrrContext *sim, const Datalink *datalink) {
    OrrKinematics state = orr_platform_state(sim, datalink->platform);
    return (Station){state, altitude_of(state.position) + datalink->platform->height};
}

static void receive(OrrContext *sim, Datalink *datalink, const Report *report) {
    if (orr_payload_size(sim) < sizeof *report ||
        orr_payload_size(sim) != sizeof *report + report->count * sizeof(OrrTrack))
        orr_fail(sim, "received something that is not a report; only a datalink may send to it");
    Station own = station_of(sim, datalink);
    double distance = distance_between(own.state.position, report->position);
    if (datalink->platform->damage == ORR_DESTROYED || distance > report->range ||
        (report->horizon && !is_in_sight(own.top, report->top, distance)) ||
        (datalink->loss > 0 && orr_uniform(&datalink->fading) < datalink->loss)) {
        orr_count(sim, &datalink->lost, 1);
        return;
    }
    orr_count(sim, &datalink->received, 1);
    orr_tally(sim, &datalink->age, (double)(orr_now(sim) - report->sent));
    take_report(sim, orr_link_component(sim, &datalink->fusion), report);
}

static OrrTime lookahead(const Datalink *datalink) {
    OrrTime least = orr_least_time(&datalink->delay);
    if (!datalink->to.count) return ORR_NEVER;
    return least > 0 ? least : 1;
}

static void broadcast(OrrContext *sim, Datalink *datalink, const Report *report, size_t size) {
    for (size_t i = 0; i < datalink->to.count; i++) {
        const OrrLink *link = &datalink->to.items[i];
        for (uint32_t member = 0; member < link->count; member++) {
            OrrPort port = orr_link_port(sim, link, member);
            if (port.entity == sim->entity) continue;
            OrrTime delay = orr_draw_time(sim, &datalink->delay);
            orr_send(sim, port, delay > 0 ? delay : 1, report, size);
            orr_count(sim, &datalink->sent, 1);
        }
    }
}

static void plan_turn(OrrContext *sim, Datalink *datalink) {
    if (datalink->sending || !datalink->to.count) return;
    datalink->sending = true;
    OrrTime wait = datalink->next_turn - orr_now(sim);
    orr_send(sim, orr_port(sim, TRANSMIT), wait > 0 ? wait : 0, NULL, 0);
}

/* After its last track it sends one empty report, and then nothing. */
static void transmit(OrrContext *sim, Datalink *datalink, const void *nothing) {
    (void)nothing;
    datalink->sending = false;
    if (datalink->silent || datalink->platform->damage == ORR_DESTROYED) return;
    OrrTracks picture = datalink->picture;
    Station own = station_of(sim, datalink);
    size_t size = sizeof(Report) + picture.count * sizeof(OrrTrack);
    Report *report = orr_allocate(sim, size);
    report->sender = sim->entity;
    report->count = (uint32_t)picture.count;
    report->sent = orr_now(sim);
    report->lifetime = (BRIDGED_REPORTS + 1) * datalink->every + datalink->every / 2;
    report->position = own.state.position;
    report->top = own.top;
    report->range = datalink->range;
    report->horizon = datalink->horizon;
    for (size_t i = 0; i < picture.count; i++)
        memcpy((OrrTrack *)(report + 1) + i, picture.tracks[i], sizeof(OrrTrack));
    broadcast(sim, datalink, report, size);
    orr_free(sim, report);
    datalink->next_turn = orr_now(sim) + datalink->every;
    if (picture.count) plan_turn(sim, datalink);
}

static void take_picture(OrrContext *sim, Datalink *datalink, const OrrTracks *picture) {
    datalink->picture = *picture;
    if (picture->count && !datalink->silent) plan_turn(sim, datalink);
}

static void silence(OrrContext *sim, Datalink *datalink, const void *nothing) {
    (void)sim;
    (void)nothing;
    datalink->silent = true;
}

static void end_silence(OrrContext *sim, Datalink *datalink, const void *nothing) {
    (void)nothing;
    datalink->silent = false;
    if (datalink->picture.count) plan_turn(sim, datalink);
}

static void start(OrrContext *sim, Datalink *datalink) {
    datalink->platform = orr_platform(sim, &datalink->link);
    if (datalink->loss > 0) datalink->fading = orr_stream(sim, "loss");
    orr_listen(sim, &datalink->platform->own_tracks, ORR_LISTENER(take_picture), datalink);
}

static bool prepare(OrrSetup *setup, Datalink *datalink) {
    if (datalink->every == 0)
        return orr_reject(setup, "every", "this is less than a tick; give it more time");
    if (!orr_is_given(setup, "range")) datalink->range = INFINITY;
    datalink->fusion = orr_sibling_of_type(setup, &orr_fusion_type);
    for (size_t i = 0; i < datalink->to.count; i++) {
        const OrrLink *link = &datalink->to.items[i];
        if (orr_linked_type(setup, link) != &orr_datalink_type)
            return orr_reject_at(setup, ORR_AT(*link), "this is no datalink; name one");
    }
    return join_platform(setup, &datalink->link);
}

static void traffic(const OrrContext *sim, const Datalink *datalink, OrrAnswer *answer) {
    (void)sim;
    orr_answer_text(answer, "datalink", datalink->silent ? "silent" : "sending");
    orr_answer(answer, "sent", (double)datalink->sent.total, NULL);
    orr_answer(answer, "received", (double)datalink->received.total, NULL);
    orr_answer(answer, "lost", (double)datalink->lost.total, NULL);
}

const OrrComponentType orr_datalink_type = {
    .name = "datalink",
    .help = "A radio that reports its entity's own tracks to others, and receives theirs",
    .size = sizeof(Datalink),
    .fields = ORR_FIELDS(
        {ORR_LIST_FIELD(Datalink, to, ORR_ITEM(OrrLink), .event = "receive"),
         .help = "The datalinks that it reports to, also of whole groups; without any, it listens"},
        {ORR_FIELD(Datalink, every), .unit = ORR_TICKS, .fallback = "10 s", .min = "1 ms",
         .max = "1 d", .help = "The time between its reports"},
        {ORR_FIELD(Datalink, delay), .unit = "s", .fallback = "1 s",
         .help = "The time that a report takes, at least a tick"},
        {ORR_FIELD(Datalink, range), .unit = "m", .min = "0",
         .help = "How far its reports carry; without it, anywhere"},
        {ORR_FIELD(Datalink, horizon), .fallback = "false",
         .help = "Whether its reports need a line of sight"},
        {ORR_FIELD(Datalink, loss), .fallback = "0", .min = "0", .max = "1",
         .help = "The share of the reports to it that it misses"},
        {ORR_FIELD(Datalink, silent), .fallback = "false",
         .help = "Whether it only listens at first"}),
    .events = ORR_EVENTS(
        [RECEIVE] = ORR_EVENT(receive, ORR_ANY_SIZE), [TRANSMIT] = ORR_EVENT(transmit, 0),
        [SILENCE] = {ORR_BARE_COMMAND(silence), .help = "Stops its reports"},
        [END_SILENCE] = {ORR_BARE_COMMAND(end_silence), .help = "Lets them go on"}),
    .queries = ORR_QUERIES({ORR_QUERY(traffic), .help = "Whether it sends, and its counts so far"}),
    .metrics = ORR_METRICS(
        {ORR_METRIC(Datalink, sent), .help = "Reports, one for each receiver"},
        {ORR_METRIC(Datalink, received), .help = "Reports that it got"},
        {ORR_METRIC(Datalink, lost), .help = "Reports to it that were missed or out of reach"},
        {ORR_METRIC(Datalink, age), .unit = ORR_TICKS, .help = "Their mean delay"}),
    .prepare = ORR_PREPARE(prepare),
    .companion = &orr_fusion_type,
    .lookahead = ORR_LOOKAHEAD(lookahead),
    .start = ORR_START(start),
};
