#include <orrery/error.h>

#include "base/format.h"

#include <stdarg.h>
#include <stdio.h>

bool orr_error_set(OrrError *error, OrrErrorKind kind, OrrPlace place, const char *format, ...) {
    /* Built aside, because the arguments may quote the error that is being replaced. */
    OrrError fresh = {.kind = kind, .line = place.line, .column = place.column};
    snprintf(fresh.file, sizeof fresh.file, "%s", place.file ? place.file : "");
    va_list arguments;
    va_start(arguments, format);
    format_list(fresh.message, sizeof fresh.message, format, arguments);
    va_end(arguments);
    *error = fresh;
    return false;
}

const char *orr_error_format(const OrrError *error, char *buffer, size_t size) {
    if (error->file[0] && error->line) {
        snprintf(buffer, size, "%s:%d:%d: %s", error->file, error->line, error->column,
                 error->message);
    } else if (error->file[0]) {
        snprintf(buffer, size, "%s: %s", error->file, error->message);
    } else {
        snprintf(buffer, size, "%s", error->message);
    }
    return buffer;
}
