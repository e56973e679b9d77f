/* A network's metrics: for the whole, for each node and for each stream. */
#include "models/network/state.h"

#include <orrery/table.h>
#include <orrery/text.h>

#include <math.h>
#include <stdio.h>

/* A queue is reported if it ends with this many frames, one of which has waited for a twentieth of
 * the run. */
enum { LONG_QUEUE = 10, LONG_WAIT_DIVISOR = 20 };

/* The accounts that a frame counts in; NULL ends them. */
typedef struct Books {
    Account *accounts[4];
} Books;

static Books books_of(const OrrNetwork *network, const OrrFrame *frame) {
    return (Books){{network->state->accounts,
                    member_account(network, seat_at(network, frame->sender)),
                    stream_account(network, frame->message->stream)}};
}

void count_sent(const OrrContext *sim, OrrNetwork *network, const Frame *frame) {
    Books books = books_of(network, &frame->frame);
    if (frame->envelope.flags & RELAYED) books.accounts[2] = NULL;
    for (Account **account = books.accounts; *account; account++)
        orr_count(sim, &(*account)->sent, 1);
}

static void note_delivery(const OrrContext *sim, Account *account, OrrTime sent, OrrTime arrival) {
    orr_count(sim, &account->delivered, 1);
    orr_tally(sim, &account->delay, (double)(arrival - sent));
    if (arrival > account->last) account->last = arrival;
}

void count_delivery(const OrrContext *sim, OrrNetwork *network, const Frame *frame,
                    OrrAddress receiver, OrrTime delay) {
    const Envelope *envelope = &frame->envelope;
    if (envelope->flags & REPEAT) return;
    Books books = books_of(network, &frame->frame);
    OrrTime arrival = orr_now(sim) + delay;
    note_delivery(sim, books.accounts[0], envelope->handed, arrival);
    note_delivery(sim, books.accounts[1], envelope->handed, arrival);
    bool ends = !(envelope->flags & RELAYED) || receiver == envelope->message.to;
    if (books.accounts[2] && ends)
        note_delivery(sim, books.accounts[2], envelope->message.sent, arrival);
}

void count_losses(OrrContext *sim, OrrNetwork *network, const OrrFrame *frame, size_t count) {
    if (((const Frame *)frame)->envelope.flags & REPEAT) return;
    Books books = books_of(network, frame);
    for (Account **account = books.accounts; *account; account++)
        orr_count(sim, &(*account)->lost, (int64_t)count);
    draw_drop(sim, network, seat_at(network, frame->sender));
}

void orr_count_loss(OrrContext *sim, OrrNetwork *network, const OrrFrame *frame) {
    count_losses(sim, network, frame, 1);
}

void orr_count_collision(OrrContext *sim, OrrNetwork *network, const OrrFrame *frame) {
    Books books = books_of(network, frame);
    for (Account **account = books.accounts; *account; account++)
        orr_count(sim, &(*account)->collisions, 1);
}

void count_energy(const OrrContext *sim, OrrNetwork *network, const Seat *seat, double energy) {
    if (orr_now(sim) < sim->counts_from) return;
    network->state->accounts->energy += energy;
    member_account(network, seat)->energy += energy;
}

static void change_senders(const OrrContext *sim, Account *account, bool begins) {
    if (begins ? account->senders++ == 0 : --account->senders == 0)
        orr_set_level(sim, &account->sending, begins);
}

static void change_sending(OrrContext *sim, OrrNetwork *network, Seat *seat, const OrrFrame *frame,
                           bool begins) {
    change_senders(sim, network->state->accounts, begins);
    if (begins ? seat->sending++ == 0 : --seat->sending == 0)
        orr_change_level(sim, &member_account(network, seat)->sending, begins ? 1 : -1);
    Account *stream = stream_account(network, frame->message->stream);
    if (stream) change_senders(sim, stream, begins);
    if (begins || !seat->sending) draw_state(sim, network, seat, frame);
}

void orr_begin_sending(OrrContext *sim, OrrNetwork *network, OrrAdapter *adapter,
                       const OrrFrame *frame) {
    change_sending(sim, network, seat_of(adapter), frame, true);
}

void orr_end_sending(OrrContext *sim, OrrNetwork *network, OrrAdapter *adapter,
                     const OrrFrame *frame) {
    change_sending(sim, network, seat_of(adapter), frame, false);
}

static void note_waiting(const OrrContext *sim, Account *account, OrrTime sent) {
    account->waiting++;
    if (orr_now(sim) - sent > account->longest_wait) account->longest_wait = orr_now(sim) - sent;
}

static void count_waiting(const OrrContext *sim, const OrrNetwork *network, const Frame *frame) {
    if (orr_frame_is_void(network, &frame->frame)) return;
    Books books = books_of(network, &frame->frame);
    note_waiting(sim, books.accounts[0], frame->envelope.handed);
    note_waiting(sim, books.accounts[1], frame->envelope.handed);
    if (books.accounts[2]) note_waiting(sim, books.accounts[2], frame->envelope.message.sent);
}

static void report_backlog(OrrContext *sim, const OrrNetwork *network, size_t member) {
    const Account *account = &network->state->accounts[1 + member];
    if (account->waiting < LONG_QUEUE || account->longest_wait <= orr_now(sim) / LONG_WAIT_DIVISOR)
        return;
    Label sender = member_label(network->plan->members[member]);
    char text[1024];
    snprintf(text, sizeof text,
             "%s does not keep up with %s: %lld messages still wait at the end, the oldest for %s.",
             network->plan->name, sender.text, (long long)account->waiting,
             orr_quantity_text(orr_to_seconds(sim, account->longest_wait), "s").text);
    orr_add_row(sim, &orr_finding_table, &(OrrFindingRow){"backlog", 1, sender.text, NULL, text});
}

void close_accounts(OrrContext *sim, OrrNetwork *network) {
    for (OrrAddress address = 1; address <= network->node_count; address++)
        for (const Frame *frame = seat_at(network, address)->open; frame; frame = frame->next_open)
            count_waiting(sim, network, frame);
    for (size_t member = 0; member < network->plan->member_count; member++)
        report_backlog(sim, network, member);
}

/* Metrics */

static const Account *account_at(const OrrNetwork *network, size_t index) {
    static const Account untouched;
    return network->state ? &network->state->accounts[index] : &untouched;
}

static double loss(const OrrContext *sim, const OrrNetwork *network, size_t index) {
    (void)sim;
    const Account *account = account_at(network, index);
    int64_t ended = account->lost.total + account->delivered.total;
    return ended ? (double)account->lost.total / (double)ended : NAN;
}

static double longest_delay(const OrrContext *sim, const OrrNetwork *network, size_t index) {
    (void)sim;
    const Account *account = account_at(network, index);
    if (!account->delay.count && !account->longest_wait) return NAN;
    return fmax(account->delay.max, (double)account->longest_wait);
}

static double jitter(const OrrContext *sim, const OrrNetwork *network, size_t index) {
    const OrrTally *delay = &account_at(network, index)->delay;
    if (!delay->count) return NAN;
    return (longest_delay(sim, network, index) - delay->min) / sim->ticks_per_second;
}

static double load(const OrrContext *sim, const OrrNetwork *network, size_t index) {
    const Plan *plan = network->plan;
    double seconds = orr_to_seconds(sim, orr_measured_since(sim, 0));
    if (index > 0 && index <= plan->member_count) seconds *= plan->members[index - 1]->count;
    return seconds > 0 ? orr_level_seconds(sim, &account_at(network, index)->sending) / seconds
                       : NAN;
}

#define IN_ACCOUNT(metric, member)                                                                 \
    ORR_METRIC_OF(metric, Account, member), .locate = ORR_LOCATOR(account_at)

const OrrMetric orr_network_metrics[] = {
    {IN_ACCOUNT("sent", sent), .help = "Messages that were handed to it"},
    {IN_ACCOUNT("delivered", delivered), .help = "Arrivals; a broadcast counts for each receiver"},
    {IN_ACCOUNT("lost", lost), .help = "Arrivals that were meant to be, and never will"},
    {"loss", .compute_at = ORR_INDEXED_READER(loss), .help = "lost / (lost + delivered)"},
    {IN_ACCOUNT("waiting", waiting), .pooling = ORR_POOL_SUM,
     .help = "Messages that it still holds when the run ends"},
    {IN_ACCOUNT("collisions", collisions), .help = "Attempts that another transmission spoilt"},
    {IN_ACCOUNT("delay_mean", delay), .unit = ORR_TICKS, .help = "From sending to arrival"},
    {"delay_max", .compute_at = ORR_INDEXED_READER(longest_delay), .unit = ORR_TICKS,
     .pooling = ORR_POOL_MAX, .help = "The longest such time, or wait of one that has not arrived"},
    {"jitter", .compute_at = ORR_INDEXED_READER(jitter), .unit = "s", .pooling = ORR_POOL_MAX,
     .help = "The longest delay less the shortest"},
    {"load", .compute_at = ORR_INDEXED_READER(load), .help = "The share of time spent sending"},
    {IN_ACCOUNT("last", last), .unit = ORR_TICKS, .pooling = ORR_POOL_MAX,
     .help = "The time of the last arrival, or 0"},
    {0},
};

static bool add_metrics(OrrSetup *setup, const char *prefix, size_t index) {
    for (const OrrMetric *row = orr_network_metrics; row->name; row++) {
        OrrMetric metric = *row;
        metric.index = index;
        if (!orr_add_metric(setup, &metric, "%s.%s", prefix, row->name)) return false;
    }
    return true;
}

static bool add_energy(OrrSetup *setup, const Plan *plan, const char *prefix, size_t index) {
    OrrMetric energy = {IN_ACCOUNT("energy", energy), .unit = "J", .pooling = ORR_POOL_SUM,
                        .index = index, .help = "What was spent on transmitting"};
    return plan->protocol->kind != ORR_RADIO ||
           orr_add_metric(setup, &energy, "%s%senergy", prefix, index ? "." : "");
}

bool add_account_metrics(OrrSetup *setup, const Plan *plan) {
    if (!add_energy(setup, plan, "", 0)) return false;
    for (size_t i = 0; i < plan->member_count; i++) {
        Label label = member_label(plan->members[i]);
        if (!add_metrics(setup, label.text, 1 + i) || !add_energy(setup, plan, label.text, 1 + i))
            return false;
    }
    for (OrrMessageStream stream = 1; stream <= plan->stream_count; stream++)
        if (!add_metrics(setup, plan->streams[stream]->name, plan->member_count + stream))
            return false;
    return true;
}
