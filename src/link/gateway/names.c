/* The names of objects, and the keys that they stand for. */
#include "link/gateway/objects.h"

#include <stdio.h>

static const char *const kind_words[RPR_KIND_COUNT] = {
    [RPR_TRANSMITTER] = "/transmitter/", [RPR_RECEIVER] = "/receiver/",
    [RPR_DESIGNATOR] = "/designator/",   [RPR_IFF] = "/iff/",
    [RPR_EMITTER] = "/emitter/",         [RPR_BEAM] = "/beam/"};

char *rpr_own_name(RprKey key, char *name) {
    name += sprintf(name, "%d:%d:%d", key.id.site, key.id.application, key.id.entity);
    if (key.kind != RPR_ENTITY) name += sprintf(name, "%s%d", kind_words[key.kind], key.number);
    return name + 1;
}

char *rpr_name_of(const RprObjects *objects, RprKey key, char *name) {
    const RprObject *object = rpr_objects_find(objects, key);
    if (object && *object->name) return stpcpy(name, object->name) + 1;
    if (object || rpr_key_bits(key)) return rpr_own_name(key, name);
    *name = 0;
    return name + 1;
}

static bool take_word(Span *rest, const char *word) {
    size_t length = strlen(word);
    if (rest->size < length || memcmp(rest->data, word, length) != 0) return false;
    *rest = (Span){rest->data + length, rest->size - length};
    return true;
}

static bool take_number(Span *rest, uint16_t *number) {
    unsigned value = 0;
    size_t length = 0;
    while (length < rest->size && value <= UINT16_MAX && rest->data[length] - (unsigned)'0' < 10)
        value = 10 * value + rest->data[length++] - '0';
    if (!length || value > UINT16_MAX) return false;
    *rest = (Span){rest->data + length, rest->size - length};
    *number = (uint16_t)value;
    return true;
}

bool rpr_read_own_name(Span name, RprKey *key) {
    RprKey read = {.kind = RPR_ENTITY};
    if (!take_number(&name, &read.id.site) || !take_word(&name, ":") ||
        !take_number(&name, &read.id.application) || !take_word(&name, ":") ||
        !take_number(&name, &read.id.entity))
        return false;
    for (RprKind kind = RPR_TRANSMITTER; kind < RPR_KIND_COUNT && read.kind == RPR_ENTITY; kind++) {
        if (take_word(&name, kind_words[kind])) read.kind = kind;
    }
    if ((read.kind != RPR_ENTITY && !take_number(&name, &read.number)) || name.size) return false;
    *key = read;
    return true;
}

bool rpr_key_named(const RprObjects *objects, Span name, RprKey *key) {
    if (!name.size) return false;
    const MapEntry *entry = map_find_part(&objects->names, (const char *)name.data, name.size);
    const RprObject *object = entry ? entry->pointer : NULL;
    if (!object || !object->keyed) return rpr_read_own_name(name, key);
    *key = object->key;
    return true;
}
