#include "kernel/world.h"

#include "base/array.h"
#include "base/hash.h"
#include "base/number.h"

#include <string.h>

const Group *world_group(const OrrModel *model, uint32_t number) {
    size_t low = 0;
    size_t high = model->group_count;
    while (high - low > 1) {
        size_t middle = (low + high) / 2;
        if (model->groups[middle].first <= number) {
            low = middle;
        } else {
            high = middle;
        }
    }
    return &model->groups[low];
}

static size_t slab_offset(const OrrModel *model, uint32_t number) {
    const Group *group = world_group(model, number);
    return group->slab_offset + (number - group->first) * group->stride;
}

bool world_create(World *world, const OrrModel *model, Budget *budget, uint32_t first,
                  uint32_t end) {
    size_t start = slab_offset(model, first);
    *world = (World){.model = model, .first = first, .end = end};
    world->bytes = slab_offset(model, end) - start;
    void *memory = budget_allocate(budget, world->bytes);
    world->slab = (uintptr_t)memory - start;
    return memory != NULL;
}

/* The two halves are hashed apart, so that streams start at any of 2^128 states. */
OrrStream world_stream(const World *world, const Entity *entity, uint64_t name) {
    uint64_t low = hash_pair(hash_pair(world->seed, entity->identity), name);
    uint64_t high = hash_pair(hash_pair(name, world->seed), entity->identity);
    return (OrrStream){{low, high | (low == 0)}};
}

uint64_t world_identity(const Group *group, uint32_t number) {
    size_t low = 0;
    for (size_t high = group->reservation_count; high - low > 1;) {
        size_t middle = (low + high) / 2;
        *(group->reservations[middle]->first <= number ? &low : &high) = middle;
    }
    const Reservation *reservation = group->reservations ? group->reservations[low] : NULL;
    if (!reservation || reservation->each == 0) {
        return hash_pair(group->name_hash, group->counted ? number - group->first + 1 : 0);
    }
    uint32_t position = number - reservation->first;
    const Group *creators = reservation->creator->group;
    uint64_t creator = world_identity(creators, creators->first + position / reservation->each);
    return hash_pair(hash_pair(creator, reservation->name), position % reservation->each);
}

void world_prepare_entity(const World *world, const Group *group, uint32_t number) {
    Entity *entity = world_entity(world, group, number);
    unsigned char *bytes = (unsigned char *)entity;
    memcpy(bytes, group->image, group->image_size);
    if (group->stride > group->image_size)
        memset(bytes + group->image_size, 0, group->stride - group->image_size);
    uint64_t identity = world_identity(group, number);
    *entity = (Entity){.identity = identity,
                       .digest = identity,
                       .absence = group->is_template || group->remote ? ABSENT_UNBORN : PRESENT};
    for (size_t i = 0; i < group->stream_count; i++) {
        const StreamSlot *slot = &group->streams[i];
        *(OrrDistribution *)(bytes + slot->offset) =
            (OrrDistribution){slot->law, .stream = world_stream(world, entity, slot->name)};
    }
}

void world_visit(const World *world, EntityVisitor *visit, void *context) {
    const Group *group = world_group(world->model, world->first);
    for (uint32_t number = world->first; number < world->end; number++) {
        while (number - group->first >= group->count) group++;
        visit(context, group, number, world_entity(world, group, number));
    }
}

bool world_entity_is_random(const World *world, const Group *group, const Entity *entity) {
    const unsigned char *bytes = (const unsigned char *)entity;
    for (size_t i = 0; i < group->stream_count; i++) {
        OrrStream fresh = world_stream(world, entity, group->streams[i].name);
        const OrrDistribution *own = (const OrrDistribution *)(bytes + group->streams[i].offset);
        if (memcmp(&own->stream, &fresh, sizeof fresh) != 0) return true;
    }
    return entity->has_stream;
}

/* Every effect gets a name, and they are too many for printf. */
const char *world_name(const Group *group, uint32_t number, const Component *component,
                       char *buffer, size_t size) {
    char index[NUMBER_TEXT_SIZE] = "[";
    if (group->counted) memcpy(number_put_digits(index + 1, number - group->first, 1), "]", 2);
    const char *parts[] = {group->name, group->counted ? index : "",
                           component && group->name[0] ? "." : "",
                           component ? component->name : ""};
    size_t length = 0;
    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        for (const char *next = parts[i]; *next && length + 1 < size; next++)
            buffer[length++] = *next;
    }
    if (size > 0) buffer[length] = '\0';
    return buffer;
}
