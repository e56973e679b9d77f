#include "base/values.h"

#include "base/fail.h"
#include "base/letters.h"
#include "base/paths.h"
#include "base/phrase.h"
#include "base/suggest.h"

#include <stdlib.h>
#include <string.h>

bool value_expect(const OrrValue *value, OrrValueKind kind, const char *wanted, OrrError *error) {
    if (value->kind == kind) return true;
    if (value->kind == ORR_VALUE_TEXT && !value->text[0])
        return FAIL_INPUT(error, value->place, "the value is missing; write %s", wanted);
    Phrase found = value->kind == ORR_VALUE_TEXT
                       ? phrase_quote(value->text)
                       : phrase_format("a %s", value->kind == ORR_VALUE_LIST ? "list" : "map");
    return FAIL_INPUT(error, value->place, "%s does not fit here; write %s", found.text, wanted);
}

const OrrValue *value_find(const OrrValue *map, const char *key) {
    for (size_t i = 0; map && i < map->count; i++)
        if (strcmp(map->pairs[i].key, key) == 0) return map->pairs[i].value;
    return NULL;
}

bool value_check_comma(const OrrPair *pair, OrrError *error) {
    const OrrValue *value = pair->value;
    if (!is_digit(pair->key[0]) || value->kind != ORR_VALUE_TEXT || value->text[0]) return true;
    return FAIL_INPUT(error, pair->place,
                      "%s stands alone, like the rest of a number with a comma; write a decimal "
                      "point and no thousands separators, as in 1.5 or 1500",
                      phrase_quote(pair->key).text);
}

static const char *key_at(const char *const *known, size_t stride, size_t index) {
    return *(const char *const *)((const char *)known + index * stride);
}

static bool check_known(const OrrPair *pair, const char *const *known, size_t stride,
                        OrrError *error) {
    size_t count = 0;
    for (; key_at(known, stride, count); count++)
        if (strcmp(key_at(known, stride, count), pair->key) == 0) return true;
    if (!value_check_comma(pair, error)) return false;
    Suggestion suggestion = {.wanted = pair->key};
    for (size_t i = 0; i < count; i++) suggestion_offer(&suggestion, key_at(known, stride, i));
    return FAIL_INPUT(error, pair->place, "unknown key %s; %s", phrase_quote(pair->key).text,
                      suggestion_text(&suggestion));
}

bool value_check_keys(const OrrValue *map, const char *const *known, size_t stride,
                      OrrError *error) {
    for (size_t i = 0; i < map->count; i++) {
        const OrrPair *pair = &map->pairs[i];
        if (!check_known(pair, known, stride, error)) return false;
        for (size_t earlier = 0; earlier < i; earlier++)
            if (strcmp(map->pairs[earlier].key, pair->key) == 0)
                return FAIL_INPUT(error, pair->place, "the key '%s' is repeated; give it once",
                                  pair->key);
    }
    return true;
}

/* Of two equal keys, the later comes second, and gets the error. */
static int compare_pairs(const void *first_pointer, const void *second_pointer) {
    const OrrPair *first = *(const OrrPair *const *)first_pointer;
    const OrrPair *second = *(const OrrPair *const *)second_pointer;
    int order = strcmp(first->key, second->key);
    return order ? order : (first > second) - (first < second);
}

const OrrPair **value_sort_pairs(const OrrValue *map, Region *region, OrrError *error) {
    const OrrPair **pairs = region_allocate(region, map->count * sizeof *pairs);
    if (!pairs) {
        fail_memory(error);
        return NULL;
    }
    for (size_t i = 0; i < map->count; i++) {
        pairs[i] = &map->pairs[i];
        if (!value_check_comma(pairs[i], error)) return NULL;
    }
    qsort(pairs, map->count, sizeof *pairs, compare_pairs);
    for (size_t i = 1; i < map->count; i++) {
        if (strcmp(pairs[i - 1]->key, pairs[i]->key) != 0) continue;
        orr_error_set(error, ORR_ERROR_INPUT, pairs[i]->place,
                      "the key %s is repeated; give it once", phrase_quote(pairs[i]->key).text);
        return NULL;
    }
    return pairs;
}

const char *value_path(const OrrValue *name, Region *region) {
    return path_beside(region, name->place.file, name->text);
}
