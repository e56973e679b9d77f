/* One object model from the modules of all parts. Unlike the RTI's, this merging keeps the
 * semantics, and the order of elements that the standard's schema asks for. */
#include "link/crossing/module.h"

#include "base/array.h"
#include "base/fail.h"
#include "base/phrase.h"
#include "link/federation/protocol.h"
#include "link/gateway/rpr.h"
#include "link/objects/objects.h"

#include <orrery/text.h>

#include <libxml/parser.h>
#include <stdlib.h>
#include <string.h>

static ModuleMaker *const makers[] = {management_module, objects_module, NULL};

static const char *const sections[] = {
    "objects",          "interactions",    "dimensions", "time",        "tags",
    "synchronizations", "transportations", "switches",   "updateRates", "dataTypes"};

static const char *const type_tables[] = {"basicDataRepresentations", "simpleDataTypes",
                                          "referenceDataTypes",       "enumeratedDataTypes",
                                          "arrayDataTypes",           "fixedRecordDataTypes",
                                          "variantRecordDataTypes"};

static bool is_called(const xmlNode *node, const char *element) {
    return node->type == XML_ELEMENT_NODE && xmlStrEqual(node->name, BAD_CAST element);
}

static const char *text_of(const xmlNode *node) {
    const xmlNode *text = node ? node->children : NULL;
    return text && text->type == XML_TEXT_NODE && !text->next ? (const char *)text->content : NULL;
}

xmlNode *module_add(Module *module, xmlNode *parent, const char *element, const char *text) {
    xmlNode *node = parent ? xmlNewTextChild(parent, NULL, BAD_CAST element, BAD_CAST text) : NULL;
    module->failed |= !node;
    return node;
}

xmlNode *module_add_named(Module *module, xmlNode *parent, const char *element, const char *name) {
    xmlNode *node = module_add(module, parent, element, NULL);
    module_add(module, node, "name", name);
    return node;
}

xmlNode *module_find(const xmlNode *parent, const char *element, const char *name) {
    for (xmlNode *child = parent ? parent->children : NULL; child; child = child->next) {
        if (!is_called(child, element)) continue;
        const char *own = name ? text_of(module_find(child, "name", NULL)) : NULL;
        if (!name || (own && strcmp(own, name) == 0)) return child;
    }
    return NULL;
}

static void copy_into(Module *module, xmlNode *parent, const xmlNode *node) {
    if (node->type != XML_ELEMENT_NODE) return;
    xmlNode *copy = module_add(module, parent, (const char *)node->name, text_of(node));
    if (!copy) return;
    copy->properties = xmlCopyPropList(copy, node->properties);
    for (const xmlNode *child = node->children; child; child = child->next)
        copy_into(module, copy, child);
}

static bool is_class(const xmlNode *node) {
    return is_called(node, "objectClass") || is_called(node, "interactionClass");
}

/* Of what has a name the first definition stands, but a class takes further subclasses. */
static void merge(Module *module, xmlNode *into, const xmlNode *from) {
    for (const xmlNode *node = from->children; node; node = node->next) {
        if (node->type != XML_ELEMENT_NODE || is_called(node, "modelIdentification")) continue;
        if (is_class(from) && !is_class(node)) continue;
        const char *name = text_of(module_find(node, "name", NULL));
        if (is_called(node, "synchronizationPoint")) {
            copy_into(module, into, node);
            continue;
        }
        xmlNode *known = module_find(into, (const char *)node->name, name);
        if (!known) copy_into(module, into, node);
        if (known && (!name || is_class(node))) merge(module, known, node);
    }
}

static bool add_made(Module *module, char *text, OrrError *error) {
    if (!text) return false;
    xmlDoc *document = xmlReadDoc(BAD_CAST text, NULL, NULL,
                                  XML_PARSE_NONET | XML_PARSE_NOERROR | XML_PARSE_NOWARNING);
    free(text);
    if (!document)
        return orr_error_set(error, ORR_ERROR_SYSTEM, (OrrPlace){0},
                             "a part of the object model could not be read");
    merge(module, module->root, xmlDocGetRootElement(document));
    xmlFreeDoc(document);
    return true;
}

static void identify(Module *module, const OrrSites *sites, const OrrModel *model,
                     const OrrFederate *federate) {
    xmlNode *about = module_add_named(module, module->root, "modelIdentification",
                                      federate ? federate->name : sites->name);
    module_add(module, about, "type", federate ? "SOM" : "FOM");
    module_add(module, about, "version", sites->version ? sites->version : "1");
    module_add(module, about, "securityClassification", "Unclassified");
    module_add(module, about, "description",
               phrase_format("Written by Orrery " ORRERY_VERSION
                             ". Time counts ticks of %s from 0.",
                             orr_quantity_text(1 / orr_model_ticks_per_second(model), "s").text)
                   .text);
    for (size_t i = 0; i < sites->modules.count; i++) {
        xmlNode *reference = module_add(module, about, "reference", NULL);
        module_add(module, reference, "type", "Dependency");
        module_add(module, reference, "identification", basename(sites->modules.items[i].text));
    }
}

static void add_time(Module *module, const char *element, const char *semantics) {
    xmlNode *node = module_add(module, module_find(module->root, "time", NULL), element, NULL);
    module_add(module, node, "dataType", "HLAinteger64Time");
    module_add(module, node, "semantics", semantics);
}

static void add_skeleton(Module *module) {
    xmlNode *root = module->root;
    for (size_t i = 0; i < COUNT_OF(sections); i++) module_add(module, root, sections[i], NULL);
    for (size_t i = 0; i < COUNT_OF(type_tables); i++)
        module_add(module, module_find(root, "dataTypes", NULL), type_tables[i], NULL);
    module_add_named(module, module_find(root, "objects", NULL), "objectClass", "HLAobjectRoot");
    module_add_named(module, module_find(root, "interactions", NULL), "interactionClass",
                     "HLAinteractionRoot");
    add_time(module, "logicalTime", "Ticks since the start of the run.");
    add_time(module, "logicalTimeInterval", "Ticks. A federate's lookahead is at least 1.");
}

static void drop_empty_children(xmlNode *parent) {
    for (xmlNode *node = parent->children, *next; node; node = next) {
        next = node->next;
        if (node->children) continue;
        xmlUnlinkNode(node);
        xmlFreeNode(node);
    }
}

static char *finish(const Module *module, xmlDoc *document, OrrError *error) {
    xmlChar *dump = NULL;
    if (!module->failed) {
        drop_empty_children(module_find(module->root, "dataTypes", NULL));
        drop_empty_children(module->root);
        xmlDocDumpFormatMemoryEnc(document, &dump, &(int){0}, "UTF-8", 1);
    }
    char *text = dump ? strdup((const char *)dump) : NULL;
    xmlFree(dump);
    if (!text) fail_memory(error);
    return text;
}

char *crossing_fom(const OrrScenario *scenario, const OrrModel *model, const OrrFederate *federate,
                   OrrError *error) {
    xmlDoc *document = xmlNewDoc(BAD_CAST "1.0");
    Module module = {document ? xmlNewDocNode(document, NULL, BAD_CAST "objectModel", NULL) : NULL};
    if (module.root) {
        xmlDocSetRootElement(document, module.root);
        module.failed =
            !xmlNewNs(module.root, BAD_CAST "http://standards.ieee.org/IEEE1516-2025", NULL);
    }
    identify(&module, orr_scenario_sites(scenario), model, federate);
    add_skeleton(&module);
    bool good = module_add_events(&module, model, federate, error);
    for (ModuleMaker *const *maker = makers; good && !module.failed && *maker; maker++)
        good = add_made(&module, (*maker)(model, federate, error), error);
    if (good && !module.failed && objects_need_rpr(scenario, model))
        good = add_made(&module, rpr_module(error), error);
    char *text = good ? finish(&module, document, error) : NULL;
    xmlFreeDoc(document);
    return text;
}
