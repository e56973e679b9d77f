/* Semaphores, mailboxes and messages: waits that are served in turn. */
#include "models/realtime/cpu.h"

/* Blocking comes first, since its hook may yet provide what the task is about to wait for. */
bool cpu_take(OrrKernel *kernel, uint32_t semaphore) {
    Semaphore *taken = &kernel->cpu->semaphores[semaphore];
    bool blocks = taken->count == 0;
    if (blocks) cpu_block(kernel, kernel->cpu->plan.semaphores.keys[semaphore]);
    if (taken->count == 0) {
        cpu_enqueue(kernel, kernel->task, &taken->waiters, true);
        return true;
    }
    taken->count--;
    if (blocks) cpu_unblock(kernel, kernel->task);
    return blocks;
}

void cpu_give(OrrKernel *kernel, uint32_t semaphore) {
    Semaphore *given = &kernel->cpu->semaphores[semaphore];
    if (given->waiters.count) {
        cpu_unblock(kernel, heap_first(&given->waiters));
    } else if (given->count < kernel->cpu->plan.semaphores.items[semaphore].max) {
        given->count++;
    }
}

static Item *pack(OrrContext *sim, const void *data, size_t size) {
    Item *item = orr_allocate(sim, sizeof *item + size);
    item->size = size;
    if (size) memcpy(item->values, data, size);
    return item;
}

void cpu_unpack(OrrContext *sim, Item *item, void *destination, size_t size) {
    if (size) {
        memset(destination, 0, size);
        memcpy(destination, item->values, item->size < size ? item->size : size);
    }
    orr_free(sim, item);
}

static void append(Mailbox *box, Item *item) {
    *(box->count++ ? &box->last->next : &box->first) = item;
    box->last = item;
}

static Item *remove_oldest(Mailbox *box) {
    Item *item = box->first;
    box->first = item->next;
    box->count--;
    return item;
}

static void deliver(OrrKernel *kernel, Task *task, Item *item) {
    if (task->destination) {
        cpu_unpack(kernel->sim, item, task->destination, task->destination_size);
    } else {
        task->item = item;
    }
}

static bool has_room(const Cpu *cpu, uint32_t mailbox) {
    return cpu->mailboxes[mailbox].count < cpu->plan.mailboxes.items[mailbox];
}

/* Serves waiters until none is left that can be served. */
static void serve_waiters(OrrKernel *kernel, uint32_t mailbox) {
    Mailbox *box = &kernel->cpu->mailboxes[mailbox];
    for (;;) {
        Task *task;
        if (box->fetchers.count && box->count) {
            task = heap_first(&box->fetchers);
            deliver(kernel, task, remove_oldest(box));
        } else if (box->posters.count && has_room(kernel->cpu, mailbox)) {
            task = heap_first(&box->posters);
            append(box, task->item);
            task->item = NULL;
        } else {
            return;
        }
        cpu_unblock(kernel, task);
    }
}

static bool wait_at(OrrKernel *kernel, uint32_t mailbox, Heap *waiters) {
    cpu_block(kernel, kernel->cpu->plan.mailboxes.keys[mailbox]);
    cpu_enqueue(kernel, kernel->task, waiters, true);
    serve_waiters(kernel, mailbox);
    return true;
}

bool cpu_try_post(OrrKernel *kernel, uint32_t mailbox, const void *data, size_t size) {
    if (!has_room(kernel->cpu, mailbox)) return false;
    append(&kernel->cpu->mailboxes[mailbox], pack(kernel->sim, data, size));
    serve_waiters(kernel, mailbox);
    return true;
}

bool cpu_post(OrrKernel *kernel, uint32_t mailbox, const void *data, size_t size) {
    if (cpu_try_post(kernel, mailbox, data, size)) return false;
    kernel->task->item = pack(kernel->sim, data, size);
    return wait_at(kernel, mailbox, &kernel->cpu->mailboxes[mailbox].posters);
}

Item *cpu_try_fetch(OrrKernel *kernel, uint32_t mailbox) {
    Mailbox *box = &kernel->cpu->mailboxes[mailbox];
    if (!box->count) return NULL;
    Item *item = remove_oldest(box);
    serve_waiters(kernel, mailbox);
    return item;
}

bool cpu_fetch(OrrKernel *kernel, uint32_t mailbox) {
    Item *item = cpu_try_fetch(kernel, mailbox);
    if (!item) return wait_at(kernel, mailbox, &kernel->cpu->mailboxes[mailbox].fetchers);
    deliver(kernel, kernel->task, item);
    return false;
}

bool cpu_await_message(OrrKernel *kernel) {
    if (kernel->task->inbox.count) return false;
    cpu_block(kernel, "a message");
    kernel->task->awaits_message = true;
    return true;
}
