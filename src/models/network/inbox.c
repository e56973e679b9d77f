#include <orrery/network.h>

/* The message's data follow it. */
typedef struct OrrLetter {
    struct OrrLetter *next;
    OrrMessage message;
} Letter;

void orr_inbox_put(OrrContext *sim, OrrInbox *inbox, const OrrMessage *message) {
    Letter *letter = orr_allocate(sim, sizeof *letter + message->size);
    if (message->size) memcpy(letter + 1, message->data, message->size);
    letter->message = orr_with_data(*message, letter + 1, message->size);
    *(inbox->count++ ? &inbox->last->next : &inbox->first) = letter;
    inbox->last = letter;
}

const OrrMessage *orr_inbox_take(OrrContext *sim, OrrInbox *inbox) {
    orr_free(sim, inbox->taken);
    inbox->taken = inbox->first;
    if (!inbox->taken) return NULL;
    inbox->first = inbox->taken->next;
    inbox->count--;
    return &inbox->taken->message;
}
