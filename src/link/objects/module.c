/* The model's classes as a FOM module. */
#include "link/objects/mapping.h"
#include "link/objects/objects.h"

#include "base/fail.h"

#include <stdio.h>
#include <stdlib.h>

#define ROOT_NAME "OrreryObject"

static const char *const type_names[] = {
    [ORR_ATTRIBUTE_LOGICAL] = "HLAboolean",         [ORR_ATTRIBUTE_INTEGER] = "OrreryObjectInteger",
    [ORR_ATTRIBUTE_NUMBER] = "OrreryObjectNumber",  [ORR_ATTRIBUTE_TEXT] = "HLAunicodeString",
    [ORR_ATTRIBUTE_POSITION] = "OrreryVector",      [ORR_ATTRIBUTE_LIST] = "OrreryListOf",
    [ORR_ATTRIBUTE_DYNAMIC_NUMBER] = "OrreryTrend", [ORR_ATTRIBUTE_MOTION] = "OrreryMotion"};

char *own_class_name(Region *region, const OrrClass *object_class) {
    if (!object_class->parent) return region_format(region, "HLAobjectRoot." ROOT_NAME);
    const char *above = own_class_name(region, object_class->parent);
    return above ? region_join(region, above, ".", object_class->name) : NULL;
}

/* What the federate does with a class, if it or a descendant is shared under its own name. */
static unsigned sharing_of(const SharedClass *shared) {
    if (!shared->written || shared->written->as) return 0;
    return (shared->publishes ? FOM_PUBLISH : 0U) | (shared->subscribes ? FOM_SUBSCRIBE : 0U);
}

static unsigned family_sharing(const Bridge *bridge, const OrrClass *head) {
    unsigned sharing = 0;
    for (uint32_t i = head->number; i <= head->last; i++)
        sharing |= sharing_of(&bridge->classes[i]);
    return sharing;
}

static void put_sharing(FILE *xml, unsigned sharing) {
    static const char *const words[] = {"Neither", "Publish", "Subscribe", "PublishSubscribe"};
    fprintf(xml, "<sharing>%s</sharing>", words[sharing]);
}

static void put_typed(FILE *xml, const char *element, const OrrClassAttribute *attribute) {
    fprintf(xml, "\n<%s><name>%s</name><dataType>%s%s</dataType>", element, attribute->name,
            type_names[attribute->kind], attribute->item_class ? attribute->item_class->name : "");
}

static void put_class(FILE *xml, const Bridge *bridge, const OrrClass *head, unsigned mask) {
    unsigned sharing = family_sharing(bridge, head);
    if (!sharing) return;
    fprintf(xml, "\n<objectClass><name>%s</name>", head->parent ? head->name : ROOT_NAME);
    put_sharing(xml, sharing_of(&bridge->classes[head->number]) & mask);
    for (const OrrClassAttribute *own = head->attributes; own; own = own->next) {
        put_typed(xml, "attribute", own);
        fputs("<updateType>Conditional</updateType><ownership>NoTransfer</ownership>", xml);
        put_sharing(xml, sharing & mask);
        fputs("<transportation>HLAreliable</transportation><order>TimeStamp</order>", xml);
        if (own->unit) fprintf(xml, "<semantics>In %s</semantics>", own->unit);
        fputs("</attribute>", xml);
    }
    for (uint32_t i = head->number + 1; i <= head->last; i = orr_descendant(head, i)->last + 1)
        put_class(xml, bridge, orr_descendant(head, i), mask);
    fputs("</objectClass>", xml);
}

static bool is_listed(const Bridge *bridge, const OrrClass *item_class) {
    for (size_t i = 0; i < bridge->class_count; i++) {
        const OrrClassAttribute *own = bridge->classes[i].object_class->attributes;
        for (; own; own = own->next) {
            if (own->item_class == item_class) return true;
        }
    }
    return false;
}

static void put_field(FILE *xml, const OrrClassAttribute *field) {
    put_typed(xml, "field", field);
    fputs("</field>", xml);
}

static void put_record(FILE *xml, const char *name, OrrAttributeKind kind,
                       const char *const fields[3]) {
    fprintf(xml, "\n<fixedRecordData><name>%s</name><encoding>HLAfixedRecord</encoding>", name);
    for (int i = 0; i < 3; i++) put_field(xml, &(OrrClassAttribute){fields[i], kind});
    fputs("</fixedRecordData>", xml);
}

static void put_item(FILE *xml, const OrrClass *item_class) {
    fprintf(xml,
            "\n<fixedRecordData><name>OrreryItemOf%s</name><encoding>HLAfixedRecord</encoding>",
            item_class->name);
    put_field(xml, &(OrrClassAttribute){"OrreryIndex", ORR_ATTRIBUTE_INTEGER});
    for (const OrrClassAttribute *each = NULL; (each = next_attribute(item_class, each));) {
        if (crosses_in_items(each)) put_field(xml, each);
    }
    fputs("</fixedRecordData>", xml);
}

static void put_types(FILE *xml, const Bridge *bridge) {
    fputs("\n<dataTypes><simpleDataTypes>\n"
          "<simpleData><name>OrreryObjectInteger</name>"
          "<representation>HLAinteger64BE</representation></simpleData>\n"
          "<simpleData><name>OrreryObjectNumber</name>"
          "<representation>HLAfloat64BE</representation></simpleData>\n"
          "</simpleDataTypes><arrayDataTypes>",
          xml);
    for (size_t i = 0; i < bridge->class_count; i++) {
        const OrrClass *item_class = bridge->classes[i].object_class;
        if (!is_listed(bridge, item_class)) continue;
        fprintf(xml,
                "\n<arrayData><name>OrreryListOf%s</name><dataType>OrreryItemOf%s</dataType>"
                "<cardinality>Dynamic</cardinality><encoding>HLAvariableArray</encoding>"
                "</arrayData>",
                item_class->name, item_class->name);
    }
    fputs("</arrayDataTypes><fixedRecordDataTypes>", xml);
    put_record(xml, "OrreryVector", ORR_ATTRIBUTE_NUMBER, (const char *[]){"x", "y", "z"});
    put_record(xml, "OrreryTrend", ORR_ATTRIBUTE_NUMBER,
               (const char *[]){"value", "rate", "acceleration"});
    put_record(xml, "OrreryMotion", ORR_ATTRIBUTE_POSITION,
               (const char *[]){"position", "velocity", "acceleration"});
    for (size_t i = 0; i < bridge->class_count; i++) {
        const OrrClass *item_class = bridge->classes[i].object_class;
        if (is_listed(bridge, item_class)) put_item(xml, item_class);
    }
    fputs("</fixedRecordDataTypes></dataTypes>", xml);
}

char *objects_module(const OrrModel *model, const OrrFederate *federate, OrrError *error) {
    const Bridge *bridge = orr_model_service(model, &orr_hla_type);
    char *text = NULL;
    size_t size = 0;
    FILE *xml = open_memstream(&text, &size);
    if (!xml) {
        fail_memory(error);
        return NULL;
    }
    fputs("<objectModel xmlns='http://standards.ieee.org/IEEE1516-2025'>", xml);
    const OrrClass *root = bridge && bridge->classes ? bridge->classes->object_class : NULL;
    if (root && family_sharing(bridge, root)) {
        fputs("\n<objects><objectClass><name>HLAobjectRoot</name>", xml);
        put_class(xml, bridge, root, !federate || bridge_runs_at(model, federate) ? ~0U : 0);
        fputs("</objectClass></objects>", xml);
        put_types(xml, bridge);
    }
    fputs("</objectModel>\n", xml);
    if (fclose(xml) == 0) return text;
    free(text);
    fail_memory(error);
    return NULL;
}

bool objects_need_rpr(const OrrScenario *scenario, const OrrModel *model) {
    const Bridge *bridge = orr_model_service(model, &orr_hla_type);
    if (!bridge || orr_scenario_sites(scenario)->modules.count) return false;
    for (size_t i = 0; i < bridge->hla.objects.count; i++) {
        if (bridge->hla.objects.items[i].as) return true;
    }
    return false;
}
