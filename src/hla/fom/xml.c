/* XML into nodes. The parser gets no handler that could load a DTD or resolve an entity. */
#include "hla/fom/node.h"

#include "base/fail.h"

#include <libxml/SAX2.h>
#include <libxml/parser.h>
#include <stdlib.h>
#include <string.h>

/* libxml2 takes quadratic time over one tag's attributes, so it is never given a long tag whole. */
enum { CHUNK_SIZE = 16 << 10, MAX_MARKUP = 256 << 10, MAX_ATTRIBUTES = 64 };

/* It also slows down as it learns more names of elements, of which a model needs about 100. */
enum { MAX_NAMES = 10000 };

typedef struct Parser {
    Document *document;
    xmlParserCtxt *context;
    Node *open;
    int depth;
    int skipped_lines;
    bool failed;
    ARRAY(char) text;
    size_t text_left; /* bytes; a DTD's default values could otherwise multiply without end */
} Parser;

static OrrPlace here(const Parser *parser) {
    return (OrrPlace){parser->document->file,
                      xmlSAX2GetLineNumber(parser->context) + parser->skipped_lines,
                      xmlSAX2GetColumnNumber(parser->context)};
}

static void stop(Parser *parser) {
    parser->failed = true;
    xmlStopParser(parser->context);
}

static void refuse(Parser *parser, const char *message) {
    if (!parser->failed)
        orr_error_set(parser->document->error, ORR_ERROR_INPUT, here(parser), "%s", message);
    stop(parser);
}

static Node *add(Parser *parser, const xmlChar *name) {
    Document *document = parser->document;
    OrrPlace place = here(parser);
    const char *copy = region_copy(&document->region, name, strlen((const char *)name) + 1);
    if (!copy) fail_memory(document->error);
    Node *node = copy ? node_add(document, parser->open, copy, place.line, place.column) : NULL;
    if (!node) stop(parser);
    return node;
}

static void add_text(void *user, const xmlChar *text, int length) {
    Parser *parser = user;
    if (length <= 0) return;
    if ((size_t)length > parser->text_left) {
        refuse(parser, "the DTD's default values make it too large; write them out");
        return;
    }
    parser->text_left -= (size_t)length;
    if (!ARRAY_APPEND(&parser->text, text, (size_t)length)) {
        fail_memory(parser->document->error);
        stop(parser);
    }
}

static void give_text(Parser *parser, Node *node) {
    if (!node_set_text(parser->document, node, parser->text.items, parser->text.count))
        stop(parser);
    parser->text.count = 0;
}

/* A parser that substitutes no entities leaves an ampersand in an attribute as this reference. */
static void add_attribute_text(Parser *parser, const xmlChar *text, const xmlChar *end) {
    static const char ampersand[] = "&#38;";
    const xmlChar *found = NULL;
    while ((found = memmem(text, (size_t)(end - text), ampersand, strlen(ampersand)))) {
        add_text(parser, text, (int)(found - text) + 1);
        text = found + strlen(ampersand);
    }
    add_text(parser, text, (int)(end - text));
}

static FomFormat format_of(const xmlChar *space) {
    if (!space) return FOM_2000;
    return strstr((const char *)space, "1516-202") ? FOM_2025 : FOM_2010;
}

/* NOLINTNEXTLINE(readability-function-size): the parameters are libxml2's */
static void open_element(void *user, const xmlChar *name, const xmlChar *prefix,
                         const xmlChar *space, int space_count, const xmlChar **spaces, int count,
                         int defaulted, const xmlChar **attributes) {
    (void)prefix, (void)spaces, (void)defaulted;
    Parser *parser = user;
    if (++parser->depth > MAX_NESTING) refuse(parser, "elements are nested too deeply");
    if (count + space_count > MAX_ATTRIBUTES) refuse(parser, "an element has too many attributes");
    Node *element = parser->failed ? NULL : add(parser, name);
    if (!element) return;
    if (!parser->open) parser->document->format = format_of(space);
    parser->open = element;
    parser->text.count = 0;
    for (int i = 0; i < count && !parser->failed; i++, attributes += 5) {
        Node *attribute = add(parser, attributes[0]);
        if (!attribute) return;
        add_attribute_text(parser, attributes[3], attributes[4]);
        give_text(parser, attribute);
    }
}

static void close_element(void *user, const xmlChar *name, const xmlChar *prefix,
                          const xmlChar *space) {
    (void)name, (void)prefix, (void)space;
    Parser *parser = user;
    if (parser->failed) return;
    give_text(parser, parser->open);
    parser->open = parser->open->parent;
    parser->depth--;
}

static void declare_entity(void *user, const xmlChar *name, int type, const xmlChar *public_id,
                           const xmlChar *system_id, xmlChar *content) {
    (void)name, (void)type, (void)public_id, (void)system_id, (void)content;
    refuse(user, "an object model may not declare entities; write their text out");
}

static void note_error(void *user, xmlError *fault) {
    Parser *parser = user;
    if (parser->failed || fault->level != XML_ERR_FATAL) return;
    const char *message = fault->message ? fault->message : "";
    if (fault->code == XML_ERR_DOCUMENT_EMPTY)
        message = "it starts with something other than '<'; remove what stands before that";
    OrrPlace place = {parser->document->file, fault->line + parser->skipped_lines, fault->int2};
    orr_error_set(parser->document->error, ORR_ERROR_INPUT, place, "this is not valid XML: %.*s",
                  (int)strcspn(message, "\n"), message);
    parser->failed = true;
}

static void feed(Parser *parser, const char *text, size_t size) {
    for (size_t done = 0; done < size && !parser->failed; done += CHUNK_SIZE) {
        bool last = size - done <= CHUNK_SIZE;
        xmlParseChunk(parser->context, text + done, last ? (int)(size - done) : CHUNK_SIZE, last);
        const xmlParserInput *input = parser->context->input;
        if (!parser->failed && input && input->end - input->cur > MAX_MARKUP)
            refuse(parser, "a tag, comment or DTD is longer than 256 KiB");
        if (xmlDictSize(parser->context->dict) > MAX_NAMES)
            refuse(parser, "its elements have too many different names");
    }
    if (!parser->failed &&
        (!parser->context->wellFormed || !parser->document->root || parser->open))
        refuse(parser, "this is not valid XML, or not in the encoding that it declares");
}

bool parse_xml(Document *document, const char *text, size_t size) {
    /* A byte of another encoding may be three of UTF-8. */
    Parser parser = {.document = document, .text_left = 3 * size + MAX_MARKUP};
    /* XML forbids blank lines before its declaration, but people leave them. */
    size_t blank = strspn(text, " \t\r\n");
    for (size_t i = 0; i < blank; i++) parser.skipped_lines += text[i] == '\n';

    xmlSAXHandler handler = {.initialized = XML_SAX2_MAGIC,
                             .startElementNs = open_element,
                             .endElementNs = close_element,
                             .characters = add_text,
                             .cdataBlock = add_text,
                             .entityDecl = declare_entity,
                             .serror = note_error};
    xmlInitParser();
    parser.context = xmlCreatePushParserCtxt(&handler, &parser, NULL, 0, NULL);
    if (!parser.context) return fail_memory(document->error);
    xmlCtxtUseOptions(parser.context, XML_PARSE_NONET);

    /* Faults of encoding go to the thread's handler, which would print them. */
    xmlStructuredErrorFunc outer = xmlStructuredError;
    void *outer_user = xmlStructuredErrorContext;
    xmlSetStructuredErrorFunc(&parser, note_error);
    feed(&parser, text + blank, size - blank);
    xmlSetStructuredErrorFunc(outer_user, outer);

    xmlFreeDoc(parser.context->myDoc);
    xmlFreeParserCtxt(parser.context);
    free(parser.text.items);
    return !parser.failed;
}
