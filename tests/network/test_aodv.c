/* AODV. Radios 10 m apart hear only their neighbours. */
#include "support.h"

#include <string.h>

#define AIR "  net: {type: wlan, timing: bare, power: -8 dBm}\n"

static void add_router(Text *text, char name, const char *node, const char *router) {
    add_text(text,
             "  %c_radio: {type: node, network: net, %s}\n  %c: {type: aodv, node: %c_radio%s}\n",
             name, node, name, name, router);
}

static Text line_of_four(const char *until, const char *router) {
    static const char *const places[] = {"x: 0", "x: 10 m", "x: 20 m", "x: 30 m"};
    Text text = {0};
    add_text(&text, WITH_KIT "until: %s\ncomponents:\n" AIR, until);
    for (int i = 0; i < 4; i++) add_router(&text, (char)('a' + i), places[i], router);
    return text;
}

#define QUIET ", jitter: 0, hello_every: 1 d"

/* Each hop takes 100 us of processing, and 192 us for a request, 160 for a reply and 72 for data.
 */
static void a_route_is_found_and_then_kept(void **state) {
    (void)state;
    Text text = line_of_four("10 s", QUIET);
    add_text(&text,
             "  greeting: {type: note, node: a, to: 4, text: hello}\n  log: {type: log, node: d}\n"
             "  raw: {type: log, node: c_radio}\n" ONE("p", "a", "d", "2.9 s", "40 bit")
                 ONE("q", "a", "d", "6 s", "40 bit"));
    Trial *trial = simulate("%s", text.chars);
    assert_string_equal(trial->output, "1@2172hello 1@2900516 1@6002172");
    assert_exact(mean(trial, "a.searches"), 2);
    assert_exact(mean(trial, "b.forwarded"), 3);
    assert_exact(mean(trial, "d.hops"), 3);
    assert_exact(mean(trial, "net.aodv.sent"), 2 * 6);
    assert_exact(mean(trial, "net.q.sent"), 1);
    assert_exact(mean(trial, "net.q.delivered"), 1);
    assert_exact(mean(trial, "net.q.delay_mean") * 1e6, 2172);
    discard(trial);
}

static void a_node_with_a_fresh_route_answers_for_the_destination(void **state) {
    (void)state;
    Text text = line_of_four("2 s", QUIET);
    add_text(&text, ONE("p", "b", "d", "0", "40 bit") ONE("q", "a", "d", "1 s", "40 bit"));
    Trial *trial = simulate("%s", text.chars);
    assert_exact(mean(trial, "net.q.delay_mean") * 1e6, 292 + 260 + 3 * 172);
    discard(trial);
}

/* a's route expires at 3 s, so it asks for a newer one than that which b has kept in use. */
static void a_stale_route_is_not_offered(void **state) {
    (void)state;
    Text text = line_of_four("5 s", QUIET);
    add_text(&text, ONE("p", "a", "d", "0", "40 bit") ONE("keep", "b", "d", "2 s", "40 bit")
                        ONE("q", "a", "d", "4 s", "40 bit"));
    Trial *trial = simulate("%s", text.chars);
    assert_exact(mean(trial, "net.q.delay_mean") * 1e6, 2172);
    discard(trial);
}

/* Requests go out at 0, 0.5 and 1.5 s, and the search ends at 3.5 s. */
static void a_search_is_retried_and_then_given_up(void **state) {
    (void)state;
    for (int late = 0; late < 2; late++) {
        Text text = line_of_four("10 s", QUIET ", buffer: 2");
        add_text(&text,
                 "  p: {type: traffic, node: a, to: d, first: 0, every: 0.1 s, limit: 3, length: "
                 "40 bit}\n"
                 "schedule:\n  - {at: 0, command: c_radio.switch_off}\n"
                 "  - {at: %s, command: c_radio.switch_on}\n",
                 late ? "1.6 s" : "1.4 s");
        Trial *trial = simulate("%s", text.chars);
        assert_exact(mean(trial, "a.searches"), 3);
        assert_exact(mean(trial, "net.p.delivered"), late ? 0 : 2);
        assert_exact(mean(trial, "net.p.lost"), late ? 3 : 1);
        discard(trial);
    }
}

/* c falls silent at 5.2 s, after its hello of 5 s. b notices that at its own of 8 s at the latest,
 * and tells a, whose next message finds e. */
static void a_broken_route_is_reported_and_replaced(void **state) {
    (void)state;
    Text text = line_of_four("20 s", "");
    add_router(&text, 'e', "x: 20 m, y: 5 m, on: false", "");
    add_text(
        &text,
        "  p: {type: traffic, node: a, to: d, first: 0, every: 0.5 s, until: 19 s, length: 8 B}\n"
        "schedule:\n  - {at: 5.2 s, command: c_radio.switch_off}\n"
        "  - {at: 5 s, command: e_radio.switch_on}\n");
    Trial *trial = simulate_in_detail(text.chars);
    assert_exact(mean(trial, "a.breaks"), 1);
    assert_exact(mean(trial, "b.breaks"), 1);
    assert_exact(mean(trial, "c.forwarded"), 11);
    assert_in_range(mean(trial, "net.p.lost"), 4, 6);
    assert_exact(mean(trial, "e.forwarded") + mean(trial, "net.p.lost"), 39 - 11);
    assert_non_null(strstr(trial->rows, "|b|b_radio|d_radio|c_radio|"));
    assert_non_null(strstr(trial->rows, "|b|b_radio|d_radio||"));
    assert_non_null(strstr(trial->rows, "|b|b_radio|d_radio|e_radio|"));
    discard(trial);
}

/* d learns its way to b from b's request, which c only passes on, and uses it 2.5 s later. */
static void a_neighbour_that_owed_no_hello_is_not_taken_for_gone(void **state) {
    (void)state;
    Text text = line_of_four("4 s", "");
    add_text(&text, ONE("p", "b", "a", "0", "40 bit")
                        ONE("q", "d", "b", "2.5 s", "40 bit") "replications: 20\n");
    Trial *trial = simulate("%s", text.chars);
    assert_exact(mean(trial, "d.searches"), 0);
    assert_exact(mean(trial, "d.breaks"), 0);
    discard(trial);
}

/* b's second message is queued behind its first, 10 ms long, before a's reaches b's queue. */
static void a_relay_serves_messages_in_turn_unless_they_have_a_priority(void **state) {
    (void)state;
    for (int urgent = 0; urgent < 2; urgent++) {
        Text text = line_of_four("2 s", QUIET ", processing: 1 ms");
        add_text(&text,
                 ONE("search", "a", "c", "0", "40 bit") ONE("long", "b", "c", "1.0005 s", "10 kbit")
                     ONE("own", "b", "c", "1.0006 s", "40 bit")
                         ONE("relayed", "a", "c", "1 s", "40 bit%s"),
                 urgent ? ", priority: 1" : "");
        Trial *trial = simulate("%s", text.chars);
        assert_int_equal(arrival(trial, "relayed") < arrival(trial, "own"), urgent);
        discard(trial);
    }
}

static void those_who_listen_to_the_node_get_routed_messages_too(void **state) {
    (void)state;
    Text text = line_of_four("1 s", QUIET);
    add_text(&text,
             "  in: {type: receiver, node: d_radio}\n" ONE("p", "a", "d_radio", "0", "40 bit"));
    Trial *trial = simulate("%s", text.chars);
    assert_exact(mean(trial, "in.received"), 1);
    assert_exact(mean(trial, "d.received"), 1);
    discard(trial);
}

/* A loop would show as a message with more hops than there are nodes. */
static void moving_routers_lose_count_of_nothing_and_never_loop(void **state) {
    (void)state;
    for (int seed = 1; seed <= 4; seed++) {
        Trial *trial = simulate(WITH_KIT "seed: %d\nuntil: 40 s\nentities:\n"
                                         "  air: {components: {net: {type: wlan, power: -8 dBm}}}\n"
                                         "  mote:\n    count: 20\n    components:\n"
                                         "      radio: {type: node, network: air.net, x: {uniform: "
                                         "[0, 35 m]}, y: {uniform: [0, 35 m]}}\n"
                                         "      legs: {type: wanderer, node: radio, every: 2 s, "
                                         "speed: {normal: [0, 0.7]}, dbm: -8}\n"
                                         "      router: {type: aodv, node: radio, max_hops: 1000}\n"
                                         "      talk: {type: traffic, node: router, to: "
                                         "mote.router, every: {exponential: 1 s},\n"
                                         "             until: 30 s, length: 20 B}\n"
                                         "      log: {type: log, node: router}\n",
                                seed);
        double sent = mean(trial, "mote.router.sent");
        double delivered = mean(trial, "air.net.talk.delivered");
        assert_exact(mean(trial, "air.net.talk.sent"), sent);
        assert_exact(delivered + mean(trial, "air.net.talk.lost"), sent);
        assert_exact(mean(trial, "mote.router.received"), delivered);
        assert_true(delivered > 0.5 * sent && mean(trial, "mote.router.breaks") > 0);
        assert_true(mean(trial, "mote.log.hops") < 20 &&
                    mean(trial, "mote.router.forwarded") < 4 * sent);
        discard(trial);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_route_is_found_and_then_kept),
        cmocka_unit_test(a_node_with_a_fresh_route_answers_for_the_destination),
        cmocka_unit_test(a_stale_route_is_not_offered),
        cmocka_unit_test(a_search_is_retried_and_then_given_up),
        cmocka_unit_test(a_broken_route_is_reported_and_replaced),
        cmocka_unit_test(a_neighbour_that_owed_no_hello_is_not_taken_for_gone),
        cmocka_unit_test(a_relay_serves_messages_in_turn_unless_they_have_a_priority),
        cmocka_unit_test(those_who_listen_to_the_node_get_routed_messages_too),
        cmocka_unit_test(moving_routers_lose_count_of_nothing_and_never_loop),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
