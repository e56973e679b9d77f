/* The observer's way into a federation, and its subscriptions as the model grows. */
#include "link/recorder/watch.h"

#include "base/clock.h"
#include "base/fail.h"
#include "base/phrase.h"
#include "base/suggest.h"
#include "hla/fom/builder.h"

#include <orrery/federation.h>

#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { ANSWER_SECONDS = 30 };

static const struct timespec retry_interval = {.tv_nsec = 5000000};

static bool read_model(Observer *observer, OrrBytes value, OrrError *error) {
    size_t size = 2 * value.size + 1;
    char *text = malloc(size);
    if (!text) return fail_memory(error);
    free(observer->fom_text);
    observer->fom_text = text;
    orr_decode_text(value, text, size);
    Fom *module = fom_read("the federation's FOM", text, strlen(text), error);
    bool merged = module && fom_merge_partly(observer->fom, &module, 1, error);
    fom_free(module);
    if (!merged) return false;
    orr_encoder_free(observer->encoder);
    observer->encoder = orr_encoder_create(observer->fom, error);
    observer->is_behind = true;
    return observer->encoder;
}

bool watch_description(Observer *observer, const OrrHlaCallback *callback, bool *grown,
                       OrrError *error) {
    if (callback->kind == ORR_HLA_DISCOVER &&
        callback->object_class == observer->description_class) {
        observer->description = callback->object;
        return orr_hla_request_update(observer->hla, callback->object,
                                      ORR_HLA_SET(observer->fom_attribute), ORR_HLA_NO_TAG) ||
               visitor_fail(observer->hla, error);
    }
    if (callback->kind != ORR_HLA_REFLECT || callback->object != observer->description) return true;
    OrrBytes value = orr_hla_value(callback->values, observer->fom_attribute);
    *grown = value.data;
    return !value.data || read_model(observer, value, error);
}

static bool is_watched(const FomTree *tree, uint32_t class) {
    return class != FOM_ROOT && !fom_is_a(tree, class, fom_find_class(tree, "HLAmanager"));
}

static bool subscribe_directed(Observer *observer, uint32_t class) {
    FomHandles directed = fom_class(&observer->fom->objects, class)->directed;
    for (uint32_t i = 0; i < directed.count; i++) {
        if (!is_watched(&observer->fom->interactions, directed.items[i])) continue;
        OrrHlaHandle interaction = observer->interactions.classes.items[directed.items[i]];
        if (!orr_hla_subscribe_directed(observer->hla, observer->objects.classes.items[class],
                                        ORR_HLA_SET(interaction), true))
            return false;
    }
    return true;
}

/* Subclasses come first, or what is sent meanwhile would be taken for one of a class above. */
static bool subscribe_tree(Observer *observer, const FomTree *tree, Handbook *book,
                           OrrError *error) {
    OrrHla *hla = observer->hla;
    for (uint32_t class = (uint32_t)tree->classes.count; class > FOM_ROOT; class --) {
        OrrHlaSet members;
        if (!is_watched(tree, class)) continue;
        if (!handbook_learn(book, hla, observer->fom, tree, class, &members, error)) return false;
        OrrHlaHandle handle = book->classes.items[class];
        bool done = book == &observer->objects ? orr_hla_subscribe(hla, handle, members, NULL) &&
                                                     subscribe_directed(observer, class)
                                               : orr_hla_subscribe_interaction(hla, handle, NULL);
        if (!done) return visitor_fail(hla, error);
    }
    return true;
}

/* Asks the owners of the objects that are there already for their values. A request for a class
 * reaches its subclasses' objects too, so each asks only for the attributes that it declares. */
static bool ask_for_values(Observer *observer, uint32_t class) {
    const FomTree *tree = &observer->fom->objects;
    Handbook *book = &observer->objects;
    FomHandles members = fom_class(tree, class)->members;
    size_t count = 0;
    for (uint32_t slot = 0; slot < members.count; slot++) {
        uint32_t owner = fom_member(tree, members.items[slot])->owner;
        bool is_top = fom_class(tree, class)->parent == FOM_ROOT;
        if (owner == class || (is_top && slot))
            book->set.items[count++] = book->members.items[members.items[slot]];
    }
    return !count ||
           orr_hla_request_class_update(observer->hla, book->classes.items[class],
                                        (OrrHlaSet){book->set.items, count}, ORR_HLA_NO_TAG);
}

bool watch_subscribe(Observer *observer, OrrError *error) {
    const Fom *fom = observer->fom;
    if (!subscribe_tree(observer, &fom->interactions, &observer->interactions, error) ||
        !subscribe_tree(observer, &fom->objects, &observer->objects, error))
        return false;
    uint32_t known = (uint32_t)observer->subscribed_classes;
    for (uint32_t class = known + 1; class <= fom->objects.classes.count; class ++) {
        if (!is_watched(&fom->objects, class)) continue;
        uint32_t parent = fom_class(&fom->objects, class)->parent;
        if (parent <= known && !ARRAY_PUSH(&observer->extended, parent)) return fail_memory(error);
        if (!ask_for_values(observer, class)) return visitor_fail(observer->hla, error);
    }
    observer->subscribed_classes = fom->objects.classes.count;
    observer->is_behind = false;
    return true;
}

static bool await_callback(Observer *observer, double deadline, OrrHlaCallback *callback,
                           const char *awaited, OrrError *error) {
    double left = deadline - wall_seconds();
    if (!orr_hla_next(observer->hla, left > 0 ? left : 0, callback))
        return visitor_fail(observer->hla, error);
    return callback->kind != ORR_HLA_NOTHING ||
           orr_error_set(error, ORR_ERROR_SYSTEM, (OrrPlace){0}, "the RTI does not give %s",
                         awaited);
}

static bool choose(Observer *observer, const char *wanted, bool *absent, OrrError *error) {
    OrrHlaCallback report = {0};
    if (!orr_hla_list_federations(observer->hla)) return visitor_fail(observer->hla, error);
    for (double deadline = wall_seconds() + ANSWER_SECONDS;
         report.kind != ORR_HLA_REPORT_FEDERATIONS;) {
        if (!await_callback(observer, deadline, &report, "its federations", error)) return false;
    }
    Suggestion suggestion = {.wanted = wanted ? wanted : ""};
    size_t count = 0;
    for (size_t i = 0; i < report.row_count; i++)
        count += !strstr(report.rows[i].name, ORR_SIDE_FEDERATION);
    for (size_t i = 0; i < report.row_count; i++) {
        const char *name = report.rows[i].name;
        if (strstr(name, ORR_SIDE_FEDERATION)) continue;
        suggestion_offer(&suggestion, name);
        if (wanted ? strcmp(name, wanted) != 0 : count > 1) continue;
        observer->federation = region_format(&observer->region, "%s", name);
        return observer->federation || fail_memory(error);
    }
    *absent = wanted || !count;
    if (wanted)
        return FAIL_INPUT(error, (OrrPlace){0}, "there is no federation %s; %s",
                          phrase_quote(wanted).text, suggestion_text(&suggestion));
    if (*absent) return FAIL_INPUT(error, (OrrPlace){0}, "the RTI has no federation");
    return FAIL_INPUT(error, (OrrPlace){0}, "the RTI has several federations; name one of %s",
                      suggestion.list);
}

typedef ARRAY(const char *) Labels;

/* Points are held meanwhile, so that a federation which starts with one loses nothing. */
static bool fetch_model(Observer *observer, Labels *points, OrrError *error) {
    OrrHla *hla = observer->hla;
    OrrHlaHandle class = orr_hla_object_class(hla, "HLAobjectRoot.HLAmanager.HLAfederation");
    observer->description_class = class;
    observer->fom_attribute = class ? orr_hla_attribute(hla, class, "HLAcurrentFDD") : 0;
    if (!observer->fom_attribute ||
        !orr_hla_subscribe(hla, class, ORR_HLA_SET(observer->fom_attribute), NULL))
        return visitor_fail(hla, error);
    double deadline = wall_seconds() + ANSWER_SECONDS;
    for (bool grown = false; !grown;) {
        OrrHlaCallback callback;
        if (!await_callback(observer, deadline, &callback, "the federation's FOM", error) ||
            !watch_description(observer, &callback, &grown, error))
            return false;
        if (callback.kind != ORR_HLA_POINT_ANNOUNCED) {
            visitor_oblige(hla, &callback);
            continue;
        }
        const char *label = region_format(&observer->region, "%s", callback.text);
        if (!label || !ARRAY_PUSH(points, label)) return fail_memory(error);
    }
    return true;
}

static bool join(Observer *observer, const ObserverOptions *options, bool *absent,
                 OrrError *error) {
    OrrHla *hla = observer->hla;
    *absent = false;
    if (!choose(observer, options->federation, absent, error)) return false;
    const char *type = options->is_viewer ? VIEWER_TYPE : OBSERVER_TYPE;
    OrrHlaHandle self = orr_hla_join(hla, &(OrrHlaJoin){observer->federation, .type = type});
    *absent = !self && strcmp(orr_hla_exception(hla), "FederationExecutionDoesNotExist") == 0;
    observer->roster = (Roster){hla, self, &observer->region};
    return self || visitor_fail(hla, error);
}

static bool create(Observer *observer, const ObserverOptions *options) {
    OrrHla *hla = observer->hla;
    if (!options->modules.count) return true;
    OrrHlaFederation federation = {options->federation, options->modules,
                                   .integer_time = options->integer_time};
    observer->is_creator = orr_hla_create(hla, &federation);
    return observer->is_creator ||
           strcmp(orr_hla_exception(hla), "FederationExecutionAlreadyExists") == 0;
}

bool watch_begin(Observer *observer, const ObserverOptions *options, bool *absent,
                 OrrError *error) {
    OrrHla *hla = observer->hla;
    observer->fom = fom_create(error);
    if (!observer->fom) return false;
    if (!create(observer, options)) return visitor_fail(hla, error);
    while (!join(observer, options, absent, error)) {
        if (!*absent || !options->waits || !options->waits(options->user, error)) return false;
        nanosleep(&retry_interval, NULL);
    }
    Labels points = {0};
    bool ready = fetch_model(observer, &points, error) && members_begin(observer, error) &&
                 watch_subscribe(observer, error);
    for (size_t i = 0; ready && i < points.count; i++)
        orr_hla_achieve_point(hla, points.items[i], true);
    free(points.items);
    return ready;
}
