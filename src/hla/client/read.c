/* Results and callbacks into what the federate is given. */
#include "base/hex.h"
#include "hla/client/client.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

static bool had_memory(OrrHla *hla, bool had) {
    return had || client_refuse(hla, "RTIinternalError", "out of memory");
}

OrrHlaHandle handle_keep(OrrHla *hla, Span bytes) {
    Handles *handles = &hla->handles;
    char *key = malloc(2 * bytes.size + 1);
    if (!key) return had_memory(hla, false);
    hex_write(key, bytes.data, bytes.size);
    MapEntry *entry = map_find(&handles->indices, key);
    if (!entry) {
        bool added = false;
        const char *kept_key = region_format(&handles->region, "%s", key);
        Span kept = {region_copy(&handles->region, bytes.data, bytes.size), bytes.size};
        if (kept_key && kept.data && ARRAY_PUSH(&handles->kept, kept))
            entry = map_insert(&handles->indices, kept_key, &added);
        if (entry) entry->index = handles->kept.count - 1;
    }
    free(key);
    return entry ? (uint64_t)KEPT_MARK << 56 | entry->index : had_memory(hla, false);
}

static inline Span unwrap(Span message) {
    const uint8_t *at = message.data;
    bool is_alone = message.size >= 2 && at[0] == (1 << 3 | WIRE_BYTES) && at[1] <= 0x7f &&
                    at[1] == message.size - 2;
    return is_alone ? (Span){at + 2, message.size - 2} : wire_find(message, 1).bytes;
}

static inline OrrHlaHandle read_handle(OrrHla *hla, Span message) {
    return handle_from(hla, unwrap(message));
}

static OrrBytes bytes_of(Span span) {
    return (OrrBytes){span.data ? span.data : (const uint8_t *)"", span.size};
}

static OrrHlaTime time_from(const OrrHla *hla, const uint8_t *bytes) {
    uint64_t bits = load_be64(bytes);
    if (hla->integer_time) return (int64_t)bits;
    double real = 0;
    memcpy(&real, &bits, sizeof real);
    return real;
}

static OrrHlaTime read_time(OrrHla *hla, Span message) {
    Span bytes = unwrap(message);
    if (bytes.size == 8) return time_from(hla, bytes.data);
    client_refuse(hla, "CouldNotDecode", "the RTI sent a time that does not have 8 bytes");
    return 0;
}

bool orr_hla_decode_time(const OrrHla *hla, OrrBytes value, OrrHlaTime *time) {
    /* The standard counts the bytes; some RTIs send them bare. */
    bool counted = value.size == 12 && load_be32(value.data) == 8;
    if (!counted && value.size != 8) return false;
    *time = time_from(hla, (const uint8_t *)value.data + value.size - 8);
    return true;
}

void store_reset(Store *store) {
    store->handles.count = 0;
    store->values.count = 0;
    store->rows.count = 0;
    store->ranges.count = 0;
    if (store->region.blocks) region_free(&store->region);
}

void store_free(Store *store) {
    free(store->handles.items);
    free(store->values.items);
    free(store->rows.items);
    free(store->ranges.items);
    region_free(&store->region);
}

static const char *read_text(OrrHla *hla, Store *store, Span bytes) {
    char *text = region_allocate(&store->region, bytes.size + 1);
    if (!text) {
        had_memory(hla, false);
        return "";
    }
    wire_store_span((uint8_t *)text, bytes);
    return text;
}

static OrrHlaSet read_set(OrrHla *hla, Store *store, Span rest) {
    for (WireField field; wire_next(&rest, &field);) {
        if (field.number == 1)
            had_memory(hla, ARRAY_PUSH(&store->handles, read_handle(hla, field.bytes)));
    }
    return (OrrHlaSet){store->handles.items, store->handles.count};
}

static OrrHlaValues read_values(OrrHla *hla, Store *store, Span rest) {
    for (WireField entry; wire_next(&rest, &entry);) {
        if (entry.number != 1) continue;
        OrrHlaValue value = {.bytes = bytes_of((Span){0})};
        for (WireField part; wire_next(&entry.bytes, &part);) {
            if (part.number == 1) value.handle = read_handle(hla, part.bytes);
            if (part.number == 2) value.bytes = bytes_of(part.bytes);
        }
        had_memory(hla, ARRAY_PUSH(&store->values, value));
    }
    return (OrrHlaValues){store->values.items, store->values.count};
}

static Bounds read_bounds(Span message) {
    return (Bounds){(uint32_t)wire_find(message, 1).value, (uint32_t)wire_find(message, 2).value};
}

static void read_regions(OrrHla *hla, Store *store, Span rest) {
    size_t index = 0;
    for (WireField region; wire_next(&rest, &region); index++) {
        for (WireField side; wire_next(&region.bytes, &side);) {
            Bounds bounds = read_bounds(wire_find(side.bytes, 2).bytes);
            OrrHlaRange range = {index, read_handle(hla, wire_find(side.bytes, 1).bytes),
                                 bounds.lower, bounds.upper};
            had_memory(hla, ARRAY_PUSH(&store->ranges, range));
        }
    }
}

static void read_rows(OrrHla *hla, Store *store, HlaType type, Span rest) {
    for (WireField entry; wire_next(&rest, &entry);) {
        WireField fields[3] = {0};
        wire_split(entry.bytes, fields, COUNT_OF(fields));
        OrrHlaRow row = {0};
        if (type == HLA_TYPE_EXECUTION_SET || type == HLA_TYPE_MEMBER_SET) {
            row.name = read_text(hla, store, fields[0].bytes);
            row.type = read_text(hla, store, fields[1].bytes);
        } else {
            bool restores = type == HLA_TYPE_RESTORE_STATUS_SET;
            row.federate = read_handle(hla, fields[0].bytes);
            row.restored = restores ? read_handle(hla, fields[1].bytes) : 0;
            row.status = (int)fields[1 + restores].value;
        }
        had_memory(hla, ARRAY_PUSH(&store->rows, row));
    }
}

static OrrHlaHandle read_join(OrrHla *hla, Span result) {
    Span time_type = wire_find(result, 2).bytes;
    hla->joined = true;
    hla->integer_time = span_equals(time_type, span_of_text("HLAinteger64Time"));
    return read_handle(hla, wire_find(result, 1).bytes);
}

void read_result(OrrHla *hla, HlaType type, WireField field, Value *result) {
    Store *store = &hla->results;
    bool valid = wire_find(field.bytes, 1).value;
    switch (type) {
    case HLA_TYPE_STRING:
        store_reset(store);
        result->text = read_text(hla, store, field.bytes);
        break;
    case HLA_TYPE_FEDERATE ... HLA_TYPE_TRANSPORTATION:
        result->handle = read_handle(hla, field.bytes);
        break;
    case HLA_TYPE_TIME:
    case HLA_TYPE_INTERVAL:
        result->time_result = read_time(hla, field.bytes);
        break;
    case HLA_TYPE_TIME_QUERY_RETURN:
        result->time_result = valid ? read_time(hla, wire_find(field.bytes, 2).bytes) : INFINITY;
        break;
    case HLA_TYPE_FEDERATE_SET ... HLA_TYPE_REGION_SET:
        store_reset(store);
        result->set = read_set(hla, store, field.bytes);
        break;
    case HLA_TYPE_RANGE_BOUNDS:
        result->bounds = read_bounds(field.bytes);
        break;
    case HLA_TYPE_RETRACTION_RETURN: {
        Span bytes = valid ? unwrap(wire_find(field.bytes, 2).bytes) : (Span){0};
        store_reset(store);
        result->bytes = (OrrBytes){read_text(hla, store, bytes), bytes.size};
        break;
    }
    case HLA_TYPE_CONFIGURATION_RESULT:
        hla->channel.lazy =
            span_equals(wire_find(field.bytes, 4).bytes, span_of_text(LAZY_RESPONSES));
        break;
    case HLA_TYPE_JOIN_RESULT:
        result->handle = read_join(hla, field.bytes);
        break;
    default:
        result->number = field.value;
    }
}

static OrrHlaHandle *handle_member(OrrHlaCallback *callback, HlaType type) {
    switch (type) {
    case HLA_TYPE_OBJECT:
        return &callback->object;
    case HLA_TYPE_OBJECT_CLASS:
        return &callback->object_class;
    case HLA_TYPE_INTERACTION_CLASS:
        return &callback->interaction_class;
    case HLA_TYPE_ATTRIBUTE:
        return &callback->attribute;
    case HLA_TYPE_TRANSPORTATION:
        return &callback->transportation;
    default:
        return &callback->federate;
    }
}

/* Where a callback has two arguments of one type, they are neighbours. */
static void read_argument(OrrHla *hla, HlaType type, bool second, Span bytes, uint64_t number,
                          OrrHlaCallback *callback) {
    Store *store = &hla->callbacks;
    switch (type) {
    case HLA_TYPE_FEDERATE ... HLA_TYPE_TRANSPORTATION:
        *handle_member(callback, type) = read_handle(hla, bytes);
        break;
    case HLA_TYPE_ATTRIBUTE_VALUES:
    case HLA_TYPE_PARAMETER_VALUES:
        callback->values = read_values(hla, store, bytes);
        break;
    case HLA_TYPE_BYTES:
        callback->tag = bytes_of(bytes);
        break;
    case HLA_TYPE_TIME:
        *(second ? &callback->optimistic_time : &callback->time) = read_time(hla, bytes);
        callback->timed = true;
        break;
    case HLA_TYPE_ORDER:
        *(second ? &callback->received_order : &callback->sent_order) = number != 0;
        break;
    case HLA_TYPE_RETRACTION:
        callback->retraction = bytes_of(unwrap(bytes));
        break;
    case HLA_TYPE_STRING:
        *(second ? &callback->name : &callback->text) = read_text(hla, store, bytes);
        break;
    case HLA_TYPE_STRINGS:
        had_memory(hla, ARRAY_PUSH(&store->rows, (OrrHlaRow){read_text(hla, store, bytes)}));
        break;
    case HLA_TYPE_FEDERATE_SET ... HLA_TYPE_REGION_SET:
        store->handles.count = 0;
        callback->set = read_set(hla, store, bytes);
        break;
    case HLA_TYPE_CONVEYED_REGION_SET:
        read_regions(hla, store, bytes);
        break;
    case HLA_TYPE_EXECUTION_SET ... HLA_TYPE_RESTORE_STATUS_SET:
        read_rows(hla, store, type, bytes);
        break;
    default:
        callback->reason = (int)number;
    }
}

/* A callback's form with a time or a rate has the number after that of its plain form. */
static OrrHlaCallbackKind kind_of(uint32_t number) {
    switch (number) {
    case CALLBACK_INITIATE_FEDERATE_SAVE_WITH_TIME:
    case CALLBACK_REFLECT_ATTRIBUTE_VALUES_WITH_TIME:
    case CALLBACK_RECEIVE_INTERACTION_WITH_TIME:
    case CALLBACK_RECEIVE_DIRECTED_INTERACTION_WITH_TIME:
    case CALLBACK_REMOVE_OBJECT_INSTANCE_WITH_TIME:
    case CALLBACK_TURN_UPDATES_ON_FOR_OBJECT_INSTANCE_WITH_RATE:
        return number - 1;
    default:
        return number;
    }
}

void read_callback(OrrHla *hla, Span request, OrrHlaCallback *callback) {
    WireField choice;
    if (!wire_next(&request, &choice) || !choice.number || choice.number > HLA_CALLBACK_COUNT) {
        client_refuse(hla, "CouldNotDecode", "the RTI sent a callback that HLA 4 does not have");
        return;
    }
    Store *store = &hla->callbacks;
    store_reset(store);
    const HlaArgument *arguments = hla_callbacks[choice.number].arguments;
    size_t count = 0;
    while (arguments[count].name) count++;
    for (WireField field; wire_next(&choice.bytes, &field);) {
        size_t index = field.number - 1U;
        if (index >= count) continue;
        HlaType type = arguments[index].type;
        read_argument(hla, type, index && arguments[index - 1].type == type,
                      (Span){field.bytes.data, field.bytes.size}, field.value, callback);
    }
    callback->kind = kind_of(choice.number);
    callback->rows = store->rows.items;
    callback->row_count = store->rows.count;
    callback->ranges = store->ranges.items;
    callback->range_count = store->ranges.count;
    if (callback->kind == ORR_HLA_RESIGNED) hla->joined = false;
}
