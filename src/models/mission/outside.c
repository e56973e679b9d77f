/* Outsiders as platforms: their limit, their time-outs, their motion and their picture. */
#include "models/mission/drawing.h"
#include "models/mission/platform.h"

#include <orrery/outside.h>

#define FURTHEST_PLACE 1e9
#define GREATEST_SPEED 20e3
#define ACCELERATES_FOR 15.0
#define DRAWN_AHEAD 60.0

typedef struct Outsider {
    OrrOutsider head;
    OrrOutside *outside;
    OrrProxies *guest;
    OrrTime deadline;
    OrrHandle expiry; /* at the deadline or before, so that most news costs no timer */
    bool drawn;
    bool to_draw;
    uint64_t drawn_status; /* a hash */
    _Alignas(16) unsigned char user[];
} Outsider;

struct OrrOutside {
    OrrOutsideSpec spec;
    uint64_t first_id;
    const OrrPlatformAttributes *attributes;
    OrrLink link;
    OrrProxies *proxies;
    uint32_t component;
    uint32_t client; /* the component that prepared */
    void *self;
    int64_t count;
    size_t drawn_count;
    Outsider *drawn[ORR_MAX_DRAWN_COPIES]; /* chosen alike whether or not anybody looks */
    size_t to_draw_count;
    Outsider *to_draw[ORR_MAX_DRAWN_COPIES];
    OrrLevel present;
    OrrCounter arrived;
    OrrCounter timed_out;
    OrrCounter refused;
    OrrCounter hits;
};

enum { HIT, EXPIRE, DRAW };

static OrrPort port_for(const OrrContext *sim, const OrrOutside *outside, uint32_t event) {
    return (OrrPort){sim->entity, outside->component + 1 + event};
}

static uint64_t id_of(const Outsider *outsider) {
    return outsider->outside->first_id | outsider->head.key;
}

/* Drawing */

static void draw_place(OrrContext *sim, const char *name, OrrMotion motion, OrrTime at) {
    OrrGeodetic place = drawn_place(orr_motion_at(motion, orr_to_seconds(sim, at)).position);
    orr_add_row(sim, &orr_waypoint_table,
                &(OrrWaypointRow){name, at, place.latitude, place.longitude, place.height});
}

static OrrObjectRow status_row(OrrContext *sim, const Outsider *outsider, EntityName *name) {
    const OrrPlatformAttributes *attributes = outsider->outside->attributes;
    const OrrObject *object = orr_own_object(outsider->guest);
    int64_t damage = orr_get_integer(sim, object, attributes->damage);
    return (OrrObjectRow){name_entity(sim, id_of(outsider), name),
                          orr_get_text(sim, object, attributes->side), object->object_class->name,
                          damage_names[damage & ORR_DESTROYED]};
}

static void show(OrrContext *sim, const OrrOutside *outside) {
    for (size_t i = 0; i < outside->drawn_count; i++) {
        OrrMotion motion = orr_own_motion(sim, outside->drawn[i]->guest);
        if (!motion.count) continue;
        EntityName name;
        OrrObjectRow row = status_row(sim, outside->drawn[i], &name);
        orr_add_row(sim, &orr_object_table, &row);
        draw_motion(sim, row.object, motion.segments);
    }
}

static void draw_outsider(OrrContext *sim, Outsider *outsider, bool leaves) {
    OrrMotion motion = orr_own_motion(sim, outsider->guest);
    if (!motion.count) return;
    EntityName buffer;
    OrrObjectRow row = status_row(sim, outsider, &buffer);
    const char *name = row.object;
    /* No row may follow the one that tells a watcher to forget it. */
    draw_place(sim, name, motion, orr_now(sim));
    if (leaves) row.status = "removed";
    uint64_t hash = orr_hash_name(row.side) + 3 * orr_hash_name(row.status);
    if (hash != outsider->drawn_status) orr_add_row(sim, &orr_object_table, &row);
    outsider->drawn_status = hash;
    if (!leaves) draw_motion(sim, name, motion.segments);
    OrrTime ahead = ticks_until(sim, now_in_seconds(sim) + DRAWN_AHEAD);
    if (!leaves && motion.segments->speed > 0 && ahead != ORR_NEVER)
        draw_place(sim, name, motion, orr_now(sim) + ahead);
}

static void draw(OrrContext *sim, OrrOutside *outside, const void *nothing) {
    (void)nothing;
    for (size_t i = 0; i < outside->to_draw_count; i++) {
        outside->to_draw[i]->to_draw = false;
        draw_outsider(sim, outside->to_draw[i], false);
    }
    outside->to_draw_count = 0;
}

/* Any change takes a place in the picture that has become free. */
static void ask_for_drawing(OrrContext *sim, Outsider *outsider) {
    OrrOutside *outside = outsider->outside;
    if (!outsider->drawn) {
        if (outside->drawn_count == ORR_MAX_DRAWN_COPIES) return;
        outside->drawn[outside->drawn_count++] = outsider;
        outsider->drawn = true;
    }
    if (!orr_wants_picture(sim)) outsider->drawn_status = 0;
    if (!orr_wants_picture(sim) || outsider->to_draw) return;
    outsider->to_draw = true;
    outside->to_draw[outside->to_draw_count++] = outsider;
    orr_settle(sim, port_for(sim, outside, DRAW), 0);
}

static void end_drawing(OrrContext *sim, Outsider *outsider) {
    if (!outsider->drawn) return;
    if (outsider->to_draw) draw(sim, outsider->outside, NULL);
    if (orr_wants_picture(sim)) draw_outsider(sim, outsider, true);
    OrrOutside *outside = outsider->outside;
    Outsider **place = outside->drawn;
    while (*place != outsider) place++;
    *place = outside->drawn[--outside->drawn_count];
}

/* Coming and going */

OrrOutsider *orr_find_outsider(const OrrOutside *outside, uint64_t key) {
    return orr_find_guest(outside->proxies, outside->first_id | (key & ORR_OUTSIDE_KEYS));
}

OrrOutsider *orr_add_outsider(OrrContext *sim, OrrOutside *outside, uint64_t key,
                              const OrrClass *object_class) {
    if (outside->count >= outside->spec.limit) {
        orr_count(sim, &outside->refused, 1);
        return NULL;
    }
    Outsider *added = orr_allocate(sim, sizeof *added + outside->spec.user_size);
    *added = (Outsider){{key & ORR_OUTSIDE_KEYS, added->user}, outside, .deadline = ORR_NEVER};
    added->guest = orr_add_guest(sim, outside->proxies, object_class, id_of(added), added);
    OrrObject *object = orr_edit_outsider(sim, &added->head);
    orr_put_number(sim, object, outside->attributes->endurance, 1);
    orr_put_number(sim, object, outside->attributes->cross_section, 10);
    orr_put_number(sim, object, outside->attributes->height, 10);
    orr_publish(sim, added->guest, port_for(sim, outside, HIT));
    outside->count++;
    orr_change_level(sim, &outside->present, 1);
    orr_count(sim, &outside->arrived, 1);
    return &added->head;
}

void orr_remove_outsider(OrrContext *sim, OrrOutsider *outsider) {
    Outsider *whole = (Outsider *)outsider;
    end_drawing(sim, whole);
    orr_cancel(sim, whole->expiry);
    orr_remove_guest(sim, whole->guest);
    whole->outside->count--;
    orr_change_level(sim, &whole->outside->present, -1);
    orr_free(sim, whole);
}

static void arm(OrrContext *sim, Outsider *outsider) {
    if (outsider->deadline >= orr_due(sim, outsider->expiry)) return;
    orr_cancel(sim, outsider->expiry);
    outsider->expiry = orr_schedule(sim, port_for(sim, outsider->outside, EXPIRE),
                                    outsider->deadline - orr_now(sim), &outsider, sizeof outsider);
}

void orr_keep_outsider(OrrContext *sim, OrrOutsider *outsider, OrrTime timeout) {
    Outsider *whole = (Outsider *)outsider;
    whole->deadline = timeout < ORR_NEVER - orr_now(sim) ? orr_now(sim) + timeout : ORR_NEVER;
    arm(sim, whole);
}

static void expire(OrrContext *sim, OrrOutside *outside, Outsider *const *payload) {
    Outsider *outsider = *payload;
    if (outsider->deadline > orr_now(sim)) {
        arm(sim, outsider);
        return;
    }
    orr_count(sim, &outside->timed_out, 1);
    orr_act_as(sim, outside->client);
    if (outside->spec.expired) outside->spec.expired(sim, outside->self, &outsider->head);
    orr_remove_outsider(sim, &outsider->head);
}

static void hit(OrrContext *sim, OrrOutside *outside, const OrrDetonation *blast) {
    OrrOutsider *outsider = orr_find_guest(outside->proxies, blast->target);
    orr_count(sim, &outside->hits, 1);
    orr_act_as(sim, outside->client);
    if (outsider && outside->spec.hit) outside->spec.hit(sim, outside->self, outsider, blast);
}

/* Changing */

const OrrObject *orr_outsider_object(const OrrOutsider *outsider) {
    return orr_own_object(((const Outsider *)outsider)->guest);
}

OrrObject *orr_edit_outsider(OrrContext *sim, OrrOutsider *outsider) {
    ask_for_drawing(sim, (Outsider *)outsider);
    return orr_edit_object(sim, ((Outsider *)outsider)->guest);
}

static bool is_believable(const OrrSegment *segment) {
    OrrKinematics state = orr_segment_at(segment, segment->start);
    return segment->end >= segment->start && segment->speed >= 0 &&
           segment->speed <= GREATEST_SPEED && orr_length(state.position) < FURTHEST_PLACE &&
           orr_length(state.velocity) <= 1.01 * segment->speed;
}

bool orr_move_outsider(OrrContext *sim, OrrOutsider *outsider, OrrMotion motion) {
    for (size_t i = 0; i < motion.count; i++)
        if (!is_believable(&motion.segments[i])) return false;
    if (!motion.count) return false;
    ask_for_drawing(sim, (Outsider *)outsider);
    orr_move(sim, ((Outsider *)outsider)->guest, motion);
    return true;
}

bool orr_reckon_outsider(OrrContext *sim, OrrOutsider *outsider, OrrKinematics state,
                         OrrVector acceleration) {
    double now = now_in_seconds(sim);
    OrrSegment segments[2];
    size_t count = 0;
    if (orr_length(acceleration) != 0) {
        double span = fmin(ACCELERATES_FOR, GREATEST_SPEED / 4 / orr_length(acceleration));
        segments[count++] = orr_accelerated_segment(state, acceleration, now, span);
        state.position = orr_segment_at(segments, segments->end).position;
        state.velocity = orr_plus(state.velocity, orr_times(acceleration, span));
        now = segments->end;
    }
    segments[count++] = orr_straight_segment(state.position, state.velocity, now, INFINITY);
    return orr_move_outsider(sim, outsider, (OrrMotion){count, segments});
}

/* Preparing */

bool orr_prepare_outside(OrrSetup *setup, const OrrOutsideSpec *spec, OrrLink *link) {
    *link = orr_sibling_of_type(setup, &orr_outside_type);
    OrrOutside *outside = orr_linked_struct(setup, link);
    if (!outside || outside->attributes)
        return orr_reject(setup, NULL,
                          "it needs an `outside` of its own; give its type `.companion = "
                          "&orr_outside_type`, and keep one such component in an entity");
    if (spec->limit < 0 || spec->limit > ORR_MAX_OUTSIDERS)
        return orr_reject(setup, NULL, "cannot hold %lld outsiders; give a limit of 0 to %d",
                          (long long)spec->limit, ORR_MAX_OUTSIDERS);
    outside->spec = *spec;
    outside->first_id = orr_outside_id(spec->prefix, 0);
    outside->link = orr_sibling_of_type(setup, &orr_proxies_type);
    outside->component = link->component;
    outside->client = orr_own_link(setup).component;
    outside->attributes = orr_platform_attributes(setup);
    return outside->attributes && orr_prepare_guests(setup);
}

OrrOutside *orr_outside(OrrContext *sim, const OrrLink *link, void *self) {
    OrrOutside *outside = orr_link_component(sim, link);
    if (!outside) orr_fail(sim, "has no `outside`; call orr_prepare_outside in `prepare`");
    outside->proxies = orr_link_component(sim, &outside->link);
    outside->self = self;
    return outside;
}

const OrrPlatformAttributes *orr_outside_attributes(const OrrOutside *outside) {
    return outside->attributes;
}

static bool review(OrrSetup *setup, const OrrOutside *outside) {
    return outside->attributes ||
           orr_reject(setup, NULL, "it comes by itself with a link such as `dis`; leave it out");
}

const OrrComponentType orr_outside_type = {
    .name = "outside",
    .help = "Publishes the objects that other programs simulate; it comes by itself with a link",
    .size = sizeof(OrrOutside),
    .events =
        ORR_EVENTS([HIT] = ORR_EVENT(hit, sizeof(OrrDetonation)),
                   [EXPIRE] = ORR_EVENT(expire, sizeof(Outsider *)), [DRAW] = ORR_EVENT(draw, 0)),
    .metrics = ORR_METRICS(
        {ORR_METRIC(OrrOutside, present), .help = "Outside objects, as a time average"},
        {ORR_METRIC_OF("present_max", OrrOutside, present), .statistic = ORR_MAX,
         .help = "The most at once"},
        {ORR_METRIC(OrrOutside, arrived), .help = "How many have come"},
        {ORR_METRIC(OrrOutside, timed_out), .help = "How many have gone for want of news"},
        {ORR_METRIC(OrrOutside, refused), .help = "How often one was turned away at the limit"},
        {ORR_METRIC(OrrOutside, hits), .help = "Hits on them by the model's munitions"}),
    .review = ORR_PREPARE(review),
    .companion = &orr_proxies_type,
    .lookahead = orr_sends_nothing,
    .show = ORR_SHOW(show),
};
