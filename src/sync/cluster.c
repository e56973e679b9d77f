/* Joining the other ranks through the MPI plug-in, and agreeing with them. */
#include "base/array.h"
#include "base/fail.h"
#include "base/hash.h"
#include "sync/mpi/plugin.h"
#include "sync/transport.h"

#include <dlfcn.h>
#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#define PLUGIN_NAME "liborrery-mpi.so"

/* How many ranks the launcher says that it has started: MPICH and its relatives, or Open MPI. It is
 * 1 with no launcher, and 0 if the launcher does not say. */
static long launched_ranks(void) {
    static const char *const sizes[] = {"PMI_SIZE", "OMPI_COMM_WORLD_SIZE", "SLURM_STEP_NUM_TASKS"};
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        const char *size = getenv(sizes[i]);
        if (size) return strtol(size, NULL, 10);
    }
    return getenv("PMIX_RANK") || getenv("PMI_PORT") ? 0 : 1;
}

/* The plug-in lies beside the library or program that holds this code. It stays loaded, because MPI
 * leaves handlers behind that run at exit. */
static void *open_plugin(void) {
    Dl_info self;
    char path[PATH_MAX + sizeof PLUGIN_NAME];
    if (!dladdr(PLUGIN_NAME, &self) || !realpath(self.dli_fname, path)) return NULL;
    memcpy(strrchr(path, '/') + 1, PLUGIN_NAME, sizeof PLUGIN_NAME);
    return dlopen(path, RTLD_NOW | RTLD_GLOBAL);
}

/* Results are bit-identical only where the maths library's are. Its functions may differ between
 * releases, and between processors with and without fused multiply-add. */
uint64_t maths_fingerprint(void) {
    static double (*const functions[])(double) = {exp, log,  sin,   cos,  tan,   atan,
                                                  erf, cbrt, log1p, tanh, expm1, log10};
    uint64_t fingerprint = hash_text(ORRERY_VERSION);
    for (int step = 1; step <= 2000; step++) {
        double x = step * 0.0137;
        double values[COUNT_OF(functions) + 2] = {pow(x, 1.37), atan2(x, 1.37)};
        for (size_t i = 0; i < COUNT_OF(functions); i++) values[i + 2] = functions[i](x);
        fingerprint = XXH3_64bits_withSeed(values, sizeof values, fingerprint);
    }
    return fingerprint;
}

static bool check_ranks(const OrrCluster *cluster, long launched, OrrError *error) {
    if (launched != 0 && launched != cluster->size) {
        return FAIL_INPUT(error, (OrrPlace){0},
                          "%ld ranks were started, but MPI sees %d; use the mpiexec of the MPI "
                          "that Orrery was built with",
                          launched, cluster->size);
    }
    uint64_t fingerprint = maths_fingerprint();
    OrrVote vote = {.keys[0][0] = fingerprint, .maxima[0] = fingerprint};
    cluster_vote(cluster, &vote, true);
    if (vote.keys[0][0] == vote.maxima[0]) return true;
    return FAIL_INPUT(error, (OrrPlace){0},
                      "the ranks' maths libraries give different results, so the run could not be "
                      "repeated; use one Orrery, one C library and one kind of processor for all");
}

bool orr_cluster_join(OrrCluster **cluster, OrrError *error) {
    *cluster = NULL;
    long launched = launched_ranks();
    if (launched == 1) return true;
    void *plugin = open_plugin();
    void *symbol = plugin ? dlsym(plugin, "orr_mpi_join") : NULL;
    if (!symbol) {
        const char *reason = dlerror();
        return FAIL_INPUT(error, (OrrPlace){0},
                          "started as one of several MPI ranks, but this Orrery has no MPI (%s); "
                          "install MPI and build again, or run it without mpiexec",
                          reason ? reason : PLUGIN_NAME " was not found");
    }
    __typeof__(orr_mpi_join) *join = NULL;
    memcpy(&join, &symbol, sizeof join);
    OrrCluster *joined = join();
    if (!joined) {
        return orr_error_set(error, ORR_ERROR_SYSTEM, (OrrPlace){0},
                             "this MPI cannot be called from threads; use one that offers "
                             "MPI_THREAD_SERIALIZED");
    }
    if (!check_ranks(joined, launched, error)) {
        orr_cluster_leave(joined);
        return false;
    }
    *cluster = joined;
    return true;
}

void orr_cluster_leave(OrrCluster *cluster) {
    if (cluster) cluster->leave(cluster);
}

bool orr_cluster_agree(const OrrCluster *cluster, bool ok, OrrError *error) {
    if (!cluster) return ok;
    /* Unlike a gather, a vote leaves the core to others while it waits for a slow rank. */
    OrrVote vote = {.keys[0][0] = ok ? UINT64_MAX : (uint64_t)cluster->rank};
    cluster_vote(cluster, &vote, true);
    if (vote.keys[0][0] == UINT64_MAX) return true;
    size_t sizes[cluster->size];
    bool speaks = vote.keys[0][0] == (uint64_t)cluster->rank;
    OrrError *first = cluster->gather(cluster->state, error, speaks ? sizeof *error : 0, sizes);
    *error = *first;
    free(first);
    return false;
}
