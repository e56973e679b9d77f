/* The public face of a federation: a desk on the calling thread, and a site on another. */
#include "base/fail.h"
#include "link/federation/description.h"
#include "link/federation/desk.h"
#include "link/federation/save.h"
#include "link/federation/site.h"

#include <pthread.h>

struct OrrFederation {
    OrrFederationOptions options;
    Desk desk;
    Site site;
    bool serving; /* the site's thread has not been joined */
    pthread_t thread;
    OrrError failure;
};

OrrFederation *orr_federation_join(const OrrFederationOptions *options, OrrError *error) {
    OrrFederation *federation = calloc(1, sizeof *federation);
    if (!federation) {
        fail_memory(error);
        return NULL;
    }
    federation->options = with_name(options);
    if (!options->study || site_prepare(&federation->site, &federation->options, error))
        return federation;
    orr_federation_destroy(federation);
    return NULL;
}

/* The site */

static bool start_site(OrrFederation *federation, const OrrStudyOptions *options, OrrError *error) {
    Site *site = &federation->site;
    bool parallel = options->sync > ORR_SYNC_SEQUENTIAL;
    site->runner.options =
        (OrrStudyOptions){options->sync,
                          options->workers || parallel ? options->workers : 1,
                          options->memory,
                          options->profile,
                          .steering = orr_pilot_steering(federation->options.pilot),
                          .user = options->user,
                          .on_thread = options->on_thread};
    site->description = describe_site(federation->options.study, options->detail,
                                      annexes_offer(site, options->workers), error);
    if (!site->description) return false;
    int fault = pthread_create(&federation->thread, NULL, site_serve, site);
    federation->serving = fault == 0;
    return fault == 0 || orr_error_set(error, ORR_ERROR_SYSTEM, (OrrPlace){0},
                                       "cannot start a thread: %s", strerror(fault));
}

/* True once the site has left. */
static bool await_site(OrrFederation *federation, long milliseconds) {
    struct timespec deadline;
    clock_gettime(CLOCK_REALTIME, &deadline);
    deadline.tv_nsec += milliseconds * 1000000;
    deadline.tv_sec += deadline.tv_nsec / 1000000000;
    deadline.tv_nsec %= 1000000000;
    if (federation->serving && milliseconds == 0)
        federation->serving = pthread_tryjoin_np(federation->thread, NULL) != 0;
    if (federation->serving && milliseconds > 0)
        federation->serving = pthread_timedjoin_np(federation->thread, NULL, &deadline) != 0;
    return !federation->serving;
}

static void see_site_out(OrrFederation *federation, const OrrStudyOptions *options) {
    while (!await_site(federation, 20)) {
        if (options->on_progress && !options->on_progress(options->user, &(OrrStudyProgress){1}))
            orr_pilot_interrupt(federation->options.pilot);
    }
}

static void keep_failure(OrrFederation *federation, const OrrError *failure) {
    if (failure && federation->failure.kind == ORR_ERROR_NONE) federation->failure = *failure;
}

static void take_failure_of_site(OrrFederation *federation) {
    if (!federation->options.study) return;
    keep_failure(federation, orr_pilot_failure(federation->options.pilot));
    keep_failure(federation, &federation->site.refusal);
}

bool orr_federation_serve(OrrFederation *federation, const OrrStudyOptions *options,
                          OrrError *error) {
    OrrStudyOptions chosen = options ? *options : (OrrStudyOptions){0};
    chosen.detail = false;
    if (!start_site(federation, &chosen, error)) return false;
    see_site_out(federation, &chosen);
    take_failure_of_site(federation);
    *error = federation->failure;
    return federation->site.members && error->kind == ORR_ERROR_NONE;
}

/* The desk */

/* Without the RTI, all that can still be had of the open run is what was done here. */
static void salvage(OrrFederation *federation) {
    Merger *merger = &federation->desk.merger;
    const Site *site = &federation->site;
    Share *own = federation->options.study ? merger_find(merger, site->name) : NULL;
    if (!merger->open) return;
    if (own && site->result.kind == MEMO_RESULT && site->reported_job == merger->combiner.head) {
        OrrError unused;
        Memo rest = {.time = own->time,
                     .records = {site->last_records.items, site->last_records.count}};
        merger_take_progress(merger, own, &rest, &unused);
        merger_take_result(merger, own, &site->result, &unused);
    }
    for (size_t i = 0; i < merger->count; i++) merger_lose(merger, &merger->shares[i]);
    merger_settle(merger);
}

/* The site has left without having been admitted. */
static bool is_left_out(OrrFederation *federation) {
    return federation->options.study && await_site(federation, 0) && !federation->site.members;
}

static void follow(OrrFederation *federation) {
    Desk *desk = &federation->desk;
    bool has_site = federation->options.study;
    while (desk->phase != FINISHED) {
        desk_work(desk);
        if (is_left_out(federation)) return;
    }
    bool orderly = desk->started && desk->failure.kind == ORR_ERROR_NONE && !desk->broken;
    if (!has_site) return;

    /* The manager's last word must leave before the wait for it. */
    if (desk->liaison.hla) orr_hla_flush(desk->liaison.hla);
    if (!orderly) orr_pilot_interrupt(federation->options.pilot);
    see_site_out(federation, &(OrrStudyOptions){0});
}

OrrStudyResult *orr_federation_run(OrrFederation *federation, const OrrStudyOptions *options,
                                   OrrError *error) {
    Desk *desk = &federation->desk;
    *desk = (Desk){&federation->options, options ? *options : (OrrStudyOptions){0},
                   !federation->options.study};
    if (desk_open(desk) &&
        (desk->must_manage || start_site(federation, &desk->study_options, &desk->failure)))
        follow(federation);
    liaison_close(&desk->liaison);
    keep_failure(federation, &desk->failure);
    take_failure_of_site(federation);
    *error = federation->failure;
    if (!desk->started) return NULL;
    salvage(federation);
    OrrStudyResult *result = merger_finish(&desk->merger, error);
    if (desk->went && !is_left_out(federation)) return result;
    orr_study_result_destroy(result);
    return NULL;
}

const OrrError *orr_federation_failure(const OrrFederation *federation) {
    return federation->failure.kind == ORR_ERROR_NONE ? NULL : &federation->failure;
}

void orr_federation_write_log(const OrrFederation *federation, FILE *file) {
    const Desk *desk = &federation->desk;
    save_write_head(file, federation->options.name, NULL);
    for (size_t i = 0; desk->started && i < desk->merger.count; i++) {
        const Journal *log = &desk->attendance[i].log;
        if (log->count) save_write_part(file, desk->merger.shares[i].name, NULL, log);
    }
}

void orr_federation_destroy(OrrFederation *federation) {
    if (!federation) return;
    desk_free(&federation->desk);
    site_free(&federation->site);
    free(federation);
}
