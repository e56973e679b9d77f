#include "scenario/scenario.h"

#include "base/fail.h"
#include "base/letters.h"
#include "base/phrase.h"
#include "scenario/document.h"
#include "scenario/tree.h"

#include <string.h>

static bool add_setting(OrrScenario *scenario, const char *text, OrrError *error) {
    const char *equals = strchr(text, '=');
    if (!equals) {
        return FAIL_INPUT(error, (OrrPlace){.file = "--set"},
                          "%s has no '='; write NAME=VALUE, such as tellers=3",
                          phrase_quote(text).text);
    }
    Region *region = &scenario->region;
    int length = (int)(equals - text);
    while (length && text[length - 1] == ' ') length--;
    const char *name = copy_composed(region, text, (size_t)length);
    OrrPlace place = {.file = region_format(region, "--set %.*s", length, text)};
    if (!name || !place.file) return fail_memory(error);

    Setting setting;
    if (!path_from_name(region, scenario->root, name, place, &setting.path, error)) return false;
    setting.value = document_parse(region, equals + 1, place.file, false, error);
    if (!setting.value) return false;
    if (setting.value->kind == ORR_VALUE_TEXT && !*setting.value->text)
        return FAIL_INPUT(error, place, "the value is empty; give one, or ~ for a field's default");
    return ARRAY_PUSH(&scenario->settings, setting) || fail_memory(error);
}

/* An option such as "--until", which stands for the key of its name. */
static bool add_option(OrrScenario *scenario, const char *option, const char *text,
                       OrrError *error) {
    if (!text) return true;
    const char *key = option + strlen("--");
    const char *copy = region_format(&scenario->region, "%s", text);
    OrrPlace place = {.file = option};
    Setting setting = {{key, place, region_copy(&scenario->region, &key, sizeof key), 1},
                       tree_text(&scenario->region, copy, place)};
    return (copy && setting.path.keys && setting.value &&
            ARRAY_PUSH(&scenario->settings, setting)) ||
           fail_memory(error);
}

bool settings_read(OrrScenario *scenario, const OrrScenarioOptions *options, OrrError *error) {
    if (!options) return true;
    for (size_t i = 0; i < options->setting_count; i++) {
        if (!add_setting(scenario, options->settings[i], error)) return false;
    }
    return add_option(scenario, "--until", options->until, error) &&
           add_option(scenario, "--seed", options->seed, error) &&
           add_option(scenario, "--replications", options->replications, error);
}
