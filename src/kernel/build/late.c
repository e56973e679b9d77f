/* Commands that come during a run. They are read like those of the schedule, by a builder that is
 * lent a copy of the model, so that the model itself stays as it is. */
#include "kernel/build/builder.h"

#include "base/fail.h"

#include <stdlib.h>

/* What a `check` may ask of its setup. */
static bool restore_drafts(OrrBuilder *builder) {
    const OrrModel *model = builder->model;
    ComponentDraft *drafts = region_allocate(&builder->scratch, model->node_count * sizeof *drafts);
    builder->sorted = region_allocate(&builder->scratch, model->node_count * sizeof(void *));
    if (!drafts || !builder->sorted) return fail_memory(&builder->error);
    builder->groups = (Group *)model->groups;
    builder->entities.count = model->group_count;
    builder->components.count = model->node_count;
    for (const Group *group = model->groups; group < model->groups + model->group_count; group++) {
        for (size_t i = 0; i < group->component_count; i++) {
            size_t index = group->components[i].index;
            drafts[index].component = (Component *)&group->components[i];
            builder->sorted[index] = &drafts[index];
        }
    }
    return true;
}

bool read_late_command(const OrrModel *model, Region *region, const char *name,
                       const OrrValue *with, Inquiry *command, OrrError *error) {
    if (!find_inquiry(model, ORR_TEXT(name), false, command, error)) return false;
    OrrModel copy = *model;
    copy.region = *region;
    memset(&copy.edges, 0, sizeof copy.edges);
    memset(&copy.warnings, 0, sizeof copy.warnings);
    OrrBuilder builder = {.model = &copy, .late = true, .shelf = shelf_create()};
    builder.laws = (LawReader){&copy.region, &copy.parameters, copy.exact_ticks_per_second,
                               &builder.error, builder.shelf};
    bool read = (builder.shelf || fail_memory(&builder.error)) && restore_drafts(&builder) &&
                read_command_payload(&builder, with, (OrrPlace){0}, command);
    if (!read) *error = builder.error;
    *region = copy.region;
    free_scopes(&builder);
    shelf_destroy(builder.shelf);
    region_free(&builder.scratch);
    map_free(&builder.laws.shared);
    map_free(&builder.metric_names);
    free(builder.spots.items);
    free(copy.edges.items);
    free(copy.warnings.items);
    return read;
}
