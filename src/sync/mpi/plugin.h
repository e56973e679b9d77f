/* What the MPI plug-in exports. It is a library of its own, built against the local MPI, so that
 * Orrery itself needs none. */
#ifndef SYNC_MPI_PLUGIN_H
#define SYNC_MPI_PLUGIN_H

#include <orrery/cluster.h>

/* NULL if MPI cannot be used from several threads in turn. */
ORR_API OrrCluster *orr_mpi_join(void);

#endif
