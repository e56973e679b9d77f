#include "split.h"

#include "base/file.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

int enter_scratch(void **state) { return enter_new_folder(state, "crossing"); }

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
