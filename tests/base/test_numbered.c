/* The map with numbers for keys, against a plain array. */
#include "testing.h"

#include "base/hash.h"
#include "base/numbered.h"

#include <stdlib.h>

enum { KEYS = 300, STEPS = 100000 };

static void it_holds_what_was_put_and_not_taken_out(void **state) {
    (void)state;
    Numbered map = {0};
    size_t expected[KEYS + 1] = {0};
    size_t count = 0;
    for (uint64_t step = 1; step <= STEPS; step++) {
        uint64_t key = 1 + hash_pair(1, step) % KEYS;
        const NumberedEntry *found = numbered_find(&map, key);
        assert_int_equal(found ? found->index : 0, expected[key]);
        count -= expected[key] != 0;
        expected[key] = hash_pair(2, step) % 2 ? step : 0;
        count += expected[key] != 0;
        if (expected[key]) numbered_insert(&map, key)->index = step;
        if (!expected[key]) numbered_remove(&map, key);
        assert_int_equal(map.count, count);
    }
    assert_null(numbered_find(&map, 0));
    free(map.entries);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(it_holds_what_was_put_and_not_taken_out)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
