#include "fit.h"

#include "base/array.h"
#include "kernel/random/law.h"

#define T ORR_TEXT
#define LAW(name, ...) ORR_MAP({name, ORR_LIST(__VA_ARGS__)})
#define WITH(...) ((const double[]){__VA_ARGS__})

enum { SAMPLES = 200000 };

static OrrError error;
static Region region;
static Shelf *shelf; /* a measured law lies on it */
static OrrContext sim = {.ticks_per_second = 1e9};

static const OrrLaw *try_read(const OrrValue *value, bool duration) {
    Files files = {0};
    LawReader reader = {&region,
                        NULL,
                        1e9,
                        &error,
                        shelf,
                        &files,
                        .never_negative = duration,
                        .dimension = duration ? DIMENSION_TIME : DIMENSION_PLAIN};
    const OrrLaw *law = law_read(&reader, value);
    map_free(&reader.shared);
    free(files.items);
    return law;
}

static OrrDistribution read_field(const OrrValue *value, bool duration) {
    const OrrLaw *law = try_read(value, duration);
    if (!law) fail_msg("%s", error.message);
    return (OrrDistribution){law, {{0x9e3779b97f4a7c15U, 0x94d049bb133111ebU}}};
}

static void expect_refusal(const OrrValue *value, const char *part) {
    assert_null(try_read(value, true));
    assert_holds(error.message, part);
}

static double uniform(double x, const double *p) { return (x - p[0]) / (p[1] - p[0]); }
static double normal(double x, const double *p) { return normal_cumulative((x - p[0]) / p[1]); }
static double lognormal(double x, const double *p) { return normal(log(x), p); }
static double weibull(double x, const double *p) { return -expm1(-pow(x / p[1], p[0])); }

static double triangular(double x, const double *p) {
    if (x < p[1]) return pow(x - p[0], 2) / ((p[2] - p[0]) * (p[1] - p[0]));
    return 1 - pow(p[2] - x, 2) / ((p[2] - p[0]) * (p[2] - p[1]));
}

/* The series of the regularised incomplete gamma function, for a shape and a scale. */
static double gamma_cumulative(double x, const double *p) {
    x /= p[1];
    double term = 1;
    double sum = 1;
    for (int n = 1; term > 1e-12 * sum; n++) sum += term *= x / (p[0] + n);
    return sum * pow(x, p[0]) * exp(-x) / tgamma(p[0] + 1);
}

static double cut_normal(double x, const double *p) {
    return (normal(x, p) - normal(0, p)) / (1 - normal(0, p));
}

static double cut_triangular(double x, const double *p) {
    return (triangular(x, p) - triangular(0, p)) / (1 - triangular(0, p));
}

/* Also holds the law's stated mean and bounds, and its draws in ticks, against its draws. */
static void expect_law(const OrrValue *value, bool duration, Cumulative *cumulative,
                       const double *parameters) {
    static double samples[SAMPLES];
    OrrDistribution field = read_field(value, duration);
    OrrDistribution twin = field;
    double sum = 0;
    double squares = 0;
    for (size_t i = 0; i < SAMPLES; i++) {
        samples[i] = orr_draw(&sim, &field);
        sum += samples[i] - orr_mean(&field);
        squares += pow(samples[i] - orr_mean(&field), 2);
        if (duration)
            expect_near("ticks", (double)orr_draw_time(&sim, &twin), samples[i] * 1e9, 0.501);
    }
    expect_near("the mean's score", sum / sqrt(squares), 0, 5);
    expect_fit(value->pairs[0].key, samples, SAMPLES, cumulative, parameters);
    assert_true(samples[0] >= orr_least(&field) && samples[SAMPLES - 1] <= orr_greatest(&field));
    assert_true(law_is_random(field.law));
}

TEST(exponential_fits) {
    expect_law(ORR_MAP({"exponential", T("1.5 min")}), true, weibull, WITH(1, 90));
}

TEST(uniform_fits) {
    expect_law(LAW("uniform", T("30 s"), T("2 min")), true, uniform, WITH(30, 120));
    expect_law(LAW("uniform", T("-3"), T("1")), false, uniform, WITH(-3, 1));
}

TEST(triangular_fits) {
    expect_law(LAW("triangular", T("50 s"), T("60 s"), T("80 s")), true, triangular,
               WITH(50, 60, 80));
    expect_law(LAW("triangular", T("0"), T("0"), T("1")), false, triangular, WITH(0, 0, 1));
    expect_law(LAW("triangular", T("-2"), T("1"), T("1")), false, triangular, WITH(-2, 1, 1));
}

TEST(normal_fits) { expect_law(LAW("normal", T("-1"), T("3")), false, normal, WITH(-1, 3)); }

/* With equal mean and deviation, the logarithm's variance is log 2. */
TEST(lognormal_fits) {
    expect_law(LAW("lognormal", T("10 s"), T("10 s")), true, lognormal,
               WITH(log(10 / M_SQRT2), sqrt(M_LN2)));
}

TEST(gamma_fits) {
    expect_law(LAW("gamma", T("6 s"), T("4 s")), true, gamma_cumulative, WITH(2.25, 8 / 3.0));
    expect_law(LAW("gamma", T("1 s"), T("2 s")), true, gamma_cumulative, WITH(0.25, 4));
}

TEST(erlang_fits) {
    expect_law(LAW("erlang", T("1"), T("1 min")), true, weibull, WITH(1, 60));
    expect_law(LAW("erlang", T("30"), T("1 min")), true, gamma_cumulative, WITH(30, 2));
}

TEST(weibull_fits) {
    expect_law(LAW("weibull", T("0.7"), T("1 min")), true, weibull, WITH(0.7, 60));
    expect_law(LAW("weibull", T("3"), T("2 s")), true, weibull, WITH(3, 2));
}

TEST(a_rare_negative_duration_is_drawn_again) {
    expect_law(LAW("normal", T("10 s"), T("6 s")), true, cut_normal, WITH(10, 6));
    expect_law(LAW("uniform", T("-1 s"), T("24 s")), true, uniform, WITH(0, 24));
    expect_law(LAW("triangular", T("-2 s"), T("5 s"), T("10 s")), true, cut_triangular,
               WITH(-2, 5, 10));
    expect_law(LAW("triangular", T("-2 s"), T("-1 s"), T("70 s")), true, cut_triangular,
               WITH(-2, -1, 70));
    OrrDistribution field =
        read_field(ORR_MAP({"choice", ORR_MAP({"-1 s", T("1")}, {"2 s", T("99")})}), true);
    assert_true(orr_is_constant(&field) && orr_mean(&field) == 2);
}

TEST(common_negative_durations_are_refused) {
    expect_refusal(LAW("normal", T("10 s"), T("10 s")), "15.9% of the draws would be negative");
    expect_refusal(LAW("uniform", T("-1 s"), T("3 s")), "25%");
    expect_refusal(LAW("triangular", T("-1 s"), T("0"), T("1 s")), "50%");
    expect_refusal(LAW("triangular", T("-3 s"), T("-2 s"), T("-1 s")), "100%");
    expect_refusal(ORR_MAP({"choice", ORR_MAP({"-1 s", T("1")})}), "100%");
    expect_refusal(LAW("sequence", T("1 s"), T("-1 s")), "negative");
    expect_refusal(T("-1 s"), "negative");
}

/* Checks a choice of the values 0, 1, 2, ..., and that the order of its keys does not matter. */
static void expect_choice(const int *weights, size_t count) {
    enum { MOST = 40 };
    OrrPair pairs[2][MOST];
    OrrValue texts[MOST];
    double probabilities[MOST];
    size_t counts[MOST] = {0};
    double total = 0;
    for (size_t i = 0; i < count; i++) total += weights[i];
    for (size_t i = 0; i < count; i++) {
        texts[i] = (OrrValue){.text = region_format(&region, "%d", weights[i])};
        pairs[0][i] = pairs[1][count - 1 - i] =
            (OrrPair){region_format(&region, "%zu", i), &texts[i]};
        probabilities[i] = weights[i] / total;
    }
    OrrDistribution fields[2];
    for (size_t i = 0; i < 2; i++)
        fields[i] = read_field(
            ORR_MAP({"choice", &(OrrValue){ORR_VALUE_MAP, .count = count, .pairs = pairs[i]}}),
            false);
    for (int i = 0; i < 50000; i++) {
        double value = orr_draw(&sim, &fields[0]);
        assert_true(value == orr_draw(&sim, &fields[1]));
        counts[(size_t)value]++;
    }
    expect_counts("choice", counts, probabilities, count);
}

TEST(choices_follow_any_weights) {
    OrrStream stream = {{7, 8}};
    for (size_t round = 0; round < 80; round++) {
        int weights[40];
        size_t count = 1 + round % 40;
        for (size_t i = 0; i < count; i++)
            weights[i] = (int)orr_below(&stream, round < 40 ? 4 : 60) + (i == 0);
        expect_choice(weights, count);
    }
}

TEST(constants_and_sequences_are_exact_and_take_no_draws) {
    const OrrTime long_time = 200 * 86400000000000 + 1;
    OrrDistribution constant = read_field(T("200 d + 1 ns"), true);
    assert_int_equal(orr_draw_time(&sim, &constant), long_time);
    assert_true(orr_is_constant(&constant) && !law_is_random(constant.law));
    OrrDistribution sequence = read_field(LAW("sequence", T("200 d + 1 ns"), T("0.1 min")), true);
    OrrStream before = sequence.stream;
    for (int i = 0; i < 5; i++)
        assert_int_equal(orr_draw_time(&sim, &sequence), i % 2 ? 6000000000 : long_time);
    assert_memory_equal(&before, &sequence.stream, sizeof before);
    assert_int_equal(orr_least_time(&sequence), 6000000000);
    assert_false(law_is_random(sequence.law));
    OrrDistribution flat = read_field(LAW("normal", T("2 s"), T("0")), true);
    assert_true(orr_is_constant(&flat) && orr_draw(&sim, &flat) == 2);
}

/* The file is named relative to a scenario that lies beside it. */
static const OrrLaw *read_measured(const char *csv, const char *key, const char *text) {
    TemporaryFile file = write_temporary(csv, strlen(csv));
    OrrValue name = {.text = strrchr(file.path, '/') + 1, .place = {"/tmp/scenario.yaml", 3, 4}};
    OrrValue source = *ORR_MAP({"file", &name}, {"column", T("time")}, {key, T(text)});
    source.count -= !key;
    const OrrLaw *law = try_read(ORR_MAP({"empirical", &source}), true);
    unlink(file.path);
    return law;
}

TEST(an_empirical_law_draws_its_rows_alike_however_the_unit_is_given) {
    const OrrLaw *laws[] = {
        read_measured("TIME (MIN)\n1\n3\n1\n2\n", NULL, NULL),
        read_measured("part,time\na,2 min\nb,60 s\nc,\nd,0:03:00\ne,1min\n", NULL, NULL),
        read_measured("time (net)\n60000\n60000\n120000\n180000\n", "unit", "ms"),
        read_measured("a;time [ms]\n;60.000\n;60.000\n;120.000\n;180.000\n", "decimal", "comma"),
    };
    size_t first[4] = {0};
    for (size_t i = 0; i < COUNT_OF(laws); i++) {
        assert_non_null(laws[i]);
        OrrDistribution field = {laws[i], {{9, 10}}};
        assert_true(orr_least(&field) == 60 && orr_greatest(&field) == 180 &&
                    orr_mean(&field) == 105);
        size_t counts[4] = {0};
        for (int draw = 0; draw < 50000; draw++)
            counts[orr_draw_time(&sim, &field) / 60000000000]++;
        expect_counts("empirical", counts, WITH(0, 0.5, 0.25, 0.25), 4);
        if (i == 0) memcpy(first, counts, sizeof first);
        assert_memory_equal(counts, first, sizeof first);
    }
}

TEST(an_empirical_law_needs_one_unit_and_some_rows) {
    assert_null(read_measured("time\n1\n", NULL, NULL));
    assert_holds(error.message, "give the unit in the header");
    assert_int_equal(error.line, 2);
    assert_null(read_measured("time (min)\n1\n", "unit", "s"));
    assert_holds(error.message, "'s' here but 'min' in the file's header");
    assert_null(read_measured("time (km)\n1\n", NULL, NULL));
    assert_holds(error.message, "is a length");
    assert_null(read_measured("time (min)\n", NULL, NULL));
    assert_holds(error.message, "nothing to draw");
}

TEST(impossible_parameters_are_refused) {
    expect_refusal(ORR_MAP({"exponentail", T("1 s")}), "did you mean 'exponential'?");
    expect_refusal(ORR_MAP({"exponential", T("1")}), "no unit");
    expect_refusal(ORR_MAP({"exponential", T("-1 s")}), "not negative");
    expect_refusal(ORR_MAP({"exponential", T("1000 yr")}), "resolution");
    expect_refusal(ORR_MAP({"exponential", T("1")}, {"5 min", T("")}), "decimal point");
    expect_refusal(ORR_MAP({"exponential", T("1 s")}, {"normal", T("1 s")}), "one distribution");
    expect_refusal(ORR_MAP({"uniform", T("1 s")}), "{uniform: [LOW, HIGH]}");
    expect_refusal(ORR_LIST(T("1 s"), T("2 s")), "a list does not fit");
    expect_refusal(LAW("uniform", T("1"), T("5 s"), T("2 s")), "decimal points");
    expect_refusal(LAW("uniform", T("2 s"), T("1 s")), "LOW <= HIGH");
    expect_refusal(LAW("triangular", T("1 s"), T("3 s"), T("2 s")), "MODE <= HIGH");
    expect_refusal(LAW("normal", T("1 s"), T("-1 s")), "SD");
    expect_refusal(LAW("lognormal", T("0"), T("1 s")), "MEAN above 0");
    expect_refusal(LAW("gamma", T("1 s"), T("1e200 s")), "factor");
    expect_refusal(LAW("erlang", T("1.5"), T("1 s")), "whole K");
    expect_refusal(LAW("weibull", T("1 s"), T("2")), "plain number");
    expect_refusal(LAW("weibull", T("0"), T("2 s")), "SHAPE");
    expect_refusal(ORR_MAP({"choice", ORR_MAP({"1 s", T("0")})}), "weight above 0");
    expect_refusal(ORR_MAP({"choice", ORR_MAP({"1 s", T("-1")})}), "weight is negative");
    expect_refusal(ORR_MAP({"choice", ORR_MAP({"1 s", T("1")}, {"1 s", T("1")})}), "repeated");
    expect_refusal(ORR_MAP({"sequence", &(OrrValue){ORR_VALUE_LIST}}), "nothing to draw");
    expect_refusal(ORR_MAP({"empirical", ORR_MAP({"file", T("a.csv")})}), "'column' is missing");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(exponential_fits),
        cmocka_unit_test(uniform_fits),
        cmocka_unit_test(triangular_fits),
        cmocka_unit_test(normal_fits),
        cmocka_unit_test(lognormal_fits),
        cmocka_unit_test(gamma_fits),
        cmocka_unit_test(erlang_fits),
        cmocka_unit_test(weibull_fits),
        cmocka_unit_test(a_rare_negative_duration_is_drawn_again),
        cmocka_unit_test(common_negative_durations_are_refused),
        cmocka_unit_test(choices_follow_any_weights),
        cmocka_unit_test(constants_and_sequences_are_exact_and_take_no_draws),
        cmocka_unit_test(an_empirical_law_draws_its_rows_alike_however_the_unit_is_given),
        cmocka_unit_test(an_empirical_law_needs_one_unit_and_some_rows),
        cmocka_unit_test(impossible_parameters_are_refused),
    };
    shelf = shelf_create();
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    shelf_destroy(shelf);
    region_free(&region);
    return failures;
}
