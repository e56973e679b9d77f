/* The parts of a mailbox that wake a receiver or grow the ring; the rest is inline in process.h. */
#include "kernel/frame.h"
#include "kernel/send.h"

static COLD void set_item_size(OrrContext *sim, OrrMailbox *mailbox, size_t size) {
    if (mailbox->item_size != 0) {
        orr_fail(sim, "a mailbox holds items of %u bytes, not %zu", mailbox->item_size, size);
    }
    if (size == 0 || size > PAYLOAD_LIMIT) {
        orr_fail(sim, "a mailbox's items have from 1 byte to 1 GiB, not %zu bytes", size);
    }
    if (worker_is_on_stack(worker_of(sim), mailbox)) {
        orr_fail(sim, "a mailbox is a variable that does not outlive the handler; keep it in the "
                      "component's struct");
    }
    mailbox->item_size = (uint32_t)size;
}

static void check_item(OrrContext *sim, OrrMailbox *mailbox, size_t size) {
    if (UNLIKELY(size != mailbox->item_size || size == 0)) set_item_size(sim, mailbox, size);
}

/* The ring is full. */
static COLD void grow(OrrContext *sim, OrrMailbox *mailbox) {
    size_t size = mailbox->item_size;
    if (mailbox->capacity > UINT32_MAX / 2) orr_fail(sim, "a mailbox holds at most 2^31 items");
    uint32_t capacity = mailbox->capacity ? 2 * mailbox->capacity : 4;
    mailbox->items = orr_reallocate(sim, mailbox->items, capacity * size);
    memcpy(mailbox->items + mailbox->capacity * size, mailbox->items, mailbox->head * size);
    mailbox->capacity = capacity;
}

void orr_put_slowly(OrrContext *sim, OrrMailbox *mailbox, const void *item, size_t size) {
    check_item(sim, mailbox, size);
    Frame *receiver = mailbox->waiters.first;
    if (receiver) {
        copy_payload(receiver->destination, item, size);
        wait_end(worker_of(sim), receiver, ORR_DONE);
        return;
    }
    if (mailbox->length == mailbox->capacity) grow(sim, mailbox);
    size_t slot = (mailbox->head + mailbox->length++) & (mailbox->capacity - 1);
    memcpy(mailbox->items + slot * size, item, size);
}

void orr_clear_mailbox(OrrContext *sim, OrrMailbox *mailbox) {
    if (mailbox->waiters.first) orr_fail(sim, "cleared a mailbox at which a process is waiting");
    orr_free(sim, mailbox->items);
    *mailbox = (OrrMailbox){0};
}

bool orr_begin_receive(OrrContext *sim, OrrMailbox *mailbox, void *item, size_t size,
                       OrrTime timeout) {
    Worker *worker = worker_of(sim);
    Frame *frame = wait_frame(worker);
    check_item(sim, mailbox, size);
    if (wait_is_interrupted(worker, frame)) return false;
    wait_set_destination(worker, frame, item, size);
    wait_begin(worker, frame, &mailbox->waiters, timeout);
    return true;
}
