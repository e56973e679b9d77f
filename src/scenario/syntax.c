#include "scenario/syntax.h"

#include "base/fail.h"
#include "base/letters.h"
#include "scenario/source.h"

#include <string.h>

/* libyaml counts characters, not bytes. */
static const char *character_at(const char *text, size_t index) {
    for (; *text && index; index--) {
        do text++;
        while ((*text & 0xc0) == 0x80);
    }
    return text;
}

static bool says(const char *text, const char *words) { return text && strstr(text, words); }

/* Words without a colon, above the place of the fault. */
static bool starts_with_title(const char *text, const char *fault) {
    text = skip_spaces(text);
    const char *end = text + strcspn(text, ":\r\n");
    return skip_word(text) != text && *end != ':' && end < fault;
}

static const char *remedy(const yaml_parser_t *parser, const char *text) {
    const char *at = character_at(text, parser->problem_mark.index);
    bool after_name = at > text && skip_word(at - 1) == at;
    if (starts_with_title(text, at))
        return "the first line is not 'key: value', so put a # before it if it is a title";
    if (*at == '\t' || says(parser->problem, "tab character"))
        return "YAML does not allow a tab here, so indent with spaces";
    if (strncmp(at, "```", 3) == 0) return "remove the ``` lines, which belong to Markdown";
    if (*at == '[' && after_name)
        return "inside { } or [ ], put a name with an index in quotes, as \"ships[2].radar\"";
    if (*at == '{' && at > text && at[-1] == '$') return "write a parameter as $name, without { }";
    if (says(parser->context, "quoted scalar")) {
        return says(parser->problem, "escape") || says(parser->problem, "hexdecimal")
                   ? "put text that holds a backslash in single quotes"
                   : "add the closing quote";
    }
    if (*at == ':' && says(parser->problem, "',' or '"))
        return "add the missing comma, or put a formula that holds ' : ' in quotes";
    if (says(parser->problem, "',' or '}'")) return "add the missing comma or }";
    if (says(parser->problem, "',' or ']'")) return "add the missing comma or ]";
    if (says(parser->problem, "mapping values")) {
        return "check this line's indentation and that the key before it has ': ', or put a text "
               "that holds ': ' in quotes";
    }
    if (says(parser->problem, "expected ':'")) return "write 'key: value', with the space";
    if (says(parser->problem, "cannot start any token")) return "put the text in quotes";
    return "check the indentation, and that brackets and quotes are paired";
}

static OrrPlace place_of(const char *file, yaml_mark_t mark) {
    return (OrrPlace){file, (int)mark.line + 1, (int)mark.column + 1};
}

bool syntax_fail(const yaml_parser_t *parser, const char *file, const char *text, OrrError *error) {
    if (parser->error == YAML_MEMORY_ERROR) return fail_memory(error);
    if (parser->error == YAML_READER_ERROR) {
        return FAIL_INPUT(error, source_place(file, text, parser->problem_offset),
                          "not YAML: %s (0x%02X); remove this character", parser->problem,
                          (unsigned)parser->problem_value & 0xffffffU);
    }
    OrrPlace place = place_of(file, parser->problem_mark);
    OrrPlace start = place_of(file, parser->context_mark);
    const char *advice = remedy(parser, text);
    if (says(parser->context, "simple key"))
        return FAIL_INPUT(error, start, "not YAML: %s; %s", parser->problem, advice);
    if (!parser->context || start.line == place.line || says(parser->context, "block"))
        return FAIL_INPUT(error, place, "not YAML: %s; %s", parser->problem, advice);
    return FAIL_INPUT(error, place, "not YAML: %s in what begins at line %d, column %d; %s",
                      parser->problem, start.line, start.column, advice);
}
