/* Joining and leaving the federation, and dealing with its callbacks. */
#include "link/gateway/gateway.h"

#include "base/fail.h"
#include "base/phrase.h"
#include "link/gateway/rpr.h"
#include "link/recorder/visitor.h"

#include <inttypes.h>
#include <stdlib.h>

static const char *type_in(const OrrFom *fom, RprClassId id, const RprField *field) {
    RprClassName name;
    rpr_class_name(id, name.text, sizeof name.text);
    return rpr_is_object_class(id) ? orr_fom_attribute_type(fom, name.text, field->name)
                                   : orr_fom_parameter_type(fom, name.text, field->name);
}

/* Files may leave out what they like, but what they have must be encoded as we encode it. */
static bool check_types(const OrrFom *fom, const char *file, OrrError *error) {
    bool has_any = false;
    for (RprClassId id = 1; id < RPR_CLASS_COUNT; id++) {
        for (size_t i = 0; i < rpr_classes[id].field_count; i++) {
            const RprField *field = &rpr_classes[id].fields[i];
            const char *type = type_in(fom, id, field);
            has_any |= type != NULL;
            if (!type || strcmp(type, field->type) == 0) continue;
            return FAIL_INPUT(error, (OrrPlace){file},
                              "%s.%s has the data type %s, where the RPR FOM 2.0 has '%s'; the "
                              "gateway speaks only that version",
                              rpr_classes[id].name, field->name, phrase_quote(type).text,
                              field->type);
        }
    }
    return has_any ||
           FAIL_INPUT(error, (OrrPlace){file},
                      "there is no class of the RPR FOM 2.0 here; give its files too, or "
                      "none at all");
}

bool membership_prepare(OrrGateway *gateway, OrrError *error) {
    Membership *membership = &gateway->membership;
    for (RprClassId id = 1; id < RPR_CLASS_COUNT; id++)
        rpr_lay_out(id, &membership->bindings[id].layout);
    OrrHlaNames files = gateway->options.fom_files;
    if (!ARRAY_RESERVE(&membership->modules, files.count + 1)) return fail_memory(error);
    OrrHlaModule *modules = membership->modules.items;
    membership->modules.count = files.count ? files.count : 1;
    if (!files.count) {
        membership->module = rpr_module(error);
        *modules = (OrrHlaModule){RPR_MODULE_NAME, membership->module};
        return membership->module;
    }
    for (size_t i = 0; i < files.count; i++) modules[i] = (OrrHlaModule){files.items[i]};
    OrrFom *fom = orr_fom_load(files.items, files.count, error);
    bool sound = fom && check_types(fom, files.count == 1 ? *files.items : NULL, error);
    orr_fom_free(fom);
    return sound;
}

static bool lacks_name(const OrrHla *hla) {
    return strcmp(orr_hla_exception(hla), "NameNotFound") == 0;
}

/* A subclass shares the handles of what it inherits. */
static bool bind_class(Membership *membership, RprClassId id) {
    OrrHla *hla = membership->hla;
    Binding *binding = &membership->bindings[id];
    const Binding *parent = &membership->bindings[rpr_classes[id].parent];
    bool is_object = rpr_is_object_class(id);
    RprClassName name;
    rpr_class_name(id, name.text, sizeof name.text);
    binding->known = 0;
    binding->handle =
        (is_object ? orr_hla_object_class : orr_hla_interaction_class)(hla, name.text);
    if (!binding->handle) return lacks_name(hla);
    for (size_t i = 0; i < binding->layout.count; i++) {
        bool is_own = i >= binding->layout.inherited;
        binding->members[i] = is_own ? (is_object ? orr_hla_attribute : orr_hla_parameter)(
                                           hla, binding->handle, binding->layout.fields[i]->name)
                                     : parent->members[i];
        if (is_own && !binding->members[i] && !lacks_name(hla)) return false;
        if (binding->members[i]) binding->known |= field_bit(i);
    }
    if (!rpr_classes[id].type) return true;
    NumberedEntry *entry =
        numbered_insert(is_object ? &membership->object_classes : &membership->interaction_classes,
                        binding->handle);
    if (entry) entry->index = id;
    return entry || client_refuse(hla, "RTIinternalError", "out of memory");
}

static Phrase name_of_gateway(uint64_t number) {
    return phrase_format("gateway-%016" PRIx64, number);
}

OrrHlaHandle membership_find_gateway(const OrrGateway *gateway, uint64_t number) {
    OrrHla *hla = gateway->membership.hla;
    return hla ? orr_hla_federate(hla, name_of_gateway(number).text) : 0;
}

static bool fail_to_join(OrrGateway *gateway, OrrError *error) {
    Membership *membership = &gateway->membership;
    const char *exception = orr_hla_exception(membership->hla);
    *error = *orr_hla_error(membership->hla);
    if (strstr(exception, "InProgress")) error->kind = ORR_ERROR_SYSTEM;
    if (membership->module && strncmp(exception, "Inconsistent", strlen("Inconsistent")) == 0) {
        orr_error_set(error, ORR_ERROR_INPUT, (OrrPlace){0},
                      "%.1300s; give the gateway the federation's own FOM files",
                      orr_hla_error(membership->hla)->message);
    }
    membership_leave(gateway);
    return false;
}

bool membership_join(OrrGateway *gateway, OrrError *error) {
    Membership *membership = &gateway->membership;
    membership->hla = orr_hla_connect(&gateway->options.rti, error);
    if (!membership->hla) return false;
    Phrase name = name_of_gateway(gateway->number);
    OrrHlaJoin join = {gateway->options.federation,
                       name.text,
                       "DIS gateway",
                       {membership->modules.items, membership->modules.count},
                       .create = true};
    bool joined =
        orr_hla_join(membership->hla, &join) &&
        orr_hla_set_automatic_resign(membership->hla, ORR_HLA_CANCEL_THEN_DELETE_THEN_DIVEST);
    for (RprClassId id = 1; joined && id < RPR_CLASS_COUNT; id++)
        joined = bind_class(membership, id);
    if (!joined) return fail_to_join(gateway, error);
    membership->bound = true;
    gateway_log(gateway, "joined the federation %s as %s", phrase_quote(join.federation).text,
                name.text);
    return true;
}

/* A change is sent only once, so it must not get lost as a best-effort update may. */
static bool declare_class(OrrGateway *gateway, const Binding *binding) {
    OrrHla *hla = gateway->membership.hla;
    bool publishes = !gateway->options.closed[ORR_GATEWAY_OUTWARD];
    bool subscribes = !gateway->options.closed[ORR_GATEWAY_INWARD];
    if (!rpr_is_object_class(binding->layout.id)) {
        return (!publishes || orr_hla_publish_interaction(hla, binding->handle)) &&
               (!subscribes || orr_hla_subscribe_interaction(hla, binding->handle, NULL));
    }
    OrrHlaHandle handles[RPR_MOST_FIELDS];
    OrrHlaSet set = {handles, 0};
    EACH_FIELD(i, binding->known) handles[set.count++] = binding->members[i];
    if (subscribes && !orr_hla_subscribe(hla, binding->handle, set, NULL)) return false;
    return !publishes || (orr_hla_publish(hla, binding->handle, set) &&
                          orr_hla_change_default_transportation(hla, binding->handle, set,
                                                                gateway->membership.reliable));
}

/* Subclasses come first: an object is discovered, for good, as the first class that fits it. */
bool membership_declare(OrrGateway *gateway) {
    Membership *membership = &gateway->membership;
    membership->catching_up = true;
    membership->reliable = orr_hla_transportation(membership->hla, "HLAreliable");
    for (RprClassId id = RPR_CLASS_COUNT - 1; id; id--) {
        const Binding *binding = &membership->bindings[id];
        if (!binding->handle || !rpr_classes[id].type || declare_class(gateway, binding)) continue;
        if (strstr(orr_hla_exception(membership->hla), "InProgress")) return false;
        membership->loss = *orr_hla_error(membership->hla);
        return false;
    }
    return true;
}

void membership_leave(OrrGateway *gateway) {
    Membership *membership = &gateway->membership;
    orr_hla_disconnect(membership->hla, NULL);
    free(membership->object_classes.entries);
    free(membership->interaction_classes.entries);
    membership->object_classes = membership->interaction_classes = (Numbered){0};
    membership->hla = NULL;
    membership->saving = membership->refused = membership->restored = membership->spent = false;
    membership->loss.kind = ORR_ERROR_NONE;
}

void membership_free(Membership *membership) {
    free(membership->module);
    free(membership->modules.items);
    free(membership->wanted.items);
    free(membership->held.items);
    free(membership->registrations.items);
    region_free(&membership->held_values);
}

bool membership_stumble(OrrGateway *gateway) {
    Membership *membership = &gateway->membership;
    const OrrError *error = orr_hla_error(membership->hla);
    const char *exception = orr_hla_exception(membership->hla);
    if (visitor_is_out(membership->hla)) {
        if (!membership->loss.kind) membership->loss = *error;
    } else if (strcmp(exception, "ObjectInstanceNotKnown") != 0) {
        if (!membership->refused)
            gateway_log(gateway, "the RTI refused a call: %s", error->message);
        membership->refused = true;
    }
    return false;
}

/* DIS cannot be saved or restored. If either has put the two sides out of step, joining anew
 * brings them together again. */
static void follow_save(OrrGateway *gateway, OrrHlaCallbackKind kind) {
    Membership *membership = &gateway->membership;
    if (kind == ORR_HLA_INITIATE_SAVE || kind == ORR_HLA_RESTORE_BEGUN) membership->saving = true;
    if (kind == ORR_HLA_RESTORED) membership->restored = true;
    if (kind == ORR_HLA_SAVED || kind == ORR_HLA_NOT_SAVED || kind == ORR_HLA_RESTORED ||
        kind == ORR_HLA_NOT_RESTORED) {
        membership->saving = false;
        membership->spent = membership->refused || membership->restored;
    }
}

static void dispatch(OrrGateway *gateway, const OrrHlaCallback *callback) {
    RprObject *object = NULL;
    switch (callback->kind) {
    case ORR_HLA_DISCOVER:
    case ORR_HLA_REFLECT:
    case ORR_HLA_REMOVE:
    case ORR_HLA_INTERACTION:
        inward_take(gateway, callback);
        break;
    case ORR_HLA_PROVIDE_UPDATE:
        object = numbered_pointer(&gateway->objects.handles, callback->object);
        if (object && object->from_dis) outward_provide(gateway, object, callback->set);
        break;
    case ORR_HLA_NAME_RESERVED:
    case ORR_HLA_NAME_NOT_RESERVED:
        sending_take_name(gateway, callback->text, callback->kind == ORR_HLA_NAME_RESERVED);
        break;
    case ORR_HLA_RESIGNED:
        orr_error_set(&gateway->membership.loss, ORR_ERROR_SYSTEM, (OrrPlace){0},
                      "the RTI has resigned the gateway: %.1000s", callback->text);
        break;
    default:
        follow_save(gateway, callback->kind);
        visitor_oblige(gateway->membership.hla, callback);
    }
}

bool membership_listen(OrrGateway *gateway, double seconds) {
    OrrHlaCallback callback;
    if (!orr_hla_next(gateway->membership.hla, seconds, &callback)) {
        membership_stumble(gateway);
        return !gateway->membership.loss.kind;
    }
    if (callback.kind == ORR_HLA_NOTHING) return false;
    dispatch(gateway, &callback);
    return true;
}
