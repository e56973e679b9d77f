/* Handing messages to a federate, and keeping those that must wait for it to advance. */
#include "hla/rti/management.h"
#include "hla/rti/parts.h"

enum { TIME_FIELD_SIZE = 12, ORDER_FIELDS_SIZE = 4 };

static size_t field_size(Span bytes) { return 1 + wire_varint_size(bytes.size) + bytes.size; }

static uint8_t *store_field(uint8_t *at, uint32_t field, Span bytes) {
    return wire_store_span(wire_store_head(at, field, bytes.size), bytes);
}

static uint8_t *store_eight(uint8_t *at, uint32_t field, uint64_t value) {
    return store_be64(store_be32(at, (field << 3 | WIRE_BYTES) << 24 | 0x0a0a08), value);
}

static uint8_t *store_order(uint8_t *at, uint32_t field, HlaOrder order) {
    at[0] = (uint8_t)(field << 3);
    at[1] = (uint8_t)order;
    return at + 2;
}

/* Standard clients drop a message whose transportation type is not one of the standard two. */
static uint32_t conveyed_transportation(const Execution *execution, uint32_t handle) {
    if (handle <= FOM_BEST_EFFORT) return handle;
    bool reliable = execution->fom->transportations.entries.items[handle - 1].reliable != 0;
    return reliable ? FOM_RELIABLE : FOM_BEST_EFFORT;
}

/* The four callbacks take the same arguments in the same order, each leaving some out. They are
 * written by hand, since nearly all traffic goes this way. */
static void write_message(const Federate *federate, const Message *message, HlaOrder order) {
    bool removal = message->callback == CALLBACK_REMOVE_OBJECT_INSTANCE;
    bool may_have_regions = message->callback <= CALLBACK_RECEIVE_INTERACTION;
    bool has_regions =
        message->regions.size && federate->switches[FOM_CONVEY_REGION_DESIGNATOR_SETS];
    size_t handles = 1U + !removal + (message->object != 0) + (message->received_class != 0);
    size_t size = handles * HANDLE_FIELD_SIZE + (removal ? 0 : field_size(message->values)) +
                  (message->tag.size ? field_size(message->tag) : 0) +
                  (has_regions ? field_size(message->regions) : 0) +
                  (message->timed ? TIME_FIELD_SIZE + ORDER_FIELDS_SIZE : 0) +
                  (message->serial ? TIME_FIELD_SIZE : 0);
    HlaCallback callback = message->callback + message->timed;
    uint8_t *body = call_back_begin(federate->session, callback, size);
    if (!body) return;
    federate->session->outbox->messages++;

    uint8_t *at = body;
    uint32_t field = 1;
    if (message->received_class) at = handle_store(at, field++, message->received_class);
    if (message->object) at = handle_store(at, field++, message->object);
    if (!removal) at = store_field(at, field++, message->values);
    if (message->tag.size) at = store_field(at, field, message->tag);
    field++;
    if (!removal)
        at = handle_store(at, field++,
                          conveyed_transportation(federate->execution, message->transportation));
    at = handle_store(at, field++, message->sender);
    if (has_regions) at = store_field(at, field, message->regions);
    field += may_have_regions;
    if (message->timed) {
        at = store_eight(at, field, message->time);
        at = store_order(at, field + 1, message->serial ? HLA_TIMESTAMP_ORDER : HLA_RECEIVE_ORDER);
        at = store_order(at, field + 2, order);
    }
    if (message->serial)
        store_eight(at, field + 3, (uint64_t)message->sender << 32 | message->serial);
    call_back_end(federate->session, callback, (Span){body, size});
}

static void deliver(Federate *federate, Viewer *viewer, const Message *message, HlaOrder order) {
    write_message(federate, message, order);
    if (viewer && message->callback == CALLBACK_REFLECT_ATTRIBUTE_VALUES) {
        mom_count(federate, REFLECTIONS_RECEIVED, message->class, message->transportation);
        if (!viewer->reflected) mom_count(federate, OBJECTS_REFLECTED, message->class, 0);
        viewer->reflected = true;
    } else if (message->callback == CALLBACK_REMOVE_OBJECT_INSTANCE) {
        mom_count(federate, OBJECTS_REMOVED, message->class, 0);
        viewer_remove(lookup_find(&federate->execution->objects, message->object), viewer);
    } else {
        mom_count(federate, message->object ? DIRECTED_RECEIVED : INTERACTIONS_RECEIVED,
                  message->class, message->transportation);
    }
}

static size_t size_of(const Message *message) {
    return sizeof(Waiting) + message->values.size + message->tag.size + message->regions.size;
}

static void set_bytes(Federate *federate, size_t bytes) {
    federate->execution->full_inboxes -= inbox_is_full(federate);
    federate->inbox.bytes = bytes;
    federate->execution->full_inboxes += inbox_is_full(federate);
}

Waiting *inbox_add(Federate *federate, const Message *message, bool in_timestamp_order) {
    Vault *vault = &federate->execution->vault;
    Inbox *inbox = &federate->inbox;
    Waiting *waiting = vault_take(vault, size_of(message));
    waiting->message = *message;
    uint8_t *at = (uint8_t *)(waiting + 1);
    Span *spans[] = {&waiting->message.values, &waiting->message.tag, &waiting->message.regions};
    for (size_t i = 0; i < COUNT_OF(spans); i++) {
        Span given = *spans[i];
        spans[i]->data = at;
        at = wire_store_span(at, given);
    }
    set_bytes(federate, inbox->bytes + size_of(message));
    if (!message->sender) inbox->own_bytes += size_of(message);
    federate->execution->swamped |= inbox_is_swamped(federate);

    if (in_timestamp_order) {
        /* Equal times go by sender, so their order does not depend on who was quicker. */
        waiting->ticket.tie = (uint64_t)message->sender << 32 | message->serial;
        agenda_place(vault, &inbox->timed, &waiting->ticket, message->time);
    } else {
        *(inbox->held++ ? &inbox->last->next : &inbox->first) = waiting;
        inbox->last = waiting;
    }
    return waiting;
}

void delivery_post(Federate *federate, Viewer *viewer, const Message *message, Sent *sent) {
    if (!message->serial) sent = NULL;
    if (!delivery_must_wait(federate, message)) {
        deliver(federate, viewer, message, HLA_RECEIVE_ORDER);
        if (sent) retraction_add_copy(sent, (Copy){federate->handle, .delivered = true});
        return;
    }
    bool in_timestamp_order = message->serial && message->time >= federate->clock.horizon;
    Waiting *waiting = inbox_add(federate, message, in_timestamp_order);
    if (sent) retraction_add_copy(sent, (Copy){federate->handle, .waiting = waiting});
    if (federate->clock.advance) advance_place(federate);
}

Span delivery_parameters(Execution *execution, Span values, uint32_t class) {
    FomHandles parameters = class_at(execution, INTERACTIONS, class)->members;
    WireBuffer *kept = buffer_begin(&execution->rti->values);
    Part part;
    for (Span value; part_next(&values, &part, &value);) {
        if (fom_slot(parameters, part.handle) >= 0) wire_append(kept, part.entry);
    }
    return buffer_end(execution->rti, kept);
}

/* Regions and owners count as they were when it was sent, but subscriptions as they are now. */
static Span still_subscribed(const Viewer *viewer, const Object *object, Span values) {
    Execution *execution = viewer->federate->execution;
    WireBuffer *kept = buffer_begin(&execution->rti->values);
    Part part;
    for (Span value; part_next(&values, &part, &value);) {
        size_t slot = (size_t)fom_slot(attributes_of(execution, object->class), part.handle);
        if (declared_for(viewer, object, slot)->anywhere.level &&
            object->slots.items[slot].owner != viewer->federate)
            wire_append(kept, part.entry);
    }
    return buffer_end(execution->rti, kept);
}

/* Cuts a message that has waited down to what the federate now gets; false if that is nothing. */
static bool review(Federate *federate, Message *message, Viewer **viewer) {
    Execution *execution = federate->execution;
    const Object *object =
        message->object ? lookup_find(&execution->objects, message->object) : NULL;
    *viewer = object ? viewer_knowing(object, federate) : NULL;
    if (message->object && !*viewer) return false;
    if (message->callback == CALLBACK_REMOVE_OBJECT_INSTANCE) return true;
    if (*viewer && message->callback == CALLBACK_REFLECT_ATTRIBUTE_VALUES) {
        message->values = still_subscribed(*viewer, object, message->values);
        return message->values.size;
    }
    uint32_t class = *viewer ? directed_class(*viewer, object, message->received_class)
                             : declaration_nearest(federate, INTERACTIONS, message->received_class);
    if (class && class != message->received_class)
        message->values = delivery_parameters(execution, message->values, class);
    message->received_class = class;
    return class;
}

static void drop(Federate *federate, Waiting *waiting) {
    if (waiting->sent) waiting->sent->copies.items[waiting->copy].waiting = NULL;
    agenda_remove(&federate->inbox.timed, &waiting->ticket);
    set_bytes(federate, federate->inbox.bytes - size_of(&waiting->message));
    if (!waiting->message.sender) federate->inbox.own_bytes -= size_of(&waiting->message);
    vault_drop(waiting);
}

void inbox_discard(Federate *federate, Waiting *waiting) {
    if (waiting->ticket.place) {
        drop(federate, waiting);
        return;
    }
    /* One that is held keeps its place in the line, but is no longer anything. */
    waiting->sent = NULL;
    waiting->message.callback = 0;
}

static void release(Federate *federate, Waiting *waiting, HlaOrder order) {
    Message message = waiting->message;
    Viewer *viewer;
    if (message.callback && review(federate, &message, &viewer)) {
        deliver(federate, viewer, &message, order);
        if (waiting->sent) waiting->sent->copies.items[waiting->copy].delivered = true;
        if (message.callback == CALLBACK_REMOVE_OBJECT_INSTANCE)
            object_collect(federate->execution,
                           lookup_find(&federate->execution->objects, message.object));
    }
    drop(federate, waiting);
}

static Waiting *take_held(Inbox *inbox) {
    Waiting *waiting = inbox->first;
    inbox->first = waiting->next;
    inbox->held--;
    return waiting;
}

static Waiting *earliest(const Inbox *inbox) {
    return HOLDER(Waiting, ticket, inbox->timed.items[0]);
}

void inbox_release_held(Federate *federate) {
    while (federate->inbox.held) release(federate, take_held(&federate->inbox), HLA_RECEIVE_ORDER);
}

Time inbox_release_timed(Federate *federate, Time until, HlaOrder order) {
    Inbox *inbox = &federate->inbox;
    Time last = 0;
    while (inbox->timed.count && agenda_least(&inbox->timed) <= until) {
        last = agenda_least(&inbox->timed);
        release(federate, earliest(inbox), order);
    }
    return last;
}

bool inbox_discard_stale(Federate *federate) {
    Waiting *waiting = earliest(&federate->inbox);
    Message message = waiting->message;
    Viewer *viewer;
    if (review(federate, &message, &viewer)) return false;
    drop(federate, waiting);
    return true;
}

void inbox_clear(Federate *federate) {
    Inbox *inbox = &federate->inbox;
    while (inbox->held) drop(federate, take_held(inbox));
    while (inbox->timed.count) drop(federate, earliest(inbox));
    vault_drop(inbox->timed.items);
    *inbox = (Inbox){0};
}
