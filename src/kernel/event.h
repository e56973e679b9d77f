/* An event as the kernel holds it, and the total order of events. */
#ifndef KERNEL_EVENT_H
#define KERNEL_EVENT_H

#include "kernel/compiler.h"

#include <orrery/event.h>

#include <string.h>

/* Compared as (time, order, sender, sent_at, count). */
typedef struct Key {
    OrrTime time;
    uint64_t sender; /* an entity's identity */
    OrrTime
        sent_at; /* with `count`, the sender's sequence: no straggler of another tick shifts it */
    union {
        struct {
            uint32_t order; /* the priority above STEP_BITS, the step below */
            uint32_t count;
        };
        uint64_t order_and_count; /* the hot paths store and load them as one */
    };
} Key;

enum { STEP_BITS = 24, STEP_LIMIT = 10000000, PRIORITY_SETTLE = ORR_PRIORITY_LAST + 1 };

#define STEP_MASK ((UINT32_C(1) << STEP_BITS) - 1)
#define ORDER_OF(priority) ((uint32_t)((priority)-ORR_PRIORITY_FIRST) << STEP_BITS)

/* Later than every event. */
#define KEY_NEVER ((Key){.time = ORR_NEVER})

static inline bool key_less(const Key *a, const Key *b) {
    if (LIKELY(a->time != b->time)) return a->time < b->time;
    if (a->order != b->order) return a->order < b->order;
    if (a->sender != b->sender) return a->sender < b->sender;
    if (a->sent_at != b->sent_at) return a->sent_at < b->sent_at;
    return a->count < b->count;
}

static inline bool key_equal(const Key *a, const Key *b) { return memcmp(a, b, sizeof *a) == 0; }

static inline void key_lower_to(Key *key, const Key *other) {
    if (key_less(other, key)) *key = *other;
}

enum { KEY_WORDS = 4 };

/* The key as 256 bits that compare in the same order, the most significant word first. */
static inline uint64_t key_word(const Key *key, int word) {
    if (word == 0) return (uint64_t)key->time;
    if (word == 1) return (uint64_t)key->order << 32 | key->sender >> 32;
    if (word == 2) return key->sender << 32 | (uint64_t)key->sent_at >> 32;
    return (uint64_t)key->sent_at << 32 | key->count;
}

static inline Key key_from_words(const uint64_t words[KEY_WORDS]) {
    return (Key){.time = (OrrTime)words[0],
                 .order = (uint32_t)(words[1] >> 32),
                 .sender = words[1] << 32 | words[2] >> 32,
                 .sent_at = (OrrTime)(words[2] << 32 | words[3] >> 32),
                 .count = (uint32_t)words[3]};
}

typedef enum EventKind {
    EVENT_PLAIN,  /* calls the handler with the payload */
    EVENT_RESUME, /* wakes a process; the payload is a Guard */
    EVENT_TIMER,  /* from orr_schedule; the payload is a Guard */
    EVENT_TELL,   /* starts a process */
    EVENT_ASK,    /* starts a process whose frame goes back at its end */
    EVENT_ANSWER, /* that frame */
    EVENT_CREATE, /* starts an entity, and then is like a plain event or starts a process */
    EVENT_SETTLE, /* makes the calls that orr_settle asked for */
    EVENT_EFFECT, /* never pending: it has its cause's key, and waits for that to commit */
} EventKind;

/* An event that can be cancelled is live while the word in its entity's arena still holds its
 * serial number. So cancelling only changes the arena, and rolls back with it. */
typedef struct Guard {
    uint64_t *word;
    uint64_t serial;
} Guard;

typedef struct Event {
    Key key;
    OrrPort to;
    uint32_t size; /* of the payload */
    uint8_t kind;
    uint8_t state; /* the engine's */
    bool traced;   /* a uint64_t follows the payload: the length of the chain that caused it */
    bool large;    /* it takes more than a cache line */
    _Alignas(16) unsigned char payload[];
} Event;

/* A payload of this size still fits in one cache line with its event. */
enum { SMALL_PAYLOAD = CACHE_LINE - sizeof(Event), PAYLOAD_LIMIT = 1 << 30 };

static inline size_t event_bytes(const Event *event) {
    return sizeof *event + event->size + (event->traced ? sizeof(uint64_t) : 0);
}

/* The room that an event takes among others in a buffer. */
static inline size_t event_span(const Event *event) {
    return (event_bytes(event) + CACHE_LINE - 1) & ~(size_t)(CACHE_LINE - 1);
}

/* Both must have event_span(from) bytes. */
static inline void event_copy(void *to, const Event *from) {
    if (LIKELY(!from->large)) {
        memcpy(to, from, CACHE_LINE);
    } else {
        memcpy(to, from, event_span(from));
    }
}

static inline Guard *event_guard(Event *event) { return (Guard *)(void *)event->payload; }

static inline bool event_is_cancelled(Event *event) {
    if (event->kind != EVENT_RESUME && event->kind != EVENT_TIMER) return false;
    const Guard *guard = event_guard(event);
    return *guard->word != guard->serial;
}

#endif
