/* Hashes for identities, seeds and digests. They are the same on every machine. */
#ifndef BASE_HASH_H
#define BASE_HASH_H

#include <stdint.h>
#include <string.h>
#include <xxhash.h>

static inline uint64_t hash_bytes(const void *bytes, size_t size) {
    return XXH3_64bits(bytes, size);
}
static inline uint64_t hash_text(const char *text) { return hash_bytes(text, strlen(text)); }

/* SplitMix64's finaliser: a bijection. */
static inline uint64_t hash_word(uint64_t word) {
    word = (word ^ (word >> 30)) * 0xbf58476d1ce4e5b9U;
    word = (word ^ (word >> 27)) * 0x94d049bb133111ebU;
    return word ^ (word >> 31);
}

/* For a given `first`, different values of `second` never collide. */
static inline uint64_t hash_pair(uint64_t first, uint64_t second) {
    return hash_word(hash_word(first + 0x9e3779b97f4a7c15U) + second);
}

#endif
