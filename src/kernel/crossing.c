#include "kernel/crossing.h"

#include "base/fail.h"
#include "kernel/effect.h"
#include "kernel/execute.h"

OrrKey key_to_public(const Key *key) {
    return (OrrKey){key->time,
                    (int32_t)(key->order >> STEP_BITS) + ORR_PRIORITY_FIRST,
                    key->order & STEP_MASK,
                    key->sender,
                    key->sent_at,
                    key->count};
}

Key key_from_public(const OrrKey *key) {
    return (Key){.time = key->time,
                 .sender = key->sender,
                 .sent_at = key->sent_at,
                 .order = ORDER_OF(key->priority) | (key->step & STEP_MASK),
                 .count = key->count};
}

static OrrCrossingKind crossing_kind(const Event *event) {
    if (event->kind == EVENT_CREATE) return ORR_CROSSING_CREATE;
    if (event->kind == EVENT_ASK) return ORR_CROSSING_ASK;
    return event->kind == EVENT_ANSWER ? ORR_CROSSING_ANSWER : ORR_CROSSING_SEND;
}

static void depart(Worker *worker, Event *event) {
    if (event->key.time == worker->sim.now) {
        const Component *target = worker->handlers[event->to.handler].component;
        char name[256];
        world_name(target->group, event->to.entity, target, name, sizeof name);
        worker_free_event(worker, event);
        orr_fail(&worker->sim,
                 "sent an event with no delay to %s, which another federate runs; let it take at "
                 "least one tick, or run both entities in one federate",
                 name);
    }
    Event *effect =
        effect_create(worker, ORR_EFFECT_CROSSING, "", sizeof(OrrCrossing) + event->size);
    OrrCrossing *crossing = (OrrCrossing *)(void *)effect_data(effect);
    *crossing =
        (OrrCrossing){key_to_public(&event->key), event->to, crossing_kind(event), event->size};
    memcpy(crossing->payload, event->payload, event->size);
    worker_free_event(worker, event);
    effect_post(worker, effect);
}

void cross_or_route(Worker *worker, Event *event) {
    if (worker->handlers[event->to.handler].component->group->remote) {
        depart(worker, event);
    } else if (worker->profile) {
        trace_and_route(worker, event);
    } else {
        worker_hand_to_engine(worker, event);
    }
}

static bool is_sound_key(const OrrKey *key) {
    return key->priority >= ORR_PRIORITY_FIRST && key->priority <= ORR_PRIORITY_LAST &&
           key->step == 0 && key->sent_at >= 0 && key->sent_at < key->time;
}

static bool has_fitting_size(const Handler *handler, const OrrCrossing *crossing) {
    if (crossing->kind < ORR_CROSSING_ASK) return handler_takes(handler, crossing->size);
    return handler->process && crossing->size >= sizeof(Asker) &&
           (crossing->kind == ORR_CROSSING_ANSWER ||
            handler_takes(handler, crossing->size - sizeof(Asker)));
}

bool crossing_arrive(const OrrModel *model, const OrrCrossing *crossing, Event *head,
                     OrrError *error) {
    const Handler *handler = &model->handlers[crossing->to.handler];
    const char *name = handler->component->name;
    if (!is_sound_key(&crossing->key)) {
        return FAIL_INPUT(error, (OrrPlace){0},
                          "an event for %s has an impossible key; it is sent at least one tick "
                          "before it is due, with a priority from %d to %d",
                          name, ORR_PRIORITY_FIRST, ORR_PRIORITY_LAST);
    }
    if (crossing->kind > ORR_CROSSING_ANSWER || crossing->size > PAYLOAD_LIMIT ||
        !has_fitting_size(handler, crossing)) {
        return FAIL_INPUT(error, (OrrPlace){0},
                          "an event of %u bytes does not suit %s; see its type's table",
                          crossing->size, name);
    }
    EventKind kinds[] = {handler->process ? EVENT_TELL : EVENT_PLAIN, EVENT_CREATE, EVENT_ASK,
                         EVENT_ANSWER};
    *head = (Event){.key = key_from_public(&crossing->key),
                    .to = crossing->to,
                    .size = crossing->size,
                    .kind = (uint8_t)kinds[crossing->kind]};
    return true;
}
