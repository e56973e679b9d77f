/* A platform's radars as the RPR FOM's objects: an EmitterSystem for each, with a RadarBeam while
 * it is on. */
#include "base/fail.h"
#include "link/objects/traffic.h"

#include <stdlib.h>

/* The model tells of them before it tells of their platform, so they wait for that. */
struct Emitters {
    uint16_t events;
    OrrHlaHandle systems[ORR_MAX_RADARS];
    OrrHlaHandle beams[ORR_MAX_RADARS];
    size_t size;
    uint8_t pdu[]; /* the latest Emission, whose size changes with its beams */
};

/* One moment's updates. */
typedef struct Telling {
    Traffic *traffic;
    OrrHla *hla;
    Own *own;
    Emitters *emitters;
    OrrHlaMessage message;
    OrrError *error;
} Telling;

static bool add(const Telling *telling, RprClassId id, OrrHlaHandle *object) {
    *object = orr_hla_register(telling->hla, telling->traffic->vocabulary->classes[id].class, NULL);
    if (!*object) return visitor_fail(telling->hla, telling->error);
    NumberedEntry *entry = numbered_insert(&telling->traffic->carriers, *object);
    if (entry) entry->pointer = telling->own;
    return entry || fail_memory(telling->error);
}

static bool withdraw(const Telling *telling, OrrHlaHandle *object) {
    OrrHlaHandle handle = *object;
    if (!handle) return true;
    *object = 0;
    numbered_remove(&telling->traffic->carriers, handle);
    return orr_hla_delete(telling->hla, handle, &telling->message) ||
           visitor_fail(telling->hla, telling->error);
}

static Span name_of(const Telling *telling, Span before, OrrHlaHandle object) {
    const char *name = orr_hla_object_name(telling->hla, object);
    return vocabulary_name(telling->traffic->vocabulary, before, name ? name : "");
}

static void name_objects(const Telling *telling, const RprLayout *layout, OrrHlaHandle system,
                         RprValues *values) {
    uint8_t count[2];
    store_integer(count, telling->emitters->events, sizeof count);
    EACH_FIELD(i, values->present) {
        uint8_t form = layout->fields[i]->form;
        if (form == RPR_EMITTER_NAME) values->items[i] = name_of(telling, (Span){0}, system);
        if (form == RPR_ENTITY_NAME || form == RPR_EVENT_NAME)
            values->items[i] =
                name_of(telling, (Span){count, form == RPR_EVENT_NAME ? sizeof count : 0},
                        telling->own->handle);
    }
}

static bool update(Telling *telling, RprClassId id, const RprRecord *record, size_t index) {
    Emitters *emitters = telling->emitters;
    const RprHandles *handles = &telling->traffic->vocabulary->classes[id];
    OrrHlaHandle *object = (id == RPR_RADAR_BEAM ? emitters->beams : emitters->systems) + index;
    if (!*object && !add(telling, id, object)) return false;
    RprValues values;
    OrrHlaValue items[RPR_MOST_FIELDS];
    vocabulary_encode(telling->traffic->vocabulary, id, record, &values);
    name_objects(telling, &handles->layout, emitters->systems[index], &values);
    OrrHlaMessage message = telling->message;
    message.values = vocabulary_list(handles, &values, items);
    return orr_hla_update(telling->hla, *object, &message) ||
           visitor_fail(telling->hla, telling->error);
}

bool emitters_send(Traffic *traffic, const Host *host, Own *own, OrrTime tick, bool timed,
                   OrrError *error) {
    Emitters *emitters = numbered_pointer(&traffic->emitters, own->id + 1);
    OrrDisSingle single;
    if (!emitters || !orr_dis_decode_first(&single, emitters->pdu, emitters->size)) return true;
    RprRecord record = {single.pdu};
    if (!identifier_of(traffic, own, &record.pdu.emission.entity)) return true;
    Telling telling = {traffic, host->hla, own, emitters, message_at(traffic, host, tick, timed),
                       error};
    for (size_t i = 0; i < single.pdu.emission.system_count; i++) {
        record.emitter = single.pdu.emission.systems[i];
        record.position = record.emitter.relative_location;
        bool is_on = record.emitter.beam_count;
        if (is_on) record.beam = *record.emitter.beams;
        if (!update(&telling, RPR_EMITTER_SYSTEM, &record, i) ||
            !(is_on ? update(&telling, RPR_RADAR_BEAM, &record, i)
                    : withdraw(&telling, &emitters->beams[i])))
            return false;
    }
    return true;
}

bool emitters_take_notice(Traffic *traffic, const Host *host, const Notice *head, Reader *reader,
                          OrrTime tick, OrrError *error) {
    const RprHandles *classes = traffic->vocabulary->classes;
    if (!classes[RPR_EMITTER_SYSTEM].class || !classes[RPR_RADAR_BEAM].class) return true;
    OrrBytes pdu = reader_bytes(reader, reader->size - reader->at);
    NumberedEntry *entry = numbered_insert(&traffic->emitters, head->key + 1);
    Emitters *emitters = entry ? realloc(entry->pointer, sizeof *emitters + pdu.size) : NULL;
    if (!emitters) return fail_memory(error);
    if (!entry->pointer) *emitters = (Emitters){0};
    entry->pointer = emitters;
    emitters->events++;
    emitters->size = pdu.size;
    memcpy(emitters->pdu, pdu.data, pdu.size);
    Own *own = numbered_pointer(&traffic->own, head->key + 1);
    return !own || emitters_send(traffic, host, own, tick, host->timed, error);
}

bool emitters_remove(Traffic *traffic, const Host *host, Own *own, OrrTime tick, OrrError *error) {
    Emitters *emitters = numbered_pointer(&traffic->emitters, own->id + 1);
    if (!emitters) return true;
    Telling telling = {
        traffic, host->hla, own, emitters, message_at(traffic, host, tick, host->timed), error};
    bool removed = true;
    for (size_t i = 0; removed && i < ORR_MAX_RADARS; i++)
        removed =
            withdraw(&telling, &emitters->beams[i]) && withdraw(&telling, &emitters->systems[i]);
    numbered_remove(&traffic->emitters, own->id + 1);
    free(emitters);
    return removed;
}
