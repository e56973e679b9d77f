/* Others' objects: reflections in as notices. */
#include "base/fail.h"
#include "link/objects/traffic.h"

#include <stdlib.h>

bool foreign_discover(Traffic *traffic, const OrrHlaCallback *callback) {
    for (size_t i = 0; i < traffic->mappings.classes.count; i++) {
        if (traffic->declared[i].class != callback->object_class ||
            !traffic->mappings.classes.items[i].shared->subscribes)
            continue;
        NumberedEntry *entry = numbered_insert(&traffic->foreign, callback->object);
        if (entry && entry->pointer) return true;
        size_t size = strlen(callback->text) + 1;
        Foreign *foreign = entry ? malloc(sizeof *foreign + size) : NULL;
        if (!foreign) return false;
        *foreign = (Foreign){++traffic->keys, i, ORR_NEXT_TICK};
        memcpy(foreign->name, callback->text, size);
        entry->pointer = foreign;
        entry = numbered_insert(&traffic->keyed, foreign->key);
        if (!entry) return false;
        entry->pointer = foreign;
    }
    return true;
}

static void write_notice(Traffic *traffic, Foreign *foreign, const OrrHlaCallback *callback) {
    const Mapping *mapping = &traffic->mappings.classes.items[foreign->class];
    Notice head = {callback->kind == ORR_HLA_REMOVE ? NOTICE_REMOVAL : NOTICE_UPDATE, foreign->key,
                   mapping->shared->object_class->name, foreign->is_known ? "" : foreign->name};
    foreign->is_known = true;
    WireBuffer *notice = &traffic->bytes;
    notice->count = 0;
    uint8_t *at = wire_reserve(notice, notice_head_size(&head));
    if (!at) return;
    notice_store_head(at, &head);
    wire_commit(notice, at + notice_head_size(&head));
    OrrHlaSet columns = columns_of(traffic, foreign->class);
    for (size_t i = 0; i < columns.count; i++) {
        OrrBytes value = orr_hla_value(callback->values, columns.items[i]);
        if (value.data) translate_in(traffic->mappings.encoder, mapping, i, value, notice);
    }
}

/* What comes in receive order does not overtake the same object's input that waits for its time. */
bool foreign_give_notice(Traffic *traffic, const Host *host, const OrrHlaCallback *callback,
                         OrrError *error) {
    Foreign *foreign = numbered_pointer(&traffic->foreign, callback->object);
    if (!foreign) return true;
    write_notice(traffic, foreign, callback);
    const WireBuffer *notice = &traffic->bytes;
    OrrTime arrival = host_arrival(host, callback);
    OrrTime latest = foreign->latest;
    if (arrival > latest) foreign->latest = arrival;
    if (callback->kind == ORR_HLA_REMOVE) {
        numbered_remove(&traffic->foreign, callback->object);
        numbered_remove(&traffic->keyed, foreign->key);
        free(foreign);
    }
    if (notice->failed) return fail_memory(error);
    bool is_behind = arrival < latest && latest > orr_pilot_status(host->pilot).time;
    return (is_behind && orr_pilot_input(host->pilot, BRIDGE_COMPONENT, BRIDGE_EVENT, notice->items,
                                         notice->count, latest, error)) ||
           orr_pilot_input(host->pilot, BRIDGE_COMPONENT, BRIDGE_EVENT, notice->items,
                           notice->count, arrival, error);
}
