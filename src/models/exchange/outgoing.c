/* Notices of the model's own objects. Each holds for a lookahead from now, when others get it. */
#include "models/exchange/bridge.h"

#include <orrery/effect.h>

#include <math.h>

enum { NAME_SIZE = 256 };

/* The bytes are zeroed, and last until the next are added. */
static unsigned char *extend(OrrContext *sim, Bridge *bridge, size_t size) {
    if (bridge->notice_size + size > bridge->notice_capacity) {
        bridge->notice_capacity = 2 * (bridge->notice_size + size);
        bridge->notice = orr_reallocate(sim, bridge->notice, bridge->notice_capacity);
    }
    bridge->notice_size += size;
    return memset(bridge->notice + bridge->notice_size - size, 0, size);
}

/* One value as it is written. Padding counts from its start. */
typedef struct Writing {
    OrrContext *sim;
    Bridge *bridge;
    size_t start;
    double time;
    double due; /* when others' reckoning of what was written may be off */
} Writing;

static unsigned char *aligned(const Writing *writing, size_t size, size_t boundary) {
    size_t padding = (writing->start - writing->bridge->notice_size) & (boundary - 1);
    return extend(writing->sim, writing->bridge, padding + size) + padding;
}

static void write_text(const Writing *writing, const char *text) {
    size_t most = 4 + 2 * strlen(text);
    size_t size = orr_encode_text(text, aligned(writing, most, 4), most).size;
    writing->bridge->notice_size -= most - size;
}

static void write_trend(Writing *writing, const OrrPiece *pieces, size_t count) {
    unsigned char *at = aligned(writing, TREND_NUMBERS * sizeof(double), 8);
    if (!count) return;
    const OrrPiece *piece = pieces + count - 1;
    while (piece > pieces && piece->start > writing->time) piece--;
    double elapsed = writing->time - piece->start;
    if (elapsed < 0) {
        store_double(at, piece->value);
        writing->due = fmin(writing->due, piece->start);
        return;
    }
    at = store_double(at,
                      piece->value + elapsed * (piece->rate + elapsed * piece->acceleration / 2));
    store_double(store_double(at, piece->rate + elapsed * piece->acceleration),
                 piece->acceleration);
    if (piece < pieces + count - 1) writing->due = fmin(writing->due, piece[1].start);
}

/* Others go straight on, so they are off by at most half the acceleration times the time squared.
 */
static void write_motion(Writing *writing, OrrMotion motion) {
    OrrKinematics state = orr_motion_at(motion, writing->time);
    unsigned char *at = aligned(writing, MOTION_NUMBERS * sizeof(double), 8);
    store_vector(store_vector(at, state.position), state.velocity);
    OrrMotionBounds bounds = orr_motion_bounds(motion, writing->time);
    writing->due = fmin(writing->due, bounds.until);
    if (bounds.acceleration > 0)
        writing->due = fmin(writing->due, writing->time + sqrt(2 * writing->bridge->hla.tolerance /
                                                               bounds.acceleration));
}

static void write_value(Writing *writing, const OrrObject *object, const OrrClassAttribute *which);

/* Each item begins with a number of 8 bytes, its position in the list, which fixes its boundary. */
static void write_list(Writing *writing, const OrrObject *object, const OrrClassAttribute *which) {
    uint64_t count = 0;
    aligned(writing, 4, 4);
    for (OrrObject item = {0}; orr_next_item(writing->sim, object, which, &item); count++) {
        store_integer(aligned(writing, 8, 8), count, 8);
        for (const OrrClassAttribute *each = NULL;
             (each = next_attribute(which->item_class, each));)
            if (crosses_in_items(each)) write_value(writing, &item, each);
    }
    store_integer(writing->bridge->notice + writing->start, count, 4);
}

static void write_value(Writing *writing, const OrrObject *object, const OrrClassAttribute *which) {
    OrrContext *sim = writing->sim;
    size_t count = 0;
    switch (which->kind) {
    case ORR_ATTRIBUTE_LOGICAL:
        store_integer(aligned(writing, 4, 4), orr_get_logical(sim, object, which), 4);
        break;
    case ORR_ATTRIBUTE_INTEGER:
        store_integer(aligned(writing, 8, 8), (uint64_t)orr_get_integer(sim, object, which), 8);
        break;
    case ORR_ATTRIBUTE_NUMBER:
        store_double(aligned(writing, 8, 8), orr_get_number(sim, object, which));
        break;
    case ORR_ATTRIBUTE_TEXT:
        write_text(writing, orr_get_text(sim, object, which));
        break;
    case ORR_ATTRIBUTE_POSITION:
        store_vector(aligned(writing, sizeof(OrrVector), 8), orr_get_position(sim, object, which));
        break;
    case ORR_ATTRIBUTE_LIST:
        write_list(writing, object, which);
        break;
    case ORR_ATTRIBUTE_DYNAMIC_NUMBER: {
        const OrrPiece *pieces = orr_get_pieces(sim, object, which, &count);
        write_trend(writing, pieces, count);
        break;
    }
    case ORR_ATTRIBUTE_MOTION:
        write_motion(writing, orr_get_motion(sim, object, which));
        break;
    }
}

static void write_attribute(Writing *writing, const OrrObject *object,
                            const OrrClassAttribute *which) {
    Bridge *bridge = writing->bridge;
    size_t length = strlen(which->name);
    memcpy(extend(writing->sim, bridge, length + 1 + 4), which->name, length);
    writing->start = bridge->notice_size;
    write_value(writing, object, which);
    store_integer(bridge->notice + writing->start - 4, bridge->notice_size - writing->start, 4);
}

static void begin_notice(OrrContext *sim, Bridge *bridge, const OrrProxy *proxy, uint64_t kind,
                         bool is_first) {
    char name[NAME_SIZE];
    uint64_t id = orr_proxy_id(proxy);
    Notice head = {kind, id, proxy->object.object_class->name,
                   is_first ? orr_object_name(sim, id, name, sizeof name) : ""};
    bridge->notice_size = 0;
    notice_store_head(extend(sim, bridge, notice_head_size(&head)), &head);
}

static void emit_notice(OrrContext *sim, Bridge *bridge) {
    orr_emit(sim, BRIDGE_CHANNEL, bridge->notice, bridge->notice_size);
    orr_count(sim, &bridge->sent, 1);
}

typedef enum Occasion { FIRST, CHANGE, REFRESH } Occasion;

static bool is_dynamic(const OrrClassAttribute *which) {
    return which->kind >= ORR_ATTRIBUTE_DYNAMIC_NUMBER;
}

static void plan_refresh(OrrContext *sim, OrrProxy *proxy, OrrTime every, double seconds) {
    OrrHandle *refresh = proxy->user;
    double ticks = fmax(ceil(seconds * sim->ticks_per_second), 1);
    if (every) ticks = fmin(ticks, (double)every);
    orr_cancel(sim, *refresh);
    if (ticks < (double)(ORR_NEVER - orr_now(sim)) / 2)
        *refresh =
            orr_schedule(sim, orr_port(sim, BRIDGE_REFRESH), (OrrTime)ticks, &proxy, sizeof proxy);
}

/* The dynamic attributes go together, so that one timer serves them all. */
static void tell(OrrContext *sim, Bridge *bridge, OrrProxy *proxy, Occasion occasion) {
    const OrrObject *object = &proxy->object;
    const SharedClass *shared = &bridge->classes[object->object_class->number];
    bool moves = occasion != CHANGE;
    for (size_t i = 0; !moves && i < shared->attribute_count; i++)
        moves = is_dynamic(shared->attributes[i]) && orr_has_changed(object, shared->attributes[i]);
    begin_notice(sim, bridge, proxy, NOTICE_UPDATE, occasion == FIRST);
    size_t bare = bridge->notice_size;
    double time = orr_to_seconds(sim, orr_now(sim)) + orr_to_seconds(sim, bridge->hla.lookahead);
    Writing writing = {sim, bridge, .time = time, .due = INFINITY};
    for (size_t i = 0; i < shared->attribute_count; i++) {
        const OrrClassAttribute *which = shared->attributes[i];
        bool is_news = occasion == FIRST || (occasion == CHANGE && orr_has_changed(object, which));
        bool is_nowhere =
            which->kind == ORR_ATTRIBUTE_MOTION && !orr_get_motion(sim, object, which).count;
        if ((is_dynamic(which) ? moves : is_news) && !is_nowhere)
            write_attribute(&writing, object, which);
    }
    if (occasion == FIRST || bridge->notice_size > bare) emit_notice(sim, bridge);
    if (moves) plan_refresh(sim, proxy, shared->written->every, writing.due - time);
}

/* Those of other links stay with them, or a gateway would bring them back. */
static void discover(OrrContext *sim, Bridge *bridge, OrrProxy *proxy) {
    if (!bridge->classes[proxy->object.object_class->number].publishes ||
        orr_is_outside(orr_proxy_id(proxy)))
        return;
    proxy->user = orr_allocate(sim, sizeof(OrrHandle));
    tell(sim, bridge, proxy, FIRST);
}

static void reflect(OrrContext *sim, Bridge *bridge, OrrProxy *proxy) {
    if (proxy->user) tell(sim, bridge, proxy, CHANGE);
}

static void remove_proxy(OrrContext *sim, Bridge *bridge, OrrProxy *proxy) {
    if (!proxy->user) return;
    orr_cancel(sim, *(OrrHandle *)proxy->user);
    orr_free(sim, proxy->user);
    begin_notice(sim, bridge, proxy, NOTICE_REMOVAL, false);
    emit_notice(sim, bridge);
}

void bridge_refresh(OrrContext *sim, Bridge *bridge, OrrProxy *const *proxy) {
    tell(sim, bridge, *proxy, REFRESH);
}

void bridge_start(OrrContext *sim, Bridge *bridge) {
    bridge->outside = orr_outside(sim, &bridge->outside_link, bridge);
    if (bridge->is_exposed)
        orr_start_impacts(sim, &bridge->impacts, bridge->outside, &bridge->proxies_link);
    for (size_t i = 0; i < bridge->class_count; i++) {
        if (!heads_a_subscription(bridge, &bridge->classes[i])) continue;
        OrrSubscription *subscription = orr_allocate(sim, sizeof *subscription);
        *subscription = (OrrSubscription){bridge->classes[i].object_class, INFINITY,
                                          ORR_PROXY_HANDLER(discover), ORR_PROXY_HANDLER(reflect),
                                          ORR_PROXY_HANDLER(remove_proxy)};
        orr_subscribe(sim, orr_link_component(sim, &bridge->proxies_link), subscription, bridge);
    }
}
