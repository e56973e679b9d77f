/* What a link tells others of a platform besides its state: its articulated parts and its radars'
 * emissions, in the terms of DIS, which the RPR FOM shares. */
#ifndef ORRERY_OUTFIT_H
#define ORRERY_OUTFIT_H

#include <orrery/dis.h>
#include <orrery/mission.h>

/* So many fit into a PDU of the usual size. */
enum { ORR_MAX_RADARS = 16, ORR_MAX_JOINTS = 64 };

typedef struct OrrEmitter {
    int64_t name;
    int64_t function;
    double frequency;
    double power;
} OrrEmitter;

typedef struct OrrJoint {
    int64_t type;
    double value;
    int64_t on;
} OrrJoint;

/* A record of the scenario that begins with it has ORR_OUTFIT_FIELDS in its table. */
typedef struct OrrOutfit {
    ORR_MAP_OF(OrrEmitter) emitters;
    bool turret;
    ORR_LIST_OF(OrrJoint) parts;
} OrrOutfit;

ORR_API const OrrField orr_emitter_fields[];
ORR_API const OrrField orr_joint_fields[];

/* clang-format off */
#define ORR_OUTFIT_FIELDS                                                                          \
    {ORR_MAP_FIELD(OrrOutfit, emitters, ORR_RECORD_ITEM(OrrEmitter, orr_emitter_fields),           \
                   .shorthand = true),                                                             \
     .help = "What others learn of its radars, by their names"},                                   \
    {ORR_FIELD(OrrOutfit, turret), .fallback = "false",                                            \
     .help = "Whether it has a turret and a gun, its first two parts, which turn to each shot"},   \
    {ORR_LIST_FIELD(OrrOutfit, parts, ORR_RECORD_ITEM(OrrJoint, orr_joint_fields)),                \
     .help = "Articulated parts that stay as they are"}
/* clang-format on */

/* Parts */

/* It starts zeroed, pointing ahead. */
typedef struct OrrTurret {
    uint8_t changes;
    float azimuth;
    float elevation;
} OrrTurret;

ORR_API bool orr_check_joints(OrrSetup *setup, const OrrOutfit *outfit);

/* Turns it along a geocentric direction, on a body with that orientation. */
ORR_API void orr_lay_gun(OrrTurret *turret, OrrEuler orientation, OrrVector line);

/* Returns how many there are. */
ORR_API uint8_t orr_list_joints(const OrrOutfit *outfit, OrrTurret turret,
                                OrrDisParameter joints[ORR_MAX_JOINTS]);

/* Emissions */

typedef struct OrrAntennas {
    size_t count;
    const char **names;
    OrrLink *radars;
} OrrAntennas;

/* The radars of the component's own entity. */
ORR_API bool orr_find_antennas(OrrSetup *setup, OrrAntennas *antennas);

/* A system for each radar, with a search beam while that is on. */
typedef struct OrrRadiation {
    bool any;
    OrrDisEmitter systems[ORR_MAX_RADARS];
    OrrDisBeam beams[ORR_MAX_RADARS];
} OrrRadiation;

ORR_API void orr_describe_radars(OrrContext *sim, const OrrPlatform *platform,
                                 const OrrOutfit *outfit, const OrrAntennas *antennas,
                                 OrrRadiation *radiation);

#endif
