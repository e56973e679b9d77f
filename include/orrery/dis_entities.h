/* The PDUs of entity information, warfare, logistics and entity management. */
#ifndef ORRERY_DIS_ENTITIES_H
#define ORRERY_DIS_ENTITIES_H

#include <orrery/dis_records.h>

/* Entity information */

typedef enum OrrDisForce {
    ORR_DIS_FRIENDLY = 1,
    ORR_DIS_OPPOSING,
    ORR_DIS_NEUTRAL,
} OrrDisForce;

/* Bits of `appearance`. */
enum {
    ORR_DIS_DAMAGE = 3 << 3, /* none, slight, moderate or destroyed */
    ORR_DIS_FROZEN = 1 << 21,
    ORR_DIS_DEACTIVATED = 1 << 23,
};

/* Fixed or Rotating; steady in Position or in Velocity; in World or Body axes. */
typedef enum OrrDisAlgorithm {
    ORR_DIS_STATIC = 1,
    ORR_DIS_FPW,
    ORR_DIS_RPW,
    ORR_DIS_RVW,
    ORR_DIS_FVW,
    ORR_DIS_FPB,
    ORR_DIS_RPB,
    ORR_DIS_RVB,
    ORR_DIS_FVB,
} OrrDisAlgorithm;

typedef struct OrrDisEntityState {
    OrrDisId entity;
    uint8_t force ORR_DIS_NAMED(forces);
    uint8_t parameter_count;
    OrrDisEntityType entity_type;
    OrrDisEntityType alternative_type; /* as other forces see it */
    OrrDisVector velocity;             /* in the axes that the algorithm names */
    OrrVector location;
    OrrDisAngles orientation;
    uint32_t appearance;
    uint8_t algorithm; /* of dead reckoning */
    uint8_t other_reckoning[15];
    OrrDisVector acceleration;
    OrrDisVector angular_velocity; /* always about the body's axes */
    OrrDisMarking marking;
    uint32_t capabilities;
    const OrrDisParameter *parameters ORR_DIS_LIST(parameter_count);
} OrrDisEntityState;

typedef struct OrrDisEntityStateUpdate {
    OrrDisId entity;
    uint8_t padding;
    uint8_t parameter_count;
    OrrDisVector velocity;
    OrrVector location;
    OrrDisAngles orientation;
    uint32_t appearance;
    const OrrDisParameter *parameters ORR_DIS_LIST(parameter_count);
} OrrDisEntityStateUpdate;

typedef struct OrrDisCollision {
    OrrDisId entity;
    OrrDisId other;
    OrrDisEventId event;
    uint8_t collision_type;
    uint8_t padding;
    OrrDisVector velocity;
    float mass;
    OrrDisVector relative_location; /* in the other's body axes */
} OrrDisCollision;

typedef struct OrrDisTensor {
    float xx;
    float xy;
    float xz;
    float yy;
    float yz;
    float zz;
} OrrDisTensor;

typedef struct OrrDisCollisionElastic {
    OrrDisId entity;
    OrrDisId other;
    OrrDisEventId event;
    uint16_t padding;
    OrrDisVector velocity;
    float mass;
    OrrDisVector relative_location;
    OrrDisTensor intermediate_result;
    OrrDisVector surface_normal;
    float restitution;
} OrrDisCollisionElastic;

typedef struct OrrDisAttributeSet {
    OrrDisId entity;
    uint16_t record_count;
    const OrrDisRecord *records ORR_DIS_LIST(record_count);
} OrrDisAttributeSet;

typedef struct OrrDisAttribute {
    OrrDisAddress origin;
    uint8_t padding[6];
    uint8_t extended_type; /* of PDU */
    uint8_t extended_version;
    uint32_t master_record_type;
    uint8_t action;
    uint8_t padding_2;
    uint16_t set_count;
    const OrrDisAttributeSet *sets ORR_DIS_LIST(set_count);
} OrrDisAttribute;

/* Warfare */

/* What was fired or went off. Version 7 keeps it in `status`, from bit 4 up. */
typedef enum OrrDisDescriptor {
    ORR_DIS_MUNITION,
    ORR_DIS_EXPENDABLE,
    ORR_DIS_EXPLOSION, /* only in a Detonation */
} OrrDisDescriptor;

/* The commonest results of a detonation. */
typedef enum OrrDisResult {
    ORR_DIS_ENTITY_IMPACT = 1,
    ORR_DIS_NEAR_ENTITY,
    ORR_DIS_GROUND_IMPACT,
    ORR_DIS_NEAR_GROUND,
    ORR_DIS_DETONATED,
    ORR_DIS_DUD,
} OrrDisResult;

typedef struct OrrDisBurst {
    uint16_t warhead;
    uint16_t fuse;
    uint16_t quantity;
    uint16_t rate; /* rounds a minute */
} OrrDisBurst;

typedef struct OrrDisExplosion {
    uint16_t material;
    uint16_t padding;
    float force; /* in kilograms of TNT */
} OrrDisExplosion;

typedef struct OrrDisFire {
    OrrDisId entity;
    OrrDisId target;
    OrrDisId munition; /* if it flies as an entity */
    OrrDisEventId event;
    uint32_t mission;
    OrrVector location;
    OrrDisEntityType munition_type;
    OrrDisBurst burst ORR_DIS_IF(descriptor == ORR_DIS_MUNITION);
    uint8_t padding[8] ORR_DIS_ELSE;
    OrrDisVector velocity;
    float range;
} OrrDisFire;

typedef struct OrrDisDetonation {
    OrrDisId entity;
    OrrDisId target;
    OrrDisId munition;
    OrrDisEventId event; /* that of its Fire */
    OrrDisVector velocity;
    OrrVector location;
    OrrDisEntityType munition_type;
    OrrDisBurst burst ORR_DIS_IF(descriptor == ORR_DIS_MUNITION);
    OrrDisExplosion explosion ORR_DIS_IF(descriptor == ORR_DIS_EXPLOSION);
    uint8_t padding[8] ORR_DIS_ELSE;
    OrrDisVector relative_location; /* in the target's body axes */
    uint8_t result ORR_DIS_NAMED(results);
    uint8_t parameter_count;
    uint16_t padding_2;
    const OrrDisParameter *parameters ORR_DIS_LIST(parameter_count);
} OrrDisDetonation;

typedef struct OrrDisDirectedEnergyFire {
    OrrDisId entity;
    OrrDisEventId event;
    OrrDisEntityType munition_type;
    OrrDisClockTime start;
    float duration; /* so far */
    OrrDisVector aperture_location;
    float aperture_diameter;
    float wavelength;
    float peak_irradiance; /* some senders take it for padding */
    float pulse_frequency;
    float pulse_width;
    uint16_t flags;
    uint8_t pulse_shape;
    uint8_t padding[7];
    uint16_t record_count;
    const OrrDisRecord *records ORR_DIS_LIST(record_count);
} OrrDisDirectedEnergyFire;

typedef struct OrrDisDamageStatus {
    OrrDisId entity;
    uint32_t padding;
    uint16_t record_count;
    const OrrDisRecord *records ORR_DIS_LIST(record_count);
} OrrDisDamageStatus;

/* Logistics */

typedef struct OrrDisSupply {
    OrrDisEntityType supply_type;
    float quantity;
} OrrDisSupply;

typedef struct OrrDisServiceRequest {
    OrrDisId receiver;
    OrrDisId supplier;
    uint8_t service;
    uint8_t supply_count;
    uint16_t padding;
    const OrrDisSupply *supplies ORR_DIS_LIST(supply_count);
} OrrDisServiceRequest;

typedef struct OrrDisResupply {
    OrrDisId receiver;
    OrrDisId supplier;
    uint8_t supply_count;
    uint8_t padding[3];
    const OrrDisSupply *supplies ORR_DIS_LIST(supply_count);
} OrrDisResupply;

typedef struct OrrDisResupplyCancel {
    OrrDisId receiver;
    OrrDisId supplier;
} OrrDisResupplyCancel;

typedef struct OrrDisRepairComplete {
    OrrDisId receiver;
    OrrDisId repairer;
    uint16_t repair;
    uint16_t padding;
} OrrDisRepairComplete;

typedef struct OrrDisRepairResponse {
    OrrDisId receiver;
    OrrDisId repairer;
    uint8_t result;
    uint8_t padding[3];
} OrrDisRepairResponse;

/* Entity management */

typedef struct OrrDisAggregateMarking {
    uint8_t character_set;
    char text[31];
} OrrDisAggregateMarking;

typedef struct OrrDisSilentAggregates {
    uint16_t aggregates;
    uint16_t padding;
    OrrDisOtherType aggregate_type;
} OrrDisSilentAggregates;

typedef struct OrrDisSilentEntities {
    uint16_t entities;
    uint16_t appearance_count;
    OrrDisEntityType entity_type;
    const uint32_t *appearances ORR_DIS_LIST(appearance_count);
} OrrDisSilentEntities;

typedef struct OrrDisAggregateState {
    OrrDisId aggregate;
    uint8_t force ORR_DIS_NAMED(forces);
    uint8_t state;
    OrrDisOtherType aggregate_type;
    uint32_t formation;
    OrrDisAggregateMarking marking;
    OrrDisVector dimensions;
    OrrDisAngles orientation;
    OrrVector location; /* of the centre of mass */
    OrrDisVector velocity;
    uint16_t aggregate_count;
    uint16_t entity_count;
    uint16_t silent_aggregate_count;
    uint16_t silent_entity_count;
    const OrrDisId *aggregates ORR_DIS_LIST(aggregate_count);
    const OrrDisId *entities ORR_DIS_LIST(entity_count);
    uint8_t padding[3] ORR_DIS_ALIGN(4);
    const OrrDisSilentAggregates *silent_aggregates ORR_DIS_LIST(silent_aggregate_count);
    const OrrDisSilentEntities *silent_entities ORR_DIS_LIST(silent_entity_count);
    uint32_t datum_count;
    const OrrDisDatum *datums ORR_DIS_LIST(datum_count);
} OrrDisAggregateState;

/* The numbers of a group's members are in the wire's own coarse steps. */
typedef struct OrrDisMemberPose {
    uint16_t entity;
    int16_t x; /* from the group's reference point */
    int16_t y;
    int16_t z;
    uint32_t appearance;
    int8_t psi;
    int8_t theta;
    int8_t phi;
} OrrDisMemberPose;

typedef struct OrrDisMemberFlight {
    uint8_t fuel;
    int8_t horizontal_deviation;
    int8_t vertical_deviation;
    int16_t speed;
} OrrDisMemberFlight;

/* Of a turret and its gun, or of a soldier's head. */
typedef struct OrrDisMemberAim {
    int8_t azimuth;
    int8_t elevation;
    int8_t azimuth_rate;
    int8_t elevation_rate;
} OrrDisMemberAim;

typedef struct OrrDisMemberStores {
    uint8_t fuel;        /* of a soldier: water */
    uint8_t maintenance; /* of a soldier: rest */
    uint8_t primary_ammunition;
    uint8_t secondary_ammunition;
} OrrDisMemberStores;

/* Categories 1 and 2 are combat vehicles, 3 and 4 soldiers, 5 and 6 helicopters, 7 and 8 aeroplanes
 * and 9 supply vehicles. The even ones add their stores. */
typedef struct OrrDisGroupMember {
    OrrDisMemberPose pose;
    OrrDisMemberFlight flight ORR_DIS_IF(group_category >= 5 && group_category <= 8);
    int8_t speed ORR_DIS_ELSE;
    OrrDisMemberAim aim ORR_DIS_IF(group_category <= 6);
    OrrDisMemberStores stores ORR_DIS_IF(group_category % 2 == 0);
} OrrDisGroupMember;

typedef struct OrrDisIsGroupOf {
    OrrDisId group;
    uint8_t category;
    uint8_t member_count;
    uint32_t padding;
    double latitude;
    double longitude;
    const OrrDisGroupMember *members ORR_DIS_LIST(member_count)
        ORR_DIS_IF(category >= 1 && category <= 9);
} OrrDisIsGroupOf;

typedef struct OrrDisTransferOwnership {
    OrrDisId origin;
    OrrDisId receiver;
    uint32_t request;
    uint8_t reliability;
    uint8_t transfer_type;
    OrrDisId entity;
    uint32_t set_count;
    const OrrDisRecordSet *sets ORR_DIS_LIST(set_count);
} OrrDisTransferOwnership;

typedef struct OrrDisIsPartOf {
    OrrDisId origin;
    OrrDisId receiver;
    uint16_t nature;
    uint16_t position;
    OrrDisVector relative_location;
    OrrDisStation station;
    OrrDisEntityType part_type;
} OrrDisIsPartOf;

#endif
