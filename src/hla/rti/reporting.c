/* Reports of the services that a federate calls or is called with, and of its exceptions. They are
 * noted as they happen, and sent when the call has ended and nothing is half done. */
#include "base/hex.h"
#include "hla/rti/mom.h"

#include <jansson.h>
#include <stdio.h>
#include <stdlib.h>

/* How a type is shown: its number in the MIM's HLAargumentType, and the types in it. A type with
 * one part is a list of that. */
typedef struct Shape {
    uint8_t code;
    HlaType parts[4];
} Shape;

/* The parts of lists, which are not the type of any argument. */
enum {
    VALUE = HLA_TYPE_RESTORE_STATUS_SET + 1,
    REGION_PAIR,
    CONVEYED_REGION,
    CONVEYED_RANGE,
    TWO_NAMES,
    SAVE_STATUS,
    RESTORE_STATUS,
    SHAPE_COUNT
};

#define PART(name) ((HlaType)(name))

static const Shape shapes[SHAPE_COUNT] = {
    [HLA_TYPE_NONE] = {34},
    [HLA_TYPE_BOOL] = {6},
    [HLA_TYPE_UINT32] = {35},
    [HLA_TYPE_ORDER] = {38},
    [HLA_TYPE_RESIGN_ACTION] = {44},
    [HLA_TYPE_SERVICE_GROUP] = {50},
    [HLA_TYPE_SYNCHRONIZATION_FAILURE] = {56},
    [HLA_TYPE_SAVE_FAILURE] = {48},
    [HLA_TYPE_RESTORE_FAILURE] = {45},
    [HLA_TYPE_DOUBLE] = {35},
    [HLA_TYPE_BYTES] = {60},
    [HLA_TYPE_STRING] = {53},
    [HLA_TYPE_STRINGS] = {54, {HLA_TYPE_STRING}},
    [HLA_TYPE_FEDERATE] = {15},
    [HLA_TYPE_OBJECT_CLASS] = {36},
    [HLA_TYPE_ATTRIBUTE] = {0},
    [HLA_TYPE_INTERACTION_CLASS] = {27},
    [HLA_TYPE_PARAMETER] = {39},
    [HLA_TYPE_OBJECT] = {37},
    [HLA_TYPE_DIMENSION] = {10},
    [HLA_TYPE_REGION] = {42},
    [HLA_TYPE_TRANSPORTATION] = {59},
    [HLA_TYPE_RETRACTION] = {33},
    [HLA_TYPE_TIME] = {31},
    [HLA_TYPE_INTERVAL] = {32},
    [HLA_TYPE_FEDERATE_SET] = {18, {HLA_TYPE_FEDERATE}},
    [HLA_TYPE_ATTRIBUTE_SET] = {1, {HLA_TYPE_ATTRIBUTE}},
    [HLA_TYPE_INTERACTION_CLASS_SET] = {28, {HLA_TYPE_INTERACTION_CLASS}},
    [HLA_TYPE_DIMENSION_SET] = {11, {HLA_TYPE_DIMENSION}},
    [HLA_TYPE_REGION_SET] = {43, {HLA_TYPE_REGION}},
    [HLA_TYPE_ATTRIBUTE_VALUES] = {2, {PART(VALUE)}},
    [HLA_TYPE_PARAMETER_VALUES] = {40, {PART(VALUE)}},
    [HLA_TYPE_REGION_PAIRS] = {4, {PART(REGION_PAIR)}},
    [HLA_TYPE_RANGE_BOUNDS] = {41, {HLA_TYPE_UINT32, HLA_TYPE_UINT32}},
    [HLA_TYPE_CONVEYED_REGION_SET] = {43, {PART(CONVEYED_REGION)}},
    [HLA_TYPE_RETRACTION_RETURN] = {62, {HLA_TYPE_BOOL, HLA_TYPE_RETRACTION}},
    [HLA_TYPE_TIME_QUERY_RETURN] = {58, {HLA_TYPE_BOOL, HLA_TYPE_TIME}},
    [HLA_TYPE_JOIN_RESULT] = {15, {HLA_TYPE_FEDERATE, HLA_TYPE_STRING}},
    [HLA_TYPE_FOM_MODULE] = {25}, /* neither modules nor credentials are shown */
    [HLA_TYPE_FOM_MODULE_SET] = {26},
    [HLA_TYPE_CREDENTIALS] = {9},
    [HLA_TYPE_CONFIGURATION] = {47},
    [HLA_TYPE_CONFIGURATION_RESULT] = {8},
    [HLA_TYPE_EXECUTION_SET] = {22, {PART(TWO_NAMES)}},
    [HLA_TYPE_MEMBER_SET] = {24, {PART(TWO_NAMES)}},
    [HLA_TYPE_SAVE_STATUS_SET] = {17, {PART(SAVE_STATUS)}},
    [HLA_TYPE_RESTORE_STATUS_SET] = {20, {PART(RESTORE_STATUS)}},
    [VALUE] = {0, {HLA_TYPE_ATTRIBUTE, HLA_TYPE_BYTES}},
    [REGION_PAIR] = {0, {HLA_TYPE_ATTRIBUTE_SET, HLA_TYPE_REGION_SET}},
    [CONVEYED_REGION] = {0, {PART(CONVEYED_RANGE)}},
    [CONVEYED_RANGE] = {0, {HLA_TYPE_DIMENSION, HLA_TYPE_RANGE_BOUNDS}},
    [TWO_NAMES] = {0, {HLA_TYPE_STRING, HLA_TYPE_STRING}},
    [SAVE_STATUS] = {0, {HLA_TYPE_FEDERATE, HLA_TYPE_UINT32}},
    [RESTORE_STATUS] = {0, {HLA_TYPE_FEDERATE, HLA_TYPE_FEDERATE, HLA_TYPE_UINT32}},
};

static json_t *show_bytes(Span bytes) {
    char *digits = malloc(2 * bytes.size + 1);
    if (!digits) return NULL;
    hex_write(digits, bytes.data, bytes.size);
    json_t *shown = json_stringn(digits, 2 * bytes.size);
    free(digits);
    return shown;
}

static json_t *show_real(uint64_t bits) {
    double real;
    memcpy(&real, &bits, sizeof real);
    return json_real(real);
}

static json_t *show_simple(const Execution *execution, HlaType type, WireField field) {
    if (type == HLA_TYPE_NONE || type > HLA_TYPE_INTERVAL) return NULL;
    if (type == HLA_TYPE_BOOL) return json_boolean(field.value);
    if (type < HLA_TYPE_DOUBLE) return json_integer((json_int_t)field.value);
    if (type == HLA_TYPE_DOUBLE) return show_real(field.value);
    if (type == HLA_TYPE_BYTES) return show_bytes(field.bytes);
    if (type == HLA_TYPE_STRING)
        return json_stringn(field.bytes.size ? (const char *)field.bytes.data : "",
                            field.bytes.size);
    if (!field.bytes.size) return NULL;
    if (type <= HLA_TYPE_TRANSPORTATION) return json_integer(handle_in(field.bytes));
    Span inner = wire_find(field.bytes, 1).bytes;
    if (type == HLA_TYPE_RETRACTION || inner.size != sizeof(Time)) return show_bytes(inner);
    Time time = load_be64(inner.data);
    return execution->integer_time ? json_integer((json_int_t)time) : show_real(time);
}

/* Null for what is absent or cannot be shown. */
static json_t *show(const Execution *execution, HlaType type, WireField field) {
    const HlaType *parts = shapes[type].parts;
    json_t *shown = parts[0] ? json_array() : show_simple(execution, type, field);
    for (uint32_t i = 0; parts[1] && parts[i]; i++)
        json_array_append_new(shown, show(execution, parts[i], wire_find(field.bytes, i + 1)));
    for (WireField element; parts[0] && !parts[1] && wire_next(&field.bytes, &element);)
        json_array_append_new(shown, show(execution, parts[0], element));
    return shown ? shown : json_null();
}

typedef struct Invocation {
    Federate *federate;
    const HlaService *service;
    Span body;
    WireField result;
    bool failed;
    char exception[sizeof(OrrError) + 80];
} Invocation;

static json_t *show_argument(const Invocation *invocation, uint32_t place) {
    HlaType type = invocation->service->arguments[place].type;
    WireField field = type == HLA_TYPE_STRINGS ? (WireField){.bytes = invocation->body}
                                               : wire_find(invocation->body, place + 1);
    return show(invocation->federate->execution, type, field);
}

static HlaType result_type(const Invocation *invocation) {
    return invocation->failed ? HLA_TYPE_NONE : invocation->service->result;
}

static json_t *show_result(const Invocation *invocation) {
    return show(invocation->federate->execution, result_type(invocation), invocation->result);
}

/* In 2010 an argument is a text; in HLA 4 it is a type, a name and a text. Frees `shown`. */
static void put_argument(WireBuffer *value, bool evolved, HlaArgument argument, json_t *shown) {
    if (!evolved) {
        encoding_put_number(value, shapes[argument.type].code);
        encoding_put_text(value, span_of_text(argument.name));
    }
    char *text = evolved && json_is_string(shown)
                     ? strdup(json_string_value(shown))
                     : json_dumps(shown, JSON_COMPACT | JSON_ENCODE_ANY);
    encoding_put_text(value, span_of_text(text ? text : ""));
    free(text);
    json_decref(shown);
}

/* HLA 4 begins the name of a service with a capital. */
static void report_service(Report *report, const Invocation *invocation, bool evolved) {
    char name[80];
    snprintf(name, sizeof name, "%s", invocation->service->name);
    if (!evolved) name[0] += 'A' - 'a';
    report_text(report, "HLAservice", span_of_text(name));
    report_text(report, "HLAexception", span_of_text(invocation->exception));
}

static void report_invocation(const Invocation *invocation, bool evolved) {
    const Federate *federate = invocation->federate;
    const HlaService *service = invocation->service;
    Report report = report_begin(federate->execution, "ServiceInvocation", federate->handle);
    report.group = service->group;
    report_service(&report, invocation, evolved);
    report_number(&report, "HLAsuccessIndicator", !invocation->failed);
    report_number(&report, "HLAserialNumber", federate->ledger.serial);
    encoding_begin_list(report.value);
    for (uint32_t place = 0; service->arguments[place].name; place++) {
        encoding_add_element(report.value);
        put_argument(report.value, evolved, service->arguments[place],
                     show_argument(invocation, place));
    }
    report_add(&report, "HLAsuppliedArguments");

    HlaArgument result = {"result", result_type(invocation)};
    if (evolved) encoding_put_number(report.value, result.type != HLA_TYPE_NONE);
    if (!evolved || result.type)
        put_argument(report.value, evolved, result, show_result(invocation));
    report_add(&report, evolved ? "HLAreturnedArguments" : "HLAreturnedArgument");
    if (!evolved) {
        wire_append(report.value, (Span){(uint8_t[]){0, (uint8_t)service->group}, 2});
        report_add(&report, "HLAserviceType");
    }
    report_send(&report, evolved ? FOR_EVOLVED : FOR_HLA_4);
}

const char *reporting_path(const Federate *federate, bool make, char path[PATH_MAX]) {
    return snapshot_path(federate->execution, blob_span(federate->name), "jsonl", make, path) ? path
                                                                                              : "";
}

static char *line_of(const Invocation *invocation) {
    json_t *arguments = json_object();
    for (uint32_t place = 0; invocation->service->arguments[place].name; place++)
        json_object_set_new(arguments, invocation->service->arguments[place].name,
                            show_argument(invocation, place));
    json_t *record = json_pack("{si sI ss so so ss}", "version", 1, "serial",
                               (json_int_t)invocation->federate->ledger.serial, "service",
                               invocation->service->name, "arguments", arguments, "result",
                               show_result(invocation), "exception", invocation->exception);
    char *line = json_dumps(record, JSON_COMPACT);
    json_decref(record);
    return line;
}

/* The file starts anew when a federate of that name joins, and stops at the limit of an inbox. */
static void write_invocation(const Invocation *invocation) {
    Federate *federate = invocation->federate;
    size_t *bytes = &federate->ledger.file_bytes;
    size_t limit = federate->execution->rti->options.max_waiting_bytes;
    if (*bytes >= limit) return;
    if (!*bytes) mom_federate_changed(federate, ON_REPORT_FILE);
    char path[PATH_MAX];
    FILE *file = fopen(reporting_path(federate, !*bytes, path), *bytes ? "ae" : "we");
    char *line = file ? line_of(invocation) : NULL;
    int length = line ? fprintf(file, "%s\n", line) : -1;
    free(line);
    if (file && fclose(file) != 0) length = -1;
    *bytes = length < 0 ? limit : *bytes + (size_t)length;
    if (*bytes >= limit)
        rti_log(federate->execution,
                "the service reports of '%.200s' stop: %s is full or cannot be written",
                federate->name.text, path);
}

enum { FEDERATE = 1, IS_CALLBACK, NUMBER, BODY, RESPONSE };

void reporting_note(Federate *federate, bool is_callback, uint32_t number, Span body,
                    Span response) {
    Execution *execution = federate->execution;
    WireBuffer *notes = &execution->invocations;
    if (execution->reporting) return;
    if (notes->count >= execution->rti->options.max_waiting_bytes) {
        federate->ledger.serial++; /* so that those who read the reports see the gap */
        return;
    }
    size_t note = wire_open(notes, 1);
    wire_put_varint(notes, FEDERATE, federate->handle);
    wire_put_varint(notes, IS_CALLBACK, is_callback);
    wire_put_varint(notes, NUMBER, number);
    wire_put_bytes(notes, BODY, body);
    wire_put_bytes(notes, RESPONSE, response);
    wire_close(notes, note);
    execution->has_news = true;
}

static void report_all(const Invocation *invocation) {
    Federate *federate = invocation->federate;
    const bool *switches = federate->switches;
    bool to_file = switches[FOM_SEND_SERVICE_REPORTS_TO_FILE];
    for (int evolved = 0; evolved < 2; evolved++) {
        if (switches[FOM_SERVICE_REPORTING] && !to_file) report_invocation(invocation, evolved);
        if (!switches[FOM_EXCEPTION_REPORTING] || !invocation->failed) continue;
        Report report = report_begin(federate->execution, "Exception", federate->handle);
        report_service(&report, invocation, evolved);
        report_send(&report, evolved ? FOR_EVOLVED : FOR_HLA_4);
    }
    if (!switches[FOM_SERVICE_REPORTING]) return;
    if (to_file) write_invocation(invocation);
    federate->ledger.serial++;
}

static void report_note(Execution *execution, Span note) {
    Invocation invocation = {federate_at(execution, wire_find(note, FEDERATE).value),
                             (wire_find(note, IS_CALLBACK).value ? hla_callbacks : hla_calls) +
                                 wire_find(note, NUMBER).value,
                             wire_find(note, BODY).bytes};
    if (!invocation.federate) return;
    Span response = wire_find(note, RESPONSE).bytes;
    WireField answer;
    if (wire_next(&response, &answer)) {
        invocation.failed = answer.number == 1;
        invocation.result = wire_find(answer.bytes, 1);
    }
    if (invocation.failed) {
        Span name = invocation.result.bytes;
        Span details = wire_find(answer.bytes, 2).bytes;
        snprintf(invocation.exception, sizeof invocation.exception, "%.*s: %.*s", (int)name.size,
                 name.data, (int)details.size, details.data);
    }
    report_all(&invocation);
}

void reporting_flush(Execution *execution) {
    Span notes = buffer_end(execution->rti, &execution->invocations);
    execution->reporting = true;
    for (WireField note; wire_next(&notes, &note);) report_note(execution, note.bytes);
    execution->reporting = false;
    execution->invocations.count = 0;
}
