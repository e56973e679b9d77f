/* What the machine lets this process use. libuv knows about affinity masks and control groups. */
#include "sync/resources.h"

#include <orrery/run.h>

#include <sys/resource.h>
#include <uv.h>

int orr_core_count(void) { return (int)uv_available_parallelism(); }

static int neighbours_in(const OrrCluster *cluster) { return cluster ? cluster->neighbours : 1; }

int default_workers(const OrrCluster *cluster) {
    int cores = orr_core_count() / neighbours_in(cluster);
    return cores < 1 ? 1 : cores < ORR_MAX_WORKERS ? cores : ORR_MAX_WORKERS;
}

size_t default_memory(const OrrCluster *cluster) {
    uint64_t memory = uv_get_total_memory();
    uint64_t constrained = uv_get_constrained_memory();
    if (constrained > 0 && constrained < memory) memory = constrained;
    struct rlimit address_space;
    if (getrlimit(RLIMIT_AS, &address_space) == 0 && address_space.rlim_cur < memory) {
        memory = address_space.rlim_cur;
    }
    return (size_t)(memory / 4 * 3) / (size_t)neighbours_in(cluster);
}
