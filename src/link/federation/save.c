#include "link/federation/save.h"

#include "base/fail.h"
#include "base/file.h"
#include "base/hash.h"
#include "link/federation/description.h"
#include "link/pilot/log.h"
#include "results/values.h"

#include <orrery/federation.h>

#include <errno.h>

static void write_line(FILE *file, json_t *json, json_t *more) {
    if (more) json = merge(json, json_incref(more));
    json_dumpf(json, file, JSON_COMPACT);
    fputc('\n', file);
    json_decref(json);
}

void save_write_head(FILE *file, const char *federation, json_t *more) {
    json_t *json = json_pack("{ss si}", "format", FEDERATION_LOG_FORMAT, "version", LOG_VERSION);
    write_line(file, put(json, "federation", text_json(federation)), more);
}

void save_write_part(FILE *file, const char *federate, json_t *more, const Journal *log) {
    write_line(file, put(json_object(), "federate", text_json(federate)), more);
    if (log->count) fwrite(log->items, 1, log->count, file);
}

static bool check_scenario(const char *save, const json_t *part, OrrError *error) {
    const char *path = text_in(part, "scenario");
    size_t size = 0;
    char *bytes = file_read(path, &size);
    const char *fault = bytes ? "it has changed" : strerror(errno);
    bool same = bytes && hash_bytes(bytes, size) == (uint64_t)integer_in(part, "hash");
    free(bytes);
    return same || FAIL_INPUT(error, ((OrrPlace){save, 2, 1}),
                              "cannot use the scenario '%s': %s; this line holds its text as it "
                              "was, and `orrery federation run FILE --replay SAVE` takes any file",
                              path, fault);
}

char *orr_federation_saved_scenario(const char *path, OrrError *error) {
    Script script = {0};
    bool usable = script_open(&script, path, "", error) &&
                  (*text_in(script.part, "scenario") ||
                   FAIL_INPUT(error, (OrrPlace){path},
                              "this is not a saved federation; give a file that `orrery federation "
                              "save` has written")) &&
                  check_scenario(path, script.part, error);
    char *scenario = usable ? strdup(text_in(script.part, "scenario")) : NULL;
    if (usable && !scenario) fail_memory(error);
    script_close(&script);
    return scenario;
}
