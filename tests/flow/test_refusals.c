#include "trial.h"

#include <stdio.h>

typedef struct Refusal {
    int line;
    const char *words; /* of the message */
    const char *text;
} Refusal;

static void check(const Refusal *refusal, OrrErrorKind kind) {
    Trial *t = try_text(refusal->text, NULL);
    if (t->error.kind != kind || t->error.line != refusal->line ||
        !strstr(t->error.message, refusal->words)) {
        fail_msg("%s\nwanted \"%s\" at line %d; got \"%s\" at line %d", refusal->text,
                 refusal->words, refusal->line, t->error.message, t->error.line);
    }
    discard(t);
}

/* The component `a` is on line 4, `b` on line 5 and `c` on line 6. */
#define MODEL(until, a, b, c)                                                                      \
    until "\ncomponents:\n  done: {type: sink}\n  a: {type: source, " a "}\n  b: {type: " b        \
          "}\n  c: {type: " c "}\n"
#define TIMED(a, b, c) MODEL("until: 1 h", a, b, c)
#define OPEN(a, b, c) MODEL("", a, b, c)
#define FED "limit: 1, to: b"

static void models_that_could_not_end(void **state) {
    (void)state;
    static const Refusal refusals[] = {
        {4, "always room", TIMED("to: done", "sink", "sink")},
        {4, "always room", TIMED("to: b", "queue, to: c", "machine, time: 1 s, to: done")},
        {4, "always room",
         TIMED("to: b", "machine, time: 0, to: c", "queue, capacity: 1, to: done")},
        {4, "always room", TIMED("to: [b, c]", "machine, time: 1 s, to: done", "sink")},
        {4, "without end", TIMED("every: 0, to: done", "sink", "sink")},
        {4, "without end", TIMED("every: 0.1 ns, to: done", "sink", "sink")},
        {5, "in zero time", TIMED(FED, "queue, to: b", "sink")},
        {5, "in zero time", TIMED(FED, "queue, capacity: 0, to: c", "queue, capacity: 0, to: b")},
        {5, "in zero time", TIMED(FED, "queue, to: c", "machine, time: 0, to: [b, done]")},
        {5, "in zero time", TIMED(FED, "delay, time: 0, to: {b: 1, done: 0}", "sink")},
        {5, "fills itself", TIMED(FED, "machine, time: 1 s, to: {b: 0.1, done: 0.9}", "sink")},
        {5, "as soon as it is up",
         TIMED(FED, "machine, time: 1 s, failures: {after: 0, repair: 0}, to: c", "sink")},
        {4, "never end", OPEN("every: 1 s, to: done", "sink", "sink")},
        {5, "never end", OPEN(FED, "queue, to: c", "machine, time: 1 s, to: b")},
        {5, "never end",
         OPEN(FED, "machine, time: 1 s, failures: {after: 1 h, repair: 0, clock: calendar}, to: c",
              "sink")},
    };
    for (size_t i = 0; i < sizeof refusals / sizeof *refusals; i++) {
        check(&refusals[i], ORR_ERROR_INPUT);
    }
}

static void wrong_fields(void **state) {
    (void)state;
    static const Refusal refusals[] = {
        {5, "takes no parts", TIMED(FED, "queue, to: a", "sink")},
        {5, "to", TIMED(FED, "queue", "sink")},
        {5, "to", TIMED(FED, "queue, to: []", "sink")},
        {5, "done", TIMED(FED, "queue, to: don", "sink")},
        {5, "0", TIMED(FED, "queue, capacity: -1, to: c", "sink")},
        {5, "fifo", TIMED(FED, "queue, order: fif, to: c", "sink")},
        {5, "`work`", TIMED(FED, "queue, order: spt, to: c", "sink")},
        {5, "`due`", TIMED(FED, "queue, order: edd, to: c", "sink")},
        {5, "no `time`", TIMED(FED, "machine, to: c", "sink")},
        {5, "1", TIMED(FED, "machine, count: 0, time: 1 s, to: c", "sink")},
        {5, "count", TIMED(FED, "machine, count: unlimited, time: 1 s, to: c", "sink")},
        {5, "repair", TIMED(FED, "machine, time: 1 s, failures: {after: 1 h}, to: c", "sink")},
        {4, "none is dropped", TIMED("when_full: drop, " FED, "sink", "sink")},
    };
    for (size_t i = 0; i < sizeof refusals / sizeof *refusals; i++) {
        check(&refusals[i], ORR_ERROR_INPUT);
    }
}

/* The component `near.out` is on line 6, and `far.in` on line 10. */
#define CROSSING(out, count, in)                                                                   \
    "entities:\n  near:\n    components:\n      raw: {type: source, limit: 1, to: out}\n"          \
    "      dock: {type: queue, to: out}\n      out: {type: " out "}\n  far:\n    " count           \
    "\n    components:\n      in: {type: " in "}\n      done: {type: sink}\n"                      \
    "      m: {type: machine, to: done}\n"

static void wrong_crossings(void **state) {
    (void)state;
    static const Refusal refusals[] = {
        {6, "only out of a delay", CROSSING("machine, time: 1 s, to: far.in", "", "sink")},
        {6, "could refuse",
         CROSSING("delay, time: 1 s, to: far.in", "", "queue, capacity: 9, to: done")},
        {6, "a list cannot see", CROSSING("delay, time: 1 s, to: [far.in, far.done]", "", "sink")},
        {6, "by its index", CROSSING("delay, time: 1 s, to: far.in", "count: 2", "sink")},
    };
    for (size_t i = 0; i < sizeof refusals / sizeof *refusals; i++) {
        check(&refusals[i], ORR_ERROR_INPUT);
    }
}

static void faults_that_show_only_in_the_run(void **state) {
    (void)state;
    static const Refusal refusals[] = {
        {5, "without time passing",
         TIMED(FED, "queue, capacity: 1, to: c", "machine, time: 0, to: [b, done]")},
        {4, "parts without time passing",
         TIMED("to: b", "machine, time: {uniform: [0, 0.4 ns]}, to: done", "sink")},
        {5, "for ever",
         CROSSING("delay, time: 1 s, to: far.in", "", "delay, time: 1 s, to: near.dock")},
        {12, "no work content", CROSSING("delay, time: 1 s, to: far.in", "", "queue, to: m")},
    };
    for (size_t i = 0; i < sizeof refusals / sizeof *refusals; i++) {
        check(&refusals[i], ORR_ERROR_MODEL);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(models_that_could_not_end),
        cmocka_unit_test(wrong_fields),
        cmocka_unit_test(wrong_crossings),
        cmocka_unit_test(faults_that_show_only_in_the_run),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
