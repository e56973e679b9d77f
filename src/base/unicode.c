#include "base/unicode.h"

#include "base/fail.h"

#include <iconv.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

bool is_utf16(const char *bytes, size_t size) {
    return size >= 2 && (memcmp(bytes, "\xff\xfe", 2) == 0 || memcmp(bytes, "\xfe\xff", 2) == 0);
}

size_t utf8_mark_length(const char *bytes, size_t size) {
    return size >= 3 && memcmp(bytes, "\xef\xbb\xbf", 3) == 0 ? 3 : 0;
}

static bool narrow_utf16(char **text, size_t *size, const char *path, OrrError *error) {
    iconv_t converter = iconv_open("UTF-8", "UTF-16");
    if ((intptr_t)converter == -1) return fail_memory(error);
    size_t room = *size / 2 * 3;
    char *narrow = calloc(room + 1, 1);
    char *end = narrow;
    bool converted =
        narrow && iconv(converter, &(char *){*text}, &(size_t){*size}, &end, &room) != SIZE_MAX;
    iconv_close(converter);
    if (!narrow) return fail_memory(error);
    free(converted ? *text : narrow);
    if (!converted)
        return FAIL_INPUT(error, (OrrPlace){path},
                          "it starts as UTF-16, but is not; save it as UTF-8");
    *text = narrow;
    *size = (size_t)(end - narrow);
    return true;
}

bool unicode_narrow(char **text, size_t *size, const char *path, OrrError *error) {
    if (is_utf16(*text, *size) && !narrow_utf16(text, size, path, error)) return false;
    size_t mark = utf8_mark_length(*text, *size);
    *size -= mark;
    if (mark) memmove(*text, *text + mark, *size + 1);
    return true;
}
