/* The tables of the type `cpu`. */
#include "models/realtime/cpu.h"

#include <orrery/inquiry.h>

#define NAMES(Type, member) ORR_LIST_FIELD(Type, member, ORR_ITEM(const char *))
#define FORMULAS(Type, member) ORR_LIST_FIELD(Type, member, ORR_ITEM(OrrFormula))
#define ASSIGNMENTS(Type, member) ORR_MAP_FIELD(Type, member, ORR_ITEM(OrrFormula))
#define DURATION(Type, member) ORR_FIELD(Type, member), .unit = ORR_TICKS, .min = "0"
#define SECONDS(Type, member) ORR_FIELD(Type, member), .unit = "s", .min = "0"
#define CODE(Type, member) ORR_FIELD_AS(Type, member, ORR_FIELD_TEXT)
#define RENAMED(text, Type, member, field_kind)                                                    \
    .name = (text), .offset = offsetof(Type, member), .kind = (field_kind)
#define CHANGE(text, attribute) RENAMED(text, ChangePlan, values[attribute], ORR_FIELD_FORMULA)

static const OrrField pid_fields[] = {
    {ORR_FIELD(PidPlan, gain), .required = true, .help = "K"},
    {SECONDS(PidPlan, integral_time), .help = "Ti; without it, no integral action"},
    {SECONDS(PidPlan, derivative_time), .help = "Td; without it, no derivative action"},
    {ORR_FIELD(PidPlan, setpoint_weight), .fallback = "1",
     .help = "the share of the reference in the proportional part"},
    {ORR_FIELD(PidPlan, filter), .fallback = "10", .min = "0",
     .help = "N, the limit on the derivative's gain"},
    {ORR_FIELD(PidPlan, min), .help = "the least output"},
    {ORR_FIELD(PidPlan, max), .help = "the greatest output"},
    {SECONDS(PidPlan, tracking_time),
     .help = "Tt, of the anti-windup; by default the root of Ti Td, or Ti"},
    {SECONDS(PidPlan, period), .help = "the time between samples; by default the task's period"},
    {ORR_FIELD(PidPlan, reference), .fallback = "r", .help = "what the measurement should be"},
    {ORR_FIELD(PidPlan, measurement), .fallback = "y", .help = "what it is"},
    {ORR_FIELD(PidPlan, output), .fallback = "u", .help = "the variable that gets the result"},
    {0},
};

static const OrrField send_fields[] = {
    {ORR_FIELD(SendPlan, to), .help = "the node that receives; by default all others"},
    {ORR_FIELD(SendPlan, node), .help = "the node that sends; by default the cpu's"},
    {ORR_FIELD(SendPlan, stream), .help = "a name for these messages"},
    {FORMULAS(SendPlan, data), .help = "the numbers that it carries"},
    {ORR_FIELD(SendPlan, length), .unit = "bit", .min = "0",
     .help = "on the medium; by default 64 bit a number"},
    {ORR_FIELD(SendPlan, priority), .min = "0",
     .help = "the lower goes first; by default the node's"},
    {0},
};

static const OrrField receive_fields[] = {
    {NAMES(TransferPlan, into), .help = "the variables that get the message's numbers"},
    {ORR_FIELD(TransferPlan, wait), .help = "block until there is a message"},
    {ORR_FIELD(TransferPlan, newest), .help = "take all, and keep the last"},
    {0},
};

static const OrrField post_fields[] = {
    {ORR_FIELD(TransferPlan, mailbox), .required = true, .help = "where to"},
    {FORMULAS(TransferPlan, data), .help = "the numbers that make the item"},
    {ORR_FIELD(TransferPlan, wait), .help = "block while it is full; by default true in a task"},
    {0},
};

static const OrrField fetch_fields[] = {
    {ORR_FIELD(TransferPlan, mailbox), .required = true, .help = "where from"},
    {NAMES(TransferPlan, into), .help = "the variables that get the item's numbers"},
    {ORR_FIELD(TransferPlan, wait), .help = "block while it is empty; by default true in a task"},
    {ORR_FIELD(TransferPlan, newest), .help = "take all, and keep the last"},
    {0},
};

static const OrrField create_fields[] = {
    {RENAMED("task", RequestPlan, name, ORR_FIELD_TEXT), .required = true, .help = "whose job"},
    {ORR_FIELD(RequestPlan, at), .help = "its arrival, in local time; by default now"},
    {0},
};

static const OrrField start_timer_fields[] = {
    {RENAMED("timer", RequestPlan, name, ORR_FIELD_TEXT), .required = true, .help = "which"},
    {ORR_FIELD(RequestPlan, at), .required = true, .help = "when it fires, in local time"},
    {ORR_FIELD(RequestPlan, period), .help = "how often it fires after that"},
    {0},
};

static const OrrField change_fields[] = {
    {ORR_FIELD(ChangePlan, task), .help = "whose attributes; by default its own"},
    {CHANGE("period", ATTRIBUTE_PERIOD), .help = "from the next arrival on"},
    {CHANGE("deadline", ATTRIBUTE_DEADLINE), .help = "of jobs that have yet to arrive"},
    {CHANGE("wcet", ATTRIBUTE_WCET), .help = "of jobs that have yet to be released"},
    {CHANGE("budget", ATTRIBUTE_BUDGET), .help = "what the active job may still execute"},
    {CHANGE("absolute_deadline", ATTRIBUTE_ABSOLUTE_DEADLINE), .help = "of the active job"},
    {CHANGE("priority", ATTRIBUTE_PRIORITY), .help = "from now on"},
    {CHANGE("core", ATTRIBUTE_CORE), .help = "from now on"},
    {0},
};

const OrrField cpu_step_fields[] = {
    {ASSIGNMENTS(StepPlan, read), .in_order = true, .help = "samples signals into variables"},
    {ASSIGNMENTS(StepPlan, set), .in_order = true,
     .help = "assigns formulas to variables, in order"},
    {ORR_RECORD(StepPlan, pid, pid_fields), .help = "one sample of a PID controller"},
    {ORR_FIELD(StepPlan, execute), .unit = "s", .help = "spends processor time"},
    {ASSIGNMENTS(StepPlan, write), .in_order = true, .shorthand = true,
     .help = "sets the cpu's outputs"},
    {ORR_RECORD(StepPlan, send, send_fields), .shorthand = true, .help = "sends a message"},
    {ORR_RECORD(StepPlan, receive, receive_fields), .shorthand = true,
     .help = "takes the task's oldest message"},
    {ORR_RECORD(StepPlan, post, post_fields), .shorthand = true,
     .help = "puts an item into a mailbox"},
    {ORR_RECORD(StepPlan, fetch, fetch_fields), .shorthand = true,
     .help = "takes a mailbox's oldest item"},
    {ORR_FIELD(StepPlan, lock), .help = "enters a monitor"},
    {ORR_FIELD(StepPlan, unlock), .help = "leaves a monitor"},
    {ORR_FIELD(StepPlan, await), .help = "waits for an event"},
    {ORR_FIELD(StepPlan, notify), .help = "wakes an event's most urgent waiter"},
    {ORR_FIELD(StepPlan, notify_all), .help = "wakes all of them"},
    {ORR_FIELD(StepPlan, take), .help = "takes a semaphore"},
    {ORR_FIELD(StepPlan, give), .help = "gives a semaphore"},
    {ORR_FIELD(StepPlan, sleep), .help = "sleeps for so long"},
    {ORR_FIELD(StepPlan, sleep_until), .help = "sleeps until that local time"},
    {ORR_RECORD(StepPlan, create, create_fields), .shorthand = true, .help = "asks for a job"},
    {ORR_FIELD(StepPlan, kill), .help = "drops another task's active job"},
    {ORR_RECORD(StepPlan, start_timer, start_timer_fields), .help = "starts or moves a timer"},
    {ORR_FIELD(StepPlan, stop_timer), .help = "stops a timer"},
    {ORR_RECORD(StepPlan, change, change_fields), .help = "changes a task's attributes"},
    {ORR_FIELD(StepPlan, set_speed), .help = "changes the speed of all cores"},
    {ORR_FIELD(StepPlan, set_power), .help = "changes the power that the cpu draws"},
    {ORR_FIELD(StepPlan, set_clock), .help = "sets the local time"},
    {ORR_FIELD(StepPlan, set_transmit_power), .help = "changes that of the cpu's node"},
    {RENAMED("goto", StepPlan, jump, ORR_FIELD_TEXT), .help = "jumps to a label, or to `end`"},
    {ORR_FIELD(StepPlan, times), .help = "a factor on `execute`"},
    {RENAMED("if", StepPlan, condition, ORR_FIELD_FORMULA),
     .help = "the step is left out unless this holds"},
    {ORR_FIELD(StepPlan, label), .help = "a name for `goto`"},
    {0},
};

static const OrrField listen_fields[] = {
    {ORR_FIELD(ListenPlan, node), .help = "where messages arrive; by default the cpu's node"},
    {ORR_FIELD(ListenPlan, stream), .help = "only those of this stream"},
    {0},
};

#define LISTENS(member)                                                                            \
    ORR_LIST_FIELD(TaskPlan, member, ORR_RECORD_ITEM(ListenPlan, listen_fields), .shorthand = true)

static const OrrField task_fields[] = {
    {DURATION(TaskPlan, period), .help = "a job arrives this often"},
    {ORR_FIELD(TaskPlan, offset), .unit = "s", .help = "when the first job arrives"},
    {ORR_FIELD(TaskPlan, every), .unit = "s", .help = "jobs arrive at these intervals"},
    {ORR_LIST_FIELD(TaskPlan, at, ORR_ITEM(OrrTime), .unit = ORR_TICKS, .min = "0"),
     .help = "jobs arrive at these times"},
    {RENAMED("while", TaskPlan, condition, ORR_FIELD_FORMULA),
     .help = "a condition on signals; `period` or `every` rests while it does not hold"},
    {LISTENS(on), .help = "each of these messages is kept for the task, and asks for a job"},
    {LISTENS(listen), .help = "each of these messages is kept for the task"},
    {DURATION(TaskPlan, deadline), .help = "counted from a job's arrival; by default the period"},
    {ORR_FIELD(TaskPlan, priority), .fallback = "0", .help = "the lower runs first"},
    {ORR_FIELD(TaskPlan, execution), .unit = "s",
     .help = "the work of a job that does nothing else"},
    {ORR_LIST_FIELD(TaskPlan, steps, ORR_RECORD_ITEM(StepPlan, cpu_step_fields)),
     .help = "what a job does"},
    {ORR_MAP_FIELD(TaskPlan, state, ORR_ITEM(double)),
     .help = "the first values of its steps' variables"},
    {CODE(TaskPlan, code), .help = "the C function of a job, as COMPONENT.FUNCTION"},
    {CODE(TaskPlan, hook), .help = "a C function that is told of each turn in a job's life"},
    {DURATION(TaskPlan, wcet), .help = "a job that executes for longer overruns"},
    {ORR_FIELD(TaskPlan, core), .fallback = "1", .min = "1", .help = "where it runs"},
    {ORR_FIELD(TaskPlan, server), .help = "the server that schedules it"},
    {ORR_FIELD(TaskPlan, on_deadline), .help = "the handler for a job that passes its deadline"},
    {ORR_FIELD(TaskPlan, on_overrun), .help = "the handler for a job that has used up its wcet"},
    {ORR_FIELD(TaskPlan, preemptible), .fallback = "true",
     .help = "if false, it yields only to handlers"},
    {ORR_FIELD(TaskPlan, kill_late), .help = "kill a job at its deadline"},
    {0},
};

static const OrrField server_fields[] = {
    {DURATION(ServerPlan, budget), .help = "of a constant-bandwidth server, in each period"},
    {DURATION(ServerPlan, period), .help = "of a constant-bandwidth server"},
    {ORR_FIELD(ServerPlan, hard), .help = "with no budget left, it waits for its deadline"},
    {ORR_FIELD(ServerPlan, share), .min = "0", .max = "1", .help = "of a total-bandwidth server"},
    {ORR_FIELD(ServerPlan, core), .fallback = "1", .min = "1", .help = "where its tasks run"},
    {0},
};

static const OrrField timer_fields[] = {
    {ORR_FIELD(TimerPlan, starts), .required = true, .help = "the handler or task that gets a job"},
    {DURATION(TimerPlan, at),
     .help = "when it first fires; with a period, by default at the start"},
    {DURATION(TimerPlan, period), .help = "how often it fires"},
    {0},
};

static const OrrField trigger_fields[] = {
    {ORR_FIELD(TriggerPlan, when), .required = true,
     .help = "a formula of signals that crosses 0, or a condition"},
    {ORR_CHOICE(TriggerPlan, edge, "rising", "falling", "either"), .fallback = "rising",
     .help = "which crossings count"},
    {DURATION(TriggerPlan, spacing), .help = "crossings are ignored for this long after one"},
    {ORR_FIELD(TriggerPlan, starts), .required = true,
     .help = "the handler or task that gets a job"},
    {0},
};

static const OrrField event_fields[] = {
    {ORR_FIELD(EventPlan, name), .required = true, .help = "what it is called"},
    {ORR_FIELD(EventPlan, monitor), .help = "which its waiters give up meanwhile"},
    {0},
};

static const OrrField semaphore_fields[] = {
    {ORR_FIELD(SemaphorePlan, initial), .fallback = "0", .min = "0",
     .help = "its count at the start"},
    {ORR_FIELD(SemaphorePlan, max), .fallback = "unlimited", .min = "1",
     .help = "giving beyond this does nothing"},
    {0},
};

static const OrrField clock_fields[] = {
    {ORR_FIELD(ClockPlan, drift), .min = "-0.9", .max = "1", .help = "0.01 is 1% fast"},
    {ORR_FIELD(ClockPlan, offset), .unit = ORR_TICKS, .help = "what it reads at the start"},
    {0},
};

#define RECORDS(member, Item, table) ORR_MAP_FIELD(CpuPlan, member, ORR_RECORD_ITEM(Item, table))

static const OrrField cpu_fields[] = {
    {ORR_CHOICE(CpuPlan, policy, "fixed-priority", "rate-monotonic", "deadline-monotonic", "edf",
                "user"),
     .fallback = "fixed-priority", .help = "which ready job runs"},
    {CODE(CpuPlan, urgency), .help = "the C function of the policy `user`, as COMPONENT.FUNCTION"},
    {RECORDS(tasks, TaskPlan, task_fields), .in_order = true, .help = "what it runs"},
    {RECORDS(handlers, TaskPlan, task_fields), .in_order = true,
     .help = "interrupt handlers, which beat every task"},
    {RECORDS(servers, ServerPlan, server_fields), .help = "shares of the processor, under edf"},
    {RECORDS(timers, TimerPlan, timer_fields), .help = "sources of jobs that go by the clock"},
    {RECORDS(triggers, TriggerPlan, trigger_fields), .help = "sources of jobs that go by signals"},
    {NAMES(CpuPlan, monitors), .help = "locks"},
    {ORR_FIELD(CpuPlan, inheritance), .fallback = "true",
     .help = "a monitor's holder is as urgent as its waiters"},
    {ORR_LIST_FIELD(CpuPlan, events, ORR_RECORD_ITEM(EventPlan, event_fields), .shorthand = true),
     .help = "what jobs can wait for"},
    {ORR_MAP_FIELD(CpuPlan, semaphores, ORR_RECORD_ITEM(SemaphorePlan, semaphore_fields),
                   .shorthand = true),
     .help = "counts that jobs give and take"},
    {ORR_MAP_FIELD(CpuPlan, mailboxes, ORR_ITEM(int64_t), .fallback = "unlimited", .min = "1"),
     .help = "queues between jobs, and how many items each holds"},
    {ORR_MAP_FIELD(CpuPlan, variables, ORR_ITEM(double)),
     .help = "numbers that all jobs share, and their first values"},
    {ASSIGNMENTS(CpuPlan, inputs), .help = "the signals that C code reads"},
    {NAMES(CpuPlan, outputs), .help = "the signals that C code writes"},
    {ORR_FIELD(CpuPlan, node), .help = "its network node"},
    {ORR_FIELD(CpuPlan, cores), .fallback = "1", .min = "1", .max = "1024",
     .help = "how many jobs run at once"},
    {ORR_CHOICE(CpuPlan, scheduling, "partitioned", "global"), .fallback = "partitioned",
     .help = "whether tasks stay on their cores"},
    {ORR_LIST_FIELD(CpuPlan, speed, ORR_ITEM(double), .min = "0"), .fallback = "1",
     .help = "of all cores, or of each"},
    {DURATION(CpuPlan, context_switch), .help = "the work of switching a job in or out"},
    {ORR_RECORD(CpuPlan, clock, clock_fields), .help = "its local time"},
    {ORR_FIELD(CpuPlan, power), .unit = "W", .help = "what it draws"},
    {ORR_FIELD(CpuPlan, battery), .help = "where from"},
    {0},
};

typedef struct Order {
    const char *task;
} Order;

static const OrrField order_fields[] = {
    {ORR_FIELD(Order, task), .required = true, .help = "the task or handler"},
    {0},
};

static bool check_order(OrrSetup *setup, const Cpu *cpu, Order *order) {
    return cpu_resolve(setup, &cpu->plan, KIND_TASK, &order->task, &(uint32_t){0});
}

static void create_job(OrrContext *sim, Cpu *cpu, const Order *order) {
    OrrKernel kernel = enter_cpu(sim, cpu);
    orr_create_job(&kernel, order->task);
}

static void switch_on(OrrContext *sim, Cpu *cpu, const void *nothing) {
    (void)nothing;
    OrrKernel kernel = enter_cpu(sim, cpu);
    orr_switch_cpu(&kernel, true);
}

static void switch_off(OrrContext *sim, Cpu *cpu, const void *nothing) {
    (void)nothing;
    OrrKernel kernel = enter_cpu(sim, cpu);
    orr_switch_cpu(&kernel, false);
}

static OrrTime lookahead(const Cpu *cpu) {
    (void)cpu;
    return ORR_NEVER;
}

const OrrComponentType orr_cpu_type = {
    .name = "cpu",
    .help = "A processor with a preemptive real-time kernel.",
    .size = sizeof(Cpu),
    .fields = cpu_fields,
    .events =
        ORR_EVENTS([CPU_WAKE] = ORR_EVENT(cpu_wake, 0), [CPU_ATTEND] = ORR_EVENT(cpu_attend, 0),
                   [CPU_TRIGGER] = ORR_EVENT(cpu_on_trigger, sizeof(OrrSignalNotice)),
                   [CPU_GATE] = ORR_EVENT(cpu_on_gate, sizeof(OrrSignalNotice)),
                   {ORR_COMMAND(create_job, Order, order_fields), .check = ORR_CHECK(check_order),
                    .help = "Asks for a job"},
                   {ORR_BARE_COMMAND(switch_on), .help = "Switches it on"},
                   {ORR_BARE_COMMAND(switch_off), .help = "Switches it off"}),
    .queries = ORR_QUERIES({"load", ORR_AS(OrrQueryHandler, cpu_answer_load),
                            "Its utilization so far, and each task's state, jobs and misses"}),
    .metrics = ORR_METRICS({.name = "utilization",
                            .compute = ORR_READER(cpu_utilization),
                            .help = "the share of time in which its cores work"}),
    .prepare = ORR_PREPARE(cpu_prepare),
    .companion = &orr_signals_type,
    .lookahead = ORR_LOOKAHEAD(lookahead),
    .start = ORR_START(cpu_start),
    .finish = ORR_FINISH(cpu_close_records),
    .show = ORR_SHOW(cpu_show),
};
