/* What the tests of this folder add to those of the stations. */
#ifndef TESTS_LOGISTICS_SUPPORT_H
#define TESTS_LOGISTICS_SUPPORT_H

#include "trial.h"

#define DONE "  done: {type: sink}\n"
#define TAPPED WITH_TAP "components:\n" DONE "  out: {type: tap, to: done}\n"

/* Checks what the taps printed, and the balance of the only plant; then discards the trial. */
void expect_output(Trial *trial, const char *output);

/* Runs the file in every mode, and fails the test unless all give one digest. Returns the
 * sequential trial. */
Trial *agree_in_every_mode(const char *path, const char *replications);

#endif
