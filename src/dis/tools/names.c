/* SISO-REF-010's tree of entity types: kind, domain and country, then one level for each byte. */
#include "base/array.h"
#include "base/fail.h"
#include "base/file.h"
#include "base/paths.h"
#include "base/phrase.h"
#include "base/region.h"

#include <orrery/dis_tools.h>

#include <libxml/parser.h>
#include <stdlib.h>
#include <string.h>

enum { LEVELS = 5 };

/* A code or a range of codes. A cross-reference has those of a plain enumeration instead. */
typedef struct Entry {
    uint32_t low;
    uint32_t high;
    uint32_t reference;
    const char *name;
    const struct Entry *children;
    const struct Entry *next;
} Entry;

struct OrrDisNames {
    Region region;
    bool exhausted;
    const Entry *types;
    const Entry *enumerations; /* by their uid */
};

static bool is_named(const xmlNode *node, const char *name) {
    return node->type == XML_ELEMENT_NODE && strcmp((const char *)node->name, name) == 0;
}

static const char *attribute(const xmlNode *node, const char *name) {
    const xmlAttr *found = xmlHasProp(node, (const xmlChar *)name);
    return found && found->children ? (const char *)found->children->content : NULL;
}

static uint32_t number(const xmlNode *node, const char *name) {
    const char *text = attribute(node, name);
    return text ? (uint32_t)strtoul(text, NULL, 10) : 0;
}

static uint32_t root_code(uint32_t kind, uint32_t domain, uint32_t country) {
    return kind << 24 | domain << 16 | country;
}

/* False for an element that stands for no code, such as a change request. */
static bool read_codes(const xmlNode *node, Entry *entry) {
    if (node->type != XML_ELEMENT_NODE || is_named(node, "cr") || is_named(node, "cr_range") ||
        is_named(node, "meta")) {
        return false;
    }
    if (is_named(node, "subcategory_xref")) {
        entry->reference = number(node, "xref");
        return true;
    }
    if (attribute(node, "value_min")) {
        entry->low = number(node, "value_min");
        entry->high = number(node, "value_max");
        return true;
    }
    bool root = is_named(node, "entity");
    const char *key = is_named(node, "enum") ? "uid" : "value";
    entry->low =
        root ? root_code(number(node, "kind"), number(node, "domain"), number(node, "country"))
             : number(node, key);
    entry->high = entry->low;
    return root || attribute(node, key);
}

/* Puts the element before `next`, and returns the new list. */
static const Entry *add(OrrDisNames *names, const xmlNode *node, const Entry *next) {
    Entry entry = {.next = next};
    if (!read_codes(node, &entry)) return next;
    const char *name = attribute(node, "description");
    char *copy = name ? region_format(&names->region, "%s", name) : NULL;
    entry.name = copy ? phrase_flatten(copy) : NULL;
    for (const xmlNode *child = node->last; child; child = child->prev) {
        entry.children = add(names, child, entry.children);
    }
    const Entry *added = region_copy(&names->region, &entry, sizeof entry);
    names->exhausted = names->exhausted || !added || (name && !copy);
    return added;
}

static bool read_document(OrrDisNames *names, const xmlDoc *document, OrrPlace place,
                          OrrError *error) {
    if (document->intSubset) {
        return FAIL_INPUT(error, place, "it has a DOCTYPE, which SISO-REF-010 has not; remove it");
    }
    for (const xmlNode *table = xmlDocGetRootElement(document)->last; table; table = table->prev) {
        if (is_named(table, "enum")) names->enumerations = add(names, table, names->enumerations);
        if (!is_named(table, "cet")) continue;
        /* Aggregates have a table of the same form, with codes of their own. */
        const char *title = attribute(table, "name");
        if (title && strstr(title, "Aggregate")) continue;
        for (const xmlNode *node = table->last; node; node = node->prev) {
            names->types = add(names, node, names->types);
        }
    }
    if (names->exhausted) return fail_memory(error);
    return names->types ||
           FAIL_INPUT(error, place, "it has no entity types; use the file SISO-REF-010.xml");
}

static bool parse(OrrDisNames *names, const char *text, size_t size, OrrPlace place,
                  OrrError *error) {
    xmlInitParser();
    xmlParserCtxt *context = xmlNewParserCtxt();
    if (!context) return fail_memory(error);
    xmlDoc *document = xmlCtxtReadMemory(context, text, (int)size, NULL, NULL,
                                         XML_PARSE_NONET | XML_PARSE_NOERROR | XML_PARSE_NOWARNING |
                                             XML_PARSE_NOBLANKS | XML_PARSE_COMPACT);
    bool read = document && read_document(names, document, place, error);
    if (!document) {
        const xmlError *fault = &context->lastError;
        const char *message = fault->message ? fault->message : "it is empty";
        orr_error_set(error, ORR_ERROR_INPUT, (OrrPlace){place.file, fault->line, fault->int2},
                      "%.*s; use the XML edition of SISO-REF-010", (int)strcspn(message, "\n"),
                      message);
    }
    xmlFreeDoc(document);
    xmlFreeParserCtxt(context);
    return read;
}

OrrDisNames *orr_dis_names_load(const char *path, OrrError *error) {
    size_t size = 0;
    char *text = file_read(path, &size);
    if (!text) {
        path_fail(error, path);
        return NULL;
    }
    OrrDisNames *names = calloc(1, sizeof *names);
    bool read = names ? parse(names, text, size, (OrrPlace){path}, error) : fail_memory(error);
    free(text);
    if (read) return names;
    orr_dis_names_destroy(names);
    return NULL;
}

void orr_dis_names_destroy(OrrDisNames *names) {
    if (!names) return;
    region_free(&names->region);
    free(names);
}

/* A single code wins over a range that holds it. */
static const Entry *find(const Entry *list, uint32_t code) {
    const Entry *range = NULL;
    for (; list; list = list->next) {
        if (list->reference || code < list->low || code > list->high) continue;
        if (list->low == list->high) return list;
        if (!range) range = list;
    }
    return range;
}

/* Returns the entries of the next level. */
static const Entry *descend(const OrrDisNames *names, const Entry *list, uint32_t code,
                            const char **name) {
    const Entry *found = find(list, code);
    if (found && found->name) *name = found->name;
    for (; list && !found; list = list->next) {
        const Entry *table = list->reference ? find(names->enumerations, list->reference) : NULL;
        const Entry *row = table ? find(table->children, code) : NULL;
        if (!row) continue;
        if (row->name) *name = row->name;
        found = list;
    }
    return found ? found->children : NULL;
}

const char *orr_dis_entity_type_name(const OrrDisNames *names, OrrDisEntityType type,
                                     OrrDisText *buffer) {
    const uint32_t codes[LEVELS] = {root_code(type.kind, type.domain, type.country), type.category,
                                    type.subcategory, type.specific, type.extra};
    const char *name = NULL;
    const Entry *list = names ? names->types : NULL;
    for (int level = 0; list && level < LEVELS; level++) {
        list = descend(names, list, codes[level], &name);
    }
    if (name) return name;
    const char *kind = orr_dis_kind_name(type.kind);
    const char *domain = type.domain ? orr_dis_domain_name(type.kind, type.domain) : NULL;
    if (!kind || !domain) return kind ? kind : "unknown";
    stpcpy(stpcpy(stpcpy(buffer->text, domain), " "), kind);
    return buffer->text;
}
