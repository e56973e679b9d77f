#include "base/letters.h"

#include <stdint.h>
#include <string.h>

size_t space_length(const char *text) {
    if (*text == ' ' || (*text >= '\t' && *text <= '\r')) return 1;
    if (strncmp(text, "\u00a0", 2) == 0) return 2;
    return strncmp(text, "\u202f", 3) == 0 || strncmp(text, "\u2009", 3) == 0 ? 3 : 0;
}

const char *skip_spaces(const char *text) {
    for (size_t length; (length = space_length(text));) text += length;
    return text;
}

const char *skip_currency(const char *text) {
    static const char *const signs[] = {"$", "\u20ac", "\u00a3", "\u00a5", "\u20b9"};
    const char *sign = skip_spaces(text);
    for (size_t i = 0; i < sizeof signs / sizeof *signs; i++)
        if (*sign == *signs[i] && strncmp(sign, signs[i], strlen(signs[i])) == 0)
            return skip_spaces(sign + strlen(signs[i]));
    return text;
}

/* Beyond ASCII, all counts as a letter but the blocks of signs, spaces and punctuation. */
static bool is_letter(uint32_t code) {
    if (code < 0xc0) return code == 0xb5;
    if (code == 0xd7 || code == 0xf7 || code == 0xfeff) return false;
    return (code < 0x2000 || code > 0x3004) && (code < 0xd800 || code > 0xf8ff) && code < 0x110000;
}

static size_t letter_length(const char *text) {
    unsigned char lead = (unsigned char)*text;
    int folded = fold_case(*text);
    if (lead < 0x80) return is_digit(*text) || lead == '_' || (folded >= 'a' && folded <= 'z');
    if (lead < 0xc2 || lead > 0xf4) return 0;
    size_t length = lead < 0xe0 ? 2 : lead < 0xf0 ? 3 : 4;
    uint32_t code = lead & (0x7fU >> length);
    for (size_t i = 1; i < length; i++) {
        if ((text[i] & 0xc0) != 0x80) return 0;
        code = code << 6 | (text[i] & 0x3f);
    }
    bool overlong = (length == 3 && code < 0x800) || (length == 4 && code < 0x10000);
    return !overlong && is_letter(code) ? length : 0;
}

const char *skip_word(const char *text) {
    for (size_t length; (length = letter_length(text));) text += length;
    return text;
}
