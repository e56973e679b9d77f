#include "link/federation/annex.h"

#include "base/clock.h"
#include "base/fail.h"
#include "link/federation/site.h"
#include "link/pilot/pilot.h"
#include "sync/resources.h"

#include <pthread.h>

/* An annex that has kept so many bytes waits for its run's turn. */
enum { MOST_KEPT = 16 << 20 };
enum { USUAL_AT_ONCE = 8, ROOM_TO_GROW = 4 };

typedef struct Kept {
    struct Kept *next;
    size_t size;
    Memo memo;
    double data[]; /* what the memo points to */
} Kept;

struct Annex {
    Site site;
    OrrFederationOptions options;
    Region region;
    pthread_t thread;
    bool busy; /* with a run that has not been reported */

    pthread_mutex_t lock; /* guards all below */
    pthread_cond_t changed;
    uint64_t job;
    bool ordered;
    bool gone;
    Kept *first;
    Kept **last;
    size_t kept;
};

static void wait_a_little(Annex *annex) {
    struct timespec deadline = wall_deadline_in(SHORT_WAIT);
    pthread_cond_clockwait(&annex->changed, &annex->lock, CLOCK_MONOTONIC, &deadline);
}

static void tell_change(Annex *annex) {
    pthread_mutex_unlock(&annex->lock);
    pthread_cond_broadcast(&annex->changed);
}

/* The annex's thread */

static void *copy_to(char **next, const void *bytes, size_t size) {
    *next += size;
    return size ? memcpy(*next - size, bytes, size) : NULL;
}

static Kept *copy_memo(const Memo *memo) {
    const char *reason = memo->reason ? memo->reason : "";
    size_t metrics = memo->metrics.count * sizeof(double);
    size_t size = sizeof(Kept) + metrics + memo->records.size + strlen(reason) + 1;
    Kept *kept = malloc(size);
    if (!kept) return NULL;
    *kept = (Kept){.size = size, .memo = *memo};
    char *next = (char *)kept->data;
    kept->memo.metrics.items = copy_to(&next, memo->metrics.items, metrics);
    kept->memo.records.data = copy_to(&next, memo->records.data, memo->records.size);
    kept->memo.reason = copy_to(&next, reason, strlen(reason) + 1);
    return kept;
}

void annex_keep(Annex *annex, const Memo *memo) {
    OrrPilot *pilot = annex->options.pilot;
    Kept *kept = copy_memo(memo);
    if (!kept) {
        OrrError error;
        fail_memory(&error);
        orr_pilot_fail(pilot, &error);
        return;
    }
    pthread_mutex_lock(&annex->lock);
    while (annex->kept > MOST_KEPT && !pilot->steering.is_interrupted(pilot)) wait_a_little(annex);
    *annex->last = kept;
    annex->last = &kept->next;
    annex->kept += kept->size;
    tell_change(annex);
}

static bool await_order(Annex *annex) {
    pthread_mutex_lock(&annex->lock);
    if (!annex->ordered) wait_a_little(annex);
    bool ordered = annex->ordered;
    annex->ordered = false;
    annex->site.job = annex->job;
    pthread_mutex_unlock(&annex->lock);
    return ordered;
}

static void *work(void *argument) {
    Annex *annex = argument;
    Site *site = &annex->site;
    OrrError error;
    if (!site_connect(site, &error)) orr_pilot_fail(annex->options.pilot, &error);
    while (orr_pilot_poll(annex->options.pilot)) {
        if (await_order(annex)) {
            site_make_run(site);
        } else if (site->runs > 0) {
            federate_listen(&site->federate, 0);
        }
    }
    site_tell_stop(site);
    pthread_mutex_lock(&annex->lock);
    annex->gone = true;
    tell_change(annex);
    liaison_close(&site->liaison);
    return NULL;
}

/* Opening and closing */

static size_t memory_of(const Site *site) {
    return site->runner.options.memory ? site->runner.options.memory : default_memory(NULL);
}

static size_t count_viewers(const OrrPilot *pilot) {
    size_t count = 0;
    for (size_t i = 0; i < pilot->peers.count; i++) count += pilot->peers.items[i].is_viewer;
    return count;
}

/* What comes from outside belongs to one run at a time. Another maker's RTI may count its
 * federates. */
Offer annexes_offer(const Site *site, int workers) {
    const OrrStudyOptions *options = &site->runner.options;
    OrrPilotStatus status = orr_pilot_status(site->options->pilot);
    size_t viewers = count_viewers(site->options->pilot);
    bool plain = status.peer_count == viewers + 1 && !status.replaying &&
                 !site->federate.guest.state && !site->runner.study->irreversible &&
                 options->workers == 1 && options->sync <= ORR_SYNC_SEQUENTIAL;
    if (!plain) return (Offer){1};
    Offer offer = {site->options->runs_at_once, .watched = viewers > 0,
                   .steered = site_is_steered(site)};
    if (offer.runs > 0) return offer;
    offer.runs = liaison_has_own_rti(&site->liaison) && workers == 0 ? USUAL_AT_ONCE : 1;
    offer.room = memory_of(site) / USUAL_AT_ONCE / ROOM_TO_GROW + 1;
    return offer;
}

static void free_annex(Annex *annex) {
    if (!annex) return;
    for (Kept *kept; (kept = annex->first); free(kept)) annex->first = kept->next;
    orr_pilot_destroy(annex->options.pilot);
    annex->site.modules = (OrrHlaModules){0};
    annex->site.members = NULL;
    site_free(&annex->site);
    region_free(&annex->region);
    free(annex);
}

/* It borrows the site's modules and members. */
static bool equip(Annex *annex, Site *site, OrrError *error) {
    *annex = (Annex){.options = *site->options,
                     .lock = PTHREAD_MUTEX_INITIALIZER,
                     .changed = PTHREAD_COND_INITIALIZER,
                     .last = &annex->first};
    annex->options.name = region_format(&annex->region, "%s" ORR_SIDE_FEDERATION "%u)",
                                        site->options->name, ++site->annexes.opened);
    annex->options.pilot =
        orr_pilot_create(&(OrrPilotOptions){.paused = site->annexes.paused}, error);
    if (!annex->options.name || !annex->options.pilot) return fail_memory(error);
    site_begin(&annex->site, &annex->options);
    annex->site.annex = annex;
    annex->site.modules = site->modules;
    annex->site.members = site->members;
    OrrStudyOptions *options = &annex->site.runner.options;
    *options = site->runner.options;
    options->steering = orr_pilot_steering(annex->options.pilot);
    options->memory = (memory_of(site) - 1) / site->annexes.at_once + 1;
    int fault = pthread_create(&annex->thread, NULL, work, annex);
    return fault == 0 || orr_error_set(error, ORR_ERROR_SYSTEM, (OrrPlace){0},
                                       "cannot start a thread: %s", strerror(fault));
}

static bool begin_early(Site *site, uint64_t job, OrrError *error) {
    Annex **slot = &site->annexes.items[job % site->annexes.at_once];
    Annex *annex = *slot ? *slot : malloc(sizeof *annex);
    if (!annex) return fail_memory(error);
    if (!*slot && !equip(annex, site, error)) {
        free_annex(annex);
        return false;
    }
    *slot = annex;
    annex->busy = true;
    pthread_mutex_lock(&annex->lock);
    annex->job = job;
    annex->ordered = true;
    tell_change(annex);
    return true;
}

void annexes_follow_pause(Site *site) {
    Annexes *annexes = &site->annexes;
    bool is_last = site->job + 1 == site->runner.study->job_count;
    bool paused = (site->paused || is_last) && orr_pilot_status(site->options->pilot).pause_asked;
    if (paused == annexes->paused) return;
    annexes->paused = paused;
    for (size_t i = 0; i < ORR_MAX_RUNS_AT_ONCE; i++) {
        if (annexes->items[i])
            (paused ? orr_pilot_pause : orr_pilot_resume)(annexes->items[i]->options.pilot);
    }
}

void annexes_close(Annexes *annexes) {
    for (size_t i = 0; i < ORR_MAX_RUNS_AT_ONCE; i++) {
        if (!annexes->items[i]) continue;
        orr_pilot_interrupt(annexes->items[i]->options.pilot);
        pthread_cond_broadcast(&annexes->items[i]->changed);
    }
    for (size_t i = 0; i < ORR_MAX_RUNS_AT_ONCE; i++) {
        if (annexes->items[i]) pthread_join(annexes->items[i]->thread, NULL);
        free_annex(annexes->items[i]);
        annexes->items[i] = NULL;
    }
    annexes->next_job = 0;
}

/* Reporting */

/* NULL if there is none yet or, with `gone`, will never be. */
static Kept *take_kept(Annex *annex, bool *gone) {
    pthread_mutex_lock(&annex->lock);
    if (!annex->first && !annex->gone) wait_a_little(annex);
    Kept *kept = annex->first;
    *gone = !kept && annex->gone;
    if (kept) {
        annex->first = kept->next;
        annex->kept -= kept->size;
        if (!annex->first) annex->last = &annex->first;
    }
    tell_change(annex);
    return kept;
}

static void pass_on_stop(Site *site, const Annex *annex, const Memo *memo) {
    OrrPilot *pilot = site->options->pilot;
    const OrrError *failure = orr_pilot_failure(annex->options.pilot);

    /* If the study is ending anyway, the annex may only have stumbled over that. */
    if (!site->federate.broken) orr_hla_sync(site->liaison.hla);
    while (federate_listen(&site->federate, 0)) continue;
    if (!orr_pilot_poll(pilot)) return;
    if (failure) orr_pilot_fail(pilot, failure);
    orr_pilot_interrupt(pilot);
    site->errand.told = site_send(site, *memo);
}

static void note_progress(const Site *site, double share_of_run) {
    double runs = (double)site->runner.study->job_count;
    set_progress(site->options->pilot, ((double)site->job + share_of_run) / runs);
}

static void pass_on_progress(Site *site, Memo progress) {
    OrrTime until = site->errand.until;
    if (until > 0 && progress.time > 0) note_progress(site, (double)progress.time / (double)until);
    site_send_progress(site, progress);
}

static void pass_on_result(Site *site, const Annex *annex, Memo result) {
    OrrPilot *pilot = site->options->pilot;
    OrrError error;
    bool whole = result.ending != ORR_ENDED_INTERRUPTED;
    LogEntry end = {whole ? ENTRY_FINISHED : ENTRY_INTERRUPTED, site->job,
                    .time = orr_pilot_status(annex->options.pilot).time,
                    .digest = annex->site.reported_digest};
    pilot->last_run = site->job;
    site->metrics.count = 0;
    for (size_t i = 0; i < result.metrics.count; i++) {
        if (!ARRAY_PUSH(&site->metrics, result.metrics.items[i]) && !fail_memory(&error))
            orr_pilot_fail(pilot, &error);
    }
    if (result.metrics.count && !log_add(&pilot->log, &end, &error)) orr_pilot_fail(pilot, &error);
    result.metrics = (Numbers){site->metrics.items, site->metrics.count};
    result.reason = "";
    site->errand.going = false;
    site_send_result(site, result, false);
}

static void report(Site *site, Annex *annex) {
    OrrPilot *pilot = site->options->pilot;
    site_await_go(site);
    for (bool gone = false; site->errand.going;) {
        while (federate_listen(&site->federate, 0)) continue;
        if (site->finished || !orr_pilot_poll(pilot)) {
            site_tell_stop(site);
            site->errand.told = true;
            orr_pilot_interrupt(annex->options.pilot);
        }
        annexes_follow_pause(site);
        Kept *kept = take_kept(annex, &gone);
        if (gone) pass_on_result(site, annex, (Memo){MEMO_RESULT, .ending = ORR_ENDED_INTERRUPTED});
        if (!kept) continue;
        if (kept->memo.kind == MEMO_HALT) site_send(site, kept->memo);
        if (kept->memo.kind == MEMO_PROGRESS) pass_on_progress(site, kept->memo);
        if (kept->memo.kind == MEMO_STOP) pass_on_stop(site, annex, &kept->memo);
        if (kept->memo.kind == MEMO_RESULT) pass_on_result(site, annex, kept->memo);
        free(kept);
    }
    annex->busy = false;
}

static Annex *find_annex(const Annexes *annexes, uint64_t job) {
    for (size_t i = 0; i < ORR_MAX_RUNS_AT_ONCE; i++) {
        Annex *annex = annexes->items[i];
        if (annex && annex->busy && annex->job == job) return annex;
    }
    return NULL;
}

/* An order means that every site has reported the run before, so its annex is free everywhere. */
bool annexes_serve(Site *site) {
    Annexes *annexes = &site->annexes;
    OrrError error;
    note_progress(site, 0);
    bool taken_back = annexes->shown > 0 && annexes->shown == site->job;
    if (site->errand.skips || taken_back) annexes_close(annexes);
    if (annexes->next_job <= site->job) annexes->next_job = site->job + 1;
    while (annexes->next_job < site->job + annexes->at_once &&
           annexes->next_job < site->runner.study->job_count) {
        uint64_t job = annexes->next_job++;
        if (job == annexes->shown || begin_early(site, job, &error)) continue;
        orr_pilot_fail(site->options->pilot, &error);
        return true;
    }
    Annex *annex = find_annex(annexes, site->job);
    if (annex) report(site, annex);
    return annex != NULL;
}
