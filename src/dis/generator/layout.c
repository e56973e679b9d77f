#include "dis/generator/layout.h"

#include <ctype.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

static const char *const mark_names[MARK_COUNT] = {"LIST",   "BYTES",  "BITS",  "REST",  "IF",
                                                   "ELSE",   "LENGTH", "WORDS", "ALIGN", "PLUS",
                                                   "UNSENT", "TEXT",   "NAMED", "PDU"};

static const struct {
    const char *name;
    const char *kind;
    size_t size;
} scalars[] = {{"uint8_t", "UNSIGNED", 1},  {"uint16_t", "UNSIGNED", 2},
               {"uint32_t", "UNSIGNED", 4}, {"uint64_t", "UNSIGNED", 8},
               {"int8_t", "SIGNED", 1},     {"int16_t", "SIGNED", 2},
               {"int32_t", "SIGNED", 4},    {"float", "REAL", 4},
               {"double", "REAL", 8},       {"char", "LETTER", 1}};

static _Noreturn void refuse(const char *what, const char *where) {
    fprintf(stderr, "DIS layouts: %s: %.60s\n", what, where);
    exit(1);
}

const char *text_of(const char *format, ...) {
    static char pool[1 << 22];
    static size_t used;
    va_list arguments;
    va_start(arguments, format);
    char *text = pool + used;
    used += 1 + (size_t)vsnprintf(text, sizeof pool - used, format, arguments);
    va_end(arguments);
    if (used >= sizeof pool) refuse("too much text", format);
    return text;
}

static size_t word_length(const char *text) {
    size_t length = 0;
    while (isalnum((unsigned char)text[length]) || text[length] == '_') length++;
    return length;
}

static bool pass(const char **at, const char *text) {
    *at += strspn(*at, " \n");
    if (strncmp(*at, text, strlen(text)) != 0) return false;
    *at += strlen(text);
    return true;
}

static const char *read_word(const char **at) {
    pass(at, "");
    size_t length = word_length(*at);
    if (!length) refuse("expected a name", *at);
    *at += length;
    return text_of("%.*s", (int)length, *at - length);
}

static const char *read_arguments(const char **at) {
    if (!pass(at, "(")) return "";
    const char *start = *at;
    for (int depth = 1; depth; ++*at) {
        if (!**at) refuse("unclosed bracket", start);
        depth += (**at == '(') - (**at == ')');
    }
    return text_of("%.*s", (int)(*at - start - 1), start);
}

static void read_mark(Member *member, const char **at) {
    if (!pass(at, "ORR_DIS_")) refuse("expected a mark or ';'", *at);
    const char *name = read_word(at);
    for (int mark = 0; mark < MARK_COUNT; mark++) {
        if (strcmp(name, mark_names[mark]) != 0) continue;
        member->marks[mark] = read_arguments(at);
        if (mark <= MARK_REST) member->count = member->marks[mark];
        return;
    }
    refuse("unknown mark", name);
}

static const Layout *layout_named(Layouts *layouts, const char *headers, const char *name);

static Member read_member(Layouts *layouts, const char *headers, const char **at) {
    pass(at, "const ");
    Member member = {.layout = layout_named(layouts, headers, read_word(at))};
    bool pointer = pass(at, "*");
    member.name = read_word(at);
    if (pass(at, "[")) {
        member.array = strtoul(read_word(at), NULL, 10);
        pass(at, "]");
    }
    while (!pass(at, ";")) read_mark(&member, at);
    if (pointer != (member.count != NULL)) refuse("a list is a pointer with a count", member.name);
    return member;
}

static const char *none_above(const Layout *layout) {
    const char *any = "0";
    for (size_t i = layout->member_count; i-- > 0 && layout->members[i].marks[MARK_IF];) {
        any = text_of("(%s) || %s", layout->members[i].condition, any);
    }
    return text_of("!(%s)", any);
}

static void add_member(Layout *layout, Member member) {
    if (layout->member_count == MOST_MEMBERS) refuse("too many members", layout->name);
    member.condition = member.marks[MARK_ELSE] ? none_above(layout) : member.marks[MARK_IF];
    layout->members[layout->member_count++] = member;
    layout->fixed = layout->fixed && member_is_fixed(&member) && !member.marks[MARK_WORDS];
    bool always = !member.condition && !member.count && !member.marks[MARK_ALIGN] &&
                  !member.marks[MARK_UNSENT] && !member.marks[MARK_PDU];
    if (always) layout->least += member_size(&member);
}

static void read_struct(Layout *layout, Layouts *layouts, const char *headers) {
    const char *opening = text_of("typedef struct %s {", layout->name);
    const char *at = strstr(headers, opening);
    if (!at) refuse("no such struct", layout->name);
    at += strlen(opening);
    for (;;) {
        if (pass(&at, "union {") || pass(&at, "};")) continue;
        if (pass(&at, "}")) return;
        add_member(layout, read_member(layouts, headers, &at));
    }
}

static const Layout *layout_named(Layouts *layouts, const char *headers, const char *name) {
    for (size_t i = 0; i < layouts->count; i++) {
        if (strcmp(layouts->items[i].name, name) == 0) return &layouts->items[i];
    }
    Layout layout = {.name = name, .fixed = true};
    for (size_t i = 0; i < sizeof scalars / sizeof scalars[0]; i++) {
        if (strcmp(scalars[i].name, name) != 0) continue;
        layout.scalar = scalars[i].kind;
        layout.least = scalars[i].size;
    }
    if (!layout.scalar) read_struct(&layout, layouts, headers);
    if (layouts->count == MOST_LAYOUTS) refuse("too many structs", name);
    layouts->items[layouts->count] = layout;
    return &layouts->items[layouts->count++];
}

void read_layouts(Layouts *layouts, const char *headers) {
    layout_named(layouts, headers, "OrrDisPdu");
}

bool member_is_fixed(const Member *member) {
    const char *const *marks = member->marks;
    return member->layout->fixed && !member->count && !member->condition && !marks[MARK_ALIGN] &&
           !marks[MARK_UNSENT] && !marks[MARK_PDU];
}

size_t member_size(const Member *member) {
    return member->layout->least * (member->array ? member->array : 1);
}

bool member_is_bytes(const Member *member) {
    bool several = member->array || (member->count && !member->marks[MARK_LIST]);
    return several && member->layout->scalar && member->layout->least == 1;
}

const char *type_constant(const Member *body) {
    const char *constant = "ORR_DIS_";
    for (const char *letter = body->name; *letter; letter++) {
        constant = text_of("%s%c", constant, toupper((unsigned char)*letter));
    }
    return constant;
}

int member_index(const Layout *layout, const char *name, size_t length) {
    for (size_t i = 0; i < layout->member_count; i++) {
        const char *known = layout->members[i].name;
        if (strlen(known) == length && strncmp(known, name, length) == 0) return (int)i;
    }
    return -1;
}

const char *translate(const Layout *layout, const char *expression) {
    const char *code = "";
    for (const char *at = expression; *at;) {
        int length = word_length(at) ? (int)word_length(at) : 1;
        const char *word = text_of("%.*s", length, at);
        at += length;
        if (member_index(layout, word, (size_t)length) >= 0) {
            word = text_of("self->%s", word);
        } else if (islower((unsigned char)*word)) {
            word = text_of(*at == '(' ? "dis_%s" : "dis_%s(pdu)", word);
        }
        code = text_of("%s%s", code, word);
    }
    return code;
}
