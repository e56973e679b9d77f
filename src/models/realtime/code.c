/* The cpu's calls of users' C, and that code's calls of the cpu, which go by names. */
#include "models/realtime/cpu.h"

#include <math.h>

enum { MAX_HOOK_DEPTH = 64 };

/* No point of a job's function: the value that shows that it has not asked to wait. */
enum { NOT_WAITING = -1 };

bool cpu_run_code(OrrKernel *kernel) {
    OrrContext *sim = kernel->sim;
    Task *task = kernel->task;
    const CodePlan *plan = &task->plan->code;
    if (task->resume_point == 0) memset(task->locals, 0, plan->code->size);
    sim->resume_point = task->resume_point;
    task->resume_point = NOT_WAITING;
    uint32_t caller = orr_act_as(sim, plan->owner.component);
    plan->code->job(kernel, orr_link_component(sim, &plan->owner), task->locals);
    orr_act_as(sim, caller);
    return task->resume_point != NOT_WAITING;
}

static uint32_t enter_hook(OrrKernel *kernel, const CodePlan *plan) {
    if (++kernel->cpu->hook_depth > MAX_HOOK_DEPTH)
        orr_fail(kernel->sim, "'%s' makes a call that calls it again, without end", plan->name);
    return orr_act_as(kernel->sim, plan->owner.component);
}

static void leave_hook(OrrKernel *kernel, uint32_t caller) {
    orr_act_as(kernel->sim, caller);
    kernel->cpu->hook_depth--;
}

void cpu_run_hook(OrrKernel *kernel, Task *task, OrrHookPoint point) {
    const CodePlan *plan = &task->plan->hook;
    uint32_t caller = enter_hook(kernel, plan);
    plan->code->hook(&(OrrKernel){kernel->sim, kernel->cpu, task},
                     orr_link_component(kernel->sim, &plan->owner), point);
    leave_hook(kernel, caller);
}

double cpu_ask_urgency(OrrKernel *kernel, Task *task) {
    const CodePlan *plan = &kernel->cpu->plan.urgency;
    uint32_t caller = enter_hook(kernel, plan);
    double urgency = plan->code->urgency(&(OrrKernel){kernel->sim, kernel->cpu, task},
                                         orr_link_component(kernel->sim, &plan->owner));
    if (isnan(urgency))
        orr_fail(kernel->sim, "'%s' gave no number for '%s'", plan->name, task->plan->name);
    leave_hook(kernel, caller);
    return urgency;
}

OrrKernel orr_kernel(OrrContext *sim, const OrrLink *cpu) {
    Cpu *linked = orr_link_component(sim, cpu);
    if (!linked) orr_fail(sim, "orr_kernel needs a link to a cpu of this entity");
    cpu_start(sim, linked);
    return enter_cpu(sim, linked);
}

static uint32_t find(OrrKernel *kernel, Kind kind, const char *name) {
    return cpu_look_up(kernel->sim, &kernel->cpu->plan, kind, name);
}

/* The same, for a call that may change what should run. */
static uint32_t find_to_change(OrrKernel *kernel, Kind kind, const char *name) {
    cpu_notice(kernel);
    return find(kernel, kind, name);
}

static Task *find_task(OrrKernel *kernel, const char *name) {
    return !name && kernel->task ? kernel->task
                                 : &kernel->cpu->tasks[find(kernel, KIND_TASK, name)];
}

static Task *task_to_change(OrrKernel *kernel, const char *name) {
    cpu_notice(kernel);
    return find_task(kernel, name);
}

static OrrKernel *in_job(OrrKernel *kernel) {
    if (!kernel->task || kernel->task != kernel->cpu->executing || kernel->cpu->hook_depth)
        orr_fail(kernel->sim, "only a job's own function can wait, lock or read its messages");
    return kernel;
}

/* ORR_SUSPEND_IF has just put the point of the wait into the context. */
static bool remember_wait(OrrKernel *kernel, bool waits) {
    if (waits) kernel->task->resume_point = kernel->sim->resume_point;
    return waits;
}

bool orr_begin_execute(OrrKernel *kernel, OrrTime work) {
    if (work < 0) orr_fail_duration(kernel->sim, orr_to_seconds(kernel->sim, work));
    cpu_execute(in_job(kernel), (double)work);
    return remember_wait(kernel, true);
}

bool orr_begin_sleep(OrrKernel *kernel, OrrTime until) {
    return remember_wait(kernel, cpu_sleep(in_job(kernel), until));
}

bool orr_begin_lock(OrrKernel *kernel, const char *monitor) {
    return remember_wait(kernel, cpu_lock(in_job(kernel), find(kernel, KIND_MONITOR, monitor)));
}

bool orr_begin_await(OrrKernel *kernel, const char *event) {
    return remember_wait(kernel, cpu_await(in_job(kernel), find(kernel, KIND_EVENT, event)));
}

bool orr_begin_take(OrrKernel *kernel, const char *semaphore) {
    return remember_wait(kernel, cpu_take(in_job(kernel), find(kernel, KIND_SEMAPHORE, semaphore)));
}

bool orr_begin_post(OrrKernel *kernel, const char *mailbox, const void *item, size_t size) {
    uint32_t index = find(kernel, KIND_MAILBOX, mailbox);
    return remember_wait(kernel, cpu_post(in_job(kernel), index, item, size));
}

bool orr_begin_fetch(OrrKernel *kernel, const char *mailbox, void *item, size_t size) {
    Task *task = in_job(kernel)->task;
    task->destination = item;
    task->destination_size = size;
    return remember_wait(kernel, cpu_fetch(kernel, find(kernel, KIND_MAILBOX, mailbox)));
}

bool orr_begin_await_message(OrrKernel *kernel) {
    return remember_wait(kernel, cpu_await_message(in_job(kernel)));
}

const OrrMessage *orr_next_message(OrrKernel *kernel) {
    return orr_inbox_take(kernel->sim, &in_job(kernel)->task->inbox);
}

void orr_unlock(OrrKernel *kernel, const char *monitor) {
    cpu_unlock(in_job(kernel), find(kernel, KIND_MONITOR, monitor));
}

void orr_notify(OrrKernel *kernel, const char *event) {
    cpu_notify(kernel, find_to_change(kernel, KIND_EVENT, event));
}

void orr_notify_all(OrrKernel *kernel, const char *event) {
    uint32_t index = find_to_change(kernel, KIND_EVENT, event);
    while (cpu_notify(kernel, index)) continue;
}

void orr_give(OrrKernel *kernel, const char *semaphore) {
    cpu_give(kernel, find_to_change(kernel, KIND_SEMAPHORE, semaphore));
}

bool orr_try_post(OrrKernel *kernel, const char *mailbox, const void *item, size_t size) {
    return cpu_try_post(kernel, find_to_change(kernel, KIND_MAILBOX, mailbox), item, size);
}

bool orr_try_fetch(OrrKernel *kernel, const char *mailbox, void *item, size_t size) {
    Item *fetched = cpu_try_fetch(kernel, find_to_change(kernel, KIND_MAILBOX, mailbox));
    if (!fetched) return false;
    cpu_unpack(kernel->sim, fetched, item, size);
    return true;
}

void orr_start_timer(OrrKernel *kernel, const char *timer, OrrTime first, OrrTime period) {
    cpu_start_timer(kernel, find_to_change(kernel, KIND_TIMER, timer), first, period);
}

void orr_stop_timer(OrrKernel *kernel, const char *timer) {
    orr_start_timer(kernel, timer, ORR_NEVER, 0);
}

double orr_analog_in(OrrKernel *kernel, const char *input) {
    const OrrSignal *signal = kernel->cpu->plan.input_signals[find(kernel, KIND_INPUT, input)];
    note_input(kernel);
    return orr_read_signal(kernel->sim, signal);
}

void orr_analog_out(OrrKernel *kernel, const char *output, double value) {
    const OrrOutput *signal = kernel->cpu->plan.output_signals[find(kernel, KIND_OUTPUT, output)];
    note_output(kernel);
    orr_set_output(kernel->sim, signal, value);
}

double *orr_variable(OrrKernel *kernel, const char *name) {
    Cpu *cpu = kernel->cpu;
    return &cpu->frame[cpu->plan.variable_slots[find(kernel, KIND_VARIABLE, name)]];
}

void orr_create_job(OrrKernel *kernel, const char *task) {
    orr_create_job_at(kernel, task, local_now(kernel));
}

void orr_create_job_at(OrrKernel *kernel, const char *task, OrrTime time) {
    cpu_request(kernel, task_to_change(kernel, task), time);
}

void orr_kill_job(OrrKernel *kernel, const char *task) {
    cpu_kill_job(kernel, task_to_change(kernel, task));
}

OrrTaskStatus orr_task_status(OrrKernel *kernel, const char *task) {
    return cpu_status(kernel, find_task(kernel, task));
}

void orr_set_priority(OrrKernel *kernel, const char *task, double priority) {
    cpu_set_priority(kernel, task_to_change(kernel, task), priority);
}

void orr_set_preemptible(OrrKernel *kernel, const char *task, bool preemptible) {
    Task *changed = task_to_change(kernel, task);
    changed->preemptible = preemptible;
    changed->has_run = changed->core != NULL;
    cpu_rerank(kernel, changed);
}

void orr_set_core(OrrKernel *kernel, const char *task, int64_t core) {
    cpu_set_core(kernel, task_to_change(kernel, task), core);
}

void orr_set_period(OrrKernel *kernel, const char *task, OrrTime period) {
    cpu_set_time(kernel, task_to_change(kernel, task), ATTRIBUTE_PERIOD, period);
}

void orr_set_deadline(OrrKernel *kernel, const char *task, OrrTime deadline) {
    cpu_set_time(kernel, task_to_change(kernel, task), ATTRIBUTE_DEADLINE, deadline);
}

void orr_set_wcet(OrrKernel *kernel, const char *task, OrrTime wcet) {
    cpu_set_time(kernel, task_to_change(kernel, task), ATTRIBUTE_WCET, wcet);
}

void orr_set_absolute_deadline(OrrKernel *kernel, const char *task, OrrTime time) {
    cpu_set_time(kernel, task_to_change(kernel, task), ATTRIBUTE_ABSOLUTE_DEADLINE, time);
}

void orr_set_budget(OrrKernel *kernel, const char *task, OrrTime budget) {
    cpu_set_time(kernel, task_to_change(kernel, task), ATTRIBUTE_BUDGET, budget);
}

void orr_set_server(OrrKernel *kernel, const char *server, OrrTime budget, OrrTime period) {
    Server *changed = &kernel->cpu->servers[find(kernel, KIND_SERVER, server)];
    if (changed->plan->share > 0)
        orr_fail(kernel->sim, "'%s' is a total-bandwidth server, which has no budget", server);
    if (budget <= 0 || budget > period)
        orr_fail(kernel->sim, "the budget of '%s' must be above 0 and within its period", server);
    changed->full_budget = budget;
    changed->period = period;
}
