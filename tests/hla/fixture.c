#include "fixture.h"

#include "base/clock.h"
#include "hla/client/client.h"

#include <stdio.h>
#include <unistd.h>

const char sea_model[] =
    "<objectModel xmlns='http://standards.ieee.org/IEEE1516-2025'><objects>"
    "<objectClass name='Ship' dimensions='X'><directedInteraction name='Hail'/>"
    "<attribute name='Place' order='TimeStamp'/><attribute name='Flag' order='Receive'/>"
    "</objectClass></objects><interactions>"
    "<interactionClass name='Hail' order='TimeStamp' dimensions='X'><parameter name='Words'/>"
    "</interactionClass></interactions>"
    "<dimensions><dimension name='X' upperBound='100'/></dimensions>"
    "<updateRates><updateRate name='Slow' rate='0.5'/></updateRates></objectModel>";

static OrrRti *rti;
static char folder[sizeof BUILD_DIR + 32];
static ARRAY(OrrHla *) federates;
static ARRAY(Peer *) peers;

const char *start_rti(OrrRtiOptions options) {
    snprintf(folder, sizeof folder, "%s/saves-%d", BUILD_DIR, getpid());
    options.save_folder = folder;
    if (!options.listen) options.listen = "127.0.0.1:0";
    OrrError error;
    rti = orr_rti_start(&options, &error);
    if (!rti) fail_msg("%s", error.message);
    return rti_address(0);
}

const char *rti_address(size_t index) { return orr_rti_address(rti, index); }

void stop_rti(void) {
    orr_rti_stop(rti);
    rti = NULL;
}

int stop_all(void **state) {
    (void)state;
    for (size_t i = 0; i < peers.count; i++) {
        net_socket_close(&peers.items[i]->socket);
        free(peers.items[i]->outbox.frames.items);
        free(peers.items[i]->input.items);
        free(peers.items[i]);
    }
    for (size_t i = 0; i < federates.count; i++) orr_hla_disconnect(federates.items[i], NULL);
    peers.count = 0;
    federates.count = 0;
    stop_rti();
    if (*folder) remove_tree(folder);
    return 0;
}

void must(const OrrHla *hla, bool done, const char *call) {
    if (!done) fail_msg("%s: %s", call, orr_hla_error(hla)->message);
}

Sailor join_sea_with(const char *name, OrrHlaOptions options) {
    OrrError error;
    if (!options.address) options.address = rti_address(0);
    Sailor sailor = {orr_hla_connect(&options, &error)};
    if (!sailor.hla) fail_msg("%s", error.message);
    assert_true(ARRAY_PUSH(&federates, sailor.hla));
    OrrHlaJoin join = {"Sea", name, "sailor", ORR_HLA_MODULES({"sea.xml", sea_model}), true, true};
    MUST(sailor, sailor.self = orr_hla_join(sailor.hla, &join));
    MUST(sailor, sailor.ship = orr_hla_object_class(sailor.hla, "Ship"));
    MUST(sailor, sailor.place = orr_hla_attribute(sailor.hla, sailor.ship, "Place"));
    MUST(sailor, sailor.flag = orr_hla_attribute(sailor.hla, sailor.ship, "Flag"));
    MUST(sailor, sailor.hail = orr_hla_interaction_class(sailor.hla, "Hail"));
    MUST(sailor, sailor.words = orr_hla_parameter(sailor.hla, sailor.hail, "Words"));
    return sailor;
}

Sailor join_sea(const char *name) { return join_sea_with(name, (OrrHlaOptions){0}); }

OrrHla *adopt(Sailor *sailor) {
    for (size_t i = 0; i < federates.count; i++) {
        if (federates.items[i] == sailor->hla) federates.items[i] = NULL;
    }
    return sailor->hla;
}

OrrHlaCallback expect_callback(const Sailor *sailor, OrrHlaCallbackKind kind) {
    OrrHlaCallback callback;
    do {
        MUST(*sailor, orr_hla_next(sailor->hla, PATIENCE, &callback));
        if (callback.kind == ORR_HLA_NOTHING) fail_msg("no %s came", hla_callbacks[kind].name);
    } while (callback.kind != kind);
    return callback;
}

void manage_time(const Sailor *sailor) {
    MUST(*sailor, orr_hla_enable_regulation(sailor->hla, 1));
    expect_callback(sailor, ORR_HLA_REGULATION_ENABLED);
    MUST(*sailor, orr_hla_set_constrained(sailor->hla, true));
    expect_callback(sailor, ORR_HLA_CONSTRAINT_ENABLED);
}

void cut_connection(const Sailor *sailor) {
    Channel *channel = &sailor->hla->channel;
    int ends[2];
    assert_int_equal(socketpair(AF_UNIX, SOCK_STREAM | SOCK_NONBLOCK, 0, ends), 0);
    close(ends[1]);
    pthread_mutex_lock(&channel->lock);
    setsockopt(channel->socket.descriptor, SOL_SOCKET, SO_LINGER, &(struct linger){1, 0},
               sizeof(struct linger));
    dup2(ends[0], channel->socket.descriptor);
    pthread_mutex_unlock(&channel->lock);
    close(ends[0]);
}

static Peer *add_peer(NetSocket socket) {
    assert_true(ARRAY_PUSH(&peers, calloc(1, sizeof(Peer))));
    Peer *peer = peers.items[peers.count - 1];
    *peer = (Peer){socket, {.last_received = NO_SEQUENCE}};
    return peer;
}

Peer *peer_adopt(int descriptor) { return add_peer((NetSocket){descriptor}); }

Peer *peer_connect(const char *address) {
    OrrError error;
    NetAddress read;
    NetSocket socket;
    assert_true(net_address_read(address, strlen(address), &read, &error));
    assert_true(net_socket_connect(&socket, &read, NULL, wall_seconds() + PATIENCE, &error));
    return add_peer(socket);
}

Peer *peer_start(const char *address) {
    Peer *peer = peer_connect(address);
    peer_send(peer, FRAME_NEW_SESSION, BYTES("\0\0\0\1"));
    Frame status = peer_receive(peer);
    assert_int_equal(status.type, FRAME_NEW_SESSION_STATUS);
    assert_true(span_equals(status.payload, BYTES("\0\0\0\0")));
    peer->outbox.session_id = status.session_id;
    return peer;
}

void peer_write(Peer *peer, Span bytes) {
    assert_int_equal(net_socket_write(&peer->socket, bytes.data, bytes.size), bytes.size);
}

void peer_send(Peer *peer, FrameType type, Span payload) {
    peer->outbox.frames.count = 0;
    wire_store_span(outbox_add(&peer->outbox, type, payload.size), payload);
    peer_write(peer, wire_span(&peer->outbox.frames));
}

static bool fill(Peer *peer, size_t size) {
    while (peer->input.count - peer->taken < size && !peer->socket.fault) {
        assert_true(net_socket_wait(&peer->socket, false, wall_seconds() + PATIENCE));
        peer->input.count += net_socket_read(
            &peer->socket, wire_reserve(&peer->input, NET_LEAST_READ), NET_LEAST_READ);
    }
    return peer->input.count - peer->taken >= size;
}

Span peer_read(Peer *peer, size_t size) {
    if (!fill(peer, size)) return (Span){0};
    peer->taken += size;
    return (Span){peer->input.items + peer->taken - size, size};
}

Frame peer_receive(Peer *peer) {
    if (!fill(peer, FRAME_HEADER_SIZE)) return (Frame){0};
    Span whole = peer_read(peer, frame_size(peer->input.items + peer->taken));
    return whole.size ? frame_read(whole.data) : (Frame){0};
}

WireField choice_of(Frame frame) {
    size_t skipped = frame.type == FRAME_CALL_RESPONSE ? 4 : 0;
    WireField choice = {0};
    wire_next(&(Span){frame.payload.data + skipped, frame.payload.size - skipped}, &choice);
    return choice;
}
