/* A model's lookahead L is split in two. The RTI is told one half. With the other, W, the federate
 * asks for time: W beyond its horizon, which lies L before the first time for which it could send
 * anything, unless a message comes first; or, where messages come densely, a fixed W beyond what it
 * has. Either way what it then sends lies at least the declared half beyond its grant, and the
 * federates compute side by side instead of in turn. */
#include "link/federation/federate.h"

#include "base/clock.h"
#include "base/fail.h"
#include "base/least.h"
#include "kernel/crossing.h"
#include "link/objects/objects.h"
#include "study/plan.h"

#include <math.h>
#include <stdlib.h>

/* With at least so many windows in a run, no federate gets far ahead of those that it sends to. */
enum { FEWEST_WINDOWS = 64, POLL_EVERY = MILLISECOND };

bool federate_break(Federate *federate) {
    federate->broken = true;
    orr_pilot_fail(federate->host.pilot, &federate->liaison->error);
    return false;
}

static bool check(Federate *federate, bool done) {
    return done || liaison_fail(federate->liaison) || federate_break(federate);
}

static bool fail(Federate *federate, const OrrError *error) {
    federate->flawed = true;
    orr_pilot_fail(federate->host.pilot, error);
    return false;
}

/* Two clocks */

/* The RTI works in doubles unless its time is whole. */
static OrrHlaTime rounded(const Federate *federate, OrrHlaTime time) {
    return orr_hla_has_integer_time(federate->host.hla) ? time : (double)time;
}

static OrrHlaTime time_of(const Federate *federate, OrrTime tick) {
    OrrHlaTime time = federate->origin + (OrrHlaTime)tick * federate->tick;
    return orr_hla_has_integer_time(federate->host.hla) ? fminl(time, END_OF_TIME) : (double)time;
}

static OrrTime tick_of(const Federate *federate, OrrHlaTime time) {
    OrrHlaTime ticks = (time - federate->origin) / federate->tick;
    return ticks < END_OF_TIME ? llroundl(ticks) : END_OF_TIME;
}

static void note_grant(Federate *federate, OrrHlaTime time) {
    OrrHlaTime lookahead = rounded(federate, (OrrHlaTime)federate->lookahead * federate->tick);
    federate->promise = rounded(federate, time + lookahead);
}

OrrHlaTime host_stamp(const Host *host, OrrTime tick) {
    const Federate *federate = (const Federate *)host;
    return fmaxl(time_of(federate, tick), federate->promise);
}

OrrTime host_arrival(const Host *host, const OrrHlaCallback *callback) {
    const Federate *federate = (const Federate *)host;
    if (!callback->timed || callback->received_order != ORR_HLA_TIMESTAMP_ORDER)
        return ORR_NEXT_TICK;

    /* Two times of the federation may fall into one tick. */
    OrrTime tick = tick_of(federate, callback->time);
    return tick > federate->granted ? tick : federate->granted + 1;
}

/* Events */

static ClassHandles *look_up(Federate *federate, const CrossingClass *class) {
    OrrHla *hla = federate->host.hla;
    ClassHandles *handles = region_allocate(
        &federate->kept, sizeof *handles + class->parameter_count * sizeof(OrrHlaHandle));
    const char *name = region_copy(&federate->kept, class->name, strlen(class->name) + 1);
    MapEntry *entry = name ? map_insert(&federate->handles, name, &(bool){false}) : NULL;
    if (!handles || !entry) {
        fail_memory(&federate->liaison->error);
        return NULL;
    }
    entry->pointer = handles;
    handles->class = orr_hla_interaction_class(hla, name);
    bool found = handles->class;
    for (size_t i = 0; found && i < class->parameter_count; i++) {
        handles->parameters[i] = orr_hla_parameter(hla, handles->class, class->parameters[i]);
        found = handles->parameters[handles->parameter_count++];
    }
    return found || liaison_fail(federate->liaison) ? handles : NULL;
}

static bool declare_class(Federate *federate, const CrossingClass *class) {
    const MapEntry *entry = map_find(&federate->handles, class->name);
    const ClassHandles *handles = entry ? entry->pointer : look_up(federate, class);
    if (!handles) return false;
    if (!ARRAY_PUSH(&federate->classes, handles) ||
        !ARRAY_RESERVE(&federate->outgoing, class->parameter_count) ||
        !ARRAY_RESERVE(&federate->incoming, class->parameter_count))
        return fail_memory(&federate->liaison->error);
    return liaison_declare_class(federate->liaison, handles->class, class->inbound);
}

static bool declare_classes(Federate *federate) {
    OrrError error;
    federate->classes.count = 0;
    federate->codec = codec_create(federate->host.voyage->model, &error);
    if (!federate->codec) return fail(federate, &error);
    for (size_t i = 0; i < codec_class_count(federate->codec); i++) {
        if (!declare_class(federate, codec_class(federate->codec, i)))
            return fail(federate, &federate->liaison->error);
    }
    return true;
}

static bool send_crossing(Federate *federate, const OrrCrossing *crossing) {
    if (crossing->key.time > federate->until) {
        federate->sent_beyond = true;
        return true;
    }
    CrossingMessage message;
    OrrError error;
    if (!codec_encode(federate->codec, crossing, &message, &error)) return fail(federate, &error);
    const ClassHandles *handles = federate->classes.items[message.class_index];
    OrrHlaValues values = {federate->outgoing.items};
    for (size_t i = 0; i < handles->parameter_count; i++) {
        if (!message.values[i].data) continue;
        federate->outgoing.items[values.count++] =
            (OrrHlaValue){handles->parameters[i], message.values[i]};
    }
    return check(federate, orr_hla_send(federate->host.hla, handles->class,
                                        &(OrrHlaMessage){values, .timed = true,
                                                         .time = (OrrHlaTime)message.time}));
}

void federate_effect(Federate *federate, const OrrEffect *effect) {
    const Guest *guest = &federate->guest;
    if (!federate->codec || federate->broken) return;
    if (effect->kind == ORR_EFFECT_CROSSING) send_crossing(federate, effect->data);
    if (effect->kind == ORR_EFFECT_DATA && guest->effect)
        guest->effect(guest->state, &federate->host, effect);
}

static bool admit(Federate *federate, const OrrHlaCallback *callback, size_t index,
                  OrrError *error) {
    const ClassHandles *handles = federate->classes.items[index];
    if (!callback->timed || callback->received_order != ORR_HLA_TIMESTAMP_ORDER) {
        return FAIL_INPUT(error, (OrrPlace){0},
                          "it has come in receive order; enable time regulation, and send it with "
                          "a time");
    }
    for (size_t i = 0; i < handles->parameter_count; i++)
        federate->incoming.items[i] = orr_hla_value(callback->values, handles->parameters[i]);
    CrossingMessage message = {index, tick_of(federate, callback->time), federate->incoming.items};
    const OrrCrossing *crossing = codec_decode(federate->codec, &message, error);
    return crossing && orr_run_admit(federate->host.voyage->run, crossing, error);
}

/* False if it is of another class. */
static bool take_crossing(Federate *federate, const OrrHlaCallback *callback) {
    size_t index = 0;
    while (index < federate->classes.count &&
           federate->classes.items[index]->class != callback->interaction_class)
        index++;
    if (index == federate->classes.count) return false;
    OrrError error;
    if (orr_run_has_ended(federate->host.voyage->run) || admit(federate, callback, index, &error))
        return true;
    const char *sender = orr_hla_federate_name(federate->host.hla, callback->federate);
    orr_error_set(&error, error.kind, (OrrPlace){0},
                  "the federate '%.200s' has sent a wrong %s: %s", sender ? sender : "",
                  codec_class(federate->codec, index)->name, error.message);
    fail(federate, &error);
    return true;
}

/* Time */

static void take_grant(Federate *federate, OrrHlaTime time) {
    bool whole = time >= time_of(federate, federate->requested);
    OrrTime tick = whole ? federate->requested : tick_of(federate, time);
    if (tick < federate->granted) tick = federate->granted;
    federate->in_windows = federate->in_windows
                               ? federate->arrivals > 0
                               : !whole && tick - federate->granted < federate->window / 4;
    federate->granted = federate->requested = tick;
    note_grant(federate, time);
    orr_pilot_close_input(federate->host.pilot, tick - federate->window);
}

static void take_guest_callback(Federate *federate, const OrrHlaCallback *callback) {
    const Guest *guest = &federate->guest;
    if (!guest->callback) return;

    /* What comes in timestamp order is what the request has left room for. */
    bool ordered = host_arrival(&federate->host, callback) != ORR_NEXT_TICK;
    if (ordered) orr_pilot_close_input(federate->host.pilot, 0);
    guest->callback(guest->state, &federate->host, callback);
    if (ordered)
        orr_pilot_close_input(federate->host.pilot, federate->requested - federate->window);
}

static void take_callback(Federate *federate, const OrrHlaCallback *callback) {
    federate->arrivals += callback->timed && callback->kind != ORR_HLA_GRANT;
    if (callback->kind == ORR_HLA_GRANT) {
        take_grant(federate, callback->time);
    } else if (callback->kind == ORR_HLA_REGULATION_ENABLED ||
               callback->kind == ORR_HLA_CONSTRAINT_ENABLED) {
        federate->enabling--;
        federate->origin = callback->time;
        note_grant(federate, callback->time);
    } else if (callback->kind != ORR_HLA_INTERACTION || !take_crossing(federate, callback)) {
        take_guest_callback(federate, callback);
    }
}

bool federate_listen(Federate *federate, double seconds) {
    OrrHlaCallback callback;
    Memo memo;
    if (federate->broken) return false;
    if (!liaison_next(federate->liaison, seconds, &callback, &memo))
        return federate_break(federate);
    if (callback.kind == ORR_HLA_NOTHING) return false;
    if (federate->manages && federate->manages(federate, &callback, &memo)) return true;
    if (federate->codec) take_callback(federate, &callback);
    return true;
}

static bool enable_time(Federate *federate) {
    OrrHlaTime lookahead = (OrrHlaTime)federate->lookahead * federate->tick;
    federate->enabling = 2;
    federate->in_time = true;
    if (!liaison_enable_time(federate->liaison, lookahead)) return federate_break(federate);
    while (federate->enabling > 0) {
        if (!federate_listen(federate, SHORT_WAIT) && !orr_pilot_poll(federate->host.pilot))
            return false;
    }
    return true;
}

/* A run without `until` takes no window, since its grants must be times at which there are events:
 * nothing else says that the run lasts that long. */
static void split_lookahead(Federate *federate, const OrrModel *model) {
    const Guest *guest = &federate->guest;
    OrrTime whole = crossing_lookahead(model);
    if (guest->lookahead) whole = least_of(whole, guest->lookahead(guest->state, model));
    bool endless = federate->until == ORR_NEVER;
    if (!endless) whole = least_of(whole, federate->until / FEWEST_WINDOWS);
    if (whole < 1 || whole >= END_OF_TIME) whole = 1;
    federate->window = endless ? 0 : whole / 2;
    federate->lookahead = whole - federate->window;
}

bool federate_begin(Federate *federate, OrrPilot *pilot, const OrrVoyage *voyage, bool timed) {
    OrrHla *hla = federate->liaison->hla;
    const Guest *guest = &federate->guest;
    federate->host = (Host){hla, pilot, voyage, timed};
    federate->until = orr_model_until(voyage->model);
    federate->ceiling = federate->until == ORR_NEVER ? END_OF_TIME : federate->until;
    federate->granted = federate->requested = 0;
    federate->in_windows = federate->sent_beyond = false;
    federate->origin = federate->promise = 0;
    federate->tick =
        orr_hla_has_integer_time(hla) ? 1 : 1.0L / orr_model_ticks_per_second(voyage->model);
    split_lookahead(federate, voyage->model);
    OrrError error;
    if (!declare_classes(federate)) return false;
    if (guest->joined && !guest->joined(guest->state, &federate->host, &error))
        return fail(federate, &error);
    return !timed || enable_time(federate);
}

static void request(Federate *federate, OrrTime wanted, const OrrPilotStatus *status) {
    OrrTime first = federate->granted + 1;
    if (!federate->in_windows)
        first = orr_run_horizon(federate->host.voyage->run, federate->ceiling, federate->window);
    OrrTime time = least_of(orr_time_after(first, federate->window), federate->ceiling);

    /* Input may come at any time that the pace or a log has not reached. But a run without `until`
     * can end only when all have said that they are dry. */
    bool dry = federate->manages && federate->until == ORR_NEVER && first == ORR_NEVER;
    if ((status->speed > 0 || status->replaying) && !dry) time = least_of(time, wanted);
    federate->requested = time > federate->granted ? time : federate->granted + 1;
    federate->arrivals = 0;
    orr_pilot_close_input(federate->host.pilot,
                          dry ? ORR_NEVER : federate->requested - federate->window);
    check(federate,
          orr_hla_advance(federate->host.hla,
                          federate->in_windows ? ORR_HLA_TO_TIME : ORR_HLA_TO_NEXT_MESSAGE,
                          time_of(federate, federate->requested)));
}

static bool is_waiting(const Federate *federate) {
    return federate->requested > federate->granted || federate->doubting ||
           liaison_is_saving(federate->liaison);
}

OrrTime federate_permit(Federate *federate, OrrTime wanted) {
    bool timed = federate->host.timed;
    if (orr_run_has_ended(federate->host.voyage->run) || (!timed && !is_waiting(federate)))
        return wanted;
    OrrPilotStatus status = orr_pilot_status(federate->host.pilot);
    bool used_up = status.time >= federate->granted && federate->granted < federate->ceiling;
    if (used_up && !is_waiting(federate) && !federate->broken) request(federate, wanted, &status);
    federate->polled = wall_clock();
    while (is_waiting(federate) && federate_listen(federate, SHORT_WAIT)) {
        if (wall_clock() - federate->polled > (int64_t)(SHORT_WAIT * 1e9)) break;
    }

    /* What has just come may have ended the study. */
    if (is_waiting(federate) || !orr_pilot_poll(federate->host.pilot)) return status.time;
    return timed ? federate->granted : wanted;
}

void federate_turn(void *state, OrrPilot *pilot, const OrrVoyage *voyage) {
    (void)pilot;
    (void)voyage;
    Federate *federate = state;
    const Guest *guest = &federate->guest;
    if (guest->turn && federate->codec && !federate->broken)
        guest->turn(guest->state, &federate->host);
    int64_t now = wall_clock();
    if (now - federate->polled < POLL_EVERY) return;
    federate->polled = now;
    while (federate_listen(federate, 0) && wall_clock() - now < (int64_t)(SHORT_WAIT * 1e9))
        continue;
}

void federate_ending(Federate *federate) {
    if (!federate->codec) return;
    codec_free(federate->codec);
    federate->codec = NULL;
    if (federate->broken) return;
    while (liaison_is_saving(federate->liaison) && orr_pilot_poll(federate->host.pilot))
        federate_listen(federate, SHORT_WAIT);
    liaison_cut_save_short(federate->liaison);
    if (federate->in_time) liaison_disable_time(federate->liaison);
    federate->in_time = false;
}

void federate_free(Federate *federate) {
    if (federate->guest.close) federate->guest.close(federate->guest.state);
    codec_free(federate->codec);
    map_free(&federate->handles);
    region_free(&federate->kept);
    free(federate->classes.items);
    free(federate->outgoing.items);
    free(federate->incoming.items);
}

bool federate_equip(Federate *federate, const OrrFederationOptions *options, OrrHlaModules *modules,
                    OrrError *error) {
    const OrrScenario *scenario = options->scenario;
    const OrrModel *model = options->study->cases[0].model;
    if (!objects_guest(scenario, model, &federate->guest, error)) return false;
    OrrLines extra = orr_scenario_sites(scenario)->modules;
    OrrHlaModule *items = calloc(extra.count + 1, sizeof *items);
    if (!items) return fail_memory(error);
    for (size_t i = 0; i < extra.count; i++) items[i].name = extra.items[i].text;
    items[extra.count] = (OrrHlaModule){"Orrery.xml", crossing_fom(scenario, model, NULL, error)};
    *modules = (OrrHlaModules){items, extra.count + 1};
    return items[extra.count].text != NULL;
}

void federate_free_modules(OrrHlaModules modules) {
    if (modules.count) free((char *)modules.items[modules.count - 1].text);
    free((OrrHlaModule *)modules.items);
}
