/* Short texts for messages. They are returned by value, to be used as `phrase_quote(name).text`
 * within one expression. */
#ifndef BASE_PHRASE_H
#define BASE_PHRASE_H

#include <stddef.h>

typedef struct Phrase {
    char text[128];
} Phrase;

Phrase phrase_format(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* So many bytes of a text, or as many as fit. */
Phrase phrase_part(const char *text, size_t length);

/* A user's text in quotes, on one line, and cut short if it would crowd out the message. */
Phrase phrase_quote(const char *text);
Phrase phrase_quote_part(const char *text, size_t length);

/* Turns line breaks and other control characters into spaces. Returns the text. */
char *phrase_flatten(char *text);

#endif
