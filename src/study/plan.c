/* Checks all cases of a study before any of them runs. */
#include "study/plan.h"

#include "base/fail.h"
#include "base/hash.h"
#include "base/phrase.h"
#include "kernel/model.h"
#include "scenario/build.h"
#include "study/objective.h"
#include "study/requirement.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { KEPT_MODEL_BYTES = 64 << 20, MANY_CASES = 100 };

static bool has_metrics_of(const OrrModel *model, const Case *other) {
    if (orr_model_metric_count(model) != other->metric_count) return false;
    for (size_t i = 0; i < other->metric_count; i++) {
        const OrrMetricInfo *metric = orr_model_metric(model, i);
        if (strcmp(metric->name, other->metrics[i].name) != 0) return false;
        if (strcmp(metric->unit, other->metrics[i].unit) != 0) return false;
    }
    return true;
}

static void plan_counterparts(OrrStudy *study, Case *plan) {
    const Case *base = study->cases;
    Map *known = &study->base_metrics;
    for (size_t i = known->count; i < base->metric_count; i++) {
        MapEntry *entry = map_insert(known, base->metrics[i].name, &(bool){false});
        if (entry) entry->index = i;
        if (!entry) study->store.failed = true;
    }
    size_t *counterparts = store_allocate(&study->store, plan->metric_count, sizeof *counterparts);
    plan->counterparts = counterparts;
    for (size_t i = 0; counterparts && i < plan->metric_count; i++) {
        const MapEntry *entry = map_find(known, plan->metrics[i].name);
        bool same = entry && strcmp(base->metrics[entry->index].unit, plan->metrics[i].unit) == 0;
        counterparts[i] = same ? entry->index : ORR_NO_METRIC;
    }
}

static const OrrMetricInfo *copy_metrics(Store *store, const OrrModel *model) {
    OrrMetricInfo *metrics = store_allocate(store, model->metric_count, sizeof *metrics);
    for (size_t i = 0; metrics && i < model->metric_count; i++) {
        const OrrMetricInfo *info = &model->metric_infos[i];
        metrics[i] = (OrrMetricInfo){store_text(store, info->name), store_text(store, info->unit),
                                     store_text(store, info->help)};
    }
    return metrics;
}

/* Variants mostly have the same metrics, and then share one list and all that rests on it. */
static void plan_metrics(OrrStudy *study, Case *plan, const OrrModel *model) {
    plan->metric_count = orr_model_metric_count(model);
    if (plan->metric_count > study->most_metrics) study->most_metrics = plan->metric_count;
    if (plan != study->cases && has_metrics_of(model, plan - 1)) {
        plan->metrics = plan[-1].metrics;
        plan->counterparts = plan[-1].counterparts;
        plan->outline = plan[-1].outline;
        plan->costs = plan[-1].costs;
        return;
    }
    Store *store = &study->store;
    plan->metrics = plan->model ? model->metric_infos : copy_metrics(store, model);
    if (store->failed) return;
    outline_read(store, model, &plan->outline, &plan->costs);
    if (plan != study->cases) plan_counterparts(study, plan);
}

static void plan_drawings(OrrStudy *study, Case *plan, const OrrModel *model) {
    plan->diagram_hash = diagram_hash(model);
    bool same = plan != study->cases && plan->diagram_hash == plan[-1].diagram_hash;
    plan->diagram = same ? plan[-1].diagram : diagram_draw(&study->store, model);
    if (plan - study->cases >= ORR_MAX_DETAILED_CASES) return;
    plan->levels = outline_levels(&study->store, model);
    plan->shapes = outline_shapes(&study->store, model);
    plan->crowds = outline_crowds(&study->store, model);
}

static void plan_warning(OrrStudy *study, const Case *plan, const OrrWarning *warning) {
    if (study->warnings.count == ORR_MAX_WARNINGS) return;
    Store *store = &study->store;
    bool added = false;
    MapEntry *entry = store_entry(store, &study->warning_messages, warning->message, &added);
    if (!entry || !added) return;
    OrrPlace at = warning->place;
    const char *place = at.file && at.line
                            ? region_format(&store->region, "%s:%d:%d", at.file, at.line, at.column)
                            : "";
    if (!place) store->failed = true;
    (void)STORE_PUSH(store, &study->warnings,
                     (OrrStudyWarning){place, entry->key, (size_t)(plan - study->cases),
                                       store_text(store, orr_variant_text(&plan->variant).text)});
}

/* `busy <= 80` would hold whatever happened. */
static void warn_of_missing_percent(OrrStudy *study, const Case *plan, OrrLine line,
                                    const OrrRequirement *requirement) {
    if (requirement->bound < 2 || !orr_is_share(&plan->metrics[requirement->metric])) return;
    Phrase message = phrase_format("%s has a bound above 1 for a share; write a percentage with %%",
                                   phrase_quote(line.text).text);
    plan_warning(study, plan, &(OrrWarning){line.place, message.text});
}

static bool plan_objective(OrrStudy *study, const Case *plan, const OrrModel *model,
                           OrrError *error) {
    const char *unit = "";
    const char *formula = study->objective.text;
    if (formula && !objective_check(study->objective, model, &unit, error)) return false;
    if (study->objective_name || (!formula && plan->costs.count == 0)) return true;
    study->objective_name = formula ? formula : "total cost";
    study->objective_unit = store_text(&study->store, unit);
    return true;
}

static bool check_pairing(const OrrStudy *study, OrrError *error) {
    const Case *base = study->cases;
    double values =
        (double)base->metric_count * base->variant.replications + (double)study->job_count;
    if (study->case_count == 1 || values <= ORR_MAX_PAIRED_VALUES) return true;
    return FAIL_INPUT(error, (OrrPlace){0},
                      "pairing the variants would keep at least %.0f values, and the limit is %d; "
                      "use fewer replications or variants",
                      values, ORR_MAX_PAIRED_VALUES);
}

static bool plan_requirements(OrrStudy *study, Case *plan, const OrrModel *model, OrrError *error) {
    size_t count = study->requirements.count;
    if (count == 0) return true;
    OrrRequirement *requirements = store_allocate(&study->store, count, sizeof *requirements);
    if (!requirements) return fail_memory(error);
    plan->requirements = requirements;
    for (size_t i = 0; i < count; i++) {
        if (!requirement_read(study->requirements.items[i], model, &requirements[i], error)) {
            return false;
        }
        warn_of_missing_percent(study, plan, study->requirements.items[i], &requirements[i]);
    }
    return true;
}

static bool plan_grid(OrrStudy *study, Case *plan, OrrTime until, OrrError *error) {
    OrrPlace place = study->signals.items[0].place;
    double ticks = round(plan->variant.record_every * plan->ticks_per_second);
    if (!(ticks >= 1 && ticks < 0x1p63)) {
        return FAIL_INPUT(error, place,
                          "the signals cannot be recorded that often or that rarely; make `every` "
                          "at least one tick, and no longer than the clock can count");
    }
    plan->sample_every = (OrrTime)ticks;
    if (until == ORR_NEVER) {
        study->endless_jobs += plan->variant.replications;
        return true;
    }
    OrrTime steps = until / plan->sample_every;
    double samples = ((double)steps + 1) * (double)study->signals.count;
    samples = samples * plan->variant.replications + (double)study->known_samples;
    if (samples > ORR_MAX_SAMPLES) {
        return FAIL_INPUT(error, place,
                          "`record` would take at least %.0f samples, and the limit is %d; use a "
                          "longer `every`, fewer signals or fewer replications",
                          samples, ORR_MAX_SAMPLES);
    }
    study->known_samples = (uint64_t)samples;
    return true;
}

static bool plan_signals(OrrStudy *study, Case *plan, const OrrModel *model, OrrError *error) {
    if (study->signals.count == 0) return true;
    size_t *signals = store_allocate(&study->store, study->signals.count, sizeof *signals);
    if (!signals) return fail_memory(error);
    plan->signals = signals;
    for (size_t i = 0; i < study->signals.count; i++) {
        OrrLine line = study->signals.items[i];
        if (!orr_model_find_metric(model, line.text, line.place, &signals[i], error)) return false;
    }
    return plan_grid(study, plan, orr_model_until(model), error);
}

static bool plan_case(OrrStudy *study, Case *plan, const OrrModel *model, OrrError *error) {
    if (plan->variant.replications == 0) plan->variant.replications = 1;
    plan->first_job = study->job_count;
    study->job_count += plan->variant.replications;
    plan->ticks_per_second = orr_model_ticks_per_second(model);
    plan->warmup = orr_model_warmup(model);
    if (model->irreversible) study->irreversible = true;
    if (model_is_divisible(model)) study->divisible = true;
    plan->epoch = *orr_model_epoch(model);
    for (size_t i = 0; i < orr_model_file_count(model); i++) {
        study->files_hash = hash_pair(study->files_hash, orr_model_file(model, i)->hash);
    }
    plan_metrics(study, plan, model);
    plan_drawings(study, plan, model);
    for (size_t i = 0; i < orr_model_warning_count(model); i++) {
        plan_warning(study, plan, orr_model_warning(model, i));
    }
    if (study->store.failed) return fail_memory(error);
    return check_pairing(study, error) && plan_objective(study, plan, model, error) &&
           plan_requirements(study, plan, model, error) &&
           plan_signals(study, plan, model, error) && (!study->store.failed || fail_memory(error));
}

static OrrStudy *allocate_study(const OrrStudySpec *spec, OrrError *error) {
    OrrStudy *study = calloc(1, sizeof *study);
    if (study) study->cases = calloc(spec->case_count, sizeof *study->cases);
    if (!study || !study->cases) {
        free(study);
        fail_memory(error);
        return NULL;
    }
    study->name = spec->name ? spec->name : "study";
    study->case_count = spec->case_count;
    study->requirements = spec->requirements;
    study->signals = spec->signals;
    study->objective = spec->objective;
    return study;
}

static bool plan_given_cases(OrrStudy *study, const OrrCase *cases, OrrError *error) {
    for (size_t i = 0; i < study->case_count; i++) {
        if (!cases[i].model) {
            return FAIL_INPUT(error, (OrrPlace){0}, "case %zu has no model; give it one", i);
        }
        study->cases[i] = (Case){.variant = cases[i].variant, .model = cases[i].model};
        if (!plan_case(study, &study->cases[i], cases[i].model, error)) return false;
    }
    return true;
}

OrrStudy *orr_study_create(const OrrStudySpec *spec, OrrError *error) {
    if (spec->case_count == 0) {
        orr_error_set(error, ORR_ERROR_INPUT, (OrrPlace){0},
                      "the study has no cases; give it at least the base case");
        return NULL;
    }
    OrrStudy *study = allocate_study(spec, error);
    if (study && plan_given_cases(study, spec->cases, error)) return study;
    orr_study_destroy(study);
    return NULL;
}

OrrText orr_variant_text(const OrrVariant *variant) {
    if (variant->count == 0 && !variant->label) return (OrrText){"base case"};
    OrrText name;
    snprintf(name.text, sizeof name.text, "%s", variant->label ? variant->label : "");
    for (size_t i = variant->labelled; i < variant->count; i++) {
        size_t used = strlen(name.text);
        snprintf(name.text + used, sizeof name.text - used, "%s%s=%s", used ? ", " : "",
                 variant->names[i], variant->texts[i]);
    }
    return name;
}

static bool name_variant_in(OrrError *error, const OrrVariant *variant) {
    size_t used = strlen(error->message);
    snprintf(error->message + used, sizeof error->message - used, " (in the variant %s)",
             orr_variant_text(variant).text);
    return false;
}

OrrModel *study_build(const OrrStudy *study, const Case *plan, OrrError *error) {
    size_t variant = (size_t)(plan - study->cases) - 1;
    return orr_scenario_build(study->scenario, orr_scenario_variant(study->scenario, variant),
                              error);
}

/* The simulation manager, which has the metrics of all sites, judges and compares. */
static void keep_to_site(OrrStudy *study, const OrrModel *model) {
    OrrLines all = study->signals;
    OrrLine *lines = store_allocate(&study->store, all.count, sizeof *lines);
    study->signals = (OrrLines){0, lines};
    study->requirements = (OrrLines){0};
    study->objective = (OrrLine){0};
    for (size_t i = 0; lines && i < all.count; i++) {
        const char *name = all.items[i].text;
        const MapEntry *entity = map_find_part(&model->group_names, name, strcspn(name, "."));
        if (entity && !((const Group *)entity->pointer)->remote)
            lines[study->signals.count++] = all.items[i];
    }
}

/* A sweep may have more variants than memory holds, so the later ones are built again to run. */
static bool plan_scenario_cases(OrrStudy *study, OrrError *error) {
    size_t kept = 0;
    for (size_t i = 0; i < study->case_count; i++) {
        const OrrVariant *variant =
            i ? orr_scenario_variant(study->scenario, i - 1) : orr_scenario_base(study->scenario);
        bool keeps = kept + study->models.size < KEPT_MODEL_BYTES;
        if (keeps && !study->models.left && study->case_count - i >= MANY_CASES)
            region_add_bulk(&study->models);
        Region before = study->models;
        OrrModel *model = scenario_build_in(study->scenario, variant,
                                            keeps ? &study->models : &(Region){0}, error);
        if (!model) return false;
        if (i == 0 && model->is_site) keep_to_site(study, model);
        kept += model->region.size;
        study->cases[i] = (Case){.variant = *variant, .model = keeps ? model : NULL};
        study->cases[i].memory = before.next;
        study->cases[i].memory_size = study->models.left ? before.left - study->models.left : 0;
        bool planned = plan_case(study, &study->cases[i], model, error);
        if (!keeps) orr_model_destroy(model);
        if (!planned) return i > 0 && name_variant_in(error, variant);
    }
    return true;
}

/* A file and one that it includes may well state the same requirement. */
static void drop_repeated_requirements(OrrStudy *study) {
    OrrLines all = study->requirements;
    OrrLine *lines = store_allocate(&study->store, all.count, sizeof *lines);
    study->requirements = (OrrLines){0, lines};
    Map seen = {0};
    for (size_t i = 0; lines && i < all.count; i++) {
        bool added = false;
        store_entry(&study->store, &seen, all.items[i].text, &added);
        if (added) lines[study->requirements.count++] = all.items[i];
    }
    map_free(&seen);
}

OrrStudy *orr_study_from_scenario(const OrrScenario *scenario, OrrError *error) {
    OrrStudySpec spec = {.name = orr_scenario_name(scenario),
                         .case_count = 1 + orr_scenario_variant_count(scenario),
                         .requirements = orr_scenario_requirements(scenario),
                         .signals = orr_scenario_signals(scenario),
                         .objective = orr_scenario_objective(scenario)};
    OrrStudy *study = allocate_study(&spec, error);
    if (!study) return NULL;
    study->scenario = scenario;
    drop_repeated_requirements(study);
    for (size_t i = 0; i < orr_scenario_file_count(scenario); i++) {
        study->files_hash = hash_pair(study->files_hash, orr_scenario_file(scenario, i)->hash);
    }
    if (plan_scenario_cases(study, error)) return study;
    orr_study_destroy(study);
    return NULL;
}

void orr_study_destroy(OrrStudy *study) {
    if (!study) return;
    for (size_t i = 0; study->scenario && i < study->case_count; i++) {
        orr_model_destroy((OrrModel *)study->cases[i].model);
    }
    region_free(&study->models);
    region_free(&study->store.region);
    free(study->warnings.items);
    map_free(&study->warning_messages);
    map_free(&study->base_metrics);
    free(study->cases);
    free(study);
}

OrrStudyWarnings orr_study_warnings(const OrrStudy *study) {
    return (OrrStudyWarnings){study->warnings.count, study->warnings.items};
}

const Case *study_case_of(const OrrStudy *study, uint64_t job) {
    size_t low = 0;
    size_t high = study->case_count;
    while (high - low > 1) {
        size_t middle = low + (high - low) / 2;
        if (study->cases[middle].first_job <= job) {
            low = middle;
        } else {
            high = middle;
        }
    }
    return &study->cases[low];
}

uint64_t study_sample_share(const OrrStudy *study) {
    return (ORR_MAX_SAMPLES - study->known_samples) / study->endless_jobs / study->signals.count;
}

static size_t share_of(size_t total, size_t cases, size_t most) {
    return total / cases < most ? total / cases : most;
}

size_t study_detail_share(const OrrStudy *study) {
    size_t cases = share_of(study->case_count, 1, ORR_MAX_DETAILED_CASES);
    return share_of(ORR_MAX_STUDY_DETAIL_ROWS, cases, ORR_MAX_DETAIL_ROWS);
}

size_t study_order_share(const OrrStudy *study) {
    return share_of(ORR_MAX_STUDY_ORDERS, study->case_count, ORR_MAX_ORDERS);
}
