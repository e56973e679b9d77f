/* Set-ups that could never work are refused before the run, at their line. */
#include "support.h"

#include <string.h>

/* The network is on line 3, the nodes a to c follow, and the rest begins on line 7. */
typedef struct Refusal {
    const char *network;
    const char *rest;
    int line;
    const char *words;
} Refusal;

#define LONG_ONE ONE("p", "a", "b", "0", "500 bit")
#define IRT "profinet, irt: 100 us, min_frame: 0, transfers: [{stream: p, from: a, to: b, time: "

static const Refusal refusals[] = {
    {"fdma, shares: {a: 0.5, b: 0.3, c: 0.3}", "", 3, "add up to 1.1"},
    {"fdma, shares: {b: 1}", LONG_ONE, 7, "has no share"},
    {"fdma, shares: {aa: 1}", "", 3, "did you mean 'a'"},
    {"tdma", "", 3, "'slot' is missing"},
    {"tdma, slot: 100 bit, slots: [b, c]", LONG_ONE, 7, "has no slot"},
    {"tdma, slot: 100 bit, split: no", LONG_ONE, 7, "500 bit never fit a slot of 100"},
    {"tdma, slot: 100 bit, slots: [net]", "", 3, "name a `node`"},
    {"flexray, slot: 500 bit", "  r: {type: aodv, node: a}\n" ONE("p", "r", "b", "0", "500 bit"), 8,
     "532 bit never fit"},
    {"flexray, slot: 499 bit", LONG_ONE, 7, "never fit a static slot"},
    {"flexray, minislot: 250 bit, minislots: [b, c, a]", LONG_ONE, 7, "never fit the 250 bit"},
    {"flexray, slot: 1 kbit, dynamic: p", LONG_ONE, 7, "add it to `minislots`"},
    {"switch, memory: 1200 bit, sharing: per-output", LONG_ONE, 7, "room for 400"},
    {"profinet, sync: 1 us, nrt: 4 us", LONG_ONE, 7, "never fit the NRT part"},
    {"profinet", ONE("p", "a", "all", "0", "8 bit"), 7, "no broadcast"},
    {"profinet, cables: [[a, b]]", "", 3, "do not join all nodes"},
    {IRT "4 us}]", LONG_ONE, 7, "never fit its transfer"},
    {IRT "101 us}]", "", 3, "ends after the IRT part"},
    {IRT "9 us}, {stream: q, from: a, to: c, offset: 8 us, time: 9 us}]", "", 3, "same cable"},
    {"round_robin, min_frame: 0", "", 3, "the token is this long"},
    {"ethernet, min_frame: 0", "", 3, "too short ever to part"},
    {"wlan", ONE("p", "a", "a", "0", "8 bit"), 7, "cannot hear itself"},
    {"wlan, difs: 5 us", "", 3, "longer than `ack_gap`"},
    {"zigbee, ack_timeout: 40 us", "", 3, "timing: bare"},
    {"wlan, path_loss: a", "", 3, "ORR_PATH_LOSS_INTERFACE"},
    {"wlan, power: 20", "", 3, "as in 20 W or 20 dBm"},
    {"ultrasound, reach: 1 m", LONG_ONE, 7, "a ping goes to all"},
    {"ultrasound, reach: 1 m", "  p: {type: traffic, node: a}\n", 7, "ping without pause"},
    {"can", "  p: {type: traffic, node: a, every: 1 s}\n", 7, "it has no length"},
    {"can", "  p: {type: traffic, node: a, every: 0, length: 1 B}\n", 7, "without end"},
    {"can", "  p: {type: traffic, node: a, length: {exponential: 1 B}}\n", 7, "add `every`"},
    {"can", "  p: {type: traffic, node: net}\n", 7, "name a `node`"},
    {"can", ONE("p", "a", "nearest", "0", "8 bit"), 7, "needs other radios"},
    {"can", ONE("p", "a", "b", "0", "8 bit, stream: a"), 3, "'a.sent'"},
    {"can", "  d: {type: node, network: a}\n", 7, "not a network"},
    {"can", "  d: {type: node, network: net, number: 5}\n", 7, "from 1 to 4"},
    {"can",
     "  d: {type: node, network: net, number: 2}\n  e: {type: node, network: net, number: 2}\n", 8,
     "belongs to 'd'"},
    {"can", "  d: {type: node, network: net, power: 1 W}\n", 7, "not a radio network"},
    {"can", "  other: {type: can}\n", 7, "has no nodes"},
    {"can",
     "  other: {type: can}\n  d: {type: node, network: other}\n" ONE("p", "a", "d", "0", "1 B"), 9,
     "is on the network 'other'"},
    {"wlan", "  d: {type: node, network: net, x: 1 m, track: {x: t, y: t}}\n", 7, "places it too"},
    {"wlan", "  d: {type: node, network: net, place: {x: indx, y: 0}}\n", 7, "index"},
    {"wlan",
     "  d: {type: node, network: net, path: [{at: 1 s, x: 0, y: 0}, {at: 1 s, x: 0, y: 0}]}\n", 7,
     "list them in order"},
    {"wlan", "  r: {type: aodv, node: a}\n  s: {type: aodv, node: a}\n", 8, "has a router already"},
    {"wlan", "  r: {type: aodv, node: a}\n" ONE("p", "r", "b", "0", "8 bit"), 8,
     "'b' has no router"},
    {"wlan", "  r: {type: aodv, node: r}\n", 7, "name a `node`"},
};

static void impossible_set_ups_are_refused(void **state) {
    (void)state;
    for (size_t i = 0; i < sizeof refusals / sizeof *refusals; i++) {
        Text text = {0};
        add_text(&text, "until: 1 s\ncomponents:\n  net: {type: %s}\n" ABC "%s",
                 refusals[i].network, refusals[i].rest);
        check_refusal(text.chars, refusals[i].line, refusals[i].words);
    }
}

#define HUB                                                                                        \
    "entities:\n  hub: {components: {net: {type: wlan}, base: {type: node, network: net}}}\n"

static void so_are_links_that_cannot_cross_entities(void **state) {
    (void)state;
    check_refusal(HUB "  far: {components: {p: {type: traffic, node: hub.base}}}\n", 3,
                  "must be in the entity that uses it");
    check_refusal(HUB "  far: {count: 2, components: {n: {type: node, network: hub.net, positions: "
                      "[{x: 0, y: 0}]}}}\n",
                  3, "there are 1 for 2 nodes");
    check_refusal("entities:\n  hub: {count: 2, components: {net: {type: can}}}\n"
                  "  far: {components: {n: {type: node, network: hub.net}}}\n",
                  3, "a network of its own");
}

static void check_failure(const char *rest, const char *words) {
    Text text = {0};
    add_text(&text, WITH_KIT "components:\n  net: {type: aloha, min_frame: 8 bit}\n" ABC "%s",
             rest);
    Trial *trial = try_text(text.chars, NULL);
    assert_int_equal(trial->error.kind, ORR_ERROR_MODEL);
    assert_non_null(strstr(trial->error.message, words));
    discard(trial);
}

static void what_was_not_planned_fails_when_it_is_sent(void **state) {
    (void)state;
    check_failure("  p: {type: note, node: a, to: 2, text: long}\n", "longer than a slot");
    check_failure("  p: {type: note, node: a, to: 4, text: x}\n", "are 1 to 3");
}

static void a_stream_that_nobody_sends_gets_a_warning(void **state) {
    (void)state;
    Trial *trial = simulate("components:\n  net: {type: can}\n" ABC ONE(
        "speed", "a", "b", "0", "1 B") "  in: {type: receiver, node: b, stream: sped}\n");
    assert_int_equal(orr_model_warning_count(trial->model), 1);
    assert_non_null(
        strstr(orr_model_warning(trial->model, 0)->message, "'sped'; check its spelling"));
    discard(trial);
}

static void so_does_a_frame_that_the_clock_is_too_coarse_for(void **state) {
    (void)state;
    Trial *trial = simulate("components:\n  net: {type: switch, rate: 100 Gbit/s}\n" ABC ONE(
        "p", "a", "b", "0", "84 B"));
    assert_int_equal(orr_model_warning_count(trial->model), 1);
    assert_non_null(
        strstr(orr_model_warning(trial->model, 0)->message, "6.72 ticks, which become 7"));
    discard(trial);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(impossible_set_ups_are_refused),
        cmocka_unit_test(a_stream_that_nobody_sends_gets_a_warning),
        cmocka_unit_test(so_does_a_frame_that_the_clock_is_too_coarse_for),
        cmocka_unit_test(so_are_links_that_cannot_cross_entities),
        cmocka_unit_test(what_was_not_planned_fails_when_it_is_sent),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
