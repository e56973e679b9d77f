#include "hla/session/backlog.h"

#include <stdlib.h>

/* More than the sockets' buffers at both ends hold, which is what a broken connection can lose. */
enum { MAX_KEPT = 16 << 20, LARGE_BUFFER = 1 << 20 };

/* Moving the live bytes only once they are the lesser part moves each byte once, on average. */
static void compact(Backlog *backlog) {
    WireBuffer *frames = &backlog->outbox.frames;
    size_t live = frames->count - backlog->kept;
    if (backlog->kept <= live) return;
    memmove(frames->items, frames->items + backlog->kept, live);
    frames->count = live;
    backlog->sent -= backlog->kept;
    backlog->mark -= backlog->mark ? backlog->kept : 0;
    backlog->kept = 0;
}

void backlog_shrink(Backlog *backlog) {
    WireBuffer *frames = &backlog->outbox.frames;
    if (frames->count || frames->capacity < LARGE_BUFFER) return;
    free(frames->items);
    *frames = (WireBuffer){.failed = frames->failed};
}

static void forget_oldest(Backlog *backlog) {
    while (backlog->kept < backlog->sent) {
        const uint8_t *header = backlog->outbox.frames.items + backlog->kept;
        size_t end = backlog->kept + frame_size(header);
        if (end + MAX_KEPT > backlog->sent) return;
        Frame frame = frame_read(header);
        if (frame.type >= FRAME_CALL) backlog->forgotten = frame.sequence;
        backlog->kept = end;
        if (end >= backlog->mark) backlog->mark = 0;
    }
}

/* Going by marks spares a walk over frames that have long left the cache. */
static void forget_to_mark(Backlog *backlog) {
    if (!backlog->mark || backlog->mark > backlog->sent ||
        !sequence_is_covered(backlog->marked, backlog->received))
        return;
    backlog->kept = backlog->mark;
    backlog->forgotten = backlog->marked;
    backlog->mark = 0;
}

void backlog_forget(Backlog *backlog) {
    forget_to_mark(backlog);
    if (backlog->sent - backlog->kept > MAX_KEPT) forget_oldest(backlog);
    if (!backlog->mark && backlog->kept < backlog->outbox.frames.count) {
        backlog->mark = backlog->outbox.frames.count;
        backlog->marked = (backlog->outbox.next_sequence - 1) & INT32_MAX;
        forget_to_mark(backlog);
    }
    compact(backlog);
}

bool backlog_rewind(Backlog *backlog, uint32_t received) {
    if (backlog->forgotten != NO_SEQUENCE && !sequence_is_covered(backlog->forgotten, received))
        return false;
    WireBuffer *frames = &backlog->outbox.frames;
    size_t end = 0;
    for (size_t at = backlog->kept, size = 0; at < frames->count; at += size) {
        size = frame_size(frames->items + at);
        Frame frame = frame_read(frames->items + at);
        if (frame.type < FRAME_CALL) continue;
        if (sequence_is_covered(frame.sequence, received)) {
            backlog->forgotten = frame.sequence;
            continue;
        }
        memmove(frames->items + end, frames->items + at, size);
        end += size;
    }
    frames->count = end;
    backlog->kept = 0;
    backlog->sent = 0;
    backlog->mark = 0;
    backlog->received = received;
    return true;
}

void backlog_drop_unsent(Backlog *backlog) {
    /* TLS may already hold a record's worth of the bytes that it has not yet called sent. */
    enum { TLS_RECORD = 16 << 10 };
    WireBuffer *frames = &backlog->outbox.frames;
    size_t end = backlog->kept;
    while (end < frames->count && end < backlog->sent + TLS_RECORD)
        end += frame_size(frames->items + end);
    frames->count = end;
    frames->failed = false;
    backlog->mark = 0;
}

Span backlog_find(const Backlog *backlog, uint32_t sequence) {
    const WireBuffer *frames = &backlog->outbox.frames;
    for (size_t at = backlog->kept; at < frames->count; at += frame_size(frames->items + at)) {
        Frame frame = frame_read(frames->items + at);
        if (frame.sequence == sequence) return frame.payload;
    }
    return (Span){0};
}
