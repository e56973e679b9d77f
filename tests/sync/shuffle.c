#include "shuffle.h"

#include "base/array.h"
#include "base/hash.h"

#include <pthread.h>
#include <stdlib.h>

typedef struct Message {
    uint64_t votes; /* that its sender had begun */
    size_t size;
    unsigned char bytes[];
} Message;

typedef struct Rank {
    OrrCluster cluster;
    struct Hub *hub;
    ARRAY(Message *) inbox;
    Message *probed;
    uint64_t chance;
    uint64_t votes;
    OrrVote ballots[2]; /* no rank is more than one vote ahead of another */
    const void *offer;
    size_t offer_size;
} Rank;

typedef struct Hub {
    pthread_mutex_t lock;
    pthread_barrier_t barrier;
    void (*work)(const OrrCluster *cluster, void *context);
    void *context;
    Rank ranks[MOST_RANKS];
} Hub;

static uint64_t draw(Rank *rank, uint64_t bound) {
    rank->chance = hash_word(rank->chance + 1);
    return rank->chance % bound;
}

static void send(void *state, int to, const void *bytes, size_t size) {
    Rank *rank = state;
    Message *message = malloc(sizeof *message + size);
    *message = (Message){rank->votes, size};
    memcpy(message->bytes, bytes, size);
    pthread_mutex_lock(&rank->hub->lock);
    if (!ARRAY_PUSH(&rank->hub->ranks[to].inbox, message)) abort();
    pthread_mutex_unlock(&rank->hub->lock);
}

static size_t probe(void *state) {
    Rank *rank = state;
    pthread_mutex_lock(&rank->hub->lock);
    if (!rank->probed && rank->inbox.count > 0 && draw(rank, 3) == 0) {
        size_t picked = draw(rank, rank->inbox.count);
        rank->probed = rank->inbox.items[picked];
        rank->inbox.items[picked] = rank->inbox.items[--rank->inbox.count];
    }
    pthread_mutex_unlock(&rank->hub->lock);
    return rank->probed ? rank->probed->size : 0;
}

static void receive(void *state, void *bytes, size_t size) {
    Rank *rank = state;
    memcpy(bytes, rank->probed->bytes, size);
    free(rank->probed);
    rank->probed = NULL;
}

static void begin_vote(void *state, const OrrVote *vote) {
    Rank *rank = state;
    pthread_mutex_lock(&rank->hub->lock);
    rank->ballots[++rank->votes % 2] = *vote;
    pthread_mutex_unlock(&rank->hub->lock);
}

static bool is_decided(const Rank *rank) {
    for (int other = 0; other < rank->cluster.size; other++) {
        if (rank->hub->ranks[other].votes < rank->votes) return false;
    }
    for (size_t i = 0; i < rank->inbox.count; i++) {
        if (rank->inbox.items[i]->votes < rank->votes) return false;
    }
    return !rank->probed;
}

static bool end_vote(void *state, OrrVote *result) {
    Rank *rank = state;
    pthread_mutex_lock(&rank->hub->lock);
    bool decided = is_decided(rank);
    if (decided) *result = rank->hub->ranks[0].ballots[rank->votes % 2];
    for (int other = 1; decided && other < rank->cluster.size; other++) {
        orr_combine_votes(result, &rank->hub->ranks[other].ballots[rank->votes % 2]);
    }
    pthread_mutex_unlock(&rank->hub->lock);
    return decided;
}

static void *gather(void *state, const void *bytes, size_t size, size_t *sizes) {
    Rank *rank = state;
    rank->offer = bytes;
    rank->offer_size = size;
    pthread_barrier_wait(&rank->hub->barrier);
    size_t total = 0;
    for (int i = 0; i < rank->cluster.size; i++) total += sizes[i] = rank->hub->ranks[i].offer_size;
    unsigned char *all = malloc(total + 1);
    unsigned char *end = all;
    for (int i = 0; i < rank->cluster.size; i++) {
        if (sizes[i]) end = mempcpy(end, rank->hub->ranks[i].offer, sizes[i]);
    }
    pthread_barrier_wait(&rank->hub->barrier);
    return all;
}

static void *serve(void *argument) {
    Rank *rank = argument;
    rank->hub->work(&rank->cluster, rank->hub->context);
    return NULL;
}

void shuffle_run(int ranks, void (*work)(const OrrCluster *, void *), void *context) {
    Hub hub = {.lock = PTHREAD_MUTEX_INITIALIZER, .work = work, .context = context};
    pthread_barrier_init(&hub.barrier, NULL, (unsigned)ranks);
    for (int i = 0; i < ranks; i++) {
        hub.ranks[i] = (Rank){
            .cluster = {i, ranks, ranks, &hub.ranks[i], send, probe, receive, begin_vote, end_vote,
                        gather},
            .hub = &hub,
            .chance = (uint64_t)i,
        };
    }
    pthread_t threads[MOST_RANKS];
    for (int i = 0; i < ranks; i++) pthread_create(&threads[i], NULL, serve, &hub.ranks[i]);
    for (int i = 0; i < ranks; i++) pthread_join(threads[i], NULL);
    for (int i = 0; i < ranks; i++) {
        for (size_t j = 0; j < hub.ranks[i].inbox.count; j++) free(hub.ranks[i].inbox.items[j]);
        free(hub.ranks[i].inbox.items);
    }
    pthread_barrier_destroy(&hub.barrier);
}
