#include "hla/rti/archive.h"

#include "hla/rti/management.h"

#define PASS(archive, place) ((place) = (__typeof__(place))pass_number(archive, place))

/* Passes the length of an array, which is then at least that long, and goes over that many. */
#define PASS_EACH(archive, item, array)                                                            \
    size_t item##_count = pass_number(archive, (array)->count);                                    \
    EXTEND(&(archive)->execution->vault, array, item##_count);                                     \
    for (__typeof__((array)->items) item = (array)->items; item##_count--; item++)

/* The same for an array with a place for some or all slots of a class; it goes over the slots. */
#define PASS_SLOTS(archive, slot, array, kind, class)                                              \
    size_t slot##_count = pass_number(archive, (array)->count);                                    \
    if (!(archive)->output)                                                                        \
        EXTEND(&(archive)->execution->vault, array,                                                \
               slot_count_of((archive)->execution, kind, class));                                  \
    for (size_t slot##_place = 0, slot;                                                            \
         slot##_place < slot##_count &&                                                            \
         (slot = pass_slot(archive, kind, class, slot##_place), true);                             \
         slot##_place++)

static void pass_blob(Archive *archive, Blob *blob) {
    if (!pass_number(archive, blob->text != NULL)) return;
    Span bytes = pass_bytes(archive, blob_span(*blob));
    if (!archive->output) blob_set(&archive->execution->vault, blob, bytes);
}

static Federate *pass_federate(Archive *archive, const Federate *federate) {
    return federate_at(archive->execution, pass_number(archive, federate ? federate->handle : 0));
}

static Object *pass_object(Archive *archive, const Object *object) {
    return lookup_find(&archive->execution->objects,
                       pass_number(archive, object ? object->handle : 0));
}

static void pass_interest(Archive *archive, Interest *interest) {
    PASS(archive, interest->level);
    interest->rate = (uint8_t)pass_handle(archive, UPDATE_RATES, interest->rate);
}

static void pass_manner(Archive *archive, Manner *manner) {
    manner->transportation = pass_handle(archive, TRANSPORTATIONS, manner->transportation);
    PASS(archive, manner->order);
}

static void pass_switches(Archive *archive, bool *switches) {
    for (size_t i = 0; i < FOM_SWITCH_COUNT; i++) PASS(archive, switches[i]);
}

/* The next entry of a map while writing; NULL while reading. */
static const LookupEntry *next_entry(const Archive *archive, const Lookup *lookup, size_t *place) {
    if (!archive->output) return NULL;
    while (!lookup->items[*place].key) ++*place;
    return &lookup->items[(*place)++];
}

/* Federates */

static void pass_declaration(Archive *archive, Federate *federate, Kind kind, uint32_t class) {
    Declaration *declaration = archive->output ? &federate->declarations[kind].items[class - 1]
                                               : declaration_open(federate, kind, class);
    PASS(archive, declaration->published);
    PASS(archive, declaration->subscribed);
    PASS(archive, declaration->relevant);
    PASS_SLOTS(archive, slot, &declaration->slots, kind, class) {
        Declared *declared = &declaration->slots.items[slot];
        PASS(archive, declared->publication);
        pass_interest(archive, &declared->plain);
        pass_interest(archive, &declared->anywhere);
        pass_manner(archive, &declared->manner);
        PASS_EACH(archive, counted, &declared->regional) {
            pass_interest(archive, &counted->interest);
            PASS(archive, counted->count);
        }
    }
    PASS_EACH(archive, directed, &declaration->directed) {
        directed->interaction = pass_handle(archive, CLASSES + INTERACTIONS, directed->interaction);
        PASS(archive, directed->published);
        PASS(archive, directed->subscription);
    }
}

/* Only the classes that are in use, so that a restore needs no others; then 0. */
static void pass_declarations(Archive *archive, Federate *federate, Kind kind) {
    size_t count = federate->declarations[kind].count;
    for (uint32_t next = 1;; next++) {
        while (next <= count && !declaration_of(federate, kind, next)->slots.count) next++;
        uint32_t class = pass_handle(archive, CLASSES + kind, next <= count ? next : 0);
        if (!class) return;
        pass_declaration(archive, federate, kind, class);
    }
}

static void pass_clock(Archive *archive, Clock *clock) {
    PASS(archive, clock->regulating);
    PASS(archive, clock->constrained);
    PASS(archive, clock->constraint_pending);
    PASS(archive, clock->asynchronous);
    PASS(archive, clock->advance);
    PASS(archive, clock->time);
    PASS(archive, clock->requested);
    PASS(archive, clock->lookahead);
    PASS(archive, clock->promise);
    PASS(archive, clock->reached);
    PASS(archive, clock->horizon);
}

/* What was counted of classes that the model no longer has is kept under class 0. */
static void restore_count(const Archive *archive, Ledger *ledger, LookupEntry saved) {
    Tally tally = (Tally)(saved.key >> TALLY_SHIFT);
    Kind kind = tally >= INTERACTIONS_SENT && tally <= DIRECTED_RECEIVED ? INTERACTIONS : OBJECTS;
    uint32_t transportation = (uint32_t)((saved.key ^ tally_key(tally, 0, 0)) >> 32);
    uint64_t key = tally_key(tally, translation_find(archive, CLASSES + kind, (uint32_t)saved.key),
                             translation_find(archive, TRANSPORTATIONS, transportation));
    lookup_add(&archive->execution->vault, &ledger->counts, key)->count += saved.count;
}

static void pass_ledger(Archive *archive, Ledger *ledger) {
    PASS(archive, ledger->serial);
    PASS(archive, ledger->period);
    for (size_t left = pass_number(archive, ledger->counts.used), place = 0; left--;) {
        const LookupEntry *written = next_entry(archive, &ledger->counts, &place);
        LookupEntry entry = written ? *written : (LookupEntry){0};
        PASS(archive, entry.key);
        PASS(archive, entry.count);
        if (!written) restore_count(archive, ledger, entry);
    }
}

static void pass_federates(Archive *archive) {
    Execution *execution = archive->execution;
    for (size_t i = 0, count = pass_number(archive, execution->federates.count); i < count; i++) {
        Federate *federate = archive->output ? execution->federates.items[i] : NULL;
        uint32_t handle = (uint32_t)pass_number(archive, federate ? federate->handle : 0);
        if (!federate) federate = federate_add(execution, handle);
        pass_blob(archive, &federate->name);
        pass_blob(archive, &federate->type);
        pass_switches(archive, federate->switches);
        PASS(archive, federate->automatic_resign);
        for (Kind kind = 0; kind < KIND_COUNT; kind++) pass_declarations(archive, federate, kind);
        pass_clock(archive, &federate->clock);
        pass_ledger(archive, &federate->ledger);
    }
}

/* Regions and objects */

/* The axes are kept in the order of their dimensions' handles. */
static void pass_axis(Archive *archive, RtiRegion *region, size_t axis) {
    uint32_t dimension = pass_handle(archive, DIMENSIONS, region->dimensions[axis]);
    for (; axis && region->dimensions[axis - 1] > dimension; axis--) {
        region->dimensions[axis] = region->dimensions[axis - 1];
        region->ranges[axis] = region->ranges[axis - 1];
        region->draft[axis] = region->draft[axis - 1];
    }
    region->dimensions[axis] = dimension;
    PASS(archive, region->ranges[axis].lower);
    PASS(archive, region->ranges[axis].upper);
    PASS(archive, region->draft[axis].lower);
    PASS(archive, region->draft[axis].upper);
}

static void pass_region(Archive *archive, RtiRegion *region) {
    uint32_t handle = (uint32_t)pass_number(archive, region ? region->handle : 0);
    Federate *owner = pass_federate(archive, region ? region->owner : NULL);
    size_t count = pass_number(archive, region ? region->count : 0);
    if (!region) region = regions_add(archive->execution, handle, owner, count);
    PASS(archive, region->committed);
    for (size_t axis = 0; axis < count; axis++) pass_axis(archive, region, axis);
    PASS_EACH(archive, subscription, &region->subscriptions) {
        Kind kind = PASS(archive, subscription->kind);
        subscription->class = pass_handle(archive, CLASSES + kind, subscription->class);
        PASS_SLOTS(archive, slot, &subscription->slots, kind, subscription->class) {
            pass_interest(archive, &subscription->slots.items[slot]);
        }
    }
    regions_index(archive->execution, region);
}

static void pass_viewers(Archive *archive, Object *object) {
    for (size_t i = 0, count = pass_number(archive, object->viewers.count); i < count; i++) {
        Viewer *viewer = archive->output ? &object->viewers.items[i] : NULL;
        Federate *federate = pass_federate(archive, viewer ? viewer->federate : NULL);
        if (!viewer) viewer = viewer_add(object, federate, 0);
        viewer->class = pass_handle(archive, CLASSES, viewer->class);
        PASS(archive, viewer->removed);
        PASS(archive, viewer->updated);
        PASS(archive, viewer->reflected);
    }
    PASS(archive, object->knowers);
}

static void pass_holdings(Archive *archive, Object *object) {
    PASS_SLOTS(archive, slot, &object->slots, OBJECTS, object->class) {
        Holding *holding = &object->slots.items[slot];
        holding->owner = pass_federate(archive, holding->owner);
        pass_manner(archive, &holding->manner);
        PASS(archive, holding->by_rti);
        PASS(archive, holding->divesting);
        pass_interest(archive, &holding->advised);
        pass_blob(archive, &holding->tag);
        EACH(viewer, &object->viewers) {
            pass_interest(archive, &viewer->sights[slot].interest);
            pass_interest(archive, &viewer->sights[slot].demand);
            PASS(archive, viewer->sights[slot].offered);
        }
    }
    PASS_EACH(archive, claim, &object->claims) {
        claim->federate = pass_federate(archive, claim->federate);
        claim->slot = pass_slot(archive, OBJECTS, object->class, claim->slot);
        PASS(archive, claim->if_available);
        pass_blob(archive, &claim->tag);
    }
}

static void pass_instance(Archive *archive, Object *object) {
    Execution *execution = archive->execution;
    uint32_t class = pass_handle(archive, CLASSES, object ? object->class : 0);
    uint32_t handle = (uint32_t)pass_number(archive, object ? object->handle : 0);
    Span name = pass_bytes(archive, span_of_text(object && object->name ? object->name->text : ""));
    if (!object) object = object_add(execution, handle, class, name);
    PASS(archive, object->registrant);
    PASS(archive, object->subject);
    PASS(archive, object->deleted);
    PASS(archive, object->retractable);
    pass_viewers(archive, object);
    pass_holdings(archive, object);
    for (size_t i = 0, count = pass_number(archive, object->associations.count); i < count; i++) {
        Association *association = archive->output ? object->associations.items[i] : NULL;
        uint64_t region = pass_number(archive, association ? association->region->handle : 0);
        if (!association)
            association =
                association_open(execution, object, lookup_find(&execution->regions, region));
        PASS_SLOTS(archive, slot, &association->slots, OBJECTS, class) {
            PASS(archive, association->slots.items[slot]);
        }
    }
}

static void pass_instances(Archive *archive) {
    Execution *execution = archive->execution;
    for (size_t left = pass_number(archive, execution->regions.used), place = 0; left--;) {
        const LookupEntry *entry = next_entry(archive, &execution->regions, &place);
        pass_region(archive, entry ? entry->pointer : NULL);
    }
    InstanceWalk walk = {execution, FOM_ROOT};
    for (size_t left = pass_number(archive, execution->objects.used); left--;)
        pass_instance(archive, archive->output ? instance_next(&walk) : NULL);
    for (size_t left = pass_number(archive, execution->names.count), place = 0; left--; place++) {
        while (archive->output && !execution->names.entries[place].key) place++;
        Name *name = archive->output ? execution->names.entries[place].pointer : NULL;
        name = names_add(execution, pass_bytes(archive, span_of_text(name ? name->text : "")));
        name->holder = pass_federate(archive, name->holder);
    }
    execution->description.object = pass_object(archive, execution->description.object);
    EACH_OF(federate, &execution->federates) {
        Description *description = &federate->ledger.description;
        description->object = pass_object(archive, description->object);
    }
}

/* Messages */

static void pass_sent(Archive *archive, Federate *sender, Sent *sent) {
    Time time = pass_number(archive, sent ? sent->ticket.key : 0);
    uint32_t serial = (uint32_t)pass_number(archive, sent ? sent->ticket.tie : 0);
    if (!sent) sent = retraction_add(sender, time, serial);
    sent->deleted = pass_object(archive, sent->deleted);
    PASS_EACH(archive, copy, &sent->copies) {
        PASS(archive, copy->receiver);
        PASS(archive, copy->delivered);
    }
}

static void pass_waiting(Archive *archive, Federate *federate, Waiting *waiting, bool timed) {
    Message message = waiting && waiting->message.callback ? waiting->message : (Message){0};
    PASS(archive, message.callback);
    PASS(archive, message.object);
    Kind kind = message.callback == CALLBACK_REFLECT_ATTRIBUTE_VALUES ||
                        message.callback == CALLBACK_REMOVE_OBJECT_INSTANCE
                    ? OBJECTS
                    : INTERACTIONS;
    message.class = pass_handle(archive, CLASSES + kind, message.class);
    message.received_class = pass_handle(archive, CLASSES + kind, message.received_class);
    PASS(archive, message.sender);
    message.transportation = pass_handle(archive, TRANSPORTATIONS, message.transportation);
    PASS(archive, message.serial);
    PASS(archive, message.timed);
    PASS(archive, message.time);
    message.values = pass_bytes(archive, message.values);
    message.tag = pass_bytes(archive, message.tag);
    message.regions = pass_bytes(archive, message.regions);
    if (!waiting) {
        waiting = inbox_add(federate, &message, timed);
        translation_apply(archive, waiting, kind);
    }
    if (!pass_number(archive, waiting->sent != NULL)) return;
    PASS(archive, waiting->copy);
    waiting->sent = lookup_find(&archive->execution->sent, message.serial);
    if (waiting->sent) waiting->sent->copies.items[waiting->copy].waiting = waiting;
}

static void pass_messages(Archive *archive) {
    bool writing = archive->output;
    EACH_OF(federate, &archive->execution->federates) {
        Agenda *sent = &federate->sent;
        for (size_t i = 0, count = pass_number(archive, sent->count); i < count; i++)
            pass_sent(archive, federate, writing ? HOLDER(Sent, ticket, sent->items[i]) : NULL);
        PASS(archive, federate->sent_bytes);
    }
    EACH_OF(federate, &archive->execution->federates) {
        Agenda *timed = &federate->inbox.timed;
        for (size_t i = 0, count = pass_number(archive, timed->count); i < count; i++)
            pass_waiting(archive, federate,
                         writing ? HOLDER(Waiting, ticket, timed->items[i]) : NULL, true);
        Waiting *held = writing ? federate->inbox.first : NULL;
        for (size_t left = pass_number(archive, federate->inbox.held); left--;) {
            pass_waiting(archive, federate, held, false);
            if (held) held = held->next;
        }
    }
}

void archive_execution(Archive *archive) {
    Execution *execution = archive->execution;
    translation_begin(archive);
    pass_blob(archive, &execution->name);
    pass_blob(archive, &execution->last_save.label);
    PASS(archive, execution->last_save.time);
    pass_switches(archive, execution->switches);
    PASS(archive, execution->last_federate);
    PASS(archive, execution->last_object);
    PASS(archive, execution->last_region);
    PASS(archive, execution->last_serial);
    pass_federates(archive);
    pass_instances(archive);
    pass_messages(archive);
    PASS_EACH(archive, point, &execution->points) {
        pass_blob(archive, &point->label);
        pass_blob(archive, &point->tag);
        PASS(archive, point->for_all);
        PASS_EACH(archive, participant, &point->participants) {
            PASS(archive, participant->federate);
            PASS(archive, participant->achieved);
            PASS(archive, participant->failed);
        }
    }
    translation_end(archive);
}
