#include "base/letters.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <utf8proc.h>

size_t space_length(const char *text) {
    if (*text == ' ' || (*text >= '\t' && *text <= '\r')) return 1;
    if (!(*text & 0x80)) return 0;
    if (strncmp(text, "\u00a0", 2) == 0) return 2;
    return strncmp(text, "\u202f", 3) == 0 || strncmp(text, "\u2009", 3) == 0 ? 3 : 0;
}

const char *skip_spaces(const char *text) {
    for (size_t length; (length = space_length(text));) text += length;
    return text;
}

const char *skip_sign(const char *text, bool *negative) {
    size_t minus = *text == '-' ? 1 : strncmp(text, "\u2212", 3) == 0 ? 3 : 0;
    *negative = minus > 0;
    return text + (*text == '+' ? 1 : minus);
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
static bool is_letter(int code) {
    if (code < 0xc0) return code == 0xb5;
    if (code == 0xd7 || code == 0xf7 || code == 0xfeff) return false;
    return (code < 0x2000 || code > 0x3004) && (code < 0xd800 || code > 0xf8ff);
}

/* As next_in_lower_case, but it keeps the case. */
static int next_character(const char **text) {
    if (!(**text & 0x80)) return *(*text)++;
    utf8proc_int32_t code = 0;
    utf8proc_ssize_t length =
        utf8proc_iterate((const utf8proc_uint8_t *)*text, (ssize_t)strnlen(*text, 4), &code);
    if (length < 0) return -(unsigned char)*(*text)++;
    *text += length;
    return code;
}

static size_t letter_length(const char *text) {
    int folded = fold_case(*text);
    if (!(*text & 0x80)) return is_digit(*text) || *text == '_' || (folded >= 'a' && folded <= 'z');
    const char *end = text;
    return is_letter(next_character(&end)) ? (size_t)(end - text) : 0;
}

const char *skip_word(const char *text) {
    for (size_t length; (length = letter_length(text));) text += length;
    return text;
}

int next_in_lower_case(const char **text) {
    int code = next_character(text);
    return code < 0 ? code : utf8proc_tolower(code);
}

const char *skip_utf8(const char *text) {
    for (const char *next = text; *next && next_character(&next) >= 0;) text = next;
    return text;
}

/* Soft hyphens, spaces of no width and byte order marks come with pasted text, and cannot be seen.
 */
static size_t remove_invisible(char *text) {
    char *end = text;
    for (const char *next = text; *next;) {
        const char *start = next;
        int code = next_character(&next);
        if (code == 0xad || code == 0x200b || code == 0x2060 || code == 0xfeff) continue;
        while (start < next) *end++ = *start++;
    }
    return (size_t)(end - text);
}

/* Composing sorts a letter's accents in quadratic time. No script needs so many (Unicode's
 * stream-safe format). */
static bool has_heap_of_accents(const char *text, const char *end) {
    enum { MOST_ACCENTS = 30 };
    int accents = 0;
    while (text < end && accents <= MOST_ACCENTS) {
        int code = next_character(&text);
        utf8proc_category_t kind = code > 0x7f ? utf8proc_category(code) : UTF8PROC_CATEGORY_CN;
        accents = kind == UTF8PROC_CATEGORY_MN || kind == UTF8PROC_CATEGORY_MC ? accents + 1 : 0;
    }
    return accents > MOST_ACCENTS;
}

static char *copy_mapped(Region *region, const char *text, size_t length, unsigned options) {
    size_t ascii = 0;
    while (ascii < length && !(text[ascii] & 0x80)) ascii++;
    utf8proc_uint8_t *mapped = NULL;
    if (ascii < length && !has_heap_of_accents(text + ascii, text + length)) {
        utf8proc_ssize_t size = utf8proc_map((const utf8proc_uint8_t *)text, (ssize_t)length,
                                             &mapped, UTF8PROC_STABLE | UTF8PROC_COMPOSE | options);
        if (size == UTF8PROC_ERROR_NOMEM) return NULL;
        if (mapped) length = remove_invisible((char *)mapped);
    }
    char *copy = region_allocate_text(region, length + 1);
    if (copy) memcpy(copy, mapped ? (const char *)mapped : text, length);
    free(mapped);
    return copy;
}

char *copy_composed(Region *region, const char *text, size_t length) {
    return copy_mapped(region, text, length, 0);
}

char *copy_folded(Region *region, const char *text) {
    size_t length = strlen(text);
    while (length > 0 && strchr(".,;:", text[length - 1])) length--;
    char *copy =
        copy_mapped(region, text, length, UTF8PROC_COMPAT | UTF8PROC_CASEFOLD | UTF8PROC_IGNORE);
    for (char *next = copy; next && *next; next++) *next = (char)fold_case(*next);
    return copy;
}
