/* A data type worked out for encoding: names resolved, sizes and boundaries known. */
#ifndef HLA_FOM_SHAPE_H
#define HLA_FOM_SHAPE_H

#include "hla/fom/model.h"
#include "hla/wire/protobuf.h"

#include <orrery/fom.h>

typedef enum ShapeKind {
    SHAPE_SIGNED,
    SHAPE_UNSIGNED,
    SHAPE_OCTET,
    SHAPE_FLOAT,
    SHAPE_CHARACTER,
    SHAPE_BOOLEAN,
    SHAPE_ENUMERATED,
    SHAPE_ARRAY,
    SHAPE_PADDING, /* up to `size` bytes; it has no value */
    SHAPE_RECORD,
    SHAPE_VARIANT,
} ShapeKind;

typedef enum Framing {
    FRAMING_FIXED,      /* also a plain variant record */
    FRAMING_COUNTED,    /* also a variant record that gives its alternative's length */
    FRAMING_LENGTHLESS, /* the elements reach to the end */
    FRAMING_TERMINATED, /* by a zero */
} Framing;

typedef struct Shape Shape;

/* An enumerator; a field; or an alternative, once for each value of the discriminant. */
typedef struct ShapePart {
    const char *name;
    const Shape *shape; /* NULL for an alternative without a value */
    uint64_t bits;
} ShapePart;

struct Shape {
    ShapeKind kind;
    size_t size; /* of a scalar */
    size_t boundary;
    size_t depth;
    bool little_endian;
    Framing framing;
    size_t least; /* elements */
    size_t most;
    const Shape *base; /* the representation, the element or the discriminant */
    const char *discriminant;
    size_t alternative_boundary;
    ShapePart *parts; /* in the order of their bits, but fields as written */
    size_t part_count;
    ShapePart *by_name;     /* of enumerators */
    const ShapePart *other; /* the alternative for HLAother */
};

struct OrrEncoder {
    const Fom *fom;
    const Shape **shapes; /* by the types' indices */
    size_t depth;
    Region region;
    WireBuffer output; /* the bytes last encoded */
    WireBuffer json;   /* and the text last decoded */
    OrrError *error;
};

/* NULL, with the encoder's error set, if the type is unknown or cannot be encoded. */
const Shape *shape_of(OrrEncoder *encoder, const char *type);

const ShapePart *shape_part_for(const Shape *shape, uint64_t bits);
const ShapePart *shape_enumerator_named(const Shape *shape, const char *name);

static inline uint64_t shape_mask(const Shape *shape) {
    return shape->size < 8 ? (UINT64_C(1) << 8 * shape->size) - 1 : UINT64_MAX;
}

static inline size_t padding_before(size_t offset, size_t boundary) {
    return -offset & (boundary - 1);
}

/* The way from a whole value to one of its parts, for errors. */
typedef struct Trail {
    const struct Trail *outer;
    const char *name; /* NULL for an element */
    size_t index;
} Trail;

/* Fails with "Type.field[2]: message". */
bool trail_fail(OrrEncoder *encoder, const Trail *trail, const char *format, ...) ORR_PRINTF(3, 4);

#endif
