#include "scenario/source.h"

#include "base/fail.h"
#include "base/letters.h"
#include "base/paths.h"
#include "base/phrase.h"
#include "base/unicode.h"

#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

OrrPlace source_place(const char *file, const char *text, size_t offset) {
    OrrPlace place = {file, 1, 1};
    for (size_t i = 0; i < offset; i++) {
        if (text[i] == '\n' || (text[i] == '\r' && text[i + 1] != '\n')) {
            place.line++;
            place.column = 1;
        } else if ((text[i] & 0xc0) != 0x80) {
            place.column++;
        }
    }
    return place;
}

/* An extension is easily left out or hidden, and `orrery new` names a scenario after its folder. */
static bool refuse_path(const char *path, const char *fault, const char *advice, OrrError *error) {
    int length = (int)strlen(path);
    while (length && path[length - 1] == '/') length--;
    int start = length;
    while (start && path[start - 1] != '/') start--;
    Phrase inside = phrase_format("/%.*s.yaml", length - start, path + start);
    const char *const endings[] = {inside.text, ".yaml", ".yml", ".txt", NULL};
    for (const char *const *ending = endings; *ending; ending++) {
        char meant[PATH_MAX];
        if (snprintf(meant, sizeof meant, "%.*s%s", length, path, *ending) < PATH_MAX &&
            access(meant, F_OK) == 0)
            return FAIL_INPUT(error, (OrrPlace){path}, "%s; did you mean '%s'?", fault, meant);
    }
    return FAIL_INPUT(error, (OrrPlace){path}, "%s; %s", fault, advice);
}

static bool fail_to_read(const char *path, OrrError *error) {
    OrrPlace place = {.file = path};
    switch (errno) {
    case ENOMEM:
        return fail_memory(error);
    case ENOENT:
        return refuse_path(path, "there is no such file", "give the path of a scenario", error);
    case EISDIR:
        return refuse_path(path, "this is a folder", "name the .yaml file in it", error);
    case EFBIG:
        return FAIL_INPUT(error, place,
                          "the file is larger than %d MiB; repeat entities with 'count'",
                          MAX_FILE_SIZE >> 20);
    default:
        return FAIL_INPUT(error, place, "cannot read the file: %s", path_problem(path));
    }
}

/* They look like spaces, and come with text pasted from web pages and word processors. */
static void replace_no_break_spaces(char *text) {
    char *to = text;
    for (const char *from = text; *from; from++) {
        size_t length = 0;
        if (*from == '\xc2' && from[1] == '\xa0') length = 2;
        if (*from == '\xe2' && from[1] == '\x80' && from[2] == '\xaf') length = 3;
        *to++ = (char)(length ? ' ' : *from);
        if (length) from += length - 1;
    }
    *to = 0;
}

static const char *keep(Region *region, const char *path, char *text, size_t size,
                        OrrError *error) {
    size_t length = (size_t)(skip_utf8(text) - text);
    if (length < size) {
        orr_error_set(error, ORR_ERROR_INPUT, source_place(path, text, length),
                      "the byte 0x%02X is not UTF-8 text; save the file as plain text in UTF-8",
                      (unsigned char)text[length]);
        return NULL;
    }
    if (strncmp(text, "{\\rtf", strlen("{\\rtf")) == 0) {
        orr_error_set(error, ORR_ERROR_INPUT, (OrrPlace){path, 1, 1},
                      "this is rich text; save the file as plain text");
        return NULL;
    }
    replace_no_break_spaces(text);
    const char *copy = region_copy(region, text, size + 1);
    if (!copy) fail_memory(error);
    return copy;
}

const char *source_read(Region *region, const char *path, OrrError *error) {
    size_t size = 0;
    char *bytes = file_read(path, &size);
    if (!bytes) return fail_to_read(path, error), NULL;
    const char *text =
        unicode_narrow(&bytes, &size, path, error) ? keep(region, path, bytes, size, error) : NULL;
    free(bytes);
    return text;
}
