/* Entities, ports and terms by their names, which are the same at every site. */
#ifndef LINK_CROSSING_NAMES_H
#define LINK_CROSSING_NAMES_H

#include "kernel/model.h"

#include <orrery/payload.h>

enum { NAME_SIZE = 288 };

typedef struct Name {
    char text[NAME_SIZE];
} Name;

/* It starts zeroed but for the model. */
typedef struct Names {
    const OrrModel *model;
    NamedTerm *by_name;
    NamedTerm *by_number;
    struct Identity *identities; /* of the entities that run here, sorted once they are needed */
    size_t identity_count;
} Names;

bool names_open(Names *names, OrrError *error);
void names_close(Names *names);

/* As an OrrDatum's `takes`: any event, also one that is not described. */
extern const OrrPayload any_event;

/* Whether another site may name the component. */
static inline bool is_reachable(const OrrModel *model, const Component *component) {
    return component->agreed || !model->has_links;
}

/* The handler must be an event's. */
const OrrEventType *event_of(const OrrModel *model, uint32_t handler);

bool name_sender(Names *names, uint64_t identity, Name *name, OrrError *error);
bool entity_named(const Names *names, const char *name, const Group **group, uint32_t *number,
                  OrrError *error);

/* "ENTITY.COMPONENT.EVENT", or "" for zeros. */
bool name_port(const Names *names, OrrPort port, Name *name, OrrError *error);
bool port_named(const Names *names, const char *name, OrrPort *port, OrrError *error);

/* "" for 0; NULL on an error. */
const char *name_term(const Names *names, const char *kind, uint32_t number, OrrError *error);
bool term_named(const Names *names, const char *kind, const char *name, uint32_t *number,
                OrrError *error);

#endif
