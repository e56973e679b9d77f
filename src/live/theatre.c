#include "live/theatre.h"

#include "dis/exercise/state.h"

#include <orrery/picture.h>

#include <stdio.h>

/* Codes of SISO-REF-010. */
enum { PLATFORM = 1, LAND = 1, AIR = 2 };
enum { TANK = 1, LAST_ARMOURED = 4, FIRST_HELICOPTER = 20, LAST_HELICOPTER = 25 };

/* An emitter outlasts its entity in the table, until so many have been heard of since. */
enum { MOST_EMITTERS = 50000 };

/* In seconds: a silence in a capture is crossed in such steps, so that time-outs fall in it. */
static const double expiry_step = 1;

/* In metres from the earth's centre. A sender that gives a place only relative to a target, or none
 * at all, writes zeros. */
static const double least_radius = 1e6;

static OrrDisText name_of(const Theatre *theatre, uint8_t exercise, OrrDisId id) {
    OrrDisText name = orr_dis_id_text(id);
    size_t length = strlen(name.text);
    if (exercise != theatre->home)
        snprintf(name.text + length, sizeof name.text - length, " in %d", exercise);
    return name;
}

/* Entities */

static const char *kind_of(OrrDisEntityType type, OrrDisText *buffer) {
    int category = type.kind == PLATFORM ? type.category : 0;
    if (type.domain == LAND && category >= TANK && category <= LAST_ARMOURED)
        return category == TANK ? "tank" : "armoured vehicle";
    if (type.domain == AIR && category >= FIRST_HELICOPTER && category <= LAST_HELICOPTER)
        return "helicopter";
    return orr_dis_entity_type_name(NULL, type, buffer);
}

#define PARTS(vector) LIVE_NUMBER((vector).x), LIVE_NUMBER((vector).y), LIVE_NUMBER((vector).z)

static void put_entity(Theatre *theatre, const OrrDisEntity *entity, double time,
                       const char *cause) {
    static const char *const damages[] = {"intact", "slight", "moderate", "destroyed"};
    const OrrDisEntityState *state = &entity->state;
    const OrrDisText name = name_of(theatre, entity->exercise, state->entity);
    const OrrDisText marking = orr_dis_marking_text(&state->marking);
    const OrrDisText type = orr_dis_entity_type_text(state->entity_type);
    const char *force = orr_dis_force_name(state->force);
    OrrDisText kind;
    OrrDisText model;
    const LiveCell cells[] = {
        LIVE_NUMBER(time - theatre->origin),
        LIVE_TEXT(name.text),
        LIVE_TEXT(marking.text),
        LIVE_TEXT(force ? force : "other"),
        LIVE_TEXT(kind_of(state->entity_type, &kind)),
        LIVE_TEXT(type.text),
        LIVE_TEXT(theatre->names
                      ? orr_dis_entity_type_name(theatre->names, state->entity_type, &model)
                      : NULL),
        LIVE_TEXT(cause ? "removed" : damages[(state->appearance & ORR_DIS_DAMAGE) >> 3]),
        LIVE_TEXT(cause),
        LIVE_INTEGER(state->appearance & ORR_DIS_FROZEN ? ORR_DIS_STATIC : state->algorithm),
        PARTS(state->location),
        PARTS(state->velocity),
        PARTS(state->acceleration),
        PARTS(state->angular_velocity),
        LIVE_NUMBER(state->orientation.psi),
        LIVE_NUMBER(state->orientation.theta),
        LIVE_NUMBER(state->orientation.phi),
    };
    theatre->rows++;
    live_put(theatre->live, theatre->entities, cells);
}

static void on_removal(void *user, const OrrDisEntity *entity, bool timed_out) {
    Theatre *theatre = user;
    put_entity(theatre, entity, theatre->now, timed_out ? "timed out" : "deactivated");
    if (theatre->recorded) return;
    const OrrDisText name = name_of(theatre, entity->exercise, entity->state.entity);
    live_remove(theatre->live, theatre->entities, &LIVE_TEXT(name.text));
}

/* The heartbeat of an entity that stands as it stood is no news. */
static void take_state(Theatre *theatre, const OrrDisPdu *pdu, OrrDisId id) {
    const OrrDisEntity *known = orr_dis_table_find(theatre->table, pdu->exercise, id);
    bool stood = known && dis_is_stationary(&known->state);
    uint64_t before = stood ? dis_digest(&known->state) : 0;
    OrrDisChange change = orr_dis_table_update(theatre->table, pdu, theatre->now);
    if (change != ORR_DIS_ADDED && change != ORR_DIS_UPDATED) return;
    const OrrDisEntity *entity = orr_dis_table_find(theatre->table, pdu->exercise, id);
    if (!stood || dis_digest(&entity->state) != before)
        put_entity(theatre, entity, entity->time, NULL);
}

/* Shots and emissions */

/* In degrees: the location, or without one that of the entity. False if neither is known. */
static bool find_place(const Theatre *theatre, uint8_t exercise, OrrVector location, OrrDisId id,
                       OrrGeodetic *place) {
    const OrrDisEntity *entity = orr_dis_table_find(theatre->table, exercise, id);
    if (entity && !(orr_length(location) > least_radius))
        location = orr_dis_reckon(&entity->state, theatre->now - entity->time).location;
    *place = orr_geodetic(location);
    place->latitude /= ORR_DEGREE;
    place->longitude /= ORR_DEGREE;
    return orr_length(location) > least_radius;
}

static void put_row(Theatre *theatre, const OrrTable *table, const char *object, const void *row) {
    theatre->rows++;
    live_put_row(theatre->live, table, theatre->now - theatre->origin, object, row);
}

typedef struct Shot {
    const char *event;
    OrrDisId shooter;
    OrrDisId target;
    uint16_t number;
    OrrVector location;
    OrrDisId near; /* where it is, if it has no location */
} Shot;

static void put_shot(Theatre *theatre, uint8_t exercise, Shot shot) {
    OrrGeodetic place;
    if (!find_place(theatre, exercise, shot.location, shot.near, &place)) return;
    const OrrDisText shooter = name_of(theatre, exercise, shot.shooter);
    const OrrDisText target = name_of(theatre, exercise, shot.target);
    put_row(theatre, &orr_shot_table, shooter.text,
            &(OrrShotRow){shooter.text, shot.number, shot.event,
                          shot.target.entity ? target.text : NULL, place.latitude, place.longitude,
                          place.height});
}

/* On or near an entity: the first results, hits by size or in the air, and kills. */
static bool is_hit(int result) {
    enum { FIRST_HIT = 7, LAST_HIT = 10, AIR_HIT = 17, FIRST_KILL = 26, LAST_KILL = 30 };
    return result == ORR_DIS_ENTITY_IMPACT || result == ORR_DIS_NEAR_ENTITY || result == AIR_HIT ||
           (result >= FIRST_HIT && result <= LAST_HIT) ||
           (result >= FIRST_KILL && result <= LAST_KILL);
}

/* What a beam tracks, where that truly is: the PDU has no estimate. */
static void put_tracks(Theatre *theatre, uint8_t exercise, const char *owner,
                       const OrrDisBeam *beam) {
    for (size_t i = 0; i < beam->target_count; i++) {
        OrrDisId id = beam->targets[i].entity;
        OrrGeodetic place;
        if (!find_place(theatre, exercise, (OrrVector){0}, id, &place)) continue;
        const OrrDisText target = name_of(theatre, exercise, id);
        int64_t number = (int64_t)id.site << 32 | (int64_t)id.application << 16 | id.entity;
        put_row(theatre, &orr_track_table, owner,
                &(OrrTrackRow){owner, number, target.text, place.latitude, place.longitude,
                               place.height});
    }
}

static void put_emitter(Theatre *theatre, uint8_t exercise, OrrDisId id,
                        const OrrDisEmitter *emitter) {
    enum { DEACTIVATED = 1 };
    const OrrDisText name = name_of(theatre, exercise, id);
    OrrDisBeam strongest = {0};
    int active = 0;
    for (size_t i = 0; i < emitter->beam_count; i++) {
        const OrrDisBeam *beam = &emitter->beams[i];
        if (beam->status & DEACTIVATED) continue;
        if (!active++ || beam->power > strongest.power) strongest = *beam;
        put_tracks(theatre, exercise, name.text, beam);
    }
    const LiveCell cells[] = {LIVE_NUMBER(theatre->now - theatre->origin),
                              LIVE_TEXT(name.text),
                              LIVE_INTEGER(emitter->number),
                              LIVE_INTEGER(active),
                              LIVE_NUMBER(strongest.frequency),
                              LIVE_NUMBER(strongest.power),
                              LIVE_NUMBER(strongest.scan.azimuth_centre),
                              LIVE_NUMBER(strongest.scan.azimuth_sweep)};
    theatre->rows++;
    live_put(theatre->live, theatre->emissions, cells);
}

void theatre_take(Theatre *theatre, const OrrDisPdu *pdu) {
    const OrrDisFire *fire = &pdu->fire;
    const OrrDisDetonation *blast = &pdu->detonation;
    if (!theatre->has_home) theatre->home = pdu->exercise;
    theatre->has_home = true;
    switch (pdu->type) {
    case ORR_DIS_ENTITY_STATE:
        take_state(theatre, pdu, pdu->entity_state.entity);
        break;
    case ORR_DIS_ENTITY_STATE_UPDATE:
        take_state(theatre, pdu, pdu->entity_state_update.entity);
        break;
    case ORR_DIS_FIRE:
        put_shot(theatre, pdu->exercise,
                 (Shot){"fired", fire->entity, fire->target, fire->event.event, fire->location,
                        fire->entity});
        break;
    case ORR_DIS_DETONATION:
        put_shot(theatre, pdu->exercise,
                 (Shot){is_hit(blast->result) ? "hit" : "missed", blast->entity, blast->target,
                        blast->event.event, blast->location, blast->target});
        break;
    case ORR_DIS_EMISSION:
        for (size_t i = 0; i < pdu->emission.system_count; i++)
            put_emitter(theatre, pdu->exercise, pdu->emission.entity, &pdu->emission.systems[i]);
        break;
    default:
        break;
    }
}

/* Time */

void theatre_advance(Theatre *theatre, double now) {
    while (theatre->now < now) {
        double next = theatre->now + expiry_step;
        bool stepped = orr_dis_table_count(theatre->table) && next > theatre->now;
        theatre->now = stepped ? fmin(now, next) : now;
        orr_dis_table_expire(theatre->table, theatre->now);
    }
}

bool theatre_open(Theatre *theatre, OrrError *error) {
    theatre->now = theatre->origin;
    theatre->entities = live_table(
        theatre->live,
        &(LiveTableSpec){"entities",
                         LIVE_NAMES("time", "object", "marking", "side", "kind", "type", "model",
                                    "status", "cause", "algorithm", "x", "y", "z", "vx", "vy", "vz",
                                    "ax", "ay", "az", "wx", "wy", "wz", "psi", "theta", "phi"),
                         LIVE_NAMES("object")});
    theatre->emissions = live_table(
        theatre->live, &(LiveTableSpec){"emissions",
                                        LIVE_NAMES("time", "object", "emitter", "beams",
                                                   "frequency", "power", "azimuth", "sweep"),
                                        LIVE_NAMES("object", "emitter"), .most = MOST_EMITTERS});
    theatre->table = orr_dis_table_create(
        &(OrrDisTableOptions){.smoothing = -1, .on_removal = on_removal, .user = theatre}, error);
    return theatre->table;
}

void theatre_close(Theatre *theatre) { orr_dis_table_destroy(theatre->table); }
