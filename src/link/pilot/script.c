#include "link/pilot/log.h"

#include "base/fail.h"
#include "base/phrase.h"
#include "base/suggest.h"
#include "base/unicode.h"

#include <errno.h>
#include <fcntl.h>
#include <openssl/evp.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MAX_LINE = 64 << 20 };

typedef enum Form { FORM_TEXT, FORM_WHOLE, FORM_LIST, FORM_TRUTH } Form;

typedef struct Member {
    const char *name; /* NULL ends a list of them */
    Form form;
} Member;

static const Member head_members[] = {
    {"format"}, {"version", FORM_WHOLE}, {"set", FORM_LIST},        {"until"},
    {"seed"},   {"replications"},        {"every_run", FORM_TRUTH}, {0}};

static const Member entry_members[] = {{"kind"},
                                       {"time", FORM_WHOLE},
                                       {"run", FORM_WHOLE},
                                       {"after", FORM_WHOLE},
                                       {"name"},
                                       {"with"},
                                       {"event"},
                                       {"payload"},
                                       {"digest"},
                                       {0}};

static OrrPlace place_of(const Script *script) {
    return (OrrPlace){script->path, script->line, script->line > 0};
}

static bool is_blank(char letter) { return letter && strchr(" \t\r\n", letter); }

static void pass_blanks(Script *script) {
    for (; script->offset < script->end && is_blank(script->bytes[script->offset]);
         script->offset++)
        script->line += script->bytes[script->offset] == '\n';
}

/* Into script->entry, which is NULL after the last line. */
static bool read_line(Script *script, OrrError *error) {
    script_put_down(script);
    pass_blanks(script);
    if (script->offset == script->end) return true;
    const char *line = script->bytes + script->offset;
    size_t length = script->end - script->offset;
    const char *end = memchr(line, '\n', length <= MAX_LINE ? length : MAX_LINE + 1);
    if (end) length = (size_t)(end - line);
    if (length > MAX_LINE) {
        return FAIL_INPUT(error, place_of(script),
                          "the line is longer than %d MiB; write one entry a line", MAX_LINE >> 20);
    }
    script->offset += length;
    json_error_t failure;
    script->entry = json_loadb(line, length, JSON_REJECT_DUPLICATES, &failure);
    return script->entry ||
           FAIL_INPUT(error, place_of(script),
                      "%s; each line of an input log is one JSON object in UTF-8", failure.text);
}

static bool check_member(const Script *script, const Member *members, const char *name,
                         const json_t *value, OrrError *error) {
    static const char *const forms[] = {"a text in double quotes",
                                        "a whole number without quotes, a point or a unit",
                                        "a list of texts", "true or false"};
    const Member *member = members;
    while (member->name && strcmp(member->name, name) != 0) member++;
    if (member->name) {
        bool fits[] = {json_is_string(value), json_is_integer(value), json_is_array(value),
                       json_is_boolean(value)};
        return fits[member->form] ||
               FAIL_INPUT(error, place_of(script), "`%s` must be %s", name, forms[member->form]);
    }
    Suggestion suggestion = {.wanted = name};
    for (; members->name; members++) suggestion_offer(&suggestion, members->name);
    return FAIL_INPUT(error, place_of(script), "%s is unknown; %s", phrase_quote(name).text,
                      suggestion_text(&suggestion));
}

/* A misspelt member would otherwise change the run without a word. */
static bool check_members(const Script *script, const Member *members, OrrError *error) {
    const char *name = NULL;
    json_t *value = NULL;
    json_object_foreach(script->entry, name, value) {
        if (!check_member(script, members, name, value, error)) return false;
    }
    return true;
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
    script->offset = utf8_mark_length(script->bytes, script->size);
    script->end = script->size;
    script->line = 1;
}

static const char *text_in_entry(const Script *script, const char *key) {
    return json_string_value(json_object_get(script->entry, key));
}

static bool check_version(const Script *script, OrrError *error) {
    const json_t *member = json_object_get(script->entry, "version");
    if (!check_member(script, head_members, "version", member, error)) return false;
    json_int_t version = json_integer_value(member);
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
    if (!check_version(script, error)) return false;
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
    script->part = json_incref(script->entry);
    Script start = *script;
    if (!pass_part(script, &end, error)) return false;
    script->end = end;
    script->offset = start.offset;
    script->line = start.line;
    return true;
}

static bool read_head(Script *script, OrrError *error) {
    if (is_utf16(script->bytes, script->size))
        return FAIL_INPUT(error, place_of(script), "it is UTF-16; save it as UTF-8");
    pass_blanks(script);
    bool is_json = script->offset < script->end && script->bytes[script->offset] == '{';
    if (is_json && !read_line(script, error)) return false;
    const char *format = is_json ? text_in_entry(script, "format") : NULL;
    if (!format || strcmp(format, LOG_FORMAT) != 0) {
        return FAIL_INPUT(error, place_of(script),
                          "this is not an input log or a save, whose first line begins as "
                          "{\"format\": \"" LOG_FORMAT "\", \"version\": %d}",
                          LOG_VERSION);
    }
    json_t *head = script->head = json_incref(script->entry);
    script->every_run = json_is_true(json_object_get(head, "every_run"));
    script->overrides.until = text_in_entry(script, "until");
    script->overrides.seed = text_in_entry(script, "seed");
    script->overrides.replications = text_in_entry(script, "replications");
    return check_version(script, error) && check_members(script, head_members, error) &&
           read_settings(script, json_object_get(head, "set"), error);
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
    if (json_unpack(line, "{ss}", "digest", &text) != 0) return false;
    char *end = NULL;
    entry->digest = strtoull(text, &end, 16);
    entry->after = entry->time;
    return *text && !*end;
}

static bool refuse_kind(const Script *script, const char *kind, OrrError *error) {
    Suggestion suggestion = {.wanted = kind};
    for (int i = ENTRY_COMMAND; i < ENTRY_KIND_COUNT; i++)
        suggestion_offer(&suggestion, entry_names[i]);
    return FAIL_INPUT(error, place_of(script), "there is no kind %s; %s", phrase_quote(kind).text,
                      suggestion_text(&suggestion));
}

bool script_read(Script *script, LogEntry *entry, OrrError *error) {
    *entry = (LogEntry){0};
    if (!read_line(script, error)) return false;
    if (!script->entry) return true;
    if (!check_members(script, entry_members, error)) return false;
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
    if (whole && entry->kind == ENTRY_KIND_COUNT) return refuse_kind(script, kind, error);
    return (whole && read_members(script, entry)) ||
           FAIL_INPUT(error, place_of(script),
                      "this entry is damaged; write one such as {\"kind\": \"command\", \"time\": "
                      "TICKS, \"name\": \"ship.redirect\", \"with\": \"{place: Tokyo}\"}");
}

static bool map_file(Script *script, int file) {
    struct stat status;
    if (fstat(file, &status) != 0) return false;
    errno = ESPIPE;
    if (status.st_size == 0) return !S_ISFIFO(status.st_mode);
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
        return FAIL_INPUT(
            error, place_of(script), "cannot read this log: %s%s",
            failure == ESPIPE ? "it is a pipe; save it in a file" : strerror(failure),
            folder ? "; a run that is paced, watched or linked leaves one in its results" : "");
    }
    return go_to_part(script, federate, error) && read_head(script, error) &&
           read_through(script, error);
}

static bool begin_own_log(Script *script, bool mapped, OrrError *error) {
    if (!mapped) {
        return orr_error_set(error, ORR_ERROR_SYSTEM, (OrrPlace){0},
                             "cannot read the log of the run's input: %s", strerror(errno));
    }
    go_to_start(script);
    bool read = read_head(script, error);
    script_put_down(script);
    return read;
}

bool script_from_log(Script *script, Log *log, OrrError *error) {
    return begin_own_log(script, fflush(log->file) == 0 && map_file(script, fileno(log->file)),
                         error);
}

bool script_from_bytes(Script *script, const char *bytes, size_t size, OrrError *error) {
    void *copy = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (copy != MAP_FAILED) *script = (Script){memcpy(copy, bytes, size), size};
    return begin_own_log(script, copy != MAP_FAILED, error);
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
    json_decref(script->part);
    free(script->settings);
    free(script->path);
    if (script->bytes) munmap((void *)script->bytes, script->size);
}
