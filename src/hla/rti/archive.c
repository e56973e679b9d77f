/* An execution's state as a run of varints and bytes. One function both writes and reads each
 * thing, so the two cannot differ. Any change here needs a new version in snapshot.c. */
#include "hla/rti/parts.h"

#include "base/hash.h"

typedef struct Archive {
    Execution *execution;
    WireBuffer *output; /* NULL while reading */
    Span input;
} Archive;

/* Each of these writes what it is given, or reads; it returns what was written or read. */

static uint64_t pass_number(Archive *archive, uint64_t value) {
    if (archive->output) {
        wire_put_varint(archive->output, 1, value);
        return value;
    }
    WireField field;
    return wire_next(&archive->input, &field) ? field.value : 0;
}

static Span pass_bytes(Archive *archive, Span bytes) {
    if (archive->output) {
        wire_put_bytes(archive->output, 2, bytes);
        return bytes;
    }
    WireField field;
    return wire_next(&archive->input, &field) ? field.bytes : (Span){0};
}

#define PASS(archive, place) ((place) = (__typeof__(place))pass_number(archive, place))

/* Passes the length of an array, which is then at least that long, and goes over that many. */
#define PASS_EACH(archive, item, array)                                                            \
    size_t item##_count = pass_number(archive, (array)->count);                                    \
    EXTEND(&(archive)->execution->vault, array, item##_count);                                     \
    for (__typeof__((array)->items) item = (array)->items; item##_count--; item++)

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
    PASS(archive, interest->rate);
}

static void pass_manner(Archive *archive, Manner *manner) {
    PASS(archive, manner->transportation);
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

/* The model. Handles must mean what they meant, so today's tables must begin with those saved. */

static bool same_names(Archive *archive, const void *rows, size_t count, size_t size) {
    size_t saved = pass_number(archive, count);
    uint64_t hash = 0;
    for (size_t i = 0; i < saved && i < count; i++) {
        const char *name; /* with which every row begins */
        memcpy(&name, (const char *)rows + i * size, sizeof name);
        hash = hash_pair(hash, hash_text(name));
    }
    return pass_number(archive, hash) == hash;
}

#define SAME_NAMES(archive, array)                                                                 \
    same_names(archive, (array).items, (array).count, sizeof *(array).items)

static bool same_tree(Archive *archive, const FomTree *tree) {
    if (!SAME_NAMES(archive, tree->classes) || !SAME_NAMES(archive, tree->members)) return false;
    for (size_t i = 0, saved = pass_number(archive, tree->members.count); i < saved; i++) {
        uint32_t owner = tree->members.items[i].owner;
        if (pass_number(archive, owner) != owner) return false;
    }
    return true;
}

static bool same_model(Archive *archive) {
    const Execution *execution = archive->execution;
    const Fom *fom = execution->fom;
    return pass_number(archive, execution->integer_time) == execution->integer_time &&
           same_tree(archive, &fom->objects) && same_tree(archive, &fom->interactions) &&
           SAME_NAMES(archive, fom->dimensions.entries) &&
           SAME_NAMES(archive, fom->transportations.entries) &&
           SAME_NAMES(archive, fom->update_rates.entries);
}

/* Federates */

static void pass_declaration(Archive *archive, Declaration *declaration) {
    PASS(archive, declaration->published);
    PASS(archive, declaration->subscribed);
    PASS(archive, declaration->relevant);
    PASS_EACH(archive, declared, &declaration->slots) {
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
        PASS(archive, directed->interaction);
        PASS(archive, directed->published);
        PASS(archive, directed->subscription);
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

static void pass_ledger(Archive *archive, Ledger *ledger) {
    PASS(archive, ledger->serial);
    PASS(archive, ledger->period);
    for (size_t left = pass_number(archive, ledger->counts.used), place = 0; left--;) {
        const LookupEntry *written = next_entry(archive, &ledger->counts, &place);
        LookupEntry entry = written ? *written : (LookupEntry){0};
        PASS(archive, entry.key);
        PASS(archive, entry.count);
        if (!written) *lookup_add(&archive->execution->vault, &ledger->counts, entry.key) = entry;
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
        for (Kind kind = 0; kind < KIND_COUNT; kind++) {
            PASS_EACH(archive, declaration, &federate->declarations[kind]) {
                pass_declaration(archive, declaration);
            }
        }
        pass_clock(archive, &federate->clock);
        pass_ledger(archive, &federate->ledger);
    }
}

/* Regions and objects */

static void pass_region(Archive *archive, RtiRegion *region) {
    uint32_t handle = (uint32_t)pass_number(archive, region ? region->handle : 0);
    Federate *owner = pass_federate(archive, region ? region->owner : NULL);
    size_t count = pass_number(archive, region ? region->count : 0);
    if (!region) region = regions_add(archive->execution, handle, owner, count);
    PASS(archive, region->committed);
    for (size_t axis = 0; axis < count; axis++) {
        PASS(archive, region->dimensions[axis]);
        PASS(archive, region->ranges[axis].lower);
        PASS(archive, region->ranges[axis].upper);
        PASS(archive, region->draft[axis].lower);
        PASS(archive, region->draft[axis].upper);
    }
    PASS_EACH(archive, subscription, &region->subscriptions) {
        PASS(archive, subscription->kind);
        PASS(archive, subscription->class);
        PASS_EACH(archive, interest, &subscription->slots) pass_interest(archive, interest);
    }
    regions_index(archive->execution, region);
}

static void pass_viewers(Archive *archive, Object *object) {
    size_t slots = pass_number(archive, object->slots.count);
    for (size_t i = 0, count = pass_number(archive, object->viewers.count); i < count; i++) {
        Viewer *viewer = archive->output ? &object->viewers.items[i] : NULL;
        Federate *federate = pass_federate(archive, viewer ? viewer->federate : NULL);
        if (!viewer) viewer = viewer_add(object, federate, 0);
        PASS(archive, viewer->class);
        PASS(archive, viewer->removed);
        PASS(archive, viewer->updated);
        PASS(archive, viewer->reflected);
        for (size_t slot = 0; slot < slots; slot++) {
            pass_interest(archive, &viewer->sights[slot].interest);
            PASS(archive, viewer->sights[slot].offered);
        }
    }
    PASS(archive, object->knowers);
}

static void pass_ownership(Archive *archive, Object *object) {
    PASS_EACH(archive, holding, &object->slots) {
        holding->owner = pass_federate(archive, holding->owner);
        pass_manner(archive, &holding->manner);
        PASS(archive, holding->by_rti);
        PASS(archive, holding->divesting);
        pass_interest(archive, &holding->advised);
        pass_blob(archive, &holding->tag);
    }
    PASS_EACH(archive, claim, &object->claims) {
        claim->federate = pass_federate(archive, claim->federate);
        PASS(archive, claim->slot);
        PASS(archive, claim->if_available);
        pass_blob(archive, &claim->tag);
    }
}

static void pass_instance(Archive *archive, Object *object, uint32_t class) {
    Execution *execution = archive->execution;
    uint32_t handle = (uint32_t)pass_number(archive, object ? object->handle : 0);
    Span name = pass_bytes(archive, span_of_text(object && object->name ? object->name->text : ""));
    if (!object) object = object_add(execution, handle, class, name);
    PASS(archive, object->registrant);
    PASS(archive, object->subject);
    PASS(archive, object->deleted);
    PASS(archive, object->retractable);
    pass_viewers(archive, object);
    pass_ownership(archive, object);
    for (size_t i = 0, count = pass_number(archive, object->associations.count); i < count; i++) {
        Association *association = archive->output ? object->associations.items[i] : NULL;
        uint64_t region = pass_number(archive, association ? association->region->handle : 0);
        if (!association)
            association =
                association_open(execution, object, lookup_find(&execution->regions, region));
        PASS_EACH(archive, flag, &association->slots) PASS(archive, *flag);
    }
}

static void pass_instances(Archive *archive) {
    Execution *execution = archive->execution;
    for (size_t left = pass_number(archive, execution->regions.used), place = 0; left--;) {
        const LookupEntry *entry = next_entry(archive, &execution->regions, &place);
        pass_region(archive, entry ? entry->pointer : NULL);
    }
    PASS_EACH(archive, instances, &execution->instances) {
        uint32_t class = (uint32_t)(instances - execution->instances.items) + 1;
        for (size_t i = 0, count = pass_number(archive, instances->count); i < count; i++)
            pass_instance(archive, archive->output ? instances->items[i] : NULL, class);
    }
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
    Message message = waiting ? waiting->message : (Message){0};
    PASS(archive, message.callback);
    PASS(archive, message.object);
    PASS(archive, message.class);
    PASS(archive, message.received_class);
    PASS(archive, message.sender);
    PASS(archive, message.transportation);
    PASS(archive, message.serial);
    PASS(archive, message.timed);
    PASS(archive, message.time);
    message.values = pass_bytes(archive, message.values);
    message.tag = pass_bytes(archive, message.tag);
    message.regions = pass_bytes(archive, message.regions);
    if (!waiting) waiting = inbox_add(federate, &message, timed);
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

bool archive_execution(Execution *execution, WireBuffer *output, Span input) {
    Archive *archive = &(Archive){execution, output, input};
    if (!same_model(archive)) return false;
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
    return true;
}
