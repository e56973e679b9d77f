#include "link/federation/desk.h"

#include "base/clock.h"
#include "base/fail.h"
#include "base/phrase.h"
#include "link/federation/description.h"
#include "link/recorder/observer.h"

#include <stdarg.h>

#define DESK_HEARS                                                                                 \
    (ALL_MEMOS & ~(ONE(MEMO_IDLE) | ONE(MEMO_SAVE) | ONE(MEMO_SAVED) | ONE(MEMO_STATUS)))
#define DESK_SENDS                                                                                 \
    (ONE(MEMO_ROLL_CALL) | ONE(MEMO_START) | ONE(MEMO_RUN) | ONE(MEMO_GO) | ONE(MEMO_HALT) |       \
     ONE(MEMO_FINISH) | ONE(MEMO_PAUSE) | ONE(MEMO_RESUME) | ONE(MEMO_STOP) | ONE(MEMO_STATUS))

/* Seconds. */
static const double look_every = 0.2;
static const double rejoining_when_stopped = 1;

void desk_notify(const Desk *desk, const char *format, ...) {
    char line[2048];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    if (desk->options->on_notice) desk->options->on_notice(desk->options->user, line);
}

static void keep_failure(Desk *desk, const OrrError *reason) {
    if (reason && desk->failure.kind == ORR_ERROR_NONE) desk->failure = *reason;
}

static bool lose_rti(Desk *desk) {
    keep_failure(desk, &desk->liaison.error);
    desk->broken = true;
    desk->phase = FINISHED;
    return false;
}

bool desk_send(Desk *desk, Memo memo) {
    return !desk->broken && (liaison_send(&desk->liaison, &memo) || lose_rti(desk));
}

static void pass_on_stop(Desk *desk) {
    char text[sizeof(OrrError)] = "";
    if (desk->failure.kind != ORR_ERROR_NONE) orr_error_format(&desk->failure, text, sizeof text);
    desk_send(desk, (Memo){MEMO_STOP, .reason = text});
}

/* The manager passes on what others say, so that it comes after its own Go. */
static void note_stop(Desk *desk, const OrrError *reason, bool tell) {
    keep_failure(desk, reason);
    if (desk->stopping > 0) return;
    desk->stopping = wall_seconds();
    if (tell && desk->started) pass_on_stop(desk);
}

void desk_stop(Desk *desk, const OrrError *reason) {
    note_stop(desk, reason, true);

    /* The others go on waiting, and one of them becomes the manager. */
    if (desk->phase == GATHERING) desk->phase = FINISHED;
}

static bool enter(Desk *desk) {
    Liaison *liaison = &desk->liaison;
    desk->manages = liaison_enter(liaison, ORR_MANAGER_NAME, ORR_MANAGER_NAME);
    bool taken = !desk->manages && liaison_failed_with(liaison, "FederateNameAlreadyInUse");
    if (taken && desk->must_manage) {
        return FAIL_INPUT(&liaison->error, (OrrPlace){0},
                          "the federation %s has a manager already; start this one before the "
                          "sites, or them with --site-only",
                          phrase_quote(liaison->federation).text);
    }
    json_array_clear(desk->hellos);
    return (desk->manages || (taken && liaison_enter(liaison, NULL, RESULTS_TYPE))) &&
           liaison_declare(liaison, DESK_SENDS, DESK_HEARS) &&
           liaison_send(liaison, &(Memo){MEMO_ROLL_CALL}) &&
           (orr_hla_sync(liaison->hla) || liaison_fail(liaison));
}

bool desk_open(Desk *desk) {
    desk->hellos = json_array();
    if (!desk->hellos) return fail_memory(&desk->failure);
    return (liaison_connect(&desk->liaison, desk->options) && enter(desk)) || lose_rti(desk);
}

bool desk_start(Desk *desk, json_t *descriptions, bool detail) {
    desk->study_options.detail = detail;
    desk->attendance = calloc(json_array_size(descriptions) + 1, sizeof *desk->attendance);
    desk->started = desk->attendance ? merger_start(&desk->merger, descriptions,
                                                    &desk->study_options, &desk->failure)
                                     : fail_memory(&desk->failure);
    if (!desk->started) return false;
    for (size_t i = 0; i < desk->merger.count; i++)
        desk->attendance[i].steered = flag_in(json_array_get(descriptions, i), "steered");
    desk->phase = BETWEEN;
    return true;
}

/* Who is there */

/* A site leaves for a moment before each run. */
static bool is_lost(const Desk *desk, Attendance *attendance, double now) {
    if (attendance->absent_since == 0) attendance->absent_since = now;
    double limit = desk->stopping > 0 ? rejoining_when_stopped : desk->liaison.patience / 2;
    return desk->phase != PREPARING || attendance->ready || now - attendance->absent_since > limit;
}

static void lose(Desk *desk, size_t site) {
    Share *share = &desk->merger.shares[site];
    OrrError error;
    fail_lost(&error, share->name);

    /* Once the study is stopping, those that have done their part may leave. */
    bool owes = desk->phase == RUNNING && !share->ended;
    desk->attendance[site].lost = true;
    note_stop(desk, owes || desk->stopping == 0 ? &error : NULL, desk->manages);
    if (desk->phase == RUNNING) merger_lose(&desk->merger, share);
}

static void lose_manager(Desk *desk) {
    OrrError error;
    fail_lost(&error, managing_federate(desk->merger.joint.descriptions));
    desk->orphaned = desk->phase != GATHERING;
    if (desk->orphaned) note_stop(desk, &error, false);
    if (!desk->orphaned && !(liaison_resign(&desk->liaison) && enter(desk))) lose_rti(desk);
}

static void note_listeners(Desk *desk, const OrrHlaCallback *report) {
    desk->overheard = desk->viewed = false;
    for (size_t i = 0; i < report->row_count; i++) {
        const char *name = report->rows[i].name;
        const char *type = report->rows[i].type;
        if (strcmp(type, VIEWER_TYPE) == 0) {
            desk->viewed = true;
        } else if (strcmp(name, ORR_MANAGER_NAME) != 0 && strcmp(type, SITE_TYPE) != 0 &&
                   strcmp(type, RESULTS_TYPE) != 0 && strcmp(type, CONTROL_TYPE) != 0) {
            desk->overheard = true;
        }
    }
}

static void take_members(Desk *desk, const OrrHlaCallback *report) {
    double now = wall_seconds();
    desk->looking = false;
    note_listeners(desk, report);
    if (desk->phase == GATHERING) gather_forget_absent(desk, report);
    bool overdue = desk->stopping > 0 && now - desk->stopping > 4 * desk->liaison.patience;
    for (size_t site = 0; desk->started && site < desk->merger.count; site++) {
        Attendance *attendance = &desk->attendance[site];
        if (is_member(report, desk->merger.shares[site].name) && !overdue) {
            attendance->absent_since = 0;
        } else if (is_lost(desk, attendance, now)) {
            lose(desk, site);
        }
    }
    if (!is_member(report, ORR_MANAGER_NAME)) lose_manager(desk);
}

/* The report comes in its place among the memos, so it tells who was there at that point. */
static void look(Desk *desk) {
    if (desk->looking || wall_seconds() - desk->looked < look_every) return;
    desk->looked = wall_seconds();
    desk->looking = orr_hla_list_members(desk->liaison.hla, desk->liaison.federation);
    if (!desk->looking && !liaison_fail(&desk->liaison)) lose_rti(desk);
}

/* Memos */

static void take_start(Desk *desk, const Memo *memo) {
    json_t *descriptions = json_loads(memo->content, 0, NULL);
    if (!desk_start(desk, descriptions, memo->detail)) desk->phase = FINISHED;
    json_decref(descriptions);
}

static void take_finish(Desk *desk, const Memo *memo) {
    if (*memo->federate || (memo->run > 0 && !desk->started)) return;
    OrrError error;
    orr_error_set(&error, desk->went ? ORR_ERROR_SYSTEM : ORR_ERROR_INPUT, (OrrPlace){0}, "%s",
                  memo->reason);
    keep_failure(desk, *memo->reason ? &error : NULL);
    desk->phase = FINISHED;
}

static void take_stop(Desk *desk, const Memo *memo) {
    OrrError error;
    orr_error_set(&error, ORR_ERROR_SYSTEM, (OrrPlace){0}, "%s", memo->reason);
    note_stop(desk, *memo->reason ? &error : NULL, desk->manages);
}

static void set_paused(Desk *desk, bool paused) {
    if (paused == desk->paused) return;
    desk->paused = paused;
    for (size_t i = 0; desk->started && i < desk->merger.count; i++)
        desk->attendance[i].paused = false;
    if (desk->manages) desk_send(desk, (Memo){paused ? MEMO_PAUSE : MEMO_RESUME});
}

static void take_order(Desk *desk, const Memo *memo) {
    if (memo->kind == MEMO_RUN && desk->phase == BETWEEN) {
        for (size_t i = 0; i < desk->merger.count; i++) desk->attendance[i].ready = false;
        desk->phase = PREPARING;
    }
    const Combiner *combiner = &desk->merger.combiner;
    if (memo->kind != MEMO_GO || desk->phase != PREPARING || combiner->failed ||
        combiner->head == combiner->study->job_count)
        return;
    merger_open(&desk->merger);
    desk->phase = RUNNING;
    desk->went = true;
}

static void take_report(Desk *desk, Share *share, const Memo *memo) {
    Attendance *attendance = &desk->attendance[share - desk->merger.shares];
    OrrError error;
    bool taken = true;
    if (memo->kind == MEMO_READY) attendance->ready = true;
    if (memo->kind == MEMO_HALT) merger_take_halt(&desk->merger, share, memo);
    if (memo->kind == MEMO_RESULT) {
        attendance->steered = memo->steered;
        taken = merger_take_result(&desk->merger, share, memo, &error);
    }
    if (memo->kind == MEMO_PROGRESS) {
        attendance->paused = memo->paused;
        taken = merger_take_progress(&desk->merger, share, memo, &error);
    }
    if (memo->kind == MEMO_LOG) {
        taken = journal_append(&attendance->log, memo->records.data, memo->records.size) ||
                fail_memory(&error);
    }
    if (taken) return;
    note_stop(desk, &error, true);
    merger_lose(&desk->merger, share);
}

/* A site says Hello only before it has heard Start, so this is another program under its name. */
static void take_late_hello(Desk *desk, const Share *share) {
    size_t site = (size_t)(share - desk->merger.shares);
    const json_t *description = json_array_get(desk->merger.joint.descriptions, site);
    if (!(desk->went || desk->attendance[site].ready) || is_foreign(description)) return;
    lose(desk, site);
    if (flag_in(description, "manages")) lose_manager(desk);
}

static void take_memo(Desk *desk, const Memo *memo) {
    if (memo->kind == MEMO_HELLO) gather_hello(desk, memo);
    if (memo->kind == MEMO_START && desk->phase == GATHERING) take_start(desk, memo);
    if (memo->kind == MEMO_FINISH) take_finish(desk, memo);
    if (memo->kind == MEMO_STOP && (desk->started || desk->manages)) take_stop(desk, memo);
    if (memo->kind == MEMO_QUERY && desk->manages) manager_answer(desk);
    if (memo->kind == MEMO_PAUSE || memo->kind == MEMO_RESUME)
        set_paused(desk, memo->kind == MEMO_PAUSE);
    if (!desk->started) return;
    if (!desk->manages) take_order(desk, memo);
    Share *share = merger_find(&desk->merger, memo->federate);
    if (share && memo->kind == MEMO_HELLO) take_late_hello(desk, share);
    if (share) take_report(desk, share, memo);
}

static void poll_caller(Desk *desk) {
    const OrrStudyOptions *options = &desk->study_options;
    Combiner *combiner = &desk->merger.combiner;
    if (desk->started) {
        combiner_poll(combiner, merger_progress(&desk->merger));
        if (combiner->failed || combiner->interrupted)
            desk_stop(desk, combiner->failed ? &combiner->error : NULL);
    } else if (options->on_progress &&
               !options->on_progress(options->user, &(OrrStudyProgress){1})) {
        desk_stop(desk, NULL);
    }
}

void desk_work(Desk *desk) {
    OrrHlaCallback callback;
    Memo memo;
    if (!liaison_next(&desk->liaison, SHORT_WAIT, &callback, &memo)) {
        bool malformed = desk->liaison.error.kind == ORR_ERROR_INPUT;
        if (malformed) note_stop(desk, &desk->liaison.error, true);
        if (!malformed) lose_rti(desk);
    } else if (memo.kind != MEMO_KIND_COUNT) {
        take_memo(desk, &memo);
    } else if (callback.kind == ORR_HLA_REPORT_MEMBERS) {
        take_members(desk, &callback);
    }
    if (desk->phase == RUNNING) {
        merger_settle(&desk->merger);
        if (!desk->merger.open) desk->phase = BETWEEN;
    }
    const char **caution = &desk->merger.joint.caution;
    if (*caution) desk_notify(desk, "warning: %s", *caution);
    *caution = NULL;
    if (desk->phase != FINISHED) poll_caller(desk);
    if (desk->phase == GATHERING) gather_on(desk);
    if (desk->manages) manager_conduct(desk);
    if (desk->orphaned && desk->phase != RUNNING) desk->phase = FINISHED;
    if (desk->phase != FINISHED) look(desk);
}

void desk_free(Desk *desk) {
    liaison_close(&desk->liaison);
    for (size_t i = 0; desk->attendance && i < desk->merger.count; i++)
        free(desk->attendance[i].log.items);
    free(desk->attendance);
    merger_free(&desk->merger);
    json_decref(desk->hellos);
    free(desk->missing);
}
