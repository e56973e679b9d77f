/* The objects that a gateway knows on either side, with the last values of their attributes as RPR
 * encodes them, and the names by which events refer to them. */
#ifndef LINK_GATEWAY_OBJECTS_H
#define LINK_GATEWAY_OBJECTS_H

#include "base/numbered.h"
#include "hla/wire/protobuf.h"
#include "link/gateway/mapping.h"

#include <orrery/hla.h>

/* Which object it is in DIS: an entity, or one of an entity's systems. */
typedef struct RprKey {
    OrrDisId id;
    uint16_t number; /* of a beam: its emitter's in the high byte */
    RprKind kind;
} RprKey;

static inline uint64_t rpr_key_bits(RprKey key) {
    return (uint64_t)key.id.site << 48 | (uint64_t)key.id.application << 32 |
           (uint64_t)key.id.entity << 16 | key.number;
}

static inline bool rpr_is_nobody(OrrDisId id) { return !(id.site | id.application | id.entity); }

/* By the index of the field in its class's layout. */
typedef struct RprValues {
    uint64_t present;
    Span items[RPR_MOST_FIELDS];
} RprValues;

#define EACH_FIELD(index, set)                                                                     \
    for (uint64_t left_ = (set), index = 0;                                                        \
         left_ && (index = (uint64_t)__builtin_ctzll(left_), true); left_ &= left_ - 1)

static inline uint64_t field_bit(size_t index) { return UINT64_C(1) << index; }

typedef enum Naming { NAMELESS, NAME_ASKED, NAME_RESERVED } Naming;

typedef struct RprObject {
    RprKey key;
    uint8_t class_id;
    uint8_t field_count;
    bool from_dis;
    bool keyed;  /* its key is known */
    bool listed; /* and it is the one that has that key */
    bool gone;   /* it is freed when it is next due */
    OrrHlaHandle handle;
    uint64_t present;
    uint16_t *values; /* where each ends, and then their bytes */
    uint32_t stamp;   /* the timestamp of its state */
    uint32_t slot;
    double stamped; /* when that came; 0 if it has none */
    double due;
    double wake; /* as its slot has it: no later than `due` */

    /* From DIS. */
    double expiry;
    double retry; /* when its name may next be asked for */
    Naming naming;
    uint64_t source; /* who last sent it */

    /* From the federation. */
    bool echo;    /* a neighbour has brought it from DIS */
    bool asked;   /* for the attributes that had not come */
    bool decoded; /* `state` agrees with the values, but for the motion */
    bool dirty;
    bool beat; /* the last PDU had a timestamp of the gateway's making */
    uint32_t beat_stamp;
    uint64_t stream;
    double placed; /* when an entity's Spatial came */

    OrrDisEntityState state;    /* of an entity, without its parameters */
    struct RprObject *children; /* an entity's systems from DIS, and an emitter's beams */
    struct RprObject *next;
    struct RprObject **link; /* what points to it */
    struct RprObject *parent;
    char name[]; /* empty for one from DIS, whose name follows from its key */
} RprObject;

typedef struct ObjectSlot {
    double wake;
    RprObject *object;
} ObjectSlot;

/* It starts zeroed but for the limit. An object stays in place until a sweep frees it. */
typedef struct RprObjects {
    ARRAY(ObjectSlot) slots;
    Numbered keys[RPR_KIND_COUNT];
    Numbered handles;
    Numbered streams;
    Map names;
    size_t memory;
    size_t memory_limit;
} RprObjects;

/* Those that return a pointer or a truth fail only for want of room. */

/* `name` is empty for one from DIS. */
RprObject *rpr_objects_add(RprObjects *objects, const RprLayout *layout, const char *name);
RprObject *rpr_objects_find(const RprObjects *objects, RprKey key);

/* Makes it the one that has its key, in place of any other. */
bool rpr_objects_list(RprObjects *objects, RprObject *object);
void rpr_objects_unlist(RprObjects *objects, RprObject *object);

/* 0 takes the handle, or the stream, away. */
bool rpr_objects_set_handle(RprObjects *objects, RprObject *object, OrrHlaHandle handle);
bool rpr_objects_set_stream(RprObjects *objects, RprObject *object, uint64_t stream);

void rpr_objects_set_due(RprObjects *objects, RprObject *object, double due);

/* `parent` may be NULL. */
void rpr_object_attach(RprObject *object, RprObject *parent);

static inline Span rpr_object_value(const RprObject *object, size_t index) {
    size_t start = index ? object->values[index - 1] : 0;
    return (Span){(const uint8_t *)(object->values + object->field_count) + start,
                  object->values[index] - start};
}

/* Those of a set that it has. They last until it next stores any. */
void rpr_object_values(const RprObject *object, uint64_t set, RprValues *values);

/* Which of the values are news to it. */
uint64_t rpr_object_news(const RprObject *object, const RprValues *values);
bool rpr_objects_store(RprObjects *objects, RprObject *object, const RprValues *values);

/* Frees those that are due and gone, and has the others that are due visited. */
void rpr_objects_sweep(RprObjects *objects, double now,
                       void (*visit)(void *user, RprObject *object), void *user);
void rpr_objects_free(RprObjects *objects);

/* Names. One from DIS is called "1:2:3" or "1:2:3/transmitter/4", so that its name tells its key
 * even to a gateway that has never seen it, and two gateways cannot both publish it. */

enum { RPR_NAME_SIZE = 256 };

/* Each writes the name with its zero, and returns the place after that. Nobody's name is empty. */
char *rpr_own_name(RprKey key, char *name);
char *rpr_name_of(const RprObjects *objects, RprKey key, char *name);

/* False if the name is not of our making, or not known. */
bool rpr_read_own_name(Span name, RprKey *key);
bool rpr_key_named(const RprObjects *objects, Span name, RprKey *key);

#endif
