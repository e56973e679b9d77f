/* A cpu as the scenario describes it, and what `prepare` works out from that. All runs share it. */
#ifndef MODELS_REALTIME_PLAN_H
#define MODELS_REALTIME_PLAN_H

#include <orrery/realtime.h>
#include <orrery/signal.h>

enum { MAX_VALUES = 256 /* in one message or item of a step */ };

#define NO_INDEX UINT32_MAX

typedef ORR_LIST_OF(const char *) Names;
typedef ORR_LIST_OF(OrrFormula) Formulas;
typedef ORR_MAP_OF(OrrFormula) Assignments;
typedef ORR_MAP_OF(double) Values;

typedef struct PidPlan {
    double gain;
    double integral_time;
    double derivative_time;
    double setpoint_weight;
    double filter;
    double min;
    double max;
    double tracking_time;
    double period;
    OrrFormula reference;
    OrrFormula measurement;
    const char *output;
} PidPlan;

typedef struct SendPlan {
    const char *to;
    OrrLink node;
    const char *stream;
    Formulas data;
    int64_t length;
    int64_t priority;
} SendPlan;

/* Of `post`, `fetch` and `receive`, each of which has some of these. */
typedef struct TransferPlan {
    const char *mailbox;
    Formulas data;
    Names into;
    bool wait;
    bool newest;
} TransferPlan;

/* Of `create` and `start_timer`. */
typedef struct RequestPlan {
    const char *name;
    OrrFormula at;
    OrrFormula period;
} RequestPlan;

typedef enum Attribute {
    ATTRIBUTE_PERIOD,
    ATTRIBUTE_DEADLINE,
    ATTRIBUTE_WCET,
    ATTRIBUTE_BUDGET,
    ATTRIBUTE_ABSOLUTE_DEADLINE,
    ATTRIBUTE_PRIORITY,
    ATTRIBUTE_CORE,
    ATTRIBUTE_ARRIVAL, /* this and the rest can only be read */
    ATTRIBUTE_RELEASE,
    ATTRIBUTE_EXECUTED,
    ATTRIBUTE_CPU_TIME,
    ATTRIBUTE_JOBS,
    ATTRIBUTE_COUNT,
} Attribute;

typedef struct ChangePlan {
    const char *task;
    OrrFormula values[ATTRIBUTE_ARRIVAL];
} ChangePlan;

typedef struct StepPlan {
    Assignments read;
    Assignments set;
    PidPlan pid;
    OrrDistribution execute;
    Assignments write;
    SendPlan send;
    TransferPlan receive;
    TransferPlan post;
    TransferPlan fetch;
    const char *lock;
    const char *unlock;
    const char *await;
    const char *notify;
    const char *notify_all;
    const char *take;
    const char *give;
    OrrFormula sleep;
    OrrFormula sleep_until;
    RequestPlan create;
    const char *kill;
    RequestPlan start_timer;
    const char *stop_timer;
    ChangePlan change;
    OrrFormula set_speed;
    OrrFormula set_power;
    OrrFormula set_clock;
    OrrFormula set_transmit_power;
    const char *jump;

    OrrFormula times;
    OrrFormula condition;
    const char *label;
} StepPlan;

typedef struct ListenPlan {
    OrrLink node;
    const char *stream;

    const char *node_name;
    OrrMessageStream stream_number;
} ListenPlan;

typedef ORR_LIST_OF(ListenPlan) Listens;

/* A C function, and the component whose it is. */
typedef struct CodePlan {
    const char *name;

    const OrrCode *code; /* NULL if there is none */
    OrrLink owner;
} CodePlan;

typedef struct TaskPlan {
    OrrTime period;
    OrrDistribution offset;
    OrrDistribution every;
    ORR_LIST_OF(OrrTime) at;
    OrrFormula condition;
    Listens on;
    Listens listen;
    OrrTime deadline;
    double priority;
    OrrDistribution execution;
    ORR_LIST_OF(StepPlan) steps;
    Values state;
    CodePlan code;
    CodePlan hook;
    OrrTime wcet;
    int64_t core;
    const char *server;
    const char *on_deadline;
    const char *on_overrun;
    bool preemptible;
    bool kill_late;

    const char *name;
    const struct Operation *operations;
    const OrrSignal *gate; /* that condition, or NULL */
    uint32_t server_index; /* these three may be NO_INDEX */
    uint32_t deadline_handler;
    uint32_t overrun_handler;
    bool is_handler;
    bool has_deadline; /* of its own, which does not follow the period */
    bool receives;
    bool reads;
    bool writes;
} TaskPlan;

typedef struct ServerPlan {
    OrrTime budget;
    OrrTime period;
    bool hard;
    double share; /* 0 for a constant-bandwidth server */
    int64_t core;

    size_t task_count;
} ServerPlan;

typedef struct TimerPlan {
    const char *starts;
    OrrTime at;
    OrrTime period;

    uint32_t task;
} TimerPlan;

typedef struct TriggerPlan {
    OrrFormula when;
    OrrTrigger edge;
    OrrTime spacing;
    const char *starts;

    uint32_t task;
} TriggerPlan;

typedef struct EventPlan {
    const char *name;
    const char *monitor;

    uint32_t monitor_index; /* or NO_INDEX */
} EventPlan;

typedef struct SemaphorePlan {
    int64_t initial;
    int64_t max;
} SemaphorePlan;

typedef struct ClockPlan {
    double drift;
    OrrTime offset;
} ClockPlan;

typedef enum Policy {
    POLICY_FIXED_PRIORITY,
    POLICY_RATE_MONOTONIC,
    POLICY_DEADLINE_MONOTONIC,
    POLICY_EDF,
    POLICY_USER,
} Policy;

typedef enum Scheduling { SCHEDULING_PARTITIONED, SCHEDULING_GLOBAL } Scheduling;

/* The kinds of thing that have names. */
typedef enum Kind {
    KIND_TASK, /* handlers, then tasks, each in the file's order */
    KIND_SERVER,
    KIND_TIMER,
    KIND_MONITOR,
    KIND_EVENT,
    KIND_SEMAPHORE,
    KIND_MAILBOX,
    KIND_INPUT,
    KIND_OUTPUT,
    KIND_VARIABLE,
    KIND_COUNT,
} Kind;

typedef struct Directory {
    size_t count;
    const char *const *names; /* sorted */
    const uint32_t *indices;  /* of each; NULL if those are their positions */
} Directory;

typedef struct CpuPlan {
    Policy policy;
    Scheduling scheduling;
    int64_t cores;
    OrrTime context_switch;
    bool inheritance;
    ORR_MAP_OF(TaskPlan) tasks;
    ORR_MAP_OF(TaskPlan) handlers;
    ORR_MAP_OF(ServerPlan) servers;
    ORR_MAP_OF(TimerPlan) timers;
    ORR_MAP_OF(TriggerPlan) triggers;
    Names monitors;
    ORR_LIST_OF(EventPlan) events;
    ORR_MAP_OF(SemaphorePlan) semaphores;
    ORR_MAP_OF(int64_t) mailboxes;
    Assignments inputs;
    Names outputs;
    Values variables;
    CodePlan urgency;
    ORR_LIST_OF(double) speed;
    ClockPlan clock;
    double power;
    OrrLink battery;
    OrrLink node;

    OrrLink self;
    const Directory *directories; /* one for each Kind */
    TaskPlan **task_plans;
    const OrrSignal **input_signals;
    const OrrOutput **output_signals;
    OrrSlot *variable_slots;
    OrrScope *scope; /* of all its steps */
} CpuPlan;

/* In the order of StepPlan, which has the actions first and no gaps between them. */
extern const OrrField cpu_step_fields[];

/* The entries of the type's table of events. */
enum { CPU_WAKE, CPU_ATTEND, CPU_TRIGGER, CPU_GATE };

bool cpu_prepare(OrrSetup *setup, CpuPlan *plan);
bool cpu_compile_steps(OrrSetup *setup, CpuPlan *plan);
bool cpu_add_metrics(OrrSetup *setup, const CpuPlan *plan);

/* Gives a link that was left out the cpu's `node`, and refuses it unless it then leads to one. */
bool cpu_choose_node(OrrSetup *setup, const CpuPlan *plan, OrrSpot spot, OrrLink *node);

/* names.c */

bool cpu_list_names(OrrSetup *setup, CpuPlan *plan);

/* NO_INDEX if there is none. */
uint32_t cpu_index_of(const CpuPlan *plan, Kind kind, const char *name);

/* These two refuse an unknown name. `name` points to the field; if that is NULL, so is its index.
 */
bool cpu_resolve(OrrSetup *setup, const CpuPlan *plan, Kind kind, const char *const *name,
                 uint32_t *index);
uint32_t cpu_look_up(OrrContext *sim, const CpuPlan *plan, Kind kind, const char *name);

/* `write: u` stands for `write: {u: u}`. */
const char *cpu_written_name(const Assignments *write, size_t index);

#endif
