/* Growable arrays. One starts zeroed, and `free(array.items)` ends it. */
#ifndef BASE_ARRAY_H
#define BASE_ARRAY_H

#include <stdbool.h>
#include <stddef.h>
#include <string.h>

#define ARRAY(Type)                                                                                \
    struct {                                                                                       \
        Type *items;                                                                               \
        size_t count;                                                                              \
        size_t capacity;                                                                           \
    }

/* Makes room for `extra` more items; false if there is no memory. */
#define ARRAY_RESERVE(array, extra)                                                                \
    ((array)->capacity - (array)->count >= (extra) ||                                              \
     array_grow(&(array)->items, &(array)->capacity, (array)->count + (extra),                     \
                sizeof(__typeof__(*(array)->items))))

/* Appends an item; false if there is no memory. */
#define ARRAY_PUSH(array, ...)                                                                     \
    (ARRAY_RESERVE(array, 1) && ((array)->items[(array)->count++] = (__VA_ARGS__), true))

/* Appends copies of `extra` items; false if there is no memory. It leaves room for one more, such
 * as a text's zero, so `items` is not NULL afterwards. */
#define ARRAY_APPEND(array, first, extra)                                                          \
    array_append(&(array)->items, &(array)->count, &(array)->capacity, first, extra,               \
                 sizeof(__typeof__(*(array)->items)))

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

bool array_grow(void *items_pointer, size_t *capacity, size_t needed, size_t item_size);

static inline bool array_append(void *items_pointer, size_t *count, size_t *capacity,
                                const void *first, size_t extra, size_t item_size) {
    if (*capacity - *count <= extra &&
        !array_grow(items_pointer, capacity, *count + extra + 1, item_size))
        return false;
    char *items;
    memcpy(&items, items_pointer, sizeof items);
    if (extra) memcpy(items + *count * item_size, first, extra * item_size);
    *count += extra;
    return true;
}

#endif
