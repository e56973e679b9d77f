/* Who may send, and who receives, interactions that are directed at an object. */
#include "hla/rti/parts.h"

static Directed *find(const Declaration *declaration, uint32_t interaction) {
    EACH(directed, &declaration->directed) {
        if (directed->interaction == interaction) return directed;
    }
    return NULL;
}

/* What was declared at the known class and the classes above it, taken together. */
static Directed declared_by(const Viewer *viewer, uint32_t interaction) {
    Directed all = {interaction};
    for (uint32_t class = viewer->class; class;
         class = class_at(viewer->federate->execution, OBJECTS, class)->parent) {
        const Directed *one = find(declaration_of(viewer->federate, OBJECTS, class), interaction);
        if (!one) continue;
        all.published |= one->published;
        if (one->subscription > all.subscription) all.subscription = one->subscription;
    }
    return all;
}

bool directed_is_published(const Viewer *viewer, uint32_t interaction) {
    return declared_by(viewer, interaction).published;
}

uint32_t directed_class(const Viewer *viewer, const Object *object, uint32_t interaction) {
    if (viewer->federate->session->evolved) return 0; /* its API has no such callback */
    const Execution *execution = viewer->federate->execution;
    for (; interaction; interaction = class_at(execution, INTERACTIONS, interaction)->parent) {
        uint8_t subscription = declared_by(viewer, interaction).subscription;
        if (subscription == UNIVERSAL) break;
        if (subscription == BY_OWNERSHIP && ownership_owns_any(object, viewer->federate)) break;
    }
    return interaction;
}

static void apply(HlaCall call, Directed *directed) {
    if (call <= CALL_UNPUBLISH_OBJECT_CLASS_DIRECTED_INTERACTIONS_WITH_SET)
        directed->published = call == CALL_PUBLISH_OBJECT_CLASS_DIRECTED_INTERACTIONS;
    else if (call == CALL_SUBSCRIBE_OBJECT_CLASS_DIRECTED_INTERACTIONS)
        directed->subscription = BY_OWNERSHIP;
    else if (call == CALL_SUBSCRIBE_OBJECT_CLASS_DIRECTED_INTERACTIONS_UNIVERSALLY)
        directed->subscription = UNIVERSAL;
    else
        directed->subscription = NOT_DIRECTED;
}

static bool declare(Call *call) {
    uint32_t class = handle_argument(call, 0);
    const FomClass *found = need_class(call, OBJECTS, class);
    if (!found) return false;
    Declaration *declaration = declaration_open(call->federate, OBJECTS, class);
    if (!hla_calls[call->number].arguments[1].name) {
        EACH(directed, &declaration->directed) apply(call->number, directed);
        return true;
    }
    EACH_HANDLE(walk, call->arguments[1].bytes) {
        if (fom_slot(found->directed, walk.handle) < 0)
            return REFUSE(call, HLA_INTERACTION_CLASS_NOT_DEFINED,
                          "the FOM does not let interaction class %u be directed at %s",
                          walk.handle, found->name);
    }
    EACH_HANDLE(walk, call->arguments[1].bytes) {
        Directed *directed = find(declaration, walk.handle);
        if (!directed) {
            directed = APPEND(&call->execution->vault, &declaration->directed);
            *directed = (Directed){walk.handle};
        }
        apply(call->number, directed);
    }
    return true;
}

const Service directed_services[] = {
    {declare, CALL_PUBLISH_OBJECT_CLASS_DIRECTED_INTERACTIONS,
     CALL_UNPUBLISH_OBJECT_CLASS_DIRECTED_INTERACTIONS_WITH_SET},
    {declare, CALL_SUBSCRIBE_OBJECT_CLASS_DIRECTED_INTERACTIONS,
     CALL_UNSUBSCRIBE_OBJECT_CLASS_DIRECTED_INTERACTIONS_WITH_SET},
    {0},
};
