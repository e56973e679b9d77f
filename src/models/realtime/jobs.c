/* A job's life: arrival, the wait behind earlier ones, release, overruns and its end. */
#include "models/realtime/cpu.h"

#include <math.h>

static inline void mark(OrrKernel *kernel, const Task *task, const char *text, OrrTime time) {
    if (orr_wants_changes(kernel->sim)) cpu_draw_mark(kernel, task, text, time);
}

static void pass_deadline(OrrKernel *kernel, Alarm *alarm) {
    const TaskPlan *plan = alarm->task->plan;
    node_leave(&alarm->node);
    if (plan->kill_late) cpu_kill_job(kernel, alarm->task);
    if (plan->deadline_handler != NO_INDEX)
        cpu_arrive(kernel, &kernel->cpu->tasks[plan->deadline_handler], local_now(kernel),
                   plan->name);
}

void cpu_watch_deadline(OrrKernel *kernel, Task *task) {
    if (!task->plan->kill_late && task->plan->deadline_handler == NO_INDEX) return;
    task->deadline_alarm.ring = pass_deadline;
    set_alarm(kernel, &task->deadline_alarm, task->job.deadline);
}

void cpu_overrun(OrrKernel *kernel, Task *task) {
    const TaskPlan *plan = task->plan;
    task->job.overran = true;
    orr_count(kernel->sim, &task->records.overruns, 1);
    mark(kernel, task, "overrun", orr_now(kernel->sim));
    if (plan->overrun_handler != NO_INDEX)
        cpu_arrive(kernel, &kernel->cpu->tasks[plan->overrun_handler], local_now(kernel),
                   plan->name);
}

/* Makes the batch's first job the active one. */
static void release(OrrKernel *kernel, Task *task, const Batch *batch, OrrTime arrived) {
    OrrTime deadline = orr_time_after(batch->first, batch->deadline);
    task->job = (Job){.source = batch->source,
                      .arrived = arrived,
                      .arrival = batch->first,
                      .release = local_now(kernel),
                      .deadline = deadline,
                      .scheduled_by = deadline,
                      .allowance = task->wcet == ORR_NEVER ? INFINITY : (double)task->wcet};
    if (task->plan->server_index != NO_INDEX && !task->server)
        task->job.scheduled_by = cpu_next_served_deadline(kernel, task);
    task->next_operation = task->plan->operations;
    task->resume_point = 0;
    task->has_run = false;
    task->sampled = ORR_NEVER;
    task->node.since = arrived;
    orr_tally(kernel->sim, &task->records.release_latency,
              (double)(orr_now(kernel->sim) - arrived));
    cpu_watch_deadline(kernel, task);
    cpu_make_ready(kernel, task);
}

static bool continues(const Batch *batch, const Batch *job) {
    if (batch->source != job->source || batch->deadline != job->deadline ||
        batch->clock_offset != job->clock_offset || batch->lag != job->lag)
        return false;
    if (batch->count == 1) return job->first >= batch->first;
    return job->first == batch->first + batch->count * batch->interval;
}

static void queue_job(OrrKernel *kernel, Task *task, Batch *job) {
    Clock clock = kernel->cpu->clock;
    job->clock_offset = clock.offset;
    job->lag = orr_now(kernel->sim) - clock_reaches(clock, job->first);
    Batch *last = task->last_batch;
    if (task->queued++ && continues(last, job)) {
        if (last->count++ == 1) last->interval = job->first - last->first;
        return;
    }
    task->last_batch = orr_allocate(kernel->sim, sizeof *job);
    *task->last_batch = *job;
    *(task->backlog ? &last->next : &task->backlog) = task->last_batch;
}

void cpu_arrive(OrrKernel *kernel, Task *task, OrrTime arrival, const char *source) {
    OrrTime now = orr_now(kernel->sim);
    if (kernel->cpu->halted) {
        orr_count(kernel->sim, &task->records.dropped, 1);
        mark(kernel, task, "dropped", now);
        return;
    }
    mark(kernel, task, "release", now);
    call_hook(kernel, task, ORR_JOB_ARRIVES);
    Batch job = {.source = source, .first = arrival, .count = 1, .deadline = task->deadline};
    if (task->state != TASK_IDLE) {
        queue_job(kernel, task, &job);
        return;
    }
    release(kernel, task, &job, now);
    call_hook(kernel, task, ORR_JOB_RELEASED);
}

static void arrive_as_requested(OrrKernel *kernel, Alarm *alarm) {
    node_leave(&alarm->node);
    Timer request = *(Timer *)alarm;
    orr_free(kernel->sim, alarm);
    cpu_arrive(kernel, request.alarm.task, request.alarm.node.key, request.name);
}

void cpu_request(OrrKernel *kernel, Task *task, OrrTime arrival) {
    const char *source = kernel->task ? kernel->task->plan->name : "";
    OrrTime now = local_now(kernel);
    if (arrival < now)
        orr_fail(kernel->sim, "a job of '%s' was asked for %g s in the past", task->plan->name,
                 ((double)now - (double)arrival) / kernel->sim->ticks_per_second);
    if (arrival == now) {
        cpu_arrive(kernel, task, now, source);
    } else if (arrival != ORR_NEVER) {
        Timer *request = orr_allocate(kernel->sim, sizeof *request);
        *request = (Timer){{.ring = arrive_as_requested, .task = task}, .name = source};
        set_alarm(kernel, &request->alarm, arrival);
    }
}

static void release_next(OrrKernel *kernel, Task *task) {
    node_leave(&task->deadline_alarm.node);
    Batch *batch = task->backlog;
    if (!batch) {
        cpu_set_state(kernel, task, TASK_IDLE, NULL);
        return;
    }
    Clock then = {kernel->cpu->clock.drift, batch->clock_offset};
    release(kernel, task, batch, clock_reaches(then, batch->first) + batch->lag);
    task->queued--;
    batch->first += batch->interval;
    if (--batch->count == 0) {
        task->backlog = batch->next;
        orr_free(kernel->sim, batch);
    }
    call_hook(kernel, task, ORR_JOB_RELEASED);
}

static void count_miss(OrrKernel *kernel, Task *task, OrrTime deadline) {
    orr_count(kernel->sim, &task->records.missed, 1);
    mark(kernel, task, "missed", deadline);
}

void cpu_finish_job(OrrKernel *kernel, Task *task) {
    OrrContext *sim = kernel->sim;
    if (task->held)
        orr_fail(sim, "a job of '%s' ends while it holds the monitor '%s'; unlock that first",
                 task->plan->name, task->held->name);
    call_hook(kernel, task, ORR_JOB_FINISHES);
    cpu_vacate(kernel, task);
    orr_observe(sim, &task->records.response, (double)(orr_now(sim) - task->job.arrived));
    orr_tally(sim, &task->records.execution, task->job.executed);
    OrrTime deadline = clock_reaches(kernel->cpu->clock, task->job.deadline);
    if (orr_now(sim) > deadline) count_miss(kernel, task, deadline);
    release_next(kernel, task);
}

void cpu_kill_job(OrrKernel *kernel, Task *task) {
    OrrContext *sim = kernel->sim;
    if (kernel->cpu->hook_depth)
        orr_fail(sim, "a hook cannot kill a job; let it create a job of a handler that does");
    if (task == kernel->cpu->executing)
        orr_fail(sim, "a job of '%s' cannot kill itself; let it end", task->plan->name);
    if (task->state == TASK_IDLE) return;
    call_hook(kernel, task, ORR_JOB_KILLED);
    if (task->core) cpu_vacate(kernel, task);
    node_leave(&task->node);
    node_leave(&task->sleep_alarm.node);
    task->waits_in_turn = false;
    task->awaits_message = false;
    orr_free(sim, task->item);
    task->item = NULL;
    cpu_abandon_monitors(kernel, task);
    orr_count(sim, &task->records.killed, 1);
    mark(kernel, task, "killed", orr_now(sim));
    OrrTime deadline = clock_reaches(kernel->cpu->clock, task->job.deadline);
    if (orr_now(sim) >= deadline) count_miss(kernel, task, deadline);
    release_next(kernel, task);
}

int64_t cpu_overdue_jobs(const OrrContext *sim, const Cpu *cpu, const Task *task) {
    OrrTime now = clock_read(cpu->clock, orr_now(sim));
    int64_t count = task->state != TASK_IDLE && task->job.deadline <= now;
    for (const Batch *batch = task->backlog; batch; batch = batch->next) {
        OrrTime first = orr_time_after(batch->first, batch->deadline);
        if (first > now) continue;
        int64_t due = batch->interval ? (now - first) / batch->interval + 1 : batch->count;
        count += due < batch->count ? due : batch->count;
    }
    return count;
}
