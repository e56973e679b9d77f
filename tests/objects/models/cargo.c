/* A ship with an attribute of each kind, and an office that prints what it learns of ships. */
#include <orrery/orrery.h>
#include <orrery/proxy.h>

enum { AFLOAT, CREW, DRAUGHT, FLAG, BOUND, CARGO, FUEL, MASS, LABEL, ATTRIBUTE_COUNT };

typedef struct {
    OrrLink link;
    OrrSubscription ships;
    const OrrClassAttribute *attributes[ATTRIBUTE_COUNT];
} Party;

static bool prepare(OrrSetup *setup, Party *party) {
    static const char *const names[] = {"afloat", "crew", "draught", "flag", "bound",
                                        "cargo",  "fuel", "mass",    "label"};
    const OrrClass *ship = orr_find_class(setup, ORR_AT(*party), "Ship");
    const OrrClass *box = orr_find_class(setup, ORR_AT(*party), "Box");
    for (int i = 0; i < ATTRIBUTE_COUNT; i++) {
        party->attributes[i] =
            orr_require_attribute(setup, ORR_AT(*party), i < MASS ? ship : box, names[i]);
        if (!party->attributes[i]) return false;
    }
    party->link = orr_sibling_of_type(setup, &orr_proxies_type);
    party->ships = (OrrSubscription){ship, INFINITY};
    return true;
}

static void load(OrrContext *sim, const Party *ship, OrrObject *object, const char *label) {
    OrrObject box = {ship->attributes[CARGO]->item_class};
    orr_put_number(sim, &box, ship->attributes[MASS], 100.0 * (double)strlen(label));
    orr_put_text(sim, &box, ship->attributes[LABEL], label);
    orr_append_item(sim, object, ship->attributes[CARGO], &box);
    orr_free(sim, box.bytes);
}

/* It burns 2 kg a second for 20 s, unloads at 10 s and is gone at 40 s. */
static void sail(OrrContext *sim, const Party *ship, void *nothing) {
    (void)nothing;
    OrrProxies *proxies = orr_link_component(sim, &ship->link);
    const OrrClassAttribute *const *attributes = ship->attributes;
    OrrObject *object = orr_edit_object(sim, proxies);
    ORR_BEGIN(sim);
    orr_put_logical(sim, object, attributes[AFLOAT], true);
    orr_put_integer(sim, object, attributes[CREW], -9007199254740993);
    orr_put_number(sim, object, attributes[DRAUGHT], 7.25);
    orr_put_text(sim, object, attributes[FLAG], "Åland");
    orr_put_position(sim, object, attributes[BOUND], (OrrVector){1, 2, 3});
    orr_put_pieces(sim, object, attributes[FUEL], (OrrPiece[]){{0, 100, -2}, {20, 60}}, 2);
    load(sim, ship, object, "tea");
    load(sim, ship, object, "salt");
    orr_publish(sim, proxies, (OrrPort){0});
    ORR_WAIT(sim, orr_seconds(sim, 10));
    orr_remove_item(sim, object, attributes[CARGO], 0);
    ORR_WAIT(sim, orr_seconds(sim, 30));
    orr_unpublish(sim, proxies);
    ORR_END(sim);
}

static void describe(OrrContext *sim, const Party *office, const OrrProxy *proxy) {
    const OrrClassAttribute *const *attributes = office->attributes;
    const OrrObject *ship = &proxy->object;
    orr_print(sim, "%d %lld %g %s %g %g", orr_get_logical(sim, ship, attributes[AFLOAT]),
              (long long)orr_get_integer(sim, ship, attributes[CREW]),
              orr_get_number(sim, ship, attributes[DRAUGHT]),
              orr_get_text(sim, ship, attributes[FLAG]),
              orr_get_position(sim, ship, attributes[BOUND]).z,
              orr_get_number(sim, ship, attributes[FUEL]));
    for (OrrObject box = {0}; orr_next_item(sim, ship, attributes[CARGO], &box);)
        orr_print(sim, "%s %g", orr_get_text(sim, &box, attributes[LABEL]),
                  orr_get_number(sim, &box, attributes[MASS]));
}

static void farewell(OrrContext *sim, const Party *office, const OrrProxy *proxy) {
    (void)office;
    (void)proxy;
    orr_print(sim, "gone");
}

static bool prepare_ship(OrrSetup *setup, Party *ship) {
    return prepare(setup, ship) && orr_prepare_object(setup, ship->ships.object_class);
}

static bool prepare_office(OrrSetup *setup, Party *office) {
    if (!prepare(setup, office)) return false;
    office->ships.discover = office->ships.reflect = ORR_PROXY_HANDLER(describe);
    office->ships.remove = ORR_PROXY_HANDLER(farewell);
    return orr_prepare_subscription(setup, &office->ships);
}

static void start_ship(OrrContext *sim, const Party *ship) {
    (void)ship;
    orr_send(sim, orr_port(sim, 0), 0, &(char){0}, 1);
}

static void start_office(OrrContext *sim, Party *office) {
    orr_subscribe(sim, orr_link_component(sim, &office->link), &office->ships, office);
}

static const OrrComponentType ship_type = {
    .name = "ship",
    .size = sizeof(Party),
    .events = ORR_EVENTS(ORR_PROCESS(sail, char)),
    .companion = &orr_proxies_type,
    .lookahead = orr_sends_nothing,
    .prepare = ORR_PREPARE(prepare_ship),
    .start = ORR_START(start_ship),
};

static const OrrComponentType office_type = {
    .name = "office",
    .size = sizeof(Party),
    .companion = &orr_proxies_type,
    .lookahead = orr_sends_nothing,
    .prepare = ORR_PREPARE(prepare_office),
    .start = ORR_START(start_office),
};

ORR_EXPORT_TYPES(&ship_type, &office_type);
