/* Events: sending, cancelling and settling.
 *
 * Events run in the order of (time, priority, step, sender, sender's sequence). One sent with no
 * delay never runs before its cause: its priority is raised to the cause's and its step is one
 * more. Ten million steps in one tick are taken for a loop, and are a model error. */
#ifndef ORRERY_EVENT_H
#define ORRERY_EVENT_H

#include <orrery/context.h>

/* Where an event goes: one event type of one component of one entity. A port is a plain value that
 * may be kept, and sent to other entities as a return address. */
typedef struct OrrPort {
    uint32_t entity;
    uint32_t handler;
} OrrPort;

/* A component that the scenario named in a field: `queue` in the same entity, `plant.dock` in
 * another, `ships.radar` in all `count` members of a group, or `ships[2].radar` in one. */
typedef struct OrrLink {
    uint32_t entity;    /* the first member, or ORR_OWN_ENTITY */
    uint32_t count;     /* 0 if the field was left out */
    uint32_t component; /* the handlers of its events follow this one */
    uint32_t handler;   /* of the event that the field asks for */
} OrrLink;

#define ORR_OWN_ENTITY UINT32_MAX

/* The lower priority runs first within a tick. */
enum { ORR_PRIORITY_FIRST = -128, ORR_PRIORITY_DEFAULT = 0, ORR_PRIORITY_LAST = 126 };

/* The running component's own port for the entry `event` of its type's table of events. */
static inline OrrPort orr_port(const OrrContext *sim, int event) {
    return (OrrPort){sim->entity, sim->component + 1 + (uint32_t)event};
}

ORR_API ORR_NO_RETURN void orr_fail_member(OrrContext *sim, const OrrLink *link, uint32_t member);

/* The port of a link's member, from 0 to link->count - 1. */
static inline OrrPort orr_link_port(OrrContext *sim, const OrrLink *link, uint32_t member) {
    if (__builtin_expect(member >= link->count, 0)) orr_fail_member(sim, link, member);
    uint32_t entity = link->entity == ORR_OWN_ENTITY ? sim->entity : link->entity + member;
    return (OrrPort){entity, link->handler};
}

/* The struct of a linked component of this entity, for direct calls; NULL if it is in another. The
 * pointer stays valid for the whole run. A function called directly still runs as its caller, so it
 * uses ports that its component kept from `start`. */
ORR_API void *orr_link_component(OrrContext *sim, const OrrLink *link);

/* Lets what follows run as another component of this entity, such as a link's `component`: orr_port
 * and error messages then mean that one. Returns the component that was running. */
static inline uint32_t orr_act_as(OrrContext *sim, uint32_t component) {
    uint32_t caller = sim->component;
    sim->component = component;
    return caller;
}

/* Sends a copy of the payload, to arrive after `delay`. To another entity the delay must be at
 * least this entity's lookahead, and the payload must hold no pointers. */
ORR_API void orr_send(OrrContext *sim, OrrPort to, OrrTime delay, const void *payload, size_t size);
ORR_API void orr_send_with_priority(OrrContext *sim, OrrPort to, OrrTime delay, int priority,
                                    const void *payload, size_t size);

/* That lookahead; ORR_NEVER if the entity's types send nothing to other entities. */
ORR_API OrrTime orr_entity_lookahead(const OrrContext *sim);

/* The size of the running event's payload; 0 in a process. */
ORR_API size_t orr_payload_size(const OrrContext *sim);

/* Names an event until it runs or is cancelled. After that, or all zero, it is stale: harmless. */
typedef struct OrrHandle {
    struct OrrTimer *timer;
    uint64_t serial;
} OrrHandle;

/* Like orr_send to a port of this entity, but the event can be cancelled or moved. */
ORR_API OrrHandle orr_schedule(OrrContext *sim, OrrPort to, OrrTime delay, const void *payload,
                               size_t size);
ORR_API OrrHandle orr_schedule_with_priority(OrrContext *sim, OrrPort to, OrrTime delay,
                                             int priority, const void *payload, size_t size);

/* Both return false, and do nothing, if the handle is stale. A moved event keeps its handle and
 * runs `delay` from now, as if it had just been scheduled. */
ORR_API bool orr_cancel(OrrContext *sim, OrrHandle handle);
ORR_API bool orr_reschedule(OrrContext *sim, OrrHandle handle, OrrTime delay);

/* When the event is due; ORR_NEVER if the handle is stale. */
ORR_API OrrTime orr_due(OrrContext *sim, OrrHandle handle);

/* Asks for a call of the handler at `to`, a port of this entity, with no payload, once the entity
 * has nothing more due at this tick. Calls are made in the order of (phase, component name, event);
 * requests that are equal and outstanding together make one call. A call may ask for more, of any
 * phase; an event that it sends to this entity with no delay runs before the next call. These calls
 * are not events: they are neither counted nor in the digest. */
ORR_API void orr_settle(OrrContext *sim, OrrPort to, uint32_t phase);

#endif
