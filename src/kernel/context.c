/* What a handler can ask about itself, and how it ends the run. */
#include "base/format.h"
#include "base/hash.h"
#include "kernel/worker.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>

static const Component *running_component(const OrrContext *sim) {
    return ((const Worker *)sim)->handlers[sim->component].component;
}

uint32_t orr_entity_index(const OrrContext *sim) {
    return sim->entity - running_component(sim)->group->first;
}

uint32_t orr_entity_count(const OrrContext *sim) { return running_component(sim)->group->count; }

OrrTime orr_entity_lookahead(const OrrContext *sim) {
    return running_component(sim)->group->lookahead;
}

const char *orr_component_name(const OrrContext *sim, char *buffer, size_t size) {
    const Component *component = running_component(sim);
    return world_name(component->group, sim->entity, component, buffer, size);
}

const char *orr_entity_name(const OrrContext *sim, uint32_t entity, char *buffer, size_t size) {
    const OrrModel *model = ((const Worker *)sim)->world->model;
    return world_name(world_group(model, entity), entity, NULL, buffer, size);
}

OrrStream orr_stream(OrrContext *sim, const char *name) {
    Worker *worker = worker_of(sim);
    worker->entity->has_stream = true;
    uint64_t full_name = hash_pair(running_component(sim)->name_hash, hash_text(name));
    return world_stream(worker->world, worker->entity, full_name);
}

size_t orr_payload_size(const OrrContext *sim) {
    const Worker *worker = (const Worker *)sim;
    if (worker->frame) return 0;
    if (worker->event->kind == EVENT_TIMER) return worker->timer_size;
    uint8_t kind = worker->event->kind;
    return kind == EVENT_PLAIN || kind == EVENT_CREATE ? worker->event->size : 0;
}

void *orr_link_component(OrrContext *sim, const OrrLink *link) {
    Worker *worker = worker_of(sim);
    bool own = link->entity == ORR_OWN_ENTITY || link->entity == sim->entity;
    if (link->count != 1 || !own) return NULL;
    return (unsigned char *)worker->entity + worker->handlers[link->component].offset;
}

TimeText time_text(const OrrContext *sim, OrrTime time) {
    TimeText result;
    snprintf(result.text, sizeof result.text, "%.18Lg s",
             (long double)time / sim->ticks_per_second);
    return result;
}

/* The running event's halt, which it makes if need be. */
static Halt *add_halt(Worker *worker) {
    const Key *key = &worker->event->key;
    Halt **link = &worker->halts;
    while (*link && key_less(&(*link)->key, key)) link = &(*link)->next;
    worker->countdown = 0;
    worker->certain_until = -1;
    if (*link && key_equal(&(*link)->key, key)) return *link;
    Halt *halt = pool_allocate(&worker->pool, sizeof *halt);
    *halt = (Halt){.key = *key, .next = *link};
    *link = halt;
    return halt;
}

void orr_stop(OrrContext *sim) { add_halt(worker_of(sim)); }

void orr_fail(OrrContext *sim, const char *format, ...) {
    Worker *worker = worker_of(sim);
    char what[sizeof((OrrError *)0)->message];
    va_list arguments;
    va_start(arguments, format);
    format_list(what, sizeof what, format, arguments);
    va_end(arguments);
    char name[256];
    orr_error_set(&add_halt(worker)->error, ORR_ERROR_MODEL, running_component(sim)->place,
                  "%s at %s: %s", orr_component_name(sim, name, sizeof name),
                  time_text(sim, sim->now).text, what);
    worker_leave_process(worker);
    worker->wants_settling = false;
    longjmp(worker->on_error, 1);
}

void orr_fail_duration(OrrContext *sim, double seconds) {
    if (isnan(seconds)) orr_fail(sim, "a duration is not a number (NaN); it must be 0 or more");
    if (seconds < 0) {
        orr_fail(sim, "a duration of %g s points into the past; it must be 0 or more", seconds);
    }
    orr_fail(sim,
             "a duration of %g s overflows the clock, which ends at %s; set a coarser resolution",
             seconds, time_text(sim, ORR_NEVER).text);
}

void orr_fail_member(OrrContext *sim, const OrrLink *link, uint32_t member) {
    if (link->count == 0)
        orr_fail(sim, "used a link that the scenario leaves out; give it a target");
    orr_fail(sim, "used member %u of a link; its members are 0 to %u", member, link->count - 1);
}

OrrTime orr_sends_nothing(const void *self) {
    (void)self;
    return ORR_NEVER;
}
