/* Values between the notices' form and the FOM's. */
#include "link/objects/mapping.h"

#include "base/fail.h"
#include "base/number.h"
#include "link/gateway/rpr.h"

#include <math.h>
#include <stdlib.h>

/* Going out */

/* A dynamic value's numbers, that many seconds later. Returns how many they are. */
static size_t advance(const LatestValue *value, double elapsed, double numbers[MOTION_NUMBERS]) {
    Reader reader = reader_of((OrrBytes){value->data, value->size});
    size_t count = value->size / sizeof(double);
    for (size_t i = 0; i < count; i++) numbers[i] = reader_number(&reader);
    size_t axes = count / TREND_NUMBERS;
    for (size_t i = 0; i < axes; i++) {
        numbers[i] += elapsed * (numbers[axes + i] + elapsed * numbers[2 * axes + i] / 2);
        numbers[axes + i] += elapsed * numbers[2 * axes + i];
    }
    return count;
}

/* A body points the way that it moves. */
static void put_spatial(const double *numbers, Portrait *portrait, WireBuffer *out) {
    OrrVector position = {numbers[0], numbers[1], numbers[2]};
    OrrVector velocity = {numbers[3], numbers[4], numbers[5]};
    OrrGeodetic place = orr_geodetic(position);
    OrrLocalFrame frame = orr_north_east_down(place);
    OrrVector local = orr_into_axes(&frame.axes, velocity);
    bool moves = orr_length(velocity) > 0;
    if (moves)
        portrait->attitude =
            (OrrAttitude){atan2(local.y, local.x), atan2(-local.z, hypot(local.x, local.y))};
    OrrEuler angles = portrait->orientation = orr_euler_at(place, portrait->attitude);
    OrrDisEntityState state = {
        .location = position,
        .velocity = orr_dis_narrow(velocity),
        .orientation = {(float)angles.psi, (float)angles.theta, (float)angles.phi},
        .appearance = portrait->frozen ? ORR_DIS_FROZEN : 0,
        .algorithm = moves ? ORR_DIS_FPW : ORR_DIS_STATIC};
    uint8_t bytes[RPR_SPATIAL_MOST];
    wire_append(out, (Span){bytes, rpr_put_spatial(bytes, &state)});
}

static void put_parts(const OrrOutfit *outfit, const Portrait *portrait, WireBuffer *out) {
    OrrDisParameter joints[ORR_MAX_JOINTS];
    uint8_t count = orr_list_joints(outfit, portrait->turret, joints);
    uint8_t bytes[ORR_MAX_JOINTS * RPR_PART_SIZE];
    wire_append(out, (Span){bytes, rpr_put_parts(bytes, joints, count)});
}

static void put_whole(const Column *column, const Binding *binding, const LatestValue *value,
                      Portrait *portrait, double elapsed, WireBuffer *out) {
    if (binding->attribute->kind < ORR_ATTRIBUTE_DYNAMIC_NUMBER) {
        wire_append(out, (Span){value->data, value->size});
        return;
    }
    double numbers[MOTION_NUMBERS] = {0};
    size_t count = advance(value, elapsed, numbers);
    if (is_spatial(column)) {
        put_spatial(numbers, portrait, out);
        return;
    }
    for (size_t i = 0; i < count; i++) {
        uint8_t bytes[sizeof(double)];
        store_double(bytes, numbers[i]);
        wire_append(out, (Span){bytes, sizeof bytes});
    }
}

static json_t *number_for(const Shape *shape, double number) {
    return json_real(shape->kind == SHAPE_FLOAT ? number : round(number));
}

static json_t *triple_for(const Shape *shape, const double *numbers) {
    if (shape->kind == SHAPE_ARRAY) return json_pack("[fff]", numbers[0], numbers[1], numbers[2]);
    return json_pack("{sfsfsf}", shape->parts[0].name, numbers[0], shape->parts[1].name, numbers[1],
                     shape->parts[2].name, numbers[2]);
}

/* A text that has no counterpart goes out as the type's zero. */
static json_t *text_for(const Binding *binding, const LatestValue *value) {
    const Shape *shape = binding->spot.shape;
    char *text = malloc(2 * value->size);
    if (!text) return NULL;
    orr_decode_text((OrrBytes){value->data, value->size}, text, 2 * value->size);
    size_t index = orr_find_key(binding->values.keys, binding->values.count, text);
    bool is_listed = index < binding->values.count;
    bool fits = is_string(shape) ||
                (shape->kind == SHAPE_ENUMERATED && shape_enumerator_named(shape, text));
    json_t *json = is_listed || fits
                       ? value_of_text(shape, is_listed ? binding->values.items[index] : text)
                       : blank_of(shape);
    free(text);
    return json;
}

static json_t *json_for(const Binding *binding, const LatestValue *value, double elapsed) {
    const Shape *shape = binding->spot.shape;
    Reader reader = reader_of((OrrBytes){value->data, value->size});
    double numbers[MOTION_NUMBERS] = {0};
    switch (binding->attribute->kind) {
    case ORR_ATTRIBUTE_LOGICAL:
    case ORR_ATTRIBUTE_INTEGER:
        return json_integer((json_int_t)reader_integer(&reader, value->size));
    case ORR_ATTRIBUTE_NUMBER:
        return number_for(shape, reader_number(&reader));
    case ORR_ATTRIBUTE_TEXT:
        return text_for(binding, value);
    case ORR_ATTRIBUTE_POSITION:
        advance(value, 0, numbers);
        return triple_for(shape, numbers);
    default:
        advance(value, elapsed, numbers);
        return is_numeric(shape) ? number_for(shape, *numbers) : triple_for(shape, numbers);
    }
}

static const LatestValue *value_for(const Binding *binding, const Portrait *portrait) {
    return binding->attribute ? latest_find(&portrait->values, binding->attribute->number) : NULL;
}

static bool fill_in(const Binding *binding, const Portrait *portrait, double elapsed,
                    json_t **whole) {
    const Spot *spot = &binding->spot;
    if (binding->source == FROM_NAME)
        return put_at(whole, spot->fields, value_of_text(spot->shape, portrait->name));
    if (binding->source == FROM_SERIAL)
        return put_at(whole, spot->fields, json_integer((json_int_t)portrait->serial));
    const LatestValue *value = value_for(binding, portrait);
    return !value || put_at(whole, spot->fields, json_for(binding, value, elapsed));
}

bool translate_out(OrrEncoder *encoder, const Mapping *mapping, size_t column, Portrait *portrait,
                   double elapsed, WireBuffer *out, OrrError *error) {
    const Column *described = &mapping->columns.items[column];
    json_t *whole = json_deep_copy(described->blank);
    bool filled = true;
    for (size_t i = 0; i < mapping->bindings.count; i++) {
        const Binding *binding = &mapping->bindings.items[i];
        if (binding->spot.column != column) continue;
        const LatestValue *value = value_for(binding, portrait);
        if (binding->source == FROM_OUTFIT)
            put_parts(&mapping->shared->written->outfit, portrait, out);
        if (described->blank) filled = filled && fill_in(binding, portrait, elapsed, &whole);
        if (!described->blank && value)
            put_whole(described, binding, value, portrait, elapsed, out);
    }
    OrrBytes bytes = {0};
    bool done = filled
                    ? !described->blank || encode_column(encoder, described, whole, &bytes, error)
                    : FAIL_INPUT(error, (OrrPlace){0}, "it is not a finite number, or not UTF-8");
    json_decref(whole);
    if (done) wire_append(out, (Span){bytes.data, bytes.size});
    return done || fail_within(error, described->name);
}

/* Coming in */

static void add_integer(WireBuffer *notice, uint64_t integer, size_t size) {
    uint8_t bytes[sizeof integer];
    store_integer(bytes, integer, size);
    wire_append(notice, (Span){bytes, size});
}

static void add_numbers(WireBuffer *notice, const double *numbers, size_t count) {
    uint8_t *at = wire_reserve(notice, count * sizeof *numbers);
    if (!at) return;
    for (size_t i = 0; i < count; i++) at = store_double(at, numbers[i]);
    wire_commit(notice, at);
}

/* The acceleration is taken from the algorithm's own reckoning, whichever axes that has. */
static void add_spatial(WireBuffer *notice, OrrBytes bytes) {
    static const double moment = 1.0 / 1024;
    OrrDisEntityState state = {0};
    if (!rpr_get_spatial(bytes, &state)) return;
    OrrDisPose now = orr_dis_reckon(&state, 0);
    OrrVector change = orr_minus(orr_dis_reckon(&state, moment).velocity, now.velocity);
    OrrVector vectors[] = {now.location, now.velocity, orr_times(change, 1 / moment)};
    for (size_t i = 0; i < COUNT_OF(vectors); i++)
        add_numbers(notice, (double[]){vectors[i].x, vectors[i].y, vectors[i].z}, 3);
}

static double number_in(const Shape *shape, const json_t *json) {
    if (json_is_boolean(json)) return json_is_true(json);
    if (json_is_number(json)) return json_number_value(json);
    const ShapePart *enumerator = shape->kind == SHAPE_ENUMERATED && json_is_string(json)
                                      ? shape_enumerator_named(shape, json_string_value(json))
                                      : NULL;
    if (!enumerator) return NAN;
    uint64_t mask = shape_mask(shape->base);
    bool is_negative = shape->base->kind == SHAPE_SIGNED && enumerator->bits > mask >> 1;
    return (double)(int64_t)(enumerator->bits | (is_negative ? ~mask : 0));
}

static bool stands_for(const Shape *shape, const char *text, const json_t *json) {
    json_t *listed = value_of_text(shape, text);
    bool same = json_equal(listed, json) ||
                (is_numeric(shape) && number_in(shape, listed) == number_in(shape, json));
    json_decref(listed);
    return same;
}

static void add_text(WireBuffer *notice, const char *text) {
    size_t most = 4 + 2 * strlen(text);
    uint8_t *at = wire_reserve(notice, most);
    if (at) wire_commit(notice, at + orr_encode_text(text, at, most).size);
}

static void add_octets(WireBuffer *notice, const char *hexadecimal) {
    size_t count = strlen(hexadecimal) / 2;
    char *text = calloc(count + 1, 1);
    for (size_t i = 0; text && i < count; i++)
        text[i] = (char)strtoul((char[]){hexadecimal[2 * i], hexadecimal[2 * i + 1], 0}, NULL, 16);
    if (text) add_text(notice, text);
    free(text);
}

/* With `values`, what is none of them becomes the empty text, unless the FOM has a string. */
static void add_as_text(WireBuffer *notice, const Binding *binding, const json_t *json) {
    const Shape *shape = binding->spot.shape;
    for (size_t i = 0; i < binding->values.count; i++) {
        if (!stands_for(shape, binding->values.items[i], json)) continue;
        add_text(notice, binding->values.keys[i]);
        return;
    }
    bool is_text = json_is_string(json) && (is_string(shape) || !binding->values.count);
    const char *text = is_text ? json_string_value(json) : "";
    (is_string(shape) && shape->base->kind == SHAPE_OCTET ? add_octets : add_text)(notice, text);
}

static void add_from_json(WireBuffer *notice, const Binding *binding, const json_t *json) {
    const Shape *shape = binding->spot.shape;
    OrrAttributeKind kind = binding->attribute->kind;
    double numbers[MOTION_NUMBERS] = {number_in(shape, json)};
    for (size_t i = 0; is_triple(shape) && i < 3; i++) {
        const json_t *part = shape->kind == SHAPE_ARRAY
                                 ? json_array_get(json, i)
                                 : json_object_get(json, shape->parts[i].name);
        numbers[i] = json_is_number(part) ? json_number_value(part) : NAN;
    }
    if (kind == ORR_ATTRIBUTE_TEXT) add_as_text(notice, binding, json);
    if (kind == ORR_ATTRIBUTE_LOGICAL && !isnan(*numbers)) add_integer(notice, *numbers != 0, 4);
    if (kind == ORR_ATTRIBUTE_INTEGER && (json_is_integer(json) || fabs(*numbers) < 0x1p63))
        add_integer(
            notice,
            (uint64_t)(json_is_integer(json) ? json_integer_value(json) : llround(*numbers)), 8);
    if (kind == ORR_ATTRIBUTE_NUMBER) add_numbers(notice, numbers, 1);
    if (kind == ORR_ATTRIBUTE_POSITION || kind == ORR_ATTRIBUTE_DYNAMIC_NUMBER)
        add_numbers(notice, numbers, TREND_NUMBERS);
    if (kind == ORR_ATTRIBUTE_MOTION) add_numbers(notice, numbers, MOTION_NUMBERS);
}

static const json_t *part_at(const json_t *json, const char *fields) {
    for (size_t length = 0; *fields; fields += length + (fields[length] != 0)) {
        length = strcspn(fields, ".");
        json = json_object_getn(json, fields, length);
    }
    return json;
}

void translate_in(OrrEncoder *encoder, const Mapping *mapping, size_t column, OrrBytes bytes,
                  WireBuffer *notice) {
    const Column *described = &mapping->columns.items[column];
    OrrError ignored;
    const char *text =
        described->blank ? orr_decode_json(encoder, described->type, bytes, &ignored) : NULL;
    json_t *whole = text ? json_loads(text, JSON_DECODE_ANY | JSON_ALLOW_NUL, NULL) : NULL;
    for (size_t i = 0; i < mapping->bindings.count; i++) {
        const Binding *binding = &mapping->bindings.items[i];
        if (binding->spot.column != column || !binding->attribute) continue;
        const char *name = binding->attribute->name;
        wire_append(notice, (Span){(const uint8_t *)name, strlen(name) + 1});
        add_integer(notice, 0, 4);
        size_t start = notice->count;
        if (whole) add_from_json(notice, binding, part_at(whole, binding->spot.fields));
        if (is_spatial(described)) add_spatial(notice, bytes);
        if (!described->type) wire_append(notice, (Span){bytes.data, bytes.size});
        if (!notice->failed) store_integer(notice->items + start - 4, notice->count - start, 4);
    }
    json_decref(whole);
}
