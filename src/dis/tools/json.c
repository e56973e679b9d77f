#include "dis/tools/json.h"

#include "base/digits.h"
#include "base/fail.h"
#include "base/hex.h"
#include "base/letters.h"

#include <string.h>
#include <utf8proc.h>

/* Both are far above what the largest PDU takes. */
enum { MOST_DEPTH = 64, MOST_VALUES = 1 << 20 };

enum { FIRST_SURROGATE = 0xd800, LAST_SURROGATE = 0xdfff, REPLACEMENT = 0xfffd };

/* It works on a copy of the text with a zero after it, in which it undoes the escapes. */
typedef struct Reader {
    Region *region;
    char *at;
    const char *end;
    size_t value_count;
    const char *fault; /* NULL after a failure means that memory ran out */
} Reader;

static bool stumble(Reader *reader, const char *fault) {
    reader->fault = reader->at < reader->end ? fault : "it ends too soon";
    return false;
}

static char peek(Reader *reader) {
    while (*reader->at == ' ' || *reader->at == '\n' || *reader->at == '\r' || *reader->at == '\t')
        reader->at++;
    return *reader->at;
}

static bool accept(Reader *reader, char sign) {
    bool found = peek(reader) == sign;
    reader->at += found;
    return found;
}

/* The character of the escape after a backslash; 0 or less if it is none that a text may hold. */
static int32_t read_escape(Reader *reader) {
    static const char letters[] = "\"\\/bfnrt";
    static const char meanings[] = "\"\\/\b\f\n\r\t";
    if (*reader->at != 'u') {
        const char *letter = memchr(letters, *reader->at, sizeof letters - 1);
        reader->at += letter != NULL;
        return letter ? meanings[letter - letters] : -1;
    }
    int32_t code = 0;
    reader->at++;
    for (int i = 0; i < 4; i++) {
        if (hex_value(*reader->at) < 0) return -1;
        code = code << 4 | hex_value(*reader->at++);
    }
    return code >= FIRST_SURROGATE && code <= LAST_SURROGATE ? REPLACEMENT : code;
}

static bool is_plain(char byte) { return (signed char)byte >= ' ' && byte != '"' && byte != '\\'; }

/* From after the opening quote. No character is longer than its escape. */
static bool read_text(Reader *reader, const char **text, uint32_t *size) {
    char *to = reader->at;
    *text = to;
    while (is_plain(*to)) to++;
    for (reader->at = to; *reader->at != '"';) {
        int32_t character = 0;
        if (*reader->at == '\\') {
            reader->at++;
            character = read_escape(reader);
            if (character <= 0) return stumble(reader, "a text cannot hold this escape");
        } else {
            ssize_t used =
                utf8proc_iterate((uint8_t *)reader->at, reader->end - reader->at, &character);
            if (used < 0) return stumble(reader, "it is not UTF-8; save it as that");
            if (character < ' ')
                return stumble(reader,
                               "a text lacks its closing quote, or has a control character");
            reader->at += used;
        }
        to += utf8proc_encode_char(character, (uint8_t *)to);
    }
    reader->at++;
    *to = '\0';
    *size = (uint32_t)(to - *text);
    return true;
}

static bool skip_digits(Reader *reader) {
    if (!is_digit(*reader->at)) return stumble(reader, "a digit is missing");
    while (is_digit(*reader->at)) reader->at++;
    return true;
}

/* An integer beyond 64 bits is a real, and so is -0. */
static bool read_number(Reader *reader, DisJson *json) {
    const char *start = reader->at;
    bool negative = *start == '-';
    const char *digits = reader->at += negative;
    if (*digits == '0') reader->at++;
    if (*digits != '0' && !skip_digits(reader)) return false;
    const char *whole_end = reader->at;
    if (*reader->at == '.') {
        reader->at++;
        if (!skip_digits(reader)) return false;
    }
    if (*reader->at == 'e' || *reader->at == 'E') {
        reader->at += reader->at[1] == '+' || reader->at[1] == '-' ? 2 : 1;
        if (!skip_digits(reader)) return false;
    }
    bool whole = reader->at == whole_end && !(negative && *digits == '0');
    for (; whole && digits < whole_end; digits++) {
        whole = !__builtin_mul_overflow(json->integer, 10, &json->integer) &&
                !__builtin_add_overflow(json->integer, negative ? '0' - *digits : *digits - '0',
                                        &json->integer);
    }
    json->kind = whole ? DIS_JSON_INTEGER : DIS_JSON_REAL;
    return whole || digits_read_part(start, reader->at, &json->real) ||
           stumble(reader, "the number is out of range");
}

static bool read_word(Reader *reader) {
    static const char *const words[] = {"true", "false", "null", NULL};
    for (const char *const *word = words; *word; word++) {
        if (strncmp(reader->at, *word, strlen(*word)) != 0) continue;
        reader->at += strlen(*word);
        return true;
    }
    return stumble(reader, "a value is missing, or a text has no double quotes");
}

static bool read_key(Reader *reader, const char **key) {
    return (accept(reader, '"') || stumble(reader, "a key in double quotes is missing")) &&
           read_text(reader, key, &(uint32_t){0}) &&
           (accept(reader, ':') || stumble(reader, "a colon is missing"));
}

static DisJson *read_value(Reader *reader, int depth);

static bool read_members(Reader *reader, DisJson *json, int depth) {
    bool keyed = json->kind == DIS_JSON_OBJECT;
    char closing = keyed ? '}' : ']';
    if (depth == MOST_DEPTH) return stumble(reader, "it is nested deeper than any PDU");
    if (accept(reader, closing)) return true;
    DisJson **link = &json->first;
    do {
        const char *key = NULL;
        if (keyed && !read_key(reader, &key)) return false;
        *link = read_value(reader, depth + 1);
        if (!*link) return false;
        (*link)->key = key;
        link = &(*link)->next;
        json->size++;
    } while (accept(reader, ','));
    return accept(reader, closing) || stumble(reader, "a comma or a closing bracket is missing");
}

static bool fill_value(Reader *reader, DisJson *json, int depth) {
    if (++reader->value_count > MOST_VALUES)
        return stumble(reader, "it has more values than any PDU");
    char sign = peek(reader);
    if (sign == '-' || is_digit(sign)) return read_number(reader, json);
    if (sign != '"' && sign != '[' && sign != '{') return read_word(reader);
    reader->at++;
    json->kind = sign == '"' ? DIS_JSON_TEXT : sign == '[' ? DIS_JSON_LIST : DIS_JSON_OBJECT;
    return sign == '"' ? read_text(reader, &json->text, &json->size)
                       : read_members(reader, json, depth);
}

static DisJson *read_value(Reader *reader, int depth) {
    DisJson *json = region_allocate(reader->region, sizeof *json);
    return json && fill_value(reader, json, depth) ? json : NULL;
}

/* Columns count characters. A place without a line keeps none. */
static OrrPlace place_after(OrrPlace place, const char *text, size_t length) {
    place.column = 0;
    for (size_t i = 0; i < length; i++) {
        place.line += place.line && text[i] == '\n';
        place.column = text[i] == '\n' ? 0 : place.column + ((text[i] & 0xc0) != 0x80);
    }
    return place;
}

DisJson *dis_json_read(Region *region, const char *text, size_t length, OrrPlace place,
                       OrrError *error) {
    char *copy = length < UINT32_MAX ? region_allocate(region, length + 1) : NULL;
    if (!copy) {
        fail_memory(error);
        return NULL;
    }
    Reader reader = {region, memcpy(copy, text, length), copy + length};
    DisJson *json = read_value(&reader, 0);
    if (json && !peek(&reader) && reader.at == reader.end) return json;
    if (json) stumble(&reader, "something follows the value; write one object a line");
    if (!reader.fault) {
        fail_memory(error);
        return NULL;
    }
    size_t read = reader.at < reader.end ? (size_t)(reader.at - copy) + 1 : length;
    orr_error_set(error, ORR_ERROR_INPUT, place_after(place, text, read), "this is not JSON: %s",
                  reader.fault);
    return NULL;
}

static bool has_key(const DisJson *member, const char *name, const char *suffix) {
    const char *key = member->key;
    for (; *name; name++, key++) {
        if (*key != *name) return false;
    }
    return *key == *suffix && (!*key || strcmp(key, suffix) == 0);
}

DisJson *dis_json_take(DisJson *object, const char *name, const char *suffix) {
    DisJson **link = &object->first;
    while (*link && !has_key(*link, name, suffix)) link = &(*link)->next;
    DisJson *member = *link;
    if (!member) return NULL;
    *link = member->next;
    member->next = object->taken;
    object->taken = member;
    return member;
}

static const DisJson *find_from(const DisJson *member, const char *key) {
    while (member && !has_key(member, key, "")) member = member->next;
    return member;
}

const DisJson *dis_json_find(const DisJson *object, const char *key) {
    return find_from(object->first, key);
}

bool dis_json_was_taken(const DisJson *object, const char *key) {
    return find_from(object->taken, key);
}
