#include "fit.h"

#include <orrery/random.h>

#define SEEDED                                                                                     \
    {                                                                                              \
        { 0x9e3779b97f4a7c15U, 0xbf58476d1ce4e5b9U }                                               \
    }

/* The output of Blackman and Vigna's reference program from the state (1, 2). */
TEST(the_bits_are_xoroshiro128_plus_plus) {
    static const uint64_t expected[] = {393217U,
                                        669327710093319U,
                                        1732421326133921491U,
                                        11394790081659126983U,
                                        9555452776773192676U,
                                        3586421180005889563U,
                                        1691397964866707553U,
                                        10735626796753111697U,
                                        15216282715349408991U,
                                        14247243556711267923U};
    OrrStream stream = {{1, 2}};
    for (size_t i = 0; i < 10; i++) assert_int_equal(orr_random_bits(&stream), expected[i]);
}

TEST(pairs_of_uniform_draws_fill_the_square_evenly) {
    enum { SIDE = 32, CELLS = SIDE * SIDE };
    size_t counts[CELLS] = {0};
    double probabilities[CELLS];
    for (size_t i = 0; i < CELLS; i++) probabilities[i] = 1.0 / CELLS;
    OrrStream stream = SEEDED;
    for (int i = 0; i < 1000000; i++) {
        size_t row = (size_t)(SIDE * orr_uniform(&stream));
        counts[row * SIDE + (size_t)(SIDE * orr_uniform(&stream))]++;
    }
    expect_counts("pairs", counts, probabilities, CELLS);
    /* From this state the next bits are all ones. */
    assert_true(orr_uniform(&(OrrStream){{0, UINT64_MAX}}) == 1 - 0x1p-53);
}

/* With this bound, a bare remainder favours the first third and a bare product the multiples of 3.
 */
TEST(integers_are_unbiased_even_below_a_huge_bound) {
    static const double thirds[] = {1 / 3.0, 1 / 3.0, 1 / 3.0, 0};
    size_t by_size[4] = {0};
    size_t by_remainder[4] = {0};
    size_t small[4] = {0};
    OrrStream stream = SEEDED;
    for (int i = 0; i < 300000; i++) {
        uint64_t value = orr_below(&stream, 3ULL << 62);
        by_size[value >> 62]++;
        by_remainder[value % 3]++;
        small[orr_below(&stream, 3)]++;
    }
    expect_counts("sizes", by_size, thirds, 4);
    expect_counts("remainders", by_remainder, thirds, 4);
    expect_counts("below 3", small, thirds, 4);
    assert_int_equal(orr_below(&stream, 0), 0);
}

TEST(a_pick_follows_its_probabilities) {
    static const double probabilities[] = {0, 0.7, 0, 0.2, 0.1, 0};
    size_t counts[6] = {0};
    OrrStream stream = SEEDED;
    for (int i = 0; i < 300000; i++) counts[orr_pick(&stream, probabilities, 6)]++;
    expect_counts("picks", counts, probabilities, 6);
    assert_int_equal(orr_pick(&(OrrStream){{0, UINT64_MAX}}, probabilities, 6), 4);
}

TEST(a_pick_by_totals_is_the_same_pick) {
    static const double probabilities[] = {0, 0.5, 0, 0.25, 0.125, 0.125, 0};
    static const double totals[] = {0, 4, 4, 6, 7, 8, 8};
    OrrStream stream = SEEDED;
    OrrStream twin = SEEDED;
    for (int i = 0; i < 1000; i++) {
        assert_int_equal(orr_pick_by_totals(&stream, totals, 7), orr_pick(&twin, probabilities, 7));
    }
    assert_int_equal(orr_pick_by_totals(&(OrrStream){{0, UINT64_MAX}}, totals, 7), 5);
}

static double exponential_cumulative(double value) { return -expm1(-value); }

/* Narrow bins see a wrong wedge; the outer ones, beyond the lowest layer, a wrong tail. */
static void expect_histogram(double (*draw)(OrrStream *), double (*cumulative)(double), double low,
                             double high) {
    enum { BINS = 500 };
    size_t counts[BINS] = {0};
    double probabilities[BINS];
    double width = (high - low) / BINS;
    for (int i = 0; i < BINS; i++)
        probabilities[i] = (i == BINS - 1 ? 1 : cumulative(low + (i + 1) * width)) -
                           (i == 0 ? 0 : cumulative(low + i * width));
    OrrStream stream = SEEDED;
    for (int i = 0; i < 30000000; i++) {
        int bin = (int)((draw(&stream) - low) / width);
        counts[bin < 0 ? 0 : bin >= BINS ? BINS - 1 : bin]++;
    }
    expect_counts("histogram", counts, probabilities, BINS);
}

TEST(the_exponential_ziggurat_fits) {
    expect_histogram(orr_exponential, exponential_cumulative, 0, 10);
}

TEST(the_normal_ziggurat_fits) { expect_histogram(orr_normal, normal_cumulative, -4.2, 4.2); }

static double exponential_beyond(double value, const double *start) {
    return exponential_cumulative(value - *start);
}

static double normal_beyond(double value, const double *start) {
    return 1 - normal_cumulative(-value) / normal_cumulative(-*start);
}

TEST(the_tails_fit) {
    enum { SAMPLES = 200000 };
    static double samples[SAMPLES];
    OrrStream stream = SEEDED;
    /* Marsaglia and Tsang's values for 256 layers. */
    expect_near("tail", orr_exponential_ziggurat.tail, 7.69711747013105, 1e-13);
    expect_near("tail", orr_normal_ziggurat.tail, 3.6541528853610088, 1e-13);
    for (size_t i = 0; i < SAMPLES; i++) samples[i] = orr_exponential_edge(&stream, 0, 8);
    expect_fit("exponential", samples, SAMPLES, exponential_beyond, &orr_exponential_ziggurat.tail);
    for (size_t i = 0; i < SAMPLES; i++) samples[i] = -orr_normal_edge(&stream, 0, -3.7);
    expect_fit("normal", samples, SAMPLES, normal_beyond, &orr_normal_ziggurat.tail);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_bits_are_xoroshiro128_plus_plus),
        cmocka_unit_test(pairs_of_uniform_draws_fill_the_square_evenly),
        cmocka_unit_test(integers_are_unbiased_even_below_a_huge_bound),
        cmocka_unit_test(a_pick_follows_its_probabilities),
        cmocka_unit_test(a_pick_by_totals_is_the_same_pick),
        cmocka_unit_test(the_exponential_ziggurat_fits),
        cmocka_unit_test(the_normal_ziggurat_fits),
        cmocka_unit_test(the_tails_fit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
