#include "link/pilot/log.h"

#include "base/fail.h"

#include <errno.h>
#include <fcntl.h>
#include <openssl/evp.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

static OrrPlace place_of(const Script *script) {
    return (OrrPlace){script->path, script->line, script->line > 0};
}

static bool is_blank(char letter) { return letter && strchr(" \t\r\n", letter); }

/* Into script->entry, which is NULL after the last line. */
static bool read_line(Script *script, OrrError *error) {
    script_put_down(script);
    for (; script->offset < script->end && is_blank(script->bytes[script->offset]);
         script->offset++)
        script->line += script->bytes[script->offset] == '\n';
    if (script->offset == script->end) return true;
    const char *line = script->bytes + script->offset;
    const char *end = memchr(line, '\n', script->end - script->offset);
    size_t length = end ? (size_t)(end - line) : script->end - script->offset;
    script->offset += length;
    json_error_t failure;
    script->entry = json_loadb(line, length, JSON_REJECT_DUPLICATES, &failure);
    return script->entry ||
           FAIL_INPUT(error, place_of(script), "%s; each line of an input log is one JSON object",
                      failure.text);
}

static bool read_settings(Script *script, json_t *settings, OrrError *error) {
    size_t count = json_array_size(settings);
    script->settings = calloc(count + 1, sizeof *script->settings);
    if (!script->settings) return fail_memory(error);
    for (size_t i = 0; i < count; i++) {
        script->settings[i] = json_string_value(json_array_get(settings, i));
        if (!script->settings[i])
            return FAIL_INPUT(error, place_of(script), "`set` holds something other than texts");
    }
    script->overrides.settings = script->settings;
    script->overrides.setting_count = count;
    return true;
}

static void go_to_start(Script *script) {
    bool marked = script->size >= 3 && memcmp(script->bytes, "\xEF\xBB\xBF", 3) == 0;
    script->offset = marked ? 3 : 0;
    script->end = script->size;
    script->line = 1;
}

static const char *text_in_entry(const Script *script, const char *key) {
    return json_string_value(json_object_get(script->entry, key));
}

static bool check_version(const Script *script, json_int_t version, OrrError *error) {
    return version == LOG_VERSION ||
           FAIL_INPUT(error, place_of(script),
                      "this log has version %lld, and this release reads %d; use a newer one",
                      version, LOG_VERSION);
}

/* Reads up to and including the next line that names a federate. `start` is where that began. */
static bool pass_part(Script *script, size_t *start, OrrError *error) {
    do {
        *start = script->offset;
        if (!read_line(script, error)) return false;
    } while (script->entry && !text_in_entry(script, "federate"));
    return true;
}

/* Leaves any other log at its start. */
static bool go_to_part(Script *script, const char *federate, OrrError *error) {
    go_to_start(script);
    const char *format = read_line(script, error) ? text_in_entry(script, "format") : NULL;
    if (!format || strcmp(format, FEDERATION_LOG_FORMAT) != 0) {
        go_to_start(script);
        return true;
    }
    if (!check_version(script, json_integer_value(json_object_get(script->entry, "version")),
                       error))
        return false;
    if (!federate) {
        return FAIL_INPUT(error, place_of(script),
                          "this is the log of a federation; give it to `orrery federation run`, "
                          "or to each site");
    }
    size_t end = 0;
    do {
        if (!pass_part(script, &end, error)) return false;
        if (!script->entry) {
            return FAIL_INPUT(error, (OrrPlace){script->path},
                              "this log has no part for the federate '%.200s'; divide the entities "
                              "as when it was made",
                              federate);
        }
    } while (*federate && strcmp(text_in_entry(script, "federate"), federate) != 0);
    Script start = *script;
    if (!pass_part(script, &end, error)) return false;
    script->end = end;
    script->offset = start.offset;
    script->line = start.line;
    return true;
}

static bool read_head(Script *script, OrrError *error) {
    const char *format = "";
    int version = 0;
    int every_run = 0;
    json_t *settings = NULL;
    OrrScenarioOptions *overrides = &script->overrides;
    if (!read_line(script, error) ||
        json_unpack(script->entry, "{ss si s?o s?s s?s s?s s?b}", "format", &format, "version",
                    &version, "set", &settings, "until", &overrides->until, "seed",
                    &overrides->seed, "replications", &overrides->replications, "every_run",
                    &every_run) != 0 ||
        strcmp(format, LOG_FORMAT) != 0) {
        return FAIL_INPUT(error, place_of(script),
                          "this is not an input log; give a results folder or its inputs.jsonl");
    }
    script->head = json_incref(script->entry);
    script->every_run = every_run;
    return check_version(script, version, error) && read_settings(script, settings, error);
}

static bool decode_payload(Script *script, const char *text, size_t length, LogEntry *entry) {
    script->payload = length < INT32_MAX ? malloc(length / 4 * 3 + 3) : NULL;
    if (!script->payload || length % 4 != 0) return false;
    int size = EVP_DecodeBlock(script->payload, (const unsigned char *)text, (int)length);
    if (size < 0) return false;
    entry->payload = script->payload;
    entry->size = (size_t)size;
    for (size_t i = 1; size > 0 && i <= 2 && text[length - i] == '='; i++) entry->size--;
    return true;
}

static bool read_members(Script *script, LogEntry *entry) {
    json_t *line = script->entry;
    const char *text = NULL;
    size_t length = 0;
    if (entry->kind == ENTRY_COMMAND)
        return json_unpack(line, "{ss s?s}", "name", &entry->name, "with", &entry->detail) == 0;
    if (entry->kind == ENTRY_EVENT) {
        return json_unpack(line, "{ss ss ss%}", "name", &entry->name, "event", &entry->detail,
                           "payload", &text, &length) == 0 &&
               decode_payload(script, text, length, entry);
    }
    if (entry->kind == ENTRY_KIND_COUNT || json_unpack(line, "{ss}", "digest", &text) != 0)
        return false;
    char *end = NULL;
    entry->digest = strtoull(text, &end, 16);
    entry->after = entry->time;
    return *text && !*end;
}

bool script_read(Script *script, LogEntry *entry, OrrError *error) {
    *entry = (LogEntry){0};
    if (!read_line(script, error)) return false;
    if (!script->entry) return true;
    const char *kind = "";
    json_int_t time = 0;
    json_int_t run = 0;
    json_int_t after = INT64_MIN;
    bool whole = json_unpack(script->entry, "{ss sI s?I s?I}", "kind", &kind, "time", &time, "run",
                             &run, "after", &after) == 0 &&
                 time >= -1 && run >= 0;
    *entry = (LogEntry){ENTRY_COMMAND, (uint64_t)run, after, time};
    if (whole && (after < -1 || after >= time)) entry->after = time - 1;
    while (entry->kind < ENTRY_KIND_COUNT && strcmp(entry_names[entry->kind], kind) != 0)
        entry->kind++;
    return (whole && read_members(script, entry)) ||
           FAIL_INPUT(error, place_of(script),
                      "this entry is damaged; write one such as {\"kind\": \"command\", \"time\": "
                      "TICKS, \"name\": \"ship.redirect\", \"with\": \"{place: Tokyo}\"}");
}

static bool map_file(Script *script, int file) {
    struct stat status;
    if (fstat(file, &status) != 0) return false;
    if (status.st_size == 0) return true;
    void *bytes = mmap(NULL, (size_t)status.st_size, PROT_READ, MAP_PRIVATE, file, 0);
    if (bytes == MAP_FAILED) return false;
    script->bytes = bytes;
    script->size = (size_t)status.st_size;
    return true;
}

/* A damaged log is refused before anything runs. */
static bool read_through(Script *script, OrrError *error) {
    script_put_down(script);
    Script copy = *script;
    LogEntry entry;
    bool read;
    while ((read = script_read(&copy, &entry, error)) && entry.kind != ENTRY_NONE)
        script->is_save = entry.kind == ENTRY_SAVED;
    script_put_down(&copy);
    return read;
}

bool script_open(Script *script, const char *path, const char *federate, OrrError *error) {
    struct stat status;
    bool folder = stat(path, &status) == 0 && S_ISDIR(status.st_mode);
    if (asprintf(&script->path, "%s%s", path, folder ? "/inputs.jsonl" : "") < 0) {
        script->path = NULL;
        return fail_memory(error);
    }
    int file = open(script->path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    bool mapped = file >= 0 && map_file(script, file);
    int failure = errno;
    if (file >= 0) close(file);
    if (!mapped) {
        return FAIL_INPUT(error, place_of(script),
                          "cannot read this log: %s; a run that is paced, watched or linked leaves "
                          "one in its results",
                          strerror(failure));
    }
    return go_to_part(script, federate, error) && read_head(script, error) &&
           read_through(script, error);
}

bool script_from_log(Script *script, Log *log, OrrError *error) {
    if (fflush(log->file) != 0 || !map_file(script, fileno(log->file))) {
        return orr_error_set(error, ORR_ERROR_SYSTEM, (OrrPlace){0},
                             "cannot read the log of the run's input: %s", strerror(errno));
    }
    go_to_start(script);
    bool read = read_head(script, error);
    script_put_down(script);
    return read;
}

void script_put_down(Script *script) {
    json_decref(script->entry);
    free(script->payload);
    script->entry = NULL;
    script->payload = NULL;
}

void script_close(Script *script) {
    script_put_down(script);
    json_decref(script->head);
    free(script->settings);
    free(script->path);
    if (script->bytes) munmap((void *)script->bytes, script->size);
}
