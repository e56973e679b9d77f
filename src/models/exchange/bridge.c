/* The scenario's key `hla`: reading and checking it. */
#include "models/exchange/bridge.h"

#include <orrery/text.h>

#include <math.h>

static const WrittenShare whole = {.share = SHARE_BOTH};

const OrrClassAttribute *next_attribute(const OrrClass *owner, const OrrClassAttribute *previous) {
    if (previous && previous->next) return previous->next;
    const OrrClassAttribute *next = NULL;
    for (; owner && (!previous || owner != previous->owner); owner = owner->parent)
        next = owner->attributes ? owner->attributes : next;
    return next;
}

bool heads_a_subscription(const Bridge *bridge, const SharedClass *shared) {
    for (const OrrClass *above = shared->object_class->parent; above; above = above->parent)
        if (bridge->classes[above->number].publishes) return false;
    return shared->publishes;
}

static void share_class(SharedClass *shared, const WrittenShare *written, const OrrClass *named) {
    shared->written = written->share == SHARE_NONE ? NULL : written;
    shared->named = named;
    shared->publishes = written->share <= SHARE_PUBLISH;

    /* What comes as a class of another FOM is taken for one of the class that was named. */
    shared->subscribes = (written->share == SHARE_BOTH || written->share == SHARE_SUBSCRIBE) &&
                         (!written->as || named == shared->object_class);
}

/* An entry holds for a class and its descendants, unless they have a nearer one. */
static void share_family(Bridge *bridge, const WrittenShare *written, const OrrClass *named) {
    for (uint32_t number = named->number; number <= named->last; number++) {
        SharedClass *shared = &bridge->classes[number];
        if (!shared->named || orr_is_a(named, shared->named)) share_class(shared, written, named);
    }
}

static bool prepare(OrrSetup *setup, Bridge *bridge) {
    BridgeSettings *settings = &bridge->hla;
    const OrrClass *root = orr_find_class(setup, ORR_AT(*settings), ORR_ROOT_CLASS);
    bridge->class_count = root ? root->last + 1 : 0;
    bridge->classes = root ? orr_keep(setup, bridge->class_count * sizeof(SharedClass)) : NULL;
    if (!bridge->classes) return false;
    for (uint32_t i = 0; i < bridge->class_count; i++)
        bridge->classes[i].object_class = orr_descendant(root, i);
    if (!settings->objects.count) share_family(bridge, &whole, root);
    for (size_t i = 0; i < settings->objects.count; i++) {
        const WrittenShare *written = &settings->objects.items[i];
        const OrrClass *named = orr_find_class(setup, ORR_AT(*written), settings->objects.keys[i]);
        if (!named) return false;
        share_family(bridge, written, named);
    }
    if (!orr_is_given_at(setup, ORR_AT(settings->lookahead)))
        settings->lookahead = orr_proxy_delay(setup);
    if (settings->lookahead <= 0)
        return orr_reject_at(setup, ORR_AT(settings->lookahead), "it must be at least one tick");
    for (size_t i = 0; i < bridge->class_count; i++) {
        const SharedClass *shared = &bridge->classes[i];
        bool is_mapped = shared->written && shared->written->as;
        bridge->is_mapped |= is_mapped;
        bridge->is_exposed |= is_mapped && shared->publishes;
        if (heads_a_subscription(bridge, shared) &&
            !orr_prepare_subscription(setup, &(OrrSubscription){shared->object_class, INFINITY}))
            return false;
    }
    bridge->proxies_link = orr_sibling_of_type(setup, &orr_proxies_type);
    return orr_prepare_outside(setup, &(OrrOutsideSpec){BRIDGE_PREFIX, settings->limit},
                               &bridge->outside_link) &&
           (!bridge->is_exposed ||
            orr_prepare_impacts(setup, &bridge->impacts, settings->detonations));
}

static OrrTime lookahead(const Bridge *bridge) {
    return bridge->is_exposed ? bridge->impacts.delay : orr_sends_nothing(bridge);
}

static bool read_default(OrrSetup *setup, const char *const *text, Default *read) {
    OrrAttributeKind kind = read->attribute->kind;
    const char *unit = read->attribute->unit;
    OrrError error;
    read->text = *text;
    if (kind == ORR_ATTRIBUTE_TEXT) return true;
    if (kind != ORR_ATTRIBUTE_NUMBER)
        return orr_reject_at(setup, ORR_AT(*text),
                             "only a number or a text has a default; leave it out");
    return orr_read_quantity(*text, unit ? unit : "", &read->number, &error) ||
           orr_reject_at(setup, ORR_AT(*text), "%s", error.message);
}

static bool read_defaults(OrrSetup *setup, SharedClass *shared) {
    const Texts *texts = &shared->written->defaults;
    Default *defaults = orr_keep(setup, (texts->count + 1) * sizeof *defaults);
    shared->defaults = defaults;
    for (size_t i = 0; defaults && i < texts->count; i++) {
        defaults[i].attribute =
            orr_require_attribute(setup, ORR_AT(texts->items[i]), shared->named, texts->keys[i]);
        if (!defaults[i].attribute || !read_default(setup, &texts->items[i], &defaults[i]))
            return false;
    }
    return defaults;
}

static bool find_name(OrrSetup *setup, SharedClass *shared) {
    OrrSpot spot = ORR_AT(shared->written->name);
    if (!shared->written->name) return true;
    shared->name = orr_require_attribute(setup, spot, shared->named, shared->written->name);
    return shared->name && (shared->name->kind == ORR_ATTRIBUTE_TEXT ||
                            orr_reject_at(setup, spot, "it must be an attribute of the kind text"));
}

static bool check_bindings(OrrSetup *setup, const SharedClass *shared) {
    const WrittenShare *written = shared->written;
    const OrrOutfit *outfit = &written->outfit;
    if (!written->as && (written->attributes.count || written->constants.count || outfit->turret ||
                         outfit->parts.count || outfit->emitters.count))
        return orr_reject_at(setup, ORR_AT(*written),
                             "`attributes`, `constants`, `turret`, `parts` and `emitters` are for "
                             "a class of another FOM; name it with `as`");
    if (!orr_check_joints(setup, outfit)) return false;
    for (size_t i = 0; i < written->attributes.count; i++) {
        OrrSpot spot = ORR_AT(written->attributes.items[i]);
        const OrrClassAttribute *attribute =
            orr_require_attribute(setup, spot, shared->named, written->attributes.keys[i]);
        if (!attribute) return false;
        if (attribute->kind == ORR_ATTRIBUTE_LIST)
            return orr_reject_at(setup, spot,
                                 "a list cannot be mapped onto another FOM; leave it out");
    }
    return true;
}

/* A class of another FOM has what is bound, and may have a place for the motion and the damage. */
static bool crosses(const WrittenShare *written, const OrrClassAttribute *attribute) {
    return !written->as || strcmp(attribute->name, "motion") == 0 ||
           strcmp(attribute->name, "damage") == 0 ||
           orr_find_key(written->attributes.keys, written->attributes.count, attribute->name) <
               written->attributes.count;
}

static bool list_attributes(OrrSetup *setup, SharedClass *shared) {
    const OrrClass *owner = shared->object_class;
    size_t most = 0;
    for (const OrrClassAttribute *each = NULL; (each = next_attribute(owner, each));) most++;
    shared->attributes = orr_keep(setup, most * sizeof(OrrClassAttribute *));
    if (!shared->attributes) return false;
    for (const OrrClassAttribute *each = NULL; (each = next_attribute(owner, each));)
        if (crosses(shared->written, each)) shared->attributes[shared->attribute_count++] = each;
    return true;
}

static bool is_fit_for_fom(const char *name) {
    for (const unsigned char *next = (const unsigned char *)name; *next; next++) {
        bool is_letter = (*next | 0x20) >= 'a' && (*next | 0x20) <= 'z';
        bool may_follow = (*next >= '0' && *next <= '9') || *next == '-';
        if (!is_letter && *next != '_' && *next < 0x80 &&
            !(may_follow && next != (const void *)name))
            return false;
    }
    return *name && strncasecmp(name, "HLA", 3) != 0;
}

static bool check_name(OrrSetup *setup, const Bridge *bridge, const char *name) {
    return is_fit_for_fom(name) ||
           orr_reject_at(setup, ORR_AT(bridge->hla),
                         "%s cannot be a name in a FOM; use letters, digits, _ and -, and do not "
                         "begin with HLA",
                         orr_quote(name).text);
}

static bool review(OrrSetup *setup, Bridge *bridge) {
    for (SharedClass *shared = bridge->classes; shared < bridge->classes + bridge->class_count;
         shared++) {
        if (!check_name(setup, bridge, shared->object_class->name)) return false;
        for (const OrrClassAttribute *own = shared->object_class->attributes; own; own = own->next)
            if (!check_name(setup, bridge, own->name)) return false;
        if (shared->written) shared->place = orr_place_of(setup, ORR_AT(*shared->written));
        if (shared->written && !(check_bindings(setup, shared) && read_defaults(setup, shared) &&
                                 find_name(setup, shared) && list_attributes(setup, shared)))
            return false;
    }
    return true;
}

static const OrrField binding_fields[] = {
    {"is", ORR_FIELD_TEXT, offsetof(WrittenBinding, path), .required = true,
     .help = "The FOM's attribute, or a field of one, such as EntityType.CountryCode"},
    {ORR_MAP_FIELD(WrittenBinding, values, ORR_ITEM(const char *)),
     .help = "For a text: the FOM's value or enumerator for each of ours"},
    {0},
};

static const OrrField share_fields[] = {
    {ORR_CHOICE(WrittenShare, share, "both", "publish", "subscribe", "none"), .fallback = "both",
     .help = "Whether ours go out, and whether others' come in"},
    {ORR_FIELD(WrittenShare, as), .help = "The class of another FOM; else it has one of its own"},
    {ORR_MAP_FIELD(WrittenShare, attributes, ORR_RECORD_ITEM(WrittenBinding, binding_fields),
                   .shorthand = true),
     .help = "With `as`: where each of our attributes lies in that class"},
    {ORR_MAP_FIELD(WrittenShare, constants, ORR_ITEM(const char *)),
     .help = "With `as`: values that go out for other attributes of that class, or their fields"},
    {ORR_MAP_FIELD(WrittenShare, defaults, ORR_ITEM(const char *)),
     .help = "Numbers and texts that others' objects start with, such as cross_section"},
    {ORR_FIELD(WrittenShare, name),
     .help = "A text attribute that gets the HLA name of each of others' objects"},
    {ORR_FIELD(WrittenShare, every), .unit = ORR_TICKS, .min = "0",
     .help = "How often what changes with time goes out at the least"},
    ORR_OUTFIT_FIELDS,
    {0},
};

static const OrrField settings_fields[] = {
    {ORR_MAP_FIELD(BridgeSettings, objects, ORR_RECORD_ITEM(WrittenShare, share_fields),
                   .shorthand = true),
     .help = "The classes that are shared, each with its descendants; default: all, both ways"},
    {ORR_FIELD(BridgeSettings, lookahead), .unit = ORR_TICKS, .min = "0", .max = "1 d",
     .help = "How far ahead updates are stamped; default: proxy_delay"},
    {ORR_FIELD(BridgeSettings, tolerance), .unit = "m", .fallback = "1 m", .min = "1 mm",
     .help = "How far others' dead reckoning of our objects may be off"},
    {ORR_FIELD(BridgeSettings, limit), .fallback = "100000", .min = "0", .max = "1000000",
     .help = "On how many objects of others there are at once"},
    {ORR_LIST_FIELD(BridgeSettings, detonations,
                    ORR_RECORD_ITEM(OrrLethality, orr_lethality_fields)),
     .help = "What others' munitions do to our platforms; the first entry that fits counts"},
    {0},
};

const OrrComponentType orr_hla_type = {
    .name = "hla",
    .help = "Shares objects with an HLA federation",
    .size = sizeof(Bridge),
    .fields = ORR_FIELDS({ORR_RECORD(Bridge, hla, settings_fields),
                          .help = "The objects that are shared with an HLA federation."}),
    .events = ORR_EVENTS([BRIDGE_NOTICE] = {BRIDGE_EVENT, ORR_AS(OrrHandler, bridge_take_notice),
                                            ORR_ANY_SIZE},
                         [BRIDGE_REFRESH] = {"refresh", ORR_AS(OrrHandler, bridge_refresh),
                                             sizeof(OrrProxy *)}),
    .metrics = ORR_METRICS(
        {ORR_METRIC(Bridge, sent), .help = "Updates and removals of our objects"},
        {ORR_METRIC(Bridge, received), .help = "Those of others' objects"},
        {ORR_METRIC(Bridge, rejected), .help = "Values that came and made no sense"},
        {ORR_METRIC(Bridge, fires), .help = "Others' WeaponFire interactions"},
        {ORR_METRIC(Bridge, detonations), .help = "Others' MunitionDetonation interactions"},
        {ORR_METRIC(Bridge, hits), .help = "Hits by those on our platforms"}),
    .prepare = ORR_PREPARE(prepare),
    .review = ORR_PREPARE(review),
    .companion = &orr_outside_type,
    .lookahead = ORR_LOOKAHEAD(lookahead),
    .start = ORR_START(bridge_start),
};
