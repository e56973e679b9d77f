/* An outside id has its top bit set, then three letters of five bits each, and then the key. */
#include <orrery/proxy.h>

#include <stdio.h>

enum { KEY_BITS = 48, LETTERS = 3, LETTER_BITS = 5, LETTER_MASK = 31 };

uint64_t orr_outside_id(const char *prefix, uint64_t key) {
    uint64_t head = 1;
    for (int i = 0; i < LETTERS; i++)
        head = head << LETTER_BITS | (*prefix ? (unsigned char)*prefix++ & LETTER_MASK : 0);
    return head << KEY_BITS | (key & ORR_OUTSIDE_KEYS);
}

const char *orr_object_name(const OrrContext *sim, uint64_t id, char *buffer, size_t size) {
    if (!orr_is_outside(id)) return orr_entity_name(sim, (uint32_t)id, buffer, size);
    char prefix[LETTERS + 1] = {0};
    for (int i = 0; i < LETTERS; i++) {
        uint64_t letter = id >> (KEY_BITS + (LETTERS - 1 - i) * LETTER_BITS) & LETTER_MASK;
        prefix[i] = (char)(letter ? 'a' - 1 + letter : 0);
    }
    unsigned high = (uint16_t)(id >> 32);
    if (high) {
        snprintf(buffer, size, "%s:%u:%u:%u", prefix, high, (uint16_t)(id >> 16), (uint16_t)id);
    } else {
        snprintf(buffer, size, "%s:%u", prefix, (uint32_t)id);
    }
    return buffer;
}
