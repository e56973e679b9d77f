/* Whatever a signal does, making room keeps its order, its start and the extremes of each stretch.
 */
#include "support.h"

#include "base/hash.h"
#include "study/strand.h"

#include <math.h>

enum { POINTS = 20000, WIDTH = 6, VALUE = 4 };

static double uniform(uint64_t seed, uint64_t draw) {
    return (double)(hash_pair(seed, draw) >> 11) * 0x1p-53;
}

static void check_extremes(const Strand *strand, const OrrTrailPoint *points) {
    double grain = strand->kept.grain;
    size_t row = 0;
    for (size_t i = 0; i < POINTS;) {
        double stretch = floor(points[i].time / grain);
        double whole[] = {INFINITY, -INFINITY};
        double kept[] = {INFINITY, -INFINITY};
        for (; i < POINTS && floor(points[i].time / grain) == stretch; i++) {
            whole[0] = fmin(whole[0], points[i].value);
            whole[1] = fmax(whole[1], points[i].value);
        }
        for (; row < strand->kept.count && floor(*strand_row(strand, row) / grain) == stretch;
             row++) {
            kept[0] = fmin(kept[0], strand_row(strand, row)[VALUE]);
            kept[1] = fmax(kept[1], strand_row(strand, row)[VALUE]);
        }
        assert_memory_equal(kept, whole, sizeof kept);
    }
    assert_int_equal(row, strand->kept.count);
}

TEST(a_thinned_signal_keeps_its_envelope) {
    static OrrTrailPoint points[POINTS];
    for (uint64_t seed = 0; seed < 30; seed++) {
        size_t most = 60 + (size_t)(uniform(seed, 0) * 3000);
        double scale = pow(10, 12 * uniform(seed, 1) - 9);
        Strand strand = {{.end = INFINITY, .sample = 1}, WIDTH};
        double time = 0;
        for (size_t i = 0; i < POINTS; i++) {
            /* Bursts, jumps at one instant and long silences. */
            double gap = uniform(seed, 2 * i + 2);
            time += gap < 0.1 ? 0 : scale * pow(gap, 40 * uniform(seed, 1));
            points[i] = (OrrTrailPoint){time, tan(3.14 * (uniform(seed, 2 * i + 3) - 0.5))};
            assert_true(strand_add(&strand, (double[WIDTH]){time, [VALUE] = points[i].value}));
            if (strand.kept.count > most + most / 3)
                strand_reduce(&strand, &layer_rules[ORR_LAYER_SIGNALS], most);
        }
        assert_true(strand.kept.end == INFINITY && strand.kept.grain > 0);
        assert_true(strand.kept.grain < 16 * time / (double)most);
        check_extremes(&strand, points);
        for (size_t i = 0; points[i].time < strand.kept.thinned_from; i++) {
            assert_true(strand_row(&strand, i)[VALUE] == points[i].value);
        }
        assert_true(*strand_row(&strand, strand.kept.count - 1) == time);
        free(strand.cells.items);
    }
}

TEST(rows_of_one_instant_are_cut) {
    Strand strand = {{.end = INFINITY, .sample = 1}, WIDTH};
    for (int i = 0; i < 100; i++) assert_true(strand_add(&strand, (double[WIDTH]){5, [VALUE] = i}));
    strand_reduce(&strand, &layer_rules[ORR_LAYER_SIGNALS], 10);
    assert_true(strand_add(&strand, (double[WIDTH]){6}));
    assert_true(strand.kept.count == 10 && strand.kept.end == 5);
    free(strand.cells.items);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_thinned_signal_keeps_its_envelope),
        cmocka_unit_test(rows_of_one_instant_are_cut),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
