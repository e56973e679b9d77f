/* A cpu while it runs. It keeps its own alarms and ready queues, and asks the simulation for one
 * event, at the next instant at which anything happens. Calls change queues and ranks at once, but
 * only the loop in dispatch.c runs code or takes a core from a job that could go on. */
#ifndef MODELS_REALTIME_CPU_H
#define MODELS_REALTIME_CPU_H

#include "models/realtime/clock.h"
#include "models/realtime/heap.h"
#include "models/realtime/plan.h"

#include <orrery/picture.h>

/* The loop is compiled as one function, without what is marked so. */
#define RARE __attribute__((noinline))

typedef struct OrrCpu Cpu;
typedef struct OrrTask Task;

/* Its node's key is a local time. `ring` must begin by setting it anew or taking it out. */
typedef struct Alarm {
    Node node;
    void (*ring)(OrrKernel *kernel, struct Alarm *alarm);
    Task *task;
} Alarm;

typedef struct Timer {
    Alarm alarm;
    OrrTime period;
    const char *name;
} Timer;

typedef struct Core {
    Task *running;
    OrrTime due;     /* when it next needs attention */
    OrrTime ends_at; /* of the running job's present work */
    OrrTime since;   /* what it did before this has been charged */
    OrrTime busy;
    double speed;
    bool switching;
    const Task *loaded; /* whose context it holds, also while a handler runs */
} Core;

/* Cores that share a ready queue: one, or under global scheduling all. */
typedef struct Cluster {
    Heap ready;
    Core *cores;
    Core *end;
} Cluster;

typedef struct Server {
    Alarm refill; /* a hard server's tasks are held back while this is set */
    const ServerPlan *plan;
    Task *members;
    size_t awake; /* those of them that want a core */
    OrrTime budget;
    OrrTime deadline;
    OrrTime full_budget;
    OrrTime period;
} Server;

typedef struct Monitor {
    Heap waiters;
    Task *holder;
    struct Monitor *next; /* of those that the holder has */
    const char *name;
} Monitor;

typedef struct Semaphore {
    Heap waiters;
    int64_t count;
} Semaphore;

typedef struct Item {
    struct Item *next;
    size_t size;
    double values[];
} Item;

typedef struct Mailbox {
    Heap posters;
    Heap fetchers;
    Item *first;
    Item *last;
    int64_t count;
} Mailbox;

/* Jobs that wait behind the active one and arrived at equal intervals. One of these holds the whole
 * backlog of a periodic task. */
typedef struct Batch {
    struct Batch *next;
    const char *source;
    OrrTime first; /* local */
    OrrTime interval;
    int64_t count;
    OrrTime deadline;     /* relative */
    OrrTime clock_offset; /* at the time; it and `lag` give the true arrivals */
    OrrTime lag;
} Batch;

typedef struct Job {
    const char *source;
    OrrTime arrived; /* true; the next four are local */
    OrrTime arrival;
    OrrTime release;
    OrrTime deadline;
    OrrTime scheduled_by; /* the deadline that EDF goes by */
    double remaining;     /* work, in ticks at a speed of 1 */
    double executed;
    double allowance; /* how much it may execute before it overruns */
    bool overran;
    bool loaded; /* its first context switch has been paid */
    bool started;
} Job;

typedef struct TaskRecords {
    OrrHistogram response;
    OrrTally latency;
    OrrTally release_latency;
    OrrTally io_latency;
    OrrTally execution;
    OrrCounter missed;
    OrrCounter killed;
    OrrCounter dropped;
    OrrCounter overruns;
    OrrTime busy;
} TaskRecords;

/* Those from TASK_READY on want a core. */
typedef enum TaskState { TASK_IDLE, TASK_BLOCKED, TASK_READY, TASK_RUNNING, TASK_HELD } TaskState;

struct OrrTask {
    Node node; /* its key is the rank: the lower runs first */
    const TaskPlan *plan;
    TaskState state;
    bool preemptible;
    bool has_run; /* since it last became ready, other than by preemption */
    bool has_deadline;
    bool waits_in_turn; /* its queue goes by arrival alone */
    bool awaits_message;
    int resume_point;
    const struct Operation *next_operation;
    Job job;
    Core *core; /* while it runs */
    Cluster *cluster;
    Server *server; /* of constant bandwidth */
    Monitor *held;
    Monitor *wanted;
    Batch *backlog;
    Batch *last_batch;
    int64_t queued;
    OrrTime period;
    OrrTime deadline;
    OrrTime wcet;
    OrrTime sampled; /* when it read an input, if it has written no output since; or ORR_NEVER */
    double priority;
    double cpu_time;
    Alarm arrival;
    Alarm deadline_alarm;
    Alarm sleep_alarm;
    size_t next_listed; /* among the times in `at` */
    Task *next_member;  /* of its server */
    Item *item;         /* that it waits to post, or that its next step unpacks */
    void *destination;  /* where C code wants what it waits to fetch */
    size_t destination_size;
    void *locals;
    OrrInbox inbox;
    TaskRecords records;
    OrrTime opened; /* when its gate last turned true */
};

struct OrrCpu {
    CpuPlan plan; /* first, so that the table of fields can describe it */
    Heap alarms;
    Clock clock;
    OrrTime local_time;
    OrrTime born;          /* later than 0 in an entity that is created during the run */
    OrrTime ended;         /* when its entity was removed, or ORR_NEVER */
    OrrTime first_reading; /* of the clock, from which planned arrivals count */
    Core *cores;
    Cluster *clusters;
    size_t cluster_count;
    double *frame;
    Task *executing; /* whose job is being called */
    bool attending;  /* the loop is running */
    bool unsettled;  /* some core may have the wrong job */
    bool uprooted;   /* a job may have to leave its core, whatever its rank */
    bool halted;
    bool switched_off;
    int hook_depth;
    size_t turns; /* within this instant */
    int64_t serial;
    OrrTime wake_time;
    OrrHandle wake;
    OrrPort wake_port;
    OrrPort attend_port;

    Task *tasks;
    Server *servers;
    Timer *timers;
    OrrTime *quiet_until; /* of each trigger */
    Monitor *monitors;
    Heap *events;
    Semaphore *semaphores;
    Mailbox *mailboxes;
    OrrBattery *battery;
    double power;
    double drawn;
    OrrLevel consumption;
    int64_t deadlocks;
};

/* Every way into the cpu begins here, and reads the clock once. */
static inline OrrKernel enter_cpu(OrrContext *sim, Cpu *cpu) {
    cpu->local_time = clock_read(cpu->clock, orr_now(sim));
    return (OrrKernel){sim, cpu, NULL};
}

static inline OrrTime local_now(const OrrKernel *kernel) { return kernel->cpu->local_time; }

/* Alarms of one time ring in the order in which they were set. */
static inline void set_alarm(OrrKernel *kernel, Alarm *alarm, OrrTime local) {
    Node *node = &alarm->node;
    node->since = kernel->cpu->serial++;
    node_move(node, local);
    if (local == ORR_NEVER) {
        node_leave(node);
    } else if (!node->heap) {
        heap_insert(kernel->sim, &kernel->cpu->alarms, node);
    }
}

/* Counts one more thing done in no time, of which there may not be endlessly many. */
static inline void count_turn(OrrKernel *kernel) {
    if (__builtin_expect(++kernel->cpu->turns > 10000000, 0))
        orr_fail(kernel->sim, "its jobs go on without spending any time; let the loop execute or "
                              "sleep for more than 0 s");
}

static inline void note_input(const OrrKernel *kernel) {
    Task *task = kernel->task;
    if (task && task->sampled == ORR_NEVER) task->sampled = orr_now(kernel->sim);
}

static inline void note_output(const OrrKernel *kernel) {
    Task *task = kernel->task;
    if (!task || task->sampled == ORR_NEVER) return;
    orr_tally(kernel->sim, &task->records.io_latency,
              (double)(orr_now(kernel->sim) - task->sampled));
    task->sampled = ORR_NEVER;
}

/* start.c */

/* Does nothing the second time, so that other components may use the cpu in their own `start`. */
void cpu_start(OrrContext *sim, Cpu *cpu);
void cpu_on_gate(OrrContext *sim, Cpu *cpu, const OrrSignalNotice *notice);
void cpu_on_trigger(OrrContext *sim, Cpu *cpu, const OrrSignalNotice *notice);
void cpu_update_power(OrrKernel *kernel);

/* dispatch.c */

void cpu_wake(OrrContext *sim, Cpu *cpu, const void *nothing);
void cpu_attend(OrrContext *sim, Cpu *cpu, const void *nothing);

/* Has the loop look at a change that may have been made from outside it. */
void cpu_notice(OrrKernel *kernel);

/* Brings a core's books up to now; then `cpu_aim` plans what is left of its job's work anew. */
void cpu_charge(OrrKernel *kernel, Core *core);
void cpu_aim(OrrKernel *kernel, Core *core);

void cpu_execute(OrrKernel *kernel, double work);
RARE void cpu_preempt(OrrKernel *kernel, Task *task);

/* The running job gives up its core. */
void cpu_vacate(OrrKernel *kernel, Task *task);

/* ranks.c */

void cpu_make_ready(OrrKernel *kernel, Task *task);
void cpu_set_state(OrrKernel *kernel, Task *task, TaskState state, const char *note);

/* After a change in anything that the rank depends on. It passes along a chain of monitors. */
RARE void cpu_rerank(OrrKernel *kernel, Task *task);

/* The calling job waits for `reason`, in no queue so far. */
void cpu_block(OrrKernel *kernel, const char *reason);
void cpu_unblock(OrrKernel *kernel, Task *task);
void cpu_enqueue(OrrKernel *kernel, Task *task, Heap *waiters, bool in_turn);
bool cpu_sleep(OrrKernel *kernel, OrrTime until);

/* jobs.c */

void cpu_arrive(OrrKernel *kernel, Task *task, OrrTime arrival, const char *source);
void cpu_request(OrrKernel *kernel, Task *task, OrrTime arrival);
void cpu_finish_job(OrrKernel *kernel, Task *task);
void cpu_kill_job(OrrKernel *kernel, Task *task);
void cpu_watch_deadline(OrrKernel *kernel, Task *task);
RARE void cpu_overrun(OrrKernel *kernel, Task *task);
int64_t cpu_overdue_jobs(const OrrContext *sim, const Cpu *cpu, const Task *task);

/* code.c */

/* Goes on with the running job; false once that has ended. */
RARE bool cpu_run_code(OrrKernel *kernel);
RARE void cpu_run_hook(OrrKernel *kernel, Task *task, OrrHookPoint point);
RARE double cpu_ask_urgency(OrrKernel *kernel, Task *task);

static inline void call_hook(OrrKernel *kernel, Task *task, OrrHookPoint point) {
    if (__builtin_expect(task->plan->hook.code != NULL, 0)) cpu_run_hook(kernel, task, point);
}

/* steps.c */

bool cpu_run_steps(OrrKernel *kernel);

/* servers.c */

RARE void cpu_wake_server(OrrKernel *kernel, Server *server);
RARE void cpu_renew_server(OrrKernel *kernel, Server *server);
RARE void cpu_exhaust_server(OrrKernel *kernel, Server *server);
OrrTime cpu_next_served_deadline(OrrKernel *kernel, const Task *task);

/* monitors.c and mailboxes.c. Those that may block return whether they did. */

bool cpu_lock(OrrKernel *kernel, uint32_t monitor);
void cpu_unlock(OrrKernel *kernel, uint32_t monitor);
bool cpu_await(OrrKernel *kernel, uint32_t event);
bool cpu_notify(OrrKernel *kernel, uint32_t event); /* false if nobody waits */
void cpu_abandon_monitors(OrrKernel *kernel, Task *task);

bool cpu_take(OrrKernel *kernel, uint32_t semaphore);
void cpu_give(OrrKernel *kernel, uint32_t semaphore);
bool cpu_try_post(OrrKernel *kernel, uint32_t mailbox, const void *data, size_t size);
bool cpu_post(OrrKernel *kernel, uint32_t mailbox, const void *data, size_t size);
Item *cpu_try_fetch(OrrKernel *kernel, uint32_t mailbox);

/* The item goes to the task's `destination`, or without one becomes its `item`. */
bool cpu_fetch(OrrKernel *kernel, uint32_t mailbox);

/* Frees the item. */
void cpu_unpack(OrrContext *sim, Item *item, void *destination, size_t size);
bool cpu_await_message(OrrKernel *kernel);

/* attributes.c */

OrrTaskStatus cpu_status(OrrKernel *kernel, Task *task);
void cpu_set_time(OrrKernel *kernel, Task *task, Attribute attribute, OrrTime time);
void cpu_set_priority(OrrKernel *kernel, Task *task, double priority);
void cpu_set_core(OrrKernel *kernel, Task *task, int64_t core);
void cpu_start_timer(OrrKernel *kernel, uint32_t timer, OrrTime first, OrrTime period);

/* records.c. These draw only where a picture is wanted. */

RARE void cpu_draw_state(OrrKernel *kernel, const Task *task, const char *note);
RARE void cpu_draw_mark(OrrKernel *kernel, const Task *task, const char *mark, OrrTime time);
void cpu_show(OrrContext *sim, Cpu *cpu);
void cpu_report_deadlock(OrrKernel *kernel, const Task *task);
void cpu_close_records(OrrContext *sim, Cpu *cpu);
void cpu_answer_load(const OrrContext *sim, const Cpu *cpu, OrrAnswer *answer);
double cpu_utilization(const OrrContext *sim, const Cpu *cpu);

#endif
