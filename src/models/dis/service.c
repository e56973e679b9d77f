#include "models/dis/service.h"

#include <orrery/effect.h>

enum { RECEIVE, RELAY };

/* It is the link that starts and stops the run; the model only answers. */
static void take_order(OrrContext *sim, Service *service, const OrrDisPdu *order) {
    OrrDisPdu answer;
    orr_count(sim, &service->orders, 1);
    if (orr_dis_answer(&service->settings.simulation, order, orr_exercise_obeys(order),
                       seconds_now(sim), &answer))
        emit_pdu(sim, &answer);
}

static void take_shot(OrrContext *sim, Service *service, const OrrDisPdu *pdu) {
    uint64_t shooter = orr_outside_id(OUTSIDE_PREFIX, key_of(pdu->fire.entity));
    if (pdu->type == ORR_DIS_FIRE) {
        orr_count(sim, &service->fires, 1);
        orr_take_fire(sim, pdu, shooter);
        return;
    }
    uint64_t target = entity_with_id(&service->settings, pdu->detonation.target);
    orr_count(sim, &service->detonations, 1);
    orr_count(sim, &service->hits,
              orr_take_detonation(sim, &service->impacts, pdu, shooter, target));
}

static void take_pdu(OrrContext *sim, Service *service, const OrrDisPdu *pdu) {
    switch (orr_exercise_news(&service->settings.head, pdu)) {
    case ORR_NEWS_STATE:
        hear_of_state(sim, service, pdu);
        break;
    case ORR_NEWS_SHOT:
        take_shot(sim, service, pdu);
        break;
    case ORR_NEWS_ORDER:
        take_order(sim, service, pdu);
        break;
    default:
        break;
    }
}

static void receive(OrrContext *sim, Service *service, const uint8_t *bytes) {
    OrrDisSingle single;
    for (size_t at = 0, size = orr_payload_size(sim); at < size; at += single.pdu.length) {
        if (!orr_dis_decode_first(&single, bytes + at, size - at)) {
            orr_count(sim, &service->damaged, 1);
            return;
        }
        take_pdu(sim, service, &single.pdu);
    }
}

static void relay(OrrContext *sim, Service *service, const uint8_t *bytes) {
    receive(sim, service, bytes);
    orr_emit(sim, ORR_EXERCISE_CHANNEL, bytes, orr_payload_size(sim));
}

static void start(OrrContext *sim, Service *service) {
    service->outside = orr_outside(sim, &service->outside_link, service);
    orr_start_impacts(sim, &service->impacts, service->outside, &service->proxies_link);
}

static const OrrClassAttribute *add_text(OrrSetup *setup, const Service *service,
                                         const char *name) {
    return orr_add_attribute(setup, service->root, &(OrrClassAttribute){name, ORR_ATTRIBUTE_TEXT});
}

static bool prepare(OrrSetup *setup, Service *service) {
    OrrOutsideSpec spec = {OUTSIDE_PREFIX, service->settings.head.limit, sizeof(Known)};
    service->root = orr_find_class(setup, ORR_AT(*service), ORR_ROOT_CLASS);
    service->proxies_link = orr_sibling_of_type(setup, &orr_proxies_type);
    service->marking = add_text(setup, service, "marking");
    service->entity_type = add_text(setup, service, "entity_type");
    return service->marking && service->entity_type &&
           prepare_exercise(setup, &service->settings) &&
           orr_prepare_outside(setup, &spec, &service->outside_link) &&
           orr_prepare_impacts(setup, &service->impacts, service->settings.detonations);
}

/* Other entities read the settings during the run, so they get a copy that is the model's. */
static bool review(OrrSetup *setup, Service *service) {
    Settings *shared = orr_keep(setup, sizeof *shared);
    if (!shared) return false;
    *shared = service->settings;
    bool valid = draw_up_roster(setup, shared, &service->settings);
    service->settings = *shared;
    return valid;
}

static OrrTime lookahead(const Service *service) { return service->impacts.delay; }

const OrrComponentType orr_dis_type = {
    .name = "dis",
    .size = sizeof(Service),
    .fields = exercise_key_fields,
    .events = ORR_EVENTS([RECEIVE] = ORR_EVENT(receive, ORR_ANY_SIZE), [RELAY] = ORR_EVENT(
                                                                           relay, ORR_ANY_SIZE)),
    .metrics = ORR_METRICS(
        {ORR_METRIC(Service, states), .help = "States of outside entities that came"},
        {ORR_METRIC(Service, stale), .help = "Those that a newer one had overtaken"},
        {ORR_METRIC(Service, damaged), .help = "Those with an impossible place or speed"},
        {ORR_METRIC(Service, fires), .help = "Others' Fire PDUs"},
        {ORR_METRIC(Service, detonations), .help = "Others' Detonation PDUs"},
        {ORR_METRIC(Service, hits), .help = "Hits by those on the model's platforms"},
        {ORR_METRIC(Service, orders), .help = "Start/Resume and Stop/Freeze PDUs"}),
    .prepare = ORR_PREPARE(prepare),
    .review = ORR_PREPARE(review),
    .companion = &orr_outside_type,
    .lookahead = ORR_LOOKAHEAD(lookahead),
    .start = ORR_START(start),
};
