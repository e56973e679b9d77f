/* Types that use every kind of crossing and of datum. A courier sends parcels to a peer and asks it
 * questions; `bare_courier` does the same without describing its payloads. */
#include <orrery/orrery.h>

typedef struct Stop {
    float weight;
    char town[12];
    int16_t floor;
} Stop;

typedef struct Parcel {
    OrrPort reply_to;
    int8_t hops;
    bool fragile;
    int size;
    uint32_t colour;
    uint64_t code;
    double position[3];
    Stop stops[2];
    const void *scratch;
} Parcel;

typedef struct Quote {
    int64_t crates;
    double price;
} Quote;

typedef struct Courier {
    OrrRoute to;
    OrrTime delay;
    OrrDistribution pause;
    OrrStream dice;
    OrrTally received;
    OrrTally prices;
} Courier;

typedef struct Round {
    Quote quote;
    OrrPort peer;
} Round;

enum { TAKE, QUOTE, ROUND };

static const char *const colours[] = {"red", "grün", "blue"};

static void take(OrrContext *sim, Courier *courier, const Parcel *parcel) {
    double colour = parcel->colour;
    double stops = parcel->stops[0].weight + parcel->stops[1].floor;
    orr_tally(sim, &courier->received,
              colour + stops + parcel->position[2] + parcel->size + parcel->fragile +
                  (double)(parcel->code >> 60));
    orr_print(sim, "%s", parcel->stops[1].town);
    if (parcel->hops >= 0) return;
    Parcel back = *parcel;
    back.hops++;
    back.reply_to = orr_port(sim, TAKE);
    orr_send_with_priority(sim, parcel->reply_to, courier->delay, back.hops, &back, sizeof back);
}

static void quote(OrrContext *sim, Courier *courier, Quote *local) {
    ORR_BEGIN(sim);
    ORR_WAIT(sim, orr_draw_time(sim, &courier->pause));
    local->price = (double)local->crates * orr_uniform(&courier->dice);
    ORR_END(sim);
}

static void send_parcel(OrrContext *sim, Courier *courier, OrrPort to) {
    double chance = orr_uniform(&courier->dice);
    Parcel parcel = {orr_port(sim, TAKE),    -2,
                     chance < 0.5,           (int)(chance * 3),
                     (uint32_t)(chance * 4), UINT64_MAX,
                     {0, -1, chance},        {{(float)chance}, {.town = "Łó 🚚", .floor = -3}}};
    orr_send(sim, to, courier->delay, &parcel, sizeof parcel);
}

static void go_round(OrrContext *sim, Courier *courier, Round *local) {
    ORR_BEGIN(sim);
    for (;;) {
        ORR_WAIT(sim, orr_draw_time(sim, &courier->pause));
        {
            double chance = orr_uniform(&courier->dice);
            const OrrLink *link = &courier->to.links[(size_t)(chance * (double)courier->to.count)];
            local->peer = orr_link_port(sim, link, (uint32_t)(chance * 1000) % link->count);
        }
        send_parcel(sim, courier, local->peer);
        local->peer.handler += QUOTE - TAKE;
        local->quote = (Quote){7};
        orr_tell(sim, local->peer, courier->delay, NULL, 0);
        ORR_ASK(sim, local->peer, courier->delay, &local->quote);
        orr_tally(sim, &courier->prices, local->quote.price);
    }
    ORR_END(sim);
}

static bool prepare(OrrSetup *setup, Courier *courier) {
    (void)courier;
    for (uint32_t i = 0; i < 3; i++)
        if (!orr_add_term(setup, "colour", colours[i], i + 1)) return false;
    return true;
}

static void start(OrrContext *sim, Courier *courier) {
    courier->dice = orr_stream(sim, "dice");
    if (courier->to.count) orr_spawn(sim, orr_port(sim, ROUND), NULL, 0);
}

static OrrTime lookahead(const Courier *courier) { return courier->delay; }

static const OrrDatum stop_data[] = {{ORR_DATUM(Stop, weight), .unit = "kg"},
                                     {ORR_DATUM(Stop, town)},
                                     {ORR_DATUM(Stop, floor)},
                                     {0}};

static const OrrPayload parcel_payload = {
    "Parcel", sizeof(Parcel),
    ORR_DATA({ORR_DATUM(Parcel, reply_to)}, {ORR_DATUM(Parcel, hops)}, {ORR_DATUM(Parcel, fragile)},
             {ORR_DATUM_AS(Parcel, size, ORR_DATUM_CHOICE),
              .choices = (const char *const[]){"small", "medium", "large", NULL}},
             {ORR_DATUM_AS(Parcel, colour, ORR_DATUM_TERM), .terms = "colour"},
             {ORR_DATUM(Parcel, code)},
             {ORR_DATUM_AS(Parcel, position, ORR_DATUM_ARRAY),
              .item = ORR_DATUM_ITEM(double, ORR_DATUM_NUMBER, .min = -10, .max = 10)},
             {ORR_DATUM_AS(Parcel, stops, ORR_DATUM_ARRAY),
              .item = ORR_DATUM_ITEM(Stop, ORR_DATUM_RECORD, .data = stop_data)},
             {ORR_DATUM_AS(Parcel, scratch, ORR_DATUM_LOCAL)})};

static const OrrPayload quote_payload = {
    "Quote", sizeof(Quote), ORR_DATA({ORR_DATUM(Quote, crates)}, {ORR_DATUM(Quote, price)})};

#define COURIER(type_name, parcel, frame)                                                          \
    {                                                                                              \
        .name = (type_name), .size = sizeof(Courier),                                              \
        .fields = ORR_FIELDS({ORR_FIELD(Courier, to), .event = "take"},                            \
                             {ORR_FIELD(Courier, delay), .unit = ORR_TICKS, .fallback = "1 s"},    \
                             {ORR_FIELD(Courier, pause), .unit = "s", .required = true}),          \
        .events = ORR_EVENTS(                                                                      \
            {"take", ORR_AS(OrrHandler, take), sizeof(Parcel), .payload = (parcel)},               \
            {"quote", ORR_AS(OrrHandler, quote), sizeof(Quote), true, .payload = (frame)},         \
            ORR_PROCESS(go_round, Round)),                                                         \
        .metrics = ORR_METRICS({ORR_METRIC(Courier, received)}, {ORR_METRIC(Courier, prices)}),    \
        .prepare = ORR_PREPARE(prepare), .lookahead = ORR_LOOKAHEAD(lookahead),                    \
        .start = ORR_START(start),                                                                 \
    }

static const OrrComponentType courier_type = COURIER("courier", &parcel_payload, &quote_payload);
static const OrrComponentType bare_type = COURIER("bare_courier", NULL, NULL);

ORR_EXPORT_TYPES(&courier_type, &bare_type);
