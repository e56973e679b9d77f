/* The summary that people read: what ran, the metrics, the variants and the verdicts. */
#include "base/units.h"
#include "results/profile.h"
#include "results/words.h"

#include <inttypes.h>
#include <math.h>

/* A list is cut only if that saves more than a few lines. */
enum { SHOWN_METRICS = 120, SHOWN_REQUIREMENTS = 40, SHOWN_VARIANTS = 40, SHOWN_ERRORS = 10 };
enum { FEW_METRICS = 20, COMPARED_METRICS = 3, USUAL_DIGITS = 4, MOST_DIGITS = 15 };

static const Tone verdict_tones[] = {TONE_GOOD, TONE_DOUBT, TONE_BAD};

static size_t shown_of(size_t count, size_t most) { return count > most + most / 4 ? most : count; }

static void write_rest(Page *page, size_t count, const char *noun) {
    if (count == 0) return;
    page_paragraph(page, TONE_FAINT, "  and %s, which the results and --json have",
                   counted_text(count, noun).text);
}

/* Enough digits of `value` to show the first two of `resolution`. */
static int digits_for(double value, double resolution) {
    if (!(resolution > 0) || value == 0 || !isfinite(value)) return USUAL_DIGITS;
    double digits = floor(log10(fabs(value))) - floor(log10(resolution)) + 2;
    return (int)fmin(fmax(digits, 2), MOST_DIGITS);
}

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

static DisplayUnit unit_of(const OrrCaseResult *result, size_t metric) {
    double mean = result->estimates[metric].mean;
    return unit_for_display(isfinite(mean) ? mean : 0, result->metrics[metric].unit);
}

static void add_headings(Page *page, const char *const *headings, size_t count) {
    for (size_t i = 0; i < count; i++) page_cell(page, TONE_FAINT, "%s", headings[i]);
}

static OrrText describe_plan(const OrrStudyResult *study) {
    const OrrCaseResult *base = &study->cases[0];
    OrrText text = {""};
    if (study->case_count > 1) {
        text_extend(&text, "base case and %s, ",
                    counted_text(study->case_count - 1, "variant").text);
    }
    text_extend(&text, "%s, seed %" PRIu64,
                counted_text(base->variant->replications, "replication").text, base->variant->seed);
    if (base->warmup > 0) {
        text_extend(&text, ", warm-up %s", orr_quantity_text(base->warmup, "s").text);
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

static void write_heading(Page *page, const OrrStudyResult *study) {
    const OrrCaseResult *base = &study->cases[0];
    page_paragraph(page, TONE_STRONG, "%s", study->name);
    page_cell(page, TONE_FAINT, "study");
    page_cell(page, TONE_PLAIN, "%s", describe_plan(study).text);
    page_cell(page, TONE_FAINT, "ended");
    page_cell(page, base->error ? TONE_BAD : TONE_PLAIN, "%s, at %s", orr_ending_name(base->ending),
              orr_quantity_text(base->time, "s").text);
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
              range ? number_text(estimate->min / unit.scale, USUAL_DIGITS).text : "");
    page_cell(page, TONE_FAINT, "%s",
              range ? number_text(estimate->max / unit.scale, USUAL_DIGITS).text : "");
}

static void write_metrics(Page *page, const OrrCaseResult *result) {
    bool spread = false;
    size_t quiet = 0;
    for (size_t i = 0; i < result->metric_count; i++) {
        spread = spread || result->estimates[i].min < result->estimates[i].max;
        quiet += is_quiet(&result->estimates[i]);
    }
    if (result->metric_count <= FEW_METRICS) quiet = 0;
    const char *const with_spread[] = {"metric", "mean", "± 95%", "", "min", "max"};
    const char *const without[] = {"metric", "value", "", "", "", ""};
    size_t shown = shown_of(result->metric_count - quiet, SHOWN_METRICS);
    if (shown > 0) add_headings(page, spread ? with_spread : without, COUNT_OF(without));
    for (size_t i = 0, written = 0; written < shown; i++) {
        if (quiet && is_quiet(&result->estimates[i])) continue;
        add_metric(page, result, i);
        written++;
    }
    page_table(page, "lrLLrr");
    write_rest(page, result->metric_count - quiet - shown, "more metric");
    if (quiet == 0) return;
    page_paragraph(page, TONE_FAINT, "  and %s at 0 or without a value",
                   counted_text(quiet, "metric").text);
}

static const char *doubt_about(const OrrCaseResult *result, const OrrEstimate *estimate) {
    if (result->completed < result->variant->replications) return "the study did not finish";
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
        const OrrEstimate *estimate = &result->estimates[requirement->metric];
        page_cell(page, verdict_tones[verdict], "%s", orr_verdict_name(verdict));
        page_cell(page, TONE_PLAIN, "%s", requirement->text);
        add_estimate(page, estimate, unit_of(result, requirement->metric), requirement->tolerance);
        page_cell(page, TONE_FAINT, "%s",
                  verdict == ORR_UNDECIDED ? doubt_about(result, estimate) : "");
        written++;
    }
    page_table(page, "llrLLl");
    write_rest(page, count - shown, "more requirement");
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
    if (result->completed < result->variant->replications) {
        page_cell(page, result->error ? TONE_BAD : TONE_DOUBT, "%s",
                  orr_ending_name(result->ending));
        return;
    }
    page_cell(page, verdict_tones[result->verdict], "%s",
              result->requirement_count ? orr_verdict_name(result->verdict) : "");
}

static void write_variants(Page *page, const OrrStudyResult *study) {
    const OrrCaseResult *base = &study->cases[0];
    size_t shown = 1 + shown_of(study->case_count - 1, SHOWN_VARIANTS);
    size_t chosen[COMPARED_METRICS] = {0};
    size_t count = choose_metrics(study, shown, chosen);
    DisplayUnit units[COMPARED_METRICS];
    char columns[MOST_COLUMNS + 1];
    snprintf(columns, sizeof columns, "l%.*sl", (int)(3 * count), "rLLrLLrLL");
    page_cell(page, TONE_PLAIN, "%s", "");
    for (size_t i = 0; i < count; i++) {
        units[i] = column_unit(study, shown, chosen[i]);
        add_headings(page, (const char *[]){base->metrics[chosen[i]].name, "", ""}, 3);
    }
    page_cell(page, TONE_PLAIN, "%s", "");
    for (const OrrCaseResult *result = base; result < base + shown; result++) {
        page_cell(page, TONE_PLAIN, "%s", variant_text(result->variant).text);
        for (size_t i = 0; i < count; i++) {
            size_t metric = counterpart(base, chosen[i], result);
            if (metric == SIZE_MAX) {
                add_headings(page, (const char *[]){"", "", ""}, 3);
            } else {
                add_estimate(page, &result->estimates[metric], units[i], 0);
            }
        }
        add_standing(page, result);
    }
    page_table(page, columns);
    write_rest(page, study->case_count - shown, "more variant");
}

static void write_variant_verdict(Page *page, const OrrStudyResult *study) {
    size_t counts[ORR_FAILS + 1] = {0};
    for (size_t i = 1; i < study->case_count; i++) {
        counts[study->cases[i].error ? ORR_FAILS : study->cases[i].verdict]++;
    }
    OrrVerdict best = counts[ORR_UNDECIDED] ? ORR_UNDECIDED : ORR_FAILS;
    page_paragraph(page, verdict_tones[counts[ORR_HOLDS] ? ORR_HOLDS : best],
                   "All requirements hold in %s of %s%s%s%s.",
                   counts[ORR_HOLDS] ? orr_count_text(counts[ORR_HOLDS]).text : "none",
                   counted_text(study->case_count - 1, "variant").text,
                   counts[ORR_UNDECIDED] ? "; " : "",
                   counts[ORR_UNDECIDED] ? orr_count_text(counts[ORR_UNDECIDED]).text : "",
                   counts[ORR_UNDECIDED] ? " undecided" : "");
}

static void write_notes(Page *page, const OrrStudyResult *study) {
    if (study->series_cut) {
        fputc('\n', page->stream);
        page_paragraph(page, TONE_DOUBT,
                       "The series stop early, at the limit of %s samples a study. Use a longer "
                       "`every` to cover the whole run.",
                       orr_count_text(ORR_MAX_SAMPLES).text);
    }
    if (!study->partial) return;
    uint64_t completed = 0;
    uint64_t planned = 0;
    for (size_t i = 0; i < study->case_count; i++) {
        completed += study->cases[i].completed;
        planned += study->cases[i].variant->replications;
    }
    fputc('\n', page->stream);
    page_paragraph(page, TONE_DOUBT, "Interrupted: these results are partial (%s of %s complete).",
                   orr_count_text(completed).text, counted_text(planned, "run").text);
}

static void begin_section(Page *page, const char *title, bool of_base_case) {
    fputc('\n', page->stream);
    page_paragraph(page, TONE_STRONG, "%s%s", title, of_base_case ? " of the base case" : "");
}

bool orr_write_summary(FILE *stream, const OrrStudyResult *study, bool colour, OrrError *error) {
    Page page = {.stream = stream, .markup = colour ? ORR_COLOURED_TEXT : ORR_PLAIN_TEXT};
    const OrrCaseResult *base = &study->cases[0];
    bool swept = study->case_count > 1;
    write_heading(&page, study);
    if (base->metric_count > 0) {
        begin_section(&page, "Metrics", swept);
        write_metrics(&page, base);
    }
    if (base->requirement_count > 0) {
        begin_section(&page, "Requirements", swept);
        write_requirements(&page, base);
    }
    if (swept) {
        begin_section(&page, "Variants", false);
        write_variants(&page, study);
    }
    if (swept && base->requirement_count > 0) {
        fputc('\n', stream);
        write_variant_verdict(&page, study);
    }
    if (study->profiled) {
        fputc('\n', stream);
        profile_explain(&page, study);
    }
    write_notes(&page, study);
    return page_end(&page, error);
}

void orr_write_model_errors(FILE *stream, const OrrStudyResult *study) {
    size_t errors = 0;
    for (size_t i = 0; i < study->case_count; i++) {
        const OrrCaseResult *result = &study->cases[i];
        if (!result->error || ++errors > SHOWN_ERRORS) continue;
        fputs(error_text(result->error).text, stream);
        if (study->case_count > 1) {
            fprintf(stream, " (%s, replication %u)", variant_text(result->variant).text,
                    result->completed);
        } else if (result->variant->replications > 1) {
            fprintf(stream, " (replication %u)", result->completed);
        }
        fputc('\n', stream);
    }
    if (errors <= SHOWN_ERRORS) return;
    fprintf(stream, "and errors in %s\n", counted_text(errors - SHOWN_ERRORS, "more variant").text);
}
