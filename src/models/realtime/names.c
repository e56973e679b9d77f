/* Finding a cpu's tasks, monitors and the rest by name, before the run and during it. */
#include "models/realtime/plan.h"

#include <stdlib.h>

static const char *const kind_names[KIND_COUNT] = {
    [KIND_TASK] = "task or handler", [KIND_SERVER] = "server", [KIND_TIMER] = "timer",
    [KIND_MONITOR] = "monitor",      [KIND_EVENT] = "event",   [KIND_SEMAPHORE] = "semaphore",
    [KIND_MAILBOX] = "mailbox",      [KIND_INPUT] = "input",   [KIND_OUTPUT] = "output",
    [KIND_VARIABLE] = "variable",
};

typedef struct Entry {
    const char *name;
    uint32_t index;
    OrrSpot spot;
} Entry;

typedef struct Entries {
    Entry *items;
    size_t count;
} Entries;

static int compare_entries(const void *first_pointer, const void *second_pointer) {
    const Entry *first = first_pointer;
    const Entry *second = second_pointer;
    int order = strcmp(first->name, second->name);
    return order ? order : (first->index > second->index) - (first->index < second->index);
}

static void add_entry(Entries *entries, const char *name, OrrSpot spot) {
    if (entries->items)
        entries->items[entries->count] = (Entry){name, (uint32_t)entries->count, spot};
    entries->count++;
}

const char *cpu_written_name(const Assignments *write, size_t index) {
    bool bare = strcmp(write->keys[index], ORR_DEFAULT_KEY) == 0;
    return bare ? write->items[index].text : write->keys[index];
}

static void add_names(Entries *entries, const Names *names) {
    for (size_t i = 0; i < names->count; i++)
        add_entry(entries, names->items[i], ORR_AT(names->items[i]));
}

static void add_written(Entries *entries, const TaskPlan *task) {
    for (size_t i = 0; i < task->steps.count; i++) {
        const Assignments *write = &task->steps.items[i].write;
        for (size_t k = 0; k < write->count; k++)
            add_entry(entries, cpu_written_name(write, k), ORR_AT(write->items[k]));
    }
}

/* Without room for the items, it only counts them. */
static void gather(const CpuPlan *plan, Kind kind, Entries *entries) {
    size_t task_count = plan->handlers.count + plan->tasks.count;
    if (kind == KIND_TASK) {
        for (size_t i = 0; i < task_count; i++)
            add_entry(entries, plan->task_plans[i]->name, ORR_AT(*plan->task_plans[i]));
    } else if (kind == KIND_EVENT) {
        for (size_t i = 0; i < plan->events.count; i++)
            add_entry(entries, plan->events.items[i].name, ORR_AT(plan->events.items[i]));
    } else if (kind == KIND_MONITOR) {
        add_names(entries, &plan->monitors);
    } else {
        add_names(entries, &plan->outputs);
        for (size_t i = 0; i < task_count; i++) add_written(entries, plan->task_plans[i]);
    }
}

/* Outputs alone may be named many times, and are numbered in the order of their names. */
static bool sort_names(OrrSetup *setup, const CpuPlan *plan, Kind kind, Directory *directory) {
    Entries entries = {0};
    gather(plan, kind, &entries);
    if (entries.count == 0) return true;
    const char **names = orr_keep(setup, entries.count * sizeof *names);
    uint32_t *indices = orr_keep(setup, entries.count * sizeof *indices);
    entries = (Entries){orr_keep(setup, entries.count * sizeof(Entry))};
    if (!names || !indices || !entries.items) return false;
    gather(plan, kind, &entries);
    qsort(entries.items, entries.count, sizeof(Entry), compare_entries);
    *directory = (Directory){0, names, kind == KIND_OUTPUT ? NULL : indices};
    for (const Entry *entry = entries.items; entry < entries.items + entries.count; entry++) {
        bool repeated = entry > entries.items && strcmp(entry->name, entry[-1].name) == 0;
        if (repeated && kind != KIND_OUTPUT)
            return orr_reject_at(setup, entry->spot, "there is a %s %s already; rename one of them",
                                 kind_names[kind], orr_quote(entry->name).text);
        if (kind == KIND_OUTPUT && !orr_check_variable_name(setup, entry->spot, entry->name))
            return false;
        if (repeated) continue;
        names[directory->count] = entry->name;
        indices[directory->count++] = entry->index;
    }
    return true;
}

bool cpu_list_names(OrrSetup *setup, CpuPlan *plan) {
    Directory *directories = orr_keep(setup, KIND_COUNT * sizeof *directories);
    if (!directories) return false;
    plan->directories = directories;
    directories[KIND_SERVER] = (Directory){plan->servers.count, plan->servers.keys};
    directories[KIND_TIMER] = (Directory){plan->timers.count, plan->timers.keys};
    directories[KIND_SEMAPHORE] = (Directory){plan->semaphores.count, plan->semaphores.keys};
    directories[KIND_MAILBOX] = (Directory){plan->mailboxes.count, plan->mailboxes.keys};
    directories[KIND_INPUT] = (Directory){plan->inputs.count, plan->inputs.keys};
    directories[KIND_VARIABLE] = (Directory){plan->variables.count, plan->variables.keys};
    return sort_names(setup, plan, KIND_TASK, &directories[KIND_TASK]) &&
           sort_names(setup, plan, KIND_MONITOR, &directories[KIND_MONITOR]) &&
           sort_names(setup, plan, KIND_EVENT, &directories[KIND_EVENT]) &&
           sort_names(setup, plan, KIND_OUTPUT, &directories[KIND_OUTPUT]);
}

uint32_t cpu_index_of(const CpuPlan *plan, Kind kind, const char *name) {
    const Directory *directory = &plan->directories[kind];
    size_t position = orr_find_key(directory->names, directory->count, name);
    if (position == directory->count) return NO_INDEX;
    return directory->indices ? directory->indices[position] : (uint32_t)position;
}

bool cpu_resolve(OrrSetup *setup, const CpuPlan *plan, Kind kind, const char *const *name,
                 uint32_t *index) {
    *index = cpu_index_of(plan, kind, *name);
    if (!*name || *index != NO_INDEX) return true;
    const Directory *directory = &plan->directories[kind];
    if (directory->count == 0)
        return orr_reject_at(setup, ORR_AT(*name), "there is no %s %s; declare it in the cpu",
                             kind_names[kind], orr_quote(*name).text);
    return orr_reject_name(setup, ORR_AT(*name), kind_names[kind], *name, directory->names,
                           directory->count);
}

uint32_t cpu_look_up(OrrContext *sim, const CpuPlan *plan, Kind kind, const char *name) {
    uint32_t index = cpu_index_of(plan, kind, name);
    if (index == NO_INDEX)
        orr_fail(sim, "its cpu has no %s %s; declare it there", kind_names[kind],
                 orr_quote(name ? name : "").text);
    return index;
}
