/* The types `product` and `routes`, and the reading of their rows into steps. */
#include "models/flow/metrics.h"
#include "models/flow/plant.h"

#include <stdlib.h>

typedef struct Row {
    const char *product;
    int64_t step;
    ORR_LIST_OF(OrrLink) at;
    OrrDistribution time;
} Row;

typedef struct Routes {
    ORR_LIST_OF(Row) rows;
    OrrLink to;

    /* Of a product. */
    double cost;
    double holding;
} Routes;

static int compare_rows(const void *left, const void *right) {
    const Row *one = *(const Row *const *)left;
    const Row *other = *(const Row *const *)right;
    int order = one->product ? strcmp(one->product, other->product) : 0;
    if (order != 0) return order;
    if (one->step != other->step) return one->step < other->step ? -1 : 1;
    return (one > other) - (one < other);
}

static bool add_option(OrrSetup *setup, Step *step, const OrrLink *link, const Row *row) {
    const char *name = orr_linked_name(setup, link);
    if (link->entity != ORR_OWN_ENTITY) {
        return orr_reject_at(setup, ORR_AT(*link),
                             "'%s' is in another entity; end the route at a delay or transport "
                             "that leads there, and go on with a route in that entity",
                             name);
    }
    Plan *station = station_interface(setup, link)
                        ? ((OrrStation *)orr_linked_struct(setup, link))->plan
                        : NULL;
    if (!station || station->traits.role == ORR_ROLE_SOURCE || is_passage(station)) {
        return orr_reject_at(setup, ORR_AT(*link),
                             "'%s' holds no parts; name a machine, or another station with places",
                             name);
    }
    if (option_at(step, station)) {
        return orr_reject_at(setup, ORR_AT(*link), "'%s' is in this step twice; name it once",
                             name);
    }
    const OrrDistribution *time = row && row->time.law ? &row->time : NULL;
    OrrRole role = station->traits.role;
    if (time && (role == ORR_ROLE_STORE || role == ORR_ROLE_EXIT)) {
        return orr_reject_at(
            setup, ORR_AT(*link),
            "'%s' does no work, so it cannot take the step's time; name the machine", name);
    }
    if (row && !time) station->untimed = ORR_AT(*link);
    if (time && orr_least_time(time) < station->least_step)
        station->least_step = orr_least_time(time);
    station->in_route = true;
    step->options[step->count++] = (Option){step, station, time};
    return true;
}

static Step *make_step(OrrSetup *setup, size_t options) {
    Step *step = orr_keep(setup, sizeof *step + options * sizeof(Option));
    if (step) step->options = (Option *)(step + 1);
    return step;
}

/* The rows are one step's alternatives. */
static Step *read_step(OrrSetup *setup, const Row *const *rows, size_t count) {
    size_t options = 0;
    for (size_t i = 0; i < count; i++) options += rows[i]->at.count;
    if (options == 0) {
        orr_reject_at(setup, ORR_AT(rows[0]->at), "the step is nowhere; name a station in `at`");
        return NULL;
    }
    Step *step = make_step(setup, options);
    for (size_t i = 0; step && i < count; i++) {
        for (size_t j = 0; j < rows[i]->at.count; j++) {
            if (!add_option(setup, step, &rows[i]->at.items[j], rows[i])) return NULL;
        }
    }
    return step;
}

static bool end_route(OrrSetup *setup, const Routes *routes, Step *last, const Row *last_row) {
    bool ends = true;
    for (size_t i = 0; i < last->count; i++)
        ends &= last->options[i].station->traits.role == ORR_ROLE_EXIT;
    OrrSpot spot = ORR_AT(last_row->at);
    if (routes->to.count && !ends) {
        last->next = make_step(setup, 1);
        if (!last->next || !add_option(setup, last->next, &routes->to, NULL)) return false;
        last = last->next;
        spot = ORR_AT(routes->to);
    }
    for (size_t i = 0; i < last->count; i++) {
        const Plan *station = last->options[i].station;
        if (!station->follows || station->traits.consumes) continue;
        return orr_reject_at(
            setup, spot,
            "the route ends at '%s', from where parts have nowhere to go; give the "
            "route or the station a `to`, such as a sink",
            station->name);
    }
    return true;
}

static bool read_route(OrrSetup *setup, const Routes *routes, Article *article,
                       const Row *const *rows, size_t count) {
    if (article->route) {
        return orr_reject_at(setup, ORR_AT(*rows[0]), "%s has a route already; give it only one",
                             orr_quote(article->product->name).text);
    }
    if (rows[0]->step == 0 && rows[count - 1]->step != 0) {
        return orr_reject_at(setup, ORR_AT(*rows[0]),
                             "this step of %s has no number, and others have; number all or none",
                             orr_quote(article->product->name).text);
    }
    Step *last = NULL;
    for (size_t first = 0, end = 0; first < count; first = end) {
        int64_t number = rows[end++]->step;
        while (number && end < count && rows[end]->step == number) end++;
        Step *step = read_step(setup, rows + first, end - first);
        if (!step) return false;
        step->number = number ? number : (int64_t)end;
        *(last ? &last->next : &article->route) = step;
        last = step;
    }
    return !last || end_route(setup, routes, last, rows[count - 1]);
}

/* `name` is the product's, or NULL where each row names its own. */
static bool read_rows(OrrSetup *setup, PlantPlan *plant, const Routes *routes, const char *name) {
    size_t count = routes->rows.count;
    const Row **rows = orr_keep(setup, (count + 1) * sizeof *rows);
    if (!rows) return false;
    for (size_t i = 0; i < count; i++) rows[i] = &routes->rows.items[i];
    qsort(rows, count, sizeof *rows, compare_rows);
    for (size_t first = 0, end = 0; first < count; first = end) {
        const Row *row = rows[end++];
        while (end < count && (name || strcmp(rows[end]->product, row->product) == 0)) end++;
        const OrrProduct *product =
            orr_add_product(setup, ORR_AT(*row), name ? name : row->product);
        Article *article = product ? add_article(setup, plant, product) : NULL;
        if (!article || !read_route(setup, routes, article, rows + first, end - first))
            return false;
        plant->has_routes = plant->watches = true;
    }
    return true;
}

bool plan_routes(OrrSetup *setup, PlantPlan *plant) {
    for (size_t i = 0; i < orr_sibling_count(setup); i++) {
        OrrLink link = orr_sibling(setup, i);
        const OrrComponentType *type = orr_linked_type(setup, &link);
        if (type != &orr_product_type && type != &orr_routes_type) continue;
        const char *name = type == &orr_product_type ? orr_linked_name(setup, &link) : NULL;
        if (!read_rows(setup, plant, orr_linked_struct(setup, &link), name)) return false;
    }
    return join_routes(setup, plant);
}

bool reject_without_route(OrrSetup *setup, const PlantPlan *plant, OrrSpot spot, const char *name) {
    const char **names = orr_keep(setup, plant->article_count * sizeof *names);
    if (!names) return false;
    size_t count = 0;
    for (size_t i = 1; i < plant->article_count; i++) {
        if (plant->articles[i].route) names[count++] = plant->articles[i].product->name;
    }
    return orr_reject_name(setup, spot, "route for the product", name, names, count);
}

bool orr_check_route(OrrSetup *setup, const OrrStation *station, const OrrProduct *product,
                     OrrSpot spot) {
    const Plan *plan = station->plan;
    if (!plan->follows || route_of(plan->plant, product)) return true;
    if (product) return reject_without_route(setup, plan->plant, spot, product->name);
    return orr_reject(setup, NULL, "'to' is missing; give it, or a `product` with a route");
}

static bool prepare_product(OrrSetup *setup, Routes *routes) {
    OrrLink own = orr_own_link(setup);
    const OrrProduct *product =
        orr_add_product(setup, ORR_AT(*routes), orr_linked_name(setup, &own));
    Article *article = product ? add_article(setup, plan_plant(setup), product) : NULL;
    if (!article) return false;
    article->cost = routes->cost;
    if (orr_is_given(setup, "holding")) article->holding = routes->holding;
    return true;
}

/* A product's own rows leave out the first field. */
static const OrrField row_fields[] = {
    {ORR_FIELD(Row, product), .required = true, .help = "The product whose step this is"},
    {ORR_LIST_FIELD(Row, at, ORR_ITEM(OrrLink)), .required = true,
     .help = "The station, or a list of those that can do the step"},
    {ORR_FIELD(Row, time), .unit = "s",
     .help = "The time for a piece; without it, the station's own"},
    {ORR_FIELD(Row, step), .min = "1",
     .help = "The step's number; rows with the same one are alternatives. Without it, as listed"},
    {0},
};

#define TO_FIELD                                                                                   \
    { ORR_FIELD(Routes, to), .help = "Where parts go after the last step, such as a sink" }

const OrrComponentType orr_product_type = {
    .name = "product",
    .help = "The route and the costs, in this entity, of the product that it is named after",
    .size = sizeof(Routes),
    .fields = ORR_FIELDS(
        {.name = "route",
         .kind = ORR_FIELD_LIST,
         .offset = offsetof(Routes, rows),
         .item = &(const OrrField){ORR_RECORD_ITEM(Row, row_fields + 1), .shorthand = true},
         .help = "Its steps, in order"},
        TO_FIELD,
        {ORR_FIELD(Routes, cost), .min = "0",
         .help = "The cost of each piece that is created here"},
        {ORR_FIELD(Routes, holding), .unit = "1/s", .min = "0",
         .help = "The cost of holding one piece, such as 0.4 /d; without it, the plant's"}),
    .prepare = ORR_PREPARE(prepare_product),
    .lookahead = orr_sends_nothing,
    .companion = &orr_plant_type,
};

const OrrComponentType orr_routes_type = {
    .name = "routes",
    .help = "The routes of many products, as one table",
    .size = sizeof(Routes),
    .fields = ORR_FIELDS({.name = "steps",
                          .kind = ORR_FIELD_LIST,
                          .offset = offsetof(Routes, rows),
                          .item = &(const OrrField){ORR_RECORD_ITEM(Row, row_fields)},
                          .key = "product",
                          .required = true,
                          .help = "A row for each step of each product"},
                         TO_FIELD),
    .lookahead = orr_sends_nothing,
    .companion = &orr_plant_type,
};
