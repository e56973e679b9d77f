/* Runs a scenario as several sites in one process, with only encoded bytes passing between them. */
#ifndef TESTS_CROSSING_SPLIT_H
#define TESTS_CROSSING_SPLIT_H

#include "base/array.h"
#include "kernel/crossing.h"
#include "link/crossing/crossing.h"
#include "trial.h"

#define IN_SCRATCH(test) cmocka_unit_test_setup_teardown(test, enter_scratch, leave_new_folder)
#define NAMES(...) ((const char *const[]){__VA_ARGS__, NULL})
#define EXAMPLE(path) SOURCE_DIR "/examples/" path
#define COURIER_FILE "'" SOURCE_DIR "/tests/crossing/models/courier.c'"

/* An empty working folder for each test. */
int enter_scratch(void **state);

void copy_files(const char *from, const char *to, const char *const *names);

typedef struct Site {
    OrrScenario *scenario;
    OrrModel *model;
    Codec *codec;
    OrrFom *fom; /* its own export */
    OrrEncoder *encoder;
    OrrError error;
} Site;

/* `variant` counts from 1; 0 is the base case. If that fails, the model is NULL. */
Site try_site(const char *path, OrrScenarioOptions options, size_t variant);
Site open_site(const char *path, const char *federate);
void close_site(Site *site);

size_t find_class(const Site *site, const char *name);

typedef struct Split {
    const char *path;
    const char *const *federates;
    const char *const *paths; /* each site's own, if they differ */
    OrrScenarioOptions scenario;
    size_t variant;
    OrrRunOptions run; /* sequential unless it has a mode */
} Split;

/* Fails the test unless the sites agree, and their digest, metrics and rows are together those of
 * one process. Returns how many events crossed. */
size_t check_split(Split split);

/* The first error of a site's run, or of an event on its way. */
OrrError split_error(Split split);

#endif
