#include "hla/fom/node.h"

#include "base/fail.h"

#include <string.h>

enum { MAX_NODES = 1000000 };

Node *node_add(Document *document, Node *parent, const char *name, int line, int column) {
    if (++document->node_count > MAX_NODES) {
        orr_error_set(document->error, ORR_ERROR_INPUT, (OrrPlace){document->file, line, column},
                      "more than %d elements; split the module", MAX_NODES);
        return NULL;
    }
    Node *node = region_allocate(&document->region, sizeof *node);
    if (!node) {
        fail_memory(document->error);
        return NULL;
    }
    *node = (Node){.name = name, .line = line, .column = column, .parent = parent};
    if (!parent) return document->root = node;
    *(parent->last ? &parent->last->next : &parent->first) = node;
    return parent->last = node;
}

static bool is_blank(char byte) {
    return byte == ' ' || byte == '\t' || byte == '\n' || byte == '\r';
}

bool node_set_text(Document *document, Node *node, const char *text, size_t length) {
    while (length && is_blank(text[length - 1])) length--;
    for (; length && is_blank(*text); length--) text++;
    if (!length) return true;
    char *copy = region_allocate(&document->region, length + 1);
    if (!copy) return fail_memory(document->error);
    node->text = memcpy(copy, text, length);
    return true;
}

static const Node *first_named(const Node *node, const char *name) {
    while (node && strcmp(node->name, name) != 0) node = node->next;
    return node;
}

const Node *node_child(const Node *node, const char *name) {
    return node ? first_named(node->first, name) : NULL;
}

const Node *node_next(const Node *previous) { return first_named(previous->next, previous->name); }

const char *node_text(const Node *node, const char *name) {
    const Node *child = node_child(node, name);
    return child && child->text && strcmp(child->text, "NA") != 0 ? child->text : NULL;
}
