#include "results/folder.h"

#include "base/fail.h"
#include "base/hash.h"
#include "base/letters.h"
#include "base/phrase.h"
#include "results/database.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#define STAGING_PREFIX ".orrery-incomplete-"
#define COMPLETE_NAME ".orrery-complete"

enum { LONGEST_NAME = 48, ROOM_FOR_NAMES = 128, MOST_ATTEMPTS = 100000, SECONDS_TO_LOCK = 600 };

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
    char database[PATH_MAX];
    if (!join(database, folder->path, file_names[FILE_DATABASE]))
        return fail_by_errno(folder, error);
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

static int open_folder(int parent, const char *name, int flags) {
    return openat(parent, name, O_RDONLY | O_DIRECTORY | O_CLOEXEC | flags);
}

/* A lock on a folder is not seen from another machine, so each looks only after its own. */
static Phrase own_staging_prefix(void) {
    char host[HOST_NAME_MAX + 1] = "";
    gethostname(host, HOST_NAME_MAX);
    return phrase_format(STAGING_PREFIX "%08x-", (unsigned)hash_text(host));
}

/* A log of input from outside cannot be made again, and a new folder without files may be one that
 * its run is about to lock. */
static void remove_if_orphaned(int parent, const char *name) {
    int staging = open_folder(parent, name, O_NOFOLLOW);
    if (staging < 0) return;
    struct stat status;
    bool used = faccessat(staging, file_names[FILE_DATABASE], F_OK, 0) == 0 ||
                (fstat(staging, &status) == 0 && status.st_mtime < time(NULL) - SECONDS_TO_LOCK);
    if (used && flock(staging, LOCK_EX | LOCK_NB) == 0 &&
        faccessat(staging, file_names[FILE_INPUTS], F_OK, 0) != 0) {
        /* Its run may have ended well since it was opened, so each path starts from the name. */
        for (int file = 0; file < FILE_COUNT; file++) {
            char path[PATH_MAX];
            if (join(path, name, file_names[file]) && unlinkat(parent, path, 0) != 0)
                unlinkat(parent, path, AT_REMOVEDIR);
        }
        unlinkat(parent, name, AT_REMOVEDIR);
    }
    close(staging);
}

static void remove_orphans(const char *parent, const char *prefix) {
    DIR *entries = opendir(parent);
    if (!entries) return;
    for (const struct dirent *entry; (entry = readdir(entries));)
        if (strncmp(entry->d_name, prefix, strlen(prefix)) == 0)
            remove_if_orphaned(dirfd(entries), entry->d_name);
    closedir(entries);
}

static bool move_file_up(int complete, int target, const char *name) {
    struct stat status;
    if (fstatat(complete, name, &status, AT_SYMLINK_NOFOLLOW) != 0) return errno == ENOENT;
    if (!S_ISDIR(status.st_mode)) return renameat(complete, name, target, name) == 0;
    return (unlinkat(target, name, 0) == 0 || errno == ENOENT) &&
           unlinkat(complete, name, AT_REMOVEDIR) == 0;
}

/* Takes up where a killed run left off, if one did. The caller has locked `target`. */
static bool move_files_up(int target) {
    int complete = open_folder(target, COMPLETE_NAME, O_NOFOLLOW);
    if (complete < 0) return errno == ENOENT;
    bool moved = true;
    for (int file = 0; moved && file < FILE_COUNT; file++)
        moved = move_file_up(complete, target, file_names[file]);
    close(complete);
    return moved && unlinkat(target, COMPLETE_NAME, AT_REMOVEDIR) == 0;
}

static bool finish_earlier_move(const Folder *folder) {
    int target = open_folder(AT_FDCWD, folder->path, 0);
    if (target < 0) return false;
    flock(target, LOCK_EX);
    bool moved = move_files_up(target);
    close(target);
    return moved;
}

/* Not mkdtemp: the folder keeps its permissions, which must be those of any new one. */
static bool make_staging(Folder *folder, const char *parent) {
    char absolute[PATH_MAX];
    char staging[PATH_MAX];
    if (!realpath(parent, absolute)) return false;
    Phrase prefix = own_staging_prefix();
    remove_orphans(absolute, prefix.text);
    for (int attempt = 0; attempt < MOST_ATTEMPTS; attempt++) {
        Phrase name = phrase_format("%s%d-%d", prefix.text, getpid(), attempt);
        if (!join(staging, absolute, name.text)) return false;
        for (int file = 0; file < FILE_COUNT; file++) {
            if (!join(folder->files[file], staging, file_names[file])) return false;
        }
        if (mkdir(staging, 0777) == 0) {
            memcpy(folder->staging, staging, PATH_MAX);
            folder->lock = open_folder(AT_FDCWD, staging, 0);
            flock(folder->lock, LOCK_SH);
            return folder->lock >= 0;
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
        if (!finish_earlier_move(folder)) return fail_by_errno(folder, error);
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

/* Where only the earlier results have a file, an empty folder of its name says that it goes. */
static bool mark_removals(const Folder *folder, int target) {
    for (int file = 0; file < FILE_COUNT; file++) {
        if (faccessat(target, file_names[file], F_OK, AT_SYMLINK_NOFOLLOW) != 0) continue;
        if (mkdir(folder->files[file], 0777) != 0 && errno != EEXIST) return false;
    }
    return true;
}

/* The renaming decides: before it the earlier results stand, and after it the new ones will. */
static bool move_into_existing(Folder *folder, OrrError *error) {
    int target = open_folder(AT_FDCWD, folder->path, 0);
    if (target < 0) return fail_by_errno(folder, error);
    flock(target, LOCK_EX);

    /* Another run may have filled the folder since this one began. */
    bool moved = (move_files_up(target) || fail_by_errno(folder, error)) &&
                 may_fill_existing(folder, error) &&
                 ((mark_removals(folder, target) &&
                   renameat(AT_FDCWD, folder->staging, target, COMPLETE_NAME) == 0 &&
                   move_files_up(target)) ||
                  fail_by_errno(folder, error));
    close(target);
    return moved;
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
    bool moved = folder->existed ? move_into_existing(folder, error)
                                 : rename_staging(folder) || fail_by_errno(folder, error);
    if (!moved) return false;
    close(folder->lock);
    folder->staging[0] = '\0';
    return true;
}

void folder_abandon(const Folder *folder) {
    if (!folder->staging[0]) return;
    for (int file = 0; file < FILE_COUNT; file++)
        if (unlink(folder->files[file]) != 0) rmdir(folder->files[file]);
    rmdir(folder->staging);
}

void folder_end(Folder *folder) {
    folder_abandon(folder);
    if (folder->staging[0]) close(folder->lock);
}
