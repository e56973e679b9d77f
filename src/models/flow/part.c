/* A part's life: its creation, lots and containers, and its end. */
#include "models/flow/floor.h"
#include "models/flow/plant.h"

#include <orrery/table.h>

#include <inttypes.h>
#include <stdio.h>

enum { SERIAL_BITS = 40 };

typedef struct Label {
    char text[LABEL_SIZE];
} Label;

/* A part that has none is named by its number, but only for somebody who watches. */
static const char *label_of(const OrrContext *sim, const OrrPart *part, Label *room) {
    if (item_of(part)->label || orr_wants_detail(sim)) return item_of(part)->label;
    snprintf(room->text, sizeof room->text, "#%" PRIu64, part->id);
    return room->text;
}

void orr_note_part(OrrContext *sim, const OrrStation *station, const OrrPart *part,
                   const char *what) {
    Label room;
    const char *label = orr_wants_changes(sim) ? label_of(sim, part, &room) : NULL;
    if (!label) return;
    const char *product = part->product ? part->product->name : NULL;
    OrrHistoryRow row = {label, part->name, product, station->plan->name, what};
    orr_add_row(sim, &orr_history_table, &row);
}

static void note_other(OrrContext *sim, const OrrStation *station, const OrrPart *part,
                       const char *what, const OrrPart *other) {
    Label room;
    const char *label = orr_wants_changes(sim) ? label_of(sim, other, &room) : NULL;
    if (!label) return;
    char text[LABEL_SIZE + 32];
    snprintf(text, sizeof text, "%s %s", what, label);
    orr_note_part(sim, station, part, text);
}

void enlist(OrrPlant *plant, Item *item) {
    item->serial = ++plant->serial;
    item->older = plant->newest;
    item->newer = NULL;
    if (item->older) item->older->newer = item;
    plant->newest = item;
}

static void discard(OrrContext *sim, OrrPlant *plant, Item *item) {
    if (item->older) item->older->newer = item->newer;
    *(item->newer ? &item->newer->older : &plant->newest) = item->older;
    if (item->label) orr_free(sim, item->label);
    orr_free(sim, item);
}

static void identify(OrrContext *sim, OrrStation *station, Item *item) {
    enlist(station->plant, item);
    item->part.id = (uint64_t)sim->entity << SERIAL_BITS | (uint64_t)item->serial;
    if (!orr_wants_detail(sim)) return;
    char name[LABEL_SIZE - 24];
    uint32_t caller = orr_act_as(sim, station->component);
    orr_component_name(sim, name, sizeof name);
    orr_act_as(sim, caller);
    item->label = orr_allocate(sim, LABEL_SIZE);
    snprintf(item->label, LABEL_SIZE, "%s#%" PRId64, name, item->serial);
}

OrrPart *draft_part(OrrContext *sim, const OrrStation *station, const OrrProduct *product,
                    int64_t quantity) {
    Item *item = orr_allocate(sim, sizeof *item);
    OrrPart *part = &item->part;
    part->created = part->entered = orr_now(sim);
    part->due = ORR_NEVER;
    part->work = ORR_NO_WORK;
    part->product = product;
    part->quantity = quantity;
    if (product) item->step = route_of(station->plan->plant, product);
    return part;
}

void admit_part(OrrContext *sim, OrrStation *station, OrrPart *part) {
    Item *item = item_of(part);
    item->admitted = part->created;
    if (station->position.count) item->place = station;
    station->plant->unborn -= part->quantity;
    identify(sim, station, item);
    if (orr_wants_changes(sim)) orr_note_part(sim, station, part, "created");
}

OrrPart *orr_create_part(OrrContext *sim, OrrStation *station, const OrrProduct *product,
                         int64_t quantity) {
    if (quantity < 0) orr_fail(sim, "a part was created with %" PRId64 " pieces", quantity);
    OrrPart *part = draft_part(sim, station, product, quantity);
    Item *item = item_of(part);
    item->option = option_at(item->step, station->plan);
    if (item->option) item->step = item->step->next;
    book_creation(sim, station->plant, product, quantity);
    admit_part(sim, station, part);
    return part;
}

static void tell_owner(OrrContext *sim, const OrrPart *part, OrrFate fate) {
    OrrOrderEnding ending = {part->order, part->quantity, fate, part->owner.entity != sim->entity};
    OrrTime delay = ending.elsewhere ? orr_entity_lookahead(sim) : 0;
    if (delay == ORR_NEVER) {
        orr_fail(sim, "a part ended here that was ordered in another entity; lead it back to the "
                      "entity of its orders or its stock");
    }
    orr_send(sim, part->owner, delay, &ending, sizeof ending);
}

void orr_destroy_part(OrrContext *sim, OrrStation *station, OrrPart *part, OrrFate fate) {
    static const char *const events[] = {"finished", "shipped", "consumed",
                                         "scrapped", "lost",    "stocked"};
    Item *item = item_of(part);
    if (item->lane) orr_fail(sim, "a part on offer was destroyed; withdraw it first");
    while (part->contents) {
        OrrPart *content = part->contents;
        part->contents = content->next;
        orr_destroy_part(sim, station, content, fate);
    }
    if (orr_wants_changes(sim)) orr_note_part(sim, station, part, events[fate]);
    if (fate == ORR_STOCKED && item->admitted < orr_now(sim)) fate = ORR_FINISHED;
    if (item->cards) return_cards(sim, station->plant, item, item->cards);
    if (part->order && fate != ORR_SHIPPED) tell_owner(sim, part, fate);
    book_exit(sim, station->plant, item, fate);
    discard(sim, station->plant, item);
}

/* Lots and containers */

OrrPart *orr_split_part(OrrContext *sim, OrrStation *station, OrrPart *part, int64_t quantity) {
    if (quantity < 1 || quantity >= part->quantity) {
        orr_fail(sim, "%" PRId64 " pieces were split from a lot of %" PRId64, quantity,
                 part->quantity);
    }
    Item *item = orr_allocate(sim, sizeof *item);
    *item = *item_of(part);
    item->lane = NULL;
    item->has_dice = false;
    item->label = NULL;
    item->part.contents = item->part.next = NULL;
    item->part.quantity = quantity;
    part->quantity -= quantity;
    identify(sim, station, item);
    note_other(sim, station, &item->part, "split from", part);
    return &item->part;
}

bool can_merge(const OrrPart *one, const OrrPart *other) {
    const Item *first = item_of(one);
    const Item *second = item_of(other);
    return one->product == other->product && one->order == other->order &&
           memcmp(&one->owner, &other->owner, sizeof one->owner) == 0 &&
           first->step == second->step && first->cards == second->cards &&
           first->job == second->job;
}

static OrrTime blend(OrrTime own, OrrTime other, double share) {
    return own + (OrrTime)((double)(other - own) * share);
}

void merge_parts(OrrContext *sim, OrrStation *station, OrrPart *lot, OrrPart *other) {
    lot->quantity += other->quantity;
    double share = (double)other->quantity / (double)lot->quantity;
    lot->created = blend(lot->created, other->created, share);
    item_of(lot)->admitted = blend(item_of(lot)->admitted, item_of(other)->admitted, share);
    if (lot->work != ORR_NO_WORK && other->work != ORR_NO_WORK) {
        lot->work = blend(lot->work, other->work, share);
    }
    if (other->due < lot->due) lot->due = other->due;
    if (other->priority < lot->priority) lot->priority = other->priority;
    note_other(sim, station, other, "merged into", lot);
    discard(sim, station->plant, item_of(other));
}

void put_into(OrrPart *container, OrrPart *part) {
    Item *outer = item_of(container);
    if (outer->depth <= item_of(part)->depth) outer->depth = (uint8_t)(item_of(part)->depth + 1);
    part->next = NULL;
    *(container->contents ? &outer->last_packed->next : &container->contents) = part;
    outer->last_packed = part;
}

void orr_pack(OrrContext *sim, OrrStation *station, OrrPart *container, OrrPart *part) {
    if (item_of(part)->lane) orr_fail(sim, "a part on offer was packed; withdraw it first");
    if (item_of(part)->depth == MAX_DEPTH) {
        orr_fail(sim, "containers lie %d deep in each other; unpack them on their way", MAX_DEPTH);
    }
    put_into(container, part);
    note_other(sim, station, part, "packed into", container);
}

OrrPart *orr_unpack(OrrContext *sim, OrrStation *station, OrrPart *container) {
    OrrPart *part = container->contents;
    if (!part) return NULL;
    container->contents = part->next;
    if (!container->contents) item_of(container)->depth = 0;
    part->next = NULL;
    part->entered = orr_now(sim);
    item_of(part)->place = item_of(container)->place;
    item_of(part)->option = NULL;
    item_of(part)->has_dice = false;
    note_other(sim, station, part, "unpacked from", container);
    return part;
}

int64_t orr_pieces(const OrrPart *part) {
    int64_t pieces = part->quantity;
    for (part = part->contents; part; part = part->next) pieces += orr_pieces(part);
    return pieces;
}

/* Entering a station */

static void count_trip(OrrContext *sim, OrrStation *from, const OrrStation *to) {
    if (orr_now(sim) < sim->counts_from) return;
    Trip **trip = &from->trips;
    while (*trip && (*trip)->to != to) trip = &(*trip)->next;
    if (!*trip) {
        *trip = orr_allocate(sim, sizeof **trip);
        (*trip)->to = to;
    }
    (*trip)->count++;
}

void enter_watched(OrrContext *sim, void *self, OrrPart *part) {
    OrrStation *station = self;
    const Plan *plan = station->plan;
    Item *item = item_of(part);
    item->option = option_at(item->step, plan);
    if (item->option) item->step = item->step->next;
    if (station->position.count) {
        if (item->place && item->place != station) count_trip(sim, item->place, station);
        item->place = station;
    }
    if (plan->returns) return_cards(sim, station->plant, item, plan->returns);
    if (orr_wants_changes(sim)) orr_note_part(sim, station, part, "entered");
    if (!plan->plant->watches && !orr_wants_changes(sim)) station->enter = station->quick_enter;
    plan->interface->enter(sim, station, part);
}
