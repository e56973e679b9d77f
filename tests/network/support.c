#include "support.h"

#include <stdio.h>

double metric(const Trial *trial, const char *format, ...) {
    char name[128];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(name, sizeof name, format, arguments);
    va_end(arguments);
    return mean(trial, name);
}

double arrival(const Trial *trial, const char *stream) {
    return metric(trial, "net.%s.last", stream) * 1e6;
}

void add_text(Text *text, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    size_t room = sizeof text->chars - text->length;
    size_t length = (size_t)vsnprintf(text->chars + text->length, room, format, arguments);
    va_end(arguments);
    assert_true(length < room);
    text->length += length;
}
