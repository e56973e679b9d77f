#include "results/folder.h"

#include "base/fail.h"
#include "base/letters.h"
#include "results/database.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#define STAGING_PREFIX ".orrery-incomplete-"

enum { LONGEST_NAME = 48, ROOM_FOR_NAMES = 128, MOST_ATTEMPTS = 100000 };

static const char *const file_names[FILE_COUNT] = {
    "metrics.csv",  "comparison.csv", "orders.csv",     "series.csv",  "output.txt",
    "inputs.jsonl", "routes.geojson", "tracks.geojson", "report.html", "results.sqlite"};

bool folder_fail(const Folder *folder, const char *reason, OrrError *error) {
    orr_error_set(error, ORR_ERROR_SYSTEM, (OrrPlace){.file = folder->path},
                  "cannot write the results: %s; use --out to name a folder that can take them",
                  reason);
    return false;
}

static bool fail_by_errno(const Folder *folder, OrrError *error) {
    return folder_fail(folder, strerror(errno), error);
}

static bool join(char path[PATH_MAX], const char *parent, const char *name) {
    if (snprintf(path, PATH_MAX, "%s/%s", parent, name) < PATH_MAX) return true;
    errno = ENAMETOOLONG;
    return false;
}

static void choose_default_path(Folder *folder, const char *name) {
    char plain[LONGEST_NAME + 1] = "";
    size_t length = 0;
    for (; name && *name && length < LONGEST_NAME; name++) {
        char letter = (char)fold_case(*name);
        if ((letter >= 'a' && letter <= 'z') || is_digit(letter)) {
            plain[length++] = letter;
        } else if (length > 0 && plain[length - 1] != '-') {
            plain[length++] = '-';
        }
    }
    time_t now = time(NULL);
    struct tm local;
    char stamp[32];
    strftime(stamp, sizeof stamp, "%Y%m%d-%H%M%S", localtime_r(&now, &local));
    bool separate = length > 0 && plain[length - 1] != '-';
    snprintf(folder->path, PATH_MAX, "results/%s%s%s", plain, separate ? "-" : "", stamp);
    folder->named_here = true;
}

static bool take_path(Folder *folder, const char *path, OrrError *error) {
    size_t length = strlen(path);
    if (length == 0 || length >= PATH_MAX - ROOM_FOR_NAMES) {
        return FAIL_INPUT(error, (OrrPlace){0}, "the results folder's name is %s; give another",
                          length ? "too long" : "empty");
    }
    while (length > 1 && path[length - 1] == '/') length--;
    memcpy(folder->path, path, length);
    struct stat status;
    if (lstat(folder->path, &status) != 0) return errno == ENOENT || fail_by_errno(folder, error);
    folder->existed = stat(folder->path, &status) == 0 && S_ISDIR(status.st_mode);
    if (folder->existed) return true;
    return FAIL_INPUT(error, (OrrPlace){.file = path},
                      "this is not a folder; name a folder for the results");
}

/* The first of the results' names that the folder has already, or NULL. */
static const char *find_taken_name(const Folder *folder) {
    for (int file = 0; file < FILE_COUNT; file++) {
        char path[PATH_MAX];
        struct stat status;
        if (join(path, folder->path, file_names[file]) && lstat(path, &status) == 0) {
            return file_names[file];
        }
    }
    return NULL;
}

static bool may_fill_existing(const Folder *folder, OrrError *error) {
    const char *taken = find_taken_name(folder);
    if (!taken) return true;
    char absolute[PATH_MAX];
    char database[PATH_MAX];
    if (!realpath(folder->path, absolute) || !join(database, absolute, file_names[FILE_DATABASE])) {
        return fail_by_errno(folder, error);
    }
    OrrPlace place = {.file = folder->path};
    if (!database_holds_results(database)) {
        return FAIL_INPUT(error, place,
                          "this folder has a file %s that is not part of earlier results, so it is "
                          "left alone; name another folder",
                          taken);
    }
    if (folder->replace) return true;
    return FAIL_INPUT(error, place,
                      "this folder already holds results; name another, or add --replace");
}

/* Leaves the folder that will hold the path's last part in `parent`. */
static bool make_parents(const char *path, char parent[PATH_MAX]) {
    memcpy(parent, ".", sizeof ".");
    for (const char *slash = strchr(path, '/'); slash; slash = strchr(slash + 1, '/')) {
        snprintf(parent, PATH_MAX, "%.*s", (int)(slash - path + 1), path);
        if (mkdir(parent, 0777) != 0 && errno != EEXIST) return false;
    }
    return true;
}

/* Not mkdtemp: the folder keeps its permissions, which must be those of any new one. */
static bool make_staging(Folder *folder, const char *parent) {
    char absolute[PATH_MAX];
    char staging[PATH_MAX];
    if (!realpath(parent, absolute)) return false;
    for (int attempt = 0; attempt < MOST_ATTEMPTS; attempt++) {
        char name[64];
        snprintf(name, sizeof name, STAGING_PREFIX "%d-%d", getpid(), attempt);
        if (!join(staging, absolute, name)) return false;
        for (int file = 0; file < FILE_COUNT; file++) {
            if (!join(folder->files[file], staging, file_names[file])) return false;
        }
        if (mkdir(staging, 0777) == 0) {
            memcpy(folder->staging, staging, PATH_MAX);
            return true;
        }
        if (errno != EEXIST) return false;
    }
    return false;
}

bool folder_begin(Folder *folder, const OrrResultsOptions *options, OrrError *error) {
    folder->replace = options->replace;
    if (!options->path) {
        choose_default_path(folder, options->name);
    } else if (!take_path(folder, options->path, error)) {
        return false;
    }
    if (folder->existed) {
        if (!may_fill_existing(folder, error)) return false;
        return make_staging(folder, folder->path) || fail_by_errno(folder, error);
    }
    char parent[PATH_MAX];
    if (make_parents(folder->path, parent) && make_staging(folder, parent)) return true;
    return fail_by_errno(folder, error);
}

/* Some file systems only say that they are full now. */
static bool flush_files(const Folder *folder) {
    for (int file = 0; file < FILE_COUNT; file++) {
        int descriptor = open(folder->files[file], O_RDONLY | O_CLOEXEC);
        if (descriptor < 0 && errno == ENOENT) continue;
        if (descriptor < 0) return false;
        int failure = fdatasync(descriptor) == 0 ? 0 : errno;
        close(descriptor);
        errno = failure;
        if (failure) return false;
    }
    return true;
}

static bool move_files_up(const Folder *folder) {
    for (int file = 0; file < FILE_COUNT; file++) {
        char target[PATH_MAX];
        if (!join(target, folder->path, file_names[file])) return false;
        if (rename(folder->files[file], target) == 0) continue;
        if (errno != ENOENT || file == FILE_DATABASE) return false;

        /* These results have no such file, so that of the earlier ones goes. */
        if (unlink(target) != 0 && errno != ENOENT) return false;
    }
    rmdir(folder->staging);
    return true;
}

/* rename refuses a folder that has anything in it, so a run that came first is safe. */
static bool rename_staging(Folder *folder) {
    size_t length = strlen(folder->path);
    for (int attempt = 2; rename(folder->staging, folder->path) != 0; attempt++) {
        bool taken = errno == ENOTEMPTY || errno == EEXIST;
        if (!taken || !folder->named_here || attempt == MOST_ATTEMPTS) return false;
        snprintf(folder->path + length, PATH_MAX - length, "-%d", attempt);
    }
    return true;
}

bool folder_commit(Folder *folder, OrrError *error) {
    if (!flush_files(folder)) return fail_by_errno(folder, error);

    /* Another run may have filled the folder since this one began. */
    if (folder->existed && !may_fill_existing(folder, error)) return false;
    bool moved = folder->existed ? move_files_up(folder) : rename_staging(folder);
    if (!moved) return fail_by_errno(folder, error);
    folder->staging[0] = '\0';
    return true;
}

void folder_abandon(const Folder *folder) {
    if (!folder->staging[0]) return;
    for (int file = 0; file < FILE_COUNT; file++) unlink(folder->files[file]);
    rmdir(folder->staging);
}
