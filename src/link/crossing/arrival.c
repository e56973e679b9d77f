/* The events that arrive. What passes here is one that an entity of the model could have sent. */
#include "link/crossing/codec.h"

#include "base/fail.h"
#include "base/hash.h"
#include "base/phrase.h"
#include "kernel/world.h"

#include <inttypes.h>

#define REFUSE(arrival, ...) FAIL_INPUT((arrival)->error, (OrrPlace){0}, __VA_ARGS__)

typedef struct Arrival {
    Codec *codec;
    const Class *class;
    const CrossingMessage *message;
    Envelope envelope;
    uint32_t sender;
    OrrKey key;
    OrrError *error;
} Arrival;

/* Appends the payload's struct and its lists. */
static bool read_values(const Arrival *arrival, const OrrPayload *payload, const OrrBytes *values,
                        Buffer *buffer) {
    size_t record = buffer->count;
    if (!buffer_extend(buffer, payload->size, arrival->error)) return false;
    for (const OrrDatum *datum = payload->data; datum && datum->name; datum++) {
        if (datum->kind == ORR_DATUM_LOCAL) continue;
        OrrBytes bytes = *values++;
        if (!bytes.data && is_required(datum))
            return REFUSE(arrival, "the parameter '%s' is missing; send it", datum->name);
        if (bytes.data &&
            !datum_decode(&arrival->codec->names, datum, bytes, buffer, record, arrival->error))
            return false;
    }
    return true;
}

static bool read_envelope(Arrival *arrival) {
    Buffer *buffer = &arrival->codec->envelope;
    buffer->count = 0;
    bool good = read_values(arrival, &envelope_payload, arrival->message->values, buffer);
    if (buffer->count) memcpy(&arrival->envelope, buffer->items, sizeof(Envelope));
    /* A text that was too long has no end. */
    arrival->envelope.sender.text[NAME_SIZE - 1] = 0;
    return good;
}

static bool read_key(Arrival *arrival) {
    const Envelope *envelope = &arrival->envelope;
    const Group *group;
    if (!entity_named(&arrival->codec->names, envelope->sender.text, &group, &arrival->sender,
                      arrival->error))
        return blame_member(&envelope_payload.data[SENDER], arrival->error);
    if (!group->remote)
        return REFUSE(arrival, "its Sender runs at this site; name an entity of the federate "
                               "that sends it");
    OrrTime time = arrival->message->time;
    if (time < 1 || time == ORR_NEVER)
        return REFUSE(arrival, "its time is out of range; send it for tick 1 or later");
    OrrTime sent_at = arrival->message->values[SENT_AT].data ? envelope->sent_at : time - 1;
    if (sent_at >= time)
        return REFUSE(
            arrival, "its SentAt is %" PRId64 ", so it has no delay; let it take at least one tick",
            sent_at);
    arrival->key = (OrrKey){time,    envelope->priority, 0, world_identity(group, arrival->sender),
                            sent_at, envelope->count};
    return true;
}

/* NULL if there is no memory. A count of -1 stands for all of a sender's that are otherwise alike.
 */
static MapEntry *note_key(Codec *codec, const OrrKey *key, int64_t count, bool *added) {
    uint64_t hash = hash_pair(hash_pair(key->sender, (uint64_t)key->sent_at), (uint64_t)count);
    hash = hash_pair(hash, (uint64_t)key->priority);
    char text[11] = {0};
    for (size_t i = 0; i + 1 < sizeof text; i++, hash >>= 7) text[i] = (char)(hash | 0x80);
    const char *copy = region_copy(&codec->key_texts, text, sizeof text);
    return copy ? map_insert(&codec->keys, copy, added) : NULL;
}

/* Two events with one key would have no order. */
static bool claim_key(Arrival *arrival) {
    Codec *codec = arrival->codec;
    OrrKey *key = &arrival->key;
    if (codec->time != key->time) {
        map_free(&codec->keys);
        region_free(&codec->key_texts);
        codec->keys = (Map){0};
        codec->key_texts = (Region){0};
        codec->time = key->time;
    }
    bool added;
    if (!arrival->message->values[COUNT].data) {
        MapEntry *alike = note_key(codec, key, -1, &added);
        if (!alike) return fail_memory(arrival->error);
        key->count = (uint32_t)alike->index++;
    }
    if (!note_key(codec, key, key->count, &added)) return fail_memory(arrival->error);
    return added || REFUSE(arrival, "an earlier one has the same Sender, SentAt and Count; count "
                                    "the events of a tick, or leave Count out of all");
}

static bool check_question(const Arrival *arrival) {
    const Handler *handlers = arrival->codec->model->handlers;
    const Envelope *envelope = &arrival->envelope;
    OrrPort port = envelope->question.port;
    if (!arrival->message->values[QUESTION].data)
        return REFUSE(arrival, "the parameter 'Question' is missing; send it, or leave Kind out");
    if (!handlers[envelope->target.handler].process)
        return REFUSE(arrival, "its Target is no process, so it neither asks nor answers; leave "
                               "Kind out");
    return (port.entity == arrival->sender && handlers[port.handler].process) ||
           REFUSE(arrival, "the port of its Question is no process of its Sender; name one");
}

static bool check_target(const Arrival *arrival) {
    const OrrModel *model = arrival->codec->model;
    const Envelope *envelope = &arrival->envelope;
    const Group *group = model->handlers[envelope->target.handler].component->group;
    if (group != arrival->class->group || group->remote)
        return REFUSE(
            arrival, "its Target is not in '%s' at this site; send it in a class under %s",
            arrival->class->group->name, phrase_format(ENTITY_CLASS_PREFIX "%s", group->name).text);
    if (envelope->kind == ORR_CROSSING_CREATE && !group->is_template)
        return REFUSE(arrival, "'%s' is no template, so it cannot be created; leave Kind out",
                      group->name);
    if (has_question(envelope) && !check_question(arrival)) return false;
    const OrrEventType *event = event_of(model, describing_handler(envelope));
    if ((event->payload ? event->payload : &opaque_payload) == arrival->class->payload) return true;
    if (!event->payload)
        return REFUSE(arrival, "the event '%s' is private to its type; name one that takes %s",
                      event->name, arrival->class->payload->name);
    return REFUSE(arrival, "the event '%s' takes %s; send it in that class", event->name,
                  event->payload->name);
}

static bool read_opaque(const Arrival *arrival) {
    Codec *codec = arrival->codec;
    const OrrBytes *values = arrival->message->values;
    Opaque opaque;
    codec->envelope.count = 0;
    if (!read_values(arrival, &opaque_payload, values + OPAQUE_MODEL, &codec->envelope))
        return false;
    memcpy(&opaque, codec->envelope.items, sizeof opaque);
    if (opaque.model != codec->fingerprint)
        return REFUSE(arrival, "its bytes are those of another model or program; give every site "
                               "the same files and Orrery, or describe the payload");
    OrrBytes bytes = values[OPAQUE_BYTES];
    size_t size = bytes.data && bytes.size >= 4 ? load_be32(bytes.data) : 0;
    if (!bytes.data || bytes.size != 4 + size || size > PAYLOAD_LIMIT)
        return REFUSE(arrival, "its " OPAQUE_BYTES_NAME " are no HLAopaqueData; send one");
    unsigned char *at = buffer_extend(&codec->decoded, size, arrival->error);
    return at && memcpy(at, (const char *)bytes.data + 4, size);
}

static bool read_payload(const Arrival *arrival) {
    Buffer *buffer = &arrival->codec->decoded;
    const OrrPayload *payload = arrival->class->payload;
    size_t note = has_question(&arrival->envelope) ? sizeof(Asker) : 0;
    buffer->count = 0;
    if (!buffer_extend(buffer, sizeof(OrrCrossing) + note, arrival->error)) return false;
    memcpy(buffer->items + sizeof(OrrCrossing), &arrival->envelope.question, note);
    if (payload == &opaque_payload) return read_opaque(arrival);
    if (!read_values(arrival, payload, arrival->message->values + ENVELOPE_PARAMETERS, buffer))
        return false;
    const char *fault =
        payload->check ? payload->check(buffer->items + sizeof(OrrCrossing) + note) : NULL;
    return !fault || REFUSE(arrival, "%s", fault);
}

static void blame_link(const Arrival *arrival) {
    if (arrival->error->kind != ORR_ERROR_INPUT) return;
    const Envelope *envelope = &arrival->envelope;
    Name target;
    OrrError ignored;
    if (!envelope->target.handler ||
        !name_port(&arrival->codec->names, envelope->target, &target, &ignored))
        snprintf(target.text, sizeof target.text, "%s", arrival->class->group->name);
    const char *sender = envelope->sender.text;
    orr_error_set(arrival->error, ORR_ERROR_MODEL, (OrrPlace){0},
                  "refused the %s%s%s to %s for tick %" PRId64 ": %s",
                  arrival->class->payload->name, *sender ? " from " : "",
                  *sender ? phrase_quote(sender).text : "", target.text, arrival->message->time,
                  arrival->error->message);
}

const OrrCrossing *codec_decode(Codec *codec, const CrossingMessage *message, OrrError *error) {
    Arrival arrival = {codec, &codec->classes.all.items[message->class_index], message,
                       .error = error};
    if (!read_envelope(&arrival) || !read_key(&arrival) || !check_target(&arrival) ||
        !read_payload(&arrival) || !claim_key(&arrival)) {
        blame_link(&arrival);
        return NULL;
    }
    OrrCrossing *crossing = (OrrCrossing *)(void *)codec->decoded.items;
    *crossing = (OrrCrossing){arrival.key, arrival.envelope.target, arrival.envelope.kind,
                              (uint32_t)(codec->decoded.count - sizeof *crossing)};
    return crossing;
}
