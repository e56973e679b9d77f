#include "kernel/life.h"

#include "kernel/execute.h"
#include "kernel/send.h"

static const Group *running_group(const Worker *worker) {
    return worker->handlers[worker->sim.component].component->group;
}

OrrPort orr_create(OrrContext *sim, OrrReserve *reserve, OrrTime delay, const void *payload,
                   size_t size) {
    Worker *worker = worker_of(sim);
    const OrrModel *model = worker->world->model;
    const Reservation *reservation = reserve->reservation - 1 < model->reservations.count
                                         ? &model->reservations.items[reserve->reservation - 1]
                                         : NULL;
    if (!reservation || reservation->creator->group != running_group(worker) ||
        reserve->left > reservation->each) {
        orr_fail(sim, "orr_create needs a reserve; call orr_reserve_entities in `prepare`");
    }
    if (reserve->left == 0) {
        orr_fail(sim, "has created all %u entities of '%s' that it reserved; reserve more",
                 reservation->each, reservation->target->name);
    }
    uint32_t end = reservation->first + (orr_entity_index(sim) + 1) * reservation->each;
    OrrPort to = {end - reserve->left--, reservation->handler};
    check_size(worker, &worker->handlers[to.handler], size);
    Key key = next_key(worker, to, delay, DEFAULT_ORDER);
    Event *event = new_event(worker, key, to, EVENT_CREATE, size);
    copy_payload(event->payload, payload, size);
    worker->last_target = to.entity;
    post(worker, event);
    return to;
}

static void begin_life(Worker *worker, Event *event, const Handler *handler) {
    worker->entity->absence = PRESENT;
    worker_call_components(worker, handler->component->group, true);
    if (handler->process) {
        process_start_told(worker, event);
        return;
    }
    /* A handler may change its payload, and this event may have to run again. */
    void *payload = orr_allocate(&worker->sim, event->size);
    worker_call(worker, handler, memcpy(payload, event->payload, event->size));
    orr_free(&worker->sim, payload);
}

void life_take_event(Worker *worker, Event *event) {
    const Handler *handler = &worker->handlers[event->to.handler];
    Entity *entity = worker->entity;
    if (event->kind == EVENT_CREATE && entity->absence == ABSENT_UNBORN) {
        begin_life(worker, event, handler);
    } else if (event->key.sender != entity->identity) {
        orr_count(&worker->sim, &life_of(handler->component->group, entity)->dropped, 1);
    }
}

void orr_remove(OrrContext *sim) {
    Worker *worker = worker_of(sim);
    if (!running_group(worker)->life) {
        orr_fail(sim, "called orr_remove; its type must say `.removes = true`");
    }
    if (worker->entity->absence == PRESENT) settle_request(worker, REMOVAL_CALL);
}

void life_end(Worker *worker) {
    const Group *group = running_group(worker);
    Life *life = life_of(group, worker->entity);
    worker->entity->absence = ABSENT_REMOVED;
    orr_count(&worker->sim, &life->removed, 1);
    orr_set_level(&worker->sim, &life->alive, 0);
    worker_call_components(worker, group, false);
    entity_arena(worker->entity)->settle_count = 0;
}

bool orr_is_removed(const OrrContext *sim) {
    return ((const Worker *)sim)->entity->absence == ABSENT_REMOVED;
}

static void start(OrrContext *sim, Life *life) {
    orr_count(sim, &life->created, running_group(worker_of(sim))->is_template);
    orr_set_level(sim, &life->alive, 1);
}

static OrrTime sends_nothing(const void *self) {
    (void)self;
    return ORR_NEVER;
}

const OrrComponentType orr_life_type = {
    .name = "life",
    .help = "Comes with every entity that can be created or removed during a run.",
    .size = sizeof(Life),
    .metrics = ORR_METRICS(
        {ORR_METRIC(Life, created), .help = "entities created during the run"},
        {ORR_METRIC(Life, removed), .help = "entities removed"},
        {ORR_METRIC(Life, dropped), .help = "events that came from others while it did not exist"},
        {ORR_METRIC(Life, alive), .pooling = ORR_POOL_SUM, .help = "how many exist, on average"}),
    .lookahead = sends_nothing,
    .start = ORR_START(start),
};
