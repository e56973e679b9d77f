/* What the guest of the federate knows of the objects on either side. */
#ifndef LINK_OBJECTS_TRAFFIC_H
#define LINK_OBJECTS_TRAFFIC_H

#include "link/federation/guest.h"
#include "link/objects/mapping.h"

/* The RTI's handles for a mapping. */
typedef struct Declared {
    OrrHlaHandle class;
    OrrHlaHandle *columns; /* and after them the privilege to delete */
} Declared;

typedef struct Own {
    Portrait portrait;
    uint64_t id;
    OrrHlaHandle handle;
    size_t class;
    OrrTime moment; /* for which its dynamic values hold */
    char name[];
} Own;

typedef struct Foreign {
    uint64_t key;
    size_t class;
    OrrTime latest; /* of its input so far */
    bool is_known;  /* to the model */
    char name[];
} Foreign;

typedef struct Shots Shots;

typedef struct Traffic {
    const OrrScenario *scenario;

    /* Of the run at hand. */
    const Bridge *bridge;
    Mappings mappings;
    Declared *declared;
    Map class_numbers;
    Numbered own;     /* by their ids plus one */
    Numbered handles; /* the same, by the RTI's handles */
    Numbered foreign; /* by the RTI's handles */
    Numbered keyed;   /* the same, by their keys */
    uint64_t serials;
    uint64_t keys;
    bool *chosen; /* the columns to send */
    OrrHlaValue *values;
    WireBuffer bytes;
    Shots *shots; /* NULL unless entities of the RPR FOM are shared */
} Traffic;

static inline double seconds_of(const Host *host, OrrTime ticks) {
    return (double)ticks / orr_model_ticks_per_second(host->voyage->model);
}

/* shots.c. The first sets `shots`, which is one block to free. The last ignores other classes. */
bool shots_declare(Traffic *traffic, OrrHla *hla, OrrError *error);
bool shots_send(Traffic *traffic, const Host *host, const OrrEffect *effect, OrrError *error);
bool shots_receive(Traffic *traffic, const Host *host, const OrrHlaCallback *callback,
                   OrrError *error);

#endif
