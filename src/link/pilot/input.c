/* Input from outside: from peers into the run and the log, and from a log into the run. */
#include "base/fail.h"
#include "link/pilot/pilot.h"
#include "scenario/document.h"

#include <orrery/site.h>

#include <inttypes.h>

/* Entries that are given to a run ahead of their time. */
enum { FED_AT_ONCE = 1024, LONGEST_FIELDS = 64 * 1024 };

static bool inject_command(OrrRun *run, const LogEntry *entry, OrrError *error) {
    const char *fields = entry->detail;
    if (fields && strlen(fields) > LONGEST_FIELDS)
        return FAIL_INPUT(error, (OrrPlace){0}, "a command's fields may take 64 KiB, and no more");
    Region region = {0};
    const OrrValue *with = fields ? document_parse(&region, fields, NULL, false, error) : NULL;
    bool blank = with && with->kind == ORR_VALUE_TEXT && !*with->text;
    bool injected = (with || !fields) &&
                    orr_run_command(run, entry->name, blank ? NULL : with, entry->time, error);
    region_free(&region);
    return injected;
}

static bool inject(const OrrVoyage *voyage, const LogEntry *entry, OrrError *error) {
    if (entry->kind == ENTRY_COMMAND) return inject_command(voyage->run, entry, error);
    OrrPort port;
    return orr_model_find_port(voyage->model, entry->name, entry->detail, &port, error) &&
           orr_run_inject(voyage->run, port, entry->time, entry->payload, entry->size, error);
}

/* A run that cannot be repeated does not go on. */
static void note(Flight *flight, LogEntry entry) {
    OrrError error;
    entry.run = flight->voyage.number;
    entry.after = flight->time;
    if (!log_add(&flight->pilot->log, &entry, &error)) orr_pilot_fail(flight->pilot, &error);
}

static bool give(Flight *flight, LogEntry entry, OrrError *error) {
    if (!inject(&flight->voyage, &entry, error)) return false;
    if (!flight->attended) return true;
    note(flight, entry);
    pthread_mutex_lock(&flight->pilot->lock);
    flight->pilot->status.inputs++;
    pthread_mutex_unlock(&flight->pilot->lock);
    return true;
}

OrrTime orr_pilot_next_tick(const OrrPilot *pilot) {
    const Flight *flight = pilot->flight;
    return flight->time < flight->closed ? flight->closed : flight->time + 1;
}

static bool take_from_peer(OrrPilot *pilot, LogEntry entry, OrrError *error) {
    Flight *flight = pilot->flight;
    OrrPlace nowhere = {0};
    if (!flight || orr_run_has_ended(flight->voyage.run))
        return FAIL_INPUT(error, nowhere, "the run has ended, and takes no more input");
    if (flight->script)
        return FAIL_INPUT(error, nowhere, "the run repeats a log, and takes no other input");
    OrrTime earliest = orr_pilot_next_tick(pilot);
    if (entry.time == ORR_NEXT_TICK) entry.time = earliest;
    if (entry.time < earliest) {
        double seconds = (double)earliest / orr_model_ticks_per_second(flight->voyage.model);
        return FAIL_INPUT(error, nowhere, "that time has passed; give %s or later",
                          orr_quantity_text(seconds, "s").text);
    }
    return give(flight, entry, error);
}

void orr_pilot_close_input(OrrPilot *pilot, OrrTime before) {
    if (pilot->flight) pilot->flight->closed = before;
}

bool orr_pilot_command(OrrPilot *pilot, const char *command, const char *with, OrrTime time,
                       OrrError *error) {
    if (pilot->hurries) {
        return FAIL_INPUT(error, (OrrPlace){0},
                          "this run is being made again, and must go as it did; wait for the next");
    }
    LogEntry entry = {ENTRY_COMMAND, .time = time, .name = command, .detail = with};
    return take_from_peer(pilot, entry, error);
}

bool orr_pilot_input(OrrPilot *pilot, const char *component, const char *event, const void *payload,
                     size_t size, OrrTime time, OrrError *error) {
    LogEntry entry = {ENTRY_EVENT, 0, 0, time, component, event, payload, size};
    return take_from_peer(pilot, entry, error);
}

bool orr_pilot_save(OrrPilot *pilot, FILE *file, OrrError *error) {
    const Flight *flight = pilot->flight;
    if (!flight && pilot->steering.every_run && !orr_pilot_status(pilot).replaying) {
        LogEntry mark = {ENTRY_SAVED, pilot->last_run + 1, .time = -1};
        return log_copy(&pilot->log, file, &mark, error);
    }
    if (!flight || flight->script)
        return FAIL_INPUT(error, (OrrPlace){0},
                          "a run that has ended or is replayed cannot be saved");
    LogEntry mark = {ENTRY_SAVED, flight->voyage.number, .time = flight->time,
                     .digest = orr_run_digest(flight->voyage.run)};
    return log_copy(&pilot->log, file, &mark, error);
}

/* Replaying */

/* A variant that cannot take the first run's input fails alone, like one whose model does. */
static void abandon_script(Flight *flight, const OrrError *reason) {
    if (flight->attended) {
        orr_pilot_fail(flight->pilot, reason);
    } else {
        orr_run_halt_at(flight->voyage.run, &(OrrKey){flight->time + 1}, reason);
    }
    flight->next = (LogEntry){0};
}

/* A log of every run is read once, from start to end; runs that it lacks get no input. */
static void read_next(Flight *flight) {
    Script *script = flight->script;
    Script before = *script;
    OrrError error;
    do {
        if (!script_read(script, &flight->next, &error)) abandon_script(flight, &error);
    } while (flight->next.kind != ENTRY_NONE && flight->next.kind != ENTRY_SAVED &&
             script->every_run && flight->next.run < flight->voyage.number);
    if (!script->every_run || flight->next.run == flight->voyage.number) return;
    if (flight->next.kind == ENTRY_SAVED && flight->next.run < flight->voyage.number) {
        flight->next.time = -1;
        return;
    }
    flight->next = (LogEntry){0};
    script->offset = before.offset;
    script->line = before.line;
}

void begin_script(Flight *flight, Script *script) {
    flight->script = script;
    read_next(flight);
}

OrrTime feed_from_script(Flight *flight) {
    const LogEntry *next = &flight->next;
    bool due = next->after <= flight->time;
    for (int fed = 0; next->kind == ENTRY_COMMAND || next->kind == ENTRY_EVENT; fed++) {
        if (!due || (fed >= FED_AT_ONCE && next->after > flight->time)) return next->after;
        OrrError error;
        if (give(flight, *next, &error)) {
            read_next(flight);
            continue;
        }
        const Script *script = flight->script;
        orr_error_set(&error, error.kind,
                      (OrrPlace){script->path, script->path ? script->line : 0, 1},
                      "cannot repeat this input in run %" PRIu64 " of the study: %s",
                      flight->voyage.number + 1, error.message);
        abandon_script(flight, &error);
    }
    return next->kind > ENTRY_FINISHED ? next->time : ORR_NEVER;
}

static bool compare_digests(const Script *script, uint64_t digest, uint64_t logged,
                            OrrError *error) {
    return digest == logged ||
           FAIL_INPUT(error, ((OrrPlace){script->path, script->line, 1}),
                      "the run has the digest %016" PRIx64 ", and had %016" PRIx64
                      " when this log was made; use the same scenario, options and release",
                      digest, logged);
}

static void check_digest(Flight *flight, uint64_t digest) {
    OrrError error;
    if (!compare_digests(flight->script, digest, flight->next.digest, &error))
        orr_pilot_fail(flight->pilot, &error);
}

bool meet_end_of_script(Flight *flight) {
    if (flight->next.kind != ENTRY_SAVED) {
        flight->ending = flight->next.kind;
        return false;
    }
    if (flight->next.time >= 0) check_digest(flight, orr_run_digest(flight->voyage.run));
    flight->next = (LogEntry){0};
    flight->script = NULL;
    pthread_mutex_lock(&flight->pilot->lock);
    flight->pilot->status.replaying = false;
    flight->pilot->orders.changed = true;
    pthread_mutex_unlock(&flight->pilot->lock);
    return true;
}

/* A site may make a run twice, in the log or now, and only the last attempts must agree. */
static void check_attempt(Flight *flight, uint64_t digest) {
    OrrPilot *pilot = flight->pilot;
    Script *script = flight->script;
    Script before = *script;
    for (; flight->next.kind != ENTRY_NONE && flight->next.kind != ENTRY_SAVED; read_next(flight)) {
        if (flight->next.kind >= ENTRY_FINISHED) pilot->logged_end = flight->next;
        before = *script;
    }
    script->offset = before.offset;
    script->line = before.line;
    pilot->mismatch.kind = ORR_ERROR_NONE;
    if (pilot->logged_end.kind != ENTRY_NONE && pilot->logged_end.run == flight->voyage.number)
        compare_digests(script, digest, pilot->logged_end.digest, &pilot->mismatch);
}

void log_end(Flight *flight, const OrrResult *result) {
    EntryKind ending = flight->ending;
    if (result->ending == ORR_ENDED_INTERRUPTED) ending = ENTRY_INTERRUPTED;
    note(flight, (LogEntry){ending, .time = flight->time, .digest = result->digest});
    bool cut_short = ending == ENTRY_INTERRUPTED && flight->next.time != flight->time;
    if (!flight->script || cut_short) return;
    while (flight->next.kind == ENTRY_COMMAND || flight->next.kind == ENTRY_EVENT)
        read_next(flight);
    if (flight->script->every_run && flight->next.kind != ENTRY_SAVED) {
        check_attempt(flight, result->digest);
    } else if (flight->next.kind != ENTRY_NONE) {
        check_digest(flight, result->digest);
    }
}
