/* A seller whose price rises by 1, and a buyer who asks for it, each at given times. */
#include <orrery/exchange.h>
#include <orrery/orrery.h>

typedef struct {
    OrrLink value;
    ORR_LIST_OF(OrrTime) times;
    double price;
} Trader;

enum { ACT, QUOTED };

static void raise_price(OrrContext *sim, Trader *seller, const void *nothing) {
    (void)nothing;
    OrrSharedValue *shared = orr_link_component(sim, &seller->value);
    orr_publish_value(sim, shared, -1);
    orr_publish_value(sim, shared, ++seller->price);
}

static void ask(OrrContext *sim, const Trader *buyer, const void *nothing) {
    (void)nothing;
    orr_ask_for_value(sim, orr_link_component(sim, &buyer->value), orr_port(sim, QUOTED));
}

static void quoted(OrrContext *sim, const Trader *buyer, const double *price) {
    orr_print(sim, "%g:%g:%g", orr_to_seconds(sim, orr_now(sim)), *price,
              orr_remote_value(sim, orr_link_component(sim, &buyer->value)));
}

static void start(OrrContext *sim, const Trader *trader) {
    for (size_t i = 0; i < trader->times.count; i++)
        orr_send(sim, orr_port(sim, ACT), trader->times.items[i], NULL, 0);
}

static bool prepare_seller(OrrSetup *setup, const Trader *seller) {
    return orr_check_link_type(setup, &seller->value, &orr_value_type);
}

static bool prepare_buyer(OrrSetup *setup, const Trader *buyer) {
    return orr_check_link_type(setup, &buyer->value, &orr_remote_value_type);
}

static const OrrField fields[] = {
    {ORR_FIELD(Trader, value), .required = true},
    {ORR_LIST_FIELD(Trader, times, ORR_ITEM(OrrTime), .unit = ORR_TICKS)},
    {0},
};

static const OrrComponentType seller_type = {
    .name = "seller",
    .size = sizeof(Trader),
    .fields = fields,
    .events = ORR_EVENTS([ACT] = ORR_EVENT(raise_price, 0)),
    .prepare = ORR_PREPARE(prepare_seller),
    .lookahead = orr_sends_nothing,
    .start = ORR_START(start),
};

static const OrrComponentType buyer_type = {
    .name = "buyer",
    .size = sizeof(Trader),
    .fields = fields,
    .events = ORR_EVENTS([ACT] = ORR_EVENT(ask, 0), [QUOTED] = ORR_EVENT(quoted, sizeof(double))),
    .prepare = ORR_PREPARE(prepare_buyer),
    .lookahead = orr_sends_nothing,
    .start = ORR_START(start),
};

ORR_EXPORT_TYPES(&seller_type, &buyer_type);
