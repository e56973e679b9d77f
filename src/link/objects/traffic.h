/* What the guest of the federate knows of the objects on either side. */
#ifndef LINK_OBJECTS_TRAFFIC_H
#define LINK_OBJECTS_TRAFFIC_H

#include "link/exercise/orders.h"
#include "link/federation/guest.h"
#include "link/gateway/rpr.h"
#include "link/objects/mapping.h"
#include "link/objects/vocabulary.h"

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

typedef struct Emitters Emitters;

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
    uint8_t tag[RPR_TAG_SIZE];

    Vocabulary *vocabulary; /* NULL unless entities of the RPR FOM are shared */
    Numbered emitters;      /* by their platforms' ids plus one */
    Numbered carriers;      /* those platforms, by the handles of their systems and beams */
    Orders orders;
    bool frozen; /* as others have been told */
} Traffic;

static inline double seconds_of(const Host *host, OrrTime ticks) {
    return (double)ticks / orr_model_ticks_per_second(host->voyage->model);
}

static inline OrrTime present_tick(const Host *host) {
    OrrTime now = orr_pilot_status(host->pilot).time;
    return now > 0 ? now : 0;
}

/* The tick for which an effect of that time goes out. */
static inline OrrTime sending_tick(const Traffic *traffic, const Host *host, OrrTime time) {
    return time + (host->timed ? traffic->bridge->hla.lookahead : 0);
}

static inline OrrHlaSet columns_of(const Traffic *traffic, size_t class) {
    return (OrrHlaSet){traffic->declared[class].columns,
                       traffic->mappings.classes.items[class].columns.count};
}

/* outgoing.c */

/* Without values, and with RPR's tag, which lasts until the next is made. */
OrrHlaMessage message_at(Traffic *traffic, const Host *host, OrrTime tick, bool timed);

/* False unless it is an entity of the RPR FOM. */
bool identifier_of(Traffic *traffic, Own *own, OrrDisId *id);

bool own_send_notice(Traffic *traffic, const Host *host, const Notice *notice, Reader *reader,
                     OrrTime time, OrrError *error);
bool own_provide(Traffic *traffic, const Host *host, const OrrHlaCallback *request,
                 OrrError *error);
void own_free(Own *own);

/* Turns the shooter's turret the way in which its munition sets out. */
bool show_aim(Traffic *traffic, const Host *host, const ShotNotice *shot, OrrTime tick,
              OrrError *error);
bool show_frozen(Traffic *traffic, const Host *host, OrrError *error);

/* incoming.c. The first fails only for want of memory. */
bool foreign_discover(Traffic *traffic, const OrrHlaCallback *callback);
bool foreign_give_notice(Traffic *traffic, const Host *host, const OrrHlaCallback *callback,
                         OrrError *error);

/* shots.c */
bool shots_send(Traffic *traffic, const Host *host, const Notice *head, Reader *reader,
                OrrTime tick, OrrError *error);
bool shots_receive(Traffic *traffic, const Host *host, const RprHandles *handles,
                   const OrrHlaCallback *callback, OrrError *error);

/* emitters.c */
bool emitters_take_notice(Traffic *traffic, const Host *host, const Notice *head, Reader *reader,
                          OrrTime tick, OrrError *error);
bool emitters_send(Traffic *traffic, const Host *host, Own *own, OrrTime tick, bool timed,
                   OrrError *error);
bool emitters_remove(Traffic *traffic, const Host *host, Own *own, OrrTime tick, OrrError *error);

/* orders.c */
bool orders_receive(Traffic *traffic, const Host *host, const RprHandles *handles,
                    const OrrHlaCallback *callback, OrrError *error);
void orders_obey(Traffic *traffic, const Host *host);

#endif
