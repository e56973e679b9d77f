/* What components ask of a network before the run, and its own checks. */
#include "models/network/node.h"
#include "models/network/state.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>

bool orr_check_node(OrrSetup *setup, OrrSpot spot, const OrrLink *node) {
    return find_port(setup, spot, node) != NULL;
}

bool orr_find_nodes(OrrSetup *setup, OrrSpot spot, const OrrNetwork *network, const char *name,
                    OrrAddress *first, uint32_t *count) {
    return find_nodes(setup, spot, network->plan, name, first, count);
}

static bool find_one_node(OrrSetup *setup, OrrSpot spot, const Plan *plan, const char *name,
                          OrrAddress *address) {
    uint32_t count;
    if (!find_nodes(setup, spot, plan, name, address, &count)) return false;
    return count == 1 ||
           orr_reject_at(setup, spot, "%s is a group of %u nodes; name one, such as \"%s\"",
                         orr_quote(name).text, count, node_label(plan, *address).text);
}

bool orr_find_one_node(OrrSetup *setup, OrrSpot spot, const OrrNetwork *network, const char *name,
                       OrrAddress *address) {
    return find_one_node(setup, spot, network->plan, name, address);
}

bool orr_find_address(OrrSetup *setup, OrrSpot spot, const OrrLink *node, const char *name,
                      OrrAddress *address) {
    const Port *port = find_port(setup, spot, node);
    if (!port) return false;
    *address = ORR_BROADCAST;
    if (!name || strcmp(name, "all") == 0) return true;
    if (strcmp(name, "nearest") != 0) return find_one_node(setup, spot, port->plan, name, address);
    *address = NEAREST_NODE;
    return (port->plan->protocol->kind == ORR_RADIO && port->plan->node_count > 1) ||
           orr_reject_at(setup, spot,
                         "`nearest` needs other radios, and '%s' has none; name the receiver",
                         port->plan->name);
}

static bool find_stream(OrrSetup *setup, OrrSpot spot, Plan *plan, const char *name,
                        OrrMessageStream *stream) {
    *stream = ORR_NO_STREAM;
    if (!name) return true;
    if (!name[0])
        return orr_reject_at(setup, spot, "the stream's name is empty; write one, or leave it out");
    StreamName **link = &plan->stream_tree;
    for (uint64_t way = orr_hash_name(name); *link && strcmp((*link)->name, name) != 0; way >>= 1)
        link = &(*link)->children[way & 1];
    if (!*link) {
        if (plan->streams)
            return orr_reject(setup, NULL, "the stream %s is named too late; do that in `prepare`",
                              orr_quote(name).text);
        size_t size = strlen(name) + 1;
        *link = orr_keep(setup, sizeof **link + size);
        if (!*link) return false;
        **link = (StreamName){memcpy(*link + 1, name, size), ++plan->stream_count, spot};
    }
    *stream = (*link)->stream;
    return true;
}

bool orr_network_stream(OrrSetup *setup, OrrSpot spot, OrrNetwork *network, const char *name,
                        OrrMessageStream *stream) {
    return find_stream(setup, spot, network->plan, name, stream);
}

bool orr_find_stream(OrrSetup *setup, OrrSpot spot, const OrrLink *node, const char *name,
                     OrrMessageStream *stream) {
    const Port *port = find_port(setup, spot, node);
    return port && find_stream(setup, spot, (Plan *)port->plan, name, stream);
}

bool plan_message(OrrSetup *setup, const OrrLink *node, Planned planned) {
    const Port *port = find_port(setup, planned.spot, node);
    Plan *plan = (Plan *)port->plan;
    OrrMessage *message = &planned.message;
    planned.sender = port->member;
    planned.routed = orr_linked_type(setup, node) != &orr_node_type &&
                     message->to != ORR_BROADCAST && message->to != NEAREST_NODE;
    planned.next = plan->planned;
    if (!message->length) message->length = 8 * (int64_t)message->size;
    if (planned.routed && message->length <= MAX_LENGTH) message->length += DATA_HEADER;
    Planned *kept = orr_keep(setup, sizeof *kept);
    if (!kept) return false;
    *kept = planned;
    plan->planned = kept;
    return true;
}

bool orr_plan_message(OrrSetup *setup, OrrSpot spot, const OrrLink *node, const char *to,
                      const char *stream, OrrMessage *message) {
    return orr_find_address(setup, spot, node, to, &message->to) &&
           orr_find_stream(setup, spot, node, stream, &message->stream) &&
           plan_message(setup, node, (Planned){spot, spot, *message});
}

bool orr_give_reason(OrrReason *reason, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(reason->text, sizeof reason->text, format, arguments);
    va_end(arguments);
    return false;
}

bool admits_frame(const OrrNetwork *network, const OrrFrame *frame, OrrReason *reason) {
    const OrrProtocol *protocol = network->plan->protocol;
    if (frame->message->length < 0 || frame->message->length > MAX_LENGTH)
        return orr_give_reason(reason, "its length is %lld bit; keep it between 0 and 1 GB",
                               (long long)frame->message->length);
    if (protocol->kind == ORR_RADIO && frame->receiver == frame->sender)
        return orr_give_reason(reason, "a radio cannot hear itself; send it to another node");
    if (protocol->kind != ORR_SPACE && frame->bits == 0)
        return orr_give_reason(reason, "it has no length; give it a `length` or some data");
    return !protocol->admits || protocol->admits(network, frame, reason);
}

static bool check_router(OrrSetup *setup, const Plan *plan, const Planned *planned) {
    const Member *receiver =
        plan->members[find_network_member(plan, planned->message.to & ~IN_OWN_COPY)];
    return receiver->port->has_router ||
           orr_reject_at(setup, planned->to_spot,
                         "'%s' has no router, so no route to it can be found; give it one, as "
                         "{type: aodv, node: %s}",
                         member_label(receiver).text, receiver->name);
}

static bool check_planned(OrrSetup *setup, const OrrNetwork *network, const Planned *planned) {
    const OrrMessage *message = &planned->message;
    OrrFrame frame = {.bits = frame_bits(network, message), .message = message};
    for (uint32_t i = 0; i < planned->sender->count; i++) {
        frame.sender = planned->sender->first + i;
        frame.receiver = planned->to_group ? NEAREST_NODE : message->to;
        if (message->to != NEAREST_NODE && message->to & IN_OWN_COPY)
            frame.receiver = message->to - IN_OWN_COPY + i;
        OrrReason reason;
        if (!admits_frame(network, &frame, &reason))
            return orr_reject_at(setup, planned->spot, "'%s' can never carry this from '%s': %s",
                                 network->plan->name, node_label(network->plan, frame.sender).text,
                                 reason.text);
    }
    return !planned->routed || check_router(setup, network->plan, planned);
}

/* False after a warning. */
static bool check_resolution(OrrSetup *setup, const OrrNetwork *network, const Planned *planned) {
    int64_t bits = frame_bits(network, &planned->message);
    double exact = (double)bits * network->ticks_per_bit;
    if (exact == 0 || exact > 100 ||
        fabs((double)orr_frame_time(network, bits) / exact - 1) <= 0.01)
        return true;
    orr_warn(setup, planned->spot,
             "on '%s' it takes %.3g ticks, which become %lld; set a finer `resolution`",
             network->plan->name, exact, (long long)orr_frame_time(network, bits));
    return false;
}

static bool find_law(OrrSetup *setup, OrrNetwork *network) {
    const OrrLink *link = &network->path_loss;
    const OrrComponentType *type = orr_linked_type(setup, link);
    if (!type) return true;
    if (!type->interface_name || strcmp(type->interface_name, ORR_PATH_LOSS_INTERFACE) != 0 ||
        link->entity != ORR_OWN_ENTITY)
        return orr_reject(setup, "path_loss",
                          "'%s' will not do; name a component of this entity whose type has "
                          "ORR_PATH_LOSS_INTERFACE",
                          orr_linked_name(setup, link));
    network->plan->law = type->interface;
    return true;
}

bool orr_prepare_network(OrrSetup *setup, OrrNetwork *network) {
    if (!survey_networks(setup, network) || !find_law(setup, network)) return false;
    if (!network->node_count)
        return orr_reject(setup, NULL, "it has no nodes; add some, as {type: node, network: %s}",
                          network->plan->name);
    if (network->rate > 0)
        network->ticks_per_bit = orr_setup_ticks_per_second(setup) / network->rate;
    OrrPrepare *prepare = network->plan->protocol->prepare;
    return !prepare || prepare(setup, network);
}

static void list_streams(Plan *plan, StreamName *tree) {
    if (!tree) return;
    plan->streams[tree->stream] = tree;
    list_streams(plan, tree->children[0]);
    list_streams(plan, tree->children[1]);
}

bool orr_review_network(OrrSetup *setup, OrrNetwork *network) {
    Plan *plan = network->plan;
    plan->streams = orr_keep(setup, (plan->stream_count + 1) * sizeof *plan->streams);
    if (!plan->streams) return false;
    list_streams(plan, plan->stream_tree);
    bool fine = true;
    for (const Planned *planned = plan->planned; planned; planned = planned->next) {
        if (!check_planned(setup, network, planned)) return false;
        fine = fine && check_resolution(setup, network, planned);
        if (planned->message.stream) plan->streams[planned->message.stream]->planned = true;
    }
    for (OrrMessageStream stream = 1; stream <= plan->stream_count; stream++) {
        const StreamName *named = plan->streams[stream];
        if (named->planned) continue;
        orr_warn(setup, named->spot,
                 "nothing on '%s' plans to send the stream %s; check its spelling", plan->name,
                 orr_quote(named->name).text);
    }
    return add_account_metrics(setup, plan);
}

OrrTime orr_network_lookahead(const OrrNetwork *network) { return network->plan->lookahead; }
