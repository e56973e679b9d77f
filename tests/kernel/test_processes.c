/* Processes, each story checked in every mode. A story has a leader, which starts at time 0 in the
 * first entity, and may start followers. */
#include "../sync/harness.h"

typedef struct {
    OrrMailbox mailbox;
    OrrLogicalSemaphore open;
    OrrCounterSemaphore present;
    OrrIntegerSemaphore operators;
    OrrFloatSemaphore fuel;
    OrrProcess follower;
} Part;

typedef struct Job {
    int id;
    int value;
} Job;

typedef struct {
    Job job;
    int turn;
} Leader;

enum { LEAD, FOLLOW };

static const char *ending(const OrrContext *sim) {
    static const char *const names[] = {"done", "timed out", "interrupted"};
    return names[orr_outcome(sim)];
}

static OrrProcess follow(OrrContext *sim, int id, int value) {
    return orr_spawn(sim, orr_port(sim, FOLLOW), &(Job){id, value}, sizeof(Job));
}

static void start(OrrContext *sim) {
    if (orr_entity_index(sim) == 0) orr_spawn(sim, orr_port(sim, LEAD), NULL, 0);
}

static OrrTime three_ticks(const void *self) {
    (void)self;
    return 3;
}

#define STORY(leader, follower)                                                                    \
    ((Sketch){&(const OrrComponentType){                                                           \
                  .name = "part",                                                                  \
                  .size = sizeof(Part),                                                            \
                  .events = ORR_EVENTS(ORR_PROCESS(leader, Leader), ORR_PROCESS(follower, Job)),   \
                  .lookahead = three_ticks,                                                        \
                  .start = ORR_START(start)},                                                      \
              .count = 2})

static void produce(OrrContext *sim, Part *part, Leader *local) {
    ORR_BEGIN(sim);
    follow(sim, 1, 0);
    follow(sim, 2, 0);
    ORR_WAIT(sim, 1);
    for (local->turn = 0; local->turn < 12; local->turn++) {
        orr_put(sim, &part->mailbox, &local->turn, sizeof local->turn);
        if (local->turn == 4) ORR_WAIT(sim, 3);
    }
    ORR_END(sim);
}

static void consume(OrrContext *sim, Part *part, Job *local) {
    ORR_BEGIN(sim);
    for (;;) {
        ORR_RECEIVE(sim, &part->mailbox, &local->value);
        orr_print(sim, "%d got %d", local->id, local->value);
        ORR_WAIT(sim, local->id == 1 ? 2 : 100);
    }
    ORR_END(sim);
}

/* The ring is not at its start when it has to grow. */
static void a_mailbox_serves_items_and_receivers_in_turn(void **state) {
    (void)state;
    Sketch story = STORY(produce, consume);
    story.until = "99 s";
    assert_prints(story,
                  "1 1 got 0\n1 2 got 1\n3 1 got 2\n5 1 got 3\n7 1 got 4\n9 1 got 5\n11 1 got 6\n"
                  "13 1 got 7\n15 1 got 8\n17 1 got 9\n19 1 got 10\n21 1 got 11\n");
}

static void put_later(OrrContext *sim, Part *part, Job *local) {
    ORR_BEGIN(sim);
    ORR_WAIT(sim, local->id);
    ORR_WAIT(sim, local->value - local->id);
    orr_put(sim, &part->mailbox, &local->value, sizeof local->value);
    ORR_END(sim);
}

static void poll(OrrContext *sim, Part *part, Leader *local, Job put) {
    ORR_BEGIN(sim);
    follow(sim, put.id, put.value);
    while (orr_now(sim) < 30) {
        ORR_RECEIVE_WITHIN(sim, &part->mailbox, &local->turn, 10);
        if (orr_outcome(sim) == ORR_DONE) orr_print(sim, "got %d", local->turn);
    }
    ORR_END(sim);
}

static void poll_25(OrrContext *sim, Part *part, Leader *local) {
    poll(sim, part, local, (Job){1, 25});
}
static void poll_put_first(OrrContext *sim, Part *part, Leader *local) {
    poll(sim, part, local, (Job){1, 20});
}
static void poll_timeout_first(OrrContext *sim, Part *part, Leader *local) {
    poll(sim, part, local, (Job){15, 20});
}

static void a_receive_that_timed_out_swallows_nothing(void **state) {
    (void)state;
    assert_prints(STORY(poll_25, put_later), "25 got 25\n");
    assert_prints(STORY(poll_put_first, put_later), "20 got 20\n");
    assert_prints(STORY(poll_timeout_first, put_later), "20 got 20\n");
}

static void signal_states(OrrContext *sim, Part *part) {
    ORR_BEGIN(sim);
    follow(sim, 1, 100);
    follow(sim, 2, 100);
    follow(sim, 3, 2);
    ORR_WAIT(sim, 5);
    orr_set_logical(sim, &part->open, true);
    ORR_WAIT(sim, 5);
    orr_add_to_counter(sim, &part->present, 2);
    ORR_WAIT(sim, 5);
    orr_add_to_counter(sim, &part->present, -1);
    ORR_WAIT(sim, 5);
    orr_add_to_counter(sim, &part->present, -1);
    ORR_WAIT(sim, 5);
    orr_set_logical(sim, &part->open, false);
    ORR_END(sim);
}

static void await_states(OrrContext *sim, Part *part, Job *local) {
    ORR_BEGIN(sim);
    ORR_WAIT_FOR(sim, orr_is_set(&part->open), local->value);
    orr_print(sim, "%d set: %s", local->id, ending(sim));
    if (local->id != 1) return;
    ORR_WAIT_FOR(sim, orr_is_set(&part->open), 0);
    orr_print(sim, "still set: %s", ending(sim));
    ORR_WAIT_FOR(sim, orr_is_nonzero(&part->present), ORR_NEVER);
    orr_print(sim, "non-zero");
    ORR_WAIT_FOR(sim, orr_is_zero(&part->present), ORR_NEVER);
    orr_print(sim, "zero");
    ORR_WAIT_FOR(sim, orr_is_clear(&part->open), ORR_NEVER);
    orr_print(sim, "clear");
    ORR_END(sim);
}

static void logical_and_counter_semaphores_wake_all(void **state) {
    (void)state;
    assert_prints(STORY(signal_states, await_states),
                  "2 3 set: timed out\n5 1 set: done\n5 still set: done\n5 2 set: done\n"
                  "10 non-zero\n20 zero\n25 clear\n");
}

static void bring_jobs(OrrContext *sim, Part *part) {
    ORR_BEGIN(sim);
    orr_give_units(sim, &part->operators, 3);
    follow(sim, 1, 2);
    ORR_WAIT(sim, 1);
    follow(sim, 2, 3);
    ORR_WAIT(sim, 1);
    follow(sim, 3, 1);
    ORR_END(sim);
}

static void use_operators(OrrContext *sim, Part *part, Job *local) {
    ORR_BEGIN(sim);
    ORR_WAIT_FOR(sim, orr_units(&part->operators, local->value), ORR_NEVER);
    ORR_WAIT(sim, 8);
    orr_give_units(sim, &part->operators, local->value);
    orr_print(sim, "%d", local->id);
    ORR_END(sim);
}

static void a_small_request_does_not_overtake(void **state) {
    (void)state;
    assert_prints(STORY(bring_jobs, use_operators), "8 1\n16 2\n24 3\n");
}

static void deliver_fuel(OrrContext *sim, Part *part) {
    ORR_BEGIN(sim);
    follow(sim, 40, 6);
    follow(sim, 6, 100);
    follow(sim, 5, 100);
    ORR_WAIT(sim, 2);
    orr_give_amount(sim, &part->fuel, 2.5);
    ORR_WAIT(sim, 10);
    orr_give_amount(sim, &part->fuel, 0.5);
    ORR_END(sim);
}

static void take_fuel(OrrContext *sim, Part *part, Job *local) {
    ORR_BEGIN(sim);
    ORR_WAIT_FOR(sim, orr_amount(&part->fuel, local->id / 4.0), local->value);
    orr_print(sim, "%g: %s, %g left", local->id / 4.0, ending(sim), part->fuel.value);
    ORR_END(sim);
}

static void a_taker_that_gives_up_lets_the_next_one_in(void **state) {
    (void)state;
    assert_prints(STORY(deliver_fuel, take_fuel),
                  "6 10: timed out, 1 left\n6 1.5: done, 1 left\n12 1.25: done, 0.25 left\n");
}

static void disturb(OrrContext *sim, Part *part) {
    ORR_BEGIN(sim);
    part->follower = follow(sim, 0, 0);
    ORR_WAIT(sim, 3);
    orr_interrupt(sim, part->follower);
    ORR_WAIT(sim, 3);
    orr_put(sim, &part->mailbox, &(int){7}, sizeof(int));
    orr_interrupt(sim, part->follower);
    ORR_JOIN(sim, part->follower, 2);
    orr_print(sim, "join: %s", ending(sim));
    ORR_JOIN(sim, part->follower, ORR_NEVER);
    orr_print(sim, "join: %s, %d", ending(sim), orr_interrupt(sim, part->follower));
    ORR_END(sim);
}

static void be_disturbed(OrrContext *sim, Part *part, Job *local) {
    ORR_BEGIN(sim);
    ORR_WAIT(sim, 50);
    orr_print(sim, "wait: %s", ending(sim));
    ORR_RECEIVE(sim, &part->mailbox, &local->value);
    orr_print(sim, "receive %d: %s", local->value, ending(sim));
    ORR_WAIT(sim, ORR_NEVER);
    orr_print(sim, "sleep: %s", ending(sim));
    ORR_WAIT(sim, 4);
    orr_print(sim, "wait: %s, %d", ending(sim), orr_is_alive(sim, orr_this_process(sim)));
    ORR_END(sim);
}

static void an_interrupt_ends_one_wait_and_loses_no_item(void **state) {
    (void)state;
    assert_prints(
        STORY(disturb, be_disturbed),
        "3 wait: interrupted\n6 receive 7: done\n6 sleep: interrupted\n8 join: timed out\n"
        "10 wait: done, 1\n10 join: done, 0\n");
}

static void call_factorial(OrrContext *sim, Part *part, Leader *local) {
    ORR_BEGIN(sim);
    part->follower = orr_this_process(sim);
    orr_tell(sim, orr_port(sim, FOLLOW), 5, &(Job){-1}, sizeof(Job));
    local->job.id = 5;
    ORR_CALL(sim, orr_port(sim, FOLLOW), &local->job);
    orr_print(sim, "%d", local->job.value);
    ORR_END(sim);
}

static void factorial(OrrContext *sim, Part *part, Job *local) {
    ORR_BEGIN(sim);
    if (local->id < 0) orr_interrupt(sim, part->follower);
    local->value = 1;
    if (local->id <= 0) return;
    ORR_WAIT(sim, 2);
    if (orr_outcome(sim) != ORR_DONE) orr_print(sim, "%s in %d", ending(sim), local->id);
    local->id--;
    ORR_CALL(sim, orr_port(sim, FOLLOW), local);
    local->value *= ++local->id;
    ORR_END(sim);
}

static void sub_processes_nest_and_take_their_callers_interrupts(void **state) {
    (void)state;
    assert_prints(STORY(call_factorial, factorial), "5 interrupted in 3\n9 120\n");
}

static void ask_around(OrrContext *sim, Part *part, Leader *local) {
    (void)part;
    ORR_BEGIN(sim);
    orr_tell(sim, node_port(sim, 1, FOLLOW), 3, &(Job){1, 4}, sizeof(Job));
    local->job = (Job){2, 5};
    ORR_ASK(sim, node_port(sim, 1, FOLLOW), 10, &local->job);
    orr_print(sim, "%d: %s", local->job.value, ending(sim));
    ORR_ASK_WITHIN(sim, node_port(sim, 1, FOLLOW), 3, &local->job, 7);
    orr_print(sim, "%d: %s", local->job.value, ending(sim));
    local->job = (Job){3, 6};
    ORR_ASK(sim, orr_port(sim, FOLLOW), 0, &local->job);
    orr_print(sim, "%d: %s", local->job.value, ending(sim));
    ORR_END(sim);
}

static void square(OrrContext *sim, Part *part, Job *local) {
    (void)part;
    ORR_BEGIN(sim);
    ORR_WAIT(sim, local->id);
    local->value *= local->value;
    orr_print(sim, "node %u squares", orr_entity_index(sim));
    ORR_END(sim);
}

/* The late answer arrives at 30, while the third question is open. */
static void tell_and_ask_cross_entities(void **state) {
    (void)state;
    assert_prints(STORY(ask_around, square),
                  "4 node 1 squares\n12 node 1 squares\n22 25: done\n27 node 1 squares\n"
                  "29 25: timed out\n32 node 0 squares\n32 36: done\n");
}

static void note_time_first(OrrContext *sim, Part *part, Leader *local) {
    const OrrTime entered = orr_now(sim);
    (void)part;
    ORR_BEGIN(sim);
    for (local->turn = 0; local->turn < 500; local->turn++) {
        orr_act_as(sim, sim->component + 1);
        ORR_WAIT(sim, 1);
        local->job.value += entered != orr_now(sim) || orr_port(sim, LEAD).handler != 1;
    }
    orr_print(sim, "%d stale", local->job.value);
    ORR_END(sim);
}

/* Also where its wake-up is the very next event, and the kernel takes a short cut. */
static void a_process_is_entered_afresh_after_every_wait(void **state) {
    (void)state;
    assert_prints(STORY(note_time_first, square), "500 0 stale\n");
}

static void use_own_mailboxes(OrrContext *sim) {
    for (int i = 0; i < 100000; i++) {
        OrrMailbox *mailbox = orr_allocate(sim, sizeof *mailbox);
        orr_put(sim, mailbox, &(char[256]){0}, 256);
        orr_clear_mailbox(sim, mailbox);
        orr_free(sim, mailbox);
    }
}

static void a_cleared_mailbox_gives_its_memory_back(void **state) {
    (void)state;
    OrrModel *model = build_sketch(STORY(use_own_mailboxes, square));
    Outcome outcome = run_one_way(model, (Way){ORR_SYNC_SEQUENTIAL, .memory = 1000000});
    assert_string_equal(outcome.error.message, "");
    outcome_free(&outcome);
    orr_model_destroy(model);
}

static void receive_on_stack(OrrContext *sim, Part *part) {
    int item = 0;
    ORR_BEGIN(sim);
    ORR_RECEIVE(sim, &part->mailbox, &item);
    ORR_END(sim);
}

static void wait_in_switch(OrrContext *sim) {
    ORR_BEGIN(sim);
    switch ((int)orr_now(sim)) {
    default:
        ORR_WAIT(sim, 1);
    }
    ORR_END(sim);
}

static void mix_sizes(OrrContext *sim, Part *part) {
    orr_put(sim, &part->mailbox, "ab", 2);
    orr_put(sim, &part->mailbox, "abc", 3);
}

static void wait_backwards(OrrContext *sim) {
    ORR_BEGIN(sim);
    ORR_WAIT(sim, -1);
    ORR_END(sim);
}

static void give_less_than_nothing(OrrContext *sim, Part *part) {
    orr_give_units(sim, &part->operators, -1);
}

static void mistakes_are_named(void **state) {
    (void)state;
    assert_fails(STORY(receive_on_stack, square), "a variable that does not outlive it");
    assert_fails(STORY(wait_in_switch, square), "at 1 s: a process waits inside a switch");
    assert_fails(STORY(mix_sizes, square), "items of 2 bytes, not 3");
    assert_fails(STORY(wait_backwards, square), "1 s into the past");
    assert_fails(STORY(give_less_than_nothing, square), "0 or more, not -1");
    OrrComponentType plain = {.name = "part", .size = 1, .start = ORR_START(wait_backwards)};
    assert_fails((Sketch){&plain}, "only a process can wait");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_mailbox_serves_items_and_receivers_in_turn),
        cmocka_unit_test(a_receive_that_timed_out_swallows_nothing),
        cmocka_unit_test(logical_and_counter_semaphores_wake_all),
        cmocka_unit_test(a_small_request_does_not_overtake),
        cmocka_unit_test(a_taker_that_gives_up_lets_the_next_one_in),
        cmocka_unit_test(an_interrupt_ends_one_wait_and_loses_no_item),
        cmocka_unit_test(sub_processes_nest_and_take_their_callers_interrupts),
        cmocka_unit_test(tell_and_ask_cross_entities),
        cmocka_unit_test(a_process_is_entered_afresh_after_every_wait),
        cmocka_unit_test(a_cleared_mailbox_gives_its_memory_back),
        cmocka_unit_test(mistakes_are_named),
    };
    harness_begin();
    return harness_end(cmocka_run_group_tests(tests, NULL, NULL));
}
