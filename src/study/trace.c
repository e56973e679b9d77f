/* The history of one part or order, from a run that is repeated with all its detail. */
#include "base/fail.h"
#include "base/phrase.h"
#include "base/suggest.h"
#include "study/plan.h"
#include "study/rows.h"

typedef struct Tracer {
    OrrTrace trace; /* first, so that orr_trace_destroy finds the rest */
    Store store;
    OrrStudyOptions options;
    const char *name;
    ARRAY(OrrTraceStep) steps;
    Store seen; /* the first few names, for a suggestion */
    Map names;
} Tracer;

enum { MOST_SUGGESTED = 20000 };

/* A part's name may be given without its entity. */
static bool is_named(const char *text, const char *name) {
    const char *dot = strchr(text, '.');
    return *text && (strcmp(text, name) == 0 || (dot && strcmp(dot + 1, name) == 0));
}

static void note_name(Tracer *tracer, const char *name) {
    if (!*name || tracer->steps.count > 0 || tracer->names.count >= MOST_SUGGESTED) return;
    bool added = false;
    MapEntry *entry = store_entry(&tracer->seen, &tracer->names, name, &added);
    if (entry && added) entry->index = tracer->names.count;
}

static void on_effect(void *user, const OrrEffect *effect) {
    Tracer *tracer = user;
    OrrHistoryRow row;
    if (effect->kind != ORR_EFFECT_ROW ||
        !row_unpack((Row){effect->source, effect->channel, effect->data, effect->size},
                    &orr_history_table, &row)) {
        return;
    }
    if (!is_named(row.part, tracer->name) &&
        (!*row.order || strcmp(row.order, tracer->name) != 0)) {
        note_name(tracer, row.order);
        note_name(tracer, row.part);
        return;
    }
    Store *store = &tracer->store;
    OrrTraceStep step = {effect->time,
                         {store_text(store, row.part), store_text(store, row.order),
                          store_text(store, row.product),
                          store_text(store, *row.station ? row.station : effect->source),
                          store_text(store, row.event)}};
    (void)STORE_PUSH(store, &tracer->steps, step);
}

static void on_thread(void *user, const OrrContext *sim) {
    const Tracer *tracer = user;
    if (tracer->options.on_thread) tracer->options.on_thread(tracer->options.user, sim);
}

/* The names are offered in the order in which they appeared. */
static bool refuse_name(Tracer *tracer, OrrError *error) {
    if (tracer->names.count == 0) {
        return FAIL_INPUT(error, (OrrPlace){0},
                          "this run has no history of parts or orders; trace a scenario in which "
                          "parts flow");
    }
    const char **names = store_allocate(&tracer->seen, tracer->names.count, sizeof *names);
    if (tracer->seen.failed) return fail_memory(error);
    for (size_t i = 0; i < tracer->names.capacity; i++) {
        const MapEntry *entry = &tracer->names.entries[i];
        if (entry->key) names[entry->index - 1] = entry->key;
    }
    Suggestion suggestion = {.wanted = tracer->name};
    for (size_t i = 0; i < tracer->names.count; i++) suggestion_offer(&suggestion, names[i]);
    return FAIL_INPUT(error, (OrrPlace){0}, "there is no part or order %s in this run; %s",
                      phrase_quote(tracer->name).text, suggestion_text(&suggestion));
}

static const Case *find_case(const OrrStudy *study, const char *wanted, OrrError *error) {
    if (!wanted) return study->cases;
    char *end = NULL;
    unsigned long number = strtoul(wanted, &end, 10);
    Suggestion suggestion = {.wanted = wanted};
    for (size_t i = 0; i < study->case_count; i++) {
        OrrText name = orr_variant_text(&study->cases[i].variant);
        if (strcmp(name.text, wanted) == 0) return &study->cases[i];
        suggestion_offer(&suggestion, name.text);
    }
    if (end != wanted && !*end && number < study->case_count) return &study->cases[number];
    orr_error_set(error, ORR_ERROR_INPUT, (OrrPlace){0}, "there is no variant %s; %s",
                  phrase_quote(wanted).text, suggestion_text(&suggestion));
    return NULL;
}

static bool replay(Tracer *tracer, const Case *plan, const OrrModel *model, uint32_t replication,
                   OrrError *error) {
    OrrRunOptions options = {.seed = plan->variant.seed,
                             .replication = replication,
                             .sync = ORR_SYNC_SEQUENTIAL,
                             .memory = tracer->options.memory,
                             .detail = true,
                             .user = tracer,
                             .on_effect = on_effect,
                             .on_thread = on_thread};
    OrrResult *result = orr_run(model, &options, error);
    if (!result) return false;
    tracer->trace.epoch = plan->epoch;
    tracer->trace.error = result->error;
    orr_result_destroy(result);
    STORE_LIST(&tracer->store, &tracer->trace.steps, &tracer->steps);
    if (tracer->store.failed) return fail_memory(error);
    return tracer->steps.count > 0 || tracer->trace.error.kind || refuse_name(tracer, error);
}

OrrTrace *orr_study_trace(const OrrStudy *study, const OrrTraceSpec *spec,
                          const OrrStudyOptions *options, OrrError *error) {
    const Case *plan = find_case(study, spec->variant, error);
    if (!plan) return NULL;
    OrrModel *built = plan->model ? NULL : study_build(study, plan, error);
    if (!plan->model && !built) return NULL;
    Tracer *tracer = calloc(1, sizeof *tracer);
    bool traced = tracer || fail_memory(error);
    if (tracer) {
        tracer->name = spec->name;
        if (options) tracer->options = *options;
        traced = replay(tracer, plan, built ? built : plan->model, spec->replication, error);
    }
    orr_model_destroy(built);
    if (traced) return &tracer->trace;
    orr_trace_destroy((OrrTrace *)tracer);
    return NULL;
}

void orr_trace_destroy(OrrTrace *trace) {
    Tracer *tracer = (Tracer *)trace;
    if (!tracer) return;
    region_free(&tracer->store.region);
    region_free(&tracer->seen.region);
    map_free(&tracer->names);
    free(tracer->steps.items);
    free(tracer);
}
