#include "support.h"

#include "base/region.h"

#include <dirent.h>
#include <fcntl.h>
#include <signal.h>
#include <sqlite3.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/inotify.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

enum { MOST_WORDS = 32, PATIENCE_SECONDS = 120, CAPPED_SECONDS = 5, CAPPED_BYTES = 1 << 30 };

static Region texts;
static json_t *trees;

/* The tests work in `work`, and what a process prints goes beside that. */
int enter_folder(void **state) {
    trees = json_array();
    return enter_new_folder(state, "cli test") || mkdir("work", 0777) || chdir("work");
}

int leave_folder(void **state) {
    region_free(&texts);
    texts = (Region){0};
    json_decref(trees);
    return leave_new_folder(state);
}

void save(const char *path, const char *text) { put_file(path, "%s", text); }

const char *contents(const char *path) {
    struct stat status;
    if (stat(path, &status) != 0) fail_msg("%s is missing", path);
    char *text = region_allocate(&texts, (size_t)status.st_size + 1);
    FILE *file = fopen(path, "r");
    text[fread(text, 1, (size_t)status.st_size, file)] = '\0';
    fclose(file);
    return text;
}

const char *listing(const char *path) {
    struct dirent **entries = NULL;
    int count = scandir(path, &entries, NULL, alphasort);
    if (count < 0) fail_msg("%s is missing", path);
    const char *text = "";
    for (int i = 0; i < count; i++) {
        const char *name = entries[i]->d_name;
        if (name[strspn(name, ".")]) text = region_format(&texts, "%s%s ", text, name);
        free(entries[i]);
    }
    free(entries);
    return text;
}

static int add_row(void *user, int count, char **cells, char **names) {
    (void)names;
    const char **text = user;
    for (int i = 0; i < count; i++) {
        *text = region_format(&texts, "%s%s%c", *text, cells[i] ? cells[i] : "NULL",
                              i + 1 < count ? '|' : ';');
    }
    return 0;
}

const char *query(const char *folder, const char *statement) {
    sqlite3 *database = NULL;
    const char *text = "";
    const char *path = region_format(&texts, "./%s/results.sqlite", folder);
    if (sqlite3_open_v2(path, &database, SQLITE_OPEN_READONLY, NULL) != SQLITE_OK ||
        sqlite3_exec(database, statement, add_row, &text, NULL) != SQLITE_OK) {
        fail_msg("%s: %s", statement, sqlite3_errmsg(database));
    }
    sqlite3_close(database);
    return text;
}

/* A sanitizer reserves far more address space than any cap, and is several times as slow. */
static void cap_resources(void) {
    rlim_t seconds = (SANITIZED ? 10 : 1) * (rlim_t)CAPPED_SECONDS;
    if (!SANITIZED) setrlimit(RLIMIT_AS, &(struct rlimit){CAPPED_BYTES, CAPPED_BYTES});
    setrlimit(RLIMIT_CPU, &(struct rlimit){seconds, seconds});
}

/* The kernel sends the signal within the write, so no timing is involved. */
static void die_on_writing(const char *folder) {
    int watch = inotify_init();
    if (inotify_add_watch(watch, folder, IN_MODIFY) < 0 || fcntl(watch, F_SETFL, O_ASYNC) != 0 ||
        fcntl(watch, F_SETOWN, getpid()) != 0 || fcntl(watch, F_SETSIG, SIGKILL) != 0)
        _exit(126);
}

static _Noreturn void become(Launch launch, const char *const *arguments, const Process *process) {
    const char *words[MOST_WORDS] = {"mpiexec", "-n", launch.ranks};
    size_t count = launch.ranks ? 3 : 0;
    words[count++] = launch.program ? launch.program : PROGRAM;
    while (*arguments) words[count++] = *arguments++;
    words[count] = NULL;
    dup2(open("/dev/null", O_RDONLY), STDIN_FILENO);
    dup2(open(launch.output ? launch.output : process->files[0], O_WRONLY), STDOUT_FILENO);
    dup2(
        open(launch.terminal ? ptsname(process->terminal) : process->files[1], O_WRONLY | O_NOCTTY),
        STDERR_FILENO);
    rlim_t size = (rlim_t)launch.file_size;
    if (size) setrlimit(RLIMIT_FSIZE, &(struct rlimit){size, size});
    rlim_t files = (rlim_t)launch.open_files;
    if (files) setrlimit(RLIMIT_NOFILE, &(struct rlimit){files, files});
    if (launch.fatal_folder) die_on_writing(launch.fatal_folder);
    if (launch.capped) cap_resources();

    /* MPI's hardware probes leak memory, which the sanitizer would hold against the program. */
    setenv("HWLOC_PLUGINS_PATH", "", 1);
    setenv("TERM", "xterm", 1);
    setenv("XDG_CACHE_HOME", BUILD_DIR "/cache", 1);

    /* An endless run must outlive neither the test's patience nor the test. */
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    alarm(PATIENCE_SECONDS);
    execvp(words[0], (char **)words);
    _exit(127);
}

Process start(Launch launch, const char *const *arguments) {
    const char *label = launch.label ? launch.label : "";
    Process process = {.terminal = -1,
                       .files = {region_format(&texts, "../out%s", label),
                                 region_format(&texts, "../err%s", label)}};
    save(process.files[0], "");
    save(process.files[1], "");
    if (launch.terminal) {
        process.terminal = posix_openpt(O_RDWR | O_NOCTTY | O_NONBLOCK);
        assert_true(process.terminal >= 0 && unlockpt(process.terminal) == 0);
    }
    process.id = fork();
    assert_true(process.id >= 0);
    if (process.id == 0) become(launch, arguments, &process);
    return process;
}

static void read_output(Process *process) {
    char bytes[4096];
    FILE *file = fopen(process->files[1], "a");
    for (ssize_t size; (size = read(process->terminal, bytes, sizeof bytes)) > 0;) {
        fwrite(bytes, 1, (size_t)size, file);
    }
    fclose(file);
    process->out = contents(process->files[0]);
    process->err = contents(process->files[1]);
}

void await(Process *process, const char *words) {
    for (int step = 0; step < 100 * PATIENCE_SECONDS; step++) {
        read_output(process);
        if (strstr(process->out, words) || strstr(process->err, words)) return;
        usleep(10000);
    }
    fail_msg("'%s' never came: %s", words, process->err);
}

Process finish(Process process) {
    int status = 0;
    assert_int_equal(waitpid(process.id, &status, 0), process.id);
    read_output(&process);
    if (process.terminal >= 0) close(process.terminal);
    if (!WIFEXITED(status)) fail_msg("killed by signal %d: %s", WTERMSIG(status), process.err);
    process.status = WEXITSTATUS(status);
    return process;
}

void await_kill(Process process) {
    int status = 0;
    assert_int_equal(waitpid(process.id, &status, 0), process.id);
    assert_true(WIFSIGNALED(status) && WTERMSIG(status) == SIGKILL);
}

void kill_outright(Process process) {
    assert_int_equal(kill(process.id, SIGKILL), 0);
    await_kill(process);
}

Process expect(int status, Process process) {
    if (process.status == status) return process;
    fail_msg("exit status %d, not %d:\n%s%.2000s", process.status, status, process.err,
             process.out);
    return process;
}

const json_t *json_of(Process process) {
    json_error_t error;
    json_t *json = json_loads(process.out, JSON_REJECT_DUPLICATES, &error);
    if (!json) fail_msg("%s: %.500s%s", error.text, process.out, process.err);
    json_array_append_new(trees, json);
    return json;
}

const json_t *member_at(const json_t *json, const char *const *path) {
    for (; *path; path++) {
        json = json_is_array(json) ? json_array_get(json, strtoul(*path, NULL, 10))
                                   : json_object_get(json, *path);
        if (!json) fail_msg("there is no '%s'", *path);
    }
    return json;
}

double mean_of(const json_t *outcome, const char *metric) {
    return json_number_value(AT(outcome, "metrics", metric, "mean"));
}

const char *digest_of(Process process) { return json_string_value(AT(json_of(process), "digest")); }

void need_mpi(void) {
    if (access(BUILD_DIR "/liborrery-mpi.so", F_OK) == 0) return;
    print_message("skipped: built without MPI\n");
    skip();
}
