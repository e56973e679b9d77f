/* The parts that wait at other stations for one that fetches them, sorted into lines. */
#ifndef MODELS_FLOW_LOGISTICS_LOBBY_H
#define MODELS_FLOW_LOGISTICS_LOBBY_H

#include "models/flow/part.h"

typedef struct Line {
    Node node;   /* among the lobby's lines, while it is not empty */
    Node *turns; /* a heap of tickets, in the order of their queues */
    List ages;   /* the same tickets, the oldest first */
    int64_t size;
} Line;

typedef struct Ticket {
    Node turn;
    Node age;
    OrrOffer offer; /* without a holder: the rest of a lot that has been fetched already */
    OrrTime since;
    int64_t size;
    Line *line;
    struct Ticket **claim; /* once it is out of its line: set to NULL when the part goes */
} Ticket;

typedef struct Lobby {
    List lines;
    Line **by_key;
    size_t key_count;
    int64_t issued;
} Lobby;

/* A container or an assembly is as old and as urgent as any part that went into it. */
static inline void inherit(OrrPart *whole, const OrrPart *part) {
    if (part->created < whole->created) whole->created = part->created;
    if (part->due < whole->due) whole->due = part->due;
    if (part->priority < whole->priority) whole->priority = part->priority;
}

static inline size_t key_of(const OrrProduct *product) { return product ? product->index : 0; }

/* NULL if nothing waits under that key. */
static inline Line *find_line(const Lobby *lobby, size_t key) {
    Line *line = key < lobby->key_count ? lobby->by_key[key] : NULL;
    return line && line->turns ? line : NULL;
}

static inline Line *line_at(Node *node) { return CONTAINER_OF(node, Line, node); }

static inline Ticket *next_ticket(const Line *line) {
    return CONTAINER_OF(line->turns, Ticket, turn);
}

static inline Ticket *oldest_ticket(const Line *line) {
    return CONTAINER_OF(line->ages.first, Ticket, age);
}

/* Whether the line's next part has its turn before that of `other`, which may be NULL. */
static inline bool goes_before(const Line *line, const Line *other) {
    return !other || node_precedes(line->turns, other->turns->key, other->turns->tie);
}

Ticket *issue_ticket(OrrContext *sim, Lobby *lobby, size_t key, const OrrOffer *offer);

/* For a part that is no longer on offer. */
void void_ticket(OrrContext *sim, Lobby *lobby, Ticket *ticket);

/* Takes the line's next ticket out of it, and keeps it in `*claim` for as long as its part waits.
 */
void claim_ticket(Lobby *lobby, Line *line, Ticket **claim);

/* Fetches the line's next part. Of a lot of more than `most` pieces it returns that many, and the
 * rest keeps its turn. */
OrrPart *take_part(OrrContext *sim, OrrStation *station, Lobby *lobby, Line *line, int64_t most);

#endif
