/* A server's connection to one peer, whatever carries it. Nothing here blocks or queues without
 * bound: the owner keeps what could not be written, and is told when to try again. */
#ifndef NET_STREAM_H
#define NET_STREAM_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct NetStream NetStream;

/* These are called from the event loop alone, never from within a call on a stream. */
typedef struct NetHandler {
    /* Returns the stream's owner, or NULL to refuse it. */
    void *(*opened)(void *user, NetStream *stream, const char *peer);
    void (*received)(void *owner, const uint8_t *bytes, size_t size);
    void (*writable)(void *owner);
    /* The stream is gone. */
    void (*closed)(void *owner, const char *reason);
    void *user;
} NetHandler;

typedef struct NetTransport {
    /* Returns how many bytes it took; if not all, `writable` or `closed` will be called. */
    size_t (*write)(NetStream *stream, const uint8_t *bytes, size_t size);
    void (*pause)(NetStream *stream, bool paused);
    /* Tells the peer that no more will come; `closed` follows when it has closed too. */
    void (*finish)(NetStream *stream);
    /* Ends the stream at once; its owner hears no more of it. */
    void (*close)(NetStream *stream);
    /* Each write is one message, and is taken whole or not at all. */
    bool in_messages;
} NetTransport;

struct NetStream {
    const NetTransport *transport;
    const NetHandler *handler;
    void *owner;
};

#endif
