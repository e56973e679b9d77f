/* The interaction classes of a model's events: OrreryEvent.To_ENTITY.PAYLOAD. */
#ifndef LINK_CROSSING_CLASSES_H
#define LINK_CROSSING_CLASSES_H

#include "kernel/frame.h"
#include "link/crossing/crossing.h"
#include "link/crossing/names.h"

#define EVENT_CLASS "OrreryEvent"
#define ENTITY_CLASS_PREFIX "To_"

/* The parameters of OrreryEvent, which every class inherits. */
typedef struct Envelope {
    OrrPort target;
    Name sender;
    OrrTime sent_at;
    uint32_t count;
    int32_t priority;
    OrrCrossingKind kind;
    Asker question;
} Envelope;

enum { TARGET, SENDER, SENT_AT, COUNT, PRIORITY, KIND, QUESTION, ENVELOPE_PARAMETERS };

extern const OrrPayload envelope_payload;

/* For events without a description. The bytes are an HLAopaqueData, which no table describes. */
typedef struct Opaque {
    uint64_t model;
} Opaque;

enum { OPAQUE_MODEL = ENVELOPE_PARAMETERS, OPAQUE_BYTES };

#define OPAQUE_BYTES_NAME "Bytes"

extern const OrrPayload opaque_payload;

typedef struct Class {
    CrossingClass public;
    const Group *group;
    const OrrPayload *payload;
} Class;

/* It starts zeroed. */
typedef struct Classes {
    Region region;
    ARRAY(Class) all;
    size_t *first; /* of each group, and one beyond the last */
    ARRAY(const OrrPayload *) payloads;
    size_t most_parameters;
} Classes;

bool classes_list(Classes *classes, const OrrModel *model, OrrError *error);
void classes_free(Classes *classes);

/* NULL if the group does not take that payload. */
const Class *classes_find(const Classes *classes, size_t group, const OrrPayload *payload);

#endif
