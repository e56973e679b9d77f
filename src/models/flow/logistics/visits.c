#include "models/flow/logistics/visits.h"

#include "models/flow/plant.h"

bool prepare_visits(OrrSetup *setup, Visits *visits, const OrrStation *fleet) {
    size_t count = 0;
    for (size_t i = 0; i < fleet->to.count; i++) {
        const OrrLink *link = &fleet->to.links[i];
        count += station_interface(setup, link)->describe(orr_linked_struct(setup, link)).visits;
    }
    visits->awaited = count > 0;
    return count == 0 || (count == fleet->to.count && !fleet->to.probabilities) ||
           orr_reject(setup, "to",
                      "it loads whichever hold is there; name one hold, or a list of holds alone");
}

bool review_visits(OrrSetup *setup, const Visits *visits, const OrrStation *fleet) {
    size_t known = 0;
    for (size_t i = 0; visits->awaited && i < fleet->to.count; i++) {
        known += !is_behind_link(setup, &fleet->to.links[i]);
    }
    OrrLink own = orr_own_link(setup);
    return visits->agreed >= known || orr_is_agreed(setup, &own) ||
           orr_reject(setup, "to",
                      "it would wait for ever for a hold that never calls here; give each hold "
                      "`load: {PLACE: %s.%s}`",
                      orr_linked_entity_name(setup, &own), orr_station_name(fleet));
}

bool expect_visitor(OrrSetup *setup, Visits *visits, const OrrStation *fleet, OrrSpot spot) {
    OrrLink own = orr_own_link(setup);
    for (size_t i = 0; i < fleet->to.count; i++) {
        if (fleet->to.links[i].component != own.component) continue;
        visits->agreed++;
        return true;
    }
    return orr_reject_at(setup, spot, "this fleet delivers elsewhere; give it `to: %s.%s`",
                         orr_linked_entity_name(setup, &own), orr_linked_name(setup, &own));
}

static bool delivers_to(const OrrStation *fleet, OrrPort port) {
    for (size_t i = 0; i < fleet->plan->target_count; i++) {
        const OrrLink *link = &fleet->plan->targets[i].link;
        if (link->handler == port.handler && port.entity - link->entity < link->count) return true;
    }
    return false;
}

/* Loads that were under way when the visitor counted its room are not in that count. */
void note_visit(OrrContext *sim, Visits *visits, const OrrStation *fleet, const OrrVisit *visit) {
    if (!visits->awaited || !delivers_to(fleet, visit->station)) {
        orr_fail(sim, "a hold called that the fleet does not deliver to; name it in `to`");
    }
    Visitor **end = &visits->visitors;
    while (*end && memcmp(&(*end)->visit.station, &visit->station, sizeof(OrrPort)) != 0) {
        end = &(*end)->next;
    }
    if (!*end) *end = orr_allocate(sim, sizeof **end);
    Visitor *visitor = *end;
    int64_t left = visitor->visit.room;
    if (visitor->visit.until < visit->counted) visitor->since = orr_now(sim);
    visitor->visit = *visit;
    bool stale = visitor->last_arrival > 0 && visitor->last_arrival >= visit->counted;
    if (stale && left < visit->room) visitor->visit.room = left;
}

Visitor *find_visitor(const OrrContext *sim, const Visits *visits) {
    Visitor *first = NULL;
    for (Visitor *visitor = visits->visitors; visitor; visitor = visitor->next) {
        if (visitor->visit.room == 0 || visitor->visit.until <= orr_now(sim)) continue;
        if (!first || visitor->since < first->since) first = visitor;
    }
    return first;
}

const OrrPayload orr_visit_payload = {
    "Visit", sizeof(OrrVisit),
    ORR_DATA({ORR_DATUM(OrrVisit, station), .takes = &orr_shipment_payload, .required = true,
              .help = "Where its cargo is to be sent"},
             {ORR_DATUM(OrrVisit, until), .unit = ORR_TICKS, .max = 0x1p63,
              .help = "When it will leave; 2^63 - 1 for never, and a past time if it has left"},
             {ORR_DATUM(OrrVisit, room), .max = 0x1p63,
              .help = "For so many pieces; a container counts as one"},
             {ORR_DATUM(OrrVisit, counted), .unit = ORR_TICKS, .max = 0x1p63,
              .help = "When it had that room"}),
    "A ship or another vehicle has come to the place that a fleet serves, or has changed its plan"};
