/* A federate's side of HLA 4, over the Federate Protocol. docs/hla.md has a worked example.
 *
 * A call that fails returns false, 0 or NULL; orr_hla_error then says why, and orr_hla_exception
 * gives the standard's name for it. Calls marked "pipelined" return without waiting for the RTI.
 * They leave when the federate next waits for something, and otherwise within 20 ms. If the
 * RTI refuses one, the next orr_hla_next, orr_hla_sync, orr_hla_resign or orr_hla_disconnect fails
 * with that exception.
 *
 * Texts are UTF-8. A text, set or retraction that a call returns lasts until the next call that
 * returns one; what a callback points to lasts until the next orr_hla_next. One thread uses a
 * connection at a time. A broken connection is resumed without the federate noticing. */
#ifndef ORRERY_HLA_H
#define ORRERY_HLA_H

#include <stdint.h>

#include <orrery/error.h>
#include <orrery/fom.h>

typedef struct OrrHla OrrHla;

/* Stands for the RTI's handle, of whatever length, within one connection. Compare them with ==;
 * 0 is none. */
typedef uint64_t OrrHlaHandle;

/* A time or an interval. It holds every value of HLAinteger64Time and HLAfloat64Time exactly. */
typedef long double OrrHlaTime;

typedef struct OrrHlaSet {
    const OrrHlaHandle *items;
    size_t count;
} OrrHlaSet;

/* Of an attribute or a parameter. */
typedef struct OrrHlaValue {
    OrrHlaHandle handle;
    OrrBytes bytes;
} OrrHlaValue;

typedef struct OrrHlaValues {
    const OrrHlaValue *items;
    size_t count;
} OrrHlaValues;

typedef struct OrrHlaNames {
    const char *const *items;
    size_t count;
} OrrHlaNames;

/* Attributes, with the regions that go with them. */
typedef struct OrrHlaPair {
    OrrHlaSet attributes;
    OrrHlaSet regions;
} OrrHlaPair;

typedef struct OrrHlaPairs {
    const OrrHlaPair *items;
    size_t count;
} OrrHlaPairs;

#define ORR_HLA_LIST(List, Item, ...)                                                              \
    ((List){(Item[]){__VA_ARGS__}, sizeof((Item[]){__VA_ARGS__}) / sizeof(Item)})
#define ORR_HLA_SET(...) ORR_HLA_LIST(OrrHlaSet, OrrHlaHandle, __VA_ARGS__)
#define ORR_HLA_VALUES(...) ORR_HLA_LIST(OrrHlaValues, OrrHlaValue, __VA_ARGS__)
#define ORR_HLA_NAMES(...) ORR_HLA_LIST(OrrHlaNames, const char *, __VA_ARGS__)
#define ORR_HLA_PAIRS(...) ORR_HLA_LIST(OrrHlaPairs, OrrHlaPair, __VA_ARGS__)
#define ORR_HLA_NO_TAG ((OrrBytes){0})

typedef enum OrrHlaOrder { ORR_HLA_RECEIVE_ORDER, ORR_HLA_TIMESTAMP_ORDER } OrrHlaOrder;

typedef enum OrrHlaResignAction {
    ORR_HLA_DIVEST,
    ORR_HLA_DELETE,
    ORR_HLA_CANCEL,
    ORR_HLA_DELETE_THEN_DIVEST,
    ORR_HLA_CANCEL_THEN_DELETE_THEN_DIVEST,
    ORR_HLA_NO_ACTION,
} OrrHlaResignAction;

/* The connection */

/* Zero means the default. */
typedef struct OrrHlaOptions {
    const char *address;  /* HOST:PORT or tls://HOST:PORT; 127.0.0.1:15164 */
    const char *password; /* sent as HLAplainTextPassword */
    const char *trusted;  /* a PEM file of the certificates to trust; else the system's */
    const char *settings; /* the standard's additional settings, for other RTIs */
    double timeout;       /* seconds to connect, and for which a silent RTI is waited for; 180 */
    double resume_limit;  /* seconds of trying to resume; 10; if negative, none */

    /* Asks the RTI to give this federate up as soon as it would give up the RTI, by the two limits
     * above, and sends heartbeats to suit. Other RTIs than Orrery's keep to their own limits. */
    bool watched;

    /* Seconds of trying again while nothing listens at the address: an RTI may be starting. */
    double start_limit;

    /* For a federate whose state cannot be saved: the library answers each federation save with a
     * failure. Calls that the RTI cannot take during one are made afterwards, and one that has a
     * result waits for that. */
    bool declines_saves;
} OrrHlaOptions;

typedef struct OrrPassword {
    char text[512];
} OrrPassword;

/* The first line of a file; without a path it is empty. */
ORR_API bool orr_read_password(const char *path, OrrPassword *password, OrrError *error);

/* `options` may be NULL. */
ORR_API OrrHla *orr_hla_connect(const OrrHlaOptions *options, OrrError *error);

/* Resigns if need be, disconnects and frees. False, with `error` set unless it is NULL, if that or
 * a pipelined call has failed. */
ORR_API bool orr_hla_disconnect(OrrHla *hla, OrrError *error);

/* Of the last failure. The exception is such as "NameNotFound"; "" before any failure. */
ORR_API const OrrError *orr_hla_error(const OrrHla *hla);
ORR_API const char *orr_hla_exception(const OrrHla *hla);

/* Sends the pipelined calls now; and the same, but waits until the RTI has answered them all. */
ORR_API bool orr_hla_flush(OrrHla *hla);
ORR_API bool orr_hla_sync(OrrHla *hla);

/* Callbacks */

/* After each are the members of OrrHlaCallback that it sets. */
typedef enum OrrHlaCallbackKind {
    ORR_HLA_NOTHING = 0,              /* the time ran out */
    ORR_HLA_REPORT_FEDERATIONS = 2,   /* rows: name, type (of time) */
    ORR_HLA_REPORT_MEMBERS = 3,       /* text, rows: name, type */
    ORR_HLA_REPORT_NO_FEDERATION = 4, /* text */
    ORR_HLA_RESIGNED = 5,             /* text */
    ORR_HLA_POINT_REGISTERED = 6,     /* text */
    ORR_HLA_POINT_NOT_REGISTERED = 7, /* text, reason */
    ORR_HLA_POINT_ANNOUNCED = 8,      /* text, tag */
    ORR_HLA_SYNCHRONIZED = 9,         /* text, set: the federates that failed */
    ORR_HLA_INITIATE_SAVE = 10,       /* text, perhaps time */
    ORR_HLA_SAVED = 12,
    ORR_HLA_NOT_SAVED = 13,        /* reason */
    ORR_HLA_SAVE_STATUS = 14,      /* rows: federate, status */
    ORR_HLA_RESTORE_ACCEPTED = 15, /* text */
    ORR_HLA_RESTORE_REFUSED = 16,  /* text */
    ORR_HLA_RESTORE_BEGUN = 17,
    ORR_HLA_INITIATE_RESTORE = 18, /* text, name, federate */
    ORR_HLA_RESTORED = 19,
    ORR_HLA_NOT_RESTORED = 20,                     /* reason */
    ORR_HLA_RESTORE_STATUS = 21,                   /* rows: federate, restored, status */
    ORR_HLA_START_REGISTRATION = 22,               /* object_class */
    ORR_HLA_STOP_REGISTRATION = 23,                /* object_class */
    ORR_HLA_TURN_INTERACTIONS_ON = 24,             /* interaction_class */
    ORR_HLA_TURN_INTERACTIONS_OFF = 25,            /* interaction_class */
    ORR_HLA_NAME_RESERVED = 26,                    /* text */
    ORR_HLA_NAME_NOT_RESERVED = 27,                /* text */
    ORR_HLA_NAMES_RESERVED = 28,                   /* rows: name */
    ORR_HLA_NAMES_NOT_RESERVED = 29,               /* rows: name */
    ORR_HLA_DISCOVER = 30,                         /* object, object_class, text, federate */
    ORR_HLA_REFLECT = 31,                          /* object, and the members of a message */
    ORR_HLA_INTERACTION = 33,                      /* interaction_class, and those of a message */
    ORR_HLA_DIRECTED_INTERACTION = 35,             /* the same, and object */
    ORR_HLA_REMOVE = 37,                           /* object, and those of a message */
    ORR_HLA_IN_SCOPE = 39,                         /* object, set */
    ORR_HLA_OUT_OF_SCOPE = 40,                     /* object, set */
    ORR_HLA_PROVIDE_UPDATE = 41,                   /* object, set, tag */
    ORR_HLA_TURN_UPDATES_ON = 42,                  /* object, set, perhaps text: the update rate */
    ORR_HLA_TURN_UPDATES_OFF = 44,                 /* object, set */
    ORR_HLA_ATTRIBUTE_TRANSPORTATION_CHANGED = 45, /* object, set, transportation */
    ORR_HLA_ATTRIBUTE_TRANSPORTATION = 46,         /* object, attribute, transportation */
    ORR_HLA_INTERACTION_TRANSPORTATION_CHANGED = 47, /* interaction_class, transportation */
    ORR_HLA_INTERACTION_TRANSPORTATION = 48,         /* the same, and federate */
    ORR_HLA_OWNERSHIP_OFFERED = 49,                  /* object, set, tag */
    ORR_HLA_CONFIRM_DIVESTITURE = 50,                /* object, set, tag */
    ORR_HLA_OWNERSHIP_ACQUIRED = 51,                 /* object, set, tag */
    ORR_HLA_OWNERSHIP_UNAVAILABLE = 52,              /* object, set, tag */
    ORR_HLA_RELEASE_REQUESTED = 53,                  /* object, set, tag */
    ORR_HLA_ACQUISITION_CANCELLED = 54,              /* object, set */
    ORR_HLA_OWNED_BY_FEDERATE = 55,                  /* object, set, federate */
    ORR_HLA_NOT_OWNED = 56,                          /* object, set */
    ORR_HLA_OWNED_BY_RTI = 57,                       /* object, set */
    ORR_HLA_REGULATION_ENABLED = 58,                 /* time */
    ORR_HLA_CONSTRAINT_ENABLED = 59,                 /* time */
    ORR_HLA_FLUSH_GRANT = 60,                        /* time, optimistic_time */
    ORR_HLA_GRANT = 61,                              /* time */
    ORR_HLA_RETRACT = 62,                            /* retraction */
} OrrHlaCallbackKind;

/* One line of a report. Statuses, like reasons, count from 0 in the standard's order. */
typedef struct OrrHlaRow {
    const char *name;
    const char *type;
    OrrHlaHandle federate;
    OrrHlaHandle restored; /* the federate's handle after the restore */
    int status;
} OrrHlaRow;

/* One side of a region that a message was sent with; `region` counts them from 0. */
typedef struct OrrHlaRange {
    size_t region;
    OrrHlaHandle dimension;
    uint32_t lower;
    uint32_t upper;
} OrrHlaRange;

typedef struct OrrHlaCallback {
    OrrHlaCallbackKind kind;
    int reason;
    OrrHlaHandle object;
    OrrHlaHandle object_class;
    OrrHlaHandle interaction_class;
    OrrHlaHandle attribute;
    OrrHlaSet set;
    const char *text; /* a label, a name or an explanation */
    const char *name;
    const OrrHlaRow *rows;
    size_t row_count;
    OrrHlaTime optimistic_time;

    /* The members of a message. The last five are set only if it is timed. */
    OrrHlaValues values;
    OrrBytes tag;
    OrrHlaHandle transportation;
    OrrHlaHandle federate; /* its sender */
    const OrrHlaRange *ranges;
    size_t range_count;
    bool timed;
    OrrHlaOrder sent_order;
    OrrHlaOrder received_order;
    OrrHlaTime time;
    OrrBytes retraction; /* empty if it cannot be retracted */
} OrrHlaCallback;

/* Waits up to `seconds`, which may be 0 or INFINITY, for a callback. False if a pipelined call was
 * refused, or if the connection is lost for good ("NotConnected", with the RTI's reason). */
ORR_API bool orr_hla_next(OrrHla *hla, double seconds, OrrHlaCallback *callback);

/* The value with that handle; `data` is NULL if there is none. */
ORR_API OrrBytes orr_hla_value(OrrHlaValues values, OrrHlaHandle handle);

/* Federation management */

/* A file or, with `text`, a module in memory that has that name. */
typedef struct OrrHlaModule {
    const char *name;
    const char *text;
} OrrHlaModule;

typedef struct OrrHlaModules {
    const OrrHlaModule *items;
    size_t count;
} OrrHlaModules;

#define ORR_HLA_MODULES(...) ORR_HLA_LIST(OrrHlaModules, OrrHlaModule, __VA_ARGS__)

typedef struct OrrHlaFederation {
    const char *name;
    OrrHlaModules modules;
    OrrHlaModule mim;  /* else the standard one */
    bool integer_time; /* HLAinteger64Time; else HLAfloat64Time */
} OrrHlaFederation;

typedef struct OrrHlaJoin {
    const char *federation;
    const char *name;      /* else the RTI chooses one */
    const char *type;      /* "federate" */
    OrrHlaModules modules; /* to add to the federation's */
    /* Creates the federation from the modules if it is not there. */
    bool create;
    bool integer_time;
} OrrHlaJoin;

ORR_API bool orr_hla_create(OrrHla *hla, const OrrHlaFederation *federation);
ORR_API bool orr_hla_destroy(OrrHla *hla, const char *federation);
ORR_API bool orr_hla_list_federations(OrrHla *hla);
ORR_API bool orr_hla_list_members(OrrHla *hla, const char *federation);

/* Returns the federate's handle. */
ORR_API OrrHlaHandle orr_hla_join(OrrHla *hla, const OrrHlaJoin *join);
ORR_API bool orr_hla_resign(OrrHla *hla, OrrHlaResignAction action);
ORR_API bool orr_hla_has_integer_time(const OrrHla *hla);

/* With no federates, the point is for all. */
ORR_API bool orr_hla_register_point(OrrHla *hla, const char *label, OrrBytes tag,
                                    OrrHlaSet federates);
ORR_API bool orr_hla_achieve_point(OrrHla *hla, const char *label, bool successfully);

ORR_API bool orr_hla_request_save(OrrHla *hla, const char *label);
ORR_API bool orr_hla_request_save_at(OrrHla *hla, const char *label, OrrHlaTime time);
ORR_API bool orr_hla_begin_save(OrrHla *hla);
ORR_API bool orr_hla_end_save(OrrHla *hla, bool successfully);
ORR_API bool orr_hla_abort_save(OrrHla *hla);
ORR_API bool orr_hla_query_save(OrrHla *hla);
ORR_API bool orr_hla_request_restore(OrrHla *hla, const char *label);
ORR_API bool orr_hla_end_restore(OrrHla *hla, bool successfully);
ORR_API bool orr_hla_abort_restore(OrrHla *hla);
ORR_API bool orr_hla_query_restore(OrrHla *hla);

/* Declaration management. To withdraw with an empty set withdraws the whole class. */

typedef struct OrrHlaSubscription {
    bool passive;
    const char *rate;  /* the name of an update rate; for attributes only */
    OrrHlaSet regions; /* if it is to be limited to some */
} OrrHlaSubscription;

ORR_API bool orr_hla_publish(OrrHla *hla, OrrHlaHandle object_class, OrrHlaSet attributes);
ORR_API bool orr_hla_unpublish(OrrHla *hla, OrrHlaHandle object_class, OrrHlaSet attributes);
ORR_API bool orr_hla_publish_interaction(OrrHla *hla, OrrHlaHandle interaction_class);
ORR_API bool orr_hla_unpublish_interaction(OrrHla *hla, OrrHlaHandle interaction_class);
ORR_API bool orr_hla_publish_directed(OrrHla *hla, OrrHlaHandle object_class,
                                      OrrHlaSet interaction_classes);
ORR_API bool orr_hla_unpublish_directed(OrrHla *hla, OrrHlaHandle object_class,
                                        OrrHlaSet interaction_classes);

/* `how` may be NULL. */
ORR_API bool orr_hla_subscribe(OrrHla *hla, OrrHlaHandle object_class, OrrHlaSet attributes,
                               const OrrHlaSubscription *how);
ORR_API bool orr_hla_unsubscribe(OrrHla *hla, OrrHlaHandle object_class, OrrHlaSet attributes);
ORR_API bool orr_hla_subscribe_interaction(OrrHla *hla, OrrHlaHandle interaction_class,
                                           const OrrHlaSubscription *how);
ORR_API bool orr_hla_unsubscribe_interaction(OrrHla *hla, OrrHlaHandle interaction_class);

/* `universally`: for all objects of the class, and not only those that the federate owns. */
ORR_API bool orr_hla_subscribe_directed(OrrHla *hla, OrrHlaHandle object_class,
                                        OrrHlaSet interaction_classes, bool universally);
ORR_API bool orr_hla_unsubscribe_directed(OrrHla *hla, OrrHlaHandle object_class,
                                          OrrHlaSet interaction_classes);

/* Object management */

typedef struct OrrHlaMessage {
    OrrHlaValues values;
    OrrBytes tag;
    bool timed;
    OrrHlaTime time;
    OrrHlaSet regions; /* for orr_hla_send alone */
    /* If set, a timed call is not pipelined, and puts here what orr_hla_retract needs. */
    OrrBytes *retraction;
} OrrHlaMessage;

ORR_API bool orr_hla_reserve_name(OrrHla *hla, const char *name);
ORR_API bool orr_hla_release_name(OrrHla *hla, const char *name);
ORR_API bool orr_hla_reserve_names(OrrHla *hla, OrrHlaNames names);
ORR_API bool orr_hla_release_names(OrrHla *hla, OrrHlaNames names);

/* `name` is one that has been reserved, or NULL. */
ORR_API OrrHlaHandle orr_hla_register(OrrHla *hla, OrrHlaHandle object_class, const char *name);

/* Pipelined. `message` may be NULL. */
ORR_API bool orr_hla_update(OrrHla *hla, OrrHlaHandle object, const OrrHlaMessage *message);
ORR_API bool orr_hla_send(OrrHla *hla, OrrHlaHandle interaction_class,
                          const OrrHlaMessage *message);
ORR_API bool orr_hla_send_directed(OrrHla *hla, OrrHlaHandle interaction_class, OrrHlaHandle object,
                                   const OrrHlaMessage *message);
ORR_API bool orr_hla_delete(OrrHla *hla, OrrHlaHandle object, const OrrHlaMessage *message);

ORR_API bool orr_hla_delete_locally(OrrHla *hla, OrrHlaHandle object);
ORR_API bool orr_hla_request_update(OrrHla *hla, OrrHlaHandle object, OrrHlaSet attributes,
                                    OrrBytes tag);
ORR_API bool orr_hla_request_class_update(OrrHla *hla, OrrHlaHandle object_class,
                                          OrrHlaSet attributes, OrrBytes tag);

ORR_API bool orr_hla_change_transportation(OrrHla *hla, OrrHlaHandle object, OrrHlaSet attributes,
                                           OrrHlaHandle transportation);
ORR_API bool orr_hla_change_default_transportation(OrrHla *hla, OrrHlaHandle object_class,
                                                   OrrHlaSet attributes,
                                                   OrrHlaHandle transportation);
ORR_API bool orr_hla_query_transportation(OrrHla *hla, OrrHlaHandle object, OrrHlaHandle attribute);
ORR_API bool orr_hla_change_interaction_transportation(OrrHla *hla, OrrHlaHandle interaction_class,
                                                       OrrHlaHandle transportation);
ORR_API bool orr_hla_query_interaction_transportation(OrrHla *hla, OrrHlaHandle federate,
                                                      OrrHlaHandle interaction_class);

/* Ownership management */

ORR_API bool orr_hla_divest(OrrHla *hla, OrrHlaHandle object, OrrHlaSet attributes, OrrBytes tag);
ORR_API bool orr_hla_negotiate_divestiture(OrrHla *hla, OrrHlaHandle object, OrrHlaSet attributes,
                                           OrrBytes tag);
ORR_API bool orr_hla_confirm_divestiture(OrrHla *hla, OrrHlaHandle object, OrrHlaSet attributes,
                                         OrrBytes tag);
ORR_API bool orr_hla_cancel_divestiture(OrrHla *hla, OrrHlaHandle object, OrrHlaSet attributes);
ORR_API bool orr_hla_divest_if_wanted(OrrHla *hla, OrrHlaHandle object, OrrHlaSet attributes,
                                      OrrBytes tag, OrrHlaSet *divested);
ORR_API bool orr_hla_deny_release(OrrHla *hla, OrrHlaHandle object, OrrHlaSet attributes,
                                  OrrBytes tag);
ORR_API bool orr_hla_acquire(OrrHla *hla, OrrHlaHandle object, OrrHlaSet attributes, OrrBytes tag);
ORR_API bool orr_hla_acquire_if_available(OrrHla *hla, OrrHlaHandle object, OrrHlaSet attributes,
                                          OrrBytes tag);
ORR_API bool orr_hla_cancel_acquisition(OrrHla *hla, OrrHlaHandle object, OrrHlaSet attributes);
ORR_API bool orr_hla_query_ownership(OrrHla *hla, OrrHlaHandle object, OrrHlaSet attributes);
ORR_API bool orr_hla_owns(OrrHla *hla, OrrHlaHandle object, OrrHlaHandle attribute, bool *owned);

/* Time management */

typedef enum OrrHlaAdvance {
    ORR_HLA_TO_TIME, /* timeAdvanceRequest */
    ORR_HLA_TO_TIME_AVAILABLE,
    ORR_HLA_TO_NEXT_MESSAGE,
    ORR_HLA_TO_NEXT_MESSAGE_AVAILABLE,
    ORR_HLA_FLUSH_QUEUE,
} OrrHlaAdvance;

/* Pipelined, but sent at once. */
ORR_API bool orr_hla_advance(OrrHla *hla, OrrHlaAdvance how, OrrHlaTime time);

ORR_API bool orr_hla_enable_regulation(OrrHla *hla, OrrHlaTime lookahead);
ORR_API bool orr_hla_disable_regulation(OrrHla *hla);
ORR_API bool orr_hla_set_constrained(OrrHla *hla, bool constrained);
ORR_API bool orr_hla_set_asynchronous_delivery(OrrHla *hla, bool enabled);
ORR_API bool orr_hla_set_lookahead(OrrHla *hla, OrrHlaTime lookahead);
ORR_API bool orr_hla_lookahead(OrrHla *hla, OrrHlaTime *lookahead);
ORR_API bool orr_hla_time(OrrHla *hla, OrrHlaTime *time);

/* The time is INFINITY where the RTI says that there is none. */
ORR_API bool orr_hla_galt(OrrHla *hla, OrrHlaTime *time);
ORR_API bool orr_hla_lits(OrrHla *hla, OrrHlaTime *time);

ORR_API bool orr_hla_retract(OrrHla *hla, OrrBytes retraction);
ORR_API bool orr_hla_change_order(OrrHla *hla, OrrHlaHandle object, OrrHlaSet attributes,
                                  OrrHlaOrder order);
ORR_API bool orr_hla_change_default_order(OrrHla *hla, OrrHlaHandle object_class,
                                          OrrHlaSet attributes, OrrHlaOrder order);
ORR_API bool orr_hla_change_interaction_order(OrrHla *hla, OrrHlaHandle interaction_class,
                                              OrrHlaOrder order);

/* Data distribution management. Subscriptions and interactions take their regions above. */

ORR_API OrrHlaHandle orr_hla_create_region(OrrHla *hla, OrrHlaSet dimensions);
ORR_API bool orr_hla_delete_region(OrrHla *hla, OrrHlaHandle region);

/* Pipelined. A range includes `lower`, but not `upper`. */
ORR_API bool orr_hla_set_range(OrrHla *hla, OrrHlaHandle region, OrrHlaHandle dimension,
                               uint32_t lower, uint32_t upper);
ORR_API bool orr_hla_commit_regions(OrrHla *hla, OrrHlaSet regions);

ORR_API bool orr_hla_range(OrrHla *hla, OrrHlaHandle region, OrrHlaHandle dimension,
                           uint32_t *lower, uint32_t *upper);
ORR_API bool orr_hla_region_dimensions(OrrHla *hla, OrrHlaHandle region, OrrHlaSet *dimensions);
ORR_API OrrHlaHandle orr_hla_register_with_regions(OrrHla *hla, OrrHlaHandle object_class,
                                                   const char *name, OrrHlaPairs pairs);
ORR_API bool orr_hla_associate(OrrHla *hla, OrrHlaHandle object, OrrHlaPairs pairs);
ORR_API bool orr_hla_unassociate(OrrHla *hla, OrrHlaHandle object, OrrHlaPairs pairs);
ORR_API bool orr_hla_unsubscribe_regions(OrrHla *hla, OrrHlaHandle object_class, OrrHlaPairs pairs);
ORR_API bool orr_hla_unsubscribe_interaction_regions(OrrHla *hla, OrrHlaHandle interaction_class,
                                                     OrrHlaSet regions);
ORR_API bool orr_hla_request_update_in_regions(OrrHla *hla, OrrHlaHandle object_class,
                                               OrrHlaPairs pairs, OrrBytes tag);

/* Support services */

ORR_API OrrHlaHandle orr_hla_federate(OrrHla *hla, const char *name);
ORR_API OrrHlaHandle orr_hla_object_class(OrrHla *hla, const char *name);
ORR_API OrrHlaHandle orr_hla_attribute(OrrHla *hla, OrrHlaHandle object_class, const char *name);
ORR_API OrrHlaHandle orr_hla_interaction_class(OrrHla *hla, const char *name);
ORR_API OrrHlaHandle orr_hla_parameter(OrrHla *hla, OrrHlaHandle interaction_class,
                                       const char *name);
ORR_API OrrHlaHandle orr_hla_object(OrrHla *hla, const char *name);
ORR_API OrrHlaHandle orr_hla_transportation(OrrHla *hla, const char *name);
ORR_API OrrHlaHandle orr_hla_dimension(OrrHla *hla, const char *name);
ORR_API bool orr_hla_order(OrrHla *hla, const char *name, OrrHlaOrder *order);

ORR_API const char *orr_hla_federate_name(OrrHla *hla, OrrHlaHandle federate);
ORR_API const char *orr_hla_object_class_name(OrrHla *hla, OrrHlaHandle object_class);
ORR_API const char *orr_hla_attribute_name(OrrHla *hla, OrrHlaHandle object_class,
                                           OrrHlaHandle attribute);
ORR_API const char *orr_hla_interaction_class_name(OrrHla *hla, OrrHlaHandle interaction_class);
ORR_API const char *orr_hla_parameter_name(OrrHla *hla, OrrHlaHandle interaction_class,
                                           OrrHlaHandle parameter);
ORR_API const char *orr_hla_object_name(OrrHla *hla, OrrHlaHandle object);
ORR_API const char *orr_hla_transportation_name(OrrHla *hla, OrrHlaHandle transportation);
ORR_API const char *orr_hla_dimension_name(OrrHla *hla, OrrHlaHandle dimension);
ORR_API const char *orr_hla_order_name(OrrHla *hla, OrrHlaOrder order);

ORR_API OrrHlaHandle orr_hla_known_class(OrrHla *hla, OrrHlaHandle object);
ORR_API bool orr_hla_update_rate(OrrHla *hla, const char *name, double *rate);
ORR_API bool orr_hla_attribute_update_rate(OrrHla *hla, OrrHlaHandle object, OrrHlaHandle attribute,
                                           double *rate);
ORR_API bool orr_hla_class_dimensions(OrrHla *hla, OrrHlaHandle object_class,
                                      OrrHlaSet *dimensions);
ORR_API bool orr_hla_interaction_dimensions(OrrHla *hla, OrrHlaHandle interaction_class,
                                            OrrHlaSet *dimensions);
ORR_API bool orr_hla_upper_bound(OrrHla *hla, OrrHlaHandle dimension, uint32_t *bound);

typedef enum OrrHlaNormalized {
    ORR_HLA_SERVICE_GROUP, /* `handle` is then the group, from 0 in the standard's order */
    ORR_HLA_FEDERATE,
    ORR_HLA_OBJECT_CLASS,
    ORR_HLA_INTERACTION_CLASS,
    ORR_HLA_OBJECT,
} OrrHlaNormalized;

ORR_API bool orr_hla_normalize(OrrHla *hla, OrrHlaNormalized kind, OrrHlaHandle handle,
                               uint32_t *value);

typedef enum OrrHlaSwitch {
    ORR_HLA_OBJECT_CLASS_RELEVANCE_ADVISORY,
    ORR_HLA_ATTRIBUTE_RELEVANCE_ADVISORY,
    ORR_HLA_ATTRIBUTE_SCOPE_ADVISORY,
    ORR_HLA_INTERACTION_RELEVANCE_ADVISORY,
    ORR_HLA_CONVEY_REGION_DESIGNATOR_SETS,
    ORR_HLA_SERVICE_REPORTING,
    ORR_HLA_EXCEPTION_REPORTING,
    ORR_HLA_SEND_SERVICE_REPORTS_TO_FILE,
    ORR_HLA_AUTO_PROVIDE, /* this and those after it can only be read */
    ORR_HLA_DELAY_SUBSCRIPTION_EVALUATION,
    ORR_HLA_ADVISORIES_USE_KNOWN_CLASS,
    ORR_HLA_ALLOW_RELAXED_DDM,
    ORR_HLA_NON_REGULATED_GRANT,
} OrrHlaSwitch;

ORR_API bool orr_hla_switch(OrrHla *hla, OrrHlaSwitch which, bool *enabled);
ORR_API bool orr_hla_set_switch(OrrHla *hla, OrrHlaSwitch which, bool enabled);
ORR_API bool orr_hla_automatic_resign(OrrHla *hla, OrrHlaResignAction *action);
ORR_API bool orr_hla_set_automatic_resign(OrrHla *hla, OrrHlaResignAction action);

/* Looking at a federation from outside */

typedef struct OrrHlaMember {
    const char *name;
    const char *type;
    const char *host;
    bool regulating;
    bool constrained;
    bool advancing; /* it waits for a grant */
    /* Others wait, and of the regulating federates that do not, it could send the earliest. */
    bool holds_time_back;
    OrrHlaTime time;
    OrrHlaTime lookahead; /* NAN where the RTI gives none, like the next */
    OrrHlaTime galt;
    size_t waiting; /* messages that wait for its grants */
} OrrHlaMember;

/* Joins the federation for a moment, on a connection that has joined none, and reads its other
 * members from the management object model, in the order of their names. */
ORR_API bool orr_hla_survey(OrrHla *hla, const char *federation, const OrrHlaMember **members,
                            size_t *count);

/* Handles and times inside values, such as those of the management object model. */

/* The RTI's own bytes for a handle, of which an HLAhandle is the counted array; and the reverse. */
ORR_API OrrBytes orr_hla_handle_bytes(OrrHla *hla, OrrHlaHandle handle);
ORR_API OrrHlaHandle orr_hla_handle_of(OrrHla *hla, OrrBytes bytes);

/* Reads an HLAlogicalTime or HLAtimeInterval; false if it is empty or malformed. */
ORR_API bool orr_hla_decode_time(const OrrHla *hla, OrrBytes value, OrrHlaTime *time);

#endif
