/* Events from outside the model. They wait here until the next stint admits them. */
#include "base/fail.h"
#include "sync/engine.h"

static bool check_injection(const OrrRun *run, OrrPort to, OrrTime time, size_t size,
                            OrrError *error) {
    const OrrModel *model = run->model;
    const Handler *handler =
        to.handler < model->handler_count ? &model->handlers[to.handler] : NULL;
    OrrPlace nowhere = {0};
    if (!handler || !handler->run || to.entity - handler->first >= handler->count) {
        return orr_error_set(
            error, ORR_ERROR_INPUT, nowhere,
            "cannot inject at something that is not a port; see orr_model_find_port");
    }
    if (size > PAYLOAD_LIMIT || !handler_takes(handler, size)) {
        return orr_error_set(error, ORR_ERROR_INPUT, nowhere,
                             "cannot inject %zu bytes at this event of %s; see its type's table",
                             size, handler->component->name);
    }
    if (time <= run->time || time == ORR_NEVER) {
        OrrContext clock = context_for(model);
        return orr_error_set(
            error, ORR_ERROR_INPUT, nowhere,
            "cannot inject an event at %s; it must be later than the committed time, %s",
            time_text(&clock, time).text, time_text(&clock, run->time).text);
    }
    return true;
}

bool orr_run_inject(OrrRun *run, OrrPort to, OrrTime time, const void *payload, size_t size,
                    OrrError *error) {
    if (!check_injection(run, to, time, size, error)) return false;
    /* The outside world is the sender with identity 0. */
    Event head = {
        .key = {.time = time,
                .sent_at = (OrrTime)run->injected,
                .order = ORDER_OF(ORR_PRIORITY_DEFAULT)},
        .to = to,
        .size = (uint32_t)size,
        .large = size > SMALL_PAYLOAD,
        .kind = run->model->handlers[to.handler].process ? EVENT_TELL : EVENT_PLAIN,
    };
    if (!ARRAY_RESERVE(&run->injections, event_span(&head))) return fail_memory(error);
    unsigned char *bytes = run->injections.items + run->injections.count;
    memcpy(bytes, &head, sizeof head);
    if (size) memcpy(bytes + sizeof head, payload, size);
    run->injections.count += event_span(&head);
    run->injected++;
    return true;
}

bool run_inject_commands(OrrRun *run, OrrError *error) {
    const Inquiries *commands = &run->model->commands;
    for (size_t i = 0; i < commands->count; i++) {
        const Inquiry *command = &commands->items[i];
        OrrPort to = {command->first, command->component->handler + 1 + (uint32_t)command->index};
        size_t size = command->component->type->events[command->index].size;
        for (; to.entity < command->first + command->count; to.entity++) {
            if (!orr_run_inject(run, to, command->time, command->payload, size, error))
                return false;
        }
    }
    return true;
}
