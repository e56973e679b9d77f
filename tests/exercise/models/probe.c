/* Reports at an interval where its own platform is, or with a `range` what it has proxies of. */
#include "probe.h"

#include <orrery/mission.h>
#include <orrery/orrery.h>

#include <stdio.h>

typedef struct Probe {
    OrrTime every;
    double range;
    OrrLink link;
    OrrPlatform *platform;
    OrrSubscription nearby;
} Probe;

static void report(OrrContext *sim, const Probe *probe, const OrrObject *object, OrrMotion motion,
                   uint64_t id) {
    const OrrPlatformAttributes *attributes = probe->platform->attributes;
    double now = orr_to_seconds(sim, orr_now(sim));
    Sighting seen = {now, orr_motion_at(motion, now),
                     .damage = orr_get_integer(sim, object, attributes->damage)};
    orr_object_name(sim, id, seen.name, sizeof seen.name);
    snprintf(seen.class_name, sizeof seen.class_name, "%s", object->object_class->name);
    snprintf(seen.side, sizeof seen.side, "%s", orr_get_text(sim, object, attributes->side));
    snprintf(seen.marking, sizeof seen.marking, "%s",
             orr_get_text(sim, object, orr_find_attribute(object->object_class, "marking")));
    orr_emit(sim, "probe", &seen, sizeof seen);
}

static void look(OrrContext *sim, const Probe *probe, const void *nothing) {
    (void)nothing;
    const OrrProxies *own = probe->platform->proxies;
    if (probe->range == 0)
        report(sim, probe, orr_own_object(own), orr_own_motion(sim, own), sim->entity);
    for (const OrrProxy *proxy = NULL; (proxy = orr_next_proxy(&probe->nearby, proxy));)
        report(sim, probe, &proxy->object, proxy->motion, orr_proxy_id(proxy));
    orr_send(sim, orr_port(sim, 0), probe->every, NULL, 0);
}

static void start(OrrContext *sim, Probe *probe) {
    probe->platform = orr_platform(sim, &probe->link);
    if (probe->range > 0) orr_subscribe(sim, probe->platform->proxies, &probe->nearby, probe);
    orr_send(sim, orr_port(sim, 0), probe->every, NULL, 0);
}

static bool prepare(OrrSetup *setup, Probe *probe) {
    probe->link = orr_sibling_of_type(setup, &orr_platform_type);
    probe->nearby = (OrrSubscription){orr_find_class(setup, ORR_AT(*probe), ORR_ROOT_CLASS),
                                      probe->range > 1e8 ? INFINITY : probe->range};
    return probe->range == 0 || orr_prepare_subscription(setup, &probe->nearby);
}

static const OrrComponentType probe_type = {
    .name = "probe",
    .size = sizeof(Probe),
    .fields = ORR_FIELDS({ORR_FIELD(Probe, every), .unit = ORR_TICKS, .required = true},
                         {ORR_FIELD(Probe, range), .unit = "m"}),
    .events = ORR_EVENTS(ORR_EVENT(look, 0)),
    .prepare = ORR_PREPARE(prepare),
    .companion = &orr_platform_type,
    .lookahead = orr_sends_nothing,
    .start = ORR_START(start),
};
ORR_EXPORT_TYPES(&probe_type);
