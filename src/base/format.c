#include "base/format.h"

#include <locale.h>
#include <stdio.h>

int format_list(char *buffer, size_t size, const char *format, va_list arguments) {
    /* glibc allocates nothing for this locale, so it cannot fail. */
    locale_t plain = newlocale(LC_ALL_MASK, "C", NULL);
    locale_t own = uselocale(plain);
    int length = vsnprintf(buffer, size, format, arguments);
    uselocale(own);
    freelocale(plain);
    return length;
}

int format_text(char *buffer, size_t size, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    int length = format_list(buffer, size, format, arguments);
    va_end(arguments);
    return length;
}
