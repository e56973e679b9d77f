/* Sending updates, interactions and deletions. Values are checked but never unpacked: a receiver
 * gets the sender's own bytes, or those entries of them that it may see. */
#include "hla/rti/management.h"
#include "hla/rti/parts.h"

static bool is_timed(const Call *call) { return hla_calls[call->number].result != HLA_TYPE_NONE; }

/* Gives the message the time in that argument, if the call has one, and a serial number if it goes
 * in timestamp order. */
static bool need_stamp(Call *call, Message *message, int place, HlaOrder preferred) {
    if (!is_timed(call)) return true;
    const Federate *federate = call->federate;
    message->timed = true;
    message->time = call->arguments[place].number;
    if (!need_time(call, message->time)) return false;
    if (preferred == HLA_RECEIVE_ORDER || !federate->clock.regulating) return true;

    Time earliest = advance_earliest(federate);
    if (message->time < earliest)
        return refuse_time(call, HLA_INVALID_LOGICAL_TIME, message->time, earliest,
                           "the earliest that the federate's time and lookahead allow");
    if (federate->sent_bytes >= call->rti->options.max_waiting_bytes)
        return REFUSE(call, HLA_RTI_INTERNAL_ERROR,
                      "nothing was sent: too many of the federate's messages could still be "
                      "retracted; advance its time first");
    message->serial = call->execution->last_serial % UINT32_MAX + 1;
    return true;
}

static bool need_room(Call *call, const Federate *receiver, const Message *message) {
    if (!inbox_is_full(receiver) || receiver == call->federate) return true;
    return !delivery_must_wait(receiver, message) ||
           REFUSE(
               call, HLA_RTI_INTERNAL_ERROR,
               "nothing was sent: %zu bytes of messages already wait for '%s' to advance its time",
               receiver->inbox.bytes, receiver->name.text);
}

/* Answers the call. Returns the record by which the message may be retracted, if it may. */
static Sent *accept(Call *call, const Message *message) {
    if (!message->serial) {
        call_answer(call, (Value){0});
        return NULL;
    }
    call->execution->last_serial = message->serial;
    uint8_t result[] = {0x08, true, 0x12, 10, 0x0a, 8, [13] = 0};
    store_be32(store_be32(result + 6, message->sender), message->serial);
    call_answer(call, of_bytes((Span){result, sizeof result}));
    return retraction_open(call->federate, message);
}

/* Whether a message that must wait is kept for every federate, to see who wants it only then. */
static bool is_evaluated_late(const Execution *execution, bool has_regions) {
    return execution->switches[FOM_DELAY_SUBSCRIPTION_EVALUATION] && !has_regions;
}

/* Updates */

static uint32_t group_of(Manner manner) { return manner.transportation << 1 | manner.order; }

static bool need_owned_parts(Call *call, const Object *object, const Viewer *viewer,
                             HlaOrder *preferred) {
    Execution *execution = call->execution;
    FomHandles attributes = attributes_of(execution, object->class);
    bool may_be_ordered = is_timed(call) && call->federate->clock.regulating;
    execution->scratch.parts.count = 0;
    Part part;
    for (Span rest = call->arguments[1].bytes, value; part_next(&rest, &part, &value);) {
        int slot = fom_slot(attributes, part.handle);
        const Holding *holding = slot < 0 ? NULL : &object->slots.items[slot];
        if (!holding || holding->owner != call->federate)
            return need_attribute(call, viewer->class, part.handle) &&
                   refuse_attribute(call, HLA_ATTRIBUTE_NOT_OWNED, object, (size_t)slot,
                                    "is not owned by the federate");
        Manner manner = holding->manner;
        if (!may_be_ordered) manner.order = HLA_RECEIVE_ORDER;
        *preferred |= manner.order;
        part.slot = (uint32_t)slot;
        part.group = group_of(manner);
        *APPEND(&execution->vault, &execution->scratch.parts) = part;
    }
    return true;
}

/* The least group above that one; 0 if there is none. */
static uint32_t next_group(const Scratch *scratch, uint32_t group) {
    uint32_t next = 0;
    EACH(part, &scratch->parts) {
        if (part->group > group && (!next || part->group < next)) next = part->group;
    }
    return next;
}

/* Half a period may be made up, so that a sender at the very rate loses nothing to jitter. */
static bool is_due(Execution *execution, const Object *object, Viewer *viewer, uint32_t slot) {
    if (!viewer->due)
        viewer->due = vault_take(&execution->vault, object->slots.count * sizeof(double));
    double now = execution->rti->now;
    double *due = &viewer->due[slot];
    if (now < *due) return false;
    const FomEntry *rates = execution->fom->update_rates.entries.items;
    double period = 1 / rates[viewer->sights[slot].interest.rate - 1].rate;
    *due = (*due > now - period / 2 ? *due : now - period / 2) + period;
    return true;
}

/* The values of a group that a viewer gets; all of the group's without one. */
static Span select_values(Execution *execution, const Object *object, Viewer *viewer,
                          uint32_t group) {
    bool may_drop = execution->fom->transportations.entries.items[(group >> 1) - 1].reliable == 0;
    WireBuffer *values = buffer_begin(&execution->rti->values);
    EACH(part, &execution->scratch.parts) {
        Interest interest = viewer ? viewer->sights[part->slot].interest : (Interest){ACTIVE};
        if (part->group != group || !interest.level) continue;
        if (interest.rate && may_drop && !is_due(execution, object, viewer, part->slot)) continue;
        wire_append(values, part->entry);
    }
    return buffer_end(execution->rti, values);
}

static bool sees_all(const Scratch *scratch, const Viewer *viewer, uint32_t group) {
    EACH(part, &scratch->parts) {
        Interest interest = viewer->sights[part->slot].interest;
        if (part->group != group || !interest.level || interest.rate) return false;
    }
    return true;
}

static Span regions_of_group(Execution *execution, const Object *object, uint32_t group) {
    WireBuffer *regions = buffer_begin(&execution->rti->regions);
    EACH_OF(association, &object->associations) {
        bool used = false;
        EACH(part, &execution->scratch.parts) {
            used |= part->group == group && association_counts(association, part->slot);
        }
        if (used) regions_convey(regions, association->region);
    }
    return buffer_end(execution->rti, regions);
}

static void spread_group(Execution *execution, Object *object, Message *message, uint32_t group,
                         Sent *sent) {
    Span all = message->values;
    bool late = is_evaluated_late(execution, object->associations.count);
    EACH(viewer, &object->viewers) {
        Federate *receiver = viewer->federate;
        if (viewer->handle == message->sender || viewer->removed) continue;
        if (late && delivery_must_wait(receiver, message)) continue;
        message->values = sees_all(&execution->scratch, viewer, group)
                              ? all
                              : select_values(execution, object, viewer, group);
        if (!message->values.size) continue;
        if (receiver->switches[FOM_CONVEY_REGION_DESIGNATOR_SETS] && !message->regions.size)
            message->regions = regions_of_group(execution, object, group);
        delivery_post(receiver, viewer, message, sent);
    }
    if (!late) return;
    message->values = select_values(execution, object, NULL, group);
    EACH_OF(receiver, &execution->federates) {
        if (receiver->handle != message->sender && delivery_must_wait(receiver, message))
            delivery_post(receiver, NULL, message, sent);
    }
}

static Message message_of_group(const Message *whole, uint32_t group) {
    Message message = *whole;
    message.transportation = group >> 1;
    if (!(group & HLA_TIMESTAMP_ORDER)) message.serial = 0;
    return message;
}

static bool need_room_for_update(Call *call, const Object *object, const Message *whole) {
    bool late = is_evaluated_late(call->execution, object->associations.count);
    EACH_OF(receiver, &call->execution->federates) {
        if (!inbox_is_full(receiver)) continue;
        const Viewer *viewer = viewer_knowing(object, receiver);
        EACH(part, &call->execution->scratch.parts) {
            if (!late && !(viewer && viewer->sights[part->slot].interest.level)) continue;
            Message message = message_of_group(whole, part->group);
            if (!need_room(call, receiver, &message)) return false;
        }
    }
    return true;
}

static bool update(Call *call) {
    Execution *execution = call->execution;
    Viewer *viewer;
    Object *object = need_object(call, handle_argument(call, 0), &viewer);
    HlaOrder preferred = HLA_RECEIVE_ORDER;
    if (!object || !need_owned_parts(call, object, viewer, &preferred)) return false;
    Message whole = {CALLBACK_REFLECT_ATTRIBUTE_VALUES,
                     object->handle,
                     object->class,
                     .sender = call->federate->handle,
                     .values = call->arguments[1].bytes,
                     .tag = call->arguments[2].bytes};
    if (!need_stamp(call, &whole, 3, preferred)) return false;
    if (execution->full_inboxes && !need_room_for_update(call, object, &whole)) return false;

    Sent *sent = accept(call, &whole);
    if (!viewer->updated) mom_count(call->federate, OBJECTS_UPDATED, object->class, 0);
    viewer->updated = true;
    for (uint32_t group = 0; (group = next_group(&execution->scratch, group));) {
        Message message = message_of_group(&whole, group);
        mom_count(call->federate, UPDATES_SENT, object->class, message.transportation);
        spread_group(execution, object, &message, group, sent);
    }
    return true;
}

void send_own_update(Execution *execution, Object *object, Span values) {
    uint32_t group = group_of((Manner){FOM_RELIABLE, HLA_RECEIVE_ORDER});
    execution->scratch.parts.count = 0;
    Part part;
    for (Span rest = values, value; part_next(&rest, &part, &value);) {
        part.slot = (uint32_t)fom_slot(attributes_of(execution, object->class), part.handle);
        part.group = group;
        *APPEND(&execution->vault, &execution->scratch.parts) = part;
    }
    Message message = {CALLBACK_REFLECT_ATTRIBUTE_VALUES, object->handle, object->class,
                       .transportation = FOM_RELIABLE, .values = values};
    spread_group(execution, object, &message, group, NULL);
}

/* Interactions */

static const RouteList *routes_of(Execution *execution, uint32_t class) {
    Routes *routes = &execution->routes.items[class - 1];
    if (routes->edition == execution->edition) return &routes->list;
    routes->edition = execution->edition;
    routes->list.count = 0;
    EACH_OF(federate, &execution->federates) {
        Route route = {federate, declaration_nearest(federate, INTERACTIONS, class)};
        route.plain = route.anywhere;
        while (route.plain &&
               !declared_at(declaration_of(federate, INTERACTIONS, route.plain), 0)->plain.level)
            route.plain = class_at(execution, INTERACTIONS, route.plain)->parent;
        if (route.anywhere) *APPEND(&execution->vault, &routes->list) = route;
    }
    return &routes->list;
}

/* Marks each federate that a region reaches, with the nearest class at which it does. */
static void mark_matches(Execution *execution, const RtiRegion *region, uint32_t class) {
    Realization sent = {region, class_at(execution, INTERACTIONS, class)->dimensions};
    const Regions *found = regions_overlapping(execution, region, FOR_SUBSCRIPTION);
    EACH_OF(other, found) {
        Federate *federate = other->owner;
        EACH(subscription, &other->subscriptions) {
            if (subscription->kind != INTERACTIONS ||
                !fom_is_a(&execution->fom->interactions, class, subscription->class))
                continue;
            FomHandles theirs = class_at(execution, INTERACTIONS, subscription->class)->dimensions;
            if (execution->has_default_ranges &&
                !regions_overlap(execution, sent, (Realization){other, theirs}))
                continue;
            if (federate->mark != execution->last_mark || federate->matched < subscription->class)
                federate->matched = subscription->class;
            federate->mark = execution->last_mark;
        }
    }
}

static const RouteList *routes_by_regions(Execution *execution, uint32_t class,
                                          const Regions *regions) {
    uint64_t mark = ++execution->last_mark;
    bool anywhere = false;
    EACH_OF(region, regions) {
        mark_matches(execution, region, class);
        anywhere |= region->count > 0;
    }
    RouteList *chosen = &execution->scratch.routes;
    chosen->count = 0;
    const RouteList *all = routes_of(execution, class);
    EACH(route, all) {
        uint32_t matched = route->federate->mark == mark ? route->federate->matched : 0;
        Route one = {route->federate, matched > route->plain ? matched : route->plain};
        if (anywhere && one.anywhere) *APPEND(&execution->vault, chosen) = one;
    }
    return chosen;
}

/* Asks every federate, for a directed interaction or one that is evaluated late. */
static const RouteList *routes_one_by_one(Execution *execution, const Message *message,
                                          const Object *object) {
    RouteList *chosen = &execution->scratch.routes;
    chosen->count = 0;
    EACH_OF(federate, &execution->federates) {
        const Viewer *viewer = object ? viewer_knowing(object, federate) : NULL;
        Route route = {federate};
        if (is_evaluated_late(execution, false) && delivery_must_wait(federate, message))
            route.anywhere = message->class;
        else if (!object)
            route.anywhere = declaration_nearest(federate, INTERACTIONS, message->class);
        else if (viewer)
            route.anywhere = directed_class(viewer, object, message->class);
        if (route.anywhere) *APPEND(&execution->vault, chosen) = route;
    }
    return chosen;
}

static const RouteList *choose_routes(Execution *execution, Message *message, const Object *object,
                                      const Regions *regions) {
    if (object || is_evaluated_late(execution, regions))
        return routes_one_by_one(execution, message, object);
    if (!regions) return routes_of(execution, message->class);
    WireBuffer *conveyed = buffer_begin(&execution->rti->regions);
    EACH_OF(region, regions) regions_convey(conveyed, region);
    message->regions = buffer_end(execution->rti, conveyed);
    return routes_by_regions(execution, message->class, regions);
}

static void post_interaction(const Route *route, Message message, Sent *sent) {
    message.received_class = route->anywhere;
    if (route->anywhere != message.class)
        message.values =
            delivery_parameters(route->federate->execution, message.values, route->anywhere);
    delivery_post(route->federate, NULL, &message, sent);
}

bool need_published_interaction(Call *call, uint32_t class) {
    const FomClass *found = need_class(call, INTERACTIONS, class);
    return found &&
           (declaration_of(call->federate, INTERACTIONS, class)->published ||
            REFUSE(call, HLA_INTERACTION_CLASS_NOT_PUBLISHED, "publish %s first", found->name));
}

static bool need_parameters(Call *call, const Message *message) {
    const FomClass *class = class_at(call->execution, INTERACTIONS, message->class);
    Part part;
    for (Span rest = message->values, value; part_next(&rest, &part, &value);) {
        if (fom_slot(class->members, part.handle) < 0)
            return REFUSE(call, HLA_INTERACTION_PARAMETER_NOT_DEFINED,
                          "%s has no parameter with the handle %u", class->name, part.handle);
    }
    return true;
}

/* The tag is in that argument, and the time in the next. */
static bool send_checked(Call *call, Message *message, int tag, const Object *object,
                         const Regions *regions) {
    Execution *execution = call->execution;
    Manner manner =
        declaration_of(call->federate, INTERACTIONS, message->class)->slots.items->manner;
    message->sender = call->federate->handle;
    message->transportation = manner.transportation;
    message->tag = call->arguments[tag].bytes;
    if (!need_stamp(call, message, tag + 1, manner.order)) return false;
    const RouteList *routes = choose_routes(execution, message, object, regions);
    for (size_t i = 0; execution->full_inboxes && i < routes->count; i++) {
        if (!need_room(call, routes->items[i].federate, message)) return false;
    }
    Sent *sent = accept(call, message);
    mom_count(call->federate, object ? DIRECTED_SENT : INTERACTIONS_SENT, message->class,
              manner.transportation);
    EACH(route, routes) {
        if (route->federate != call->federate) post_interaction(route, *message, sent);
    }
    return true;
}

static bool interact(Call *call) {
    Message message = {CALLBACK_RECEIVE_INTERACTION, .class = handle_argument(call, 0),
                       .values = call->arguments[1].bytes};
    if (!need_published_interaction(call, message.class) || !need_parameters(call, &message))
        return false;
    const Regions *regions = NULL;
    if (call->number >= CALL_SEND_INTERACTION_WITH_REGIONS) {
        const FomClass *class = class_at(call->execution, INTERACTIONS, message.class);
        regions = need_regions(call, call->arguments[2].bytes);
        if (!regions || !need_context(call, regions, class->dimensions, class->name)) return false;
    }
    if (!send_checked(call, &message, regions ? 3 : 2, NULL, regions)) return false;
    if (fom_is_a(&call->execution->fom->interactions, message.class, call->execution->manager))
        mom_receive(call, message.class, message.values);
    return true;
}

static bool direct(Call *call) {
    Message message = {CALLBACK_RECEIVE_DIRECTED_INTERACTION, handle_argument(call, 1),
                       handle_argument(call, 0), .values = call->arguments[2].bytes};
    const FomClass *class = need_class(call, INTERACTIONS, message.class);
    Viewer *viewer;
    const Object *object = class ? need_object(call, message.object, &viewer) : NULL;
    if (!object) return false;
    if (!directed_is_published(viewer, message.class))
        return REFUSE(call, HLA_INTERACTION_CLASS_NOT_PUBLISHED,
                      "publish %s as a directed interaction of %s first", class->name,
                      class_at(call->execution, OBJECTS, viewer->class)->name);
    declaration_open(call->federate, INTERACTIONS, message.class);
    return need_parameters(call, &message) && send_checked(call, &message, 3, object, NULL);
}

void send_own_interaction(Execution *execution, uint32_t class, Span values, RtiRegion *region,
                          unsigned editions) {
    Message message = {CALLBACK_RECEIVE_INTERACTION, .class = class, .transportation = FOM_RELIABLE,
                       .values = values};
    const RouteList *routes =
        choose_routes(execution, &message, NULL, region ? &(Regions){&region, 1} : NULL);
    EACH(route, routes) {
        if (editions & (route->federate->session->evolved ? FOR_EVOLVED : FOR_HLA_4))
            post_interaction(route, message, NULL);
    }
}

/* Deletions. They wait like any message, but are never refused for want of room: there is at most
 * one for each object. */

void send_removal(Object *object, Federate *deleter, Message *message, Sent *sent) {
    message->callback = CALLBACK_REMOVE_OBJECT_INSTANCE;
    message->object = object->handle;
    message->class = object->class;
    if (deleter) {
        viewer_remove(object, viewer_find(object, deleter));
        mom_count(deleter, OBJECTS_DELETED, object->class, 0);
    }
    if (object->deleted) return;
    object->deleted = true;
    object->retractable = sent;
    if (sent) sent->deleted = object;
    EACH(viewer, &object->viewers) {
        if (!viewer->removed) delivery_post(viewer->federate, viewer, message, sent);
    }
}

static bool delete_object(Call *call) {
    Viewer *viewer;
    Object *object = need_object(call, handle_argument(call, 0), &viewer);
    if (!object) return false;
    const Holding *privilege = &object->slots.items[0];
    if (privilege->owner != call->federate)
        return refuse_attribute(call, HLA_DELETE_PRIVILEGE_NOT_HELD, object, 0,
                                "is not owned by the federate");
    Message message = {.sender = call->federate->handle, .tag = call->arguments[1].bytes};
    if (!need_stamp(call, &message, 2, privilege->manner.order)) return false;
    send_removal(object, call->federate, &message, accept(call, &message));
    object_collect(call->execution, object);
    return true;
}

const Service send_services[] = {
    {update, CALL_UPDATE_ATTRIBUTE_VALUES, CALL_UPDATE_ATTRIBUTE_VALUES_WITH_TIME},
    {interact, CALL_SEND_INTERACTION, CALL_SEND_INTERACTION_WITH_TIME},
    {interact, CALL_SEND_INTERACTION_WITH_REGIONS, CALL_SEND_INTERACTION_WITH_REGIONS_AND_TIME},
    {direct, CALL_SEND_DIRECTED_INTERACTION, CALL_SEND_DIRECTED_INTERACTION_WITH_TIME},
    {delete_object, CALL_DELETE_OBJECT_INSTANCE, CALL_DELETE_OBJECT_INSTANCE_WITH_TIME},
    {0},
};
