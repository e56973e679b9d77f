/* The lanes of a run and their threads. */
#include "base/cores.h"
#include "sync/engine.h"

#include <math.h>

enum {
    LOOK_EVERY = 50 * MICROSECOND,
    FEW_SAMPLES = 1024, /* the first are taken quickly, so that a first placement need not wait */
    LONGEST_INTERVAL = 4093,
    EFFECTS_WORTH_A_PAUSE = 1 << 18,
};

void lane_fail(Lane *lane, Failure failure) {
    lane->failure = failure;
    longjmp(lane->escape, 1);
}

static void tell_thread(const OrrRun *run, const OrrContext *sim) {
    if (run->options.on_thread) run->options.on_thread(run->options.user, sim);
}

static void do_job(Lane *lane, bool alone) {
    OrrRun *run = lane->run;
    lane->worker.pool.exhausted = &lane->escape;
    lane->worker.stack_base = (uintptr_t)__builtin_frame_address(0);
    lane->wants_pause = false;
    lane->watch.timing = false;
    post_open(lane);
    tell_thread(run, &lane->worker.sim);
    if (setjmp(lane->escape) == 0) {
        run->job(lane);
    } else {
        if (!lane->failure && !lane->post.saw_failure) lane->failure = FAILURE_MEMORY;
        if (!alone) post_abandon(lane);
    }
    tell_thread(run, NULL);
    lane->worker.pool.exhausted = &run->escape;
}

/* Two lanes on one core would spoil a whole trial of `auto`. */
static void find_own_core(Lane *lane) {
    const OrrRun *run = lane->run;
    cpu_set_t taken;
    CPU_ZERO(&taken);
    for (int i = 0; run->lanes[i] != lane; i++) {
        CPU_SET((size_t)atomic_load_explicit(&run->lanes[i]->core, memory_order_relaxed), &taken);
    }
    atomic_store_explicit(&lane->core, core_avoid(&taken), memory_order_relaxed);
}

static void *serve(void *argument) {
    Lane *lane = argument;
    bool crowded = false;
    for (unsigned seen = 0;; seen++) {
        gate_wait(&lane->start, seen, crowded);
        if (!lane->run->job) return NULL;
        crowded = lane->run->crowded;
        if (!crowded) find_own_core(lane);
        do_job(lane, false);
        gate_advance(&lane->run->done);
    }
}

static Lane *make_lane(OrrRun *run, int thread) {
    Lane *lane = budget_allocate(&run->budget, sizeof *lane);
    if (!lane) longjmp(run->escape, 1);
    /* The ring of samples is most of a lane, and is written before it is read. */
    size_t after_ring = offsetof(Lane, samples.ring) + sizeof lane->samples.ring;
    memset(lane, 0, offsetof(Lane, samples.ring));
    memset((char *)lane + after_ring, 0, sizeof *lane - after_ring);
    lane->run = run;
    lane->number = run_rank(run) * run->options.workers + thread;
    lane->owners = run->placement.owners;
    lane->watch = (Watch){.interval = 1, .event_cost = 50};
    lane->start = GATE_INITIALIZER;
    lane->worker.pool = (Pool){.budget = &run->budget, .exhausted = &run->escape};
    worker_init(&lane->worker, &run->world);
    post_init(lane);
    return lane;
}

bool team_grow(OrrRun *run, int count) {
    while (run->lane_count < count) {
        Lane *lane = make_lane(run, run->lane_count);
        if (run->lane_count > 0 && pthread_create(&lane->thread, NULL, serve, lane) != 0)
            return false;
        run->lanes[run->lane_count++] = lane;
    }
    return true;
}

void team_run(OrrRun *run, Job *job) {
    unsigned finished = gate_count(&run->done) + (unsigned)run->plan.lanes - 1;
    run->job = job;
    atomic_store_explicit(&run->lanes[0]->core, sched_getcpu(), memory_order_relaxed);
    for (int i = 1; i < run->plan.lanes; i++) gate_advance(&run->lanes[i]->start);
    do_job(run->lanes[0], false);
    for (unsigned seen = gate_count(&run->done); seen != finished; seen = gate_count(&run->done)) {
        gate_wait(&run->done, seen, run->crowded);
    }
}

void team_run_alone(OrrRun *run, Job *job) {
    Lane *first = run->lanes[0];
    for (int i = 1; i < run->plan.lanes; i++) run->lanes[i]->worker.pool.exhausted = &first->escape;
    run->job = job;
    do_job(first, true);
    for (int i = 1; i < run->plan.lanes; i++) run->lanes[i]->worker.pool.exhausted = &run->escape;
}

void team_dismiss(OrrRun *run) {
    run->job = NULL;
    for (int i = 1; i < run->lane_count; i++) gate_advance(&run->lanes[i]->start);
    for (int i = 1; i < run->lane_count; i++) pthread_join(run->lanes[i]->thread, NULL);
    run->lane_count = 0;
}

static void finish_timing(Lane *lane, int64_t cost) {
    Watch *watch = &lane->watch;
    /* A thread that lost its core must not pass for a costly event. */
    double usual = watch->event_cost;
    watch->event_cost += ((double)cost < 8 * usual ? (double)cost - usual : 7 * usual) / 16;
    /* Nor should it move its entity: hardly any event takes a thousand times the usual. */
    samples_add(lane, fmin((double)cost, 1000 * usual) * (double)watch->interval);
}

void lane_look_up(Lane *lane) {
    Watch *watch = &lane->watch;
    Worker *worker = &lane->worker;
    int64_t now = wall_clock();
    int64_t passed = now - watch->looked;
    watch->looked = now;
    if (now > lane->run->deadline || worker->effects.count > EFFECTS_WORTH_A_PAUSE) {
        lane->wants_pause = true;
    }
    if (watch->timing) {
        finish_timing(lane, passed);
        watch->timing = false;
        worker->countdown = watch->interval;
        return;
    }
    /* Odd steps keep the interval from falling in with a period of the model. */
    int64_t wanted = lane->samples.count < FEW_SAMPLES ? LOOK_EVERY / 12 : LOOK_EVERY;
    if (passed < wanted) {
        watch->interval += watch->interval < LONGEST_INTERVAL ? watch->interval / 4 + 1 : -7;
    } else {
        watch->interval = watch->interval * wanted / (passed + 1) / 2 + watch->interval / 2 + 1;
    }
    watch->timing = true;
    worker->last_target = UINT32_MAX;
    worker->countdown = 1;
}
