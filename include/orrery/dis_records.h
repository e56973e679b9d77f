/* The records that DIS PDUs share, and how to read the layouts in the dis_*.h headers.
 *
 * Each struct is also the description from which the build makes its decoder, encoder and JSON.
 * Members go on the wire in their order, big-endian and without gaps, unless a mark below says
 * otherwise. Units are metres, seconds, radians, kilograms and hertz unless another is named.
 * Codes are those of SISO-REF-010. Leave padding 0: it is there so that a PDU whose sender did not
 * can be encoded again exactly. */
#ifndef ORRERY_DIS_RECORDS_H
#define ORRERY_DIS_RECORDS_H

#include <orrery/geo.h>

#include <stdint.h>

/* Lists. The pointer leads to that many items, bytes or bits. */
#define ORR_DIS_LIST(count)
#define ORR_DIS_BYTES(count)
#define ORR_DIS_BITS(count)
#define ORR_DIS_REST(count) /* as many as the rest of the record or PDU holds */

/* The member exists only if the condition holds, or only if none of those just above it does.
 * Conditions name earlier members and these properties of the PDU:
 *   version         of the protocol
 *   descriptor      an OrrDisDescriptor, from the status of a Fire or Detonation
 *   typed           not ORR_DIS_RAW_RECORDS
 *   other_layout    ORR_DIS_OTHER_LAYOUT
 *   new_layout      version 7, or else ORR_DIS_OTHER_LAYOUT, but not both
 *   other_heads     ORR_DIS_OTHER_HEADS
 *   group_category  of an IsGroupOf
 *   interrogator    an IFF system is one, by its type or else by bit 4 of its options */
#define ORR_DIS_IF(condition)
#define ORR_DIS_ELSE

/* Lengths, which encoding works out. The first is the record's size in units of that many bits,
 * without its first `uncounted` bytes; zeros fill the record to a multiple of `alignment` bytes.
 * The second is its size in 32-bit words, or 0 above 255. Where a sender's figure differs, the
 * member `length_error` keeps the difference. */
#define ORR_DIS_LENGTH(bits, uncounted, alignment)
#define ORR_DIS_WORDS

#define ORR_DIS_ALIGN(bytes) /* padding, up to a multiple of that from the record's start */
#define ORR_DIS_PLUS(amount) /* the wire has the value plus that */
#define ORR_DIS_UNSENT       /* not on the wire */
#define ORR_DIS_TEXT         /* JSON also gives these bytes as text, if they are printable */
#define ORR_DIS_NAMED(names) /* JSON also gives the code's name */

/* In an identifier: nobody, and everybody. */
enum { ORR_DIS_NONE = 0, ORR_DIS_ALL = 0xffff };

typedef struct OrrDisAddress {
    uint16_t site;
    uint16_t application;
} OrrDisAddress;

/* Of an entity, aggregate, minefield or object; of a simulation if `entity` is 0. */
typedef struct OrrDisId {
    uint16_t site;
    uint16_t application;
    uint16_t entity;
} OrrDisId;

typedef struct OrrDisEventId {
    uint16_t site;
    uint16_t application;
    uint16_t event;
} OrrDisEventId;

/* 1:1:225:1:1:3:0 is a platform, on land, of the United States, a tank, an M1 Abrams, an M1A2. */
typedef struct OrrDisEntityType {
    uint8_t kind;
    uint8_t domain;
    uint16_t country;
    uint8_t category;
    uint8_t subcategory;
    uint8_t specific;
    uint8_t extra;
} OrrDisEntityType;

/* Of an aggregate or an environment, whose codes are not those of entities. */
typedef struct OrrDisOtherType {
    uint8_t kind;
    uint8_t domain;
    uint16_t country; /* of an environment: its class */
    uint8_t category;
    uint8_t subcategory;
    uint8_t specific;
    uint8_t extra;
} OrrDisOtherType;

/* Places in the world are OrrVector: geocentric, in doubles. */
typedef struct OrrDisVector {
    float x;
    float y;
    float z;
} OrrDisVector;

/* As OrrEuler: turns of the geocentric axes, not heading, pitch and roll. */
typedef struct OrrDisAngles {
    float psi;
    float theta;
    float phi;
} OrrDisAngles;

typedef struct OrrDisClockTime {
    uint32_t hour;      /* since 1970 */
    uint32_t past_hour; /* as a timestamp */
} OrrDisClockTime;

typedef struct OrrDisMarking {
    uint8_t character_set; /* 1 ASCII; 2 and 3 are codes, not text */
    char text[11];         /* no zero ends a full one */
} OrrDisMarking;

typedef struct OrrDisStation {
    uint16_t name;
    uint16_t number;
} OrrDisStation;

/* Variable parameters: the 16-byte records of Entity State and Detonation. */

typedef struct OrrDisArticulation {
    uint8_t change;       /* counts up with each one */
    uint16_t attached_to; /* 0 for the entity, or a record's place counted from 1 */
    uint32_t type;        /* class plus metric: the first turret, 4096, plus azimuth, 11 */
    float value;
    uint32_t padding;
} OrrDisArticulation;

typedef struct OrrDisAttachment {
    uint8_t detached;
    uint16_t attached_to;
    uint32_t station;
    OrrDisEntityType part_type;
} OrrDisAttachment;

typedef struct OrrDisSeparation {
    uint8_t reason;
    uint8_t earlier_state;
    uint8_t padding;
    OrrDisId parent;
    uint16_t padding_2;
    OrrDisStation station;
} OrrDisSeparation;

typedef struct OrrDisTypeChange {
    uint8_t change;
    OrrDisEntityType entity_type;
    uint8_t padding[6];
} OrrDisTypeChange;

typedef struct OrrDisAssociation {
    uint8_t change;
    uint8_t status;
    uint8_t type;
    OrrDisId entity;
    uint16_t own_station;
    uint8_t connection_type;
    uint8_t member_type;
    uint16_t group;
} OrrDisAssociation;

typedef struct OrrDisParameter {
    uint8_t kind;
    union {
        OrrDisArticulation articulation ORR_DIS_IF(kind == 0);
        OrrDisAttachment attachment ORR_DIS_IF(kind == 1);
        OrrDisSeparation separation ORR_DIS_IF(kind == 2);
        OrrDisTypeChange type_change ORR_DIS_IF(kind == 3);
        OrrDisAssociation association ORR_DIS_IF(kind == 4);
        uint8_t data[15] ORR_DIS_ELSE;
    };
} OrrDisParameter;

/* Datums */

typedef struct OrrDisFixedDatum {
    uint32_t id;
    uint32_t value;
} OrrDisFixedDatum;

typedef struct OrrDisDatum {
    uint32_t id;
    uint32_t bits ORR_DIS_PLUS(other_heads ? 64 : 0);
    const uint8_t *value ORR_DIS_BITS(bits) ORR_DIS_TEXT;
    uint8_t padding[7] ORR_DIS_ALIGN(8);
} OrrDisDatum;

typedef struct OrrDisDatums {
    uint32_t fixed_count;
    uint32_t variable_count;
    const OrrDisFixedDatum *fixed ORR_DIS_LIST(fixed_count);
    const OrrDisDatum *variable ORR_DIS_LIST(variable_count);
} OrrDisDatums;

typedef struct OrrDisDatumIds {
    uint32_t fixed_count;
    uint32_t variable_count;
    const uint32_t *fixed ORR_DIS_LIST(fixed_count);
    const uint32_t *variable ORR_DIS_LIST(variable_count);
} OrrDisDatumIds;

typedef struct OrrDisRecordSet {
    uint32_t id;
    uint32_t serial;
    uint32_t padding ORR_DIS_IF(new_layout);
    uint16_t record_bits; /* of each */
    uint16_t records;
    const uint8_t *values ORR_DIS_BYTES((record_bits + 7U) / 8 * records);
    uint8_t padding_2[7] ORR_DIS_ALIGN(new_layout ? 8 : 4);
} OrrDisRecordSet;

/* Standard variable records, which came with version 7. */

typedef struct OrrDisBlankingSector {
    uint16_t padding;
    uint8_t emitter;
    uint8_t beam;
    uint8_t state;
    uint8_t padding_2;
    float left_azimuth;
    float right_azimuth;
    float lower_elevation;
    float upper_elevation;
    float residual_power; /* dBm */
    uint8_t padding_3[8];
} OrrDisBlankingSector;

typedef struct OrrDisPull {
    float offset;
    float width;
    float rate;
    float acceleration;
} OrrDisPull;

typedef struct OrrDisAngleDeception {
    uint16_t padding;
    uint8_t emitter;
    uint8_t beam;
    uint8_t state;
    uint8_t padding_2;
    OrrDisPull azimuth;
    OrrDisPull elevation;
    uint32_t padding_3;
} OrrDisAngleDeception;

typedef struct OrrDisFalseTargets {
    uint16_t padding;
    uint8_t emitter;
    uint8_t beam;
    uint8_t state;
    uint8_t padding_2[3];
    uint16_t targets;
    float walk_speed;
    float walk_acceleration;
    float longest_walk;
    float keep_time;
    float echo_spacing;
    float first_offset;
} OrrDisFalseTargets;

typedef struct OrrDisPrecisionAimpoint {
    uint16_t padding;
    OrrVector location;
    OrrDisVector relative_location; /* in the target's body axes */
    OrrDisVector velocity;
    OrrDisVector acceleration;
    OrrDisId target;
    uint8_t component;
    uint8_t spot_type;
    float semi_major_axis;
    float semi_minor_axis;
    float spot_angle;
    float peak_irradiance;
    uint32_t padding_2;
} OrrDisPrecisionAimpoint;

typedef struct OrrDisBeamPattern {
    OrrDisAngles direction;
    float azimuth_width;
    float elevation_width;
    uint8_t reference_system;
    uint8_t padding[3];
    float field_z;
    float field_x;
    float phase;
    uint32_t padding_2;
} OrrDisBeamPattern;

typedef struct OrrDisDeposition {
    OrrDisId target;
    uint16_t padding;
    float peak_irradiance;
} OrrDisDeposition;

typedef struct OrrDisAreaAimpoint {
    uint16_t padding;
    uint16_t pattern_count;
    uint16_t deposition_count;
    const OrrDisBeamPattern *patterns ORR_DIS_LIST(pattern_count);
    const OrrDisDeposition *depositions ORR_DIS_LIST(deposition_count);
} OrrDisAreaAimpoint;

typedef struct OrrDisEnergyDamage {
    uint16_t padding;
    OrrDisVector relative_location;
    float diameter;
    float temperature; /* Celsius */
    uint8_t component;
    uint8_t status;
    uint8_t visual_status;
    uint8_t smoke_colour;
    OrrDisEventId event;
    uint16_t padding_2;
} OrrDisEnergyDamage;

typedef struct OrrDisIoEffect {
    uint8_t status;
    uint8_t link_type;
    uint8_t effect;
    uint8_t duty_cycle; /* per cent */
    uint16_t duration;
    uint16_t process;
    uint16_t padding;
} OrrDisIoEffect;

typedef struct OrrDisIoNode {
    uint8_t node_type;
    uint8_t padding;
    OrrDisId entity;
    uint16_t element;
} OrrDisIoNode;

typedef struct OrrDisRecord {
    uint32_t type;
    uint16_t length ORR_DIS_LENGTH(8, 0, other_layout ? 1 : 8);
    int16_t length_error ORR_DIS_UNSENT;
    union {
        OrrDisBlankingSector blanking_sector ORR_DIS_IF(typed &&type == 3500);
        OrrDisAngleDeception angle_deception ORR_DIS_IF(typed &&type == 3501);
        OrrDisFalseTargets false_targets ORR_DIS_IF(typed &&type == 3502);
        OrrDisPrecisionAimpoint precision_aimpoint ORR_DIS_IF(typed &&type == 4000);
        OrrDisAreaAimpoint area_aimpoint ORR_DIS_IF(typed &&type == 4001);
        OrrDisEnergyDamage damage ORR_DIS_IF(typed &&type == 4500);
        OrrDisIoEffect io_effect ORR_DIS_IF(typed &&type == 5500);
        OrrDisIoNode io_node ORR_DIS_IF(typed &&type == 5501);
    };
    uint16_t size ORR_DIS_UNSENT;
    const uint8_t *data ORR_DIS_REST(size); /* all of any other type */
} OrrDisRecord;

#endif
