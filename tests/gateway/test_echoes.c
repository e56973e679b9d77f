/* Gateways that hear themselves or each other, and relays from DIS to DIS. */
#include "world.h"

#include <stdlib.h>

#define OUT ORR_GATEWAY_OUTWARD
#define IN ORR_GATEWAY_INWARD

static const OrrGatewayOptions quiet = {.heartbeat = 3600, .timeout = 3600};
static OrrError error;

static size_t times_heard(const Station *station, uint8_t type) {
    size_t count = 0;
    for (size_t i = 0; i < station->heard.count; i++)
        count += station->heard.items[i]->bytes[2] == type;
    return count;
}

/* A tank and its shot cross each way, and then a second shot, behind any echo of the first. */
static void exchange(Station *one, Station *other) {
    Station *stations[] = {one, other};
    for (uint16_t i = 0; i < 4; i++) {
        OrrDisPdu pdu = tank(i + 1);
        OrrDisPdu fire = shot(i + 1);
        size_t before = times_heard(stations[!(i % 2)], ORR_DIS_FIRE);
        if (i < 2) say(stations[i], &pdu);
        say(stations[i % 2], &fire);
        UNTIL(times_heard(stations[!(i % 2)], ORR_DIS_FIRE) > before);
        for (int k = 0; k < 20; k++) turn(orr_dis_now());
    }
}

/* On a broadcast network a station hears itself too. */
static void assert_each_heard_once(const Station *shared) {
    assert_int_equal(times_heard(shared, ORR_DIS_ENTITY_STATE), 2);
    assert_int_equal(times_heard(shared, ORR_DIS_FIRE), 4);
}

TEST(a_gateway_that_hears_itself_sends_nothing_back) {
    Station *shared = new_station(true);
    OrrGateway *gateway = open_gateway(shared, NULL, quiet);
    Station *far = connected_station(quiet);
    UNTIL(orr_gateway_is_carrying(gateway));
    exchange(shared, far);
    assert_each_heard_once(shared);
    assert_int_equal(far->heard.count, 3);
    assert_int_equal(counted(gateway, OUT, 1, ORR_GATEWAY_ECHO), 1);
    assert_int_equal(counted(gateway, OUT, 2, ORR_GATEWAY_ECHO), 2);
}

TEST(what_others_send_back_is_known_too) {
    Station *near = connected_station(quiet);
    Station *far = connected_station(quiet);
    OrrDisPdu pdus[] = {tank(3), shot(1)};
    for (size_t i = 0; i < COUNT_OF(pdus); i++) {
        say(near, &pdus[i]);
        say(far, hear(far));
        UNTIL(counted(far->gateway, OUT, pdus[i].type, ORR_GATEWAY_ECHO));
    }
    Watcher *watcher = new_watcher(NULL);
    OrrDisPdu fire = shot(2);
    say(near, &fire);
    UNTIL(json_array_size(watcher->events));
    tell(watcher, "WeaponFire", 0, "{'FiringObjectIdentifier': '1:2:3'}", "00000004");
    UNTIL(counted(near->gateway, IN, 2, ORR_GATEWAY_ECHO));
    assert_int_equal(near->heard.count, 0);
}

TEST(of_twins_one_carries_and_the_other_takes_over) {
    Station *shared = new_station(true);
    OrrGateway *twins[] = {open_gateway(shared, NULL, quiet), open_gateway(shared, NULL, quiet)};
    Station *far = connected_station(quiet);
    UNTIL(was_logged("standing by") &&
          orr_gateway_is_carrying(twins[0]) != orr_gateway_is_carrying(twins[1]));
    exchange(shared, far);
    assert_each_heard_once(shared);
    assert_int_equal(far->heard.count, 3);

    bool second_carries = orr_gateway_is_carrying(twins[1]);
    close_gateway(twins[second_carries]);
    far->taken = far->heard.count;
    assert_true(hear(far)->entity_state.appearance & ORR_DIS_DEACTIVATED);
    const OrrDisEntityState *again = &hear(far)->entity_state;
    assert_true(again->entity.entity == 1 && !again->appearance);
}

TEST(gateways_side_by_side_share_the_work_by_their_filters) {
    Station *shared = new_station(true);
    OrrGateway *first =
        open_gateway(shared, NULL, (OrrGatewayOptions){.heartbeat = 3600, .types = "1"});
    OrrGateway *second = open_gateway(shared, NULL, (OrrGatewayOptions){.types = "fire"});
    Station *far = connected_station(quiet);
    UNTIL(orr_gateway_is_carrying(first) && orr_gateway_is_carrying(second));
    exchange(shared, far);
    UNTIL(far->heard.count >= 3 && counted(first, IN, 2, ORR_GATEWAY_ECHO) == 2 &&
          counted(second, OUT, 1, ORR_GATEWAY_ECHO));
    assert_each_heard_once(shared);
    assert_int_equal(far->heard.count, 3);
}

TEST(one_network_joins_two_federations) {
    OrrGatewayOptions other = {.heartbeat = 3600, .federation = "Other"};
    Station *shared = new_station(true);
    OrrGateway *first = open_gateway(shared, NULL, quiet);
    OrrGateway *second = open_gateway(shared, NULL, other);
    Station *ends[] = {connected_station(quiet), connected_station(other)};
    UNTIL(orr_gateway_is_carrying(first) && orr_gateway_is_carrying(second));
    exchange(ends[0], ends[1]);
    assert_each_heard_once(shared);
    assert_true(ends[0]->heard.count == 3 && ends[1]->heard.count == 3);
}

TEST(two_relays_between_two_networks_make_no_storm) {
    Station *near = new_station(true);
    Station *far = new_station(true);
    OrrGateway *twins[] = {open_gateway(near, far, quiet), open_gateway(near, far, quiet)};
    UNTIL(was_logged("standing by") &&
          orr_gateway_is_carrying(twins[0]) != orr_gateway_is_carrying(twins[1]));
    exchange(near, far);
    assert_each_heard_once(near);
    assert_each_heard_once(far);
}

static void open_relay(Station **near, Station **far, OrrGatewayOptions options) {
    OrrGateway *relay =
        open_gateway(*near = new_station(false), *far = new_station(false), options);
    UNTIL(orr_gateway_is_carrying(relay));
}

TEST(a_relay_changes_only_the_exercise_of_any_pdu) {
    Station *near = NULL;
    Station *far = NULL;
    open_relay(&near, &far, (OrrGatewayOptions){.far.exercise = 9});
    uint64_t seed = 2;
    for (int type = 1; type <= ORR_DIS_LAST_TYPE; type++) {
        Region lists = {0};
        OrrDisPdu pdu = random_pdu(&seed, type, 6 + type % 2, &lists);
        bool out = type % 3;
        pdu.exercise = out ? 1 : 9;
        say(out ? near : far, &pdu);
        pdu.exercise = out ? 9 : 1;
        assert_same_pdu(hear(out ? far : near), &pdu);
        region_free(&lists);
    }
}

TEST(a_relay_changes_the_version) {
    Station *near = NULL;
    Station *far = NULL;
    open_relay(&near, &far, (OrrGatewayOptions){.dis.version = 7, .far.version = 6});
    OrrDisParameter parts[] = {{4}, {0, .articulation = {.type = 4107}}};
    OrrDisPdu blast = {
        7, 1, ORR_DIS_DETONATION, .status = ORR_DIS_EXPLOSION << 4,
        .detonation = {.explosion = {602, 0, 55}, .parameter_count = 2, .parameters = parts}};
    say(near, &(OrrDisPdu){7, 1, ORR_DIS_ATTRIBUTE});
    say(near, &blast);
    assert_same_pdu(hear(far),
                    &(OrrDisPdu){6, 1, ORR_DIS_DETONATION,
                                 .detonation = {.parameter_count = 1, .parameters = parts + 1}});
    assert_int_equal(counted(near->gateway, OUT, ORR_DIS_ATTRIBUTE, ORR_GATEWAY_UNMAPPED), 1);

    /* What is padding in version 6 must not become a status or a count of records. */
    say(far, &(OrrDisPdu){6, 1, ORR_DIS_TRANSMITTER, .status = 0xff,
                          .transmitter = {.padding = 3, .frequency = 5}});
    assert_same_pdu(hear(near),
                    &(OrrDisPdu){7, 1, ORR_DIS_TRANSMITTER, .transmitter.frequency = 5});

    uint64_t seed = 3;
    for (int trial = 0; trial < 4 * 67; trial++) {
        Region lists = {0};
        bool out = trial % 2;
        OrrDisPdu pdu = random_pdu(&seed, 1 + trial / 4, out ? 7 : 6, &lists);
        pdu.exercise = 1;
        MUST(orr_dis_send((out ? near : far)->mouth, &pdu, &error));
        const OrrDisPdu *found = hear(out ? far : near);
        assert_true(found->type == pdu.type && found->version == (out ? 6 : 7) && !found->status);
        region_free(&lists);
    }
}

TEST(a_relay_makes_the_heartbeats_that_an_older_version_expects) {
    Station *near = NULL;
    Station *far = NULL;
    open_relay(&near, &far, (OrrGatewayOptions){.far.version = 6, .heartbeat = 0.02});
    OrrDisPdu pdu = tank(3);
    pdu.entity_state.parameters = &(OrrDisParameter){.articulation = {.type = 4107, .value = 1}};
    pdu.entity_state.parameter_count = 1;
    say(near, &pdu);
    pdu.version = 6;
    assert_same_pdu(hear(far), &pdu);
    const OrrDisPdu *again = hear(far);
    assert_true(orr_dis_elapsed(pdu.timestamp, again->timestamp) > 0.019);
    pdu.timestamp = again->timestamp;
    assert_same_pdu(again, &pdu);

    pdu.version = 7;
    pdu.entity_state.appearance = ORR_DIS_DEACTIVATED;
    say(near, &pdu);
    while (!hear(far)->entity_state.appearance) continue;
    double end = orr_dis_now() + 0.1;
    UNTIL(orr_dis_now() > end);
    assert_int_equal(far->heard.count, far->taken);
}

/* The station plays the neighbour, whose PDU comes before its greeting. */
TEST(what_came_from_a_neighbour_before_it_was_known_is_withdrawn) {
    Station *station = connected_station(quiet);
    Watcher *watcher = new_watcher(NULL);
    OrrHla *neighbour = orr_hla_connect(&(OrrHlaOptions){rti_address()}, &error);
    assert_true(orr_hla_join(neighbour, &(OrrHlaJoin){"RPR", "gateway-0000000000000007"}));
    OrrDisPdu pdu = tank(3);
    say(station, &pdu);
    UNTIL(object_named(watcher, "1:2:3"));
    Bytes *greeting = calloc(1, sizeof *greeting);
    add_bytes(greeting, "Orrery gateway 1", 16);
    add_hex(greeting, "00000000 00000007 00000000 00000001");
    add_number(greeting, (uint64_t)orr_dis_sending_port(station->mouth), 2);
    add_hex(greeting, "0001");
    OrrDisDatum datum = {0, 8 * (uint32_t)greeting->size, greeting->at};
    say(station, &(OrrDisPdu){7, 1, ORR_DIS_COMMENT, .comment.datums = {0, 1, NULL, &datum}});
    free(greeting);
    say(station, &pdu);
    UNTIL(watcher->removed && counted(station->gateway, OUT, 1, ORR_GATEWAY_ECHO));
    assert_true(orr_hla_disconnect(neighbour, &error));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        IN_WORLD(a_gateway_that_hears_itself_sends_nothing_back),
        IN_WORLD(what_others_send_back_is_known_too),
        IN_WORLD(of_twins_one_carries_and_the_other_takes_over),
        IN_WORLD(gateways_side_by_side_share_the_work_by_their_filters),
        IN_WORLD(one_network_joins_two_federations),
        IN_WORLD(two_relays_between_two_networks_make_no_storm),
        IN_WORLD(a_relay_changes_only_the_exercise_of_any_pdu),
        IN_WORLD(a_relay_changes_the_version),
        IN_WORLD(a_relay_makes_the_heartbeats_that_an_older_version_expects),
        IN_WORLD(what_came_from_a_neighbour_before_it_was_known_is_withdrawn),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
