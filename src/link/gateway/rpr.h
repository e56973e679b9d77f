/* The RPR FOM 2.0 for whoever publishes or follows entities: a small module, and the encodings of
 * an entity's main attributes. Marking and ForceIdentifier are the bytes of their DIS members. */
#ifndef LINK_GATEWAY_RPR_H
#define LINK_GATEWAY_RPR_H

#include <orrery/dis.h>
#include <orrery/fom.h>

#define RPR_MODULE_NAME "orrery-rpr.xml"

/* The part of the RPR FOM that the gateway maps, as XML for the caller to free. It merges with the
 * real files. */
char *rpr_module(OrrError *error);

/* Such as "BaseEntity.PhysicalEntity.Platform.Aircraft". */
typedef struct RprClassName {
    char text[96];
} RprClassName;

enum { RPR_TYPE_SIZE = 8, RPR_TAG_SIZE = 9, RPR_SPATIAL_MOST = 84, RPR_PART_SIZE = 20 };

/* Each rpr_put function returns the size that it wrote. Each rpr_get function returns false, and
 * changes nothing, if the bytes are too few or make no sense. */

size_t rpr_put_type(uint8_t *at, OrrDisEntityType type);
bool rpr_get_type(OrrBytes bytes, OrrDisEntityType *type);

/* Spatial holds the algorithm, location, orientation, ORR_DIS_FROZEN and those rates that the
 * algorithm uses; the others are read as 0. An algorithm that RPR lacks is written as the simplest
 * that has all the motion. A number that is not finite is refused. */
size_t rpr_put_spatial(uint8_t *at, const OrrDisEntityState *state);
bool rpr_get_spatial(OrrBytes bytes, OrrDisEntityState *state);

/* Without any padding at its end; 0 if it would be refused. */
size_t rpr_spatial_size(OrrBytes bytes);

/* Articulated and attached parts. */
size_t rpr_put_parts(uint8_t *at, const OrrDisParameter *parts, size_t count);

/* The user's tag of an update or an interaction, which starts with a DIS timestamp. */
size_t rpr_put_tag(uint8_t *at, uint32_t timestamp);
bool rpr_get_tag(OrrBytes tag, uint32_t *timestamp);

#endif
