/* Runs a fuzz target without libFuzzer: on each file of a folder, and on seeded mutations of it. */
#include "target.h"

#include "base/file.h"
#include "base/hash.h"

#include <glob.h>

enum { MUTATIONS = 100, MOST_CHANGES = 4 };

/* Seed 0 changes nothing. The copy has just the input's size, so a sanitizer sees any overrun. */
static void run_mutation(const char *original, size_t size, uint64_t seed) {
    if (seed % 4 == 1) size = 1 + hash_word(seed) % size;
    uint8_t *bytes = malloc(size);
    REQUIRE(bytes);
    memcpy(bytes, original, size);
    for (uint64_t change = 0; seed && change <= hash_pair(seed, size) % MOST_CHANGES; change++) {
        uint64_t draw = hash_pair(hash_pair(seed, size), change);
        bytes[(draw >> 16) % size] ^= (uint8_t)(draw & 0x100 ? draw : 1U << (draw & 7));
    }
    LLVMFuzzerTestOneInput(bytes, size);
    free(bytes);
}

int main(int argc, char **argv) {
    REQUIRE(argc == 2);
    char pattern[4096];
    snprintf(pattern, sizeof pattern, "%s/*", argv[1]);
    glob_t files;
    REQUIRE(glob(pattern, 0, NULL, &files) == 0);
    for (size_t i = 0; i < files.gl_pathc; i++) {
        size_t size = 0;
        char *original = file_read(files.gl_pathv[i], &size);
        REQUIRE(original && size);
        for (uint64_t seed = 0; seed <= MUTATIONS; seed++) run_mutation(original, size, seed);
        free(original);
    }
    printf("%zu inputs, each with %d mutations\n", files.gl_pathc, MUTATIONS);
    globfree(&files);
    return 0;
}
