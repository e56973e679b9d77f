/* What a cpu tells the results: metrics, its schedule and deadlocks. */
#include "models/realtime/cpu.h"

#include <orrery/inquiry.h>
#include <orrery/life.h>
#include <orrery/text.h>

#include <math.h>
#include <stdio.h>

/* Of one task's backlog, which may be of any length. */
enum { MAX_CLOSING_MARKS = 10000 };

static void add_row(OrrKernel *kernel, const OrrTable *table, const void *row) {
    uint32_t caller = orr_act_as(kernel->sim, kernel->cpu->plan.self.component);
    orr_add_row(kernel->sim, table, row);
    orr_act_as(kernel->sim, caller);
}

static const char *const states[] = {[TASK_IDLE] = "idle",
                                     [TASK_BLOCKED] = "blocked",
                                     [TASK_READY] = "ready",
                                     [TASK_RUNNING] = "running",
                                     [TASK_HELD] = "blocked"};

void cpu_draw_state(OrrKernel *kernel, const Task *task, const char *note) {
    if (!orr_wants_picture(kernel->sim)) return;
    add_row(kernel, &orr_schedule_table,
            &(OrrScheduleRow){.lane = task->plan->name,
                              .state = states[task->state],
                              .core = task->core ? task->core - kernel->cpu->cores : 0,
                              .note = note});
}

void cpu_show(OrrContext *sim, Cpu *cpu) {
    for (size_t i = 0; i < cpu->plan.directories[KIND_TASK].count; i++) {
        cpu_draw_state(&(OrrKernel){sim, cpu, NULL}, &cpu->tasks[i], NULL);
    }
}

void cpu_draw_mark(OrrKernel *kernel, const Task *task, const char *mark, OrrTime time) {
    if (!orr_wants_picture(kernel->sim)) return;
    OrrTime offset = (time > 0 ? time : 0) - orr_now(kernel->sim);
    add_row(kernel, &orr_mark_table,
            &(OrrMarkRow){.lane = task->plan->name, .mark = mark, .offset = offset});
}

static bool mark_if_overdue(OrrKernel *kernel, const Task *task, OrrTime deadline) {
    if (deadline > local_now(kernel)) return false;
    cpu_draw_mark(kernel, task, "missed", clock_reaches(kernel->cpu->clock, deadline));
    return true;
}

static void mark_overdue_jobs(OrrKernel *kernel, const Task *task) {
    if (task->state != TASK_IDLE) mark_if_overdue(kernel, task, task->job.deadline);
    int room = MAX_CLOSING_MARKS;
    for (const Batch *batch = task->backlog; batch; batch = batch->next) {
        for (int64_t i = 0; i < batch->count && room > 0; i++, room--) {
            OrrTime arrival = batch->first + i * batch->interval;
            if (!mark_if_overdue(kernel, task, orr_time_after(arrival, batch->deadline))) break;
        }
    }
}

/* The mean response is that of finished jobs, so it can look well while a task never gets to
 * finish. A first job that is merely under way is not starved. */
static void report_starvation(OrrKernel *kernel, const Task *task) {
    if (task->state == TASK_IDLE) return;
    const OrrTally *responses = &task->records.response.tally;
    OrrTime age = orr_now(kernel->sim) - task->job.arrived;
    bool overdue = task->job.deadline <= local_now(kernel);
    bool neglected =
        task->state == TASK_READY && responses->count > 0 && (double)age > 10 * responses->max;
    if (!(overdue && (double)age > 2 * responses->max) && !neglected) return;
    char text[512];
    snprintf(
        text, sizeof text,
        "A job of the task %s is still unfinished after %s, which its mean response leaves out.",
        orr_quote(task->plan->name).text,
        orr_quantity_text(orr_to_seconds(kernel->sim, age), "s").text);
    add_row(kernel, &orr_finding_table,
            &(OrrFindingRow){"starvation", 1, task->plan->name, NULL, text});
}

void cpu_close_records(OrrContext *sim, Cpu *cpu) {
    OrrKernel kernel = enter_cpu(sim, cpu);
    if (orr_is_removed(sim)) cpu->ended = orr_now(sim);
    for (size_t i = 0; i < cpu->plan.directories[KIND_TASK].count; i++) {
        report_starvation(&kernel, &cpu->tasks[i]);
        if (orr_wants_picture(sim)) mark_overdue_jobs(&kernel, &cpu->tasks[i]);
    }
}

/* Later deadlocks, which a handler that kills may let recur for ever, are only counted. */
void cpu_report_deadlock(OrrKernel *kernel, const Task *task) {
    if (kernel->cpu->deadlocks++ > 0) return;
    const Task *waiter = task;
    do {
        const char *name = waiter->plan->name;
        const Monitor *monitor = waiter->wanted;
        waiter = monitor->holder;
        char text[512];
        snprintf(text, sizeof text, "The task %s waits for the monitor %s, which %s holds.",
                 orr_quote(name).text, orr_quote(monitor->name).text,
                 orr_quote(waiter->plan->name).text);
        add_row(kernel, &orr_finding_table,
                &(OrrFindingRow){"deadlock", 1, name, waiter->plan->name, text});
    } while (waiter != task);
}

/* The books of a cpu that has been removed stay as they were. */
static OrrContext as_of_end(const OrrContext *sim, const Cpu *cpu) {
    OrrContext then = *sim;
    if (cpu->ended < then.now) then.now = cpu->ended;
    return then;
}

/* `core` is one whose latest work has yet to be added to `busy`, or NULL. */
static double share_of_time(const OrrContext *sim, const Cpu *cpu, OrrTime busy, const Core *core) {
    OrrContext then = as_of_end(sim, cpu);
    OrrTime measured = orr_measured_since(&then, cpu->born);
    if (core) busy += orr_measured_since(&then, core->since);
    return measured > 0 ? (double)busy / (double)measured : NAN;
}

static double core_utilization(const OrrContext *sim, const Cpu *cpu, size_t index) {
    if (!cpu->cores) return NAN;
    const Core *core = &cpu->cores[index];
    return share_of_time(sim, cpu, core->busy, core->running || core->switching ? core : NULL);
}

double cpu_utilization(const OrrContext *sim, const Cpu *cpu) {
    double sum = 0;
    for (size_t i = 0; i < (size_t)cpu->plan.cores; i++) sum += core_utilization(sim, cpu, i);
    return sum / (double)cpu->plan.cores;
}

void cpu_answer_load(const OrrContext *sim, const Cpu *cpu, OrrAnswer *answer) {
    orr_answer_text(answer, "power", cpu->halted ? "off" : "on");
    orr_answer(answer, "utilization", cpu_utilization(sim, cpu), "share");
    for (size_t i = 0; cpu->tasks && i < cpu->plan.directories[KIND_TASK].count; i++) {
        const Task *task = &cpu->tasks[i];
        int64_t missed = task->records.missed.total + cpu_overdue_jobs(sim, cpu, task);
        char name[160];
        orr_answer_text(answer, task->plan->name, states[task->state]);
        snprintf(name, sizeof name, "%s.jobs", task->plan->name);
        orr_answer(answer, name, (double)task->records.response.tally.count, NULL);
        snprintf(name, sizeof name, "%s.missed", task->plan->name);
        orr_answer(answer, name, (double)missed, NULL);
    }
}

static double energy(const OrrContext *sim, const Cpu *cpu) {
    OrrContext then = as_of_end(sim, cpu);
    return orr_level_seconds(&then, &cpu->consumption);
}

static const void *records_of(const Cpu *cpu, size_t index) {
    return cpu->tasks ? &cpu->tasks[index].records : NULL;
}

static double task_utilization(const OrrContext *sim, const Cpu *cpu, size_t index) {
    if (!cpu->tasks) return NAN;
    const Task *task = &cpu->tasks[index];
    bool runs = task->core && !task->core->switching;
    return share_of_time(sim, cpu, task->records.busy, runs ? task->core : NULL);
}

static double missed(const OrrContext *sim, const Cpu *cpu, size_t index) {
    if (!cpu->tasks) return 0;
    const Task *task = &cpu->tasks[index];
    OrrContext then = as_of_end(sim, cpu);
    return (double)(task->records.missed.total + cpu_overdue_jobs(&then, cpu, task));
}

/* A job that is still open will take at least its age, so a task that starves cannot look well.
 * Before any time has been taken, that is worth telling only once the job is overdue. */
static double longest(const OrrContext *sim, const Cpu *cpu, const Task *task,
                      const OrrTally *taken, bool open) {
    OrrContext then = as_of_end(sim, cpu);
    double age = open ? (double)(then.now - task->job.arrived) : NAN;
    if (taken->count) return fmax(taken->max, age);
    return task->job.deadline <= clock_read(cpu->clock, then.now) ? age : NAN;
}

static double response_max(const OrrContext *sim, const Cpu *cpu, size_t index) {
    if (!cpu->tasks) return NAN;
    const Task *task = &cpu->tasks[index];
    return longest(sim, cpu, task, &task->records.response.tally, task->state != TASK_IDLE);
}

static double latency_max(const OrrContext *sim, const Cpu *cpu, size_t index) {
    if (!cpu->tasks) return NAN;
    const Task *task = &cpu->tasks[index];
    return longest(sim, cpu, task, &task->records.latency,
                   task->state != TASK_IDLE && !task->job.started);
}

static double spread(const OrrTally *tally) { return tally->count ? tally->max - tally->min : NAN; }

static double response_jitter(const OrrContext *sim, const Cpu *cpu, size_t index) {
    (void)sim;
    return cpu->tasks ? spread(&cpu->tasks[index].records.response.tally) : NAN;
}

static double latency_jitter(const OrrContext *sim, const Cpu *cpu, size_t index) {
    (void)sim;
    return cpu->tasks ? spread(&cpu->tasks[index].records.latency) : NAN;
}

static double io_latency_jitter(const OrrContext *sim, const Cpu *cpu, size_t index) {
    (void)sim;
    return cpu->tasks ? spread(&cpu->tasks[index].records.io_latency) : NAN;
}

#define RECORDED(name, member)                                                                     \
    ORR_METRIC_OF(name, TaskRecords, member), .locate = ORR_LOCATOR(records_of)
#define TIME(name, member, which) RECORDED(name, member), .statistic = (which), .unit = ORR_TICKS
#define COMPUTED(function) .name = #function, .compute_at = ORR_INDEXED_READER(function)
#define WORST(function) COMPUTED(function), .unit = ORR_TICKS, .pooling = ORR_POOL_MAX

static const OrrMetric task_metrics[] = {
    {RECORDED("jobs", response), .statistic = ORR_COUNT, .help = "jobs that finished"},
    {COMPUTED(missed), .pooling = ORR_POOL_SUM,
     .help = "jobs that were not done by their deadline"},
    {RECORDED("killed", killed), .help = "jobs that were killed"},
    {RECORDED("dropped", dropped), .help = "jobs that arrived while the cpu was off"},
    {RECORDED("overruns", overruns), .help = "jobs that needed more than their wcet"},
    {.name = "utilization",
     .compute_at = ORR_INDEXED_READER(task_utilization),
     .help = "its share of one core's time"},
    {TIME("response_mean", response, ORR_USUAL), .help = "mean time from arrival to end"},
    {TIME("response_min", response, ORR_MIN), .help = "shortest time from arrival to end"},
    {WORST(response_max), .help = "longest time from arrival to end, or the age of an open job"},
    {TIME("response_p99", response, ORR_QUANTILE), .quantile = 0.99,
     .help = "99% of jobs end within this time of their arrival"},
    {WORST(response_jitter), .help = "longest less shortest response"},
    {TIME("latency_mean", latency, ORR_USUAL), .help = "mean time from arrival to start"},
    {WORST(latency_max),
     .help = "longest time from arrival to start, or that a job has waited so far"},
    {WORST(latency_jitter), .help = "longest less shortest time from arrival to start"},
    {TIME("release_latency_mean", release_latency, ORR_USUAL),
     .help = "mean wait behind the task's earlier jobs"},
    {TIME("release_latency_max", release_latency, ORR_MAX),
     .help = "longest wait behind the task's earlier jobs"},
    {TIME("execution_mean", execution, ORR_USUAL), .help = "mean work of a job"},
    {TIME("execution_max", execution, ORR_MAX), .help = "most work of a job"},
    {0},
};

static const OrrMetric loop_metrics[] = {
    {TIME("io_latency_mean", io_latency, ORR_USUAL), .help = "mean time from input to output"},
    {TIME("io_latency_max", io_latency, ORR_MAX), .help = "longest time from input to output"},
    {WORST(io_latency_jitter), .help = "longest less shortest time from input to output"},
    {0},
};

static bool add_task_metrics(OrrSetup *setup, const OrrMetric *metrics, const TaskPlan *task,
                             size_t index) {
    for (; metrics->name; metrics++) {
        OrrMetric metric = *metrics;
        metric.index = index;
        if (!orr_add_metric(setup, &metric, "%s.%s", task->name, metric.name)) return false;
    }
    return true;
}

static bool add_own_metrics(OrrSetup *setup, const CpuPlan *plan) {
    static const OrrMetric used = {
        .compute = ORR_READER(energy), .unit = "J", .help = "the energy that it used"};
    static const OrrMetric deadlocks = {ORR_METRIC(Cpu, deadlocks), .pooling = ORR_POOL_SUM,
                                        .help = "how often jobs came to wait in a circle"};
    for (size_t i = 0; plan->cores > 1 && i < (size_t)plan->cores; i++) {
        OrrMetric metric = {COMPUTED(core_utilization), .index = i,
                            .help = "the share of time in which this core works"};
        if (!orr_add_metric(setup, &metric, "core%zu.utilization", i + 1)) return false;
    }
    bool powered = plan->battery.count || orr_is_given(setup, "power");
    return (!powered || orr_add_metric(setup, &used, "energy")) &&
           (!plan->monitors.count || orr_add_metric(setup, &deadlocks, "deadlocks"));
}

bool cpu_add_metrics(OrrSetup *setup, const CpuPlan *plan) {
    if (!add_own_metrics(setup, plan)) return false;
    for (size_t i = 0; i < plan->directories[KIND_TASK].count; i++) {
        const TaskPlan *task = plan->task_plans[i];
        if (!add_task_metrics(setup, task_metrics, task, i)) return false;
        if (task->reads && task->writes && !add_task_metrics(setup, loop_metrics, task, i))
            return false;
    }
    return true;
}
