/* The streams of an entity's distributions. One that lies in a list or map is shared by all runs,
 * so each entity has a copy of it, after the structs of its components. */
#include "kernel/build/builder.h"

#include "base/fail.h"
#include "base/hash.h"
#include "kernel/worker.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

bool share_distribution(const OrrSetup *setup, OrrDistribution *shared, uint64_t name) {
    OrrBuilder *builder = setup->builder;
    *shared = (OrrDistribution){shared->law};
    if (!shared->law || shared->law->path == ORR_LAW_CONSTANT) return true;
    if (builder->late) {
        return FAIL_INPUT(&builder->error, (OrrPlace){0},
                          "a command that is given during a run cannot draw; give a plain value");
    }
    Group *group = (Group *)setup->component->group;
    StreamDraft draft = {group, group->stride, hash_pair(setup->component->name_hash, name),
                         shared->law};
    shared->position = group->stride;
    group->stride += sizeof *shared;
    if (group->stride > MAX_ENTITY_SIZE)
        return FAIL_INPUT(&builder->error, setup->component->place,
                          "the entity's distributions take more than 1 GiB; split it into several");
    return ARRAY_PUSH(&builder->streams, draft) || fail_memory(&builder->error);
}

bool orr_add_stream(OrrSetup *setup, OrrDistribution *copy, const char *format, ...) {
    char *name;
    va_list arguments;
    va_start(arguments, format);
    int length = vasprintf(&name, format, arguments);
    va_end(arguments);
    if (length < 0) return fail_memory(&setup->builder->error);
    uint64_t hash = hash_word(hash_text(name));
    free(name);
    return share_distribution(setup, copy, hash);
}

bool place_streams(OrrBuilder *builder) {
    StreamDraft *drafts = builder->streams.items;
    StreamSlot *slots =
        region_allocate(&builder->model->region, builder->streams.count * sizeof *slots);
    if (!slots) return fail_memory(&builder->error);
    for (size_t i = 0; i < builder->streams.count; i++) ((Group *)drafts[i].group)->stream_count++;
    for (size_t i = 0; i < builder->model->group_count; i++) {
        Group *group = &builder->groups[i];
        group->streams = slots;
        slots += group->stream_count;
        group->stream_count = 0;
    }
    for (size_t i = 0; i < builder->streams.count; i++) {
        Group *group = (Group *)drafts[i].group;
        const OrrLaw *law = drafts[i].law;
        if (!law) law = ((const OrrDistribution *)(group->image + drafts[i].offset))->law;
        ((StreamSlot *)group->streams)[group->stream_count++] =
            (StreamSlot){drafts[i].offset, law, drafts[i].name};
    }
    return true;
}

OrrDistribution *orr_own_copy(OrrContext *sim, const OrrDistribution *shared) {
    const Worker *worker = worker_of(sim);
    uint64_t offset = shared->position;
    if (offset && offset <= worker->handlers[sim->component].stride - sizeof *shared) {
        OrrDistribution *own = (OrrDistribution *)((unsigned char *)worker->entity + offset);
        if (own->law == shared->law) return own;
    }
    orr_fail(sim, "drew from a distribution that has no stream in this entity; give it one with "
                  "orr_add_stream");
}
