/* Building a model. A finished model is checked and immutable: any number of runs and threads may
 * share it.
 *
 *     OrrBuilder *builder = orr_builder_create();
 *     orr_set_until(builder, ORR_TEXT("8 h"));
 *     orr_add_entity(builder, &(OrrEntitySpec){.name = "bank"});
 *     orr_add_component(builder, &(OrrComponentSpec){"done", &orr_sink_type});
 *     OrrModel *model = orr_build(builder, &error);
 *
 * The builder copies what it is given, except the types, and keeps its first error for orr_build.
 */
#ifndef ORRERY_MODEL_H
#define ORRERY_MODEL_H

#include <orrery/component.h>
#include <orrery/date.h>
#include <orrery/value.h>

typedef struct OrrBuilder OrrBuilder;
typedef struct OrrModel OrrModel;

typedef struct OrrEntitySpec {
    const char *name;      /* NULL for a model's only entity: names are then COMPONENT.METRIC */
    const OrrValue *count; /* makes NAME[0] and so on, whose metrics are pooled; NULL for one */
    OrrPlace place;
    bool is_template; /* its members are created during the run; see life.h */
    bool remote;      /* another site runs it; see site.h */
} OrrEntitySpec;

typedef struct OrrComponentSpec {
    const char *name;
    const OrrComponentType *type;
    const OrrValue *fields; /* a map, or NULL */
    OrrPlace place;
} OrrComponentSpec;

/* NULL if there is no memory; the calls below accept that, and orr_build reports it. */
ORR_API OrrBuilder *orr_builder_create(void);

/* `$name` then stands for the value, in formulas or as a whole value of any shape. A later call
 * with the same name replaces the value. */
ORR_API void orr_set_parameter(OrrBuilder *builder, const char *name, const OrrValue *value);

ORR_API void orr_set_resolution(OrrBuilder *builder, const OrrValue *tick); /* default: 1 ns */
ORR_API void orr_set_until(OrrBuilder *builder, const OrrValue *time);      /* default: none */
ORR_API void orr_set_warmup(OrrBuilder *builder, const OrrValue *time);     /* default: 0 */

/* The date, or date and time, of time 0. `until` and `warmup` may then be dates too. */
ORR_API void orr_set_start(OrrBuilder *builder, const OrrValue *date);

/* A list of {at, command, with} and {at, query}, as a scenario's `schedule` has them. */
ORR_API void orr_set_schedule(OrrBuilder *builder, const OrrValue *entries);

/* A field of one of the model's services (see OrrComponentType), such as `places`. */
ORR_API void orr_set_model_field(OrrBuilder *builder, const char *name, const OrrValue *value);

/* A service that no type asks for, such as a link to other programs. */
typedef struct OrrServiceSpec {
    const OrrComponentType *type;

    /* Each entity with a component of the type `host` also gets one of the type `escort`. */
    const OrrComponentType *host;
    const OrrComponentType *escort;
} OrrServiceSpec;

/* `place` is for errors. A scenario adds those of builtin.h whose fields it gives. */
ORR_API void orr_add_service(OrrBuilder *builder, const OrrServiceSpec *service, OrrPlace place);

ORR_API void orr_add_entity(OrrBuilder *builder, const OrrEntitySpec *entity);

/* Adds to the entity added last. */
ORR_API void orr_add_component(OrrBuilder *builder, const OrrComponentSpec *component);

/* Declares that handlers do something that cannot be undone or done twice; `reason` says what. Each
 * run then stays on one worker, and a parallel mode asked for by name is refused. */
ORR_API void orr_forbid_rollback(OrrBuilder *builder, const char *reason);

/* Declares that a handler may call orr_stop. `auto` then avoids `buckets`, which has to repeat the
 * run up to a stop. The result is the same either way. */
ORR_API void orr_expect_stop(OrrBuilder *builder);

/* Checks everything and frees the builder, whether it succeeds or not. */
ORR_API OrrModel *orr_build(OrrBuilder *builder, OrrError *error);
ORR_API void orr_model_destroy(OrrModel *model);

/* Gives up a builder without building. */
ORR_API void orr_builder_destroy(OrrBuilder *builder);

ORR_API double orr_model_ticks_per_second(const OrrModel *model);
ORR_API OrrTime orr_model_until(const OrrModel *model); /* ORR_NEVER if there is none */
ORR_API OrrTime orr_model_warmup(const OrrModel *model);
ORR_API OrrTime orr_model_lookahead(const OrrModel *model); /* the least of any entity here */
ORR_API size_t orr_model_entity_count(const OrrModel *model);
ORR_API const OrrEpoch *orr_model_epoch(const OrrModel *model);

/* The starting struct of the model's service of this type, or NULL if it has none. */
ORR_API const void *orr_model_service(const OrrModel *model, const OrrComponentType *type);

/* What `prepare` functions have warned of, in their order. */
typedef struct OrrWarning {
    OrrPlace place;
    const char *message; /* "ENTITY.COMPONENT: what is wrong; what would be right" */
} OrrWarning;

ORR_API size_t orr_model_warning_count(const OrrModel *model);
ORR_API const OrrWarning *orr_model_warning(const OrrModel *model, size_t index);

/* The model's graph. Its nodes are the components, entity by entity in the order of their names. */
typedef struct OrrGraphNode {
    const char *entity; /* "" for the unnamed one */
    const char *name;
    const char *type;
    uint32_t members; /* the entity's `count`, or 1 */
} OrrGraphNode;

typedef struct OrrEdge {
    size_t from; /* nodes */
    size_t to;
    const char *label; /* the name of the field, or what orr_add_edge was given, or "" */

    /* From a route, a link with an event or orr_add_edge. Other links, such as a machine's to its
     * calendar, only refer to their targets. */
    bool flow;
} OrrEdge;

ORR_API size_t orr_model_node_count(const OrrModel *model);
ORR_API const OrrGraphNode *orr_model_node(const OrrModel *model, size_t index);

/* Sorted by `from`, `to` and `label`; no two are the same. */
ORR_API size_t orr_model_edge_count(const OrrModel *model);
ORR_API const OrrEdge *orr_model_edge(const OrrModel *model, size_t index);

/* A file that was read, with a hash of its contents. */
typedef struct OrrFile {
    const char *path;
    uint64_t hash;
} OrrFile;

/* The CSV files that the model's fields came from. */
ORR_API size_t orr_model_file_count(const OrrModel *model);
ORR_API const OrrFile *orr_model_file(const OrrModel *model, size_t index);

/* Whether any field draws random numbers: a distribution other than a constant or a sequence, or a
 * route that splits by probabilities. Streams that handlers open with orr_stream are not seen. */
ORR_API bool orr_model_is_random(const OrrModel *model);

/* Works out a quantity or a formula of the model's parameters, in SI units. It must have the
 * dimension of `unit`, such as "s" or "1/s"; "" or NULL asks for a plain number. */
ORR_API bool orr_model_evaluate(const OrrModel *model, const OrrValue *value, const char *unit,
                                double *result, OrrError *error);

/* The same for a time that is not negative, to the nearest tick. */
ORR_API bool orr_model_evaluate_time(const OrrModel *model, const OrrValue *value, OrrTime *result,
                                     OrrError *error);

typedef struct OrrMetricInfo {
    const char *name; /* ENTITY.COMPONENT.METRIC */
    const char *unit; /* SI, as reported: "s", "1/s", or "" for a plain number */
    const char *help;
} OrrMetricInfo;

/* Metrics are numbered in the order in which entities and components were added. */
ORR_API size_t orr_model_metric_count(const OrrModel *model);
ORR_API const OrrMetricInfo *orr_model_metric(const OrrModel *model, size_t index);

/* An error names the nearest match, at `place`. */
ORR_API bool orr_model_find_metric(const OrrModel *model, const char *name, OrrPlace place,
                                   size_t *index, OrrError *error);

#define ORR_ALL_MEMBERS UINT32_MAX

/* The same for a name that may have an index, such as "plants[2].line.length". Without one,
 * `member` is ORR_ALL_MEMBERS. */
ORR_API bool orr_model_find_member_metric(const OrrModel *model, const char *name, size_t *index,
                                          uint32_t *member, OrrError *error);

/* The port of an event of a component, such as ("ships[2].helm", "steer"), to inject events at. */
ORR_API bool orr_model_find_port(const OrrModel *model, const char *component, const char *event,
                                 OrrPort *port, OrrError *error);

#endif
