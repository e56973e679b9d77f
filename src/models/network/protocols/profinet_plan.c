#include "models/network/protocols/profinet.h"

enum { MAX_NODES = 1024, MAX_TRANSFERS = 4096, NO_WAY = 0xff };

static bool plug(Profinet *net, OrrAddress node, OrrAddress peer) {
    for (size_t port = 0; port < CABLE_PORTS; port++) {
        if (net->peers[node][port] && net->peers[node][port] != peer) continue;
        net->peers[node][port] = peer;
        return true;
    }
    return false;
}

static bool lay_cable(OrrSetup *setup, Profinet *net, const Cable *cable) {
    OrrAddress ends[2];
    if (cable->count != 2)
        return orr_reject_at(setup, ORR_AT(*cable), "a cable has two ends; write it as [a, b]");
    for (size_t i = 0; i < 2; i++)
        if (!orr_find_one_node(setup, ORR_AT(cable->items[i]), &net->network, cable->items[i],
                               &ends[i]))
            return false;
    if (ends[0] == ends[1])
        return orr_reject_at(setup, ORR_AT(*cable), "both ends are one node; name two");
    for (size_t i = 0; i < 2; i++)
        if (!plug(net, ends[i], ends[1 - i]))
            return orr_reject_at(setup, ORR_AT(cable->items[i]),
                                 "the node has only %d ports; plug the cable into another",
                                 CABLE_PORTS);
    return true;
}

static bool lay_cables(OrrSetup *setup, Profinet *net) {
    for (OrrAddress node = 1; node <= net->network.node_count; node++) {
        net->peers[node][CABLE_PORTS] = node;
        if (node == 1 || net->cables.count) continue;
        plug(net, node - 1, node);
        plug(net, node, node - 1);
    }
    for (size_t i = 0; i < net->cables.count; i++)
        if (!lay_cable(setup, net, &net->cables.items[i])) return false;
    return true;
}

static uint8_t port_towards(const Profinet *net, OrrAddress node, OrrAddress peer) {
    uint8_t port = 0;
    while (net->peers[node][port] != peer) port++;
    return port;
}

/* Breadth first from the goal, which gives the shortest ways. False if a node has none. */
static bool find_ways_to(const Profinet *net, OrrAddress goal) {
    OrrAddress queue[MAX_NODES] = {goal};
    size_t count = 1;
    memset(way_of(net, 1, goal), NO_WAY, net->network.node_count);
    *way_of(net, goal, goal) = CABLE_PORTS;
    for (size_t next = 0; next < count; next++) {
        for (size_t port = 0; port < CABLE_PORTS; port++) {
            OrrAddress peer = net->peers[queue[next]][port];
            if (!peer || *way_of(net, peer, goal) != NO_WAY) continue;
            *way_of(net, peer, goal) = port_towards(net, peer, queue[next]);
            queue[count++] = peer;
        }
    }
    return count == net->network.node_count;
}

static bool read_transfer(OrrSetup *setup, Profinet *net, Transfer *row) {
    if (!orr_network_stream(setup, ORR_AT(row->stream), &net->network, row->stream,
                            &row->carries) ||
        !orr_find_one_node(setup, ORR_AT(row->from), &net->network, row->from, &row->sender) ||
        !orr_find_one_node(setup, ORR_AT(row->to), &net->network, row->to, &row->receiver))
        return false;
    if (row->time == 0)
        return orr_reject_at(setup, ORR_AT(row->time), "it is less than a tick; make it longer");
    return row->offset <= net->irt - row->time ||
           orr_reject_at(setup, ORR_AT(row->time),
                         "the transfer ends after the IRT part; move it, or lengthen `irt`");
}

/* Sets the bit of the port by which the transfer leaves each node on its way, and returns whether
 * any was set already. */
static bool mark_way(const Profinet *net, const Transfer *row, uint8_t *used, bool set) {
    bool shared = false;
    OrrAddress node = row->sender;
    do {
        uint8_t port = *way_of(net, node, row->receiver);
        shared |= used[node] >> port & 1;
        if (set) used[node] |= (uint8_t)(1 << port);
        node = net->peers[node][port];
    } while (node != row->receiver);
    return shared;
}

static bool check_clashes(OrrSetup *setup, const Profinet *net, const Transfer *row) {
    uint8_t used[MAX_NODES + 1] = {0};
    mark_way(net, row, used, true);
    for (const Transfer *other = net->transfers.items; other < row; other++) {
        if (other->carries == row->carries && other->sender == row->sender &&
            other->receiver == row->receiver)
            return orr_reject_at(setup, ORR_AT(row->stream),
                                 "the stream has a transfer between these nodes already; keep one");
        bool overlap =
            other->offset < row->offset + row->time && row->offset < other->offset + other->time;
        if (overlap && mark_way(net, other, used, false))
            return orr_reject_at(setup, ORR_AT(row->offset),
                                 "the transfer of %s uses the same cable at that time; move one",
                                 orr_quote(other->stream).text);
    }
    return true;
}

bool prepare_profinet(OrrSetup *setup, Profinet *net) {
    size_t count = net->network.node_count;
    if (count > MAX_NODES || net->transfers.count > MAX_TRANSFERS)
        return orr_reject(setup, NULL, "it is too large; keep to %d nodes and %d transfers",
                          MAX_NODES, MAX_TRANSFERS);
    if ((double)net->sync + (double)net->irt + (double)net->nrt >= 0x1p60)
        return orr_reject(setup, NULL, "one cycle overflows the clock; shorten it");
    net->peers = orr_keep(setup, (count + 1) * sizeof *net->peers);
    net->ways = orr_keep(setup, count * count);
    if (!net->peers || !net->ways || !lay_cables(setup, net)) return false;
    for (OrrAddress goal = 1; goal <= count; goal++)
        if (!find_ways_to(net, goal))
            return orr_reject(setup, "cables", "they do not join all nodes; add the missing ones");
    for (size_t i = 0; i < net->transfers.count; i++) {
        Transfer *row = (Transfer *)&net->transfers.items[i];
        if (!read_transfer(setup, net, row) || !check_clashes(setup, net, row)) return false;
    }
    return true;
}
