#include "models/flow/logistics/lobby.h"

static Line *make_line(OrrContext *sim, Lobby *lobby, size_t key) {
    if (key >= lobby->key_count) {
        lobby->key_count = 2 * key + 1;
        lobby->by_key = orr_reallocate(sim, lobby->by_key, lobby->key_count * sizeof(Line *));
    }
    if (!lobby->by_key[key]) lobby->by_key[key] = orr_allocate(sim, sizeof(Line));
    return lobby->by_key[key];
}

Ticket *issue_ticket(OrrContext *sim, Lobby *lobby, size_t key, const OrrOffer *offer) {
    Line *line = make_line(sim, lobby, key);
    Ticket *ticket = orr_allocate(sim, sizeof *ticket);
    *ticket = (Ticket){.turn = {.key = offer->rank, .tie = lobby->issued++},
                       .offer = *offer,
                       .since = orr_now(sim),
                       .size = pieces_to_work(offer->part),
                       .line = line};
    heap_insert(&line->turns, &ticket->turn);
    if (list_append(&line->ages, &ticket->age)) list_append(&lobby->lines, &line->node);
    line->size += ticket->size;
    return ticket;
}

static void leave_line(Lobby *lobby, Ticket *ticket) {
    Line *line = ticket->line;
    heap_remove(&line->turns, &ticket->turn);
    list_remove(&line->ages, &ticket->age);
    line->size -= ticket->size;
    if (!line->turns) list_remove(&lobby->lines, &line->node);
}

void void_ticket(OrrContext *sim, Lobby *lobby, Ticket *ticket) {
    if (!ticket->offer.holder) return;
    if (ticket->claim) {
        *ticket->claim = NULL;
    } else {
        leave_line(lobby, ticket);
    }
    orr_free(sim, ticket);
}

void claim_ticket(Lobby *lobby, Line *line, Ticket **claim) {
    *claim = next_ticket(line);
    (*claim)->claim = claim;
    leave_line(lobby, *claim);
}

OrrPart *take_part(OrrContext *sim, OrrStation *station, Lobby *lobby, Line *line, int64_t most) {
    Ticket *ticket = next_ticket(line);
    OrrPart *part = ticket->offer.part;
    if (ticket->offer.holder) {
        /* Without a holder, the ticket outlives the offer. */
        ticket->offer.holder = NULL;
        orr_fetch(sim, station, part);
    }
    if (ticket->size > most) {
        ticket->size -= most;
        line->size -= most;
        return orr_split_part(sim, station, part, most);
    }
    leave_line(lobby, ticket);
    orr_free(sim, ticket);
    return part;
}
