/* The model's graph: its components, and the links between them. */
#include "kernel/build/builder.h"

#include "base/fail.h"

#include <stdlib.h>
#include <string.h>

static int compare_edges(const void *first_pointer, const void *second_pointer) {
    const OrrEdge *first = first_pointer;
    const OrrEdge *second = second_pointer;
    if (first->from != second->from) return first->from < second->from ? -1 : 1;
    if (first->to != second->to) return first->to < second->to ? -1 : 1;
    int order = strcmp(first->label, second->label);
    return order ? order : second->flow - first->flow;
}

bool add_edge(OrrBuilder *builder, OrrEdge edge) {
    OrrModel *model = builder->model;
    /* The rows of a long table name the same few components again and again. */
    size_t *latest = &builder->sorted[edge.to]->latest_edge;
    if (*latest < model->edges.count && compare_edges(&model->edges.items[*latest], &edge) == 0)
        return true;
    *latest = model->edges.count;
    return ARRAY_PUSH(&model->edges, edge) || fail_memory(&builder->error);
}

bool orr_add_edge(OrrSetup *setup, const OrrLink *from, const OrrLink *to, const char *label) {
    OrrBuilder *builder = setup->builder;
    if (!from->count || !to->count) return true;
    OrrEdge edge = {orr_linked_index(setup, from), orr_linked_index(setup, to), "", true};
    if (label) edge.label = region_copy(&builder->model->region, label, strlen(label) + 1);
    return edge.label ? add_edge(builder, edge) : fail_memory(&builder->error);
}

bool finish_graph(OrrBuilder *builder) {
    OrrModel *model = builder->model;
    model->node_count = builder->components.count;
    OrrGraphNode *nodes = region_allocate(&model->region, model->node_count * sizeof *nodes);
    if (!nodes) return fail_memory(&builder->error);
    for (size_t i = 0; i < model->node_count; i++) {
        const Component *component = builder->sorted[i]->component;
        nodes[i] = (OrrGraphNode){component->group->name, component->name, component->type->name,
                                  component->group->count};
    }
    model->nodes = nodes;
    OrrEdge *edges = model->edges.items;
    if (!edges) return true;
    qsort(edges, model->edges.count, sizeof *edges, compare_edges);
    size_t kept = 1;
    for (size_t i = 1; i < model->edges.count; i++) {
        OrrEdge edge = edges[i];
        edge.flow = edges[kept - 1].flow;
        if (compare_edges(&edges[kept - 1], &edge) != 0) edges[kept++] = edges[i];
    }
    model->edges.count = kept;
    return true;
}
