/* The models that the benchmarks time do what they say, to five standard errors. */
#include "support.h"

#include <math.h>

static const char mm1[] = SOURCE_DIR "/examples/mm1/mm1.yaml";
static const char phold[] = SOURCE_DIR "/examples/phold/phold.yaml";

TEST(mm1_has_the_time_in_system_of_theory) {
    const double load = 0.9;
    const double customers = 8e6;
    const json_t *report =
        json_of(expect(0, ORRERY("run", mm1, "--json", "--set", "customers=8e6")));
    /* The asymptotic variance of the mean wait (Daley); the service's own adds little. */
    double variance = load * (2 + 5 * load - 4 * pow(load, 2) + pow(load, 3)) / pow(1 - load, 4);
    assert_true(mean_of(report, "shop.served") == customers);
    assert_true(fabs(mean_of(report, "shop.time_in_system") - 1 / (1 - load)) <
                5 * sqrt(variance / customers));
}

/* Each event's hops are a renewal process whose gaps have mean 1.1 s and variance 1 s^2. */
TEST(phold_makes_the_hops_of_theory) {
    const double events = 1024 * 16;
    const double until = 50;
    const double gap = 1.1;
    const json_t *report = json_of(expect(0, ORRERY("run", phold, "--json", "--until", "50 s")));
    double expected = events * (until / gap + (1 / (gap * gap) - 1) / 2);
    double hops = mean_of(report, "nodes.node.hops");
    assert_true(hops == json_number_value(AT(report, "events")));
    assert_true(fabs(hops - expected) < 5 * sqrt(events * until / pow(gap, 3)));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        IN_FOLDER(mm1_has_the_time_in_system_of_theory),
        IN_FOLDER(phold_makes_the_hops_of_theory),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
