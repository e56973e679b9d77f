/* Runs scenarios that are given as text. */
#ifndef TESTS_TRIAL_TRIAL_H
#define TESTS_TRIAL_TRIAL_H

#include "testing.h"

#include <orrery/run.h>
#include <orrery/scenario.h>

/* Offers the type `tap`, which prints the product and the minute of each part that passes. */
#define WITH_TAP "models: ['" SOURCE_DIR "/tests/flow/models/tap.c']\n"

#define STANDARD_RUN "until: 210000 min\nwarmup: 10000 min\nreplications: 20\ncomponents:\n"

typedef struct Trial {
    OrrScenario *scenario;
    OrrModel *model;
    OrrError error; /* of loading, building or running; then the rest means nothing */
    double *means;  /* over the replications */
    char *output;   /* the printed lines, with spaces between them */
    size_t output_size;
    char *rows; /* a line for each row of a table: "TABLE|MINUTE|COMPONENT|CELL|...|", in minutes */
    size_t rows_size;
    uint64_t digest; /* of the last replication */
    uint64_t rolled_back;
} Trial;

/* `options` give all but the seed and the first replication's number; NULL means sequential. */
Trial *try_file(const char *path, const char *replications, const OrrRunOptions *options);
Trial *try_text(const char *text, const OrrRunOptions *options);

/* Fails the test on any error. */
Trial *completed(Trial *trial);
Trial *simulate(const char *format, ...) ORR_PRINTF(1, 2);

/* The same, with the tables that are written only where detail is wanted. */
Trial *simulate_in_detail(const char *text);

/* Fails the test unless the scenario is refused with these words, at that line. */
void check_refusal(const char *text, int line, const char *words);

#define assert_row(trial, text) check_row(trial, text, __FILE__, __LINE__)
void check_row(const Trial *trial, const char *text, const char *file, int line);

void discard(Trial *trial);

double mean(const Trial *trial, const char *metric);
double minutes(const Trial *trial, const char *metric);
double hourly(const Trial *trial, const char *metric);

#define assert_near(value, expected, tolerance)                                                    \
    check_near(value, expected, tolerance, #value, __FILE__, __LINE__)
#define assert_exact(value, expected) assert_near(value, expected, 1e-9)
void check_near(double value, double expected, double tolerance, const char *what, const char *file,
                int line);

#endif
