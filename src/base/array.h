/* Growable arrays. One starts zeroed, and `free(array.items)` ends it. */
#ifndef BASE_ARRAY_H
#define BASE_ARRAY_H

#include <stdbool.h>
#include <stddef.h>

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

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

bool array_grow(void *items_pointer, size_t *capacity, size_t needed, size_t item_size);

#endif
