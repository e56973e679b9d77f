/* What DIS and the RPR FOM 2.0 have in common. One table of classes and their fields drives the
 * encoding, the decoding, the declarations to the RTI and the text of the small module. */
#ifndef LINK_GATEWAY_MAPPING_H
#define LINK_GATEWAY_MAPPING_H

#include "hla/fom/model.h"

#include <orrery/dis.h>

/* One object or interaction in the terms of DIS: a PDU, and beside it those of its parts that RPR
 * keeps apart. */
typedef struct RprRecord {
    OrrDisPdu pdu;
    OrrDisVector position; /* of a system on its host */
    OrrDisEmitter emitter;
    OrrDisBeam beam;
    OrrDisIffLayer layer; /* the second */
    uint8_t has_layer;
    uint64_t stream;
    uint32_t signal_words[3]; /* with which a signal's data starts */
    size_t signal_size;       /* of the rest of its data */
} RprRecord;

/* How a value is written. Those after RPR_BITS have a pair of functions each. */
typedef enum RprForm {
    RPR_PLAIN, /* the member's numbers, each of `unit` bytes */
    RPR_BITS,  /* `width` bits of the member from `shift` up, as a number of `unit` bytes */
    RPR_ENTITY_TYPE,
    RPR_SPATIAL,
    RPR_CAMOUFLAGE,
    RPR_PARTS,
    RPR_ENTITY_NAME,
    RPR_RADIO_NAME,
    RPR_EMITTER_NAME,
    RPR_EVENT_NAME,
    RPR_TARGET_NAMES,
    RPR_RADIO_TYPE,
    RPR_ANTENNA,
    RPR_MODULATION,
    RPR_HOPPING,
    RPR_AUDIO,
    RPR_SIGNAL_DATA,
    RPR_ALTITUDE,
    RPR_IFF_SIGNALS,
    RPR_WORDS,
    RPR_DATUMS,
    RPR_RECORD_SETS,
    RPR_FORM_COUNT
} RprForm;

/* The layouts of an entity's appearance. */
typedef enum RprLook {
    RPR_LAND = 1,
    RPR_AIR = 2,
    RPR_SURFACE = 4,
    RPR_SUBSURFACE = 8,
    RPR_SPACE = 16,
    RPR_MUNITION = 32,
    RPR_LIFE = 64,
    RPR_CULTURE = 128,
    RPR_SENSOR = 256,
    RPR_OTHER = 512,
} RprLook;

/* An attribute or a parameter. */
typedef struct RprField {
    const char *name;
    const char *type;
    uint8_t form;
    uint16_t offset;  /* in RprRecord */
    uint8_t size;     /* of the member, or of a list's item */
    uint8_t unit;     /* see RprForm */
    uint16_t counter; /* the offset of a list's count */
    uint8_t shift;
    uint8_t width;
    uint8_t life_shift; /* where life forms have it elsewhere */
    uint16_t looks;     /* that have it; 0 for all */
    bool inverted;
    bool needed; /* before an object can appear in DIS */
} RprField;

typedef enum RprKind {
    RPR_EVENT,
    RPR_ENTITY,
    RPR_TRANSMITTER,
    RPR_RECEIVER,
    RPR_DESIGNATOR,
    RPR_IFF,
    RPR_EMITTER,
    RPR_BEAM,
    RPR_KIND_COUNT
} RprKind;

/* A class comes after its parent, and the object classes come first. */
typedef enum RprClassId {
    RPR_ROOT,
    RPR_BASE_ENTITY,
    RPR_PHYSICAL_ENTITY,
    RPR_PLATFORM,
    RPR_GROUND_VEHICLE,
    RPR_AIRCRAFT,
    RPR_SURFACE_VESSEL,
    RPR_SUBMERSIBLE_VESSEL,
    RPR_SPACECRAFT,
    RPR_AMPHIBIOUS_VEHICLE,
    RPR_MULTI_DOMAIN_PLATFORM,
    RPR_LIFEFORM,
    RPR_HUMAN,
    RPR_NON_HUMAN,
    RPR_MUNITION_ENTITY,
    RPR_CULTURAL_FEATURE,
    RPR_SUPPLIES,
    RPR_RADIO_ENTITY,
    RPR_EXPENDABLES,
    RPR_SENSOR_ENTITY,
    RPR_EMBEDDED_SYSTEM,
    RPR_RADIO_TRANSMITTER,
    RPR_RADIO_RECEIVER,
    RPR_DESIGNATOR_SYSTEM,
    RPR_EMITTER_SYSTEM,
    RPR_IFF_SYSTEM,
    RPR_NATO_IFF,
    RPR_NATO_INTERROGATOR,
    RPR_NATO_TRANSPONDER,
    RPR_SOVIET_IFF,
    RPR_SOVIET_INTERROGATOR,
    RPR_SOVIET_TRANSPONDER,
    RPR_RRB,
    RPR_EMITTER_BEAM,
    RPR_RADAR_BEAM,
    RPR_JAMMER_BEAM,
    RPR_WEAPON_FIRE,
    RPR_MUNITION_DETONATION,
    RPR_COLLISION,
    RPR_COLLISION_ELASTIC,
    RPR_RADIO_SIGNAL,
    RPR_AUDIO_SIGNAL, /* these four in the order of DIS's classes of encoding */
    RPR_RAW_SIGNAL,
    RPR_APPLICATION_SIGNAL,
    RPR_DATABASE_SIGNAL,
    RPR_CREATE_ENTITY,
    RPR_CREATE_ENTITY_R,
    RPR_REMOVE_ENTITY,
    RPR_REMOVE_ENTITY_R,
    RPR_START_RESUME,
    RPR_START_RESUME_R,
    RPR_STOP_FREEZE,
    RPR_STOP_FREEZE_R,
    RPR_ACKNOWLEDGE,
    RPR_ACKNOWLEDGE_R,
    RPR_ACTION_REQUEST,
    RPR_ACTION_REQUEST_R,
    RPR_ACTION_RESPONSE,
    RPR_ACTION_RESPONSE_R,
    RPR_DATA_QUERY,
    RPR_DATA_QUERY_R,
    RPR_SET_DATA,
    RPR_SET_DATA_R,
    RPR_DATA,
    RPR_DATA_R,
    RPR_EVENT_REPORT,
    RPR_COMMENT,
    RPR_RECORD_R,
    RPR_SET_RECORD_R,
    RPR_RECORD_QUERY_R,
    RPR_CLASS_COUNT
} RprClassId;

/* A field with the name of an inherited one takes its place, as the class has another PDU. */
typedef struct RprClass {
    const char *name;
    RprClassId parent;
    RprKind kind;
    uint8_t type; /* of PDU; 0 if the class only passes fields on */
    const RprField *fields;
    size_t field_count;
} RprClass;

extern const RprClass rpr_classes[RPR_CLASS_COUNT];

static inline bool rpr_is_object_class(RprClassId id) { return id < RPR_WEAPON_FIRE; }

/* A set of a class's fields is a bit for each. */
enum { RPR_MOST_FIELDS = 64, RPR_SPATIAL_INDEX = 2 };

/* All of a class's fields, the inherited ones first. */
typedef struct RprLayout {
    RprClassId id;
    size_t count;
    size_t inherited;
    uint64_t needed;
    const RprField *fields[RPR_MOST_FIELDS];
} RprLayout;

void rpr_lay_out(RprClassId id, RprLayout *layout);
RprClassId rpr_class_of_entity(OrrDisEntityType type);
RprLook rpr_look(OrrDisEntityType type);

/* Writes the name with those of the classes above it, but for the root. */
void rpr_class_name(RprClassId id, char *name, size_t size);

/* Data types that differ only in their names, which have spaces between them. `parts` has the
 * enumerators, fields or alternatives as NAME:VALUE, NAME:TYPE or ENUMERATOR:NAME:TYPE. */
typedef struct RprTypes {
    FomTypeKind kind;
    const char *names;
    const char *base;
    const char *parts;
    const char *size; /* bits or cardinality; of a variant, its discriminant's name */
    const char *encoding;
} RprTypes;

/* A row without names ends them. */
extern const RprTypes rpr_types[];

#endif
