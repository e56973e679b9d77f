/* The events' part of the object model, from the payloads' tables. */
#include "link/crossing/module.h"

#include "base/fail.h"
#include "base/number.h"
#include "base/phrase.h"
#include "link/crossing/classes.h"
#include "link/crossing/datum.h"

#include <string.h>

typedef struct Writing {
    Module *module;
    const OrrModel *model;
    Region region;
    Map own; /* the entities of the federate whose SOM this is */
    bool is_som;
} Writing;

#define TEXT(writing, ...) kept(writing, region_format(&(writing)->region, __VA_ARGS__))

static const char *kept(const Writing *writing, const char *text) {
    writing->module->failed |= !text;
    return text ? text : "";
}

static void put(const Writing *writing, xmlNode *parent, const char *element, const char *text) {
    module_add(writing->module, parent, element, text);
}

static xmlNode *add_type(const Writing *writing, const char *kind, const char *name) {
    xmlNode *types = module_find(writing->module->root, "dataTypes", NULL);
    xmlNode *table = module_find(types, phrase_format("%sTypes", kind).text, NULL);
    return module_add_named(writing->module, table, kind, name);
}

static void add_simple_types(Writing *writing) {
    static const char *const types[][5] = {
        {"OrreryInteger", "HLAinteger64BE", "NA", "1", "A whole number."},
        {"OrreryTicks", "HLAinteger64BE", "tick", "1",
         "A time from 0 or a duration, in the ticks of the scenario's resolution."},
        {"OrreryNumber", "HLAfloat64BE", "NA", "NA", "A number, in the unit that its use names."},
    };
    for (size_t i = 0; i < COUNT_OF(types); i++) {
        xmlNode *type = add_type(writing, "simpleData", types[i][0]);
        put(writing, type, "representation", types[i][1]);
        put(writing, type, "units", types[i][2]);
        put(writing, type, "resolution", types[i][3]);
        put(writing, type, "accuracy", "perfect");
        put(writing, type, "semantics", types[i][4]);
    }
}

static bool is_time(const OrrDatum *datum) {
    return datum->unit && strcmp(datum->unit, ORR_TICKS) == 0;
}

static const char *describe_range(Writing *writing, const OrrDatum *datum) {
    if (!is_bounded(datum) || datum->min <= -0x1p62) return "";
    char least[NUMBER_TEXT_SIZE];
    char most[NUMBER_TEXT_SIZE];
    number_format(least, sizeof least, datum->min, 15);
    number_format(most, sizeof most, datum->max, 15);
    if (datum->max >= 0x1p61) return TEXT(writing, " At least %s.", least);
    return TEXT(writing, " From %s to %s.", least, most);
}

static const char *describe_form(Writing *writing, const OrrDatum *datum) {
    if (datum->kind == ORR_DATUM_TERM) return TEXT(writing, " The name of a %s.", datum->terms);
    if (datum->kind == ORR_DATUM_TEXT)
        return TEXT(writing, " At most %zu bytes in UTF-8.", datum->size - 1);
    if (datum->kind != ORR_DATUM_PORT)
        return datum->unit && !is_time(datum) ? TEXT(writing, " In %s.", datum->unit) : "";
    if (!datum->takes || datum->takes == &any_event) return " A port: ENTITY.COMPONENT.EVENT.";
    return TEXT(writing, " A port, ENTITY.COMPONENT.EVENT, that takes %s.", datum->takes->name);
}

static const char *describe(Writing *writing, const OrrDatum *datum, const char *more) {
    const char *text =
        TEXT(writing, "%s%s%s%s%s", datum->help ? datum->help : "", datum->help ? "." : "",
             describe_form(writing, datum), describe_range(writing, datum), more);
    return *text ? text + (*text == ' ') : "NA";
}

/* `name` is what its data type is called if it needs one of its own. */
static const char *type_of(const OrrDatum *datum, const char *name) {
    switch (datum->kind) {
    case ORR_DATUM_SIGNED:
    case ORR_DATUM_UNSIGNED:
        return is_time(datum) ? "OrreryTicks" : "OrreryInteger";
    case ORR_DATUM_NUMBER:
        return "OrreryNumber";
    case ORR_DATUM_BOOLEAN:
        return "HLAboolean";
    case ORR_DATUM_TEXT:
    case ORR_DATUM_TERM:
    case ORR_DATUM_PORT:
        return "HLAunicodeString";
    default:
        return name;
    }
}

static void add_members(Writing *writing, xmlNode *parent, const char *element,
                        const OrrDatum *data, const char *prefix) {
    for (const OrrDatum *datum = data; datum && datum->name; datum++) {
        if (datum->kind == ORR_DATUM_LOCAL) continue;
        bool is_needed = strcmp(element, "parameter") == 0 && is_required(datum);
        xmlNode *member = module_add_named(writing->module, parent, element, datum->name);
        put(writing, member, "dataType",
            type_of(datum, TEXT(writing, "%s_%s", prefix, datum->name)));
        put(writing, member, "semantics", describe(writing, datum, is_needed ? " Required." : ""));
    }
}

static void define_type(Writing *writing, const OrrDatum *datum, const char *name);

static void define_types(Writing *writing, const OrrDatum *data, const char *prefix) {
    for (const OrrDatum *datum = data; datum && datum->name; datum++)
        define_type(writing, datum, TEXT(writing, "%s_%s", prefix, datum->name));
}

static void define_choice(Writing *writing, const OrrDatum *datum, const char *name) {
    xmlNode *type = add_type(writing, "enumeratedData", name);
    put(writing, type, "representation", "HLAinteger32BE");
    put(writing, type, "semantics", describe(writing, datum, ""));
    for (size_t i = 0; datum->choices[i]; i++) {
        xmlNode *choice = module_add_named(writing->module, type, "enumerator", datum->choices[i]);
        put(writing, choice, "value", phrase_format("%zu", i).text);
    }
}

static void define_array(Writing *writing, const OrrDatum *datum, const char *name) {
    const OrrDatum *item = datum->item;
    const char *item_name = TEXT(writing, "%s_item", name);
    bool is_list = datum->kind == ORR_DATUM_LIST;
    xmlNode *type = add_type(writing, "arrayData", name);
    put(writing, type, "dataType", type_of(item, item_name));
    put(writing, type, "cardinality",
        is_list ? "Dynamic" : phrase_format("%zu", datum->size / item->size).text);
    put(writing, type, "encoding", is_list ? "HLAvariableArray" : "HLAfixedArray");
    put(writing, type, "semantics", describe(writing, item, ""));
    define_type(writing, item, item_name);
}

static void define_type(Writing *writing, const OrrDatum *datum, const char *name) {
    if (datum->kind == ORR_DATUM_CHOICE) define_choice(writing, datum, name);
    if (datum->kind == ORR_DATUM_ARRAY || datum->kind == ORR_DATUM_LIST)
        define_array(writing, datum, name);
    if (datum->kind != ORR_DATUM_RECORD) return;
    xmlNode *type = add_type(writing, "fixedRecordData", name);
    put(writing, type, "encoding", "HLAfixedRecord");
    put(writing, type, "semantics", describe(writing, datum, ""));
    add_members(writing, type, "field", datum->data, name);
    define_types(writing, datum->data, name);
}

static const char *prefix_of(Writing *writing, const OrrPayload *payload) {
    return payload == &envelope_payload ? EVENT_CLASS : TEXT(writing, "Orrery%s", payload->name);
}

static xmlNode *add_class(const Writing *writing, xmlNode *parent, const char *name,
                          const char *sharing, const char *semantics) {
    xmlNode *class = module_add_named(writing->module, parent, "interactionClass", name);
    put(writing, class, "sharing", sharing);
    put(writing, class, "transportation", "HLAreliable");
    put(writing, class, "order", "TimeStamp");
    put(writing, class, "semantics", semantics);
    return class;
}

static const char *list_targets(Writing *writing, const Class *class) {
    enum { MOST_LISTED = 12 };
    const Group *group = class->group;
    const char *list = "";
    size_t count = 0;
    for (const Component *component = group->components;
         component < group->components + group->component_count; component++) {
        if (!is_reachable(writing->model, component)) continue;
        for (const OrrEventType *event = component->type->events; event && event->name; event++) {
            if (event->payload != class->payload || ++count > MOST_LISTED) continue;
            list =
                TEXT(writing, "%s%s %s%s.%s.%s", list, count > 1 ? "," : " Targets:", group->name,
                     group->counted ? "[N]" : "", component->name, event->name);
        }
    }
    return count ? TEXT(writing, "%s%s.", list, count > MOST_LISTED ? " and more" : "") : "";
}

static void add_payload_class(Writing *writing, xmlNode *parent, const Class *class) {
    const OrrPayload *payload = class->payload;
    bool is_own = map_find(&writing->own, class->group->host->name) != NULL;
    const char *sharing = !writing->is_som ? "PublishSubscribe" : is_own ? "Subscribe" : "Publish";
    const char *semantics = TEXT(writing, "%s.%s", payload->help ? payload->help : payload->name,
                                 list_targets(writing, class));
    xmlNode *node = add_class(writing, parent, payload->name, sharing, semantics);
    add_members(writing, node, "parameter", payload->data, prefix_of(writing, payload));
    if (payload != &opaque_payload) return;
    xmlNode *bytes = module_add_named(writing->module, node, "parameter", OPAQUE_BYTES_NAME);
    put(writing, bytes, "dataType", "HLAopaqueData");
    put(writing, bytes, "semantics", "The payload as it lies in memory. Required.");
}

static void add_classes(Writing *writing, const Classes *classes) {
    xmlNode *interactions = module_find(writing->module->root, "interactions", NULL);
    xmlNode *events =
        add_class(writing, module_find(interactions, "interactionClass", NULL), EVENT_CLASS,
                  "Neither", TEXT(writing, "%s.", envelope_payload.help));
    add_members(writing, events, "parameter", envelope_payload.data, EVENT_CLASS);
    xmlNode *entity = NULL;
    for (size_t i = 0; i < classes->all.count; i++) {
        const Class *class = &classes->all.items[i];
        const char *name = class->group->name;
        if (i == 0 || class->group != class[-1].group)
            entity = add_class(writing, events, TEXT(writing, ENTITY_CLASS_PREFIX "%s", name),
                               "Neither", TEXT(writing, "The events for the entity %s.", name));
        add_payload_class(writing, entity, class);
    }
}

bool module_add_events(Module *module, const OrrModel *model, const OrrFederate *federate,
                       OrrError *error) {
    Writing writing = {module, model, .is_som = federate != NULL};
    for (size_t i = 0; federate && i < federate->entities.count; i++)
        module->failed |=
            !map_insert(&writing.own, federate->entities.items[i].text, &(bool){false});
    Classes classes = {0};
    bool listed = classes_list(&classes, model, error);
    if (listed) {
        add_classes(&writing, &classes);
        add_simple_types(&writing);
        define_types(&writing, envelope_payload.data, EVENT_CLASS);
        for (size_t i = 0; i < classes.payloads.count; i++) {
            const OrrPayload *payload = classes.payloads.items[i];
            define_types(&writing, payload->data, prefix_of(&writing, payload));
        }
    }
    classes_free(&classes);
    map_free(&writing.own);
    region_free(&writing.region);
    return listed;
}
