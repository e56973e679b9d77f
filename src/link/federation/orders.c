/* Steering a federation from outside: join for a moment, say it, and ask until it has happened. */
#include "base/clock.h"
#include "base/fail.h"
#include "base/phrase.h"
#include "base/whole_file.h"
#include "link/federation/description.h"
#include "link/federation/liaison.h"
#include "link/federation/save.h"

#include <errno.h>
#include <limits.h>
#include <unistd.h>

enum { ASK_EVERY_MICROSECONDS = 10000 };

/* Seconds. */
static const double ask_again_after = 0.5;

typedef struct Part {
    const char *name;
    Journal log;
    json_t *description; /* once it is whole */
} Part;

typedef struct Caller {
    Liaison liaison;
    json_t *status;
    bool deserted; /* the manager has left */
    ARRAY(Part) parts;
} Caller;

static bool call_in(Caller *caller, const OrrFederationOptions *options) {
    Liaison *liaison = &caller->liaison;
    if (!liaison_connect(liaison, options)) return false;
    if (!liaison_join(liaison, NULL, CONTROL_TYPE, (OrrHlaModules){0})) {
        return liaison_failed_with(liaison, "FederationExecutionDoesNotExist") &&
               FAIL_INPUT(&liaison->error, (OrrPlace){0},
                          "there is no federation %s; `orrery federation list` shows them",
                          phrase_quote(options->name).text);
    }
    if (!orr_hla_federate(liaison->hla, ORR_MANAGER_NAME)) {
        liaison_resign(liaison);
        return FAIL_INPUT(&liaison->error, (OrrPlace){0},
                          "the federation %s has no simulation manager of Orrery's, so nobody "
                          "would answer",
                          phrase_quote(options->name).text);
    }
    unsigned orders = ONE(MEMO_PAUSE) | ONE(MEMO_RESUME) | ONE(MEMO_STOP) | ONE(MEMO_SAVE);
    return liaison_declare(liaison, orders | ONE(MEMO_QUERY), ONE(MEMO_STATUS) | ONE(MEMO_SAVED));
}

static bool take_saved(Caller *caller, const Memo *memo) {
    OrrError *error = &caller->liaison.error;
    for (Part *part = caller->parts.items; part < caller->parts.items + caller->parts.count;
         part++) {
        if (strcmp(part->name, memo->federate) != 0 || part->description) continue;
        if (*memo->reason)
            return FAIL_INPUT(error, (OrrPlace){0}, "cannot save %s: %s", part->name, memo->reason);
        if (*memo->content) part->description = json_loads(memo->content, 0, NULL);
        return journal_append(&part->log, memo->records.data, memo->records.size) ||
               fail_memory(error);
    }
    return true;
}

/* Waits for one callback, and looks for the manager if none comes. */
static bool listen_once(Caller *caller) {
    Liaison *liaison = &caller->liaison;
    OrrHlaCallback callback;
    Memo memo;
    if (!liaison_next(liaison, 10 * SHORT_WAIT, &callback, &memo)) return false;
    if (memo.kind == MEMO_STATUS && !caller->status)
        caller->status = json_loads(memo.content, 0, NULL);
    if (memo.kind == MEMO_SAVED) return take_saved(caller, &memo);
    if (callback.kind != ORR_HLA_NOTHING || orr_hla_federate(liaison->hla, ORR_MANAGER_NAME))
        return true;
    caller->deserted = liaison_failed_with(liaison, "NameNotFound");
    if (!caller->deserted) return liaison_fail(liaison);
    return FAIL_INPUT(&liaison->error, (OrrPlace){0}, "the study in %s has ended meanwhile",
                      phrase_quote(liaison->federation).text);
}

/* A manager that has only just joined does not hear yet. */
static bool ask(Caller *caller) {
    json_decref(caller->status);
    caller->status = NULL;
    bool going = true;
    for (double due = 0; going && !caller->status;) {
        if (wall_seconds() > due) {
            going = liaison_send(&caller->liaison, &(Memo){MEMO_QUERY});
            due = wall_seconds() + ask_again_after;
        }
        going = going && listen_once(caller);
    }
    return going;
}

static bool is_in_state(const Caller *caller, const char *state) {
    return strcmp(text_in(caller->status, "state"), state) == 0;
}

static bool has_taken_effect(const Caller *caller, OrrFederationOrder order) {
    bool paused = flag_in(caller->status, "paused");
    if (order == ORR_FEDERATION_PAUSE) return paused && !is_in_state(caller, "pausing");
    return order == ORR_FEDERATION_STATUS || (order == ORR_FEDERATION_RESUME && !paused);
}

static bool give_order(Caller *caller, OrrFederationOrder order) {
    static const MemoKind kinds[] = {[ORR_FEDERATION_PAUSE] = MEMO_PAUSE,
                                     [ORR_FEDERATION_RESUME] = MEMO_RESUME,
                                     [ORR_FEDERATION_STOP] = MEMO_STOP};
    for (bool stopping = false;; usleep(ASK_EVERY_MICROSECONDS)) {
        bool due = order != ORR_FEDERATION_STATUS && !(order == ORR_FEDERATION_STOP && stopping);
        if ((due && !liaison_send(&caller->liaison, &(Memo){kinds[order]})) || !ask(caller)) break;
        if (has_taken_effect(caller, order)) return true;

        /* Another study may follow under the same name. */
        caller->deserted = stopping && !is_in_state(caller, "stopping");
        if (caller->deserted && order == ORR_FEDERATION_STOP) break;
        stopping = is_in_state(caller, "stopping");
    }

    /* The RTI of `orrery federation run` ends with its study. */
    bool over = caller->deserted || liaison_failed_with(&caller->liaison, "NotConnected");
    if (order != ORR_FEDERATION_STOP || !over) return false;
    caller->status = json_pack("{ss}", "state", "stopped");
    return true;
}

static char *hang_up(Caller *caller, bool done, OrrError *error) {
    char *text = done ? json_dumps(caller->status, JSON_COMPACT) : NULL;
    if (done && !text) fail_memory(&caller->liaison.error);
    if (!text) *error = caller->liaison.error;
    for (size_t i = 0; i < caller->parts.count; i++) {
        free(caller->parts.items[i].log.items);
        json_decref(caller->parts.items[i].description);
    }
    free(caller->parts.items);
    json_decref(caller->status);
    liaison_close(&caller->liaison);
    return text;
}

char *orr_federation_order(const OrrFederationOptions *options, OrrFederationOrder order,
                           OrrError *error) {
    OrrFederationOptions named = with_name(options);
    Caller caller = {0};
    return hang_up(&caller, call_in(&caller, &named) && give_order(&caller, order), error);
}

/* Saving */

static bool has_all_parts(const Caller *caller) {
    for (size_t i = 0; i < caller->parts.count; i++) {
        if (!caller->parts.items[i].description) return false;
    }
    return true;
}

/* While all are paused, no input of one can be missing from another's past. */
static bool collect_parts(Caller *caller) {
    OrrError *error = &caller->liaison.error;
    if (!is_in_state(caller, "paused")) {
        return FAIL_INPUT(error, (OrrPlace){0}, "the study is %s, so there is no run to save",
                          text_in(caller->status, "state"));
    }
    const json_t *sites = json_object_get(caller->status, "federates");
    for (size_t i = 0; i < json_array_size(sites); i++) {
        const json_t *site = json_array_get(sites, i);
        if (!flag_in(site, "foreign") && !ARRAY_PUSH(&caller->parts, (Part){text_in(site, "name")}))
            return fail_memory(error);
    }
    bool going = liaison_send(&caller->liaison, &(Memo){MEMO_SAVE});
    while (going && !has_all_parts(caller)) going = listen_once(caller);
    return going;
}

static bool fail_to_write(const char *path, OrrError *error) {
    return FAIL_INPUT(error, (OrrPlace){path}, "cannot write the save: %s; name a new file",
                      strerror(errno));
}

static bool write_save(Caller *caller, const char *path) {
    WholeFile draft;
    bool written = whole_file_begin(&draft, path, 0666);
    if (written) save_write_head(draft.stream, caller->liaison.federation, caller->status);
    for (size_t i = 0; written && i < caller->parts.count; i++) {
        const Part *part = &caller->parts.items[i];
        save_write_part(draft.stream, part->name, part->description, &part->log);
    }
    written = written && whole_file_finish(&draft) && whole_file_publish(&draft, false);
    whole_file_end(&draft);
    return written || fail_to_write(path, &caller->liaison.error);
}

static bool save(Caller *caller, const char *path) {
    if (!ask(caller)) return false;
    bool was_paused = flag_in(caller->status, "paused");
    bool collected = give_order(caller, ORR_FEDERATION_PAUSE) && collect_parts(caller);

    /* It goes on before the file is written, so that a slow disk or a kill does not hold it. */
    OrrError failure = caller->liaison.error;
    if (!was_paused && liaison_send(&caller->liaison, &(Memo){MEMO_RESUME}))
        orr_hla_sync(caller->liaison.hla);
    caller->liaison.error = failure;
    return collected && write_save(caller, path);
}

char *orr_federation_save(const OrrFederationOptions *options, const char *path, OrrError *error) {
    OrrFederationOptions named = with_name(options);
    Caller caller = {0};
    return hang_up(&caller, call_in(&caller, &named) && save(&caller, path), error);
}
