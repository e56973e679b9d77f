/* The PDUs of minefields and of the synthetic environment. */
#ifndef ORRERY_DIS_ENVIRONMENT_H
#define ORRERY_DIS_ENVIRONMENT_H

#include <orrery/dis_records.h>

/* Minefields */

typedef struct OrrDisPerimeterPoint {
    float x; /* from the minefield's location */
    float y;
} OrrDisPerimeterPoint;

typedef struct OrrDisMinefieldState {
    OrrDisId minefield;
    uint16_t sequence;
    uint8_t force ORR_DIS_NAMED(forces);
    uint8_t point_count;
    OrrDisEntityType minefield_type;
    uint16_t mine_type_count;
    OrrVector location;
    OrrDisAngles orientation;
    uint16_t appearance;
    uint16_t protocol_mode;
    const OrrDisPerimeterPoint *perimeter ORR_DIS_LIST(point_count);
    const OrrDisEntityType *mine_types ORR_DIS_LIST(mine_type_count);
} OrrDisMinefieldState;

typedef struct OrrDisMinefieldQuery {
    OrrDisId minefield;
    OrrDisId requester;
    uint8_t request;
    uint8_t point_count;
    uint8_t padding;
    uint8_t sensor_count;
    uint32_t filter; /* which lists of Minefield Data are wanted */
    OrrDisEntityType mine_type;
    const OrrDisPerimeterPoint *perimeter ORR_DIS_LIST(point_count);
    const uint16_t *sensors ORR_DIS_LIST(sensor_count);
    uint8_t padding_2[3] ORR_DIS_ALIGN(4);
} OrrDisMinefieldQuery;

/* Trip wires: how many each mine has, how many vertices each wire has, and those. */
typedef struct OrrDisMinefieldData {
    OrrDisId minefield;
    OrrDisId requester;
    uint16_t sequence;
    uint8_t request;
    uint8_t pdu_number;
    uint8_t pdu_total;
    uint8_t mines;
    uint8_t sensor_count;
    uint8_t padding;
    uint32_t filter;
    OrrDisEntityType mine_type;
    const uint16_t *sensors ORR_DIS_LIST(sensor_count);
    uint8_t padding_2[3] ORR_DIS_ALIGN(4);
    const OrrDisVector *locations ORR_DIS_LIST(mines);
    const float *ground_depths ORR_DIS_LIST(mines) ORR_DIS_IF(filter & 0x1);
    const float *water_depths ORR_DIS_LIST(mines) ORR_DIS_IF(filter & 0x2);
    const float *snow_depths ORR_DIS_LIST(mines) ORR_DIS_IF(filter & 0x4);
    const OrrDisAngles *orientations ORR_DIS_LIST(mines) ORR_DIS_IF(filter & 0x8);
    const float *thermal_contrasts ORR_DIS_LIST(mines) ORR_DIS_IF(filter & 0x10);
    const float *reflectances ORR_DIS_LIST(mines) ORR_DIS_IF(filter & 0x20);
    const OrrDisClockTime *emplacements ORR_DIS_LIST(mines) ORR_DIS_IF(filter & 0x40);
    const uint16_t *numbers ORR_DIS_LIST(mines);
    const uint16_t *fusings ORR_DIS_LIST(mines) ORR_DIS_IF(filter & 0x100);
    const uint8_t *detectabilities ORR_DIS_LIST((mines * sensor_count)) ORR_DIS_IF(filter & 0x200);
    const uint8_t *paint_schemes ORR_DIS_LIST(mines) ORR_DIS_IF(filter & 0x400);
    uint8_t padding_3[3] ORR_DIS_ALIGN(4);
    const uint8_t *wires ORR_DIS_LIST(mines) ORR_DIS_IF(filter & 0x80);
    uint8_t padding_4[3] ORR_DIS_ALIGN(4);
    const uint8_t *wire_sizes ORR_DIS_LIST(sum(wires, mines)) ORR_DIS_IF(filter & 0x80);
    uint8_t padding_5[3] ORR_DIS_ALIGN(4);
    const OrrDisVector *vertices ORR_DIS_LIST(sum(wire_sizes, sum(wires, mines)))
        ORR_DIS_IF(filter & 0x80);
} OrrDisMinefieldData;

typedef struct OrrDisMinefieldNack {
    OrrDisId minefield;
    OrrDisId requester;
    uint8_t request;
    uint8_t missing_count;
    const uint8_t *missing ORR_DIS_LIST(missing_count);
} OrrDisMinefieldNack;

/* Environmental processes. A rate is that of the member whose name it shares. */

typedef struct OrrDisDrift {
    OrrDisVector velocity;
    OrrDisVector angular_velocity;
} OrrDisDrift;

typedef struct OrrDisMovingPoint {
    OrrVector location;
    OrrDisVector velocity;
    uint32_t padding;
} OrrDisMovingPoint;

typedef struct OrrDisLine {
    OrrVector start;
    OrrVector end;
} OrrDisLine;

typedef struct OrrDisMovingLine {
    OrrVector start;
    OrrVector end;
    OrrDisVector start_velocity;
    OrrDisVector end_velocity;
} OrrDisMovingLine;

typedef struct OrrDisSphere {
    OrrVector location;
    float radius;
    uint32_t padding;
} OrrDisSphere;

typedef struct OrrDisMovingSphere {
    OrrVector location;
    float radius;
    float radius_rate;
    OrrDisDrift drift;
} OrrDisMovingSphere;

/* An ellipsoid, whose size is its sigmas, or a box. */
typedef struct OrrDisVolume {
    OrrVector location;
    OrrDisVector size;
    OrrDisAngles orientation;
} OrrDisVolume;

typedef struct OrrDisMovingVolume {
    OrrVector location;
    OrrDisVector size;
    OrrDisVector size_rate;
    OrrDisAngles orientation;
    OrrDisDrift drift;
    uint32_t padding;
} OrrDisMovingVolume;

typedef struct OrrDisCone {
    OrrVector location; /* of the vertex */
    OrrDisAngles orientation;
    float height;
    float peak_angle;
    uint32_t padding;
} OrrDisCone;

typedef struct OrrDisMovingCone {
    OrrVector location;
    OrrDisAngles orientation;
    OrrDisDrift drift;
    float height;
    float height_rate;
    float peak_angle;
    float peak_angle_rate;
    uint32_t padding;
} OrrDisMovingCone;

typedef struct OrrDisPlume {
    OrrVector location; /* of the source */
    OrrDisAngles orientation;
    OrrDisVector size;
    OrrDisVector size_rate;
    float edge_height; /* of the leading edge's centroid */
    OrrDisVector edge_velocity;
    uint32_t padding;
} OrrDisPlume;

typedef struct OrrDisPuff {
    OrrVector location;
    OrrVector source;
    OrrDisVector size;
    OrrDisVector size_rate;
    OrrDisAngles orientation;
    OrrDisDrift drift;
    float centroid_height;
} OrrDisPuff;

typedef struct OrrDisCombicState {
    uint32_t age;
    OrrDisEntityType munition_type;
    uint32_t sources;
    uint16_t geometry_index;
    uint16_t padding;
    uint32_t source_type;
    float barrage_rate;
    float barrage_duration;
    float crosswind_length;
    float downwind_length;
    OrrDisVector detonation_velocity;
    uint32_t padding_2;
} OrrDisCombicState;

typedef struct OrrDisFlareState {
    uint32_t age;
    OrrDisEntityType source_type;
    uint32_t intensity;
    uint32_t sources;
    uint16_t geometry_index;
    uint16_t padding;
} OrrDisFlareState;

typedef struct OrrDisEnvironmentRecord {
    uint32_t type;
    uint16_t length ORR_DIS_LENGTH(1, (version >= 7) == other_heads ? 8 : 0, 8);
    int16_t length_error ORR_DIS_UNSENT;
    uint8_t index;
    uint8_t padding;
    union {
        OrrVector point ORR_DIS_IF(typed &&type == 0xa0000);
        OrrDisMovingPoint moving_point ORR_DIS_IF(typed &&type == 0xa000000);
        OrrDisLine line ORR_DIS_IF(typed &&type == 0xc0000);
        OrrDisMovingLine moving_line ORR_DIS_IF(typed &&type == 0xc000000);
        OrrDisSphere bounding_sphere ORR_DIS_IF(typed &&type == 0x10000);
        OrrDisSphere sphere ORR_DIS_IF(typed &&type == 0xd0000);
        OrrDisMovingSphere moving_sphere ORR_DIS_IF(typed &&type == 0xd000000);
        OrrDisVolume ellipsoid ORR_DIS_IF(typed &&type == 0x100000);
        OrrDisMovingVolume moving_ellipsoid ORR_DIS_IF(typed &&type == 0x10000000);
        OrrDisCone cone ORR_DIS_IF(typed &&type == 0x300000);
        OrrDisMovingCone moving_cone ORR_DIS_IF(typed &&type == 0x30000000);
        OrrDisVolume box ORR_DIS_IF(typed &&type == 0x500000); /* located by a corner */
        OrrDisMovingVolume moving_box ORR_DIS_IF(typed &&type == 0x50000000);
        OrrDisVolume centred_box ORR_DIS_IF(typed &&type == 0x5000000);
        OrrDisPlume plume ORR_DIS_IF(typed &&type == 0x60000000);
        OrrDisPuff puff ORR_DIS_IF(typed &&type == 0x70000000);
        OrrDisCombicState combic ORR_DIS_IF(typed &&type == 0x100);
        OrrDisFlareState flare ORR_DIS_IF(typed &&type == 0x103);
    };
    uint16_t size ORR_DIS_UNSENT;
    const uint8_t *data ORR_DIS_REST(size); /* all of any other type */
} OrrDisEnvironmentRecord;

typedef struct OrrDisEnvironmentalProcess {
    OrrDisId process;
    OrrDisOtherType environment_type;
    uint8_t model_type;
    uint8_t environment_status;
    uint16_t record_count;
    uint16_t sequence;
    const OrrDisEnvironmentRecord *records ORR_DIS_LIST(record_count);
} OrrDisEnvironmentalProcess;

/* Gridded data */

typedef struct OrrDisGridAxis {
    double first;
    double last;
    uint16_t domain_points;
    uint8_t interleaf;
    uint8_t irregular;
    uint16_t points; /* in this PDU */
    uint16_t first_index;
    double scale ORR_DIS_IF(irregular);
    double offset ORR_DIS_IF(irregular);
    const uint16_t *positions ORR_DIS_LIST(points) ORR_DIS_IF(irregular);
    uint8_t padding[7] ORR_DIS_ALIGN(8);
} OrrDisGridAxis;

typedef struct OrrDisGridValues {
    uint16_t sample_type;
    uint16_t representation; /* 0 bytes, 1 scaled integers, 2 floats */
    float scale ORR_DIS_IF(representation == 1);
    float offset ORR_DIS_IF(representation == 1);
    uint16_t count;
    uint16_t padding ORR_DIS_IF(representation == 2);
    const uint16_t *integers ORR_DIS_LIST(count) ORR_DIS_IF(representation == 1);
    const float *floats ORR_DIS_LIST(count) ORR_DIS_IF(representation == 2);
    const uint8_t *bytes ORR_DIS_BYTES(count) ORR_DIS_IF(!representation || representation > 2);
    uint8_t padding_2[3] ORR_DIS_ALIGN(representation ? 4 : 2);
} OrrDisGridValues;

typedef struct OrrDisGriddedData {
    OrrDisId origin;
    uint16_t field;
    uint16_t pdu_number;
    uint16_t pdu_total;
    uint16_t coordinate_system;
    uint8_t axis_count;
    uint8_t constant_grid;
    OrrDisOtherType environment_type;
    OrrDisAngles orientation;
    OrrDisClockTime sample_time;
    uint32_t total_values;
    uint8_t dimension; /* of the vector at each point */
    uint8_t padding[3];
    const OrrDisGridAxis *axes ORR_DIS_LIST(axis_count);
    const OrrDisGridValues *values ORR_DIS_LIST(dimension);
} OrrDisGriddedData;

/* Objects */

typedef struct OrrDisObjectType {
    uint8_t domain;
    uint8_t kind;
    uint8_t category;
    uint8_t subcategory;
} OrrDisObjectType;

typedef struct OrrDisPointObject {
    OrrDisId object;
    OrrDisId referenced;
    uint16_t update;
    uint8_t force ORR_DIS_NAMED(forces);
    uint8_t modifications;
    OrrDisObjectType object_type;
    OrrVector location;
    OrrDisAngles orientation;
    uint32_t specific_appearance;
    uint16_t general_appearance;
    uint16_t padding;
    OrrDisAddress requester;
    OrrDisAddress receiver;
    uint32_t padding_2;
} OrrDisPointObject;

typedef struct OrrDisSegmentSize {
    float length;
    float width;
    float height;
    float depth;
} OrrDisSegmentSize;

typedef struct OrrDisWholeSegmentSize {
    uint16_t length;
    uint16_t width;
    uint16_t height;
    uint16_t depth;
} OrrDisWholeSegmentSize;

typedef struct OrrDisSegment {
    uint8_t number;
    uint8_t modifications;
    uint16_t general_appearance;
    uint32_t specific_appearance;
    OrrVector location;
    OrrDisAngles orientation;
    OrrDisSegmentSize size ORR_DIS_IF(new_layout);
    OrrDisWholeSegmentSize whole_size ORR_DIS_ELSE;
    uint32_t padding;
} OrrDisSegment;

typedef struct OrrDisLinearObject {
    OrrDisId object;
    OrrDisId referenced;
    uint16_t update;
    uint8_t force ORR_DIS_NAMED(forces);
    uint8_t segment_count;
    OrrDisAddress requester;
    OrrDisAddress receiver;
    OrrDisObjectType object_type;
    const OrrDisSegment *segments ORR_DIS_LIST(segment_count);
} OrrDisLinearObject;

typedef struct OrrDisArealObject {
    OrrDisId object;
    OrrDisId referenced;
    uint16_t update;
    uint8_t force ORR_DIS_NAMED(forces);
    uint8_t modifications;
    OrrDisObjectType object_type;
    uint32_t specific_appearance;
    uint16_t general_appearance;
    uint16_t point_count;
    OrrDisAddress requester;
    OrrDisAddress receiver;
    const OrrVector *points ORR_DIS_LIST(point_count);
} OrrDisArealObject;

#endif
