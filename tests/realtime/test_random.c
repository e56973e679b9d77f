/* Random task sets, against a scheduler that steps through every minute and keeps no queues, and
 * against response-time analysis. */
#include "support.h"

#include <orrery/random.h>

enum { MAX_TASKS = 6, MAX_CORES = 3, MONITORS = 3, HORIZON = 150, NOBODY = -1 };
enum { FIXED, RATE, DEADLINE, EDF, POLICIES };

typedef struct Model {
    int period;
    int offset;
    int deadline;
    int priority;
    bool kill_late;
    char steps[16];

    int done; /* jobs, so also the number of the active one */
    int finished;
    int missed;
    int worst;
    bool active;
    int step;
    int left;
    int since;
    int wants;
    int ticket;
} Model;

typedef struct System {
    int policy;
    int cores;
    int count;
    Model tasks[MAX_TASKS];
    int running[MAX_CORES];
    int holder[MONITORS];
    int now;
    int tickets;
} System;

static int arrival_of(const Model *task) { return task->offset + task->done * task->period; }

static int urgency(const System *system, int index, int depth) {
    const Model *task = &system->tasks[index];
    int own[] = {task->priority, task->period, task->deadline, arrival_of(task) + task->deadline};
    int best = own[system->policy];
    for (int i = 0; i < system->count && depth < MAX_TASKS; i++) {
        int wants = system->tasks[i].wants;
        if (wants == NOBODY || system->holder[wants] != index) continue;
        int lent = urgency(system, i, depth + 1);
        if (lent < best) best = lent;
    }
    return best;
}

static long place_in_line(const System *system, int index) {
    return (urgency(system, index, 0) * 1000L + system->tasks[index].since) * 10 + index;
}

static void release_if_due(Model *task, int up_to) {
    if (task->active || arrival_of(task) > up_to) return;
    task->active = true;
    task->step = task->left = 0;
    task->since = arrival_of(task);
}

static void end_job(System *system, int index, bool killed) {
    Model *task = &system->tasks[index];
    int response = system->now - arrival_of(task);
    task->missed += killed || response > task->deadline;
    task->finished += !killed;
    if (!killed && response > task->worst) task->worst = response;
    task->done++;
    task->active = false;
    for (int core = 0; core < system->cores; core++)
        if (system->running[core] == index) system->running[core] = NOBODY;
}

static void unlock(System *system, int monitor) {
    int next = NOBODY;
    long best = 0;
    for (int i = 0; i < system->count; i++) {
        long place = urgency(system, i, 0) * 100000L + system->tasks[i].ticket;
        if (system->tasks[i].wants != monitor || (next != NOBODY && place > best)) continue;
        next = i;
        best = place;
    }
    system->holder[monitor] = next;
    if (next == NOBODY) return;
    system->tasks[next].wants = NOBODY;
    system->tasks[next].since = system->now;
}

/* Returns whether the core's job had a step to take. */
static bool take_step(System *system, int core) {
    int index = system->running[core];
    if (index == NOBODY || system->tasks[index].left > 0) return false;
    Model *task = &system->tasks[index];
    char step = task->steps[task->step++];
    if (!step) {
        end_job(system, index, false);
    } else if (step <= '9') {
        task->left = step - '0';
    } else if (step < 'a') {
        unlock(system, step - 'A');
    } else if (system->holder[step - 'a'] == NOBODY) {
        system->holder[step - 'a'] = index;
    } else {
        task->wants = step - 'a';
        task->ticket = system->tickets++;
        system->running[core] = NOBODY;
    }
    return true;
}

static bool is_ready(const System *system, int index) {
    for (int core = 0; core < system->cores; core++)
        if (system->running[core] == index) return false;
    return system->tasks[index].active && system->tasks[index].wants == NOBODY;
}

/* Returns whether a core got another job. */
static bool place_one(System *system) {
    int best = NOBODY;
    for (int i = 0; i < system->count; i++)
        if (is_ready(system, i) &&
            (best == NOBODY || place_in_line(system, i) < place_in_line(system, best)))
            best = i;
    if (best == NOBODY) return false;
    int *victim = system->running;
    for (int *core = victim; core < system->running + system->cores && *victim != NOBODY; core++)
        if (*core == NOBODY || place_in_line(system, *core) > place_in_line(system, *victim))
            victim = core;
    if (*victim != NOBODY && urgency(system, *victim, 0) <= urgency(system, best, 0)) return false;
    *victim = best;
    return true;
}

static void settle(System *system) {
    for (bool changed = true; changed;) {
        changed = false;
        for (int core = 0; core < system->cores; core++)
            while (take_step(system, core)) continue;
        for (int i = 0; i < system->count; i++) {
            Model *task = &system->tasks[i];
            if (task->kill_late && task->active && arrival_of(task) + task->deadline <= system->now)
                end_job(system, i, true);
            release_if_due(task, system->now);
        }
        while (place_one(system)) changed = true;
    }
}

static void step_through(System *system) {
    for (system->now = 0; system->now <= HORIZON; system->now++) {
        settle(system);
        for (int core = 0; core < system->cores; core++)
            if (system->running[core] != NOBODY) system->tasks[system->running[core]].left--;
    }
    for (Model *task = system->tasks; task < system->tasks + system->count; task++) {
        if (HORIZON - arrival_of(task) > task->worst) task->worst = HORIZON - arrival_of(task);
        for (; arrival_of(task) + task->deadline <= HORIZON; task->done++) task->missed++;
    }
}

static int between(OrrStream *stream, int low, int high) {
    return low + (int)orr_below(stream, (uint64_t)(high - low) + 1);
}

/* Nested sections in any order, so that chains and deadlocks come about. */
static void draw_steps(OrrStream *stream, char *steps, bool locks) {
    int outer = between(stream, 0, MONITORS - 1);
    int inner = (outer + between(stream, 1, MONITORS - 1)) % MONITORS;
    int work = between(stream, 1, 4);
    int form = locks ? between(stream, 0, 3) : 0;
    if (form == 0) sprintf(steps, "%d", work);
    if (form == 1) sprintf(steps, "1%c%d%c", 'a' + outer, work, 'A' + outer);
    if (form >= 2)
        sprintf(steps, "%c1%c%d%c1%c", 'a' + outer, 'a' + inner, work,
                'A' + (form == 2 ? inner : outer), 'A' + (form == 2 ? outer : inner));
}

static System draw_system(OrrStream *stream, bool locks) {
    System system = {.running = {NOBODY, NOBODY, NOBODY}, .holder = {NOBODY, NOBODY, NOBODY}};
    system.policy = between(stream, 0, POLICIES - 1);
    system.cores = locks ? 1 : between(stream, 1, MAX_CORES);
    system.count = between(stream, 2, MAX_TASKS);
    for (Model *task = system.tasks; task < system.tasks + system.count; task++) {
        task->period = between(stream, 2, locks ? 45 : 18 / system.cores);
        task->offset = between(stream, 0, 9);
        task->deadline = between(stream, 1, 2 * task->period);
        task->priority = between(stream, 0, 4);
        task->kill_late = !locks && between(stream, 0, 3) == 0;
        task->wants = NOBODY;
        draw_steps(stream, task->steps, locks);
    }
    return system;
}

static Trial *run_system(const System *system, int until) {
    static const char *const policies[] = {"fixed-priority", "rate-monotonic", "deadline-monotonic",
                                           "edf"};
    char text[4096];
    char *end = text + sprintf(text,
                               CPU("%d min") "    policy: %s\n    cores: %d\n    scheduling: "
                                             "global\n    monitors: [a, b, c]\n    tasks:\n",
                               until, policies[system->policy], system->cores);
    for (int i = 0; i < system->count; i++) {
        const Model *task = &system->tasks[i];
        end += sprintf(end,
                       "      %c: {period: %d min, offset: %d min, deadline: %d min, priority: %d, "
                       "kill_late: %d, steps: [",
                       'z' - i, task->period, task->offset, task->deadline, task->priority,
                       task->kill_late);
        end = stpcpy(write_steps(end, task->steps), "]}\n");
    }
    return simulate("%s", text);
}

static void compare_with_steps(uint64_t seed, bool locks) {
    OrrStream stream = {{seed, 0x9e3779b97f4a7c15}};
    for (int round = 0; round < 400; round++) {
        System system = draw_system(&stream, locks);
        Trial *trial = run_system(&system, HORIZON);
        step_through(&system);
        for (int i = 0; i < system.count; i++) {
            const Model *task = &system.tasks[i];
            const char name[] = {(char)('z' - i), 0};
            if (task_metric(trial, name, "jobs") != task->finished ||
                task_metric(trial, name, "missed") != task->missed ||
                (task->finished && task_minutes(trial, name, "response_max") != task->worst))
                fail_msg("%s%s should finish %d jobs, miss %d and take up to %d min",
                         orr_scenario_source(trial->scenario), name, task->finished, task->missed,
                         task->worst);
        }
        discard(trial);
    }
}

CASE(schedules_on_one_to_three_cores_agree_with_unit_steps) { compare_with_steps(1, false); }

CASE(schedules_with_monitors_agree_with_unit_steps) { compare_with_steps(2, true); }

static int work_of(const Model *task) { return task->steps[0] - '0'; }

/* Lehoczky's analysis of the busy period. Tasks stand in falling priority. */
static int worst_response(const Model *tasks, int index) {
    int worst = 0;
    int end = 0;
    for (int job = 0; job == 0 || end > job * tasks[index].period; job++) {
        for (int before = -1; end != before;) {
            before = end;
            end = (job + 1) * work_of(&tasks[index]);
            for (int i = 0; i < index; i++)
                end += (before + tasks[i].period - 1) / tasks[i].period * work_of(&tasks[i]);
        }
        int response = end - job * tasks[index].period;
        if (response > worst) worst = response;
    }
    return worst;
}

CASE(fixed_priorities_reach_the_bounds_of_analysis_and_edf_never_misses) {
    OrrStream stream = {{3, 0x9e3779b97f4a7c15}};
    for (int tried = 0; tried < 60;) {
        System system = draw_system(&stream, false);
        double load = 0;
        for (int i = 0; i < system.count; i++) {
            Model *task = &system.tasks[i];
            task->period = task->deadline = between(&stream, 4, 24);
            task->priority = i;
            task->offset = task->kill_late = false;
            load += (double)work_of(task) / task->period;
        }
        if (load > 0.99 || load < 0.7) continue;
        tried++;
        system.cores = 1;
        system.policy = FIXED;
        Trial *fixed = run_system(&system, 3000);
        system.policy = EDF;
        Trial *dynamic = run_system(&system, 3000);
        for (int i = 0; i < system.count; i++) {
            const char name[] = {(char)('z' - i), 0};
            assert_exact(task_minutes(fixed, name, "response_max"),
                         worst_response(system.tasks, i));
            assert_exact(task_metric(dynamic, name, "missed"), 0);
        }
        discard(fixed);
        discard(dynamic);
    }
}

CASE(everything_at_once_survives_rollbacks) {
    check_rollbacks(CPU(
        "2 s") "    policy: edf\n"
               "    cores: 2\n"
               "    context_switch: 10 us\n"
               "    clock: {drift: -0.003, offset: 1 s}\n"
               "    power: 1 W\n"
               "    battery: cell\n"
               "    servers: {hard: {budget: 1 ms, period: 5 ms, hard: true}, total: {share: 0.2, "
               "core: 2}}\n"
               "    monitors: [m]\n"
               "    events: [{name: e, monitor: m}]\n"
               "    semaphores: {s: 1}\n"
               "    mailboxes: {box: 2}\n"
               "    timers: {tick: {period: 7 ms, starts: governor}}\n"
               "    handlers:\n"
               "      governor: {steps: [set_speed: 1 + sin(9 * t) / 2, give: s, notify: e,\n"
               "                         change: {task: maker, core: 3 - maker.core}, execute: 50 "
               "us]}\n"
               "      reaper: {steps: [kill: user, set_clock: t + 1 us]}\n"
               "    tasks:\n"
               "      maker: {every: {exponential: 3 ms}, server: hard, steps: [lock: m,\n"
               "              execute: {exponential: 0.4 ms}, unlock: m, post: {mailbox: box, "
               "data: [t]}]}\n"
               "      user: {period: 4 ms, wcet: 1 ms, on_overrun: reaper, steps: [fetch: "
               "{mailbox: box, into: [x]},\n"
               "             lock: m, execute: {uniform: [0, 2 ms]}, unlock: m, write: x]}\n"
               "      waiter: {period: 9 ms, kill_late: true, steps: [take: s, lock: m, await: e, "
               "unlock: m,\n"
               "               create: {task: extra, at: t + 1 ms}]}\n"
               "      extra: {server: total, wcet: 1 ms, steps: [execute: 0.5 ms, sleep: 1 ms]}\n"
               "  cell: {type: battery, capacity: 1.9 J}\n");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(schedules_on_one_to_three_cores_agree_with_unit_steps),
        cmocka_unit_test(schedules_with_monitors_agree_with_unit_steps),
        cmocka_unit_test(fixed_priorities_reach_the_bounds_of_analysis_and_edf_never_misses),
        cmocka_unit_test(everything_at_once_survives_rollbacks),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
