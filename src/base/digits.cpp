/* C++'s conversions ignore the locale, and are several times as fast as printf and strtod. */
#include <charconv>
#include <cstring>

extern "C" {
#include "base/digits.h"
}

void digits_write(char *buffer, size_t size, double value, int digits) {
    char text[400];
    char *last = text + sizeof text;
    char *end = digits ? std::to_chars(text, last, value, std::chars_format::general, digits).ptr
                       : std::to_chars(text, last, value, std::chars_format::fixed, 0).ptr;
    size_t length = static_cast<size_t>(end - text);
    if (length >= size) length = size - 1;
    std::memcpy(buffer, text, length);
    buffer[length] = '\0';
}

void digits_write_shortest(char *buffer, size_t size, double value) {
    *std::to_chars(buffer, buffer + size - 1, value, std::chars_format::fixed).ptr = '\0';
}

double digits_read(const char *text) {
    double value = 0;
    digits_read_part(text, text + std::strlen(text), &value);
    return value;
}

bool digits_read_part(const char *text, const char *end, double *value) {
    return std::from_chars(text, end, *value).ec == std::errc();
}
