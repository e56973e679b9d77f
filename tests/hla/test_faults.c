/* Broken connections, dead federates and slow readers. */
#include "fixture.h"

#include "base/hash.h"

#include <pthread.h>
#include <stdatomic.h>

typedef struct Flood {
    Sailor sender;
    size_t count;
    size_t size;
    uint64_t cuts; /* one message in so many is followed by one */
    atomic_size_t sent;
    bool succeeded;
} Flood;

static void *pour(void *argument) {
    Flood *flood = argument;
    const Sailor *sender = &flood->sender;
    uint64_t *value = calloc(1, flood->size);
    bool well = value;
    for (; well && flood->sent < flood->count; flood->sent++) {
        *value = flood->sent;
        well =
            orr_hla_send(sender->hla, sender->hail,
                         &(OrrHlaMessage){ORR_HLA_VALUES({sender->words, {value, flood->size}})});
        if (flood->cuts && hash_pair(1, *value) % flood->cuts == 0) cut_connection(sender);
    }
    flood->succeeded = well && orr_hla_sync(sender->hla);
    free(value);
    return NULL;
}

static pthread_t start_flood(Flood *flood, const Sailor *reader) {
    flood->sender = join_sea("sender");
    MUST(flood->sender, orr_hla_publish_interaction(flood->sender.hla, flood->sender.hail));
    MUST(*reader, orr_hla_subscribe_interaction(reader->hla, reader->hail, NULL));
    pthread_t thread;
    assert_int_equal(pthread_create(&thread, NULL, pour, flood), 0);
    return thread;
}

static void expect_number(const Sailor *reader, uint64_t expected) {
    uint64_t number = 0;
    memcpy(&number, expect_callback(reader, ORR_HLA_INTERACTION).values.items[0].bytes.data,
           sizeof number);
    assert_int_equal(number, expected);
}

TEST(nothing_is_lost_or_repeated_when_both_ends_keep_breaking) {
    start_rti((OrrRtiOptions){.resume_grace = PATIENCE});
    Sailor reader = join_sea("reader");
    Flood flood = {.count = 100000, .size = 64, .cuts = 2000};
    pthread_t thread = start_flood(&flood, &reader);
    for (uint64_t i = 0; i < flood.count; i++) {
        expect_number(&reader, i);
        if (hash_pair(2, i) % flood.cuts == 0) cut_connection(&reader);
    }
    pthread_join(thread, NULL);
    assert_true(flood.succeeded);
}

TEST(a_slow_reader_slows_its_sender_and_nobody_else) {
    enum { SIZE = 100000, MOST_UNDER_WAY = (96 << 20) / SIZE };
    start_rti((OrrRtiOptions){0});
    Sailor reader = join_sea("reader");
    Sailor bystander = join_sea("bystander");
    Flood flood = {.count = 2 * MOST_UNDER_WAY, .size = SIZE};
    pthread_t thread = start_flood(&flood, &reader);
    /* The bystander's round trips go on until the sender has stood still for a thousand. */
    for (size_t still = 0, sent = 0; still < 1000 || !sent; still++) {
        MUST(bystander, orr_hla_object_class(bystander.hla, "Ship"));
        if (flood.sent != sent) still = 0;
        sent = flood.sent;
    }
    for (uint64_t i = 0; i < flood.count; i++) {
        assert_true(flood.sent < i + MOST_UNDER_WAY);
        expect_number(&reader, i);
    }
    pthread_join(thread, NULL);
    assert_true(flood.succeeded);
}

TEST(a_reader_that_has_stopped_is_evicted_and_told_why) {
    start_rti((OrrRtiOptions){.stall_limit = 0.1});
    Sailor reader = join_sea("reader");
    Flood flood = {.count = 1000, .size = 100000};
    pthread_join(start_flood(&flood, &reader), NULL);
    assert_true(flood.succeeded);
    OrrHlaCallback callback;
    size_t received = 0;
    while (orr_hla_next(reader.hla, PATIENCE, &callback)) received++;
    assert_in_range(received, 1, flood.count - 1);
    assert_string_equal(orr_hla_exception(reader.hla), "NotConnected");
    assert_holds(orr_hla_error(reader.hla)->message, "it stopped reading");
}

TEST(messages_that_wait_for_a_grant_fail_past_their_cap_and_slow_nobody) {
    start_rti((OrrRtiOptions){.max_waiting = 4 << 20});
    Sailor sender = join_sea("sender");
    Sailor reader = join_sea("reader");
    manage_time(&sender);
    manage_time(&reader);
    MUST(sender, orr_hla_publish_interaction(sender.hla, sender.hail));
    MUST(reader, orr_hla_subscribe_interaction(reader.hla, reader.hail, NULL));
    static const uint8_t value[100000];
    OrrHlaMessage message = {ORR_HLA_VALUES({sender.words, {value, sizeof value}}), .timed = true,
                             .time = 1};
    size_t accepted = 0;
    while (accepted < 100 && orr_hla_send(sender.hla, sender.hail, &message) &&
           orr_hla_sync(sender.hla))
        accepted++;
    assert_in_range(accepted, 35, 42);
    MUST(sender, orr_hla_advance(sender.hla, ORR_HLA_TO_TIME, 5));
    MUST(reader, orr_hla_advance(reader.hla, ORR_HLA_TO_TIME, 5));
    for (size_t i = 0; i < accepted; i++) expect_callback(&reader, ORR_HLA_INTERACTION);
    expect_callback(&reader, ORR_HLA_GRANT);
}

TEST(a_dead_regulator_is_resigned_after_the_grace_and_time_goes_on) {
    start_rti((OrrRtiOptions){.resume_grace = 0.1});
    Sailor dead = join_sea("dead");
    Sailor alive = join_sea("alive");
    manage_time(&dead);
    manage_time(&alive);
    OrrHlaHandle lost = orr_hla_interaction_class(
        alive.hla, "HLAmanager.HLAfederate.HLAreport.HLAreportFederateLost");
    OrrHlaHandle name = orr_hla_parameter(alive.hla, lost, "HLAfederateName");
    MUST(alive, orr_hla_subscribe_interaction(alive.hla, lost, NULL));
    MUST(alive, orr_hla_advance(alive.hla, ORR_HLA_TO_TIME, 10));
    cut_connection(&dead);
    char text[16] = "";
    for (OrrHlaTime time = 0; time != 10 || !*text;) {
        OrrHlaCallback callback;
        MUST(alive, orr_hla_next(alive.hla, PATIENCE, &callback) && callback.kind);
        if (callback.kind == ORR_HLA_GRANT) time = callback.time;
        if (callback.kind == ORR_HLA_INTERACTION)
            orr_decode_text(orr_hla_value(callback.values, name), text, sizeof text);
    }
    assert_string_equal(text, "dead");
    assert_false(orr_hla_object_class(dead.hla, "Ship"));
    assert_holds(orr_hla_error(dead.hla)->message, "no longer knows this federate");
}

TEST(federates_hear_that_the_rti_stops) {
    start_rti((OrrRtiOptions){0});
    Sailor told = join_sea("told");
    Sailor away = join_sea_with("away", (OrrHlaOptions){.resume_limit = -1});
    cut_connection(&away);
    assert_false(orr_hla_object_class(away.hla, "Ship"));
    assert_holds(orr_hla_error(away.hla)->message, "is lost");
    stop_rti();
    for (OrrHlaCallback callback; orr_hla_next(told.hla, PATIENCE, &callback);)
        assert_true(callback.kind);
    assert_holds(orr_hla_error(told.hla)->message, "the RTI has stopped");
}

TEST(two_hundred_federates_advance_together) {
    enum { COUNT = 200, STEPS = 10 };
    start_rti((OrrRtiOptions){0});
    Sailor sailors[COUNT];
    for (int i = 0; i < COUNT; i++) {
        sailors[i] = join_sea(NULL);
        manage_time(&sailors[i]);
    }
    for (int step = 1; step <= STEPS; step++) {
        for (int i = 0; i < COUNT; i++)
            MUST(sailors[i], orr_hla_advance(sailors[i].hla, ORR_HLA_TO_TIME, step));
        for (int i = 0; i < COUNT; i++)
            assert_true(expect_callback(&sailors[i], ORR_HLA_GRANT).time == step);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        WITH_RTI(nothing_is_lost_or_repeated_when_both_ends_keep_breaking),
        WITH_RTI(a_slow_reader_slows_its_sender_and_nobody_else),
        WITH_RTI(a_reader_that_has_stopped_is_evicted_and_told_why),
        WITH_RTI(messages_that_wait_for_a_grant_fail_past_their_cap_and_slow_nobody),
        WITH_RTI(a_dead_regulator_is_resigned_after_the_grace_and_time_goes_on),
        WITH_RTI(federates_hear_that_the_rti_stops),
        WITH_RTI(two_hundred_federates_advance_together),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
