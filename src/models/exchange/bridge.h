/* The service `hla`: the model's side of the objects that it shares with a federation. It emits
 * notices (see notice.h) of its own objects, and is given those of others. It knows nothing of the
 * federation's FOM, so a replay needs none. */
#ifndef MODELS_EXCHANGE_BRIDGE_H
#define MODELS_EXCHANGE_BRIDGE_H

#include "models/exchange/notice.h"

#include <orrery/exchange.h>
#include <orrery/outfit.h>
#include <orrery/shots.h>

#define BRIDGE_COMPONENT "hla.hla"
#define BRIDGE_EVENT "notice"
#define BRIDGE_CHANNEL "hla"
#define HERALD_CHANNEL "hla.platform"
#define BRIDGE_PREFIX "hla"

typedef ORR_MAP_OF(const char *) Texts;

typedef enum Sharing { SHARE_BOTH, SHARE_PUBLISH, SHARE_SUBSCRIBE, SHARE_NONE } Sharing;

/* Where an attribute lies in another FOM. */
typedef struct WrittenBinding {
    const char *path;
    Texts values;
} WrittenBinding;

/* An entry of `objects`, which holds for a class's descendants too. */
typedef struct WrittenShare {
    OrrOutfit outfit;
    Sharing share;
    const char *as;
    ORR_MAP_OF(WrittenBinding) attributes;
    Texts constants;
    Texts defaults;
    const char *name;
    OrrTime every;
} WrittenShare;

typedef struct Default {
    const OrrClassAttribute *attribute;
    const char *text;
    double number;
} Default;

/* How one class of the model is shared. */
typedef struct SharedClass {
    const OrrClass *object_class;
    const WrittenShare *written; /* NULL if it is not */
    const OrrClass *named;       /* the class of that entry */
    OrrPlace place;              /* of that entry, for the errors that only the FOM can show */
    bool publishes;
    bool subscribes;
    size_t attribute_count; /* of those that cross */
    const OrrClassAttribute **attributes;
    const Default *defaults;
    const OrrClassAttribute *name; /* that takes the names of others' objects, or NULL */
} SharedClass;

typedef struct BridgeSettings {
    ORR_MAP_OF(WrittenShare) objects;
    OrrTime lookahead;
    double tolerance;
    int64_t limit;
    OrrLethalities detonations;
} BridgeSettings;

typedef struct Bridge {
    BridgeSettings hla;
    size_t class_count;
    SharedClass *classes; /* by their numbers */
    OrrLink outside_link;
    OrrLink proxies_link;
    bool is_mapped;  /* some class is one of another FOM */
    bool is_exposed; /* others can see our objects in their own FOM, and so shoot at them */

    OrrOutside *outside;
    OrrImpacts impacts;
    unsigned char *notice; /* that is being written */
    size_t notice_size;
    size_t notice_capacity;
    OrrCounter sent;
    OrrCounter received;
    OrrCounter rejected;
    OrrCounter fires;
    OrrCounter detonations;
    OrrCounter hits;
} Bridge;

enum { BRIDGE_NOTICE, BRIDGE_REFRESH };

/* Whether no class above it is published, so that it needs a subscription of its own. */
bool heads_a_subscription(const Bridge *bridge, const SharedClass *shared);

/* The items of a list cross with these: not a list's, and none of those that every class has. */
static inline bool crosses_in_items(const OrrClassAttribute *attribute) {
    return attribute->owner->parent && attribute->kind < ORR_ATTRIBUTE_LIST;
}

/* Steps through a class's attributes, the inherited ones first, from NULL to NULL. */
const OrrClassAttribute *next_attribute(const OrrClass *owner, const OrrClassAttribute *previous);

void bridge_start(OrrContext *sim, Bridge *bridge);
void bridge_refresh(OrrContext *sim, Bridge *bridge, OrrProxy *const *proxy);
void bridge_take_notice(OrrContext *sim, Bridge *bridge, const void *bytes);

#endif
