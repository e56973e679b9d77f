/* An entity's plant: what its stations share while the model is built, and its books in a run. */
#ifndef MODELS_FLOW_PLANT_H
#define MODELS_FLOW_PLANT_H

#include "models/flow/part.h"

enum { MAX_WIP_LIMITS = 64 };

/* Where the input says that a station puts out a product. */
typedef struct Origin {
    const OrrStation *station;
    const OrrProduct *product; /* or NULL */
    OrrSpot spot;
    const Step *step; /* NULL for the first of its route */
    bool replaces;    /* scrapped pieces are released again */
    struct Origin *next;
} Origin;

typedef struct Product {
    OrrProduct named;
    Origin *origins;
    Supply *supplies;
    Supply *lasting; /* the first of them that no `forecast` declared */
} Product;

/* The products of the whole model. That of index 0 stands for parts without one. */
typedef struct Catalog {
    Product **products;
    Product **by_name; /* a hash table, twice as large as `products` */
    size_t count;
    size_t capacity;
    struct PlantPlan *plants;

    /* Of the load check. */
    bool checked;
    int round;
    double forecast; /* the rates that have been declared, added up */
    Supply *spare;
} Catalog;

/* What one plant knows about a product. */
typedef struct Article {
    const OrrProduct *product;
    Step *route;
    double cost;    /* of a piece that is created */
    double holding; /* a piece and a second; NaN for the plant's */
} Article;

typedef struct PlantPlan {
    OrrLink link;
    uint32_t members; /* of its group of entities */
    Catalog *catalog;
    struct PlantPlan *next;
    OrrEpoch epoch;
    OrrTime until;
    Plan *stations;
    size_t station_count;

    Article *articles; /* that of position 0 stands for all products */
    size_t article_count;
    size_t article_capacity;
    uint32_t *positions; /* by a product's index; 0 if the plant does not know it */
    size_t position_count;

    const Plan *limits[MAX_WIP_LIMITS];
    size_t limit_count;
    bool has_routes;
    bool watches; /* each entry of a part into a station */
} PlantPlan;

/* Of one product, or of all. They count pieces. */
typedef struct Books {
    OrrLevel wip;
    OrrHistogram lead_time;
    OrrCounter created;
    OrrCounter received;
    OrrCounter left[ORR_FATE_COUNT];
    OrrTally on_time;
    double cost; /* of a product; that of all is kept by kind */
} Books;

typedef enum Distances { AISLES, STRAIGHT } Distances;

typedef struct OrrTrip {
    struct OrrTrip *next; /* from the same station */
    const OrrStation *to;
    int64_t count;
} Trip;

/* A part of the floor, which is only drawn. */
typedef struct Area {
    OrrPosition from;
    OrrPosition to;
} Area;

struct OrrPlant {
    double holding;
    ORR_MAP_OF(Area) areas;
    Distances distances;
    PlantPlan *plan;

    Books *books; /* by the articles' positions */
    Item *newest;
    int64_t serial;

    /* Pieces, warm-up and all. */
    int64_t created;
    int64_t received;
    int64_t left[ORR_FATE_COUNT];
    int64_t unborn; /* created, and waiting at a source without being a part yet */

    double costs[ORR_COST_KIND_COUNT];
    double distance;
    double imbalance;
    double deadlocked;
};

/* While the model is built. Those that return a pointer return NULL with the error set. */

PlantPlan *plan_plant(OrrSetup *setup);
Article *add_article(OrrSetup *setup, PlantPlan *plant, const OrrProduct *product);

/* Products and their weights, in a field `mix` beside a field `product`. */
typedef ORR_MAP_OF(double) Mix;

/* The sum of the weights of a mix that is given; 0, with the error set, if it cannot be used. */
double weigh_mix(OrrSetup *setup, const Mix *mix, const char *product);

bool reject_without_route(OrrSetup *setup, const PlantPlan *plant, OrrSpot spot, const char *name);

/* The first is for `prepare`. The second, once all are prepared, refuses a product that is sure to
 * come to a station without a time or a bill for it, or to be scrapped and replaced without end. */
bool add_origin(OrrSetup *setup, Origin origin);
bool trace_products(OrrSetup *setup, const Catalog *catalog);

/* By name, so that no result depends on which entity named a product first. */
void sort_articles(PlantPlan *plant);

/* The first follows all supplies through the model. The second then sets the load of one plant's
 * stations and crews, and warns of those that cannot keep up. */
bool check_load(OrrSetup *setup, Catalog *catalog);
void judge_load(OrrSetup *setup, const PlantPlan *plant);

/* Checks and forecasts end at an agreed link, in one process as they must at a site. */
static inline bool is_behind_link(const OrrSetup *setup, const OrrLink *link) {
    return link->entity != ORR_OWN_ENTITY && orr_is_agreed(setup, link);
}

static inline size_t position_of(const PlantPlan *plant, const OrrProduct *product) {
    bool known = product && product->index < plant->position_count;
    return known ? plant->positions[product->index] : 0;
}

static inline const Step *route_of(const PlantPlan *plant, const OrrProduct *product) {
    return plant->articles[position_of(plant, product)].route;
}

/* In a run */

/* The running entity's plant, ready for use whether it has started or not. */
OrrPlant *open_plant(OrrContext *sim, const PlantPlan *plan);

void book_creation(OrrContext *sim, OrrPlant *plant, const OrrProduct *product, int64_t pieces);
void book_receipt(OrrContext *sim, OrrPlant *plant, const OrrPart *part);
void book_exit(OrrContext *sim, OrrPlant *plant, const Item *item, OrrFate fate);
void book_punctuality(OrrContext *sim, OrrPlant *plant, const OrrProduct *product, int64_t pieces,
                      bool on_time);

/* Adds to a product's cost what orr_add_cost adds to the plant's. */
void charge_product(OrrPlant *plant, const OrrProduct *product, double amount);

/* Charges for holding, counts overdue parts as late, and writes the balance and the distances. */
void close_books(OrrContext *sim, OrrPlant *plant);

/* Gives the part's cards of those limits back. */
void return_cards(OrrContext *sim, const OrrPlant *plant, Item *item, uint64_t limits);

#endif
