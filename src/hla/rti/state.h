/* All that the RTI knows. Handles count from 1 and are never used again within an execution. */
#ifndef HLA_RTI_STATE_H
#define HLA_RTI_STATE_H

#include "hla/fom/model.h"
#include "hla/rti/boxes.h"
#include "hla/rti/rti.h"
#include "hla/wire/services.h"

typedef struct Call Call;
typedef struct Execution Execution;
typedef struct Federate Federate;
typedef struct Object Object;

/* The eight bytes of a time or an interval. None is negative, so for both time types the order of
 * the bits is the order of the times, and adding 1 gives the next time. */
typedef uint64_t Time;
#define NEVER UINT64_MAX

/* Bytes in a vault, followed by a zero. */
typedef struct Blob {
    char *text;
    size_t size;
} Blob;

typedef ARRAY(bool) Flags;
typedef ARRAY(uint32_t) Handles;
typedef ARRAY(Federate *) Federates;
typedef ARRAY(Object *) Objects;

/* Declarations. An interaction class is treated as an object class with one attribute. */

typedef enum Kind { OBJECTS, INTERACTIONS, KIND_COUNT } Kind;

enum { UNSUBSCRIBED, PASSIVE, ACTIVE };

typedef struct Interest {
    uint8_t level;
    uint8_t rate; /* the handle of an update rate; 0 for no limit */
} Interest;

typedef ARRAY(Interest) Interests;

/* How something is sent. */
typedef struct Manner {
    uint32_t transportation;
    HlaOrder order;
} Manner;

typedef struct InterestCount {
    Interest interest;
    uint32_t count;
} InterestCount;

enum { UNPUBLISHED, IMPLIED, PUBLISHED };

/* What one federate has declared about one attribute of one class. */
typedef struct Declared {
    uint8_t publication;
    Interest plain;                /* without a region */
    Interest anywhere;             /* with or without */
    ARRAY(InterestCount) regional; /* how many regions have each interest */
    Manner manner;
} Declared;

enum { NOT_DIRECTED, BY_OWNERSHIP, UNIVERSAL };

typedef struct Directed {
    uint32_t interaction;
    bool published;
    uint8_t subscription;
} Directed;

typedef struct Declaration {
    ARRAY(Declared) slots; /* in the order of the class's members; none until first needed */
    ARRAY(Directed) directed;
    bool published;  /* some slot is */
    bool subscribed; /* some slot is */
    bool relevant;   /* as the federate was last advised */
} Declaration;

/* A subscriber to an interaction class or to one above it. */
typedef struct Route {
    Federate *federate;
    uint32_t anywhere; /* the nearest class that it subscribes to */
    uint32_t plain;    /* the nearest without a region; 0 if none */
} Route;

typedef ARRAY(Route) RouteList;

typedef struct Routes {
    RouteList list;
    uint64_t edition; /* they are stale unless this is the execution's */
} Routes;

/* Regions */

typedef enum Role { FOR_UPDATE, FOR_SUBSCRIPTION, ROLE_COUNT } Role;

/* The regions in use that have one set of dimensions. */
typedef struct Space {
    Handles dimensions;
    BoxTree trees[ROLE_COUNT];
} Space;

typedef struct RegionSubscription {
    Kind kind;
    uint32_t class;
    Interests slots;
} RegionSubscription;

/* A region's use for the updates of one object. It counts for those attributes that the region's
 * owner owns. */
typedef struct Association {
    struct RtiRegion *region;
    Object *object;
    size_t place; /* in the region's associations */
    Flags slots;
} Association;

typedef ARRAY(Association *) Associations;

typedef struct RtiRegion {
    uint32_t handle;
    Federate *owner; /* NULL for the RTI */
    bool committed;
    size_t count;
    uint32_t *dimensions; /* in rising order */
    Range *ranges;        /* as committed */
    Range *draft;         /* as set; empty where not yet set */
    ARRAY(RegionSubscription) subscriptions;
    Associations associations;
    Space *space;
    Boxed boxed[ROLE_COUNT];
} RtiRegion;

typedef ARRAY(RtiRegion *) Regions;

/* Objects. Their slots are those of the registered class. */

typedef enum Divesting {
    KEEPING,
    OFFERING,  /* a new owner is sought, whether or not there still is an old one */
    CONFIRMING /* one was found, and the owner was asked to confirm */
} Divesting;

typedef struct Holding {
    Federate *owner;
    Manner manner;
    bool by_rti;
    uint8_t divesting;
    Interest advised; /* the demand that the owner was last told of */
    Blob tag;         /* of the divestiture */
} Holding;

/* A pending acquisition. */
typedef struct Claim {
    Federate *federate;
    uint32_t slot;
    bool if_available;
    Blob tag;
} Claim;

typedef struct Sight {
    Interest interest; /* in scope unless UNSUBSCRIBED */
    Interest demand;   /* the same, were the known class left out of account */
    bool offered;
} Sight;

/* A federate that knows an object. Its sights are kept true at every change, so that an update only
 * has to read them. */
typedef struct Viewer {
    Federate *federate;
    uint32_t handle; /* the federate's */
    uint32_t class;  /* the known class */
    bool removed;    /* it no longer knows it, unless the deletion is retracted */
    bool updated;
    bool reflected;
    Sight *sights;
    double *due; /* when each slot may next be reflected at a reduced rate; NULL until needed */
} Viewer;

struct Object {
    uint32_t handle;
    uint32_t class;
    uint32_t registrant;
    uint32_t subject; /* the federate that a management object describes */
    bool deleted;     /* it stays until every viewer is removed and the deletion is final */
    bool retractable;
    size_t knowers;    /* viewers that are not removed */
    size_t place;      /* among the objects of its class */
    struct Name *name; /* NULL if the RTI chose it */
    ARRAY(Holding) slots;
    ARRAY(Viewer) viewers; /* in the order of handles */
    ARRAY(Claim) claims;   /* oldest first */
    Associations associations;
};

typedef struct Name {
    Federate *holder; /* of the reservation */
    Object *object;
    char text[];
} Name;

/* Messages: what may be sent in timestamp order */

typedef struct Message {
    HlaCallback callback; /* the form without a time */
    uint32_t object;
    uint32_t class; /* as registered or sent */
    uint32_t received_class;
    uint32_t sender;
    uint32_t transportation;
    uint32_t serial; /* if it was sent in timestamp order; else 0 */
    bool timed;
    Time time;
    Span values;
    Span tag;
    Span regions;
} Message;

/* A message that waits for a federate to advance. Its bytes follow it. */
typedef struct Waiting {
    Ticket ticket;
    struct Waiting *next; /* of those in receive order */
    struct Sent *sent;
    size_t copy; /* its place among the copies of `sent` */
    Message message;
} Waiting;

typedef struct Copy {
    uint32_t receiver;
    bool delivered;
    Waiting *waiting;
} Copy;

/* A message that may still be retracted. */
typedef struct Sent {
    Ticket ticket; /* its key is the time, and its tie the serial */
    Federate *sender;
    Object *deleted;
    ARRAY(Copy) copies;
} Sent;

typedef struct Inbox {
    Agenda timed;
    Waiting *first;
    Waiting *last;
    size_t held; /* from first to last */
    size_t bytes;
    size_t own_bytes; /* those of them that the RTI itself has sent */
} Inbox;

typedef struct Clock {
    bool regulating;
    bool constrained;
    bool constraint_pending;
    bool asynchronous;
    bool ready_to_save;
    HlaCall advance; /* the pending request; 0 if none */
    Time time;
    Time requested;
    Time lookahead;
    Time promise; /* it sends nothing earlier than this, which never falls while it regulates */
    Time reached; /* its time, or that of a later message that it has been given */
    Time horizon; /* nothing earlier may reach it in timestamp order */
    Ticket bound; /* among the regulators */
    Ticket need;  /* among the waiters */
} Clock;

/* A management object, and what of it is yet to be sent. */
typedef struct Description {
    Object *object;
    unsigned changes;
    uint64_t asked; /* a bit for each slot */
} Description;

enum { MAX_STANDARD_SLOTS = 64 };

/* What the management object model keeps about a federate. */
typedef struct Ledger {
    Description description;
    Lookup counts;
    uint32_t serial;
    uint32_t period;
    double due;
    double since;    /* when `spent` was last added to */
    double spent[2]; /* seconds granted and advancing, not yet reported */
    size_t file_bytes;
    Handles modules; /* places among the model's sources */
} Ledger;

struct Federate {
    Execution *execution;
    RtiSession *session;
    uint32_t handle;
    Blob name;
    Blob type;
    bool switches[FOM_SWITCH_COUNT];
    HlaResignAction automatic_resign;
    uint8_t status;       /* an HlaSaveStatus or HlaRestoreStatus, by the execution's phase */
    uint32_t restored_as; /* its handle in the save that is being restored */
    ARRAY(Declaration) declarations[KIND_COUNT];
    Clock clock;
    Inbox inbox;
    Agenda sent;
    size_t sent_bytes;
    Ledger ledger;
    uint64_t mark;    /* for whoever goes through federates and must see each once */
    uint32_t matched; /* goes with the mark */
};

typedef struct Participant {
    uint32_t federate;
    bool achieved;
    bool failed;
} Participant;

typedef struct SyncPoint {
    Blob label;
    Blob tag;
    bool for_all; /* including those that join later */
    ARRAY(Participant) participants;
} SyncPoint;

typedef struct SavePlan {
    Blob label; /* none if there is no such save */
    Time time;  /* NEVER if it has none */
} SavePlan;

typedef enum Phase { RUNNING, SAVING, RESTORING } Phase;

/* One entry of a map of values, as it was sent. */
typedef struct Part {
    Span entry;
    uint32_t handle;
    uint32_t slot;
    uint32_t group; /* parts that go in one message have the same; never 0 */
} Part;

/* One attribute of a callback that is being put together. */
typedef struct Notice {
    Federate *federate;
    HlaCallback callback;
    uint32_t slot;
    uint32_t detail;
    size_t tag; /* where in `Scratch.tags` */
    size_t tag_size;
} Notice;

typedef struct Match {
    const Association *association;
    const RtiRegion *region;
} Match;

typedef struct Pair {
    Object *object;
    Federate *federate;
} Pair;

/* Room for work within one call, kept so that calls need not allocate. */
typedef struct Scratch {
    Flags chosen;
    Flags associated;
    Interests interests;
    ARRAY(Part) parts;
    RouteList routes;
    ARRAY(Notice) notices;
    ARRAY(uint8_t) tags;
    ARRAY(Match) matches;
    ARRAY(Pair) pairs;
    ARRAY(Range) box;
    BoxedList boxed;
    Regions found;
    Regions given;
} Scratch;

struct Execution {
    Vault vault;
    Rti *rti;
    Blob name;
    Fom *fom;
    bool own_mim; /* the first of the model's sources is a MIM */
    bool integer_time;
    bool has_default_ranges; /* some dimension of the model has one */
    bool switches[FOM_SWITCH_COUNT];
    uint32_t last_federate;
    uint32_t last_object;
    uint32_t last_region;
    uint32_t last_serial;
    uint64_t last_mark;

    Federates federates; /* in the order of handles */
    Lookup federates_by_handle;
    Lookup objects;
    ARRAY(Objects) instances; /* by registered class */
    Map names;
    Lookup regions;
    ARRAY(Space *) spaces;
    ARRAY(Routes) routes; /* by interaction class */
    uint64_t edition;     /* of the subscriptions to interactions */
    ARRAY(SyncPoint) points;

    Agenda regulators; /* by the earliest time at which each may yet send of its own accord */
    Agenda waiters;    /* by how far the regulators must be for each to get further */
    Lookup sent;
    size_t full_inboxes;
    bool swamped; /* some inbox may be */

    Phase phase;
    bool failed; /* some federate has reported that it could not save or restore */
    SavePlan next_save;
    SavePlan last_save;
    Execution *restored; /* takes this one's place if the restore succeeds */

    Description description;
    const struct MomAttribute *described[2][MAX_STANDARD_SLOTS]; /* of federation and federates */
    uint32_t manager;       /* the interaction class HLAmanager */
    bool has_news;          /* some change or report is yet to be sent */
    bool reporting;         /* reports are being sent, and are not themselves reported */
    WireBuffer invocations; /* yet to be reported */

    Scratch scratch;
};

struct RtiSession {
    Rti *rti;
    Outbox *outbox;
    void *owner;
    Federate *federate;
    Call *call; /* not yet answered */
    bool connected;
    bool evolved; /* its federate uses the API of 2010 */
    bool written;
    RtiSession *next_written;
    size_t place;
    char host[64];
};

struct Rti {
    RtiOptions options;
    bool (*handlers[HLA_CALL_COUNT + 1])(Call *call);
    ARRAY(RtiSession *) sessions;
    ARRAY(Execution *) executions;
    RtiSession *written;
    double now;
    double due;
    jmp_buf escape;
    Execution *current; /* to be given up if memory runs out */
    char details[sizeof(OrrError)];

    /* Each has one use at a time. */
    WireBuffer texts;    /* of a call's arguments */
    WireBuffer frame;    /* a response or callback */
    WireBuffer argument; /* of a response or callback */
    WireBuffer values;   /* those of a message that one federate gets */
    WireBuffer regions;  /* those conveyed with a message */
    WireBuffer report;   /* the values of a management message */
    WireBuffer file;
};

static inline Span blob_span(Blob blob) { return (Span){(const uint8_t *)blob.text, blob.size}; }

static inline void blob_set(Vault *vault, Blob *blob, Span bytes) {
    char *old = blob->text;
    *blob = (Blob){vault_copy(vault, bytes.data, bytes.size), bytes.size};
    vault_drop(old);
}

static inline void blob_clear(Blob *blob) {
    vault_drop(blob->text);
    *blob = (Blob){0};
}

static inline const FomTree *tree_of(const Execution *execution, Kind kind) {
    return kind == OBJECTS ? &execution->fom->objects : &execution->fom->interactions;
}

/* Of a handle that is known to be good. */
static inline const FomClass *class_at(const Execution *execution, Kind kind, uint32_t class) {
    return &tree_of(execution, kind)->classes.items[class - 1];
}

static inline FomHandles attributes_of(const Execution *execution, uint32_t class) {
    return class_at(execution, OBJECTS, class)->members;
}

static inline size_t slot_count_of(const Execution *execution, Kind kind, uint32_t class) {
    return kind == OBJECTS ? attributes_of(execution, class).count : 1;
}

/* The slot in a subclass of the attribute at `slot` of a class. */
static inline uint32_t slot_below(FomHandles subclass, FomHandles class, uint32_t slot) {
    if (subclass.items[slot] == class.items[slot]) return slot;
    return (uint32_t)fom_slot(subclass, class.items[slot]);
}

static inline Federate *federate_at(const Execution *execution, uint64_t handle) {
    return lookup_find(&execution->federates_by_handle, handle);
}

#endif
