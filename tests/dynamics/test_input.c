/* Formulas as users write them, and what is refused before the run. */
#include "solving.h"

#define HEAD "until: 1 s\nparameters: {gain: 2, lag: 6 ms, law: 3 * m}\ncomponents:\n"

CASE(formulas_mean_what_they_look_like) {
    static const struct {
        const char *text;
        double value;
    } cases[] = {
        {"1/m + 1 / s + $gain / h", 0.25 + 0.2 + 0.25},
        {"6 ms / h", 0.00075},
        {"$lag * 50 /min", 0.005},
        {"$law", 12},
        {"-m^2 + m^-1 + m^0.5 + m^7", 16370.25},
        {"s % m + 50% * m", 3},
        {"(m | 1) << 1", 10},
        {"min(m, s, h) + max(m, -s)", 8},
        {"m > s ? 1 : !m || ~m", 1},
        {"round(-s / 2) + trunc(-s / 2) + ceil(s / 2)", -2},
        {"sin(90 deg) * pi + t", M_PI + 1},
        {"(h >> 1 & m) + copysign(s, -1)", -1},
        {"sign(m) + 10 * sign(m - s) + 100 * sign(m - 4)", -9},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        Trial *trial = simulate(HEAD "  o: {type: ode, states: {m: 4, s: 5, h: 8}, "
                                     "derivatives: {m: 0, s: 0, h: 0}, outputs: {y: '%s'}}\n",
                                cases[i].text);
        assert_exact(take(trial, "o.y"), cases[i].value);
    }
    Trial *trial = simulate(
        HEAD "  pi: {type: formula, value: 7}\n  f: {type: formula, value: pi + pi.value}\n");
    assert_exact(take(trial, "f.value"), 14);
}

#define ODE(fields) HEAD "  plant:\n    type: ode\n    states: {speed: 0, x: 1}\n    " fields "\n"
#define RATE(formula) ODE("derivatives:\n      x: 0\n      speed: " formula)

CASE(a_bad_formula_is_reported_at_its_place) {
    Trial *trial = try_text(RATE("-sped * 2"), NULL);
    assert_int_equal(trial->error.line, 9);
    assert_int_equal(trial->error.column, 14);
    assert_string_equal(
        trial->error.message,
        "plant.derivatives.speed: '-sped * 2' has the unknown name 'sped'; did you mean 'speed'?");
    discard(trial);
    check_refusal(RATE("gain * x"), 9, "did you mean '$gain'?");
    check_refusal(RATE("$gian * x"), 9, "gain");
    check_refusal(RATE("sqr(x)"), 9, "did you mean 'sqrt'?");
    check_refusal(RATE("(x + 1"), 9, "add the missing ')'");
    check_refusal(RATE("2 x"), 9, "write * for a product");
    check_refusal(RATE("2 t"), 9, "both a unit and a variable");
    check_refusal(RATE("1/m"), 9, "unknown name 'm'");
    check_refusal(RATE("x = 1"), 9, "write == to compare");
    check_refusal(RATE("x ** 2"), 9, "^ for a power");
    check_refusal(RATE("plant.spede"), 9, "did you mean 'plant.speed'?");
    check_refusal(RATE("plant"), 9, "several outputs");
    check_refusal(RATE("[1, 2]"), 9, "a formula");
    check_refusal(WITH_MODELS HEAD
                  "  c: {type: controller, every: 1 s, steps: {error: 1, u: eror}}\n",
                  5, "did you mean 'error'?");
}

#define STILL "derivatives: {x: 0, speed: 0}\n    "

CASE(an_ode_with_a_slip_is_refused) {
    check_refusal(ODE("derivatives: {x: 0}"), 6, "'speed' has no derivative");
    check_refusal(ODE("derivatives: {x: 0, sped: 0}"), 7, "did you mean 'speed'?");
    check_refusal(ODE(STILL "constants: {x: 1}"), 8, "'x' has two meanings");
    check_refusal(ODE(STILL "constants: {t: 1}"), 8, "'t' is the time");
    check_refusal(ODE(STILL "constants: {k-1: 1}"), 8, "cannot stand in a formula");
    check_refusal(ODE(STILL "constants: {k: x}"), 8, "changes during the run");
    check_refusal(ODE(STILL "constants: {k: 1 / 0}"), 8, "no finite value");
    check_refusal(ODE(STILL "events: {e: x - 1}"), 8, "compare it");
    check_refusal(ODE(STILL "events: {e: {when: x > 1, set: {sped: 0}}}"), 8,
                  "did you mean 'speed'?");
    check_refusal(ODE(STILL "constants: {k: 1}\n    events: {e: {when: x > 1, set: {k: 0}}}"), 9,
                  "cannot be set");
    check_refusal(ODE(STILL "method: euler"), 8, "give it as `step`");
    check_refusal(ODE(STILL "step: 1 ms"), 8, "only euler and rk4");
    check_refusal(ODE(STILL "code: plant"), 8, "offers no equations");
    check_refusal(HEAD "  o: {type: ode, states: {x: y, y: 0}, derivatives: {x: 0, y: 0}}\n", 4,
                  "cannot depend on a state");
    check_refusal(ODE(STILL "method: rosenbrock") "  b: {type: ode, states: {y: 0}, derivatives: "
                                                  "{y: plant.x}, method: rk4, step: 1 ms}\n",
                  4, "solved together with 'b'");
}

CASE(an_algebraic_loop_is_named) {
    check_refusal(HEAD
                  "  a: {type: formula, value: 1 - c}\n  b: {type: saturation, input: a, max: 1}\n"
                  "  c: {type: discrete, every: 1 s, input: b}\n",
                  4, "algebraic loop: a.value -> b.value -> c.value -> a.value");
    check_refusal(HEAD
                  "  p: {type: linear, numerator: [1, 0], denominator: [1, 1], input: 1 - p}\n",
                  4, "algebraic loop");
}

CASE(a_block_with_a_slip_is_refused) {
    check_refusal(HEAD "  p: {type: linear, numerator: [1, 0, 0], denominator: [1, 1]}\n", 4,
                  "need the future");
    check_refusal(HEAD "  p: {type: linear, denominator: [0]}\n", 4, "it is 0");
    check_refusal(HEAD "  p: {type: linear, a: [[0, 1], [2]], c: [1, 0]}\n", 4, "must be 2 by 2");
    check_refusal(HEAD "  p: {type: linear, a: 1, c: 1, input: 1}\n", 4, "'b' is missing");
    check_refusal(HEAD "  p: {type: linear}\n", 4, "give either");
    check_refusal(HEAD "  s: {type: square}\n", 4, "`period` or a `frequency`");
    check_refusal(HEAD "  n: {type: noise, power: 1}\n", 4, "give `every`");
    check_refusal(
        HEAD "  s: {type: series, points: [{time: 2 s, value: 1},\n    {time: 1 s, value: 1}]}\n",
        5, "sort");
    check_refusal(HEAD "  s: {type: saturation, input: t, min: 2, max: 1}\n", 4, "swap them");
    check_refusal(HEAD "  i: {type: inlet}\n  d: {type: dead_time, input: t, delay: 1 s, to: i}\n",
                  5, "sample it");
    check_refusal(WITH_MODELS HEAD "  w: {type: watcher, signal: t, on: change}\n", 5,
                  "changes continuously");
}

#define MACHINE(rest)                                                                              \
    HEAD "  m:\n    type: state_machine\n    states: [idle, run]\n    inputs: {hot: t > 1, open: " \
         "t > 2}\n    " rest "\n"

CASE(a_machine_with_a_gap_or_a_contradiction_is_refused) {
    check_refusal(
        MACHINE("table: [{from: idle, to: run}, {from: run, when: hot || !open, to: idle}]"), 8,
        "gap: no row leads from 'run' when !hot && open");
    check_refusal(
        MACHINE("table:\n    - {when: hot, to: run}\n    - {when: '!hot || open', to: idle}"), 10,
        "contradicts itself: from 'idle' when hot && open");
    check_refusal(MACHINE("table: [{when: hto, to: run}]"), 8, "did you mean 'hot'?");
    check_refusal(MACHINE("transitions: [{to: rum}]"), 8, "did you mean 'run'?");
    check_refusal(MACHINE("transitions:\n    - {from: idle, when: hot, to: run}\n    - {from: "
                          "idle, when: hot, to: idle}"),
                  10, "contradicts");
    check_refusal(MACHINE("transitions: [{to: run}]\n    outputs: {q: {idle: 1}}"), 9,
                  "no value in the state 'run'");
    check_refusal(MACHINE("transitions: [{to: run}]") "  o: {type: ode, states: {x: 0}, machine: "
                                                      "m, modes: {run: {x: 1}}}\n",
                  9, "no derivative in the mode 'idle'");
    failure_time(MACHINE("transitions: [{to: run, when: t > 0.5}, {to: idle, when: t > 0.6}]"),
                 "fires again and again");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(formulas_mean_what_they_look_like),
        cmocka_unit_test(a_bad_formula_is_reported_at_its_place),
        cmocka_unit_test(an_ode_with_a_slip_is_refused),
        cmocka_unit_test(an_algebraic_loop_is_named),
        cmocka_unit_test(a_block_with_a_slip_is_refused),
        cmocka_unit_test(a_machine_with_a_gap_or_a_contradiction_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
