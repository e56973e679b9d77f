#include "net/tcp.h"

#include <stdlib.h>

enum { READ_SIZE = 64 << 10 };

typedef struct TcpStream {
    NetStream stream;
    NetSocket socket;
    uv_poll_t poll;
    int watched; /* libuv's events */
    bool paused;
    bool blocked; /* a write fell short */
} TcpStream;

static void on_ready(uv_poll_t *poll, int status, int events);

static void watch(TcpStream *tcp) {
    bool needs_room = tcp->blocked || (tcp->socket.read_needs_room && !tcp->paused);
    int events = (tcp->paused ? 0 : UV_READABLE) | (needs_room ? UV_WRITABLE : 0);
    if (events != tcp->watched) uv_poll_start(&tcp->poll, events, on_ready);
    tcp->watched = events;
}

static size_t write_bytes(NetStream *stream, const uint8_t *bytes, size_t size) {
    TcpStream *tcp = (TcpStream *)stream;
    if (tcp->blocked) return 0;
    size_t written = net_socket_write(&tcp->socket, bytes, size);
    tcp->blocked = written < size;
    watch(tcp);
    return written;
}

static void pause_stream(NetStream *stream, bool paused) {
    TcpStream *tcp = (TcpStream *)stream;
    tcp->paused = paused;
    watch(tcp);
}

static void finish_stream(NetStream *stream) { net_socket_finish(&((TcpStream *)stream)->socket); }

static void free_stream(uv_handle_t *poll) { free(poll->data); }

static void close_stream(NetStream *stream) {
    TcpStream *tcp = (TcpStream *)stream;
    stream->owner = NULL;
    uv_close((uv_handle_t *)&tcp->poll, free_stream);
    net_socket_close(&tcp->socket);
}

static size_t read_once(TcpStream *tcp) {
    uint8_t bytes[READ_SIZE];
    size_t size = net_socket_read(&tcp->socket, bytes, sizeof bytes);
    if (size) tcp->stream.handler->received(tcp->stream.owner, bytes, size);
    return size;
}

/* The owner may close the stream in any of its handlers, which leaves it without an owner. */
static void on_ready(uv_poll_t *poll, int status, int events) {
    TcpStream *tcp = poll->data;
    NetStream *stream = &tcp->stream;
    if (status < 0 || tcp->socket.broken) {
        /* What the peer sent before it reset the connection still counts. */
        while (stream->owner && !tcp->socket.fault && read_once(tcp)) continue;
        if (!tcp->socket.fault) tcp->socket.fault = "the connection was reset";
    } else if (!tcp->paused && (events & UV_READABLE || tcp->socket.read_needs_room)) {
        read_once(tcp);
    }
    if (stream->owner && !tcp->socket.fault && events & UV_WRITABLE && tcp->blocked) {
        tcp->blocked = false;
        stream->handler->writable(stream->owner);
    }
    void *owner = stream->owner;
    if (!owner) return;
    if (!tcp->socket.fault) {
        watch(tcp);
        return;
    }
    close_stream(stream);
    stream->handler->closed(owner, tcp->socket.fault);
}

void net_tcp_adopt(uv_loop_t *loop, int descriptor, NetTls *tls, const NetHandler *handler,
                   const char *peer) {
    static const NetTransport transport = {write_bytes, pause_stream, finish_stream, close_stream};
    NetSocket socket;
    if (!net_socket_adopt(&socket, descriptor, tls)) return;
    TcpStream *tcp = calloc(1, sizeof *tcp);
    if (!tcp || uv_poll_init(loop, &tcp->poll, descriptor) != 0) {
        net_socket_close(&socket);
        free(tcp);
        return;
    }
    tcp->poll.data = tcp;
    tcp->socket = socket;
    tcp->stream = (NetStream){&transport, handler};
    tcp->stream.owner = handler->opened(handler->user, &tcp->stream, peer);
    if (tcp->stream.owner) {
        watch(tcp);
    } else {
        close_stream(&tcp->stream);
    }
}
