/* Reading lists and maps, whose items belong to the model. */
#include "kernel/build/reading.h"

#include "base/fail.h"
#include "base/hash.h"
#include "base/values.h"

#include <stdlib.h>

unsigned char *allocate_items(const Reading *collection, size_t count) {
    unsigned char *items = orr_keep(collection->setup, count * collection->field->item->size);
    /* The member is a struct of the type's own, so it is written as bytes. */
    Collection head = {count, items};
    if (items) memcpy(collection->target, &head, offsetof(Collection, keys));
    return items;
}

static bool note_items(const Reading *collection, unsigned char *items, size_t count) {
    return collection->unlisted ||
           add_spot(collection->setup,
                    (Spot){items, count * collection->field->item->size, collection->path,
                           &collection->value->place, .block = true});
}

/* `label` is the item's part of its path, or NULL if it has none. */
static bool read_item(const Reading *collection, const char *label, const OrrValue *value,
                      unsigned char *target, uint64_t stream) {
    Reading item = *collection;
    item.field = collection->field->item;
    item.value = value;
    item.target = target;
    item.shared = true;
    item.stream = stream;
    if (label && !item.unlisted)
        item.path = region_join(&item.setup->builder->scratch, item.path,
                                collection->field->kind == ORR_FIELD_MAP ? "." : "", label);
    return item.path ? read_field(item, value->place) : fail_memory(item.error);
}

bool name_item(const Reading *list, Map *seen, const char *key, size_t index, uint64_t *stream) {
    bool added;
    MapEntry *entry = map_insert(seen, key ? key : "", &added);
    if (!entry) return fail_memory(list->error);
    *stream =
        hash_pair(hash_pair(list->stream, entry->hash), list->field->key ? entry->index++ : index);
    return true;
}

/* What was written for the list's key field in an item, if anything; a fault is found later. */
static const char *find_item_key(const Reading *list, const OrrValue *item) {
    OrrError ignored;
    const OrrField *record = list->field->item;
    item = list->field->key ? parameters_expand(list->parameters, item, &ignored) : NULL;
    if (!item) return NULL;
    if (is_bare(record, item))
        return strcmp(record->fields->name, list->field->key) == 0 ? item->text : NULL;
    const OrrValue *key = item->kind == ORR_VALUE_MAP ? value_find(item, list->field->key) : NULL;
    key = key ? parameters_expand(list->parameters, key, &ignored) : NULL;
    return key ? key->text : NULL;
}

static bool names_a_file(const Reading *list) {
    const OrrField *item = list->field->item;
    if (item->kind != ORR_FIELD_RECORD || list->value->kind != ORR_VALUE_MAP) return false;
    for (const OrrField *field = item->fields; field->name; field++)
        if (strcmp(field->name, "file") == 0) return false;
    return value_find(list->value, "file") != NULL;
}

bool read_list(const Reading *list) {
    if (names_a_file(list)) return read_rows(list);
    const OrrValue *value = list->value;
    bool single = value->kind != ORR_VALUE_LIST;
    size_t count = single ? 1 : value->count;
    unsigned char *items = allocate_items(list, count);
    bool valid = items && note_items(list, items, count);
    Map seen = {0};
    for (size_t i = 0; valid && i < count; i++) {
        const OrrValue *item = single ? value : value->items[i];
        uint64_t stream;
        valid = name_item(list, &seen, find_item_key(list, item), i, &stream) &&
                read_item(list, single ? NULL : phrase_format("[%zu]", i).text, item,
                          items + i * list->field->item->size, stream);
    }
    map_free(&seen);
    return valid;
}

/* A map's default draws as a plain field of that name would. */
static uint64_t name_entry(const Reading *map, const char *key) {
    if (!map->shared && strcmp(key, ORR_DEFAULT_KEY) == 0) return hash_text(map->path);
    return hash_pair(map->stream, hash_text(key));
}

static bool read_entries(const Reading *map, const OrrPair *const *pairs, size_t count, bool bare) {
    Region *region = &map->setup->builder->model->region;
    unsigned char *items = allocate_items(map, count);
    const char **keys = orr_keep(map->setup, count * sizeof *keys);
    if (!items || !keys || !note_items(map, items, count)) return false;
    memcpy(map->target + offsetof(Collection, keys), &keys, sizeof keys);
    for (size_t i = 0; i < count; i++) {
        const char *key = pairs[i]->key;
        keys[i] = region_copy(region, key, strlen(key) + 1);
        if (!keys[i]) return fail_memory(map->error);
        if (!read_item(map, bare ? NULL : key, pairs[i]->value, items + i * map->field->item->size,
                       name_entry(map, key)))
            return false;
    }
    return true;
}

bool read_map(const Reading *map) {
    const OrrValue *value = map->value;
    /* An entry that is named `file` is a map of its own. */
    if (names_a_file(map) && value_find(value, "file")->kind == ORR_VALUE_TEXT)
        return read_rows(map);
    if (is_bare(map->field, value)) {
        const OrrPair *only = &(OrrPair){ORR_DEFAULT_KEY, value};
        return read_entries(map, &only, 1, true);
    }
    const OrrPair **pairs = NULL;
    if (value_expect(value, ORR_VALUE_MAP, "a map such as {NAME: VALUE, ...}", map->error))
        pairs = value_sort_pairs(value, &map->setup->builder->scratch, map->error);
    for (size_t i = 0; pairs && map->field->in_order && i < value->count; i++)
        pairs[i] = &value->pairs[i];
    return pairs ? read_entries(map, pairs, value->count, false)
                 : blame_field(map->setup, map->path);
}

static int compare_key(const void *key, const void *item) {
    return strcmp(key, *(const char *const *)item);
}

size_t orr_find_key(const char *const *keys, size_t count, const char *key) {
    const char *const *found =
        count && key ? bsearch(key, keys, count, sizeof *keys, compare_key) : NULL;
    return found ? (size_t)(found - keys) : count;
}
