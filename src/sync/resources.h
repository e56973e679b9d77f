/* What a process takes where the options name nothing. Ranks on one machine share its cores and
 * memory; the cluster may be NULL. */
#ifndef SYNC_RESOURCES_H
#define SYNC_RESOURCES_H

#include <orrery/cluster.h>

/* From 1 to ORR_MAX_WORKERS. */
int default_workers(const OrrCluster *cluster);

/* Out of three quarters of what a process may use. */
size_t default_memory(const OrrCluster *cluster);

#endif
