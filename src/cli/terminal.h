/* What all commands print alike: errors, others' texts, JSON and the progress bar. */
#ifndef CLI_TERMINAL_H
#define CLI_TERMINAL_H

#include "base/fail.h"

#include <orrery/study.h>

#include <jansson.h>
#include <stdio.h>

/* Writes the error to stderr, and returns the exit status for it. */
int report_error(const OrrError *error);

/* Bad usage. The first sets the error and is false; the second is report_error of the same. */
#define REFUSE(error, ...) orr_error_set(error, ORR_ERROR_INPUT, (OrrPlace){0}, __VA_ARGS__)
int refuse(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* Writes a text that others chose, with its control characters as question marks. */
void write_foreign(FILE *stream, const char *text);

/* Writes such a text to stderr, as a line that starts with the time of day. */
void write_log_line(void *user, const char *line);

/* Prints it, frees it and returns the exit status; NULL stands for a lack of memory. */
int print_json(json_t *json);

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
