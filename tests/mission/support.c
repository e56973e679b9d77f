#include "support.h"

#include <stdlib.h>
#include <string.h>

double answer(const Trial *trial, double minute, const char *component, const char *query,
              const char *name) {
    char start[256];
    snprintf(start, sizeof start, "|%g|%s|%s|%s|", minute, component, query, name);
    assert_row(trial, start);
    return strtod(strstr(trial->rows, start) + strlen(start), NULL);
}
