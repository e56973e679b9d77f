/* What the machine lets this process use. libuv knows about affinity masks and control groups. */
#include <orrery/run.h>

#include <sys/resource.h>
#include <uv.h>

int orr_core_count(void) { return (int)uv_available_parallelism(); }

size_t orr_default_memory(void) {
    uint64_t memory = uv_get_total_memory();
    uint64_t constrained = uv_get_constrained_memory();
    if (constrained > 0 && constrained < memory) memory = constrained;
    struct rlimit address_space;
    if (getrlimit(RLIMIT_AS, &address_space) == 0 && address_space.rlim_cur < memory) {
        memory = address_space.rlim_cur;
    }
    return (size_t)(memory / 4 * 3);
}
