/* Finds the command that the words name, and runs it. */
#include "cli/commands.h"
#include "cli/signals.h"
#include "cli/terminal.h"

#include <orrery/text.h>

#include <errno.h>
#include <signal.h>
#include <string.h>

static const Syntax syntax = {
    "COMMAND",
    "Simulates a scenario on one core, on threads or on a cluster, with the same result."};

static const Command orrery = {.syntax = &syntax,
                               .verbs = {&command_run, &command_view, &command_check, &command_new,
                                         &command_dis, &command_schema, &command_trace,
                                         &command_components, &command_rti, &command_federation,
                                         &command_fom, &command_gateway}};

/* The man page and the shell's completion are made from this format. */
static void write_verbs(FILE *stream, const Command *group) {
    fprintf(stream, "Usage: orrery %s [OPTION]...\n%s\n\n", group->syntax->usage,
            group->syntax->purpose);
    for (const Command *const *verb = group->verbs; *verb; verb++) {
        fprintf(stream, "  %-12s%s\n", (*verb)->name, (*verb)->summary);
    }
    fputs("\n  -h, --help  show this text; after a command, its options\n", stream);
    if (group == &orrery) fputs("  --version   show the version\n", stream);
}

static const Command *find_verb(const Command *group, const char *word) {
    const Command *const *verb = group->verbs;
    while (*verb && strcmp(word, (*verb)->name) != 0) verb++;
    return *verb;
}

static int refuse_verb(const Command *group, const char *word) {
    const char *extension = strrchr(word, '.');
    bool is_scenario =
        extension && (strcmp(extension, ".yaml") == 0 || strcmp(extension, ".yml") == 0);
    if (is_scenario && find_verb(group, "run"))
        return refuse("the command is missing; did you mean 'orrery %s%srun %s'?",
                      group == &orrery ? "" : group->name, group == &orrery ? "" : " ", word);
    if (*word == '-' && group != &orrery)
        return refuse("the command comes before its options; write orrery %s [OPTION]...",
                      group->syntax->usage);
    const char *names[MOST_VERBS + 2] = {0};
    size_t count = 0;
    for (; group->verbs[count]; count++) names[count] = group->verbs[count]->name;
    if (group == &orrery) {
        names[count] = "--help";
        names[count + 1] = "--version";
    }
    return refuse("unknown %s '%.100s'; %s", *word == '-' ? "option" : "command", word,
                  orr_suggestion_text(word, names).text);
}

static int read_and_run(const Command *command, int argc, const char **argv) {
    Arguments arguments = {0};
    OrrError error;
    int status = STATUS_DONE;
    if (!arguments_read(&arguments, command->syntax, argc, argv, &error)) {
        status = report_error(&error);
    } else if (arguments.given[OPTION_HELP]) {
        write_usage(command->syntax);
    } else {
        status = command->run(&arguments);
    }
    arguments_free(&arguments);
    return status;
}

/* The words begin with the command's own name. */
static int dispatch(const Command *command, int argc, const char **argv) {
    if (command->run) return read_and_run(command, argc, argv);
    if (command->start) return command->start(command->syntax, argc, argv);
    if (argc < 2) {
        write_verbs(stderr, command);
        return STATUS_BAD_INPUT;
    }
    const char *word = argv[1];
    const Command *verb = find_verb(command, word);
    if (verb) return dispatch(verb, argc - 1, argv + 1);
    if (command == &orrery && strcmp(word, "--version") == 0) {
        puts("orrery " ORRERY_VERSION);
        return STATUS_DONE;
    }
    if (strcmp(word, "help") == 0 && argc > 2) {
        /* `help dis replay` is `dis replay --help`. */
        bool has_two = argc > 3;
        const char *words[] = {argv[0], argv[2], has_two ? argv[3] : "--help", "--help", NULL};
        return dispatch(command, has_two ? 4 : 3, words);
    }
    if (strcmp(word, "help") != 0 && strcmp(word, "--help") != 0 && strcmp(word, "-h") != 0) {
        return refuse_verb(command, word);
    }
    write_verbs(stdout, command);
    return STATUS_DONE;
}

int main(int argc, char **argv) {
    /* A file that may grow no further is then an error of the write, like a full disk. */
    signal(SIGXFSZ, SIG_IGN);
    int status = dispatch(&orrery, argc, (const char **)argv);

    /* A reader that has seen enough and left, like `head`, is no failure. */
    bool written = fflush(stdout) == 0 && !ferror(stdout);
    if (written || errno == EPIPE || output_was_closed()) return status;
    fputs("orrery: cannot write all of the output; is the disk full?\n", stderr);
    return STATUS_BAD_INPUT;
}
