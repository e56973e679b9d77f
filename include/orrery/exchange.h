/* Values that one entity shares with others, in one process or between federates. A `value` sends
 * itself to those who follow it, and answers those who ask. A `remote_value` holds the latest.
 *
 *     in `prepare`:  return orr_check_link_type(setup, &self->price, &orr_remote_value_type);
 *     in a handler:  orr_ask_for_value(sim, orr_link_component(sim, &self->price),
 *                                      orr_port(sim, QUOTED));
 *
 * docs/exchange.md also describes the scenario's key `hla`, which shares objects. */
#ifndef ORRERY_EXCHANGE_H
#define ORRERY_EXCHANGE_H

#include <orrery/setup.h>

ORR_API const OrrComponentType orr_value_type;
ORR_API const OrrComponentType orr_remote_value_type;
ORR_API const OrrComponentType orr_hla_type;
ORR_API const OrrComponentType orr_hla_entity_type;

/* The structs of the first two types, from orr_link_component. */
typedef struct OrrSharedValue OrrSharedValue;
typedef struct OrrRemoteValue OrrRemoteValue;

/* For `prepare`: refuses a link field that does not lead to a component of that type in this
 * entity. */
ORR_API bool orr_check_link_type(OrrSetup *setup, const OrrLink *link,
                                 const OrrComponentType *type);

/* Sets a `value` that has no `of`. It goes out once the tick has settled, if it has changed. */
ORR_API void orr_publish_value(OrrContext *sim, OrrSharedValue *shared, double value);

/* The latest that has come, or else the `initial` one. */
ORR_API double orr_remote_value(const OrrContext *sim, const OrrRemoteValue *remote);

/* Asks the `from` of a `remote_value`. With the answer, the port `tell` of this entity is sent a
 * double, which is NaN if the other has no value or the `timeout` has passed. A `tell` of zeros is
 * none. */
ORR_API void orr_ask_for_value(OrrContext *sim, OrrRemoteValue *remote, OrrPort tell);

#endif
