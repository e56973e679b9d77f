/* What sites must have in common. */
#include "link/crossing/crossing.h"

#include "base/fail.h"
#include "base/hash.h"
#include "base/number.h"
#include "base/phrase.h"
#include "base/values.h"
#include "kernel/model.h"
#include "scenario/scenario.h"
#include "scenario/tree.h"
#include "sync/transport.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

/* Only Orrery states it, and Orrery states everything. */
#define COMPLETE "Orrery's wire form"
#define MATHS "maths library"
#define SERVICE "the site of the service "

enum { WIRE_VERSION = 1, MOST_DIFFERENCES = 5 };

typedef struct Statement {
    FILE *out;
    Region region;
    bool failed;
} Statement;

ORR_PRINTF(3, 4)
static void state(Statement *statement, const char *value, const char *format, ...) {
    char subject[512];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(subject, sizeof subject, format, arguments);
    va_end(arguments);
    for (char *colon = subject; (colon = strchr(colon, ':'));) *colon = ';';
    char *line = value ? region_join(&statement->region, subject, ": ", value) : NULL;
    statement->failed |= !line;
    if (line) fprintf(statement->out, "%s\n", phrase_flatten(line));
}

static const char *format(Statement *statement, const OrrValue *value) {
    return tree_format(&statement->region, value);
}

static Phrase show_hash(uint64_t hash) { return phrase_format("#%016" PRIx64, hash); }

static void state_each(Statement *statement, const char *kind, const OrrValue *map) {
    for (size_t i = 0; map && map->kind == ORR_VALUE_MAP && i < map->count; i++)
        state(statement, format(statement, map->pairs[i].value), "%s %s", kind, map->pairs[i].key);
}

static void state_key(Statement *statement, const OrrValue *map, const char *key) {
    const OrrValue *value = tree_section(map, key);
    if (value) state(statement, format(statement, value), "%s", key);
}

static void state_ticks(Statement *statement, const char *subject, OrrTime time) {
    state(statement, time == ORR_NEVER ? "none" : phrase_format("%" PRId64 " ticks", time).text,
          "%s", subject);
}

static void state_clock(Statement *statement, const OrrModel *model) {
    char number[NUMBER_TEXT_SIZE];
    state(statement, number_format(number, sizeof number, model->ticks_per_second, 17),
          "resolution, in ticks a second");
    char start[ORR_INSTANT_SIZE];
    state(statement, orr_format_instant(&model->epoch, 0, start, sizeof start), "start");
    state_ticks(statement, "until", model->until);
    state_ticks(statement, "warmup", model->warmup);
}

static bool is_run_option(const Path *path) {
    return path->count == 1 && !is_service_field(path->name);
}

static void state_study(Statement *statement, const OrrScenario *scenario) {
    const OrrVariant *base = &scenario->base;
    state(statement, phrase_format("%" PRIu64, base->seed).text, "seed");
    state(statement,
          phrase_format("%s%u", base->auto_replications ? "auto, up to " : "", base->replications)
              .text,
          "replications");
    for (size_t i = 0; i < scenario->settings.count; i++) {
        const Setting *setting = &scenario->settings.items[i];
        bool is_last = !is_run_option(&setting->path);
        for (size_t j = i + 1; is_last && j < scenario->settings.count; j++)
            is_last = strcmp(scenario->settings.items[j].path.name, setting->path.name) != 0;
        if (is_last)
            state(statement, format(statement, setting->value), "--set %s", setting->path.name);
    }
    state_each(statement, "parameter", tree_section(scenario->written, "parameters"));
    const OrrValue *variants = tree_section(scenario->written, "variants");
    for (size_t i = 0; variants && i < variants->count; i++) {
        OrrValue named = {ORR_VALUE_MAP, .count = 1, .pairs = &variants->pairs[i]};
        state(statement, format(statement, &named), "variant %zu", i + 1);
    }
    static const char *const keys[] = {"sweep", "schedule", "require", "minimize", "record"};
    for (size_t i = 0; i < COUNT_OF(keys); i++) state_key(statement, scenario->written, keys[i]);
    ServiceFields fields = service_fields();
    for (size_t i = 0; i < fields.count; i++)
        state_key(statement, scenario->written, fields.items[i]->name);
}

static void state_sites(Statement *statement, const OrrScenario *scenario, const OrrModel *model) {
    const Sites *sites = &scenario->sites;
    state(statement, sites->public.name, "federation");
    state_key(statement, sites->section, "version");
    state_each(statement, "link", sites->links);
    state_each(statement, "terms of the kind", tree_section(sites->section, "terms"));
    state_each(statement, "federate", tree_section(sites->section, "federates"));
    for (size_t i = 0; i < model->group_count; i++) {
        const Group *group = &model->groups[i];
        if (group->service && sites->links) {
            state(statement, group->host->name, SERVICE "%s", group->name);
            continue;
        }
        Phrase count = phrase_format("[%u]", group->count);
        state(statement, phrase_format("%s%s", group->name, group->counted ? count.text : "").text,
              "entity %zu", i + 1);
    }
}

static void state_file(Statement *statement, size_t number, const OrrFile *file) {
    state(statement, show_hash(file->hash).text, "file %zu, %s", number, basename(file->path));
}

static void state_hashed(Statement *statement, const OrrValue *value, const char *name) {
    const char *text = format(statement, value);
    state(statement, text ? show_hash(hash_text(text)).text : NULL, "the definition of %s", name);
}

/* Without links every site builds the whole model, and numbers in it cross as they are. */
static void state_whole(Statement *statement, const OrrScenario *scenario, const OrrModel *model) {
    state(statement, ORRERY_VERSION, "Orrery's version");
    const OrrValue *entities = tree_section(scenario->root, "entities");
    for (size_t i = 0; entities && entities->kind == ORR_VALUE_MAP && i < entities->count; i++)
        state_hashed(statement, entities->pairs[i].value, entities->pairs[i].key);
    const OrrValue *schedule = tree_section(scenario->root, "schedule");
    if (schedule) state_hashed(statement, schedule, "all files' schedules");
    const OrrValue *parameters = tree_section(scenario->root, "parameters");
    const OrrValue *own = tree_section(scenario->written, "parameters");
    for (size_t i = own ? own->count : 0; parameters && i < parameters->count; i++)
        state(statement, format(statement, parameters->pairs[i].value), "parameter %s",
              parameters->pairs[i].key);
    size_t number = 0;
    for (size_t i = scenario->first_source; i < scenario->files.count; i++)
        state_file(statement, ++number, &scenario->files.items[i]);
    for (size_t i = 0; i < model->files.count; i++)
        state_file(statement, ++number, &model->files.items[i]);
}

char *agreement_write(const OrrScenario *scenario, const OrrModel *model, OrrError *error) {
    char *text = NULL;
    size_t size;
    Statement statement = {open_memstream(&text, &size)};
    if (!statement.out) return fail_memory(error), NULL;
    state(&statement, phrase_format("%d", WIRE_VERSION).text, COMPLETE);
    state_sites(&statement, scenario, model);
    state_clock(&statement, model);
    state_study(&statement, scenario);
    if (!scenario->sites.links) state_whole(&statement, scenario, model);
    state(&statement, show_hash(maths_fingerprint()).text, MATHS);
    region_free(&statement.region);
    if (fclose(statement.out) == 0 && !statement.failed) return text;
    free(text);
    return fail_memory(error), NULL;
}

/* Comparing */

typedef struct Side {
    const char *name;
    Map values;
    ARRAY(const char *) subjects;
} Side;

static bool read_side(Side *side, Region *region, const char *text) {
    char *rest = region_format(region, "%s", text ? text : "");
    if (!rest) return false;
    while (rest) {
        char *subject = strsep(&rest, "\r\n");
        char *joint = strstr(subject, ": ");
        if (!joint) continue;
        *joint = 0;
        bool added;
        MapEntry *entry = map_insert(&side->values, subject, &added);
        if (!entry || (added && !ARRAY_PUSH(&side->subjects, subject))) return false;
        entry->pointer = joint + 2;
    }
    return true;
}

static const char *value_of(const Side *side, const char *subject) {
    const MapEntry *entry = map_find(&side->values, subject);
    return entry ? entry->pointer : NULL;
}

static bool is_service(const char *subject) {
    return strncmp(subject, SERVICE, strlen(SERVICE)) == 0;
}

static bool differs(const Side sides[2], const char *subject) {
    const char *one = value_of(&sides[0], subject);
    const char *other = value_of(&sides[1], subject);
    if (strcmp(subject, MATHS) == 0) return false;
    if (one && other) return strcmp(one, other) != 0;
    return !is_service(subject) && value_of(&sides[0], COMPLETE) && value_of(&sides[1], COMPLETE);
}

static Phrase show(const char *value) {
    return value ? phrase_quote(value) : phrase_format("not given");
}

static void describe(FILE *out, const Side sides[2], const char *subject) {
    const char *one = value_of(&sides[0], subject);
    const char *other = value_of(&sides[1], subject);
    Phrase flat = phrase_format("%s", subject);
    phrase_flatten(flat.text);
    if (is_service(subject))
        fprintf(out, "both need the service '%s', which they can share only without 'links'",
                flat.text + strlen(SERVICE));
    else if (one && other && *one == '#' && *other == '#')
        fprintf(out, "%s differs", flat.text);
    else
        fprintf(out, "%s is %s for %s, and %s for %s", flat.text, show(one).text, sides[0].name,
                show(other).text, sides[1].name);
}

static bool compare(const Side sides[2], OrrError *error) {
    char text[sizeof error->message - 400] = "";
    FILE *out = fmemopen(text, sizeof text - 1, "w");
    if (!out) return fail_memory(error);
    size_t count = 0;
    for (const Side *side = sides; side < sides + 2; side++) {
        for (size_t i = 0; i < side->subjects.count; i++) {
            const char *subject = side->subjects.items[i];
            bool is_new = side == sides || !value_of(sides, subject);
            if (!is_new || !differs(sides, subject) || ++count > MOST_DIFFERENCES) continue;
            if (count > 1) fputs("; ", out);
            describe(out, sides, subject);
        }
    }
    if (count > MOST_DIFFERENCES) fprintf(out, "; and %zu more", count - MOST_DIFFERENCES);
    fclose(out);
    return count == 0 ||
           FAIL_INPUT(error, (OrrPlace){0},
                      "%s and %s do not run the same scenario: %s; give both the same file and "
                      "options",
                      sides[0].name, sides[1].name, text);
}

bool agreement_check(const char *one, const char *one_name, const char *other,
                     const char *other_name, OrrError *error) {
    Region region = {0};
    Side sides[2] = {{one_name}, {other_name}};
    bool agree = read_side(&sides[0], &region, one) && read_side(&sides[1], &region, other)
                     ? compare(sides, error)
                     : fail_memory(error);
    for (Side *side = sides; side < sides + 2; side++) {
        map_free(&side->values);
        free(side->subjects.items);
    }
    region_free(&region);
    return agree;
}

bool agreement_has_same_maths(const char *one, const char *other) {
    const char *first = strstr(one, "\n" MATHS ": ");
    const char *second = strstr(other, "\n" MATHS ": ");
    return !first || !second || strncmp(first, second, strcspn(first + 1, "\n") + 1) == 0;
}
