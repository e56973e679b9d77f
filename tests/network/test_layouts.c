/* Where nodes lie, and how a model is run, change nothing. */
#include "support.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>

enum { NODES = 5 };

static const char *const networks[] = {
    "can",
    "can, queue: fifo, capacity: 3",
    "ethernet, retries: 3",
    "round_robin",
    "fdma",
    "tdma",
    "tdma, slot: 400 bit, split: no",
    "switch, memory: 900 bit",
    "switch, memory: 900 bit, overflow: resend",
    "flexray, slot: 400 bit",
    "profinet, sync: 100 us, memory: 500 bit",
    "wlan, timing: bare",
    "wlan, retries: 1",
    "zigbee",
};

/* Whole multiples of 100 us make many things happen at once. Each node is off for a while. */
static Text write_model(const char *network, uint64_t seed, bool apart, int delay) {
    OrrStream luck = {{seed, 0x9e3779b97f4a7c15}};
    Text text = {0};
    add_text(
        &text,
        "entities:\n  hub:\n    components:\n      net: {rate: 1 Mbit/s, min_frame: 100 bit, loss: "
        "0.05, pre_delay: %d us, post_delay: %d us, type: %s}\n",
        delay, delay, network);
    for (int i = 0; i < NODES; i++) {
        int to = (i + 1 + (int)orr_below(&luck, NODES - 1)) % NODES;
        if (apart) add_text(&text, "  e%d:\n    components:\n", NODES - i);
        add_text(&text, "      n%d: {type: node, network: hub.net, number: %d, x: %d m}\n", i,
                 i + 1, 30 * i);
        add_text(&text, "      s%d: {type: traffic, node: n%d, limit: 60, to: ", i, i);
        add_text(&text, apart ? "e%d" : "hub", NODES - to);
        add_text(&text, ".n%d, every: %d00 us, length: %d00 bit, priority: %d}\n", to,
                 5 + (int)orr_below(&luck, 12), 1 + (int)orr_below(&luck, 4), 1 + i % 2);
    }
    add_text(&text, "schedule:\n");
    for (int i = 0; i < 2 * NODES; i++) {
        add_text(&text, "  - {at: %d ms, command: ", 5 * i + 2);
        add_text(&text, apart ? "e%d" : "hub", NODES - i / 2);
        add_text(&text, ".n%d.switch_%s}\n", i / 2, i % 2 ? "on" : "off");
    }
    return text;
}

static void check_same_streams(const Trial *first, const Trial *second) {
    static const char *const figures[] = {"delivered", "lost", "collisions", "last", "delay_mean"};
    for (int i = 0; i < NODES; i++) {
        size_t count = metric(first, "hub.net.s%d.delivered", i) > 0 ? 5 : 4;
        for (size_t k = 0; k < count; k++)
            assert_exact(metric(first, "hub.net.s%d.%s", i, figures[k]),
                         metric(second, "hub.net.s%d.%s", i, figures[k]));
        assert_exact(
            metric(first, "hub.net.s%d.delivered", i) + metric(first, "hub.net.s%d.lost", i), 60);
    }
}

static void nodes_do_the_same_in_any_entity_and_no_message_vanishes(void **state) {
    (void)state;
    for (size_t i = 0; i < sizeof networks / sizeof *networks; i++) {
        for (int round = 0; round < 10; round++) {
            int delay = round % 2 * 100;
            uint64_t seed = 100 * i + (uint64_t)round;
            Trial *together = simulate("%s", write_model(networks[i], seed, false, delay).chars);
            Trial *apart = simulate("%s", write_model(networks[i], seed, true, delay).chars);
            check_same_streams(together, apart);
            discard(together);
            discard(apart);
        }
    }
}

static void check_modes(const char *text, bool has_lookahead) {
    static const OrrSync modes[] = {ORR_SYNC_BREATHING_BUCKETS, ORR_SYNC_TIME_WARP,
                                    ORR_SYNC_BREATHING_WARP, ORR_SYNC_BUCKETS};
    Trial *expected = simulate_in_detail(text);
    for (size_t i = 0; i < 3U + has_lookahead; i++) {
        Trial *trial = completed(
            try_text(text, &(OrrRunOptions){.sync = modes[i],
                                            .workers = 2,
                                            .force_rollbacks = modes[i] == ORR_SYNC_TIME_WARP}));
        assert_int_equal(trial->digest, expected->digest);
        discard(trial);
    }
    discard(expected);
}

static void every_protocol_has_one_digest_in_all_modes(void **state) {
    (void)state;
    for (size_t i = 0; i < sizeof networks / sizeof *networks; i++)
        check_modes(write_model(networks[i], i, true, i % 2 ? 100 : 0).chars, i % 2);
}

static void moving_routers_have_one_digest_in_all_modes(void **state) {
    (void)state;
    check_modes(
        WITH_KIT
        "until: 1 s\nentities:\n"
        "  air: {components: {net: {type: wlan, power: -8 dBm, pre_delay: 1 ms, post_delay: 1 "
        "ms}}}\n"
        "  mote:\n    count: 12\n    components:\n"
        "      cell: {type: battery, capacity: 1e-6 J}\n"
        "      radio: {type: node, network: air.net, x: {uniform: [0, 50 m]}, battery: cell}\n"
        "      legs: {type: wanderer, node: radio, every: 0.2 s, speed: {normal: [0, 9]}, dbm: "
        "-8}\n"
        "      router: {type: aodv, node: radio}\n"
        "      talk: {type: traffic, node: router, to: mote.router, every: {exponential: 0.3 s}, "
        "length: 20 B}\n",
        true);
}

static void the_lookahead_is_the_least_delay_between_entities(void **state) {
    (void)state;
    Trial *trial = simulate("entities:\n  hub:\n    components:\n"
                            "      net: {type: can, pre_delay: 50 us, post_delay: 70 us}\n"
                            "      own: {type: node, network: net, post_delay: 0}\n"
                            "  far:\n    components:\n"
                            "      node: {type: node, network: hub.net, post_delay: 30 us}\n");
    assert_int_equal(orr_model_lookahead(trial->model), 30000);
    discard(trial);
}

/* Of 100 radios 10 m apart in a row, each is heard by its two neighbours. */
static void check_row_of_radios(const char *placement) {
    Trial *trial = simulate("entities:\n  air: {components: {net: {type: wlan, power: -8 dBm}}}\n"
                            "  mote:\n    count: 100\n    components:\n      radio: {type: node, "
                            "network: air.net, %s}\n"
                            "      call: {type: traffic, node: radio, first: {uniform: [0, 1 d]}, "
                            "limit: 1, length: 8 B}\n",
                            placement);
    assert_exact(mean(trial, "mote.radio.received"), 2 * 99);
    discard(trial);
}

static void a_group_is_placed_by_a_formula_or_a_file(void **state) {
    (void)state;
    check_row_of_radios("place: {x: 1 km * index / count, y: 3 m}");
    const char *path = BUILD_DIR "/radio-positions.csv";
    FILE *file = fopen(path, "w");
    assert_non_null(file);
    fputs("x (km),y (m)\n", file);
    for (int i = 0; i < 100; i++) fprintf(file, "0,%d\n", -10 * i);
    assert_int_equal(fclose(file), 0);
    check_row_of_radios("positions: {file: '" BUILD_DIR "/radio-positions.csv'}");
    unlink(path);
}

static void each_copy_of_an_entity_has_its_own_bus(void **state) {
    (void)state;
    Trial *trial =
        simulate("entities:\n  robot:\n    count: 3\n    components:\n"
                 "      net: {type: can}\n      a: {type: node, network: net}\n"
                 "      p: {type: traffic, node: a, to: a, limit: 2, length: 100 bit}\n");
    assert_exact(mean(trial, "robot.net.p.delivered"), 6);
    assert_exact(mean(trial, "robot.net.p.last"), 200e-6);
    discard(trial);
}

static void signals_cross_a_network_without_a_processor(void **state) {
    (void)state;
    Trial *trial = simulate("until: 3 s\ncomponents:\n  net: {type: can}\n" ABC
                            "  p: {type: traffic, node: a, to: b, when: t > 2, data: [3 * t, 7]}\n"
                            "  in: {type: receiver, node: b, stream: p, outputs: [u, v]}\n");
    assert_near(mean(trial, "in.u"), 6, 1e-8);
    assert_exact(mean(trial, "in.v"), 7);
    assert_near(mean(trial, "in.last"), 2 + 128e-6, 2e-9);
    discard(trial);
}

static void the_schedule_and_the_plane_are_drawn(void **state) {
    (void)state;
    Trial *trial =
        simulate_in_detail("components:\n  net: {type: wlan, rate: 1 bit/s, timing: bare, "
                           "exponent: 1, threshold: 1 mW}\n"
                           "  a: {type: node, network: net, x: 2 m}\n"
                           "  b: {type: node, network: net, path: [{at: 0, x: 0, y: 0}, {at: 3 "
                           "min, x: 0, y: 9 m}]}\n" ONE("p", "a", "b", "1 min", "60 bit"));
    assert_row(trial, "|1|net||a|sending|0|p, 60 bit to b|");
    assert_row(trial, "|2|net||a|idle|");
    assert_row(trial, "|0|net|a|2|0|0|99|0|");
    assert_row(trial, "|3|net|b|0|9|0|99|0|");
    discard(trial);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(nodes_do_the_same_in_any_entity_and_no_message_vanishes),
        cmocka_unit_test(every_protocol_has_one_digest_in_all_modes),
        cmocka_unit_test(moving_routers_have_one_digest_in_all_modes),
        cmocka_unit_test(the_lookahead_is_the_least_delay_between_entities),
        cmocka_unit_test(a_group_is_placed_by_a_formula_or_a_file),
        cmocka_unit_test(each_copy_of_an_entity_has_its_own_bus),
        cmocka_unit_test(signals_cross_a_network_without_a_processor),
        cmocka_unit_test(the_schedule_and_the_plane_are_drawn),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
