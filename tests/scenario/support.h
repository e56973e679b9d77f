/* Each test program works in a temporary folder, which also holds its cache. */
#ifndef TESTS_SCENARIO_SUPPORT_H
#define TESTS_SCENARIO_SUPPORT_H

#include "testing.h"

#include "fixtures/probe.h"

#include <orrery/scenario.h>

/* A line for a scenario that uses the type `probe`. */
#define PROBE "models: ['" SOURCE_DIR "/tests/scenario/fixtures/probe.c']\n"

#define SETTINGS(...)                                                                              \
    (&(OrrScenarioOptions){.settings = (const char *[]){__VA_ARGS__},                              \
                           .setting_count =                                                        \
                               sizeof((const char *[]){__VA_ARGS__}) / sizeof(char *)})

int enter_folder(void **state);

/* Loads the text as s.yaml, or else that file as it is if the text is NULL. */
OrrScenario *load(const char *text, const OrrScenarioOptions *options);

/* NULL stands for the base case. */
OrrModel *build(const OrrScenario *scenario, const OrrVariant *variant);

/* The fields of a probe, by its entity's position and its own name. */
const Probe *probe_of(const OrrModel *model, size_t entity, const char *name);

/* Asserts that loading or building fails as bad input, with a message that starts with `start`, a
 * place, and holds `words`. */
void assert_refused(const char *text, const OrrScenarioOptions *options, const char *start,
                    const char *words);

#endif
