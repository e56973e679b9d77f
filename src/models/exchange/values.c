/* `value` and `remote_value`. */
#include <orrery/exchange.h>
#include <orrery/gauge.h>
#include <orrery/payload.h>
#include <orrery/process.h>
#include <orrery/signal.h>

#include <math.h>

/* After all others, so that a value is the one with which its tick ends. */
#define LAST_PHASE UINT32_MAX

#define VALUE_EVENT "value"
#define QUESTION_EVENT "question"

typedef struct Report {
    double value;
    int64_t question;
    bool unknown;
} Report;

typedef struct Question {
    OrrPort reply_to;
    int64_t question;
} Question;

static const char *check_report(const Report *report) {
    return report->unknown || isfinite(report->value)
               ? NULL
               : "the value is not finite; send a number, or set `unknown`";
}

static const OrrPayload report_payload = {
    "Value", sizeof(Report), .help = "A shared value, or the answer to a question for one",
    .check = ORR_PAYLOAD_CHECK(check_report),
    .data = ORR_DATA(
        {ORR_DATUM(Report, value), .required = true, .help = "In SI units"},
        {ORR_DATUM(Report, question), .help = "The number of the question that it answers, or 0"},
        {ORR_DATUM(Report, unknown), .help = "There is no value yet"})};

static const OrrPayload question_payload = {
    "Question", sizeof(Question), .help = "Asks for a shared value",
    .data =
        ORR_DATA({ORR_DATUM(Question, reply_to), .takes = &report_payload, .required = true,
                  .help = "Where the Value goes"},
                 {ORR_DATUM(Question, question), .help = "A number, which the answer repeats"})};

bool orr_check_link_type(OrrSetup *setup, const OrrLink *link, const OrrComponentType *type) {
    return (link->entity == ORR_OWN_ENTITY && orr_linked_type(setup, link) == type) ||
           orr_reject_at(setup, ORR_AT(*link), "it must name a %s of this entity", type->name);
}

static bool check_period(OrrSetup *setup, const char *field, OrrTime period) {
    return period > 0 || !orr_is_given(setup, field) ||
           orr_reject(setup, field, "it must be at least one tick");
}

/* The side that has the value */

struct OrrSharedValue {
    const char *of;
    OrrTime every;
    OrrTime delay;
    ORR_LIST_OF(OrrLink) to;

    const OrrGauge *gauge;
    uint32_t component;
    double given;
    double last_sent;
    bool is_due;
    OrrMailbox questions;
    OrrCounter sent;
    OrrCounter answered;
};

enum { SAMPLE, SHARE, QUESTION };

static void ask_to_share(OrrContext *sim, const OrrSharedValue *shared) {
    orr_settle(sim, (OrrPort){sim->entity, shared->component + 1 + SHARE}, LAST_PHASE);
}

void orr_publish_value(OrrContext *sim, OrrSharedValue *shared, double value) {
    if (shared->gauge)
        orr_fail(sim, "set a value that follows '%s'; leave its `of` out", shared->of);
    if (!isfinite(value)) orr_fail(sim, "published a value that is not finite");
    shared->given = value;
    shared->is_due = true;
    ask_to_share(sim, shared);
}

static void sample(OrrContext *sim, OrrSharedValue *shared, const void *nothing) {
    (void)nothing;
    shared->is_due = true;
    ask_to_share(sim, shared);
    orr_send(sim, orr_port(sim, SAMPLE), shared->every, NULL, 0);
}

static void question(OrrContext *sim, OrrSharedValue *shared, const Question *asked) {
    orr_put(sim, &shared->questions, asked, sizeof *asked);
    ask_to_share(sim, shared);
}

static void share(OrrContext *sim, OrrSharedValue *shared, const void *nothing) {
    (void)nothing;
    double value = shared->gauge ? orr_read_gauge(sim, shared->gauge) : shared->given;
    /* Padding is zeroed, since payloads are compared byte by byte. */
    Report report;
    memset(&report, 0, sizeof report);
    report.unknown = !isfinite(value);
    report.value = report.unknown ? 0 : value;
    if (shared->is_due && !report.unknown && value != shared->last_sent) {
        shared->last_sent = value;
        orr_count(sim, &shared->sent, 1);
        for (const OrrLink *to = shared->to.items; to < shared->to.items + shared->to.count; to++) {
            for (uint32_t i = 0; i < to->count; i++)
                orr_send(sim, orr_link_port(sim, to, i), shared->delay, &report, sizeof report);
        }
    }
    shared->is_due = false;
    for (Question asked; orr_get(sim, &shared->questions, &asked, sizeof asked);) {
        report.question = asked.question;
        orr_count(sim, &shared->answered, 1);
        orr_send(sim, asked.reply_to, shared->delay, &report, sizeof report);
    }
}

static void start_shared(OrrContext *sim, OrrSharedValue *shared) {
    if (shared->every) orr_send(sim, orr_port(sim, SAMPLE), 0, NULL, 0);
}

static bool prepare_shared(OrrSetup *setup, OrrSharedValue *shared) {
    shared->component = orr_own_link(setup).component;
    shared->given = NAN;
    shared->last_sent = NAN;
    if (!check_period(setup, "delay", shared->delay) ||
        !check_period(setup, "every", shared->every))
        return false;
    for (size_t i = 0; i < shared->to.count; i++) {
        if (orr_linked_type(setup, &shared->to.items[i]) != &orr_remote_value_type)
            return orr_reject_at(setup, ORR_AT(shared->to.items[i]), "it must be a remote_value");
    }
    bool samples = shared->of && shared->to.count;
    if (samples && !shared->every)
        return orr_reject(setup, "to", "it would never be sent; say how often, as in `every: 1 h`");
    return samples || !shared->every ||
           orr_reject(setup, "every", "it samples `of` for `to`; give both, or leave it out");
}

static bool review_shared(OrrSetup *setup, OrrSharedValue *shared) {
    if (shared->of) shared->gauge = orr_find_gauge(setup, ORR_AT(shared->of), shared->of);
    return !shared->of || shared->gauge;
}

static OrrTime shared_lookahead(const OrrSharedValue *shared) { return shared->delay; }

const OrrComponentType orr_value_type = {
    .name = "value",
    .help = "Shares a metric of its entity with other entities or federates, and answers for it",
    .size = sizeof(OrrSharedValue),
    .fields = ORR_FIELDS(
        {ORR_FIELD(OrrSharedValue, of),
         .help = "A metric or an output of this entity, such as stock.level; else C code sets it"},
        {ORR_FIELD(OrrSharedValue, delay), .unit = ORR_TICKS, .required = true, .min = "0",
         .help = "The time that the value, or an answer, takes to arrive"},
        {ORR_LIST_FIELD(OrrSharedValue, to, ORR_ITEM(OrrLink), .event = VALUE_EVENT),
         .help = "The remote_values that are sent each change"},
        {ORR_FIELD(OrrSharedValue, every), .unit = ORR_TICKS, .min = "0",
         .help = "How often `of` is looked at for them"}),
    .events = ORR_EVENTS([SAMPLE] = ORR_EVENT(sample, 0), [SHARE] = ORR_EVENT(share, 0),
                         [QUESTION] = {ORR_DESCRIBED(question, Question, question_payload),
                                       .help = "Asks for the value"}),
    .metrics = ORR_METRICS({ORR_METRIC(OrrSharedValue, sent), .help = "Changes that it has sent"},
                           {ORR_METRIC(OrrSharedValue, answered), .help = "Questions answered"}),
    .prepare = ORR_PREPARE(prepare_shared),
    .review = ORR_PREPARE(review_shared),
    .lookahead = ORR_LOOKAHEAD(shared_lookahead),
    .start = ORR_START(start_shared),
};

/* The side that wants it */

/* A question that is still open. */
typedef struct Pending {
    int64_t question;
    OrrPort tell;
    OrrHandle expiry;
    struct Pending *next;
} Pending;

struct OrrRemoteValue {
    double initial;
    OrrLink from;
    OrrTime every;
    OrrTime delay;
    OrrTime timeout;

    const OrrOutput *output;
    uint32_t component;
    int64_t questions;
    Pending *first; /* the oldest, which is mostly the next to be answered */
    Pending *last;
    OrrLevel mean;
    OrrCounter received;
    OrrCounter asked;
    OrrCounter unanswered;
};

enum { VALUE, POLL, EXPIRE };

double orr_remote_value(const OrrContext *sim, const OrrRemoteValue *remote) {
    return orr_output_value(sim, remote->output);
}

void orr_ask_for_value(OrrContext *sim, OrrRemoteValue *remote, OrrPort tell) {
    if (!remote->from.count) orr_fail(sim, "asked through a remote_value that has no `from`");
    uint32_t caller = orr_act_as(sim, remote->component);
    Question asked = {orr_port(sim, VALUE), ++remote->questions};
    orr_send(sim, orr_link_port(sim, &remote->from, 0), remote->delay, &asked, sizeof asked);
    orr_count(sim, &remote->asked, 1);
    if (tell.handler || remote->timeout) {
        Pending *pending = orr_allocate(sim, sizeof *pending);
        *pending = (Pending){asked.question, tell};
        if (remote->timeout)
            pending->expiry = orr_schedule_with_priority(sim, orr_port(sim, EXPIRE),
                                                         remote->timeout, ORR_PRIORITY_LAST,
                                                         &asked.question, sizeof asked.question);
        *(remote->last ? &remote->last->next : &remote->first) = pending;
        remote->last = pending;
    }
    orr_act_as(sim, caller);
}

static void close_question(OrrContext *sim, OrrRemoteValue *remote, int64_t number, double answer) {
    Pending *before = NULL;
    Pending *pending = remote->first;
    for (; pending && pending->question < number; pending = pending->next) before = pending;
    if (!pending || pending->question != number) return;
    *(before ? &before->next : &remote->first) = pending->next;
    if (pending == remote->last) remote->last = before;
    orr_cancel(sim, pending->expiry);
    if (pending->tell.handler) orr_send(sim, pending->tell, 0, &answer, sizeof answer);
    orr_free(sim, pending);
}

static void value(OrrContext *sim, OrrRemoteValue *remote, const Report *report) {
    if (!report->unknown) {
        orr_set_output(sim, remote->output, report->value);
        orr_set_level(sim, &remote->mean, report->value);
        orr_count(sim, &remote->received, 1);
    }
    close_question(sim, remote, report->question, report->unknown ? NAN : report->value);
}

static void poll(OrrContext *sim, OrrRemoteValue *remote, const void *nothing) {
    (void)nothing;
    orr_ask_for_value(sim, remote, (OrrPort){0});
    orr_send(sim, orr_port(sim, POLL), remote->every, NULL, 0);
}

static void expire(OrrContext *sim, OrrRemoteValue *remote, const int64_t *number) {
    orr_count(sim, &remote->unanswered, 1);
    close_question(sim, remote, *number, NAN);
}

static void start_remote(OrrContext *sim, OrrRemoteValue *remote) {
    orr_set_level(sim, &remote->mean, remote->initial);
    if (remote->every) orr_send(sim, orr_port(sim, POLL), 0, NULL, 0);
}

static bool check_asking(OrrSetup *setup, const OrrRemoteValue *remote) {
    static const char *const fields[] = {"delay", "every", "timeout"};
    const OrrTime periods[] = {remote->delay, remote->every, remote->timeout};
    for (size_t i = 0; i < sizeof fields / sizeof *fields; i++) {
        if (!check_period(setup, fields[i], periods[i])) return false;
        if (periods[i] && !remote->from.count)
            return orr_reject(setup, fields[i], "it is for asking; give `from`, or leave it out");
    }
    if (!remote->from.count) return true;
    if (orr_linked_type(setup, &remote->from) != &orr_value_type || remote->from.count > 1)
        return orr_reject(setup, "from", "it must be the `value` of one entity");
    return remote->delay ||
           orr_reject(setup, "from", "a question takes time; give it a `delay`, such as 1 s");
}

static bool prepare_remote(OrrSetup *setup, OrrRemoteValue *remote) {
    remote->component = orr_own_link(setup).component;
    remote->output = orr_offer_output(setup, "value", remote->initial);
    return remote->output && check_asking(setup, remote);
}

static OrrTime remote_lookahead(const OrrRemoteValue *remote) {
    return remote->from.count ? remote->delay : ORR_NEVER;
}

const OrrComponentType orr_remote_value_type = {
    .name = "remote_value",
    .help = "The latest of a value of another entity or federate, as the signal `value`",
    .size = sizeof(OrrRemoteValue),
    .fields = ORR_FIELDS({ORR_FIELD(OrrRemoteValue, initial), .unit = ORR_ANY_UNIT, .fallback = "0",
                          .help = "The value until the first arrives"},
                         {ORR_FIELD(OrrRemoteValue, from), .event = QUESTION_EVENT,
                          .help = "The `value` that it asks; without it, it takes what it is sent"},
                         {ORR_FIELD(OrrRemoteValue, delay), .unit = ORR_TICKS, .min = "0",
                          .help = "The time that a question takes to arrive"},
                         {ORR_FIELD(OrrRemoteValue, every), .unit = ORR_TICKS, .min = "0",
                          .help = "How often it asks; else only when C code does"},
                         {ORR_FIELD(OrrRemoteValue, timeout), .unit = ORR_TICKS, .min = "0",
                          .help = "After which a question counts as unanswered"}),
    .events =
        ORR_EVENTS([VALUE] = {ORR_DESCRIBED(value, Report, report_payload),
                              .help = "A new value, or an answer"},
                   [POLL] = ORR_EVENT(poll, 0), [EXPIRE] = ORR_EVENT(expire, sizeof(int64_t))),
    .metrics = ORR_METRICS(
        {ORR_METRIC(OrrRemoteValue, mean), .help = "The value's time average"},
        {ORR_METRIC(OrrRemoteValue, received), .help = "Values and answers that have come"},
        {ORR_METRIC(OrrRemoteValue, asked), .help = "Questions"},
        {ORR_METRIC(OrrRemoteValue, unanswered), .help = "Questions whose timeout passed"}),
    .prepare = ORR_PREPARE(prepare_remote),
    .companion = &orr_signals_type,
    .lookahead = ORR_LOOKAHEAD(remote_lookahead),
    .start = ORR_START(start_remote),
};
