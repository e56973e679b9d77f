/* A model's graph, cut down to what a reader can take in. */
#include "base/hash.h"
#include "study/outline.h"

#define NOT_SHOWN SIZE_MAX

/* With more components, a model of several entities is drawn by its entities. */
enum { MOST_OF_SEVERAL_ENTITIES = 300 };

typedef struct Drawing {
    Store *store;
    const OrrModel *model;
    size_t *places; /* of the model's nodes among those below, or NOT_SHOWN */
    ARRAY(OrrGraphNode) nodes;
    ARRAY(OrrEdge) edges;
    size_t omitted;
} Drawing;

uint64_t diagram_hash(const OrrModel *model) {
    uint64_t hash = 0;
    for (size_t i = 0; i < orr_model_node_count(model); i++) {
        const OrrGraphNode *node = orr_model_node(model, i);
        hash = hash_pair(hash_pair(hash, hash_text(node->entity)), hash_text(node->name));
        hash = hash_pair(hash_pair(hash, hash_text(node->type)), node->members);
    }
    for (size_t i = 0; i < orr_model_edge_count(model); i++) {
        const OrrEdge *edge = orr_model_edge(model, i);
        hash = hash_pair(hash_pair(hash, edge->from), edge->to);
        hash = hash_pair(hash_pair(hash, hash_text(edge->label)), edge->flow);
    }
    return hash;
}

/* Marks the nodes that something flows through, or all if there are none, and counts them. */
static size_t mark_nodes(Drawing *drawing) {
    size_t count = orr_model_node_count(drawing->model);
    size_t marked = 0;
    for (size_t i = 0; i < count; i++) drawing->places[i] = NOT_SHOWN;
    for (size_t i = 0; i < orr_model_edge_count(drawing->model); i++) {
        const OrrEdge *edge = orr_model_edge(drawing->model, i);
        if (edge->flow) drawing->places[edge->from] = drawing->places[edge->to] = 0;
    }
    for (size_t i = 0; i < count; i++) marked += drawing->places[i] == 0;
    if (marked > 0) return marked;
    memset(drawing->places, 0, count * sizeof *drawing->places);
    return count;
}

static size_t add_node(Drawing *drawing, OrrGraphNode node) {
    if (drawing->nodes.count == ORR_MAX_DIAGRAM_NODES) {
        drawing->omitted++;
        return NOT_SHOWN;
    }
    node.entity = store_text(drawing->store, node.entity);
    node.name = store_text(drawing->store, node.name);
    node.type = store_text(drawing->store, node.type);
    return STORE_PUSH(drawing->store, &drawing->nodes, node) ? drawing->nodes.count - 1 : NOT_SHOWN;
}

static void add_components(Drawing *drawing) {
    for (size_t i = 0; i < orr_model_node_count(drawing->model); i++) {
        if (drawing->places[i] == NOT_SHOWN) continue;
        drawing->places[i] = add_node(drawing, *orr_model_node(drawing->model, i));
    }
}

static void add_entities(Drawing *drawing) {
    for (size_t i = 0; i < orr_model_node_count(drawing->model); i++) {
        const OrrGraphNode *node = orr_model_node(drawing->model, i);
        bool same =
            i > 0 && strcmp(node->entity, orr_model_node(drawing->model, i - 1)->entity) == 0;
        drawing->places[i] =
            same ? drawing->places[i - 1]
                 : add_node(drawing, (OrrGraphNode){node->entity, "", "entity", node->members});
    }
}

/* The edges come in the order of their sources, so one that is there already is among the last. */
static bool is_drawn(const Drawing *drawing, OrrEdge edge) {
    for (size_t i = drawing->edges.count; i > 0 && drawing->edges.items[i - 1].from == edge.from;
         i--) {
        if (drawing->edges.items[i - 1].to == edge.to) return true;
    }
    return false;
}

static void add_edges(Drawing *drawing, bool of_entities) {
    size_t count = orr_model_edge_count(drawing->model);
    for (size_t i = 0; i < count && drawing->edges.count < ORR_MAX_DIAGRAM_EDGES; i++) {
        OrrEdge edge = *orr_model_edge(drawing->model, i);
        edge.from = drawing->places[edge.from];
        edge.to = drawing->places[edge.to];
        if (!edge.flow || edge.from == NOT_SHOWN || edge.to == NOT_SHOWN) continue;
        if ((of_entities && edge.from == edge.to) || is_drawn(drawing, edge)) continue;
        edge.label = store_text(drawing->store, edge.label);
        (void)STORE_PUSH(drawing->store, &drawing->edges, edge);
    }
}

OrrDiagram diagram_draw(Store *store, const OrrModel *model) {
    size_t count = orr_model_node_count(model);
    Drawing drawing = {store, model, .places = calloc(count + 1, sizeof(size_t))};
    if (!drawing.places) {
        store->failed = true;
        return (OrrDiagram){0};
    }
    bool of_entities =
        mark_nodes(&drawing) > MOST_OF_SEVERAL_ENTITIES &&
        strcmp(orr_model_node(model, 0)->entity, orr_model_node(model, count - 1)->entity) != 0;
    (of_entities ? add_entities : add_components)(&drawing);
    add_edges(&drawing, of_entities);
    OrrDiagram diagram = {.omitted_nodes = drawing.omitted};
    STORE_LIST(store, &diagram.nodes, &drawing.nodes);
    STORE_LIST(store, &diagram.edges, &drawing.edges);
    free(drawing.places);
    free(drawing.nodes.items);
    free(drawing.edges.items);
    return diagram;
}
