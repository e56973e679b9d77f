/* Password files, which an RTI and its federates read alike. */
#include "base/fail.h"
#include "base/file.h"
#include "base/paths.h"
#include "base/unicode.h"

#include <orrery/hla.h>

#include <string.h>

static bool take_line(const char *text, const char *path, OrrPassword *password, OrrError *error) {
    size_t length = strcspn(text, "\r\n");
    if (!length || length >= sizeof password->text) {
        return FAIL_INPUT(error, ((OrrPlace){path, 1, 1}),
                          "the first line must be the password: UTF-8 of 1 to %zu bytes",
                          sizeof password->text - 1);
    }
    if (strchr(" \t", text[length - 1])) {
        return FAIL_INPUT(
            error, ((OrrPlace){path, 1, (int)length}),
            "the password ends in a space, which is easily there by mistake; remove it");
    }
    memcpy(password->text, text, length);
    return true;
}

bool orr_read_password(const char *path, OrrPassword *password, OrrError *error) {
    *password = (OrrPassword){0};
    if (!path) return true;
    FILE *file = file_open(path);
    if (!file) return path_fail(error, path);

    /* One line, since it may be typed. */
    char line[2 * sizeof password->text] = "";
    bool read = fgets(line, sizeof line, file) || !ferror(file) || path_fail(error, path);
    fclose(file);
    size_t size = strlen(line);
    return read && take_line(is_utf16(line, size) ? "" : line + utf8_mark_length(line, size), path,
                             password, error);
}
