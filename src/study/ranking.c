#include "study/ranking.h"

#include <math.h>

static OrrBottleneck weigh(const OrrCaseResult *result, const OrrMachineShares *machine) {
    OrrBottleneck weight = {machine, 0, NAN};
    if (result->account.outline.ranks_bottlenecks) {
        size_t metric = machine->metrics[ORR_SHARE_BOTTLENECK];
        if (metric == ORR_NO_METRIC) return weight;
        return (OrrBottleneck){machine, result->estimates[metric].mean,
                               result->estimates[metric].half_width};
    }
    static const OrrShare active[] = {ORR_SHARE_BUSY, ORR_SHARE_SETUP, ORR_SHARE_DOWN};
    for (size_t i = 0; i < COUNT_OF(active); i++) {
        size_t metric = machine->metrics[active[i]];
        if (metric != ORR_NO_METRIC) weight.share += result->estimates[metric].mean;
    }
    return weight;
}

static int by_share(const void *a, const void *b) {
    const OrrBottleneck *first = a;
    const OrrBottleneck *second = b;
    int order = larger_first(first->share, second->share);
    return order ? order : (first->machine > second->machine) - (first->machine < second->machine);
}

void rank_bottlenecks(Store *kept, OrrCaseResult *result) {
    const OrrOutline *outline = &result->account.outline;
    ARRAY(OrrBottleneck) ranked = {0};
    for (size_t i = 0; i < outline->machines.count; i++) {
        OrrBottleneck weight = weigh(result, &outline->machines.items[i]);
        if (weight.share > 0) (void)STORE_PUSH(kept, &ranked, weight);
    }
    SORT(&ranked, by_share);
    STORE_LIST(kept, &result->account.bottlenecks, &ranked);
    free(ranked.items);
}

static OrrEstimate excess_over(const OrrCaseResult *result, const double *values,
                               const OrrCaseResult *other, const double *others,
                               StudentTable *table) {
    Sample pairs = {0};
    for (uint32_t i = 0; i < result->replications || i < other->replications; i++) {
        uint32_t own = partner_in(result, i);
        uint32_t theirs = partner_in(other, i);
        if (own == NO_PARTNER || theirs == NO_PARTNER) break;
        sample_add_difference(&pairs, values[own], others[theirs]);
    }
    return sample_estimate(&pairs, table);
}

/* Whether the case may yet turn out to meet the requirements for less than the recommended one. */
static bool is_rival(const OrrCaseResult *result, const OrrCaseResult *best, OrrEstimate excess) {
    if (result == best || result->error || result->verdict == ORR_FAILS) return false;
    if (!orr_case_is_complete(result)) return true;
    return !(excess.mean >= (result->random || best->random ? excess.half_width : 0));
}

void rank_cases(OrrStudyResult *study, OrrCaseResult *cases, const double *objectives,
                StudentTable *table) {
    OrrCaseResult *end = cases + study->case_count;
    const OrrCaseResult *best = NULL;
    const double *best_values = NULL;
    const double *values = objectives;
    for (OrrCaseResult *result = cases; result < end; values += result++->replications) {
        if (result > cases) {
            result->objective_difference = excess_over(result, values, cases, objectives, table);
        }
        if (!orr_case_is_complete(result) || result->verdict != ORR_HOLDS) continue;
        if (!(result->objective.mean < (best ? best->objective.mean : INFINITY))) continue;
        best = result;
        best_values = values;
    }
    if (!best) return;
    study->recommended = best;
    study->decided = true;
    values = objectives;
    for (OrrCaseResult *result = cases; result < end; values += result++->replications) {
        result->rival =
            is_rival(result, best, excess_over(result, values, best, best_values, table));
        if (result->rival) study->decided = false;
    }
}
