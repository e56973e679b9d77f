#include "results/sheets.h"

#include "results/words.h"

#include <csv.h>
#include <math.h>

/* As much as a spreadsheet holds in one. */
enum { LONGEST_CELL = 32767 };

static void write_quoted(FILE *stream, const char *text) {
    if (text[strcspn(text, ",\";\t\r\n")]) {
        csv_fwrite(stream, text, strlen(text));
    } else {
        fputs(text, stream);
    }
}

/* A spreadsheet takes a cell that starts with one of these signs for a formula, even in quotes. */
static void write_text(FILE *stream, const char *text) {
    char first = text[strspn(text, " ")];
    double number = 0;
    if (!first || !strchr("=+-@\t\r\n", first) || read_plain_number(text, &number)) {
        write_quoted(stream, text);
        return;
    }
    char marked[LONGEST_CELL + 1];
    snprintf(marked, sizeof marked, "'%s", text);
    write_quoted(stream, marked);
}

static void write_next_number(FILE *stream, double value) {
    fputc(',', stream);

    /* Most are whole, and those are written several times as fast. */
    if (fabs(value) < 1e15 && value == floor(value)) {
        fprintf(stream, "%lld", (long long)value);
    } else if (isfinite(value)) {
        fputs(number_text(value, 0).text, stream);
    }
}

static void write_next_text(FILE *stream, const char *text) {
    fputc(',', stream);
    write_text(stream, text);
}

static const char *setting_of(const OrrVariant *variant, const char *name) {
    for (size_t i = 0; i < variant->count; i++) {
        if (strcmp(variant->names[i], name) == 0) return variant->texts[i];
    }
    return "";
}

static void write_case(FILE *stream, const OrrStudyResult *study, size_t index,
                       const OrrVariant *swept) {
    const OrrCaseResult *result = &study->cases[index];
    bool partial = result->completed < result->variant->replications;
    for (size_t i = 0; i < result->metric_count; i++) {
        const OrrEstimate *estimate = &result->estimates[i];
        write_text(stream, result->metrics[i].name);
        write_next_number(stream, estimate->mean);
        write_next_number(stream, estimate->half_width);
        write_next_number(stream, estimate->min);
        write_next_number(stream, estimate->max);
        write_next_text(stream, result->metrics[i].unit);
        fprintf(stream, ",%u,%d,%zu", estimate->count, partial, index);
        for (size_t name = 0; name < swept->count; name++) {
            write_next_text(stream, setting_of(result->variant, swept->names[name]));
        }
        fputc('\n', stream);
    }
}

void sheet_write_metrics(FILE *stream, const OrrStudyResult *study) {
    const OrrVariant *swept = study->cases[study->case_count - 1].variant;
    fputs("metric,mean,half_width,min,max,unit,replications,partial,variant", stream);
    for (size_t i = 0; i < swept->count; i++) write_next_text(stream, swept->names[i]);
    fputc('\n', stream);
    for (size_t i = 0; i < study->case_count; i++) write_case(stream, study, i, swept);
}

void sheet_begin_series(FILE *stream) {
    fputs("series,time,value,unit,replication,variant\n", stream);
}

void sheet_write_point(FILE *stream, const OrrEntry *point) {
    write_text(stream, point->name);
    write_next_number(stream, point->time);
    write_next_number(stream, point->value);
    write_next_text(stream, point->unit);
    fprintf(stream, ",%u,%zu\n", point->replication, point->variant);
}
