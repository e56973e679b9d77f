/* Components telling how they stand, for somebody who watches. */
#include "kernel/worker.h"

static void show_member(Worker *worker, const Group *group, uint32_t number) {
    worker->entity = world_entity(worker->world, group, number);
    if (worker->entity->absence != PRESENT) return;
    worker->event->key.sender = number;
    worker->sim.entity = number;
    for (size_t i = 0; i < group->component_count; i++) {
        const Component *component = &group->components[i];
        if (!component->type->show) continue;
        worker->sim.component = component->handler;
        component->type->show(&worker->sim, (unsigned char *)worker->entity + component->offset);
    }
}

static bool has_show(const Group *group) {
    for (size_t i = 0; i < group->component_count; i++) {
        if (group->components[i].type->show) return !group->remote;
    }
    return false;
}

/* An error leaves a gap in the picture, and nothing else: watching never changes a result. */
static void show_group(Worker *worker, const Group *group, uint32_t first, uint32_t end) {
    if (setjmp(worker->on_error) != 0) return;
    for (uint32_t number = group->first > first ? group->first : first;
         number < group->first + group->count && number < end; number++) {
        show_member(worker, group, number);
    }
}

static void drop_halts(Worker *worker) {
    while (worker->halts) {
        Halt *halt = worker->halts;
        worker->halts = halt->next;
        pool_free(&worker->pool, halt, sizeof *halt);
    }
}

void worker_show(Worker *worker, OrrTime time, uint32_t first, uint32_t end) {
    const World *world = worker->world;
    const OrrModel *model = world->model;
    if (first < world->first) first = world->first;
    if (end > world->end) end = world->end;
    Event cause = {.key.time = time};
    Halt *halts = worker->halts;
    worker->halts = NULL;
    worker->route = worker->engine_route = worker_keep_only_effects;
    worker->event = &cause;
    worker->sim.now = time;
    worker->on_request = true;
    worker_set_wants(worker, world->detail, true);
    for (const Group *group = world_group(model, first);
         group < model->groups + model->group_count && group->first < end; group++) {
        if (has_show(group)) show_group(worker, group, first, end);
    }
    drop_halts(worker);
    worker->halts = halts;
    worker_set_wants(worker, world->detail, world->watched);
    worker->on_request = false;
    worker->event = NULL;
    worker_set_route(worker, NULL);
}
