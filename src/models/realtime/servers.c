/* Constant- and total-bandwidth servers. A server's tasks lie in the ready queue like any others,
 * ranked by its deadline. */
#include "models/realtime/cpu.h"

static void move_deadline(OrrKernel *kernel, Server *server, OrrTime from) {
    server->deadline = orr_time_after(from, server->period);
    server->budget = server->full_budget;
    for (Task *task = server->members; task; task = task->next_member) {
        if (task->state == TASK_HELD) {
            cpu_unblock(kernel, task);
        } else {
            cpu_rerank(kernel, task);
        }
    }
}

void cpu_renew_server(OrrKernel *kernel, Server *server) {
    move_deadline(kernel, server, local_now(kernel));
}

/* What is left of the budget may be kept only if spending it by the deadline stays within the
 * server's share. */
void cpu_wake_server(OrrKernel *kernel, Server *server) {
    if (server->refill.node.heap) return;
    __int128_t time_left = (__int128_t)server->deadline - local_now(kernel);
    if ((__int128_t)server->budget * server->period >= time_left * server->full_budget)
        cpu_renew_server(kernel, server);
}

static void refill(OrrKernel *kernel, Alarm *alarm) {
    Server *server = (Server *)alarm;
    node_leave(&alarm->node);
    move_deadline(kernel, server, server->deadline);
}

void cpu_exhaust_server(OrrKernel *kernel, Server *server) {
    if (!server->plan->hard || server->deadline <= local_now(kernel)) {
        move_deadline(kernel, server, server->deadline);
        return;
    }
    server->refill.ring = refill;
    set_alarm(kernel, &server->refill, server->deadline);
    for (Task *task = server->members; task; task = task->next_member) {
        if (task->state == TASK_RUNNING) {
            cpu_preempt(kernel, task);
        } else if (task->state == TASK_READY) {
            node_leave(&task->node);
            cpu_make_ready(kernel, task);
        }
    }
}

OrrTime cpu_next_served_deadline(OrrKernel *kernel, const Task *task) {
    Server *server = &kernel->cpu->servers[task->plan->server_index];
    OrrTime now = local_now(kernel);
    OrrTime from = server->deadline > now ? server->deadline : now;
    server->deadline =
        orr_time_after(from, nearest_ticks((double)task->wcet / server->plan->share));
    return server->deadline;
}
