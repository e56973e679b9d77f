/* The builder, as the steps of orr_build see it. Each step returns false once `error` is set. */
#ifndef KERNEL_BUILD_BUILDER_H
#define KERNEL_BUILD_BUILDER_H

#include "kernel/model.h"
#include "kernel/random/law.h"

#include <orrery/setup.h>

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
} EntityDraft;

typedef struct ComponentDraft {
    OrrComponentSpec spec;
    Component *component; /* once it is laid out */
} ComponentDraft;

struct OrrBuilder {
    OrrModel *model;
    OrrError error;
    Region scratch; /* what the finished model does not need */
    Map files;      /* the model's copies of file names */
    Map types;      /* those that have been checked, by name */
    const OrrValue *resolution;
    const OrrValue *until;
    const OrrValue *warmup;
    ARRAY(EntityDraft) entities;
    ARRAY(ComponentDraft) components; /* in the order added */
    ComponentDraft **sorted;          /* the same, each entity's in the order of their names */
    Group *groups;
    LawReader laws;
    ARRAY(StreamSlot) streams; /* of the group whose fields are being read */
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

/* Makes the groups with their components and blank images, and the metrics. */
bool lay_out_groups(OrrBuilder *builder);

/* Makes the handlers but for their lookahead, which is known last. */
Handler *lay_out_handlers(OrrBuilder *builder);

/* Fills in the component's struct in its group's image, and adds to the builder's streams. */
bool read_fields(OrrSetup *setup);
bool read_link(const OrrSetup *setup, const OrrValue *value, const char *event, OrrLink *link);
bool read_route(const OrrSetup *setup, const OrrValue *value, const char *event, OrrRoute *route);

/* Puts "ENTITY.COMPONENT.FIELD: " before the error's message, and returns false. */
bool blame_field(const OrrSetup *setup, const char *field);

/* The component's struct in its group's image. */
void *starting_struct(const Component *component);

#endif
