#include "link/gateway/objects.h"

#include <stdlib.h>

/* What the allocator and the maps take for an object. */
enum { OVERHEAD = 200 };

/* A map has no key 0, and no object has the number that stands for it: that means "all". */
static uint64_t number_of(RprKey key) {
    uint64_t bits = rpr_key_bits(key);
    return bits ? bits : UINT64_MAX;
}

static size_t values_size(const RprObject *object) {
    return object->field_count * sizeof(uint16_t) + object->values[object->field_count - 1];
}

static size_t size_of(const RprObject *object) {
    return sizeof *object + strlen(object->name) + OVERHEAD + values_size(object);
}

static bool index_name(RprObjects *objects, RprObject *object) {
    MapEntry *entry = map_insert(&objects->names, object->name, &(bool){false});
    if (!entry) return false;
    entry->key = object->name;
    entry->pointer = object;
    return true;
}

RprObject *rpr_objects_add(RprObjects *objects, const RprLayout *layout, const char *name) {
    if (objects->memory >= objects->memory_limit || !ARRAY_RESERVE(&objects->slots, 1)) return NULL;
    size_t length = strlen(name);
    RprObject *object = calloc(1, sizeof *object + length + 1);
    if (!object) return NULL;
    memcpy(object->name, name, length + 1);
    object->values = calloc(layout->count, sizeof *object->values);
    if (!object->values || (length && !index_name(objects, object))) {
        free(object->values);
        free(object);
        return NULL;
    }
    object->class_id = (uint8_t)layout->id;
    object->field_count = (uint8_t)layout->count;
    object->slot = (uint32_t)objects->slots.count;
    objects->slots.items[objects->slots.count++] = (ObjectSlot){0, object};
    objects->memory += size_of(object);
    return object;
}

RprObject *rpr_objects_find(const RprObjects *objects, RprKey key) {
    return numbered_pointer(&objects->keys[key.kind], number_of(key));
}

bool rpr_objects_list(RprObjects *objects, RprObject *object) {
    NumberedEntry *entry =
        numbered_insert(&objects->keys[object->key.kind], number_of(object->key));
    if (!entry) return false;
    if (entry->pointer) ((RprObject *)entry->pointer)->listed = false;
    entry->pointer = object;
    object->listed = true;
    return true;
}

void rpr_objects_unlist(RprObjects *objects, RprObject *object) {
    if (object->listed) numbered_remove(&objects->keys[object->key.kind], number_of(object->key));
    object->listed = false;
}

static bool renumber(Numbered *map, RprObject *object, uint64_t *own, uint64_t number) {
    if (*own == number) return true;
    if (*own && numbered_pointer(map, *own) == object) numbered_remove(map, *own);
    NumberedEntry *entry = number ? numbered_insert(map, number) : NULL;
    if (entry) entry->pointer = object;
    *own = entry ? number : 0;
    return *own == number;
}

bool rpr_objects_set_handle(RprObjects *objects, RprObject *object, OrrHlaHandle handle) {
    return renumber(&objects->handles, object, &object->handle, handle);
}

bool rpr_objects_set_stream(RprObjects *objects, RprObject *object, uint64_t stream) {
    return renumber(&objects->streams, object, &object->stream, stream);
}

/* Putting it off, which every update does, leaves the slot alone. */
void rpr_objects_set_due(RprObjects *objects, RprObject *object, double due) {
    object->due = due;
    if (due < object->wake) objects->slots.items[object->slot].wake = object->wake = due;
}

void rpr_object_attach(RprObject *object, RprObject *parent) {
    if (object->parent == parent) return;
    if (object->parent) {
        *object->link = object->next;
        if (object->next) object->next->link = object->link;
    }
    object->parent = parent;
    if (!parent) return;
    object->link = &parent->children;
    object->next = parent->children;
    if (object->next) object->next->link = &object->next;
    parent->children = object;
}

void rpr_object_values(const RprObject *object, uint64_t set, RprValues *values) {
    values->present = set & object->present;
    EACH_FIELD(i, values->present) values->items[i] = rpr_object_value(object, i);
}

uint64_t rpr_object_news(const RprObject *object, const RprValues *values) {
    uint64_t news = values->present & ~object->present;
    EACH_FIELD(i, values->present & object->present) {
        if (!span_equals(values->items[i], rpr_object_value(object, i))) news |= field_bit(i);
    }
    return news;
}

static Span latest(const RprObject *object, const RprValues *values, size_t index) {
    return values->present & field_bit(index) ? values->items[index]
                                              : rpr_object_value(object, index);
}

static bool store_anew(RprObjects *objects, RprObject *object, const RprValues *values) {
    size_t count = object->field_count;
    size_t total = 0;
    for (size_t i = 0; i < count; i++) total += latest(object, values, i).size;
    size_t size = count * sizeof(uint16_t) + total;
    size_t before = values_size(object);
    bool fits = total <= UINT16_MAX && (size <= before || objects->memory < objects->memory_limit);
    uint16_t *ends = fits && size ? malloc(size) : NULL;
    if (!ends) return false;
    uint8_t *start = (uint8_t *)(ends + count);
    uint8_t *at = start;
    for (size_t i = 0; i < count; i++) {
        at = wire_store_span(at, latest(object, values, i));
        ends[i] = (uint16_t)(at - start);
    }
    free(object->values);
    object->values = ends;
    objects->memory += size - before;
    return true;
}

bool rpr_objects_store(RprObjects *objects, RprObject *object, const RprValues *values) {
    bool in_place = true;
    EACH_FIELD(i, values->present)
    in_place &= values->items[i].size == rpr_object_value(object, i).size;
    if (!in_place && !store_anew(objects, object, values)) return false;
    EACH_FIELD(i, in_place ? values->present : 0) {
        wire_store_span((uint8_t *)rpr_object_value(object, i).data, values->items[i]);
    }
    object->present |= values->present;
    return true;
}

static void forget(RprObjects *objects, RprObject *object) {
    while (object->children) rpr_object_attach(object->children, NULL);
    rpr_object_attach(object, NULL);
    rpr_objects_unlist(objects, object);
    rpr_objects_set_handle(objects, object, 0);
    rpr_objects_set_stream(objects, object, 0);
    MapEntry *entry = map_find(&objects->names, object->name);
    if (entry && entry->pointer == object) map_remove(&objects->names, entry);
    ObjectSlot last = objects->slots.items[--objects->slots.count];
    objects->slots.items[object->slot] = last;
    last.object->slot = object->slot;
    objects->memory -= size_of(object);
    free(object->values);
    free(object);
}

void rpr_objects_sweep(RprObjects *objects, double now,
                       void (*visit)(void *user, RprObject *object), void *user) {
    for (size_t i = 0; i < objects->slots.count; i++) {
        if (objects->slots.items[i].wake > now) continue;
        RprObject *object = objects->slots.items[i].object;
        if (object->due <= now && object->gone) {
            forget(objects, object);
            i--;
            continue;
        }
        if (object->due <= now) visit(user, object);
        objects->slots.items[i].wake = object->wake = object->due;
    }
}

void rpr_objects_free(RprObjects *objects) {
    for (size_t i = 0; i < objects->slots.count; i++) {
        free(objects->slots.items[i].object->values);
        free(objects->slots.items[i].object);
    }
    free(objects->slots.items);
    for (size_t i = 0; i < RPR_KIND_COUNT; i++) free(objects->keys[i].entries);
    free(objects->handles.entries);
    free(objects->streams.entries);
    map_free(&objects->names);
}
