#include "expect.h"

#include "base/cores.h"

TEST(a_thread_that_steps_aside_may_still_use_every_core) {
    cpu_set_t before;
    assert_int_equal(sched_getaffinity(0, sizeof before, &before), 0);
    cpu_set_t own;
    CPU_ZERO(&own);
    CPU_SET((size_t)sched_getcpu(), &own);
    const cpu_set_t *crowds[] = {&own, &before};
    for (size_t i = 0; i < 2; i++) {
        int core = core_avoid(crowds[i]);
        assert_true(CPU_ISSET((size_t)core, &before));
        cpu_set_t after;
        assert_int_equal(sched_getaffinity(0, sizeof after, &after), 0);
        assert_true(CPU_EQUAL(&before, &after));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_thread_that_steps_aside_may_still_use_every_core),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
