/* A site's side of the manager's protocol. */
#include "link/federation/site.h"

#include "base/clock.h"
#include "base/fail.h"
#include "link/federation/description.h"
#include "link/pilot/pilot.h"

#include <math.h>
#include <unistd.h>

#define ANNEX_HEARS (ONE(MEMO_READY) | ONE(MEMO_HALT) | ONE(MEMO_IDLE) | ONE(MEMO_STOP))

enum { RETRY_MICROSECONDS = 100000 };

/* Seconds. */
static const double parting_limit = 1;

static OrrPilot *pilot_of(const Site *site) { return site->options->pilot; }

bool site_send(Site *site, Memo memo) {
    const unsigned for_manager = ONE(MEMO_PROGRESS) | ONE(MEMO_RESULT);
    const unsigned for_all = ONE(MEMO_HALT) | ONE(MEMO_STOP);
    memo.federate = site->name;
    if (site->annex && ONE(memo.kind) & (for_manager | for_all)) annex_keep(site->annex, &memo);
    if (site->annex && (ONE(memo.kind) & for_manager || !site->liaison.joined)) return true;
    return !site->federate.broken &&
           (liaison_send(&site->liaison, &memo) || federate_break(&site->federate));
}

/* Who is there */

/* Asks who is still there, and commits nothing until it knows. When many leave at once, one further
 * question covers all that the answer under way may miss. */
static void doubt(Site *site) {
    site->doubts_again = site->federate.doubting;
    if (site->federate.doubting) return;
    site->federate.doubting =
        liaison_ask_for_members(&site->liaison) || federate_break(&site->federate);
}

/* Between two runs the others leave and join again. */
static const char *find_absentee(const Site *site, const OrrHlaCallback *report) {
    if (!site->members || site->finished || site->errand.told) return NULL;
    for (size_t i = 0; site->errand.going && i < json_array_size(site->members); i++) {
        const char *name = text_in(json_array_get(site->members, i), "federate");
        if (!is_member(report, name)) return name;
    }
    bool managed = site->annex || is_member(report, ORR_MANAGER_NAME);
    return managed ? NULL : managing_federate(site->members);
}

static void take_members(Site *site, const OrrHlaCallback *report) {
    site->federate.doubting = false;
    if (site->doubts_again) doubt(site);
    const char *absentee = find_absentee(site, report);
    if (!absentee) return;
    OrrError error;
    fail_lost(&error, absentee);
    orr_pilot_fail(pilot_of(site), &error);
}

static bool take_news_of_member(Site *site, const OrrHlaCallback *callback) {
    if (callback->kind == ORR_HLA_DISCOVER && callback->object_class == site->member_class) {
        if (ARRAY_PUSH(&site->member_objects, callback->object)) return true;
        fail_memory(&site->liaison.error);
        return !federate_break(&site->federate);
    }
    for (size_t i = 0; callback->object && i < site->member_objects.count; i++) {
        if (site->member_objects.items[i] != callback->object) continue;
        if (callback->kind != ORR_HLA_REMOVE) return true;
        site->member_objects.items[i] = site->member_objects.items[--site->member_objects.count];
        doubt(site);
        return true;
    }
    return false;
}

static bool declare(Site *site) {
    OrrHla *hla = site->liaison.hla;
    site->member_objects.count = 0;
    if (!site->member_name) {
        site->member_class = orr_hla_object_class(hla, "HLAobjectRoot.HLAmanager.HLAfederate");
        site->member_name = orr_hla_attribute(hla, site->member_class, "HLAfederateName");
    }
    unsigned heard = site->annex ? ANNEX_HEARS : SITE_HEARS;
    return (liaison_declare(&site->liaison, SITE_SENDS, heard) &&
            liaison_subscribe(&site->liaison, site->member_class,
                              ORR_HLA_SET(site->member_name))) ||
           federate_break(&site->federate);
}

/* Memos */

static void say_hello(Site *site) {
    if (!site->members) site_send(site, (Memo){MEMO_HELLO, .content = site->description});
}

static void take_start(Site *site, const Memo *memo) {
    json_t *members = site->members ? NULL : json_loads(memo->content, 0, NULL);
    for (size_t i = 0; i < json_array_size(members); i++) {
        if (strcmp(text_in(json_array_get(members, i), "federate"), site->name) != 0) continue;
        site->members = json_incref(members);
        site->runner.options.detail = memo->detail;
    }
    json_decref(members);
}

static void take_order(Site *site, const Memo *memo) {
    if (!site->members || (uint64_t)memo->run >= site->runner.study->job_count) return;
    site->ordered = true;
    site->errand = (Errand){.repeated = site->runs > 0 && site->job == (uint64_t)memo->run,
                            .skips = (uint64_t)memo->run > site->job + 1,
                            .until = memo->until};
    site->job = (uint64_t)memo->run;
    json_t *content = json_loads(memo->content, 0, NULL);
    uint64_t at_once = (uint64_t)integer_in(content, "runs_at_once");
    site->annexes.at_once = at_once <= ORR_MAX_RUNS_AT_ONCE ? at_once : 1;
    site->annexes.shown = (uint64_t)integer_in(content, "shown");
    json_decref(content);
}

static void go(Site *site) {
    site->errand.going = site->errand.went = true;
    doubt(site);
}

static void go_if_all_are_ready(Site *site) {
    size_t peers = (size_t)__builtin_popcount(site->errand.ready_peers);
    if (site->errand.ready && peers + 1 == json_array_size(site->members)) go(site);
}

/* The other may have joined after this one had spoken. */
static void take_ready(Site *site, const Memo *memo) {
    for (size_t i = 0; i < json_array_size(site->members) && i < MOST_SITES_WITH_ANNEXES; i++) {
        const char *name = text_in(json_array_get(site->members, i), "federate");
        if (strcmp(name, memo->federate) != 0 || site->errand.ready_peers & ONE(i)) continue;
        site->errand.ready_peers |= ONE(i);
        if (site->errand.ready) site_send(site, (Memo){MEMO_READY});
        go_if_all_are_ready(site);
    }
}

static bool awaits_go(const Site *site) {
    return !site->errand.went && !site->finished && !site->federate.broken;
}

void site_await_go(Site *site) {
    site->errand.ready = site_send(site, (Memo){MEMO_READY});
    if (site->annex) go_if_all_are_ready(site);
    while (awaits_go(site) && orr_pilot_poll(pilot_of(site)))
        federate_listen(&site->federate, SHORT_WAIT);
    if (!awaits_go(site) || site->annex || orr_pilot_failure(pilot_of(site))) return;

    /* Go may be on its way, and then it owes a result. */
    site_tell_stop(site);
    for (double deadline = wall_seconds() + parting_limit;
         awaits_go(site) && wall_seconds() < deadline;)
        federate_listen(&site->federate, SHORT_WAIT);
}

/* Whoever watches the site may pause and resume it too. So only a change is passed on, and a pause
 * of theirs outlasts the manager's. */
static void set_paused(Site *site, bool paused) {
    if (paused == site->paused) return;
    if (paused) site->was_paused = orr_pilot_status(pilot_of(site)).pause_asked;
    if (!site->was_paused) (paused ? orr_pilot_pause : orr_pilot_resume)(pilot_of(site));
    site->paused = paused;
    annexes_follow_pause(site);
}

static void take_halt(Site *site, const Memo *memo) {
    Errand *errand = &site->errand;
    bool own = strcmp(memo->federate, site->name) == 0;
    if (own || memo->key.time < 0 || (errand->halts && !key_is_before(&memo->key, &errand->halt)))
        return;
    errand->halts = true;
    errand->halt = memo->key;
    orr_error_set(&errand->halt_reason, *memo->reason ? ORR_ERROR_MODEL : ORR_ERROR_NONE,
                  (OrrPlace){0}, "%s", memo->reason);
}

static void take_stop(Site *site, const Memo *memo) {
    if (!site->errand.going && !site->annex) return;
    site->errand.told = true;
    OrrError error;
    orr_error_set(&error, ORR_ERROR_SYSTEM, (OrrPlace){0}, "%s", memo->reason);
    if (*memo->reason) orr_pilot_fail(pilot_of(site), &error);
    orr_pilot_interrupt(pilot_of(site));
    if (site->annex) annex_keep(site->annex, memo);
}

static void take_finish(Site *site, const Memo *memo) {
    if (*memo->federate && strcmp(memo->federate, site->name) != 0) return;

    /* One that was started again after a crash waits for the next study. */
    if (memo->run > 0 && !site->members) return;
    site->finished = site->errand.told = true;
    if (*memo->reason) {
        orr_error_set(&site->refusal, site->members ? ORR_ERROR_SYSTEM : ORR_ERROR_INPUT,
                      (OrrPlace){0}, "%s", memo->reason);
    }
    if (site->federate.codec) orr_pilot_interrupt(pilot_of(site));
}

static void take_memo(Site *site, const Memo *memo) {
    Errand *errand = &site->errand;
    if (memo->kind == MEMO_ROLL_CALL) say_hello(site);
    if (memo->kind == MEMO_START) take_start(site, memo);
    if (memo->kind == MEMO_FINISH) take_finish(site, memo);
    if (!site->members) return;
    if (memo->kind == MEMO_RUN) take_order(site, memo);
    if (memo->kind == MEMO_READY) take_ready(site, memo);
    if (memo->kind == MEMO_HALT) take_halt(site, memo);
    if (memo->kind == MEMO_STOP) take_stop(site, memo);
    if (memo->kind == MEMO_SAVE) site_save(site);
    if (memo->kind == MEMO_PAUSE || memo->kind == MEMO_RESUME)
        set_paused(site, memo->kind == MEMO_PAUSE);
    if (memo->kind == MEMO_GO) {
        set_paused(site, memo->paused);
        go(site);
    }
    if (memo->kind == MEMO_IDLE) {
        errand->idle_peers++;
        if (memo->time > errand->last_event) errand->last_event = memo->time;
    }
}

static bool manage(Federate *federate, const OrrHlaCallback *callback, const Memo *memo) {
    Site *site = (Site *)federate;
    if (memo->kind != MEMO_KIND_COUNT) {
        take_memo(site, memo);
        return true;
    }
    if (callback->kind != ORR_HLA_REPORT_MEMBERS) return take_news_of_member(site, callback);
    take_members(site, callback);
    return true;
}

/* The site's life */

/* The name of one that has just been killed stays taken for a while. */
static bool enter(Site *site) {
    double deadline = wall_seconds() + site->liaison.patience;
    while (site->annex ? !liaison_enter_with(&site->liaison, site->name, SITE_TYPE, site->modules)
                       : !liaison_enter(&site->liaison, site->name, SITE_TYPE)) {
        if (!liaison_failed_with(&site->liaison, "FederateNameAlreadyInUse"))
            return federate_break(&site->federate);
        if (!orr_pilot_poll(pilot_of(site))) return false;
        if (wall_seconds() > deadline) {
            fail_name_taken(&site->liaison.error, site->name, site->liaison.federation);
            return federate_break(&site->federate);
        }
        usleep(RETRY_MICROSECONDS);
    }
    return declare(site);
}

/* HLA time never goes back, but a federate that joins starts at 0. The model's classes come with
 * the first run, when the sites are known to agree. */
static bool join_again(Site *site) {
    Liaison *liaison = &site->liaison;
    bool first = site->runs++ == 0;
    if (first && site->annex) return enter(site);
    if (!liaison_resign(liaison)) return federate_break(&site->federate);
    if (site->annex) {
        /* What is still unread is of the run before. */
        while (federate_listen(&site->federate, 0)) continue;
        site->errand = (Errand){0};
    }
    if (!liaison_join(liaison, site->name, SITE_TYPE, first ? site->modules : (OrrHlaModules){0}))
        return federate_break(&site->federate);
    if (declare(site)) doubt(site);
    return !site->federate.broken;
}

void site_make_run(Site *site) {
    site->errand.inputs_before = orr_pilot_status(pilot_of(site)).inputs;
    if (!join_again(site)) return;
    pilot_of(site)->hurries = site->errand.repeated;
    OrrError error;
    if (!runner_run(&site->runner, site->job) && !fail_memory(&error))
        orr_pilot_fail(pilot_of(site), &error);
}

bool site_is_steered(const Site *site) { return unhindered_until(pilot_of(site)) < INFINITY; }

void *site_serve(void *argument) {
    Site *site = argument;
    if (enter(site)) say_hello(site);
    while (!site->finished && orr_pilot_poll(pilot_of(site))) {
        federate_listen(&site->federate, SHORT_WAIT);
        if (!site->ordered) continue;
        site->ordered = false;
        if (!annexes_serve(site)) site_make_run(site);
    }
    if (site->members && !site->finished) site_tell_stop(site);
    annexes_close(&site->annexes);
    liaison_close(&site->liaison);
    return NULL;
}

void site_begin(Site *site, const OrrFederationOptions *options) {
    site->options = options;
    site->name = orr_scenario_sites(options->scenario)->own.name;
    site->federate = (Federate){{.pilot = options->pilot}, &site->liaison, .manages = manage};
    site->runner = (Runner){options->study, .report = site_report, .owner = site};
    site->result.kind = MEMO_KIND_COUNT;
}

bool site_connect(Site *site, OrrError *error) {
    if (!liaison_connect(&site->liaison, site->options)) {
        *error = site->liaison.error;
        return false;
    }
    OrrPeer peer = site_as_peer(site);
    return orr_pilot_add_peer(pilot_of(site), &peer, error);
}

bool site_prepare(Site *site, const OrrFederationOptions *options, OrrError *error) {
    site_begin(site, options);
    return federate_equip(&site->federate, options, &site->modules, error) &&
           site_connect(site, error);
}

void site_free(Site *site) {
    liaison_close(&site->liaison);
    federate_free(&site->federate);
    federate_free_modules(site->modules);
    runner_free(&site->runner);
    json_decref(site->members);
    free(site->description);
    free(site->member_objects.items);
    free(site->metrics.items);
    free(site->last_records.items);
}
