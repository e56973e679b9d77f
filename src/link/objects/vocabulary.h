/* The classes of the RPR FOM that a federate uses besides its entities'. The gateway's coder has
 * all of their values but for those that name objects, which only this federate knows. */
#ifndef LINK_OBJECTS_VOCABULARY_H
#define LINK_OBJECTS_VOCABULARY_H

#include "link/gateway/coder.h"

typedef struct RprHandles {
    OrrHlaHandle class; /* 0 if the FOM lacks it */
    RprLayout layout;
    OrrHlaHandle members[RPR_MOST_FIELDS];
    uint64_t known; /* those that the FOM has, with RPR's data type */
} RprHandles;

typedef struct Vocabulary {
    RprHandles classes[RPR_CLASS_COUNT];
    RprCoder coder;
    RprObjects nobody; /* for the coder's names */
} Vocabulary;

/* Only changes are sent, so none may be lost, whatever the FOM says. */
bool publish_in_order(OrrHla *hla, OrrHlaHandle class, OrrHlaSet attributes);

/* Publishes and subscribes. It is one block to free. */
Vocabulary *vocabulary_declare(OrrHla *hla, const Fom *fom, OrrError *error);

/* NULL if the callback is of none of its interaction classes. */
const RprHandles *vocabulary_find(const Vocabulary *vocabulary, const OrrHlaCallback *callback);

/* The values last until the next are encoded. */
void vocabulary_encode(Vocabulary *vocabulary, RprClassId id, const RprRecord *record,
                       RprValues *values);

/* A value that is an object's name, after some other bytes. */
Span vocabulary_name(Vocabulary *vocabulary, Span before, const char *name);

/* Those that the FOM has. */
OrrHlaValues vocabulary_list(const RprHandles *handles, const RprValues *values,
                             OrrHlaValue items[RPR_MOST_FIELDS]);

/* False if a value is malformed. */
bool vocabulary_decode(Vocabulary *vocabulary, const RprHandles *handles,
                       const OrrHlaCallback *callback, RprValues *values, OrrDisPdu *pdu);

#endif
