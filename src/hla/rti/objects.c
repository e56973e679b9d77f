/* The life of an object, and requests for its values. */
#include "hla/rti/management.h"
#include "hla/rti/parts.h"

Object *instance_next(InstanceWalk *walk) {
    const Execution *execution = walk->execution;
    if (!walk->class) walk->class = walk->top;
    for (; walk->class <= execution->instances.count; walk->class ++, walk->place = 0) {
        const Objects *objects = &execution->instances.items[walk->class - 1];
        if (!objects->count || !fom_is_a(&execution->fom->objects, walk->class, walk->top))
            continue;
        /* If the last one was freed, another has taken its place. */
        walk->place +=
            walk->place < objects->count && objects->items[walk->place]->handle == walk->last;
        if (walk->place >= objects->count) continue;
        walk->last = objects->items[walk->place]->handle;
        return objects->items[walk->place];
    }
    return NULL;
}

Viewer *viewer_add(Object *object, Federate *federate, uint32_t class) {
    Vault *vault = &federate->execution->vault;
    size_t place = viewer_place(object, federate->handle);
    Sight *sights = vault_take(vault, object->slots.count * sizeof *sights);
    VAULT_ROOM(vault, &object->viewers, object->viewers.count + 1);
    Viewer *viewer = &object->viewers.items[place];
    memmove(viewer + 1, viewer, (object->viewers.count++ - place) * sizeof *viewer);
    *viewer = (Viewer){federate, federate->handle, class, .sights = sights};
    object->knowers++;
    return viewer;
}

void viewer_drop(Object *object, Viewer *viewer) {
    object->knowers -= !viewer->removed;
    vault_drop(viewer->sights);
    vault_drop(viewer->due);
    REMOVE(&object->viewers, viewer);
}

void viewer_remove(Object *object, Viewer *viewer) {
    ownership_drop_claims(object, viewer->federate, ANY_SLOT);
    viewer->removed = true;
    object->knowers--;
}

void object_fit(Execution *execution, Object *object) {
    size_t before = object->slots.count;
    FomHandles attributes = attributes_of(execution, object->class);
    if (before == attributes.count) return;
    EXTEND(&execution->vault, &object->slots, attributes.count);
    for (size_t slot = before; slot < attributes.count; slot++)
        ownership_assign(execution, object, (uint32_t)slot, NULL);
    EACH(viewer, &object->viewers) {
        Sight *sights = vault_take(&execution->vault, attributes.count * sizeof *sights);
        memcpy(sights, viewer->sights, before * sizeof *sights);
        vault_drop(viewer->sights);
        vault_drop(viewer->due);
        viewer->sights = sights;
        viewer->due = NULL;
    }
}

Object *object_add(Execution *execution, uint32_t handle, uint32_t class, Span name) {
    Vault *vault = &execution->vault;
    Objects *instances = &execution->instances.items[class - 1];
    Object *object = vault_take(vault, sizeof *object);
    *object = (Object){.handle = handle, .class = class, .place = instances->count};
    *APPEND(vault, instances) = object;
    lookup_add(vault, &execution->objects, handle)->pointer = object;
    if (name.size) {
        object->name = names_add(execution, name);
        object->name->object = object;
    }
    object_fit(execution, object);
    return object;
}

/* Only what someone owns can be discovered, and owners know their objects. */
void object_collect(Execution *execution, Object *object) {
    if (object->knowers || object->retractable) return;
    if (object->slots.items[0].by_rti && !object->deleted) return;
    associations_end(execution, object, ANY_SLOT, NULL);
    names_release_object(execution, object);
    while (object->viewers.count)
        viewer_drop(object, &object->viewers.items[object->viewers.count - 1]);
    EACH(holding, &object->slots) blob_clear(&holding->tag);

    Objects *instances = &execution->instances.items[object->class - 1];
    Object *last = instances->items[--instances->count];
    instances->items[object->place] = last;
    last->place = object->place;
    lookup_remove(&execution->objects, object->handle);
    vault_drop(object->slots.items);
    vault_drop(object->viewers.items);
    vault_drop(object->claims.items);
    vault_drop(object->associations.items);
    vault_drop(object);
}

bool need_registrable(Call *call, uint32_t class, const char *name) {
    const FomClass *found = need_class(call, OBJECTS, class);
    if (!found) return false;
    if (!declaration_of(call->federate, OBJECTS, class)->published)
        return REFUSE(call, HLA_OBJECT_CLASS_NOT_PUBLISHED, "publish %s first", found->name);
    if (call->execution->last_object > INT32_MAX)
        return REFUSE(call, HLA_RTI_INTERNAL_ERROR,
                      "the execution has used all its object handles");
    return !name || need_reserved_name(call, name);
}

Object *object_register(Call *call, uint32_t class, const char *name) {
    Execution *execution = call->execution;
    Object *object = object_add(execution, ++execution->last_object, class,
                                name ? span_of_text(name) : (Span){0});
    object->registrant = call->federate->handle;
    viewer_add(object, call->federate, class);
    const Declaration *declaration = declaration_of(call->federate, OBJECTS, class);
    for (uint32_t slot = 0; slot < object->slots.count; slot++) {
        if (declared_at(declaration, slot)->publication)
            ownership_assign(execution, object, slot, call->federate);
    }
    mom_count(call->federate, OBJECTS_REGISTERED, class, 0);
    call_answer(call, of_number(object->handle));
    return object;
}

static bool register_plainly(Call *call) {
    uint32_t class = handle_argument(call, 0);
    const char *name =
        call->number == CALL_REGISTER_OBJECT_INSTANCE ? NULL : text_argument(call, 1);
    if (!need_registrable(call, class, name)) return false;
    scope_refresh(call->execution, object_register(call, class, name), NULL);
    return true;
}

static bool delete_locally(Call *call) {
    Viewer *viewer;
    Object *object = need_object(call, handle_argument(call, 0), &viewer);
    if (!object) return false;
    if (ownership_claim(object, call->federate, ANY_SLOT))
        return REFUSE(call, HLA_OWNERSHIP_ACQUISITION_PENDING,
                      "attributes of object %u are being acquired; cancel that first",
                      object->handle);
    if (ownership_owns_any(object, call->federate))
        return REFUSE(call, HLA_FEDERATE_OWNS_ATTRIBUTES,
                      "the federate owns attributes of object %u; divest them first",
                      object->handle);
    viewer_drop(object, viewer);
    scope_refresh(call->execution, object, call->federate);
    scope_advise_owners(call->execution, object);
    object_collect(call->execution, object);
    return true;
}

void object_ask(const Federate *asker, const Object *object, uint32_t slot, Span tag) {
    const Holding *holding = &object->slots.items[slot];
    if (holding->by_rti)
        mom_ask(asker->execution, object, slot);
    else if (holding->owner && holding->owner != asker)
        notice_add(holding->owner, CALLBACK_PROVIDE_ATTRIBUTE_VALUE_UPDATE, slot, tag, 0);
}

static bool request_of_instance(Call *call) {
    Selection selection;
    if (!need_selection(call, &selection)) return false;
    EACH_CHOSEN(slot, &selection) {
        object_ask(call->federate, selection.object, slot, call->arguments[2].bytes);
    }
    notices_send(call->execution, selection.object);
    return true;
}

static bool request_of_class(Call *call) {
    uint32_t class = handle_argument(call, 0);
    if (!need_class(call, OBJECTS, class)) return false;
    const bool *chosen = need_attributes(call, class, class, call->arguments[1].bytes);
    if (!chosen) return false;
    FomHandles attributes = attributes_of(call->execution, class);
    EACH_INSTANCE(object, call->execution, class) {
        FomHandles registered = attributes_of(call->execution, object->class);
        for (uint32_t slot = 0; slot < attributes.count; slot++) {
            if (chosen[slot])
                object_ask(call->federate, object, slot_below(registered, attributes, slot),
                           call->arguments[2].bytes);
        }
        notices_send(call->execution, object);
    }
    return true;
}

const Service object_services[] = {
    {register_plainly, CALL_REGISTER_OBJECT_INSTANCE, CALL_REGISTER_OBJECT_INSTANCE_WITH_NAME},
    {delete_locally, CALL_LOCAL_DELETE_OBJECT_INSTANCE},
    {request_of_instance, CALL_REQUEST_INSTANCE_ATTRIBUTE_VALUE_UPDATE},
    {request_of_class, CALL_REQUEST_CLASS_ATTRIBUTE_VALUE_UPDATE},
    {0},
};
