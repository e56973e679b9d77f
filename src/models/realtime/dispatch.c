/* The kernel's loop: at each instant, work that is used up goes on, alarms ring, and cores get
 * their jobs, until none of that is left to do. */
#include "models/realtime/cpu.h"

static OrrTime earlier(OrrTime first, OrrTime second) { return first < second ? first : second; }

static OrrTime time_for(const Core *core, double work) {
    return nearest_ticks(core->speed == 1 ? work : work / core->speed);
}

void cpu_charge(OrrKernel *kernel, Core *core) {
    OrrTime now = orr_now(kernel->sim);
    OrrTime elapsed = now - core->since;
    if (elapsed == 0) return;
    OrrTime measured = orr_measured_since(kernel->sim, core->since);
    core->since = now;
    core->busy += measured;
    if (core->switching) return;
    Task *task = core->running;
    double work = now >= core->ends_at ? task->job.remaining : (double)elapsed * core->speed;
    task->job.remaining -= work;
    task->job.executed += work;
    task->cpu_time += work;
    task->records.busy += measured;
    if (task->server) task->server->budget -= elapsed;
}

static OrrTime time_to_overrun(const Core *core) {
    const Job *job = &core->running->job;
    if (job->overran || job->executed + job->remaining <= job->allowance) return ORR_NEVER;
    return job->executed < job->allowance ? time_for(core, job->allowance - job->executed) : 0;
}

void cpu_aim(OrrKernel *kernel, Core *core) {
    if (core->switching) return;
    const Task *task = core->running;
    OrrTime now = orr_now(kernel->sim);
    OrrTime left = time_for(core, task->job.remaining);
    core->ends_at = orr_time_after(now, left);
    left = earlier(left, time_to_overrun(core));
    if (task->server) left = earlier(left, task->server->budget);
    core->due = orr_time_after(now, left);
}

void cpu_execute(OrrKernel *kernel, double work) {
    kernel->task->job.remaining = work;
    cpu_aim(kernel, kernel->task->core);
}

static void begin_switch(OrrKernel *kernel, Core *core, int count) {
    core->switching = true;
    core->since = orr_now(kernel->sim);
    double work = count * (double)kernel->cpu->plan.context_switch;
    core->due = orr_time_after(core->since, time_for(core, work));
}

static Core *leave_core(OrrKernel *kernel, Task *task) {
    Core *core = task->core;
    cpu_charge(kernel, core);
    task->core = NULL;
    core->running = NULL;
    if (!core->switching) core->due = ORR_NEVER;
    kernel->cpu->unsettled = true;
    return core;
}

void cpu_vacate(OrrKernel *kernel, Task *task) {
    Core *core = leave_core(kernel, task);
    if (core->loaded != task) return;
    core->loaded = NULL;
    begin_switch(kernel, core, 1);
}

void cpu_preempt(OrrKernel *kernel, Task *task) {
    bool was_running = !leave_core(kernel, task)->switching;
    cpu_make_ready(kernel, task);
    if (was_running && task->job.started) call_hook(kernel, task, ORR_JOB_SUSPENDED);
}

static void begin_running(OrrKernel *kernel, Core *core) {
    Task *task = core->running;
    core->since = orr_now(kernel->sim);
    core->due = core->ends_at = core->since;
    if (!task->job.started) return;
    cpu_aim(kernel, core);
    call_hook(kernel, task, ORR_JOB_RESUMES);
}

/* How many context switches the core must make before it can run the task. */
static int load(Core *core, Task *task) {
    int count = (core->loaded && core->loaded != task) + !task->job.loaded;
    core->loaded = task;
    task->job.loaded = true;
    return count;
}

static void give_core(OrrKernel *kernel, Core *core, Task *task) {
    node_leave(&task->node);
    core->running = task;
    task->core = core;
    task->has_run = true;
    cpu_set_state(kernel, task, TASK_RUNNING, NULL);
    if (!task->preemptible) cpu_rerank(kernel, task);
    int switches =
        kernel->cpu->plan.context_switch && !task->plan->is_handler ? load(core, task) : 0;
    if (switches) {
        begin_switch(kernel, core, switches);
    } else {
        begin_running(kernel, core);
    }
}

/* An idle core, or else the one with the least urgent job; NULL if all are switching. */
static Core *weakest_core(const Cluster *cluster) {
    Core *weakest = NULL;
    for (Core *core = cluster->cores; core < cluster->end; core++) {
        if (core->switching) continue;
        if (!core->running) return core;
        if (!weakest || node_precedes(&weakest->running->node, &core->running->node))
            weakest = core;
    }
    return weakest;
}

/* Takes the cores from jobs that may not stay, and asks anew how urgent the others are. */
static RARE void review_running(OrrKernel *kernel) {
    Cpu *cpu = kernel->cpu;
    cpu->uprooted = false;
    for (Core *core = cpu->cores; core < cpu->cores + cpu->plan.cores; core++) {
        Task *task = core->running;
        if (!task) continue;
        const Cluster *cluster = task->cluster;
        if (cpu->halted || core < cluster->cores || core >= cluster->end) {
            cpu_preempt(kernel, task);
        } else if (cpu->plan.policy == POLICY_USER && cluster->ready.count) {
            cpu_rerank(kernel, task);
        }
    }
}

static void dispatch(OrrKernel *kernel, Cluster *cluster) {
    while (cluster->ready.count && !kernel->cpu->halted) {
        Task *next = heap_first(&cluster->ready);
        Core *core = weakest_core(cluster);
        if (!core || (core->running && core->running->node.key <= next->node.key)) return;
        count_turn(kernel);
        if (next->server && next->server->deadline <= local_now(kernel)) {
            cpu_renew_server(kernel, next->server);
        } else if (core->running) {
            cpu_preempt(kernel, core->running);
        } else {
            give_core(kernel, core, next);
        }
    }
}

static void proceed(OrrKernel *kernel, Task *task) {
    Cpu *cpu = kernel->cpu;
    Job *job = &task->job;
    job->remaining = 0; /* of what is less than a tick's work */
    if (!job->started) {
        job->started = true;
        orr_tally(kernel->sim, &task->records.latency,
                  (double)(orr_now(kernel->sim) - job->arrived));
        call_hook(kernel, task, ORR_JOB_STARTS);
    }
    kernel->task = cpu->executing = task;
    bool goes_on = task->plan->code.code ? cpu_run_code(kernel) : cpu_run_steps(kernel);
    kernel->task = cpu->executing = NULL;
    if (!goes_on) cpu_finish_job(kernel, task);
}

static void end_switch(OrrKernel *kernel, Core *core) {
    core->switching = false;
    core->due = ORR_NEVER;
    kernel->cpu->unsettled = true;
    if (core->running) begin_running(kernel, core);
}

/* The job goes on before its budgets are looked at, so that using one up exactly is no overrun. */
static void serve(OrrKernel *kernel, Core *core) {
    cpu_charge(kernel, core);
    if (core->switching) {
        end_switch(kernel, core);
        return;
    }
    Task *task = core->running;
    if (orr_now(kernel->sim) >= core->ends_at) proceed(kernel, task);
    if (task->server && task->server->budget <= 0) cpu_exhaust_server(kernel, task->server);
    if (!task->core || core->due > orr_now(kernel->sim)) return;
    if (time_to_overrun(core) == 0) cpu_overrun(kernel, task);
    cpu_aim(kernel, core);
}

static void ring_alarms(OrrKernel *kernel) {
    const Heap *alarms = &kernel->cpu->alarms;
    while (alarms->count && alarms->nodes[0]->key <= local_now(kernel)) {
        Alarm *alarm = heap_first(alarms);
        count_turn(kernel);
        alarm->ring(kernel, alarm);
    }
}

static OrrTime next_instant(const Cpu *cpu) {
    const Alarm *alarm = heap_first(&cpu->alarms);
    OrrTime next = alarm ? clock_reaches(cpu->clock, alarm->node.key) : ORR_NEVER;
    for (int64_t i = 0; i < cpu->plan.cores; i++) next = earlier(next, cpu->cores[i].due);
    return next;
}

/* The event comes last in its tick, so that jobs see all else that happens then. */
static void plan_wake(OrrContext *sim, Cpu *cpu, OrrTime next) {
    if (next == cpu->wake_time) return;
    if (cpu->wake_time != ORR_NEVER) orr_cancel(sim, cpu->wake);
    cpu->wake_time = next;
    if (next == ORR_NEVER) return;
    cpu->wake = orr_schedule_with_priority(sim, cpu->wake_port, next - orr_now(sim),
                                           ORR_PRIORITY_LAST, NULL, 0);
}

static void take_turn(OrrKernel *kernel) {
    Cpu *cpu = kernel->cpu;
    count_turn(kernel);
    for (Core *core = cpu->cores; core < cpu->cores + cpu->plan.cores; core++)
        if (core->due <= orr_now(kernel->sim)) serve(kernel, core);
    ring_alarms(kernel);
    while (cpu->unsettled) {
        count_turn(kernel);
        cpu->unsettled = false;
        if (cpu->uprooted || cpu->plan.policy == POLICY_USER) review_running(kernel);
        for (size_t i = 0; i < cpu->cluster_count; i++) dispatch(kernel, &cpu->clusters[i]);
    }
}

__attribute__((flatten)) void cpu_attend(OrrContext *sim, Cpu *cpu, const void *nothing) {
    (void)nothing;
    OrrKernel kernel = enter_cpu(sim, cpu);
    cpu->attending = true;
    cpu->turns = 0;
    OrrTime next;
    do {
        take_turn(&kernel);
        next = next_instant(cpu);
    } while (next <= orr_now(sim));
    cpu->attending = false;
    plan_wake(sim, cpu, next);
}

void cpu_wake(OrrContext *sim, Cpu *cpu, const void *nothing) {
    cpu->wake_time = ORR_NEVER;
    cpu_attend(sim, cpu, nothing);
}

void cpu_notice(OrrKernel *kernel) {
    if (!kernel->cpu->attending) orr_settle(kernel->sim, kernel->cpu->attend_port, 0);
}
