/* How urgent a task is, and its moves between the queues. */
#include "models/realtime/cpu.h"

/* Tasks rank from this on, and handlers below it. */
#define FIRST_TASK_RANK (-((int64_t)1 << 61))

/* Keeps the order of numbers, and lies within FIRST_TASK_RANK of 0. */
static int64_t rank_of_number(double number) {
    int64_t bits;
    memcpy(&bits, &number, sizeof bits);
    int64_t magnitude = (bits & INT64_MAX) / 4;
    return bits < 0 ? -magnitude : magnitude;
}

static int64_t rank_by_policy(OrrKernel *kernel, Task *task) {
    switch (kernel->cpu->plan.policy) {
    case POLICY_EDF: {
        OrrTime deadline = task->server ? task->server->deadline : task->job.scheduled_by;
        return deadline > FIRST_TASK_RANK ? deadline : FIRST_TASK_RANK + 1;
    }
    case POLICY_RATE_MONOTONIC:
        return task->period ? task->period : task->deadline;
    case POLICY_DEADLINE_MONOTONIC:
        return task->deadline;
    case POLICY_USER:
        return rank_of_number(cpu_ask_urgency(kernel, task));
    default:
        return rank_of_number(task->priority);
    }
}

/* A job that cannot be preempted outranks its like from the moment at which it gets a core. */
static int64_t own_rank(OrrKernel *kernel, Task *task) {
    bool pinned = !task->preemptible && task->has_run;
    if (task->plan->is_handler)
        return pinned ? INT64_MIN : 2 * FIRST_TASK_RANK + rank_of_number(task->priority);
    return pinned ? FIRST_TASK_RANK : rank_by_policy(kernel, task);
}

static int64_t rank_of(OrrKernel *kernel, Task *task) {
    int64_t rank = own_rank(kernel, task);
    if (!task->held || !kernel->cpu->plan.inheritance) return rank;
    for (const Monitor *monitor = task->held; monitor; monitor = monitor->next) {
        const Node *waiter = heap_first(&monitor->waiters);
        if (waiter && waiter->key < rank) rank = waiter->key;
    }
    return rank;
}

void cpu_rerank(OrrKernel *kernel, Task *task) {
    while (task && task->state != TASK_IDLE && !task->waits_in_turn) {
        int64_t rank = rank_of(kernel, task);
        if (rank == task->node.key) return;
        count_turn(kernel);
        node_move(&task->node, rank);
        kernel->cpu->unsettled = true;
        task = task->wanted ? task->wanted->holder : NULL;
    }
}

void cpu_set_state(OrrKernel *kernel, Task *task, TaskState state, const char *note) {
    Server *server = task->server;
    bool was_awake = task->state >= TASK_READY;
    task->state = state;
    if (orr_wants_changes(kernel->sim)) cpu_draw_state(kernel, task, note);
    if (!server || was_awake == (state >= TASK_READY)) return;
    if (was_awake) {
        server->awake--;
    } else if (server->awake++ == 0) {
        cpu_wake_server(kernel, server);
    }
}

void cpu_make_ready(OrrKernel *kernel, Task *task) {
    if (task->server && task->server->refill.node.heap) {
        cpu_set_state(kernel, task, TASK_HELD, "its server's budget");
        return;
    }
    cpu_set_state(kernel, task, TASK_READY, NULL);
    task->node.key = rank_of(kernel, task);
    heap_insert(kernel->sim, &task->cluster->ready, &task->node);
    kernel->cpu->unsettled = true;
}

void cpu_block(OrrKernel *kernel, const char *reason) {
    Task *task = kernel->task;
    if (task->plan->is_handler)
        orr_fail(kernel->sim, "the handler '%s' would wait for %s; only a task may sleep or block",
                 task->plan->name, reason);
    call_hook(kernel, task, ORR_JOB_SUSPENDED);
    cpu_vacate(kernel, task);
    task->has_run = false;
    cpu_set_state(kernel, task, TASK_BLOCKED, reason);
}

void cpu_enqueue(OrrKernel *kernel, Task *task, Heap *waiters, bool in_turn) {
    task->node.key = in_turn ? 0 : rank_of(kernel, task);
    task->node.since = kernel->cpu->serial++;
    task->waits_in_turn = in_turn;
    heap_insert(kernel->sim, waiters, &task->node);
}

void cpu_unblock(OrrKernel *kernel, Task *task) {
    node_leave(&task->node);
    task->waits_in_turn = false;
    task->awaits_message = false;
    task->wanted = NULL;
    task->node.since = orr_now(kernel->sim);
    cpu_make_ready(kernel, task);
}

static void end_sleep(OrrKernel *kernel, Alarm *alarm) {
    node_leave(&alarm->node);
    cpu_unblock(kernel, alarm->task);
}

bool cpu_sleep(OrrKernel *kernel, OrrTime until) {
    if (until <= local_now(kernel)) return false;
    cpu_block(kernel, "a time");
    kernel->task->sleep_alarm.ring = end_sleep;
    set_alarm(kernel, &kernel->task->sleep_alarm, until);
    return true;
}
