#include "results/printer.h"

#include "results/values.h"

#include <math.h>
#include <string.h>

/* Most texts need no escapes, and are then written several times as fast. */
bool print_text(FILE *stream, const char *text) {
    const char *end = text;
    while (*end >= ' ' && *end <= '~' && *end != '"' && *end != '\\') end++;
    if (*end) {
        json_t *json = text_json(text);
        bool written = json && (json_dumpf(json, stream, JSON_ENCODE_ANY) == 0 || ferror(stream));
        json_decref(json);
        return written;
    }
    putc_unlocked('"', stream);
    fputs_unlocked(text, stream);
    putc_unlocked('"', stream);
    return true;
}

Digits print_digits(double value, const PrintStyle *style) {
    Digits digits;
    if (!isfinite(value)) return (Digits){"null"};
    number_format(digits.text, NUMBER_TEXT_SIZE, value, style->digits);
    if (!strpbrk(digits.text, ".e")) memcpy(strchr(digits.text, '\0'), ".0", sizeof ".0");
    return digits;
}

static void print_integer(FILE *stream, json_int_t value) {
    char text[NUMBER_TEXT_SIZE] = "-";
    number_put_digits(text + (value < 0), value < 0 ? -(uint64_t)value : (uint64_t)value, 1);
    fputs_unlocked(text, stream);
}

bool print_tree(FILE *stream, json_t *json, const PrintStyle *style) {
    bool written = true;
    if (json_is_string(json)) return print_text(stream, json_string_value(json));
    if (json_is_real(json)) {
        fputs_unlocked(print_digits(json_real_value(json), style).text, stream);
    } else if (json_is_integer(json)) {
        print_integer(stream, json_integer_value(json));
    } else if (json_is_object(json)) {
        written = print_members(stream, json, style);
        putc_unlocked('}', stream);
    } else if (json_is_array(json)) {
        putc_unlocked('[', stream);
        for (size_t i = 0; written && i < json_array_size(json); i++) {
            if (i > 0) fputs_unlocked(style->comma, stream);
            written = print_tree(stream, json_array_get(json, i), style);
        }
        putc_unlocked(']', stream);
    } else {
        fputs_unlocked(json_is_null(json) ? "null" : json_is_true(json) ? "true" : "false", stream);
    }
    return written;
}

bool print_members(FILE *stream, json_t *object, const PrintStyle *style) {
    void *first = json_object_iter(object);
    putc_unlocked('{', stream);
    for (void *member = first; member; member = json_object_iter_next(object, member)) {
        if (member != first) fputs_unlocked(style->comma, stream);
        if (!print_text(stream, json_object_iter_key(member))) return false;
        fputs_unlocked(style->colon, stream);
        if (!print_tree(stream, json_object_iter_value(member), style)) return false;
    }
    return true;
}
