/* Sending and listening, which are the same for a node and a router. */
#include "models/network/node.h"

#include <stdio.h>

typedef struct Listener {
    OrrReceiver *receiver;
    void *self;
    uint32_t component;
    OrrMessageStream stream;
    struct Listener *next;
} Listener;

OrrNode *orr_node(OrrContext *sim, const OrrLink *link) {
    OrrNode *node = orr_link_component(sim, link);
    if (!node) orr_fail(sim, "used a node that is not in its entity; call orr_check_node on it");
    if (node->port) return node;
    uint32_t caller = orr_act_as(sim, link->component);
    node->interface->open(sim, node);
    orr_act_as(sim, caller);
    return node;
}

OrrAddress orr_node_address(const OrrNode *node) { return node->port->address; }

static void check_address(OrrContext *sim, const Plan *plan, OrrAddress address) {
    if (address > plan->node_count)
        orr_fail(sim, "used the address %u; the nodes of '%s' are 1 to %u", address, plan->name,
                 plan->node_count);
}

const char *orr_address_name(const OrrContext *sim, const OrrNode *node, OrrAddress address,
                             char *buffer, size_t size) {
    const Plan *plan = node->port->plan;
    bool known = address >= 1 && address <= plan->node_count;
    Label name = known ? node_full_name(sim, plan, address) : (Label){"all"};
    snprintf(buffer, size, "%s", name.text);
    return buffer;
}

Envelope address_message(OrrContext *sim, const Port *port, const OrrMessage *message) {
    const Plan *plan = port->plan;
    OrrAddress to = message->to;
    if (to != NEAREST_NODE || plan->protocol->kind != ORR_RADIO) {
        if (to & IN_OWN_COPY) to += orr_entity_index(sim) - IN_OWN_COPY;
        check_address(sim, plan, to);
    }
    if (message->stream > plan->stream_count)
        orr_fail(sim, "used a stream that '%s' does not have; get one from orr_find_stream",
                 plan->name);
    if (message->size > ORR_MAX_MESSAGE_SIZE)
        orr_fail(sim, "sent a message of %zu bytes; it may have %d, whatever its `length`",
                 message->size, ORR_MAX_MESSAGE_SIZE);
    return (Envelope){
        .message = {.to = to,
                    .stream = message->stream,
                    .length = message->length ? message->length : 8 * (int64_t)message->size,
                    .priority = message->priority ? message->priority : port->priority,
                    .data = message->data,
                    .size = message->size,
                    .from = port->address,
                    .hops = 1,
                    .sent = orr_now(sim)},
        .receiver = to};
}

void submit_envelope(OrrContext *sim, Port *port, const Envelope *envelope) {
    if (port->tracks) follow_track(sim, port);
    size_t size = envelope->message.size;
    Envelope small[4];
    size_t total = sizeof *small + size;
    Envelope *copy = total <= sizeof small ? small : orr_allocate(sim, total);
    *copy = *envelope;
    copy->message.data = NULL;
    copy->sender = port->address;
    copy->handed = orr_now(sim);
    if (!port->on) copy->flags |= SENT_WHILE_OFF;
    if (size) memcpy(copy + 1, envelope->message.data, size);
    orr_send(sim, port->submit, port->pre_delay, copy, total);
    if (copy != small) orr_free(sim, copy);
}

static OrrPort network_event(const Port *port, uint32_t event) {
    return (OrrPort){port->submit.entity, port->submit.handler - SUBMIT + event};
}

void send_receipt(OrrContext *sim, const Port *port, Receipt receipt) {
    if (receipt.stream == ORR_NO_STREAM) return;
    orr_send(sim, network_event(port, RECEIPT), port->pre_delay, &receipt, sizeof receipt);
}

void send_news(OrrContext *sim, const Port *port) {
    News news = {port->home, port->address, port->on, port->power, port->motion};
    orr_send_with_priority(sim, network_event(port, NEWS), port->plan->news_delay,
                           ORR_PRIORITY_FIRST, &news, sizeof news);
}

void orr_node_send(OrrContext *sim, OrrNode *node, const OrrMessage *message) {
    orr_count(sim, &node->sent, 1);
    node->interface->send(sim, node, message);
}

void orr_node_listen(OrrContext *sim, OrrNode *node, OrrMessageStream stream, OrrReceiver *receiver,
                     void *listener) {
    Listener **link = &node->listeners;
    while (*link) link = &(*link)->next;
    *link = orr_allocate(sim, sizeof **link);
    **link = (Listener){receiver, listener, sim->component, stream};
}

void tell_listeners(OrrContext *sim, OrrNode *node, const OrrMessage *message) {
    orr_count(sim, &node->received, 1);
    for (const Listener *listener = node->listeners; listener; listener = listener->next) {
        if (listener->stream != ORR_NO_STREAM && listener->stream != message->stream) continue;
        uint32_t caller = orr_act_as(sim, listener->component);
        listener->receiver(sim, listener->self, message);
        orr_act_as(sim, caller);
    }
}
