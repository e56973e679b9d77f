/* Object proxies: how entities see each other. An entity publishes one object, of a class that the
 * scenario declares. A subscriber holds a proxy of it, a read-only copy in its own arena.
 *
 *     .companion = &orr_proxies_type,
 *
 *     in `prepare`:  self->link = orr_sibling_of_type(setup, &orr_proxies_type);
 *                    self->nearby = (OrrSubscription){ships, 50e3, ORR_PROXY_HANDLER(discover)};
 *                    return orr_prepare_subscription(setup, &self->nearby);
 *     in `start`:    orr_subscribe(sim, orr_link_component(sim, &self->link), &self->nearby, self);
 *
 * With d for the scenario's `proxy_delay`: a change, or the end of publishing, reaches a proxy
 * after exactly d. From 3 d after both publishing and subscribing, a subscriber has the proxy
 * whenever that would put the object within its range. Both come before the tick's other events. */
#ifndef ORRERY_PROXY_H
#define ORRERY_PROXY_H

#include <orrery/geo.h>
#include <orrery/setup.h>

/* Classes. They belong to the model. */

typedef enum OrrAttributeKind {
    ORR_ATTRIBUTE_LOGICAL,
    ORR_ATTRIBUTE_INTEGER,
    ORR_ATTRIBUTE_NUMBER,
    ORR_ATTRIBUTE_TEXT,
    ORR_ATTRIBUTE_POSITION,
    ORR_ATTRIBUTE_LIST,
    ORR_ATTRIBUTE_DYNAMIC_NUMBER,
    ORR_ATTRIBUTE_MOTION,
} OrrAttributeKind;

typedef struct OrrClass OrrClass;

typedef struct OrrClassAttribute {
    const char *name;
    OrrAttributeKind kind;
    const char *unit;           /* NULL for a plain number */
    const OrrClass *item_class; /* of a list */
    const OrrClass *owner;      /* the class that declares it */
    const struct OrrClassAttribute *next;
    uint32_t number; /* unique in the model */
} OrrClassAttribute;

struct OrrClass {
    const char *name;
    const OrrClass *parent;              /* NULL for ORR_ROOT_CLASS */
    const OrrClassAttribute *attributes; /* the first of its own; it has its parent's too */
    uint32_t number; /* its descendants have the numbers that follow, up to `last` */
    uint32_t last;
};

/* Every class descends from it. Its attribute `motion` is where an object is. */
#define ORR_ROOT_CLASS "ENTITY"

static inline bool orr_is_a(const OrrClass *candidate, const OrrClass *ancestor) {
    return candidate->number >= ancestor->number && candidate->number <= ancestor->last;
}

/* The class with that number, which lies between the ancestor's `number` and `last`. */
ORR_API const OrrClass *orr_descendant(const OrrClass *ancestor, uint32_t number);

/* Its own or an inherited one; NULL if it has none of that name. */
ORR_API const OrrClassAttribute *orr_find_attribute(const OrrClass *owner, const char *name);

/* Functions of time, which is in seconds */

/* Segments in the order of time, each of which begins where the one before has got to. */
typedef struct OrrMotion {
    size_t count;
    const OrrSegment *segments;
} OrrMotion;

/* The last one that has begun, or else the first. The motion must have one. */
static inline const OrrSegment *orr_segment_in_force(OrrMotion motion, double time) {
    const OrrSegment *segment = motion.segments + motion.count - 1;
    while (segment > motion.segments && segment->start > time) segment--;
    return segment;
}

static inline OrrKinematics orr_motion_at(OrrMotion motion, double time) {
    return orr_segment_at(orr_segment_in_force(motion, time), time);
}

/* What a motion stays within from a time on, until its segment changes. */
typedef struct OrrMotionBounds {
    double until; /* may be INFINITY */
    double speed;
    double acceleration;
} OrrMotionBounds;

ORR_API OrrMotionBounds orr_motion_bounds(OrrMotion motion, double time);

/* A dynamic number is a chain of these. Each holds from its start to that of the next, and the
 * first value also before. */
typedef struct OrrPiece {
    double start;
    double value;
    double rate;
    double acceleration;
} OrrPiece;

/* Objects: the values of a class's attributes. One that was never set reads as false, 0, "" or
 * empty. What the readers return is valid until the object changes. */

typedef struct OrrObject {
    const OrrClass *object_class;
    unsigned char *bytes; /* in the arena; NULL at first */
    size_t size;
} OrrObject;

/* An attribute of another class or kind is a model error. A dynamic number is read as a number,
 * for the present time. */
ORR_API bool orr_get_logical(OrrContext *sim, const OrrObject *object,
                             const OrrClassAttribute *which);
ORR_API int64_t orr_get_integer(OrrContext *sim, const OrrObject *object,
                                const OrrClassAttribute *which);
ORR_API double orr_get_number(OrrContext *sim, const OrrObject *object,
                              const OrrClassAttribute *which);
ORR_API const char *orr_get_text(OrrContext *sim, const OrrObject *object,
                                 const OrrClassAttribute *which);
ORR_API OrrVector orr_get_position(OrrContext *sim, const OrrObject *object,
                                   const OrrClassAttribute *which);
ORR_API OrrMotion orr_get_motion(OrrContext *sim, const OrrObject *object,
                                 const OrrClassAttribute *which);

/* The pieces of a dynamic number, and how many they are. */
ORR_API const OrrPiece *orr_get_pieces(OrrContext *sim, const OrrObject *object,
                                       const OrrClassAttribute *which, size_t *count);

/* Steps through a list, from an `item` of zeros; false after the last. Only read the item. */
ORR_API bool orr_next_item(OrrContext *sim, const OrrObject *object, const OrrClassAttribute *which,
                           OrrObject *item);

/* In a `reflect` handler: whether this is one of the attributes that have just changed. */
ORR_API bool orr_has_changed(const OrrObject *object, const OrrClassAttribute *which);

/* These copy the value, which must not lie in the same object. An equal one is no change. */
ORR_API void orr_put_logical(OrrContext *sim, OrrObject *object, const OrrClassAttribute *which,
                             bool value);
ORR_API void orr_put_integer(OrrContext *sim, OrrObject *object, const OrrClassAttribute *which,
                             int64_t value);
ORR_API void orr_put_number(OrrContext *sim, OrrObject *object, const OrrClassAttribute *which,
                            double value);
ORR_API void orr_put_text(OrrContext *sim, OrrObject *object, const OrrClassAttribute *which,
                          const char *value);
ORR_API void orr_put_position(OrrContext *sim, OrrObject *object, const OrrClassAttribute *which,
                              OrrVector value);
ORR_API void orr_put_pieces(OrrContext *sim, OrrObject *object, const OrrClassAttribute *which,
                            const OrrPiece *pieces, size_t count);
ORR_API void orr_put_motion(OrrContext *sim, OrrObject *object, const OrrClassAttribute *which,
                            OrrMotion value);

/* An item starts as (OrrObject){which->item_class}; orr_free its bytes once it is appended. */
ORR_API void orr_append_item(OrrContext *sim, OrrObject *object, const OrrClassAttribute *which,
                             const OrrObject *item);
ORR_API void orr_remove_item(OrrContext *sim, OrrObject *object, const OrrClassAttribute *which,
                             size_t index);
ORR_API void orr_clear_items(OrrContext *sim, OrrObject *object, const OrrClassAttribute *which);

/* Ids. That of an entity's object is the entity's number. */

#define ORR_OUTSIDE_KEYS ((UINT64_C(1) << 48) - 1)

/* For an object that is no entity, from up to three small letters and a key of 48 bits. Its name is
 * like "ais:17", or with a key above 32 bits like "dis:1:2:3", in groups of 16. */
ORR_API uint64_t orr_outside_id(const char *prefix, uint64_t key);

static inline bool orr_is_outside(uint64_t id) { return id >> 63; }

ORR_API const char *orr_object_name(const OrrContext *sim, uint64_t id, char *buffer, size_t size);

/* Subscriptions and proxies */

/* The library's record of something that it finds by a number. */
typedef struct OrrIndexed {
    uint64_t key;
    struct OrrIndexed *same_bucket;
    struct OrrIndexed *previous;
    struct OrrIndexed *next;
} OrrIndexed;

/* It keeps its address from `discover` until `remove` returns. */
typedef struct OrrProxy {
    OrrIndexed indexed;
    OrrObject object;
    OrrMotion motion; /* its attribute of that name */
    OrrPort owner;    /* as given to orr_publish */
    void *user;       /* the subscriber's */
} OrrProxy;

static inline uint64_t orr_proxy_id(const OrrProxy *proxy) { return proxy->indexed.key; }

typedef void OrrProxyHandler(OrrContext *sim, void *self, OrrProxy *proxy);

#define ORR_PROXY_HANDLER(function) ORR_AS(OrrProxyHandler, function)

/* It lies in the subscribing component's struct. Its handlers may be NULL, run as that component,
 * and must not call orr_unsubscribe. An entity has no proxy of its own object. */
typedef struct OrrSubscription {
    const OrrClass *object_class; /* and its descendants */
    double range;                 /* in a straight line from this entity; INFINITY for anywhere */
    OrrProxyHandler *discover;
    OrrProxyHandler *reflect;
    OrrProxyHandler *remove;

    struct OrrStake *stake; /* the library's */
} OrrSubscription;

/* In the order of their discovery, from NULL to NULL. */
ORR_API OrrProxy *orr_next_proxy(const OrrSubscription *subscription, const OrrProxy *previous);

/* The proxy of the object with this id, or NULL. */
ORR_API OrrProxy *orr_find_proxy(const OrrSubscription *subscription, uint64_t id);

/* The entity's dealer in objects and proxies: the companion of every type that uses this header. */
ORR_API const OrrComponentType orr_proxies_type;

typedef struct OrrProxies OrrProxies;

/* For `prepare`. Each gives NULL or false once it has refused the model. The grids are sized from
 * what is declared here. */

ORR_API const OrrClass *orr_find_class(OrrSetup *setup, OrrSpot spot, const char *name);

/* Like orr_find_attribute, but a name that the class lacks refuses the model. */
ORR_API const OrrClassAttribute *orr_require_attribute(OrrSetup *setup, OrrSpot spot,
                                                       const OrrClass *owner, const char *name);

/* Adds to `owner` an attribute that a type needs, unless the class has the same one already. */
ORR_API const OrrClassAttribute *orr_add_attribute(OrrSetup *setup, const OrrClass *owner,
                                                   const OrrClassAttribute *wanted);

ORR_API bool orr_prepare_object(OrrSetup *setup, const OrrClass *object_class);
ORR_API bool orr_prepare_motion(OrrSetup *setup, double greatest_speed);
ORR_API bool orr_prepare_subscription(OrrSetup *setup, const OrrSubscription *subscription);

/* Whether a component of the entity has called orr_prepare_motion. */
ORR_API bool orr_has_motion(OrrSetup *setup);

ORR_API OrrTime orr_proxy_delay(OrrSetup *setup);

/* For handlers. What changes in one tick goes out together, once the tick has settled. An
 * entity that is removed stops publishing and subscribing by itself. */

/* The entity's own object, to be read, or to be changed during this call of the handler. */
ORR_API const OrrObject *orr_own_object(const OrrProxies *proxies);
ORR_API OrrObject *orr_edit_object(OrrContext *sim, OrrProxies *proxies);

/* Its attribute `motion`, from which ranges are measured even if the entity publishes nothing. A
 * new motion that begins elsewhere than the old one has got to may be discovered 3 d late. */
ORR_API OrrMotion orr_own_motion(OrrContext *sim, const OrrProxies *proxies);
ORR_API void orr_move(OrrContext *sim, OrrProxies *proxies, OrrMotion motion);

/* `owner` is a port of this entity at which subscribers may reach it, or has a handler of 0. */
ORR_API void orr_publish(OrrContext *sim, OrrProxies *proxies, OrrPort owner);
ORR_API void orr_unpublish(OrrContext *sim, OrrProxies *proxies);

/* `self` is given to the handlers. Unsubscribing removes the proxies at once. */
ORR_API void orr_subscribe(OrrContext *sim, OrrProxies *proxies, OrrSubscription *subscription,
                           void *self);
ORR_API void orr_unsubscribe(OrrContext *sim, OrrProxies *proxies, OrrSubscription *subscription);

/* Guests are objects that an entity publishes besides its own; outside.h is built on them. Each has
 * a dealer of its own, for the functions above that edit, move and publish. */
ORR_API bool orr_prepare_guests(OrrSetup *setup);
ORR_API OrrProxies *orr_add_guest(OrrContext *sim, OrrProxies *host, const OrrClass *object_class,
                                  uint64_t id, void *user);
ORR_API void orr_remove_guest(OrrContext *sim, OrrProxies *body);

/* The `user` of the guest with this id, or NULL. */
ORR_API void *orr_find_guest(const OrrProxies *host, uint64_t id);

#endif
