/* JSON as text. Jansson's own writer takes longer over a small study than its runs do. These calls
 * leave the stream's lock to the caller, and return false only if there is no memory. */
#ifndef RESULTS_PRINTER_H
#define RESULTS_PRINTER_H

#include "base/number.h"

#include <jansson.h>

typedef struct PrintStyle {
    const char *comma;
    const char *colon;
    int digits;
} PrintStyle;

typedef struct Digits {
    char text[NUMBER_TEXT_SIZE + 2];
} Digits;

/* A whole number gets a point too, so that readers see one type. */
Digits print_digits(double value, const PrintStyle *style);

bool print_text(FILE *stream, const char *text);
bool print_tree(FILE *stream, json_t *json, const PrintStyle *style);

/* Leaves the object open. */
bool print_members(FILE *stream, json_t *object, const PrintStyle *style);

#endif
