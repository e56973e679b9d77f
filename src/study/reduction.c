#include "study/reduction.h"

#include "base/hash.h"
#include "study/ranking.h"
#include "study/requirement.h"

bool reduction_start(Reduction *reduction, const OrrStudy *study, Store *kept) {
    reduction->study = study;
    reduction->kept = kept;
    reduction->samples = calloc(study->most_metrics + 1, sizeof(Sample));
    reduction->differences = calloc(study->most_metrics + 1, sizeof(Sample));
    return reduction->samples && reduction->differences;
}

static void close_account(Reduction *reduction) {
    OrrCaseResult *result = reduction->result;
    ledger_close(&reduction->ledger, result->replications, &result->account);
    timeline_close(&reduction->timeline, &result->account);
    result->account.picture = picture_close(&reduction->picture);
    STORE_LIST(reduction->kept, &result->account.answers, &reduction->answers);
    reduction->answers.count = 0;
    reduction->result = NULL;
}

void reduction_end(Reduction *reduction) {
    if (reduction->result) close_account(reduction);
    free(reduction->answers.items);
    free(reduction->samples);
    free(reduction->differences);
    free(reduction->base_values.items);
    free(reduction->objectives.items);
}

void reduction_open(Reduction *reduction, const Case *plan, OrrCaseResult *result) {
    const OrrStudy *study = reduction->study;
    *result = (OrrCaseResult){.variant = &plan->variant,
                              .warmup = (double)plan->warmup / plan->ticks_per_second,
                              .metric_count = plan->metric_count,
                              .metrics = plan->metrics,
                              .requirement_count = study->requirements.count,
                              .requirements = plan->requirements,
                              .account = {plan->epoch, plan->outline, plan->diagram}};
    if (!reduction->base) reduction->base = result;
    reduction->plan = plan;
    reduction->result = result;
    reduction->objective = (Sample){0};
    reduction->ledger = (Ledger){reduction->kept, plan->ticks_per_second,
                                 plan->variant.replications, study_order_share(study)};
    reduction->timeline = (Timeline){reduction->kept, plan};
    reduction->picture = (Picture){reduction->kept, plan, study->case_count};
}

void reduction_add_answer(Reduction *reduction, const char *component, double time,
                          const OrrAnswerRow *row) {
    if (reduction->answers.count == ORR_MAX_ANSWERS) {
        reduction->result->account.omitted_answers++;
        return;
    }
    Store *kept = reduction->kept;
    OrrAnswerRow copy = {store_text(kept, row->query), store_text(kept, row->name), row->value,
                         store_text(kept, row->unit), store_text(kept, row->text)};
    (void)STORE_PUSH(kept, &reduction->answers,
                     (OrrCaseAnswer){time, store_text(kept, component), copy});
}

static void keep_base_values(Reduction *reduction, const OrrResult *run) {
    for (size_t i = 0; i < run->metric_count; i++) {
        if (!STORE_PUSH(reduction->kept, &reduction->base_values, run->metrics[i])) return;
    }
}

static void pair_with_base(Reduction *reduction, const OrrResult *run) {
    uint32_t partner = partner_in(reduction->base, reduction->result->completed);
    if (partner == NO_PARTNER) return;
    const size_t *counterparts = reduction->plan->counterparts;
    size_t first = partner * reduction->base->metric_count;
    for (size_t i = 0; i < run->metric_count; i++) {
        size_t same = counterparts ? counterparts[i] : i;
        if (same == ORR_NO_METRIC) continue;
        sample_add_difference(&reduction->differences[i], run->metrics[i],
                              reduction->base_values.items[first + same]);
    }
}

static void add_values(Reduction *reduction, const OrrResult *run, double objective) {
    OrrCaseResult *result = reduction->result;
    for (size_t i = 0; i < run->metric_count; i++) {
        sample_add(&reduction->samples[i], run->metrics[i]);
    }
    sample_add(&reduction->objective, objective);
    result->digest =
        result->replications++ == 0 ? run->digest : hash_pair(result->digest, run->digest);
    result->random = result->random || run->random;
    if (reduction->study->case_count == 1) return;
    (void)STORE_PUSH(reduction->kept, &reduction->objectives, objective);
    if (!orr_case_is_complete(result)) return;
    (result == reduction->base ? keep_base_values : pair_with_base)(reduction, run);
}

static bool is_settled(const Reduction *reduction) {
    const OrrCaseResult *result = reduction->result;
    if (!result->random) return true;
    if (result->completed < ORR_LEAST_AUTO_REPLICATIONS) return false;
    for (size_t i = 0; i < result->requirement_count; i++) {
        const Sample *sample = &reduction->samples[result->requirements[i].metric];
        if (!requirement_is_settled(&result->requirements[i], sample_mean(sample),
                                    sample_anytime_half_width(sample))) {
            return false;
        }
    }
    return true;
}

bool reduction_add(Reduction *reduction, const OrrResult *run, double objective) {
    OrrCaseResult *result = reduction->result;
    result->ending = run->ending;
    result->time = (double)run->time / reduction->plan->ticks_per_second;
    bool complete = orr_case_is_complete(result);
    bool counts = complete || result->completed == 0;
    if (counts) add_values(reduction, run, objective);
    ledger_end_replication(&reduction->ledger, counts);
    timeline_end(&reduction->timeline, result->time);
    if (result->completed == 0) reduction->picture.end = result->time;
    if (run->ending == ORR_ENDED_BY_ERROR) {
        result->error = store_copy(reduction->kept, &run->error, 1, sizeof run->error);
    }
    if (!complete || ++result->completed == result->variant->replications) return false;
    return !result->variant->auto_replications || !is_settled(reduction);
}

/* It also clears the samples. */
static const OrrEstimate *estimate_all(Reduction *reduction, Sample *samples) {
    size_t count = reduction->plan->metric_count;
    OrrEstimate *estimates = store_allocate(reduction->kept, count, sizeof *estimates);
    for (size_t i = 0; estimates && i < count; i++) {
        estimates[i] = sample_estimate(&samples[i], &reduction->table);
        samples[i] = (Sample){0};
    }
    return estimates;
}

static const double *anytime_margins(Reduction *reduction) {
    const OrrCaseResult *result = reduction->result;
    double *margins = store_allocate(reduction->kept, result->requirement_count, sizeof *margins);
    for (size_t i = 0; margins && i < result->requirement_count; i++) {
        margins[i] = sample_anytime_half_width(&reduction->samples[result->requirements[i].metric]);
    }
    return margins;
}

static void judge(Store *kept, OrrCaseResult *result) {
    OrrVerdict *verdicts = store_allocate(kept, result->requirement_count, sizeof *verdicts);
    result->verdicts = verdicts;
    for (size_t i = 0; verdicts && i < result->requirement_count; i++) {
        OrrEstimate evidence = orr_requirement_estimate(result, i);
        verdicts[i] = orr_case_is_complete(result)
                          ? requirement_judge(&result->requirements[i], evidence.mean,
                                              result->random ? evidence.half_width : 0)
                          : ORR_UNDECIDED;
        if (verdicts[i] > result->verdict) result->verdict = verdicts[i];
    }
}

OrrEstimate orr_requirement_estimate(const OrrCaseResult *result, size_t requirement) {
    OrrEstimate estimate = result->estimates[result->requirements[requirement].metric];
    if (result->margins) estimate.half_width = result->margins[requirement];
    return estimate;
}

void reduction_close(Reduction *reduction) {
    OrrCaseResult *result = reduction->result;
    if (result->variant->auto_replications) result->margins = anytime_margins(reduction);
    result->estimates = estimate_all(reduction, reduction->samples);
    if (result != reduction->base) {
        result->differences = estimate_all(reduction, reduction->differences);
    }
    result->objective = sample_estimate(&reduction->objective, &reduction->table);
    close_account(reduction);
    if (reduction->kept->failed) return;
    judge(reduction->kept, result);
    rank_bottlenecks(reduction->kept, result);
}
