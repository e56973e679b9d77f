#include "scenario/document.h"

#include "base/array.h"
#include "base/fail.h"
#include "base/letters.h"
#include "base/map.h"
#include "base/suggest.h"
#include "scenario/syntax.h"

#include <stdlib.h>
#include <string.h>

typedef struct Anchor {
    const OrrValue *value;
    size_t size; /* in values */
    int height;
} Anchor;

typedef struct Reader {
    yaml_parser_t parser;
    yaml_event_t event;
    const char *text;
    const char *file;
    bool with_lines;
    Region *region;
    OrrError *error;
    Map anchors;
    size_t size;
    int depth;
    int deepest; /* since the innermost open value began */
} Reader;

typedef ARRAY(OrrPair) Pairs;

/* A map that is being read. */
typedef struct OpenMap {
    Pairs pairs;
    Map positions;
    bool in_braces;
} OpenMap;

static bool read_value(Reader *reader, const OrrValue **result);

static bool advance(Reader *reader) {
    yaml_event_delete(&reader->event);
    if (yaml_parser_parse(&reader->parser, &reader->event)) return true;
    syntax_fail(&reader->parser, reader->file, reader->text, reader->error);
    if (!reader->with_lines) reader->error->line = reader->error->column = 0;
    return false;
}

static OrrPlace here(const Reader *reader) {
    if (!reader->with_lines) return (OrrPlace){.file = reader->file};
    yaml_mark_t mark = reader->event.start_mark;
    return (OrrPlace){reader->file, (int)mark.line + 1, (int)mark.column + 1};
}

static bool account(Reader *reader, size_t size, int height) {
    reader->size += size;
    if (reader->depth + height > reader->deepest) reader->deepest = reader->depth + height;
    if (reader->deepest > MAX_NESTING) {
        return FAIL_INPUT(reader->error, here(reader),
                          "lists and maps are nested more than %d deep; flatten them", MAX_NESTING);
    }
    if (reader->size > MAX_VALUES) {
        return FAIL_INPUT(reader->error, here(reader),
                          "there are more than %d values, with aliases expanded; repeat entities "
                          "with 'count', and share values through parameters",
                          MAX_VALUES);
    }
    return true;
}

static bool starts_with_curly_quote(const char *text) {
    return text[0] == '\xe2' && text[1] == '\x80' && (text[2] & 0xf8) == 0x98;
}

static bool read_text(Reader *reader, OrrValue *value) {
    const char *text = (const char *)reader->event.data.scalar.value;
    size_t length = reader->event.data.scalar.length;
    if (strlen(text) != length)
        return FAIL_INPUT(reader->error, value->place, "the text holds a zero byte; remove it");
    if (reader->event.data.scalar.style == YAML_PLAIN_SCALAR_STYLE &&
        starts_with_curly_quote(text)) {
        return FAIL_INPUT(reader->error, value->place,
                          "YAML does not take the curly quote %.3s for a quote; type \" or '",
                          text);
    }
    value->kind = ORR_VALUE_TEXT;
    value->text = copy_composed(reader->region, text, length);
    return value->text ? account(reader, length / 64, 0) : fail_memory(reader->error);
}

static bool read_list(Reader *reader, OrrValue *value) {
    ARRAY(const OrrValue *) items = {0};
    bool good = advance(reader);
    while (good && reader->event.type != YAML_SEQUENCE_END_EVENT) {
        const OrrValue *item = NULL;
        good = read_value(reader, &item) &&
               (ARRAY_PUSH(&items, item) || fail_memory(reader->error)) && advance(reader);
    }
    value->kind = ORR_VALUE_LIST;
    value->count = items.count;
    value->items = region_copy(reader->region, items.items, items.count * sizeof *items.items);
    free(items.items);
    return good && (value->items || fail_memory(reader->error));
}

/* `earlier` is NULL unless the key was there already; the pair is then left out. */
static bool add_pair(Reader *reader, OpenMap *map, OrrPair pair, const OrrPair **earlier) {
    bool added = false;
    MapEntry *entry = map_insert(&map->positions, pair.key, &added);
    if (!entry) return fail_memory(reader->error);
    *earlier = added ? NULL : &map->pairs.items[entry->index];
    if (!added) return true;
    entry->index = map->pairs.count;
    return ARRAY_PUSH(&map->pairs, pair) || fail_memory(reader->error);
}

/* Inside braces, YAML takes whatever lacks a ": " for a key without a value. */
static bool fail_lone_key(Reader *reader, const OrrValue *key) {
    if (strchr(key->text, ':')) {
        return FAIL_INPUT(reader->error, key->place,
                          "'%s' is read as one word; put a space after ':'", key->text);
    }
    return FAIL_INPUT(reader->error, key->place,
                      "'%s' has no value; write 'key: value'. Inside { } a comma ends a value, so "
                      "write 1.5 for 1,5 and put a formula with commas in quotes",
                      key->text);
}

static bool read_pair(Reader *reader, OpenMap *map) {
    const OrrValue *key = NULL;
    const OrrValue *value = NULL;
    if (!read_value(reader, &key)) return false;
    if (key->kind != ORR_VALUE_TEXT) {
        return FAIL_INPUT(reader->error, key->place,
                          "a list or a map stands in the place of a key; put a name before it");
    }
    if (!advance(reader) || !read_value(reader, &value)) return false;
    if (map->in_braces && reader->event.start_mark.index == reader->event.end_mark.index)
        return fail_lone_key(reader, key);
    const OrrPair *earlier = NULL;
    if (!add_pair(reader, map, (OrrPair){key->text, value, key->place}, &earlier)) return false;
    if (!earlier) return true;
    if (!reader->with_lines)
        return FAIL_INPUT(reader->error, key->place, "'%s' is given twice; keep one", key->text);
    return FAIL_INPUT(reader->error, key->place,
                      "'%s' is given twice, first on line %d; remove or rename one", key->text,
                      earlier->place.line);
}

static bool merge_map(Reader *reader, OpenMap *map, const OrrValue *from) {
    if (from->kind != ORR_VALUE_MAP) {
        return FAIL_INPUT(reader->error, from->place,
                          "only maps can be merged; write '<<: *name' or '<<: [*first, *second]'");
    }
    const OrrPair *earlier = NULL;
    for (size_t i = 0; i < from->count; i++) {
        if (!add_pair(reader, map, from->pairs[i], &earlier)) return false;
    }
    return true;
}

/* A map's own keys win over merged ones, and an earlier merged map over a later. */
static bool apply_merge_key(Reader *reader, OpenMap *map) {
    const MapEntry *entry = map_find(&map->positions, "<<");
    if (!entry || !map->pairs.items) return true;
    size_t position = entry->index;
    const OrrValue *from = map->pairs.items[position].value;
    bool several = from->kind == ORR_VALUE_LIST;
    for (size_t i = 0; i < (several ? from->count : 1); i++) {
        if (!merge_map(reader, map, several ? from->items[i] : from)) return false;
    }
    OrrPair *gap = &map->pairs.items[position];
    memmove(gap, gap + 1, (--map->pairs.count - position) * sizeof *gap);
    return true;
}

static bool read_map(Reader *reader, OrrValue *value) {
    OpenMap map = {.in_braces = reader->event.data.mapping_start.style == YAML_FLOW_MAPPING_STYLE};
    bool good = advance(reader);
    while (good && reader->event.type != YAML_MAPPING_END_EVENT)
        good = read_pair(reader, &map) && advance(reader);
    good = good && apply_merge_key(reader, &map);
    value->kind = ORR_VALUE_MAP;
    value->count = map.pairs.count;
    value->pairs = region_copy(reader->region, map.pairs.items, value->count * sizeof(OrrPair));
    free(map.pairs.items);
    map_free(&map.positions);
    return good && (value->pairs || fail_memory(reader->error));
}

static bool read_alias(Reader *reader, const OrrValue **result) {
    const char *name = (const char *)reader->event.data.alias.anchor;
    const MapEntry *entry = map_find(&reader->anchors, name);
    if (!entry) {
        Suggestion suggestion = {.wanted = name};
        for (size_t i = 0; i < reader->anchors.capacity; i++) {
            const char *known = reader->anchors.entries[i].key;
            if (known) suggestion_offer(&suggestion, known);
        }
        return FAIL_INPUT(reader->error, here(reader),
                          "no value before this point has the anchor &%s; %s", name,
                          suggestion_text(&suggestion));
    }
    const Anchor *anchor = entry->pointer;
    *result = anchor->value;
    return account(reader, anchor->size, anchor->height);
}

/* An anchor is known only once its value has ended, so a tree has no cycles. */
static bool keep_anchor(Reader *reader, const char *name, Anchor anchor) {
    bool added = false;
    MapEntry *entry = map_insert(&reader->anchors, name, &added);
    if (entry) entry->pointer = region_copy(reader->region, &anchor, sizeof anchor);
    return (entry && entry->pointer) || fail_memory(reader->error);
}

/* `anchor` is NULL if the value that begins here has none. */
static bool read_properties(Reader *reader, const char **anchor) {
    const yaml_event_t *event = &reader->event;
    const yaml_char_t *name = event->data.scalar.anchor;
    const yaml_char_t *tag = event->data.scalar.tag;
    if (event->type == YAML_SEQUENCE_START_EVENT) {
        name = event->data.sequence_start.anchor;
        tag = event->data.sequence_start.tag;
    } else if (event->type == YAML_MAPPING_START_EVENT) {
        name = event->data.mapping_start.anchor;
        tag = event->data.mapping_start.tag;
    }
    if (tag && *tag == '!') {
        return FAIL_INPUT(reader->error, here(reader),
                          "YAML takes '%s' for a tag, and a scenario has none; put a text that "
                          "starts with ! in quotes",
                          (const char *)tag);
    }
    *anchor = name ? region_format(reader->region, "%s", (const char *)name) : NULL;
    return !name || *anchor || fail_memory(reader->error);
}

static bool read_contents(Reader *reader, OrrValue *value) {
    if (reader->event.type == YAML_SCALAR_EVENT) return read_text(reader, value);
    reader->depth++;
    bool is_list = reader->event.type == YAML_SEQUENCE_START_EVENT;
    bool good = account(reader, 0, 0) && (is_list ? read_list : read_map)(reader, value);
    reader->depth--;
    return good;
}

/* From the value's first event to its last. */
static bool read_value(Reader *reader, const OrrValue **result) {
    if (reader->event.type == YAML_ALIAS_EVENT) return read_alias(reader, result);
    OrrValue *value = region_allocate(reader->region, sizeof *value);
    if (!value) return fail_memory(reader->error);
    value->place = here(reader);
    *result = value;

    size_t size_before = reader->size++;
    int deepest_before = reader->deepest;
    reader->deepest = reader->depth;
    const char *name = NULL;
    if (!read_properties(reader, &name) || !read_contents(reader, value)) return false;
    Anchor anchor = {value, reader->size - size_before, reader->deepest - reader->depth};
    if (deepest_before > reader->deepest) reader->deepest = deepest_before;
    return !name || keep_anchor(reader, name, anchor);
}

static bool is_blank(const OrrValue *value) {
    return value->kind == ORR_VALUE_TEXT && !*value->text;
}

/* Blank documents, such as one after a last "---", do not count. */
static bool read_stream(Reader *reader, const OrrValue **root) {
    while (advance(reader)) {
        if (reader->event.type == YAML_STREAM_END_EVENT) return true;
        if (reader->event.type != YAML_DOCUMENT_START_EVENT) continue;
        OrrPlace start = here(reader);
        const OrrValue *value = NULL;
        if (!advance(reader) || !read_value(reader, &value)) return false;
        if (is_blank(value)) continue;
        if (!is_blank(*root)) {
            return FAIL_INPUT(reader->error, start,
                              "a second YAML document starts here; remove the '---', or give each "
                              "scenario a file of its own");
        }
        *root = value;
    }
    return false;
}

const OrrValue *document_parse(Region *region, const char *text, const char *file, bool with_lines,
                               OrrError *error) {
    Reader reader = {
        .text = text, .file = file, .with_lines = with_lines, .region = region, .error = error};
    OrrValue blank = {.kind = ORR_VALUE_TEXT, .text = "", .place = {.file = file}};
    const OrrValue *root = region_copy(region, &blank, sizeof blank);
    if (!root || !yaml_parser_initialize(&reader.parser)) return fail_memory(error), NULL;
    yaml_parser_set_input_string(&reader.parser, (const unsigned char *)text, strlen(text));
    bool good = read_stream(&reader, &root);
    yaml_event_delete(&reader.event);
    yaml_parser_delete(&reader.parser);
    map_free(&reader.anchors);
    return good ? root : NULL;
}
