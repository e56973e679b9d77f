/* What the parts of the RTI offer one another, file by file. */
#ifndef HLA_RTI_PARTS_H
#define HLA_RTI_PARTS_H

#include "base/number.h"
#include "hla/rti/call.h"

#include <limits.h>

extern const Service connection_services[], execution_services[], membership_services[],
    synchronization_services[], save_services[], declaration_services[], directed_services[],
    name_services[], object_services[], send_services[], manner_services[], ownership_services[],
    time_services[], retraction_services[], region_services[], distribution_services[],
    support_services[], switch_services[];

/* execution.c */

Execution *execution_allocate(Rti *rti);
Execution *execution_named(const Rti *rti, const char *name);
Execution *need_execution(Call *call, const char *name);
const char *execution_time_name(const Execution *execution);

/* Merges a set of modules into the model, and lists their places among its sources. */
bool execution_add_modules(Call *call, Execution *execution, Span modules, Handles *places);

/* Sizes all that depends on the model, which has just been made or has grown. */
void execution_fit(Execution *execution);

/* Frees it, and takes it off the RTI's list if it is there. */
void execution_destroy(Execution *execution);

/* membership.c */

Federate *federate_add(Execution *execution, uint32_t handle);
Federate *federate_named(const Execution *execution, const char *name);
void federate_lose(Federate *federate, const char *reason);
void federate_tell_resigned(RtiSession *session, const char *reason);

/* Loses a federate whose inbox is swamped; false if there is none. */
bool federate_expel_swamped(Execution *execution);
bool need_running(Call *call, const Execution *execution);

/* synchronization.c */

SyncPoint *synchronization_find(const Execution *execution, Span label);
void synchronization_join(Federate *federate);
void synchronization_leave(Federate *federate);

/* save.c and snapshot.c */

/* Starts the planned save if every constrained federate has reached its time. */
void save_begin_if_ready(Execution *execution);

/* Ends a save or restore that is under way, because a federate has left. */
void save_leave(Execution *execution);

/* Once a restore has succeeded, frees the execution and returns the one that takes its place. */
Execution *save_finish_restore(Execution *execution);

/* The path of a file in the RTI's folder, named by a hash of the execution's name and `key`. Makes
 * the folder if `make`. */
bool snapshot_path(const Execution *execution, Span key, const char *extension, bool make,
                   char path[PATH_MAX]);

/* These log why they fail. What is read becomes `execution->restored`. */
bool snapshot_write(Execution *execution, Span label);
bool snapshot_read(Execution *execution, Span label);

/* declaration.c */

static inline const Declaration *declaration_of(const Federate *federate, Kind kind,
                                                uint32_t class) {
    static const Declaration none;
    return class <= federate->declarations[kind].count
               ? &federate->declarations[kind].items[class - 1]
               : &none;
}

static inline const Declared *declared_at(const Declaration *declaration, size_t slot) {
    static const Declared none;
    return slot < declaration->slots.count ? &declaration->slots.items[slot] : &none;
}

/* The same, to be changed, with all of its slots. */
Declaration *declaration_open(Federate *federate, Kind kind, uint32_t class);

/* What the federate has declared at the known class about the attribute in an object's slot. */
const Declared *declared_for(const Viewer *viewer, const Object *object, size_t slot);

/* The nearest class at or above this one to which the federate subscribes; 0 if none. */
uint32_t declaration_nearest(const Federate *federate, Kind kind, uint32_t class);

/* The higher level and the faster rate. */
Interest interest_joined(const Execution *execution, Interest first, Interest second);

static inline bool interest_equals(Interest first, Interest second) {
    return first.level == second.level && first.rate == second.rate;
}

/* Sets the federate's interest in the chosen slots (all if NULL), in one of its regions or without
 * any. Returns whether that matters beyond what the region overlaps. */
bool declaration_subscribe(Federate *federate, Kind kind, uint32_t class, const bool *chosen,
                           RtiRegion *region, Interest interest);

/* Draws the consequences of such a change. */
void declaration_spread(Federate *federate, Kind kind, uint32_t class);

bool need_rate(Call *call, const char *designator, Interest *interest);
bool need_subscribable(Call *call, uint32_t interaction);
void declaration_leave(Federate *federate);

/* relevance.c: start and stop registration, turn interactions on and off */

void relevance_review(Federate *publisher, Kind kind, uint32_t class);
void relevance_review_all(Federate *publisher, Kind kind);
void relevance_spread(Federate *subscriber, Kind kind, uint32_t top);

/* directed.c */

bool directed_is_published(const Viewer *viewer, uint32_t interaction);

/* The class as which a viewer receives an interaction directed at the object; 0 if it does not. */
uint32_t directed_class(const Viewer *viewer, const Object *object, uint32_t interaction);

/* names.c */

enum { CHOSEN_NAME_SIZE = 24 };

Name *names_add(Execution *execution, Span text);
bool need_reserved_name(Call *call, const char *text);
const char *names_of_object(const Object *object, char buffer[CHOSEN_NAME_SIZE]);
Object *names_find_object(const Execution *execution, const char *text);
void names_release_object(Execution *execution, const Object *object);
void names_leave(Federate *federate);

/* objects.c */

/* Where the federate is, or belongs, among the object's viewers. */
static inline size_t viewer_place(const Object *object, uint32_t federate) {
    size_t low = 0;
    for (size_t high = object->viewers.count; low < high;) {
        size_t middle = (low + high) / 2;
        if (object->viewers.items[middle].handle < federate)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static inline Viewer *viewer_find(const Object *object, const Federate *federate) {
    size_t place = viewer_place(object, federate->handle);
    if (place == object->viewers.count) return NULL;
    Viewer *viewer = &object->viewers.items[place];
    return viewer->federate == federate ? viewer : NULL;
}

static inline Viewer *viewer_knowing(const Object *object, const Federate *federate) {
    Viewer *viewer = viewer_find(object, federate);
    return viewer && !viewer->removed ? viewer : NULL;
}

Viewer *viewer_add(Object *object, Federate *federate, uint32_t class);
void viewer_drop(Object *object, Viewer *viewer);

/* It has been told that the object was deleted, or has deleted it. */
void viewer_remove(Object *object, Viewer *viewer);

Object *object_add(Execution *execution, uint32_t handle, uint32_t class, Span name);
void object_fit(Execution *execution, Object *object);

/* The steps of registering, between which regions may be associated. */
bool need_registrable(Call *call, uint32_t class, const char *name);
Object *object_register(Call *call, uint32_t class, const char *name);

/* Frees it if nobody knows it and nothing can make it known again. */
void object_collect(Execution *execution, Object *object);

/* Has the owner of a slot asked for its value, at the next notices_send. */
void object_ask(const Federate *asker, const Object *object, uint32_t slot, Span tag);

/* Over the objects of a class and the classes below it; the current one may be freed. */
#define EACH_INSTANCE(object, execution, ancestor)                                                 \
    for (InstanceWalk walk_ = {execution, ancestor}; walk_.top; walk_.top = 0)                     \
        for (Object * object; (object = instance_next(&walk_));)

typedef struct InstanceWalk {
    const Execution *execution;
    uint32_t top;
    uint32_t class;
    size_t place;
    uint32_t last; /* the handle */
} InstanceWalk;

Object *instance_next(InstanceWalk *walk);

/* manner.c */

bool need_transportation(Call *call, uint32_t handle);

/* notices.c: callbacks about sets of an object's attributes, put together slot by slot. `detail` is
 * the callback's third argument if that is not a tag. */

void notice_add(Federate *federate, HlaCallback callback, uint32_t slot, Span tag, uint32_t detail);
void notices_send(Execution *execution, Object *object);

/* scope.c: works out again who discovers an object, what is in scope, and what its owners are
 * advised. */

void scope_refresh(Execution *execution, Object *object, Federate *only);
void scope_refresh_class(Federate *federate, uint32_t class);

/* For the pairs that have been gathered in the scratch. */
void scope_refresh_pairs(Execution *execution);

void scope_advise_owners(Execution *execution, Object *object);

/* ownership.c */

/* Without a word to anyone; the owner may be NULL. */
void ownership_assign(Execution *execution, Object *object, uint32_t slot, Federate *owner);

/* The same, and then the claims that remain are put to the new owner. */
void ownership_impose(Execution *execution, Object *object, uint32_t slot, Federate *owner);

/* To the first claimant or, without one, to nobody. The caller then calls ownership_settle. */
void ownership_give_up(Execution *execution, Object *object, uint32_t slot, Span tag);
void ownership_settle(Execution *execution, Object *object);

void ownership_offer(Object *object, Viewer *viewer);
bool ownership_owns_any(const Object *object, const Federate *federate);

/* The oldest claim of that federate (or any, if NULL) on that slot (or any, if ANY_SLOT). */
#define ANY_SLOT UINT32_MAX
Claim *ownership_claim(const Object *object, const Federate *federate, uint32_t slot);
void ownership_drop_claims(Object *object, const Federate *federate, uint32_t slot);

/* send.c and delivery.c */

/* Takes the next entry off a map of values; its handle is 0 if it is malformed. */
static inline bool part_next(Span *rest, Part *part, Span *value) {
    if (!rest->size) return false;
    const uint8_t *start = rest->data;
    WireField entry;
    *part = (Part){0};
    *value = (Span){0};
    if (!wire_next(rest, &entry) || entry.number != 1) {
        rest->size = 0;
        return true;
    }
    part->entry = (Span){start, (size_t)(rest->data - start)};
    for (WireField field; wire_next(&entry.bytes, &field);) {
        if (field.number == 2)
            *value = field.bytes;
        else if (field.number != 1 || !(part->handle = handle_in(field.bytes))) {
            part->handle = 0;
            return true;
        }
    }
    if (entry.bytes.size) part->handle = 0;
    return true;
}

bool need_published_interaction(Call *call, uint32_t class);

/* From the RTI itself. Only federates whose API is one of `editions` get the interaction. */
enum { FOR_HLA_4 = 1, FOR_EVOLVED = 2, FOR_BOTH = 3 };
void send_own_update(Execution *execution, Object *object, Span values);
void send_own_interaction(Execution *execution, uint32_t class, Span values, RtiRegion *region,
                          unsigned editions);

/* `deleter` is NULL for the RTI. The caller then calls object_collect. */
void send_removal(Object *object, Federate *deleter, Message *message, Sent *sent);

/* Whether the message would have to wait for the federate to advance. */
static inline bool delivery_must_wait(const Federate *federate, const Message *message) {
    const Clock *clock = &federate->clock;
    if (!clock->constrained) return false;
    if (message->serial && message->time >= clock->horizon) return true;
    return !clock->advance && !clock->asynchronous;
}

static inline bool inbox_is_full(const Federate *federate) {
    return federate->inbox.bytes >= federate->execution->rti->options.max_waiting_bytes;
}

/* The RTI cannot refuse its own messages, and may not drop them; so the federate must go. */
static inline bool inbox_is_swamped(const Federate *federate) {
    return federate->inbox.own_bytes > federate->execution->rti->options.max_waiting_bytes;
}

/* Delivers it, or keeps a copy until it may be. `viewer` is the federate's view of the message's
 * object, and `sent` is NULL if the message cannot be retracted. */
void delivery_post(Federate *federate, Viewer *viewer, const Message *message, Sent *sent);

Waiting *inbox_add(Federate *federate, const Message *message, bool in_timestamp_order);
void inbox_discard(Federate *federate, Waiting *waiting);
void inbox_release_held(Federate *federate);

/* Returns the time of the last that it released, or 0. */
Time inbox_release_timed(Federate *federate, Time until, HlaOrder order);

/* Discards the earliest timed message if the federate would no longer get it. */
bool inbox_discard_stale(Federate *federate);
void inbox_clear(Federate *federate);

/* The values that are parameters of the class. */
Span delivery_parameters(Execution *execution, Span values, uint32_t class);

/* retraction.c */

Sent *retraction_add(Federate *sender, Time time, uint32_t serial);

/* The same, or NULL if the message is too near to be retracted. */
Sent *retraction_open(Federate *sender, const Message *message);
void retraction_add_copy(Sent *sent, Copy copy);

/* Forgets the messages that the federate can no longer retract: all, unless it regulates. */
void retraction_expire(Federate *sender);

/* time.c and advance.c */

Time time_plus(const Execution *execution, Time time, Time interval);
bool need_time(Call *call, Time time);
bool refuse_time(Call *call, HlaException exception, Time time, Time earliest, const char *what);
bool need_regulating(Call *call);
Time time_final(const Execution *execution);
Time time_lookahead(const Federate *federate);

/* The earliest timestamp that a regulating federate may send now. */
Time advance_earliest(const Federate *federate);

/* NEVER where they are not defined. */
Time advance_galt(const Federate *federate);
Time advance_lits(const Federate *federate);

/* To be called when its clock or its earliest message has changed. */
void advance_place(Federate *federate);

/* The same for all, when a save has been planned or has ended. */
void advance_place_all(Execution *execution);

/* Hands over the messages up to a time that is safe, and moves the federate to it. */
void advance_to(Federate *federate, Time time);

/* Grants all that can be granted. */
void advance_settle(Execution *execution);
void advance_leave(Federate *federate);

/* regions.c */

RtiRegion *regions_add(Execution *execution, uint32_t handle, Federate *owner, size_t count);

/* Puts it in, or takes it out of, the index of each role, according to its uses. */
void regions_index(Execution *execution, RtiRegion *region);
void regions_drop(Execution *execution, RtiRegion *region);

/* A region as it is used for something. Of the dimensions that are available there, those that it
 * leaves out have their default ranges, if the FOM gives any. */
typedef struct Realization {
    const RtiRegion *region;
    FomHandles available;
} Realization;

/* For the attribute in a slot of an object class. */
Realization regions_realize(const Execution *execution, const RtiRegion *region, uint32_t class,
                            uint32_t slot);
bool regions_overlap(const Execution *execution, Realization first, Realization second);

/* Those in use for a role that overlap the region or, if the execution has default ranges, that
 * may do so. They last until the next search. */
const Regions *regions_overlapping(Execution *execution, const RtiRegion *region, Role role);

/* The caller's committed regions in a set; they last until the next such check. */
const Regions *need_regions(Call *call, Span set);
bool need_context(Call *call, const Regions *regions, FomHandles dimensions, const char *name);

/* Gathers, for scope_refresh_pairs, the objects that a subscription region touches, but not
 * those that `unless` touches too. */
void regions_gather(Execution *execution, const RtiRegion *region, const RtiRegion *unless);

/* Appends it to a ConveyedRegionSet. */
void regions_convey(WireBuffer *buffer, const RtiRegion *region);
void regions_leave(Federate *federate);

/* distribution.c */

Association *association_open(Execution *execution, Object *object, RtiRegion *region);
void association_add(Execution *execution, Object *object, RtiRegion *region, uint32_t slot);

/* For that slot or ANY_SLOT. It is freed with its last slot. */
void association_end(Execution *execution, Association *association, uint32_t slot);

/* Ends the associations of that slot (or ANY_SLOT) with the regions of that owner (or any). */
void associations_end(Execution *execution, Object *object, uint32_t slot, const Federate *owner);

static inline bool association_counts(const Association *association, size_t slot) {
    return slot < association->slots.count && association->slots.items[slot] &&
           association->object->slots.items[slot].owner == association->region->owner;
}

/* NULL if the region is not subscribed with at that class. */
RegionSubscription *subscription_in(const RtiRegion *region, Kind kind, uint32_t class);

/* support.c and switches.c */

bool need_federate_handle(Call *call, uint32_t handle);
const FomEntry *need_dimension(Call *call, uint32_t handle);

bool switch_set(Call *call, FomSwitch which, bool on);

#endif
