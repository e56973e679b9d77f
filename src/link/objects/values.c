/* Values of another FOM as JSON. */
#include "link/objects/mapping.h"

#include "base/fail.h"
#include "base/hex.h"

#include <stdlib.h>

bool is_triple(const Shape *shape) {
    if (shape->kind == SHAPE_ARRAY)
        return shape->least == 3 && shape->most == 3 && shape->base->kind == SHAPE_FLOAT;
    if (shape->kind != SHAPE_RECORD || shape->part_count != 3) return false;
    for (size_t i = 0; i < shape->part_count; i++) {
        if (shape->parts[i].shape->kind != SHAPE_FLOAT) return false;
    }
    return true;
}

/* Cut or filled to the lengths that the type allows. */
static json_t *string_of(const Shape *shape, const char *text) {
    size_t length = strlen(text);
    if (length > shape->most) length = shape->most;
    if (shape->base->kind == SHAPE_CHARACTER) {
        while ((text[length] & 0xc0) == 0x80) length--;
        return json_stringn(text, length);
    }
    size_t size = length < shape->least ? shape->least : length;
    char *hexadecimal = malloc(2 * size + 1);
    if (!hexadecimal) return NULL;
    hex_write(hexadecimal, text, length);
    memset(hexadecimal + 2 * length, '0', 2 * (size - length));
    json_t *string = json_stringn(hexadecimal, 2 * size);
    free(hexadecimal);
    return string;
}

static json_t *blank_variant(const Shape *shape) {
    const ShapePart *first = shape->part_count ? shape->parts : NULL;
    json_t *variant = json_pack("{sI}", shape->discriminant, (json_int_t)(first ? first->bits : 0));
    if (first && first->shape) json_object_set_new(variant, first->name, blank_of(first->shape));
    return variant;
}

json_t *blank_of(const Shape *shape) {
    if (is_numeric(shape)) return json_integer(0);
    if (is_string(shape)) return string_of(shape, "");
    if (shape->kind == SHAPE_CHARACTER) return json_string(" ");
    if (shape->kind == SHAPE_VARIANT) return blank_variant(shape);
    if (shape->kind == SHAPE_PADDING) return json_null();
    json_t *blank = shape->kind == SHAPE_ARRAY ? json_array() : json_object();
    for (size_t i = 0; shape->kind == SHAPE_ARRAY && i < shape->least; i++)
        json_array_append_new(blank, blank_of(shape->base));
    for (size_t i = 0; shape->kind == SHAPE_RECORD && i < shape->part_count; i++) {
        const ShapePart *field = &shape->parts[i];
        if (field->shape->kind != SHAPE_PADDING)
            json_object_set_new(blank, field->name, blank_of(field->shape));
    }
    return blank;
}

static json_t *scalar_of(const char *text, size_t length) {
    json_t *scalar = json_loadb(text, length, JSON_DECODE_ANY, NULL);
    return scalar ? scalar : json_stringn(text, length);
}

/* Gives each number of a record the next word of the text. */
static json_t *record_of(const Shape *shape, const char **rest) {
    if (shape->kind != SHAPE_RECORD) {
        size_t length = strcspn(*rest, ".:");
        json_t *scalar = scalar_of(*rest, length);
        *rest += length + ((*rest)[length] != 0);
        return scalar;
    }
    json_t *record = json_object();
    for (size_t i = 0; i < shape->part_count; i++) {
        const ShapePart *field = &shape->parts[i];
        if (field->shape->kind == SHAPE_PADDING) continue;
        json_object_set_new(record, field->name,
                            **rest ? record_of(field->shape, rest) : blank_of(field->shape));
    }
    return record;
}

json_t *value_of_text(const Shape *shape, const char *text) {
    if (is_string(shape)) return string_of(shape, text);
    if (shape->kind != SHAPE_RECORD || *text == '{') return scalar_of(text, strlen(text));
    const char *rest = text;
    json_t *record = record_of(shape, &rest);
    if (!*rest) return record;
    json_decref(record);
    return json_string(text);
}

bool put_at(json_t **whole, const char *fields, json_t *part) {
    if (!*fields) {
        json_decref(*whole);
        *whole = part;
        return part;
    }
    json_t *record = *whole;
    for (size_t length = 0; fields[length = strcspn(fields, ".")]; fields += length + 1)
        record = json_object_getn(record, fields, length);
    return json_object_set_new(record, fields, part) == 0;
}

bool encode_column(OrrEncoder *encoder, const Column *column, const json_t *value, OrrBytes *bytes,
                   OrrError *error) {
    char *text = json_dumps(value, JSON_ENCODE_ANY | JSON_COMPACT);
    bool encoded =
        text ? orr_encode_json(encoder, column->type, text, bytes, error) : fail_memory(error);
    free(text);
    return encoded;
}
