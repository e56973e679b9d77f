/* The order of events, cancelling, settling and the arena, each checked in every mode. */
#include "../sync/harness.h"

typedef struct {
    OrrHandle handles[3];
    int64_t count;
    unsigned char *bytes;
} Part;

enum { SAY, FIRST, SECOND };

static void say(OrrContext *sim, Part *part, const char *text) {
    (void)part;
    orr_print(sim, "%.*s", (int)orr_payload_size(sim), text);
}

static void send_text(OrrContext *sim, OrrTime delay, int priority, const char *text) {
    orr_send_with_priority(sim, orr_port(sim, SAY), delay, priority, text, strlen(text));
}

static OrrHandle schedule_text(OrrContext *sim, OrrTime delay, const char *text) {
    return orr_schedule(sim, orr_port(sim, SAY), delay, text, strlen(text));
}

#define TYPE(begin, first, second)                                                                 \
    (&(const OrrComponentType){.name = "part",                                                     \
                               .size = sizeof(Part),                                               \
                               .events = ORR_EVENTS(ORR_EVENT(say, ORR_ANY_SIZE),                  \
                                                    {"first", ORR_AS(OrrHandler, first)},          \
                                                    {"second", ORR_AS(OrrHandler, second)}),       \
                               .start = ORR_START(begin)})

static void send_out_of_order(OrrContext *sim) {
    send_text(sim, 2, 0, "g");
    orr_schedule_with_priority(sim, orr_port(sim, SAY), 2, -1, "f", 1);
    send_text(sim, 1, 5, "d");
    orr_send(sim, orr_port(sim, FIRST), 1, NULL, 0);
    send_text(sim, 1, 0, "b");
    send_text(sim, 1, -5, "a");
    send_text(sim, 1, ORR_PRIORITY_LAST, "e");
}

/* Its priority is raised to this event's, and its step puts it after the others of that. */
static void send_urgently(OrrContext *sim) { send_text(sim, 0, ORR_PRIORITY_FIRST, "c"); }

static void events_run_by_time_priority_step_and_sequence(void **state) {
    (void)state;
    assert_prints((Sketch){TYPE(send_out_of_order, send_urgently, say)},
                  "1 a\n1 b\n1 c\n1 d\n1 e\n2 f\n2 g\n");
}

static void set_timers(OrrContext *sim, Part *part) {
    part->handles[0] = schedule_text(sim, 5, "cancelled");
    part->handles[1] = schedule_text(sim, 5, "moved earlier, with a payload of some length");
    part->handles[2] = schedule_text(sim, 2, "moved later");
    orr_send(sim, orr_port(sim, FIRST), 1, NULL, 0);
    orr_send(sim, orr_port(sim, SECOND), 20, NULL, 0);
}

static void change_timers(OrrContext *sim, Part *part) {
    bool cancelled = orr_cancel(sim, part->handles[0]);
    schedule_text(sim, 3, "in the cancelled one's place");
    bool again = orr_cancel(sim, part->handles[0]);
    orr_reschedule(sim, part->handles[1], 1);
    orr_reschedule(sim, part->handles[2], 8);
    orr_print(sim, "%d %d, due %d", cancelled, again, (int)orr_due(sim, part->handles[2]));
}

static void use_stale_handles(OrrContext *sim, Part *part) {
    orr_print(sim, "%d %d %d", orr_cancel(sim, part->handles[1]),
              orr_reschedule(sim, (OrrHandle){0}, 1), orr_due(sim, part->handles[2]) == ORR_NEVER);
}

static void events_are_cancelled_and_moved_by_handle(void **state) {
    (void)state;
    assert_prints((Sketch){TYPE(set_timers, change_timers, use_stale_handles)},
                  "1 1 0, due 9\n2 moved earlier, with a payload of some length\n"
                  "4 in the cancelled one's place\n9 moved later\n20 0 0 1\n");
}

static void give_handle_away(OrrContext *sim, Part *part) {
    part->handles[0] = schedule_text(sim, 5 + orr_entity_index(sim), "kept");
    OrrPort other = node_port(sim, 1 - orr_entity_index(sim), FIRST);
    orr_send(sim, other, 1, part->handles, sizeof(OrrHandle));
}

static void cancel_foreign(OrrContext *sim, Part *part, const OrrHandle *handle) {
    (void)part;
    if (orr_cancel(sim, *handle)) orr_fail(sim, "cancelled another entity's event");
}

static void a_handle_means_nothing_in_another_entity(void **state) {
    (void)state;
    OrrComponentType type = *TYPE(give_handle_away, say, say);
    type.events =
        ORR_EVENTS(ORR_EVENT(say, ORR_ANY_SIZE), ORR_EVENT(cancel_foreign, sizeof(OrrHandle)));
    assert_prints((Sketch){&type, .count = 2}, "5 kept\n6 kept\n");
}

static void ask_to_settle(OrrContext *sim) {
    orr_settle(sim, orr_port(sim, SECOND), 7);
    orr_settle(sim, orr_port(sim, FIRST), 3);
    orr_settle(sim, orr_port(sim, SECOND), 7);
    send_text(sim, 0, ORR_PRIORITY_LAST, "due");
    send_text(sim, 1, ORR_PRIORITY_FIRST, "next tick");
}

static void settle_early(OrrContext *sim) {
    orr_print(sim, "phase 3");
    send_text(sim, 0, 0, "due again");
}

static void settle_late(OrrContext *sim) { orr_print(sim, "phase 7"); }

static void settling_waits_for_all_that_is_due(void **state) {
    (void)state;
    assert_prints((Sketch){TYPE(ask_to_settle, settle_early, settle_late)},
                  "0 due\n0 phase 3\n0 due again\n0 phase 7\n1 next tick\n");
}

enum { LARGE = 3 << 20 };

static void send_much(OrrContext *sim, Part *part) {
    if (orr_entity_index(sim) != 0) return;
    part->bytes = orr_allocate(sim, LARGE);
    for (size_t i = 0; i < LARGE; i++) part->bytes[i] = (unsigned char)(i % 251);
    orr_send(sim, node_port(sim, 1, FIRST), 1, part->bytes, LARGE);
    orr_free(sim, part->bytes);
}

static void check_much(OrrContext *sim, Part *part, const unsigned char *bytes) {
    (void)part;
    size_t right = 0;
    for (size_t i = 0; i < orr_payload_size(sim); i++) right += bytes[i] == i % 251;
    orr_print(sim, "%zu", right);
}

static void a_payload_may_be_large(void **state) {
    (void)state;
    OrrComponentType type = *TYPE(send_much, say, say);
    type.events = ORR_EVENTS(ORR_EVENT(say, 0), ORR_EVENT(check_much, ORR_ANY_SIZE));
    assert_prints((Sketch){&type, .count = 2}, "1 3145728\n");
}

static void check_bytes(OrrContext *sim, const unsigned char *bytes, size_t size, size_t value) {
    if ((uintptr_t)bytes % 16 != 0) orr_fail(sim, "misaligned");
    for (size_t i = 0; i < size; i++) {
        if (bytes[i] != value) orr_fail(sim, "byte %zu of %zu is %d", i, size, bytes[i]);
    }
}

/* Blocks come zeroed, keep their bytes through all that happens to others, and never overlap. */
static void churn(OrrContext *sim) {
    OrrStream random = orr_stream(sim, "sizes");
    unsigned char *blocks[64] = {0};
    size_t sizes[64] = {0};
    for (int step = 0; step < 3000; step++) {
        size_t slot = orr_below(&random, 64);
        size_t size = orr_below(&random, (size_t)1 << orr_below(&random, 15));
        check_bytes(sim, blocks[slot], sizes[slot], slot + 1);
        if (step % 2) {
            orr_free(sim, blocks[slot]);
            blocks[slot] = orr_allocate(sim, size);
            check_bytes(sim, blocks[slot], size, 0);
        } else {
            blocks[slot] = orr_reallocate(sim, blocks[slot], size);
            check_bytes(sim, blocks[slot], size < sizes[slot] ? size : sizes[slot], slot + 1);
            if (size > sizes[slot] && blocks[slot][size - 1]) orr_fail(sim, "grew with old bytes");
        }
        memset(blocks[slot], (int)slot + 1, sizes[slot] = size);
    }
    orr_print(sim, "sound");
}

static void the_arena_keeps_blocks_apart(void **state) {
    (void)state;
    assert_prints((Sketch){TYPE(churn, say, say)}, "0 sound\n");
}

static void emit_all_kinds(OrrContext *sim) {
    orr_print(sim, "%u of %u", orr_entity_index(sim), orr_entity_count(sim));
    orr_record(sim, "height", 1.5);
    orr_emit(sim, "radio", "abc", 2);
}

static void effects_come_in_order_with_their_source(void **state) {
    (void)state;
    assert_prints((Sketch){TYPE(emit_all_kinds, say, say), .count = 2},
                  "0 0 of 2\n0 node[0].part.height = 1.5\n0 radio: ab\n"
                  "0 1 of 2\n0 node[1].part.height = 1.5\n0 radio: ab\n");
}

static void say_goodbye(OrrContext *sim) {
    orr_print(sim, "bye from %u", orr_entity_index(sim));
    send_text(sim, 0, 0, "never");
    if (orr_entity_index(sim) == 3) orr_fail(sim, "the books do not balance");
}

static void say_hello(OrrContext *sim) { send_text(sim, 4 - orr_entity_index(sim), 0, "hello"); }

static void components_are_told_of_the_end(void **state) {
    (void)state;
    OrrComponentType type = *TYPE(say_hello, say, say);
    type.finish = ORR_FINISH(say_goodbye);
    assert_prints((Sketch){&type, 2}, "3 hello\n4 hello\n4 bye from 0\n4 bye from 1\n");
    assert_prints((Sketch){&type, 2, .until = "3 s"}, "3 hello\n3 bye from 0\n3 bye from 1\n");
    assert_fails((Sketch){&type, 4}, "node[3].part at 4 s: the books do not balance");
}

static void begin(OrrContext *sim) {
    if (orr_entity_index(sim) == 0) orr_send(sim, orr_port(sim, FIRST), 3, NULL, 0);
}

static void overflow(OrrContext *sim) { send_text(sim, ORR_NEVER - 2, 0, ""); }
static void overflow_seconds(OrrContext *sim) { orr_seconds(sim, 1e19); }
static void wrong_size(OrrContext *sim) { orr_send(sim, orr_port(sim, SECOND), 1, "x", 1); }
static void wrong_port(OrrContext *sim) { orr_send(sim, orr_port(sim, 17), 1, NULL, 0); }
static void wrong_entity(OrrContext *sim) { orr_send(sim, node_port(sim, 2, SAY), 1, NULL, 0); }
static void wrong_priority(OrrContext *sim) { send_text(sim, 1, 127, ""); }
static void wrong_link(OrrContext *sim) { orr_link_port(sim, &(OrrLink){0}, 0); }
static void schedule_elsewhere(OrrContext *sim) {
    orr_schedule(sim, node_port(sim, 1, SAY), 1, NULL, 0);
}
static void allocate_too_much(OrrContext *sim) { orr_allocate(sim, (size_t)-8); }

static void free_twice(OrrContext *sim) {
    void *block = orr_allocate(sim, 8);
    orr_free(sim, block);
    orr_free(sim, block);
}

static void mistakes_are_named(void **state) {
    (void)state;
    static const struct {
        void (*mistake)(OrrContext *);
        const char *message;
    } cases[] = {
        {overflow, "node[0].part at 3 s: a delay of"},
        {overflow_seconds, "1e+19 s overflows the clock"},
        {wrong_size, "sent 1 bytes to the event 'second' of part; it takes 0"},
        {wrong_port, "not a port"},
        {wrong_entity, "not a port"},
        {wrong_priority, "a priority of 127 is out of range"},
        {wrong_link, "a link that the scenario leaves out"},
        {schedule_elsewhere, "orr_schedule works only within an entity, and node[1].part is in"},
        {allocate_too_much, "more than the run's memory limit"},
        {free_twice, "already free"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_fails((Sketch){TYPE(begin, cases[i].mistake, say), .count = 2}, cases[i].message);
    }
}

static void send_again(OrrContext *sim) { orr_send(sim, orr_port(sim, FIRST), 0, NULL, 0); }
static void settle_again(OrrContext *sim) { orr_settle(sim, orr_port(sim, FIRST), 0); }

static void ten_million_steps_are_a_loop(void **state) {
    (void)state;
    void (*loops[])(OrrContext *) = {send_again, settle_again};
    uint64_t events[] = {10000000, 1};
    for (size_t i = 0; i < COUNT_OF(loops); i++) {
        const OrrComponentType *type = TYPE(begin, loops[i], say);
        OrrModel *model = build_sketch((Sketch){type});
        Outcome outcome = run_one_way(model, (Way){0});
        assert_holds(outcome.result->error.message, "at 3 s: ten million steps");
        assert_int_equal(outcome.result->events, events[i]);
        outcome_free(&outcome);
        orr_model_destroy(model);
    }
}

static void round_seconds(OrrContext *sim) {
    orr_print(sim, "%d %d %d", (int)orr_seconds(sim, 0.49), (int)orr_seconds(sim, 2.51),
              orr_seconds(sim, 0x1p52 + 1) == (INT64_C(1) << 52) + 1);
}

static void seconds_become_the_nearest_tick(void **state) {
    (void)state;
    assert_prints((Sketch){TYPE(round_seconds, say, say)}, "0 0 3 1\n");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(events_run_by_time_priority_step_and_sequence),
        cmocka_unit_test(events_are_cancelled_and_moved_by_handle),
        cmocka_unit_test(a_handle_means_nothing_in_another_entity),
        cmocka_unit_test(settling_waits_for_all_that_is_due),
        cmocka_unit_test(a_payload_may_be_large),
        cmocka_unit_test(the_arena_keeps_blocks_apart),
        cmocka_unit_test(effects_come_in_order_with_their_source),
        cmocka_unit_test(components_are_told_of_the_end),
        cmocka_unit_test(mistakes_are_named),
        cmocka_unit_test(ten_million_steps_are_a_loop),
        cmocka_unit_test(seconds_become_the_nearest_tick),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
