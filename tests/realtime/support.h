/* The scenarios of these tests count in minutes, in which the rows of a trial are exact. */
#ifndef TESTS_REALTIME_SUPPORT_H
#define TESTS_REALTIME_SUPPORT_H

#include "base/array.h"
#include "trial.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define CASE(name) static void name(void **state __attribute__((unused)))

/* The start of a scenario whose one component is `cpu`; its fields follow, indented by four. */
#define CPU(until) "until: " until "\ncomponents:\n  cpu:\n    type: cpu\n"

/* A metric of a task of `cpu`, such as "response_max", in minutes; or a plain one. */
double task_minutes(const Trial *trial, const char *task, const char *metric);
double task_metric(const Trial *trial, const char *task, const char *metric);

/* The first letter of the lane that runs on a core, from 0, in each minute; a dot if none does. */
void spell_schedule(const Trial *trial, int core, char *letters, size_t minute_count);

/* Runs the scenario, and compares the schedule of its first core. */
#define assert_schedule(text, letters) check_schedule(text, letters, __FILE__, __LINE__)
Trial *check_schedule(const char *text, const char *letters, const char *file, int line);

/* Writes steps from letters: a digit is so many minutes of work, `a` locks the monitor a, and `A`
 * unlocks it. Returns the end of the text. */
char *write_steps(char *text, const char *letters);

/* Fails the test unless the run ends in a model error with these words. */
void check_failure(const char *text, const char *words);

/* Fails the test unless forced rollbacks leave the digest and the output as they are. */
void check_rollbacks(const char *text);

#endif
