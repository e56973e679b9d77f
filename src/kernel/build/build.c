/* The steps from a description to a finished model. */
#include "kernel/build/builder.h"

#include "base/fail.h"

#include <stdlib.h>

static bool read_resolution(OrrBuilder *builder) {
    OrrModel *model = builder->model;
    model->exact_ticks_per_second = 1e9;
    if (builder->resolution) {
        Wide tick;
        if (!formula_evaluate(builder->resolution, &model->parameters, DIMENSION_TIME, &tick,
                              &builder->error))
            return false;
        if (wide_to_double(tick) < 1e-15 || wide_to_double(tick) > 86400)
            return FAIL_INPUT(&builder->error, builder->resolution->place,
                              "the tick is out of range; make it from 1e-15 s to 1 d");
        model->exact_ticks_per_second = 1 / tick;
    }
    model->ticks_per_second = wide_to_double(model->exact_ticks_per_second);
    return true;
}

static bool read_clock(OrrBuilder *builder) {
    OrrModel *model = builder->model;
    OrrError *error = &builder->error;
    model->until = ORR_NEVER;
    if (!read_resolution(builder)) return fail_within(error, "resolution");
    if (builder->until && !orr_model_evaluate_time(model, builder->until, &model->until, error))
        return fail_within(error, "until");
    if (!builder->warmup) return true;
    if (!orr_model_evaluate_time(model, builder->warmup, &model->warmup, error))
        return fail_within(error, "warmup");
    if (model->warmup == 0 || model->warmup < model->until) return true;
    char warmup[64];
    char until[64];
    quantity_format(warmup, sizeof warmup, (double)model->warmup / model->ticks_per_second, "s");
    quantity_format(until, sizeof until, (double)model->until / model->ticks_per_second, "s");
    return FAIL_INPUT(error, builder->warmup->place,
                      "a warm-up of %s leaves nothing of a run of %s to measure; make `warmup` "
                      "less than `until`",
                      warmup, until);
}

static OrrSetup setup_of(OrrBuilder *builder, size_t index) {
    const ComponentDraft *draft = builder->sorted[index];
    return (OrrSetup){builder, draft->component, draft->spec.fields};
}

static bool read_group(OrrBuilder *builder, const EntityDraft *entity, Group *group) {
    builder->streams.count = 0;
    for (size_t i = 0; i < entity->component_count; i++) {
        OrrSetup setup = setup_of(builder, entity->first_component + i);
        if (!read_fields(&setup)) return false;
    }
    group->stream_count = builder->streams.count;
    group->streams = region_copy(&builder->model->region, builder->streams.items,
                                 group->stream_count * sizeof *group->streams);
    return group->streams || fail_memory(&builder->error);
}

static bool read_groups(OrrBuilder *builder) {
    OrrModel *model = builder->model;
    builder->laws = (LawReader){&model->region, &model->parameters, model->exact_ticks_per_second,
                                &builder->error};
    for (size_t i = 0; i < model->group_count; i++)
        if (!read_group(builder, &builder->entities.items[i], &builder->groups[i])) return false;
    return true;
}

static bool prepare_components(OrrBuilder *builder) {
    for (size_t i = 0; i < builder->components.count; i++) {
        OrrSetup setup = setup_of(builder, i);
        OrrPrepare *prepare = setup.component->type->prepare;
        if (prepare && !prepare(&setup, starting_struct(setup.component)))
            orr_reject(&setup, NULL,
                       "its `prepare` function failed; have it call orr_reject to "
                       "say why");
        if (builder->error.kind != ORR_ERROR_NONE) return false;
    }
    return true;
}

static bool find_lookahead(OrrBuilder *builder, Group *group) {
    group->lookahead = ORR_NEVER;
    for (size_t i = 0; i < group->component_count; i++) {
        const Component *component = &group->components[i];
        OrrLookahead *least_delay = component->type->lookahead;
        OrrTime lookahead = least_delay ? least_delay(starting_struct(component)) : 0;
        if (lookahead < 0)
            return orr_reject(&(OrrSetup){builder, component}, NULL,
                              "its lookahead is negative; it must be at least 0");
        if (lookahead < group->lookahead) group->lookahead = lookahead;
    }
    return true;
}

static bool set_lookaheads(OrrBuilder *builder, Handler *handlers) {
    OrrModel *model = builder->model;
    model->lookahead = ORR_NEVER;
    for (Group *group = builder->groups; group < builder->groups + model->group_count; group++) {
        if (!find_lookahead(builder, group)) return false;
        if (model->entity_count > 1 && group->lookahead < model->lookahead)
            model->lookahead = group->lookahead;
    }
    for (size_t i = 0; i < model->handler_count; i++)
        handlers[i].lookahead = handlers[i].component->group->lookahead;
    return true;
}

static bool finish_model(OrrBuilder *builder) {
    if (builder->error.kind != ORR_ERROR_NONE ||
        !parameters_settle(&builder->model->parameters, &builder->error) || !read_clock(builder) ||
        !lay_out_groups(builder))
        return false;
    Handler *handlers = lay_out_handlers(builder);
    return handlers && read_groups(builder) && prepare_components(builder) &&
           set_lookaheads(builder, handlers);
}

OrrModel *orr_build(OrrBuilder *builder, OrrError *error) {
    if (!builder) {
        fail_memory(error);
        return NULL;
    }
    OrrModel *model = builder->model;
    if (finish_model(builder)) {
        builder->model = NULL;
    } else {
        *error = builder->error;
        model = NULL;
    }
    orr_builder_destroy(builder);
    return model;
}

void orr_builder_destroy(OrrBuilder *builder) {
    if (!builder) return;
    orr_model_destroy(builder->model);
    region_free(&builder->scratch);
    map_free(&builder->files);
    map_free(&builder->types);
    map_free(&builder->laws.shared);
    free(builder->entities.items);
    free(builder->components.items);
    free(builder->streams.items);
    free(builder);
}

void orr_model_destroy(OrrModel *model) {
    if (!model) return;
    parameters_free(&model->parameters);
    map_free(&model->group_names);
    region_free(&model->region);
    free(model);
}
