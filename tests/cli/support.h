/* Running the program as a user would. Each test has an empty working folder of its own. */
#ifndef TESTS_CLI_SUPPORT_H
#define TESTS_CLI_SUPPORT_H

#include "testing.h"

#include "base/array.h"

#include <jansson.h>
#include <string.h>
#include <sys/types.h>

#define IN_FOLDER(test) cmocka_unit_test_setup_teardown(test, enter_folder, leave_folder)

#define PROGRAM BUILD_DIR "/orrery"
#define TROUBLE_FILE "'" SOURCE_DIR "/tests/cli/fixtures/trouble.c'"

/* The start of a scenario that uses the type `trouble` in any mode. */
#define TROUBLE "models: {sources: [" TROUBLE_FILE "], trusted_calls: [exit, raise]}\n"

/* A scenario in which parts come each minute and take 30 s; the tenth is done at 10.5 min. */
#define SHOP                                                                                       \
    "name: Shop\n"                                                                                 \
    "until: 10.5 min\n"                                                                            \
    "parameters: {work: 30 s}\n"                                                                   \
    "components:\n"                                                                                \
    "  door: {type: source, every: 1 min, to: lathe}\n"                                            \
    "  lathe: {type: machine, time: $work, to: done}\n"                                            \
    "  done: {type: sink}\n"

int enter_folder(void **state);
int leave_folder(void **state);

void save(const char *path, const char *text);

/* Texts and trees from here on live until the test ends. */
const char *contents(const char *path);

/* The names in a folder, hidden ones too, sorted and each followed by a space. */
const char *listing(const char *path);

/* The rows of a query on FOLDER/results.sqlite, with `|` between cells and `;` after each row. */
const char *query(const char *folder, const char *statement);

typedef struct Launch {
    const char *ranks;        /* starts it under mpiexec */
    const char *output;       /* a file for stdout */
    long file_size;           /* a limit in bytes */
    long open_files;          /* a limit */
    const char *fatal_folder; /* its first write to a file in this folder kills it */
    bool capped;              /* in memory and in processor time, which ends it by a signal */
    bool terminal;            /* stderr is one */
    const char *program;      /* in place of orrery */
    const char *label;        /* keeps its output apart from that of others that run beside it */
} Launch;

typedef struct Process {
    pid_t id;
    int terminal;
    int status;
    const char *out;
    const char *err;
    const char *files[2]; /* that those are read from */
} Process;

#define WORDS(...) ((const char *[]){__VA_ARGS__, NULL})
#define ORRERY(...) finish(start((Launch){0}, WORDS(__VA_ARGS__)))

Process start(Launch launch, const char *const *arguments);
Process finish(Process process);

/* Waits for the end of one that was started with a `fatal_folder`. */
void await_kill(Process process);

/* As kill -9 does; it must still be running. */
void kill_outright(Process process);

/* Waits until a started process has written this on stdout, stderr or its terminal. */
void await(Process *process, const char *words);

/* Asserts the exit status, and returns the process. */
Process expect(int status, Process process);

const json_t *json_of(Process process);

/* The member at a path of keys and indices, such as "variants", "0", "digest". */
#define AT(json, ...) member_at(json, WORDS(__VA_ARGS__))
const json_t *member_at(const json_t *json, const char *const *path);
const char *digest_of(Process process);

/* Of a metric in what --json prints, or in one of its variants. */
double mean_of(const json_t *outcome, const char *metric);

/* Skips the test where Orrery was built without MPI. */
void need_mpi(void);

#endif
