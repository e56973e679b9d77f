/* What is worked out about each station once, while the model is built. */
#ifndef MODELS_FLOW_PLAN_H
#define MODELS_FLOW_PLAN_H

#include <orrery/shop.h>

/* The most stations that a part may have to consider behind one queue of capacity 0. */
enum { MAX_WAYS_THROUGH = 10000 };

typedef struct OrrStationPlan Plan;

typedef struct Target {
    OrrLink link; /* to the event `arrive` */
    Plan *plan;   /* NULL in another entity */
    double bound; /* in a map, the probabilities up to and including this one's */
} Target;

/* What a station makes in the long run, for the load check. */
typedef struct Supply {
    struct Supply *next; /* of the same product */
    Plan *station;
    double rate;
    double lot;
} Supply;

struct OrrStationPlan {
    OrrTraits traits;
    const OrrStationInterface *interface;
    const char *name;
    OrrLink link;        /* to its event `arrive` */
    OrrLink leader;      /* the event `move` of the entity's first station, which holds the floor */
    OrrStation *station; /* as every run starts with it */
    struct PlantPlan *plant;

    /* Only those that a part can take. If it follows routes, those that they are seen to lead to.
     */
    Target *targets;
    size_t target_count;
    bool splits; /* by probabilities */
    bool ships;  /* to another entity */
    Plan *aside;

    bool optional;      /* a part that could go to it may have another way */
    bool crowded;       /* a station with other than one place feeds it */
    bool follows;       /* it has no `to` */
    bool sorts;         /* its parts have lanes by their step or product, made when first needed */
    bool in_route;      /* a step names it */
    bool shared;        /* parts may come to it from anywhere */
    bool imports;       /* parts come to it from another entity */
    Plan *entrance;     /* the queue before it, where routes send its parts; or NULL */
    OrrSpot untimed;    /* a step that names it and gives no time */
    OrrTime least_step; /* of the times that steps give it */
    uint64_t returns;   /* the WIP limits whose cards come back here, as bits */

    OrrCapacity capacity;
    struct Stream *streams; /* of the product that the load check is following */
    double weight;          /* its share where parts have a choice */
    double usable;          /* units on duty and up, on average */
    double attendance;      /* people that its work needs, on average */
    double work;            /* units that it keeps running, on average */
    double load;

    /* Of a station that can use only some products. `refuse` says why not, and returns false. */
    bool (*takes)(const OrrStation *station, const OrrProduct *product);
    bool (*refuse)(OrrSetup *setup, const OrrStation *station, const OrrProduct *product,
                   OrrSpot spot);
    const struct Origin *traced; /* the last that was followed through here, and at which step */
    const struct Step *traced_step;

    /* The next three take in all that lies behind stores with no places. */
    bool draws;   /* a part's way depends on chance */
    bool chosen;  /* a store that feeds a server */
    size_t ways;  /* the most stations that one part considers */
    size_t index; /* among the entity's stations, by name */
    size_t level; /* the longest way to the end of the line, without going round a loop */

    size_t feeders; /* how many targets of the entity's stations it is */

    const char *source_without[ORR_ATTRIBUTE_COUNT];
    bool in_store_loop;   /* of stores alone */
    bool in_instant_loop; /* that takes no time and has no way out */
    bool in_closed_loop;  /* of built-in stations, with no way out */
    bool bottomless;      /* it takes any number of parts in one tick */
    bool open_ended;      /* there is no `until`, and nothing in the entity could stop the run */
};

static inline bool is_passage(const Plan *plan) {
    return plan->traits.role == ORR_ROLE_STORE && plan->traits.places == 0;
}

static inline bool leaves_in_order(const Plan *plan) {
    return plan->traits.role == ORR_ROLE_STORE || plan->traits.role == ORR_ROLE_SOURCE;
}

static inline bool feeds(const Plan *plan, const Plan *station) {
    for (size_t i = 0; i < plan->target_count; i++) {
        if (plan->targets[i].plan == station) return true;
    }
    return false;
}

/* Whether every draw rounds to no time at all. */
static inline bool is_instant(const OrrSetup *setup, const OrrDistribution *time) {
    return orr_greatest(time) * orr_setup_ticks_per_second(setup) < 0.5;
}

/* Refuses a way on which a station that fetches its parts could never have them. */
bool check_fetching(OrrSetup *setup, const Plan *from, const Plan *to);

/* Whether it is one of the library's own stations or their companions, whose ways are known. */
bool is_built_in(const OrrComponentType *type);

/* NULL if the component is no station. */
const OrrStationInterface *station_interface(const OrrSetup *setup, const OrrLink *link);

/* Fills in all that depends on how the stations are joined. False if there is no memory. */
bool survey_stations(OrrSetup *setup, Plan *plans, size_t count);

#endif
