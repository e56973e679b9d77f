/* Users' C files: compiling, caching, and the checks on what they keep and call. */
#include "support.h"

#include "base/array.h"
#include "kernel/model.h"

#include <fcntl.h>
#include <glob.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#define COMPONENTS "components: {p: {type: own}}\n"
#define PLAIN "models: [m.c]\n" COMPONENTS

/* `top` stands on line 2 of m.c and `body` on line 4. The body sets *value when the model is built,
 * which a test sees as the probe's number. */
static void save_model(const char *top, const char *body) {
    put_file("m.c",
             "#include \"m.h\"\n%s\nstatic bool prepare(OrrSetup *setup, double *value) {\n%s\n"
             "return true; }\nstatic const OrrComponentType type = {.name = \"own\", .size = 64,\n"
             ".prepare = ORR_PREPARE(prepare)};\nORR_EXPORT_TYPES(&type);\n",
             top, body);
    put_file("m.h", "#include <orrery/orrery.h>\n#include <orrery/rti.h>\n#include "
                    "<assert.h>\n#include <math.h>\n"
                    "#include <stdio.h>\n#include <stdlib.h>\n#include <time.h>\n");
}

/* `reason` is a part of why rollback is forbidden, or NULL if it must be allowed. */
static void assert_gives(const char *text, double value, const char *reason) {
    OrrScenario *scenario = load(text, NULL);
    OrrModel *model = build(scenario, NULL);
    assert_true(probe_of(model, 0, "p")->number == value);
    if (reason) assert_holds(model->irreversible, reason);
    if (!reason && model->irreversible) fail_msg("%s", model->irreversible);
    orr_model_destroy(model);
    orr_scenario_destroy(scenario);
}

static void run_tool(char *const *arguments) {
    pid_t child = 0;
    int status = -1;
    assert_int_equal(posix_spawnp(&child, arguments[0], NULL, NULL, arguments, environ), 0);
    assert_int_equal(waitpid(child, &status, 0), child);
    assert_int_equal(status, 0);
}

/* A compiler that notes each link in the file `links`, and then runs `afterwards`. */
static void watch_compiler(const char *afterwards) {
    put_file("watched-cc",
             "#!/bin/sh\ncc \"$@\" || exit\n[ \"$1\" = -shared ] || exit 0\n"
             "printf x >>links\n%s\n",
             afterwards);
    put_file("links", "%s", "");
    assert_int_equal(chmod("watched-cc", 0700), 0);
    setenv("ORRERY_CC", "./watched-cc", 1);
}

static int forget_compiler(void **state) {
    (void)state;
    return unsetenv("ORRERY_CC");
}

static long links(void) {
    struct stat status;
    assert_int_equal(stat("links", &status), 0);
    return status.st_size;
}

TEST(the_cache_follows_sources_and_headers) {
    watch_compiler("");
    assert_int_equal(mkdir("first", 0700) || mkdir("second", 0700), 0);
    static const char text[] =
        "models: {sources: m.c, include_folders: [first, second]}\n" COMPONENTS;
    put_file("second/value.h", "#define VALUE 1\n");
    save_model("#include <value.h>", "*value = VALUE;");
    assert_gives(text, 1, NULL);
    save_model("#include <value.h>", "*value = VALUE;");
    assert_gives(text, 1, NULL);
    assert_int_equal(links(), 1);

    /* The earlier version stays loaded, so its name must not be used again. */
    OrrScenario *earlier = load(text, NULL);
    put_file("second/value.h", "#define VALUE 2\n");
    assert_gives(text, 2, NULL);
    orr_scenario_destroy(earlier);
    put_file("first/value.h", "#define VALUE 3\n");
    assert_gives(text, 3, NULL);
    save_model("#include <value.h>", "*value =-VALUE;");
    assert_gives(text, -3, NULL);
    assert_int_equal(links(), 4);
}

TEST(a_header_saved_during_the_compilation_is_not_missed) {
    watch_compiler("grep -q 2 late.h || echo '#define VALUE 2' >late.h");
    put_file("late.h", "#define VALUE 1\n");
    save_model("#include \"late.h\"", "*value = VALUE;");
    assert_gives(PLAIN, 2, NULL);
}

TEST(processes_that_start_together_compile_once) {
    watch_compiler("");
    save_model("", "*value = 5;");
    put_file("s.yaml", PLAIN);
    pid_t children[6];
    for (size_t i = 0; i < COUNT_OF(children); i++) {
        children[i] = fork();
        OrrError error;
        if (children[i] == 0) _exit(orr_scenario_load("s.yaml", NULL, &error) ? 0 : 1);
    }
    for (size_t i = 0; i < COUNT_OF(children); i++) {
        int status = -1;
        assert_int_equal(waitpid(children[i], &status, 0), children[i]);
        assert_int_equal(status, 0);
    }
    assert_gives(NULL, 5, NULL);
    assert_int_equal(links(), 1);
}

TEST(old_entries_and_work_folders_are_removed) {
    static const char old[] = "cache/orrery/models-1/old.so";
    put_file(old, "x");
    assert_int_equal(utimensat(AT_FDCWD, old, (struct timespec[]){{1, 0}, {1, 0}}, 0), 0);
    save_model("", "*value = ;");
    assert_refused(PLAIN, NULL, "m.c:4:10:", "expected expression");
    assert_int_not_equal(access(old, F_OK), 0);
    glob_t found;
    assert_int_equal(glob("cache/orrery/models-1/work-*", 0, NULL, &found), GLOB_NOMATCH);
}

TEST(several_files_share_functions_and_each_exports_types) {
    put_file("other.c", "#include <orrery/orrery.h>\ndouble send(void) { return 8; }\n"
                        "static const OrrComponentType type = {.name = \"other\", .size = 8};\n"
                        "ORR_EXPORT_TYPES(&type);\n");
    save_model("double send(void);", "*value = send();");
    assert_gives("models: [m.c, other.c]\ncomponents: {p: {type: own}, q: {type: other}}", 8, NULL);
}

static void make_archive(int value) {
    put_file("lib/part.c", "double part(void) { return %d; }\n", value);
    run_tool((char *[]){"cc", "-fPIC", "-c", "lib/part.c", "-o", "lib/part.o", NULL});
    run_tool((char *[]){"ar", "rcs", "lib/libpart.a", "lib/part.o", NULL});
}

TEST(libraries_are_linked_and_followed) {
    /* The loader cannot search the tests' own folder, which has a $ in its name. */
    char folder[] = BUILD_DIR "/scenario library,-XXXXXX";
    assert_non_null(mkdtemp(folder));
    assert_int_equal(symlink(folder, "lib"), 0);
#define LINKED "models: {sources: [m.c], library_folders: [lib], libraries: [part]"
    save_model("double part(void);", "*value = part();");
    assert_refused(PLAIN, NULL, "m.c:4:10:", "'part' is used but not defined");
    assert_refused(LINKED "}\n" COMPONENTS, NULL, "s.yaml:1:9:", "cannot find -lpart");
    make_archive(1);
    assert_gives(NULL, 1, NULL);
    make_archive(2);
    assert_gives(NULL, 2, NULL);

    run_tool((char *[]){"cc", "-shared", "lib/part.o", "-o", "lib/libpart.so", NULL});
    assert_gives(NULL, 2, "trusted_calls");
    assert_gives(LINKED ", trusted_calls: [part]}\n" COMPONENTS, 2, NULL);
    run_tool((char *[]){"rm", "-r", folder, NULL});
}

TEST(nothing_in_a_scenario_becomes_an_option) {
    save_model("", "");
    put_file("-E.c", "\n");
    put_file("@list.c", "\n");
    static const char *const cases[][2] = {
        {"[-O0]", "cannot open '-O0'"},
        {"[-E.c]", "for an option"},
        {"['@list.c']", "for an option"},
        {"[m.h]", "not a C file"},
        {"[cache]", "not a file"},
        {"[m.c, ./m.c]", "listed twice"},
        {"[[m.c]]", "takes text"},
        {"{libraries: [m]}", "no C files"},
        {"{sources: [m.c], flags: [-O0]}", "'flags'"},
        {"{sources: [m.c], libraries: [-static]}", "not a library's name"},
        {"{sources: [m.c], libraries: [m -static]}", "not a library's name"},
        {"{sources: [m.c], include_folders: [m.c]}", "not a folder"},
        {"{sources: [m.c], library_folders: [.]}", "without ':' or '$'"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        put_file("s.yaml", "models: %s\n" COMPONENTS, cases[i][0]);
        assert_refused(NULL, NULL, "s.yaml:1:", cases[i][1]);
    }
}

static void assert_each_refused(const char *const (*cases)[4], size_t count) {
    for (size_t i = 0; i < count; i++) {
        save_model(cases[i][0], cases[i][1]);
        assert_refused(PLAIN, NULL, cases[i][2], cases[i][3]);
    }
}

TEST(compile_errors_point_into_the_users_file) {
    static const char *const cases[][4] = {
        {"#include \"absent.h\"", "", "m.c:2:10:", "include_folders"},
        {"", "orr_nwo(0);", "m.c:4:1:", "implicit declaration"},
        {"", "orr_now(value);", "m.c:4:9:", "incompatible pointer"},
        {"typedef struct { int n; } S; const OrrField f = {ORR_FIELD(S, n)};", "",
         "m.c:2:", "int64_t"},
        {"void f(OrrContext *sim) { ORR_BEGIN(sim); int n = 1;\nORR_WAIT(sim, n); ORR_END(sim); }",
         "", "m.c:2:47:", "the local 'n' loses its value at the wait or label on line 3"},
    };
    assert_each_refused(cases, COUNT_OF(cases));
}

TEST(writable_variables_are_refused_by_name) {
    static const char *const cases[][4] = {
        {"/* total */ int total;", "", "m.c:2:17:", "'total' is a writable global"},
        {"static double last = 1;", "*value = last++;", "m.c:2:15:", "component's struct"},
        {"struct S { int calls; };", "static int calls; *value = ++calls;", "m.c:4:12:", "'calls'"},
        {"_Thread_local int mine;", "", "m.c:2:19:", "'mine' is a writable thread-local"},
        {"double *const p = (double[]){1, 2};", "", "s.yaml:1:9:", "m.c has a writable compound"},
    };
    assert_each_refused(cases, COUNT_OF(cases));
}

TEST(hidden_state_is_refused_by_name) {
    static const char *const cases[][4] = {
        {"", "*value = rand();", "m.c:4:10: 'rand'", "orr_stream"},
        {"", "*value = drand48();", "m.c:4:10: 'drand48'", "orr_stream"},
        {"", "*value = time(NULL);", "m.c:4:10: 'time'", "orr_now"},
        {"", "*value = !strtok((char *)value, \" \");", "m.c:4:11: 'strtok'", "_r"},
    };
    assert_each_refused(cases, COUNT_OF(cases));
}

TEST(calls_that_cannot_be_undone_forbid_rollback) {
    static const char *const cases[][2] = {
        {"if (*value) printf(\"hello\\n\");", "m.c:4 calls 'printf', which writes output"},
        {"if (*value) *(void **)value = malloc(8);", "use orr_allocate"},
        {"if (*value) remove(\"\");", "calls 'remove'"},
        {"if (*value) orr_rti_stop(NULL);", "calls 'orr_rti_stop'"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        save_model("", cases[i][0]);
        assert_gives(PLAIN, 0, cases[i][1]);
    }
}

TEST(constants_and_harmless_calls_allow_rollback) {
    save_model("const char *const names[] = {\"a\", \"b\"}; const double table[] = {1, 2};",
               "char text[32]; struct timespec now; clock_gettime(CLOCK_MONOTONIC, &now);"
               "assert(*value == 0); int power;"
               "snprintf(text, sizeof text, \"%g\", exp(*value) + frexp(*value, &power));"
               "sscanf(text, \"%lf\", value); *value += (double)strlen(names[(int)*value]);");
    assert_gives(PLAIN, 2, NULL);
}

TEST(exports_are_checked) {
    put_file("m.c", "const int nothing = 0;\n");
    assert_refused(PLAIN, NULL, "s.yaml:1:9:", "ORR_EXPORT_TYPES");
    static const char *const cases[][2] = {{"\"queue\"", "one already"},
                                           {"NULL", "without a name"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        put_file("m.c",
                 "#include <orrery/orrery.h>\nORR_EXPORT_TYPES(&(const OrrComponentType){%s});\n",
                 cases[i][0]);
        assert_refused(PLAIN, NULL, "s.yaml:1:10:", cases[i][1]);
    }
}

TEST(a_missing_compiler_is_named) {
    setenv("ORRERY_CC", "no-such-compiler", 1);
    assert_refused(PLAIN, NULL, "s.yaml:1:9:", "no C compiler 'no-such-compiler'");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_teardown(the_cache_follows_sources_and_headers, forget_compiler),
        cmocka_unit_test_teardown(a_header_saved_during_the_compilation_is_not_missed,
                                  forget_compiler),
        cmocka_unit_test_teardown(processes_that_start_together_compile_once, forget_compiler),
        cmocka_unit_test(old_entries_and_work_folders_are_removed),
        cmocka_unit_test(several_files_share_functions_and_each_exports_types),
        cmocka_unit_test(libraries_are_linked_and_followed),
        cmocka_unit_test(nothing_in_a_scenario_becomes_an_option),
        cmocka_unit_test(compile_errors_point_into_the_users_file),
        cmocka_unit_test(writable_variables_are_refused_by_name),
        cmocka_unit_test(hidden_state_is_refused_by_name),
        cmocka_unit_test(calls_that_cannot_be_undone_forbid_rollback),
        cmocka_unit_test(constants_and_harmless_calls_allow_rollback),
        cmocka_unit_test(exports_are_checked),
        cmocka_unit_test_teardown(a_missing_compiler_is_named, forget_compiler),
    };
    return cmocka_run_group_tests(tests, enter_folder, leave_new_folder);
}
