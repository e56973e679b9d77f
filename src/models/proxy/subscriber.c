/* Holding proxies for as long as they are granted. */
#include "models/proxy/objects.h"
#include "models/proxy/proxies.h"

#include <string.h>

struct Held {
    OrrProxy proxy;
    Stake *stake;
    OrrTime until;   /* the last tick of its life */
    OrrTime granted; /* until when the publisher may go on sending */
    OrrHandle expiry;
    uint32_t serial;
    uint32_t publisher; /* its `proxies` */
    uint32_t guest;
};

static void call(OrrContext *sim, Held *held, OrrProxyHandler *handler) {
    if (!handler) return;
    uint32_t caller = orr_act_as(sim, held->stake->component);
    handler(sim, held->stake->self, &held->proxy);
    orr_act_as(sim, caller);
}

static void set_end(OrrContext *sim, const OrrProxies *proxies, Held *held, OrrTime until) {
    if (until == held->until) return;
    held->until = until;
    orr_cancel(sim, held->expiry);
    if (until == ORR_NEVER) return;
    OrrPort port = port_of(sim->entity, proxies->component, EXPIRE);
    held->expiry = orr_schedule_with_priority(sim, port, later(until + 1 - orr_now(sim), 0),
                                              ORR_PRIORITY_FIRST, &held, sizeof held);
}

static void send_release(OrrContext *sim, const OrrProxies *proxies, OrrPort publisher,
                         Release released, OrrTime granted) {
    OrrTime delay = proxies->directory->delay;
    if (granted > orr_now(sim) + 2 * delay) post(sim, publisher, delay, &released, sizeof released);
}

static void drop(OrrContext *sim, OrrProxies *proxies, Held *held) {
    index_remove(&held->stake->proxies, &held->proxy.indexed);
    orr_change_level(sim, &proxies->held, -1);
    orr_cancel(sim, held->expiry);
    send_release(sim, proxies, port_of(held->proxy.owner.entity, held->publisher, RELEASE),
                 (Release){sim->entity, held->stake->number, held->serial, held->guest},
                 held->granted);
    call(sim, held, held->stake->subscription->remove);
    orr_free(sim, held->proxy.object.bytes);
    orr_free(sim, held);
}

void expire_proxy(OrrContext *sim, OrrProxies *proxies, Held *const *held) {
    drop(sim, proxies, *held);
}

static size_t size_of_values(const OrrContext *sim) {
    size_t size = orr_payload_size(sim);
    return size > sizeof(Notice) ? size - sizeof(Notice) : 0;
}

static void discover(OrrContext *sim, OrrProxies *proxies, Stake *stake, const Notice *notice,
                     OrrTime until) {
    Held *held = orr_allocate(sim, sizeof *held);
    OrrProxy *proxy = &held->proxy;
    size_t size = size_of_values(sim);
    proxy->object = (OrrObject){&proxies->directory->classes[notice->object_class].head,
                                memcpy(orr_allocate(sim, size), notice + 1, size), size};
    object_forget_changes(&proxy->object);
    proxy->motion = orr_get_motion(sim, &proxy->object, motion_attribute(proxies->directory));
    proxy->owner = notice->owner;
    held->stake = stake;
    held->granted = notice->until;
    held->serial = notice->serial;
    held->publisher = notice->component;
    held->guest = notice->guest;
    index_add(sim, &stake->proxies, &proxy->indexed, notice->id);
    set_end(sim, proxies, held, until);
    orr_change_level(sim, &proxies->held, 1);
    orr_count(sim, &proxies->discoveries, 1);
    call(sim, held, stake->subscription->discover);
}

static void reflect(OrrContext *sim, OrrProxies *proxies, Held *held, const Notice *notice) {
    OrrProxy *proxy = &held->proxy;
    if (!object_merge(sim, &proxy->object, (const unsigned char *)(notice + 1),
                      size_of_values(sim)))
        return;
    proxy->motion = orr_get_motion(sim, &proxy->object, motion_attribute(proxies->directory));
    orr_count(sim, &proxies->reflections, 1);
    call(sim, held, held->stake->subscription->reflect);
    object_forget_changes(&proxy->object);
}

/* The stake may have served another subscription when the grant was sent. */
static bool is_wanted(const OrrProxies *proxies, const Stake *stake, const Notice *notice) {
    return stake && stake->subscription &&
           orr_is_a(&proxies->directory->classes[notice->object_class].head,
                    stake->subscription->object_class);
}

static void take_grant(OrrContext *sim, OrrProxies *proxies, Stake *stake, Held *held,
                       const Notice *notice) {
    OrrTime until = notice->until;
    if (stake && stake->level != ANYWHERE && notice->revision != proxies->revision)
        until = earlier(until, handover(proxies));
    if (held) {
        held->granted = later(held->granted, notice->until);
        held->serial = notice->serial;
        set_end(sim, proxies, held, later(held->until, until));
        reflect(sim, proxies, held, notice);
    } else if (until >= orr_now(sim) && is_wanted(proxies, stake, notice)) {
        discover(sim, proxies, stake, notice, until);
    } else {
        send_release(sim, proxies, port_of(notice->owner.entity, notice->component, RELEASE),
                     (Release){sim->entity, notice->stake, notice->serial, notice->guest},
                     notice->until);
    }
}

void take_notice(OrrContext *sim, OrrProxies *proxies, const Notice *notice) {
    Stake *stake = find_stake(proxies, notice->stake);
    Held *held = stake ? (Held *)index_find(&stake->proxies, notice->id) : NULL;
    if (notice->kind == NOTICE_GRANT) {
        take_grant(sim, proxies, stake, held, notice);
    } else if (held && notice->kind == NOTICE_CHANGE) {
        held->granted = notice->until;
        set_end(sim, proxies, held, earlier(held->until, notice->until));
        reflect(sim, proxies, held, notice);
    } else if (held) {
        held->granted = 0;
        drop(sim, proxies, held);
    }
}

void shorten_proxies(OrrContext *sim, OrrProxies *proxies) {
    for (const Stake *stake = proxies->stakes; stake; stake = stake->next) {
        if (stake->level == ANYWHERE) continue;
        for (OrrIndexed *next = stake->proxies.first; next; next = next->next) {
            Held *held = (Held *)next;
            set_end(sim, proxies, held, earlier(held->until, handover(proxies)));
        }
    }
}

void orr_subscribe(OrrContext *sim, OrrProxies *proxies, OrrSubscription *subscription,
                   void *self) {
    if (subscription->stake) return;
    const Directory *directory = proxies->directory;
    const Class *wanted = (const Class *)subscription->object_class;
    uint32_t level = level_for(directory, subscription->range);
    if (!wanted || level == directory->level_count || !(wanted->levels >> level & 1))
        orr_fail(sim, "subscribed to a class or a range that was not declared; call "
                      "orr_prepare_subscription in `prepare`");
    Stake *stake = subscription->stake = free_stake(sim, proxies, level);
    stake->subscription = subscription;
    stake->range = level == ANYWHERE ? 0 : (float)subscription->range;
    stake->self = self;
    stake->component = sim->component;
    stake->stale = true;
    ask_for_flush(sim, proxies);
}

void orr_unsubscribe(OrrContext *sim, OrrProxies *proxies, OrrSubscription *subscription) {
    Stake *stake = subscription->stake;
    if (!stake) return;
    while (stake->proxies.first) drop(sim, proxies, (Held *)stake->proxies.first);
    subscription->stake = NULL;
    stake->subscription = NULL;
    stake->stale = true;
    ask_for_flush(sim, proxies);
}

OrrProxy *orr_next_proxy(const OrrSubscription *subscription, const OrrProxy *previous) {
    if (previous) return (OrrProxy *)previous->indexed.next;
    return subscription->stake ? (OrrProxy *)subscription->stake->proxies.first : NULL;
}

OrrProxy *orr_find_proxy(const OrrSubscription *subscription, uint64_t id) {
    const Stake *stake = subscription->stake;
    return stake ? (OrrProxy *)index_find(&stake->proxies, id) : NULL;
}
