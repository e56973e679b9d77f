/* A call's arguments into its request. */
#include "hla/client/client.h"

#include "hla/fom/model.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>

static Span span_of(OrrBytes bytes) { return (Span){bytes.data, bytes.size}; }

static void put_handle(const OrrHla *hla, WireBuffer *buffer, uint32_t number,
                       OrrHlaHandle handle) {
    uint8_t room[8];
    wire_put_wrapped(buffer, number, handle_bytes(hla, handle, room));
}

static void put_set(const OrrHla *hla, WireBuffer *buffer, uint32_t number, OrrHlaSet set) {
    size_t opened = wire_open(buffer, number);
    for (size_t i = 0; i < set.count; i++) put_handle(hla, buffer, 1, set.items[i]);
    wire_close(buffer, opened);
}

static size_t field_size(size_t size) { return 1 + wire_varint_size(size) + size; }

static size_t entry_size(Span handle, OrrBytes value) {
    return field_size(field_size(handle.size)) + field_size(value.size);
}

/* Values are most of the traffic, so their lengths are worked out first and nothing is moved. */
static void put_values(const OrrHla *hla, WireBuffer *buffer, uint32_t number,
                       OrrHlaValues values) {
    uint8_t room[8];
    size_t size = 0;
    for (size_t i = 0; i < values.count; i++)
        size += field_size(
            entry_size(handle_bytes(hla, values.items[i].handle, room), values.items[i].bytes));
    uint8_t *at = wire_reserve(buffer, WIRE_MAX_HEAD + size);
    if (!at) return;
    at = wire_store_head(at, number, size);
    for (size_t i = 0; i < values.count; i++) {
        Span handle = handle_bytes(hla, values.items[i].handle, room);
        OrrBytes bytes = values.items[i].bytes;
        at = wire_store_head(at, 1, entry_size(handle, bytes));
        at = wire_store_head(at, 1, field_size(handle.size));
        at = wire_store_span(wire_store_head(at, 1, handle.size), handle);
        at = wire_store_span(wire_store_head(at, 2, bytes.size), span_of(bytes));
    }
    wire_commit(buffer, at);
}

static void put_pairs(const OrrHla *hla, WireBuffer *buffer, uint32_t number, OrrHlaPairs pairs) {
    size_t list = wire_open(buffer, number);
    for (size_t i = 0; i < pairs.count; i++) {
        size_t pair = wire_open(buffer, 1);
        put_set(hla, buffer, 1, pairs.items[i].attributes);
        put_set(hla, buffer, 2, pairs.items[i].regions);
        wire_close(buffer, pair);
    }
    wire_close(buffer, list);
}

static void put_time(OrrHla *hla, WireBuffer *buffer, uint32_t number, HlaType type,
                     OrrHlaTime time) {
    uint64_t bits = 0;
    if (hla->integer_time) {
        int64_t whole = time >= INT64_MIN && time < INT64_MAX ? (int64_t)time : INT64_MAX;
        if (whole != time && time != INFINITY) {
            client_refuse(hla, type == HLA_TYPE_TIME ? "InvalidLogicalTime" : "InvalidLookahead",
                          "this federation's times are whole numbers of 64 bits");
        }
        bits = (uint64_t)whole;
    } else {
        double real = time > DBL_MAX ? DBL_MAX : (double)time;
        memcpy(&bits, &real, sizeof bits);
    }
    uint8_t bytes[8];
    store_be64(bytes, bits);
    wire_put_wrapped(buffer, number, (Span){bytes, sizeof bytes});
}

static void put_module(OrrHla *hla, WireBuffer *buffer, uint32_t number,
                       const OrrHlaModule *module) {
    const char *name = module->name ? module->name : "module";
    OrrError error;
    size_t size = 0;
    char *file = module->text ? NULL : fom_file_bytes(name, &size, &error);
    if (!file && !module->text) {
        client_refuse(hla, "CouldNotOpenFOM", "");
        hla->failure.error = error;
        return;
    }
    Span content = file ? (Span){(uint8_t *)file, size} : span_of_text(module->text);
    size_t choice = wire_open(buffer, number);
    if (content.size >= 2 && memcmp(content.data, "PK", 2) == 0) {
        wire_put_bytes(buffer, 2, content);
    } else {
        size_t plain = wire_open(buffer, 1);
        wire_put_text(buffer, 1, basename(name));
        wire_put_bytes(buffer, 2, content);
        wire_close(buffer, plain);
    }
    wire_close(buffer, choice);
    free(file);
}

static void put_message(OrrHla *hla, WireBuffer *buffer, uint32_t number, HlaType type,
                        const Value *value) {
    size_t opened = wire_open(buffer, number);
    if (type == HLA_TYPE_RANGE_BOUNDS) {
        wire_put_varint(buffer, 1, value->bounds.lower);
        wire_put_varint(buffer, 2, value->bounds.upper);
    } else if (type == HLA_TYPE_CREDENTIALS) {
        wire_put_text(buffer, 1, "HLAplainTextPassword");
        wire_put_bytes(buffer, 2, span_of(value->bytes));
    } else if (type == HLA_TYPE_CONFIGURATION) {
        wire_put_text(buffer, 3, value->text);
    } else {
        for (size_t i = 0; i < value->modules.count; i++)
            put_module(hla, buffer, 1, &value->modules.items[i]);
    }
    wire_close(buffer, opened);
}

static void put_text(WireBuffer *buffer, uint32_t number, const char *text) {
    wire_put_text(buffer, number, text ? text : "");
}

static void put_argument(OrrHla *hla, WireBuffer *buffer, uint32_t number, HlaType type,
                         const Value *value) {
    switch (type) {
    case HLA_TYPE_BOOL ... HLA_TYPE_RESTORE_FAILURE:
        wire_put_varint(buffer, number, value->number);
        break;
    case HLA_TYPE_BYTES:
        if (value->bytes.size) wire_put_bytes(buffer, number, span_of(value->bytes));
        break;
    case HLA_TYPE_STRING:
        put_text(buffer, number, value->text);
        break;
    case HLA_TYPE_STRINGS:
        for (size_t i = 0; i < value->names.count; i++)
            put_text(buffer, number, value->names.items[i]);
        break;
    case HLA_TYPE_FEDERATE ... HLA_TYPE_TRANSPORTATION:
        put_handle(hla, buffer, number, value->handle);
        break;
    case HLA_TYPE_RETRACTION:
        wire_put_wrapped(buffer, number, span_of(value->bytes));
        break;
    case HLA_TYPE_TIME:
    case HLA_TYPE_INTERVAL:
        put_time(hla, buffer, number, type, *value->time);
        break;
    case HLA_TYPE_FEDERATE_SET ... HLA_TYPE_REGION_SET:
        put_set(hla, buffer, number, value->set);
        break;
    case HLA_TYPE_ATTRIBUTE_VALUES:
    case HLA_TYPE_PARAMETER_VALUES:
        put_values(hla, buffer, number, value->values);
        break;
    case HLA_TYPE_REGION_PAIRS:
        put_pairs(hla, buffer, number, value->pairs);
        break;
    case HLA_TYPE_FOM_MODULE:
        put_module(hla, buffer, number, value->modules.items);
        break;
    default:
        put_message(hla, buffer, number, type, value);
    }
}

void write_arguments(OrrHla *hla, WireBuffer *buffer, HlaCall call, const Value *arguments) {
    size_t opened = wire_open(buffer, call);
    const HlaArgument *wanted = hla_calls[call].arguments;
    for (uint32_t i = 0; wanted[i].name; i++)
        put_argument(hla, buffer, i + 1, wanted[i].type, &arguments[i]);
    wire_close(buffer, opened);
}
