/* The PDUs of live entities, made for narrow radio links. Flags say which members are sent, and
 * numbers are the wire's fixed-point integers. The header's `status` is their subprotocol. */
#ifndef ORRERY_DIS_LIVE_H
#define ORRERY_DIS_LIVE_H

#include <orrery/dis_records.h>

typedef struct OrrDisLiveId {
    uint8_t site;
    uint8_t application;
    uint16_t entity;
} OrrDisLiveId;

/* Where it is left out, it is the sender's. */
typedef struct OrrDisLiveAddress {
    uint8_t site;
    uint8_t application;
} OrrDisLiveAddress;

typedef struct OrrDisLiveVector {
    int16_t x;
    int16_t y;
    int16_t z;
} OrrDisLiveVector;

typedef struct OrrDisLiveSmallVector {
    int8_t x;
    int8_t y;
    int8_t z;
} OrrDisLiveSmallVector;

typedef struct OrrDisLiveLocation {
    uint16_t reference_point;
    OrrDisLiveVector offset;
} OrrDisLiveLocation;

typedef struct OrrDisLiveAngles {
    int8_t psi;
    int8_t theta;
    int8_t phi;
} OrrDisLiveAngles;

typedef struct OrrDisLiveFineAngles {
    int16_t psi;
    int16_t theta;
    int16_t phi;
} OrrDisLiveFineAngles;

typedef struct OrrDisPositionError {
    int16_t horizontal;
    int16_t vertical;
} OrrDisPositionError;

typedef struct OrrDisOrientationError {
    int16_t azimuth;
    int16_t elevation;
    int16_t rotation;
} OrrDisOrientationError;

typedef struct OrrDisLiveReckoning {
    uint8_t algorithm;
    OrrDisLiveSmallVector acceleration;
    OrrDisLiveSmallVector angular_velocity;
} OrrDisLiveReckoning;

/* Time, space and position information. */
typedef struct OrrDisTspi {
    OrrDisLiveId entity;
    uint8_t flags;
    OrrDisLiveLocation location;
    OrrDisLiveVector velocity ORR_DIS_IF(flags & 0x1);
    OrrDisLiveAngles orientation ORR_DIS_IF(flags & 0x2);
    OrrDisPositionError position_error ORR_DIS_IF(flags & 0x4);
    OrrDisOrientationError orientation_error ORR_DIS_IF(flags & 0x8);
    OrrDisLiveReckoning reckoning ORR_DIS_IF(flags & 0x10);
    int16_t speed ORR_DIS_IF(flags & 0x20);
    uint8_t size ORR_DIS_IF(flags & 0x40);
    const uint8_t *data ORR_DIS_BYTES(size) ORR_DIS_IF(flags & 0x40);
} OrrDisTspi;

typedef struct OrrDisLiveAppearance {
    OrrDisLiveId entity;
    uint8_t flags;
    uint8_t more_flags ORR_DIS_IF(flags & 0x80);
    uint8_t force ORR_DIS_IF(flags & 0x1) ORR_DIS_NAMED(forces);
    OrrDisEntityType entity_type ORR_DIS_IF(flags & 0x2);
    OrrDisEntityType alternative_type ORR_DIS_IF(flags & 0x4);
    OrrDisMarking marking ORR_DIS_IF(flags & 0x8);
    uint32_t capabilities ORR_DIS_IF(flags & 0x10);
    uint32_t visual ORR_DIS_IF(flags & 0x20);
    uint32_t infrared ORR_DIS_IF(flags & 0x40);
    uint32_t electromagnetic ORR_DIS_IF((flags & 0x80) && (more_flags & 0x1));
    uint32_t audio ORR_DIS_IF((flags & 0x80) && (more_flags & 0x2));
} OrrDisLiveAppearance;

typedef struct OrrDisArticulatedParts {
    OrrDisLiveId entity;
    uint8_t parameter_count;
    const OrrDisParameter *parameters ORR_DIS_LIST(parameter_count);
} OrrDisArticulatedParts;

typedef struct OrrDisLiveFire {
    OrrDisLiveId entity;
    uint8_t flags;
    OrrDisLiveId target ORR_DIS_IF(flags & 0x1);
    OrrDisLiveAddress munition_address ORR_DIS_IF((flags & 0x4) && (flags & 0x2));
    uint16_t munition ORR_DIS_IF(flags & 0x4);
    OrrDisLiveAddress event_address ORR_DIS_IF(flags & 0x8);
    uint16_t event;
    OrrDisLiveLocation location ORR_DIS_IF(flags & 0x40);
    OrrDisEntityType munition_type;
    uint16_t warhead ORR_DIS_IF(flags & 0x10);
    uint16_t fuse ORR_DIS_IF(flags & 0x10);
    uint16_t quantity ORR_DIS_IF(flags & 0x20);
    uint16_t rate ORR_DIS_IF(flags & 0x20);
    OrrDisLiveVector velocity;
    uint16_t range;
} OrrDisLiveFire;

typedef struct OrrDisLiveDetonation {
    OrrDisLiveId entity;
    uint8_t flags;
    uint8_t more_flags ORR_DIS_IF(flags & 0x80);
    OrrDisLiveId target ORR_DIS_IF(flags & 0x1);
    OrrDisLiveAddress munition_address ORR_DIS_IF((flags & 0x4) && (flags & 0x2));
    uint16_t munition ORR_DIS_IF(flags & 0x4);
    OrrDisLiveAddress event_address ORR_DIS_IF((flags & 0x88) == 0x88 && (more_flags & 0x2));
    uint16_t event ORR_DIS_IF((flags & 0x80) && (more_flags & 0x2));
    OrrDisLiveLocation location ORR_DIS_IF(!(flags & 0x40));
    OrrDisLiveVector velocity;
    OrrDisLiveFineAngles orientation ORR_DIS_IF((flags & 0x80) && (more_flags & 0x1) &&
                                                !other_layout);
    OrrDisLiveAngles coarse_orientation ORR_DIS_IF((flags & 0x80) && (more_flags & 0x1) &&
                                                   other_layout);
    OrrDisEntityType munition_type;
    uint16_t warhead ORR_DIS_IF(flags & 0x10);
    uint16_t fuse ORR_DIS_IF(flags & 0x10);
    uint16_t quantity ORR_DIS_IF(flags & 0x20);
    uint16_t rate ORR_DIS_IF(flags & 0x20);
    OrrDisLiveVector relative_location ORR_DIS_IF(flags & 0x40);
    uint8_t result ORR_DIS_NAMED(results);
} OrrDisLiveDetonation;

#endif
