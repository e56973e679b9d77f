/* Messages to the federation. A new object takes round trips to the RTI, so its first update and
 * all after it are held while more new objects gather, and these are registered together. */
#include "link/gateway/gateway.h"

#include "base/clock.h"
#include "link/gateway/rpr.h"

/* Seconds. */
static const double pause_before_retry = 1;
static const double wait_for_names = 15;

static void post_name(OrrGateway *gateway, HlaCall call, const char *name) {
    client_post(gateway->membership.hla, call, ARGUMENTS({.text = name}), SEND_SOON);
}

static void post_own_name(OrrGateway *gateway, HlaCall call, const RprObject *object) {
    char name[RPR_NAME_SIZE];
    rpr_own_name(object->key, name);
    post_name(gateway, call, name);
}

static bool deliver(OrrGateway *gateway, const Held *held) {
    OrrHla *hla = gateway->membership.hla;
    uint8_t tag[RPR_TAG_SIZE];
    OrrHlaMessage message = {held->values, {tag, rpr_put_tag(tag, held->stamp)}};
    bool sent =
        held->object
            ? orr_hla_update(hla, held->object->handle, &message)
            : orr_hla_send(hla, gateway->membership.bindings[held->class_id].handle, &message);
    return sent || membership_stumble(gateway);
}

static bool hold(Membership *membership, Held held) {
    size_t size = held.values.count * sizeof *held.values.items;
    size_t total = size;
    for (size_t i = 0; i < held.values.count; i++) total += held.values.items[i].bytes.size;
    OrrHlaValue *copies = region_allocate(&membership->held_values, total + 1);
    if (!copies) return false;
    uint8_t *at = (uint8_t *)copies + size;
    for (size_t i = 0; i < held.values.count; i++) {
        OrrHlaValue value = held.values.items[i];
        copies[i] = (OrrHlaValue){value.handle, {at, value.bytes.size}};
        at = wire_store_span(at, (Span){value.bytes.data, value.bytes.size});
    }
    held.values.items = copies;
    return ARRAY_PUSH(&membership->held, held);
}

static OrrGatewayFate send_values(OrrGateway *gateway, Held held, const RprValues *values) {
    Membership *membership = &gateway->membership;
    const Binding *binding = &membership->bindings[held.class_id];
    OrrHlaValue items[RPR_MOST_FIELDS];
    held.values = (OrrHlaValues){items, 0};
    EACH_FIELD(i, values->present & binding->known) {
        items[held.values.count++] =
            (OrrHlaValue){binding->members[i], {values->items[i].data, values->items[i].size}};
    }
    if (held.object && !held.values.count) return ORR_GATEWAY_CARRIED;
    if (membership->wanted.count)
        return hold(membership, held) ? ORR_GATEWAY_CARRIED : ORR_GATEWAY_NO_ROOM;
    return deliver(gateway, &held) ? ORR_GATEWAY_CARRIED : ORR_GATEWAY_UNSENT;
}

static bool ask_for_name(OrrGateway *gateway, RprObject *object) {
    Membership *membership = &gateway->membership;
    if (gateway->now < object->retry || !ARRAY_PUSH(&membership->wanted, object)) return false;
    object->retry = gateway->now + pause_before_retry;
    object->naming = NAME_ASKED;
    membership->unanswered++;
    post_own_name(gateway, CALL_RESERVE_OBJECT_INSTANCE_NAME, object);
    return true;
}

OrrGatewayFate sending_update(OrrGateway *gateway, RprObject *object, uint64_t set, bool counted) {
    if (!membership_is_open(gateway)) {
        gateway->membership.refused |= object->handle != 0;
        return ORR_GATEWAY_UNSENT;
    }
    if (!object->handle && object->naming == NAMELESS) {
        if (!ask_for_name(gateway, object)) return ORR_GATEWAY_UNSENT;
        set = UINT64_MAX;
    }
    RprValues values;
    rpr_object_values(object, set, &values);
    return send_values(gateway, (Held){object, object->class_id, object->stamp, counted}, &values);
}

OrrGatewayFate sending_interaction(OrrGateway *gateway, RprClassId id, const RprValues *values,
                                   uint32_t stamp) {
    if (!membership_is_open(gateway)) return ORR_GATEWAY_UNSENT;
    return send_values(gateway, (Held){NULL, id, stamp, true}, values);
}

void sending_delete(OrrGateway *gateway, RprObject *object) {
    sending_settle(gateway);
    if (!object->handle) return;
    uint8_t tag[RPR_TAG_SIZE];
    OrrHlaMessage message = {.tag = {tag, rpr_put_tag(tag, object->stamp)}};
    orr_hla_delete(gateway->membership.hla, object->handle, &message);
    post_own_name(gateway, CALL_RELEASE_OBJECT_INSTANCE_NAME, object);
    rpr_objects_set_handle(&gateway->objects, object, 0);
}

void sending_take_name(OrrGateway *gateway, const char *name, bool reserved) {
    RprKey key;
    RprObject *object = rpr_read_own_name(span_of_text(name), &key)
                            ? rpr_objects_find(&gateway->objects, key)
                            : NULL;
    if (object && object->naming == NAME_ASKED) {
        object->naming = reserved ? NAME_RESERVED : NAMELESS;
        gateway->membership.unanswered--;
    } else if (reserved) {
        post_name(gateway, CALL_RELEASE_OBJECT_INSTANCE_NAME, name);
    }
}

static void list_registrations(Membership *membership) {
    membership->registrations.count = 0;
    for (size_t i = 0; i < membership->wanted.count; i++) {
        RprObject *object = membership->wanted.items[i];
        char name[RPR_NAME_SIZE];
        size_t size = (size_t)(rpr_own_name(object->key, name) - name);
        Registration item = {membership->bindings[object->class_id].handle,
                             region_copy(&membership->held_values, name, size)};
        if (object->naming != NAME_RESERVED || !item.name ||
            !ARRAY_PUSH(&membership->registrations, item))
            object->naming = NAMELESS;
    }
}

static void register_wanted(OrrGateway *gateway) {
    Membership *membership = &gateway->membership;
    list_registrations(membership);
    Registration *item = membership->registrations.items;
    if (membership->registrations.count)
        client_register_all(membership->hla, item, membership->registrations.count);
    for (size_t i = 0; i < membership->wanted.count; i++) {
        RprObject *object = membership->wanted.items[i];
        if (object->naming != NAME_RESERVED) continue;
        object->naming = NAMELESS;
        rpr_objects_set_handle(&gateway->objects, object, item->object);
        if (!object->handle) post_name(gateway, CALL_RELEASE_OBJECT_INSTANCE_NAME, item->name);
        item++;
    }
    membership->wanted.count = 0;
}

/* What was held has been counted as carried. */
static void recount(OrrGateway *gateway, const Held *held) {
    uint64_t *fates = gateway->counts.fates[ORR_GATEWAY_OUTWARD][rpr_classes[held->class_id].type];
    if (!held->counted || !fates[ORR_GATEWAY_CARRIED]) return;
    fates[ORR_GATEWAY_CARRIED]--;
    fates[ORR_GATEWAY_UNSENT]++;
}

void sending_settle(OrrGateway *gateway) {
    Membership *membership = &gateway->membership;
    if (!membership->wanted.count) return;
    double deadline = wall_seconds() + wait_for_names;
    while (membership->unanswered && membership_is_open(gateway) &&
           (membership_listen(gateway, 0.1) || wall_seconds() < deadline))
        continue;
    membership->refused |= membership->unanswered > 0;
    membership->unanswered = 0;
    register_wanted(gateway);
    for (size_t i = 0; i < membership->held.count; i++) {
        const Held *held = &membership->held.items[i];
        if ((held->object && !held->object->handle) || !deliver(gateway, held))
            recount(gateway, held);
    }
    membership->held.count = 0;
    region_free(&membership->held_values);
}
