/* The RTI's answers to the requests of the management object model. */
#include "hla/rti/mom.h"

#include <stdio.h>

void mom_put_value(Rti *rti, uint32_t member, WireBuffer *value) {
    size_t entry = wire_open(&rti->report, 1);
    handle_put(&rti->report, 1, member);
    wire_put_bytes(&rti->report, 2, buffer_end(rti, value));
    wire_close(&rti->report, entry);
    buffer_begin(value);
}

Report report_begin(Execution *execution, const char *name, uint32_t about) {
    char class[128];
    snprintf(class, sizeof class, "HLAmanager.%s.HLAreport.HLAreport%s",
             about ? "HLAfederate" : "HLAfederation", name);
    Report report = {execution, fom_find_class(&execution->fom->interactions, class), about,
                     HLA_GROUP_COUNT, buffer_begin(&execution->rti->argument)};
    buffer_begin(&execution->rti->report);
    if (about) report_handle(&report, "HLAfederate", about);
    return report;
}

void report_add(Report *report, const char *parameter) {
    const FomTree *tree = &report->execution->fom->interactions;
    mom_put_value(report->execution->rti, fom_find_member(tree, report->class, parameter),
                  report->value);
}

void report_number(Report *report, const char *parameter, uint64_t number) {
    encoding_put_number(report->value, number);
    report_add(report, parameter);
}

void report_handle(Report *report, const char *parameter, uint32_t handle) {
    encoding_put_handle(report->value, handle);
    report_add(report, parameter);
}

void report_text(Report *report, const char *parameter, Span text) {
    encoding_put_text(report->value, text);
    report_add(report, parameter);
}

/* A report about a federate is sent in the region of that federate, and of the service's group. */
void report_send(const Report *report, unsigned editions) {
    Execution *execution = report->execution;
    const FomTable *table = &execution->fom->dimensions;
    uint32_t dimensions[] = {fom_find_entry(table, "HLAfederate"),
                             fom_find_entry(table, "HLAserviceGroup")};
    Range ranges[] = {{report->about, report->about + 1}, {report->group, report->group + 1}};
    RtiRegion region = {.count = report->group < HLA_GROUP_COUNT ? 2 : 1,
                        .dimensions = dimensions,
                        .ranges = ranges};
    send_own_interaction(execution, report->class,
                         buffer_end(execution->rti, &execution->rti->report),
                         report->about ? &region : NULL, editions);
}

void mom_report_lost(const Federate *federate, const char *reason) {
    Report report = report_begin(federate->execution, "FederateLost", federate->handle);
    report_text(&report, "HLAfederateName", blob_span(federate->name));
    encoding_put_time(report.value, federate->clock.time);
    report_add(&report, "HLAtimeStamp");
    report_text(&report, "HLAfaultDescription", span_of_text(reason));
    report_send(&report, FOR_BOTH);
}

/* Declarations. One report goes out for each class and sort; with none, one that says so. */

typedef struct Listing {
    const char *name;
    bool directed;
    bool subscriptions;
} Listing;

/* 0 for what is not declared. Subscriptions differ by level or reach. */
static unsigned sort_of(const Listing *listing, const Declaration *declaration, size_t place) {
    if (listing->directed) {
        const Directed *directed = &declaration->directed.items[place];
        return listing->subscriptions ? directed->subscription : directed->published;
    }
    const Declared *declared = &declaration->slots.items[place];
    return listing->subscriptions ? declared->anywhere.level : declared->publication != UNPUBLISHED;
}

/* Encodes the list of what has that sort, and returns whether there is any. */
static bool list_sort(WireBuffer *value, const Federate *federate, const Listing *listing,
                      uint32_t class, unsigned sort, Interest *fastest) {
    const Declaration *declaration = declaration_of(federate, OBJECTS, class);
    size_t count = listing->directed ? declaration->directed.count : declaration->slots.count;
    bool any = false;
    encoding_begin_list(value);
    for (size_t place = 0; place < count; place++) {
        if (sort_of(listing, declaration, place) != sort) continue;
        any = true;
        encoding_add_element(value);
        encoding_put_handle(value, listing->directed
                                       ? declaration->directed.items[place].interaction
                                       : attributes_of(federate->execution, class).items[place]);
        if (!listing->directed)
            *fastest = interest_joined(federate->execution, *fastest,
                                       declaration->slots.items[place].anywhere);
    }
    return any;
}

static void report_class(const Federate *federate, const Listing *listing, uint32_t class,
                         unsigned sort, size_t total) {
    Report report = report_begin(federate->execution, listing->name, federate->handle);
    Interest fastest = {0};
    if (!list_sort(report.value, federate, listing, class, sort, &fastest)) return;
    report_add(&report, listing->directed ? "HLAinteractionClassList" : "HLAattributeList");
    report_number(&report, "HLAnumberOfClasses", total);
    report_handle(&report, "HLAobjectClass", class);
    if (listing->subscriptions && listing->directed)
        report_number(&report, "HLAuniversal", sort == UNIVERSAL);
    if (listing->subscriptions && !listing->directed) {
        const FomEntry *rate = fom_entry(&federate->execution->fom->update_rates, fastest.rate);
        report_number(&report, "HLAactive", sort == ACTIVE);
        report_text(&report, "HLAmaxUpdateRate", span_of_text(rate ? rate->name : "HLAdefault"));
    }
    report_send(&report, listing->directed ? FOR_HLA_4 : FOR_BOTH);
}

static void report_classes(const Federate *federate, Listing listing) {
    size_t classes = federate->declarations[OBJECTS].count;
    size_t total = 0;
    for (uint32_t class = 1; class <= classes; class ++) {
        for (unsigned sort = 1; sort <= 2; sort++)
            total += list_sort(&federate->execution->rti->argument, federate, &listing, class, sort,
                               &(Interest){0});
    }
    for (uint32_t class = 1; class <= classes; class ++) {
        for (unsigned sort = 1; sort <= 2; sort++)
            report_class(federate, &listing, class, sort, total);
    }
    if (total) return;
    Report report = report_begin(federate->execution, listing.name, federate->handle);
    report_number(&report, "HLAnumberOfClasses", 0);
    if (listing.directed) report_number(&report, "HLAinteractionClassList", 0);
    report_send(&report, listing.directed ? FOR_HLA_4 : FOR_BOTH);
}

static void report_declarations(const Federate *federate, bool subscriptions) {
    Report report = report_begin(
        federate->execution, subscriptions ? "InteractionSubscription" : "InteractionPublication",
        federate->handle);
    encoding_begin_list(report.value);
    for (uint32_t class = 1; class <= federate->declarations[INTERACTIONS].count; class ++) {
        const Declared *declared = declared_at(declaration_of(federate, INTERACTIONS, class), 0);
        if (!(subscriptions ? declared->anywhere.level : declared->publication)) continue;
        encoding_add_element(report.value);
        encoding_put_handle(report.value, class);
        if (subscriptions) encoding_put_number(report.value, declared->anywhere.level == ACTIVE);
    }
    report_add(&report, "HLAinteractionClassList");
    report_send(&report, FOR_BOTH);
    report_classes(federate,
                   (Listing){subscriptions ? "ObjectClassSubscription" : "ObjectClassPublication",
                             false, subscriptions});
    report_classes(federate, (Listing){subscriptions ? "DirectedInteractionSubscription"
                                                     : "DirectedInteractionPublication",
                                       true, subscriptions});
}

/* Counts */

typedef struct Counting {
    const char *name;
    const char *parameter;
    Kind kind;
    Tally tally; /* 0 for the objects that can be deleted */
} Counting;

static const Counting countings[] = {
    {"ObjectInstancesThatCanBeDeleted", "HLAobjectInstanceCounts", OBJECTS},
    {"ObjectInstancesUpdated", "HLAobjectInstanceCounts", OBJECTS, OBJECTS_UPDATED},
    {"ObjectInstancesReflected", "HLAobjectInstanceCounts", OBJECTS, OBJECTS_REFLECTED},
    {"UpdatesSent", "HLAupdateCounts", OBJECTS, UPDATES_SENT},
    {"ReflectionsReceived", "HLAreflectCounts", OBJECTS, REFLECTIONS_RECEIVED},
    {"InteractionsSent", "HLAinteractionCounts", INTERACTIONS, INTERACTIONS_SENT},
    {"InteractionsReceived", "HLAinteractionCounts", INTERACTIONS, INTERACTIONS_RECEIVED},
    {"DirectedInteractionsSent", "HLAinteractionCounts", INTERACTIONS, DIRECTED_SENT},
    {"DirectedInteractionsReceived", "HLAinteractionCounts", INTERACTIONS, DIRECTED_RECEIVED},
};

static void report_counts(const Federate *federate, const Counting *counting,
                          uint32_t transportation, unsigned editions) {
    Execution *execution = federate->execution;
    Report report = report_begin(execution, counting->name, federate->handle);
    encoding_begin_list(report.value);
    for (uint32_t class = 1; class <= tree_of(execution, counting->kind)->classes.count; class ++) {
        uint64_t count = counting->tally
                             ? mom_total(federate, counting->tally, class, transportation)
                             : mom_deletable(federate, class);
        if (!count) continue;
        encoding_add_element(report.value);
        encoding_put_handle(report.value, class);
        encoding_put_number(report.value, count);
    }
    report_add(&report, counting->parameter);
    if (editions == FOR_HLA_4) report_handle(&report, "HLAtransportation", transportation);
    if (editions == FOR_EVOLVED)
        report_text(
            &report, "HLAtransportation",
            span_of_text(execution->fom->transportations.entries.items[transportation - 1].name));
    report_send(&report, editions);
}

static void answer_counts(const Federate *federate, const Counting *counting) {
    if (!counting->tally || counting->tally >= OBJECTS_UPDATED) {
        report_counts(federate, counting, 0, FOR_BOTH);
        return;
    }
    for (uint32_t each = 1; each <= federate->execution->fom->transportations.entries.count;
         each++) {
        report_counts(federate, counting, each, FOR_HLA_4);
        report_counts(federate, counting, each, FOR_EVOLVED);
    }
}

static void answer_about_object(Order *order) {
    Federate *federate = order->call.federate;
    Value handle;
    if (!order_need(order, "HLAobjectInstance", HLA_TYPE_OBJECT, &handle)) return;
    const Object *object = lookup_find(&federate->execution->objects, handle.number);
    const Viewer *viewer = object ? viewer_knowing(object, federate) : NULL;
    Report report =
        report_begin(federate->execution, "ObjectInstanceInformation", federate->handle);
    report_handle(&report, "HLAobjectInstance", (uint32_t)handle.number);
    encoding_begin_list(report.value);
    for (size_t slot = 0; viewer && slot < object->slots.count; slot++) {
        if (object->slots.items[slot].owner != federate) continue;
        encoding_add_element(report.value);
        encoding_put_handle(report.value,
                            attributes_of(federate->execution, object->class).items[slot]);
    }
    report_add(&report, "HLAownedInstanceAttributeList");
    if (viewer) {
        report_handle(&report, "HLAregisteredClass", object->class);
        report_handle(&report, "HLAknownClass", viewer->class);
    }
    report_send(&report, FOR_BOTH);
}

static void answer_module(Order *order, const Federate *federate) {
    Value place;
    if (!order_need(order, "HLAFOMmoduleIndicator", HLA_TYPE_UINT32, &place)) return;
    const FomSource *source = mom_module(order->call.execution, federate, place.number);
    if (!source) {
        order->bad_parameter = true;
        call_refuse(&order->call, HLA_RTI_INTERNAL_ERROR,
                    "there is no such module; they count from 0");
        return;
    }
    Report report =
        report_begin(order->call.execution, "FOMmoduleData", federate ? federate->handle : 0);
    report_number(&report, "HLAFOMmoduleIndicator", place.number);
    report_text(&report, "HLAFOMmoduleData", (Span){(const uint8_t *)source->text, source->size});
    report_send(&report, FOR_BOTH);
}

void mom_answer(Order *order, const char *name) {
    const Federate *federate = order->call.federate;
    if (strcmp(name, "Publications") == 0) report_declarations(federate, false);
    if (strcmp(name, "Subscriptions") == 0) report_declarations(federate, true);
    if (strcmp(name, "ObjectInstanceInformation") == 0) answer_about_object(order);
    if (strcmp(name, "FOMmoduleData") == 0) answer_module(order, federate);
    for (size_t i = 0; i < COUNT_OF(countings); i++) {
        if (strcmp(name, countings[i].name) == 0) answer_counts(federate, &countings[i]);
    }
}

/* The federation */

static void report_point(Execution *execution, Span label) {
    enum { MOVING = 2, WAITING = 3 };
    const SyncPoint *point = synchronization_find(execution, label);
    Report report = report_begin(execution, "SynchronizationPointStatus", 0);
    report_text(&report, "HLAsyncPointName", label);
    encoding_begin_list(report.value);
    for (size_t i = 0; point && i < point->participants.count; i++) {
        encoding_add_element(report.value);
        encoding_put_handle(report.value, point->participants.items[i].federate);
        encoding_put_number(report.value, point->participants.items[i].achieved ? WAITING : MOVING);
    }
    report_add(&report, "HLAsyncPointFederates");
    report_send(&report, FOR_BOTH);
}

/* The request of 2010 names no point, and so asks about all. */
static void answer_point_status(Order *order) {
    Execution *execution = order->call.execution;
    Value label;
    if (!order_find(order, "HLAsyncPointName", &label.bytes)) {
        EACH(point, &execution->points) report_point(execution, blob_span(point->label));
    } else if (order_need(order, "HLAsyncPointName", HLA_TYPE_STRING, &label)) {
        report_point(execution, label.bytes);
    }
}

static void answer_points(Execution *execution) {
    Report report = report_begin(execution, "SynchronizationPoints", 0);
    encoding_put_number(report.value, execution->points.count);
    EACH(point, &execution->points) encoding_put_text(report.value, blob_span(point->label));
    report_add(&report, "HLAsyncPoints");
    report_send(&report, FOR_BOTH);
}

static void answer_mim(Execution *execution) {
    Report report = report_begin(execution, "MIMdata", 0);
    if (execution->own_mim) {
        const FomSource *source = execution->fom->sources.items;
        encoding_put_text(report.value, (Span){(const uint8_t *)source->text, source->size});
    } else {
        Fom *standard = fom_create(&(OrrError){0});
        mom_put_model(report.value, standard);
        if (standard) fom_free(standard);
    }
    report_add(&report, "HLAMIMdata");
    report_send(&report, FOR_BOTH);
}

void mom_answer_for_federation(Order *order, const char *name) {
    if (strcmp(name, "SynchronizationPoints") == 0) answer_points(order->call.execution);
    if (strcmp(name, "SynchronizationPointStatus") == 0) answer_point_status(order);
    if (strcmp(name, "FOMmoduleData") == 0) answer_module(order, NULL);
    if (strcmp(name, "MIMdata") == 0) answer_mim(order->call.execution);
}
