/* The commands, as a tree: `orrery` is a group of them, and so are `dis`, `fom` and `federation`.
 */
#ifndef CLI_COMMANDS_H
#define CLI_COMMANDS_H

#include "cli/arguments.h"

enum {
    STATUS_DONE = 0,
    STATUS_FAILED = 1,    /* a requirement or a check fails, or the model does */
    STATUS_BAD_INPUT = 2, /* also: the machine could not run the study or keep its results */
    STATUS_SIGNAL = 128,  /* plus the number of the signal that interrupted the study */
};

enum { MOST_VERBS = 16 };

/* It has one of `run`, `start` and `verbs`. The functions return the exit status. */
typedef struct Command {
    const char *name;
    const char *summary; /* for its group's --help */
    const Syntax *syntax;
    int (*run)(const Arguments *arguments);

    /* For one that reads its words itself, from its own name on. */
    int (*start)(const Syntax *syntax, int argc, const char **argv);
    const struct Command *verbs[MOST_VERBS]; /* NULL ends them */
} Command;

extern const Command command_run, command_view, command_check, command_new, command_schema,
    command_trace, command_components, command_dis, command_rti, command_fom, command_gateway,
    command_federation;

extern const Command federation_run, federation_manage, federation_restore, federation_pause,
    federation_resume, federation_stop, federation_save, federation_record, federation_replay;

#endif
