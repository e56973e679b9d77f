/* Wired protocols, against cases worked by hand and against theory. Times are in microseconds,
 * which are bits at 1 Mbit/s. */
#include "support.h"

#include <math.h>
#include <string.h>

static Trial *run_abc(const char *network, const char *rest) {
    return simulate(WITH_KIT "until: 1 s\ncomponents:\n  net: {rate: 1 Mbit/s, type: %s}\n" ABC
                             "%s",
                    network, rest);
}

static void check_arrivals(const char *network, const char *traffic, double first, double second) {
    Trial *trial = run_abc(network, traffic);
    assert_exact(arrival(trial, "p"), first);
    assert_exact(arrival(trial, "q"), second);
    discard(trial);
}

#define TWO_FOR_C ONE("p", "a", "c", "0", "500 bit") ONE("q", "b", "c", "0", "500 bit")

static void two_frames_arrive_as_each_protocol_says(void **state) {
    (void)state;
    check_arrivals("can, min_frame: 100 bit", TWO_FOR_C, 500, 1000);
    check_arrivals("round_robin, min_frame: 100 bit", TWO_FOR_C, 500, 1100);
    check_arrivals("fdma, shares: {a: 0.5, b: 0.25, c: 0.25}", TWO_FOR_C, 1000, 2000);
    check_arrivals("tdma, slot: 200 bit, slots: [a, b, c]", TWO_FOR_C, 1300, 1500);
    check_arrivals("switch, min_frame: 100 bit", TWO_FOR_C, 1000, 1500);
}

typedef struct StreamSet {
    size_t count;
    int times[6];
    int periods[6];
    double bounds[6];
    double seen[6];
} StreamSet;

static const StreamSet can_sets[] = {
    {3, {1000, 1000, 1000}, {2500, 3500, 3500}, {2000, 3000, 3500}, {1500, 2000, 3500}},
    {6,
     {135, 95, 115, 75, 135, 135},
     {500, 625, 1000, 1250, 1250, 2500},
     {270, 365, 480, 555, 920, 920},
     {210, 230, 420, 420, 555, 920}},
};

static Trial *run_can(const StreamSet *set, const double *phases) {
    Text text = {0};
    add_text(&text,
             "until: 70 ms\ncomponents:\n  net: {type: can}\n  z: {type: node, network: net}\n");
    for (size_t i = 0; i < set->count; i++)
        add_text(
            &text,
            "  n%zu: {type: node, network: net}\n"
            "  s%zu: {type: traffic, node: n%zu, to: z, first: %.3f us, every: %d us, length: %d "
            "bit}\n",
            i, i, i, phases[i], set->periods[i], set->times[i]);
    return simulate("%s", text.chars);
}

static double response(const Trial *trial, size_t stream) {
    return metric(trial, "net.s%zu.delay_max", stream) * 1e6;
}

static void can_responses_from_a_common_start_are_exact(void **state) {
    (void)state;
    for (const StreamSet *set = can_sets; set < can_sets + 2; set++) {
        Trial *trial = run_can(set, (double[6]){0});
        for (size_t i = 0; i < set->count; i++) assert_exact(response(trial, i), set->seen[i]);
        discard(trial);
    }
}

static void can_never_exceeds_its_bounds(void **state) {
    (void)state;
    OrrStream luck = {{2007, 35}};
    for (int round = 0; round < 600; round++) {
        const StreamSet *set = &can_sets[round % 2];
        /* Phases within a few bits of each other are the dangerous ones. */
        double phases[6];
        for (size_t i = 0; i < set->count; i++)
            phases[i] = orr_uniform(&luck) * (round % 4 < 2 ? set->periods[i] : 3);
        Trial *trial = run_can(set, phases);
        for (size_t i = 0; i < set->count; i++)
            assert_true(response(trial, i) <= set->bounds[i] + 1e-6);
        discard(trial);
    }
}

static void can_comes_within_a_bit_of_its_bounds(void **state) {
    (void)state;
    Trial *trial = run_can(&can_sets[1], (double[]){1, 1, 1, 1, 1, 0});
    for (size_t i = 0; i < 5; i++) assert_exact(response(trial, i), can_sets[1].bounds[i] - 1);
    discard(trial);
}

static void can_arbitrates_within_a_bit_and_never_preempts(void **state) {
    (void)state;
    check_arrivals("can",
                   ONE("p", "a", "c", "0.9 us", "100 bit") ONE("q", "b", "c", "0", "300 bit"), 100,
                   400);
    check_arrivals("can", ONE("p", "a", "c", "1 us", "100 bit") ONE("q", "b", "c", "0", "300 bit"),
                   400, 300);
    check_arrivals("can",
                   ONE("p", "a", "c", "0", "100 bit, priority: 7")
                       ONE("q", "b", "c", "0", "100 bit, priority: 7"),
                   200, 100);
}

#define BEHIND_A_LOW_ONE                                                                           \
    ONE("busy", "c", "a", "0", "100 bit")                                                          \
    ONE("low", "a", "c", "10 us", "100 bit, priority: 9")                                          \
    ONE("p", "a", "c", "20 us", "100 bit") ONE("q", "b", "c", "30 us", "100 bit")

static void a_fifo_queue_inverts_priorities(void **state) {
    (void)state;
    check_arrivals("can", BEHIND_A_LOW_ONE, 200, 300);
    check_arrivals("can, queue: fifo", BEHIND_A_LOW_ONE, 400, 200);
}

static void the_token_goes_round_while_nobody_sends(void **state) {
    (void)state;
    /* Node 2 has its turns at 100, 400, 700 and 1000; then node 3 at 1300 and node 1 at 1400. */
    check_arrivals("round_robin, min_frame: 100 bit",
                   ONE("p", "a", "c", "901 us", "50 bit") ONE("q", "b", "c", "1 ms", "200 bit"),
                   1500, 1200);
}

/* The last of 200 nodes has the token after 199 passes, and the first one pass after its frame. */
static void the_token_finds_the_next_sender_in_a_large_ring(void **state) {
    (void)state;
    Trial *trial =
        simulate("entities:\n  hub:\n    components:\n"
                 "      net: {type: round_robin, min_frame: 10 bit}\n"
                 "      a: {type: node, network: net, number: 1}\n"
                 "      z: {type: node, network: net, number: 200}\n"
                 "      p: {type: traffic, node: z, to: a, limit: 2}\n"
                 "      q: {type: traffic, node: a, to: z, first: 1 us, limit: 1}\n"
                 "  idle: {count: 198, components: {node: {type: node, network: hub.net}}}\n");
    assert_exact(mean(trial, "hub.net.q.last") * 1e6, 2020);
    assert_exact(mean(trial, "hub.net.p.last") * 1e6, 2020 + 1990 + 10);
    discard(trial);
}

static void tdma_uses_the_rest_of_a_slot_or_waits_whole(void **state) {
    (void)state;
    const char *traffic =
        ONE("p", "a", "c", "150 us", "30 bit") ONE("q", "a", "c", "160 us", "90 bit");
    check_arrivals("tdma, slot: 200 bit, slots: [a, idle, b, a]", traffic, 180, 670);
    check_arrivals("tdma, slot: 200 bit, slots: [a, idle, b, a], split: no", traffic, 180, 690);
}

/* Two senders collide again after their k-th collision with the probability 2^-k. */
static void ethernet_backs_off_exponentially(void **state) {
    (void)state;
    double expected = 0;
    for (int k = 0; k < 10; k++) expected += pow(2, -k * (k + 1) / 2.0);
    Trial *trial = simulate("until: 2000 s\ncomponents:\n  net: {type: ethernet}\n" ABC
                            "  p: {type: traffic, node: a, to: c, every: 0.1 s, length: 8 bit}\n"
                            "  q: {type: traffic, node: b, to: c, every: 0.1 s, length: 8 bit}\n");
    assert_near(mean(trial, "net.p.collisions") / mean(trial, "net.p.sent"), expected, 0.02);
    assert_exact(mean(trial, "net.lost"), 0);
    discard(trial);
}

static void ethernet_defers_and_gives_up(void **state) {
    (void)state;
    check_arrivals("ethernet",
                   ONE("p", "a", "c", "0", "600 bit") ONE("q", "b", "c", "1 us", "8 bit"), 600,
                   1112);
    Trial *trial = run_abc("ethernet, retries: 0", TWO_FOR_C);
    assert_exact(mean(trial, "net.lost"), 2);
    assert_exact(mean(trial, "net.collisions"), 2);
    discard(trial);
}

static void a_full_switch_drops_or_resends(void **state) {
    (void)state;
    check_arrivals("switch, min_frame: 0, memory: 900 bit", TWO_FOR_C, 1000, 0);
    check_arrivals("switch, min_frame: 0, memory: 900 bit, overflow: resend", TWO_FOR_C, 1000,
                   1500);
    check_arrivals("switch, min_frame: 0, memory: 1500 bit", TWO_FOR_C, 1000, 1500);
    check_arrivals("switch, min_frame: 0, memory: 1500 bit, sharing: per-output", TWO_FOR_C, 1000,
                   0);
    const char *to_all = ONE("p", "a", "c", "0", "500 bit") ONE("q", "b", "all", "0", "500 bit");
    check_arrivals("switch, min_frame: 0, memory: 1499 bit", to_all, 1000, 0);
    check_arrivals("switch, min_frame: 0, memory: 1500 bit", to_all, 1000, 1500);
}

/* Static slots at 0 and 100, minislots from 200 to 320, and a cycle of 400. */
#define FLEXRAY                                                                                    \
    "flexray, slot: 100 bit, slots: [a, b], minislot: 20 bit, idle: 80 bit, "                      \
    "minislots: [a, b, c, idle, idle, b]"

static void flexray_static_frames_must_fit_their_slot(void **state) {
    (void)state;
    check_arrivals(FLEXRAY, ONE("p", "a", "c", "0", "60 bit") ONE("q", "a", "c", "0", "40 bit"), 60,
                   100);
    check_arrivals(FLEXRAY, ONE("p", "a", "c", "0", "60 bit") ONE("q", "a", "c", "0", "41 bit"), 60,
                   441);
    check_arrivals(FLEXRAY,
                   ONE("p", "b", "c", "100 us", "100 bit") ONE("q", "a", "c", "1 us", "100 bit"),
                   200, 500);
}

#define DYNAMIC FLEXRAY ", dynamic: [p, q]"
#define THREE_MINISLOTS ONE("p", "a", "c", "0", "50 bit")

static void flexray_dynamic_frames_take_the_minislots_of_others(void **state) {
    (void)state;
    check_arrivals(DYNAMIC, THREE_MINISLOTS ONE("q", "c", "a", "0", "20 bit"), 250, 660);
    check_arrivals(DYNAMIC, THREE_MINISLOTS ONE("q", "b", "a", "0", "20 bit"), 250, 320);
    check_arrivals(DYNAMIC, THREE_MINISLOTS ONE("q", "b", "a", "0", "21 bit"), 250, 641);
    check_arrivals(FLEXRAY ", dynamic: p", THREE_MINISLOTS ONE("q", "a", "b", "1 us", "9 bit"), 250,
                   10);
}

#define D "  d: {type: node, network: net}\n"
#define LINE "profinet, min_frame: 0"

static void profinet_cuts_through_an_empty_switch(void **state) {
    (void)state;
    check_arrivals(LINE, D ONE("p", "a", "d", "0", "500 bit") ONE("q", "d", "a", "0", "100 bit"),
                   2 * 114 + 500, 3 * 100);
    const char *crossing = D ONE("p", "a", "d", "0", "500 bit") ONE("q", "b", "c", "0", "300 bit");
    check_arrivals(LINE, crossing, 500 + 114 + 500, 300);
    check_arrivals(LINE ", cables: [[a, d], [d, b], [b, c]]", crossing, 500, 300);
}

static void profinet_switches_overflow(void **state) {
    (void)state;
    const char *traffic = ONE("long", "b", "c", "0", "600 bit")
        ONE("more", "b", "c", "0", "600 bit") ONE("p", "a", "c", "0", "400 bit, priority: 5")
            ONE("q", "a", "c", "0", "400 bit, priority: 5");
    check_arrivals(LINE, traffic, 1600, 2000);
    check_arrivals(LINE ", memory: 600 bit", traffic, 1600, 0);
    /* q is turned away at 800, while p is still leaving, and stored at 1200. */
    check_arrivals(LINE ", memory: 600 bit, overflow: resend",
                   ONE("long", "b", "c", "0", "600 bit") ONE("p", "a", "c", "0", "400 bit")
                       ONE("q", "a", "c", "0", "400 bit"),
                   1000, 1600);
}

#define CYCLE                                                                                      \
    LINE ", sync: 100 us, irt: 400 us, nrt: 1 ms, "                                                \
         "transfers: [{stream: fast, from: a, to: c, offset: 50 us, time: 200 us}]"

static void profinet_keeps_other_frames_to_their_part(void **state) {
    (void)state;
    check_arrivals(CYCLE,
                   ONE("p", "a", "b", "0", "500 bit") ONE("q", "a", "b", "1001 us", "500 bit"),
                   1000, 2500);
}

static void profinet_sends_the_latest_message_in_every_cycle(void **state) {
    (void)state;
    Trial *trial = simulate(
        WITH_KIT
        "until: 5 ms\ncomponents:\n  net: {rate: 1 Mbit/s, type: " CYCLE "}\n" ABC
        "  log: {type: log, node: c}\n"
        "  fast: {type: traffic, node: a, to: c, every: 70 us, limit: 2, length: 200 bit}\n");
    assert_string_equal(trial->output, "1@350 1@1850 1@3350 1@4850");
    assert_exact(mean(trial, "net.fast.delivered"), 1);
    assert_exact(mean(trial, "net.fast.lost"), 1);
    assert_exact(mean(trial, "net.fast.delay_max") * 1e6, 350 - 140);
    discard(trial);
}

static void delays_padding_and_broadcasts(void **state) {
    (void)state;
    Trial *trial = run_abc("can, min_frame: 100 bit, pre_delay: 7 us, post_delay: 20 us",
                           "  d: {type: node, network: net, post_delay: 3 us}\n"
                           "  greeting: {type: note, node: b, to: 0, text: hello}\n"
                           "  first: {type: log, node: a}\n  own: {type: log, node: b}\n"
                           "  other: {type: log, node: d}\n");
    assert_string_equal(trial->output, "2@110hello 2@127hello");
    assert_exact(mean(trial, "net.b.delivered"), 3);
    assert_exact(mean(trial, "net.b.jitter") * 1e6, 17);
    assert_exact(mean(trial, "net.b.load"), 100e-6);
    discard(trial);
}

/* One node's Poisson traffic makes an M/D/1 queue, here with a load of a half. */
static void delay_load_and_loss_agree_with_theory(void **state) {
    (void)state;
    Trial *trial = simulate(
        "until: 400 s\nwarmup: 1 s\ncomponents:\n  net: {type: can, loss: 0.1}\n" ABC
        "  p: {type: traffic, node: a, to: c, every: {exponential: 2 ms}, length: 1000 bit}\n");
    assert_near(mean(trial, "net.p.delay_mean"), 1.5e-3, 0.02e-3);
    assert_near(mean(trial, "net.load"), 0.5, 0.005);
    assert_near(mean(trial, "net.a.loss"), 0.1, 0.003);
    assert_exact(mean(trial, "c.received"), mean(trial, "net.delivered"));
    discard(trial);
}

static void the_identifier_0_goes_before_all_others(void **state) {
    (void)state;
    Trial *trial = simulate(
        "until: 9 ms\ncomponents:\n  net: {type: can, rate: 100 kbit/s}\n" ABC
        "  one: {type: traffic, node: a, to: c, limit: 1, length: 100 bit, priority: 1}\n"
        "  zero: {type: traffic, node: b, to: c, limit: 1, length: 100 bit, priority: 0}\n");
    assert_exact(mean(trial, "net.zero.delay_max"), 0.001);
    assert_exact(mean(trial, "net.one.delay_max"), 0.002);
    discard(trial);
}

/* From 0.1 s on, a never lets go of the bus. b has got nine frames through by then. */
static void a_starved_stream_does_not_pass_for_a_quick_one(void **state) {
    (void)state;
    Trial *trial =
        simulate("until: 0.9955 s\ncomponents:\n  net: {type: can, rate: 100 kbit/s}\n" ABC
                 "  babble: {type: traffic, node: a, to: c, first: 0.1 s, length: 100 bit, "
                 "priority: 0x100}\n"
                 "  brake: {type: traffic, node: b, to: c, every: 10 ms, length: 100 bit, "
                 "priority: 0x200}\n");
    assert_exact(mean(trial, "net.brake.delivered"), 9);
    assert_exact(mean(trial, "net.brake.waiting"), 90);
    assert_exact(mean(trial, "net.waiting"), 91);
    assert_exact(mean(trial, "net.brake.delay_max"), 0.8955);
    assert_exact(mean(trial, "net.b.jitter"), 0.8945);
    assert_exact(mean(trial, "net.babble.delay_max"), 0.001);
    assert_row(trial, "net does not keep up with b: 90 messages");
    assert_null(strstr(trial->rows, "keep up with a"));
    discard(trial);
}

/* Each of a and b fills c's output, which so passes 9 of the 20 frames that have entered. */
static void frames_in_a_switch_still_wait(void **state) {
    (void)state;
    Trial *trial =
        simulate("until: 10.5 ms\ncomponents:\n  net: {type: switch, rate: 1 Mbit/s}\n" ABC
                 "  p: {type: traffic, node: a, limit: 10, length: 1 kbit}\n"
                 "  q: {type: traffic, node: b, to: c, limit: 10, length: 1 kbit}\n");
    assert_exact(mean(trial, "c.received"), 9);
    assert_exact(mean(trial, "b.received"), 9);
    assert_exact(mean(trial, "net.waiting"), 11 + 1);
    discard(trial);
}

/* Of ten broadcasts, every other one finds the queue full. d is off, or out of reach. */
static void a_dropped_broadcast_is_lost_to_all_who_would_have_got_it(void **state) {
    (void)state;
    static const char *const rows[][2] = {{"can", "on: false"}, {"wlan, timing: bare", "x: 1 km"}};
    for (size_t i = 0; i < 2; i++) {
        Trial *trial =
            simulate("components:\n  net: {type: %s, capacity: 1}\n" ABC
                     "  d: {type: node, network: net, %s}\n"
                     "  p: {type: traffic, node: a, every: 1 ms, limit: 10, length: 1500 bit}\n",
                     rows[i][0], rows[i][1]);
        assert_exact(mean(trial, "net.lost"), 10);
        assert_exact(mean(trial, "net.loss"), 0.5);
        discard(trial);
    }
}

static void a_node_holds_only_its_capacity(void **state) {
    (void)state;
    Trial *trial =
        run_abc("can, capacity: 3",
                "  p: {type: traffic, node: a, to: c, every: 1 us, limit: 10, length: 100 bit}\n");
    assert_exact(mean(trial, "net.p.delivered"), 3);
    assert_exact(mean(trial, "net.p.lost"), 7);
    discard(trial);
}

static void a_node_that_is_off_loses_its_frames_and_resumes(void **state) {
    (void)state;
    Trial *trial =
        simulate(WITH_KIT "components:\n  net: {type: can}\n" ABC
                          "  p: {type: traffic, node: a, to: c, limit: 4, length: 100 bit}\n"
                          "  log: {type: log, node: c}\n"
                          "schedule:\n  - {at: 150 us, command: a.switch_off}\n"
                          "  - {at: 1 ms, command: a.switch_on}\n");
    assert_string_equal(trial->output, "1@100 1@1100 1@1200");
    assert_exact(mean(trial, "net.p.lost"), 1);
    discard(trial);
}

/* The battery loses 2 J in a second while the node is on and gains 1 J while it is off, so from
 * second to second it holds 10, 8, 6, 4, 5, 3, 4, 5 and 3 J. */
static void code_switches_a_node_by_what_its_battery_holds(void **state) {
    (void)state;
    Trial *trial = simulate(
        WITH_KIT "until: 8.9 s\ncomponents:\n  net: {type: can, rate: 1 Mbit/s}\n" ABC
                 "  cell: {type: battery, capacity: 10 J, recharge: 1 W}\n"
                 "  miser: {type: miser, node: a, battery: cell, reserve: 4.5 J}\n"
                 "  p: {type: traffic, node: a, to: b, first: 0.5 s, every: 1 s, length: 100 bit}\n"
                 "  log: {type: log, node: b}\n");
    assert_string_equal(trial->output, "1@500100 1@1500100 1@2500100 1@4500100 1@7500100");
    assert_exact(mean(trial, "miser.energy"), 48.0 / 9);
    discard(trial);
}

/* n nodes that always have a frame get n p (1 - p)^(n - 1) of the slots through. */
static void a_users_own_protocol_works_like_any_other(void **state) {
    (void)state;
    Trial *trial = simulate(WITH_KIT "until: 5 s\nentities:\n"
                                     "  hub:\n    components:\n"
                                     "      net: {type: aloha, persistence: 0.2}\n"
                                     "      base: {type: node, network: net}\n"
                                     "  user:\n    count: 5\n    components:\n"
                                     "      node: {type: node, network: hub.net}\n"
                                     "      load: {type: traffic, node: node, to: hub.base}\n");
    assert_near(mean(trial, "hub.net.load.delivered") / 50000, pow(0.8, 4), 0.008);
    assert_near(mean(trial, "hub.net.user.node.load"), 0.2, 0.004);
    discard(trial);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(two_frames_arrive_as_each_protocol_says),
        cmocka_unit_test(can_responses_from_a_common_start_are_exact),
        cmocka_unit_test(can_never_exceeds_its_bounds),
        cmocka_unit_test(can_comes_within_a_bit_of_its_bounds),
        cmocka_unit_test(can_arbitrates_within_a_bit_and_never_preempts),
        cmocka_unit_test(a_fifo_queue_inverts_priorities),
        cmocka_unit_test(the_token_goes_round_while_nobody_sends),
        cmocka_unit_test(the_token_finds_the_next_sender_in_a_large_ring),
        cmocka_unit_test(tdma_uses_the_rest_of_a_slot_or_waits_whole),
        cmocka_unit_test(ethernet_backs_off_exponentially),
        cmocka_unit_test(ethernet_defers_and_gives_up),
        cmocka_unit_test(a_full_switch_drops_or_resends),
        cmocka_unit_test(flexray_static_frames_must_fit_their_slot),
        cmocka_unit_test(flexray_dynamic_frames_take_the_minislots_of_others),
        cmocka_unit_test(profinet_cuts_through_an_empty_switch),
        cmocka_unit_test(profinet_switches_overflow),
        cmocka_unit_test(profinet_keeps_other_frames_to_their_part),
        cmocka_unit_test(profinet_sends_the_latest_message_in_every_cycle),
        cmocka_unit_test(delays_padding_and_broadcasts),
        cmocka_unit_test(delay_load_and_loss_agree_with_theory),
        cmocka_unit_test(the_identifier_0_goes_before_all_others),
        cmocka_unit_test(a_starved_stream_does_not_pass_for_a_quick_one),
        cmocka_unit_test(frames_in_a_switch_still_wait),
        cmocka_unit_test(a_dropped_broadcast_is_lost_to_all_who_would_have_got_it),
        cmocka_unit_test(a_node_holds_only_its_capacity),
        cmocka_unit_test(a_node_that_is_off_loses_its_frames_and_resumes),
        cmocka_unit_test(code_switches_a_node_by_what_its_battery_holds),
        cmocka_unit_test(a_users_own_protocol_works_like_any_other),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
