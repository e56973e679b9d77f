#include "models/proxy/objects.h"

#include "models/proxy/directory.h"

#include <string.h>

typedef struct Value {
    uint32_t attribute : 31; /* of a list's item: its class's number */
    uint32_t changed : 1;
    uint32_t size;
    unsigned char bytes[];
} Value;

enum { LARGEST_VALUE = 1 << 28 };

static size_t span_of(size_t size) { return sizeof(Value) + (size + 7) / 8 * 8; }

static Value *value_at(const unsigned char *bytes, size_t offset) {
    return (Value *)(void *)(bytes + offset);
}

static Value *find_value(const OrrObject *object, uint32_t attribute) {
    for (size_t offset = 0; offset < object->size;) {
        Value *value = value_at(object->bytes, offset);
        if (value->attribute == attribute) return value;
        offset += span_of(value->size);
    }
    return NULL;
}

static void check_use(OrrContext *sim, const OrrObject *object, const OrrClassAttribute *which,
                      OrrAttributeKind kind) {
    if (!which || !object->object_class)
        orr_fail(sim, "used an attribute or an object that does not exist; find it in `prepare`");
    if (!orr_is_a(object->object_class, which->owner))
        orr_fail(sim, "the class %s has no attribute '%s'; that belongs to %s",
                 object->object_class->name, which->name, which->owner->name);
    if (which->kind != kind)
        orr_fail(sim, "the attribute '%s' is of the kind %s, not %s", which->name,
                 attribute_kind_names[which->kind], attribute_kind_names[kind]);
}

static const Value *look_up(OrrContext *sim, const OrrObject *object,
                            const OrrClassAttribute *which, OrrAttributeKind kind) {
    static const Value unset;
    check_use(sim, object, which, kind);
    const Value *value = find_value(object, which->number);
    return value ? value : &unset;
}

/* Reading */

bool orr_get_logical(OrrContext *sim, const OrrObject *object, const OrrClassAttribute *which) {
    const Value *value = look_up(sim, object, which, ORR_ATTRIBUTE_LOGICAL);
    return value->size && value->bytes[0];
}

int64_t orr_get_integer(OrrContext *sim, const OrrObject *object, const OrrClassAttribute *which) {
    const Value *value = look_up(sim, object, which, ORR_ATTRIBUTE_INTEGER);
    return value->size ? *(const int64_t *)(const void *)value->bytes : 0;
}

static double evaluate(const Value *value, double time) {
    if (!value->size) return 0;
    const OrrPiece *first = (const OrrPiece *)(const void *)value->bytes;
    const OrrPiece *piece = first + value->size / sizeof *first - 1;
    while (piece > first && piece->start > time) piece--;
    double elapsed = fmax(time - piece->start, 0);
    return piece->value + elapsed * (piece->rate + elapsed * piece->acceleration / 2);
}

double orr_get_number(OrrContext *sim, const OrrObject *object, const OrrClassAttribute *which) {
    if (which && which->kind == ORR_ATTRIBUTE_DYNAMIC_NUMBER)
        return evaluate(look_up(sim, object, which, which->kind), orr_to_seconds(sim, sim->now));
    const Value *value = look_up(sim, object, which, ORR_ATTRIBUTE_NUMBER);
    return value->size ? *(const double *)(const void *)value->bytes : 0;
}

const OrrPiece *orr_get_pieces(OrrContext *sim, const OrrObject *object,
                               const OrrClassAttribute *which, size_t *count) {
    const Value *value = look_up(sim, object, which, ORR_ATTRIBUTE_DYNAMIC_NUMBER);
    *count = value->size / sizeof(OrrPiece);
    return (const OrrPiece *)(const void *)value->bytes;
}

const char *orr_get_text(OrrContext *sim, const OrrObject *object, const OrrClassAttribute *which) {
    const Value *value = look_up(sim, object, which, ORR_ATTRIBUTE_TEXT);
    return value->size ? (const char *)value->bytes : "";
}

OrrVector orr_get_position(OrrContext *sim, const OrrObject *object,
                           const OrrClassAttribute *which) {
    const Value *value = look_up(sim, object, which, ORR_ATTRIBUTE_POSITION);
    return value->size ? *(const OrrVector *)(const void *)value->bytes : (OrrVector){0};
}

OrrMotion orr_get_motion(OrrContext *sim, const OrrObject *object, const OrrClassAttribute *which) {
    const Value *value = look_up(sim, object, which, ORR_ATTRIBUTE_MOTION);
    return (OrrMotion){value->size / sizeof(OrrSegment),
                       (const OrrSegment *)(const void *)value->bytes};
}

bool orr_next_item(OrrContext *sim, const OrrObject *object, const OrrClassAttribute *which,
                   OrrObject *item) {
    const Value *list = look_up(sim, object, which, ORR_ATTRIBUTE_LIST);
    size_t offset = item->bytes ? (size_t)(item->bytes - list->bytes) + item->size : 0;
    if (offset >= list->size) return false;
    Value *next = value_at(list->bytes, offset);
    *item =
        (OrrObject){orr_descendant(which->item_class, next->attribute), next->bytes, next->size};
    return true;
}

bool orr_has_changed(const OrrObject *object, const OrrClassAttribute *which) {
    const Value *value = find_value(object, which->number);
    return value && value->changed;
}

/* Writing */

/* Gives a value another size and marks it as changed. It keeps the bytes that still fit. */
static Value *resize(OrrContext *sim, OrrObject *object, uint32_t attribute, size_t size) {
    if (size > LARGEST_VALUE)
        orr_fail(sim, "an attribute of %zu bytes is too large; the limit is 256 MiB", size);
    const Value *old = find_value(object, attribute);
    size_t offset = old ? (size_t)((const unsigned char *)old - object->bytes) : object->size;
    size_t old_end = offset + (old ? span_of(old->size) : 0);
    size_t end = offset + span_of(size);
    size_t rest = object->size - old_end;
    if (end > old_end) object->bytes = orr_reallocate(sim, object->bytes, end + rest);
    memmove(object->bytes + end, object->bytes + old_end, rest);
    object->size = end + rest;
    Value *value = value_at(object->bytes, offset);
    *value = (Value){attribute & INT32_MAX, true, (uint32_t)size};
    memset(value->bytes + size, 0, span_of(size) - sizeof *value - size);
    return value;
}

static bool store(OrrContext *sim, OrrObject *object, uint32_t attribute, const void *bytes,
                  size_t size) {
    const Value *old = find_value(object, attribute);
    if (old && old->size == size && (!size || memcmp(old->bytes, bytes, size) == 0)) return false;
    Value *value = resize(sim, object, attribute, size);
    if (size) memcpy(value->bytes, bytes, size);
    return true;
}

static void put(OrrContext *sim, OrrObject *object, const OrrClassAttribute *which,
                OrrAttributeKind kind, const void *bytes, size_t size) {
    check_use(sim, object, which, kind);
    store(sim, object, which->number, bytes, size);
}

void orr_put_logical(OrrContext *sim, OrrObject *object, const OrrClassAttribute *which,
                     bool value) {
    put(sim, object, which, ORR_ATTRIBUTE_LOGICAL, &value, sizeof value);
}

void orr_put_integer(OrrContext *sim, OrrObject *object, const OrrClassAttribute *which,
                     int64_t value) {
    put(sim, object, which, ORR_ATTRIBUTE_INTEGER, &value, sizeof value);
}

void orr_put_number(OrrContext *sim, OrrObject *object, const OrrClassAttribute *which,
                    double value) {
    put(sim, object, which, ORR_ATTRIBUTE_NUMBER, &value, sizeof value);
}

void orr_put_text(OrrContext *sim, OrrObject *object, const OrrClassAttribute *which,
                  const char *value) {
    put(sim, object, which, ORR_ATTRIBUTE_TEXT, value, value ? strlen(value) + 1 : 0);
}

void orr_put_position(OrrContext *sim, OrrObject *object, const OrrClassAttribute *which,
                      OrrVector value) {
    put(sim, object, which, ORR_ATTRIBUTE_POSITION, &value, sizeof value);
}

void orr_put_pieces(OrrContext *sim, OrrObject *object, const OrrClassAttribute *which,
                    const OrrPiece *pieces, size_t count) {
    put(sim, object, which, ORR_ATTRIBUTE_DYNAMIC_NUMBER, pieces, count * sizeof *pieces);
}

void orr_put_motion(OrrContext *sim, OrrObject *object, const OrrClassAttribute *which,
                    OrrMotion value) {
    put(sim, object, which, ORR_ATTRIBUTE_MOTION, value.segments, value.count * sizeof(OrrSegment));
}

void orr_append_item(OrrContext *sim, OrrObject *object, const OrrClassAttribute *which,
                     const OrrObject *item) {
    size_t old_size = look_up(sim, object, which, ORR_ATTRIBUTE_LIST)->size;
    if (!item->object_class || !orr_is_a(item->object_class, which->item_class))
        orr_fail(sim, "the list '%s' takes items of the class %s only", which->name,
                 which->item_class->name);
    Value *list = resize(sim, object, which->number, old_size + span_of(item->size));
    Value *added = value_at(list->bytes, old_size);
    *added = (Value){item->object_class->number & INT32_MAX, false, (uint32_t)item->size};
    if (item->size) memcpy(added->bytes, item->bytes, item->size);
}

void orr_remove_item(OrrContext *sim, OrrObject *object, const OrrClassAttribute *which,
                     size_t index) {
    OrrObject item = {0};
    for (size_t i = 0; i <= index; i++) {
        if (!orr_next_item(sim, object, which, &item))
            orr_fail(sim, "the list '%s' has no item %zu; it has %zu", which->name, index, i);
    }
    const Value *list = find_value(object, which->number);
    const unsigned char *rest = item.bytes + item.size;
    memmove(item.bytes - sizeof(Value), rest, (size_t)(list->bytes + list->size - rest));
    resize(sim, object, which->number, list->size - span_of(item.size));
}

void orr_clear_items(OrrContext *sim, OrrObject *object, const OrrClassAttribute *which) {
    put(sim, object, which, ORR_ATTRIBUTE_LIST, NULL, 0);
}

/* Sending */

void object_forget_changes(OrrObject *object) {
    for (size_t offset = 0; offset < object->size;) {
        Value *value = value_at(object->bytes, offset);
        value->changed = false;
        offset += span_of(value->size);
    }
}

size_t object_copy_changes(const OrrObject *object, unsigned char *bytes) {
    size_t size = 0;
    for (size_t offset = 0; offset < object->size;) {
        const Value *value = value_at(object->bytes, offset);
        size_t span = span_of(value->size);
        if (value->changed) memcpy(bytes + size, value, span);
        size += value->changed ? span : 0;
        offset += span;
    }
    return size;
}

bool object_merge(OrrContext *sim, OrrObject *object, const unsigned char *bytes, size_t size) {
    bool changed = false;
    for (size_t offset = 0; offset < size;) {
        const Value *value = value_at(bytes, offset);
        changed |= store(sim, object, value->attribute, value->bytes, value->size);
        offset += span_of(value->size);
    }
    return changed;
}
