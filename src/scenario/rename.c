#include "scenario/rename.h"

#include "base/fail.h"
#include "base/letters.h"
#include "scenario/document.h"

#include <string.h>

bool renaming_add(Renaming *renaming, const char *name, const char *text) {
    bool added;
    MapEntry *entry = text ? map_insert(&renaming->texts, name, &added) : NULL;
    if (!entry) return fail_memory(renaming->error);
    entry->pointer = (void *)text;
    return true;
}

/* Returns the new length, and writes the text unless `out` is NULL. */
static size_t replace_names(const Map *texts, const char *text, char *out) {
    size_t length = 0;
    while (*text) {
        size_t taken = *text == '$' ? (size_t)(skip_word(text + 1) - text) : strcspn(text, "$");
        const MapEntry *entry = *text == '$' ? map_find_part(texts, text + 1, taken - 1) : NULL;
        size_t given = entry ? strlen(entry->pointer) : taken;
        if (out) memcpy(out + length, entry ? entry->pointer : text, given);
        length += given;
        text += taken;
    }
    return length;
}

static void *allocate(const Renaming *renaming, size_t size) {
    void *block = region_allocate(renaming->region, size);
    if (!block) fail_memory(renaming->error);
    return block;
}

static const char *rename_text(const Renaming *renaming, const char *text) {
    if (!strchr(text, '$')) return text;
    char *copy = allocate(renaming, replace_names(&renaming->texts, text, NULL) + 1);
    if (copy) replace_names(&renaming->texts, text, copy);
    return copy;
}

static bool rename_items(const Renaming *renaming, OrrValue *list) {
    const OrrValue **items = allocate(renaming, list->count * sizeof *items);
    for (size_t i = 0; items && i < list->count; i++) {
        items[i] = renaming_apply(renaming, list->items[i]);
        if (!items[i]) return false;
    }
    list->items = items;
    return items != NULL;
}

static bool rename_pairs(const Renaming *renaming, OrrValue *map) {
    OrrPair *pairs = allocate(renaming, map->count * sizeof *pairs);
    for (size_t i = 0; pairs && i < map->count; i++) {
        const OrrPair *pair = &map->pairs[i];
        pairs[i] = (OrrPair){rename_text(renaming, pair->key),
                             renaming_apply(renaming, pair->value), pair->place};
        if (!pairs[i].key || !pairs[i].value) return false;
    }
    map->pairs = pairs;
    return pairs != NULL;
}

const OrrValue *renaming_apply(const Renaming *renaming, const OrrValue *value) {
    if (*renaming->budget == 0) {
        orr_error_set(renaming->error, ORR_ERROR_INPUT, value->place,
                      "the included files come to more than %d values; make like entities with "
                      "`count`",
                      MAX_VALUES);
        return NULL;
    }
    --*renaming->budget;
    if (value->kind == ORR_VALUE_TEXT && !strchr(value->text, '$')) return value;
    OrrValue *copy = allocate(renaming, sizeof *copy);
    if (!copy) return NULL;
    *copy = *value;
    if (value->kind == ORR_VALUE_LIST) return rename_items(renaming, copy) ? copy : NULL;
    if (value->kind == ORR_VALUE_MAP) return rename_pairs(renaming, copy) ? copy : NULL;
    copy->text = rename_text(renaming, value->text);
    return copy->text ? copy : NULL;
}
