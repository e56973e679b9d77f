/* A command's words, read by its syntax. */
#ifndef CLI_ARGUMENTS_H
#define CLI_ARGUMENTS_H

#include "cli/options.h"

#include <orrery/study.h>

/* Starts zeroed, and owns its texts. */
typedef struct Arguments {
    char *operand;
    char *second;
    char **operands;
    size_t operand_count;
    int replication;
    bool given[OPTION_END];
    char *texts[OPTION_END]; /* the last of each option */
    char **settings;
    OrrScenarioOptions scenario;
    OrrStudyOptions study; /* sync, workers, memory and profile */
} Arguments;

/* With --help it succeeds at once, and leaves the rest unread. */
bool arguments_read(Arguments *arguments, const Syntax *syntax, int argc, const char **argv,
                    OrrError *error);
void arguments_free(Arguments *arguments);

/* These leave the value alone if the option was not given. */
bool arguments_size(const Arguments *arguments, Option option, size_t *size, OrrError *error);
bool arguments_duration(const Arguments *arguments, Option option, double *seconds,
                        OrrError *error);
/* A duration above 0. */
bool arguments_period(const Arguments *arguments, Option option, double *seconds, OrrError *error);
/* A factor; "max" is INFINITY. */
bool arguments_speed(const Arguments *arguments, Option option, double *speed, OrrError *error);
bool arguments_whole(const Arguments *arguments, Option option, int least, int most, int *number,
                     OrrError *error);

#define OPTIONS(...) ((const Option[]){__VA_ARGS__, 0})

/* The first of these options that was given, or 0. */
Option arguments_any(const Arguments *arguments, const Option *options);

/* Refuses any of them with "--name is for PURPOSE". */
bool arguments_lack(const Arguments *arguments, const Option *options, const char *purpose,
                    OrrError *error);

#endif
