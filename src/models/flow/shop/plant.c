/* The component that reports an entity's totals, and the same for each product. */
#include "models/flow/plant.h"
#include "models/flow/floor.h"
#include "models/flow/metrics.h"

#include <orrery/picture.h>

static const void *locate_books(const OrrPlant *plant, size_t position) {
    return plant->books ? &plant->books[position] : NULL;
}

static double cost_of_kind(const OrrContext *sim, const OrrPlant *plant, size_t kind) {
    (void)sim;
    return plant->costs[kind];
}

static double total_cost(const OrrContext *sim, const OrrPlant *plant) {
    (void)sim;
    double total = 0;
    for (size_t kind = 0; kind < ORR_COST_KIND_COUNT; kind++) total += plant->costs[kind];
    return total;
}

/* clang-format off */
#define BOOKS(name, member) ORR_METRIC_OF(name, Books, member), .locate = ORR_LOCATOR(locate_books)
#define LEAD_TIME(percent)                                                                         \
    {BOOKS("lead_time_p" #percent, lead_time), .statistic = ORR_QUANTILE,                          \
     .quantile = (percent) / 100.0, .unit = ORR_TICKS,                                             \
     .help = "The lead time that " #percent "% of those pieces did not exceed"}
#define COST(name, kind, text)                                                                     \
    {"cost_" name, .index = (kind), .compute_at = ORR_INDEXED_READER(cost_of_kind),                \
     .pooling = ORR_POOL_SUM, .help = "The cost of " text}
/* clang-format on */

/* Each product has the first rows too, as PRODUCT.NAME. */
enum { ROWS_BY_PRODUCT = 9 };

static const OrrMetric metrics[] = {
    {BOOKS("throughput", lead_time), .statistic = ORR_RATE,
     .help = "The rate at which pieces were finished or shipped"},
    {BOOKS("lead_time", lead_time), .unit = ORR_TICKS,
     .help = "Their mean time in the plant, from their creation or arrival"},
    LEAD_TIME(50),
    LEAD_TIME(90),
    LEAD_TIME(95),
    {BOOKS("wip", wip), .pooling = ORR_POOL_SUM,
     .help = "Pieces in the plant or on their way from it, as a time average"},
    {BOOKS("on_time", on_time),
     .help = "The share of pieces finished by their due date; lost and overdue ones are late"},
    {BOOKS("finished", left[ORR_FINISHED]), .help = "Good pieces that ended here"},
    {BOOKS("scrapped", left[ORR_SCRAPPED]), .help = "Pieces scrapped"},
    {BOOKS("created", created), .help = "Pieces created"},
    {BOOKS("received", received), .help = "Pieces that came from other entities"},
    {BOOKS("shipped", left[ORR_SHIPPED]), .help = "Pieces delivered to other entities"},
    {BOOKS("stocked", left[ORR_STOCKED]), .help = "Pieces that went into a stock as they arrived"},
    {BOOKS("consumed", left[ORR_CONSUMED]), .help = "Pieces built into others"},
    {BOOKS("lost", left[ORR_LOST]), .help = "Pieces dropped or abandoned"},
    {BOOKS("wip_end", wip), .statistic = ORR_LAST, .pooling = ORR_POOL_SUM,
     .help = "Pieces in the plant at the end"},
    {ORR_METRIC(OrrPlant, imbalance), .pooling = ORR_POOL_SUM,
     .help = "Pieces that came in, and have neither left nor are inside; always 0"},
    {ORR_METRIC(OrrPlant, deadlocked), .help = "1 if stations locked each other for good, else 0"},
    {ORR_METRIC(OrrPlant, distance), .unit = "m", .pooling = ORR_POOL_SUM,
     .help = "How far parts moved between stations with a position"},
    {"cost", .compute = ORR_READER(total_cost), .pooling = ORR_POOL_SUM,
     .help = "All costs, over the time after the warm-up"},
    COST("machines", ORR_COST_MACHINES, "machines"),
    COST("labor", ORR_COST_LABOR, "crews and shifts"),
    COST("wip", ORR_COST_WIP, "holding work in progress"),
    COST("material", ORR_COST_MATERIAL, "pieces created or bought"),
    COST("transport", ORR_COST_TRANSPORT, "transport"),
    COST("stock", ORR_COST_STOCK, "holding and ordering stock"),
    COST("shortage", ORR_COST_SHORTAGE, "backlog, lateness and lost sales"),
    {0},
};

static bool add_product_metrics(OrrSetup *setup, const OrrProduct *product, size_t position) {
    static const OrrMetric cost = {BOOKS("cost", cost), .pooling = ORR_POOL_SUM,
                                   .help = "Its material, its holding and its machines' work"};
    for (size_t i = 0; i <= ROWS_BY_PRODUCT; i++) {
        OrrMetric metric = i < ROWS_BY_PRODUCT ? metrics[i] : cost;
        metric.index = position;
        if (!orr_add_metric(setup, &metric, "%s.%s", product->name, metric.name)) return false;
    }
    return true;
}

static bool prepare(OrrSetup *setup, OrrPlant *plant) {
    for (size_t i = 0; i < plant->areas.count; i++) {
        const Area *area = &plant->areas.items[i];
        if (!orr_check_position(setup, &area->from) || !orr_check_position(setup, &area->to))
            return false;
        if (area->from.count && area->to.count) continue;
        return orr_reject_at(setup, ORR_AT(*area), "a corner is empty; give it as [x, y]");
    }
    return plan_plant(setup) != NULL;
}

static bool review(OrrSetup *setup, const OrrPlant *plant) {
    PlantPlan *plan = plant->plan;
    Catalog *catalog = plan->catalog;
    if (!catalog->checked && !(trace_products(setup, catalog) && check_load(setup, catalog))) {
        return false;
    }
    sort_articles(plan);
    judge_load(setup, plan);
    time_routes(plan);
    for (size_t i = 1; i < plan->article_count; i++) {
        if (!add_product_metrics(setup, plan->articles[i].product, i)) return false;
    }
    return true;
}

static void draw_areas(OrrContext *sim, const OrrPlant *plant) {
    for (size_t i = 0; i < plant->areas.count && orr_wants_picture(sim); i++) {
        const double *from = plant->areas.items[i].from.items;
        const double *to = plant->areas.items[i].to.items;
        OrrSceneryRow row = {"box", plant->areas.keys[i], from[0], from[1], to[0], to[1]};
        orr_add_row(sim, &orr_scenery_table, &row);
    }
}

static void start(OrrContext *sim, const OrrPlant *plant) {
    open_plant(sim, plant->plan);
    draw_areas(sim, plant);
}

static void show(OrrContext *sim, const OrrPlant *plant) {
    draw_areas(sim, plant);
    for (size_t i = 0; i < plant->plan->station_count; i++) {
        show_station(sim, orr_link_component(sim, &plant->plan->stations[i].link));
    }
}

static void finish(OrrContext *sim, OrrPlant *plant) {
    close_books(sim, plant);
    plant->deadlocked = report_deadlock(sim, plant) || report_lack_of_cards(sim, plant);
    if (plant->deadlocked == 0) report_remainders(sim, plant);
}

static const OrrField area_fields[] = {
    {ORR_POSITION_FIELD(Area, from), .required = true, .help = "One corner: [x, y]"},
    {ORR_POSITION_FIELD(Area, to), .required = true, .help = "The opposite corner"},
    {0},
};

const OrrComponentType orr_plant_type = {
    .name = "plant",
    .help = "Keeps the books of an entity's stations, in all and by product; every entity with a "
            "station has one",
    .size = sizeof(OrrPlant),
    .fields = ORR_FIELDS(
        {ORR_FIELD(OrrPlant, holding), .unit = "1/s", .min = "0",
         .help = "The cost of holding one piece, such as 0.4 /d, where its product names none"},
        {ORR_CHOICE(OrrPlant, distances, "aisles", "straight"), .fallback = "aisles",
         .help = "Whether ways between positions run along x and y, or straight"},
        {ORR_MAP_FIELD(OrrPlant, areas, ORR_RECORD_ITEM(Area, area_fields)), .in_order = true,
         .help = "Named halls and bays, which the floor plan draws beneath the stations"}),
    .metrics = metrics,
    .prepare = ORR_PREPARE(prepare),
    .review = ORR_PREPARE(review),
    .lookahead = orr_sends_nothing,
    .start = ORR_START(start),
    .finish = ORR_FINISH(finish),
    .show = ORR_SHOW(show),
};
