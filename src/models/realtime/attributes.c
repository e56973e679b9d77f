/* What can be read and changed while the cpu runs. */
#include "models/realtime/cpu.h"

#include <math.h>

OrrTaskStatus cpu_status(OrrKernel *kernel, Task *task) {
    if (task->core) cpu_charge(kernel, task->core);
    const Job *job = &task->job;
    const Core *core = task->core ? task->core : task->cluster->cores;
    return (OrrTaskStatus){.name = task->plan->name,
                           .priority = task->priority,
                           .period = task->period,
                           .deadline = task->deadline,
                           .wcet = task->wcet,
                           .core = core - kernel->cpu->cores + 1,
                           .jobs = task->queued + (task->state != TASK_IDLE),
                           .cpu_time = nearest_ticks(task->cpu_time),
                           .source = job->source,
                           .arrival = job->arrival,
                           .release = job->release,
                           .absolute_deadline = job->deadline,
                           .executed = nearest_ticks(job->executed),
                           .budget = nearest_ticks(fmax(0, job->allowance - job->executed))};
}

static void set_period(OrrKernel *kernel, Task *task, OrrTime period) {
    if (!task->period)
        orr_fail(kernel->sim, "'%s' is not periodic, so its period cannot be changed",
                 task->plan->name);
    if (period == 0) orr_fail(kernel->sim, "the period of '%s' cannot be 0", task->plan->name);
    task->period = period;
    if (!task->has_deadline) task->deadline = period;
}

static void set_budget(OrrKernel *kernel, Task *task, OrrTime budget) {
    if (task->core) cpu_charge(kernel, task->core);
    task->job.allowance = task->job.executed + (double)budget;
    task->job.overran = false;
    if (task->core) cpu_aim(kernel, task->core);
}

void cpu_set_time(OrrKernel *kernel, Task *task, Attribute attribute, OrrTime time) {
    if (time < 0 && attribute != ATTRIBUTE_ABSOLUTE_DEADLINE)
        orr_fail(kernel->sim, "'%s' was given a duration of %g s; it cannot be negative",
                 task->plan->name, orr_to_seconds(kernel->sim, time));
    if (attribute == ATTRIBUTE_PERIOD) {
        set_period(kernel, task, time);
    } else if (attribute == ATTRIBUTE_DEADLINE) {
        task->deadline = time;
        task->has_deadline = true;
    } else if (attribute == ATTRIBUTE_WCET) {
        task->wcet = time;
    } else if (task->state == TASK_IDLE) {
        return;
    } else if (attribute == ATTRIBUTE_BUDGET) {
        set_budget(kernel, task, time);
    } else {
        task->job.deadline = task->job.scheduled_by = time;
        cpu_watch_deadline(kernel, task);
    }
    cpu_rerank(kernel, task);
}

void cpu_set_priority(OrrKernel *kernel, Task *task, double priority) {
    if (!isfinite(priority))
        orr_fail(kernel->sim, "'%s' was given the priority %g; it must be a finite number",
                 task->plan->name, priority);
    task->priority = priority;
    cpu_rerank(kernel, task);
}

static void move_task(OrrKernel *kernel, Task *task, Cluster *cluster) {
    bool queued = task->node.heap == &task->cluster->ready;
    task->cluster = cluster;
    kernel->cpu->unsettled = kernel->cpu->uprooted = true;
    if (!queued) return;
    node_leave(&task->node);
    heap_insert(kernel->sim, &cluster->ready, &task->node);
}

void cpu_set_core(OrrKernel *kernel, Task *task, int64_t core) {
    Cpu *cpu = kernel->cpu;
    if (cpu->plan.scheduling == SCHEDULING_GLOBAL)
        orr_fail(kernel->sim, "under global scheduling, '%s' cannot be tied to a core",
                 task->plan->name);
    if (core < 1 || core > cpu->plan.cores)
        orr_fail(kernel->sim, "'%s' cannot move to core %lld; the cores are 1 to %lld",
                 task->plan->name, (long long)core, (long long)cpu->plan.cores);
    for (task = task->server ? task->server->members : task; task; task = task->next_member)
        move_task(kernel, task, &cpu->clusters[core - 1]);
}

static void fire(OrrKernel *kernel, Alarm *alarm) {
    const Timer *timer = (Timer *)alarm;
    OrrTime time = alarm->node.key;
    set_alarm(kernel, alarm, timer->period ? orr_time_after(time, timer->period) : ORR_NEVER);
    cpu_arrive(kernel, alarm->task, time, timer->name);
}

void cpu_start_timer(OrrKernel *kernel, uint32_t timer, OrrTime first, OrrTime period) {
    Timer *started = &kernel->cpu->timers[timer];
    if (first < local_now(kernel) || period < 0)
        orr_fail(kernel->sim, "the timer '%s' cannot %s", started->name,
                 period < 0 ? "have a negative period" : "start in the past");
    started->period = period;
    started->alarm.ring = fire;
    set_alarm(kernel, &started->alarm, first);
}

OrrTime orr_local_time(const OrrKernel *kernel) { return local_now(kernel); }

void orr_set_local_time(OrrKernel *kernel, OrrTime time) {
    Clock *clock = &kernel->cpu->clock;
    if (time <= -ORR_NEVER / 2 || time >= ORR_NEVER / 2)
        orr_fail(kernel->sim, "the clock cannot be set to %g s; choose a coarser resolution",
                 orr_to_seconds(kernel->sim, time));
    clock->offset = time - clock_read((Clock){clock->drift, 0}, orr_now(kernel->sim));
    kernel->cpu->local_time = time;
    cpu_notice(kernel);
}

void orr_set_speed(OrrKernel *kernel, int64_t core, double speed) {
    Cpu *cpu = kernel->cpu;
    if (!(speed > 0 && isfinite(speed)))
        orr_fail(kernel->sim, "the speed cannot be %g; it must be above 0", speed);
    if (core < 0 || core > cpu->plan.cores)
        orr_fail(kernel->sim, "there is no core %lld; the cores are 1 to %lld", (long long)core,
                 (long long)cpu->plan.cores);
    Core *end = cpu->cores + (core ? core : cpu->plan.cores);
    for (Core *each = core ? end - 1 : cpu->cores; each < end; each++) {
        if (each->running) cpu_charge(kernel, each);
        each->speed = speed;
        if (each->running) cpu_aim(kernel, each);
    }
    cpu_notice(kernel);
}

void orr_set_power(OrrKernel *kernel, double power) {
    if (!isfinite(power)) orr_fail(kernel->sim, "the power cannot be %g W", power);
    kernel->cpu->power = power;
    cpu_update_power(kernel);
}

void orr_switch_cpu(OrrKernel *kernel, bool on) {
    kernel->cpu->switched_off = !on;
    cpu_update_power(kernel);
}
