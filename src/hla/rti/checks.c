/* The preconditions that many services share. */
#include "hla/rti/parts.h"

const FomClass *need_class(Call *call, Kind kind, uint32_t class) {
    const FomClass *found = fom_class(tree_of(call->execution, kind), class);
    if (found) return found;
    call_refuse(call,
                kind == OBJECTS ? HLA_OBJECT_CLASS_NOT_DEFINED : HLA_INTERACTION_CLASS_NOT_DEFINED,
                "no %s class has the handle %u", kind == OBJECTS ? "object" : "interaction", class);
    return NULL;
}

Object *need_object(Call *call, uint32_t handle, Viewer **viewer) {
    Object *object = lookup_find(&call->execution->objects, handle);
    *viewer = object ? viewer_knowing(object, call->federate) : NULL;
    if (*viewer) return object;
    call_refuse(call, HLA_OBJECT_INSTANCE_NOT_KNOWN,
                "the federate has not registered or discovered object %u, or it was deleted",
                handle);
    return NULL;
}

bool need_attribute(Call *call, uint32_t class, uint32_t attribute) {
    const FomClass *found = class_at(call->execution, OBJECTS, class);
    return fom_slot(found->members, attribute) >= 0 ||
           REFUSE(call, HLA_ATTRIBUTE_NOT_DEFINED, "%s has no attribute with the handle %u",
                  found->name, attribute);
}

const bool *need_attributes(Call *call, uint32_t class, uint32_t known, Span set) {
    Execution *execution = call->execution;
    FomHandles attributes = attributes_of(execution, class);
    Flags *chosen = &execution->scratch.chosen;
    RESET(&execution->vault, chosen, attributes.count);
    EACH_HANDLE(walk, set) {
        if (!need_attribute(call, known, walk.handle)) return NULL;
        chosen->items[fom_slot(attributes, walk.handle)] = true;
    }
    return chosen->items;
}

bool need_selection(Call *call, Selection *selection) {
    selection->object = need_object(call, handle_argument(call, 0), &selection->viewer);
    if (!selection->object) return false;
    selection->chosen = need_attributes(call, selection->object->class, selection->viewer->class,
                                        call->arguments[1].bytes);
    return selection->chosen;
}

bool refuse_attribute(Call *call, HlaException exception, const Object *object, size_t slot,
                      const char *complaint) {
    uint32_t attribute = attributes_of(call->execution, object->class).items[slot];
    return REFUSE(call, exception, "%s of object %u %s",
                  call->execution->fom->objects.members.items[attribute - 1].name, object->handle,
                  complaint);
}

bool need_owned_selection(Call *call, Selection *selection) {
    if (!need_selection(call, selection)) return false;
    EACH_CHOSEN(slot, selection) {
        if (selection->object->slots.items[slot].owner != call->federate)
            return refuse_attribute(call, HLA_ATTRIBUTE_NOT_OWNED, selection->object, slot,
                                    "is not owned by the federate");
    }
    return true;
}

bool need_spot(Call *call, Spot *spot) {
    Viewer *viewer;
    const Object *object = need_object(call, handle_argument(call, 0), &viewer);
    if (!object || !need_attribute(call, viewer->class, handle_argument(call, 1))) return false;
    int slot = fom_slot(attributes_of(call->execution, object->class), handle_argument(call, 1));
    *spot = (Spot){&object->slots.items[slot], &viewer->sights[slot]};
    return true;
}
