/* Turning a task's steps into operations. */
#include "models/realtime/steps.h"

#include <math.h>

#define IS_GIVEN(value) orr_is_given_at(compiler->setup, ORR_AT(value))
#define REJECT(value, ...)                                                                         \
    ((void)(compiler->failed = !orr_reject_at(compiler->setup, ORR_AT(value), __VA_ARGS__)))

static void check(Compiler *compiler, bool good) { compiler->failed |= !good; }

/* NULL after any fault. */
static void *keep(Compiler *compiler, size_t size) {
    void *block = compiler->failed ? NULL : orr_keep(compiler->setup, size);
    check(compiler, block != NULL);
    return block;
}

void steps_add(Compiler *compiler, Operation operation) {
    Operation *kept = keep(compiler, sizeof *kept);
    if (!kept) return;
    *kept = operation;
    *compiler->end = kept;
    compiler->end = &kept->next;
}

static uint32_t resolve(Compiler *compiler, Kind kind, const char *const *name) {
    uint32_t index;
    check(compiler, cpu_resolve(compiler->setup, compiler->cpu, kind, name, &index));
    return index;
}

static OrrSlot *keep_slots(Compiler *compiler, OrrSpot spot, size_t count) {
    if (count > MAX_VALUES)
        check(compiler, orr_reject_at(compiler->setup, spot,
                                      "there are %zu values; give at most %d", count, MAX_VALUES));
    return keep(compiler, count * sizeof(OrrSlot));
}

static void add_with_values(Compiler *compiler, Operation operation, const Formulas *data) {
    OrrSlot *slots = keep_slots(compiler, ORR_AT(*data), data->count);
    for (size_t i = 0; slots && i < data->count; i++)
        slots[i] = steps_value(compiler, &data->items[i]);
    operation.slots = slots;
    operation.count = (uint32_t)data->count;
    steps_add(compiler, operation);
}

static void add_with_variables(Compiler *compiler, Operation operation, const Names *into) {
    OrrSlot *slots = keep_slots(compiler, ORR_AT(*into), into->count);
    for (size_t i = 0; slots && i < into->count; i++)
        slots[i] = steps_variable(compiler, into->items[i]);
    operation.slots = slots;
    operation.count = (uint32_t)into->count;
    steps_add(compiler, operation);
}

static void compile_read(Compiler *compiler, const Assignments *read) {
    for (size_t i = 0; i < read->count; i++) {
        const OrrSignal *signal = orr_want_signal(compiler->setup, &read->items[i]);
        check(compiler, signal != NULL);
        steps_add(compiler,
                  (Operation){DO_READ, steps_variable(compiler, read->keys[i]), .signal = signal});
        compiler->task->reads = true;
    }
}

static void compile_set(Compiler *compiler, const Assignments *set) {
    OrrAssignment *assignments =
        set->count ? keep(compiler, set->count * sizeof *assignments) : NULL;
    if (!assignments) return;
    for (size_t i = 0; i < set->count; i++)
        assignments[i] = (OrrAssignment){steps_variable(compiler, set->keys[i]), &set->items[i]};
    steps_assign(compiler, assignments, set->count);
}

static void compile_write(Compiler *compiler, const Assignments *write) {
    for (size_t i = 0; i < write->count; i++) {
        uint32_t output = cpu_index_of(compiler->cpu, KIND_OUTPUT, cpu_written_name(write, i));
        steps_add(compiler, (Operation){DO_WRITE, steps_value(compiler, &write->items[i]),
                                        .output = compiler->cpu->output_signals[output]});
        compiler->task->writes = true;
    }
}

static void complete_pid(Compiler *compiler, PidPlan *pid) {
    if (!IS_GIVEN(pid->min)) pid->min = -INFINITY;
    if (!IS_GIVEN(pid->max)) pid->max = INFINITY;
    if (pid->min > pid->max) REJECT(pid->min, "it is more than 'max'; give at most that");
    if (pid->period == 0 && !compiler->task->period)
        REJECT(*pid, "the task has no period; give the time between samples as 'period' here");
    if (pid->integral_time == 0 && IS_GIVEN(pid->integral_time))
        REJECT(pid->integral_time, "it must be above 0; leave it out for no integral action");
    if (pid->filter == 0) REJECT(pid->filter, "it must be above 0");
    if (IS_GIVEN(pid->tracking_time)) return;
    bool derives = pid->derivative_time > 0;
    pid->tracking_time =
        derives ? sqrt(pid->integral_time * pid->derivative_time) : pid->integral_time;
}

static void compile_pid(Compiler *compiler, PidPlan *pid) {
    complete_pid(compiler, pid);
    OrrSlot *slots = keep(compiler, PID_SLOTS * sizeof *slots);
    if (!slots) return;
    slots[PID_REFERENCE] = steps_value(compiler, &pid->reference);
    slots[PID_MEASUREMENT] = steps_value(compiler, &pid->measurement);
    slots[PID_OUTPUT] = steps_variable(compiler, pid->output);
    for (int i = PID_INTEGRAL; i < PID_SLOTS; i++)
        slots[i] = orr_declare(compiler->cpu->scope, NULL, i == PID_LAST_MEASUREMENT ? NAN : 0);
    steps_add(compiler, (Operation){DO_PID, .pid = pid, .slots = slots});
}

static void compile_send(Compiler *compiler, SendPlan *send) {
    OrrMessage *message = keep(compiler, sizeof *message);
    if (!message) return;
    *message = (OrrMessage){.length = send->length,
                            .priority = orr_message_priority(compiler->setup, &send->priority),
                            .size = send->data.count * sizeof(double)};
    check(compiler, cpu_choose_node(compiler->setup, compiler->cpu, ORR_AT(*send), &send->node) &&
                        orr_plan_message(compiler->setup, ORR_AT(*send), &send->node, send->to,
                                         send->stream, message));
    add_with_values(compiler, (Operation){DO_SEND, .message = message, .node = &send->node},
                    &send->data);
}

static void refuse_in_handler(Compiler *compiler, OrrSpot spot) {
    if (compiler->task->is_handler)
        check(compiler,
              orr_reject_at(
                  compiler->setup, spot,
                  "a handler may not sleep or block; let it create a job of a task that does"));
}

static Operation begin_transfer(Compiler *compiler, Action action, TransferPlan *transfer) {
    if (transfer->wait) refuse_in_handler(compiler, ORR_AT(transfer->wait));
    if (action != DO_RECEIVE && !IS_GIVEN(transfer->wait))
        transfer->wait = !compiler->task->is_handler;
    return (Operation){action, steps_variable(compiler, "ok"), .transfer = transfer,
                       .index = resolve(compiler, KIND_MAILBOX, &transfer->mailbox)};
}

static void compile_receive(Compiler *compiler, TransferPlan *receive) {
    TaskPlan *task = compiler->task;
    if (!task->on.count && !task->listen.count)
        REJECT(*receive, "no messages come to this task; give it 'on' or 'listen'");
    task->receives = true;
    Operation operation = begin_transfer(compiler, DO_RECEIVE, receive);
    if (receive->wait) steps_add(compiler, (Operation){DO_AWAIT_MESSAGE});
    add_with_variables(compiler, operation, &receive->into);
}

static void compile_fetch(Compiler *compiler, TransferPlan *fetch) {
    Operation operation = begin_transfer(compiler, DO_FETCH, fetch);
    if (fetch->wait) steps_add(compiler, (Operation){DO_AWAIT_ITEM, .index = operation.index});
    add_with_variables(compiler, operation, &fetch->into);
}

static void compile_start_timer(Compiler *compiler, const RequestPlan *request) {
    OrrSlot *slots = keep(compiler, 2 * sizeof *slots);
    if (!slots) return;
    slots[0] = steps_value(compiler, &request->at);
    slots[1] = steps_value(compiler, &request->period);
    steps_add(compiler, (Operation){DO_START_TIMER, .slots = slots,
                                    .index = resolve(compiler, KIND_TIMER, &request->name)});
}

/* All values are worked out before any is set. */
static void compile_change(Compiler *compiler, const ChangePlan *change) {
    uint32_t task =
        change->task ? resolve(compiler, KIND_TASK, &change->task) : compiler->task_index;
    const OrrFormula *period = &change->values[ATTRIBUTE_PERIOD];
    if (period->text && !compiler->failed && !compiler->cpu->task_plans[task]->period)
        REJECT(*period, "that task is not periodic; give it a 'period' to begin with");
    OrrSlot slots[ATTRIBUTE_ARRIVAL];
    for (int i = 0; i < ATTRIBUTE_ARRIVAL; i++)
        slots[i] = steps_value(compiler, &change->values[i]);
    for (int i = 0; i < ATTRIBUTE_ARRIVAL; i++)
        if (slots[i] != ORR_NO_SLOT)
            steps_add(compiler,
                      (Operation){DO_CHANGE, slots[i], .attribute = (Attribute)i, .index = task});
}

static bool may_block(Action action) {
    return action == DO_LOCK || action == DO_AWAIT || action == DO_TAKE || action == DO_SLEEP ||
           action == DO_SLEEP_UNTIL;
}

static void compile_named(Compiler *compiler, Action action, Kind kind, const char *const *name) {
    if (!*name) return;
    if (may_block(action)) refuse_in_handler(compiler, ORR_AT(*name));
    uint32_t index = resolve(compiler, kind, name);
    if (action == DO_KILL && index == compiler->task_index)
        REJECT(*name, "a job cannot kill itself; end it with 'goto: end'");
    steps_add(compiler, (Operation){action, .index = index});
}

static void compile_valued(Compiler *compiler, Action action, const OrrFormula *formula) {
    if (!formula->text) return;
    if (may_block(action)) refuse_in_handler(compiler, ORR_AT(*formula));
    if (action == DO_SET_TRANSMIT_POWER)
        check(compiler,
              cpu_choose_node(compiler->setup, compiler->cpu, ORR_AT(*formula), &(OrrLink){0}));
    steps_add(compiler, (Operation){action, steps_value(compiler, formula)});
}

/* Of all these, the step has one. */
static void compile_action(Compiler *compiler, StepPlan *step) {
    compile_read(compiler, &step->read);
    compile_set(compiler, &step->set);
    compile_write(compiler, &step->write);
    if (step->execute.law)
        steps_add(compiler, (Operation){DO_EXECUTE, steps_value(compiler, &step->times),
                                        .work = &step->execute});
    if (IS_GIVEN(step->pid)) compile_pid(compiler, &step->pid);
    if (IS_GIVEN(step->send)) compile_send(compiler, &step->send);
    if (IS_GIVEN(step->receive)) compile_receive(compiler, &step->receive);
    if (step->post.mailbox)
        add_with_values(compiler, begin_transfer(compiler, DO_POST, &step->post), &step->post.data);
    if (step->fetch.mailbox) compile_fetch(compiler, &step->fetch);
    if (step->create.name)
        steps_add(compiler, (Operation){DO_CREATE, steps_value(compiler, &step->create.at),
                                        .index = resolve(compiler, KIND_TASK, &step->create.name)});
    if (step->start_timer.name) compile_start_timer(compiler, &step->start_timer);
    compile_change(compiler, &step->change);
    compile_named(compiler, DO_LOCK, KIND_MONITOR, &step->lock);
    compile_named(compiler, DO_UNLOCK, KIND_MONITOR, &step->unlock);
    compile_named(compiler, DO_AWAIT, KIND_EVENT, &step->await);
    compile_named(compiler, DO_NOTIFY, KIND_EVENT, &step->notify);
    compile_named(compiler, DO_NOTIFY_ALL, KIND_EVENT, &step->notify_all);
    compile_named(compiler, DO_TAKE, KIND_SEMAPHORE, &step->take);
    compile_named(compiler, DO_GIVE, KIND_SEMAPHORE, &step->give);
    compile_named(compiler, DO_KILL, KIND_TASK, &step->kill);
    compile_named(compiler, DO_STOP_TIMER, KIND_TIMER, &step->stop_timer);
    compile_valued(compiler, DO_SLEEP, &step->sleep);
    compile_valued(compiler, DO_SLEEP_UNTIL, &step->sleep_until);
    compile_valued(compiler, DO_SET_SPEED, &step->set_speed);
    compile_valued(compiler, DO_SET_POWER, &step->set_power);
    compile_valued(compiler, DO_SET_CLOCK, &step->set_clock);
    compile_valued(compiler, DO_SET_TRANSMIT_POWER, &step->set_transmit_power);
}

static void check_one_action(Compiler *compiler, const StepPlan *step) {
    const char *first = NULL;
    for (const OrrField *field = cpu_step_fields; field->offset != offsetof(StepPlan, times);
         field++) {
        if (!orr_is_given_at(compiler->setup, (OrrSpot){(const char *)step + field->offset,
                                                        field[1].offset - field->offset}))
            continue;
        if (first)
            REJECT(*step, "it has both '%s' and '%s'; make each a step of its own", first,
                   field->name);
        first = field->name;
    }
    if (!first && !step->label) REJECT(*step, "the step does nothing; give it an action");
    if (step->times.text && !step->execute.law)
        REJECT(step->times, "it scales 'execute'; put it in a step with that");
}

/* The position of the first step with this label, or else the number of steps. */
static size_t find_label(const TaskPlan *task, const char *label) {
    for (size_t i = 0; i < task->steps.count; i++)
        if (task->steps.items[i].label && strcmp(task->steps.items[i].label, label) == 0) return i;
    return task->steps.count;
}

static size_t find_target(Compiler *compiler, const char *const *label) {
    const TaskPlan *task = compiler->task;
    size_t target = find_label(task, *label);
    if (target == task->steps.count && strcmp(*label, "end") != 0)
        REJECT(*label, "no step has the label %s; add it to one, or go to 'end'",
               orr_quote(*label).text);
    return target;
}

/* `starts` gets each step's first operation, once the chain is whole. */
static void compile_step(Compiler *compiler, size_t index, const Operation **starts) {
    StepPlan *step = (StepPlan *)&compiler->task->steps.items[index];
    check_one_action(compiler, step);
    if (step->label && find_label(compiler->task, step->label) != index)
        REJECT(step->label, "an earlier step has this label; rename one");
    if (step->condition.text)
        steps_add(compiler, (Operation){DO_JUMP_UNLESS, steps_value(compiler, &step->condition),
                                        .target = &starts[index + 1]});
    if (step->jump)
        steps_add(compiler,
                  (Operation){DO_JUMP, .target = &starts[find_target(compiler, &step->jump)]});
    compile_action(compiler, step);
}

static void compile_task(Compiler *compiler) {
    TaskPlan *task = compiler->task;
    compiler->end = &task->operations;
    if (task->execution.law)
        steps_add(compiler, (Operation){DO_EXECUTE, ORR_NO_SLOT, .work = &task->execution});
    size_t count = task->steps.count;
    const Operation **starts = keep(compiler, (count + 1) * sizeof *starts);
    const Operation ***links = keep(compiler, count * sizeof *links);
    if (!starts || !links) return;
    for (size_t i = 0; i < count; i++) {
        links[i] = compiler->end;
        compile_step(compiler, i, starts);
    }
    for (size_t i = 0; i < count; i++) starts[i] = *links[i];
}

static void for_each_task(Compiler *compiler, void (*work)(Compiler *)) {
    for (uint32_t i = 0; !compiler->failed && i < compiler->cpu->directories[KIND_TASK].count;
         i++) {
        compiler->task = compiler->cpu->task_plans[i];
        compiler->task_index = i;
        work(compiler);
    }
}

bool cpu_compile_steps(OrrSetup *setup, CpuPlan *plan) {
    plan->scope = orr_open_scope(setup);
    Compiler compiler = {setup, plan, .failed = !plan->scope};
    steps_declare_shared(&compiler);
    for_each_task(&compiler, steps_declare_variables);
    for_each_task(&compiler, compile_task);
    return !compiler.failed;
}
