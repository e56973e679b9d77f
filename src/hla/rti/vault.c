#include "hla/rti/vault.h"

#include <stdlib.h>

typedef struct VaultBlock {
    struct VaultBlock *next;
    struct VaultBlock **link; /* what points to this block */
} VaultBlock;

void vault_give_up(const Vault *vault) { longjmp(*vault->escape, 1); }

static void *enlist(Vault *vault, VaultBlock *block) {
    if (!block) vault_give_up(vault);
    *block = (VaultBlock){vault->first, &vault->first};
    if (block->next) block->next->link = &block->next;
    vault->first = block;
    return block + 1;
}

void *vault_take(Vault *vault, size_t size) {
    return memset(enlist(vault, malloc(sizeof(VaultBlock) + size)), 0, size);
}

void *vault_copy(Vault *vault, const void *bytes, size_t size) {
    char *copy = enlist(vault, malloc(sizeof(VaultBlock) + size + 1));
    if (size) memcpy(copy, bytes, size);
    copy[size] = 0;
    return copy;
}

void vault_drop(void *block) {
    if (!block) return;
    VaultBlock *head = (VaultBlock *)block - 1;
    *head->link = head->next;
    if (head->next) head->next->link = head->link;
    free(head);
}

void vault_free(Vault *vault) {
    while (vault->first) {
        VaultBlock *block = vault->first;
        vault->first = block->next;
        free(block);
    }
}

void *vault_grow(Vault *vault, void *items, size_t *capacity, size_t needed, size_t size) {
    size_t wanted = needed > 2 * *capacity ? needed : 2 * *capacity;
    void *larger = enlist(vault, malloc(sizeof(VaultBlock) + wanted * size));
    if (items) memcpy(larger, items, *capacity * size);
    vault_drop(items);
    *capacity = wanted;
    return larger;
}

void lookup_grow(Vault *vault, Lookup *lookup) {
    Lookup larger = {.count = lookup->count ? 2 * lookup->count : 8, .used = lookup->used};
    larger.items = vault_take(vault, larger.count * sizeof *larger.items);
    EACH(entry, lookup) {
        if (entry->key) *lookup_probe(&larger, entry->key) = *entry;
    }
    vault_drop(lookup->items);
    *lookup = larger;
}

void lookup_remove(Lookup *lookup, uint64_t key) {
    size_t mask = lookup->count - 1;
    size_t hole = (size_t)(lookup_probe(lookup, key) - lookup->items);
    for (size_t next = (hole + 1) & mask; lookup->items[next].key; next = (next + 1) & mask) {
        size_t start = lookup_start(lookup, lookup->items[next].key);
        if (((next - start) & mask) < ((next - hole) & mask)) continue;
        lookup->items[hole] = lookup->items[next];
        hole = next;
    }
    lookup->items[hole] = (LookupEntry){0};
    lookup->used--;
}

static bool precedes(const Ticket *first, const Ticket *second) {
    return first->key != second->key ? first->key < second->key : first->tie < second->tie;
}

static void put(Agenda *agenda, size_t place, Ticket *ticket) {
    agenda->items[place - 1] = ticket;
    ticket->place = place;
}

/* Moves a ticket up or down a binary heap, from a place whose contents do not matter. */
static void settle(Agenda *agenda, size_t place, Ticket *ticket) {
    for (; place > 1 && precedes(ticket, agenda->items[place / 2 - 1]); place /= 2)
        put(agenda, place, agenda->items[place / 2 - 1]);
    for (size_t child; (child = 2 * place) <= agenda->count; place = child) {
        child += child < agenda->count && precedes(agenda->items[child], agenda->items[child - 1]);
        if (!precedes(agenda->items[child - 1], ticket)) break;
        put(agenda, place, agenda->items[child - 1]);
    }
    put(agenda, place, ticket);
}

void agenda_place(Vault *vault, Agenda *agenda, Ticket *ticket, uint64_t key) {
    if (ticket->place && ticket->key == key) return;
    ticket->key = key;
    if (!ticket->place) {
        *APPEND(vault, agenda) = ticket;
        ticket->place = agenda->count;
    }
    settle(agenda, ticket->place, ticket);
}

void agenda_remove(Agenda *agenda, Ticket *ticket) {
    if (!ticket->place) return;
    Ticket *last = agenda->items[--agenda->count];
    if (last != ticket) settle(agenda, ticket->place, last);
    ticket->place = 0;
}
