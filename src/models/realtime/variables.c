/* The names in a task's formulas. All of a cpu's variables lie in one scope, a task's own as
 * TASK.NAME. The time and attributes are loaded into slots just before a formula needs them. */
#include "models/realtime/steps.h"

#include <stdio.h>

static const char *const built_in_names[] = {
    [ATTRIBUTE_PERIOD] = "period",
    [ATTRIBUTE_DEADLINE] = "deadline",
    [ATTRIBUTE_WCET] = "wcet",
    [ATTRIBUTE_BUDGET] = "budget",
    [ATTRIBUTE_ABSOLUTE_DEADLINE] = "absolute_deadline",
    [ATTRIBUTE_PRIORITY] = "priority",
    [ATTRIBUTE_CORE] = "core",
    [ATTRIBUTE_ARRIVAL] = "arrival",
    [ATTRIBUTE_RELEASE] = "release",
    [ATTRIBUTE_EXECUTED] = "executed",
    [ATTRIBUTE_CPU_TIME] = "cpu_time",
    [ATTRIBUTE_JOBS] = "jobs",
    [ATTRIBUTE_COUNT] = "t",
    "ok",
};

enum { BUILT_IN_COUNT = sizeof built_in_names / sizeof *built_in_names };

typedef struct FullName {
    char text[1024];
} FullName;

static FullName full_name(const TaskPlan *task, const char *name) {
    FullName full;
    snprintf(full.text, sizeof full.text, "%s.%s", task->name, name);
    return full;
}

static size_t find_built_in(const char *name) {
    size_t index = 0;
    while (index < BUILT_IN_COUNT && strcmp(built_in_names[index], name) != 0) index++;
    return index;
}

OrrSlot steps_variable(const Compiler *compiler, const char *name) {
    const OrrScope *scope = compiler->cpu->scope;
    OrrSlot slot = orr_find_variable(scope, name);
    return slot != ORR_NO_SLOT ? slot
                               : orr_find_variable(scope, full_name(compiler->task, name).text);
}

static bool check_name(Compiler *compiler, OrrSpot spot, const char *name) {
    if (find_built_in(name) < BUILT_IN_COUNT)
        orr_reject_at(
            compiler->setup, spot,
            "%s is the kernel's own; choose another name, or set an attribute with a 'change' step",
            orr_quote(name).text);
    compiler->failed |= find_built_in(name) < BUILT_IN_COUNT ||
                        !orr_check_variable_name(compiler->setup, spot, name);
    return !compiler->failed;
}

void steps_declare_shared(Compiler *compiler) {
    CpuPlan *cpu = compiler->cpu;
    const Values *variables = &cpu->variables;
    cpu->variable_slots = orr_keep(compiler->setup, variables->count * sizeof(OrrSlot));
    compiler->failed |= !cpu->variable_slots;
    for (size_t i = 0; i < variables->count; i++) {
        if (!check_name(compiler, ORR_AT(variables->items[i]), variables->keys[i])) return;
        cpu->variable_slots[i] = orr_declare(cpu->scope, variables->keys[i], variables->items[i]);
    }
}

static void declare(Compiler *compiler, OrrSpot spot, const char *name, double initial) {
    if (check_name(compiler, spot, name) && steps_variable(compiler, name) == ORR_NO_SLOT)
        orr_declare(compiler->cpu->scope, full_name(compiler->task, name).text, initial);
}

static void declare_assigned(Compiler *compiler, const Assignments *assignments) {
    for (size_t i = 0; i < assignments->count; i++)
        declare(compiler, ORR_AT(assignments->items[i]), assignments->keys[i], 0);
}

static void declare_listed(Compiler *compiler, const Names *names) {
    for (size_t i = 0; i < names->count; i++)
        declare(compiler, ORR_AT(names->items[i]), names->items[i], 0);
}

void steps_declare_variables(Compiler *compiler) {
    const TaskPlan *task = compiler->task;
    const Values *state = &task->state;
    for (size_t i = 0; i < state->count; i++) {
        if (cpu_index_of(compiler->cpu, KIND_VARIABLE, state->keys[i]) != NO_INDEX)
            compiler->failed = !orr_reject_at(compiler->setup, ORR_AT(state->items[i]),
                                              "the cpu shares a variable of this name; rename one");
        declare(compiler, ORR_AT(state->items[i]), state->keys[i], state->items[i]);
    }
    if (task->steps.count) orr_declare(compiler->cpu->scope, full_name(task, "ok").text, 0);
    for (size_t i = 0; i < task->steps.count; i++) {
        const StepPlan *step = &task->steps.items[i];
        declare_assigned(compiler, &step->read);
        declare_assigned(compiler, &step->set);
        declare_listed(compiler, &step->receive.into);
        declare_listed(compiler, &step->fetch.into);
        if (orr_is_given_at(compiler->setup, ORR_AT(step->pid)))
            declare(compiler, ORR_AT(step->pid.output), step->pid.output, 0);
    }
}

static OrrTerm load(Compiler *compiler, Operation operation) {
    operation.slot = orr_declare(compiler->cpu->scope, NULL, 0);
    steps_add(compiler, operation);
    return orr_variable_term(compiler->cpu->scope, operation.slot);
}

static OrrTerm load_attribute(Compiler *compiler, uint32_t task, const char *name) {
    size_t attribute = find_built_in(name);
    if (attribute >= ATTRIBUTE_COUNT) return 0;
    return load(compiler,
                (Operation){DO_LOAD_ATTRIBUTE, .attribute = (Attribute)attribute, .index = task});
}

static OrrTerm resolve_dotted(Compiler *compiler, const char *name, const OrrFormula *formula) {
    const char *dot = strrchr(name, '.');
    FullName owner;
    snprintf(owner.text, sizeof owner.text, "%.*s", (int)(dot - name), name);
    uint32_t task = cpu_index_of(compiler->cpu, KIND_TASK, owner.text);
    if (task != NO_INDEX) return load_attribute(compiler, task, dot + 1);
    orr_reject_at(compiler->setup, ORR_AT(*formula),
                  "there is no task %s; if %s is a signal, sample it in a 'read' step first",
                  orr_quote(owner.text).text, orr_quote(name).text);
    return 0;
}

static OrrTerm resolve(void *context, const char *name, const OrrFormula *formula) {
    Compiler *compiler = context;
    OrrSlot slot = steps_variable(compiler, name);
    if (slot != ORR_NO_SLOT) return orr_variable_term(compiler->cpu->scope, slot);
    if (strcmp(name, "t") == 0) return load(compiler, (Operation){DO_LOAD_TIME});
    if (strchr(name, '.')) return resolve_dotted(compiler, name, formula);
    return load_attribute(compiler, compiler->task_index, name);
}

static const char *take_name(const char *const *names, size_t count, size_t *index) {
    if (*index < count) return names[*index];
    *index -= count;
    return NULL;
}

static const char *known_name(void *context, size_t index) {
    const TaskPlan *task = ((const Compiler *)context)->task;
    const char *name = take_name(task->state.keys, task->state.count, &index);
    for (size_t i = 0; !name && i < task->steps.count; i++) {
        const StepPlan *step = &task->steps.items[i];
        name = take_name(step->read.keys, step->read.count, &index);
        if (!name) name = take_name(step->set.keys, step->set.count, &index);
        if (!name) name = take_name(step->receive.into.items, step->receive.into.count, &index);
        if (!name) name = take_name(step->fetch.into.items, step->fetch.into.count, &index);
    }
    return name ? name : take_name(built_in_names, BUILT_IN_COUNT, &index);
}

void steps_assign(Compiler *compiler, const OrrAssignment *assignments, size_t count) {
    if (compiler->failed) return;
    const OrrProgram *program = orr_compile(compiler->cpu->scope, assignments, count,
                                            &(OrrResolver){resolve, known_name, compiler});
    compiler->failed |= !program;
    steps_add(compiler, (Operation){DO_EVALUATE, .program = program});
}

OrrSlot steps_value(Compiler *compiler, const OrrFormula *formula) {
    if (!formula->text) return ORR_NO_SLOT;
    OrrSlot slot = steps_variable(compiler, formula->text);
    if (slot != ORR_NO_SLOT) return slot;
    slot = orr_declare(compiler->cpu->scope, NULL, 0);
    steps_assign(compiler, &(OrrAssignment){slot, formula}, 1);
    return slot;
}
