/* The layers of the source tree: a folder includes only folders that come before it. */
#include "testing.h"

#include "base/array.h"

#include <fts.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

static const char *const layers[] = {"base",    "kernel", "sync",   "geo",      "net",
                                     "dis",     "hla",    "models", "scenario", "study",
                                     "results", "link",   "live",   "cli"};

static bool starts_with(const char *text, const char *start) {
    return strncmp(text, start, strlen(start)) == 0;
}

/* Of a path under src/; -1 if it is in none. */
static int layer_of(const char *path) {
    size_t length = strcspn(path, "/");
    for (size_t i = 0; path[length] && i < COUNT_OF(layers); i++) {
        if (strlen(layers[i]) == length && starts_with(path, layers[i])) return (int)i;
    }
    return -1;
}

/* The layer that implements a public header; -1 for those that every layer may use. */
static int layer_of_public(const char *header) {
    static const struct {
        const char *header;
        const char *folder;
    } homes[] = {
        {"orrery/run.h", "kernel/"}, /* the kernel fills in its results */
        {"orrery/builtin.h", "models/"},    {"orrery/flow.h", "models/"},
        {"orrery/scenario.h", "scenario/"}, {"orrery/study.h", "study/"},
        {"orrery/results.h", "results/"},
    };
    for (size_t i = 0; i < COUNT_OF(homes); i++) {
        if (strcmp(header, homes[i].header) == 0) return layer_of(homes[i].folder);
    }
    return -1;
}

/* `file` is relative to the repository, and `header` is as the #include writes it. */
static bool may_include(const char *file, const char *header) {
    if (strstr(header, "..")) return false;
    int theirs = layer_of(header);
    if (!starts_with(file, "src/")) return theirs < 0;

    const char *path = file + strlen("src/");
    int ours = layer_of(path);
    if (ours < 0 || layer_of_public(header) > ours) return false;
    if (!starts_with(path, "models/") || theirs < 0) return theirs <= ours;

    /* Like a user's own, a built-in library has the public headers and those of its own tree. */
    size_t library = strlen("models/") + strcspn(path + strlen("models/"), "/") + 1;
    return strncmp(path, header, library) == 0;
}

static void the_rule_tells_right_from_wrong(void **state) {
    (void)state;
    assert_true(may_include("src/sync/loop.c", "kernel/model.h"));
    assert_true(may_include("src/kernel/build/fields.c", "kernel/model.h"));
    assert_true(may_include("src/study/study.c", "orrery/scenario.h"));
    assert_true(may_include("src/models/flow/queue.c", "models/flow/part.h"));
    assert_true(may_include("src/models/flow/queue.c", "orrery/orrery.h"));
    assert_true(may_include("src/models/flow/shop/crew.c", "models/flow/machine/cell.h"));
    assert_true(may_include("src/base/map.c", "sys/stat.h"));
    assert_false(may_include("src/kernel/event.c", "sync/engine.h"));
    assert_false(may_include("src/kernel/event.c", "../sync/engine.h"));
    assert_false(may_include("src/scenario/load.c", "orrery/study.h"));
    assert_false(may_include("src/models/flow/queue.c", "base/array.h"));
    assert_false(may_include("src/models/flow/queue.c", "models/dynamics/ode.h"));
    assert_false(may_include("src/unlisted/file.c", "stdio.h"));
    assert_false(may_include("include/orrery/model.h", "kernel/model.h"));
}

static int count_faults(const char *path, int *includes) {
    FILE *file = fopen(path, "r");
    assert_non_null(file);
    int faults = 0;
    char line[1024];
    for (int number = 1; fgets(line, sizeof line, file); number++) {
        char header[256];
        if (sscanf(line, " # include %*[<\"]%255[^>\"]", header) != 1) continue;
        ++*includes;
        if (may_include(path, header)) continue;
        print_error("%s:%d: must not include %s\n", path, number, header);
        faults++;
    }
    fclose(file);
    return faults;
}

static void every_include_points_to_an_earlier_layer(void **state) {
    (void)state;
    assert_int_equal(chdir(SOURCE_DIR), 0);
    FTS *tree = fts_open((char *[]){"include", "src", NULL}, FTS_PHYSICAL | FTS_NOCHDIR, NULL);
    assert_non_null(tree);
    int includes = 0;
    int faults = 0;
    for (const FTSENT *entry = fts_read(tree); entry; entry = fts_read(tree)) {
        if (entry->fts_info == FTS_F) faults += count_faults(entry->fts_path, &includes);
    }
    fts_close(tree);
    assert_true(includes > 0);
    assert_int_equal(faults, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_rule_tells_right_from_wrong),
        cmocka_unit_test(every_include_points_to_an_earlier_layer),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
