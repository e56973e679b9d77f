/* Short ways to write the scenarios of these tests. */
#ifndef TESTS_DYNAMICS_SOLVING_H
#define TESTS_DYNAMICS_SOLVING_H

#include "trial.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#define CASE(name) static void name(void **state __attribute__((unused)))

#define WITH_MODELS "models: ['" SOURCE_DIR "/tests/dynamics/models/rigs.c']\n"

/* Runs one `ode`, named `o`, whose fields are given as the inside of a YAML map. */
Trial *solve(double until, const char *format, ...) ORR_PRINTF(2, 3);

/* One metric of a trial, which is then discarded. */
double take(Trial *trial, const char *metric);

/* Fails the test unless the run ends in an error with these words. Returns the time that it names.
 */
double failure_time(const char *text, const char *words);

/* The number of events that a scenario takes. */
double count_events(const Trial *trial);

#endif
