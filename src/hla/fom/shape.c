#include "hla/fom/shape.h"

#include "base/fail.h"
#include "base/phrase.h"
#include "base/suggest.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

enum { MAX_DEPTH = 48, MAX_CHOICES = 100000 };

static bool refuse(OrrEncoder *encoder, const FomType *type, const char *fault) {
    return FAIL_INPUT(encoder->error, type->stated.place, "the data type %s %s",
                      phrase_quote(type->name).text, fault);
}

static bool is(const char *text, const char *word) { return text && strcmp(text, word) == 0; }

/* A representation's encoding is prose, so it is known by the words in that and in its name. */
static bool mentions(const FomType *type, const char *word) {
    return strcasestr(type->name, word) || (type->encoding && strcasestr(type->encoding, word));
}

static bool work_out_basic(OrrEncoder *encoder, const FomType *type, Shape *shape) {
    long bits = type->size ? strtol(type->size, NULL, 10) : 0;
    shape->kind = SHAPE_SIGNED;
    if (mentions(type, "unsigned") || strstr(type->name, "HLAoctetPair"))
        shape->kind = SHAPE_UNSIGNED;
    if (is(type->name, "HLAoctet")) shape->kind = SHAPE_OCTET;
    if (mentions(type, "float") || mentions(type, "precision")) shape->kind = SHAPE_FLOAT;
    if (bits != 32 && bits != 64 && (shape->kind == SHAPE_FLOAT || (bits != 8 && bits != 16)))
        return refuse(encoder, type, "has a size for which no encoding is known");
    shape->size = shape->boundary = (size_t)bits / 8;
    shape->little_endian = is(type->endian, "Little");
    return true;
}

/* Of a part of `shape`, whose boundary and depth it raises. */
static const Shape *inner_shape(OrrEncoder *encoder, const FomType *type, const char *name,
                                Shape *shape) {
    if (!name) refuse(encoder, type, "does not name the type of all of its parts");
    const Shape *inner = name ? shape_of(encoder, name) : NULL;
    if (!inner) return NULL;
    if (inner->boundary > shape->boundary) shape->boundary = inner->boundary;
    if (inner->depth >= shape->depth) shape->depth = inner->depth + 1;
    return inner;
}

static bool work_out_simple(OrrEncoder *encoder, const FomType *type, Shape *shape) {
    const Shape *base = inner_shape(encoder, type, type->base, shape);
    if (!base) return false;
    *shape = *base;
    if (is(type->name, "HLAASCIIchar") || is(type->name, "HLAunicodeChar"))
        shape->kind = SHAPE_CHARACTER;
    return true;
}

static int compare_bits(const void *first, const void *second) {
    uint64_t left = ((const ShapePart *)first)->bits;
    uint64_t right = ((const ShapePart *)second)->bits;
    return (left > right) - (left < right);
}

static int compare_names(const void *first, const void *second) {
    return strcmp(((const ShapePart *)first)->name, ((const ShapePart *)second)->name);
}

const ShapePart *shape_part_for(const Shape *shape, uint64_t bits) {
    const ShapePart *part = bsearch(&(ShapePart){.bits = bits}, shape->parts, shape->part_count,
                                    sizeof *part, compare_bits);
    return part ? part : shape->other;
}

const ShapePart *shape_enumerator_named(const Shape *shape, const char *name) {
    return bsearch(&(ShapePart){name}, shape->by_name, shape->part_count, sizeof(ShapePart),
                   compare_names);
}

static bool work_out_enumerated(OrrEncoder *encoder, const FomType *type, Shape *shape) {
    const Shape *base = inner_shape(encoder, type, type->base, shape);
    if (!base) return false;
    if (base->kind > SHAPE_OCTET) return refuse(encoder, type, "is not represented by an integer");
    shape->kind = is(type->name, "HLAboolean") ? SHAPE_BOOLEAN : SHAPE_ENUMERATED;
    shape->base = base;
    shape->size = base->size;
    shape->little_endian = base->little_endian;
    shape->part_count = type->part_count;
    size_t size = type->part_count * sizeof *shape->parts;
    shape->parts = region_allocate(&encoder->region, size);
    if (!shape->parts) return fail_memory(encoder->error);
    for (size_t i = 0; i < type->part_count; i++) {
        const char *text = type->parts[i].values ? type->parts[i].values : "";
        char *end = NULL;
        uint64_t bits = strtoull(text, &end, strcasestr(text, "0x") ? 16 : 10);
        if (end == text) return refuse(encoder, type, "has an enumerator whose value is no number");
        shape->parts[i] =
            (ShapePart){.name = type->parts[i].name, .bits = bits & shape_mask(shape)};
    }
    shape->by_name = region_copy(&encoder->region, shape->parts, size);
    if (!shape->by_name) return fail_memory(encoder->error);
    qsort(shape->parts, shape->part_count, sizeof *shape->parts, compare_bits);
    qsort(shape->by_name, shape->part_count, sizeof *shape->parts, compare_names);
    return true;
}

/* Dynamic, a number, or [LEAST..MOST]; several, with commas between, are dimensions. */
static void read_cardinality(const char *text, Shape *shape) {
    shape->least = shape->most = 1;
    for (const char *next = text; next; next = strchr(next, ',')) {
        next += strspn(next, ",[ ");
        char *end = NULL;
        uint64_t least = strtoull(next, &end, 10);
        uint64_t most = end == next ? INT32_MAX : least;
        const char *after = end + strspn(end, ". ");
        if (end != next && after != end && *after && *after != ',')
            most = strtoull(after, NULL, 10);
        shape->least *= least < INT32_MAX ? least : INT32_MAX;
        shape->most *= most < INT32_MAX ? most : INT32_MAX;
        if (shape->least > INT32_MAX) shape->least = INT32_MAX;
        if (shape->most > INT32_MAX) shape->most = INT32_MAX;
    }
}

static bool work_out_array(OrrEncoder *encoder, const FomType *type, Shape *shape) {
    shape->kind = SHAPE_ARRAY;
    if (is(type->encoding, "RPRpaddingTo32Array") || is(type->encoding, "RPRpaddingTo64Array")) {
        shape->kind = SHAPE_PADDING;
        shape->size = is(type->encoding, "RPRpaddingTo32Array") ? 4 : 8;
        return true;
    }
    shape->base = inner_shape(encoder, type, type->base, shape);
    if (!shape->base) return false;
    read_cardinality(type->size ? type->size : "Dynamic", shape);
    if (is(type->encoding, "HLAvariableArray")) {
        shape->framing = FRAMING_COUNTED;
        if (shape->boundary < 4) shape->boundary = 4;
    } else if (is(type->encoding, "RPRlengthlessArray")) {
        shape->framing = FRAMING_LENGTHLESS;
    } else if (is(type->encoding, "RPRnullTerminatedArray") &&
               shape->base->kind == SHAPE_CHARACTER) {
        shape->framing = FRAMING_TERMINATED;
    } else if (!is(type->encoding, "HLAfixedArray")) {
        return refuse(encoder, type, "has an encoding that is neither standard nor one of RPR's");
    } else if (shape->least != shape->most) {
        return refuse(encoder, type, "is a fixed array without a fixed cardinality");
    }
    return true;
}

static bool work_out_record(OrrEncoder *encoder, const FomType *type, Shape *shape) {
    if (type->encoding && !is(type->encoding, "HLAfixedRecord"))
        return refuse(encoder, type, "has an encoding other than HLAfixedRecord");
    shape->kind = SHAPE_RECORD;
    shape->part_count = type->part_count;
    shape->parts = region_allocate(&encoder->region, type->part_count * sizeof *shape->parts);
    if (!shape->parts) return fail_memory(encoder->error);
    for (size_t i = 0; i < type->part_count; i++) {
        shape->parts[i].name = type->parts[i].name;
        shape->parts[i].shape = inner_shape(encoder, type, type->parts[i].type, shape);
        if (!shape->parts[i].shape) return false;
    }
    return true;
}

typedef struct Variant {
    OrrEncoder *encoder;
    const FomType *type;
    Shape *shape;
    ARRAY(ShapePart) choices;
} Variant;

static bool add_choice(Variant *variant, ShapePart alternative, uint64_t bits) {
    alternative.bits = bits;
    if (variant->choices.count == MAX_CHOICES)
        return refuse(variant->encoder, variant->type, "has too many alternatives");
    return ARRAY_PUSH(&variant->choices, alternative) || fail_memory(variant->encoder->error);
}

/* The text lists enumerators, and ranges of them such as [Apprentice .. Senior]. */
static bool add_choices(Variant *variant, ShapePart alternative, const char *text) {
    static const char separators[] = ",.[] \t\r\n";
    OrrEncoder *encoder = variant->encoder;
    const Shape *discriminant = variant->shape->base;
    const ShapePart *last = NULL;
    for (size_t gap = 0; text[gap = strspn(text, separators)];) {
        bool ends_range = last && memchr(text, '.', gap);
        size_t length = strcspn(text + gap, separators);
        char name[256];
        snprintf(name, sizeof name, "%.*s", (int)length, text + gap);
        text += gap + length;
        if (is(name, "HLAother")) {
            variant->shape->other = region_copy(&encoder->region, &alternative, sizeof alternative);
            if (!variant->shape->other) return fail_memory(encoder->error);
            continue;
        }
        const ShapePart *named = shape_enumerator_named(discriminant, name);
        if (!named)
            return refuse(encoder, variant->type,
                          phrase_format("has the unknown enumerator '%.80s'", name).text);
        const ShapePart *end = shape_part_for(discriminant, named->bits);
        for (const ShapePart *part = ends_range ? last + 1 : end; part <= end; part++) {
            if (!add_choice(variant, alternative, part->bits)) return false;
        }
        last = end;
    }
    return true;
}

static bool add_alternatives(Variant *variant) {
    OrrEncoder *encoder = variant->encoder;
    Shape *shape = variant->shape;
    for (size_t i = 0; i < variant->type->part_count; i++) {
        const FomPart *part = &variant->type->parts[i];
        ShapePart alternative = {part->name ? part->name : "value"};
        if (part->type) {
            alternative.shape = inner_shape(encoder, variant->type, part->type, shape);
            if (!alternative.shape) return false;
            if (alternative.shape->boundary > shape->alternative_boundary)
                shape->alternative_boundary = alternative.shape->boundary;
        }
        if (!add_choices(variant, alternative, part->values ? part->values : "")) return false;
    }
    shape->part_count = variant->choices.count;
    shape->parts = region_copy(&encoder->region, variant->choices.items,
                               shape->part_count * sizeof *shape->parts);
    if (!shape->parts) return fail_memory(encoder->error);
    qsort(shape->parts, shape->part_count, sizeof *shape->parts, compare_bits);
    return true;
}

static bool work_out_variant(OrrEncoder *encoder, const FomType *type, Shape *shape) {
    shape->kind = SHAPE_VARIANT;
    shape->alternative_boundary = 1;
    shape->discriminant = type->discriminant ? type->discriminant : "discriminant";
    shape->base = inner_shape(encoder, type, type->base, shape);
    if (!shape->base) return false;
    if (shape->base->kind != SHAPE_ENUMERATED && shape->base->kind != SHAPE_BOOLEAN)
        return refuse(encoder, type, "has a discriminant that is not enumerated");
    /* Its layout must not depend on alternatives that another module may add. */
    if (is(type->encoding, "HLAextendableVariantRecord"))
        shape->boundary = shape->alternative_boundary = 8;
    if (is(type->encoding, "HLAextendableVariantRecord") ||
        is(type->encoding, "RPRextendedVariantRecord")) {
        shape->framing = FRAMING_COUNTED;
        if (shape->boundary < 4) shape->boundary = 4;
    } else if (type->encoding && !is(type->encoding, "HLAvariantRecord")) {
        return refuse(encoder, type, "has an encoding that is neither standard nor one of RPR's");
    }
    Variant variant = {encoder, type, shape};
    bool added = add_alternatives(&variant);
    free(variant.choices.items);
    return added;
}

static void fail_unknown(OrrEncoder *encoder, const char *name) {
    Suggestion suggestion = {.wanted = name};
    for (size_t i = 0; i < encoder->fom->types.count; i++)
        suggestion_offer(&suggestion, encoder->fom->types.items[i].name);
    orr_error_set(encoder->error, ORR_ERROR_INPUT, (OrrPlace){0},
                  "no module defines the data type %s; %s", phrase_quote(name).text,
                  suggestion.best[0] ? suggestion_text(&suggestion) : "add the module that does");
}

const Shape *shape_of(OrrEncoder *encoder, const char *type) {
    static bool (*const work_out[])(OrrEncoder *, const FomType *, Shape *) = {
        [FOM_BASIC] = work_out_basic,           [FOM_SIMPLE] = work_out_simple,
        [FOM_ENUMERATED] = work_out_enumerated, [FOM_ARRAY] = work_out_array,
        [FOM_FIXED_RECORD] = work_out_record,   [FOM_VARIANT_RECORD] = work_out_variant,
        [FOM_REFERENCE] = work_out_simple};
    if (!type) {
        orr_error_set(encoder->error, ORR_ERROR_INPUT, (OrrPlace){0},
                      "no data type is given; a member's is found by the full name of its class");
        return NULL;
    }
    const FomType *found = fom_find_type(encoder->fom, type);
    if (!found) {
        fail_unknown(encoder, type);
        return NULL;
    }
    const Shape **known = &encoder->shapes[found - encoder->fom->types.items];
    if (*known) return *known;
    Shape shape = {.boundary = 1};
    bool too_deep = ++encoder->depth > MAX_DEPTH;
    bool worked = !too_deep && work_out[found->kind](encoder, found, &shape);
    encoder->depth--;
    if (too_deep || shape.depth > MAX_DEPTH)
        worked = refuse(encoder, found, "contains itself, or is nested too deeply");
    if (!worked) return NULL;
    *known = region_copy(&encoder->region, &shape, sizeof shape);
    if (!*known) fail_memory(encoder->error);
    return *known;
}

bool trail_fail(OrrEncoder *encoder, const Trail *trail, const char *format, ...) {
    char message[sizeof encoder->error->message];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    OrrError *error = encoder->error;
    orr_error_set(error, ORR_ERROR_INPUT, (OrrPlace){0}, ": %s", message);
    for (; trail; trail = trail->outer) {
        Phrase step = trail->name ? phrase_format("%s%s", trail->outer ? "." : "", trail->name)
                                  : phrase_format("[%zu]", trail->index);
        orr_error_set(error, ORR_ERROR_INPUT, (OrrPlace){0}, "%s%s", step.text, error->message);
    }
    return false;
}

OrrEncoder *orr_encoder_create(const OrrFom *fom, OrrError *error) {
    OrrEncoder *encoder = calloc(1, sizeof *encoder);
    if (encoder) {
        encoder->fom = fom;
        encoder->shapes =
            region_allocate(&encoder->region, fom->types.count * sizeof *encoder->shapes);
        if (encoder->shapes) return encoder;
    }
    free(encoder);
    fail_memory(error);
    return NULL;
}

void orr_encoder_free(OrrEncoder *encoder) {
    if (!encoder) return;
    region_free(&encoder->region);
    free(encoder->output.items);
    free(encoder->json.items);
    free(encoder);
}
