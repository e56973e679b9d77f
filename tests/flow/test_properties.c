/* What must hold in every network. */
#include "network.h"
#include "trial.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

static Trial *simulate_network(Network network, const OrrRunOptions *options) {
    char *text = write_network(network);
    Trial *trial = try_text(text, options);
    free(text);
    return completed(trial);
}

static Trial *simulate_shop(Shop shop, const OrrRunOptions *options) {
    char *text = write_shop(shop);
    Trial *trial = try_text(text, options);
    free(text);
    return completed(trial);
}

/* Metrics whose names hold `except` may differ. */
static void check_same_but(const Trial *base, Trial *other, const char *except) {
    for (size_t i = 0; i < orr_model_metric_count(base->model); i++) {
        const char *name = orr_model_metric(base->model, i)->name;
        if (except && strstr(name, except)) continue;
        double value = mean(other, name);
        if (value == base->means[i] || (isnan(value) && isnan(base->means[i]))) continue;
        fputs(orr_scenario_source(other->scenario), stderr);
        fail_msg("%s is %.17g, not %.17g", name, value, base->means[i]);
    }
    discard(other);
}

static void check_same_metrics(const Trial *base, Trial *other) {
    check_same_but(base, other, NULL);
}

static void how_a_network_is_written_changes_nothing(void **state) {
    (void)state;
    for (uint64_t seed = 1; seed <= 100; seed++) {
        int entities = 1 + (int)(seed % 3);
        Trial *base = simulate_network((Network){seed, entities}, NULL);
        check_same_metrics(base, simulate_network((Network){seed, entities, .backwards = 1}, NULL));
        check_same_metrics(base,
                           simulate_network((Network){seed, entities, .in_seconds = 1}, NULL));
        check_same_but(base, simulate_network((Network){seed, entities, .bystander = 1}, NULL),
                       ".plant.");
        discard(base);
    }
}

/* The sum of the metric of that name over the plants' totals, or over all other components. */
static double sum_over(const Trial *trial, const char *metric, bool plants) {
    double sum = 0;
    for (size_t i = 0; i < orr_model_metric_count(trial->model); i++) {
        const char *component = strchr(orr_model_metric(trial->model, i)->name, '.') + 1;
        if ((strncmp(component, "plant.", strlen("plant.")) == 0) != plants) continue;
        if (strcmp(strchr(component, '.') + 1, metric) == 0) sum += trial->means[i];
    }
    return sum;
}

static double total(const Trial *trial, const char *metric) {
    return sum_over(trial, metric, false);
}

static double booked(const Trial *trial, const char *metric) {
    return sum_over(trial, metric, true);
}

static void check_shares(const Trial *trial) {
    for (size_t i = 0; i < orr_model_metric_count(trial->model); i++) {
        const char *name = orr_model_metric(trial->model, i)->name;
        const char *dot = strrchr(name, '.');
        if (strcmp(dot, ".blocked") != 0) continue;
        const char *const states[] = {"busy", "blocked", "starved", "down", "setup", "off"};
        double sum = 0;
        for (size_t s = 0; s < sizeof states / sizeof *states; s++) {
            char metric[64];
            snprintf(metric, sizeof metric, "%.*s.%s", (int)(dot - name), name, states[s]);
            sum += mean(trial, metric);
        }
        assert_exact(sum, 1);
    }
}

static void parts_balance_and_shares_add_up(void **state) {
    (void)state;
    double fates[4] = {0};
    for (uint64_t seed = 1; seed <= 400; seed++) {
        Trial *t = simulate_network((Network){seed, 1 + (int)(seed % 3)}, NULL);
        double accounted = 0;
        for (size_t i = 0; i < 4; i++) {
            double parts = total(t, (const char *[]){"count", "dropped", "abandoned", "inside"}[i]);
            accounted += parts;
            fates[i] += parts;
        }
        assert_exact(accounted, total(t, "created"));
        assert_exact(booked(t, "created"), total(t, "created"));
        assert_exact(booked(t, "wip_end") + booked(t, "shipped") - booked(t, "received"),
                     total(t, "inside"));
        assert_null(strstr(t->rows, "balance|1"));
        check_shares(t);
        discard(t);
    }
    for (size_t i = 0; i < 4; i++) assert_true(fates[i] > 1000);
}

static void every_mode_gives_one_digest(void **state) {
    (void)state;
    uint64_t rolled_back = 0;
    for (uint64_t seed = 1; seed <= 12; seed++) {
        Network network = {seed, 4};
        Trial *base = simulate_network(network, NULL);
        for (OrrSync sync = 0; sync < ORR_SYNC_COUNT; sync++) {
            OrrRunOptions options = {
                .sync = sync,
                .workers = sync == ORR_SYNC_SEQUENTIAL ? 1 : 2 + (int)(seed % 3),
                .force_rollbacks = sync == ORR_SYNC_TIME_WARP && seed % 2,
            };
            Trial *other = simulate_network(network, &options);
            assert_int_equal(other->digest, base->digest);
            rolled_back += other->rolled_back;
            check_same_metrics(base, other);
        }
        discard(base);
    }
    assert_true(rolled_back > 0);
}

static void shops_balance_however_they_are_written(void **state) {
    (void)state;
    double deadlocks = 0;
    for (uint64_t seed = 1; seed <= 100; seed++) {
        Shop shop = {seed, 1 + (int)(seed % 2), 8, .cramped = true};
        Trial *t = simulate_shop(shop, NULL);
        assert_null(strstr(t->rows, "balance|1"));
        assert_exact(booked(t, "finished"), total(t, "count"));
        assert_exact(booked(t, "scrapped"), total(t, "scrapped"));
        assert_exact(booked(t, "p0.wip") + booked(t, "p1.wip") + booked(t, "p2.wip"),
                     booked(t, "wip"));
        check_shares(t);
        deadlocks += booked(t, "deadlocked");
        shop.backwards = true;
        check_same_metrics(
            t, simulate_shop(shop, &(OrrRunOptions){.sync = ORR_SYNC_SEQUENTIAL, .detail = true}));
        discard(t);
    }
    assert_true(deadlocks > 0);
}

/* A part that some station forgot would be left inside. Little's law then holds exactly. */
static void a_shop_with_room_finishes_all_its_work(void **state) {
    (void)state;
    for (uint64_t seed = 1; seed <= 120; seed++) {
        Trial *t = simulate_shop((Shop){seed, 1, 500}, NULL);
        if (booked(t, "wip_end") > 0) fail_msg("%s", orr_scenario_source(t->scenario));
        assert_exact(total(t, "inside"), 0);
        if (booked(t, "scrapped") == 0) {
            assert_near(booked(t, "throughput") * booked(t, "lead_time") / booked(t, "wip"), 1,
                        1e-9);
        }
        discard(t);
    }
}

static void shops_give_one_digest_in_every_mode(void **state) {
    (void)state;
    for (uint64_t seed = 1; seed <= 10; seed++) {
        Shop shop = {seed, 4, 24, .cramped = seed % 2};
        Trial *base = simulate_shop(shop, NULL);
        for (OrrSync sync = 0; sync < ORR_SYNC_COUNT; sync++) {
            OrrRunOptions options = {.sync = sync,
                                     .workers = sync == ORR_SYNC_SEQUENTIAL ? 1 : 2,
                                     .force_rollbacks = sync == ORR_SYNC_TIME_WARP,
                                     .detail = seed % 3 == 0};
            Trial *other = simulate_shop(shop, &options);
            assert_int_equal(other->digest, base->digest);
            check_same_metrics(base, other);
        }
        discard(base);
    }
}

enum { MACHINES = 5, PARTS = 40 };

/* The recursion for blocking after service: a part leaves a machine when it is finished, and the
 * part that is `places` + 1 ahead has left the next. */
static void print_departures(FILE *file, int time[MACHINES][PARTS], const int *places) {
    int left[MACHINES][PARTS];
    for (int part = 0; part < PARTS; part++) {
        for (int m = 0; m < MACHINES; m++) {
            int begun = m > 0 ? left[m - 1][part] : 0;
            if (part > 0 && left[m][part - 1] > begun) begun = left[m][part - 1];
            int ahead = m + 1 < MACHINES ? part - places[m] - 1 : -1;
            int room = ahead >= 0 ? left[m + 1][ahead] : 0;
            left[m][part] = begun + time[m][part] > room ? begun + time[m][part] : room;
        }
        fprintf(file, "%s%d", part ? " " : "", left[MACHINES - 1][part]);
    }
}

static void lines_follow_the_departure_recursion(void **state) {
    (void)state;
    OrrStream stream = {{0x9e3779b97f4a7c15, 1}};
    for (int line = 0; line < 100; line++) {
        int time[MACHINES][PARTS];
        int places[MACHINES];
        char text[4000];
        FILE *file = fmemopen(text, sizeof text, "w");
        for (int m = 0; m < MACHINES; m++) {
            places[m] = (int)orr_below(&stream, 3);
            fprintf(file, "  b%d: {type: queue, capacity: %d, to: m%d}\n", m, places[m], m + 1);
            fprintf(file, "  m%d: {type: machine, to: b%d, time: {sequence: [", m, m);
            for (int part = 0; part < PARTS; part++) {
                time[m][part] = (int)orr_below(&stream, 5);
                fprintf(file, "%d min, ", time[m][part]);
            }
            fputs("]}}\n", file);
        }
        fclose(file);
        Trial *t = simulate(WITH_TAP "components:\n  raw: {type: source, limit: %d, to: m0}\n%s"
                                     "  m%d: {type: tap, to: done}\n  done: {type: sink}\n",
                            PARTS, text, MACHINES);
        file = fmemopen(text, sizeof text, "w");
        print_departures(file, time, places);
        fclose(file);
        assert_string_equal(t->output, text);
        discard(t);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(how_a_network_is_written_changes_nothing),
        cmocka_unit_test(parts_balance_and_shares_add_up),
        cmocka_unit_test(every_mode_gives_one_digest),
        cmocka_unit_test(shops_balance_however_they_are_written),
        cmocka_unit_test(a_shop_with_room_finishes_all_its_work),
        cmocka_unit_test(shops_give_one_digest_in_every_mode),
        cmocka_unit_test(lines_follow_the_departure_recursion),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
