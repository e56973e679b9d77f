/* One run of a site: how it begins together with the others', and how it ends where one process
 * would end. */
#include "base/least.h"
#include "link/federation/site.h"

static void begin(void *state, OrrPilot *pilot, const OrrVoyage *voyage) {
    Site *site = state;
    if (!federate_begin(&site->federate, pilot, voyage, true)) return;
    if (site->federate.origin != 0) {
        OrrError error;
        orr_error_set(&error, ORR_ERROR_INPUT, (OrrPlace){0},
                      "the run cannot begin at time 0, since another federate is constrained at a "
                      "later time; each must disable that before its Result");
        orr_pilot_fail(pilot, &error);
        return;
    }
    site_await_go(site);
}

static void effect(void *state, const OrrEffect *effect) {
    Site *site = state;
    if (site->errand.went) federate_effect(&site->federate, effect);
}

/* A run that has no events keeps its time unless it is told that the whole goes on. */
static OrrTime walk_to(const OrrVoyage *voyage, OrrTime time) {
    if (orr_model_until(voyage->model) == ORR_NEVER) orr_run_end_at(voyage->run, time);
    return time;
}

/* A site that has passed the halt ends where it is, and the manager has the run made again. */
static OrrTime approach_halt(Site *site, const OrrVoyage *voyage, OrrTime wanted) {
    Federate *federate = &site->federate;
    const Errand *errand = &site->errand;
    OrrTime halt = errand->halt.time;
    if (orr_run_time(voyage->run) >= halt) {
        orr_run_stop(voyage->run);
        return wanted;
    }
    federate->ceiling = least_of(federate->ceiling, halt);
    OrrTime allowed = least_of(federate_permit(federate, wanted), wanted);
    OrrTime now = orr_pilot_status(federate->host.pilot).time;
    if (errand->halt.time != halt) return now;
    if (allowed < halt || now < halt - 1)
        return allowed > now ? walk_to(voyage, least_of(allowed, halt - 1)) : now;
    bool failed = errand->halt_reason.kind != ORR_ERROR_NONE;
    orr_run_halt_at(voyage->run, &errand->halt, failed ? &errand->halt_reason : NULL);
    return wanted;
}

/* Nothing more can come. The statistics end at the last event of any site. */
static OrrTime run_dry(Site *site, const OrrVoyage *voyage, OrrTime now, OrrTime wanted) {
    Errand *errand = &site->errand;
    OrrTime next = errand->idle ? ORR_NEVER : orr_run_next_time(voyage->run);
    if (next != ORR_NEVER) return next > now ? next : now + 1;
    if (!errand->idle) {
        OrrTime last = orr_run_last_event(voyage->run);
        if (last > errand->last_event) errand->last_event = last;
        errand->idle = site_send(site, (Memo){MEMO_IDLE, .time = last});
    }
    if (errand->idle_peers + 1 < json_array_size(site->members)) {
        federate_listen(&site->federate, SHORT_WAIT);
        return now;
    }
    if (now < errand->last_event) return walk_to(voyage, least_of(wanted, errand->last_event));
    errand->dry = true;
    orr_pilot_release(site->federate.host.pilot);
    return wanted;
}

static OrrTime permit(void *state, OrrPilot *pilot, const OrrVoyage *voyage, OrrTime wanted) {
    Site *site = state;
    if (orr_run_has_ended(voyage->run)) return wanted;
    if (site->errand.halts) return approach_halt(site, voyage, wanted);
    OrrTime allowed = federate_permit(&site->federate, wanted);
    bool endless = site->federate.until == ORR_NEVER && allowed == END_OF_TIME;
    if (!site->errand.halts && !endless) return allowed;
    OrrTime now = orr_pilot_status(pilot).time;
    return site->errand.halts ? now : run_dry(site, voyage, now, wanted);
}

void site_tell_stop(Site *site) {
    const OrrError *failure = orr_pilot_failure(site->options->pilot);
    char text[sizeof(OrrError) + 256] = "";
    if (failure && !site->errand.told) {
        /* A loss is everybody's, and names its federate. */
        bool own = !strstr(failure->message, LOSS_WORDS);
        size_t used = own ? (size_t)snprintf(text, sizeof text, "%.200s: ", site->name) : 0;
        orr_error_format(failure, text + used, sizeof text - used);
    }
    if (!site->errand.told) site_send(site, (Memo){MEMO_STOP, .reason = text});
    site->errand.told = failure != NULL;
}

/* The others must hear why it ends before they are granted a time that it no longer holds back. */
static void ending(void *state, OrrPilot *pilot, const OrrVoyage *voyage) {
    Site *site = state;
    Errand *errand = &site->errand;
    OrrKey key;
    OrrError reason = {0};
    bool halted = orr_run_halted(voyage->run, &key, &reason);
    if (halted) errand->ended_at = key;
    if (errand->going && halted && (!errand->halts || key_is_before(&key, &errand->halt))) {
        char text[sizeof reason] = "";
        if (reason.kind != ORR_ERROR_NONE) orr_error_format(&reason, text, sizeof text);
        errand->stopped_by_hand = key.sender == UINT64_MAX;
        site_send(site, (Memo){MEMO_HALT, .reason = text, .key = key});
    }
    if (errand->dry) orr_run_end_at(voyage->run, errand->last_event);
    bool whole = halted || errand->dry || orr_run_time(voyage->run) >= site->federate.until;
    if ((errand->going || site->annex) && (!whole || !orr_pilot_poll(pilot))) site_tell_stop(site);
    errand->going = false;
    federate_ending(&site->federate);
}

OrrPeer site_as_peer(Site *site) {
    return (OrrPeer){site,
                     .every_run = true,
                     .holds_open = true,
                     .begin = begin,
                     .effect = effect,
                     .turn = federate_turn,
                     .permit = permit,
                     .ending = ending};
}
