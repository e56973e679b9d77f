/* What a type's `prepare` and `review` functions can ask of the model that is being built. */
#ifndef ORRERY_SETUP_H
#define ORRERY_SETUP_H

#include <orrery/component.h>
#include <orrery/date.h>

/* Refuses the model, pointing at a field ("failures.after"), or at the component if that is NULL.
 * Returns false, so that `prepare` can `return orr_reject(...)`. */
ORR_API bool orr_reject(OrrSetup *setup, const char *field, const char *format, ...)
    ORR_PRINTF(3, 4);

/* Whether the field was written, rather than left to its default. */
ORR_API bool orr_is_given(const OrrSetup *setup, const char *field);

/* A value that the builder has read, where it put it: a field, an item or a field of an item, of
 * this component or any other. ORR_AT(self->orders.items[i].due) leads to a cell of a CSV file, and
 * ORR_AT(*self) to the component, as does a value that the builder does not know. */
typedef struct OrrSpot {
    const void *address;
    size_t size;
} OrrSpot;

#define ORR_AT(value) ((OrrSpot){&(value), sizeof(value)})

ORR_API bool orr_reject_at(OrrSetup *setup, OrrSpot spot, const char *format, ...) ORR_PRINTF(3, 4);
ORR_API bool orr_is_given_at(const OrrSetup *setup, OrrSpot spot);

/* Where it was written, for an error that shows only later. It lasts as long as the model. */
ORR_API OrrPlace orr_place_of(OrrSetup *setup, OrrSpot spot);

/* Refuses a name that is none of `known`, such as a map's keys, and suggests the nearest:
 * "there is no WHAT 'name'; did you mean ...?". */
ORR_API bool orr_reject_name(OrrSetup *setup, OrrSpot spot, const char *what, const char *name,
                             const char *const *known, size_t count);

/* A user's text for a message, as in `orr_quote(name).text`: in quotes, on one line, and cut short
 * if it would crowd out the rest. */
typedef struct OrrQuote {
    char text[128];
} OrrQuote;

ORR_API OrrQuote orr_quote(const char *text);

/* For a type's own table of names. It is the same on every machine. */
ORR_API uint64_t orr_hash_name(const char *name);

/* Keeps a warning in the model, as "what is wrong; what would be right". */
ORR_API void orr_warn(OrrSetup *setup, OrrSpot spot, const char *format, ...) ORR_PRINTF(3, 4);

/* Adds a copy of `metric` to the component, under a name such as "housing.lead_time_p95" in place
 * of its own. What is not a letter, a digit, _, - or a dot becomes _. */
ORR_API bool orr_add_metric(OrrSetup *setup, const OrrMetric *metric, const char *format, ...)
    ORR_PRINTF(3, 4);

/* Gives a copy of a distribution, in memory from orr_keep, a stream of this name for orr_own. */
ORR_API bool orr_add_stream(OrrSetup *setup, OrrDistribution *copy, const char *format, ...)
    ORR_PRINTF(3, 4);

/* Adds to the model's graph that parts flow from one component to another; `label` may be NULL. */
ORR_API bool orr_add_edge(OrrSetup *setup, const OrrLink *from, const OrrLink *to,
                          const char *label);

ORR_API const OrrEpoch *orr_setup_epoch(const OrrSetup *setup);
ORR_API OrrTime orr_setup_warmup(const OrrSetup *setup);
ORR_API double orr_setup_ticks_per_second(const OrrSetup *setup);

/* The end of the run, or ORR_NEVER. */
ORR_API OrrTime orr_setup_until(const OrrSetup *setup);

/* Says that the component may call orr_stop, as orr_expect_stop does for a whole model. */
ORR_API void orr_may_stop(OrrSetup *setup);

/* Zeroed memory that lives as long as the model. Runs share it, so they only read it. NULL, with
 * the error set, if there is none. */
ORR_API void *orr_keep(OrrSetup *setup, size_t size);

/* The same for working memory, which is gone once the model is built. */
ORR_API void *orr_borrow(OrrSetup *setup, size_t size);

/* The `count` of the entity that is being prepared; 1 for a template. */
ORR_API uint32_t orr_setup_entity_count(const OrrSetup *setup);
ORR_API bool orr_setup_is_template(const OrrSetup *setup);

/* A link to the component that is being prepared, and links to all components of its entity, in
 * the order of their names, which is also the order in which they are prepared. */
ORR_API OrrLink orr_own_link(const OrrSetup *setup);
ORR_API size_t orr_sibling_count(const OrrSetup *setup);
ORR_API OrrLink orr_sibling(const OrrSetup *setup, size_t index);

/* Links to the components of all entities, in the order in which they are prepared, and a linked
 * component's position among them. A link into a group of entities has the group's count. */
ORR_API size_t orr_setup_component_count(const OrrSetup *setup);
ORR_API OrrLink orr_setup_component(const OrrSetup *setup, size_t index);
ORR_API size_t orr_linked_index(const OrrSetup *setup, const OrrLink *link);

/* The entity's companion (see OrrComponentType), or its first component of any other type. The link
 * has a count of 0 if there is none. */
ORR_API OrrLink orr_sibling_of_type(const OrrSetup *setup, const OrrComponentType *type);

/* All members of the model's service of this type (see OrrComponentType), or a count of 0. */
ORR_API OrrLink orr_service_link(const OrrSetup *setup, const OrrComponentType *service);

/* Follows a name as a link field would, for names that are a map's keys or text. `event` may be
 * NULL. An error points at `spot`. */
ORR_API bool orr_find_link(OrrSetup *setup, OrrSpot spot, const char *name, const char *event,
                           OrrLink *link);

/* The name of a linked component's entity: "" if it has none, NULL for a link left out. */
ORR_API const char *orr_linked_entity_name(const OrrSetup *setup, const OrrLink *link);

/* What the scenario made of a linked component's entity, also if the link leads to one member. */
typedef struct OrrCopies {
    uint32_t first; /* the number of the first member */
    uint32_t count; /* 0 for a template, whose members are not known yet */
    bool counted;   /* whether it has a `count`, so that its members are named NAME[0] and so on */
} OrrCopies;

ORR_API OrrCopies orr_linked_copies(const OrrSetup *setup, const OrrLink *link);

/* The name, type and starting struct of a linked component. Its fields have been read; its own
 * `prepare` may not have run yet. NULL for a link that was left out. */
ORR_API const char *orr_linked_name(const OrrSetup *setup, const OrrLink *link);
ORR_API const OrrComponentType *orr_linked_type(const OrrSetup *setup, const OrrLink *link);
ORR_API void *orr_linked_struct(OrrSetup *setup, const OrrLink *link);

/* Points the link at its target's event of that name; false if the target has none. */
ORR_API bool orr_bind_link(const OrrSetup *setup, OrrLink *link, const char *event);

#endif
