/* A model as one XML module. It holds what a model keeps: no notes, semantics or tags. */
#include "hla/fom/builder.h"

#include "base/number.h"

#include <libxml/xmlwriter.h>
#include <string.h>

typedef struct Writer {
    const Fom *fom;
    FomFormat format;
    xmlTextWriter *xml;
    bool failed;
} Writer;

static void begin(Writer *writer, const char *element) {
    writer->failed |= xmlTextWriterStartElement(writer->xml, BAD_CAST element) < 0;
}

static void end(Writer *writer) { writer->failed |= xmlTextWriterEndElement(writer->xml) < 0; }

static void put(Writer *writer, const char *element, const char *text) {
    if (text && *element)
        writer->failed |=
            xmlTextWriterWriteElement(writer->xml, BAD_CAST element, BAD_CAST text) < 0;
}

static void put_attribute(Writer *writer, const char *name, const char *text) {
    writer->failed |= xmlTextWriterWriteAttribute(writer->xml, BAD_CAST name, BAD_CAST text) < 0;
}

static void put_within(Writer *writer, const char *outer, const char *element, const char *text) {
    if (!text) return;
    begin(writer, outer);
    put(writer, element, text);
    end(writer);
}

static void put_dimensions(Writer *writer, FomHandles dimensions, FomHandles inherited) {
    if (dimensions.count == inherited.count) return;
    begin(writer, "dimensions");
    for (uint32_t i = 0; i < dimensions.count; i++) {
        if (fom_slot(inherited, dimensions.items[i]) >= 0) continue;
        put(writer, "dimension", fom_entry(&writer->fom->dimensions, dimensions.items[i])->name);
    }
    end(writer);
}

static void put_delivery(Writer *writer, uint32_t transportation, FomOrder order) {
    put(writer, "transportation", fom_entry(&writer->fom->transportations, transportation)->name);
    put(writer, "order", fom_orders[order]);
}

static void put_member(Writer *writer, const FomTree *tree, const FomMember *member) {
    begin(writer, fom_tree_words(writer->fom, tree)->member_element);
    put(writer, "name", member->name);
    put(writer, "dataType", member->type);
    if (tree == &writer->fom->objects) {
        put(writer, "sharing", fom_sharings[member->stated.sharing]);
        if (writer->format != FOM_2025) put_dimensions(writer, member->dimensions, (FomHandles){0});
        put_delivery(writer, member->transportation, member->order);
    }
    end(writer);
}

static void put_class(Writer *writer, const FomTree *tree, uint32_t handle) {
    const FomClass *class = fom_class(tree, handle);
    begin(writer, fom_tree_words(writer->fom, tree)->class_element);
    put(writer, "name", class->leaf);
    put(writer, "sharing", fom_sharings[class->stated.sharing]);
    bool is_interaction = tree == &writer->fom->interactions;
    if (writer->format == FOM_2025) {
        for (size_t i = 0; i < class->stated.directed.count; i++)
            put_within(writer, "directedInteraction", "name", class->stated.directed.items[i]);
        put_dimensions(writer, class->dimensions,
                       class->parent ? fom_class(tree, class->parent)->dimensions
                                     : (FomHandles){0});
    } else if (is_interaction) {
        put_dimensions(writer, class->dimensions, (FomHandles){0});
    }
    if (is_interaction) put_delivery(writer, class->transportation, class->order);
    for (uint32_t i = 0; i < class->members.count; i++) {
        const FomMember *member = fom_member(tree, class->members.items[i]);
        if (member->owner == handle) put_member(writer, tree, member);
    }
    for (uint32_t i = 0; i < class->children.count; i++)
        put_class(writer, tree, class->children.items[i]);
    end(writer);
}

static void put_tree(Writer *writer, const FomTree *tree) {
    begin(writer, fom_tree_words(writer->fom, tree)->section);
    put_class(writer, tree, FOM_ROOT);
    end(writer);
}

static void put_table(Writer *writer, const FomTable *table, const char *section,
                      const char *element, const char *value) {
    if (!table->entries.count) return;
    begin(writer, section);
    for (size_t i = 0; i < table->entries.count; i++) {
        const FomEntry *entry = &table->entries.items[i];
        char number[NUMBER_TEXT_SIZE];
        const char *text = number_format(number, sizeof number, entry->value, 0);
        if (table == &writer->fom->transportations) text = entry->reliable != 0 ? "Yes" : "No";
        begin(writer, element);
        put(writer, "name", entry->name);
        put(writer, value, text);
        if (table == &writer->fom->dimensions) put(writer, "value", fom_default_range(entry).text);
        end(writer);
    }
    end(writer);
}

static void put_time(Writer *writer) {
    bool is_new = writer->format == FOM_2025;
    begin(writer, "time");
    put_within(writer, is_new ? "logicalTime" : "timeStamp", "dataType", writer->fom->time_type);
    put_within(writer, is_new ? "logicalTimeInterval" : "lookahead", "dataType",
               writer->fom->interval_type);
    end(writer);
}

static void put_switches(Writer *writer) {
    begin(writer, "switches");
    for (size_t i = 0; i < FOM_SWITCH_COUNT; i++) {
        if (writer->format == FOM_2025 ? i == FOM_CONVEY_PRODUCING_FEDERATE
                                       : i > FOM_DELAY_SUBSCRIPTION_EVALUATION)
            continue;
        begin(writer, fom_switch_names[i]);
        put_attribute(writer, "isEnabled", writer->fom->switches[i] ? "true" : "false");
        end(writer);
    }
    begin(writer, "automaticResignAction");
    put_attribute(writer, "resignAction", fom_resign_actions[writer->fom->resign_action]);
    end(writer);
    end(writer);
}

static void put_type(Writer *writer, const FomType *type) {
    const FomTypeWords *words = &fom_type_words[type->kind];
    begin(writer, words->element);
    put(writer, "name", type->name);
    put(writer, "discriminant", type->discriminant);
    put(writer, words->base, type->base);
    put(writer, words->size, type->size);
    put(writer, "endian", type->endian);
    if (type->kind != FOM_VARIANT_RECORD) put(writer, "encoding", type->encoding);
    for (size_t i = 0; i < type->part_count; i++) {
        const FomPart *part = &type->parts[i];
        begin(writer, words->part);
        if (type->kind == FOM_VARIANT_RECORD) put(writer, words->values, part->values);
        put(writer, "name", part->name);
        put(writer, "dataType", part->type);
        if (type->kind == FOM_ENUMERATED) put(writer, words->values, part->values);
        end(writer);
    }
    if (type->kind == FOM_VARIANT_RECORD) put(writer, "encoding", type->encoding);
    end(writer);
}

static void put_types(Writer *writer) {
    static const FomTypeKind order[] = {FOM_BASIC,         FOM_SIMPLE, FOM_REFERENCE,
                                        FOM_ENUMERATED,    FOM_ARRAY,  FOM_FIXED_RECORD,
                                        FOM_VARIANT_RECORD};
    begin(writer, "dataTypes");
    for (size_t kind = 0; kind < COUNT_OF(order); kind++) {
        size_t written = 0;
        for (size_t i = 0; i < writer->fom->types.count; i++) {
            if (writer->fom->types.items[i].kind != order[kind]) continue;
            if (!written++) begin(writer, fom_type_words[order[kind]].section);
            put_type(writer, &writer->fom->types.items[i]);
        }
        if (written) end(writer);
    }
    end(writer);
}

static void put_model(Writer *writer) {
    const Fom *fom = writer->fom;
    xmlTextWriterSetIndent(writer->xml, 1);
    writer->failed |= xmlTextWriterStartDocument(writer->xml, NULL, "UTF-8", NULL) < 0;
    begin(writer, "objectModel");
    put_attribute(writer, "xmlns",
                  writer->format == FOM_2025 ? "http://standards.ieee.org/IEEE1516-2025"
                                             : "http://standards.ieee.org/IEEE1516-2010");
    begin(writer, "modelIdentification");
    put(writer, "name", fom->sources.count ? "Merged FOM" : "HLAstandardMIM");
    put(writer, "type", "FOM");
    end(writer);
    put_tree(writer, &fom->objects);
    put_tree(writer, &fom->interactions);
    put_table(writer, &fom->dimensions, "dimensions", "dimension", "upperBound");
    put_time(writer);
    put_table(writer, &fom->transportations, "transportations", "transportation", "reliable");
    put_switches(writer);
    put_table(writer, &fom->update_rates, "updateRates", "updateRate", "rate");
    put_types(writer);
    writer->failed |= xmlTextWriterEndDocument(writer->xml) < 0;
}

char *fom_write(const Fom *fom, FomFormat format, size_t *size) {
    xmlBuffer *buffer = xmlBufferCreate();
    if (!buffer) return NULL;
    xmlBufferSetAllocationScheme(buffer, XML_BUFFER_ALLOC_DOUBLEIT);
    Writer writer = {fom, format, xmlNewTextWriterMemory(buffer, 0)};
    char *text = NULL;
    if (writer.xml) {
        put_model(&writer);
        xmlFreeTextWriter(writer.xml);
        if (!writer.failed) text = strdup((const char *)xmlBufferContent(buffer));
    }
    *size = (size_t)xmlBufferLength(buffer);
    xmlBufferFree(buffer);
    return text;
}
