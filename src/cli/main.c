#include "cli/commands.h"
#include "cli/signals.h"

#include <orrery/text.h>

#include <errno.h>
#include <signal.h>
#include <string.h>

typedef struct Command {
    const char *name;
    int (*run)(int argc, const char **argv);
    const char *help;
} Command;

static const Command commands[] = {
    {"run", command_run, "run a scenario, print a summary and write the results"},
    {"view", command_view, "watch a result, a federation or a DIS exercise in a browser"},
    {"check", command_check, "validate a scenario, and test that its model survives rollback"},
    {"new", command_new, "start a scenario, from nothing or from an example"},
    {"dis", command_dis, "decode, encode, listen to, record and replay DIS"},
    {"schema", command_schema, "print a JSON Schema of scenarios, for editors"},
    {"trace", command_trace, "print the history of one order or part"},
    {"components", command_components, "list the component types, or describe one"},
    {"rti", command_rti, "serve HLA federations"},
    {"federation", command_federation, "run, manage, steer, save, record or inspect federations"},
    {"fom", command_fom, "check HLA object models, or export a scenario's"},
    {"gateway", command_gateway, "join a DIS exercise to an RPR FOM federation, or to another"},
};

enum { COMMAND_COUNT = sizeof commands / sizeof commands[0] };

static void write_help(FILE *stream) {
    fputs("Usage: orrery COMMAND [OPTION]...\n"
          "Simulates a scenario on one core, on threads or on a cluster, with the same result.\n\n",
          stream);
    for (int i = 0; i < COMMAND_COUNT; i++) {
        fprintf(stream, "  %-12s%s\n", commands[i].name, commands[i].help);
    }
    fputs("\n  -h, --help  show this text; after a command, its options\n"
          "  --version   show the version\n",
          stream);
}

static int refuse(const char *word) {
    const char *extension = strrchr(word, '.');
    if (extension && (strcmp(extension, ".yaml") == 0 || strcmp(extension, ".yml") == 0)) {
        fprintf(stderr, "orrery: the command is missing; did you mean 'orrery run %s'?\n", word);
        return STATUS_BAD_INPUT;
    }
    const char *names[COMMAND_COUNT + 3] = {[COMMAND_COUNT] = "--help", "--version"};
    for (int i = 0; i < COMMAND_COUNT; i++) names[i] = commands[i].name;
    fprintf(stderr, "orrery: unknown %s '%s'; %s\n", *word == '-' ? "option" : "command", word,
            orr_suggestion_text(word, names).text);
    return STATUS_BAD_INPUT;
}

static int dispatch(int argc, const char **argv) {
    const char *word = argv[0];
    for (int i = 0; i < COMMAND_COUNT; i++) {
        if (strcmp(word, commands[i].name) == 0) return commands[i].run(argc, argv);
    }
    if (strcmp(word, "--version") == 0) {
        puts("orrery " ORRERY_VERSION);
        return STATUS_DONE;
    }
    if (strcmp(word, "help") == 0 && argc > 1) {
        return dispatch(2, (const char *[]){argv[1], "--help", NULL});
    }
    if (strcmp(word, "help") != 0 && strcmp(word, "--help") != 0 && strcmp(word, "-h") != 0) {
        return refuse(word);
    }
    write_help(stdout);
    return STATUS_DONE;
}

int main(int argc, char **argv) {
    if (argc < 2) {
        write_help(stderr);
        return STATUS_BAD_INPUT;
    }
    /* A file that may grow no further is then an error of the write, like a full disk. */
    signal(SIGXFSZ, SIG_IGN);
    int status = dispatch(argc - 1, (const char **)argv + 1);

    /* A reader that has seen enough and left, like `head`, is no failure. */
    bool written = fflush(stdout) == 0 && !ferror(stdout);
    if (written || errno == EPIPE || output_was_closed()) return status;
    fputs("orrery: cannot write all of the output; is the disk full?\n", stderr);
    return STATUS_BAD_INPUT;
}
