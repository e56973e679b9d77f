/* Sending an object to those who have been introduced to it. */
#include "models/proxy/guests.h"
#include "models/proxy/objects.h"

#include <string.h>

typedef struct Lease {
    OrrIndexed indexed;
    Party subscriber;
    OrrTime until;
    uint32_t serial;
    uint32_t level;
} Lease;

/* Room for a notice and its values, on the stack if they are few. */
typedef struct Draft {
    Notice *notice;
    union {
        Notice head;
        unsigned char bytes[1024];
    } local;
} Draft;

static unsigned char *open_draft(OrrContext *sim, Draft *draft, size_t values) {
    size_t size = sizeof(Notice) + values;
    draft->notice = size <= sizeof draft->local ? &draft->local.head : orr_allocate(sim, size);
    return (unsigned char *)draft->notice + sizeof(Notice);
}

static void close_draft(OrrContext *sim, const Draft *draft) {
    if (draft->notice != &draft->local.head) orr_free(sim, draft->notice);
}

static uint64_t lease_key(uint32_t entity, uint32_t stake) {
    return (uint64_t)entity << 32 | stake;
}

/* The caller has filled in the notice's kind and end. */
static void send_notice(OrrContext *sim, const OrrProxies *proxies, const Lease *lease,
                        Notice *notice, size_t values) {
    const Party *to = &lease->subscriber;
    notice->id = proxies->id;
    notice->guest = proxies->guest & LAST_GUEST;
    notice->owner = proxies->owner;
    notice->component = proxies->component;
    notice->object_class = proxies->object.object_class->number;
    notice->stake = to->stake;
    notice->revision = to->revision;
    notice->serial = lease->serial;
    post(sim, port_of(to->entity, to->component, NOTIFY), proxies->directory->delay, notice,
         sizeof *notice + values);
}

static void end_lease(OrrContext *sim, OrrProxies *proxies, Lease *lease) {
    index_remove(&proxies->leases, &lease->indexed);
    orr_free(sim, lease);
}

/* Whether the proxy will be gone before a notice could reach it. */
static bool has_run_out(const OrrContext *sim, const OrrProxies *proxies, const Lease *lease) {
    return lease->until < orr_now(sim) + proxies->directory->delay;
}

/* Looks at the oldest leases and sends those that last to the back, so that the ones that have run
 * out stay a bounded share. */
static void weed(OrrContext *sim, OrrProxies *proxies) {
    for (int looked = 0; looked < 2 && proxies->leases.first; looked++) {
        Lease *lease = (Lease *)proxies->leases.first;
        if (has_run_out(sim, proxies, lease)) {
            end_lease(sim, proxies, lease);
        } else {
            index_remove(&proxies->leases, &lease->indexed);
            index_add(sim, &proxies->leases, &lease->indexed, lease->indexed.key);
        }
    }
}

static Lease *take_lease(OrrContext *sim, OrrProxies *proxies, const Party *subscriber) {
    uint64_t key = lease_key(subscriber->entity, subscriber->stake);
    Lease *lease = (Lease *)index_find(&proxies->leases, key);
    if (lease) return lease;
    weed(sim, proxies);
    lease = orr_allocate(sim, sizeof *lease);
    index_add(sim, &proxies->leases, &lease->indexed, key);
    return lease;
}

void take_introduction(OrrContext *sim, OrrProxies *proxies, const Introduction *introduction) {
    if (introduction->guest) proxies = find_guest(proxies, introduction->guest);
    if (!proxies) return;
    OrrTime until = introduction->until;
    if (introduction->level != ANYWHERE && introduction->revision != proxies->revision)
        until = earlier(until, handover(proxies));
    if (!proxies->published || until < orr_now(sim) + proxies->directory->delay) return;
    Lease *lease = take_lease(sim, proxies, &introduction->subscriber);
    lease->subscriber = introduction->subscriber;
    lease->until = later(lease->until, until);
    lease->serial = ++proxies->grant_count;
    lease->level = introduction->level;

    Draft draft;
    const OrrObject *object = &proxies->object;
    unsigned char *values = open_draft(sim, &draft, object->size);
    if (object->size) memcpy(values, object->bytes, object->size);
    *draft.notice = (Notice){until, .kind = NOTICE_GRANT};
    send_notice(sim, proxies, lease, draft.notice, object->size);
    close_draft(sim, &draft);
}

void take_release(OrrContext *sim, OrrProxies *proxies, const Release *released) {
    if (released->guest) proxies = find_guest(proxies, released->guest);
    if (!proxies) return;
    Lease *lease =
        (Lease *)index_find(&proxies->leases, lease_key(released->entity, released->stake));
    if (lease && lease->serial == released->serial) end_lease(sim, proxies, lease);
}

void announce_changes(OrrContext *sim, OrrProxies *proxies, bool moved) {
    Draft draft;
    unsigned char *values = open_draft(sim, &draft, proxies->object.size);
    size_t size = object_copy_changes(&proxies->object, values);
    for (OrrIndexed *next = size ? proxies->leases.first : NULL; next;) {
        Lease *lease = (Lease *)next;
        next = next->next;
        if (has_run_out(sim, proxies, lease)) {
            end_lease(sim, proxies, lease);
            continue;
        }
        if (moved && lease->level != ANYWHERE)
            lease->until = earlier(lease->until, handover(proxies));
        *draft.notice = (Notice){lease->until, .kind = NOTICE_CHANGE};
        send_notice(sim, proxies, lease, draft.notice, size);
    }
    close_draft(sim, &draft);
    object_forget_changes(&proxies->object);
}

void orr_publish(OrrContext *sim, OrrProxies *proxies, OrrPort owner) {
    if (!proxies->has_object)
        orr_fail(sim, "published an object of no class; call orr_prepare_object in `prepare`");
    if (proxies->published) return;
    proxies->owner = (OrrPort){sim->entity, owner.handler};
    if (!proxies->guest) proxies->id = sim->entity;
    proxies->published = true;
    /* After an end in the same tick the roles are as they were, but the proxies are gone. */
    for (Stake *stake = proxies->stakes; stake; stake = stake->next)
        stake->stale |= stake->publishes;
    ask_for_flush(sim, proxies);
}

void orr_unpublish(OrrContext *sim, OrrProxies *proxies) {
    proxies->published = false;
    while (proxies->leases.first) {
        Lease *lease = (Lease *)proxies->leases.first;
        if (!has_run_out(sim, proxies, lease))
            send_notice(sim, proxies, lease, &(Notice){.kind = NOTICE_END}, 0);
        end_lease(sim, proxies, lease);
    }
    ask_for_flush(sim, proxies);
}
