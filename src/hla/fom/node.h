/* A module's text as a tree, in which all formats look alike: an XML attribute is a child like
 * any other, and a FED file gives the tree that the 2010 format would. */
#ifndef HLA_FOM_NODE_H
#define HLA_FOM_NODE_H

#include "hla/fom/model.h"

typedef struct Node {
    const char *name;
    const char *text; /* trimmed; NULL if there is none */
    int line;
    int column;
    struct Node *parent;
    struct Node *first;
    struct Node *last;
    struct Node *next;
} Node;

typedef struct Document {
    const char *file;
    OrrError *error;
    FomFormat format;
    Node *root;
    size_t node_count;
    Region region;
} Document;

enum { MAX_NESTING = 100 };

/* `name` must outlive the document. NULL, with the error set, past the limits. */
Node *node_add(Document *document, Node *parent, const char *name, int line, int column);
bool node_set_text(Document *document, Node *node, const char *text, size_t length);

/* The first child of that name, or the next one after `previous`; a NULL node has none. */
const Node *node_child(const Node *node, const char *name);
const Node *node_next(const Node *previous);

/* A child's text; NULL if it is absent, empty or NA. */
const char *node_text(const Node *node, const char *name);

#define FOR_CHILDREN(child, node, name)                                                            \
    for (const Node *child = node_child(node, name); child; child = node_next(child))

bool parse_xml(Document *document, const char *text, size_t size);
bool parse_fed(Document *document, const char *text, size_t size);

#endif
