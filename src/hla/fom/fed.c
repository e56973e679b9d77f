/* The FED format of HLA 1.3, into the nodes that the same model would have in XML. */
#include "hla/fom/node.h"

#include "base/fail.h"
#include "base/letters.h"
#include "base/phrase.h"

#include <string.h>

enum { MAX_WORDS = 4 };

typedef struct Parser {
    Document *document;
    const char *next;
    const char *line_start;
    int line;
    Map spaces; /* to their nodes */
} Parser;

typedef struct Word {
    const char *text;
    size_t length;
} Word;

/* (KEYWORD WORD...: a list up to its first sublist. */
typedef struct List {
    Word keyword;
    Word words[MAX_WORDS];
    OrrPlace place;
} List;

static OrrPlace here(const Parser *parser) {
    return (OrrPlace){parser->document->file, parser->line,
                      (int)(parser->next - parser->line_start) + 1};
}

static void skip_blanks(Parser *parser) {
    for (;; parser->next++) {
        if (*parser->next == ';') parser->next += strcspn(parser->next, "\r\n");
        char byte = *parser->next;
        if (!byte || !strchr(" \t\r\n\x1a", byte)) return;
        if (byte != '\n' && (byte != '\r' || parser->next[1] == '\n')) continue;
        parser->line++;
        parser->line_start = parser->next + 1;
    }
}

static Word read_word(Parser *parser) {
    skip_blanks(parser);
    bool quoted = *parser->next == '"';
    Word word = {parser->next + quoted};
    word.length = strcspn(word.text, quoted ? "\"\r\n" : " \t\r\n();");
    parser->next = word.text + word.length;
    parser->next += quoted && *parser->next == '"';
    return word;
}

static bool is(Word word, const char *lower_case) {
    size_t same = 0;
    while (same < word.length && fold_case(word.text[same]) == lower_case[same]) same++;
    return same == word.length && !lower_case[same];
}

static Node *add(Parser *parser, Node *parent, const char *name, const List *list) {
    return node_add(parser->document, parent, name, list->place.line, list->place.column);
}

static bool add_text(Parser *parser, Node *parent, const char *name, Word word) {
    Node *node = node_add(parser->document, parent, name, parent->line, parent->column);
    return node && node_set_text(parser->document, node, word.text, word.length);
}

static Word word_of(const char *text) { return (Word){text, strlen(text)}; }

static Word standard_name(Word word) {
    if (is(word, "objectroot")) return word_of("HLAobjectRoot");
    if (is(word, "interactionroot")) return word_of("HLAinteractionRoot");
    if (is(word, "privilegetodelete")) return word_of("HLAprivilegeToDeleteObject");
    if (is(word, "reliable")) return word_of("HLAreliable");
    return is(word, "best_effort") ? word_of("HLAbestEffort") : word;
}

static bool add_space(Parser *parser, Node *node, const List *list) {
    Word name = list->words[3];
    if (!name.length) return true;
    const MapEntry *space = map_find_part(&parser->spaces, name.text, name.length);
    if (!space) {
        return FAIL_INPUT(parser->document->error, list->place,
                          "unknown space %s; define it under (spaces ...)",
                          phrase_quote_part(name.text, name.length).text);
    }
    Node *dimensions = add(parser, node, "dimensions", list);
    if (!dimensions) return false;
    FOR_CHILDREN(dimension, (const Node *)space->pointer, "dimension") {
        const char *text = node_text(dimension, "name");
        if (text && !add_text(parser, dimensions, "dimension", word_of(text))) return false;
    }
    return true;
}

static bool remember_space(Parser *parser, Node *node) {
    bool added = false;
    const char *name = node_text(node, "name");
    MapEntry *entry = map_insert(&parser->spaces, name ? name : "", &added);
    if (!entry) return fail_memory(parser->document->error);
    entry->pointer = node;
    return true;
}

/* The element that a list stands for inside `parent`; "" for a list that means nothing to us. */
static const char *element_of(Word keyword, const char *parent) {
    static const struct {
        const char *parent;
        const char *keyword;
        const char *element;
    } grammar[] = {
        {"objectModel", "spaces", "spaces"},
        {"objectModel", "objects", "objects"},
        {"objectModel", "interactions", "interactions"},
        {"objectModel", "federation", ""},
        {"objectModel", "fedversion", ""},
        {"objectModel", "federate", ""},
        {"spaces", "space", "routingSpace"},
        {"routingSpace", "dimension", "dimension"},
        {"objects", "class", "objectClass"},
        {"objectClass", "class", "objectClass"},
        {"objectClass", "attribute", "attribute"},
        {"objectClass", "sec_level", ""},
        {"interactions", "class", "interactionClass"},
        {"interactionClass", "class", "interactionClass"},
        {"interactionClass", "parameter", "parameter"},
        {"interactionClass", "sec_level", ""},
    };
    for (size_t i = 0; i < COUNT_OF(grammar); i++) {
        if (strcmp(parent, grammar[i].parent) == 0 && is(keyword, grammar[i].keyword))
            return grammar[i].element;
    }
    return NULL;
}

static Node *add_list(Parser *parser, Node *parent, const List *list) {
    const char *element = NULL;
    if (parent) element = element_of(list->keyword, parent->name);
    if (!parent && is(list->keyword, "fed")) element = "objectModel";
    if (!element) {
        orr_error_set(parser->document->error, ORR_ERROR_INPUT, list->place,
                      "%s does not belong here; check its spelling and the brackets before it",
                      phrase_quote_part(list->keyword.text, list->keyword.length).text);
        return NULL;
    }
    Node *node = add(parser, parent, element, list);
    bool filled = node && add_text(parser, node, "name", standard_name(list->words[0])) &&
                  add_text(parser, node, "transportation", standard_name(list->words[1])) &&
                  add_text(parser, node, "order", list->words[2]) && add_space(parser, node, list);
    if (filled && strcmp(element, "routingSpace") == 0) filled = remember_space(parser, node);
    return filled ? node : NULL;
}

static bool read_list(Parser *parser, Node *parent, int depth) {
    OrrError *error = parser->document->error;
    List list = {.place = here(parser)};
    if (depth > MAX_NESTING) return FAIL_INPUT(error, list.place, "lists are nested too deeply");
    if (*parser->next != '(') return FAIL_INPUT(error, list.place, "expected a bracket here");
    parser->next++;
    list.keyword = read_word(parser);
    for (int i = 0; i < MAX_WORDS; i++) list.words[i] = read_word(parser);
    Node *node = add_list(parser, parent, &list);
    if (!node) return false;
    for (skip_blanks(parser); *parser->next != ')'; skip_blanks(parser)) {
        if (!*parser->next) return FAIL_INPUT(error, list.place, "this bracket is never closed");
        if (!read_list(parser, node, depth + 1)) return false;
    }
    parser->next++;
    return true;
}

bool parse_fed(Document *document, const char *text, size_t size) {
    Parser parser = {.document = document, .next = text, .line_start = text, .line = 1};
    document->format = FOM_1_3;
    skip_blanks(&parser);
    bool read = read_list(&parser, NULL, 0);
    map_free(&parser.spaces);
    if (!read) return false;
    skip_blanks(&parser);
    return parser.next == text + size ||
           FAIL_INPUT(document->error, here(&parser),
                      "text after the last bracket; check the brackets before it");
}
