/* Checking a cpu's fields, and tying its names to what they mean. */
#include "models/realtime/plan.h"

#include <stdio.h>

enum { MAX_FUNCTIONS = 256 };

typedef enum CodeKind { CODE_JOB, CODE_HOOK, CODE_URGENCY } CodeKind;

#define IS_GIVEN(value) orr_is_given_at(setup, ORR_AT(value))
#define REJECT(value, ...) orr_reject_at(setup, ORR_AT(value), __VA_ARGS__)

bool orr_check_cpu(OrrSetup *setup, OrrSpot spot, const OrrLink *cpu) {
    return (cpu->entity == ORR_OWN_ENTITY && orr_linked_type(setup, cpu) == &orr_cpu_type) ||
           orr_reject_at(setup, spot, "this is no cpu of the same entity; name one that is");
}

bool cpu_choose_node(OrrSetup *setup, const CpuPlan *plan, OrrSpot spot, OrrLink *node) {
    if (!node->count) *node = plan->node;
    if (!node->count)
        return orr_reject_at(setup, spot, "no network node is named; give the cpu a 'node'");
    return orr_check_node(setup, spot, node);
}

static CodeKind kind_of(const OrrCode *code) {
    if (code->job) return CODE_JOB;
    return code->hook ? CODE_HOOK : CODE_URGENCY;
}

static bool choose_function(OrrSetup *setup, CodePlan *plan, CodeKind kind, const char *wanted) {
    static const char *const macros[] = {"ORR_JOB", "ORR_HOOK", "ORR_URGENCY"};
    const OrrComponentType *type = orr_linked_type(setup, &plan->owner);
    bool offers = type->interface_name && strcmp(type->interface_name, ORR_CODE_INTERFACE) == 0;
    const char *names[MAX_FUNCTIONS];
    size_t count = 0;
    for (const OrrCode *code = type->interface; offers && code->name; code++) {
        if (kind_of(code) != kind) continue;
        if (count < MAX_FUNCTIONS) names[count++] = code->name;
        if (!wanted || strcmp(wanted, code->name) == 0) plan->code = code;
    }
    if (count == 0)
        return REJECT(plan->name,
                      "the type '%s' offers no such function; add ORR_OFFER_CODE(%s(...)) to it",
                      type->name, macros[kind]);
    if (!wanted && count > 1)
        return REJECT(plan->name, "it offers several functions; name one, as in %s.%s", plan->name,
                      names[0]);
    return plan->code ||
           orr_reject_name(setup, ORR_AT(plan->name), "function", wanted, names, count);
}

static bool find_code(OrrSetup *setup, CodePlan *plan, CodeKind kind) {
    if (!plan->name) return true;
    const char *dot = strchr(plan->name, '.');
    char owner[512];
    snprintf(owner, sizeof owner, "%.*s", (int)strcspn(plan->name, "."), plan->name);
    return orr_find_link(setup, ORR_AT(plan->name), owner, NULL, &plan->owner) &&
           choose_function(setup, plan, kind, dot ? dot + 1 : NULL);
}

static bool check_core(OrrSetup *setup, const CpuPlan *plan, const int64_t *core) {
    if (plan->scheduling == SCHEDULING_GLOBAL && *core != 1)
        return REJECT(*core, "under global scheduling, jobs run on any core; leave this out");
    return *core <= plan->cores ||
           REJECT(*core, "there is no core %lld; raise the cpu's 'cores'", (long long)*core);
}

static bool check_period(OrrSetup *setup, const OrrTime *period) {
    return *period > 0 || !IS_GIVEN(*period) || REJECT(*period, "it must be above 0");
}

static bool check_arrivals(OrrSetup *setup, const TaskPlan *task) {
    if (!check_period(setup, &task->period)) return false;
    if ((task->period > 0) + (task->every.law != NULL) + (task->at.count > 0) > 1)
        return REJECT(*task,
                      "jobs can arrive in one planned way; keep one of 'period', 'every' and 'at'");
    if ((task->period > 0 || task->every.law) && orr_setup_until(setup) == ORR_NEVER)
        orr_warn(
            setup, ORR_AT(*task),
            "its jobs come for ever, so the run goes on until something stops it; set `until`");
    if (task->offset.law && task->at.count)
        return REJECT(task->offset, "'at' lists all arrivals; add this one there");
    if (task->every.law && orr_mean(&task->every) * orr_setup_ticks_per_second(setup) < 1)
        return REJECT(task->every, "jobs would arrive without end in one instant; make it longer");
    for (size_t i = 1; i < task->at.count; i++)
        if (task->at.items[i] < task->at.items[i - 1])
            return REJECT(task->at.items[i],
                          "it is earlier than the time before it; list them in order");
    return true;
}

static bool check_work(OrrSetup *setup, TaskPlan *task) {
    int ways = (task->execution.law != NULL) + (task->steps.count > 0) + (task->code.name != NULL);
    if (ways != 1)
        return REJECT(*task, "%s; give one of 'execution', 'steps' and 'code'",
                      ways ? "its jobs are described twice" : "its jobs do nothing");
    task->receives = task->reads = task->writes = task->code.name != NULL;
    return find_code(setup, &task->code, CODE_JOB) && find_code(setup, &task->hook, CODE_HOOK);
}

static bool prepare_limits(OrrSetup *setup, const CpuPlan *plan, TaskPlan *task) {
    task->has_deadline = IS_GIVEN(task->deadline);
    if (!task->has_deadline) task->deadline = task->period ? task->period : ORR_NEVER;
    if (task->deadline == ORR_NEVER && (task->on_deadline || task->kill_late))
        return REJECT(*task, "its jobs can never be late; give it a 'deadline'");
    if (!IS_GIVEN(task->wcet)) task->wcet = ORR_NEVER;
    if (task->wcet == ORR_NEVER && task->on_overrun)
        return REJECT(task->on_overrun, "its jobs can never overrun; give the task a 'wcet'");
    return cpu_resolve(setup, plan, KIND_TASK, &task->on_deadline, &task->deadline_handler) &&
           cpu_resolve(setup, plan, KIND_TASK, &task->on_overrun, &task->overrun_handler);
}

static bool join_server(OrrSetup *setup, const CpuPlan *plan, TaskPlan *task) {
    if (!cpu_resolve(setup, plan, KIND_SERVER, &task->server, &task->server_index)) return false;
    if (!task->server) return true;
    ServerPlan *server = (ServerPlan *)&plan->servers.items[task->server_index];
    if (task->is_handler)
        return REJECT(task->server,
                      "a handler beats every task, so no server can schedule it; make it a task");
    if (plan->policy != POLICY_EDF)
        return REJECT(task->server, "servers work by deadlines; give the cpu 'policy: edf'");
    if (IS_GIVEN(task->core) && task->core != server->core)
        return REJECT(task->core, "a task runs on its server's core; give 'core' there");
    task->core = server->core;
    if (server->share > 0)
        return task->wcet != ORR_NEVER ||
               REJECT(task->server, "this server sets deadlines by the task's 'wcet'; add that");
    return server->task_count++ == 0 || plan->scheduling != SCHEDULING_GLOBAL ||
           REJECT(task->server, "under global scheduling, a constant-bandwidth server has one "
                                "task; give this one its own");
}

static bool prepare_listens(OrrSetup *setup, const CpuPlan *plan, const Listens *listens) {
    for (size_t i = 0; i < listens->count; i++) {
        ListenPlan *listen = (ListenPlan *)&listens->items[i];
        if (!cpu_choose_node(setup, plan, ORR_AT(*listen), &listen->node) ||
            !orr_find_stream(setup, ORR_AT(*listen), &listen->node, listen->stream,
                             &listen->stream_number))
            return false;
        listen->node_name = orr_linked_name(setup, &listen->node);
    }
    return true;
}

static bool prepare_task(OrrSetup *setup, const CpuPlan *plan, TaskPlan *task) {
    return check_arrivals(setup, task) && check_work(setup, task) &&
           prepare_limits(setup, plan, task) && check_core(setup, plan, &task->core) &&
           join_server(setup, plan, task) && prepare_listens(setup, plan, &task->on) &&
           prepare_listens(setup, plan, &task->listen);
}

static bool list_tasks(OrrSetup *setup, CpuPlan *plan) {
    size_t handlers = plan->handlers.count;
    plan->task_plans = orr_keep(setup, (handlers + plan->tasks.count) * sizeof *plan->task_plans);
    if (!plan->task_plans) return false;
    for (size_t i = 0; i < handlers + plan->tasks.count; i++) {
        bool is_handler = i < handlers;
        TaskPlan *task =
            (TaskPlan *)(is_handler ? &plan->handlers.items[i] : &plan->tasks.items[i - handlers]);
        task->name = is_handler ? plan->handlers.keys[i] : plan->tasks.keys[i - handlers];
        task->is_handler = is_handler;
        plan->task_plans[i] = task;
    }
    return true;
}

static bool check_server(OrrSetup *setup, const CpuPlan *plan, const ServerPlan *server) {
    bool constant = server->budget > 0 && server->period > 0 && server->share == 0;
    bool total = server->share > 0 && !server->budget && !server->period && !server->hard;
    if (!constant && !total)
        return REJECT(*server, "it is no kind of server; give it a 'budget' and a 'period', or "
                               "only a 'share', each above 0");
    if (server->budget > server->period)
        return REJECT(server->budget, "it is longer than the period; give at most that");
    return check_core(setup, plan, &server->core);
}

static bool prepare_timer(OrrSetup *setup, const CpuPlan *plan, TimerPlan *timer) {
    if (!timer->period && !IS_GIVEN(timer->at)) timer->at = ORR_NEVER;
    return check_period(setup, &timer->period) &&
           cpu_resolve(setup, plan, KIND_TASK, &timer->starts, &timer->task);
}

static bool prepare_gate(OrrSetup *setup, TaskPlan *task, size_t index) {
    if (!task->condition.text) return true;
    if (!task->period && !task->every.law)
        return REJECT(task->condition, "no jobs recur that this could hold back; give the task a "
                                       "'period' or 'every', or start it by a trigger");
    task->gate = orr_want_signal(setup, &task->condition);
    return task->gate && orr_watch_signal(setup, &task->condition, ORR_ON_RISING, CPU_GATE, index);
}

static bool prepare_sources(OrrSetup *setup, const CpuPlan *plan) {
    for (size_t i = 0; i < plan->directories[KIND_TASK].count; i++)
        if (!prepare_gate(setup, plan->task_plans[i], i)) return false;
    for (size_t i = 0; i < plan->timers.count; i++)
        if (!prepare_timer(setup, plan, (TimerPlan *)&plan->timers.items[i])) return false;
    for (size_t i = 0; i < plan->triggers.count; i++) {
        TriggerPlan *trigger = (TriggerPlan *)&plan->triggers.items[i];
        if (!cpu_resolve(setup, plan, KIND_TASK, &trigger->starts, &trigger->task) ||
            !orr_watch_signal(setup, &trigger->when, trigger->edge, CPU_TRIGGER, i))
            return false;
    }
    return true;
}

static bool prepare_sharing(OrrSetup *setup, const CpuPlan *plan) {
    for (size_t i = 0; i < plan->servers.count; i++)
        if (!check_server(setup, plan, &plan->servers.items[i])) return false;
    for (size_t i = 0; i < plan->events.count; i++) {
        EventPlan *event = (EventPlan *)&plan->events.items[i];
        if (!cpu_resolve(setup, plan, KIND_MONITOR, &event->monitor, &event->monitor_index))
            return false;
    }
    for (size_t i = 0; i < plan->semaphores.count; i++) {
        const SemaphorePlan *semaphore = &plan->semaphores.items[i];
        if (semaphore->initial > semaphore->max)
            return REJECT(semaphore->initial, "it is more than 'max'; give at most that");
    }
    return true;
}

static bool wire_channels(OrrSetup *setup, CpuPlan *plan) {
    const Directory *outputs = &plan->directories[KIND_OUTPUT];
    plan->input_signals = orr_keep(setup, plan->inputs.count * sizeof *plan->input_signals);
    plan->output_signals = orr_keep(setup, outputs->count * sizeof *plan->output_signals);
    if (!plan->input_signals || !plan->output_signals) return false;
    for (size_t i = 0; i < plan->inputs.count; i++) {
        plan->input_signals[i] = orr_want_signal(setup, &plan->inputs.items[i]);
        if (!plan->input_signals[i]) return false;
    }
    for (size_t i = 0; i < outputs->count; i++) {
        plan->output_signals[i] = orr_offer_output(setup, outputs->names[i], 0);
        if (!plan->output_signals[i]) return false;
    }
    return true;
}

static bool check_hardware(OrrSetup *setup, const CpuPlan *plan) {
    if (plan->speed.count != 1 && plan->speed.count != (size_t)plan->cores)
        return REJECT(plan->speed, "there are %zu speeds for %lld cores; give one, or one for each",
                      plan->speed.count, (long long)plan->cores);
    for (size_t i = 0; i < plan->speed.count; i++)
        if (plan->speed.items[i] == 0) return REJECT(plan->speed.items[i], "it must be above 0");
    if (plan->policy == POLICY_USER && !plan->urgency.name)
        return REJECT(plan->policy, "this policy needs a C function; name it in 'urgency'");
    return orr_check_battery(setup, ORR_AT(plan->battery), &plan->battery) &&
           (!plan->node.count || orr_check_node(setup, ORR_AT(plan->node), &plan->node));
}

bool cpu_prepare(OrrSetup *setup, CpuPlan *plan) {
    plan->self = orr_own_link(setup);
    if (plan->urgency.name && !IS_GIVEN(plan->policy)) plan->policy = POLICY_USER;
    if (!check_hardware(setup, plan) || !find_code(setup, &plan->urgency, CODE_URGENCY) ||
        !list_tasks(setup, plan) || !cpu_list_names(setup, plan) || !prepare_sharing(setup, plan))
        return false;
    for (size_t i = 0; i < plan->directories[KIND_TASK].count; i++)
        if (!prepare_task(setup, plan, plan->task_plans[i])) return false;
    return prepare_sources(setup, plan) && wire_channels(setup, plan) &&
           cpu_compile_steps(setup, plan) && cpu_add_metrics(setup, plan);
}
