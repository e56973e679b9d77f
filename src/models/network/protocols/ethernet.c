/* Shared Ethernet: 1-persistent CSMA/CD with binary exponential back-off. */
#include <orrery/medium.h>

#include <math.h>

enum { MAX_DOUBLINGS = 10 };

typedef struct Card {
    OrrAdapter adapter;
    int64_t collisions; /* of the frame in hand */
    struct Card *next_deferring;
} Card;

typedef struct Ethernet {
    OrrNetwork network;
    int64_t retries;
    OrrTime window; /* within which starts collide */
    Card *holder;
    OrrTime contested_until;
    OrrHandle end;
    Card *deferring;
} Ethernet;

static void attempt(OrrContext *sim, Ethernet *ethernet, Card *card);

static void offer(OrrContext *sim, Ethernet *ethernet, Card *card) {
    if (card->adapter.frame || !orr_take_frame(&card->adapter)) return;
    card->collisions = 0;
    attempt(sim, ethernet, card);
}

static void give_up(OrrContext *sim, Ethernet *ethernet, Card *card) {
    orr_drop_frame(sim, &ethernet->network, card->adapter.frame);
    offer(sim, ethernet, card);
}

static void back_off(OrrContext *sim, Ethernet *ethernet, Card *card) {
    OrrNetwork *network = &ethernet->network;
    orr_count_collision(sim, network, card->adapter.frame);
    orr_show_adapter(sim, network, &card->adapter, "backoff");
    OrrTime least = 2 * ethernet->window;
    if (card->collisions++ == ethernet->retries) {
        orr_act_after(sim, least, ORR_ACTION(give_up), card);
        return;
    }
    int64_t doublings = card->collisions < MAX_DOUBLINGS ? card->collisions : MAX_DOUBLINGS;
    uint64_t slots =
        orr_below(orr_adapter_stream(sim, network, &card->adapter), UINT64_C(1) << doublings);
    OrrTime wait = orr_frame_time(network, (int64_t)slots * network->min_frame);
    orr_act_after(sim, wait > least ? wait : least, ORR_ACTION(attempt), card);
}

static void end(OrrContext *sim, Ethernet *ethernet, Card *card) {
    orr_complete_sending(sim, &ethernet->network, &card->adapter);
    ethernet->holder = NULL;
    ethernet->contested_until = 0;
    Card *waiting = ethernet->deferring;
    ethernet->deferring = NULL;
    offer(sim, ethernet, card);
    while (waiting) {
        Card *next = waiting->next_deferring;
        attempt(sim, ethernet, waiting);
        waiting = next;
    }
}

static void collide(OrrContext *sim, Ethernet *ethernet, Card *card) {
    Card *holder = ethernet->holder;
    if (holder) {
        orr_cancel(sim, ethernet->end);
        orr_end_sending(sim, &ethernet->network, &holder->adapter, holder->adapter.frame);
        ethernet->holder = NULL;
        back_off(sim, ethernet, holder);
    }
    back_off(sim, ethernet, card);
}

static void attempt(OrrContext *sim, Ethernet *ethernet, Card *card) {
    OrrNetwork *network = &ethernet->network;
    OrrFrame *frame = card->adapter.frame;
    if (orr_frame_is_void(network, frame)) {
        give_up(sim, ethernet, card);
    } else if (orr_now(sim) < ethernet->contested_until) {
        collide(sim, ethernet, card);
    } else if (ethernet->holder) {
        card->next_deferring = ethernet->deferring;
        ethernet->deferring = card;
        orr_show_adapter(sim, network, &card->adapter, "waiting");
    } else {
        OrrTime time = orr_frame_time(network, frame->bits);
        ethernet->holder = card;
        ethernet->contested_until =
            orr_now(sim) + (time < ethernet->window ? time : ethernet->window);
        orr_begin_sending(sim, network, &card->adapter, frame);
        ethernet->end = orr_act_after(sim, time, ORR_ACTION(end), card);
    }
}

static bool prepare(OrrSetup *setup, Ethernet *ethernet) {
    const OrrNetwork *network = &ethernet->network;
    ethernet->window = (OrrTime)fmax(1, round(1e-6 * orr_setup_ticks_per_second(setup)));
    if (orr_frame_time(network, network->min_frame << MAX_DOUBLINGS) > 8 * ethernet->window)
        return true;
    return orr_reject(setup, "min_frame",
                      "back-off counts in the time of this frame, which is too short ever to part "
                      "two senders; make it longer, such as 512 bit");
}

static const OrrProtocol protocol = {
    .adapter_size = sizeof(Card), .offer = ORR_OFFER(offer), .prepare = ORR_PREPARE(prepare)};

const OrrComponentType orr_ethernet_type = {
    .name = "ethernet",
    .help = "Shared Ethernet (CSMA/CD): frames that start together collide and back off",
    .size = sizeof(Ethernet),
    .fields = ORR_FIELDS(ORR_NETWORK_FIELDS("10 Mbit/s", "512 bit"),
                         {ORR_FIELD(Ethernet, retries), .fallback = "unlimited", .min = "0",
                          .help = "How often a frame is tried again; 15 in IEEE 802.3"}),
    ORR_NETWORK_TYPE(&protocol),
};
