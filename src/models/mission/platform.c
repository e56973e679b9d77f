/* The body of an entity: what others see of it, and the damage that it takes. */
#include "models/mission/platform.h"

#include "models/mission/drawing.h"

#include <orrery/life.h>
#include <orrery/text.h>

#include <stdio.h>

#define DRAWN_LEG 500e3
#define DRAWN_FALL 2.0
#define DRAWN_TURN (15 * ORR_DEGREE)

enum { MOST_DRAWN_POINTS = 2000 };

const char *const damage_names[] = {"intact", "slight", "moderate", "destroyed", NULL};
const char *const identity_names[] = {"unknown", "friend", "hostile", "neutral", NULL};

/* A value of `attributes`, once it has been read. */
typedef struct Preset {
    const OrrClassAttribute *attribute;
    double number;
    OrrVector position;
} Preset;

typedef struct Platform {
    OrrPlatform head;
    const char *class_name;
    const char *side;
    double cross_section;
    double endurance;
    OrrTime wreck;
    OrrTime kept; /* its entity lives through this tick, even as a wreck out of sight */
    ORR_MAP_OF(const char *) attributes;
    const Preset *presets;
    OrrLink proxies;
    uint32_t component;
    bool drawn;
    const char *destination;
    OrrTime until;
    double suffered;
    int64_t shots;
    OrrCounter hits;
    OrrCounter destroyed;
} Platform;

typedef struct Blow {
    double amount;
} Blow;

enum { DETONATION, VANISH, DAMAGE, DESTROY, REPAIR };

void orr_listen(OrrContext *sim, OrrAudience *audience, OrrListener *listener, void *self) {
    Seat **link = &audience->first;
    while (*link) link = &(*link)->next;
    *link = orr_allocate(sim, sizeof **link);
    **link = (Seat){NULL, listener, self, sim->component};
}

void orr_inform(OrrContext *sim, const OrrAudience *audience, const void *news) {
    for (const Seat *seat = audience->first; seat; seat = seat->next) {
        uint32_t caller = orr_act_as(sim, seat->component);
        seat->listener(sim, seat->self, news);
        orr_act_as(sim, caller);
    }
}

OrrPlatform *orr_platform(OrrContext *sim, const OrrLink *link) {
    Platform *platform = orr_link_component(sim, link);
    if (!platform)
        orr_fail(sim, "has no platform; give its type `.companion = &orr_platform_type`");
    platform->head.proxies = orr_link_component(sim, &platform->proxies);
    return &platform->head;
}

OrrKinematics orr_platform_state(OrrContext *sim, const OrrPlatform *platform) {
    OrrMotion motion = orr_own_motion(sim, platform->proxies);
    if (!motion.count) orr_fail(sim, "the platform is nowhere; give its entity a `motion`");
    return orr_motion_at(motion, now_in_seconds(sim));
}

OrrKinematics queried_state(const OrrContext *sim, const OrrPlatform *platform) {
    OrrMotion motion = orr_own_motion((OrrContext *)sim, platform->proxies);
    return motion.count ? orr_motion_at(motion, now_in_seconds(sim))
                        : (OrrKinematics){{NAN, NAN, NAN}};
}

OrrIdentity orr_identify(OrrContext *sim, const OrrPlatform *platform, const OrrObject *other) {
    const char *side = orr_get_text(sim, other, platform->attributes->side);
    if (*side && strcmp(side, platform->side) == 0) return ORR_FRIEND;
    if (!*side || !*platform->side || strcmp(side, "neutral") == 0) return ORR_NEUTRAL;
    bool wreck = orr_get_integer(sim, other, platform->attributes->damage) == ORR_DESTROYED;
    return wreck || strcmp(platform->side, "neutral") == 0 ? ORR_NEUTRAL : ORR_HOSTILE;
}

int64_t count_shot(OrrPlatform *platform) { return ++((Platform *)platform)->shots; }

/* Drawing */

static void draw_status(OrrContext *sim, const Platform *platform, const char *status) {
    if (!orr_wants_picture(sim)) return;
    const char *kind = orr_own_object(platform->head.proxies)->object_class->name;
    orr_add_row(sim, &orr_object_table, &(OrrObjectRow){NULL, platform->head.side, kind, status});
}

static void draw_point(OrrContext *sim, const OrrSegment *segment, double time, const char *name) {
    OrrGeodetic place = drawn_place(orr_segment_at(segment, time).position);
    OrrTime ahead = time > now_in_seconds(sim) ? ticks_until(sim, time) : 0;
    if (ahead == ORR_NEVER) return;
    orr_add_row(sim, &orr_waypoint_table,
                &(OrrWaypointRow){NULL, orr_now(sim) + ahead, place.latitude, place.longitude,
                                  place.height, name});
}

void draw_segment(OrrContext *sim, const OrrPlatform *platform, const OrrSegment *segment,
                  const char *destination) {
    double first = fmax(now_in_seconds(sim), segment->start);
    /* A later segment begins where the one before was drawn to, and must not replace its name. */
    if (first == now_in_seconds(sim))
        draw_point(sim, segment, first, segment->speed == 0 ? destination : NULL);
    if (segment->speed == 0 && isfinite(segment->end)) draw_point(sim, segment, segment->end, NULL);
    if (segment->speed == 0) return;
    bool circles = segment->kind == ORR_SEGMENT_LOITER;
    double step = circles ? DRAWN_TURN / fabs(segment->loiter.rate) : DRAWN_LEG / segment->speed;
    if (segment->kind == ORR_SEGMENT_ACCELERATED) step = DRAWN_FALL;
    double until = orr_to_seconds(sim, ((const Platform *)platform)->until);
    for (int i = 1; i <= MOST_DRAWN_POINTS; i++) {
        double time = fmin(first + i * step, segment->end);
        draw_point(sim, segment, time, time == segment->end ? destination : NULL);
        if (time == segment->end || (time > until && (circles || isinf(segment->end)))) return;
    }
}

static void show(OrrContext *sim, const Platform *platform) {
    OrrMotion motion = orr_own_motion(sim, platform->head.proxies);
    if (!motion.count) return;
    draw_status(sim, platform, damage_names[platform->head.damage]);
    draw_motion(sim, NULL, motion.segments);
}

/* Moving */

void name_destination(OrrPlatform *platform, const char *place) {
    ((Platform *)platform)->destination = place;
}

void orr_move_platform(OrrContext *sim, OrrPlatform *platform, OrrMotion motion) {
    Platform *whole = (Platform *)platform;
    orr_move(sim, platform->proxies, motion);
    if (!whole->drawn) draw_status(sim, whole, damage_names[platform->damage]);
    whole->drawn = true;
    if (motion.count) draw_motion(sim, NULL, motion.segments);
    if (motion.count && wants_close_picture(sim))
        draw_segment(sim, platform, motion.segments, whole->destination);
    whole->destination = NULL;
    orr_inform(sim, &platform->moves, NULL);
}

/* Damage */

static OrrDamage damage_for(double share) {
    if (share >= 1 - 1e-9) return ORR_DESTROYED;
    if (share >= 0.5) return ORR_MODERATE;
    return share > 0 ? ORR_SLIGHT : ORR_INTACT;
}

static void set_suffered(OrrContext *sim, Platform *platform, double suffered) {
    OrrPlatform *head = &platform->head;
    if (head->damage == ORR_DESTROYED) return;
    platform->suffered = suffered;
    OrrDamage damage = damage_for(suffered / platform->endurance);
    if (damage == head->damage) return;
    head->damage = damage;
    orr_put_integer(sim, orr_edit_object(sim, head->proxies), head->attributes->damage, damage);
    orr_inform(sim, &head->damages, NULL);
    draw_status(sim, platform, damage_names[damage]);
    if (damage != ORR_DESTROYED) return;
    orr_count(sim, &platform->destroyed, 1);
    uint32_t caller = orr_act_as(sim, platform->component);
    if (platform->wreck != ORR_NEVER)
        orr_send(sim, orr_port(sim, VANISH), platform->wreck, NULL, 0);
    orr_act_as(sim, caller);
}

void orr_damage_platform(OrrContext *sim, OrrPlatform *platform, double amount) {
    set_suffered(sim, (Platform *)platform, ((Platform *)platform)->suffered + amount);
}

static void detonation(OrrContext *sim, Platform *platform, const OrrDetonation *blast) {
    orr_count(sim, &platform->hits, 1);
    orr_damage_platform(sim, &platform->head, blast->damage);
}

static void vanish(OrrContext *sim, const Platform *platform, const void *nothing) {
    (void)nothing;
    if (platform->kept == 0 || platform->kept < orr_now(sim)) {
        orr_remove(sim);
        return;
    }
    orr_inform(sim, &platform->head.vanishes, NULL);
    orr_unpublish(sim, platform->head.proxies);
    if (platform->kept < ORR_NEVER - 1)
        orr_send(sim, orr_port(sim, VANISH), platform->kept - orr_now(sim) + 1, NULL, 0);
}

void keep_entity(OrrPlatform *platform, OrrTime until) {
    Platform *whole = (Platform *)platform;
    if (until > whole->kept) whole->kept = until;
}

static void damage(OrrContext *sim, Platform *platform, const Blow *blow) {
    orr_damage_platform(sim, &platform->head, blow->amount);
}

static void destroy(OrrContext *sim, Platform *platform, const void *nothing) {
    (void)nothing;
    set_suffered(sim, platform, platform->endurance);
}

static void repair(OrrContext *sim, Platform *platform, const void *nothing) {
    (void)nothing;
    set_suffered(sim, platform, 0);
}

/* Beginning and ending */

void change_side(OrrContext *sim, OrrPlatform *platform, const char *side) {
    snprintf(platform->side, sizeof platform->side, "%s", side);
    orr_put_text(sim, orr_edit_object(sim, platform->proxies), platform->attributes->side, side);
}

static void put_preset(OrrContext *sim, OrrObject *object, const Preset *preset, const char *text) {
    const OrrClassAttribute *attribute = preset->attribute;
    switch (attribute->kind) {
    case ORR_ATTRIBUTE_LOGICAL:
        orr_put_logical(sim, object, attribute, preset->number != 0);
        break;
    case ORR_ATTRIBUTE_INTEGER:
        orr_put_integer(sim, object, attribute, (int64_t)preset->number);
        break;
    case ORR_ATTRIBUTE_NUMBER:
        orr_put_number(sim, object, attribute, preset->number);
        break;
    case ORR_ATTRIBUTE_DYNAMIC_NUMBER:
        orr_put_pieces(sim, object, attribute, &(OrrPiece){0, preset->number}, 1);
        break;
    case ORR_ATTRIBUTE_POSITION:
        orr_put_position(sim, object, attribute, preset->position);
        break;
    default:
        orr_put_text(sim, object, attribute, text);
    }
}

static void start(OrrContext *sim, Platform *platform) {
    OrrPlatform *head = &platform->head;
    head->proxies = orr_link_component(sim, &platform->proxies);
    OrrObject *object = orr_edit_object(sim, head->proxies);
    if (*head->side) orr_put_text(sim, object, head->attributes->side, head->side);
    orr_put_number(sim, object, head->attributes->endurance, platform->endurance);
    orr_put_number(sim, object, head->attributes->cross_section, platform->cross_section);
    orr_put_number(sim, object, head->attributes->height, head->height);
    for (size_t i = 0; i < platform->attributes.count; i++)
        put_preset(sim, object, &platform->presets[i], platform->attributes.items[i]);
    orr_publish(sim, head->proxies, orr_port(sim, DETONATION));
}

static void finish(OrrContext *sim, const Platform *platform) {
    if (orr_is_removed(sim) && platform->head.damage != ORR_DESTROYED)
        draw_status(sim, platform, "removed");
}

/* Preparing */

static bool read_preset(OrrSetup *setup, const char *const *text, Preset *preset) {
    OrrAttributeKind kind = preset->attribute->kind;
    OrrError error;
    if (kind == ORR_ATTRIBUTE_TEXT) return true;
    if (kind == ORR_ATTRIBUTE_LIST || kind == ORR_ATTRIBUTE_MOTION)
        return orr_reject_at(setup, ORR_AT(*text),
                             "only C code can set a list or a motion; leave "
                             "this attribute out");
    if (kind == ORR_ATTRIBUTE_POSITION) return find_named_position(setup, text, &preset->position);
    if (kind == ORR_ATTRIBUTE_LOGICAL) {
        preset->number = strcmp(*text, "true") == 0;
        return preset->number != 0 || strcmp(*text, "false") == 0 ||
               orr_reject_at(setup, ORR_AT(*text), "%s is not a truth value; write true or false",
                             orr_quote(*text).text);
    }
    const char *unit = preset->attribute->unit;
    if (!orr_read_quantity(*text, unit ? unit : "", &preset->number, &error))
        return orr_reject_at(setup, ORR_AT(*text), "%s", error.message);
    bool whole = preset->number == floor(preset->number) && fabs(preset->number) <= 0x1p53;
    return kind != ORR_ATTRIBUTE_INTEGER || whole ||
           orr_reject_at(setup, ORR_AT(*text), "%s is not a whole number up to 2^53; write one",
                         orr_quote(*text).text);
}

static bool is_built_in(const OrrPlatformAttributes *own, const OrrClassAttribute *attribute) {
    return attribute == own->side || attribute == own->damage || attribute == own->endurance ||
           attribute == own->cross_section || attribute == own->height;
}

static bool read_presets(OrrSetup *setup, Platform *platform, const OrrClass *object_class) {
    Preset *presets = orr_keep(setup, platform->attributes.count * sizeof *presets);
    platform->presets = presets;
    for (size_t i = 0; presets && i < platform->attributes.count; i++) {
        const char *const *text = &platform->attributes.items[i];
        const char *name = platform->attributes.keys[i];
        presets[i].attribute = orr_require_attribute(setup, ORR_AT(*text), object_class, name);
        if (!presets[i].attribute) return false;
        if (is_built_in(platform->head.attributes, presets[i].attribute))
            return orr_reject_at(setup, ORR_AT(*text),
                                 "the platform sets '%s' itself; use its fields and commands",
                                 name);
        if (!read_preset(setup, text, &presets[i])) return false;
    }
    return presets != NULL;
}

const OrrPlatformAttributes *orr_platform_attributes(OrrSetup *setup) {
    const OrrClass *root = orr_find_class(setup, (OrrSpot){0}, ORR_ROOT_CLASS);
    OrrPlatformAttributes *added = orr_keep(setup, sizeof *added);
    if (!added) return NULL;
    *added = (OrrPlatformAttributes){
        orr_add_attribute(setup, root, &(OrrClassAttribute){"side", ORR_ATTRIBUTE_TEXT}),
        orr_add_attribute(setup, root, &(OrrClassAttribute){"damage", ORR_ATTRIBUTE_INTEGER}),
        orr_add_attribute(setup, root, &(OrrClassAttribute){"endurance", ORR_ATTRIBUTE_NUMBER}),
        orr_add_attribute(setup, root,
                          &(OrrClassAttribute){"cross_section", ORR_ATTRIBUTE_NUMBER, "m^2"}),
        orr_add_attribute(setup, root, &(OrrClassAttribute){"height", ORR_ATTRIBUTE_NUMBER, "m"}),
    };
    return added->side && added->damage && added->endurance && added->cross_section && added->height
               ? added
               : NULL;
}

static bool prepare(OrrSetup *setup, Platform *platform) {
    OrrPlatform *head = &platform->head;
    platform->proxies = orr_sibling_of_type(setup, &orr_proxies_type);
    platform->component = orr_own_link(setup).component;
    platform->until = orr_setup_until(setup);
    if (platform->side && strlen(platform->side) >= sizeof head->side)
        return orr_reject(setup, "side", "the name is too long; keep it within %zu bytes",
                          sizeof head->side - 1);
    snprintf(head->side, sizeof head->side, "%s", platform->side ? platform->side : "");
    if (!(platform->endurance > 0))
        return orr_reject(setup, "endurance",
                          "it would be destroyed from the start; give more than 0");
    OrrSpot spot = ORR_AT(platform->class_name);
    const OrrClass *object_class = orr_find_class(setup, spot, platform->class_name);
    head->attributes = object_class ? orr_platform_attributes(setup) : NULL;
    return head->attributes && orr_prepare_object(setup, object_class) &&
           read_presets(setup, platform, object_class);
}

static bool review(OrrSetup *setup, const Platform *platform) {
    (void)platform;
    return orr_has_motion(setup) ||
           orr_reject(setup, NULL,
                      "the entity is nowhere; add a component such as {type: motion, from: PLACE}");
}

bool join_platform(OrrSetup *setup, OrrLink *link) {
    *link = orr_sibling_of_type(setup, &orr_platform_type);
    return link->count > 0;
}

bool drive_platform(OrrSetup *setup, OrrLink *link, double greatest_speed) {
    if (orr_has_motion(setup))
        return orr_reject(setup, NULL, "another component moves this entity already; keep one");
    return join_platform(setup, link) && orr_prepare_motion(setup, greatest_speed);
}

bool is_only_one(OrrSetup *setup, const OrrComponentType *type) {
    return orr_sibling_of_type(setup, type).component == orr_own_link(setup).component ||
           orr_reject(setup, NULL, "the entity has another %s already; keep one", type->name);
}

/* Queries */

static void position(const OrrContext *sim, const Platform *platform, OrrAnswer *answer) {
    OrrKinematics state = queried_state(sim, &platform->head);
    answer_state(answer, "", state);
    OrrMgrs reference;
    OrrError ignored;
    if (orr_to_mgrs(orr_geodetic(state.position), 5, &reference, &ignored))
        orr_answer_text(answer, "mgrs", reference.text);
}

static void status(const OrrContext *sim, const Platform *platform, OrrAnswer *answer) {
    (void)sim;
    orr_answer_text(answer, "class", orr_own_object(platform->head.proxies)->object_class->name);
    orr_answer_text(answer, "side", platform->head.side);
    orr_answer_text(answer, "damage", damage_names[platform->head.damage]);
    orr_answer(answer, "endurance left", fmax(platform->endurance - platform->suffered, 0), NULL);
}

static double lost_share(const OrrContext *sim, const Platform *platform) {
    (void)sim;
    return fmin(platform->suffered / platform->endurance, 1);
}

static const OrrField blow_fields[] = {
    {ORR_FIELD(Blow, amount), .fallback = "1", .min = "0", .help = "Of its endurance"},
    {0},
};

const OrrComponentType orr_platform_type = {
    .name = "platform",
    .help = "The body of a ship, aircraft or site: its class, its side, its echo and its damage",
    .size = sizeof(Platform),
    .fields = ORR_FIELDS(
        {"class", ORR_FIELD_TEXT, offsetof(Platform, class_name), .fallback = ORR_ROOT_CLASS,
         .help = "One of the scenario's `classes`, under which it is published"},
        {ORR_FIELD(Platform, side),
         .help = "Any name. Other sides are hostile, except `neutral` and platforms without one"},
        {ORR_FIELD(Platform, cross_section), .unit = "m^2", .fallback = "10 m^2", .min = "0",
         .help = "Its mean radar cross section"},
        {"height", ORR_FIELD_NUMBER, offsetof(OrrPlatform, height), .unit = "m", .fallback = "10 m",
         .min = "0", .max = "10 km",
         .help = "Of its antennas and its top above its position, for the horizon"},
        {ORR_FIELD(Platform, endurance), .fallback = "1", .min = "0",
         .help = "The damage that destroys it; from half of that on, its damage is moderate"},
        {ORR_FIELD(Platform, wreck), .unit = ORR_TICKS, .fallback = "0", .min = "0",
         .help = "How long it stays in sight once destroyed, before its entity is removed"},
        {ORR_MAP_FIELD(Platform, attributes, ORR_ITEM(const char *)),
         .help = "Values for attributes of its class, by name"}),
    .events =
        ORR_EVENTS([DETONATION] = {"detonation", ORR_AS(OrrHandler, detonation),
                                   sizeof(OrrDetonation), .help = "Takes a hit: an OrrDetonation"},
                   [VANISH] = ORR_EVENT(vanish, 0),
                   [DAMAGE] = {ORR_COMMAND(damage, Blow, blow_fields), .help = "Damages it"},
                   [DESTROY] = {ORR_BARE_COMMAND(destroy), .help = "Destroys it"},
                   [REPAIR] = {ORR_BARE_COMMAND(repair),
                               .help = "Makes it intact, unless it is destroyed"}),
    .queries = ORR_QUERIES({ORR_QUERY(position), .help = "Where it is, its speed and its heading"},
                           {ORR_QUERY(status), .help = "Its class, side and damage"}),
    .metrics = ORR_METRICS({ORR_METRIC(Platform, hits), .help = "Detonations that hit it"},
                           {ORR_METRIC(Platform, destroyed), .help = "How many were destroyed"},
                           {"damage", .compute = ORR_READER(lost_share),
                            .help = "The share of its endurance that is gone at the end"}),
    .removes = true,
    .prepare = ORR_PREPARE(prepare),
    .review = ORR_PREPARE(review),
    .companion = &orr_proxies_type,
    .service = &places_type,
    .lookahead = orr_sends_nothing,
    .start = ORR_START(start),
    .finish = ORR_FINISH(finish),
    .show = ORR_SHOW(show),
};
