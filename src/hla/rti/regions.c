/* Regions and their index. Two regions overlap if they have a dimension in common and their ranges
 * overlap in all that they have in common. The index knows nothing of default ranges. */
#include "hla/rti/parts.h"

RtiRegion *regions_add(Execution *execution, uint32_t handle, Federate *owner, size_t count) {
    RtiRegion *region = vault_take(&execution->vault,
                                   sizeof *region + count * (2 * sizeof(Range) + sizeof(uint32_t)));
    *region = (RtiRegion){handle, owner, .count = count, .ranges = (Range *)(region + 1)};
    region->draft = region->ranges + count;
    region->dimensions = (uint32_t *)(region->draft + count);
    lookup_add(&execution->vault, &execution->regions, handle)->pointer = region;
    return region;
}

static int axis_of(const RtiRegion *region, uint32_t dimension) {
    return fom_slot((FomHandles){region->dimensions, (uint32_t)region->count}, dimension);
}

static Space *space_for(Execution *execution, const RtiRegion *region) {
    size_t size = region->count * sizeof *region->dimensions;
    EACH_OF(space, &execution->spaces) {
        if (space->dimensions.count == region->count &&
            memcmp(space->dimensions.items, region->dimensions, size) == 0)
            return space;
    }
    Space *space = vault_take(&execution->vault, sizeof *space);
    space->dimensions =
        (Handles){vault_copy(&execution->vault, region->dimensions, size), region->count};
    for (Role role = 0; role < ROLE_COUNT; role++) space->trees[role].axes = region->count;
    *APPEND(&execution->vault, &execution->spaces) = space;
    return space;
}

static void set_indexed(Execution *execution, RtiRegion *region, Role role, bool indexed) {
    Boxed *boxed = &region->boxed[role];
    if (!region->count || indexed == (boxed->parent != NULL)) return;
    if (!region->space) region->space = space_for(execution, region);
    if (indexed)
        boxes_add(&execution->vault, &region->space->trees[role], boxed, region->ranges);
    else
        boxes_remove(&region->space->trees[role], boxed);
}

void regions_index(Execution *execution, RtiRegion *region) {
    set_indexed(execution, region, FOR_UPDATE, region->associations.count);
    set_indexed(execution, region, FOR_SUBSCRIPTION, region->subscriptions.count);
}

static void unindex(Execution *execution, RtiRegion *region) {
    for (Role role = 0; role < ROLE_COUNT; role++) set_indexed(execution, region, role, false);
}

void regions_drop(Execution *execution, RtiRegion *region) {
    unindex(execution, region);
    lookup_remove(&execution->regions, region->handle);
    EACH(subscription, &region->subscriptions) vault_drop(subscription->slots.items);
    vault_drop(region->subscriptions.items);
    vault_drop(region->associations.items);
    vault_drop(region);
}

void regions_leave(Federate *federate) {
    Lookup *regions = &federate->execution->regions;
    for (size_t i = 0; i < regions->count;) {
        RtiRegion *region = regions->items[i].pointer;
        if (region && region->owner == federate)
            regions_drop(federate->execution, region);
        else
            i++;
    }
}

/* Empty where the dimension is left out. */
static Range range_in(const Execution *execution, Realization realization, uint32_t dimension) {
    int axis = axis_of(realization.region, dimension);
    if (axis >= 0) return realization.region->ranges[axis];
    if (fom_slot(realization.available, dimension) < 0) return (Range){0};
    const FomEntry *entry = &execution->fom->dimensions.entries.items[dimension - 1];
    return (Range){entry->default_lower, entry->default_upper};
}

bool regions_overlap(const Execution *execution, Realization first, Realization second) {
    if (!first.region->count || !second.region->count) return false;
    const FomHandles sets[] = {{first.region->dimensions, (uint32_t)first.region->count},
                               first.available};
    bool common = false;
    for (const FomHandles *set = sets; set < sets + COUNT_OF(sets); set++) {
        EACH(dimension, set) {
            Range ranges[] = {range_in(execution, first, *dimension),
                              range_in(execution, second, *dimension)};
            if (!ranges[0].upper || !ranges[1].upper) continue;
            if (!boxes_overlap(&ranges[0], &ranges[1], 1)) return false;
            common = true;
        }
    }
    return common;
}

/* HLA 4 gives dimensions to classes, and HLA Evolved to attributes. */
Realization regions_realize(const Execution *execution, const RtiRegion *region, uint32_t class,
                            uint32_t slot) {
    const FomClass *found = class_at(execution, OBJECTS, class);
    const FomMember *member =
        &execution->fom->objects.members.items[found->members.items[slot] - 1];
    return (Realization){region,
                         member->stated.dimensions.count ? member->dimensions : found->dimensions};
}

static bool has_defaults(const Fom *fom, FomHandles dimensions) {
    EACH(dimension, &dimensions) {
        if (fom->dimensions.entries.items[*dimension - 1].default_upper) return true;
    }
    return false;
}

/* Whether default ranges could give two regions a dimension in common. */
static bool may_be_completed(const Execution *execution, uint32_t first, uint32_t second) {
    for (Kind kind = 0; execution->has_default_ranges && kind < KIND_COUNT; kind++) {
        const FomTree *tree = tree_of(execution, kind);
        EACH(class, &tree->classes) {
            if (fom_slot(class->dimensions, first) >= 0 &&
                fom_slot(class->dimensions, second) >= 0 &&
                has_defaults(execution->fom, class->dimensions))
                return true;
        }
    }
    return false;
}

/* Whether `other`, which may overlap a region in one place, is sure to fare no differently in
 * `there`. Where default ranges come into it, that depends on what the regions are used for. */
static bool is_unaffected(const Execution *execution, const RtiRegion *other,
                          const RtiRegion *there) {
    if (execution->has_default_ranges && other->space != there->space) return false;
    return regions_overlap(execution, (Realization){other}, (Realization){there});
}

const Regions *regions_overlapping(Execution *execution, const RtiRegion *region, Role role) {
    Vault *vault = &execution->vault;
    Scratch *scratch = &execution->scratch;
    scratch->boxed.count = 0;
    EACH_OF(space, &execution->spaces) {
        bool common = false;
        scratch->box.count = 0;
        EACH(dimension, &space->dimensions) {
            int axis = axis_of(region, *dimension);
            *APPEND(vault, &scratch->box) =
                axis < 0 ? (Range){0, UINT32_MAX} : region->ranges[axis];
            common |= axis >= 0;
        }
        if (common || (region->count && may_be_completed(execution, region->dimensions[0],
                                                         space->dimensions.items[0])))
            boxes_find(vault, &space->trees[role], scratch->box.items, &scratch->boxed);
    }
    scratch->found.count = 0;
    EACH_OF(boxed, &scratch->boxed) {
        *APPEND(vault, &scratch->found) = HOLDER(RtiRegion, boxed, boxed - role);
    }
    return &scratch->found;
}

static void gather_objects(Execution *execution, const RtiRegion *update, Federate *subscriber) {
    EACH_OF(association, &update->associations) {
        *APPEND(&execution->vault, &execution->scratch.pairs) =
            (Pair){association->object, subscriber};
    }
}

static bool concerns_objects(const RtiRegion *region) {
    EACH(subscription, &region->subscriptions) {
        if (subscription->kind == OBJECTS) return true;
    }
    return false;
}

void regions_gather(Execution *execution, const RtiRegion *region, const RtiRegion *unless) {
    const Regions *found = regions_overlapping(execution, region, FOR_UPDATE);
    EACH_OF(update, found) {
        if (!unless || !is_unaffected(execution, update, unless))
            gather_objects(execution, update, region->owner);
    }
}

/* Gathers the pairs that a region touches in one place and not in another. */
static void gather_difference(Execution *execution, const RtiRegion *here, const RtiRegion *there) {
    if (concerns_objects(here)) regions_gather(execution, here, there);
    if (!here->associations.count) return;
    uint64_t mark = ++execution->last_mark;
    const Regions *found = regions_overlapping(execution, here, FOR_SUBSCRIPTION);
    EACH_OF(other, found) {
        if (other->owner->mark == mark || !concerns_objects(other) ||
            is_unaffected(execution, other, there))
            continue;
        other->owner->mark = mark;
        gather_objects(execution, here, other->owner);
    }
}

void regions_convey(WireBuffer *buffer, const RtiRegion *region) {
    size_t whole = wire_open(buffer, 1);
    for (size_t axis = 0; axis < region->count; axis++) {
        size_t pair = wire_open(buffer, 1);
        handle_put(buffer, 1, region->dimensions[axis]);
        size_t bounds = wire_open(buffer, 2);
        wire_put_varint(buffer, 1, region->ranges[axis].lower);
        wire_put_varint(buffer, 2, region->ranges[axis].upper);
        wire_close(buffer, bounds);
        wire_close(buffer, pair);
    }
    wire_close(buffer, whole);
}

static RtiRegion *need_region(Call *call, uint32_t handle, HlaException if_foreign) {
    RtiRegion *region = lookup_find(&call->execution->regions, handle);
    if (!region)
        call_refuse(call, HLA_INVALID_REGION, "no region has the handle %u", handle);
    else if (region->owner != call->federate)
        call_refuse(call, if_foreign, "region %u was created by another federate", handle);
    else
        return region;
    return NULL;
}

static RtiRegion *need_own_region(Call *call, uint32_t handle) {
    return need_region(call, handle, HLA_REGION_NOT_CREATED_BY_THIS_FEDERATE);
}

const Regions *need_regions(Call *call, Span set) {
    Regions *given = &call->execution->scratch.given;
    given->count = 0;
    EACH_HANDLE(walk, set) {
        RtiRegion *region = need_own_region(call, walk.handle);
        if (!region) return NULL;
        if (!region->committed && call->number != CALL_COMMIT_REGION_MODIFICATIONS) {
            call_refuse(call, HLA_INVALID_REGION, "commit region %u before using it", walk.handle);
            return NULL;
        }
        *APPEND(&call->execution->vault, given) = region;
    }
    return given;
}

static const char *dimension_name(const Call *call, uint32_t dimension) {
    return call->execution->fom->dimensions.entries.items[dimension - 1].name;
}

bool need_context(Call *call, const Regions *regions, FomHandles dimensions, const char *name) {
    EACH_OF(region, regions) {
        for (size_t axis = 0; axis < region->count; axis++) {
            if (fom_slot(dimensions, region->dimensions[axis]) < 0)
                return REFUSE(call, HLA_INVALID_REGION_CONTEXT,
                              "region %u has the dimension %s, which the FOM does not give to %s",
                              region->handle, dimension_name(call, region->dimensions[axis]), name);
        }
    }
    return true;
}

static bool create_region(Call *call) {
    Execution *execution = call->execution;
    Flags *chosen = &execution->scratch.chosen;
    RESET(&execution->vault, chosen, execution->fom->dimensions.entries.count);
    size_t count = 0;
    EACH_HANDLE(walk, call->arguments[0].bytes) {
        if (!need_dimension(call, walk.handle)) return false;
        count += !chosen->items[walk.handle - 1];
        chosen->items[walk.handle - 1] = true;
    }
    if (execution->last_region > INT32_MAX)
        return REFUSE(call, HLA_RTI_INTERNAL_ERROR,
                      "the execution has used all its region handles");
    RtiRegion *region = regions_add(execution, ++execution->last_region, call->federate, count);
    for (uint32_t dimension = 1, axis = 0; axis < count; dimension++) {
        if (chosen->items[dimension - 1]) region->dimensions[axis++] = dimension;
    }
    return call_answer(call, of_number(region->handle));
}

static bool need_set_range(Call *call, const RtiRegion *region, size_t axis) {
    return region->draft[axis].upper ||
           REFUSE(call, HLA_INVALID_REGION, "set the range of region %u in %s first",
                  region->handle, dimension_name(call, region->dimensions[axis]));
}

/* All move before anyone is told, so that nothing goes out of scope only to come back. */
static bool commit(Call *call) {
    Execution *execution = call->execution;
    const Regions *regions = need_regions(call, call->arguments[0].bytes);
    if (!regions) return false;
    EACH_OF(region, regions) {
        for (size_t axis = 0; axis < region->count; axis++) {
            if (!need_set_range(call, region, axis)) return false;
        }
    }
    EACH_OF(region, regions) {
        RtiRegion moved = *region;
        moved.ranges = region->draft;
        gather_difference(execution, region, &moved);
        gather_difference(execution, &moved, region);
        unindex(execution, region);
        memcpy(region->ranges, region->draft, region->count * sizeof *region->ranges);
        region->committed = true;
        regions_index(execution, region);
    }
    scope_refresh_pairs(execution);
    return true;
}

static bool delete_region(Call *call) {
    RtiRegion *region = need_own_region(call, handle_argument(call, 0));
    if (!region) return false;

    /* What the federate has deleted it cannot unassociate, even while others still know it. */
    for (size_t i = region->associations.count; i-- && !region->subscriptions.count;) {
        Association *association = region->associations.items[i];
        if (viewer_knowing(association->object, call->federate)) break;
        association_end(call->execution, association, ANY_SLOT);
    }
    if (region->associations.count || region->subscriptions.count)
        return REFUSE(call, HLA_REGION_IN_USE_FOR_UPDATE_OR_SUBSCRIPTION,
                      "unassociate and unsubscribe region %u first", region->handle);
    regions_drop(call->execution, region);
    return true;
}

static bool get_dimensions(Call *call) {
    const RtiRegion *region = need_region(call, handle_argument(call, 0), HLA_INVALID_REGION);
    return region &&
           call_answer_handles(call, (FomHandles){region->dimensions, (uint32_t)region->count});
}

static bool need_axis(Call *call, const RtiRegion *region, size_t *axis) {
    int found = axis_of(region, handle_argument(call, 1));
    *axis = (size_t)found;
    return found >= 0 || REFUSE(call, HLA_REGION_DOES_NOT_CONTAIN_SPECIFIED_DIMENSION,
                                "region %u was not created with dimension %u", region->handle,
                                handle_argument(call, 1));
}

static bool get_range(Call *call) {
    const RtiRegion *region = need_region(call, handle_argument(call, 0), HLA_INVALID_REGION);
    size_t axis;
    if (!region || !need_axis(call, region, &axis) || !need_set_range(call, region, axis))
        return false;
    WireBuffer *bounds = buffer_begin(&call->rti->argument);
    wire_put_varint(bounds, 1, region->draft[axis].lower);
    wire_put_varint(bounds, 2, region->draft[axis].upper);
    return call_answer(call, of_bytes(buffer_end(call->rti, bounds)));
}

static bool set_range(Call *call) {
    RtiRegion *region = need_own_region(call, handle_argument(call, 0));
    size_t axis;
    if (!region || !need_axis(call, region, &axis)) return false;
    const FomEntry *dimension =
        &call->execution->fom->dimensions.entries.items[region->dimensions[axis] - 1];
    uint64_t lower = wire_find(call->arguments[2].bytes, 1).value;
    uint64_t upper = wire_find(call->arguments[2].bytes, 2).value;
    if (lower >= upper || upper > (uint32_t)dimension->upper_bound)
        return REFUSE(call, HLA_INVALID_RANGE_BOUND, "in %s a range needs lower < upper <= %u",
                      dimension->name, (uint32_t)dimension->upper_bound);
    region->draft[axis] = (Range){(uint32_t)lower, (uint32_t)upper};
    return true;
}

const Service region_services[] = {
    {create_region, CALL_CREATE_REGION},
    {commit, CALL_COMMIT_REGION_MODIFICATIONS},
    {delete_region, CALL_DELETE_REGION},
    {get_dimensions, CALL_GET_DIMENSION_HANDLE_SET},
    {get_range, CALL_GET_RANGE_BOUNDS},
    {set_range, CALL_SET_RANGE_BOUNDS},
    {0},
};
