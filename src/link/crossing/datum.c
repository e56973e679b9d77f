/* What encoding and decoding share. */
#include "link/crossing/datum.h"

#include "base/fail.h"
#include "base/number.h"
#include "base/phrase.h"

#include <string.h>

unsigned char *buffer_extend(Buffer *buffer, size_t size, OrrError *error) {
    if (!ARRAY_RESERVE(buffer, size + 1)) return fail_memory(error), NULL;
    buffer->count += size;
    return memset(buffer->items + buffer->count - size, 0, size);
}

size_t datum_boundary(const OrrDatum *datum) {
    if (datum->kind <= ORR_DATUM_NUMBER) return 8;
    if (datum->kind == ORR_DATUM_ARRAY || datum->kind == ORR_DATUM_LIST)
        return datum_boundary(datum->item);
    const OrrDatum *member = datum->kind == ORR_DATUM_RECORD ? datum->data : NULL;
    for (; member && member->name; member++)
        if (datum_boundary(member) == 8) return 8;
    return 4;
}

bool datum_check_range(const OrrDatum *datum, double value, OrrError *error) {
    if (!is_bounded(datum) || (value >= datum->min && value <= datum->max)) return true;
    char texts[3][NUMBER_TEXT_SIZE];
    return FAIL_INPUT(error, (OrrPlace){0}, "%s is out of range; send %s to %s",
                      number_format(texts[0], sizeof texts[0], value, 15),
                      number_format(texts[1], sizeof texts[1], datum->min, 15),
                      number_format(texts[2], sizeof texts[2], datum->max, 15));
}

/* A path is put together from its end, and until it is whole `line` says that it has begun. */
static bool blame(const char *step, OrrError *error) {
    if (error->kind != ORR_ERROR_INPUT) return false;
    const char *joint = error->line == 0 ? ": " : *error->message == '[' ? "" : ".";
    return FAIL_INPUT(error, (OrrPlace){.line = 1}, "%s%s%s", step, joint, error->message);
}

bool blame_member(const OrrDatum *member, OrrError *error) { return blame(member->name, error); }

bool blame_item(size_t index, OrrError *error) {
    return blame(phrase_format("[%zu]", index).text, error);
}
