/* An object model as a tree of XML, while it is put together. */
#ifndef LINK_CROSSING_MODULE_H
#define LINK_CROSSING_MODULE_H

#include "link/crossing/crossing.h"

#include <libxml/tree.h>

/* Its functions take a NULL parent, and a failure shows only in `failed`. */
typedef struct Module {
    xmlNode *root;
    bool failed;
} Module;

/* `text` may be NULL. */
xmlNode *module_add(Module *module, xmlNode *parent, const char *element, const char *text);

/* Adds an element with a <name>. */
xmlNode *module_add_named(Module *module, xmlNode *parent, const char *element, const char *name);

/* The first child of that kind that has that <name>, or any if `name` is NULL; or NULL. */
xmlNode *module_find(const xmlNode *parent, const char *element, const char *name);

/* The classes of the model's events, and their data types. */
bool module_add_events(Module *module, const OrrModel *model, const OrrFederate *federate,
                       OrrError *error);

#endif
