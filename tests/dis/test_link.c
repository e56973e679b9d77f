/* UDP on loopback. namespaces.sh has broadcast and multicast. */
#include "kit.h"

#include <poll.h>

enum { PATIENCE = 60 };

static OrrError error;

typedef struct Pair {
    OrrDisLink *listener;
    OrrDisLink *sender;
    OrrDisText address;
} Pair;

static Pair open_pair(size_t bundle) {
    Pair pair = {orr_dis_open(&(OrrDisLinkOptions){.listen = "0"}, &error)};
    assert_non_null(pair.listener);
    pair.address = orr_dis_endpoint_text(orr_dis_listening_on(pair.listener));
    assert_holds(pair.address.text, "127.0.0.1:");
    pair.sender =
        orr_dis_open(&(OrrDisLinkOptions){.send_to = pair.address.text, .bundle = bundle}, &error);
    assert_non_null(pair.sender);
    return pair;
}

static void close_pair(Pair pair) {
    orr_dis_close(pair.sender);
    orr_dis_close(pair.listener);
}

TEST(pdus_arrive_in_order_singly_and_in_bundles) {
    for (size_t bundle = 0; bundle <= 1400; bundle += 1400) {
        Pair pair = open_pair(bundle);
        assert_null(orr_dis_receive(pair.listener, 0));
        OrrDisPdu pdu = {.type = ORR_DIS_CREATE_ENTITY};
        for (uint32_t *number = &pdu.create_entity.request; *number < 150; ++*number) {
            assert_true(orr_dis_queue(pair.sender, &pdu, &error));
        }
        assert_true(orr_dis_flush(pair.sender, &error));
        for (uint32_t number = 0; number < 150; number++) {
            const OrrDisPdu *heard = orr_dis_receive(pair.listener, PATIENCE);
            assert_non_null(heard);
            assert_int_equal(heard->create_entity.request, number);
        }
        assert_null(orr_dis_receive(pair.listener, 0.001));
        /* Each takes 32 bytes with its gap, so 43 fit. */
        assert_int_equal(orr_dis_counts(pair.sender).sent, bundle ? 4 : 150);
        assert_int_equal(orr_dis_counts(pair.listener).received, bundle ? 4 : 150);
        close_pair(pair);
    }
}

TEST(a_packet_tells_when_and_where_and_wakes_an_event_loop) {
    Pair pair = open_pair(0);
    static uint8_t largest[65507];
    largest[sizeof largest - 1] = 9;
    double before = orr_dis_now();
    assert_true(orr_dis_queue_bytes(pair.sender, largest, sizeof largest, &error));
    assert_true(orr_dis_queue_bytes(pair.sender, "junk", 4, &error));
    assert_true(orr_dis_send(pair.sender, &(OrrDisPdu){.type = ORR_DIS_FIRE}, &error));
    struct pollfd watched = {orr_dis_descriptor(pair.listener), POLLIN};
    assert_int_equal(poll(&watched, 1, 1000 * PATIENCE), 1);
    const OrrDisPacket *packet = orr_dis_receive_packet(pair.listener, 0);
    assert_int_equal(packet->size, sizeof largest);
    assert_memory_equal(packet->bytes, largest, sizeof largest);
    assert_true(packet->time >= before && packet->time <= orr_dis_now());
    assert_string_equal(orr_dis_endpoint_text(packet->to).text, pair.address.text);
    assert_int_equal(orr_dis_receive(pair.listener, PATIENCE)->type, ORR_DIS_FIRE);
    assert_int_equal(orr_dis_counts(pair.listener).damaged, 1);
    assert_int_equal(poll(&watched, 1, 0), 0);
    close_pair(pair);
}

TEST(what_the_system_drops_is_counted) {
    enum { FLOOD = 3000 }; /* 180 MB: more than the link and the largest socket buffer hold */
    static const uint8_t bulk[60000];
    Pair pair = open_pair(0);
    for (int i = 0; i < FLOOD; i++) {
        assert_true(orr_dis_queue_bytes(pair.sender, bulk, sizeof bulk, &error));
    }
    assert_true(orr_dis_flush(pair.sender, &error));
    OrrDisLinkCounts counts = {0};
    for (int i = 0; i < FLOOD + 100 * PATIENCE && counts.received + counts.dropped < FLOOD; i++) {
        orr_dis_receive_packet(pair.listener, 0.01);
        counts = orr_dis_counts(pair.listener);
    }
    assert_true(counts.dropped > 0);
    assert_int_equal(counts.received + counts.dropped, FLOOD);
    close_pair(pair);
}

TEST(a_table_follows_a_publisher_across_the_hour) {
    Pair pair = open_pair(0);
    OrrDisTable *table = orr_dis_table_create(NULL, &error);
    OrrDisPublisher publisher = {0};
    OrrDisEntityState tank = {.entity = {1, 2, 3}};
    for (int second = 3597; second <= 3602; second++) {
        assert_true(orr_dis_send_state(pair.sender, &publisher, NULL, &tank, second, &error));
    }
    double sent = orr_dis_now();
    assert_int_equal(orr_dis_counts(pair.sender).sent, 2);
    assert_int_equal(orr_dis_follow(pair.listener, table, PATIENCE)->state.entity.entity, 3);
    const OrrDisEntity *entity = orr_dis_follow(pair.listener, table, PATIENCE);
    assert_near(orr_dis_past_hour(entity->timestamp), 2, 2e-6);
    assert_near(entity->heard, sent, PATIENCE);
    tank.appearance = ORR_DIS_DEACTIVATED;
    assert_true(orr_dis_send_state(pair.sender, &publisher, NULL, &tank, 3603, &error));
    assert_null(orr_dis_follow(pair.listener, table, PATIENCE));
    assert_int_equal(orr_dis_table_count(table), 0);
    orr_dis_table_destroy(table);
    close_pair(pair);
}

TEST(wrong_addresses_are_named) {
    Pair pair = open_pair(0);
    const struct {
        OrrDisLinkOptions options;
        const char *words;
    } cases[] = {{{.listen = pair.address.text}, "another program has that port"},
                 {{.listen = "127.0.0.1:65536"}, "a port up to 65535"},
                 {{.send_to = "127.0.0.1:x"}, "is not an address"},
                 {{.send_to = ""}, "is not an address"},
                 {{.interface = "no such thing"}, "there is no interface"},
                 {{.hops = 256}, "use 1 to 255"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_null(orr_dis_open(&cases[i].options, &error));
        assert_holds(error.message, cases[i].words);
    }
    close_pair(pair);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(pdus_arrive_in_order_singly_and_in_bundles),
        cmocka_unit_test(a_packet_tells_when_and_where_and_wakes_an_event_loop),
        cmocka_unit_test(what_the_system_drops_is_counted),
        cmocka_unit_test(a_table_follows_a_publisher_across_the_hour),
        cmocka_unit_test(wrong_addresses_are_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
