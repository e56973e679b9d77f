/* Ranks: the processes of a cluster that share one run or one study. MPI provides them through a
 * plug-in; anything else that fills in this table can too. Its functions are called by one thread
 * at a time, and every rank makes the collective calls in the same order. */
#ifndef ORRERY_CLUSTER_H
#define ORRERY_CLUSTER_H

#include <orrery/error.h>

#include <stdint.h>

typedef struct OrrCluster OrrCluster;

/* What each rank adds to a reduction, and what all get back. */
typedef struct OrrVote {
    uint64_t keys[2][4]; /* each becomes the least in lexicographic order */
    uint64_t sums[4];
    uint64_t maxima[4];
} OrrVote;

static inline void orr_combine_votes(OrrVote *into, const OrrVote *vote) {
    for (int key = 0; key < 2; key++) {
        int word = 0;
        while (word < 3 && vote->keys[key][word] == into->keys[key][word]) word++;
        if (vote->keys[key][word] >= into->keys[key][word]) continue;
        for (; word < 4; word++) into->keys[key][word] = vote->keys[key][word];
    }
    for (int i = 0; i < 4; i++) {
        into->sums[i] += vote->sums[i];
        if (vote->maxima[i] > into->maxima[i]) into->maxima[i] = vote->maxima[i];
    }
}

struct OrrCluster {
    int rank;
    int size;
    int neighbours; /* the ranks on this machine, this one included */
    void *state;

    /* Sends a copy of the bytes without blocking. Messages may be delayed and reordered. */
    void (*send)(void *state, int rank, const void *bytes, size_t size);

    /* The size of a message that has arrived, or 0; `receive` then takes that message. */
    size_t (*probe)(void *state);
    void (*receive)(void *state, void *bytes, size_t size);

    /* A collective reduction that does not block. `end_vote` returns true, once, when the result is
     * there and this rank has received all that any rank sent to it before its `begin_vote`. */
    void (*begin_vote)(void *state, const OrrVote *vote);
    bool (*end_vote)(void *state, OrrVote *result);

    /* Collective and blocking: every rank's bytes, one after another, in memory from malloc; their
     * sizes go to `sizes`, which has room for one a rank. It does not fail. */
    void *(*gather)(void *state, const void *bytes, size_t size, size_t *sizes);

    void (*leave)(OrrCluster *cluster);
};

/* Joins the other ranks if a launcher such as mpiexec started this process; otherwise `*cluster` is
 * NULL. It fails if the MPI plug-in is missing or the ranks' maths libraries disagree. */
ORR_API bool orr_cluster_join(OrrCluster **cluster, OrrError *error);

/* Collective; accepts NULL. */
ORR_API void orr_cluster_leave(OrrCluster *cluster);

/* Collective: true if `ok` on every rank. Otherwise all get the error of the lowest rank that has
 * one, so that one of them can report it. With a NULL cluster it returns `ok`. */
ORR_API bool orr_cluster_agree(const OrrCluster *cluster, bool ok, OrrError *error);

#endif
