#include "base/paths.h"

#include "base/letters.h"

#include <dirent.h>
#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

typedef enum Likeness { UNLIKE, ALIKE_BUT_FOR_CASE, ALIKE_ONCE_COMPOSED } Likeness;

static bool exists(const char *path) { return access(path, F_OK) == 0 || errno != ENOENT; }

static Likeness compare_names(Region *scratch, const char *first, const char *second) {
    const char *one = copy_composed(scratch, first, strlen(first));
    const char *other = copy_composed(scratch, second, strlen(second));
    if (!one || !other) return UNLIKE;
    if (strcmp(one, other) == 0) return ALIKE_ONCE_COMPOSED;
    while (*one && *other)
        if (next_in_lower_case(&one) != next_in_lower_case(&other)) return UNLIKE;
    return *one || *other ? UNLIKE : ALIKE_BUT_FOR_CASE;
}

/* Writes the name over `found` from `end` on. Before that, it holds a folder and a slash. */
static bool find_alike(char found[PATH_MAX], size_t end, const char *name) {
    found[end] = 0;
    DIR *folder = opendir(end ? found : ".");
    if (!folder) return false;
    Region scratch = {0};
    Likeness best = UNLIKE;
    bool alone = false;
    for (const struct dirent *entry; (entry = readdir(folder));) {
        Likeness likeness = compare_names(&scratch, entry->d_name, name);
        if (likeness == best) alone = false;
        if (likeness <= best) continue;
        best = likeness;
        alone = true;
        snprintf(found + end, PATH_MAX - end, "%s", entry->d_name);
    }
    region_free(&scratch);
    closedir(folder);
    return alone;
}

static const char *path_on_disk(Region *region, const char *path) {
    if (!path || exists(path)) return path;
    char *rest = region_format(region, "%s", path);
    if (!rest) return NULL;
    char found[PATH_MAX];
    size_t end = 0;
    while (rest) {
        const char *name = strsep(&rest, "/\\");
        if (strlen(name) > NAME_MAX || end + NAME_MAX + 2 > PATH_MAX) return path;
        memcpy(found + end, name, strlen(name) + 1);
        if (*name && !exists(found) && !find_alike(found, end, name)) return path;
        end = strlen(found);
        if (rest) memcpy(found + end++, "/", 2);
    }
    return region_format(region, "%s", found);
}

static const char *find_in_folder_of(Region *region, const char *file, const char *name) {
    const char *slash = file && *name != '/' ? strrchr(file, '/') : NULL;
    return path_on_disk(region, region_format(region, "%.*s%s", slash ? (int)(slash + 1 - file) : 0,
                                              slash ? file : "", name));
}

const char *path_beside(Region *region, const char *file, const char *name) {
    const char *path = find_in_folder_of(region, file, name);
    char real[PATH_MAX];
    if (!path || !file || exists(path) || !realpath(file, real)) return path;
    const char *other = find_in_folder_of(region, real, name);
    return !other || exists(other) ? other : path;
}

const char *path_problem(const char *path) {
    int cause = errno;
    if (cause == ENODATA) return "it is a pipe that nothing writes to";
    if (cause != ENOENT) return strerrordesc_np(cause);
    if (strstr(path, "://")) return "a URL is never fetched";
    if (strstr(path, ":\\") || strstr(path, ":/") || strstr(path, "\\\\"))
        return "the drives and shares of Windows do not exist here";
    if (strpbrk(path, "\a\b\t\n\v\f\r\033"))
        return "between double quotes a backslash begins an escape, so write / in its place";
    if (*path == '~' || strstr(path, "/~/")) return "only a shell knows what ~ stands for";
    return strerrordesc_np(cause);
}

bool path_fail(OrrError *error, const char *path) {
    return orr_error_set(error, ORR_ERROR_INPUT, (OrrPlace){path}, "cannot read it: %s",
                         path_problem(path));
}
