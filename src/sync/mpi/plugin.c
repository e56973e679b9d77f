/* OrrCluster on MPI.
 *
 * A vote has to know that all earlier messages have arrived. Messages are sent synchronously, so a
 * send completes only once it has been received; a rank enters the reduction when its sends have
 * completed. The cost of a vote therefore grows with the logarithm of the number of ranks, and no
 * rank keeps a count for every other. A failure inside MPI ends all ranks, which is MPI's default.
 */
#include "sync/mpi/plugin.h"

#include <limits.h>
#include <mpi.h>
#include <sched.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

typedef struct Sending {
    struct Sending *next;
    MPI_Request request;
    bool before_vote;
    unsigned char bytes[];
} Sending;

typedef struct Ranks {
    OrrCluster cluster;
    bool started_mpi;
    MPI_Comm comm;
    MPI_Datatype vote_type;
    MPI_Op combine;
    Sending *oldest;
    Sending **tail;
    MPI_Message probed;
    bool has_probed;
    size_t probed_size;
    bool reducing;
    MPI_Request reduction;
    OrrVote vote;
} Ranks;

/* A rank that cannot go on must not leave the others waiting. */
static void *allocate(const Ranks *ranks, size_t size) {
    void *memory = size <= INT_MAX ? malloc(size + 1) : NULL;
    if (!memory) MPI_Abort(ranks->comm, 1);
    return memory;
}

static void retire_sends(Ranks *ranks) {
    while (ranks->oldest) {
        Sending *sending = ranks->oldest;
        int done = 0;
        MPI_Test(&sending->request, &done, MPI_STATUS_IGNORE);
        if (!done) return;
        ranks->oldest = sending->next;
        free(sending);
    }
    ranks->tail = &ranks->oldest;
}

static void send(void *state, int rank, const void *bytes, size_t size) {
    Ranks *ranks = state;
    Sending *sending = allocate(ranks, sizeof *sending + size);
    *sending = (Sending){0};
    memcpy(sending->bytes, bytes, size);
    MPI_Issend(sending->bytes, (int)size, MPI_BYTE, rank, 0, ranks->comm, &sending->request);
    *ranks->tail = sending;
    ranks->tail = &sending->next;
}

static size_t probe(void *state) {
    Ranks *ranks = state;
    if (ranks->has_probed) return ranks->probed_size;
    int found = 0;
    MPI_Status status;
    MPI_Improbe(MPI_ANY_SOURCE, 0, ranks->comm, &found, &ranks->probed, &status);
    if (!found) return 0;
    int size = 0;
    MPI_Get_count(&status, MPI_BYTE, &size);
    ranks->has_probed = true;
    ranks->probed_size = (size_t)size;
    return ranks->probed_size;
}

static void receive(void *state, void *bytes, size_t size) {
    Ranks *ranks = state;
    MPI_Mrecv(bytes, (int)size, MPI_BYTE, &ranks->probed, MPI_STATUS_IGNORE);
    ranks->has_probed = false;
}

static void reduce_when_sent(Ranks *ranks) {
    retire_sends(ranks);
    if (ranks->oldest && ranks->oldest->before_vote) return;
    /* NOLINTNEXTLINE(performance-no-int-to-ptr): MPI_IN_PLACE is such a cast. */
    MPI_Iallreduce(MPI_IN_PLACE, &ranks->vote, 1, ranks->vote_type, ranks->combine, ranks->comm,
                   &ranks->reduction);
    ranks->reducing = true;
}

static void begin_vote(void *state, const OrrVote *vote) {
    Ranks *ranks = state;
    ranks->vote = *vote;
    for (Sending *sending = ranks->oldest; sending; sending = sending->next) {
        sending->before_vote = true;
    }
    reduce_when_sent(ranks);
}

static bool end_vote(void *state, OrrVote *result) {
    Ranks *ranks = state;
    if (!ranks->reducing) reduce_when_sent(ranks);
    int done = 0;
    if (ranks->reducing) MPI_Test(&ranks->reduction, &done, MPI_STATUS_IGNORE);
    if (!done) return false;
    ranks->reducing = false;
    *result = ranks->vote;
    return true;
}

/* NOLINTNEXTLINE(readability-non-const-parameter): MPI fixes the signature. */
static void combine(void *votes, void *into, int *count, MPI_Datatype *type) {
    (void)type;
    for (int i = 0; i < *count; i++) orr_combine_votes((OrrVote *)into + i, (OrrVote *)votes + i);
}

/* MPI_Wait would spin, and starve the rank that it waits for where they share a core. */
static void wait_for(MPI_Request *request) {
    int done = 0;
    for (MPI_Test(request, &done, MPI_STATUS_IGNORE); !done;
         MPI_Test(request, &done, MPI_STATUS_IGNORE)) {
        sched_yield();
    }
}

static void *gather(void *state, const void *bytes, size_t size, size_t *sizes) {
    Ranks *ranks = state;
    int count = ranks->cluster.size;
    MPI_Request request;
    MPI_Iallgather(&size, sizeof size, MPI_BYTE, sizes, sizeof size, MPI_BYTE, ranks->comm,
                   &request);
    wait_for(&request);
    int *lengths = allocate(ranks, 2 * (size_t)count * sizeof(int));
    int *offsets = lengths + count;
    size_t total = 0;
    for (int rank = 0; rank < count; total += sizes[rank++]) {
        lengths[rank] = (int)sizes[rank];
        offsets[rank] = (int)total;
    }
    void *all = allocate(ranks, total);
    MPI_Iallgatherv(bytes, (int)size, MPI_BYTE, all, lengths, offsets, MPI_BYTE, ranks->comm,
                    &request);
    wait_for(&request);
    free(lengths);
    return all;
}

/* MPICH 4.0 over UCX's TCP can hang in MPI_Finalize: a rank that has answered another's farewell
 * while still in its last call gets no answer to its own. So all leave that call before any says
 * farewell. */
static void fall_quiet(const Ranks *ranks) {
    MPI_Request request;
    MPI_Ibarrier(ranks->comm, &request);
    wait_for(&request);
    nanosleep(&(struct timespec){.tv_nsec = 100000000}, NULL);
}

static void leave(OrrCluster *cluster) {
    Ranks *ranks = cluster->state;
    if (cluster->neighbours < cluster->size) fall_quiet(ranks);
    retire_sends(ranks);
    MPI_Op_free(&ranks->combine);
    MPI_Type_free(&ranks->vote_type);
    MPI_Comm_free(&ranks->comm);
    if (ranks->started_mpi) MPI_Finalize();
    free(ranks);
}

static int count_neighbours(MPI_Comm comm) {
    MPI_Comm machine;
    int count = 1;
    MPI_Comm_split_type(comm, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &machine);
    MPI_Comm_size(machine, &count);
    MPI_Comm_free(&machine);
    return count;
}

OrrCluster *orr_mpi_join(void) {
    int running = 0;
    int threading = 0;
    MPI_Initialized(&running);
    if (!running) MPI_Init_thread(NULL, NULL, MPI_THREAD_SERIALIZED, &threading);
    MPI_Query_thread(&threading);
    Ranks *ranks = threading >= MPI_THREAD_SERIALIZED ? calloc(1, sizeof *ranks) : NULL;
    if (!ranks) return NULL;
    ranks->started_mpi = !running;
    ranks->tail = &ranks->oldest;
    MPI_Comm_dup(MPI_COMM_WORLD, &ranks->comm);
    MPI_Type_contiguous(sizeof(OrrVote), MPI_BYTE, &ranks->vote_type);
    MPI_Type_commit(&ranks->vote_type);
    MPI_Op_create(combine, 1, &ranks->combine);
    ranks->cluster = (OrrCluster){.neighbours = count_neighbours(ranks->comm),
                                  .state = ranks,
                                  .send = send,
                                  .probe = probe,
                                  .receive = receive,
                                  .begin_vote = begin_vote,
                                  .end_vote = end_vote,
                                  .gather = gather,
                                  .leave = leave};
    MPI_Comm_rank(ranks->comm, &ranks->cluster.rank);
    MPI_Comm_size(ranks->comm, &ranks->cluster.size);
    return &ranks->cluster;
}
