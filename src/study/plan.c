/* Checks all cases of a study before any of them runs. */
#include "study/plan.h"

#include "base/fail.h"
#include "kernel/model.h"
#include "study/requirement.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

static bool has_metrics_of(const OrrModel *model, const Case *other) {
    if (orr_model_metric_count(model) != other->metric_count) return false;
    for (size_t i = 0; i < other->metric_count; i++) {
        const OrrMetricInfo *metric = orr_model_metric(model, i);
        if (strcmp(metric->name, other->metrics[i].name) != 0) return false;
        if (strcmp(metric->unit, other->metrics[i].unit) != 0) return false;
    }
    return true;
}

/* Variants mostly have the same metrics, and then share one list. */
static bool plan_metrics(OrrStudy *study, Case *plan, const OrrModel *model, OrrError *error) {
    plan->metric_count = orr_model_metric_count(model);
    if (plan->metric_count > study->most_metrics) study->most_metrics = plan->metric_count;
    if (plan != study->cases && has_metrics_of(model, plan - 1)) {
        plan->metrics = plan[-1].metrics;
        return true;
    }
    Region *region = &study->region;
    OrrMetricInfo *metrics = region_allocate(region, (plan->metric_count + 1) * sizeof *metrics);
    if (!metrics) return fail_memory(error);
    plan->metrics = metrics;
    for (size_t i = 0; i < plan->metric_count; i++) {
        metrics[i] = *orr_model_metric(model, i);
        if (plan->model) continue;
        metrics[i].name = region_format(region, "%s", metrics[i].name);
        metrics[i].unit = region_format(region, "%s", metrics[i].unit);
        metrics[i].help = region_format(region, "%s", metrics[i].help ? metrics[i].help : "");
        if (!metrics[i].name || !metrics[i].unit || !metrics[i].help) return fail_memory(error);
    }
    return true;
}

static bool plan_requirements(OrrStudy *study, Case *plan, const OrrModel *model, OrrError *error) {
    size_t count = study->requirements.count;
    if (count == 0) return true;
    OrrRequirement *requirements = region_allocate(&study->region, count * sizeof *requirements);
    if (!requirements) return fail_memory(error);
    plan->requirements = requirements;
    for (size_t i = 0; i < count; i++) {
        if (!requirement_read(study->requirements.items[i], model, &requirements[i], error)) {
            return false;
        }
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
    size_t *signals = region_allocate(&study->region, study->signals.count * sizeof *signals);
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
    return plan_metrics(study, plan, model, error) &&
           plan_requirements(study, plan, model, error) && plan_signals(study, plan, model, error);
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

static bool name_variant_in(OrrError *error, const OrrVariant *variant) {
    for (size_t i = 0; i < variant->count; i++) {
        size_t used = strlen(error->message);
        snprintf(error->message + used, sizeof error->message - used, "%s%s=%s%s",
                 i == 0 ? " (in the variant " : ", ", variant->names[i], variant->texts[i],
                 i + 1 == variant->count ? ")" : "");
    }
    return false;
}

/* Only the base case's model is kept: a sweep may have more variants than memory holds. */
static bool plan_scenario_cases(OrrStudy *study, OrrError *error) {
    const OrrVariant *base = orr_scenario_base(study->scenario);
    study->built_base = orr_scenario_build(study->scenario, base, error);
    if (!study->built_base) return false;
    study->cases[0] = (Case){.variant = *base, .model = study->built_base};
    if (!plan_case(study, &study->cases[0], study->built_base, error)) return false;
    for (size_t i = 1; i < study->case_count; i++) {
        const OrrVariant *variant = orr_scenario_variant(study->scenario, i - 1);
        study->cases[i].variant = *variant;
        OrrModel *model = orr_scenario_build(study->scenario, variant, error);
        if (!model) return false;
        bool planned = plan_case(study, &study->cases[i], model, error);
        orr_model_destroy(model);
        if (!planned) return name_variant_in(error, variant);
    }
    return true;
}

OrrStudy *orr_study_from_scenario(const OrrScenario *scenario, OrrError *error) {
    OrrStudySpec spec = {.name = orr_scenario_name(scenario),
                         .case_count = 1 + orr_scenario_variant_count(scenario),
                         .requirements = orr_scenario_requirements(scenario),
                         .signals = orr_scenario_signals(scenario)};
    OrrStudy *study = allocate_study(&spec, error);
    if (!study) return NULL;
    study->scenario = scenario;
    if (plan_scenario_cases(study, error)) return study;
    orr_study_destroy(study);
    return NULL;
}

void orr_study_destroy(OrrStudy *study) {
    if (!study) return;
    orr_model_destroy(study->built_base);
    region_free(&study->region);
    free(study->cases);
    free(study);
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
