#include "expect.h"

#include "base/parameters.h"

#include <orrery/random.h>

static OrrError error;

static Wide evaluate_with(const Parameters *parameters, const char *text, const char *unit) {
    Quantity wanted;
    Wide value = 0;
    assert_true(unit_parse(unit, &wanted));
    if (!formula_evaluate(ORR_TEXT(text), parameters, wanted.dimension, &value, &error))
        fail_msg("%s: %s", text, error.message);
    return value;
}

static double evaluate(const char *text, const char *unit) {
    return wide_to_double(evaluate_with(NULL, text, unit));
}

static int64_t ticks_of(const char *text, double ticks_per_second) {
    int64_t ticks = 0;
    assert_true(seconds_to_ticks(evaluate_with(NULL, text, "s"), ticks_per_second, (OrrPlace){0},
                                 &ticks, &error));
    return ticks;
}

static void expect_refusal(const Parameters *parameters, const char *text, const char *part) {
    Wide value;
    if (formula_evaluate(ORR_TEXT(text), parameters, DIMENSION_TIME, &value, &error))
        fail_msg("'%s' was accepted", text);
    assert_int_equal(error.kind, ORR_ERROR_INPUT);
    assert_holds(error.message, part);
}

TEST(quantities_come_in_si_units) {
    static const struct {
        const char *text, *unit;
        double value;
    } cases[] = {
        {"90 s", "s", 90},
        {"1.5min", "s", 90},
        {"8 hours", "s", 28800},
        {"2 d", "s", 172800},
        {"1 us", "s", 1e-6},
        {"1 \u00b5s", "s", 1e-6},
        {"5\u00a0min", "s", 300},
        {".5 s", "s", 0.5},
        {"0x7fF bit + 0x1 B", "bit", 2055},
        {"30 dBm", "W", 1},
        {"-10dBm / 2", "W", 5e-5},
        {"1e3 ms", "s", 1},
        {"10^3 s", "s", 1000},
        {"0", "s", 0},
        {"2 weeks", "s", 1209600},
        {"50 /h", "1/s", 50 / 3600.0},
        {"50/h", "1/s", 50 / 3600.0},
        {"50 per hour", "1/s", 50 / 3600.0},
        {"2 kHz", "1/s", 2000},
        {"200 km", "m", 2e5},
        {"20 kn", "m/s", 20 * 1852 / 3600.0},
        {"36 km/h", "m/s", 10},
        {"1 ft", "m", 0.3048},
        {"1 Mbit/s", "bit/s", 1e6},
        {"1 KiB", "bit", 8192},
        {"9.8 m/s^2", "m/s^2", 9.8},
        {"3 kg*m*s^-2", "N", 3},
        {"2 V * 3 A * 1 h", "J", 21600},
        {"180 deg", "rad", M_PI},
        {"90\u00b0", "rad", M_PI / 2},
        {"5%", "", 0.05},
        {"5 % * 1 min", "s", 3},
        {"1 h + 30 min", "s", 5400},
        {"1 / (50 /h)", "s", 72},
        {"200 km / 20 m/s", "s", 1e4},
        {"(1 + 2) min", "s", 180},
        {"2 * min(1 s, 2 s)", "s", 2},
        {"sqrt(9 s^2)", "s", 3},
        {"(2 s)^2 / 1 s", "s", 4},
        {"max(0, -1 s)", "s", 0},
        {"7 min % 2 min", "s", 60},
        {"1 > 2 ? 1 s : 0", "s", 0},
        {"cos(180 deg)", "", -1},
        {"cbrt(8 m^3)", "m", 2},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        expect_near(cases[i].text, evaluate(cases[i].text, cases[i].unit), cases[i].value, 0);
}

#pragma GCC diagnostic ignored "-Wparentheses"
#define AS_IN_C(formula) expect_near(#formula, evaluate(#formula, ""), (formula), 1e-15)

TEST(operators_and_functions_are_those_of_c) {
    AS_IN_C(1 + 2 * 3 - 4 - 5);
    AS_IN_C(8.0 / 4 / 2);
    AS_IN_C(-7 % 3 + 7 % -4);
    AS_IN_C(1 << 2 + 1);
    AS_IN_C(100 >> 2 | 3 & ~1);
    AS_IN_C(1 || 0 && 0);
    AS_IN_C(1 + 1 == 2 && 3 != 4 && 2 <= 2 && 3 >= 1 + 1 && !0);
    AS_IN_C(0 ? 1 : 0 ? 2 : 3);
    AS_IN_C(floor(-2.5) + 10 * ceil(-2.5) + 100 * round(-2.5) + 1000 * trunc(-2.5));
    AS_IN_C(exp(1) * log(2) + atan2(1, 2) - hypot(3, 4) + pow(2, 0.5));
    AS_IN_C(fmod(7.5, 2) + fabs(-1.0) + fmin(1, 2) + tanh(0.5));
    assert_true(evaluate("-2^2", "") == -4);
    assert_true(evaluate("sign(3) + 10 * sign(-2 min) + 100 * sign(0)", "") == -9);
    assert_true(evaluate("2^3^2", "") == 512);
    assert_true(evaluate("2^-1", "") == 0.5);
    assert_true(evaluate("7 / 2", "") == 3.5);
    assert_true(evaluate("max(1, 5, 3)", "") == 5);
    assert_true(evaluate("0 ? sqrt(-1) : 0 && log(-1)", "") == 0);
}

TEST(decimal_arithmetic_is_exact) {
    assert_true(evaluate("0.1 + 0.2 == 0.3", "") == 1);
    assert_true(evaluate("floor(0.3 / 0.1)", "") == 3);
    assert_true(evaluate("0.1 min - 6 s", "s") == 0);
    assert_true(evaluate("0.3 % 0.1", "") == 0);
    assert_int_equal(ticks_of("200 d + 1 ns", 1e9), 200 * 86400000000000 + 1);
    assert_int_equal(ticks_of("106751 d + 7 ns", 1e9), 106751 * 86400000000000 + 7);
    assert_int_equal(ticks_of("1.4999 ms", 1e3), 1);
    int64_t ticks;
    assert_false(seconds_to_ticks(1e10, 1e9, (OrrPlace){0}, &ticks, &error));
    assert_holds(error.message, "resolution");
}

/* A time of n * 36 us has a short decimal form in each of these units. */
TEST(the_choice_of_unit_changes_neither_double_nor_tick) {
    OrrStream stream = {{1, 2}};
    for (int round = 0; round < 20000; round++) {
        long long n = (long long)orr_below(&stream, 1ULL << (1 + round % 44));
        Phrase seconds = phrase_format("%llde-6", 36 * n);
        Phrase forms[] = {phrase_format("%s s", seconds.text), phrase_format("%llde-3 ms", 36 * n),
                          phrase_format("%llde-7 min", 6 * n), phrase_format("%llde-8 h", n),
                          phrase_format("%lld us / 7 * 7", 36 * n)};
        for (size_t i = 0; i < COUNT_OF(forms); i++) {
            expect_near(forms[i].text, evaluate(forms[i].text, "s"), strtod(seconds.text, NULL), 0);
            assert_int_equal(ticks_of(forms[i].text, 1e9), 36000 * n);
            /* Ticks of 8 us put every other time exactly between two. */
            assert_int_equal(ticks_of(forms[i].text, 125000), (9 * n + 1) / 2);
        }
    }
}

TEST(numbers_read_back_as_they_were_written) {
    OrrStream stream = {{3, 4}};
    for (int round = 0; round < 20000; round++) {
        double value = ldexp(orr_uniform(&stream), (int)orr_below(&stream, 2000) - 1000);
        char text[NUMBER_TEXT_SIZE];
        expect_near(text, evaluate(number_format(text, sizeof text, value, 0), ""), value, 0);
    }
}

TEST(mistakes_are_named) {
    static const char *const cases[][2] = {
        {"90", "has no unit, but a time is needed; write a unit of that kind, as in 90 min"},
        {"5 m", "is a length, but a time"},
        {"50 /h", "write 1 / (50 /h)"},
        {"1 kg/s", "a quantity in kg/s"},
        {"1,5 min", "decimal point"},
        {"22:00", "time of day"},
        {"1.000.000 s", "separators"},
        {"1_000 s", "separators"},
        {"1 000 s", "lacks an operator"},
        {"1 h 30 min", "1 h + 30 min"},
        {"1h30", "unknown unit"},
        {"1 h min", "lacks an operator"},
        {"5 mim", "did you mean 'min'?"},
        {"5 Min", "did you mean 'min'?"},
        {"5 /huor", "did you mean 'hour'?"},
        {"5 nm", "nmi"},
        {"2 months", "30 d"},
        {"1 s + 1", "mixes a time with a plain number"},
        {"exp(1 s)", "takes a plain number"},
        {"round(1.5 min)", "divide it by 1 min"},
        {"sqrt(1 s)", "power"},
        {"sqr(4)", "did you mean 'sqrt'?"},
        {"pow(2)", "takes 2"},
        {"sin(1, 2)", "takes 1"},
        {"(1 s", "missing ')'"},
        {"1 s)", "cannot be read from ')'"},
        {"1 s +", "ends too early"},
        {"1 ? 2 s", "missing ':'"},
        {"2 ** 3", "^ for a power"},
        {"1 s / 0", "no finite value"},
        {"1e999 s", "no finite value"},
        {"max(log(-1), 1) s", "no finite value"},
        {"no", "is not a number"},
        {" ", "missing"},
        {"$x", "unknown parameter '$x'"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) expect_refusal(NULL, cases[i][0], cases[i][1]);
}

TEST(nesting_is_bounded_but_length_is_not) {
    enum { REPEATS = 50000 };
    static char text[8 * REPEATS];
    static const char *const pieces[] = {"(", "-", "2^", "abs(", "1?1:", "1+1*(", "1?1:1|1+1*("};
    for (size_t i = 0; i < COUNT_OF(pieces); i++) {
        char *end = text;
        for (int repeat = 0; repeat < 1000; repeat++) end = stpcpy(end, pieces[i]);
        expect_refusal(NULL, text, "nested");
    }
    char *end = stpcpy(text, "0");
    for (int repeat = 0; repeat < REPEATS; repeat++) end = stpcpy(end, "+1 s");
    assert_true(evaluate(text, "s") == REPEATS);
}

TEST(any_text_gives_a_value_or_a_message) {
    static const char *const pieces[] = {"1",     "0",    "2.5",    " ",     "s",  "min", "/",
                                         "*",     "(",    ")",      "^",     "-",  "%",   "?",
                                         ":",     ",",    "$",      "e",     "<<", "&",   "pow(",
                                         "sqrt(", "\xc3", "\u00b0", "1e300", ".",  "~"};
    OrrStream stream = {{5, 6}};
    int accepted = 0;
    for (int round = 0; round < 100000; round++) {
        Phrase text = {""};
        for (uint64_t left = 1 + orr_below(&stream, 8); left; left--)
            text = phrase_format("%s%s", text.text, pieces[orr_below(&stream, COUNT_OF(pieces))]);
        Quantity result;
        bool valid = formula_evaluate_any(ORR_TEXT(text.text), NULL, &result, &error);
        if (valid) assert_true(isfinite(wide_to_double(result.value)));
        if (!valid) assert_holds(error.message, "; ");
        accepted += valid;
    }
    assert_true(accepted > 1000);
}

TEST(parameters_may_use_each_other_in_any_order) {
    Parameters parameters = {0};
    assert_true(parameters_set(&parameters, "half", ORR_TEXT("$period / 2"), &error));
    assert_true(parameters_set(&parameters, "period", ORR_TEXT("1 s"), &error));
    assert_true(parameters_set(&parameters, "period", ORR_TEXT("$gr\u00f6\u00dfe min"), &error));
    assert_true(parameters_set(&parameters, "gr\u00f6\u00dfe", ORR_TEXT("3"), &error));
    assert_true(parameters_set(&parameters, "policy", ORR_TEXT("edf"), &error));
    assert_true(parameters_set(&parameters, "list", ORR_LIST(ORR_TEXT("1")), &error));
    assert_false(parameters_set(&parameters, "a-b", ORR_TEXT("1"), &error));
    assert_true(parameters_settle(&parameters, &error));
    assert_true(evaluate_with(&parameters, "$half-1 s", "s") == 89);
    expect_refusal(&parameters, "2 * $peroid", "did you mean '$period'?");
    expect_refusal(&parameters, "2 * period", "did you mean '$period'?");
    expect_refusal(&parameters, "2 * $policy", "'edf' is not a number");
    expect_refusal(&parameters, "2 * $list", "$list is a list");
    parameters_free(&parameters);
}

TEST(a_cycle_is_refused_through_any_shape) {
    Parameters parameters = {0};
    assert_true(parameters_set(&parameters, "a", ORR_MAP({"x", ORR_TEXT("$b")}), &error));
    assert_true(parameters_set(&parameters, "b", ORR_TEXT("1 + $a"), &error));
    assert_false(parameters_settle(&parameters, &error));
    assert_holds(error.message, "$a -> $b -> $a");
    parameters_free(&parameters);
}

/* Each link uses the one before twice, which takes for ever unless values are kept. */
static bool settle_doubling_chain(int length, bool backwards) {
    Phrase names[MAX_PARAMETER_DEPTH + 1];
    Phrase texts[MAX_PARAMETER_DEPTH + 1];
    OrrValue values[MAX_PARAMETER_DEPTH + 1];
    Parameters parameters = {0};
    for (int step = 0; step < length; step++) {
        int i = backwards ? length - 1 - step : step;
        names[i] = phrase_format("p%d", i);
        texts[i] = i ? phrase_format("$p%d + $p%d", i - 1, i - 1) : phrase_format("1");
        values[i] = (OrrValue){.text = texts[i].text};
        assert_true(parameters_set(&parameters, names[i].text, &values[i], &error));
    }
    bool settled = parameters_settle(&parameters, &error);
    if (settled) assert_true(evaluate_with(&parameters, "$p31", "") == 0x1p31);
    parameters_free(&parameters);
    return settled;
}

TEST(chains_of_parameters_are_bounded_in_either_order) {
    for (int backwards = 0; backwards < 2; backwards++) {
        assert_true(settle_doubling_chain(MAX_PARAMETER_DEPTH, backwards));
        assert_false(settle_doubling_chain(MAX_PARAMETER_DEPTH + 1, backwards));
        assert_holds(error.message, "shorten the chain");
    }
}

TEST(values_are_shown_in_everyday_units) {
    char text[64];
    assert_string_equal(quantity_format(text, sizeof text, 842.69, "s"), "14.04 min");
    assert_string_equal(quantity_format(text, sizeof text, 46.02 / 3600, "1/s"), "46.02 /h");
    assert_string_equal(quantity_format(text, sizeof text, -0.008, "s"), "-8 ms");
    assert_string_equal(quantity_format(text, sizeof text, 30 * 86400, "s"), "30 d");
    assert_string_equal(quantity_format(text, sizeof text, 0, "s"), "0 s");
    assert_string_equal(quantity_format(text, sizeof text, 1203344, ""), "1203344");
    assert_string_equal(quantity_format(text, sizeof text, 0.833333, ""), "0.8333");
    assert_string_equal(quantity_format(text, sizeof text, 2.5, "kg"), "2.5 kg");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(quantities_come_in_si_units),
        cmocka_unit_test(operators_and_functions_are_those_of_c),
        cmocka_unit_test(decimal_arithmetic_is_exact),
        cmocka_unit_test(the_choice_of_unit_changes_neither_double_nor_tick),
        cmocka_unit_test(numbers_read_back_as_they_were_written),
        cmocka_unit_test(mistakes_are_named),
        cmocka_unit_test(nesting_is_bounded_but_length_is_not),
        cmocka_unit_test(any_text_gives_a_value_or_a_message),
        cmocka_unit_test(parameters_may_use_each_other_in_any_order),
        cmocka_unit_test(a_cycle_is_refused_through_any_shape),
        cmocka_unit_test(chains_of_parameters_are_bounded_in_either_order),
        cmocka_unit_test(values_are_shown_in_everyday_units),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
