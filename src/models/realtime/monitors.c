/* Monitors and events. Inheritance needs no books of its own: a task's rank is worked out from the
 * waiters at the monitors that it holds. */
#include "models/realtime/cpu.h"

static void grant(Monitor *monitor, Task *task) {
    monitor->holder = task;
    monitor->next = task->held;
    task->held = monitor;
}

/* The chain may also lead into an older circle, which the task is no part of. */
static bool waits_for_itself(const Cpu *cpu, const Task *task) {
    const Task *waiter = task;
    for (size_t left = cpu->plan.tasks.count; left > 0 && waiter->wanted; left--) {
        waiter = waiter->wanted->holder;
        if (waiter == task) return true;
    }
    return false;
}

/* For a task that is blocked, and in no queue. */
static void queue_at(OrrKernel *kernel, Monitor *monitor, Task *task) {
    if (!monitor->holder) {
        grant(monitor, task);
        cpu_unblock(kernel, task);
        return;
    }
    cpu_enqueue(kernel, task, &monitor->waiters, false);
    task->wanted = monitor;
    cpu_rerank(kernel, monitor->holder);
    if (waits_for_itself(kernel->cpu, task)) cpu_report_deadlock(kernel, task);
}

bool cpu_lock(OrrKernel *kernel, uint32_t monitor) {
    Monitor *wanted = &kernel->cpu->monitors[monitor];
    if (!wanted->holder) {
        grant(wanted, kernel->task);
        return false;
    }
    cpu_block(kernel, wanted->name);
    queue_at(kernel, wanted, kernel->task);
    return true;
}

static void hand_on(OrrKernel *kernel, Monitor *monitor) {
    Monitor **link = &monitor->holder->held;
    while (*link != monitor) link = &(*link)->next;
    *link = monitor->next;
    monitor->holder = NULL;
    Task *next = heap_first(&monitor->waiters);
    if (!next) return;
    grant(monitor, next);
    cpu_unblock(kernel, next);
}

static Monitor *held_monitor(OrrKernel *kernel, uint32_t index) {
    Monitor *monitor = &kernel->cpu->monitors[index];
    if (monitor->holder != kernel->task)
        orr_fail(kernel->sim, "'%s' does not hold the monitor '%s'; lock it first",
                 kernel->task->plan->name, monitor->name);
    return monitor;
}

void cpu_unlock(OrrKernel *kernel, uint32_t monitor) {
    hand_on(kernel, held_monitor(kernel, monitor));
    cpu_rerank(kernel, kernel->task);
}

/* What the task lent goes first, since in a deadlock that ranks the waiters at its monitors. */
void cpu_abandon_monitors(OrrKernel *kernel, Task *task) {
    const Monitor *wanted = task->wanted;
    task->wanted = NULL;
    if (wanted) cpu_rerank(kernel, wanted->holder);
    while (task->held) hand_on(kernel, task->held);
}

bool cpu_await(OrrKernel *kernel, uint32_t event) {
    const EventPlan *plan = &kernel->cpu->plan.events.items[event];
    Monitor *monitor = plan->monitor ? held_monitor(kernel, plan->monitor_index) : NULL;
    cpu_block(kernel, plan->name);
    if (monitor) hand_on(kernel, monitor);
    cpu_enqueue(kernel, kernel->task, &kernel->cpu->events[event], false);
    return true;
}

bool cpu_notify(OrrKernel *kernel, uint32_t event) {
    Cpu *cpu = kernel->cpu;
    const EventPlan *plan = &cpu->plan.events.items[event];
    Task *task = heap_first(&cpu->events[event]);
    if (!task) return false;
    node_leave(&task->node);
    if (plan->monitor) {
        queue_at(kernel, &cpu->monitors[plan->monitor_index], task);
    } else {
        cpu_unblock(kernel, task);
    }
    return true;
}
