/* Setting a cpu up for a run, and what reaches it from outside: arrivals, messages, triggers and
 * its battery. */
#include "models/realtime/cpu.h"

#include <math.h>

#define ALLOCATE(sim, items, count) ((items) = orr_allocate(sim, (size_t)(count) * sizeof *(items)))

typedef struct Listener {
    Cpu *cpu;
    Task *task;
    const char *source; /* NULL if messages ask for no job */
} Listener;

static void on_message(OrrContext *sim, const Listener *listener, const OrrMessage *message) {
    OrrKernel kernel = enter_cpu(sim, listener->cpu);
    Task *task = listener->task;
    if (task->plan->receives && !kernel.cpu->halted) {
        orr_inbox_put(sim, &task->inbox, message);
        if (task->awaits_message) cpu_unblock(&kernel, task);
    }
    if (listener->source) cpu_arrive(&kernel, task, local_now(&kernel), listener->source);
    cpu_notice(&kernel);
}

static void start_listening(OrrKernel *kernel, Task *task, const Listens *listens) {
    OrrContext *sim = kernel->sim;
    for (const ListenPlan *plan = listens->items; plan != listens->items + listens->count; plan++) {
        Listener *listener = orr_allocate(sim, sizeof *listener);
        bool starts_jobs = listens == &task->plan->on;
        *listener = (Listener){kernel->cpu, task, starts_jobs ? plan->node_name : NULL};
        orr_node_listen(sim, orr_node(sim, &plan->node), plan->stream_number,
                        ORR_RECEIVER(on_message), listener);
    }
}

void cpu_on_trigger(OrrContext *sim, Cpu *cpu, const OrrSignalNotice *notice) {
    const TriggerPlan *plan = &cpu->plan.triggers.items[notice->tag];
    if (orr_now(sim) < cpu->quiet_until[notice->tag]) return;
    cpu->quiet_until[notice->tag] = orr_time_after(orr_now(sim), plan->spacing);
    OrrKernel kernel = enter_cpu(sim, cpu);
    cpu_arrive(&kernel, &cpu->tasks[plan->task], local_now(&kernel),
               cpu->plan.triggers.keys[notice->tag]);
    cpu_notice(&kernel);
}

/* A cpu stays connected to an empty battery, which so revives only if it can carry the load. */
void cpu_update_power(OrrKernel *kernel) {
    Cpu *cpu = kernel->cpu;
    if (cpu->battery)
        orr_draw_power(kernel->sim, cpu->battery, &cpu->drawn, cpu->switched_off ? 0 : cpu->power);
    bool halted = cpu->switched_off || (cpu->battery && orr_battery_is_empty(cpu->battery));
    orr_set_level(kernel->sim, &cpu->consumption, halted ? 0 : cpu->power);
    if (halted == cpu->halted) return;
    cpu->halted = halted;
    cpu->unsettled = cpu->uprooted = true;
    cpu_notice(kernel);
}

static void on_battery(OrrContext *sim, void *cpu, bool empty) {
    (void)empty;
    OrrKernel kernel = enter_cpu(sim, cpu);
    cpu_update_power(&kernel);
}

static OrrTime next_listed_arrival(const Cpu *cpu, Task *task) {
    const TaskPlan *plan = task->plan;
    if (task->next_listed == plan->at.count) return ORR_NEVER;
    return orr_time_after(cpu->first_reading, plan->at.items[task->next_listed++]);
}

static OrrTime arrival_after(OrrKernel *kernel, Task *task, OrrTime time) {
    const OrrDistribution *every = &task->plan->every;
    if (task->period) return orr_time_after(time, task->period);
    if (!every->law) return next_listed_arrival(kernel->cpu, task);
    return orr_time_after(time, orr_draw_time(kernel->sim, orr_own(kernel->sim, every)));
}

__attribute__((flatten)) static void arrive_as_planned(OrrKernel *kernel, Alarm *alarm) {
    OrrTime time = alarm->node.key;
    set_alarm(kernel, alarm, arrival_after(kernel, alarm->task, time));
    cpu_arrive(kernel, alarm->task, time, "");
}

/* Rounding may leave the condition false at the very tick of its crossing. */
static void arrive_through_gate(OrrKernel *kernel, Alarm *alarm) {
    const Task *task = alarm->task;
    if (task->opened == orr_now(kernel->sim) ||
        orr_read_signal(kernel->sim, task->plan->gate) > 0) {
        arrive_as_planned(kernel, alarm);
    } else {
        set_alarm(kernel, alarm, ORR_NEVER);
    }
}

static OrrTime first_arrival(OrrKernel *kernel, Task *task, OrrTime start) {
    const OrrDistribution *offset = &task->plan->offset;
    if (offset->law)
        return orr_time_after(start, orr_draw_time(kernel->sim, orr_own(kernel->sim, offset)));
    return task->period ? start : arrival_after(kernel, task, start);
}

void cpu_on_gate(OrrContext *sim, Cpu *cpu, const OrrSignalNotice *notice) {
    Task *task = &cpu->tasks[notice->tag];
    task->opened = orr_now(sim);
    if (task->arrival.node.heap) return;
    OrrKernel kernel = enter_cpu(sim, cpu);
    set_alarm(&kernel, &task->arrival, first_arrival(&kernel, task, local_now(&kernel)));
    cpu_notice(&kernel);
}

static void start_task(OrrKernel *kernel, uint32_t index) {
    Cpu *cpu = kernel->cpu;
    const TaskPlan *plan = cpu->plan.task_plans[index];
    Task *task = &cpu->tasks[index];
    *task = (Task){
        .node.order = index,
        .plan = plan,
        .preemptible = plan->preemptible,
        .has_deadline = plan->has_deadline,
        .job = {.source = "", .deadline = ORR_NEVER, .allowance = INFINITY},
        .cluster = &cpu->clusters[plan->core - 1],
        .period = plan->period,
        .deadline = plan->deadline,
        .wcet = plan->wcet,
        .sampled = ORR_NEVER,
        .priority = plan->priority,
        .arrival = {.ring = plan->gate ? arrive_through_gate : arrive_as_planned, .task = task},
        .opened = ORR_NEVER,
        .deadline_alarm.task = task,
        .sleep_alarm.task = task};
    if (plan->code.code) task->locals = orr_allocate(kernel->sim, plan->code.code->size);
    if (plan->server && cpu->servers[plan->server_index].plan->share == 0) {
        task->server = &cpu->servers[plan->server_index];
        task->next_member = task->server->members;
        task->server->members = task;
    }
    set_alarm(kernel, &task->arrival, first_arrival(kernel, task, cpu->first_reading));
    start_listening(kernel, task, &plan->listen);
    start_listening(kernel, task, &plan->on);
    cpu_draw_state(kernel, task, NULL);
}

static void start_cores(OrrContext *sim, Cpu *cpu) {
    const CpuPlan *plan = &cpu->plan;
    size_t count = (size_t)plan->cores;
    cpu->cluster_count = plan->scheduling == SCHEDULING_GLOBAL ? 1 : count;
    ALLOCATE(sim, cpu->cores, count);
    ALLOCATE(sim, cpu->clusters, cpu->cluster_count);
    for (size_t i = 0; i < count; i++)
        cpu->cores[i] = (Core){.due = ORR_NEVER, .speed = plan->speed.items[i % plan->speed.count]};
    for (size_t i = 0; i < cpu->cluster_count; i++) {
        cpu->clusters[i].cores = &cpu->cores[i];
        cpu->clusters[i].end = &cpu->cores[i] + count / cpu->cluster_count;
    }
}

static void start_servers(OrrContext *sim, Cpu *cpu) {
    ALLOCATE(sim, cpu->servers, cpu->plan.servers.count);
    for (size_t i = 0; i < cpu->plan.servers.count; i++) {
        const ServerPlan *plan = &cpu->plan.servers.items[i];
        cpu->servers[i] = (Server){.plan = plan,
                                   .budget = plan->budget,
                                   .deadline = cpu->first_reading,
                                   .full_budget = plan->budget,
                                   .period = plan->period};
    }
}

static void start_timers(OrrKernel *kernel) {
    Cpu *cpu = kernel->cpu;
    ALLOCATE(kernel->sim, cpu->timers, cpu->plan.timers.count);
    for (uint32_t i = 0; i < cpu->plan.timers.count; i++) {
        const TimerPlan *plan = &cpu->plan.timers.items[i];
        cpu->timers[i].alarm.task = &cpu->tasks[plan->task];
        cpu->timers[i].name = cpu->plan.timers.keys[i];
        cpu_start_timer(kernel, i, orr_time_after(cpu->first_reading, plan->at), plan->period);
    }
}

static void start_sharing(OrrContext *sim, Cpu *cpu) {
    const CpuPlan *plan = &cpu->plan;
    ALLOCATE(sim, cpu->monitors, plan->monitors.count);
    ALLOCATE(sim, cpu->events, plan->events.count);
    ALLOCATE(sim, cpu->semaphores, plan->semaphores.count);
    ALLOCATE(sim, cpu->mailboxes, plan->mailboxes.count);
    for (size_t i = 0; i < plan->monitors.count; i++)
        cpu->monitors[i].name = plan->monitors.items[i];
    for (size_t i = 0; i < plan->semaphores.count; i++)
        cpu->semaphores[i].count = plan->semaphores.items[i].initial;
}

void cpu_start(OrrContext *sim, Cpu *cpu) {
    if (cpu->cores) return;
    const CpuPlan *plan = &cpu->plan;
    uint32_t caller = orr_act_as(sim, plan->self.component);
    cpu->wake_port = orr_port(sim, CPU_WAKE);
    cpu->attend_port = orr_port(sim, CPU_ATTEND);
    cpu->clock = (Clock){llround(ldexp(plan->clock.drift, DRIFT_BITS)), plan->clock.offset};
    OrrKernel kernel = enter_cpu(sim, cpu);
    cpu->born = cpu->wake_time = orr_now(sim);
    cpu->ended = ORR_NEVER;
    cpu->first_reading = local_now(&kernel);
    cpu->frame = orr_new_frame(sim, plan->scope);
    start_cores(sim, cpu);
    start_servers(sim, cpu);
    start_sharing(sim, cpu);
    ALLOCATE(sim, cpu->quiet_until, plan->triggers.count);
    size_t task_count = plan->directories[KIND_TASK].count;
    ALLOCATE(sim, cpu->tasks, task_count);
    for (uint32_t i = 0; i < task_count; i++) start_task(&kernel, i);
    start_timers(&kernel);
    cpu->power = plan->power;
    cpu->battery = orr_battery(sim, &plan->battery);
    if (cpu->battery) orr_watch_battery(sim, cpu->battery, on_battery, cpu);
    cpu_update_power(&kernel);
    cpu->wake = orr_schedule_with_priority(sim, cpu->wake_port, 0, ORR_PRIORITY_LAST, NULL, 0);
    orr_act_as(sim, caller);
}
