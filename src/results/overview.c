#include "results/overview.h"

#include "results/words.h"

#include <math.h>

enum { SHOWN_BOTTLENECKS = 3, SHOWN_WARNINGS = 4, SHOWN_FINDINGS = 8, SHOWN_FIGURES = 30 };
enum { SHOWN_MACHINES = 12, SHOWN_ORDERS = 5, SHOWN_MOVES = 5, PRINTED_WARNINGS = 20 };

size_t shown_of(size_t count, size_t most) { return count > most + most / 4 ? most : count; }

void page_rest(Page *page, size_t count, const char *noun) {
    if (count == 0) return;
    page_paragraph(page, TONE_FAINT, "  and %s, which the results and --json have",
                   counted_text(count, noun).text);
}

void page_section(Page *page, const char *title, const OrrStudyResult *study,
                  const OrrCaseResult *result) {
    fputc('\n', page->stream);
    if (!result || study->case_count == 1) {
        page_paragraph(page, TONE_STRONG, "%s", title);
    } else if (result == study->cases) {
        page_paragraph(page, TONE_STRONG, "%s of the base case", title);
    } else {
        page_paragraph(page, TONE_STRONG, "%s of “%s”", title,
                       orr_variant_text(result->variant).text);
    }
}

static OrrText percent_text(double share) {
    OrrText text = {""};
    if (!(fabs(share) < 1e9)) return text;
    long tenths = lround(fabs(share) * 1000);
    text_extend(&text, "%s%ld.%ld%%", share < 0 && tenths ? "-" : "", tenths / 10, tenths % 10);
    return text;
}

static void write_bottlenecks(Page *page, const OrrStudyResult *study,
                              const OrrCaseResult *result) {
    const OrrAccount *account = &result->account;
    if (account->bottlenecks.count == 0 || account->outline.machines.count == 1) return;
    page_section(page, "Bottlenecks", study, result);
    for (size_t i = 0; i < account->bottlenecks.count && i < SHOWN_BOTTLENECKS; i++) {
        const OrrBottleneck *bottleneck = &account->bottlenecks.items[i];
        page_cell(page, TONE_FAINT, "%zu.", i + 1);
        page_cell(page, TONE_PLAIN, "%s", bottleneck->machine->name);
        page_cell(page, TONE_PLAIN, "%s", percent_text(bottleneck->share).text);
        page_cell(page, TONE_FAINT, "%s%s", bottleneck->half_width > 0 ? "± " : "",
                  bottleneck->half_width > 0 ? percent_text(bottleneck->half_width).text : "");
        const char *meaning = account->outline.ranks_bottlenecks
                                  ? "of its time on duty it waits for no other station"
                                  : "of the time it is busy, being set up or down";
        page_cell(page, TONE_FAINT, "%s", i == 0 ? meaning : "");
    }
    page_table(page, "rLrLL");
}

static OrrText variant_note(size_t variant, const char *name) {
    OrrText note = {""};
    if (variant > 0) text_extend(&note, " (in the variant %s)", name);
    return note;
}

void orr_write_warnings(FILE *stream, OrrStudyWarnings warnings) {
    size_t shown = shown_of(warnings.count, PRINTED_WARNINGS);
    for (const OrrStudyWarning *warning = warnings.items; warning < warnings.items + shown;
         warning++) {
        fprintf(stream, "%s%swarning: %s%s\n", warning->place, *warning->place ? ": " : "",
                warning->message, variant_note(warning->variant, warning->name).text);
    }
    if (shown == warnings.count) return;
    fprintf(stream, "and %s\n", counted_text(warnings.count - shown, "more warning").text);
}

static void write_warnings(Page *page, const OrrStudyResult *study) {
    if (study->warnings.count == 0) return;
    page_section(page, "Warnings", study, NULL);
    size_t shown = shown_of(study->warnings.count, SHOWN_WARNINGS);
    for (size_t i = 0; i < shown; i++) {
        const OrrStudyWarning *warning = &study->warnings.items[i];
        page_cell(page, TONE_DOUBT, "%s%s", warning->message,
                  variant_note(warning->variant, warning->name).text);
    }
    page_table(page, "l");
    page_rest(page, study->warnings.count - shown, "more warning");
}

static void add_finding(Page *page, const OrrStudyResult *study, size_t variant,
                        const OrrCaseFinding *finding) {
    const OrrCaseResult *result = &study->cases[variant];
    OrrText when = {""};
    if (finding->problem && result->replications > 1) {
        text_extend(&when, " (in %s, first in replication %u)",
                    counted_text(finding->replications, "replication").text, finding->replication);
    } else if (result->replications > 1) {
        text_extend(&when, " (replication %u)", finding->replication);
    }
    page_cell(page, finding->problem ? TONE_BAD : TONE_FAINT, "%s", finding->kind);
    page_cell(page, TONE_PLAIN, "%s", finding->entity);
    page_cell(page, TONE_PLAIN, "%s%s%s", finding->text, when.text,
              variant_note(variant, orr_variant_text(result->variant).text).text);
}

/* The problems of all cases, then what else the base case has found. */
static void write_findings(Page *page, const OrrStudyResult *study) {
    size_t count = 0;
    for (int problem = 1; problem >= 0; problem--) {
        for (size_t variant = 0; variant < (problem ? study->case_count : 1); variant++) {
            const OrrAccount *account = &study->cases[variant].account;
            for (size_t i = 0; i < account->findings.count; i++) {
                const OrrCaseFinding *finding = &account->findings.items[i];
                if (finding->problem != problem || ++count > SHOWN_FINDINGS) continue;
                add_finding(page, study, variant, finding);
            }
        }
    }
    if (count == 0) return;
    page_section(page, "Findings", study, NULL);
    page_table(page, "lll");
    page_rest(page, count > SHOWN_FINDINGS ? count - SHOWN_FINDINGS : 0, "more finding");
}

static const OrrCaseResult *recommended_variant(const OrrStudyResult *study) {
    return study->recommended == study->cases ? NULL : study->recommended;
}

void overview_write_causes(Page *page, const OrrStudyResult *study) {
    write_bottlenecks(page, study, study->cases);
    if (recommended_variant(study)) write_bottlenecks(page, study, study->recommended);
    write_warnings(page, study);
    write_findings(page, study);
}

static const struct {
    OrrFigure figure;
    const char *heading;
} figure_columns[] = {{ORR_THROUGHPUT, "throughput"},
                      {ORR_LEAD_TIME, "lead time"},
                      {ORR_LEAD_TIME_P95, "95% within"},
                      {ORR_ON_TIME, "on time"},
                      {ORR_FILL_RATE, "fill rate"},
                      {ORR_WIP, "WIP"},
                      {ORR_COST, "cost"}};

typedef struct Lines {
    size_t count;
    const OrrFigures *items[SHOWN_FIGURES];
    size_t omitted;
} Lines;

static Lines choose_lines(const OrrCaseResult *result, bool by_product) {
    const OrrOutline *outline = &result->account.outline;
    Lines lines = {0};
    for (size_t i = 0; i < outline->figures.count; i++) {
        const OrrFigures *line = &outline->figures.items[i];
        if ((*line->product && !by_product) || !has_any_figure(result, line)) continue;
        if (lines.count < SHOWN_FIGURES) {
            lines.items[lines.count++] = line;
        } else {
            lines.omitted++;
        }
    }
    return lines;
}

/* A column has one unit, which suits its first value other than 0. False if it has no value. */
static bool find_unit(const OrrCaseResult *result, const Lines *lines, OrrFigure figure,
                      DisplayUnit *unit) {
    bool found = false;
    for (size_t i = 0; i < lines->count; i++) {
        const OrrFigures *line = lines->items[i];
        if (!has_figure(result, line, figure)) continue;
        size_t metric = line->metrics[figure];
        double mean = result->estimates[metric].mean;
        found = true;
        *unit = unit_for_display(mean, result->metrics[metric].unit);
        if (mean != 0) break;
    }
    return found;
}

static OrrText figure_text(const OrrCaseResult *result, const OrrFigures *line, OrrFigure figure,
                           DisplayUnit unit) {
    if (!has_figure(result, line, figure)) return (OrrText){""};
    double mean = result->estimates[line->metrics[figure]].mean;
    bool share = figure == ORR_ON_TIME || figure == ORR_FILL_RATE;
    return share ? percent_text(mean) : estimate_text((OrrEstimate){mean, NAN}, unit);
}

static void add_line_name(Page *page, const OrrFigures *line, bool follows_its_holder) {
    OrrText holder = full_name_text(line->entity, line->component);
    if (!holder.text[0]) holder = (OrrText){"all"};
    if (!*line->product) {
        page_cell(page, TONE_PLAIN, "%s", holder.text);
    } else {
        page_cell(page, TONE_PLAIN, "%s %s", follows_its_holder ? " " : holder.text, line->product);
    }
}

/* Products are shown for the base case, if they fit. */
static void write_figures(Page *page, const OrrStudyResult *study, const OrrCaseResult *result) {
    Lines lines = choose_lines(result, result == study->cases);
    size_t total = lines.count + lines.omitted;
    Lines without_products = choose_lines(result, false);
    if (lines.omitted > 0 && without_products.count > 1) lines = without_products;
    if (lines.count == 0) return;
    page_section(page, "Figures", study, result);
    DisplayUnit units[COUNT_OF(figure_columns)] = {0};
    page_cell(page, TONE_PLAIN, "%s", "");
    for (size_t i = 0; i < COUNT_OF(figure_columns); i++) {
        bool filled = find_unit(result, &lines, figure_columns[i].figure, &units[i]);
        page_cell(page, TONE_FAINT, "%s", filled ? figure_columns[i].heading : "");
    }
    const OrrFigures *holder = NULL;
    for (size_t row = 0; row < lines.count; row++) {
        const OrrFigures *line = lines.items[row];
        if (!*line->product) holder = line;
        add_line_name(page, line,
                      holder && strcmp(holder->entity, line->entity) == 0 &&
                          strcmp(holder->component, line->component) == 0);
        for (size_t i = 0; i < COUNT_OF(figure_columns); i++) {
            OrrFigure figure = figure_columns[i].figure;
            page_cell(page, TONE_PLAIN, "%s", figure_text(result, line, figure, units[i]).text);
        }
    }
    page_table(page, "lrrrrrrr");
    page_rest(page, total - lines.count, "more line");
}

static double mean_of(const OrrCaseResult *result, size_t metric) {
    return metric == ORR_NO_METRIC ? NAN : result->estimates[metric].mean;
}

/* Of too many, those that rank highest as bottlenecks. */
static void write_machines(Page *page, const OrrStudyResult *study, const OrrCaseResult *result) {
    const OrrAccount *account = &result->account;
    size_t count = account->outline.machines.count;
    size_t shown = shown_of(count, SHOWN_MACHINES);
    if (shown == 0) return;
    bool ranked = shown < count && account->bottlenecks.count >= shown;
    page_section(page, "Machines", study, result);
    page_cell(page, TONE_PLAIN, "%s", "");
    for (OrrShare state = 0; state < ORR_SHARE_BOTTLENECK; state++) {
        page_cell(page, TONE_FAINT, "%s", orr_share_name(state));
    }
    for (size_t i = 0; i < shown; i++) {
        const OrrMachineShares *machine =
            ranked ? account->bottlenecks.items[i].machine : &account->outline.machines.items[i];
        page_cell(page, TONE_PLAIN, "%s", machine->name);
        for (OrrShare state = 0; state < ORR_SHARE_BOTTLENECK; state++) {
            double share = mean_of(result, machine->metrics[state]);
            page_cell(page, share > 0 ? TONE_PLAIN : TONE_FAINT, "%s", percent_text(share).text);
        }
    }
    page_table(page, "lrrrrrr");
    page_rest(page, count - shown, "more machine");
}

static void write_orders(Page *page, const OrrStudyResult *study, const OrrCaseResult *result) {
    const OrrAccount *account = &result->account;
    if (account->orders.count == 0) return;
    size_t at_risk = 0;
    while (at_risk < account->orders.count && account->orders.items[at_risk].late > 0) at_risk++;
    page_section(page, "Orders", study, result);
    page_paragraph(page, TONE_PLAIN, "  At risk of being late: %s of %s.",
                   at_risk ? orr_count_text(at_risk).text : "none",
                   counted_text(account->orders.count, "order").text);
    size_t single = 0;
    for (size_t i = 0; i < account->orders.count; i++)
        single += account->orders.items[i].replications == 1;
    if (single > 0 && result->replications > 1) {
        page_paragraph(page, TONE_FAINT,
                       "  Of these orders, %s came in only one replication, as random ones do.",
                       orr_count_text(single).text);
    }
    if (at_risk == 0) return;
    page_headings(page, (const char *[]){"order", "product", "due", "likely finish", "90% by",
                                         "late", "", NULL});
    size_t shown = shown_of(at_risk, SHOWN_ORDERS);
    for (const OrrOrderForecast *order = account->orders.items;
         order < account->orders.items + shown; order++) {
        page_cell(page, TONE_PLAIN, "%s", order->order);
        page_cell(page, TONE_PLAIN, "%s", order->product);
        const double times[] = {order->due, order->finish_p50, order->finish_p90};
        for (size_t i = 0; i < COUNT_OF(times); i++) {
            page_cell(page, TONE_PLAIN, "%s",
                      i > 0 && isnan(times[i]) ? "not finished"
                                               : instant_text(&account->epoch, times[i]).text);
        }
        page_cell(page, TONE_PLAIN, "%s", percent_text(order->late).text);
        page_cell(page, TONE_FAINT, "of %u", order->replications);
    }
    page_table(page, "lllllrL");
    page_rest(page, at_risk - shown, "more such order");
}

static void write_moves(Page *page, const OrrStudyResult *study, const OrrCaseResult *result) {
    const OrrAccount *account = &result->account;
    size_t shown = shown_of(account->moves.count, SHOWN_MOVES);
    if (shown == 0) return;
    page_section(page, "Moves", study, result);
    page_headings(page, (const char *[]){"from", "to", "by", "trips", "distance", NULL});
    for (const OrrMoveTotal *move = account->moves.items; move < account->moves.items + shown;
         move++) {
        page_cell(page, TONE_PLAIN, "%s", move->from);
        page_cell(page, TONE_PLAIN, "%s", move->to);
        page_cell(page, TONE_PLAIN, "%s", move->carrier);
        page_cell(page, TONE_PLAIN, "%s", number_text(move->trips, 4).text);
        page_cell(page, TONE_PLAIN, "%s",
                  isnan(move->distance) ? "" : orr_quantity_text(move->distance, "m").text);
    }
    page_table(page, "lllrr");
    page_rest(page, account->moves.count - shown, "more move");
}

void overview_write_figures(Page *page, const OrrStudyResult *study) {
    write_figures(page, study, study->cases);
    if (recommended_variant(study)) write_figures(page, study, study->recommended);
    write_machines(page, study, study->cases);
    write_orders(page, study, study->cases);
    write_moves(page, study, study->cases);
}

bool orr_write_trace(FILE *stream, const OrrTrace *trace, bool colour, OrrError *error) {
    Page page = {.stream = stream, .markup = colour ? ORR_COLOURED_TEXT : ORR_PLAIN_TEXT};
    page_headings(&page, (const char *[]){"time", "after", "part", "order", "product", "station",
                                          "event", NULL});
    const OrrTraceStep *steps = trace->steps.items;
    for (size_t i = 0; i < trace->steps.count; i++) {
        char instant[ORR_INSTANT_SIZE];
        page_cell(&page, TONE_PLAIN, "%s",
                  orr_format_instant(&trace->epoch, steps[i].time, instant, sizeof instant));
        double gap = (double)(steps[i].time - steps[i - (i > 0)].time);
        page_cell(&page, TONE_FAINT, "%s",
                  gap > 0 ? orr_quantity_text(gap / trace->epoch.ticks_per_second, "s").text : "");
        const OrrHistoryRow *row = &steps[i].row;
        const char *const texts[] = {row->part, row->order, row->product, row->station, row->event};
        for (size_t k = 0; k < COUNT_OF(texts); k++) page_cell(&page, TONE_PLAIN, "%s", texts[k]);
    }
    page_table(&page, "lrlllll");
    return page_end(&page, error);
}
