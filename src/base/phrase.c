#include "base/phrase.h"

#include "base/format.h"

#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>

enum { LONGEST_QUOTE = 100 };

Phrase phrase_format(const char *format, ...) {
    Phrase phrase;
    va_list arguments;
    va_start(arguments, format);
    format_list(phrase.text, sizeof phrase.text, format, arguments);
    va_end(arguments);
    return phrase;
}

Phrase phrase_part(const char *text, size_t length) {
    Phrase phrase;
    if (length >= sizeof phrase.text) length = sizeof phrase.text - 1;
    *(char *)mempcpy(phrase.text, text, length) = '\0';
    return phrase;
}

char *phrase_flatten(char *text) {
    for (char *letter = text; *letter; letter++)
        if ((unsigned char)*letter < ' ') *letter = ' ';
    return text;
}

Phrase phrase_quote_part(const char *text, size_t length) {
    bool cut = length > LONGEST_QUOTE;
    if (cut) length = LONGEST_QUOTE;
    /* Not within a character of UTF-8. */
    while (cut && length && (text[length] & 0xc0) == 0x80) length--;
    Phrase phrase = phrase_format("'%.*s%s'", (int)length, text, cut ? "..." : "");
    phrase_flatten(phrase.text);
    return phrase;
}

Phrase phrase_quote(const char *text) { return phrase_quote_part(text, strlen(text)); }
