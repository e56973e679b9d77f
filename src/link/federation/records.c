#include "link/federation/records.h"

#include "study/rows.h"

#include <orrery/account.h>

enum { CELL_SIZE = 8 };

typedef struct Body {
    const char *next; /* NULL once something was amiss */
    const char *end;
} Body;

static bool skip_text(Body *body, size_t longest) {
    const char *zero = body->next ? memchr(body->next, 0, (size_t)(body->end - body->next)) : NULL;
    body->next = zero && (size_t)(zero - body->next) < longest ? zero + 1 : NULL;
    return body->next != NULL;
}

static bool is_row(Body body, size_t size) {
    if (!skip_text(&body, LONGEST_SOURCE) || !skip_text(&body, SIZE_MAX) ||
        size > (size_t)(body.end - body.next))
        return false;
    body.end = body.next + size;
    for (int count = 0; body.next < body.end; count++) {
        unsigned char kind = (unsigned char)*body.next++;
        if (count == ORR_MAX_COLUMNS || kind > ORR_COLUMN_DURATION || !skip_text(&body, SIZE_MAX))
            return false;
        if (kind == ORR_COLUMN_TEXT ? !skip_text(&body, SIZE_MAX)
                                    : body.end - body.next < CELL_SIZE)
            return false;
        if (kind != ORR_COLUMN_TEXT) body.next += CELL_SIZE;
    }
    return true;
}

static bool is_text(const char *text, size_t size) { return memchr(text, 0, size) != NULL; }

static bool is_result(const OrrResult *result) {
    const OrrProfile *profile = &result->profile;
    if ((unsigned)result->sync >= ORR_SYNC_COUNT || (unsigned)result->workers > ORR_MAX_WORKERS ||
        profile->busiest_count > COUNT_OF(profile->busiest))
        return false;
    for (size_t i = 0; i < profile->busiest_count; i++) {
        if (!is_text(profile->busiest[i].name, sizeof profile->busiest[i].name)) return false;
    }
    return is_text(result->error.file, sizeof result->error.file) &&
           is_text(result->error.message, sizeof result->error.message);
}

static bool is_sound(const Record *record) {
    size_t size = record->size - sizeof *record;
    Body body = {record->body, record->body + size};
    switch (record->kind) {
    case RECORD_LINE:
        return skip_text(&body, LONGEST_SOURCE) && skip_text(&body, SIZE_MAX);
    case RECORD_POINT:
        return skip_text(&body, SIZE_MAX);
    case RECORD_ROW:
        return is_row(body, record->row_size);
    case RECORD_SHAPE:
        return size >= sizeof(OrrShape) &&
               ((const OrrShape *)record->body)->bin_count <= ORR_SHAPE_BINS;
    case RECORD_LAYER_ENDS:
        return record->position < ORR_LAYER_COUNT;
    case RECORD_RESULT:
        return size >= sizeof(OrrResult) && is_result((const OrrResult *)record->body);
    default:
        return (unsigned)record->kind <= RECORD_FAILURE;
    }
}

bool records_are_sound(const unsigned char *bytes, size_t size) {
    for (size_t offset = 0; offset < size;) {
        const Record *record = record_at(bytes, offset);
        if (size - offset < sizeof *record || record->size < sizeof *record ||
            record->size > size - offset || record->size % 8 != 0 || !is_sound(record))
            return false;
        offset += record->size;
    }
    return true;
}
