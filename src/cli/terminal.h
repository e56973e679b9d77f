/* Errors, colour and the progress bar. */
#ifndef CLI_TERMINAL_H
#define CLI_TERMINAL_H

#include "base/fail.h"

#include <orrery/study.h>

#include <stdio.h>

/* Writes the error to stderr, and returns the exit status for it. */
int report_error(const OrrError *error);

/* Bad usage. The first sets the error and is false; the second is report_error of the same. */
#define REFUSE(error, ...) orr_error_set(error, ORR_ERROR_INPUT, (OrrPlace){0}, __VA_ARGS__)
int refuse(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* One that understands escape codes. */
bool is_terminal(FILE *stream);

/* A terminal, unless NO_COLOR is set. */
bool wants_colour(FILE *stream);

typedef struct ProgressBar {
    bool enabled; /* stderr is a terminal */
    bool visible;
    double started;
    double drawn;
} ProgressBar;

ProgressBar progress_begin(void);
void progress_draw(ProgressBar *bar, const OrrStudyProgress *progress);

/* Before anything else is written. The next progress_draw brings it back. */
void progress_erase(ProgressBar *bar);

#endif
