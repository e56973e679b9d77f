/* The test's RPR federate. It knows classes and data types only from an object model. */
#include "world.h"

#include "base/numbered.h"
#include "link/gateway/rpr.h"
#include "link/recorder/visitor.h"

#include <stdlib.h>
#include <unistd.h>

#define ASK(call)                                                                                  \
    ((call) ? (void)0 : (print_error("%s\n", orr_hla_error(only.hla)->message), fail()))

enum { MOST_VALUES = 80 };

static OrrError error;
static Fom *model; /* it and its encoder are kept for all tests */
static OrrEncoder *encoder;
static Fom *own; /* the small module, which says what to subscribe to */
static char *own_text;

static Watcher only;
static Numbered known[2];   /* the RTI's handles of classes, to the model's; objects second */
static Numbered members[2]; /* the same for their members */
static Numbered objects;    /* to their JSON */

static const FomTree *tree_of(const Fom *fom, bool is_object) {
    return is_object ? &fom->objects : &fom->interactions;
}

static void load_models(void) {
    own_text = rpr_module(&error);
    size_t size = own_text ? strlen(own_text) : 0;
    MUST(own = orr_fom_parse("own", (OrrBytes){own_text, size}, &error));
    model = own;
    if (access(REAL_FOM, R_OK) == 0) {
        MUST(model = orr_fom_load((const char *[]){REAL_FOM}, 1, &error));
    } else {
        print_message("the real RPR FOM is absent: decoding by it is skipped\n");
    }
    MUST(encoder = orr_encoder_create(model, &error));
}

static void declare(bool is_object, const FomClass *class, OrrHlaHandle *handles) {
    OrrHla *hla = only.hla;
    const FomTree *tree = tree_of(model, is_object);
    OrrHlaHandle handle =
        (is_object ? orr_hla_object_class : orr_hla_interaction_class)(hla, class->name);
    uint32_t real = fom_find_class(tree, class->name);
    numbered_insert(&known[is_object], handle)->index = real;
    OrrHlaHandle items[MOST_VALUES];
    for (uint32_t i = 0; i < class->members.count; i++) {
        uint32_t member = class->members.items[i];
        const char *name = fom_member(tree_of(own, is_object), member)->name;
        if (!handles[member])
            ASK(handles[member] =
                    (is_object ? orr_hla_attribute : orr_hla_parameter)(hla, handle, name));
        items[i] = handles[member];
        numbered_insert(&members[is_object], items[i])->index = fom_find_member(tree, real, name);
    }
    OrrHlaSet set = {items, class->members.count};
    ASK(is_object ? orr_hla_subscribe(hla, handle, set, NULL)
                  : orr_hla_subscribe_interaction(hla, handle, NULL));
}

Watcher *new_watcher(const char *fom) {
    if (!model) load_models();
    OrrHlaOptions options = {rti_address(), .resume_limit = -1};
    only = (Watcher){orr_hla_connect(&options, &error), json_object(), json_array()};
    MUST(only.hla);
    OrrHlaModule module = {fom ? fom : "own", fom ? NULL : own_text};
    ASK(orr_hla_join(only.hla, &(OrrHlaJoin){"RPR", .modules = {&module, 1}, .create = true}));
    for (int is_object = 0; is_object < 2; is_object++) {
        const FomTree *tree = tree_of(own, is_object);
        OrrHlaHandle handles[1000] = {0};
        for (size_t i = tree->classes.count; i--;) {
            const FomClass *class = &tree->classes.items[i];
            if (!class->stated.standard) declare(is_object, class, handles);
        }
    }
    return &only;
}

void end_watcher(void) {
    orr_hla_disconnect(only.hla, NULL);
    json_decref(only.objects);
    json_decref(only.events);
    only = (Watcher){0};
    Numbered *maps[] = {&known[0], &known[1], &members[0], &members[1], &objects};
    for (size_t i = 0; i < COUNT_OF(maps); i++) {
        free(maps[i]->entries);
        *maps[i] = (Numbered){0};
    }
}

static json_t *new_item(bool is_object, OrrHlaHandle class) {
    size_t index = numbered_find(&known[is_object], class)->index;
    return json_pack("{ss}", "class", fom_class(tree_of(model, is_object), (uint32_t)index)->leaf);
}

static void take_values(bool is_object, const OrrHlaCallback *callback, json_t *item) {
    json_t *last = json_array();
    for (size_t i = 0; i < callback->values.count; i++) {
        OrrHlaValue value = callback->values.items[i];
        size_t index = numbered_find(&members[is_object], value.handle)->index;
        const FomMember *member = fom_member(tree_of(model, is_object), (uint32_t)index);
        const char *text = orr_decode_json(encoder, member->type, value.bytes, &error);
        if (!text) print_error("%s: %s\n", member->name, error.message);
        only.undecoded += !text;
        size_t flags = JSON_DECODE_ANY | JSON_DECODE_INT_AS_REAL | JSON_ALLOW_NUL;
        if (text) json_object_set_new(item, member->name, json_loads(text, flags, NULL));
        json_array_append_new(last, json_string(member->name));
    }
    json_object_set_new(item, "last", last);
    json_object_set_new(item, "tag", json_stringn(callback->tag.data, callback->tag.size ? 8 : 0));
    json_int_t updates = json_integer_value(json_object_get(item, "updates"));
    json_object_set_new(item, "updates", json_integer(updates + 1));
}

static void take(const OrrHlaCallback *callback) {
    json_t *item = numbered_pointer(&objects, callback->object);
    only.callbacks[callback->kind]++;
    visitor_oblige(only.hla, callback);
    if (callback->kind == ORR_HLA_DISCOVER) {
        item = new_item(true, callback->object_class);
        json_object_set_new(item, "name", json_string(callback->text));
        json_object_set_new(only.objects, callback->text, item);
        numbered_insert(&objects, callback->object)->pointer = item;
    } else if (callback->kind == ORR_HLA_REFLECT) {
        take_values(true, callback, item);
    } else if (callback->kind == ORR_HLA_REMOVE) {
        json_object_del(only.objects, json_string_value(json_object_get(item, "name")));
        only.removed++;
    } else if (callback->kind == ORR_HLA_INTERACTION) {
        item = new_item(false, callback->interaction_class);
        take_values(false, callback, item);
        json_array_append_new(only.events, item);
    }
}

bool watch(void) {
    bool any = false;
    OrrHlaCallback callback;
    for (; only.hla; any = true) {
        ASK(orr_hla_next(only.hla, 0, &callback));
        if (!callback.kind) break;
        take(&callback);
    }
    return any;
}

json_int_t updates_of(const Watcher *watcher, const char *name) {
    return json_integer_value(json_object_get(json_object_get(watcher->objects, name), "updates"));
}

const json_t *object_named(const Watcher *watcher, const char *name) {
    return updates_of(watcher, name) ? json_object_get(watcher->objects, name) : NULL;
}

static json_t *parse(const char *text, size_t flags) {
    char *quoted = strdup(text);
    assert_non_null(quoted);
    for (char *at = quoted; (at = strchr(at, '\''));) *at = '"';
    json_error_t fault;
    json_t *json = json_loads(quoted, flags, &fault);
    free(quoted);
    if (!json) fail_msg("%s in %s", fault.text, text);
    return json;
}

static bool has(const json_t *found, json_t *expected) {
    if (json_is_number(expected))
        return json_is_number(found) &&
               (float)json_number_value(found) == (float)json_number_value(expected);
    if (!json_is_object(expected) && !json_is_array(expected)) return json_equal(found, expected);
    bool all = found && json_array_size(found) == json_array_size(expected);
    for (size_t i = 0; i < json_array_size(expected); i++)
        all &= has(json_array_get(found, i), json_array_get(expected, i));
    const char *key = NULL;
    json_t *member = NULL;
    json_object_foreach(expected, key, member) all &= has(json_object_get(found, key), member);
    return all;
}

void assert_has(const json_t *found, const char *expected) {
    json_t *wanted = parse(expected, JSON_DECODE_INT_AS_REAL);
    bool all = has(found, wanted);
    json_decref(wanted);
    if (all) return;
    json_dumpf(found, stderr, JSON_REAL_PRECISION(9));
    fail_msg("\nlacks some of %s", expected);
}

OrrHlaHandle create_object(Watcher *watcher, const char *class, const char *name) {
    OrrHlaHandle handle = orr_hla_object_class(watcher->hla, class);
    const FomClass *defined = fom_class(&own->objects, fom_find_class(&own->objects, class));
    OrrHlaHandle items[MOST_VALUES];
    for (uint32_t i = 0; i < defined->members.count; i++) {
        const FomMember *member = fom_member(&own->objects, defined->members.items[i]);
        items[i] = orr_hla_attribute(watcher->hla, handle, member->name);
    }
    ASK(orr_hla_publish(watcher->hla, handle, (OrrHlaSet){items, defined->members.count}));
    ASK(orr_hla_reserve_name(watcher->hla, name));
    OrrHlaHandle object = orr_hla_register(watcher->hla, handle, name);
    ASK(object);
    return object;
}

static OrrBytes encode(const char *type, const json_t *value, Region *region) {
    const char *text = json_string_value(value);
    OrrBytes bytes;
    if (text && strncmp(text, "0x", 2) == 0) {
        const Bytes *raw = hex(text + 2);
        bytes = (OrrBytes){raw->at, raw->size};
    } else {
        char *json = json_dumps(value, JSON_ENCODE_ANY);
        MUST(orr_encode_json(encoder, type, json, &bytes, &error));
        free(json);
    }
    return (OrrBytes){bytes.size ? region_copy(region, bytes.data, bytes.size) : "", bytes.size};
}

void tell(Watcher *watcher, const char *class, OrrHlaHandle object, const char *values,
          const char *tag) {
    OrrHla *hla = watcher->hla;
    OrrHlaHandle handle = (object ? orr_hla_object_class : orr_hla_interaction_class)(hla, class);
    OrrHlaValue items[MOST_VALUES];
    OrrHlaMessage message = {{items, 0}, {tag, tag ? strlen(tag) + 1 : 0}};
    Region region = {0};
    json_t *all = parse(values, 0);
    const char *name = NULL;
    json_t *value = NULL;
    json_object_foreach(all, name, value) {
        const char *type =
            (object ? orr_fom_attribute_type : orr_fom_parameter_type)(model, class, name);
        items[message.values.count++] =
            (OrrHlaValue){(object ? orr_hla_attribute : orr_hla_parameter)(hla, handle, name),
                          encode(type, value, &region)};
    }
    ASK(object ? orr_hla_update(hla, object, &message)
               : orr_hla_publish_interaction(hla, handle) && orr_hla_send(hla, handle, &message));
    ASK(orr_hla_sync(hla));
    json_decref(all);
    region_free(&region);
}
