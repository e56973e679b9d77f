#include "base/cores.h"

int core_avoid(const cpu_set_t *taken) {
    int core = sched_getcpu();
    cpu_set_t allowed;
    if (!CPU_ISSET((size_t)core, taken) || sched_getaffinity(0, sizeof allowed, &allowed) != 0) {
        return core;
    }
    cpu_set_t others;
    CPU_AND(&others, &allowed, taken);
    CPU_XOR(&others, &allowed, &others);
    if (sched_setaffinity(0, sizeof others, &others) == 0) {
        sched_setaffinity(0, sizeof allowed, &allowed);
    }
    return sched_getcpu();
}
