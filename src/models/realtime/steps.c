/* Running a job's operations. */
#include "models/realtime/steps.h"
#include "models/realtime/cpu.h"

#include <math.h>

/* An instant, which unlike a duration may be negative. An infinite one is ORR_NEVER. */
static OrrTime to_instant(OrrContext *sim, double seconds) {
    if (seconds == INFINITY) return ORR_NEVER;
    return seconds < 0 ? -orr_seconds(sim, -seconds) : orr_seconds(sim, seconds);
}

static double to_seconds(const OrrContext *sim, OrrTime time) {
    return time == ORR_NEVER ? INFINITY : orr_to_seconds(sim, time);
}

static double attribute_of(OrrKernel *kernel, Task *task, Attribute attribute) {
    OrrTaskStatus status = cpu_status(kernel, task);
    const OrrTime times[ATTRIBUTE_COUNT] = {
        [ATTRIBUTE_PERIOD] = status.period,
        [ATTRIBUTE_DEADLINE] = status.deadline,
        [ATTRIBUTE_WCET] = status.wcet,
        [ATTRIBUTE_BUDGET] = status.budget,
        [ATTRIBUTE_ABSOLUTE_DEADLINE] = status.absolute_deadline,
        [ATTRIBUTE_ARRIVAL] = status.arrival,
        [ATTRIBUTE_RELEASE] = status.release,
        [ATTRIBUTE_EXECUTED] = status.executed,
        [ATTRIBUTE_CPU_TIME] = status.cpu_time,
    };
    if (attribute == ATTRIBUTE_PRIORITY) return status.priority;
    if (attribute == ATTRIBUTE_CORE) return (double)status.core;
    if (attribute == ATTRIBUTE_JOBS) return (double)status.jobs;
    return to_seconds(kernel->sim, times[attribute]);
}

static void change(OrrKernel *kernel, Task *task, Attribute attribute, double value) {
    if (attribute == ATTRIBUTE_PRIORITY) {
        cpu_set_priority(kernel, task, value);
    } else if (attribute != ATTRIBUTE_CORE) {
        cpu_set_time(kernel, task, attribute, to_instant(kernel->sim, value));
    } else if (value == floor(value) && fabs(value) < 0x1p53) {
        cpu_set_core(kernel, task, (int64_t)value);
    } else {
        orr_fail(kernel->sim, "'%s' cannot move to core %g", task->plan->name, value);
    }
}

static void run_pid(OrrKernel *kernel, const Operation *operation, double *frame) {
    const PidPlan *pid = operation->pid;
    const OrrSlot *slots = operation->slots;
    double period =
        pid->period > 0 ? pid->period : orr_to_seconds(kernel->sim, kernel->task->period);
    double reference = frame[slots[PID_REFERENCE]];
    double measurement = frame[slots[PID_MEASUREMENT]];
    double *integral = &frame[slots[PID_INTEGRAL]];
    double *derivative = &frame[slots[PID_DERIVATIVE]];
    double *last = &frame[slots[PID_LAST_MEASUREMENT]];
    if (isnan(*last)) *last = measurement;
    double memory = pid->derivative_time / (pid->filter * period + pid->derivative_time);
    *derivative = memory * *derivative + pid->filter * pid->gain * memory * (*last - measurement);
    *last = measurement;
    double wanted =
        pid->gain * (pid->setpoint_weight * reference - measurement) + *integral + *derivative;
    double output = wanted < pid->min ? pid->min : wanted;
    output = output > pid->max ? pid->max : output;
    frame[slots[PID_OUTPUT]] = output;
    if (pid->integral_time == 0) return;
    *integral += pid->gain * period / pid->integral_time * (reference - measurement);
    if (output != wanted)
        *integral += period / fmax(pid->tracking_time, period) * (output - wanted);
}

static void execute(OrrKernel *kernel, const Operation *operation, const double *frame) {
    OrrContext *sim = kernel->sim;
    OrrTime work = orr_draw_time(sim, orr_own(sim, operation->work));
    if (operation->slot != ORR_NO_SLOT)
        work = orr_seconds(sim, orr_to_seconds(sim, work) * frame[operation->slot]);
    cpu_execute(kernel, (double)work);
}

/* Returns their size in bytes. */
static size_t gather(const Operation *operation, const double *frame, double *values) {
    for (uint32_t i = 0; i < operation->count; i++) values[i] = frame[operation->slots[i]];
    return operation->count * sizeof *values;
}

static void send(OrrKernel *kernel, const Operation *operation, const double *frame) {
    double values[MAX_VALUES];
    OrrMessage message =
        orr_with_data(*operation->message, values, gather(operation, frame, values));
    orr_node_send(kernel->sim, orr_node(kernel->sim, operation->node), &message);
}

static void receive(OrrKernel *kernel, const Operation *operation, double *frame) {
    OrrInbox *inbox = &kernel->task->inbox;
    while (operation->transfer->newest && inbox->count > 1) orr_inbox_take(kernel->sim, inbox);
    const OrrMessage *message = orr_inbox_take(kernel->sim, inbox);
    frame[operation->slot] = message != NULL;
    for (uint32_t i = 0; message && i < operation->count; i++)
        frame[operation->slots[i]] = orr_message_value(message, i);
}

static bool post(OrrKernel *kernel, const Operation *operation, double *frame) {
    double values[MAX_VALUES];
    size_t size = gather(operation, frame, values);
    bool waits = operation->transfer->wait;
    frame[operation->slot] = waits || cpu_try_post(kernel, operation->index, values, size);
    return waits && cpu_post(kernel, operation->index, values, size);
}

static void fetch(OrrKernel *kernel, const Operation *operation, double *frame) {
    Task *task = kernel->task;
    Item *item = task->item ? task->item : cpu_try_fetch(kernel, operation->index);
    task->item = NULL;
    frame[operation->slot] = item != NULL;
    if (!item) return;
    while (operation->transfer->newest && kernel->cpu->mailboxes[operation->index].count) {
        orr_free(kernel->sim, item);
        item = cpu_try_fetch(kernel, operation->index);
    }
    double values[MAX_VALUES];
    cpu_unpack(kernel->sim, item, values, operation->count * sizeof *values);
    for (uint32_t i = 0; i < operation->count; i++) frame[operation->slots[i]] = values[i];
}

static OrrTime instant_in(OrrKernel *kernel, OrrSlot slot, OrrTime fallback) {
    return slot == ORR_NO_SLOT ? fallback : to_instant(kernel->sim, kernel->cpu->frame[slot]);
}

static void set_transmit_power(OrrKernel *kernel, double power) {
    orr_set_transmit_power(kernel->sim, orr_node(kernel->sim, &kernel->cpu->plan.node), power);
}

/* The operations that never block. */
static void call_kernel(OrrKernel *kernel, const Operation *operation, double *frame) {
    Cpu *cpu = kernel->cpu;
    uint32_t index = operation->index;
    OrrSlot slot = operation->slot;
    switch (operation->action) {
    case DO_LOAD_TIME:
        frame[slot] = to_seconds(kernel->sim, local_now(kernel));
        return;
    case DO_LOAD_ATTRIBUTE:
        frame[slot] = attribute_of(kernel, &cpu->tasks[index], operation->attribute);
        return;
    case DO_CHANGE:
        change(kernel, &cpu->tasks[index], operation->attribute, frame[slot]);
        return;
    case DO_SEND:
        send(kernel, operation, frame);
        return;
    case DO_RECEIVE:
        receive(kernel, operation, frame);
        return;
    case DO_FETCH:
        fetch(kernel, operation, frame);
        return;
    case DO_UNLOCK:
        cpu_unlock(kernel, index);
        return;
    case DO_NOTIFY:
    case DO_NOTIFY_ALL:
        while (cpu_notify(kernel, index) && operation->action == DO_NOTIFY_ALL) continue;
        return;
    case DO_GIVE:
        cpu_give(kernel, index);
        return;
    case DO_KILL:
        cpu_kill_job(kernel, &cpu->tasks[index]);
        return;
    case DO_CREATE:
        cpu_request(kernel, &cpu->tasks[index], instant_in(kernel, slot, local_now(kernel)));
        return;
    case DO_START_TIMER:
        cpu_start_timer(kernel, index, instant_in(kernel, operation->slots[0], 0),
                        instant_in(kernel, operation->slots[1], 0));
        return;
    case DO_STOP_TIMER:
        cpu_start_timer(kernel, index, ORR_NEVER, 0);
        return;
    case DO_SET_SPEED:
        orr_set_speed(kernel, 0, frame[slot]);
        return;
    case DO_SET_POWER:
        orr_set_power(kernel, frame[slot]);
        return;
    case DO_SET_CLOCK:
        orr_set_local_time(kernel, instant_in(kernel, slot, 0));
        return;
    default:
        set_transmit_power(kernel, frame[slot]);
    }
}

/* Returns whether the job has blocked. It stays out of line, so that the common operations need no
 * room for messages. */
static RARE bool call_or_block(OrrKernel *kernel, const Operation *operation, double *frame) {
    switch (operation->action) {
    case DO_POST:
        return post(kernel, operation, frame);
    case DO_AWAIT_MESSAGE:
        return cpu_await_message(kernel);
    case DO_AWAIT_ITEM:
        return cpu_fetch(kernel, operation->index);
    case DO_LOCK:
        return cpu_lock(kernel, operation->index);
    case DO_AWAIT:
        return cpu_await(kernel, operation->index);
    case DO_TAKE:
        return cpu_take(kernel, operation->index);
    case DO_SLEEP:
        return cpu_sleep(kernel,
                         orr_time_after(local_now(kernel), instant_in(kernel, operation->slot, 0)));
    case DO_SLEEP_UNTIL:
        return cpu_sleep(kernel, instant_in(kernel, operation->slot, 0));
    default:
        call_kernel(kernel, operation, frame);
        return false;
    }
}

static bool is_true(OrrKernel *kernel, double condition) {
    if (isnan(condition))
        orr_fail(kernel->sim, "a condition of '%s' is not a number", kernel->task->plan->name);
    return condition != 0;
}

bool cpu_run_steps(OrrKernel *kernel) {
    Task *task = kernel->task;
    double *frame = kernel->cpu->frame;
    while (task->next_operation) {
        const Operation *operation = task->next_operation;
        task->next_operation = operation->next;
        switch (operation->action) {
        case DO_EVALUATE:
            orr_evaluate(operation->program, frame);
            break;
        case DO_READ:
            note_input(kernel);
            frame[operation->slot] = orr_read_signal(kernel->sim, operation->signal);
            break;
        case DO_WRITE:
            note_output(kernel);
            orr_set_output(kernel->sim, operation->output, frame[operation->slot]);
            break;
        case DO_PID:
            run_pid(kernel, operation, frame);
            break;
        case DO_EXECUTE:
            execute(kernel, operation, frame);
            return true;
        case DO_JUMP:
            count_turn(kernel);
            task->next_operation = *operation->target;
            break;
        case DO_JUMP_UNLESS:
            if (!is_true(kernel, frame[operation->slot])) task->next_operation = *operation->target;
            break;
        default:
            if (call_or_block(kernel, operation, frame)) return true;
        }
    }
    return false;
}
