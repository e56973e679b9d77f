/* A link of a user's own: it makes up a buoy each second, and prints what becomes of them. */
#include <orrery/orrery.h>
#include <orrery/outside.h>

typedef struct Buoys {
    OrrLink link;
    OrrOutside *outside;
    const OrrClass *root;
    uint64_t made;
} Buoys;

static void make(OrrContext *sim, Buoys *buoys, const void *nothing) {
    (void)nothing;
    OrrOutsider *buoy = orr_add_outsider(sim, buoys->outside, ++buoys->made, buoys->root);
    if (buoys->made < 3) orr_send(sim, orr_port(sim, 0), orr_seconds(sim, 1), NULL, 0);
    if (!buoy) return;
    OrrKinematics state = {orr_geocentric((OrrGeodetic){0, 0.01 * ORR_DEGREE * (double)buoy->key})};
    orr_reckon_outsider(sim, buoy, state, (OrrVector){0});
    orr_keep_outsider(sim, buoy, orr_seconds(sim, 10));
    *(OrrTime *)buoy->user = orr_now(sim);
}

static void expired(OrrContext *sim, void *self, OrrOutsider *buoy) {
    (void)self;
    orr_print(sim, "%d lasted %g s.", (int)buoy->key,
              orr_to_seconds(sim, orr_now(sim) - *(OrrTime *)buoy->user));
}

static void hit(OrrContext *sim, void *self, OrrOutsider *buoy, const OrrDetonation *blast) {
    (void)self;
    char name[32];
    orr_print(sim, "%s sank.", orr_object_name(sim, blast->target, name, sizeof name));
    orr_remove_outsider(sim, buoy);
}

static void start(OrrContext *sim, Buoys *buoys) {
    buoys->outside = orr_outside(sim, &buoys->link, buoys);
    make(sim, buoys, NULL);
}

static bool prepare(OrrSetup *setup, Buoys *buoys) {
    buoys->root = orr_find_class(setup, ORR_AT(*buoys), ORR_ROOT_CLASS);
    return orr_prepare_outside(setup, &(OrrOutsideSpec){"ais", 2, sizeof(OrrTime), expired, hit},
                               &buoys->link);
}

static const OrrComponentType buoys_type = {
    .name = "buoys",
    .size = sizeof(Buoys),
    .events = ORR_EVENTS(ORR_EVENT(make, 0)),
    .prepare = ORR_PREPARE(prepare),
    .companion = &orr_outside_type,
    .lookahead = orr_sends_nothing,
    .start = ORR_START(start),
};
ORR_EXPORT_TYPES(&buoys_type);
