/* Callbacks about sets of an object's attributes. */
#include "hla/rti/parts.h"

static Span tag_of(const Scratch *scratch, const Notice *notice) {
    if (!notice->tag_size) return (Span){0};
    return (Span){scratch->tags.items + notice->tag, notice->tag_size};
}

void notice_add(Federate *federate, HlaCallback callback, uint32_t slot, Span tag,
                uint32_t detail) {
    Vault *vault = &federate->execution->vault;
    Scratch *scratch = &federate->execution->scratch;
    Notice notice = {federate, callback, slot, detail, scratch->tags.count, tag.size};

    /* The tag is copied, once for a run of notices, since what holds it may go first. */
    size_t count = scratch->notices.count;
    if (count && span_equals(tag_of(scratch, &scratch->notices.items[count - 1]), tag)) {
        notice.tag = scratch->notices.items[count - 1].tag;
    } else if (tag.size) {
        EXTEND(vault, &scratch->tags, notice.tag + tag.size);
        wire_store_span(scratch->tags.items + notice.tag, tag);
    }
    *APPEND(vault, &scratch->notices) = notice;
}

static bool go_together(const Scratch *scratch, const Notice *first, const Notice *second) {
    /* A client with the API of 2010 passes on only one attribute of an answer about owners. */
    if (first->callback >= CALLBACK_INFORM_ATTRIBUTE_OWNERSHIP && first->federate->session->evolved)
        return first == second;
    return first->federate == second->federate && first->callback == second->callback &&
           first->detail == second->detail &&
           span_equals(tag_of(scratch, first), tag_of(scratch, second));
}

static Value third_argument(const Execution *execution, const Notice *notice) {
    if (notice->callback == CALLBACK_TURN_UPDATES_ON_FOR_OBJECT_INSTANCE_WITH_RATE)
        return of_text(execution->fom->update_rates.entries.items[notice->detail - 1].name);
    return (Value){notice->detail, tag_of(&execution->scratch, notice)};
}

void notices_send(Execution *execution, Object *object) {
    Scratch *scratch = &execution->scratch;
    FomHandles attributes = attributes_of(execution, object->class);
    EACH(first, &scratch->notices) {
        if (first->slot == ANY_SLOT) continue;
        WireBuffer *set = buffer_begin(&execution->rti->argument);
        for (Notice *notice = first; notice < scratch->notices.items + scratch->notices.count;
             notice++) {
            if (notice->slot == ANY_SLOT || !go_together(scratch, first, notice)) continue;
            handle_put(set, 1, attributes.items[notice->slot]);
            notice->slot = ANY_SLOT;
        }
        if (!viewer_knowing(object, first->federate)) continue;
        call_back(first->federate->session, first->callback,
                  (Value[]){of_number(object->handle), of_bytes(buffer_end(execution->rti, set)),
                            third_argument(execution, first)});
    }
    scratch->notices.count = 0;
    scratch->tags.count = 0;
}
