#include "link/pilot/log.h"

#include "base/fail.h"

#include <errno.h>
#include <inttypes.h>
#include <openssl/evp.h>
#include <string.h>

const char *const entry_names[ENTRY_KIND_COUNT] = {"",        "command",     "event", "finished",
                                                   "stopped", "interrupted", "saved"};

static bool fail_writing(OrrError *error) {
    return orr_error_set(error, ORR_ERROR_SYSTEM, (OrrPlace){0},
                         "cannot write the log of the run's input: %s", strerror(errno));
}

static bool write_json(FILE *file, json_t *value) {
    bool written = value && json_dumpf(value, file, JSON_ENCODE_ANY) == 0;
    json_decref(value);
    return written;
}

static bool write_head(const Log *log, FILE *file) {
    const OrrScenarioOptions *overrides = log->overrides;
    json_t *settings = json_array();
    for (size_t i = 0; i < overrides->setting_count; i++)
        json_array_append_new(settings, json_string(overrides->settings[i]));
    json_t *head =
        json_pack("{ss si so ss* ss* ss* sb}", "format", LOG_FORMAT, "version", LOG_VERSION, "set",
                  settings, "until", overrides->until, "seed", overrides->seed, "replications",
                  overrides->replications, "every_run", log->every_run);
    return write_json(file, head) && fputc('\n', file) != EOF;
}

static void write_base64(FILE *file, const unsigned char *bytes, size_t size) {
    enum { PIECE = 3 * 256 };
    unsigned char text[PIECE / 3 * 4 + 1];
    for (size_t at = 0; at < size; at += PIECE) {
        int length =
            EVP_EncodeBlock(text, bytes + at, (int)(size - at < PIECE ? size - at : PIECE));
        fwrite(text, 1, (size_t)length, file);
    }
}

/* The names have been found in the model, so they need no escapes. */
static bool write_entry(const Log *log, FILE *file, const LogEntry *entry) {
    fprintf(file, "{\"kind\": \"%s\", \"time\": %" PRId64, entry_names[entry->kind], entry->time);
    if (log->every_run) fprintf(file, ", \"run\": %" PRIu64, entry->run);
    if (entry->kind > ENTRY_EVENT) {
        fprintf(file, ", \"digest\": \"%016" PRIx64 "\"", entry->digest);
    } else {
        if (entry->after != entry->time - 1) fprintf(file, ", \"after\": %" PRId64, entry->after);
        fprintf(file, ", \"name\": \"%s\"", entry->name);
    }
    if (entry->kind == ENTRY_EVENT) {
        fprintf(file, ", \"event\": \"%s\", \"payload\": \"", entry->detail);
        write_base64(file, entry->payload, entry->size);
        fputc('"', file);
    } else if (entry->detail) {
        fputs(", \"with\": ", file);
        if (!write_json(file, json_string(entry->detail))) return false;
    }
    fputs("}\n", file);
    return !ferror(file);
}

bool log_add(Log *log, const LogEntry *entry, OrrError *error) {
    if (!log->file) {
        log->file = tmpfile();
        if (!log->file || !write_head(log, log->file)) return fail_writing(error);
    }
    log->has_input |= entry->kind <= ENTRY_EVENT || entry->kind == ENTRY_STOPPED;
    return write_entry(log, log->file, entry) || fail_writing(error);
}

static bool copy_entries(FILE *from, FILE *to) {
    if (fseek(from, 0, SEEK_SET) != 0) return false;
    char block[BUFSIZ];
    for (size_t size; (size = fread(block, 1, sizeof block, from)) > 0;) fwrite(block, 1, size, to);
    return !ferror(from) && fseek(from, 0, SEEK_END) == 0;
}

bool log_copy(Log *log, FILE *to, const LogEntry *last, OrrError *error) {
    bool written = (log->file ? copy_entries(log->file, to) : write_head(log, to)) &&
                   (!last || write_entry(log, to, last));
    return (written && fflush(to) == 0 && !ferror(to)) || fail_writing(error);
}
