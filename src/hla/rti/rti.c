/* Sessions, and the way of a call to its service. */
#include "hla/rti/management.h"
#include "hla/rti/parts.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

static void enter_services(Rti *rti) {
    static const Service *const tables[] = {
        connection_services, execution_services,   membership_services, synchronization_services,
        save_services,       declaration_services, directed_services,   name_services,
        object_services,     send_services,        manner_services,     ownership_services,
        time_services,       retraction_services,  region_services,     distribution_services,
        support_services,    switch_services};
    for (size_t i = 0; i < COUNT_OF(tables); i++) {
        for (const Service *service = tables[i]; service->serve; service++) {
            rti->handlers[service->first] = service->serve;
            for (HlaCall call = service->first; call <= service->last; call++)
                rti->handlers[call] = service->serve;
        }
    }
}

Rti *rti_create(const RtiOptions *options) {
    Rti *rti = calloc(1, sizeof *rti);
    if (!rti) return NULL;
    rti->options = *options;
    if (!options->save_folder) rti->options.save_folder = "orrery-saves";
    if (!options->max_waiting_bytes) rti->options.max_waiting_bytes = 256 << 20;
    if (!options->max_executions) rti->options.max_executions = 256;
    rti->due = INFINITY;
    enter_services(rti);
    return rti;
}

void rti_destroy(Rti *rti) {
    if (!rti) return;
    while (rti->executions.count) execution_destroy(rti->executions.items[0]);
    EACH_OF(session, &rti->sessions) free(session);
    void *blocks[] = {rti->executions.items, rti->sessions.items, rti->texts.items,
                      rti->frame.items,      rti->argument.items, rti->values.items,
                      rti->regions.items,    rti->report.items,   rti->file.items};
    for (size_t i = 0; i < COUNT_OF(blocks); i++) free(blocks[i]);
    free(rti);
}

RtiSession *rti_open(Rti *rti, Outbox *outbox, void *owner) {
    RtiSession *session = ARRAY_RESERVE(&rti->sessions, 1) ? malloc(sizeof *session) : NULL;
    if (!session) return NULL;
    *session = (RtiSession){rti, outbox, owner, .place = rti->sessions.count};
    rti->sessions.items[rti->sessions.count++] = session;
    return session;
}

void rti_set_host(RtiSession *session, const char *host) {
    snprintf(session->host, sizeof session->host, "%s", host);
}

void *rti_next_written(Rti *rti) {
    RtiSession *session = rti->written;
    if (!session) return NULL;
    rti->written = session->next_written;
    session->written = false;
    return session->owner;
}

/* Memory has run out half-way through something. The sessions concerned are made to fail, so that
 * their transports close them, and the execution is freed. */
static void give_up(Rti *rti) {
    Execution *execution = rti->current;
    EACH_OF(session, &rti->sessions) {
        bool member = session->federate && session->federate->execution == execution;
        if (!member && !session->call) continue;
        if (member) session->federate = NULL;
        session->call = NULL;
        session->outbox->frames.failed = true;
        session_wrote(session);
    }
    if (!execution) return;
    if (execution->name.text) rti_log(execution, "ended, because memory ran out");
    execution_destroy(execution);
}

/* What a change may have set off is done when the change is whole. */
static void follow_up(Execution *execution) {
    if (!execution) return;
    if (execution->restored) execution = save_finish_restore(execution);
    do {
        if (execution->waiters.count) advance_settle(execution);
        if (execution->has_news) mom_flush(execution);
    } while (execution->swamped && federate_expel_swamped(execution));
}

/* A manager may act for a federate during a save or restore, as it must to complete one for it. */
static bool is_exempt(const Call *call) {
    return call->number == CALL_SEND_INTERACTION &&
           mom_is_service(call->execution, handle_argument(call, 0));
}

bool call_serve(Call *call) {
    HlaNeeds needs = hla_calls[call->number].needs;
    if (needs >= HLA_NEEDS_CONNECTED && !call->session->connected)
        return REFUSE(call, HLA_NOT_CONNECTED, "connect first");
    if (needs >= HLA_NEEDS_JOINED && !call->federate)
        return REFUSE(call, HLA_FEDERATE_NOT_EXECUTION_MEMBER, "join a federation execution first");
    if (needs == HLA_NEEDS_ACTIVE && call->execution->phase != RUNNING && !is_exempt(call))
        return need_running(call, call->execution);
    return call->rti->handlers[call->number](call);
}

static __attribute__((noinline)) void serve(RtiSession *session, uint32_t sequence, Span request) {
    Rti *rti = session->rti;
    Federate *federate = session->federate;
    Call call = {rti, session, federate ? federate->execution : NULL, federate,
                 .sequence = sequence};
    rti->current = call.execution;
    session->call = &call;
    if (call_read(&call, request))
        call_serve(&call);
    else
        call_refuse(&call, HLA_RTI_INTERNAL_ERROR, "the request is malformed");
    call_answer(&call, (Value){0});
    session->call = NULL;
    follow_up(rti->current);
}

void rti_call(RtiSession *session, uint32_t sequence, Span request) {
    if (setjmp(session->rti->escape))
        give_up(session->rti);
    else
        serve(session, sequence, request);
}

static void lose(RtiSession *session, const char *reason, bool tell) {
    Rti *rti = session->rti;
    rti->current = session->federate ? session->federate->execution : NULL;
    if (setjmp(rti->escape)) {
        give_up(rti);
        return;
    }
    if (tell) call_back(session, CALLBACK_CONNECTION_LOST, (Value[]){of_text(reason)});
    if (session->federate) federate_lose(session->federate, reason);
    follow_up(rti->current);
}

void rti_close(RtiSession *session, const char *reason, bool tell) {
    lose(session, reason, tell);
    Rti *rti = session->rti;
    for (RtiSession **link = &rti->written; session->written; link = &(*link)->next_written) {
        if (*link != session) continue;
        *link = session->next_written;
        break;
    }
    RtiSession *last = rti->sessions.items[--rti->sessions.count];
    rti->sessions.items[session->place] = last;
    last->place = session->place;
    free(session);
}

void rti_tick(Rti *rti, double now) {
    rti->now = now;
    if (now < rti->due) return;
    if (setjmp(rti->escape)) give_up(rti);
    rti->due = INFINITY;
    EACH_OF(execution, &rti->executions) {
        rti->current = execution;
        rti->due = fmin(rti->due, mom_tick(execution));
        follow_up(execution);
    }
}

double rti_next_due(const Rti *rti) { return rti->due; }
