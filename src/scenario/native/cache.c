#include "scenario/native/cache.h"

#include "base/fail.h"
#include "base/hash.h"
#include "scenario/native/compiler.h"
#include "scenario/native/headers.h"
#include "scenario/source.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

enum { MAX_ATTEMPTS = 3, KEPT_SECONDS = 30 * 24 * 3600, LARGEST_HASHED = 256 * 1024 };

typedef struct Cache {
    Compilation compilation;
    const char *folder;
    uint64_t recipe_hash;
    const char *list_path;
    char library[PATH_MAX];
} Cache;

static uint64_t mix_text(uint64_t hash, const char *text) {
    return hash_pair(hash, hash_text(text ? text : ""));
}

/* A large file, such as a library or the compiler, is told by its size and time. */
static uint64_t mix_file(uint64_t hash, const char *path) {
    hash = mix_text(hash, path);
    struct stat status;
    if (stat(path, &status) != 0) return hash;
    size_t size = 0;
    char *bytes = status.st_size <= LARGEST_HASHED ? file_read(path, &size) : NULL;
    if (!bytes) {
        hash = hash_pair(hash, (uint64_t)status.st_size);
        hash = hash_pair(hash, (uint64_t)status.st_mtim.tv_sec);
        return hash_pair(hash, (uint64_t)status.st_mtim.tv_nsec);
    }
    hash = hash_pair(hash, XXH3_64bits(bytes, size));
    free(bytes);
    return hash;
}

/* A new header or library may hide one that was found further along the search path. */
static uint64_t mix_searched_folder(uint64_t hash, const char *path, size_t length) {
    char name[PATH_MAX];
    snprintf(name, sizeof name, "%.*s/", (int)length, path);
    DIR *folder = opendir(name);
    if (!folder) return hash;
    uint64_t sum = 0;
    for (const struct dirent *entry = readdir(folder); entry; entry = readdir(folder)) {
        const char *dot = strrchr(entry->d_name, '.');
        if (dot && (strcmp(dot, ".h") == 0 || strcmp(dot, ".a") == 0 || strcmp(dot, ".so") == 0))
            sum += hash_text(entry->d_name);
    }
    closedir(folder);
    return hash_pair(hash, sum);
}

static uint64_t mix_folders(uint64_t hash, OrrLines folders) {
    for (size_t i = 0; i < folders.count; i++) {
        const char *path = folders.items[i].text;
        hash = mix_searched_folder(mix_text(hash, path), path, strlen(path));
    }
    return hash_pair(hash, folders.count);
}

static uint64_t hash_recipe(const Recipe *recipe, const char *compiler) {
    static const char *const variables[] = {"CPATH", "C_INCLUDE_PATH", "LIBRARY_PATH",
                                            "COMPILER_PATH", "GCC_EXEC_PREFIX"};
    uint64_t hash = mix_file(hash_text(ORRERY_VERSION), compiler);
    for (size_t i = 0; i < COUNT_OF(variables); i++) hash = mix_text(hash, getenv(variables[i]));
    for (const char *const *option = compiler_options; *option; option++)
        hash = mix_text(hash, *option);
    for (const EmbeddedHeader *header = embedded_headers; header->name; header++)
        hash = mix_text(hash, header->text);
    for (size_t i = 0; i < recipe->sources.count; i++) {
        const char *path = recipe->sources.items[i].text;
        hash = mix_searched_folder(mix_file(hash, path), path, (size_t)(strrchr(path, '/') - path));
    }
    for (size_t i = 0; i < recipe->libraries.count; i++)
        hash = mix_text(hash, recipe->libraries.items[i].text);
    return mix_folders(mix_folders(hash, recipe->include_folders), recipe->library_folders);
}

static void name_library(Cache *cache, uint64_t hash) {
    snprintf(cache->library, sizeof cache->library, "%s/%016" PRIx64 ".so", cache->folder, hash);
}

/* Sets `library` from the inputs as they are now; true if it is there. */
static bool look_up(Cache *cache) {
    size_t size = 0;
    char *list = file_read(cache->list_path, &size);
    if (!list) return false;
    uint64_t hash = cache->recipe_hash;
    for (const char *path = list; path < list + size; path += strlen(path) + 1)
        hash = mix_file(hash, path);
    free(list);
    name_library(cache, hash);
    return access(cache->library, R_OK) == 0;
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *walk) {
    (void)status, (void)kind, (void)walk;
    remove(path);
    return 0;
}

static void remove_tree(const char *path) { nftw(path, remove_entry, 4, FTW_DEPTH | FTW_PHYS); }

static void remove_old_entries(const char *path) {
    DIR *folder = opendir(path);
    if (!folder) return;
    time_t limit = time(NULL) - KEPT_SECONDS;
    for (const struct dirent *entry = readdir(folder); entry; entry = readdir(folder)) {
        char name[PATH_MAX];
        snprintf(name, sizeof name, "%s/%s", path, entry->d_name);
        struct stat status;
        if (*entry->d_name != '.' && lstat(name, &status) == 0 && status.st_mtime < limit)
            remove_tree(name);
    }
    closedir(folder);
}

static bool is_changed_since(const char *path, struct timespec start) {
    struct stat status;
    if (stat(path, &status) != 0) return true;
    struct timespec changed = status.st_ctim;
    /* A time still to come is another machine's clock, not an edit. */
    if (changed.tv_sec > time(NULL) + 1) return false;
    return changed.tv_sec != start.tv_sec ? changed.tv_sec > start.tv_sec
                                          : changed.tv_nsec > start.tv_nsec;
}

static bool write_list(const Compilation *compilation, const char *path) {
    FILE *list = fopen(path, "we");
    if (!list) return false;
    for (size_t i = 0; i < compilation->inputs.count; i++) {
        const char *input = compilation->inputs.items[i];
        fwrite(input, 1, strlen(input) + 1, list);
    }
    bool written = !ferror(list);
    return fclose(list) == 0 && written;
}

/* Keeps nothing if an input was edited meanwhile: the library may hold either version of it. */
static bool compile_and_keep(Cache *cache) {
    Compilation *compilation = &cache->compilation;
    struct timespec start;
    clock_gettime(CLOCK_REALTIME, &start);
    if (!compiler_run(compilation)) return false;
    char list[PATH_MAX];
    snprintf(list, sizeof list, "%s/inputs", compilation->folder);
    if (!write_list(compilation, list) || rename(list, cache->list_path) != 0)
        return fail_cache(compilation, cache->folder);
    uint64_t hash = cache->recipe_hash;
    for (size_t i = 0; i < compilation->inputs.count; i++) {
        hash = mix_file(hash, compilation->inputs.items[i]);
        if (is_changed_since(compilation->inputs.items[i], start)) return true;
    }
    name_library(cache, hash);
    return rename(compilation->library, cache->library) == 0 ||
           fail_cache(compilation, cache->folder);
}

static bool compile_aside(Cache *cache) {
    Compilation *compilation = &cache->compilation;
    char *work = region_format(compilation->region, "%s/work-XXXXXX", cache->folder);
    if (!work) return fail_memory(compilation->error);
    if (!mkdtemp(work)) return fail_cache(compilation, cache->folder);
    compilation->folder = work;
    compilation->inputs.count = 0;
    bool good = compile_and_keep(cache);
    remove_tree(work);
    return good;
}

static bool make_folders(const char *path) {
    char part[PATH_MAX];
    for (const char *slash = path; slash;) {
        slash = strchr(slash + 1, '/');
        snprintf(part, sizeof part, "%s", path);
        if (slash) part[slash - path] = 0;
        if (mkdir(part, 0700) != 0 && errno != EEXIST) return false;
    }
    return true;
}

static bool compile_until_found(Cache *cache) {
    for (int attempt = 0; !look_up(cache); attempt++) {
        if (attempt == MAX_ATTEMPTS) {
            return FAIL_INPUT(cache->compilation.error, cache->compilation.recipe->place,
                              "the C files change while they are compiled; run again when they "
                              "have been saved");
        }
        if (!compile_aside(cache)) return false;
    }
    return true;
}

/* The lock only spares work: of ranks that start together, one compiles and the rest wait. */
static bool fill(Cache *cache) {
    if (!make_folders(cache->folder)) return fail_cache(&cache->compilation, cache->folder);
    remove_old_entries(cache->folder);
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s.lock", cache->list_path);
    int lock = open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0600);
    if (lock < 0) return fail_cache(&cache->compilation, cache->folder);
    flock(lock, LOCK_EX);
    bool good = compile_until_found(cache);
    close(lock);
    return good;
}

static bool locate(Cache *cache) {
    Compilation *compilation = &cache->compilation;
    const char *base = getenv("XDG_CACHE_HOME");
    bool named = base && *base == '/';
    if (!named) base = getenv("HOME");
    if (!base || *base != '/' || strlen(base) > PATH_MAX / 2) {
        errno = ENOENT;
        return fail_cache(compilation, "$HOME/.cache");
    }
    Region *region = compilation->region;
    cache->recipe_hash = hash_recipe(compilation->recipe, compilation->compiler);
    cache->folder = region_format(region, "%s%s/orrery/models-1", base, named ? "" : "/.cache");
    if (!cache->folder) return fail_memory(compilation->error);
    cache->list_path =
        region_format(region, "%s/%016" PRIx64 ".inputs", cache->folder, cache->recipe_hash);
    return cache->list_path || fail_memory(compilation->error);
}

const char *cache_library(Region *region, const Recipe *recipe, OrrError *error) {
    Region scratch = {0};
    Cache cache = {.compilation = {.region = &scratch, .recipe = recipe, .error = error}};
    bool good =
        compiler_find(&cache.compilation) && locate(&cache) && (look_up(&cache) || fill(&cache));
    free(cache.compilation.inputs.items);
    region_free(&scratch);
    if (!good) return NULL;
    const char *path = region_format(region, "%s", cache.library);
    if (!path) fail_memory(error);
    return path;
}
