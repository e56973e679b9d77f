/* A cluster for tests: its ranks are threads, and it delays and reorders every message at random,
 * as far as cluster.h allows. */
#ifndef TESTS_SHUFFLE_H
#define TESTS_SHUFFLE_H

#include <orrery/cluster.h>

enum { MOST_RANKS = 4 };

/* Calls `work` for each rank on a thread of its own, and waits for all. */
void shuffle_run(int ranks, void (*work)(const OrrCluster *cluster, void *context), void *context);

#endif
