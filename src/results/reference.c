/* The reference for component types, from their tables. */
#include "base/fail.h"
#include "base/suggest.h"
#include "results/table.h"
#include "results/words.h"

static const char *or_empty(const char *text) { return text ? text : ""; }

static const char *code_mark(const Page *page) { return page->markup == ORR_MARKDOWN ? "`" : ""; }

static bool is_time(const char *unit) {
    return unit && (strcmp(unit, ORR_TICKS) == 0 || strcmp(unit, "s") == 0);
}

static void describe_amount(OrrText *text, const OrrField *field, const char *plain) {
    if (is_time(field->unit)) {
        text_extend(text, "time");
    } else if (field->hemispheres) {
        text_extend(text, "degrees (as in 21.3 or 21 18 %c)", *field->hemispheres);
    } else if (field->unit && strcmp(field->unit, "1/s") == 0) {
        text_extend(text, "rate (as in 50 /h)");
    } else if (field->unit && *field->unit) {
        text_extend(text, "quantity in %s", field->unit);
    } else {
        text_extend(text, "%s", plain);
    }
}

static OrrText describe_kind(const Page *page, const OrrField *field) {
    static const char *const names[] = {[ORR_FIELD_BOOLEAN] = "true or false",
                                        [ORR_FIELD_TEXT] = "text",
                                        [ORR_FIELD_FORMULA] = "formula",
                                        [ORR_FIELD_LINK] = "component",
                                        [ORR_FIELD_ROUTE] = "route",
                                        [ORR_FIELD_RECORD] = "map",
                                        [ORR_FIELD_INSTANT] = "date or time from the start",
                                        [ORR_FIELD_TIME_OF_DAY] = "time of day",
                                        [ORR_FIELD_WEEKDAYS] = "days of the week"};
    OrrText text = {""};
    if (field->kind == ORR_FIELD_LIST && field->item->kind == ORR_FIELD_RECORD) {
        text_extend(&text, "list or CSV file");
    } else if (field->item) {
        text_extend(&text, "%s%s",
                    field->kind == ORR_FIELD_LIST ? "list of: "
                    : field->shorthand            ? "for all or by name: "
                                                  : "by name: ",
                    describe_kind(page, field->item).text);
    } else if (field->kind == ORR_FIELD_RECORD && field->shorthand) {
        text_extend(&text, "map, or just its %s%s%s", code_mark(page), field->fields->name,
                    code_mark(page));
    } else if (field->kind == ORR_FIELD_CHOICE) {
        for (const char *const *choice = field->choices; *choice; choice++) {
            text_extend(&text, "%s%s%s%s", choice == field->choices ? "" : ", ", code_mark(page),
                        *choice, code_mark(page));
        }
    } else if (field->kind == ORR_FIELD_DISTRIBUTION) {
        describe_amount(&text, field, "number");
        text_extend(&text, " or distribution");
    } else if (field->kind == ORR_FIELD_NUMBER || field->kind == ORR_FIELD_INTEGER) {
        describe_amount(&text, field, field->kind == ORR_FIELD_NUMBER ? "number" : "whole number");
    } else {
        text_extend(&text, "%s", names[field->kind]);
    }
    if (field->min && field->max) {
        text_extend(&text, ", %s to %s", field->min, field->max);
    } else if (field->min || field->max) {
        text_extend(&text, field->min ? " ≥ %s" : " ≤ %s", field->min ? field->min : field->max);
    }
    return text;
}

static void add_name(Page *page, const char *prefix, const char *name) {
    page_cell(page, TONE_STRONG, "%s%s%s%s", code_mark(page), prefix, name, code_mark(page));
}

/* Four columns do not fit a terminal, so there a field's value goes below its meaning. */
static void add_description(Page *page, const OrrField *field) {
    OrrText kind = describe_kind(page, field);
    const char *fallback = field->required ? "required" : or_empty(field->fallback);
    bool has_default = field->fallback && !field->required;
    if (page->markup == ORR_MARKDOWN) {
        page_cell(page, TONE_PLAIN, "%s", kind.text);
        page_cell(page, TONE_PLAIN, has_default ? "`%s`" : "%s", fallback);
    }
    page_cell(page, TONE_PLAIN, "%s", or_empty(field->help));
    if (page->markup == ORR_MARKDOWN) return;
    page_cell(page, TONE_PLAIN, "%s", "");
    page_cell(page, TONE_FAINT, "(%s%s%s%s)", kind.text, *fallback ? "; " : "",
              has_default ? "default " : "", fallback);
}

static void add_fields(Page *page, const OrrField *fields, const char *prefix) {
    for (const OrrField *field = fields; field && field->name; field++) {
        add_name(page, prefix, field->name);
        add_description(page, field);
        OrrText inner = {""};
        text_extend(&inner, "%s%s", prefix, field->name);
        const OrrField *record = field;
        for (; record->item; record = record->item)
            text_extend(&inner, record->kind == ORR_FIELD_LIST ? "[]" : ".NAME");
        text_extend(&inner, ".");
        add_fields(page, record->fields, inner.text);
    }
}

static void begin_table(Page *page, const char *const *headings) {
    fputc('\n', page->stream);
    page_headings(page, headings);
}

static void write_metrics(Page *page, const OrrMetric *metrics) {
    begin_table(page, (const char *[]){"metric", "unit", "meaning", NULL});
    for (const OrrMetric *metric = metrics; metric->name; metric++) {
        const char *unit = is_time(metric->unit) ? "s" : or_empty(metric->unit);
        add_name(page, "", metric->name);
        page_cell(page, TONE_PLAIN, "%s", metric->statistic == ORR_RATE && !*unit ? "1/s" : unit);
        page_cell(page, TONE_PLAIN, "%s", or_empty(metric->help));
    }
    page_table(page, "lll");
}

/* An event without help is the component's own affair. */
static void write_events(Page *page, const OrrEventType *events) {
    for (const OrrEventType *event = events; event->name; event++) {
        if (!event->help || event->command) continue;
        if (page->cells.count == 0) begin_table(page, (const char *[]){"event", "meaning", NULL});
        add_name(page, "", event->name);
        page_cell(page, TONE_PLAIN, "%s", event->help);
    }
    page_table(page, "ll");
}

static void write_commands(Page *page, const OrrEventType *events) {
    bool markdown = page->markup == ORR_MARKDOWN;
    for (const OrrEventType *event = events; event->name; event++) {
        if (!event->command) continue;
        if (page->cells.count == 0) {
            begin_table(page, markdown
                                  ? (const char *[]){"command", "value", "default", "meaning", NULL}
                                  : (const char *[]){"command", "meaning", NULL});
        }
        add_name(page, "", event->name);
        for (int blank = 0; markdown && blank < 2; blank++) page_cell(page, TONE_PLAIN, "%s", "");
        page_cell(page, TONE_PLAIN, "%s", or_empty(event->help));
        add_fields(page, event->fields, "with.");
    }
    page_table(page, markdown ? "llll" : "ll");
}

static void write_queries(Page *page, const OrrQueryType *queries) {
    begin_table(page, (const char *[]){"query", "meaning", NULL});
    for (const OrrQueryType *query = queries; query->name; query++) {
        add_name(page, "", query->name);
        page_cell(page, TONE_PLAIN, "%s", or_empty(query->help));
    }
    page_table(page, "ll");
}

static void write_type(Page *page, const OrrComponentType *type) {
    bool markdown = page->markup == ORR_MARKDOWN;
    page_paragraph(page, TONE_STRONG, "%s%s", markdown ? "## " : "", type->name);
    if (type->help && markdown) fputc('\n', page->stream);
    if (type->help) page_paragraph(page, TONE_PLAIN, "%s", type->help);
    if (type->fields && type->fields->name) {
        begin_table(page, markdown ? (const char *[]){"field", "value", "default", "meaning", NULL}
                                   : (const char *[]){"field", "meaning", NULL});
        add_fields(page, type->fields, "");
        page_table(page, markdown ? "llll" : "ll");
    }
    if (type->metrics && type->metrics->name) write_metrics(page, type->metrics);
    if (type->events) write_events(page, type->events);
    if (type->events) write_commands(page, type->events);
    if (type->queries) write_queries(page, type->queries);
}

static void write_page(Page *page, const OrrComponentType *const *types) {
    fputs("# Components\n\n", page->stream);
    page_paragraph(
        page, TONE_PLAIN,
        "The fields and metrics of each component type. A route is a component's name, a "
        "list of names (the first with room) or a map of names to probabilities. "
        "`NAME[]` stands for the items of a list. "
        "`orrery components --markdown` writes this page from the types' tables.");
    for (; *types; types++) {
        fputc('\n', page->stream);
        write_type(page, *types);
    }
}

bool orr_write_types(FILE *stream, const OrrComponentType *const *types, OrrMarkup markup,
                     OrrError *error) {
    Page page = {.stream = stream, .markup = markup};
    if (markup == ORR_MARKDOWN) {
        write_page(&page, types);
        return page_end(&page, error);
    }
    for (; *types; types++) {
        add_name(&page, "", (*types)->name);
        page_cell(&page, TONE_PLAIN, "%s", or_empty((*types)->help));
    }
    page_table(&page, "ll");
    return page_end(&page, error);
}

bool orr_write_type(FILE *stream, const OrrComponentType *const *types, const char *name,
                    OrrMarkup markup, OrrError *error) {
    Suggestion suggestion = {.wanted = name};
    for (; *types && strcmp((*types)->name, name) != 0; types++) {
        suggestion_offer(&suggestion, (*types)->name);
    }
    if (!*types) {
        return FAIL_INPUT(error, (OrrPlace){0}, "unknown component type '%.200s'; %s", name,
                          suggestion_text(&suggestion));
    }
    Page page = {.stream = stream, .markup = markup};
    write_type(&page, *types);
    return page_end(&page, error);
}
