/* A publisher that is told what to change, and a subscriber that prints all that it learns. Neither
 * knows anything of platforms. */
#include <orrery/orrery.h>
#include <orrery/proxy.h>

/* Both lie on the equator, `at` from longitude 0, and move along a line to the east. */
typedef struct Dealer {
    const char *class_name;
    double at;
    double range;
    OrrLink link;
    const OrrClass *object_class;
    OrrProxies *proxies;
    OrrSubscription subscription;
} Dealer;

typedef struct Order {
    const char *attribute;
    double value;
    const char *text;
} Order;

static void go(OrrContext *sim, Dealer *dealer, const Order *order) {
    double now = orr_to_seconds(sim, orr_now(sim));
    OrrMotion old = orr_own_motion(sim, dealer->proxies);
    OrrVector from = {ORR_EQUATORIAL_RADIUS, dealer->at};
    if (old.count) from = orr_motion_at(old, now).position;
    OrrSegment segment = orr_straight_segment(from, (OrrVector){0, order->value}, now, INFINITY);
    orr_move(sim, dealer->proxies, (OrrMotion){1, &segment});
}

static void append(OrrContext *sim, OrrObject *object, const OrrClassAttribute *list,
                   const char *text) {
    OrrObject item = {list->item_class};
    orr_put_text(sim, &item, orr_find_attribute(list->item_class, "label"), text);
    orr_append_item(sim, object, list, &item);
    orr_free(sim, item.bytes);
}

static void set(OrrContext *sim, Dealer *dealer, const Order *order) {
    OrrObject *object = orr_edit_object(sim, dealer->proxies);
    const OrrClassAttribute *which = orr_find_attribute(dealer->object_class, order->attribute);
    double now = orr_to_seconds(sim, orr_now(sim));
    OrrPiece pieces[] = {{now, 0, order->value, 2}, {now + 10, -1}};
    switch (which ? which->kind : ORR_ATTRIBUTE_NUMBER) {
    case ORR_ATTRIBUTE_LOGICAL:
        orr_put_logical(sim, object, which, order->value != 0);
        break;
    case ORR_ATTRIBUTE_INTEGER:
        orr_put_integer(sim, object, which, (int64_t)order->value);
        break;
    case ORR_ATTRIBUTE_TEXT:
        orr_put_text(sim, object, which, order->text);
        break;
    case ORR_ATTRIBUTE_POSITION:
        orr_put_position(sim, object, which, (OrrVector){1, 2, order->value});
        break;
    case ORR_ATTRIBUTE_DYNAMIC_NUMBER:
        orr_put_pieces(sim, object, which, pieces, 2);
        break;
    case ORR_ATTRIBUTE_LIST:
        if (order->text) append(sim, object, which, order->text);
        if (!order->text) orr_remove_item(sim, object, which, (size_t)order->value);
        break;
    default:
        orr_put_number(sim, object, which, order->value);
    }
}

static void show_value(OrrContext *sim, const OrrObject *object, const OrrClassAttribute *which) {
    const char *name = which->name;
    switch (which->kind) {
    case ORR_ATTRIBUTE_LOGICAL:
        orr_print(sim, "%s=%d", name, orr_get_logical(sim, object, which));
        break;
    case ORR_ATTRIBUTE_INTEGER:
        orr_print(sim, "%s=%ld", name, (long)orr_get_integer(sim, object, which));
        break;
    case ORR_ATTRIBUTE_TEXT:
        orr_print(sim, "%s=%s", name, orr_get_text(sim, object, which));
        break;
    case ORR_ATTRIBUTE_POSITION:
        orr_print(sim, "%s=%.0f", name, orr_get_position(sim, object, which).z);
        break;
    case ORR_ATTRIBUTE_LIST:
        orr_print(sim, "%s:", name);
        for (OrrObject item = {0}; orr_next_item(sim, object, which, &item);)
            show_value(sim, &item, item.object_class->attributes);
        break;
    case ORR_ATTRIBUTE_MOTION:
        orr_print(sim, "%s", name);
        break;
    default:
        orr_print(sim, "%s=%g", name, orr_get_number(sim, object, which));
    }
}

static void announce(OrrContext *sim, const char *what, const OrrProxy *proxy) {
    char name[64];
    orr_print(sim, "%g%s%s", orr_to_seconds(sim, orr_now(sim)), what,
              orr_entity_name(sim, proxy->owner.entity, name, sizeof name));
}

static void discover(OrrContext *sim, void *self, OrrProxy *proxy) {
    (void)self;
    announce(sim, "+", proxy);
}

static void reflect(OrrContext *sim, void *self, OrrProxy *proxy) {
    (void)self;
    announce(sim, "~", proxy);
    for (const OrrClass *owner = proxy->object.object_class; owner; owner = owner->parent) {
        for (const OrrClassAttribute *own = owner->attributes; own; own = own->next)
            if (orr_has_changed(&proxy->object, own)) show_value(sim, &proxy->object, own);
    }
}

static void lose(OrrContext *sim, void *self, OrrProxy *proxy) {
    (void)self;
    announce(sim, "-", proxy);
}

static void show(OrrContext *sim, const Dealer *dealer, const Order *order) {
    for (const OrrProxy *proxy = NULL; (proxy = orr_next_proxy(&dealer->subscription, proxy));) {
        const OrrObject *object = &proxy->object;
        show_value(sim, object, orr_find_attribute(object->object_class, order->attribute));
    }
}

static void begin(OrrContext *sim, Dealer *dealer, const void *nothing) {
    (void)nothing;
    if (dealer->subscription.object_class) {
        orr_subscribe(sim, dealer->proxies, &dealer->subscription, dealer);
    } else {
        orr_publish(sim, dealer->proxies, (OrrPort){0});
    }
}

static void end(OrrContext *sim, Dealer *dealer, const void *nothing) {
    (void)nothing;
    if (dealer->subscription.object_class) {
        orr_unsubscribe(sim, dealer->proxies, &dealer->subscription);
    } else {
        orr_unpublish(sim, dealer->proxies);
    }
}

static void leave(OrrContext *sim, const Dealer *dealer, const void *nothing) {
    (void)dealer;
    (void)nothing;
    orr_remove(sim);
}

static void start(OrrContext *sim, Dealer *dealer) {
    dealer->proxies = orr_link_component(sim, &dealer->link);
    if (isfinite(dealer->at)) go(sim, dealer, &(Order){0});
    begin(sim, dealer, NULL);
}

static bool prepare(OrrSetup *setup, Dealer *dealer) {
    dealer->link = orr_sibling_of_type(setup, &orr_proxies_type);
    dealer->object_class = orr_find_class(setup, ORR_AT(dealer->class_name), dealer->class_name);
    if (!orr_is_given(setup, "at")) dealer->at = NAN;
    return orr_prepare_motion(setup, 100);
}

static bool prepare_seller(OrrSetup *setup, Dealer *dealer) {
    return prepare(setup, dealer) && orr_prepare_object(setup, dealer->object_class);
}

static bool prepare_buyer(OrrSetup *setup, Dealer *dealer) {
    if (!prepare(setup, dealer)) return false;
    double range = orr_is_given(setup, "range") ? dealer->range : INFINITY;
    dealer->subscription = (OrrSubscription){dealer->object_class, range, discover, reflect, lose};
    return orr_prepare_subscription(setup, &dealer->subscription);
}

static const OrrField order_fields[] = {
    {ORR_FIELD(Order, attribute)}, {ORR_FIELD(Order, value)}, {ORR_FIELD(Order, text)}, {0}};

static const OrrField fields[] = {{"class", ORR_FIELD_TEXT, offsetof(Dealer, class_name)},
                                  {ORR_FIELD(Dealer, at), .unit = "m"},
                                  {ORR_FIELD(Dealer, range), .unit = "m"},
                                  {0}};

static const OrrEventType events[] = {{ORR_COMMAND(go, Order, order_fields)},
                                      {ORR_COMMAND(set, Order, order_fields)},
                                      {ORR_COMMAND(show, Order, order_fields)},
                                      {ORR_BARE_COMMAND(begin)},
                                      {ORR_BARE_COMMAND(end)},
                                      {ORR_BARE_COMMAND(leave)},
                                      {0}};

#define DEALER                                                                                     \
    .size = sizeof(Dealer), .fields = fields, .events = events, .removes = true,                   \
    .companion = &orr_proxies_type, .lookahead = orr_sends_nothing, .start = ORR_START(start)

static const OrrComponentType seller = {"seller", DEALER, .prepare = ORR_PREPARE(prepare_seller)};
static const OrrComponentType buyer = {"buyer", DEALER, .prepare = ORR_PREPARE(prepare_buyer)};

ORR_EXPORT_TYPES(&seller, &buyer);
