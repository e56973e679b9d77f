/* The rig's notation, as protobuf. It shares no code with the RTI's own encoders. */
#include "rig.h"

#include "base/file.h"

#include <stdio.h>
#include <stdlib.h>

typedef struct Writer {
    Rig *rig;
    const char *at;
    WireBuffer *out;
    char word[200];
} Writer;

static bool pass(Writer *writer, char mark) {
    bool there = *writer->at == mark;
    writer->at += there;
    return there;
}

static const char *take_word(Writer *writer) {
    int length = (int)strcspn(writer->at, " ,:+)]}");
    snprintf(writer->word, sizeof writer->word, "%.*s", length, writer->at);
    writer->at += length;
    return writer->word;
}

static const Symbol *find_symbol(const Rig *rig, const char *name) {
    for (size_t i = 0; i < rig->symbols.count; i++) {
        if (strcmp(rig->symbols.items[i].name, name) == 0) return &rig->symbols.items[i];
    }
    return NULL;
}

/* The first class whose full name ends so. */
static uint32_t find_class(const FomTree *tree, const char *end) {
    for (uint32_t class = 1; class <= tree->classes.count; class ++) {
        const char *name = fom_class(tree, class)->name;
        const char *tail = strlen(name) > strlen(end) ? name + strlen(name) - strlen(end) : NULL;
        if (tail && tail[-1] == '.' && strcmp(tail, end) == 0) return class;
    }
    return 0;
}

static uint32_t find_member(const FomTree *tree, uint32_t class, const char *name) {
    uint32_t member = class ? fom_find_member(tree, class, name) : 0;
    for (uint32_t each = 1; !member && each <= tree->members.count; each++) {
        if (strcmp(fom_member(tree, each)->name, name) == 0) member = each;
    }
    return member;
}

static uint64_t handle_named(Rig *rig, const char *name) {
    if (*name == '?') return strtoull(name + 1, NULL, 10);
    if (*name == '^') return fom_find_entry(&rig->fom->dimensions, name + 1);
    const Symbol *symbol = find_symbol(rig, name);
    if (symbol) return symbol->handle;
    const FomTree *trees[] = {&rig->fom->objects, &rig->fom->interactions};
    for (size_t i = 0; i < 2; i++) {
        uint32_t class = find_class(trees[i], name);
        if (class) return rig->classes[i] = class;
    }
    uint32_t handle = fom_find_entry(&rig->fom->dimensions, name);
    if (!handle) handle = fom_find_entry(&rig->fom->transportations, name);
    for (size_t i = 0; i < 2 && !handle; i++) handle = find_member(trees[i], rig->classes[i], name);
    return handle;
}

static Span handle_bytes(Writer *writer, uint8_t bytes[8]) {
    uint64_t handle = handle_named(writer->rig, take_word(writer));
    if (!handle && *writer->word != '?') fail_msg("'%s' is not the name of a handle", writer->word);
    store_be64(bytes, handle);
    return handle >> 32 ? (Span){bytes, 8} : (Span){bytes + 4, 4};
}

static Span time_bytes(Writer *writer, uint8_t bytes[8]) {
    double real = strtod(take_word(writer), NULL);
    uint64_t bits = (uint64_t)strtoll(writer->word, NULL, 10);
    if (!writer->rig->integer_time) memcpy(&bits, &real, sizeof bits);
    store_be64(bytes, bits);
    return (Span){bytes, *writer->word ? 8 : 0};
}

static void put_count(WireBuffer *value, size_t count) {
    uint8_t bytes[8] = {0};
    size_t padding = (4 - value->count % 4) % 4;
    store_be32(bytes + padding, (uint32_t)count);
    wire_append(value, (Span){bytes, padding + 4});
}

static void put_piece(Writer *writer, WireBuffer *value) {
    uint8_t bytes[8];
    if (pass(writer, '#')) {
        put_count(value, strtoul(take_word(writer), NULL, 10));
    } else if (pass(writer, '\'')) {
        put_count(value, strlen(take_word(writer)));
        for (const char *at = writer->word; *at; at++)
            wire_append(value, (Span){(uint8_t[]){0, (uint8_t)*at}, 2});
    } else if (*writer->at == '@' || *writer->at == '~') {
        Span span = (*writer->at++ == '@' ? handle_bytes : time_bytes)(writer, bytes);
        put_count(value, span.size);
        wire_append(value, span);
    } else {
        wire_append(value, span_of_text(take_word(writer)));
    }
}

static void put_value(Writer *writer, uint32_t field) {
    WireBuffer value = {0};
    do put_piece(writer, &value);
    while (pass(writer, '+'));
    wire_put_bytes(writer->out, field, wire_span(&value));
    free(value.items);
}

static void put_entry(Writer *writer, bool parameter) {
    const Rig *rig = writer->rig;
    const char *name = take_word(writer);
    uint32_t member = find_member(parameter ? &rig->fom->interactions : &rig->fom->objects,
                                  rig->classes[parameter], name);
    uint8_t bytes[4];
    store_be32(bytes, *name == '?' ? (uint32_t)strtoul(name + 1, NULL, 10) : member);
    size_t entry = wire_open(writer->out, 1);
    wire_put_wrapped(writer->out, 1, (Span){bytes, sizeof bytes});
    if (pass(writer, ':')) put_value(writer, 2);
    wire_close(writer->out, entry);
}

static void put_module(Writer *writer, uint32_t field) {
    size_t module = wire_open(writer->out, field);
    char path[400];
    snprintf(path, sizeof path, SOURCE_DIR "/tests/rti/models/%s.xml", take_word(writer));
    size_t size;
    char *text = file_read(path, &size);
    if (text) {
        size_t file = wire_open(writer->out, 1);
        wire_put_text(writer->out, 1, writer->word);
        wire_put_bytes(writer->out, 2, (Span){(uint8_t *)text, size});
        wire_close(writer->out, file);
    } else {
        wire_put_text(writer->out, 3, writer->word);
    }
    free(text);
    wire_close(writer->out, module);
}

static void put(Writer *writer, uint32_t field, HlaType type);

static void put_group(Writer *writer, uint32_t field, HlaType type) {
    char opening = *writer->at++;
    size_t group = type == HLA_TYPE_STRINGS ? 0 : wire_open(writer->out, field);
    for (uint32_t place = 1; !strchr(")]}", *writer->at); place += opening == '(') {
        if (opening == '{')
            put_entry(writer, type == HLA_TYPE_PARAMETER_VALUES);
        else if (type == HLA_TYPE_FOM_MODULE_SET)
            put_module(writer, place);
        else if (type == HLA_TYPE_CREDENTIALS)
            put_value(writer, place);
        else
            put(writer, place, type == HLA_TYPE_STRINGS ? HLA_TYPE_STRING : HLA_TYPE_NONE);
        pass(writer, ',');
    }
    writer->at++;
    if (group) wire_close(writer->out, group);
}

static void put(Writer *writer, uint32_t field, HlaType type) {
    uint8_t bytes[8];
    bool is_digit = *writer->at >= '0' && *writer->at <= '9';
    if (strchr("([{", *writer->at)) {
        put_group(writer, field, type);
    } else if (type == HLA_TYPE_FOM_MODULE) {
        put_module(writer, field);
    } else if (type == HLA_TYPE_STRING || type == HLA_TYPE_BYTES || pass(writer, '\'')) {
        wire_put_text(writer->out, field, strcmp(take_word(writer), "-") == 0 ? "" : writer->word);
    } else if (type == HLA_TYPE_TIME || type == HLA_TYPE_INTERVAL || pass(writer, '~')) {
        wire_put_wrapped(writer->out, field, time_bytes(writer, bytes));
    } else if (type == HLA_TYPE_DOUBLE) {
        wire_put_double(writer->out, field, strtod(take_word(writer), NULL));
    } else if (is_digit) {
        wire_put_varint(writer->out, field, strtoull(take_word(writer), NULL, 10));
    } else {
        wire_put_wrapped(writer->out, field, handle_bytes(writer, bytes));
    }
}

uint32_t notation_service(const HlaService *table, size_t count, const char *name, size_t length) {
    for (uint32_t number = 1; number <= count; number++) {
        if (strncmp(table[number].name, name, length) == 0 && !table[number].name[length])
            return number;
    }
    return 0;
}

void notation_call(Rig *rig, const char *text) {
    size_t length = strcspn(text, " ");
    uint32_t number = notation_service(hla_calls, HLA_CALL_COUNT, text, length);
    if (!number) fail_msg("no such call: %s", text);
    Writer writer = {rig, text + length, &rig->request};
    rig->request.count = 0;
    size_t call = wire_open(writer.out, number);
    const HlaArgument *arguments = hla_calls[number].arguments;
    for (uint32_t i = 0; pass(&writer, ' ') && *writer.at; i++) {
        if (!arguments[i].name) fail_msg("too many arguments: %s", text);
        put(&writer, i + 1, arguments[i].type);
    }
    wire_close(writer.out, call);
}

static bool has_entry(Span entries, Span wanted) {
    Span value = wire_find(wanted, 2).bytes;
    for (WireField entry; wire_next(&entries, &entry);) {
        if (span_equals(wire_find(entry.bytes, 1).bytes, wire_find(wanted, 1).bytes))
            return span_equals(value, span_of_text("*")) ||
                   span_equals(value, wire_find(entry.bytes, 2).bytes);
    }
    return false;
}

static bool values_match(Span wanted, Span got, bool or_more) {
    int surplus = or_more;
    WireField entry;
    for (Span rest = got; wire_next(&rest, &entry);) surplus++;
    for (; wire_next(&wanted, &entry); surplus--) {
        if (rig_handle(wire_find(entry.bytes, 1)) && !has_entry(got, entry.bytes)) return false;
    }
    return or_more || !surplus;
}

static bool is_new_name(Rig *rig, HlaType type, const char *word) {
    bool nameable = type == HLA_TYPE_FEDERATE || type == HLA_TYPE_OBJECT ||
                    type == HLA_TYPE_REGION || type == HLA_TYPE_RETRACTION;
    return nameable && *word != '?' && !find_symbol(rig, word);
}

bool notation_matches(Rig *rig, HlaType type, const char *word, WireField field) {
    if (strcmp(word, "*") == 0) return true;
    if (strcmp(word, "-") == 0) return !field.bytes.size;
    if (type == HLA_TYPE_RETRACTION_RETURN)
        return wire_find(field.bytes, 1).value &&
               notation_matches(rig, HLA_TYPE_RETRACTION, word, wire_find(field.bytes, 2));
    if (is_new_name(rig, type, word)) {
        if (!field.bytes.size) return false;
        Symbol symbol = {.handle =
                             type == HLA_TYPE_RETRACTION ? rig_time(field) : rig_handle(field)};
        snprintf(symbol.name, sizeof symbol.name, "%s", word);
        return ARRAY_PUSH(&rig->symbols, symbol);
    }
    WireBuffer encoded = {0};
    put(&(Writer){rig, word, &encoded}, 1, type);
    WireField wanted = type == HLA_TYPE_STRINGS ? (WireField){.bytes = wire_span(&encoded)}
                                                : wire_find(wire_span(&encoded), 1);
    bool matches = *word == '{'
                       ? values_match(wanted.bytes, field.bytes, strstr(word, "...}"))
                       : wanted.value == field.value && span_equals(wanted.bytes, field.bytes);
    free(encoded.items);
    return matches;
}
