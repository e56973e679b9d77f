#include "scenario/native/inspect.h"
#include "scenario/source.h"

#include <stdlib.h>
#include <string.h>

static const char word_characters[] =
    "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_";

/* A comment, a string, a directive, a word or one other character. */
static size_t token_length(const char *text) {
    if (*text == '#' || (text[0] == '/' && text[1] == '/')) return strcspn(text, "\n");
    if (text[0] == '/' && text[1] == '*') {
        const char *end = strstr(text + 2, "*/");
        return end ? (size_t)(end - text) + 2 : strlen(text);
    }
    if (*text == '"' || *text == '\'') {
        size_t length = 1;
        while (text[length] && text[length] != *text)
            length += text[length] == '\\' && text[length + 1] ? 2 : 1;
        return length + (text[length] != 0);
    }
    size_t length = strspn(text, word_characters);
    return length ? length : 1;
}

static bool is_word(const char *token, size_t length, const char *word) {
    return strlen(word) == length && strncmp(token, word, length) == 0;
}

static const char *find_in(const char *text, const char *name, bool declared) {
    int braces = 0;
    int parentheses = 0;
    bool is_static = false;
    for (size_t length = 0; *text; text += length) {
        length = token_length(text);
        braces += (*text == '{') - (*text == '}');
        parentheses += (*text == '(') - (*text == ')');
        is_static = is_word(text, length, "static") || (is_static && !strchr(";{", *text));
        bool declares = parentheses == 0 && (braces == 0 || is_static);
        if (is_word(text, length, name) && (declared ? declares : braces > 0)) return text;
    }
    return NULL;
}

OrrPlace mention_find(const Recipe *recipe, const char *name, bool declared) {
    for (size_t i = 0; i < recipe->sources.count; i++) {
        size_t size = 0;
        char *text = file_read(recipe->sources.items[i].text, &size);
        const char *found = text ? find_in(text, name, declared) : NULL;
        OrrPlace place = {0};
        if (found) place = source_place(recipe->shown[i], text, (size_t)(found - text));
        free(text);
        if (place.file) return place;
    }
    return recipe->place;
}
