/* The steps from a description to a finished model. */
#include "kernel/build/builder.h"

#include "base/fail.h"

#include <stdlib.h>

static OrrSetup setup_of(OrrBuilder *builder, size_t index) {
    const ComponentDraft *draft = builder->sorted[index];
    return (OrrSetup){builder, draft->component, draft->spec.fields};
}

static bool read_components(OrrBuilder *builder) {
    OrrModel *model = builder->model;
    builder->laws = (LawReader){&model->region,  &model->parameters, model->exact_ticks_per_second,
                                &builder->error, builder->shelf,     &model->files};
    for (size_t i = 0; i < builder->components.count; i++) {
        OrrSetup setup = setup_of(builder, i);
        if (!read_fields(&setup)) return false;
    }
    return true;
}

static bool prepare_components(OrrBuilder *builder, bool review) {
    for (size_t i = 0; i < builder->components.count; i++) {
        OrrSetup setup = setup_of(builder, i);
        const OrrComponentType *type = setup.component->type;
        OrrPrepare *prepare = review ? type->review : type->prepare;
        if (setup.component->group->stand_in) continue;
        if (prepare && !prepare(&setup, starting_struct(setup.component)))
            orr_reject(&setup, NULL, "its `%s` function failed; have it call orr_reject to say why",
                       review ? "review" : "prepare");
        if (builder->error.kind != ORR_ERROR_NONE) return false;
    }
    return true;
}

static bool find_lookahead(OrrBuilder *builder, Group *group) {
    group->lookahead = ORR_NEVER;
    for (size_t i = 0; i < group->component_count && !group->stand_in; i++) {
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
        if (model->entity_count > 1 && !group->remote && group->lookahead < model->lookahead)
            model->lookahead = group->lookahead;
    }
    for (size_t i = 0; i < model->handler_count; i++)
        handlers[i].lookahead = handlers[i].component->group->lookahead;
    return true;
}

static bool finish_model(OrrBuilder *builder) {
    if (!builder->shelf) builder->shelf = builder->model->shelf = shelf_create();
    if (!builder->shelf) return fail_memory(&builder->error);
    if (builder->error.kind != ORR_ERROR_NONE ||
        !parameters_settle(&builder->model->parameters, &builder->error) || !read_clock(builder) ||
        !add_services(builder) || !put_templates_last(builder) || !add_companions(builder) ||
        !lay_out_groups(builder))
        return false;
    Handler *handlers = lay_out_handlers(builder);
    if (!handlers || !read_components(builder) || !prepare_components(builder, false) ||
        !prepare_components(builder, true) || !number_templates(builder))
        return false;
    place_followers(builder);
    if (!read_schedule(builder)) return false;
    lay_out_slab(builder, handlers);
    return place_streams(builder) && list_metrics(builder) && finish_graph(builder) &&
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
    free_scopes(builder);
    orr_model_destroy(builder->model);
    region_free(&builder->scratch);
    map_free(&builder->files);
    map_free(&builder->laws.shared);
    free(builder->fields.items);
    free(builder->services.items);
    free(builder->entities.items);
    free(builder->components.items);
    free(builder->streams.items);
    free(builder->spots.items);
    map_free(&builder->metric_names);
    free(builder);
}

void orr_model_destroy(OrrModel *model) {
    if (!model) return;
    parameters_free(&model->parameters);
    map_free(&model->group_names);
    region_free(&model->region);
    shelf_destroy(model->shelf);
    free(model->warnings.items);
    free(model->edges.items);
    free(model->reservations.items);
    free(model->terms.items);
    free(model->commands.items);
    free(model->queries.items);
    free(model->files.items);
    free(model);
}
