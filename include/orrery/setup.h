/* What a type's `prepare` function can ask of the model that is being built. */
#ifndef ORRERY_SETUP_H
#define ORRERY_SETUP_H

#include <orrery/component.h>

/* Refuses the model, pointing at a field ("failures.after"), or at the component if that is NULL.
 * Returns false, so that `prepare` can `return orr_reject(...)`. */
ORR_API bool orr_reject(OrrSetup *setup, const char *field, const char *format, ...)
    ORR_PRINTF(3, 4);

/* Whether the field was written, rather than left to its default. */
ORR_API bool orr_is_given(const OrrSetup *setup, const char *field);

ORR_API double orr_setup_ticks_per_second(const OrrSetup *setup);

/* The end of the run, or ORR_NEVER. */
ORR_API OrrTime orr_setup_until(const OrrSetup *setup);

/* Zeroed memory that lives as long as the model. Runs share it, so they only read it. NULL, with
 * the error set, if there is none. */
ORR_API void *orr_keep(OrrSetup *setup, size_t size);

/* A link to the component that is being prepared, and links to all components of its entity, in
 * the order of their names, which is also the order in which they are prepared. */
ORR_API OrrLink orr_own_link(const OrrSetup *setup);
ORR_API size_t orr_sibling_count(const OrrSetup *setup);
ORR_API OrrLink orr_sibling(const OrrSetup *setup, size_t index);

/* The name, type and starting struct of a linked component. Its fields have been read; its own
 * `prepare` may not have run yet. NULL for a link that was left out. */
ORR_API const char *orr_linked_name(const OrrSetup *setup, const OrrLink *link);
ORR_API const OrrComponentType *orr_linked_type(const OrrSetup *setup, const OrrLink *link);
ORR_API void *orr_linked_struct(OrrSetup *setup, const OrrLink *link);

/* Points the link at its target's event of that name; false if the target has none. */
ORR_API bool orr_bind_link(const OrrSetup *setup, OrrLink *link, const char *event);

#endif
