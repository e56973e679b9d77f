/* The pending set against a plain binary search tree, on delays of many shapes. */
#include "testing.h"

#include "base/hash.h"
#include "kernel/pending.h"

#include <orrery/random.h>

#include <search.h>
#include <stdlib.h>

typedef struct Bench {
    Budget budget;
    Pool pool;
    Pending pending;
    void *tree;
    size_t count;
    OrrStream random;
    OrrTime now;
    uint32_t serial;
} Bench;

static int by_key(const void *a, const void *b) {
    const Key *first = a;
    const Key *second = b;
    uint64_t left[] = {(uint64_t)first->time, first->order, first->sender, (uint64_t)first->sent_at,
                       first->count};
    uint64_t right[] = {(uint64_t)second->time, second->order, second->sender,
                        (uint64_t)second->sent_at, second->count};
    for (size_t i = 0; i < COUNT_OF(left); i++) {
        if (left[i] != right[i]) return left[i] < right[i] ? -1 : 1;
    }
    return 0;
}

/* With this, tfind walks down the left edge; it keeps the last event that it passes. */
static int go_left(const void *found, const void *event) {
    *(const Event **)found = event;
    return -1;
}

static Event *first_in_tree(Bench *bench) {
    Event *first = NULL;
    tfind(&first, &bench->tree, go_left);
    return first;
}

enum { EXPONENTIAL, CONSTANT, DECADES, NEAR_AND_FAR, STRAGGLERS, END_OF_TIME, SHAPES };

static OrrTime draw_time(Bench *bench, int shape) {
    OrrStream *random = &bench->random;
    OrrTime now = bench->now;
    switch (shape) {
    case EXPONENTIAL:
        return now + (OrrTime)(1e9 * orr_exponential(random));
    case CONSTANT:
        return now + (orr_below(random, 4) ? 1000 : 0);
    case DECADES:
        return now + (OrrTime)(orr_random_bits(random) >> (20 + orr_below(random, 44)));
    case NEAR_AND_FAR:
        return now + (OrrTime)orr_below(random, 5000) +
               (orr_below(random, 50) ? 0 : INT64_C(1) << 44);
    case STRAGGLERS:
        return llabs(now + (OrrTime)orr_below(random, 100000) - 20000);
    default:
        return now + (OrrTime)orr_below(random, (uint64_t)(ORR_NEVER - now));
    }
}

static void push(Bench *bench, int shape) {
    Event *event = pool_allocate(&bench->pool, CACHE_LINE);
    *event = (Event){.key = {.time = draw_time(bench, shape),
                             .order = (uint32_t)orr_below(&bench->random, 2) << 31,
                             .sender = hash_word(orr_below(&bench->random, 9)),
                             .sent_at = (OrrTime)orr_below(&bench->random, 3) << 31,
                             .count = bench->serial++}};
    tsearch(event, &bench->tree, by_key);
    pending_push(&bench->pending, event);
    bench->count++;
}

static void forget(Bench *bench, Event *event) {
    assert_non_null(tdelete(event, &bench->tree, by_key));
    pool_free(&bench->pool, event, CACHE_LINE);
    bench->count--;
}

static void pop(Bench *bench, int shape) {
    Event *expected = first_in_tree(bench);
    OrrTime limit = orr_below(&bench->random, 4) ? ORR_NEVER - 1 : draw_time(bench, shape);
    if (expected) assert_false(pending_is_after(&bench->pending, expected->key.time));
    if (orr_below(&bench->random, 8) == 0) {
        Key first = pending_first(&bench->pending, limit);
        if (!expected) assert_int_equal(first.time, ORR_NEVER);
        if (expected && expected->key.time <= limit) assert_int_equal(by_key(&first, expected), 0);
        if (expected && expected->key.time > limit)
            assert_true(first.time > limit && by_key(&first, expected) <= 0);
    }
    Event *event = pending_pop(&bench->pending, limit);
    assert_ptr_equal(event, expected && expected->key.time <= limit ? expected : NULL);
    if (!event) return;
    bench->now = event->key.time;
    forget(bench, event);
}

static bool take_a_third(void *bench, Event *event) {
    if (event->key.count % 3 != 0) return false;
    forget(bench, event);
    return true;
}

static bool count_event(void *count, Event *event) {
    *(size_t *)count += event != NULL;
    return false;
}

static void exercise(int shape, size_t size, uint64_t seed) {
    Bench *bench = calloc(1, sizeof *bench);
    budget_init(&bench->budget, SIZE_MAX);
    bench->pool.budget = &bench->budget;
    bench->random = (OrrStream){{hash_word(seed + 1), hash_word(size)}};
    pending_init(&bench->pending, &bench->pool);

    /* The set swells and shrinks twice, and is thinned out at each turn. */
    for (int phase = 0; phase < 4; phase++) {
        size_t goal = phase % 2 ? 0 : size;
        for (size_t step = 0; step < 3 * size + 300; step++) {
            bool grows = bench->count < goal;
            (orr_below(&bench->random, 4) < (grows ? 3U : 1U) ? push : pop)(bench, shape);
        }
        pending_remove_if(&bench->pending, take_a_third, bench);
        size_t visited = 0;
        pending_search(&bench->pending, count_event, &visited);
        assert_int_equal(visited, bench->count);
        assert_int_equal(pending_count(&bench->pending), bench->count);
    }
    while (bench->count > 0) pop(bench, shape);
    budget_destroy(&bench->budget);
    free(bench);
}

static void events_come_out_in_order(void **state) {
    (void)state;
    static const size_t sizes[] = {1, 20, 70, 1000, 12000};
    for (int shape = 0; shape < SHAPES; shape++) {
        for (size_t i = 0; i < COUNT_OF(sizes); i++) exercise(shape, sizes[i], (uint64_t)shape);
    }
}

static void a_key_survives_its_words(void **state) {
    (void)state;
    Key key = {.time = 1,
               .sender = 0xfedcba9876543210,
               .sent_at = 0x123456789abcdef,
               .order = 0xf0000001,
               .count = 0x80000002};
    uint64_t words[KEY_WORDS];
    for (int word = 0; word < KEY_WORDS; word++) words[word] = key_word(&key, word);
    Key back = key_from_words(words);
    assert_true(key_equal(&key, &back));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(events_come_out_in_order),
        cmocka_unit_test(a_key_survives_its_words),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
