/* Answering a query. */
#include "kernel/worker.h"

#include <orrery/inquiry.h>
#include <orrery/table.h>

#include <math.h>

struct OrrAnswer {
    OrrContext *sim;
    const char *query;
};

void orr_answer(OrrAnswer *answer, const char *name, double value, const char *unit) {
    orr_add_row(answer->sim, &orr_answer_table, &(OrrAnswerRow){answer->query, name, value, unit});
}

void orr_answer_text(OrrAnswer *answer, const char *name, const char *text) {
    orr_add_row(answer->sim, &orr_answer_table,
                &(OrrAnswerRow){answer->query, name, NAN, NULL, text});
}

static void answer_member(Worker *worker, const Inquiry *inquiry, uint32_t number) {
    const Component *component = inquiry->component;
    const OrrQueryType *query = &component->type->queries[inquiry->index];
    Event cause = {.key = {.time = worker->sim.now, .sender = number}};
    worker->event = &cause;
    worker->entity = world_entity(worker->world, component->group, number);
    worker->sim.entity = number;
    worker->sim.component = component->handler;
    OrrAnswer answer = {&worker->sim, query->name};
    if (worker->entity->absence == PRESENT) {
        query->answer(&worker->sim, (unsigned char *)worker->entity + component->offset, &answer);
    } else if (inquiry->count == 1) {
        const char *absent = component->group->remote ? "at another site" : "not created";
        orr_answer_text(&answer, "entity",
                        worker->entity->absence == ABSENT_REMOVED ? "removed" : absent);
    }
    worker->event = NULL;
}

void worker_answer(Worker *worker, const Inquiry *query, OrrTime time) {
    const World *world = worker->world;
    uint32_t end = query->first + query->count;
    if (end > world->end) end = world->end;
    worker_set_route(worker, NULL);
    worker->sim.now = time;
    for (uint32_t number = query->first > world->first ? query->first : world->first; number < end;
         number++) {
        answer_member(worker, query, number);
    }
}
