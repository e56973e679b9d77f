/* The builder, as the steps of orr_build see it. Each step returns false once `error` is set. */
#ifndef KERNEL_BUILD_BUILDER_H
#define KERNEL_BUILD_BUILDER_H

#include "base/date.h"
#include "kernel/model.h"
#include "kernel/random/law.h"

#include <orrery/setup.h>

#include <stdarg.h>

enum {
    MAX_ENTITIES = 1000000000,
    MAX_ENTITY_SIZE = 1 << 30,
    MAX_NAME_LENGTH = 80,
    MAX_VALUE_DEPTH = 64,
};

typedef struct EntityDraft {
    OrrEntitySpec spec;
    size_t first_component; /* its drafts follow each other */
    size_t component_count;
    const OrrComponentType *service; /* if the builder has added it for that */
    const char *asker;               /* of a service: the first entity that asks for it */
    bool stand_in;
    const void *federate; /* see Group */
} EntityDraft;

typedef struct ServiceDraft {
    OrrServiceSpec spec;
    OrrPlace place;
} ServiceDraft;

typedef struct AddedMetric AddedMetric;
typedef struct Sheet Sheet;

typedef struct ComponentDraft {
    OrrComponentSpec spec;
    Component *component; /* once it is laid out */
    AddedMetric *first_metric;
    AddedMetric *last_metric;
    size_t reservation_count;
    size_t latest_edge; /* that leads to it */
    size_t command_count;
    bool agreed;
} ComponentDraft;

typedef struct StreamDraft {
    const Group *group;
    size_t offset; /* of the entity's OrrDistribution */
    uint64_t name;
    const OrrLaw *law; /* if that is the copy of a shared one */
} StreamDraft;

/* Memory that was filled in from something that was written. */
typedef struct Spot {
    const void *address;
    size_t size;
    const char *path;
    const OrrPlace *place;
    const Sheet *sheet; /* if it is the rows of a CSV file */
    bool block;         /* a whole struct or array, which no other spot holds */
    const Component *component;
    size_t order;
} Spot;

struct OrrBuilder {
    OrrModel *model;
    OrrError error;
    bool late;      /* it only reads a command, for a copy of a model that is running */
    Region scratch; /* what the finished model does not need */
    Map files;      /* the model's copies of file names */
    const char *latest_file;
    const OrrValue *resolution;
    const OrrValue *start;
    const OrrValue *until;
    const OrrValue *warmup;
    const OrrValue *schedule;
    const OrrValue *terms;        /* lent by the scenario: a map from kinds to one text or a list */
    ARRAY(OrrPair) fields;        /* for the services */
    ARRAY(ServiceDraft) services; /* those that no type asks for */
    ARRAY(EntityDraft) entities;
    size_t scheduled;                 /* commands and queries, counted for each member */
    size_t own_entity_count;          /* without the services */
    ARRAY(ComponentDraft) components; /* in the order added */
    ComponentDraft **sorted;          /* the same, each entity's in the order of their names */
    Group *groups;
    LawReader laws;
    Shelf *shelf; /* the model's own, unless one is lent before orr_build */
    ARRAY(StreamDraft) streams;
    ARRAY(Spot) spots;
    bool spots_sorted;
    const Component *latest_sibling; /* that orr_sibling_of_type found */
    Map metric_names;                /* of those that were added */
    struct OrrScope *scopes;
};

/* One component while its fields are read and while it is prepared. */
struct OrrSetup {
    OrrBuilder *builder;
    const Component *component;
    const OrrValue *fields; /* or NULL */
};

/* Checks the name of an entity, a component or a part of a type; `what` says which. */
bool check_name(const char *name, const char *what, OrrPlace place, OrrError *error);

/* Checks a type's tables, once. `place` is where the type is used. */
bool check_type(OrrBuilder *builder, const OrrComponentType *type, OrrPlace place);

/* The dimension of a field's or metric's unit; false unless that is ORR_TICKS or an SI unit. */
bool find_dimension(const char *unit, Dimension *dimension);
bool is_in_ticks(const char *unit);

/* What is wrong with the event's `payload`, whose part `*culprit` is the subject; or NULL. */
const char *check_payload(const OrrEventType *event, const char **culprit);

bool check_added_metric(const OrrSetup *setup, const OrrMetric *metric);

/* The bytes that a field's value takes. */
size_t field_size(const OrrField *field);

bool read_truth(const OrrValue *value, const Parameters *parameters, bool *truth, OrrError *error);
bool read_clock(OrrBuilder *builder);
bool read_written_date(const OrrValue *value, Date *date, OrrError *error);

/* `value` is what the date was read from. */
bool time_of_date(const OrrModel *model, const Date *date, const OrrValue *value, OrrTime *time,
                  OrrError *error);

/* A time from 0, or a date that is not before `start`. */
bool read_moment(const OrrModel *model, const OrrValue *value, OrrTime *time, OrrError *error);

/* For a scenario with links. The first makes the latest component an agreed one. The second is for
 * the latest entity, once it has its components; if that is remote, it becomes a stand-in. */
void builder_agree(OrrBuilder *builder);
void builder_assign(OrrBuilder *builder, const void *federate);

/* Puts services and templates at the sites of their hosts. */
void place_followers(OrrBuilder *builder);

bool put_templates_last(OrrBuilder *builder);
/* Frees what only the building of run-time formulas needs, while the model is still there. */
void free_scopes(OrrBuilder *builder);

bool add_companions(OrrBuilder *builder);
bool add_services(OrrBuilder *builder);

/* Makes the groups with their components and blank images. */
bool lay_out_groups(OrrBuilder *builder);

/* Makes the handlers but for their lookahead and their entities' places, which are known last. */
Handler *lay_out_handlers(OrrBuilder *builder);

/* The steps after the components have been prepared. */
bool number_templates(OrrBuilder *builder);
bool read_schedule(OrrBuilder *builder);
bool read_command_payload(OrrBuilder *builder, const OrrValue *given, OrrPlace place,
                          Inquiry *command);
void lay_out_slab(OrrBuilder *builder, Handler *handlers);
bool place_streams(OrrBuilder *builder);
bool list_metrics(OrrBuilder *builder);
bool finish_graph(OrrBuilder *builder);

/* Gives each entity of the component's group a copy of a distribution, unless it is a constant. */
bool share_distribution(const OrrSetup *setup, OrrDistribution *shared, uint64_t name);

bool add_edge(OrrBuilder *builder, OrrEdge edge);
bool add_spot(const OrrSetup *setup, Spot spot);

/* `path` is "" for the component as a whole. */
void add_warning(const OrrSetup *setup, const char *path, OrrPlace place, const char *format, ...)
    ORR_PRINTF(4, 5);

/* Fills in the component's struct in its group's image, and adds to the builder's streams. */
bool read_fields(OrrSetup *setup);
bool read_link(const OrrSetup *setup, const OrrValue *value, const char *event, OrrLink *link);
bool read_route(const OrrSetup *setup, const OrrValue *value, const char *event, OrrRoute *route);

/* Puts "ENTITY.COMPONENT.FIELD: " before the error's message, and returns false. */
bool blame_field(const OrrSetup *setup, const char *field);

/* Sets the builder's error and blames the field, unless there is an error already. */
bool reject_field(const OrrSetup *setup, const char *field, OrrPlace place, const char *format,
                  va_list arguments) __attribute__((format(printf, 4, 0)));

/* The component's struct in its group's image. */
void *starting_struct(const Component *component);

#endif
