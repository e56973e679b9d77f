#include "scenario/native/compiler.h"

#include "base/fail.h"
#include "base/map.h"
#include "scenario/native/headers.h"
#include "scenario/source.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

const char *const compiler_options[] = {
    "-std=gnu17",
    "-O2",
    "-g",
    "-pipe",
    "-fPIC",
    "-fno-plt",
    "-fvisibility=hidden",
    "-ffp-contract=off",
    "-fno-tree-slp-vectorize", /* wide stores delay the narrow loads of the next event */
    /* These two keep the names that messages quote, where the compiler would call puts instead. */
    "-fno-builtin-printf",
    "-fno-builtin-fprintf",
    "-Werror=jump-misses-init",
    "-Werror=uninitialized",
    "-Werror=incompatible-pointer-types",
    "-Werror=int-conversion",
    "-Werror=implicit-function-declaration",
    "-Werror=implicit-int",
    "-Werror=return-type",
    "-Werror=format",
    "-Wformat",
    "-Wno-format-truncation",
    "-Wno-format-overflow",
    "-Wno-format-zero-length",
    NULL,
};

/* A command line. Running out of memory shows when it is run. */
typedef struct Command {
    Words words;
    bool failed;
} Command;

static void add(Command *command, const char *word) {
    if (!word || !ARRAY_PUSH(&command->words, word)) command->failed = true;
}

bool fail_cache(const Compilation *compilation, const char *path) {
    orr_error_set(compilation->error, ORR_ERROR_SYSTEM, compilation->recipe->place,
                  "cannot keep compiled models in '%s': %s; set XDG_CACHE_HOME to a folder that "
                  "you can write to",
                  path, strerror(errno));
    return false;
}

static bool is_program(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && S_ISREG(status.st_mode) && access(path, X_OK) == 0;
}

bool compiler_find(Compilation *compilation) {
    const char *name = getenv("ORRERY_CC");
    if (!name || !*name) name = "cc";
    const char *folders = getenv("PATH");
    if (!folders) folders = "/usr/bin:/bin";
    if (strchr(name, '/')) {
        compilation->compiler = name;
        if (is_program(name)) return true;
        folders = "";
    }
    while (*folders) {
        int length = (int)strcspn(folders, ":");
        compilation->compiler =
            region_format(compilation->region, "%.*s/%s", length, folders, name);
        if (!compilation->compiler) return fail_memory(compilation->error);
        if (is_program(compilation->compiler)) return true;
        folders += length + (folders[length] == ':');
    }
    return FAIL_INPUT(compilation->error, compilation->recipe->place,
                      "there is no C compiler '%s' for these files; install gcc, or name a "
                      "compiler in ORRERY_CC",
                      name);
}

/* Returns 0 or an errno. The compiler speaks English, so that its messages can be read. */
static int spawn(char *const *arguments, const char *log, pid_t *child) {
    Command environment = {0};
    add(&environment, "LC_ALL=C");
    for (char **variable = environ; *variable; variable++) {
        if (strncmp(*variable, "LC_ALL=", strlen("LC_ALL=")) != 0) add(&environment, *variable);
    }
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    int cause = ENOMEM;
    if (!environment.failed && ARRAY_PUSH(&environment.words, NULL) &&
        posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0) == 0 &&
        posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, log, O_WRONLY | O_CREAT | O_TRUNC,
                                         0600) == 0 &&
        posix_spawn_file_actions_adddup2(&actions, STDOUT_FILENO, STDERR_FILENO) == 0) {
        cause = posix_spawn(child, arguments[0], &actions, NULL, arguments,
                            (char *const *)environment.words.items);
    }
    posix_spawn_file_actions_destroy(&actions);
    free(environment.words.items);
    return cause;
}

/* Uses up the command. Returns what it printed, for the caller to free; NULL if it failed. */
static char *run(Compilation *compilation, Command *command) {
    const char *log = region_format(compilation->region, "%s/log", compilation->folder);
    pid_t child = 0;
    int cause = ENOMEM;
    if (log && !command->failed && ARRAY_PUSH(&command->words, NULL))
        cause = spawn((char *const *)command->words.items, log, &child);
    free(command->words.items);
    int status = 0;
    while (!cause && waitpid(child, &status, 0) < 0) {
        if (errno != EINTR) cause = errno;
    }
    if (cause) {
        orr_error_set(compilation->error, ORR_ERROR_SYSTEM, compilation->recipe->place,
                      "cannot run the C compiler '%s': %s", compilation->compiler, strerror(cause));
        return NULL;
    }
    size_t size = 0;
    char *output = file_read(log, &size);
    if (!output) return fail_cache(compilation, log), NULL;
    if (status == 0) return output;
    compiler_explain(compilation, output);
    free(output);
    return NULL;
}

static bool add_input(Compilation *compilation, Map *known, const char *path) {
    bool ours = strncmp(path, compilation->folder, strlen(compilation->folder)) == 0;
    if (ours || map_find(known, path) || access(path, R_OK) != 0) return true;
    const char *copy = region_format(compilation->region, "%s", path);
    bool added = false;
    return (copy && map_insert(known, copy, &added) && ARRAY_PUSH(&compilation->inputs, copy)) ||
           fail_memory(compilation->error);
}

/* Ends the next word of a Makefile's rule, takes out its escapes and returns what follows it. */
static char *cut_word(char *text) {
    char *to = text;
    for (; *text && *text != ' ' && *text != '\n'; text++) {
        bool escape = *text == '\\' && (text[1] == ' ' || text[1] == '#');
        if (escape || (*text == '$' && text[1] == '$')) text++;
        *to++ = *text;
    }
    char *rest = *text ? text + 1 : text;
    *to = 0;
    return rest;
}

static bool add_included_files(Compilation *compilation, Map *known, const char *rule_path) {
    size_t size = 0;
    char *rule = file_read(rule_path, &size);
    if (!rule) return fail_cache(compilation, rule_path);
    bool good = true;
    for (char *rest = cut_word(rule); good && *rest;) {
        const char *word = rest;
        rest = cut_word(rest);
        good = add_input(compilation, known, word);
    }
    free(rule);
    return good;
}

static const char *object_path(Compilation *compilation, size_t source) {
    return region_format(compilation->region, "%s/%zu.o", compilation->folder, source);
}

static void add_each(Compilation *compilation, Command *command, const char *option,
                     OrrLines values) {
    for (size_t i = 0; i < values.count; i++)
        add(command, region_format(compilation->region, "%s%s", option, values.items[i].text));
}

static bool compile(Compilation *compilation, Map *known, size_t source) {
    Region *region = compilation->region;
    const char *rule = region_format(region, "%s/rule", compilation->folder);
    Command command = {0};
    add(&command, compilation->compiler);
    for (const char *const *option = compiler_options; *option; option++) add(&command, *option);
    add(&command, region_format(region, "-D" EXPORTED_TYPES "=" EXPORTED_TYPES "%zu", source));
    add(&command, region_format(region, "-I%s", compilation->folder));
    add_each(compilation, &command, "-I", compilation->recipe->include_folders);
    const char *path = compilation->recipe->sources.items[source].text;
    const char *const rest[] = {
        "-MD", "-MT", "model", "-MF", rule, "-c", path, "-o", object_path(compilation, source)};
    for (size_t i = 0; i < COUNT_OF(rest); i++) add(&command, rest[i]);
    char *output = run(compilation, &command);
    bool compiled = output != NULL;
    free(output);
    return compiled && add_included_files(compilation, known, rule);
}

static bool link_objects(Compilation *compilation, Map *known) {
    const Recipe *recipe = compilation->recipe;
    compilation->library = region_format(compilation->region, "%s/model.so", compilation->folder);
    Command command = {0};
    const char *const first[] = {compilation->compiler, "-shared", "-Wl,-Bsymbolic,--trace", "-o",
                                 compilation->library};
    for (size_t i = 0; i < COUNT_OF(first); i++) add(&command, first[i]);
    for (size_t i = 0; i < recipe->sources.count; i++) add(&command, object_path(compilation, i));
    add_each(compilation, &command, "-L", recipe->library_folders);
    for (size_t i = 0; i < recipe->library_folders.count; i++) {
        add(&command, "-Xlinker");
        add(&command,
            region_format(compilation->region, "-rpath=%s", recipe->library_folders.items[i].text));
    }
    add_each(compilation, &command, "-l", recipe->libraries);
    add(&command, "-lm");

    /* --trace prints the path of each file that the linker opens. */
    char *output = run(compilation, &command);
    bool good = output != NULL;
    for (char *rest = output; good && rest;)
        good = add_input(compilation, known, strsep(&rest, "\n"));
    free(output);
    return good;
}

static bool write_headers(Compilation *compilation) {
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/orrery", compilation->folder);
    if (mkdir(path, 0700) != 0) return fail_cache(compilation, path);
    for (const EmbeddedHeader *header = embedded_headers; header->name; header++) {
        snprintf(path, sizeof path, "%s/orrery/%s", compilation->folder, header->name);
        if (!file_write(path, header->text, strlen(header->text)))
            return fail_cache(compilation, path);
    }
    return true;
}

bool compiler_run(Compilation *compilation) {
    Map known = {0};
    bool good = write_headers(compilation);
    for (size_t i = 0; good && i < compilation->recipe->sources.count; i++)
        good = compile(compilation, &known, i);
    good = good && link_objects(compilation, &known);
    map_free(&known);
    return good;
}
