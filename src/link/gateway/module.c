/* The small RPR module, written from the tables of classes and data types. */
#include "base/fail.h"
#include "hla/fom/builder.h"
#include "link/gateway/mapping.h"
#include "link/gateway/rpr.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void put(FILE *xml, const char *element, const char *text) {
    if (text) fprintf(xml, "<%s>%s</%s>", element, text, element);
}

/* Writes the first word of a list, and returns what follows it. */
static const char *put_word(FILE *xml, const char *element, const char *list) {
    int length = (int)strcspn(list, ": ");
    fprintf(xml, "<%s>%.*s</%s>", element, length, list, element);
    return list + length + (list[length] != 0);
}

static void put_delivery(FILE *xml, bool reliable) {
    put(xml, "sharing", "PublishSubscribe");
    put(xml, "transportation", reliable ? "HLAreliable" : "HLAbestEffort");
    put(xml, "order", "Receive");
}

static void put_members(FILE *xml, RprClassId id) {
    bool is_object = rpr_is_object_class(id);
    const char *element = is_object ? "attribute" : "parameter";
    RprLayout layout;
    rpr_lay_out(id, &layout);
    for (size_t i = layout.inherited; i < layout.count; i++) {
        fprintf(xml, "\n<%s>", element);
        put(xml, "name", layout.fields[i]->name);
        put(xml, "dataType", layout.fields[i]->type);
        if (is_object) put_delivery(xml, false);
        fprintf(xml, "</%s>", element);
    }
}

static void put_subclasses(FILE *xml, RprClassId parent, bool of_objects) {
    const char *element = of_objects ? "objectClass" : "interactionClass";
    for (RprClassId id = parent + 1; id < RPR_CLASS_COUNT; id++) {
        const RprClass *class = &rpr_classes[id];
        if (class->parent != parent || rpr_is_object_class(id) != of_objects) continue;
        fprintf(xml, "\n<%s>", element);
        put(xml, "name", class->name);
        if (of_objects) {
            put(xml, "sharing", "PublishSubscribe");
        } else {
            put_delivery(xml, class->type >= ORR_DIS_CREATE_ENTITY_R &&
                                  class->type <= ORR_DIS_RECORD_QUERY_R);
        }
        put_members(xml, id);
        put_subclasses(xml, id, of_objects);
        fprintf(xml, "</%s>", element);
    }
}

static void put_parts(FILE *xml, const RprTypes *types) {
    const FomTypeWords *words = &fom_type_words[types->kind];
    for (const char *list = types->parts; list && *list;) {
        fprintf(xml, "\n<%s>", words->part);
        if (types->kind == FOM_VARIANT_RECORD) list = put_word(xml, words->values, list);
        list = put_word(xml, "name", list);
        list = put_word(xml, types->kind == FOM_ENUMERATED ? words->values : "dataType", list);
        fprintf(xml, "</%s>", words->part);
    }
}

static void put_types(FILE *xml, const RprTypes *types) {
    const FomTypeWords *words = &fom_type_words[types->kind];
    bool is_variant = types->kind == FOM_VARIANT_RECORD;
    for (const char *names = types->names; *names;) {
        fprintf(xml, "\n<%s>", words->element);
        names = put_word(xml, "name", names);
        if (is_variant) put(xml, "discriminant", types->size);
        put(xml, words->base, types->base);
        if (!is_variant) put(xml, words->size, types->size);
        if (types->kind == FOM_BASIC) put(xml, "endian", "Big");
        put(xml, "encoding", types->kind == FOM_FIXED_RECORD ? "HLAfixedRecord" : types->encoding);
        put_parts(xml, types);
        if (is_variant) put(xml, "encoding", "HLAvariantRecord");
        fprintf(xml, "</%s>", words->element);
    }
}

static void put_model(FILE *xml) {
    fputs("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
          "<objectModel xmlns=\"http://standards.ieee.org/IEEE1516-2010\">\n"
          "<modelIdentification><name>Orrery's part of the RPR FOM 2.0</name><type>FOM</type>"
          "</modelIdentification>\n<objects><objectClass><name>HLAobjectRoot</name>",
          xml);
    put_subclasses(xml, RPR_ROOT, true);
    fputs("</objectClass></objects>\n"
          "<interactions><interactionClass><name>HLAinteractionRoot</name>",
          xml);
    put_subclasses(xml, RPR_ROOT, false);
    fputs("</interactionClass></interactions>\n<dataTypes>", xml);
    for (const RprTypes *types = rpr_types; types->names;) {
        FomTypeKind kind = types->kind;
        fprintf(xml, "\n<%s>", fom_type_words[kind].section);
        for (; types->names && types->kind == kind; types++) put_types(xml, types);
        fprintf(xml, "</%s>", fom_type_words[kind].section);
    }
    fputs("</dataTypes>\n</objectModel>\n", xml);
}

char *rpr_module(OrrError *error) {
    char *text = NULL;
    size_t size = 0;
    FILE *xml = open_memstream(&text, &size);
    if (xml) {
        put_model(xml);
        bool failed = ferror(xml);
        if (fclose(xml) == 0 && !failed) return text;
    }
    free(text);
    fail_memory(error);
    return NULL;
}
