/* A federation as a source of the feed. What the observer hears is told a few times a second, so
 * the work does not grow with the rate of updates. */
#include "base/clock.h"
#include "base/hex.h"
#include "hla/session/frame.h"
#include "link/recorder/observer.h"
#include "live/source.h"

#include <math.h>
#include <stdlib.h>

/* In seconds. */
static const double telling_period = 0.1;
static const double survey_period = 0.25;
static const double longest_wait = 0.01; /* which the end of a watched federation may take */

enum {
    OBJECTS_A_TELLING = 500,
    INTERACTIONS_A_TELLING = 20,
    KEPT_INTERACTIONS = 200,
    MOST_OBJECTS = 20000,
    LONGEST_VALUE = 4096,
    SHOWN_BYTES = 32,
};

typedef struct Watcher {
    OrrLive *live;
    Observer *observer;
    double start;
    LiveTable *totals;
    LiveTable *members;
    LiveTable *instances;
    LiveTable *interactions;

    bool members_changed;
    uint64_t last_told;  /* the number of the object after which the next telling goes on */
    uint64_t last_found; /* an object is discovered again if its class proves to be a new one */
    size_t told_interactions;
    uint64_t object_count;
    uint64_t update_count;
    uint64_t interaction_count;
} Watcher;

/* An object's `user` is NULL while there is something to tell of it. */
static void mark_told(ObservedObject *object, bool told) { object->user = told ? object : NULL; }

static json_t *raw_value(OrrBytes bytes) {
    char text[2 * SHOWN_BYTES + 1];
    hex_write(text, bytes.data, bytes.size < SHOWN_BYTES ? bytes.size : SHOWN_BYTES);
    if (bytes.size <= SHOWN_BYTES) return json_sprintf("0x%s", text);
    return json_sprintf("0x%s... (%zu bytes)", text, bytes.size);
}

static void add_value(Watcher *watcher, json_t *values, const FomMember *member, OrrBytes bytes) {
    if (!member || !bytes.data) return;
    const char *text = bytes.size <= LONGEST_VALUE
                           ? observer_decode(watcher->observer, member->type, bytes)
                           : NULL;
    json_t *value = text ? json_loads(text, JSON_DECODE_ANY | JSON_ALLOW_NUL, NULL) : NULL;
    json_object_set_new(values, member->name, value ? value : raw_value(bytes));
}

/* Frees the value. The caller frees the text, which is NULL if there is no memory. */
static char *text_of(json_t *value) {
    char *text = json_dumps(value, JSON_COMPACT);
    json_decref(value);
    return text;
}

static void tell_object(Watcher *watcher, ObservedObject *object) {
    const FomTree *tree = &observer_fom(watcher->observer)->objects;
    const FomClass *kind = fom_class(tree, object->object_class);
    json_t *values = json_object();
    for (uint32_t i = 0; kind && i < kind->members.count; i++) {
        uint32_t attribute = kind->members.items[i];
        add_value(watcher, values, fom_member(tree, attribute), observer_value(object, attribute));
    }
    char *text = text_of(values);
    live_put(watcher->live, watcher->instances,
             (LiveCell[]){LIVE_TEXT(object->name), LIVE_TEXT(kind ? kind->name : NULL),
                          LIVE_TEXT(object->federate), LIVE_INTEGER(object->updates),
                          LIVE_JSON(text)});
    free(text);
    mark_told(object, true);
}

/* Where too many have changed, they take turns. */
static void tell_objects(Watcher *watcher) {
    size_t room = OBJECTS_A_TELLING;
    uint64_t after = watcher->last_told;
    ObservedObject *object = NULL;
    while (room > 0 && (object = observer_next_object(watcher->observer, object))) {
        if (object->user || object->number <= after) continue;
        tell_object(watcher, object);
        room--;
    }
    watcher->last_told = object ? object->number : 0;
}

static void tell_interaction(Watcher *watcher, const Observation *message) {
    const FomTree *tree = &observer_fom(watcher->observer)->interactions;
    const FomClass *kind = fom_class(tree, message->interaction_class);
    json_t *values = json_object();
    for (size_t i = 0; i < message->value_count; i++) {
        const ObservedValue *value = &message->values[i];
        add_value(watcher, values, fom_member(tree, value->member), value->bytes);
    }
    char *text = text_of(values);
    live_put(watcher->live, watcher->interactions,
             (LiveCell[]){LIVE_TEXT(kind ? kind->name : NULL), LIVE_TEXT(message->sender),
                          LIVE_NUMBER(message->timed ? (double)message->time : NAN),
                          LIVE_JSON(text)});
    free(text);
}

static void add_classes(json_t *names, const FomTree *tree, ObservedClasses classes) {
    for (size_t i = 0; i < classes.count; i++) {
        const FomClass *kind = fom_class(tree, classes.items[i]);
        if (kind && !kind->stated.standard) json_array_append_new(names, json_string(kind->name));
    }
}

static char *declared(const Fom *fom, const ObservedDeclarations *declarations) {
    json_t *names = json_array();
    add_classes(names, &fom->objects, declarations->objects);
    add_classes(names, &fom->interactions, declarations->interactions);
    return text_of(names);
}

static void tell_member(Watcher *watcher, const ObservedMember *member) {
    const OrrHlaMember *state = &member->state;
    char *published = declared(observer_fom(watcher->observer), &member->published);
    char *subscribed = declared(observer_fom(watcher->observer), &member->subscribed);
    live_put(watcher->live, watcher->members,
             (LiveCell[]){LIVE_TEXT(state->name), LIVE_TEXT(state->type), LIVE_TEXT(state->host),
                          LIVE_BOOLEAN(state->regulating), LIVE_BOOLEAN(state->constrained),
                          LIVE_BOOLEAN(state->advancing), LIVE_BOOLEAN(state->holds_time_back),
                          LIVE_NUMBER((double)state->time), LIVE_NUMBER((double)state->lookahead),
                          LIVE_INTEGER(state->waiting), LIVE_JSON(published ? published : "[]"),
                          LIVE_JSON(subscribed ? subscribed : "[]")});
    free(published);
    free(subscribed);
}

static void tell_members(Watcher *watcher) {
    size_t count = 0;
    const ObservedMember *members = observer_members(watcher->observer, &count);
    for (size_t i = 0; i < count; i++) tell_member(watcher, &members[i]);
    watcher->members_changed = false;
}

static void tell(Watcher *watcher, const char *state) {
    const Observer *observer = watcher->observer;
    if (observer && watcher->members_changed) tell_members(watcher);
    if (observer) tell_objects(watcher);
    live_put(watcher->live, watcher->totals,
             (LiveCell[]){LIVE_TEXT(observer ? observer_federation(observer) : NULL),
                          LIVE_TEXT(state), LIVE_INTEGER(watcher->object_count),
                          LIVE_INTEGER(watcher->update_count),
                          LIVE_INTEGER(watcher->interaction_count)});
    live_commit(watcher->live, wall_seconds() - watcher->start);
    watcher->told_interactions = 0;
    for (LiveRequest *request; (request = live_take_request(watcher->live, 0));)
        live_refuse_type(watcher->live, request, (const char *const[]){NULL});
}

static void take(Watcher *watcher, const Observation *seen) {
    switch (seen->kind) {
    case OBSERVED_RESIGNATION:
        live_remove(watcher->live, watcher->members, &LIVE_TEXT(seen->member->name));
        return;
    case OBSERVED_JOIN:
    case OBSERVED_MEMBERS:
        watcher->members_changed = true;
        return;
    case OBSERVED_DISCOVERY:
        if (seen->object->number > watcher->last_found) {
            watcher->last_found = seen->object->number;
            watcher->object_count++;
        }
        mark_told(seen->object, false);
        return;
    case OBSERVED_UPDATE:
        watcher->update_count++;
        mark_told(seen->object, false);
        return;
    case OBSERVED_REMOVAL:
        watcher->object_count--;
        mark_told(seen->object, true);
        live_remove(watcher->live, watcher->instances, &LIVE_TEXT(seen->object->name));
        return;
    case OBSERVED_INTERACTION:
        watcher->interaction_count++;
        if (watcher->told_interactions++ < INTERACTIONS_A_TELLING) tell_interaction(watcher, seen);
        return;
    default:
        return;
    }
}

/* It leaves after the last federate, so that the federation can be destroyed. */
static bool follow(Watcher *watcher, OrrError *error) {
    for (double due = 0;;) {
        Observation seen;
        if (!observer_next(watcher->observer, longest_wait, &seen, error)) return false;
        take(watcher, &seen);
        bool goes_on = seen.kind != OBSERVED_NOTHING || live_goes_on(watcher->live);
        if (goes_on && wall_seconds() < due) continue;
        bool deserted = seen.kind == OBSERVED_NOTHING && observer_is_deserted(watcher->observer);
        tell(watcher, deserted ? "ended" : "joined");
        if (deserted || !live_goes_on(watcher->live)) return true;
        due = wall_seconds() + telling_period;
    }
}

static bool goes_on_waiting(void *user, const OrrError *why) {
    (void)why;
    Watcher *watcher = user;
    tell(watcher, "waiting");
    return live_goes_on(watcher->live);
}

static void make_tables(Watcher *watcher) {
    OrrLive *live = watcher->live;
    watcher->totals =
        live_table(live, &(LiveTableSpec){"federation", LIVE_NAMES("name", "state", "objects",
                                                                   "updates", "interactions")});
    watcher->members = live_table(
        live, &(LiveTableSpec){"members",
                               LIVE_NAMES("name", "type", "host", "regulating", "constrained",
                                          "advancing", "holds_time_back", "logical_time",
                                          "lookahead", "waiting", "publishes", "subscribes"),
                               LIVE_NAMES("name")});
    watcher->instances = live_table(
        live,
        &(LiveTableSpec){"instances", LIVE_NAMES("name", "class", "federate", "updates", "values"),
                         LIVE_NAMES("name"), .most = MOST_OBJECTS});
    watcher->interactions =
        live_table(live, &(LiveTableSpec){"interactions",
                                          LIVE_NAMES("class", "federate", "logical_time", "values"),
                                          .keep = KEPT_INTERACTIONS});
}

static bool watch(Watcher *watcher, ObserverOptions looking, OrrError *error) {
    make_tables(watcher);
    looking.waits = goes_on_waiting;
    looking.user = watcher;
    bool absent = false;
    if (!watcher->observer) watcher->observer = observer_open(&looking, &absent, error);
    return watcher->observer ? follow(watcher, error) : absent;
}

bool orr_view_federation(const OrrHlaOptions *connection, const char *federation,
                         const OrrLiveOptions *options, OrrError *error) {
    ObserverOptions looking = {*connection, federation, survey_period, .keeps_values = true,
                               .is_viewer = true};
    if (!connection->settings) looking.connection.settings = LAZY_MESSAGES;
    bool absent = false;
    Watcher watcher = {.observer = observer_open(&looking, &absent, error),
                       .start = wall_seconds()};
    if (!watcher.observer && !absent) return false;
    if (watcher.observer) federation = observer_federation(watcher.observer);
    watcher.live = live_start(options, "federation", federation ? federation : "Federation", error);
    bool done = watcher.live && watch(&watcher, looking, error);
    observer_close(watcher.observer);
    if (done) live_linger(watcher.live);
    orr_live_destroy(watcher.live);
    return done;
}
