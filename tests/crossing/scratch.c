#include "split.h"

#include "base/file.h"

#include <ftw.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

int enter_scratch(void **state) {
    char *folder = strdup(BUILD_DIR "/crossing-XXXXXX");
    *state = folder;
    return folder && mkdtemp(folder) ? chdir(folder) : -1;
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place) {
    (void)status, (void)kind, (void)place;
    return remove(path);
}

int leave_scratch(void **state) {
    int failed = chdir(BUILD_DIR) || nftw(*state, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
    free(*state);
    return failed;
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

void copy_files(const char *from, const char *to, const char *const *names) {
    for (; *names; names++) {
        char path[PATH_MAX];
        snprintf(path, sizeof path, "%s/%s", from, *names);
        char *text = file_read(path, &(size_t){0});
        assert_non_null(text);
        snprintf(path, sizeof path, "%s/%s", to, *names);
        put_file(path, "%s", text);
        free(text);
    }
}

void assert_says(const char *text, const char *words) {
    if (!strstr(text, words)) fail_msg("expected \"%s\" in: %s", words, text);
}
