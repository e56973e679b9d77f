/* Events from outside the model. They wait here until the next stint admits them. */
#include "base/fail.h"
#include "kernel/crossing.h"
#include "sync/engine.h"

#include <stdlib.h>

enum { KEPT_IN_MEMORY = 4 << 20 };

/* The outside world is the sender with identity 0. Its sequence begins here for what is injected,
 * and lower for the commands of the schedule. */
#define FIRST_INJECTED (INT64_C(1) << 62)

static bool check_target(const OrrRun *run, OrrPort to, OrrTime time, OrrError *error) {
    const OrrModel *model = run->model;
    const Handler *handler =
        to.handler < model->handler_count ? &model->handlers[to.handler] : NULL;
    OrrPlace nowhere = {0};
    if (!handler || !handler->run || to.entity - handler->first >= handler->count) {
        return FAIL_INPUT(error, nowhere,
                          "cannot inject at something that is not a port; see orr_model_find_port");
    }
    if (handler->component->group->remote) {
        return FAIL_INPUT(error, nowhere, "another federate runs '%s'; give its input to that one",
                          handler->component->group->name);
    }
    if (time <= run->time || time == ORR_NEVER) {
        OrrContext clock = context_for(model);
        return FAIL_INPUT(
            error, nowhere,
            "cannot inject an event at %s; it must be later than the committed time, %s",
            time_text(&clock, time).text, time_text(&clock, run->time).text);
    }
    return true;
}

static bool add_injection(OrrRun *run, Event *head, const void *payload, OrrError *error) {
    Injections *injections = &run->injections;
    head->large = head->size > SMALL_PAYLOAD;
    if (!ARRAY_RESERVE(&injections->events, event_span(head))) return fail_memory(error);
    unsigned char *bytes = injections->events.items + injections->events.count;
    memset(bytes + event_span(head) - CACHE_LINE, 0, CACHE_LINE);
    memcpy(bytes, head, sizeof *head);
    if (head->size) memcpy(bytes + sizeof *head, payload, head->size);
    injections->events.count += event_span(head);
    run->foresight.horizon = 0;
    return true;
}

static bool inject(OrrRun *run, OrrPort to, Key key, const void *payload, size_t size,
                   OrrError *error) {
    if (!check_target(run, to, key.time, error)) return false;
    const Handler *handler = &run->model->handlers[to.handler];
    if (size > PAYLOAD_LIMIT || !handler_takes(handler, size)) {
        return FAIL_INPUT(error, (OrrPlace){0},
                          "cannot inject %zu bytes at this event of %s; see its type's table", size,
                          handler->component->name);
    }
    key.order = ORDER_OF(ORR_PRIORITY_DEFAULT);
    Event head = {key, to, (uint32_t)size, handler->process ? EVENT_TELL : EVENT_PLAIN};
    return add_injection(run, &head, payload, error);
}

static bool inject_next(OrrRun *run, OrrPort to, OrrTime time, const void *payload, size_t size,
                        OrrError *error) {
    Key key = {.time = time, .sent_at = FIRST_INJECTED + (OrrTime)run->injections.count};
    if (!inject(run, to, key, payload, size, error)) return false;
    run->injections.count++;
    return true;
}

bool orr_run_inject(OrrRun *run, OrrPort to, OrrTime time, const void *payload, size_t size,
                    OrrError *error) {
    run_announce(run, (Call){CALL_INJECT, time, .port = to, .bytes = payload, .size = size});
    return inject_next(run, to, time, payload, size, error);
}

bool orr_run_admit(OrrRun *run, const OrrCrossing *crossing, OrrError *error) {
    run_announce(run,
                 (Call){CALL_ADMIT, .bytes = crossing, .size = sizeof *crossing + crossing->size});
    Event head;
    return check_target(run, crossing->to, crossing->key.time, error) &&
           crossing_arrive(run->model, crossing, &head, error) &&
           add_injection(run, &head, crossing->payload, error);
}

static OrrPort port_of(const Inquiry *command, uint32_t member) {
    return (OrrPort){command->first + member,
                     command->component->handler + 1 + (uint32_t)command->index};
}

static size_t size_of(const Inquiry *command) {
    return command->component->type->events[command->index].size;
}

bool orr_run_command(OrrRun *run, const char *name, const OrrValue *with, OrrTime time,
                     OrrError *error) {
    if (!run_announce_command(run, name, with, time)) return fail_memory(error);
    Inquiry command;
    if (!read_late_command(run->model, &run->injections.payloads, name, with, &command, error))
        return false;
    for (uint32_t i = 0; i < command.count; i++) {
        if (!inject_next(run, port_of(&command, i), time, command.payload, size_of(&command),
                         error))
            return false;
    }
    return true;
}

/* A key counts only the commands to its own group, so that a site which knows nothing of the
 * others' schedules makes the same one. */
static bool inject_scheduled(OrrRun *run, const Inquiry *command, uint32_t *count,
                             OrrError *error) {
    const Group *group = command->component->group;
    for (uint32_t i = 0; i < command->count && !group->remote; i++) {
        Key key = {
            .time = command->time, .sent_at = (*count)++, .count = (uint32_t)group->name_hash};
        if (!inject(run, port_of(command, i), key, command->payload, size_of(command), error))
            return false;
    }
    return true;
}

bool run_inject_commands(OrrRun *run, OrrError *error) {
    const OrrModel *model = run->model;
    if (model->commands.count == 0) return true;
    uint32_t *counts = calloc(model->group_count, sizeof *counts);
    bool ok = counts || fail_memory(error);
    for (size_t i = 0; counts && ok && i < model->commands.count; i++) {
        const Inquiry *command = &model->commands.items[i];
        ok = inject_scheduled(run, command, &counts[command->component->group - model->groups],
                              error);
    }
    free(counts);
    return ok;
}

static const Event *event_at(const Injections *injections, size_t offset) {
    return (const Event *)(const void *)(injections->events.items + offset);
}

OrrTime first_injection(const OrrRun *run) {
    const Injections *injections = &run->injections;
    OrrTime first = ORR_NEVER;
    for (size_t at = injections->admitted; at < injections->events.count;) {
        const Event *event = event_at(injections, at);
        if (event->key.time < first) first = event->key.time;
        at += event_span(event);
    }
    return first;
}

static void hand_to_lane(OrrRun *run, const Event *event) {
    int owner = owner_of(run->placement.owners, event->to.entity);
    if (owner / run->options.workers != run_rank(run)) return;
    Worker *worker = &run->lanes[owner % run->options.workers]->worker;
    pending_push(&worker->pending, worker_copy_event(worker, event));
}

static void admit_new(OrrRun *run) {
    Injections *injections = &run->injections;
    while (has_injections(run)) {
        const Event *event = event_at(injections, injections->admitted);
        injections->admitted += event_span(event);
        hand_to_lane(run, event);
    }
}

/* A file of blocks, each its size and then events. */
static void move_to_file(OrrRun *run) {
    Injections *injections = &run->injections;
    size_t size = injections->events.count;
    if (!injections->older) injections->older = tmpfile();
    if (!injections->older || fwrite(&size, sizeof size, 1, injections->older) != 1 ||
        fwrite(injections->events.items, 1, size, injections->older) != size ||
        fflush(injections->older) != 0)
        run->failure = FAILURE_DISK;
}

void admit_injections(OrrRun *run) {
    Injections *injections = &run->injections;
    admit_new(run);
    if (tuner_may_choose(&run->tuner, ORR_SYNC_BUCKETS)) {
        if (injections->events.count < KEPT_IN_MEMORY) return;
        move_to_file(run);
    }
    injections->admitted = injections->events.count = 0;
}

void admit_injections_again(OrrRun *run) {
    Injections *injections = &run->injections;
    injections->admitted = 0;
    admit_new(run);
    if (!injections->older) return;
    rewind(injections->older);
    /* Each block has been in this array before. */
    for (size_t size; fread(&size, sizeof size, 1, injections->older) == 1; admit_new(run)) {
        injections->admitted = 0;
        injections->events.count = fread(injections->events.items, 1, size, injections->older);
    }
}

void injections_free(Injections *injections) {
    free(injections->events.items);
    region_free(&injections->payloads);
    if (injections->older) fclose(injections->older);
}
