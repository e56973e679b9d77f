/* Real-time kernels and batteries: what task code in C is written with. See docs/realtime.md.
 *
 *     typedef struct { double gain; } Loop;    // its parameters and data: an ordinary component
 *     typedef struct { double u; } Job;        // the locals that live across a wait
 *
 *     static void control(OrrKernel *kernel, Loop *loop, Job *local) {
 *         ORR_BEGIN_JOB(kernel);
 *         local->u = -loop->gain * orr_analog_in(kernel, "y");
 *         ORR_EXECUTE(kernel, orr_seconds(kernel->sim, 0.002));
 *         orr_analog_out(kernel, "u", local->u);
 *         ORR_END_JOB(kernel);
 *     }
 *     static const OrrComponentType loop_type = {
 *         .name = "loop",
 *         .size = sizeof(Loop),
 *         .fields = ORR_FIELDS({ORR_FIELD(Loop, gain)}),
 *         ORR_OFFER_CODE(ORR_JOB(control, Job)),
 *     };
 *
 *     law: {type: loop, gain: 2}
 *     cpu: {type: cpu, inputs: {y: plant.y}, outputs: [u],
 *           tasks: {fast: {period: 6 ms, code: law.control}}}
 *
 * The function is one job: a process as in process.h, with the same rules for its locals. Its
 * statements take no time; ORR_EXECUTE does, and only there can it be preempted. It runs as its own
 * component, so orr_port, streams and errors mean that one. It may call anything that a handler of
 * an event may, such as orr_node_send, but must wait only with the macros below.
 *
 * Tasks, monitors, channels and the rest go by the names that the cpu's fields give them. An
 * unknown name is a model error. Periods, deadlines, sleeps and timers are in the cpu's local time.
 */
#ifndef ORRERY_REALTIME_H
#define ORRERY_REALTIME_H

#include <orrery/network.h>
#include <orrery/process.h>
#include <orrery/setup.h>

ORR_API const OrrComponentType orr_cpu_type;
ORR_API const OrrComponentType orr_battery_type;

/* Valid during one call of a job, a hook or a handler of an event. */
typedef struct OrrKernel {
    OrrContext *sim;
    struct OrrCpu *cpu;
    struct OrrTask *task; /* the caller; NULL outside the cpu */
} OrrKernel;

/* For any component of the cpu's entity, which may then make every call that does not wait. In
 * `prepare`, orr_check_cpu refuses a link that leads elsewhere. */
ORR_API OrrKernel orr_kernel(OrrContext *sim, const OrrLink *cpu);
ORR_API bool orr_check_cpu(OrrSetup *setup, OrrSpot spot, const OrrLink *cpu);

/* Code that a type offers. A scenario names it as COMPONENT.FUNCTION, or as COMPONENT if only one
 * function is of the right kind. */

typedef enum OrrHookPoint {
    ORR_JOB_ARRIVES,
    ORR_JOB_RELEASED,
    ORR_JOB_STARTS,
    ORR_JOB_SUSPENDED, /* preempted, blocked or asleep */
    ORR_JOB_RESUMES,
    ORR_JOB_FINISHES,
    ORR_JOB_KILLED,
} OrrHookPoint;

typedef void OrrJob(OrrKernel *kernel, void *self, void *locals);

/* In these two, the calling task is the one in question. Neither may wait or kill. */
typedef void OrrHook(OrrKernel *kernel, void *self, OrrHookPoint point);
typedef double OrrUrgency(OrrKernel *kernel, const void *self); /* the lower runs first */

typedef struct OrrCode {
    const char *name;
    OrrJob *job; /* one of these three */
    OrrHook *hook;
    OrrUrgency *urgency;
    size_t size; /* of a job's locals, which begin zeroed */
} OrrCode;

#define ORR_CODE_INTERFACE "task code"

/* clang-format off */
#define ORR_JOB(function, Locals)                                                                  \
    {.name = #function, .job = ORR_AS(OrrJob, function), .size = sizeof(Locals)}
#define ORR_HOOK(function) {.name = #function, .hook = ORR_AS(OrrHook, function)}
#define ORR_URGENCY(function) {.name = #function, .urgency = ORR_AS(OrrUrgency, function)}
#define ORR_OFFER_CODE(...)                                                                        \
    .interface_name = ORR_CODE_INTERFACE, .interface = (const OrrCode[]){__VA_ARGS__, {0}}
/* clang-format on */

/* A job ends here or at a `return`. One that never waits needs neither macro. */
#define ORR_BEGIN_JOB(kernel) ORR_BEGIN((kernel)->sim)
#define ORR_END_JOB(kernel) ORR_END((kernel)->sim)

/* Time */

/* Spends this much processor time, at a speed of 1. */
#define ORR_EXECUTE(kernel, work) ORR_SUSPEND_IF((kernel)->sim, orr_begin_execute(kernel, work))

/* A time that is not in the future does nothing. Handlers may not sleep or block. */
#define ORR_SLEEP(kernel, duration) ORR_SLEEP_UNTIL(kernel, orr_local_time(kernel) + (duration))
#define ORR_SLEEP_UNTIL(kernel, time) ORR_SUSPEND_IF((kernel)->sim, orr_begin_sleep(kernel, time))

ORR_API OrrTime orr_local_time(const OrrKernel *kernel);

/* Whatever is then overdue happens at once. */
ORR_API void orr_set_local_time(OrrKernel *kernel, OrrTime time);

/* Fires at `first`, which must not be past, and then every `period` unless that is 0. Starting a
 * timer that runs moves it. */
ORR_API void orr_start_timer(OrrKernel *kernel, const char *timer, OrrTime first, OrrTime period);
ORR_API void orr_stop_timer(OrrKernel *kernel, const char *timer);

/* Analogue channels. An output starts at 0 and holds its value. */

ORR_API double orr_analog_in(OrrKernel *kernel, const char *input);
ORR_API void orr_analog_out(OrrKernel *kernel, const char *output, double value);

/* One of the cpu's `variables`, which its steps share. The pointer is valid for the whole run. */
ORR_API double *orr_variable(OrrKernel *kernel, const char *name);

/* Jobs. `task` names a task or a handler; NULL is the caller. */

ORR_API void orr_create_job(OrrKernel *kernel, const char *task);
ORR_API void orr_create_job_at(OrrKernel *kernel, const char *task, OrrTime time);

/* Drops the active job, if there is one, frees its monitors and releases the next. A job ends
 * itself with `return`. */
ORR_API void orr_kill_job(OrrKernel *kernel, const char *task);

typedef struct OrrTaskStatus {
    const char *name;
    double priority;
    OrrTime period;   /* 0 if it has none */
    OrrTime deadline; /* relative; ORR_NEVER if it has none */
    OrrTime wcet;     /* ORR_NEVER if it has none */
    int64_t core;     /* from 1 */
    int64_t jobs;     /* the active one and those behind it */
    OrrTime cpu_time; /* the work done by all its jobs */

    /* Of the active job, or else the latest. */
    const char *source; /* the task, timer, trigger or node that asked for it; "" if none */
    OrrTime arrival;
    OrrTime release;
    OrrTime absolute_deadline;
    OrrTime executed;
    OrrTime budget; /* what is left of `wcet` */
} OrrTaskStatus;

ORR_API OrrTaskStatus orr_task_status(OrrKernel *kernel, const char *task);

ORR_API void orr_set_priority(OrrKernel *kernel, const char *task, double priority);
ORR_API void orr_set_preemptible(OrrKernel *kernel, const char *task, bool preemptible);
ORR_API void orr_set_core(OrrKernel *kernel, const char *task, int64_t core);

/* These hold for jobs that have yet to arrive (`wcet`: to be released). The next arrival stays
 * where it is, and a deadline that was never given follows the period. */
ORR_API void orr_set_period(OrrKernel *kernel, const char *task, OrrTime period);
ORR_API void orr_set_deadline(OrrKernel *kernel, const char *task, OrrTime deadline);
ORR_API void orr_set_wcet(OrrKernel *kernel, const char *task, OrrTime wcet);

/* These change the active job, if there is one. */
ORR_API void orr_set_absolute_deadline(OrrKernel *kernel, const char *task, OrrTime time);
ORR_API void orr_set_budget(OrrKernel *kernel, const char *task, OrrTime budget);

/* Of a constant-bandwidth server, from its next replenishment. */
ORR_API void orr_set_server(OrrKernel *kernel, const char *server, OrrTime budget, OrrTime period);

/* Monitors lend a waiter's urgency to the holder, through chains of any length. */

#define ORR_LOCK(kernel, monitor) ORR_SUSPEND_IF((kernel)->sim, orr_begin_lock(kernel, monitor))
ORR_API void orr_unlock(OrrKernel *kernel, const char *monitor);

/* Events have no memory, and wake the most urgent waiter first. Waiting for one that is tied to a
 * monitor gives that up, and has it again afterwards. */

#define ORR_AWAIT(kernel, event) ORR_SUSPEND_IF((kernel)->sim, orr_begin_await(kernel, event))
ORR_API void orr_notify(OrrKernel *kernel, const char *event);
ORR_API void orr_notify_all(OrrKernel *kernel, const char *event);

/* Semaphores and mailboxes serve their waiters in turn. */

#define ORR_TAKE(kernel, semaphore) ORR_SUSPEND_IF((kernel)->sim, orr_begin_take(kernel, semaphore))
ORR_API void orr_give(OrrKernel *kernel, const char *semaphore);

/* Items are copied, and may differ in size: a shorter one is filled up with zeros, and a longer one
 * is cut. Steps post and fetch arrays of doubles. ORR_FETCH's item lies in the locals or the
 * component. The `try` calls return false in place of waiting. */
#define ORR_POST(kernel, mailbox, item)                                                            \
    ORR_SUSPEND_IF((kernel)->sim, orr_begin_post(kernel, mailbox, item, sizeof *(item)))
#define ORR_FETCH(kernel, mailbox, item)                                                           \
    ORR_SUSPEND_IF((kernel)->sim, orr_begin_fetch(kernel, mailbox, item, sizeof *(item)))
ORR_API bool orr_try_post(OrrKernel *kernel, const char *mailbox, const void *item, size_t size);
ORR_API bool orr_try_fetch(OrrKernel *kernel, const char *mailbox, void *item, size_t size);

/* Messages that came through the calling task's `on` or `listen`, oldest first. NULL if there is
 * none; valid until the task's next call. ORR_AWAIT_MESSAGE blocks until there is one. */
ORR_API const OrrMessage *orr_next_message(OrrKernel *kernel);
#define ORR_AWAIT_MESSAGE(kernel) ORR_SUSPEND_IF((kernel)->sim, orr_begin_await_message(kernel))

/* Speed and power */

/* Work w then takes w / speed, also what is left of the running one. Core 0 is all of them. */
ORR_API void orr_set_speed(OrrKernel *kernel, int64_t core, double speed);

/* What the cpu draws from its battery, in W. */
ORR_API void orr_set_power(OrrKernel *kernel, double power);

/* A cpu that is off, or whose battery is empty, runs nothing, and jobs that arrive are lost. */
ORR_API void orr_switch_cpu(OrrKernel *kernel, bool on);

/* Batteries lie in the entity of whoever drains them, and may be used at once, also in `start`. */

typedef struct OrrBattery OrrBattery;

/* For `prepare`. A link that was left out passes, and orr_battery then gives NULL. */
ORR_API bool orr_check_battery(OrrSetup *setup, OrrSpot spot, const OrrLink *battery);
ORR_API OrrBattery *orr_battery(OrrContext *sim, const OrrLink *link);

/* Changes one consumer's load from `*drawn`, which starts at 0, to `power`, in W, and keeps that in
 * `*drawn`. A negative power recharges. It never calls a watcher at once. */
ORR_API void orr_draw_power(OrrContext *sim, OrrBattery *battery, double *drawn, double power);

/* In J. */
ORR_API double orr_battery_energy(const OrrContext *sim, const OrrBattery *battery);
ORR_API bool orr_battery_is_empty(const OrrBattery *battery);

/* From now on, calls `watch` as the running component whenever the battery runs out or revives. */
typedef void OrrBatteryWatch(OrrContext *sim, void *watcher, bool empty);
ORR_API void orr_watch_battery(OrrContext *sim, OrrBattery *battery, OrrBatteryWatch *watch,
                               void *watcher);

/* Behind the macros. Each returns true if the job has to leave its function. */
ORR_API bool orr_begin_execute(OrrKernel *kernel, OrrTime work);
ORR_API bool orr_begin_sleep(OrrKernel *kernel, OrrTime until);
ORR_API bool orr_begin_lock(OrrKernel *kernel, const char *monitor);
ORR_API bool orr_begin_await(OrrKernel *kernel, const char *event);
ORR_API bool orr_begin_take(OrrKernel *kernel, const char *semaphore);
ORR_API bool orr_begin_post(OrrKernel *kernel, const char *mailbox, const void *item, size_t size);
ORR_API bool orr_begin_fetch(OrrKernel *kernel, const char *mailbox, void *item, size_t size);
ORR_API bool orr_begin_await_message(OrrKernel *kernel);

#endif
