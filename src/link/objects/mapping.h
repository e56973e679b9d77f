/* How a class of the model lies in a class of the FOM, and its values in either form. */
#ifndef LINK_OBJECTS_MAPPING_H
#define LINK_OBJECTS_MAPPING_H

#include "hla/fom/shape.h"
#include "link/recorder/visitor.h"
#include "models/exchange/bridge.h"

#include <orrery/scenario.h>

#include <jansson.h>

#define PARTS_ATTRIBUTE "ArticulatedParametersArray"

/* An attribute of the FOM's class. */
typedef struct Column {
    const char *name;
    const char *type;
    const Shape *shape;
    json_t *blank; /* zeros and the constants; NULL if a value crosses whole, without JSON */
} Column;

typedef enum Source { FROM_ATTRIBUTE, FROM_NAME, FROM_SERIAL, FROM_OUTFIT } Source;

/* A column, or a field of one. */
typedef struct Spot {
    size_t column;
    const char *fields; /* with dots between them; "" for the whole */
    const Shape *shape;
} Spot;

typedef struct Binding {
    Source source;
    const OrrClassAttribute *attribute;
    Spot spot;
    Texts values;
} Binding;

typedef struct Mapping {
    const SharedClass *shared;
    const char *class_name; /* in the FOM, in full */
    bool has_spatial;
    ARRAY(Column) columns;
    ARRAY(Binding) bindings;
} Mapping;

/* It starts zeroed. */
typedef struct Mappings {
    Fom *fom;
    OrrEncoder *encoder;
    ARRAY(Mapping) classes; /* by the classes' numbers; those not shared have no name */
    Region region;
} Mappings;

bool mappings_make(Mappings *mappings, const OrrScenario *scenario, const OrrModel *model,
                   OrrError *error);
void mappings_free(Mappings *mappings);

/* The number of columns if it has none of that name. */
size_t column_named(const Mapping *mapping, const char *name);

/* A column's zeros and constants, encoded; empty if it has none. They last until the encoder is
 * next used. */
OrrBytes constant_of(const Mappings *mappings, const Mapping *mapping, const char *name);

char *own_class_name(Region *region, const OrrClass *object_class);

/* Whether the service `hla` is one of that federate's entities, or with NULL runs in this process.
 */
bool bridge_runs_at(const OrrModel *model, const OrrFederate *federate);

/* Values as JSON, by their shapes */

static inline bool is_numeric(const Shape *shape) {
    return shape->kind <= SHAPE_ENUMERATED && shape->kind != SHAPE_CHARACTER;
}

static inline bool is_string(const Shape *shape) {
    return shape->kind == SHAPE_ARRAY &&
           (shape->base->kind == SHAPE_CHARACTER || shape->base->kind == SHAPE_OCTET);
}

static inline bool is_spatial(const Column *column) {
    return column->type && strcmp(column->type, "SpatialVariantStruct") == 0;
}

/* A record or an array of three numbers. */
bool is_triple(const Shape *shape);

/* All zeros and empty. These two give NULL if there is no memory. */
json_t *blank_of(const Shape *shape);

/* A text as a user writes it: a number, an enumerator, a string or, for a record of numbers, those
 * with dots or colons between them. What does not fit is left for the encoder to refuse. */
json_t *value_of_text(const Shape *shape, const char *text);

/* Takes over `part`, and replaces `*whole` if there are no fields. */
bool put_at(json_t **whole, const char *fields, json_t *part);

bool encode_column(OrrEncoder *encoder, const Column *column, const json_t *value, OrrBytes *bytes,
                   OrrError *error);

/* One of the model's objects, as its notices have told of it. */
typedef struct Portrait {
    const char *name;
    uint64_t serial;      /* from 1 */
    Latest values;        /* by the attributes' numbers */
    OrrAttitude attitude; /* that it had when it last moved */
    OrrEuler orientation; /* as it last went out */
    OrrTurret turret;
    bool frozen;
} Portrait;

/* Appends a column's value, that many seconds after the one for which the notices hold. It appends
 * nothing if there is none yet. */
bool translate_out(OrrEncoder *encoder, const Mapping *mapping, size_t column, Portrait *portrait,
                   double elapsed, WireBuffer *out, OrrError *error);

/* Appends to a notice the attributes that a column's value gives. One that cannot be read is left
 * empty, for the model to count. */
void translate_in(OrrEncoder *encoder, const Mapping *mapping, size_t column, OrrBytes bytes,
                  WireBuffer *notice);

#endif
