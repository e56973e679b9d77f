#include "testing.h"

#include <ftw.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

void assert_holds(const char *text, const char *words) {
    if (!text || !strstr(text, words))
        fail_msg("'%s' is not in:\n%.4000s", words, text ? text : "");
}

const char *put_file(const char *path, const char *format, ...) {
    char folder[PATH_MAX];
    snprintf(folder, sizeof folder, "%.*s", (int)strcspn(path, "/"), path);
    if (strchr(path, '/')) mkdir(folder, 0777);
    FILE *file = fopen(path, "we");
    assert_non_null(file);
    va_list arguments;
    va_start(arguments, format);
    vfprintf(file, format, arguments);
    va_end(arguments);
    assert_int_equal(fclose(file), 0);
    return path;
}

int enter_new_folder(void **state, const char *name) {
    char *folder = NULL;
    if (asprintf(&folder, "%s/%s-XXXXXX", BUILD_DIR, name) < 0) return -1;
    *state = folder;
    return !mkdtemp(folder) || chdir(folder);
}

int leave_new_folder(void **state) {
    int result = chdir("/") || remove_tree(*state);
    free(*state);
    return result;
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *walk) {
    (void)status, (void)kind, (void)walk;
    return remove(path);
}

int remove_tree(const char *path) { return nftw(path, remove_entry, 8, FTW_DEPTH | FTW_PHYS); }
