/* The summary that people read: the answer, what a planner asks next, and what ran. */
#include "results/answer.h"
#include "results/overview.h"
#include "results/profile.h"
#include "results/roster.h"
#include "results/words.h"

#include <inttypes.h>
#include <math.h>

enum { SHOWN_METRICS = 40, SHOWN_REQUIREMENTS = 20, SHOWN_VARIANTS = 20, SHOWN_ERRORS = 10 };
enum { FEW_METRICS = 20, COMPARED_METRICS = 2, RANGE_DIGITS = 4 };

static const Tone verdict_tones[] = {TONE_GOOD, TONE_DOUBT, TONE_BAD};

/* Three cells: the mean, its interval and their unit. */
static void add_estimate(Page *page, const OrrEstimate *estimate, DisplayUnit unit,
                         double tolerance) {
    if (isnan(estimate->mean)) {
        page_cell(page, TONE_FAINT, "none");
        page_cell(page, TONE_PLAIN, "%s", "");
        page_cell(page, TONE_PLAIN, "%s", "");
        return;
    }
    double mean = estimate->mean / unit.scale;
    double half_width = estimate->half_width / unit.scale;
    int digits = digits_for(mean, half_width);
    int needed = digits_for(mean, tolerance / unit.scale);
    if (tolerance > 0 && needed > digits) digits = needed;
    page_cell(page, TONE_PLAIN, "%s", number_text(mean, digits).text);
    page_cell(page, TONE_FAINT, "%s%s", half_width > 0 ? "± " : "",
              half_width > 0 ? number_text(half_width, 2).text : "");
    page_cell(page, TONE_PLAIN, "%s", unit.name);
}

static OrrText describe_plan(const OrrStudyResult *study) {
    const OrrCaseResult *base = &study->cases[0];
    OrrText text = {""};
    if (study->case_count > 1) {
        text_extend(&text, "base case and %s, ",
                    counted_text(study->case_count - 1, "variant").text);
    }
    text_extend(&text, "%s%s, seed %" PRIu64,
                base->variant->auto_replications ? "until decided or " : "",
                counted_text(base->variant->replications, "replication").text, base->variant->seed);
    if (base->warmup > 0) {
        text_extend(&text, ", warm-up %s", orr_quantity_text(base->warmup, "s").text);
    }
    if (base->account.epoch.dated) {
        text_extend(&text, ", from %s", date_text(&base->account.epoch, 0).text);
    }
    return text;
}

static OrrText describe_events(const OrrStudyResult *study) {
    OrrText text = orr_count_text(study->events);
    text_extend(&text, " in %s", orr_quantity_text(study->seconds, "s").text);
    double millions = (double)study->events / study->seconds * 1e-6;
    if (study->seconds >= 0.01 && millions >= 0.1) {
        text_extend(&text, " (%s million a second)", number_text(millions, 3).text);
    }
    if (study->cases[0].variant->auto_replications) {
        text_extend(&text, ", in %s", counted_text(study->runs, "run").text);
    }
    if (study->rolled_back) {
        text_extend(&text, ", %s rolled back", orr_count_text(study->rolled_back).text);
    }
    return text;
}

static OrrText describe_engine(const OrrStudyResult *study) {
    OrrText text = {""};
    text_extend(&text, "%s, %s%s", orr_sync_name(study->sync),
                study->pooled && study->workers > 1 ? "replications spread over " : "",
                counted_text((uint64_t)study->workers, "worker").text);
    if (study->ranks > 1 && study->workers > 1) text_extend(&text, " in %d ranks", study->ranks);
    return text;
}

static void write_run(Page *page, const OrrStudyResult *study) {
    const OrrCaseResult *base = &study->cases[0];
    page_section(page, "Run", study, NULL);
    page_cell(page, TONE_FAINT, "study");
    page_cell(page, TONE_PLAIN, "%s", describe_plan(study).text);
    page_cell(page, TONE_FAINT, "ended");
    page_cell(page, base->error ? TONE_BAD : TONE_PLAIN, "%s, at %s", orr_ending_name(base->ending),
              instant_text(&base->account.epoch, base->time).text);
    page_cell(page, TONE_FAINT, "events");
    page_cell(page, TONE_PLAIN, "%s", describe_events(study).text);
    page_cell(page, TONE_FAINT, "engine");
    page_cell(page, TONE_PLAIN, "%s", describe_engine(study).text);
    page_cell(page, TONE_FAINT, "digest");
    page_cell(page, TONE_PLAIN, "%s", digest_text(study->digest).text);
    page_table(page, "ll");
}

static bool is_quiet(const OrrEstimate *estimate) {
    return estimate->count == 0 || (estimate->min == 0 && estimate->max == 0);
}

static void add_metric(Page *page, const OrrCaseResult *result, size_t metric) {
    const OrrEstimate *estimate = &result->estimates[metric];
    DisplayUnit unit = unit_of(result, metric);
    bool range = estimate->min < estimate->max;
    page_cell(page, TONE_PLAIN, "%s", result->metrics[metric].name);
    add_estimate(page, estimate, unit, 0);
    page_cell(page, TONE_FAINT, "%s",
              range ? number_text(estimate->min / unit.scale, RANGE_DIGITS).text : "");
    page_cell(page, TONE_FAINT, "%s",
              range ? number_text(estimate->max / unit.scale, RANGE_DIGITS).text : "");
}

/* Where the figures say what matters, a list that would have to be cut is left out. */
static void write_metrics(Page *page, const OrrStudyResult *study, const OrrCaseResult *result,
                          const bool *told) {
    bool spread = false;
    size_t count = 0;
    size_t quiet = 0;
    for (size_t i = 0; i < result->metric_count; i++) {
        if (told[i]) continue;
        count++;
        spread = spread || result->estimates[i].min < result->estimates[i].max;
        quiet += is_quiet(&result->estimates[i]);
    }
    if (count == 0) return;
    if (count <= FEW_METRICS) quiet = 0;
    const char *const with_spread[] = {"metric", "mean", "± 95%", "", "min", "max", NULL};
    const char *const without[] = {"metric", "value", "", "", "", "", NULL};
    size_t shown =
        shown_of(count - quiet, count < result->metric_count ? FEW_METRICS : SHOWN_METRICS);
    bool summed_up = result->account.outline.figures.count > 0 || count < result->metric_count;
    if (shown < count - quiet && summed_up) {
        fputc('\n', page->stream);
        page_paragraph(page, TONE_FAINT, "The results and --json have all %s.",
                       counted_text(result->metric_count, "metric").text);
        return;
    }
    page_section(page, count < result->metric_count ? "Other metrics" : "Metrics", study, result);
    if (shown > 0) page_headings(page, spread ? with_spread : without);
    for (size_t i = 0, written = 0; written < shown; i++) {
        if (told[i] || (quiet && is_quiet(&result->estimates[i]))) continue;
        add_metric(page, result, i);
        written++;
    }
    page_table(page, "lrLLrr");
    page_rest(page, count - quiet - shown, "more metric");
    if (quiet == 0) return;
    page_paragraph(page, TONE_FAINT, "  and %s at 0 or without a value",
                   counted_text(quiet, "metric").text);
}

static const char *doubt_about(const OrrCaseResult *result, const OrrEstimate *estimate) {
    if (!orr_case_is_complete(result)) return "the study did not finish";
    if (isnan(estimate->mean)) return "nothing was observed";
    return estimate->count == 1 ? "needs more than one replication" : "needs more replications";
}

/* Of a long list, the worst come first. */
static void write_requirements(Page *page, const OrrCaseResult *result) {
    size_t count = result->requirement_count;
    size_t shown = shown_of(count, SHOWN_REQUIREMENTS);
    size_t written = 0;
    for (size_t step = 0; written < shown; step++) {
        size_t i = step % count;
        OrrVerdict verdict = result->verdicts[i];
        if (shown < count && verdict != ORR_FAILS - step / count) continue;
        const OrrRequirement *requirement = &result->requirements[i];
        OrrEstimate estimate = orr_requirement_estimate(result, i);
        page_cell(page, verdict_tones[verdict], "%s", orr_verdict_name(verdict));
        page_cell(page, TONE_PLAIN, "%s", requirement->text);
        Phrase name;
        add_estimate(page, &estimate, unit_of_requirement(result, requirement, &name),
                     requirement->tolerance);
        page_cell(page, TONE_FAINT, "%s",
                  verdict == ORR_UNDECIDED ? doubt_about(result, &estimate) : "");
        written++;
    }
    page_table(page, "llrLLl");
    page_rest(page, count - shown, "more requirement");
}

/* The same metric in another case, or SIZE_MAX. */
static size_t counterpart(const OrrCaseResult *base, size_t metric, const OrrCaseResult *other) {
    if (other->metrics == base->metrics) return metric;
    for (size_t i = 0; i < other->metric_count; i++) {
        if (strcmp(other->metrics[i].name, base->metrics[metric].name) != 0) continue;
        return strcmp(other->metrics[i].unit, base->metrics[metric].unit) == 0 ? i : SIZE_MAX;
    }
    return SIZE_MAX;
}

/* How much the shown variants move a metric, relative to its size. */
static double sensitivity(const OrrStudyResult *study, size_t shown, size_t metric) {
    double low = INFINITY;
    double high = -INFINITY;
    for (size_t i = 0; i < shown; i++) {
        if (study->cases[i].metrics != study->cases[0].metrics) continue;
        low = fmin(low, study->cases[i].estimates[metric].mean);
        high = fmax(high, study->cases[i].estimates[metric].mean);
    }
    return high > low ? (high - low) / (fabs(high) + fabs(low)) : 0;
}

static bool is_among(const size_t *chosen, size_t count, size_t metric) {
    for (size_t i = 0; i < count; i++) {
        if (chosen[i] == metric) return true;
    }
    return false;
}

/* Those that the requirements name or, without any, those that the variants change most. */
static size_t choose_metrics(const OrrStudyResult *study, size_t shown, size_t *chosen) {
    const OrrCaseResult *base = &study->cases[0];
    size_t count = 0;
    for (size_t i = 0; i < base->requirement_count && count < COMPARED_METRICS; i++) {
        size_t metric = base->requirements[i].metric;
        if (!is_among(chosen, count, metric)) chosen[count++] = metric;
    }
    for (; base->requirement_count == 0 && count < COMPARED_METRICS; count++) {
        double most = 0;
        for (size_t metric = 0; metric < base->metric_count; metric++) {
            double change = sensitivity(study, shown, metric);
            if (!(change > most) || is_among(chosen, count, metric)) continue;
            most = change;
            chosen[count] = metric;
        }
        if (most == 0) break;
    }
    return count;
}

/* A column reads best in one unit: that of its first value other than 0. */
static DisplayUnit column_unit(const OrrStudyResult *study, size_t shown, size_t metric) {
    const OrrCaseResult *base = &study->cases[0];
    for (const OrrCaseResult *result = base; result < base + shown; result++) {
        size_t same = counterpart(base, metric, result);
        if (same != SIZE_MAX && isnormal(result->estimates[same].mean))
            return unit_of(result, same);
    }
    return unit_of(base, metric);
}

static void add_standing(Page *page, const OrrCaseResult *result) {
    if (!orr_case_is_complete(result)) {
        page_cell(page, result->error ? TONE_BAD : TONE_DOUBT, "%s",
                  orr_ending_name(result->ending));
        return;
    }
    page_cell(page, verdict_tones[result->verdict], "%s",
              result->requirement_count ? orr_verdict_name(result->verdict) : "");
}

typedef struct Comparison {
    size_t count;
    size_t metrics[COMPARED_METRICS]; /* of the base case */
    DisplayUnit units[COMPARED_METRICS];
    DisplayUnit objective_unit;
} Comparison;

/* Two cells: the mean, and its paired difference from the base case. */
static void add_change(Page *page, const OrrEstimate *estimate, const OrrEstimate *difference,
                       DisplayUnit unit) {
    bool paired = difference && difference->count > 0;
    page_cell(page, TONE_PLAIN, "%s",
              estimate && estimate->count > 0 ? estimate_text(*estimate, unit).text : "");
    unit.name = "";
    bool decided = paired && fabs(difference->mean) > difference->half_width;
    page_cell(page, decided ? TONE_PLAIN : TONE_FAINT, "%s%s",
              paired && difference->mean > 0 ? "+" : "",
              paired ? estimate_text(*difference, unit).text : "");
}

static void add_variant(Page *page, const OrrStudyResult *study, const OrrCaseResult *result,
                        const Comparison *comparison) {
    bool best = result == study->recommended;
    page_cell(page, TONE_GOOD, "%s", best ? "*" : "");
    page_cell(page, best ? TONE_STRONG : TONE_PLAIN, "%s", orr_variant_text(result->variant).text);
    add_standing(page, result);
    add_change(page, study->objective ? &result->objective : NULL, &result->objective_difference,
               comparison->objective_unit);
    for (size_t i = 0; i < comparison->count; i++) {
        size_t metric = counterpart(study->cases, comparison->metrics[i], result);
        add_change(page, metric == SIZE_MAX ? NULL : &result->estimates[metric],
                   metric == SIZE_MAX ? NULL : difference_of(result, metric), comparison->units[i]);
    }
}

static void write_variants(Page *page, const OrrStudyResult *study) {
    const OrrCaseResult *base = &study->cases[0];
    size_t shown = 1 + shown_of(study->case_count - 1, SHOWN_VARIANTS);
    Comparison comparison = {.objective_unit = {"", 1}};
    comparison.count = choose_metrics(study, shown, comparison.metrics);
    if (study->objective && base->objective.count > 0) {
        comparison.objective_unit = unit_for_display(base->objective.mean, study->objective_unit);
    }
    page_section(page, "Variants, with their paired differences from the base case", study, NULL);
    page_headings(page,
                  (const char *[]){"", "", "", study->objective ? study->objective : "", "", NULL});
    for (size_t i = 0; i < comparison.count; i++) {
        comparison.units[i] = column_unit(study, shown, comparison.metrics[i]);
        page_headings(page, (const char *[]){base->metrics[comparison.metrics[i]].name, "", NULL});
    }
    for (size_t i = 0; i < shown; i++) add_variant(page, study, base + i, &comparison);
    if (study->recommended && study->recommended >= base + shown) {
        add_variant(page, study, study->recommended, &comparison);
        shown++;
    }
    char columns[MOST_COLUMNS + 1];
    snprintf(columns, sizeof columns, "lLlrl%.*s", (int)(2 * comparison.count), "rlrl");
    page_table(page, columns);
    page_rest(page, study->case_count - shown, "more variant");
}

static void write_answer(Page *page, const OrrStudyResult *study) {
    Answer answer = answer_of(study);
    page_paragraph(page, TONE_STRONG, "%s", study->name);
    bool plain = !answer.judged && answer.verdict == ORR_HOLDS;
    Tone tone = plain ? TONE_PLAIN : verdict_tones[answer.verdict];
    if (answer.headline.text[0]) page_cell(page, tone, "%s", answer.headline.text);
    for (size_t i = 0; i < answer.note_count; i++) {
        page_cell(page, TONE_PLAIN, "%s", answer.notes[i].text);
    }
    OrrText gist = roster_gist(study);
    if (gist.text[0]) page_cell(page, TONE_PLAIN, "%s", gist.text);
    page_table(page, "l");
}

static void write_limits(Page *page, const OrrStudyResult *study) {
    if (study->series_cut) {
        fputc('\n', page->stream);
        page_paragraph(page, TONE_DOUBT,
                       "The series stop early, at the limit of %s samples a study. Use a longer "
                       "`every` to cover the whole run.",
                       orr_count_text(ORR_MAX_SAMPLES).text);
    }
    bool cut = false;
    for (size_t i = 0; i < study->case_count; i++) cut = cut || study->cases[i].account.cut;
    if (!cut) return;
    fputc('\n', page->stream);
    page_paragraph(page, TONE_DOUBT,
                   "There are more orders, moves or findings than a study keeps, so the later ones "
                   "are left out. The metrics count them all.");
}

bool orr_write_summary(FILE *stream, const OrrStudyResult *study, bool colour, OrrError *error) {
    Page page = {.stream = stream, .markup = colour ? ORR_COLOURED_TEXT : ORR_PLAIN_TEXT};
    const OrrCaseResult *base = &study->cases[0];
    write_answer(&page, study);
    overview_write_causes(&page, study);
    if (study->case_count > 1) write_variants(&page, study);
    if (base->requirement_count > 0) {
        page_section(&page, "Requirements", study, base);
        write_requirements(&page, base);
    }
    overview_write_figures(&page, study);
    bool *told = region_allocate(&page.region, base->metric_count * sizeof *told);
    if (!told) page.out_of_memory = true;
    if (told) {
        overview_write_rosters(&page, study, told);
        write_metrics(&page, study, base, told);
    }
    overview_write_answers(&page, study);
    write_run(&page, study);
    if (study->profiled) {
        fputc('\n', stream);
        profile_explain(&page, study);
    }
    write_limits(&page, study);
    return page_end(&page, error);
}

void orr_write_model_errors(FILE *stream, const OrrStudyResult *study) {
    size_t errors = 0;
    for (size_t i = 0; i < study->case_count; i++) {
        const OrrCaseResult *result = &study->cases[i];
        if (!result->error || ++errors > SHOWN_ERRORS) continue;
        fputs(error_text(result->error).text, stream);
        if (study->case_count > 1) {
            fprintf(stream, " (%s, replication %u)", orr_variant_text(result->variant).text,
                    result->completed);
        } else if (result->variant->replications > 1) {
            fprintf(stream, " (replication %u)", result->completed);
        }
        fputc('\n', stream);
    }
    if (errors <= SHOWN_ERRORS) return;
    fprintf(stream, "and errors in %s\n", counted_text(errors - SHOWN_ERRORS, "more variant").text);
}
