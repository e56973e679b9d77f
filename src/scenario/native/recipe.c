#include "base/fail.h"
#include "base/paths.h"
#include "base/values.h"
#include "scenario/native/native.h"
#include "scenario/tree.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

enum { MAX_ENTRIES = 1000 };

typedef struct Reading {
    Region *region;
    OrrError *error;
} Reading;

const char *const recipe_keys[] = {"sources",         "include_folders", "libraries",
                                   "library_folders", "trusted_calls",   NULL};

static const char *beside_scenario(const Reading *reading, const OrrLine *line) {
    return value_path(&(OrrValue){.text = line->text, .place = line->place}, reading->region);
}

static bool make_absolute(const Reading *reading, OrrLine *line, bool folder) {
    const char *path = beside_scenario(reading, line);
    if (!path) return fail_memory(reading->error);
    char absolute[PATH_MAX];
    struct stat status;
    if (!realpath(path, absolute) || stat(absolute, &status) != 0) {
        return FAIL_INPUT(reading->error, line->place,
                          "cannot open '%s': %s; give its path from the scenario's folder", path,
                          path_problem(path));
    }
    if (folder ? !S_ISDIR(status.st_mode) : !S_ISREG(status.st_mode)) {
        return FAIL_INPUT(reading->error, line->place, "'%s' is not a %s; name one", path,
                          folder ? "folder" : "file");
    }
    line->text = region_format(reading->region, "%s", absolute);
    return line->text || fail_memory(reading->error);
}

static bool check_folder(const Reading *reading, OrrLine *line) {
    return make_absolute(reading, line, true);
}

static bool check_library_folder(const Reading *reading, OrrLine *line) {
    if (!check_folder(reading, line)) return false;
    if (!strpbrk(line->text, ":$")) return true;
    return FAIL_INPUT(reading->error, line->place,
                      "the loader cannot search '%s'; use a path without ':' or '$'", line->text);
}

static bool check_source(const Reading *reading, OrrLine *line) {
    if (!make_absolute(reading, line, false)) return false;
    const char *name = strrchr(line->text, '/') + 1;
    const char *extension = strrchr(name, '.');
    if (!extension || strcmp(extension, ".c") != 0) {
        return FAIL_INPUT(reading->error, line->place,
                          "'%s' is not a C file; list only files that end in .c", name);
    }
    /* The compiler hands the bare name on to its own passes. */
    if (*name != '-' && *name != '@') return true;
    return FAIL_INPUT(reading->error, line->place,
                      "a compiler would take '%s' for an option; rename the file", name);
}

static bool check_library(const Reading *reading, OrrLine *line) {
    const char *name = line->text;
    size_t plain =
        strspn(name, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_.+-");
    if (plain && !name[plain] && *name != '-') return true;
    return FAIL_INPUT(reading->error, line->place,
                      "'%s' is not a library's name; write 'z' for libz.so, and give its folder "
                      "under library_folders",
                      name);
}

static bool read_entries(const Reading *reading, const OrrValue *value, const char *key,
                         bool (*check)(const Reading *, OrrLine *), OrrLines *lines) {
    if (!tree_lines(reading->region, value, key, lines, reading->error)) return false;
    if (lines->count > MAX_ENTRIES) {
        return FAIL_INPUT(reading->error, value->place, "'%s' has more than %d entries; list fewer",
                          key, MAX_ENTRIES);
    }
    OrrLine *items = (OrrLine *)lines->items;
    for (size_t i = 0; check && i < lines->count; i++) {
        if (!check(reading, &items[i])) return false;
    }
    return true;
}

static bool read_sources(const Reading *reading, const OrrValue *value, Recipe *recipe) {
    OrrLines written = {0};
    if (!read_entries(reading, value, "models", NULL, &written) ||
        !read_entries(reading, value, "models", check_source, &recipe->sources))
        return false;
    const char **shown = region_allocate(reading->region, written.count * sizeof *shown);
    if (!shown) return fail_memory(reading->error);
    recipe->shown = shown;
    for (size_t i = 0; i < written.count; i++) {
        shown[i] = beside_scenario(reading, &written.items[i]);
        if (!shown[i]) return fail_memory(reading->error);
        for (size_t j = 0; j < i; j++) {
            if (strcmp(recipe->sources.items[i].text, recipe->sources.items[j].text) != 0) continue;
            return FAIL_INPUT(reading->error, written.items[i].place,
                              "'%s' is listed twice; remove one", written.items[i].text);
        }
    }
    return true;
}

bool recipe_read(Region *region, const OrrValue *models, Recipe *recipe, OrrError *error) {
    *recipe = (Recipe){0};
    if (!models) return true;
    recipe->place = models->place;
    const Reading reading = {region, error};
    if (models->kind != ORR_VALUE_MAP) return read_sources(&reading, models, recipe);

    const char *const *keys = recipe_keys;
    if (!value_check_keys(models, keys, sizeof *keys, error) ||
        !read_sources(&reading, tree_section(models, keys[0]), recipe))
        return false;
    if (!recipe->sources.count)
        return FAIL_INPUT(error, models->place,
                          "'models' has no C files; add 'sources: [model.c]'");
    return read_entries(&reading, tree_section(models, keys[1]), keys[1], check_folder,
                        &recipe->include_folders) &&
           read_entries(&reading, tree_section(models, keys[2]), keys[2], check_library,
                        &recipe->libraries) &&
           read_entries(&reading, tree_section(models, keys[3]), keys[3], check_library_folder,
                        &recipe->library_folders) &&
           read_entries(&reading, tree_section(models, keys[4]), keys[4], NULL,
                        &recipe->trusted_calls);
}
