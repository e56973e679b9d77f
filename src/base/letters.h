/* Kinds of character in UTF-8 text, whatever the locale. */
#ifndef BASE_LETTERS_H
#define BASE_LETTERS_H

#include "base/region.h"

#include <stdbool.h>
#include <stddef.h>

static inline bool is_digit(char byte) { return byte >= '0' && byte <= '9'; }

static inline int fold_case(char byte) { return byte >= 'A' && byte <= 'Z' ? byte + 32 : byte; }

/* The bytes that the first character takes if it is white space, no-break spaces included; or 0. */
size_t space_length(const char *text);
const char *skip_spaces(const char *text);

/* Passes a plus or a minus, also a typeset one. */
const char *skip_sign(const char *text, bool *negative);

/* Passes a sign of money, which is a plain number, and the spaces around it. */
const char *skip_currency(const char *text);

/* Passes letters of any script, digits and underscores. */
const char *skip_word(const char *text);

/* Passes one character and returns its lower case; a byte that is not UTF-8 is passed alone, and
 * gives a negative number. */
int next_in_lower_case(const char **text);

/* Passes all that is UTF-8. */
const char *skip_utf8(const char *text);

static inline bool is_utf8(const char *text) { return !*skip_utf8(text); }

/* A copy in which accents are joined to their letters (NFC) and invisible spaces are gone, so that
 * names which look the same are the same. What is not UTF-8, or has over 30 accents on one letter,
 * is copied as it is. NULL if there is no memory. */
char *copy_composed(Region *region, const char *text, size_t length);

/* The same without case, letters' widths or closing punctuation, to tell if two names are alike. */
char *copy_folded(Region *region, const char *text);

#endif
