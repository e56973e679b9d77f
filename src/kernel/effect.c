#include "kernel/effect.h"

#include "base/format.h"
#include "kernel/send.h"

#include <stdarg.h>
#include <stdio.h>

enum { MOST_UNCOUNTED_EFFECTS = 64 << 20 };

/* The payload: this, the data, and the channel's name. */
typedef struct EffectHead {
    uint32_t kind;
    uint32_t size;
    bool unrecorded;
    _Alignas(16) unsigned char data[];
} EffectHead;

static EffectHead *head_of(Event *event) { return (EffectHead *)(void *)event->payload; }

Event *effect_create(Worker *worker, OrrEffectKind kind, const char *channel, size_t size) {
    size_t channel_size = strlen(channel) + 1;
    if (size > PAYLOAD_LIMIT || channel_size > PAYLOAD_LIMIT) {
        orr_fail(&worker->sim, "an effect of %zu bytes is too large; the limit is 1 GiB", size);
    }
    OrrPort source = {worker->sim.entity, worker->sim.component};
    Event *event = new_event(worker, worker->event->key, source, EVENT_EFFECT,
                             sizeof(EffectHead) + size + channel_size);
    EffectHead *head = head_of(event);
    *head = (EffectHead){.kind = kind, .size = (uint32_t)size};
    memcpy(head->data + size, channel, channel_size);
    return event;
}

unsigned char *effect_data(Event *effect) { return head_of(effect)->data; }

OrrEffectKind effect_kind(Event *effect) { return (OrrEffectKind)head_of(effect)->kind; }

void effect_leave_unrecorded(Event *effect) { head_of(effect)->unrecorded = true; }

void effect_post(Worker *worker, Event *effect) {
    (worker->engine_route ? worker->engine_route : worker_commit_effect)(worker, effect);
}

/* A run must not exceed its limit only because it is watched. A model that never stops emitting
 * still does. */
void worker_reserve_effects(Worker *worker, size_t size) {
    size_t needed = worker->effects.count + size;
    if (needed <= worker->effects.capacity) return;
    if (!worker->sim.watched || needed > MOST_UNCOUNTED_EFFECTS) {
        POOL_RESERVE(&worker->pool, &worker->effects, size);
        return;
    }
    size_t capacity = 2 * needed + POOL_LARGE;
    unsigned char *items = budget_allocate_uncounted(worker->pool.budget, capacity);
    if (!items) pool_give_up(&worker->pool);
    if (worker->effects.items) {
        memcpy(items, worker->effects.items, worker->effects.count);
        pool_free(&worker->pool, worker->effects.items, worker->effects.capacity);
    }
    worker->effects.items = items;
    worker->effects.capacity = capacity;
}

void worker_commit_effect(Worker *worker, Event *effect) {
    worker_reserve_effects(worker, event_span(effect));
    event_copy(worker->effects.items + worker->effects.count, effect);
    worker->effects.count += event_span(effect);
    worker_free_event(worker, effect);
}

void worker_keep_only_effects(Worker *worker, Event *event) {
    (event->kind == EVENT_EFFECT ? worker_commit_effect : worker_free_event)(worker, event);
}

void orr_print(OrrContext *sim, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    int length = format_list(NULL, 0, format, arguments);
    va_end(arguments);
    if (length < 0) orr_fail(sim, "orr_print cannot format \"%s\"", format);
    Event *effect = effect_create(worker_of(sim), ORR_EFFECT_TEXT, "", (size_t)length + 1);
    va_start(arguments, format);
    format_list((char *)effect_data(effect), (size_t)length + 1, format, arguments);
    va_end(arguments);
    effect_post(worker_of(sim), effect);
}

static void emit(Worker *worker, OrrEffectKind kind, const char *channel, const void *data,
                 size_t size) {
    Event *effect = effect_create(worker, kind, channel, size);
    if (size) memcpy(effect_data(effect), data, size);
    effect_post(worker, effect);
}

void orr_record(OrrContext *sim, const char *name, double value) {
    emit(worker_of(sim), ORR_EFFECT_POINT, name, &value, sizeof value);
}

void orr_emit(OrrContext *sim, const char *channel, const void *data, size_t size) {
    emit(worker_of(sim), ORR_EFFECT_DATA, channel, data, size);
}

OrrEffect effect_describe(const OrrModel *model, const Event *event, char *name, size_t name_size) {
    const EffectHead *head = (const EffectHead *)(const void *)event->payload;
    const Component *component = model->handlers[event->to.handler].component;
    return (OrrEffect){
        .kind = (OrrEffectKind)head->kind,
        .time = event->key.time,
        .source = world_name(component->group, event->to.entity, component, name, name_size),
        .channel = (const char *)head->data + head->size,
        .data = head->data,
        .size = head->size,
        .unrecorded = head->unrecorded,
    };
}
