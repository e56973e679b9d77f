/* Which station holds a plant back, as the load check foresees it and a run finds it. */
#include "support.h"

#include <stdio.h>
#include <stdlib.h>

static void a_truck_ranks_by_how_full_it_goes(void **state) {
    (void)state;
    static const struct {
        const char *fields;
        double bottleneck;
    } rows[] = {
        {"size: 60, least: 1, drive: 30 min", 0.1}, /* always out, with 6 parts */
        {"size: 5, least: 1, drive: 30 min", 1},
        {"size: 5, every: 1 h, drive: 3 min", 1}, /* mostly idle, and yet leaves parts behind */
        {"size: 12, every: 1 h, drive: 3 min", 0.5},
    };
    for (size_t i = 0; i < sizeof rows / sizeof *rows; i++) {
        Trial *t = simulate("until: 1205 min\nwarmup: 605 min\ncomponents:\n" DONE
                            "  raw: {type: source, every: 10 min, to: dock}\n"
                            "  dock: {type: queue, to: truck}\n"
                            "  truck: {type: fleet, %s, to: done}\n",
                            rows[i].fields);
        assert_exact(mean(t, "truck.bottleneck"), rows[i].bottleneck);
        discard(t);
    }
}

static void a_slow_belt_is_a_bottleneck_and_a_jammed_one_is_not(void **state) {
    (void)state;
    for (int work = 10; work <= 40; work += 30) {
        /* The belt passes a part in 20 s. */
        Trial *t = simulate("until: 2 h\nwarmup: 1 h\ncomponents:\n" DONE
                            "  raw: {type: source, to: belt}\n"
                            "  belt: {type: conveyor, length: 5 m, speed: 0.05 m/s,\n"
                            "         part_length: 1 m, to: m}\n"
                            "  m: {type: machine, time: %d s, to: done}\n",
                            work);
        assert_exact(mean(t, "belt.bottleneck"), work == 10 ? 1 : 0.5);
        assert_exact(mean(t, "belt.blocked"), work == 10 ? 0 : 0.5);
        assert_exact(mean(t, "m.bottleneck"), work == 10 ? 0.5 : 1);
        discard(t);
    }
}

static void load_is_followed_through_kits_and_containers(void **state) {
    (void)state;
    Trial *t = simulate("until: 1 h\ncomponents:\n" DONE
                        "  a: {type: source, every: 1 min, product: A, to: parts}\n"
                        "  b: {type: source, every: 4 min, product: B, to: parts}\n"
                        "  parts: {type: queue, to: join}\n"
                        "  join: {type: assembler, makes: {C: {A: 4, B: 1}}, time: 1 min, to: cs}\n"
                        "  cs: {type: queue, to: pack}\n"
                        "  pack: {type: packer, size: 5, time: 10 min, container: box, to: boxes}\n"
                        "  boxes: {type: queue, to: wrap}\n"
                        "  wrap: {type: machine, time: {box: 30 min}, to: open}\n"
                        "  open: {type: unpacker, time: 2 min, to: done}\n");
    assert_exact(mean(t, "pack.load"), 0.5);
    assert_exact(mean(t, "wrap.load"), 1.5);
    assert_exact(mean(t, "open.load"), 0.1);
    assert_int_equal(orr_model_warning_count(t->model), 1);
    discard(t);
}

static void load_is_followed_down_the_levels_of_a_bill(void **state) {
    (void)state;
    Trial *t = simulate(
        "until: 1 h\ncomponents:\n"
        "  orders: {type: orders, every: 1 h, product: pump, quantity: 2, from: pumps}\n"
        "  pumps: {type: stock, up_to: {pump: 9}, supplier: release}\n"
        "  release: {type: production, to: q}\n  q: {type: queue, to: final}\n"
        "  final: {type: assembler, to_order: true, makes: {pump: {motor: 2}}, from: motors,\n"
        "          time: 6 min, to: pumps}\n"
        "  motors: {type: stock, up_to: {motor: 9}, supplier: release2}\n"
        "  release2: {type: production, to: q2}\n  q2: {type: queue, to: sub}\n"
        "  sub: {type: assembler, to_order: true, makes: {motor: {coil: 3}}, from: coils,\n"
        "        time: 6 min, to: motors}\n"
        "  coils: {type: stock, up_to: {coil: 9}, supplier: release3}\n"
        "  release3: {type: production, to: q3}\n  q3: {type: queue, to: winder}\n"
        "  winder: {type: machine, time: 6 min, to: coils}\n");
    assert_exact(mean(t, "final.load"), 0.2);
    assert_exact(mean(t, "sub.load"), 0.4);
    assert_exact(mean(t, "winder.load"), 1.2);
    discard(t);
}

static void a_timetable_counts_only_on_working_days(void **state) {
    (void)state;
    /* 350 parts a week, and five trucks of 50. */
    Trial *t =
        simulate("until: 7 d\ncomponents:\n" DONE
                 "  days: {type: calendar, shifts: {days: mon-fri, from: 08:00, to: 16:00}}\n"
                 "  raw: {type: source, every: 1 d, first: 0 d, lot: 50, to: dock}\n"
                 "  dock: {type: queue, to: truck}\n"
                 "  truck: {type: fleet, size: 50, timetable: [10:00, 20:00], drive: 1 h,\n"
                 "          calendar: days, to: done}\n");
    assert_exact(mean(t, "truck.load"), 1.4);
    assert_exact(mean(t, "truck.bottleneck"), 1);
    discard(t);
}

static void too_few_repairers_are_the_bottleneck(void **state) {
    (void)state;
    /* Four units' worth of work brings 4/3 of a person's worth of repairs. */
    Trial *t = simulate("until: 20 d\nwarmup: 10 d\ncomponents:\n" DONE "  fitter: {type: crew}\n"
                        "  raw: {type: source, every: 1 min, to: q}\n  q: {type: queue, to: m}\n"
                        "  m: {type: machine, count: 10, time: 4 min, to: done,\n"
                        "      failures: {after: 30 min, repair: 10 min, crew: fitter}}\n");
    assert_near(mean(t, "fitter.load"), 4 / 3.0, 1e-5);
    assert_int_equal(orr_model_warning_count(t->model), 1);
    assert_exact(mean(t, "fitter.bottleneck"), 1);
    assert_exact(mean(t, "m.bottleneck"), 0.4); /* three run and one is repaired */
    discard(t);
}

static void the_load_of_a_long_line_counts_every_feeder(void **state) {
    (void)state;
    enum { STAGES = 2500 };
    char *text = NULL;
    size_t size = 0;
    FILE *file = open_memstream(&text, &size);
    fprintf(file, "until: 1 s\ncomponents:\n  q%d: {type: sink}\n", STAGES);
    for (int i = 0; i < STAGES; i++) {
        fprintf(file, "  s%d: {type: source, every: 10000 s, to: q%d}\n", i, i);
        fprintf(file, "  q%d: {type: queue, to: m%d}\n", i, i);
        fprintf(file, "  m%d: {type: machine, time: 1 s, to: q%d}\n", i, i + 1);
    }
    fclose(file);
    Trial *trial = completed(try_text(text, NULL));
    assert_exact(mean(trial, "m2499.load"), STAGES / 10000.0);
    discard(trial);
    free(text);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_load_of_a_long_line_counts_every_feeder),
        cmocka_unit_test(a_truck_ranks_by_how_full_it_goes),
        cmocka_unit_test(a_slow_belt_is_a_bottleneck_and_a_jammed_one_is_not),
        cmocka_unit_test(load_is_followed_through_kits_and_containers),
        cmocka_unit_test(load_is_followed_down_the_levels_of_a_bill),
        cmocka_unit_test(a_timetable_counts_only_on_working_days),
        cmocka_unit_test(too_few_repairers_are_the_bottleneck),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
