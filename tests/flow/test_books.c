/* What a plant says of work that is under way, or stuck, at the end. */
#include "trial.h"

static Trial *run_with_cards(int cards, const char *gatherer, const char *more) {
    return simulate("until: 1 h\ncomponents:\n  done: {type: sink}\n"
                    "  raw: {type: source, every: 1 min, product: A, to: cards}\n"
                    "  cards: {type: wip_limit, cards: %d, to: q}\n"
                    "  q: {type: queue, to: gather}\n  gather: {%s, to: done}\n%s",
                    cards, gatherer, more);
}

static void parts_between_plants_are_the_senders_work_in_progress(void **state) {
    (void)state;
    const char *const ways[] = {"type: delay, time", "type: fleet, size: 1, count: 9, drive"};
    for (size_t i = 0; i < 2; i++) {
        /* Parts leave at 10, 20, ... 100 and take 25, so seven arrive and three are under way. */
        Trial *t = simulate("until: 100 min\nentities:\n  a:\n    components:\n"
                            "      plant: {type: plant, holding: 1 /min}\n"
                            "      raw: {type: source, every: 10 min, due: 15 min, to: dock}\n"
                            "      dock: {type: queue, to: road}\n"
                            "      road: {%s: 25 min, to: b.done}\n"
                            "  b: {components: {done: {type: sink}}}\n",
                            ways[i]);
        assert_exact(mean(t, "a.plant.shipped"), 7);
        assert_exact(mean(t, "b.plant.received"), 7);
        assert_exact(mean(t, "a.plant.wip_end"), 3);
        assert_exact(minutes(t, "a.plant.lead_time"), 25);
        assert_exact(mean(t, "a.plant.wip"), (7 * 25 + 20 + 10) / 100.0);
        assert_exact(mean(t, "a.plant.cost_wip"), 7 * 25 + 20 + 10);
        assert_exact(mean(t, "a.plant.on_time"), 0);
        discard(t);
    }
}

static void work_that_is_stuck_when_nothing_more_can_happen_is_late(void **state) {
    (void)state;
    Trial *t =
        simulate("components:\n  done: {type: sink}\n"
                 "  jobs: {type: jobs, to: lots, list: [{product: A, quantity: 5, due: 9 d},\n"
                 "                                      {product: B, quantity: 3, due: 9 d}]}\n"
                 "  lots: {type: lots, size: 5, to: done}\n");
    assert_exact(mean(t, "jobs.on_time"), 0.5);
    assert_exact(mean(t, "plant.on_time"), 5 / 8.0);
    discard(t);
}

static void fewer_cards_than_a_lot_or_load_needs_are_a_deadlock(void **state) {
    (void)state;
    const char *const gatherers[] = {"type: lots, size: 5", "type: oven, size: 5, time: 2 h",
                                     "type: assembler, makes: {C: {A: 5}}, time: 2 h"};
    const char *bypass = "  rare: {type: source, every: 2 h, product: A, to: q}\n";
    for (size_t i = 0; i < 3; i++) {
        Trial *trials[] = {run_with_cards(4, gatherers[i], ""), run_with_cards(5, gatherers[i], ""),
                           run_with_cards(4, gatherers[i], bypass)};
        assert_row(trials[0], "|deadlock|1|gather|cards|gather waits for more pieces");
        for (size_t k = 0; k < 3; k++) {
            assert_exact(mean(trials[k], "plant.deadlocked"), k == 0);
            discard(trials[k]);
        }
    }
    Trial *t = run_with_cards(4, "type: lots, size: 5, longest_wait: 2 h", "");
    assert_exact(mean(t, "plant.deadlocked"), 0);
    discard(t);
}

static void an_operator_who_is_never_there_with_the_machine_is_warned_of(void **state) {
    (void)state;
    for (int from = 13; from <= 14; from++) {
        Trial *t = simulate("until: 2 d\ncomponents:\n  done: {type: sink}\n"
                            "  early: {type: calendar, shifts: {from: 06:00, to: 14:00}}\n"
                            "  late: {type: calendar, shifts: {from: '%d:00', to: 22:00}}\n"
                            "  hands: {type: crew, calendar: late}\n"
                            "  raw: {type: source, limit: 1, to: m}\n"
                            "  m: {type: machine, time: 1 min, calendar: early, operator: hands,\n"
                            "      to: done}\n",
                            from);
        assert_int_equal(orr_model_warning_count(t->model), from == 14);
        assert_exact(mean(t, "done.count"), from == 13);
        discard(t);
    }
}

static void percentiles_count_the_pieces_of_lots(void **state) {
    (void)state;
    /* Of 1,000,000 pieces, 400,000 take no time, 520,000 take 10 min and 80,000 take 20. */
    Trial *t = simulate("components:\n  done: {type: sink}\n"
                        "  at_once: {type: source, limit: 1, lot: 400000, to: done}\n"
                        "  jobs: {type: jobs, to: m, list: [{product: A, quantity: 520000},\n"
                        "                                   {product: A, quantity: 80000}]}\n"
                        "  m: {type: machine, per: lot, time: 10 min, to: done}\n");
    assert_exact(minutes(t, "plant.lead_time"), 6.8);
    assert_near(minutes(t, "plant.lead_time_p50"), 10, 0.08);
    assert_near(minutes(t, "plant.lead_time_p90"), 10, 0.08);
    assert_near(minutes(t, "plant.lead_time_p95"), 20, 0.16);
    discard(t);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(parts_between_plants_are_the_senders_work_in_progress),
        cmocka_unit_test(work_that_is_stuck_when_nothing_more_can_happen_is_late),
        cmocka_unit_test(fewer_cards_than_a_lot_or_load_needs_are_a_deadlock),
        cmocka_unit_test(an_operator_who_is_never_there_with_the_machine_is_warned_of),
        cmocka_unit_test(percentiles_count_the_pieces_of_lots),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
