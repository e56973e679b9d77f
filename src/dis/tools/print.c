/* A PDU as JSON or as XML: one walk over its fields, with two kinds of punctuation. */
#include "base/fail.h"
#include "base/number.h"
#include "dis/codec/wire.h"
#include "dis/tools/digits.h"
#include "dis/tools/scribe.h"
#include "net/udp.h"

#include <stdlib.h>

/* Enough for a name, twice, with a number and punctuation; and for one character's escape. */
enum { MARGIN = 256, LONGEST_ESCAPE = 8 };

static const char hex_digits[] = "0123456789abcdef";

typedef struct Printer {
    OrrDisScribe *scribe;
    const OrrDisPdu *pdu;
    bool xml;
    char *at;
} Printer;

typedef struct Key {
    const char *name; /* NULL for an item of a list */
    size_t length;
    const char *suffix;
} Key;

#define KEY(name) ((Key){name, sizeof(name) - 1})

OrrDisScribe *orr_dis_scribe_create(const OrrDisNames *names, OrrError *error) {
    OrrDisScribe *scribe = calloc(1, sizeof *scribe);
    if (scribe && ARRAY_RESERVE(&scribe->text, MARGIN)) {
        scribe->names = names;
        scribe->packet.from = scribe->packet.to = udp_usual_endpoint();
        return scribe;
    }
    free(scribe);
    fail_memory(error);
    return NULL;
}

void orr_dis_scribe_destroy(OrrDisScribe *scribe) {
    if (!scribe) return;
    free(scribe->text.items);
    region_free(&scribe->lists);
    free(scribe);
}

static inline bool reserve(Printer *printer, size_t size) {
    OrrDisScribe *scribe = printer->scribe;
    scribe->text.count = (size_t)(printer->at - scribe->text.items);
    if (!ARRAY_RESERVE(&scribe->text, size + MARGIN)) return false;
    printer->at = scribe->text.items + scribe->text.count;
    return true;
}

static inline char *put_name(char *at, Key key) {
    if (!key.name) return stpcpy(at, "item");
    at = mempcpy(at, key.name, key.length);
    return key.suffix ? stpcpy(at, key.suffix) : at;
}

/* It makes room for a value of that size, and for its end. */
static inline bool begin(Printer *printer, Key key, size_t size) {
    if (!reserve(printer, size)) return false;
    char *at = printer->at;
    if (printer->xml) {
        *at++ = '<';
        at = put_name(at, key);
        *at++ = '>';
    } else {
        if (at[-1] != '{' && at[-1] != '[') *at++ = ',';
        if (key.name) {
            *at++ = '"';
            at = stpcpy(put_name(at, key), "\":");
        }
    }
    printer->at = at;
    return true;
}

static inline bool end(Printer *printer, Key key) {
    if (printer->xml) printer->at = stpcpy(put_name(stpcpy(printer->at, "</"), key), ">");
    return true;
}

static inline void punctuate(Printer *printer, char mark) {
    if (!printer->xml) *printer->at++ = mark;
}

static char *put_hex(char *at, uint8_t byte) {
    at[0] = hex_digits[byte >> 4];
    at[1] = hex_digits[byte & 15];
    return at + 2;
}

static bool print_bytes(Printer *printer, Key key, DisItems bytes) {
    if (!begin(printer, key, 2 * bytes.count)) return false;
    punctuate(printer, '"');
    char *at = printer->at;
    for (size_t i = 0; i < bytes.count; i++) at = put_hex(at, bytes.first[i]);
    printer->at = at;
    punctuate(printer, '"');
    return end(printer, key);
}

/* XML cannot hold control characters, so they become their pictures, from U+2400 on. */
static char *put_letter(char *at, uint8_t byte, bool xml, bool utf8) {
    bool plain = (byte >= ' ' && byte <= '~') || (utf8 && byte > INT8_MAX);
    if (xml && (!plain || byte == '<' || byte == '>' || byte == '&')) {
        return stpcpy(put_hex(stpcpy(at, byte < ' ' ? "&#x24" : "&#x"), byte), ";");
    }
    if (!plain) return put_hex(stpcpy(at, "\\u00"), byte);
    if (!xml && (byte == '"' || byte == '\\')) *at++ = '\\';
    *at = (char)byte;
    return at + 1;
}

static bool print_letters(Printer *printer, Key key, DisItems letters, bool utf8) {
    if (!begin(printer, key, LONGEST_ESCAPE * letters.count)) return false;
    punctuate(printer, '"');
    for (size_t i = 0; i < letters.count; i++) {
        printer->at = put_letter(printer->at, letters.first[i], printer->xml, utf8);
    }
    punctuate(printer, '"');
    return end(printer, key);
}

static bool print_words(Printer *printer, Key key, const char *words) {
    return !words ||
           print_letters(printer, key, (DisItems){(const uint8_t *)words, strlen(words)}, true);
}

/* Whatever follows the zero that ends the text is kept apart. */
static bool print_marking(Printer *printer, Key key, DisItems bytes) {
    size_t length = strnlen((const char *)bytes.first, bytes.count);
    if (!print_letters(printer, key, (DisItems){bytes.first, length}, false)) return false;
    DisItems rest = {bytes.first + length, bytes.count - length};
    key.suffix = "_rest";
    return dis_all_zero(rest.first, rest.count) || print_bytes(printer, key, rest);
}

size_t dis_text_length(DisItems bytes) {
    while (bytes.count && !bytes.first[bytes.count - 1]) bytes.count--;
    for (size_t i = 0; i < bytes.count; i++) {
        uint8_t byte = bytes.first[i];
        if ((byte < ' ' && byte != '\n' && byte != '\r' && byte != '\t') || byte > '~') return 0;
    }
    return bytes.count;
}

/* JSON has no number for these, so they are words, and a NaN's has its bits. */
static void put_real(Printer *printer, const uint8_t *value, size_t size) {
    float single = 0;
    double number = 0;
    memcpy(size == sizeof single ? (void *)&single : &number, value, size);
    if (size == sizeof single) number = single;
    if (isfinite(number)) {
        printer->at = size == sizeof single ? dis_put_float(printer->at, single)
                                            : dis_put_double(printer->at, number);
        return;
    }
    punctuate(printer, '"');
    printer->at = stpcpy(printer->at, isnan(number) ? "nan:" : number < 0 ? "-inf" : "inf");
    for (size_t i = size; isnan(number) && i-- > 0;) {
        printer->at = put_hex(printer->at, (uint8_t)(dis_load(value, size) >> 8 * i));
    }
    punctuate(printer, '"');
}

/* Beyond 63 bits, which few readers take, it is in quotes. */
static inline void put_integer(Printer *printer, const uint8_t *value, const DisLayout *layout) {
    uint64_t number = dis_load(value, layout->size);
    if (layout->kind == DIS_SIGNED && number > dis_largest(layout->size) / 2) {
        *printer->at++ = '-';
        number = dis_largest(layout->size) - number + 1;
    }
    if (number > INT64_MAX) punctuate(printer, '"');
    printer->at = number_put_digits(printer->at, number, 1);
    if (number > INT64_MAX) punctuate(printer, '"');
}

static bool print_fields(Printer *printer, const DisLayout *layout, const void *record);

static bool print_type_name(Printer *printer, const void *type) {
    OrrDisText buffer;
    return print_words(
        printer, KEY("name"),
        orr_dis_entity_type_name(printer->scribe->names, *(const OrrDisEntityType *)type, &buffer));
}

static bool print_value(Printer *printer, Key key, const DisLayout *layout, const uint8_t *value) {
    if (!begin(printer, key, 0)) return false;
    if (layout->kind == DIS_REAL) {
        put_real(printer, value, layout->size);
    } else if (layout->kind != DIS_RECORD) {
        put_integer(printer, value, layout);
    } else {
        punctuate(printer, '{');
        if (!print_fields(printer, layout, value)) return false;
        if (layout == &dis_layout_OrrDisEntityType && !print_type_name(printer, value))
            return false;
        if (!reserve(printer, 0)) return false;
        punctuate(printer, '}');
    }
    return end(printer, key);
}

static bool print_list(Printer *printer, Key key, const DisLayout *layout, DisItems items) {
    if (!begin(printer, key, 0)) return false;
    punctuate(printer, '[');
    for (size_t i = 0; i < items.count; i++) {
        if (!print_value(printer, (Key){0}, layout, items.first + i * layout->size)) return false;
    }
    if (!reserve(printer, 0)) return false;
    punctuate(printer, ']');
    return end(printer, key);
}

static bool print_data(Printer *printer, Key key, const DisField *field, DisItems bytes) {
    if (field->layout->kind == DIS_LETTER) return print_marking(printer, key, bytes);
    if (!print_bytes(printer, key, bytes)) return false;
    DisItems text = {bytes.first, field->text ? dis_text_length(bytes) : 0};
    key.suffix = "_text";
    return !text.count || print_letters(printer, key, text, false);
}

static bool is_shown(const DisField *field, DisItems items) {
    if (!field->quiet) return true;
    if (field->shape == DIS_BYTES) return items.count;
    return !field->hidden && !dis_all_zero(items.first, items.count * field->layout->size);
}

static bool print_field(Printer *printer, const DisField *field, const void *record) {
    Key key = {field->name, field->name_length};
    DisItems items = dis_items(field, printer->pdu, record);
    if (!is_shown(field, items)) return true;
    switch (field->shape) {
    case DIS_ONE:
        if (!print_value(printer, key, field->layout, items.first)) return false;
        key.suffix = "_name";
        return !field->namer || print_words(printer, key, field->namer(*items.first));
    case DIS_BODY:
        return !dis_bodies[printer->pdu->type] ||
               print_fields(printer, dis_bodies[printer->pdu->type], items.first);
    case DIS_BYTES:
    case DIS_BYTE_ARRAY:
        return print_data(printer, key, field, items);
    default:
        return print_list(printer, key, field->layout, items);
    }
}

static bool print_fields(Printer *printer, const DisLayout *layout, const void *record) {
    for (size_t i = 0; i < layout->field_count; i++) {
        const DisField *field = &layout->fields[i];
        if (dis_is_present(field, printer->pdu, record) && !print_field(printer, field, record)) {
            return false;
        }
    }
    return true;
}

static const char *endpoint_text(DisEndpointText *last, OrrDisEndpoint endpoint) {
    if (!*last->text.text || memcmp(&last->endpoint, &endpoint, sizeof endpoint) != 0) {
        *last = (DisEndpointText){endpoint, orr_dis_endpoint_text(endpoint)};
    }
    return last->text.text;
}

static bool print_packet(Printer *printer, const OrrDisPacket *packet) {
    if (!packet || !isfinite(packet->time)) return true;
    if (!begin(printer, KEY("time"), 0)) return false;
    printer->at = dis_put_double(printer->at, round(packet->time * 1e6) / 1e6);
    return end(printer, KEY("time")) &&
           print_words(printer, KEY("from"), endpoint_text(&printer->scribe->from, packet->from)) &&
           print_words(printer, KEY("to"), endpoint_text(&printer->scribe->to, packet->to));
}

static const char *print_pdu(Printer printer, const OrrDisPacket *packet, size_t *length) {
    printer.at = stpcpy(printer.scribe->text.items, printer.xml ? "<pdu>" : "{");
    bool printed = print_words(&printer, KEY("name"), orr_dis_type_name(printer.pdu->type)) &&
                   print_packet(&printer, packet) &&
                   print_fields(&printer, &dis_layout_OrrDisPdu, printer.pdu) &&
                   reserve(&printer, 0);
    if (!printed) return NULL;
    if (!printer.xml)
        printer.at = number_put_digits(stpcpy(printer.at, ",\"format\":"), DIS_FORMAT, 1);
    printer.at = stpcpy(printer.at, printer.xml ? "</pdu>" : "}");
    if (length) *length = (size_t)(printer.at - printer.scribe->text.items);
    return printer.scribe->text.items;
}

const char *orr_dis_to_json(OrrDisScribe *scribe, const OrrDisPdu *pdu, const OrrDisPacket *packet,
                            size_t *length) {
    return print_pdu((Printer){scribe, pdu, false}, packet, length);
}

const char *orr_dis_to_xml(OrrDisScribe *scribe, const OrrDisPdu *pdu, const OrrDisPacket *packet,
                           size_t *length) {
    return print_pdu((Printer){scribe, pdu, true}, packet, length);
}
