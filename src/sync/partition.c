/* Several divisions are tried: consecutive ranges of equal load, and clusters of the blocks that
 * talk most, dealt out from the heaviest down. Each is made from half of the samples and judged by
 * the other half, because a few thousand samples of random traffic always seem to have clusters. */
#include "sync/partition.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* What an event for another lane costs each of the two, in nanoseconds. */
#define MESSAGE_COST 25.0

typedef struct Edge {
    uint32_t ends; /* two blocks, the lower one in the upper half */
    float traffic;
} Edge;

typedef struct Cluster {
    double load;
    uint16_t root;
} Cluster;

typedef struct Workspace {
    const Partition *partition;
    double total;
    double margin;
    double to_beat;
    bool improved;
    size_t edge_count;
    double block_loads[MOST_BLOCKS];
    double loads[MOST_BLOCKS]; /* of the cluster that a block is the root of */
    uint16_t parents[MOST_BLOCKS];
    Cluster clusters[MOST_BLOCKS];
    uint16_t trial[MOST_BLOCKS];
    uint16_t best[MOST_BLOCKS];
    Edge edges[];
} Workspace;

/* The time that the busiest lane would have taken, by the odd samples. */
static double judge(const Partition *partition, const uint16_t *owners) {
    double times[ORR_MAX_WORKERS] = {0};
    for (size_t i = 1; i < partition->sample_count; i += 2) {
        const Sample *sample = &partition->samples[i];
        int from = owners[sample->block];
        int to = owners[sample->target];
        times[from] += sample->cost;
        if (from == to) continue;
        times[from] += MESSAGE_COST * sample->events;
        times[to] += MESSAGE_COST * sample->events;
    }
    double longest = 0;
    for (int lane = 0; lane < partition->lanes; lane++) {
        longest = times[lane] > longest ? times[lane] : longest;
    }
    return longest;
}

/* About twice the relative standard error of that time. */
static double noise_of(const Partition *partition) {
    double sum = 0;
    double squares = 0;
    for (size_t i = 1; i < partition->sample_count; i += 2) {
        sum += partition->samples[i].cost;
        squares += (double)partition->samples[i].cost * partition->samples[i].cost;
    }
    return 2 * sqrt(squares * (partition->lanes - 1)) / sum;
}

static int by_ends(const void *a, const void *b) {
    uint32_t first = ((const Edge *)a)->ends;
    uint32_t second = ((const Edge *)b)->ends;
    return (first > second) - (first < second);
}

static int by_traffic(const void *a, const void *b) {
    float first = ((const Edge *)a)->traffic;
    float second = ((const Edge *)b)->traffic;
    return (first < second) - (first > second);
}

static int by_load(const void *a, const void *b) {
    double first = ((const Cluster *)a)->load;
    double second = ((const Cluster *)b)->load;
    return (first < second) - (first > second);
}

/* Sums the even samples into loads, and into edges from the busiest down. */
static void learn(Workspace *space) {
    const Partition *partition = space->partition;
    size_t count = 0;
    for (size_t i = 0; i < partition->sample_count; i += 2) {
        const Sample *sample = &partition->samples[i];
        space->block_loads[sample->block] += sample->cost;
        space->total += sample->cost;
        uint32_t low = sample->block < sample->target ? sample->block : sample->target;
        uint32_t high = (uint32_t)sample->block + sample->target - low;
        if (low != high) space->edges[count++] = (Edge){low << 16 | high, sample->events};
    }
    qsort(space->edges, count, sizeof(Edge), by_ends);
    for (size_t i = 0; i < count; i++) {
        Edge *last = space->edge_count ? &space->edges[space->edge_count - 1] : NULL;
        if (last && last->ends == space->edges[i].ends) {
            last->traffic += space->edges[i].traffic;
        } else {
            space->edges[space->edge_count++] = space->edges[i];
        }
    }
    qsort(space->edges, space->edge_count, sizeof(Edge), by_traffic);
}

static uint16_t root_of(uint16_t *parents, size_t block) {
    while (parents[block] != block) block = parents[block] = parents[parents[block]];
    return (uint16_t)block;
}

/* Returns how many clusters there are. */
static size_t make_clusters(Workspace *space, double largest) {
    size_t block_count = space->partition->block_count;
    memcpy(space->loads, space->block_loads, block_count * sizeof(double));
    for (size_t block = 0; block < block_count; block++) space->parents[block] = (uint16_t)block;
    for (size_t i = 0; i < space->edge_count; i++) {
        uint16_t a = root_of(space->parents, space->edges[i].ends >> 16);
        uint16_t b = root_of(space->parents, space->edges[i].ends & UINT16_MAX);
        if (a == b || space->loads[a] + space->loads[b] >= largest) continue;
        space->parents[b] = a;
        space->loads[a] += space->loads[b];
    }
    size_t count = 0;
    for (size_t block = 0; block < block_count; block++) {
        if (space->parents[block] != block) continue;
        space->clusters[count++] = (Cluster){space->loads[block], (uint16_t)block};
    }
    qsort(space->clusters, count, sizeof(Cluster), by_load);
    return count;
}

/* Ranges keep neighbours together, and rest on many samples each. */
static void cut_into_ranges(Workspace *space) {
    const Partition *partition = space->partition;
    double before = 0;
    for (size_t block = 0; block < partition->block_count; block++) {
        int lane =
            (int)((before + space->block_loads[block] / 2) / space->total * partition->lanes);
        space->trial[block] = (uint16_t)(lane < partition->lanes ? lane : partition->lanes - 1);
        before += space->block_loads[block];
    }
}

/* Each cluster goes to the lane with least so far. One that no sample has hit is not idle for that.
 */
static void deal(Workspace *space, size_t count) {
    const Partition *partition = space->partition;
    double loads[ORR_MAX_WORKERS] = {0};
    double unseen = space->total / (double)partition->sample_count / 4;
    for (size_t i = 0; i < count; i++) {
        uint16_t lane = partition->owners[space->clusters[i].root];
        for (uint16_t other = 0; other < partition->lanes; other++) {
            if (loads[other] < loads[lane]) lane = other;
        }
        loads[lane] += space->clusters[i].load + unseen;
        space->trial[space->clusters[i].root] = lane;
    }
    for (size_t block = 0; block < partition->block_count; block++) {
        space->trial[block] = space->trial[root_of(space->parents, block)];
    }
}

static void keep_if_best(Workspace *space) {
    double time = judge(space->partition, space->trial);
    if (time >= space->to_beat) return;
    space->to_beat = space->margin * time;
    space->improved = true;
    memcpy(space->best, space->trial, space->partition->block_count * sizeof *space->best);
}

bool partition_improve(Partition *partition) {
    static const double cluster_shares[] = {1.15, 0.25, 0};
    Workspace *space = calloc(1, sizeof *space + partition->sample_count * sizeof(Edge));
    if (!space) return false;
    space->partition = partition;
    learn(space);
    space->margin = 1 - noise_of(partition);
    space->to_beat = space->margin * judge(partition, partition->owners);
    cut_into_ranges(space);
    keep_if_best(space);
    for (size_t i = 0; i < sizeof cluster_shares / sizeof *cluster_shares; i++) {
        deal(space, make_clusters(space, cluster_shares[i] * space->total / partition->lanes));
        keep_if_best(space);
    }
    bool improved = space->improved;
    if (improved)
        memcpy(partition->owners, space->best, partition->block_count * sizeof *space->best);
    free(space);
    return improved;
}
