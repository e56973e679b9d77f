#include "sync/engine.h"
#include "sync/partition.h"

#include <stdlib.h>

enum {
    BLOCKS_OF_A_PART = 8,
    FEWEST_SAMPLES = 64,
    FIRST_REVIEW = 2 * MILLISECOND,
    REVIEW_SHARE = 64,
    WORK_BEFORE_MOVING =
        250, /* nanoseconds for each pending event: ten times what moving it takes */
};

void samples_add(Lane *lane, double cost) {
    const Worker *worker = &lane->worker;
    uint32_t target = worker->last_target == UINT32_MAX ? worker->sim.entity : worker->last_target;
    lane->samples.ring[lane->samples.count++ % SAMPLES_KEPT] = (Sample){
        .block = (uint16_t)(worker->sim.entity >> lane->owners.shift),
        .target = (uint16_t)(target >> lane->owners.shift),
        .events = (float)lane->watch.interval,
        .cost = (float)cost,
    };
}

uint32_t placement_first_entity(const OrrRun *run, uint32_t block) {
    uint64_t first = (uint64_t)block << run->placement.owners.shift;
    return first < run->model->entity_count ? (uint32_t)first : run->model->entity_count;
}

/* Before anything is measured, an entity weighs as much as it has components. */
static double weight_of(const OrrRun *run, uint32_t block) {
    uint32_t first = placement_first_entity(run, block);
    size_t components = world_group(run->model, first)->component_count;
    return (double)(placement_first_entity(run, block + 1) - first) * (double)(components + 1);
}

/* Gives consecutive blocks to the lanes `lane`, `lane + step` and so on. */
static void divide(OrrRun *run, uint32_t first, uint32_t end, int parts, int lane, int step) {
    double total = 0;
    for (uint32_t block = first; block < end; block++) total += weight_of(run, block);
    double before = 0;
    for (uint32_t block = first; block < end; block++) {
        double weight = weight_of(run, block);
        int part = block == first ? 0 : (int)((before + weight / 2) / total * parts);
        run->placement.lanes[block] = (uint16_t)(lane + step * (part < parts ? part : parts - 1));
        before += weight;
    }
}

/* Groups are busy at different times, so each lane of a rank gets its part of every large one. */
static void divide_among_lanes(OrrRun *run, uint32_t first, uint32_t end, int lanes, int lane) {
    divide(run, first, end, lanes, lane, 1);
    for (uint32_t next = first; first < end; first = next) {
        const Group *group = world_group(run->model, placement_first_entity(run, first));
        while (next < end && placement_first_entity(run, next) < group->first + group->count)
            next++;
        if (next - first >= (uint32_t)lanes * BLOCKS_OF_A_PART)
            divide(run, first, next, lanes, lane, 1);
    }
}

void placement_init(OrrRun *run, int ranks, int lanes) {
    Placement *placement = &run->placement;
    unsigned shift = 0;
    while ((run->model->entity_count - 1) >> shift >= MOST_BLOCKS) shift++;
    *placement = (Placement){.owners = {placement->lanes, shift}, .review_due = FIRST_REVIEW};
    placement->block_count = ((run->model->entity_count - 1) >> shift) + 1;
    divide(run, 0, placement->block_count, ranks, 0, run->options.workers);
    uint32_t end = 0;
    for (int rank = 0; rank < run_ranks(run); rank++) {
        int first_lane = rank * run->options.workers;
        uint32_t first = end;
        while (end < placement->block_count && placement->lanes[end] == first_lane) end++;
        divide_among_lanes(run, first, end, lanes, first_lane);
        if (rank != run_rank(run)) continue;
        placement->first_block = first;
        placement->end_block = end;
    }
}

static bool move_if_astray(void *context, Event *event) {
    Lane *lane = context;
    int owner = owner_of(lane->owners, event->to.entity);
    if (owner == lane->number) return false;
    /* A copy if there is room, or two cores would go on writing to neighbouring cache lines. */
    Worker *worker = &lane->run->lanes[owner % lane->run->options.workers]->worker;
    const Budget *budget = worker->pool.budget;
    bool copies = budget_used(budget) < budget->limit / 2;
    pending_push(&worker->pending, copies ? worker_copy_event(worker, event) : event);
    if (copies) worker_free_event(&lane->worker, event);
    return true;
}

static void move_events(OrrRun *run) {
    size_t cancelled = 0;
    history_forget(run);
    run->placement.changed = run->options.cluster != NULL;
    for (int i = 0; i < run->plan.lanes; i++) {
        Lane *lane = run->lanes[i];
        cancelled += lane->worker.cancelled;
        lane->worker.cancelled = 0;
    }
    for (int i = 0; i < run->plan.lanes; i++) {
        pending_remove_if(&run->lanes[i]->worker.pending, move_if_astray, run->lanes[i]);
    }
    run->lanes[0]->worker.cancelled = cancelled;
}

/* Returns how many samples it has put there, with blocks counted from this rank's first. */
static size_t collect_samples(const OrrRun *run, Sample *samples) {
    uint32_t first = run->placement.first_block;
    uint32_t blocks = run->placement.end_block - first;
    size_t count = 0;
    for (int i = 0; i < run->plan.lanes; i++) {
        const Samples *own = &run->lanes[i]->samples;
        size_t kept = own->count < SAMPLES_KEPT ? own->count : SAMPLES_KEPT;
        for (size_t j = 0; j < kept; j++) {
            Sample sample = own->ring[j];
            if (sample.block - first >= blocks) continue;
            if (sample.target - first >= blocks) sample.target = sample.block;
            sample.block = (uint16_t)(sample.block - first);
            sample.target = (uint16_t)(sample.target - first);
            sample.cost *= (float)own->count / (float)kept;
            sample.events *= (float)own->count / (float)kept;
            samples[count++] = sample;
        }
    }
    return count;
}

/* Changes the table, but moves nothing yet. Returns how many entities it has given to another lane.
 */
static uint64_t improve(OrrRun *run, int lanes) {
    Placement *placement = &run->placement;
    Sample *samples = malloc((size_t)run->plan.lanes * SAMPLES_KEPT * sizeof *samples);
    if (!samples) return 0;
    uint16_t owners[MOST_BLOCKS];
    uint16_t *table = placement->lanes + placement->first_block;
    int first_lane = run->lanes[0]->number;
    Partition partition = {samples, collect_samples(run, samples),
                           placement->end_block - placement->first_block, lanes, owners};
    for (size_t i = 0; i < partition.block_count; i++)
        owners[i] = (uint16_t)(table[i] - first_lane);
    bool improved = partition.sample_count >= FEWEST_SAMPLES && partition_improve(&partition);
    free(samples);
    uint64_t moved = 0;
    for (uint32_t i = 0; improved && i < partition.block_count; i++) {
        uint32_t block = placement->first_block + i;
        if (table[i] == owners[i] + first_lane) continue;
        table[i] = (uint16_t)(owners[i] + first_lane);
        moved += placement_first_entity(run, block + 1) - placement_first_entity(run, block);
    }
    return moved;
}

void placement_spread(OrrRun *run, int lanes) {
    Placement *placement = &run->placement;
    uint16_t present[MOST_BLOCKS];
    memcpy(present, placement->lanes, sizeof present);
    if (lanes == placement->former_count) {
        memcpy(placement->lanes, placement->former, sizeof present);
    } else {
        divide_among_lanes(run, placement->first_block, placement->end_block, lanes,
                           run->lanes[0]->number);
    }
    if (lanes > 1) improve(run, lanes);
    memcpy(placement->former, present, sizeof present);
    placement->former_count = run->plan.lanes;
    move_events(run);
    for (int i = 0; i < run->lane_count; i++) run->lanes[i]->samples.count = 0;
}

void placement_review(OrrRun *run) {
    if (run->plan.lanes == 1 || run->elapsed < run->placement.review_due) return;
    size_t samples = 0;
    size_t pending = 0;
    for (int i = 0; i < run->plan.lanes; i++) {
        samples += run->lanes[i]->samples.count;
        pending += pending_count(&run->lanes[i]->worker.pending);
    }
    if (samples < FEWEST_SAMPLES || run->elapsed < (int64_t)pending * WORK_BEFORE_MOVING) return;
    int64_t began = wall_clock();
    uint64_t moved = improve(run, run->plan.lanes);
    if (moved) move_events(run);
    run->lanes[0]->profile.entities_moved += moved;
    for (int i = 0; i < run->plan.lanes; i++) run->lanes[i]->samples.count = 0;
    run->placement.review_due = run->elapsed + REVIEW_SHARE * (wall_clock() - began);
}

void placement_share(OrrRun *run) {
    const OrrCluster *cluster = run->options.cluster;
    Placement *placement = &run->placement;
    size_t own = (placement->end_block - placement->first_block) * sizeof *placement->lanes;
    size_t sizes[cluster->size];
    void *all =
        cluster->gather(cluster->state, placement->lanes + placement->first_block, own, sizes);
    memcpy(placement->lanes, all, placement->block_count * sizeof *placement->lanes);
    free(all);
    placement->changed = false;
}
