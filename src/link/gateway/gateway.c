/* A gateway's life: opening, the round of one step, losing the RTI, and closing. */
#include "link/gateway/gateway.h"

#include "base/clock.h"
#include "base/fail.h"
#include "base/phrase.h"

#include <poll.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/random.h>

enum { CALLBACK_BATCH = 4096 };

/* Seconds. */
static const double between_attempts = 1;

void gateway_log(const OrrGateway *gateway, const char *format, ...) {
    if (!gateway->options.log) return;
    char line[sizeof(OrrError)];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    gateway->options.log(gateway->options.user, line);
}

static OrrGatewayOptions with_defaults(OrrGatewayOptions options) {
    if (!options.dis.link.listen) options.dis.link.listen = "127.0.0.1";
    if (options.far.link.send_to && !options.far.link.listen)
        options.far.link.listen = "127.0.0.1:0";
    if (!options.dis.exercise) options.dis.exercise = 1;
    if (!options.far.exercise) options.far.exercise = options.dis.exercise;
    if (!options.federation) options.federation = "RPR";
    if (!(options.heartbeat > 0)) options.heartbeat = 5;
    if (!(options.timeout > 0)) options.timeout = 12;
    if (!options.memory) options.memory = (size_t)1 << 30;
    /* DIS does not wait, so neither does the gateway for as long as other federates would. */
    if (options.rti.timeout == 0) options.rti.timeout = 15;
    if (options.rti.resume_limit == 0) options.rti.resume_limit = 3;
    options.rti.watched = true;
    return options;
}

/* Takes up a place between the two sides. An absent RTI is no failure if it is to be waited for. */
static bool enter(OrrGateway *gateway, OrrError *error) {
    Membership *membership = &gateway->membership;
    if (getrandom(&gateway->number, sizeof gateway->number, 0) < 0)
        return orr_error_set(error, ORR_ERROR_SYSTEM, (OrrPlace){0}, "cannot draw a random number");
    if (gateway->is_relay || membership_join(gateway, error)) {
        membership->waiting = false;
        return neighbours_begin(gateway, error);
    }
    if (!gateway->options.reconnect || error->kind == ORR_ERROR_INPUT) return false;
    if (!membership->waiting) gateway_log(gateway, "%s; waiting for the RTI", error->message);
    membership->waiting = true;
    membership->retry = wall_seconds() + between_attempts;
    return true;
}

OrrGateway *orr_gateway_open(const OrrGatewayOptions *options, OrrError *error) {
    OrrGateway *gateway = calloc(1, sizeof *gateway);
    if (!gateway) {
        fail_memory(error);
        return NULL;
    }
    gateway->options = with_defaults(options ? *options : (OrrGatewayOptions){0});
    options = &gateway->options;
    gateway->is_relay = options->far.link.listen;
    gateway->objects.memory_limit = options->memory;
    gateway->outward.objects = gateway->inward.objects = &gateway->objects;
    if (gateway_rules_read(&gateway->rules, options, error) &&
        side_open(&gateway->sides[0], &options->dis, error) &&
        (gateway->is_relay ? side_open(&gateway->sides[1], &options->far, error)
                           : membership_prepare(gateway, error)) &&
        enter(gateway, error))
        return gateway;
    orr_gateway_close(gateway);
    return NULL;
}

/* What came from DIS is kept, to be registered again. With `tell`, DIS hears that the federation's
 * objects have gone. */
static void leave(OrrGateway *gateway, bool tell) {
    RprObjects *objects = &gateway->objects;
    for (size_t i = 0; i < objects->slots.count; i++) {
        RprObject *object = objects->slots.items[i].object;
        if (!object->from_dis && !gateway->is_relay) inward_withdraw(gateway, object, tell);
        rpr_objects_set_handle(objects, object, 0);
    }
    inward_send_emissions(gateway);
    side_flush(gateway, gateway->sides);
    membership_leave(gateway);
    gateway->carrying = false;
    neighbours_end(gateway);
}

void orr_gateway_close(OrrGateway *gateway) {
    if (!gateway) return;
    gateway->now = wall_seconds();
    leave(gateway, !neighbours_have_twin(gateway));
    orr_dis_close(gateway->sides[0].link);
    orr_dis_close(gateway->sides[1].link);
    gateway_rules_free(&gateway->rules);
    membership_free(&gateway->membership);
    rpr_objects_free(&gateway->objects);
    free(gateway->dirty.items);
    free(gateway);
}

static void start_carrying(OrrGateway *gateway) {
    if (!gateway->is_relay && !membership_declare(gateway)) return;
    gateway->carrying = true;
    gateway->standing_by = false;
    for (size_t i = 0; i < gateway->objects.slots.count; i++) {
        RprObject *object = gateway->objects.slots.items[i].object;
        if (object->from_dis) rpr_objects_set_due(&gateway->objects, object, object->retry = 0);
    }
    gateway_log(gateway, "carrying exercise %d on %s", gateway->sides->exercise,
                orr_dis_endpoint_text(orr_dis_listening_on(gateway->sides->link)).text);
}

static void take_turns(OrrGateway *gateway) {
    Membership *membership = &gateway->membership;
    if (!gateway->is_relay && !membership->hla) return;
    neighbours_watch(gateway);
    if (!neighbours_come_first(gateway)) {
        bool is_ready = gateway->sides->heard_until >= gateway->ready && !membership->saving;
        if (!gateway->carrying && is_ready) start_carrying(gateway);
        return;
    }
    if (!gateway->standing_by)
        gateway_log(gateway,
                    "standing by: another gateway carries the same between these two sides");
    gateway->standing_by = true;
    if (gateway->is_relay) gateway->carrying = false;
    membership->spent |= gateway->carrying;
}

static bool keep_membership(OrrGateway *gateway, OrrError *error) {
    Membership *membership = &gateway->membership;
    if (membership->loss.kind) {
        *error = membership->loss;
        leave(gateway, true);
        if (!gateway->options.reconnect) return false;
        gateway_log(gateway, "%s; waiting for the RTI", error->message);
        membership->waiting = true;
    }
    if (membership->spent) leave(gateway, membership->restored);
    return membership->hla || gateway->now < membership->retry || enter(gateway, error);
}

static void visit(void *user, RprObject *object) {
    OrrGateway *gateway = user;
    if (gateway->is_relay) {
        relay_visit(gateway, object);
    } else if (object->from_dis) {
        outward_visit(gateway, object);
    } else {
        inward_visit(gateway, object);
    }
}

static void sweep(OrrGateway *gateway) {
    const OrrGatewayOptions *options = &gateway->options;
    if (gateway->now < gateway->next_sweep) return;
    gateway->next_sweep =
        gateway->now + fmin(0.05, fmin(options->heartbeat, options->timeout) / 20);
    take_turns(gateway);
    inward_send_emissions(gateway);
    rpr_objects_sweep(&gateway->objects, gateway->now, visit, gateway);
    sending_settle(gateway);
}

/* Its callbacks are fetched last, so that none is left in the client when the gateway sleeps. */
static bool pump_federation(OrrGateway *gateway) {
    OrrHla *hla = gateway->membership.hla;
    if (!hla) return false;
    orr_hla_flush(hla);
    gateway->now = wall_seconds();
    int taken = 0;
    while (taken < CALLBACK_BATCH && membership_listen(gateway, 0)) taken++;
    if (taken < CALLBACK_BATCH) gateway->membership.catching_up = false;
    inward_send_emissions(gateway);
    return taken || gateway->membership.loss.kind;
}

static void await_more(const OrrGateway *gateway, double seconds) {
    const Membership *membership = &gateway->membership;
    struct pollfd watched[] = {{-1, POLLIN}, {-1, POLLIN}};
    if (!membership->saving) watched[0].fd = orr_dis_descriptor(gateway->sides[0].link);
    if (gateway->is_relay) watched[1].fd = orr_dis_descriptor(gateway->sides[1].link);
    if (membership->hla) watched[1].fd = membership->hla->channel.socket.descriptor;
    seconds = fmin(seconds, gateway->next_sweep - gateway->now);
    if (seconds > 0) ppoll(watched, 2, &(struct timespec){.tv_nsec = (long)(seconds * 1e9)}, NULL);
}

bool orr_gateway_step(OrrGateway *gateway, double seconds, OrrError *error) {
    gateway->now = wall_seconds();
    bool busy = side_pump(gateway, ORR_GATEWAY_OUTWARD);
    sending_settle(gateway);
    sweep(gateway);
    busy |= gateway->is_relay ? side_pump(gateway, ORR_GATEWAY_INWARD) : pump_federation(gateway);
    side_flush(gateway, &gateway->sides[0]);
    side_flush(gateway, &gateway->sides[1]);
    if (!gateway->is_relay && !keep_membership(gateway, error)) return false;
    if (!busy) await_more(gateway, seconds);
    return true;
}

bool orr_gateway_is_carrying(const OrrGateway *gateway) { return gateway->carrying; }

OrrDisEndpoint orr_gateway_listening_on(const OrrGateway *gateway, OrrGatewayWay way) {
    const OrrDisLink *link = gateway->sides[way].link;
    return link ? orr_dis_listening_on(link) : (OrrDisEndpoint){0};
}

const OrrGatewayCounts *orr_gateway_counts(OrrGateway *gateway) {
    gateway->counts.lost = 0;
    for (int i = 0; i <= gateway->is_relay; i++)
        gateway->counts.lost += orr_dis_counts(gateway->sides[i].link).dropped;
    return &gateway->counts;
}

const char *orr_gateway_fate_name(OrrGatewayFate fate) {
    static const char *const names[ORR_GATEWAY_FATES] = {
        "carried",   "other exercise", "filtered", "unmapped", "echo",
        "malformed", "incomplete",     "no room",  "unsent"};
    return names[fate];
}
