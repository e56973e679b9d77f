/* Notices of shots, in either direction. */
#include "models/exchange/bridge.h"

#include <orrery/effect.h>

enum { NAME_SIZE = 256, MUNITION = 2, HIGH_EXPLOSIVE = 1000, CONTACT = 1000 };

void bridge_take_shot(OrrContext *sim, Bridge *bridge, Reader *reader) {
    ShotNotice shot;
    if (!notice_read_shot(reader, &shot)) {
        orr_count(sim, &bridge->rejected, 1);
        return;
    }
    uint64_t shooter = orr_outside_id(BRIDGE_PREFIX, shot.shooter);
    if (shot.pdu.type == ORR_DIS_FIRE) {
        orr_count(sim, &bridge->fires, 1);
        orr_take_fire(sim, &shot.pdu, shooter);
        return;
    }
    orr_count(sim, &bridge->detonations, 1);
    orr_count(sim, &bridge->hits,
              orr_take_detonation(sim, &bridge->impacts, &shot.pdu, shooter, shot.target));
}

typedef struct Herald {
    OrrLink link;
    OrrPlatform *platform;
} Herald;

/* A munition is fired once, so its number will do for the event's. */
static OrrDisPdu plain_shot(const OrrContext *sim) {
    OrrDisPdu pdu =
        orr_dis_pdu(&(OrrDisSimulation){0}, ORR_DIS_FIRE, orr_to_seconds(sim, orr_now(sim)));
    pdu.fire = (OrrDisFire){.event.event = (uint16_t)(sim->entity % UINT16_MAX + 1),
                            .munition_type = {MUNITION},
                            .burst = {HIGH_EXPLOSIVE, CONTACT, 1}};
    return pdu;
}

static void tell(OrrContext *sim, const Herald *herald, const ShotNotice *shot) {
    char name[NAME_SIZE];
    Notice head = {NOTICE_SHOT, sim->entity,
                   orr_own_object(herald->platform->proxies)->object_class->name,
                   orr_object_name(sim, sim->entity, name, sizeof name)};
    unsigned char *notice = orr_allocate(sim, notice_head_size(&head) + SHOT_NOTICE_MOST);
    notice_store_head(notice, &head);
    unsigned char *end = notice_store_shot(notice + notice_head_size(&head), shot);
    orr_emit(sim, BRIDGE_SHOT_CHANNEL, notice, (size_t)(end - notice));
    orr_free(sim, notice);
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

static void start(OrrContext *sim, Herald *herald) {
    herald->platform = orr_platform(sim, &herald->link);
    orr_listen(sim, &herald->platform->launch, ORR_LISTENER(tell_of_launch), herald);
    orr_listen(sim, &herald->platform->burst, ORR_LISTENER(tell_of_burst), herald);
}

static bool prepare(OrrSetup *setup, Herald *herald) {
    herald->link = orr_sibling_of_type(setup, &orr_platform_type);
    return (herald->link.count && orr_service_link(setup, &orr_hla_type).count) ||
           orr_reject(setup, NULL,
                      "it comes by itself with each munition; leave it out, and add the key `hla` "
                      "at the top of the scenario");
}

const OrrComponentType orr_hla_munition_type = {
    .name = "hla_munition",
    .help = "Tells a federation of its munition's launch and end; it comes with the key `hla`",
    .size = sizeof(Herald),
    .prepare = ORR_PREPARE(prepare),
    .lookahead = orr_sends_nothing,
    .start = ORR_START(start),
};
