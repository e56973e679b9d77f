/* A finished model, as the builder leaves it and runs read it. */
#ifndef KERNEL_MODEL_H
#define KERNEL_MODEL_H

#include "base/parameters.h"
#include "base/region.h"
#include "base/shelf.h"

#include <orrery/model.h>
#include <orrery/random.h>

/* All entities of a run lie side by side in one slab. Each starts with this many bytes of the
 * kernel's, then its components' structs. */
enum { ENTITY_HEADER_SIZE = 64, COMPONENT_ALIGNMENT = 16, ENTITY_ALIGNMENT = 64 };

typedef struct Group Group;

typedef struct Component {
    const char *name;
    const OrrComponentType *type;
    const Group *group;
    OrrPlace place;
    uint64_t name_hash; /* hash_text(name) */
    size_t offset;      /* of its struct, from the start of the entity */
    uint32_t handler;   /* its own entry in OrrModel.handlers; one for each of its events follows */
    size_t first_metric; /* in OrrModel.metrics */
    size_t index;        /* in OrrModel.nodes */
    bool agreed;         /* see orr_is_agreed */
} Component;

/* A distribution's stream, which each run seeds for each entity. */
typedef struct StreamSlot {
    size_t offset; /* of the OrrDistribution, from the start of the entity */
    const OrrLaw *law;
    uint64_t name; /* hash_pair(Component.name_hash, hash_text("failures.after")) */
} StreamSlot;

/* The members of a template that one component may create, in each member of its own group. */
typedef struct Reservation {
    const Component *creator;
    const Group *target;
    uint64_t name;    /* with the creator's identity and a count, it makes a member's */
    uint32_t handler; /* that a new member's first event goes to */
    uint32_t each;
    uint32_t first; /* the number of the first entity */
} Reservation;

/* What a link to a template holds, since its members are numbered later. */
#define TEMPLATE_ENTITY (ORR_OWN_ENTITY - 1)

/* The entities made by one OrrEntitySpec. */
struct Group {
    const char *name; /* "" for the unnamed entity */
    bool counted;     /* its members are NAME[0] and so on */
    bool service;     /* see OrrComponentType */
    bool remote;      /* see site.h */
    uint64_t name_hash;
    uint32_t first; /* the number of its first entity */
    uint32_t count;
    size_t slab_offset;         /* of its first entity */
    size_t stride;              /* a multiple of ENTITY_ALIGNMENT */
    const unsigned char *image; /* what each member starts from; zeros follow up to `stride` */
    size_t image_size;
    OrrTime lookahead;
    const Component *components; /* in the order of their names, as are their handlers */
    size_t component_count;
    const StreamSlot *streams;
    size_t stream_count;
    const Component *life; /* NULL unless its members can be created or removed */
    bool is_template;
    Reservation **reservations; /* of its members, in the order of their numbers */
    size_t reservation_count;
    bool stand_in;        /* it has only its agreed components, which are not prepared */
    const void *federate; /* with links, and unless it is a service: the same for those of one */
    const Group *host; /* the entity at whose site it runs: itself, unless a service or template */
};

/* A name that crosses between sites in place of a number; see orr_add_term. */
typedef struct NamedTerm {
    const char *kind;
    const char *name;
    uint32_t number;
} NamedTerm;

/* A command or a query to some members of a group. */
typedef struct Inquiry {
    OrrTime time;
    size_t order; /* in the schedule */
    const Component *component;
    size_t index; /* among its type's events or queries */
    uint32_t first;
    uint32_t count;
    const void *payload;
} Inquiry;

typedef ARRAY(Inquiry) Inquiries;

/* All that sending and running an event needs, in one cache line. */
typedef struct Handler {
    OrrHandler *run; /* NULL in a component's own entry */
    size_t origin;   /* slab_offset - first * stride, modulo 2^64 */
    size_t stride;   /* the entity is at slab + (origin + entity * stride) */
    size_t offset;   /* Component.offset */
    OrrTime lookahead;
    uint32_t first; /* Group.first and Group.count */
    uint32_t count;
    uint32_t size;           /* of the payload or frame; HANDLER_ANY_SIZE for ORR_ANY_SIZE */
    uint32_t own_entry : 31; /* Component.handler */
    uint32_t process : 1;
    const Component *component;
} Handler;

#define HANDLER_ANY_SIZE UINT32_MAX

typedef struct ModelMetric {
    const OrrMetric *metric;
    const Component *component;
} ModelMetric;

struct OrrModel {
    Region region; /* owns all of the below */
    double ticks_per_second;
    OrrTime until;
    OrrTime warmup;
    OrrTime lookahead;        /* ORR_NEVER if there is one entity */
    bool stops;               /* see orr_expect_stop */
    const char *irreversible; /* the reason given to orr_forbid_rollback, or NULL */
    const Group
        *groups; /* in the order added, templates last; entities are numbered in that order */
    size_t group_count;
    uint32_t entity_count; /* at least 1 */
    uint32_t remote_count; /* of those */
    bool is_site;          /* a group is remote */
    size_t slab_size;
    const Handler *handlers;
    uint32_t handler_count;
    const ModelMetric *metrics;
    const OrrMetricInfo *metric_infos; /* in the same order */
    size_t metric_count;
    bool random;
    bool prefetches; /* its entities are too many for the cache, and a type has `prefetch` */
    Wide exact_ticks_per_second;
    OrrEpoch epoch;
    Wide start_second; /* OrrEpoch.time_of_day, before it was rounded */
    const OrrGraphNode *nodes;
    size_t node_count;
    ARRAY(OrrEdge) edges;
    ARRAY(OrrWarning) warnings;
    ARRAY(Reservation) reservations;
    Inquiries commands;
    Inquiries queries; /* in the order of their times */
    Files files;
    Shelf *shelf; /* NULL if the model's tables lie on one that was lent */
    Parameters parameters;
    Map group_names; /* to the groups */
    bool has_links;  /* only its agreed components can be reached from another site */
    ARRAY(NamedTerm) terms;
};

/* Whether one run of it can use more than one worker. */
static inline bool model_is_divisible(const OrrModel *model) {
    return model->entity_count - model->remote_count > 1 && !model->irreversible;
}

/* Follows ENTITY.COMPONENT.NAME, or ENTITY.NAME where one component has that command or query. */
bool find_inquiry(const OrrModel *model, const OrrValue *path, bool query, Inquiry *inquiry,
                  OrrError *error);

/* Reads a command for a run that is under way. Its payload lies in `region`. */
bool read_late_command(const OrrModel *model, Region *region, const char *name,
                       const OrrValue *with, Inquiry *command, OrrError *error);

#endif
