/* JSON into a PDU. Each key is taken out of its object when it is read, so what stays is unknown.
 */
#include "base/fail.h"
#include "base/hex.h"
#include "base/phrase.h"
#include "base/suggest.h"
#include "dis/codec/terms.h"
#include "dis/tools/json.h"
#include "dis/tools/scribe.h"
#include "net/udp.h"

#include <errno.h>
#include <inttypes.h>
#include <stdarg.h>
#include <stdlib.h>

/* The way to a value, innermost first. */
typedef struct Path {
    const struct Path *outer;
    const char *name; /* NULL for an item of a list */
    size_t index;
} Path;

typedef struct Parser {
    OrrDisScribe *scribe;
    OrrPlace place;
    OrrError *error;
} Parser;

/* A struct that is being filled in. */
typedef struct Record {
    const DisLayout *layout;
    uint8_t *memory;
    DisJson *object;
    const Path *path;
    uint64_t counted; /* a bit for each field whose count a list has settled */
} Record;

static Phrase path_text(const Path *path) {
    Phrase outer = path->outer ? path_text(path->outer) : (Phrase){0};
    if (!path->name) return phrase_format("%s[%zu]", outer.text, path->index);
    return phrase_format("%s%s%s", outer.text, path->outer ? "." : "", path->name);
}

ORR_PRINTF(3, 4)
static bool refuse(const Parser *parser, const Path *path, const char *format, ...) {
    char text[sizeof parser->error->message];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    return FAIL_INPUT(parser->error, parser->place, "%s %s",
                      phrase_quote(path_text(path).text).text, text);
}

static bool read_digits(const char *text, int base, uint64_t *number) {
    if (!*text || text[strspn(text, base == 10 ? "0123456789" : "0123456789abcdefABCDEF")]) {
        return false;
    }
    errno = 0;
    *number = strtoull(text, NULL, base);
    return !errno;
}

static bool read_integer(const Parser *parser, const Path *path, const DisJson *json,
                         const DisLayout *layout, void *value) {
    bool is_signed = layout->kind == DIS_SIGNED;
    uint64_t most = dis_largest(layout->size) >> is_signed;
    int64_t least = is_signed ? -(int64_t)most - 1 : 0;
    double real = dis_json_number(json);
    bool exact = json->kind == DIS_JSON_INTEGER;
    bool whole =
        exact || (json->kind == DIS_JSON_REAL && fabs(real) < 0x1p63 && real == floor(real));
    int64_t number = exact ? json->integer : whole ? (int64_t)real : 0;
    uint64_t bits = (uint64_t)number;
    if (dis_json_is(json, DIS_JSON_TEXT)) whole = read_digits(json->text, 10, &bits);
    if (!whole || number < least || (number >= 0 && bits > most)) {
        return refuse(parser, path, "must be a whole number from %" PRId64 " to %" PRIu64, least,
                      most);
    }
    dis_store(value, layout->size, bits);
    return true;
}

static bool read_real(const Parser *parser, const Path *path, const DisJson *json, size_t size,
                      void *value) {
    const char *word = dis_json_is(json, DIS_JSON_TEXT) ? json->text : "";
    uint64_t bits = 0;
    if (strlen(word) == strlen("nan:") + 2 * size && strncmp(word, "nan:", strlen("nan:")) == 0 &&
        read_digits(word + strlen("nan:"), 16, &bits)) {
        dis_store(value, size, bits);
        return true;
    }
    double number = dis_json_number(json);
    if (strcmp(word + (*word == '-'), "inf") == 0) {
        number = *word == '-' ? -INFINITY : INFINITY;
    } else if (!dis_json_is_number(json)) {
        return refuse(parser, path, "must be a number");
    } else if (size == sizeof(float) && fabs(number) >= 0x1.ffffffp127) {
        return refuse(parser, path, "is too large for 32 bits; keep it under 3.4e38");
    }
    if (size == sizeof(double)) memcpy(value, &number, size);
    if (size == sizeof(float)) memcpy(value, &(float){(float)number}, size);
    return true;
}

static bool read_hex(const Parser *parser, const Path *path, const DisJson *json, DisItems *bytes) {
    const char *text = dis_json_is(json, DIS_JSON_TEXT) ? json->text : NULL;
    size_t length = text ? json->size : 0;
    uint8_t *memory = region_allocate(&parser->scribe->lists, length / 2 + 1);
    if (!memory) return fail_memory(parser->error);
    bool sound = !json || (text && length % 2 == 0);
    for (size_t i = 0; sound && i < length; i += 2) {
        int high = hex_value(text[i]);
        int low = hex_value(text[i + 1]);
        sound = (high | low) >= 0;
        memory[i / 2] = (uint8_t)(high * 16 + low);
    }
    *bytes = (DisItems){memory, length / 2};
    return sound || refuse(parser, path, "must be bytes in hexadecimal, such as \"00ff\"");
}

/* Each character up to U+00FF stands for a byte. */
static bool read_letters(const Parser *parser, const Path *path, const DisJson *json,
                         DisItems *bytes) {
    if (json && !dis_json_is(json, DIS_JSON_TEXT)) return refuse(parser, path, "must be text");
    const uint8_t *text = json ? (const uint8_t *)json->text : NULL;
    size_t length = json ? json->size : 0;
    uint8_t *memory = region_allocate(&parser->scribe->lists, length + 1);
    if (!memory) return fail_memory(parser->error);
    *bytes = (DisItems){memory, 0};
    for (size_t i = 0; i < length; i++) {
        uint8_t byte = text[i];
        if (byte > 0xc3) return refuse(parser, path, "has a character beyond U+00FF; use ASCII");
        if (byte > INT8_MAX) byte = (uint8_t)(byte << 6 | (text[++i] & 0x3f));
        memory[bytes->count++] = byte;
    }
    return true;
}

/* The bytes under a field's name with a suffix; `first` is NULL if there is no such key. */
static bool take_companion(const Parser *parser, const Record *record, const DisField *field,
                           DisItems *bytes) {
    const DisJson *json =
        dis_json_take(record->object, field->name, field->text ? "_text" : "_rest");
    *bytes = (DisItems){0};
    return !json || (field->text ? read_letters
                                 : read_hex)(parser, &(Path){record->path, json->key}, json, bytes);
}

static bool read_byte_array(const Parser *parser, const Record *record, const DisField *field,
                            const Path *path, const DisJson *json) {
    bool letters = field->layout->kind == DIS_LETTER;
    DisItems bytes = {0};
    DisItems rest = {0};
    if (!(letters ? read_letters : read_hex)(parser, path, json, &bytes)) return false;
    if (letters && !take_companion(parser, record, field, &rest)) return false;
    if (bytes.count > field->array || rest.count > field->array) {
        return refuse(parser, path, "is too long; it holds %d bytes", field->array);
    }
    /* A text that has grown covers what lay behind it. */
    uint8_t *memory = record->memory + field->offset;
    if (rest.count) memcpy(memory + field->array - rest.count, rest.first, rest.count);
    if (bytes.count) memcpy(memory, bytes.first, bytes.count);
    if (letters && bytes.count < field->array) memory[bytes.count] = 0;
    return true;
}

/* The first list of a count sets it, and the others must agree. */
static bool attach(const Parser *parser, Record *record, const DisField *field, const Path *path,
                   DisItems items) {
    memcpy(record->memory + field->offset, &items.first, sizeof items.first);
    size_t expected = dis_items(field, &parser->scribe->pdu, record->memory).count;
    const DisField *counter = field->counter;
    uint64_t bit = counter ? 1ULL << (counter - record->layout->fields) : 0;
    bool settled = !counter || record->counted & bit;
    record->counted |= bit;
    if (expected == items.count) return true;
    if (settled) {
        return refuse(parser, path, "has %zu items, but the fields before it call for %zu",
                      items.count, expected);
    }
    size_t factor = field->in_bits ? 8 : 1;
    uint64_t most = dis_largest(counter->layout->size) / factor;
    if (items.count > most) return refuse(parser, path, "is too long; it holds %" PRIu64, most);
    dis_store(record->memory + counter->offset, counter->layout->size, items.count * factor);
    return true;
}

static bool read_bytes(const Parser *parser, Record *record, const DisField *field,
                       const Path *path, const DisJson *json) {
    DisItems bytes = {0};
    DisItems text = {0};
    if (!read_hex(parser, path, json, &bytes)) return false;
    if (field->text && !take_companion(parser, record, field, &text)) return false;
    if (text.first && !json) bytes = text;
    if (text.first && json &&
        (text.count != dis_text_length(bytes) ||
         memcmp(text.first, bytes.first, text.count) != 0)) {
        return refuse(parser, path, "and its text disagree; leave one of them out");
    }
    return attach(parser, record, field, path, bytes);
}

static bool read_value(const Parser *parser, const Path *path, DisJson *json,
                       const DisLayout *layout, uint8_t *value);

static bool read_list(const Parser *parser, Record *record, const DisField *field, const Path *path,
                      const DisJson *json) {
    if (json && !dis_json_is(json, DIS_JSON_LIST)) return refuse(parser, path, "must be a list");
    size_t count = json ? json->size : 0;
    size_t size = field->layout->size;
    size_t most = field->shape == DIS_LIST ? ORR_DIS_LARGEST : field->array;
    if (count > most) return refuse(parser, path, "is too long; it holds %zu", most);
    uint8_t *items = record->memory + field->offset;
    if (field->shape == DIS_LIST) items = region_allocate(&parser->scribe->lists, count * size + 1);
    if (!items) return fail_memory(parser->error);
    size_t i = 0;
    for (DisJson *item = json ? json->first : NULL; item; item = item->next, i++) {
        if (!read_value(parser, &(Path){path, NULL, i}, item, field->layout, items + i * size))
            return false;
    }
    return field->shape == DIS_ARRAY ||
           attach(parser, record, field, path, (DisItems){items, count});
}

static bool read_fields(const Parser *parser, Record *record);

static bool read_field(const Parser *parser, Record *record, const DisField *field, DisJson *json) {
    Path path = {record->path, field->name};
    uint8_t *memory = record->memory + field->offset;
    switch (field->shape) {
    case DIS_ONE:
        if (json && field->namer) dis_json_take(record->object, field->name, "_name");
        return read_value(parser, &path, json, field->layout, memory);
    case DIS_BYTE_ARRAY:
        return read_byte_array(parser, record, field, &path, json);
    case DIS_BYTES:
        return read_bytes(parser, record, field, &path, json);
    default:
        return read_list(parser, record, field, &path, json);
    }
}

static bool read_fields(const Parser *parser, Record *record) {
    const OrrDisPdu *pdu = &parser->scribe->pdu;
    for (size_t i = 0; i < record->layout->field_count; i++) {
        const DisField *field = &record->layout->fields[i];
        if (field->shape == DIS_BODY) {
            Record body = {dis_bodies[pdu->type], record->memory + field->offset, record->object};
            if (body.layout && !read_fields(parser, &body)) return false;
        } else if (!field->hidden && dis_is_present(field, pdu, record->memory)) {
            DisJson *json = dis_json_take(record->object, field->name, "");
            if (!read_field(parser, record, field, json)) return false;
        }
    }
    return true;
}

/* Returns whether the name is among them. */
static bool offer_fields(Suggestion *suggestion, const DisLayout *layout) {
    bool known = false;
    for (size_t i = 0; layout && i < layout->field_count; i++) {
        const DisField *field = &layout->fields[i];
        if (field->hidden || field->shape == DIS_BODY) continue;
        known = known || strcmp(field->name, suggestion->wanted) == 0;
        if (!field->quiet) suggestion_offer(suggestion, field->name);
    }
    return known;
}

static bool refuse_leftovers(const Parser *parser, const Record *record, const DisLayout *body) {
    if (!record->object->first) return true;
    const char *key = record->object->first->key;
    if (dis_json_was_taken(record->object, key))
        return refuse(parser, &(Path){record->path, key}, "is given twice; leave one out");
    Suggestion suggestion = {.wanted = key};
    bool in_body = offer_fields(&suggestion, body);
    Path path = {record->path, key};
    if (offer_fields(&suggestion, record->layout) || in_body) {
        return refuse(
            parser, &path,
            "is not sent with this version, status, type or flags; set those to select it");
    }
    return refuse(parser, &path, "is unknown; %s", suggestion_text(&suggestion));
}

static bool read_value(const Parser *parser, const Path *path, DisJson *json,
                       const DisLayout *layout, uint8_t *value) {
    if (!json) return true;
    if (layout->kind == DIS_REAL) return read_real(parser, path, json, layout->size, value);
    if (layout->kind != DIS_RECORD) return read_integer(parser, path, json, layout, value);
    if (!dis_json_is(json, DIS_JSON_OBJECT)) {
        return refuse(parser, path, "must be an object, such as {\"%s\": ...}",
                      layout->fields[0].name);
    }
    if (layout == &dis_layout_OrrDisEntityType && json->size > 1) dis_json_take(json, "name", "");
    Record record = {layout, value, json, path};
    /* A marking starts with its character set, and Wireshark shows no text under set 0. */
    if (layout == &dis_layout_OrrDisMarking || layout == &dis_layout_OrrDisAggregateMarking) {
        *value = dis_json_find(json, "text") != NULL;
    }
    return read_fields(parser, &record) && refuse_leftovers(parser, &record, NULL);
}

/* The type decides the default family, and may be given by its name. */
static bool read_type(const Parser *parser, DisJson *object) {
    OrrDisPdu *pdu = &parser->scribe->pdu;
    Path path = {.name = "type"};
    const DisJson *type = dis_json_find(object, "type");
    if (!type) return refuse(parser, &path, "is missing; give the PDU's number or name");
    if (!dis_json_is(type, DIS_JSON_TEXT)) return true;
    if (!orr_dis_read_type(type->text, &pdu->type, parser->error)) {
        return FAIL_INPUT(parser->error, parser->place, "%s", parser->error->message);
    }
    dis_json_take(object, "type", "");
    return true;
}

static bool read_endpoint(const Parser *parser, DisJson *object, const char *key,
                          OrrDisEndpoint *endpoint) {
    const DisJson *json = dis_json_take(object, key, "");
    return !json || (dis_json_is(json, DIS_JSON_TEXT) && udp_read_endpoint(json->text, endpoint)) ||
           refuse(parser, &(Path){.name = key}, "must be an address such as \"10.0.0.1:3000\"");
}

static bool read_packet(const Parser *parser, DisJson *object) {
    OrrDisPacket *packet = &parser->scribe->packet;
    const DisJson *time = dis_json_take(object, "time", "");
    if (time && !dis_json_is_number(time)) {
        return refuse(parser, &(Path){.name = "time"}, "must be a number of seconds");
    }
    if (time) packet->time = dis_json_number(time);
    return read_endpoint(parser, object, "from", &packet->from) &&
           read_endpoint(parser, object, "to", &packet->to);
}

static bool read_pdu(const Parser *parser, DisJson *object) {
    OrrDisPdu *pdu = &parser->scribe->pdu;
    if (!dis_json_is(object, DIS_JSON_OBJECT)) {
        return FAIL_INPUT(parser->error, parser->place,
                          "this is not a PDU; write one object a line");
    }
    if (dis_json_number(dis_json_take(object, "format", "")) > DIS_FORMAT) {
        return refuse(parser, &(Path){.name = "format"}, "is newer than %d; use a newer Orrery",
                      DIS_FORMAT);
    }
    if (!read_packet(parser, object)) return false;
    dis_json_take(object, "name", "");
    memset(pdu, 0, sizeof *pdu);
    pdu->version = DIS_NEWEST_VERSION;
    pdu->exercise = 1;
    Record record = {&dis_layout_OrrDisPdu, (uint8_t *)pdu, object};
    if (!read_type(parser, object) || !read_fields(parser, &record)) return false;
    if (!pdu->version || pdu->version > DIS_NEWEST_VERSION) {
        return refuse(parser, &(Path){.name = "version"}, "cannot be %d; use 5, 6 or 7",
                      pdu->version);
    }
    return refuse_leftovers(parser, &record, dis_bodies[pdu->type]);
}

const OrrDisPdu *orr_dis_from_json(OrrDisScribe *scribe, const char *text, size_t length,
                                   OrrPlace place, OrrError *error) {
    /* An object that is left open then fails on its own line, not on the next. */
    while (length && (text[length - 1] == '\n' || text[length - 1] == '\r')) length--;
    region_free(&scribe->lists);
    DisJson *json = dis_json_read(&scribe->lists, text, length, place, error);
    return json && read_pdu(&(Parser){scribe, place, error}, json) ? &scribe->pdu : NULL;
}
