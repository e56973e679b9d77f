#include "scenario/tree.h"

#include "base/fail.h"
#include "base/values.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

const OrrValue *tree_section(const OrrValue *map, const char *key) {
    const OrrValue *value = value_find(map, key);
    if (!value || value->kind != ORR_VALUE_TEXT) return value;
    bool blank = !*value->text || strcmp(value->text, "~") == 0 || strcmp(value->text, "null") == 0;
    return blank ? NULL : value;
}

static bool is_control(char byte) { return (unsigned char)byte < ' ' || byte == 0x7f; }

/* A block scalar brings line breaks with it. */
static const char *on_one_line(Region *region, const char *text) {
    size_t length = strlen(text);
    while (length && (is_control(text[length - 1]) || text[length - 1] == ' ')) length--;
    char *line = region_allocate(region, length + 1);
    for (size_t i = 0; line && i < length; i++)
        line[i] = (char)(is_control(text[i]) ? ' ' : text[i]);
    return line;
}

bool tree_lines(Region *region, const OrrValue *value, const char *key, OrrLines *lines,
                OrrError *error) {
    *lines = (OrrLines){0};
    if (!value) return true;
    bool is_list = value->kind == ORR_VALUE_LIST;
    size_t count = is_list ? value->count : 1;
    OrrLine *items = region_allocate(region, count * sizeof *items);
    if (!items) return fail_memory(error);
    for (size_t i = 0; i < count; i++) {
        const OrrValue *item = is_list ? value->items[i] : value;
        if (item->kind != ORR_VALUE_TEXT) {
            return FAIL_INPUT(error, item->place,
                              "'%s' takes text here, not a %s; write it without ': ' and brackets, "
                              "or put it in quotes",
                              key, item->kind == ORR_VALUE_LIST ? "list" : "map");
        }
        items[i] = (OrrLine){on_one_line(region, item->text), item->place};
        if (!items[i].text) return fail_memory(error);
        if (!*items[i].text)
            return FAIL_INPUT(error, item->place, "'%s' has an empty entry; remove it", key);
    }
    *lines = (OrrLines){count, items};
    return true;
}

const OrrValue *tree_text(Region *region, const char *text, OrrPlace place) {
    OrrValue value = {.kind = ORR_VALUE_TEXT, .text = text, .place = place};
    return region_copy(region, &value, sizeof value);
}

const OrrValue *tree_with(Region *region, const OrrValue *map, OrrPair pair) {
    size_t count = map ? map->count : 0;
    OrrPair *pairs = region_allocate(region, (count + 1) * sizeof *pairs);
    if (!pairs) return NULL;
    OrrValue copy = {.kind = ORR_VALUE_MAP, .pairs = pairs, .place = map ? map->place : pair.place};
    bool found = false;
    for (size_t i = 0; i < count; i++) {
        OrrPair next = map->pairs[i];
        if (strcmp(next.key, pair.key) == 0) {
            next.value = pair.value;
            found = true;
        }
        if (next.value) pairs[copy.count++] = next;
    }
    if (!found && pair.value) pairs[copy.count++] = pair;
    return region_copy(region, &copy, sizeof copy);
}

static void write_text(FILE *out, const char *text, bool nested) {
    bool plain = *text && !strchr(" []{}#&*!|>'\"%@`", *text) && !strstr(text, ": ") &&
                 !strstr(text, " #") && !(nested && strpbrk(text, ",[]{}?"));
    for (const char *letter = text; *letter; letter++) plain = plain && !is_control(*letter);
    if (plain) {
        fputs(text, out);
        return;
    }
    fputc('"', out);
    for (; *text; text++) {
        if (*text == '"' || *text == '\\') fputc('\\', out);
        if (is_control(*text)) {
            fprintf(out, "\\x%02x", (unsigned)*text);
        } else {
            fputc(*text, out);
        }
    }
    fputc('"', out);
}

static void write_value(FILE *out, const OrrValue *value, bool nested) {
    if (value->kind == ORR_VALUE_TEXT) {
        write_text(out, value->text, nested);
        return;
    }
    bool is_list = value->kind == ORR_VALUE_LIST;
    fputc(is_list ? '[' : '{', out);
    for (size_t i = 0; i < value->count; i++) {
        if (i) fputs(", ", out);
        if (!is_list) {
            write_text(out, value->pairs[i].key, true);
            fputs(": ", out);
        }
        write_value(out, is_list ? value->items[i] : value->pairs[i].value, true);
    }
    fputc(is_list ? ']' : '}', out);
}

const char *tree_format(Region *region, const OrrValue *value) {
    char *text = NULL;
    size_t length = 0;
    FILE *out = open_memstream(&text, &length);
    if (!out) return NULL;
    write_value(out, value, false);
    const char *copy = fclose(out) == 0 ? region_copy(region, text, length + 1) : NULL;
    free(text);
    return copy;
}
