#include "live/draft.h"

#include "base/number.h"
#include "dis/tools/digits.h"

#include <math.h>
#include <utf8proc.h>

static bool is_plain(unsigned char byte) {
    return byte >= ' ' && byte < 0x80 && byte != '"' && byte != '\\';
}

/* Returns how many bytes it has passed. */
static size_t add_special(Draft *draft, const unsigned char *text) {
    utf8proc_int32_t letter = 0;
    utf8proc_ssize_t size =
        utf8proc_iterate(text, (utf8proc_ssize_t)strnlen((const char *)text, 4), &letter);
    if (size > 1) {
        draft_bytes(draft, (const char *)text, (size_t)size);
        return (size_t)size;
    }
    char escape[8];
    snprintf(escape, sizeof escape, "\\u%04x", size == 1 ? *text : 0xfffdU);
    draft_plain(draft, escape);
    return 1;
}

static void add_text(Draft *draft, const char *text) {
    draft_plain(draft, "\"");
    for (const unsigned char *next = (const unsigned char *)text; *next;) {
        const unsigned char *start = next;
        while (is_plain(*next)) next++;
        draft_bytes(draft, (const char *)start, (size_t)(next - start));
        if (*next) next += add_special(draft, next);
    }
    draft_plain(draft, "\"");
}

static void add_integer(Draft *draft, int64_t value) {
    char text[NUMBER_TEXT_SIZE] = "-";
    uint64_t size = value < 0 ? -(uint64_t)value : (uint64_t)value;
    draft_bytes(draft, text, (size_t)(number_put_digits(text + (value < 0), size, 1) - text));
}

void draft_cell(Draft *draft, LiveCell cell) {
    char digits[DIS_MOST_DIGITS];
    if (cell.kind == LIVE_IS_TEXT) {
        add_text(draft, cell.text ? cell.text : "");
    } else if (cell.kind == LIVE_IS_INTEGER) {
        add_integer(draft, cell.integer);
    } else if (cell.kind == LIVE_IS_NUMBER && isfinite(cell.number)) {
        draft_bytes(draft, digits, (size_t)(dis_put_double(digits, cell.number) - digits));
    } else {
        draft_plain(draft, cell.kind == LIVE_IS_JSON && cell.text ? cell.text : "null");
    }
}

void draft_names(Draft *draft, const char *const *names) {
    draft_plain(draft, "[");
    for (size_t i = 0; names && names[i]; i++) {
        if (i > 0) draft_plain(draft, ",");
        add_text(draft, names[i]);
    }
    draft_plain(draft, "]");
}

static int add_dumped(const char *bytes, size_t size, void *draft) {
    draft_bytes(draft, bytes, size);
    return 0;
}

void draft_json(Draft *draft, const json_t *json, size_t flags) {
    if (json_dump_callback(json ? json : json_null(), add_dumped, draft,
                           JSON_COMPACT | JSON_ENCODE_ANY | flags) != 0)
        draft->failed = true;
}

const char *draft_end(Draft *draft) {
    draft_bytes(draft, "", 0);
    if (draft->failed) return NULL;
    draft->bytes.items[draft->bytes.count] = '\0';
    return draft->bytes.items;
}
