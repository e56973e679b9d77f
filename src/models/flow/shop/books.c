/* A plant's books in a run: pieces in and out, their times and their cost. */
#include "models/flow/metrics.h"
#include "models/flow/plant.h"

#include <orrery/table.h>

#include <inttypes.h>
#include <stdio.h>

OrrPlant *open_plant(OrrContext *sim, const PlantPlan *plan) {
    OrrPlant *plant = orr_plant(sim, &plan->link);
    if (!plant->books) plant->books = orr_allocate(sim, plan->article_count * sizeof(Books));
    return plant;
}

void orr_add_cost(OrrContext *sim, OrrPlant *plant, OrrCostKind kind, double amount) {
    if (orr_now(sim) >= sim->counts_from) plant->costs[kind] += amount;
}

void charge_product(OrrPlant *plant, const OrrProduct *product, double amount) {
    size_t position = position_of(plant->plan, product);
    if (position) plant->books[position].cost += amount;
}

void book_creation(OrrContext *sim, OrrPlant *plant, const OrrProduct *product, int64_t pieces) {
    plant->created += pieces;
    plant->unborn += pieces;
    orr_count(sim, &plant->books->created, pieces);
    orr_change_level(sim, &plant->books->wip, (double)pieces);
    size_t position = position_of(plant->plan, product);
    if (!position) return;
    Books *books = &plant->books[position];
    orr_count(sim, &books->created, pieces);
    orr_change_level(sim, &books->wip, (double)pieces);
    if (orr_now(sim) < sim->counts_from) return;
    double cost = plant->plan->articles[position].cost * (double)pieces;
    plant->costs[ORR_COST_MATERIAL] += cost;
    books->cost += cost;
}

static void receive(OrrContext *sim, Books *books, int64_t pieces) {
    orr_count(sim, &books->received, pieces);
    orr_change_level(sim, &books->wip, (double)pieces);
}

void book_receipt(OrrContext *sim, OrrPlant *plant, const OrrPart *part) {
    plant->received += part->quantity;
    receive(sim, plant->books, part->quantity);
    size_t position = position_of(plant->plan, part->product);
    if (position) receive(sim, &plant->books[position], part->quantity);
}

void book_punctuality(OrrContext *sim, OrrPlant *plant, const OrrProduct *product, int64_t pieces,
                      bool on_time) {
    tally_many(sim, &plant->books->on_time, on_time, pieces);
    size_t position = position_of(plant->plan, product);
    if (position) tally_many(sim, &plant->books[position].on_time, on_time, pieces);
}

static inline void release(OrrContext *sim, Books *books, const Item *item, OrrFate fate) {
    int64_t pieces = item->part.quantity;
    orr_count(sim, &books->left[fate], pieces);
    orr_change_level(sim, &books->wip, -(double)pieces);
    if (fate != ORR_FINISHED && fate != ORR_SHIPPED) return;
    observe_many(sim, &books->lead_time, (double)(orr_now(sim) - item->admitted), pieces);
}

void book_exit(OrrContext *sim, OrrPlant *plant, const Item *item, OrrFate fate) {
    const OrrPart *part = &item->part;
    plant->left[fate] += part->quantity;
    release(sim, plant->books, item, fate);
    size_t position = position_of(plant->plan, part->product);
    if (position) release(sim, &plant->books[position], item, fate);
    bool good = fate == ORR_FINISHED || fate == ORR_STOCKED;
    if (part->due != ORR_NEVER && (good || fate == ORR_LOST)) {
        bool on_time = good && orr_now(sim) <= part->due;
        book_punctuality(sim, plant, part->product, part->quantity, on_time);
    }
    if (!item->job) return;
    item->job->open -= part->quantity;
    if (fate != ORR_SCRAPPED && fate != ORR_LOST) item->job->good += part->quantity;
    item->job->closed = orr_now(sim);
}

static void charge_for_holding(OrrContext *sim, OrrPlant *plant) {
    double others = orr_level_seconds(sim, &plant->books->wip);
    for (size_t i = 1; i < plant->plan->article_count; i++) {
        double seconds = orr_level_seconds(sim, &plant->books[i].wip);
        double rate = plant->plan->articles[i].holding;
        plant->books[i].cost += seconds * (isnan(rate) ? plant->holding : rate);
        if (isnan(rate)) continue;
        plant->costs[ORR_COST_WIP] += seconds * rate;
        others -= seconds;
    }
    plant->costs[ORR_COST_WIP] += others * plant->holding;
}

/* The pieces inside are counted part by part, and not taken from the books that they check. */
static void write_balance(OrrContext *sim, OrrPlant *plant) {
    int64_t inside = plant->unborn;
    for (const Item *item = plant->newest; item; item = item->older) inside += item->part.quantity;
    int64_t missing = plant->created + plant->received - inside;
    for (size_t i = 0; i < ORR_FATE_COUNT; i++) missing -= plant->left[i];
    plant->imbalance = (double)missing;
    const int64_t *left = plant->left;
    char stocked[48] = "";
    if (left[ORR_STOCKED]) {
        snprintf(stocked, sizeof stocked, " + %" PRId64 " stocked", left[ORR_STOCKED]);
    }
    char text[400];
    snprintf(text, sizeof text,
             "%" PRId64 " pieces created + %" PRId64 " received %s %" PRId64
             " finished%s + %" PRId64 " shipped + %" PRId64 " consumed + %" PRId64
             " scrapped + %" PRId64 " lost + %" PRId64 " still inside.",
             plant->created, plant->received, missing ? "is not" : "=", left[ORR_FINISHED], stocked,
             left[ORR_SHIPPED], left[ORR_CONSUMED], left[ORR_SCRAPPED], left[ORR_LOST], inside);
    OrrFindingRow row = {"balance", missing != 0, "pieces", NULL, text};
    orr_add_row(sim, &orr_finding_table, &row);
}

static void write_trips(OrrContext *sim, OrrPlant *plant, const OrrStation *from) {
    for (const Trip *trip = from->trips; trip; trip = trip->next) {
        double distance = orr_distance(plant, &from->position, &trip->to->position);
        OrrMoveRow row = {from->plan->name, trip->to->plan->name, "parts", trip->count,
                          distance * (double)trip->count};
        plant->distance += row.distance;
        orr_add_row(sim, &orr_move_table, &row);
    }
}

bool orr_is_overdue(const OrrContext *sim, const OrrPlant *plant, OrrTime due) {
    return due != ORR_NEVER && (due <= orr_now(sim) || plant->plan->until == ORR_NEVER);
}

void close_books(OrrContext *sim, OrrPlant *plant) {
    charge_for_holding(sim, plant);
    for (const Item *item = plant->newest; item; item = item->older) {
        if (!orr_is_overdue(sim, plant, item->part.due)) continue;
        book_punctuality(sim, plant, item->part.product, item->part.quantity, false);
    }
    write_balance(sim, plant);
    for (size_t i = 0; i < plant->plan->station_count; i++) {
        write_trips(sim, plant, orr_link_component(sim, &plant->plan->stations[i].link));
    }
}

bool orr_check_position(OrrSetup *setup, const OrrPosition *position) {
    return position->count == 0 || position->count == 2 ||
           orr_reject_at(setup, ORR_AT(*position),
                         "a position has two lengths; write it as [12 m, 4 m]");
}

double orr_distance(const OrrPlant *plant, const OrrPosition *from, const OrrPosition *to) {
    if (!from || !to || !from->count || !to->count) return 0;
    double along = fabs(from->items[0] - to->items[0]);
    double across = fabs(from->items[1] - to->items[1]);
    return plant->distances == AISLES ? along + across : sqrt(along * along + across * across);
}
