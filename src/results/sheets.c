/* A sheet may have millions of rows, so its cells go without printf and the stream's lock. */
#include "results/sheets.h"

#include "base/array.h"
#include "base/number.h"
#include "results/words.h"

#include <csv.h>
#include <math.h>

/* As much as a spreadsheet holds in one. */
enum { LONGEST_CELL = 32767 };

/* The names that any variant sets, which get a column each. */
enum { MOST_SETTINGS = 100 };

typedef struct Settings {
    size_t count;
    const char *names[MOST_SETTINGS];
} Settings;

static void write_quoted(FILE *stream, const char *text) {
    if (text[strcspn(text, ",\";\t\r\n")]) {
        csv_fwrite(stream, text, strlen(text));
    } else {
        fputs_unlocked(text, stream);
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
    char text[1 + NUMBER_TEXT_SIZE] = ",";
    if (isfinite(value)) number_format(text + 1, NUMBER_TEXT_SIZE, value + 0.0, 0);
    fputs_unlocked(text, stream);
}

static void write_next_text(FILE *stream, const char *text) {
    putc_unlocked(',', stream);
    write_text(stream, text);
}

static const char *setting_of(const OrrVariant *variant, const char *name) {
    for (size_t i = 0; i < variant->count; i++) {
        if (strcmp(variant->names[i], name) == 0) return variant->texts[i];
    }
    return "";
}

static Settings settings_of(const OrrStudyResult *study) {
    Settings settings = {0};
    for (size_t i = 0; i < study->case_count; i++) {
        const OrrVariant *variant = study->cases[i].variant;
        for (size_t name = 0; name < variant->count && settings.count < MOST_SETTINGS; name++) {
            size_t known = 0;
            while (known < settings.count &&
                   strcmp(settings.names[known], variant->names[name]) != 0)
                known++;
            if (known == settings.count) settings.names[settings.count++] = variant->names[name];
        }
    }
    return settings;
}

static void write_case(FILE *stream, const OrrStudyResult *study, size_t index,
                       const Settings *swept) {
    const OrrCaseResult *result = &study->cases[index];
    bool partial = !orr_case_is_complete(result);
    for (size_t i = 0; i < result->metric_count; i++) {
        const OrrEstimate *estimate = &result->estimates[i];
        write_text(stream, result->metrics[i].name);
        write_next_number(stream, estimate->mean);
        write_next_number(stream, estimate->half_width);
        write_next_number(stream, estimate->min);
        write_next_number(stream, estimate->max);
        write_next_text(stream, result->metrics[i].unit);
        write_next_number(stream, estimate->count);
        write_next_number(stream, partial);
        write_next_number(stream, (double)index);
        for (size_t name = 0; name < swept->count; name++) {
            write_next_text(stream, setting_of(result->variant, swept->names[name]));
        }
        putc_unlocked('\n', stream);
    }
}

void sheet_write_metrics(FILE *stream, const OrrStudyResult *study) {
    Settings swept = settings_of(study);
    fputs("metric,mean,half_width,min,max,unit,replications,partial,variant", stream);
    for (size_t i = 0; i < swept.count; i++) write_next_text(stream, swept.names[i]);
    putc_unlocked('\n', stream);
    for (size_t i = 0; i < study->case_count; i++) write_case(stream, study, i, &swept);
}

static void write_compared(FILE *stream, const OrrStudyResult *study, size_t variant,
                           const char *name, const OrrMetricInfo *metric,
                           const OrrEstimate *estimate, OrrEstimate difference) {
    const OrrCaseResult *result = &study->cases[variant];
    char number[NUMBER_TEXT_SIZE];
    number_put_digits(number, variant, 1);
    fputs_unlocked(number, stream);
    write_next_text(stream, name);
    write_next_text(stream, result->requirement_count ? orr_verdict_name(result->verdict) : "");
    write_next_number(stream, result == study->recommended);
    write_next_text(stream, metric->name);
    write_next_number(stream, estimate->mean);
    write_next_number(stream, estimate->half_width);
    write_next_number(stream, difference.count ? difference.mean : NAN);
    write_next_number(stream, difference.count ? difference.half_width : NAN);
    write_next_text(stream, metric->unit);
    write_next_number(stream, difference.count);
    putc_unlocked('\n', stream);
}

void sheet_write_comparison(FILE *stream, const OrrStudyResult *study) {
    fputs("variant,name,verdict,recommended,metric,mean,half_width,difference,"
          "difference_half_width,unit,pairs\n",
          stream);
    OrrMetricInfo objective = {study->objective, study->objective_unit};
    for (size_t variant = 0; study->objective && variant < study->case_count; variant++) {
        const OrrCaseResult *result = &study->cases[variant];
        write_compared(stream, study, variant, orr_variant_text(result->variant).text, &objective,
                       &result->objective, result->objective_difference);
    }
    for (size_t variant = 0; variant < study->case_count; variant++) {
        const OrrCaseResult *result = &study->cases[variant];
        OrrText name = orr_variant_text(result->variant);
        for (size_t i = 0; i < result->metric_count; i++) {
            write_compared(stream, study, variant, name.text, &result->metrics[i],
                           &result->estimates[i],
                           result->differences ? result->differences[i] : (OrrEstimate){0});
        }
    }
}

static void write_order(FILE *stream, const OrrEpoch *epoch, const OrrOrderForecast *order) {
    write_text(stream, order->order);
    write_next_text(stream, order->product);
    write_next_number(stream, order->quantity);
    const double times[] = {order->released, order->due, order->finish_mean, order->finish_p50,
                            order->finish_p90};
    for (size_t i = 0; i < COUNT_OF(times); i++) {
        if (epoch->dated) {
            write_next_text(stream, date_text(epoch, times[i]).text);
        } else {
            write_next_number(stream, times[i]);
        }
    }
    write_next_number(stream, order->finished);
    write_next_number(stream, order->late);
    write_next_number(stream, order->replications);
    write_next_text(stream, order->component);
}

void sheet_write_orders(FILE *stream, const OrrStudyResult *study) {
    fputs("order,product,quantity,released,due,finish_mean,finish_p50,finish_p90,finished,late,"
          "replications,component,variant,name\n",
          stream);
    for (size_t variant = 0; variant < study->case_count; variant++) {
        const OrrAccount *account = &study->cases[variant].account;
        OrrText name = orr_variant_text(study->cases[variant].variant);
        for (size_t i = 0; i < account->orders.count; i++) {
            write_order(stream, &account->epoch, &account->orders.items[i]);
            write_next_number(stream, (double)variant);
            write_next_text(stream, name.text);
            putc_unlocked('\n', stream);
        }
    }
}

void sheet_begin_series(FILE *stream, bool dated) {
    fprintf(stream, "series,time,value,unit,replication,variant%s\n", dated ? ",date" : "");
}

void sheet_write_point(FILE *stream, const OrrEntry *point, bool dated) {
    write_text(stream, point->name);
    write_next_number(stream, point->time);
    write_next_number(stream, point->value);
    write_next_text(stream, point->unit);
    write_next_number(stream, point->replication);
    write_next_number(stream, (double)point->variant);
    if (dated) write_next_text(stream, date_text(&point->epoch, point->time).text);
    putc_unlocked('\n', stream);
}
