/* A codec's life, and the events that leave. */
#include "link/crossing/codec.h"

#include "base/fail.h"
#include "base/hash.h"
#include "kernel/world.h"

#include <stdlib.h>

/* Of all that gives a meaning to the numbers in a payload. */
static uint64_t fingerprint_of(const OrrModel *model) {
    uint64_t hash = hash_text(ORRERY_VERSION);
    for (size_t i = 0; i < model->handler_count; i++) {
        const Handler *handler = &model->handlers[i];
        const Component *component = handler->component;
        hash = hash_pair(hash, (uint64_t)handler->size << 32 | handler->count);
        if (handler->run) continue;
        hash = hash_pair(hash_pair(hash, component->group->name_hash), component->name_hash);
        hash = hash_pair(hash, hash_text(component->type->name));
    }
    for (size_t i = 0; i < model->terms.count; i++)
        hash =
            hash_pair(hash + model->terms.items[i].number, hash_text(model->terms.items[i].name));
    return hash;
}

Codec *codec_create(const OrrModel *model, OrrError *error) {
    Codec *codec = calloc(1, sizeof *codec);
    if (!codec) return fail_memory(error), NULL;
    codec->model = codec->names.model = model;
    codec->fingerprint = fingerprint_of(model);
    if (names_open(&codec->names, error) && classes_list(&codec->classes, model, error)) {
        codec->values = calloc(codec->classes.most_parameters, sizeof *codec->values);
        if (codec->values) return codec;
        fail_memory(error);
    }
    codec_free(codec);
    return NULL;
}

void codec_free(Codec *codec) {
    if (!codec) return;
    names_close(&codec->names);
    classes_free(&codec->classes);
    free(codec->encoded.items);
    free(codec->values);
    free(codec->envelope.items);
    free(codec->decoded.items);
    map_free(&codec->keys);
    region_free(&codec->key_texts);
    free(codec);
}

size_t codec_class_count(const Codec *codec) { return codec->classes.all.count; }

const CrossingClass *codec_class(const Codec *codec, size_t index) {
    return &codec->classes.all.items[index].public;
}

/* Each value begins at a multiple of 8 bytes, and has only its size until all are there. */
static bool close_value(Codec *codec, size_t *count, size_t start, OrrError *error) {
    Buffer *out = &codec->encoded;
    codec->values[(*count)++].size = out->count - start;
    return buffer_extend(out, -out->count & 7, error) != NULL;
}

static void point_at_values(Codec *codec, size_t count) {
    const unsigned char *next = codec->encoded.items;
    for (OrrBytes *value = codec->values; value < codec->values + count; value++) {
        value->data = value->size ? next : NULL;
        next += (value->size + 7) & ~(size_t)7;
    }
}

static bool encode_envelope(Codec *codec, const Envelope *envelope, size_t *count,
                            OrrError *error) {
    for (size_t i = 0; i < ENVELOPE_PARAMETERS; i++) {
        size_t start = codec->encoded.count;
        bool left_out = (i == KIND && envelope->kind == ORR_CROSSING_SEND) ||
                        (i == QUESTION && !has_question(envelope));
        if (!(left_out || datum_encode(&codec->names, &envelope_payload.data[i], envelope, NULL,
                                       &codec->encoded, error)) ||
            !close_value(codec, count, start, error))
            return false;
    }
    return true;
}

static bool encode_described(Codec *codec, const OrrPayload *payload, Span bytes, size_t *count,
                             OrrError *error) {
    if (bytes.size < payload->size)
        return FAIL_INPUT(error, (OrrPlace){0},
                          "%zu bytes are too few for the payload %s; send its whole struct",
                          bytes.size, payload->name);
    Span items = {bytes.data + payload->size, bytes.size - payload->size};
    for (const OrrDatum *datum = payload->data; datum && datum->name; datum++) {
        size_t start = codec->encoded.count;
        if (datum->kind == ORR_DATUM_LOCAL) continue;
        if (!datum_encode(&codec->names, datum, bytes.data, &items, &codec->encoded, error) ||
            !close_value(codec, count, start, error))
            return false;
    }
    return items.size == 0 ||
           FAIL_INPUT(error, (OrrPlace){0},
                      "%zu bytes follow the lists of the payload %s; count all their items",
                      items.size, payload->name);
}

static bool encode_opaque(Codec *codec, Span bytes, size_t *count, OrrError *error) {
    Span opaque = {(const uint8_t *)&(Opaque){codec->fingerprint}, sizeof(Opaque)};
    if (!encode_described(codec, &opaque_payload, opaque, count, error)) return false;
    size_t start = codec->encoded.count;
    unsigned char *at = buffer_extend(&codec->encoded, 4 + bytes.size, error);
    if (!at) return false;
    memcpy(store_be32(at, bytes.size), bytes.data, bytes.size);
    return close_value(codec, count, start, error);
}

/* A process that is told nothing starts from a frame of zeros. */
static bool encode_zeros(Codec *codec, const OrrPayload *payload, size_t *count, OrrError *error) {
    uint8_t *zeros = calloc(1, payload->size + 1);
    bool good = zeros ? encode_described(codec, payload, (Span){zeros, payload->size}, count, error)
                      : fail_memory(error);
    free(zeros);
    return good;
}

static bool encode(Codec *codec, const Envelope *envelope, Span bytes, CrossingMessage *message,
                   OrrError *error) {
    const OrrModel *model = codec->model;
    size_t count = 0;
    codec->encoded.count = 0;
    if (!encode_envelope(codec, envelope, &count, error)) return false;
    const OrrEventType *event = event_of(model, describing_handler(envelope));
    const OrrPayload *payload = event->payload;
    const Group *group = model->handlers[envelope->target.handler].component->group;
    const Class *class = classes_find(&codec->classes, (size_t)(group - model->groups),
                                      payload ? payload : &opaque_payload);
    if (!class)
        return FAIL_INPUT(error, (OrrPlace){0},
                          "the payload of '%s' is not described, so only sites with the same whole "
                          "model can read it; describe it (see orrery/payload.h), or leave out "
                          "'federation.links' and give every site all files",
                          event->name);
    bool good = !payload ? encode_opaque(codec, bytes, &count, error)
                : event->process && bytes.size == 0
                    ? encode_zeros(codec, payload, &count, error)
                    : encode_described(codec, payload, bytes, &count, error);
    if (good) point_at_values(codec, count);
    message->class_index = (size_t)(class - codec->classes.all.items);
    message->values = codec->values;
    return good;
}

bool codec_encode(Codec *codec, const OrrCrossing *crossing, CrossingMessage *message,
                  OrrError *error) {
    const OrrKey *key = &crossing->key;
    Envelope envelope = {crossing->to, .sent_at = key->sent_at, key->count, key->priority,
                         crossing->kind};
    Span bytes = {crossing->payload, crossing->size};
    if (has_question(&envelope)) {
        memcpy(&envelope.question, bytes.data, sizeof(Asker));
        bytes = (Span){bytes.data + sizeof(Asker), bytes.size - sizeof(Asker)};
    }
    message->time = key->time;
    if (name_sender(&codec->names, key->sender, &envelope.sender, error) &&
        encode(codec, &envelope, bytes, message, error))
        return true;
    if (error->kind != ORR_ERROR_INPUT) return false;
    const Component *target = codec->model->handlers[crossing->to.handler].component;
    Name name;
    world_name(target->group, crossing->to.entity, target, name.text, sizeof name.text);
    return orr_error_set(error, ORR_ERROR_MODEL, (OrrPlace){0},
                         "an event from %s cannot cross to %s: %s", envelope.sender.text, name.text,
                         error->message);
}
