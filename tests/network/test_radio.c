/* Radios and ultrasound. At -8 dBm and the usual threshold, a radio reaches 12.895 m. */
#include "support.h"

#include <math.h>

/* Bianchi, "Performance analysis of the IEEE 802.11 distributed coordination function" (2000). */
typedef struct Saturation {
    const char *timing;
    int payload;
    int stations;
    double throughput;
    double collision; /* NAN where it is not given */
} Saturation;

#define PAPER                                                                                      \
    "slot: 50 us, difs: 129 us, ack_gap: 29 us, preamble: 128 us, header: 272 bit, max_window: "   \
    "256"

static const Saturation saturations[] = {
    {"timing: standard", 8000, 1, 0.8801, 0},
    {"timing: standard", 8000, 2, 0.8694, 0.0570},
    {"timing: standard", 8000, 5, 0.8202, 0.1781},
    {"timing: standard", 8000, 10, 0.7640, 0.2898},
    {"timing: standard", 8000, 20, 0.7018, 0.3988},
    {"timing: standard", 8000, 50, 0.6139, 0.5324},
    {"timing: bare", 8000, 2, 0.9458, 0.0570},
    {"timing: bare", 8000, 5, 0.8908, 0.1781},
    {"timing: bare", 8000, 10, 0.8281, 0.2898},
    {"timing: bare", 8000, 20, 0.7588, 0.3988},
    {PAPER, 8184, 2, 0.8473, NAN},
    {PAPER, 8184, 3, 0.8368, NAN},
};

static void saturation_throughput_agrees_with_bianchi(void **state) {
    (void)state;
    for (size_t i = 0; i < sizeof saturations / sizeof *saturations; i++) {
        const Saturation *row = &saturations[i];
        double seconds = 42000 * row->payload * 1e-6 / row->throughput;
        Trial *trial =
            simulate("until: %.0f s\nwarmup: 5 s\nentities:\n"
                     "  hub:\n    components:\n"
                     "      net: {type: wlan, retries: 1000000, %s}\n"
                     "      base: {type: node, network: net}\n"
                     "  station:\n    count: %d\n    components:\n"
                     "      radio: {type: node, network: hub.net}\n"
                     "      load: {type: traffic, node: radio, to: hub.base, length: %d bit}\n",
                     ceil(seconds) + 5, row->timing, row->stations, row->payload);
        double frames = mean(trial, "hub.net.delivered");
        double collisions = mean(trial, "hub.net.collisions");
        double throughput = frames * row->payload * 1e-6 / ceil(seconds);
        print_message("%d stations: %.4f of %.4f\n", row->stations, throughput, row->throughput);
        assert_true(frames >= 40000);
        assert_near(throughput / row->throughput, 1, 0.025);
        if (!isnan(row->collision))
            assert_near(collisions / (frames + collisions), row->collision, 0.02);
        discard(trial);
    }
}

/* The nodes a, b and c on a line, at the distances given. */
static Trial *run_line(const char *network, double b, double c, const char *rest) {
    return simulate(WITH_KIT "until: 1000 s\ncomponents:\n  net: {power: -8 dBm, type: %s}\n"
                             "  a: {type: node, network: net}\n"
                             "  b: {type: node, network: net, x: %.9f m}\n"
                             "  c: {type: node, network: net, x: %.9f m}\n%s",
                    network, b, c, rest);
}

#define BARE "wlan, timing: bare"

static void reach_and_power_follow_the_law(void **state) {
    (void)state;
    Trial *trial = run_line(BARE, 12.894, -12.896,
                            ONE("p", "a", "all", "0", "100 bit") "  log: {type: log, node: b}\n");
    assert_exact(mean(trial, "b.received"), 1);
    assert_exact(mean(trial, "c.received"), 0);
    assert_exact(mean(trial, "net.lost"), 0);
    assert_exact(mean(trial, "log.power") / (pow(10, -3.8) / pow(13.894, 3.5)), 1);
    discard(trial);
}

static void more_power_reaches_further(void **state) {
    (void)state;
    Trial *trial =
        run_line(BARE, 20, 1000,
                 "  p: {type: traffic, node: a, to: b, every: 1 s, length: 100 bit}\n"
                 "schedule:\n  - {at: 100.5 s, command: a.set_power, with: {power: -1.73 dBm}}\n"
                 "  - {at: 200.5 s, command: a.set_power, with: {power: -1.72 dBm}}\n");
    assert_exact(mean(trial, "net.lost"), 200);
    assert_exact(mean(trial, "b.received"), 799);
    discard(trial);
}

static void frames_survive_noise_as_the_formula_says(void **state) {
    (void)state;
    const char *traffic = "  p: {type: traffic, node: a, to: all, every: 10 ms, length: 272 bit}\n";
    Trial *trial = run_line(BARE ", noise: (-8 dBm) / 2", 0, 1000, traffic);
    assert_near(1 - mean(trial, "net.loss"), 0.7887, 0.004);
    assert_exact(mean(trial, "net.collisions"), 0);
    discard(trial);
    trial = run_line(BARE ", noise: (-8 dBm) / 1.5", 0, 1000, traffic);
    assert_near(1 - mean(trial, "net.loss"), 0.1684, 0.004);
    discard(trial);
}

/* Two interferers have a third of the signal each. Together they leave a ratio of 1.5, and in turn
 * one of 3, at which 272 bits survive with a probability of 0.99999. */
static void interference_is_the_greatest_sum_at_one_time(void **state) {
    (void)state;
    for (int apart = 0; apart < 2; apart++) {
        Text text = {0};
        add_text(&text,
                 "  d: {type: node, network: net, x: 1 m, power: (-8 dBm) * 2^3.5 / 3}\n"
                 "  e: {type: node, network: net, x: -1 m, power: (-8 dBm) * 2^3.5 / 3}\n"
                 "  p: {type: traffic, node: a, every: 20 ms, length: 272 bit}\n"
                 "  q: {type: traffic, node: d, every: 20 ms, first: 19.99 ms, length: %d bit}\n"
                 "  r: {type: traffic, node: e, every: 20 ms, first: 20.2 ms, length: 50 bit}\n",
                 apart ? 200 : 220);
        /* With so high a threshold, no sender hears another. */
        Trial *trial = run_line(BARE ", threshold: -9 dBm", 0, 1000, text.chars);
        assert_near(mean(trial, "b.received") / mean(trial, "net.p.sent"), apart ? 1 : 0.1684,
                    0.006);
        discard(trial);
    }
}

static void hidden_senders_collide_unless_one_is_much_nearer(void **state) {
    (void)state;
    const char *traffic =
        ONE("p", "a", "b", "0", "500 bit") ONE("q", "c", "b", "100 us", "500 bit");
    Trial *trial = run_line(BARE ", retries: 0", 10, 20, traffic);
    assert_exact(mean(trial, "net.lost"), 2);
    assert_exact(mean(trial, "net.collisions"), 2);
    discard(trial);
    trial = run_line(BARE ", retries: 0", 3, 15, traffic);
    assert_exact(arrival(trial, "p"), 500);
    assert_exact(mean(trial, "net.q.lost"), 1);
    discard(trial);
}

/* p ends at 192 + 724 us, and its acknowledgement 10 + 304 us later. q then waits 50 us and from 0
 * to 31 slots, although c does not hear the acknowledgement. */
static void a_station_defers_until_the_exchange_is_over(void **state) {
    (void)state;
    Trial *trial = run_line(
        "wlan", 10, -10,
        "  p: {type: traffic, node: a, to: b, every: 0.1 s, first: 0, length: 500 bit}\n"
        "  q: {type: traffic, node: c, to: a, every: 0.1 s, first: 100 us, length: 500 bit}\n");
    double soonest = 916 + 314 + 50 + 916 - 100;
    assert_exact(mean(trial, "net.p.delay_max") * 1e6, 916);
    assert_exact(mean(trial, "net.q.delay_max") * 1e6, soonest + 31 * 20);
    assert_exact(mean(trial, "net.q.jitter") * 1e6, 31 * 20);
    assert_exact(mean(trial, "net.collisions"), 0);
    discard(trial);
}

/* A frame is lost only if all four attempts are; one whose acknowledgement is lost arrives once. */
static void retries_make_up_for_loss(void **state) {
    (void)state;
    Trial *trial = run_line("wlan, loss: 0.5, retries: 3", 1, 1000,
                            "  p: {type: traffic, node: a, to: b, every: 25 ms, length: 8 bit}\n");
    assert_near(mean(trial, "net.loss"), 1.0 / 16, 0.004);
    assert_near(mean(trial, "net.lost") + mean(trial, "b.received"), mean(trial, "net.sent"), 1);
    double attempts = 1 + 0.75 + 0.75 * 0.75 + 0.75 * 0.75 * 0.75;
    assert_near(mean(trial, "net.a.load") * 1000 / 424e-6 / mean(trial, "net.sent"), attempts,
                0.02);
    discard(trial);
}

/* 192 us of preamble, and 188 bits at 4 us each. */
#define ZIGBEE_FRAME 944

static void zigbee_waits_up_to_seven_units(void **state) {
    (void)state;
    Trial *trial = run_line(
        "zigbee", 1, 1000, "  p: {type: traffic, node: a, to: b, every: 50 ms, length: 100 bit}\n");
    assert_exact(mean(trial, "net.delay_max") * 1e6, 7 * 320 + ZIGBEE_FRAME);
    assert_exact(mean(trial, "net.jitter") * 1e6, 7 * 320);
    assert_near(mean(trial, "net.delay_mean") * 1e6, 3.5 * 320 + ZIGBEE_FRAME, 20);
    discard(trial);
}

static void zigbee_needs_a_clear_channel(void **state) {
    (void)state;
    const char *network = "zigbee, timing: bare, min_exponent: 0, backoffs: 0";
    Trial *trial =
        run_line(network, 1, 2,
                 ONE("p", "a", "b", "0", "100 bit") ONE("q", "c", "b", "591 us", "100 bit")
                     ONE("r", "c", "b", "592 us", "100 bit"));
    assert_exact(arrival(trial, "p"), 400);
    assert_exact(mean(trial, "net.q.lost"), 1);
    assert_exact(arrival(trial, "r"), 992);
    discard(trial);
}

/* Its five waits add up to (7 + 15 + 31 + 31 + 31) / 2 units on average. */
static void zigbee_gives_up_on_a_busy_channel(void **state) {
    (void)state;
    Trial *trial =
        run_line("zigbee", 1, 2,
                 ONE("jam", "c", "all", "0", "1 GB") "  p: {type: traffic, node: a, to: b, "
                                                     "first: 3 ms, length: 100 bit}\n");
    assert_near(1000 / mean(trial, "net.p.lost") / 320e-6, 57.5, 0.3);
    assert_exact(mean(trial, "net.a.load"), 0);
    discard(trial);
}

static void each_attempt_drains_the_battery(void **state) {
    (void)state;
    Trial *trial = run_line("zigbee", 1000, 1000,
                            "  cell: {type: battery, capacity: 1 J}\n"
                            "  d: {type: node, network: net, battery: cell, power: 0.2 mW}\n" ONE(
                                "p", "d", "b", "0", "100 bit"));
    double spent = 4 * ZIGBEE_FRAME * 1e-6 * 0.2e-3;
    assert_exact(mean(trial, "net.d.energy") / spent, 1);
    assert_near((1 - mean(trial, "cell.energy")) / spent, 1, 1e-6);
    discard(trial);
}

static void an_empty_battery_silences_the_radio(void **state) {
    (void)state;
    Trial *trial = run_line(BARE, 1, 2,
                            "  cell: {type: battery, capacity: 0.0105 J}\n"
                            "  d: {type: node, network: net, battery: cell, power: 1 W}\n"
                            "  p: {type: traffic, node: d, to: b, every: 1 s, length: 1000 bit}\n");
    assert_exact(mean(trial, "b.received"), 10);
    assert_exact(mean(trial, "net.lost"), 990);
    discard(trial);
}

/* It passes at 1 m/s, and is in reach from 37.105 s to 62.895 s. */
static void a_node_on_a_path_comes_and_goes(void **state) {
    (void)state;
    static const char *const motions[] = {
        "path: [{at: 0, x: -50 m, y: 0}, {at: 100 s, x: 50 m, y: 0}]",
        "track: {x: t - 50, y: 0, every: 50 ms}"};
    for (size_t i = 0; i < 2; i++) {
        Text text = {0};
        add_text(&text,
                 "  d: {type: node, network: net, %s}\n  in: {type: receiver, node: d}\n"
                 "  p: {type: traffic, node: a, every: 0.5 s, until: 100 s, length: 100 bit}\n",
                 motions[i]);
        Trial *trial = run_line(BARE, 1000, 1000, text.chars);
        assert_exact(mean(trial, "in.received"), 51);
        assert_exact(mean(trial, "in.last"), 62.5001);
        discard(trial);
    }
}

/* Under Rayleigh fading, a frame is heard with the probability exp(-threshold / mean power). */
static void a_users_path_loss_replaces_the_law(void **state) {
    (void)state;
    Trial *trial = run_line(BARE ", path_loss: law", 100, 50,
                            "  law: {type: fading}\n"
                            "  p: {type: traffic, node: a, every: 20 ms, length: 100 bit}\n");
    assert_near(mean(trial, "b.received") / 50000, exp(-1), 0.007);
    assert_near(mean(trial, "c.received") / 50000, exp(-0.25), 0.007);
    discard(trial);
}

static Trial *run_crowd(const char *network, const char *more) {
    return simulate(
        WITH_KIT
        "until: 0.4 s\nentities:\n"
        "  air: {components: {net: {power: -8 dBm, type: %s},\n"
        "                     law: {type: unindexed}, bounded: {type: indexed}}}\n"
        "  mote:\n    count: 400\n    components:\n"
        "      radio: {type: node, network: air.net, x: {uniform: [-150 m, 150 m]},\n"
        "              y: {uniform: [-100 m, 100 m]}}\n"
        "      calls: {type: traffic, node: radio, every: {exponential: 80 ms}, length: 80 B}\n"
        "      talk: {type: traffic, node: radio, to: nearest, every: {exponential: 80 ms},\n"
        "             length: 80 B}\n%s",
        network, more);
}

static void the_index_misses_nobody_who_moves_or_changes_power(void **state) {
    (void)state;
    static const char *const figures[] = {"delivered", "lost", "collisions", "delay_mean"};
    const char *wandering =
        "      legs: {type: wanderer, node: radio, every: {exponential: 0.1 s},\n"
        "             speed: {normal: [0, 150]}, dbm: {triangular: [-35, -10, 15]}}\n";
    for (int protocol = 0; protocol < 2; protocol++) {
        Trial *indexed = run_crowd(protocol ? "wlan" : "zigbee, path_loss: bounded", wandering);
        Trial *plain =
            run_crowd(protocol ? "wlan, path_loss: law" : "zigbee, path_loss: law", wandering);
        assert_true(mean(plain, "air.net.collisions") > 100);
        for (size_t i = 0; i < 4; i++)
            assert_exact(metric(indexed, "air.net.%s", figures[i]),
                         metric(plain, "air.net.%s", figures[i]));
        discard(indexed);
        discard(plain);
    }
}

/* Each frame takes 10 ms, in which the listener goes 30 m. Only the frame of 500 ms begins while it
 * is within reach. */
static void a_fast_node_hears_what_began_while_it_was_near(void **state) {
    (void)state;
    Trial *trial =
        simulate("until: 1 s\nentities:\n"
                 "  air: {components: {net: {type: zigbee, timing: bare, min_exponent: 0, clear: "
                 "0, power: -8 dBm},\n"
                 "    a: {type: node, network: net, x: 1500 m},\n"
                 "    b: {type: node, network: net, path: [{at: 0, x: 0, y: 0}, {at: 1 s, x: 3 km, "
                 "y: 0}]},\n"
                 "    p: {type: traffic, node: a, first: 0, every: 10 ms, length: 2500 bit}}}\n"
                 "  far: {count: 200, components: {n: {type: node, network: air.net, y: 1 km}}}\n");
    assert_exact(mean(trial, "air.b.received"), 1);
    assert_exact(mean(trial, "air.net.last"), 0.51);
    discard(trial);
}

static void the_cutoff_changes_little(void **state) {
    (void)state;
    Trial *usual = run_crowd("wlan", "");
    Trial *exact = run_crowd("wlan, cutoff: 0", "");
    assert_true(mean(exact, "air.net.loss") > 0.02);
    assert_near(mean(usual, "air.net.delivered") / mean(exact, "air.net.delivered"), 1, 0.01);
    discard(usual);
    discard(exact);
}

/* d is out of reach when the ping starts, and 2.58 m away when it ends. */
static void a_ping_travels_at_the_speed_of_sound(void **state) {
    (void)state;
    Trial *trial = simulate(
        WITH_KIT
        "components:\n  net: {type: ultrasound, reach: 2.6 m, ping: 1 ms, speed: 344 m/s}\n"
        "  a: {type: node, network: net}\n  b: {type: node, network: net, y: 1.72 m}\n"
        "  c: {type: node, network: net, x: 2.61 m}\n"
        "  d: {type: node, network: net, x: 3 m, path: {at: 1 ms, x: 2.58 m, y: 0}}\n"
        "  p: {type: traffic, node: a, limit: 1}\n  q: {type: traffic, node: b, limit: 1}\n"
        "  at_b: {type: log, node: b}\n  at_c: {type: log, node: c}\n"
        "  at_d: {type: log, node: d}\n");
    assert_string_equal(trial->output, "1@6000 1@8500");
    assert_exact(mean(trial, "a.received"), 1);
    discard(trial);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(saturation_throughput_agrees_with_bianchi),
        cmocka_unit_test(reach_and_power_follow_the_law),
        cmocka_unit_test(more_power_reaches_further),
        cmocka_unit_test(frames_survive_noise_as_the_formula_says),
        cmocka_unit_test(interference_is_the_greatest_sum_at_one_time),
        cmocka_unit_test(hidden_senders_collide_unless_one_is_much_nearer),
        cmocka_unit_test(a_station_defers_until_the_exchange_is_over),
        cmocka_unit_test(retries_make_up_for_loss),
        cmocka_unit_test(zigbee_waits_up_to_seven_units),
        cmocka_unit_test(zigbee_needs_a_clear_channel),
        cmocka_unit_test(zigbee_gives_up_on_a_busy_channel),
        cmocka_unit_test(each_attempt_drains_the_battery),
        cmocka_unit_test(an_empty_battery_silences_the_radio),
        cmocka_unit_test(a_node_on_a_path_comes_and_goes),
        cmocka_unit_test(a_users_path_loss_replaces_the_law),
        cmocka_unit_test(the_index_misses_nobody_who_moves_or_changes_power),
        cmocka_unit_test(a_fast_node_hears_what_began_while_it_was_near),
        cmocka_unit_test(the_cutoff_changes_little),
        cmocka_unit_test(a_ping_travels_at_the_speed_of_sound),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
