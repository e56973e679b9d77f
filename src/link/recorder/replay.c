/* The player: one federate that sends all of a recording.
 *
 * If that has messages in timestamp order, it regulates with no lookahead, and keeps its time at
 * the earliest that it has yet to send. Rows that lead nowhere, as after an edit, are passed over.
 */
#include "link/recorder/tape.h"
#include "link/recorder/visitor.h"

#include "base/clock.h"
#include "base/fail.h"
#include "base/phrase.h"

#include <orrery/recorder.h>

#include <math.h>
#include <stdlib.h>
#include <string.h>

static const double longest_wait = 0.1; /* seconds, between looks at `interrupted` */

enum { LINES_BETWEEN_CALLBACKS = 256, NAMES_AT_ONCE = 1024 };

/* How an object's attributes or an interaction class are sent. */
typedef enum Manner { UNPUBLISHED, AS_IN_FOM, RECEIVE_ORDER, TIMESTAMP_ORDER } Manner;

typedef struct Puppet {
    OrrHlaHandle handle;
    uint32_t class;
    Manner manner;
    OrrHlaTime last; /* of the messages in timestamp order that concern it; else -INFINITY */
    Latest latest;
} Puppet;

typedef struct Player {
    const OrrRecorderJob *job;
    OrrRecorderTotals *totals;
    OrrError *error;
    Tape tape;
    OrrHla *hla;
    Handbook objects;
    Handbook interactions;
    Numbered puppets;  /* by their instances in the recording */
    Numbered handles;  /* the same, by the RTI's handles */
    Numbered declared; /* Manner, by pairs of object and interaction class; either may be 0 */
    ARRAY(OrrHlaValue) values;
    OrrHlaTime time; /* that was last asked for */
    OrrHlaTime wanted;
    bool advancing;
    bool suspended; /* by a save or restore */
    OrrHlaCallbackKind last_kind;
} Player;

static bool check(Player *player, bool done) {
    return done || visitor_fail(player->hla, player->error);
}

static bool is_interrupted(const Player *player) {
    return player->job->interrupted && player->job->interrupted(player->job->user);
}

static bool add_value(Player *player, const Handbook *book, uint32_t member, OrrBytes bytes) {
    return ARRAY_PUSH(&player->values, (OrrHlaValue){book->members.items[member], bytes}) ||
           fail_memory(player->error);
}

/* Those who come late ask for what they have missed. */
static bool provide(Player *player, const OrrHlaCallback *request) {
    const Puppet *puppet = numbered_pointer(&player->handles, request->object);
    player->values.count = 0;
    for (size_t i = 0; puppet && i < puppet->latest.count; i++) {
        const LatestValue *value = &puppet->latest.items[i];
        for (size_t k = 0; k < request->set.count; k++) {
            if (request->set.items[k] == player->objects.members.items[value->member] &&
                !add_value(player, &player->objects, value->member,
                           (OrrBytes){value->data, value->size}))
                return false;
        }
    }
    OrrHlaMessage message = {{player->values.items, player->values.count}};
    return !message.values.count ||
           check(player, orr_hla_update(player->hla, request->object, &message));
}

static bool keep_time(Player *player) {
    if (player->advancing || player->suspended || !(player->wanted > player->time)) return true;
    player->time = player->wanted;
    player->advancing = true;
    return check(player, orr_hla_advance(player->hla, ORR_HLA_TO_TIME_AVAILABLE, player->time));
}

/* Deals with one callback, if one comes in that time. */
static bool attend(Player *player, double seconds) {
    OrrHlaCallback callback;
    if (!keep_time(player) || !check(player, orr_hla_next(player->hla, seconds, &callback)))
        return false;
    OrrHlaCallbackKind kind = callback.kind;
    player->last_kind = kind;
    visitor_oblige(player->hla, &callback);
    if (kind == ORR_HLA_GRANT) player->advancing = false;
    if (kind == ORR_HLA_REGULATION_ENABLED) player->time = callback.time;
    if (kind == ORR_HLA_INITIATE_SAVE) player->suspended = true;
    if (kind == ORR_HLA_SAVED || kind == ORR_HLA_NOT_SAVED) player->suspended = false;
    if (kind == ORR_HLA_RESIGNED)
        return orr_error_set(player->error, ORR_ERROR_SYSTEM, (OrrPlace){0},
                             "the RTI resigned the player: %s", phrase_quote(callback.text).text);
    return kind != ORR_HLA_PROVIDE_UPDATE || provide(player, &callback);
}

static bool await(Player *player, OrrHlaCallbackKind first, OrrHlaCallbackKind second) {
    do {
        if (!attend(player, longest_wait)) return false;
    } while (player->last_kind != first && player->last_kind != second && !is_interrupted(player));
    return true;
}

static bool wait_until(Player *player, double moment) {
    for (;;) {
        double left = player->suspended ? longest_wait : moment - wall_seconds();
        if (!attend(player, fmin(fmax(left, 0), longest_wait))) return false;
        bool is_due = left <= 0 && player->last_kind == ORR_HLA_NOTHING;
        if (is_due || is_interrupted(player)) return true;
    }
}

static NumberedEntry *declaration(Player *player, uint32_t object_class, uint32_t interaction) {
    NumberedEntry *entry =
        numbered_insert(&player->declared, (uint64_t)object_class << 32 | interaction);
    if (!entry) fail_memory(player->error);
    return entry;
}

static bool learn(Player *player, Handbook *book, uint32_t class, OrrHlaSet *members) {
    const Fom *fom = player->tape.fom;
    const FomTree *tree = book == &player->objects ? &fom->objects : &fom->interactions;
    return handbook_learn(book, player->hla, fom, tree, class, members, player->error);
}

static bool publish(Player *player, uint32_t class) {
    NumberedEntry *entry = declaration(player, class, 0);
    if (!entry || entry->index != UNPUBLISHED) return entry;
    entry->index = AS_IN_FOM;
    OrrHlaSet attributes;
    return learn(player, &player->objects, class, &attributes) &&
           check(player,
                 orr_hla_publish(player->hla, player->objects.classes.items[class], attributes));
}

/* Names that begin with HLA are the RTI's to give. */
static bool is_chosen(const char *name) { return *name && strncmp(name, "HLA", 3) != 0; }

/* Many at once, as each request waits for the RTI twice. What is refused is tried again when its
 * object is due. */
static bool reserve_names(Player *player) {
    const char *names[NAMES_AT_ONCE];
    bool good = true;
    for (const char *name = ""; good && name && !is_interrupted(player);) {
        Region copies = {0};
        size_t count = 0;
        while (good && count < NAMES_AT_ONCE && (name = tape_next_name(&player->tape))) {
            if (!is_chosen(name)) continue;
            names[count] = region_copy(&copies, name, strlen(name) + 1);
            good = names[count++] || fail_memory(player->error);
        }
        if (good && count && orr_hla_reserve_names(player->hla, (OrrHlaNames){names, count}))
            good = await(player, ORR_HLA_NAMES_RESERVED, ORR_HLA_NAMES_NOT_RESERVED);
        region_free(&copies);
    }
    return good;
}

static bool register_object(Player *player, const Line *line, OrrHlaHandle *handle) {
    OrrHla *hla = player->hla;
    OrrHlaHandle class = player->objects.classes.items[line->class];
    bool is_named = is_chosen(line->name);
    if (is_named) *handle = orr_hla_register(hla, class, line->name);
    if (is_named && !*handle && orr_hla_reserve_name(hla, line->name)) {
        if (!await(player, ORR_HLA_NAME_RESERVED, ORR_HLA_NAME_NOT_RESERVED)) return false;
        *handle = orr_hla_register(hla, class, line->name);
    }
    if (*handle) return true;
    player->totals->renamed += is_named;
    *handle = orr_hla_register(hla, class, NULL);
    return check(player, *handle);
}

static bool play_discovery(Player *player, const Line *line) {
    if (!line->class || !line->instance || numbered_find(&player->puppets, line->instance))
        return true;
    OrrHlaHandle handle = 0;
    if (!publish(player, line->class) || !register_object(player, line, &handle)) return false;
    NumberedEntry *by_instance = numbered_insert(&player->puppets, line->instance);
    NumberedEntry *by_handle = numbered_insert(&player->handles, handle);
    Puppet *puppet = by_instance && by_handle ? malloc(sizeof *puppet) : NULL;
    if (!puppet) return fail_memory(player->error);
    *puppet = (Puppet){handle, line->class, AS_IN_FOM, -INFINITY};
    by_instance->pointer = puppet;
    by_handle->pointer = puppet;
    player->totals->objects++;
    return true;
}

static Manner manner_of(const Line *line) {
    return line->ordered ? TIMESTAMP_ORDER : RECEIVE_ORDER;
}

static OrrHlaOrder order_of(const Line *line) {
    return line->ordered ? ORR_HLA_TIMESTAMP_ORDER : ORR_HLA_RECEIVE_ORDER;
}

static bool set_order(Player *player, Puppet *puppet, const Line *line) {
    if (line->ordered) puppet->last = fmaxl(puppet->last, line->time);
    if (!line->timed || puppet->manner == manner_of(line)) return true;
    puppet->manner = manner_of(line);
    OrrHlaSet attributes;
    return learn(player, &player->objects, puppet->class, &attributes) &&
           check(player,
                 orr_hla_change_order(player->hla, puppet->handle, attributes, order_of(line)));
}

static bool compose(Player *player, const Line *line, uint32_t class, OrrHlaMessage *message) {
    bool is_update = line->kind == LINE_UPDATE;
    const Fom *fom = player->tape.fom;
    FomHandles members = fom_class(is_update ? &fom->objects : &fom->interactions, class)->members;
    player->values.count = 0;
    for (size_t i = 0; i < line->value_count; i++) {
        const ObservedValue *value = &line->values[i];
        if (fom_slot(members, value->member) >= 0 &&
            !add_value(player, is_update ? &player->objects : &player->interactions, value->member,
                       value->bytes))
            return false;
    }
    *message = (OrrHlaMessage){
        {player->values.items, player->values.count}, line->tag, line->timed, line->time};
    return true;
}

static bool play_update(Player *player, Puppet *puppet, const Line *line) {
    OrrHlaMessage message;
    if (!set_order(player, puppet, line) || !compose(player, line, puppet->class, &message))
        return false;
    FomHandles members = fom_class(&player->tape.fom->objects, puppet->class)->members;
    for (size_t i = 0; i < line->value_count; i++) {
        const ObservedValue *value = &line->values[i];
        if (fom_slot(members, value->member) >= 0 &&
            !latest_put(&puppet->latest, value->member, value->bytes))
            return fail_memory(player->error);
    }
    player->totals->updates++;
    return check(player, orr_hla_update(player->hla, puppet->handle, &message));
}

static void free_puppet(Puppet *puppet) {
    if (puppet) latest_free(&puppet->latest);
    free(puppet);
}

/* A removal in receive order would overtake the object's messages that a constrained federate has
 * not been granted yet, so after such messages it gets a timestamp. */
static bool delete_object(Player *player, Puppet *puppet, Line line) {
    if (!line.ordered && puppet->last > -INFINITY) {
        line.timed = line.ordered = true;
        line.time = fmaxl(puppet->last, player->time);
    }
    OrrHlaMessage message = {.tag = line.tag, .timed = line.timed, .time = line.time};
    return set_order(player, puppet, &line) &&
           check(player, orr_hla_delete(player->hla, puppet->handle, &message));
}

static bool play_removal(Player *player, Puppet *puppet, const Line *line) {
    if (!delete_object(player, puppet, *line)) return false;
    numbered_remove(&player->puppets, line->instance);
    numbered_remove(&player->handles, puppet->handle);
    free_puppet(puppet);
    player->totals->removals++;
    return true;
}

static bool declare_interaction(Player *player, const Puppet *target, const Line *line) {
    OrrHla *hla = player->hla;
    NumberedEntry *entry = declaration(player, target ? target->class : 0, line->class);
    if (!entry) return false;
    if (entry->index == UNPUBLISHED) {
        entry->index = AS_IN_FOM;
        if (!learn(player, &player->interactions, line->class, &(OrrHlaSet){0})) return false;
        OrrHlaHandle class = player->interactions.classes.items[line->class];
        if (!orr_hla_publish_interaction(hla, class) ||
            (target && !orr_hla_publish_directed(hla, player->objects.classes.items[target->class],
                                                 ORR_HLA_SET(class))))
            return check(player, false);
    }
    entry = declaration(player, 0, line->class);
    if (!entry || !line->timed || entry->index == manner_of(line)) return entry;
    entry->index = manner_of(line);
    return check(player, orr_hla_change_interaction_order(
                             hla, player->interactions.classes.items[line->class], order_of(line)));
}

static bool play_interaction(Player *player, Puppet *target, const Line *line) {
    OrrHlaMessage message;
    if (!line->class || (line->instance && !target)) return true;
    if (!declare_interaction(player, target, line) || !compose(player, line, line->class, &message))
        return false;
    if (target && line->ordered) target->last = fmaxl(target->last, line->time);
    OrrHlaHandle class = player->interactions.classes.items[line->class];
    player->totals->interactions++;
    return check(player, target
                             ? orr_hla_send_directed(player->hla, class, target->handle, &message)
                             : orr_hla_send(player->hla, class, &message));
}

static bool play_line(Player *player, const Line *line) {
    if (line->kind == LINE_DISCOVERY) return play_discovery(player, line);
    Puppet *puppet = numbered_pointer(&player->puppets, line->instance);
    if (line->kind == LINE_INTERACTION) return play_interaction(player, puppet, line);
    return !puppet ||
           (line->kind == LINE_UPDATE ? play_update : play_removal)(player, puppet, line);
}

static bool regulate(Player *player) {
    OrrHlaTime first = tape_floor(&player->tape, INT64_MIN);
    if (isinf(first)) return true;
    if (!check(player, orr_hla_enable_regulation(player->hla, 0)) ||
        !await(player, ORR_HLA_REGULATION_ENABLED, ORR_HLA_REGULATION_ENABLED))
        return false;
    return player->time <= first ||
           FAIL_INPUT(player->error, (OrrPlace){player->job->path},
                      "its timestamps begin before the time that the federation has reached; "
                      "start the player before the federates that advance time");
}

static bool play(Player *player) {
    const OrrRecorderJob *job = player->job;
    if (!regulate(player) || !reserve_names(player)) return false;
    if (job->on_joined)
        job->on_joined(job->user, job->federation ? job->federation : player->tape.federation);
    if (!wait_until(player, wall_seconds() + job->delay)) return false;
    double start = wall_seconds();
    double origin = NAN;
    double passed = start;
    for (uint64_t count = 1; !is_interrupted(player); count++) {
        Line line;
        if (!tape_next(&player->tape, &line, player->error)) return false;
        if (isnan(origin)) origin = line.seconds;
        if (line.kind == LINE_END || (job->duration > 0 && line.seconds - origin > job->duration))
            break;
        OrrHlaTime floor = tape_floor(&player->tape, line.number);
        if (!isinf(floor)) player->wanted = floor;
        double moment = start + (line.seconds - origin) / (job->speed > 0 ? job->speed : 1);
        if (moment > passed || count % LINES_BETWEEN_CALLBACKS == 0 || player->suspended) {
            if (!wait_until(player, moment)) return false;
            passed = wall_seconds();
        }
        if (!is_interrupted(player) && !play_line(player, &line)) return false;
    }
    for (size_t i = 0; i < player->puppets.capacity; i++) {
        Puppet *puppet = player->puppets.entries[i].pointer;
        if (puppet && !delete_object(player, puppet, (Line){LINE_REMOVAL})) return false;
    }
    return true;
}

static bool join_and_play(Player *player) {
    const Tape *tape = &player->tape;
    OrrHla *hla = player->hla;
    const char *name = player->job->federation ? player->job->federation : tape->federation;
    OrrHlaModule module = {"recording.xml", tape->fom_text};
    OrrHlaJoin join = {name, .type = "Orrery player", .modules = {&module, 1}, .create = true,
                       .integer_time = tape->integer_time};
    if (!check(player, orr_hla_join(hla, &join))) return false;
    if (orr_hla_has_integer_time(hla) != tape->integer_time)
        return FAIL_INPUT(player->error, (OrrPlace){tape->path},
                          "it was recorded with %s time, and the federation %s has the other kind",
                          tape->integer_time ? "integer" : "floating-point",
                          phrase_quote(name).text);
    if (!play(player) ||
        !check(player, orr_hla_resign(hla, ORR_HLA_CANCEL_THEN_DELETE_THEN_DIVEST)))
        return false;
    /* This is refused unless the player was the last to leave. */
    orr_hla_destroy(hla, name);
    return true;
}

bool orr_replay_federation(const OrrRecorderJob *job, OrrRecorderTotals *totals, OrrError *error) {
    *totals = (OrrRecorderTotals){0};
    Player player = {job, totals, error};
    if (tape_open(&player.tape, job->path, error))
        player.hla = orr_hla_connect(&job->connection, error);
    bool done = player.hla && join_and_play(&player);
    orr_hla_disconnect(player.hla, NULL);
    for (size_t i = 0; i < player.puppets.capacity; i++)
        free_puppet(player.puppets.entries[i].pointer);
    free(player.puppets.entries);
    free(player.handles.entries);
    free(player.declared.entries);
    free(player.values.items);
    handbook_free(&player.objects);
    handbook_free(&player.interactions);
    tape_close(&player.tape);
    return done;
}
