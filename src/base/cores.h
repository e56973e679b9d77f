/* Keeps the threads of a team on cores of their own. Linux often starts or wakes a thread on the
 * core of the one that did so, and may take milliseconds or seconds to part them. */
#ifndef BASE_CORES_H
#define BASE_CORES_H

#include <sched.h>

/* Moves the calling thread off these cores if it is on one and may use another. It stays free to be
 * moved again. Returns the core that it is then on. */
int core_avoid(const cpu_set_t *taken);

#endif
