#include "sync/engine.h"

#include <stdlib.h>

enum { MOST_ADOPTED = 8 };

/* Batches */

static void push_batch(_Atomic(Batch *) *stack, Batch *batch) {
    batch->next = atomic_load_explicit(stack, memory_order_relaxed);
    while (!atomic_compare_exchange_weak_explicit(stack, &batch->next, batch, memory_order_release,
                                                  memory_order_relaxed)) {
    }
}

static Batch *take_all(_Atomic(Batch *) *stack) {
    if (!atomic_load_explicit(stack, memory_order_relaxed)) return NULL;
    return atomic_exchange_explicit(stack, NULL, memory_order_acquire);
}

/* NULL if memory has given out. */
static Batch *take_batch(Lane *lane, size_t room) {
    Post *post = &lane->post;
    bool usual = room <= BATCH_ROOM;
    if (usual && !post->spares) post->spares = take_all(&post->returned);
    Batch *batch = post->spares;
    if (usual && batch) {
        post->spares = batch->next;
        post->adopted -= post->adopted > 0;
        batch->home = lane;
        __builtin_prefetch(batch->next, 1);
        return batch;
    }
    batch = budget_allocate(&lane->run->budget, sizeof *batch + (usual ? BATCH_ROOM : room));
    if (batch) batch->home = usual ? lane : NULL;
    return batch;
}

/* A lane keeps a few batches for its own sends. The others go home, or traffic in one direction
 * would make new ones for ever. */
static void release_batch(Lane *lane, Batch *batch) {
    Post *post = &lane->post;
    if (batch->home && post->adopted < MOST_ADOPTED) {
        batch->next = post->spares;
        post->spares = batch;
        post->adopted++;
    } else if (batch->home) {
        push_batch(&batch->home->post.returned, batch);
    } else {
        budget_free(&lane->run->budget, batch);
    }
}

/* Other ranks */

/* With the cluster's lock held. Every message is taken, even after a failure: a vote waits for it.
 */
static void receive_from_cluster(Lane *lane, size_t size) {
    const OrrCluster *cluster = lane->run->options.cluster;
    Batch *batch = lane->failure ? NULL : take_batch(lane, size - sizeof(Batch));
    if (!batch) {
        void *scrap = malloc(size);
        if (scrap) cluster->receive(cluster->state, scrap, size);
        free(scrap);
        if (!lane->failure) lane->failure = FAILURE_MEMORY;
        return;
    }
    Lane *home = batch->home;
    cluster->receive(cluster->state, batch, size);
    batch->home = home;
    push_batch(&lane->run->lanes[batch->thread]->post.inbox, batch);
}

static void poll_cluster(Lane *lane) {
    const OrrCluster *cluster = lane->run->options.cluster;
    Exchange *exchange = &lane->run->exchange;
    if (!cluster || pthread_mutex_trylock(&exchange->cluster_lock) != 0) return;
    for (size_t size = cluster->probe(cluster->state); size;
         size = cluster->probe(cluster->state)) {
        receive_from_cluster(lane, size);
    }
    if (exchange->cluster_voting && cluster->end_vote(cluster->state, &exchange->result)) {
        exchange->cluster_voting = false;
        gate_advance(&exchange->decided);
    }
    pthread_mutex_unlock(&exchange->cluster_lock);
}

void cluster_vote(const OrrCluster *cluster, OrrVote *vote, bool crowded) {
    if (!cluster) return;
    cluster->begin_vote(cluster->state, vote);
    Gate unused = GATE_INITIALIZER;
    Patience patience = {.crowded = crowded, .polls = true};
    while (!cluster->end_vote(cluster->state, vote)) gate_idle(&unused, 0, &patience);
}

/* Sending and receiving */

void post_init(Lane *lane) {
    size_t lanes = (size_t)run_ranks(lane->run) * (size_t)lane->run->options.workers;
    size_t size = lanes * sizeof(Batch *);
    lane->post.outboxes = memset(pool_allocate(&lane->worker.pool, size), 0, size);
}

void post_open(Lane *lane) {
    lane->post.least_sent = KEY_NEVER;
    lane->post.closing = lane->run->plan.sync == ORR_SYNC_SEQUENTIAL;
}

/* An outbox stays with its lane, and is copied in one go: writing events one by one into memory
 * that another core has read would stall for each. */
static void dispatch(Lane *lane, int to, Batch *outbox) {
    OrrRun *run = lane->run;
    const OrrCluster *cluster = run->options.cluster;
    int rank = to / run->options.workers;
    outbox->thread = to % run->options.workers;
    if (cluster && rank != cluster->rank) {
        pthread_mutex_lock(&run->exchange.cluster_lock);
        cluster->send(cluster->state, rank, outbox, sizeof *outbox + outbox->used);
        pthread_mutex_unlock(&run->exchange.cluster_lock);
    } else {
        Batch *batch = take_batch(lane, outbox->used);
        if (!batch) lane_fail(lane, FAILURE_MEMORY);
        batch->used = outbox->used;
        memcpy(batch->events, outbox->events, outbox->used);
        push_batch(&run->lanes[outbox->thread]->post.inbox, batch);
    }
}

static void send_outbox(Lane *lane, int to) {
    Batch *outbox = lane->post.outboxes[to];
    dispatch(lane, to, outbox);
    lane->post.outboxes[to] = NULL;
    pool_free(&lane->worker.pool, outbox,
              sizeof *outbox + (outbox->used > BATCH_ROOM ? outbox->used : BATCH_ROOM));
}

void *post_new_batch(Lane *lane, int to, size_t span) {
    Post *post = &lane->post;
    if (post->outboxes[to]) {
        send_outbox(lane, to);
    } else {
        POOL_PUSH(&lane->worker.pool, &post->filled, to);
    }
    Batch *outbox =
        pool_allocate(&lane->worker.pool, sizeof *outbox + (span > BATCH_ROOM ? span : BATCH_ROOM));
    *outbox = (Batch){.used = span};
    post->outboxes[to] = outbox;
    return outbox->events;
}

void post_flush(Lane *lane) {
    Post *post = &lane->post;
    while (post->filled.count > 0) send_outbox(lane, post->filled.items[--post->filled.count]);
}

/* Another core wrote these lines; asking for all at once overlaps their journeys. */
static void prefetch_batch(const Batch *batch) {
    size_t size = batch->used < BATCH_ROOM ? batch->used : BATCH_ROOM;
    for (size_t at = 0; at < size; at += CACHE_LINE) __builtin_prefetch(batch->events + at);
    __builtin_prefetch(batch->next);
}

bool post_receive(Lane *lane, Receiver *receiver) {
    poll_cluster(lane);
    Batch *batch = take_all(&lane->post.inbox);
    bool any = batch != NULL;
    while (batch) {
        prefetch_batch(batch);
        for (size_t at = 0; receiver && at < batch->used;) {
            const Event *event = (const Event *)(const void *)(batch->events + at);
            at += event_span(event);
            receiver(lane, event);
        }
        Batch *next = batch->next;
        release_batch(lane, batch);
        batch = next;
    }
    return any;
}

/* Votes */

static void count_ballots(Lane *lane) {
    OrrRun *run = lane->run;
    Exchange *exchange = &run->exchange;
    const OrrCluster *cluster = run->options.cluster;
    atomic_store_explicit(&exchange->arrived, 0, memory_order_relaxed);
    OrrVote total = run->lanes[0]->post.ballot;
    for (int i = 1; i < run->plan.lanes; i++)
        orr_combine_votes(&total, &run->lanes[i]->post.ballot);
    if (!cluster) {
        exchange->result = total;
        gate_advance(&exchange->decided);
        return;
    }
    pthread_mutex_lock(&exchange->cluster_lock);
    cluster->begin_vote(cluster->state, &total);
    exchange->cluster_voting = true;
    pthread_mutex_unlock(&exchange->cluster_lock);
}

static void cast_ballot(Lane *lane, const OrrVote *vote) {
    Exchange *exchange = &lane->run->exchange;
    Post *post = &lane->post;
    post->ballot = *vote;
    if (lane->wants_pause) post->ballot.maxima[VOTE_ALARM] = ALARM_PAUSE;
    if (lane->failure) post->ballot.maxima[VOTE_ALARM] = ALARM_FAILURE;
    post->votes = gate_count(&exchange->decided);
    post->voting = true;
    int before = atomic_fetch_add_explicit(&exchange->arrived, 1, memory_order_acq_rel);
    if (before + 1 == lane->run->plan.lanes) count_ballots(lane);
}

static void await_result(Lane *lane, Receiver *receiver, Pastime *pastime) {
    OrrRun *run = lane->run;
    Gate *decided = &run->exchange.decided;
    Post *post = &lane->post;
    const Patience fresh = {.crowded = run->crowded, .polls = run->options.cluster != NULL};
    Patience patience = fresh;
    int64_t idle_since = 0;
    while (gate_count(decided) == post->votes) {
        int64_t now = idle_since ? wall_clock() : 0;
        bool received = post_receive(lane, receiver);
        if ((pastime && pastime(lane)) || received) {
            lane->waited += now - idle_since;
            idle_since = 0;
            patience = fresh;
            continue;
        }
        if (!idle_since) idle_since = wall_clock();
        if (gate_count(decided) != post->votes) break;
        gate_idle(decided, post->votes, &patience);
    }
    if (idle_since) lane->waited += wall_clock() - idle_since;
    post->voting = false;
    post->saw_failure = run->exchange.result.maxima[VOTE_ALARM] == ALARM_FAILURE;
}

void post_vote(Lane *lane, OrrVote *vote, Receiver *receiver, Pastime *pastime) {
    post_flush(lane);
    cast_ballot(lane, vote);
    await_result(lane, receiver, pastime);
    if (lane->post.saw_failure) longjmp(lane->escape, 1);
    *vote = lane->run->exchange.result;
    post_receive(lane, receiver);
}

void post_close(Lane *lane, Receiver *receiver) {
    post_flush(lane);
    lane->post.closing = true;
    post_vote(lane, &(OrrVote){0}, receiver, NULL);
}

void post_abandon(Lane *lane) {
    Post *post = &lane->post;
    if (post->voting) await_result(lane, NULL, NULL);
    if (post->saw_failure || post->closing) return;
    cast_ballot(lane, &(OrrVote){0});
    await_result(lane, NULL, NULL);
}
