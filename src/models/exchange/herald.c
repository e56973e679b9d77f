/* The component that tells the federation of its platform's shots and emissions. */
#include "models/exchange/bridge.h"

#include <orrery/effect.h>

enum { NAME_SIZE = 256, MUNITION = 2, HIGH_EXPLOSIVE = 1000, CONTACT = 1000, LARGEST_PDU = 1400 };

typedef struct Herald {
    OrrLink link;
    OrrPlatform *platform;
    const SharedClass *classes;
    OrrAntennas antennas;
} Herald;

enum { RADIATE };

/* A munition is fired once, so its number will do for the event's. */
static OrrDisPdu plain_shot(const OrrContext *sim) {
    OrrDisPdu pdu =
        orr_dis_pdu(&(OrrDisSimulation){0}, ORR_DIS_FIRE, orr_to_seconds(sim, orr_now(sim)));
    pdu.fire = (OrrDisFire){.event.event = (uint16_t)(sim->entity % UINT16_MAX + 1),
                            .munition_type = {MUNITION},
                            .burst = {HIGH_EXPLOSIVE, CONTACT, 1}};
    return pdu;
}

static const OrrClass *class_of(const Herald *herald) {
    return orr_own_object(herald->platform->proxies)->object_class;
}

static void emit(OrrContext *sim, const Herald *herald, uint64_t kind, OrrBytes body) {
    char name[NAME_SIZE];
    Notice head = {kind, sim->entity, class_of(herald)->name,
                   orr_object_name(sim, sim->entity, name, sizeof name)};
    size_t size = notice_head_size(&head);
    unsigned char *notice = orr_allocate(sim, size + body.size);
    notice_store_head(notice, &head);
    memcpy(notice + size, body.data, body.size);
    orr_emit(sim, HERALD_CHANNEL, notice, size + body.size);
    orr_free(sim, notice);
}

static void tell(OrrContext *sim, const Herald *herald, const ShotNotice *shot) {
    unsigned char body[SHOT_NOTICE_MOST];
    emit(sim, herald, NOTICE_SHOT,
         (OrrBytes){body, (size_t)(notice_store_shot(body, shot) - body)});
}

static void tell_of_launch(OrrContext *sim, const Herald *herald, const OrrFire *fire) {
    tell(sim, herald,
         &(ShotNotice){fire->shooter, fire->target,
                       orr_complete_fire(sim, herald->platform, plain_shot(sim), fire)});
}

static void tell_of_burst(OrrContext *sim, const Herald *herald, const OrrDetonation *blast) {
    tell(sim, herald,
         &(ShotNotice){blast->shooter, blast->target,
                       orr_complete_detonation(sim, herald->platform, plain_shot(sim), blast)});
}

static void radiate(OrrContext *sim, const Herald *herald, const void *nothing) {
    (void)nothing;
    const SharedClass *shared = &herald->classes[class_of(herald)->number];
    if (!shared->publishes || !shared->written->as) return;
    OrrRadiation radiation;
    orr_describe_radars(sim, herald->platform, &shared->written->outfit, &herald->antennas,
                        &radiation);
    OrrDisPdu pdu = orr_dis_pdu(&(OrrDisSimulation){0}, ORR_DIS_EMISSION, 0);
    pdu.emission = (OrrDisEmission){.system_count = (uint8_t)herald->antennas.count,
                                    .systems = radiation.systems};
    unsigned char body[LARGEST_PDU];
    emit(sim, herald, NOTICE_EMISSION,
         (OrrBytes){body, orr_dis_encode(&pdu, body, sizeof body, &(OrrError){0})});
}

static void ask_for_emission(OrrContext *sim, const Herald *herald, const void *nothing) {
    (void)nothing;
    if (herald->antennas.count) orr_settle(sim, orr_port(sim, RADIATE), 0);
}

static void start(OrrContext *sim, Herald *herald) {
    if (!herald->classes) return;
    herald->platform = orr_platform(sim, &herald->link);
    orr_listen(sim, &herald->platform->launch, ORR_LISTENER(tell_of_launch), herald);
    orr_listen(sim, &herald->platform->burst, ORR_LISTENER(tell_of_burst), herald);
    orr_listen(sim, &herald->platform->emissions, ORR_LISTENER(ask_for_emission), herald);
    ask_for_emission(sim, herald, NULL);
}

static bool prepare(OrrSetup *setup, Herald *herald) {
    herald->link = orr_sibling_of_type(setup, &orr_platform_type);
    return (herald->link.count && orr_service_link(setup, &orr_hla_type).count) ||
           orr_reject(setup, NULL,
                      "it comes by itself with each platform; leave it out, and add the key `hla` "
                      "at the top of the scenario");
}

/* Only another FOM has classes for what it tells. */
static bool review(OrrSetup *setup, Herald *herald) {
    OrrLink service = orr_service_link(setup, &orr_hla_type);
    const Bridge *bridge = orr_linked_struct(setup, &service);
    if (!bridge->is_mapped) return true;
    herald->classes = bridge->classes;
    return orr_find_antennas(setup, &herald->antennas);
}

const OrrComponentType orr_hla_entity_type = {
    .name = "hla_entity",
    .help = "Tells a federation of its platform's shots and emissions; it comes with the key `hla`",
    .size = sizeof(Herald),
    .events = ORR_EVENTS([RADIATE] = ORR_EVENT(radiate, 0)),
    .prepare = ORR_PREPARE(prepare),
    .review = ORR_PREPARE(review),
    .lookahead = orr_sends_nothing,
    .start = ORR_START(start),
};
