#include "trial.h"

#include <orrery/table.h>

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

typedef struct Streams {
    FILE *output;
    FILE *rows;
} Streams;

static void print_cell(FILE *file, const OrrCell *cell) {
    if (cell->kind == ORR_COLUMN_TEXT) {
        fputs(cell->text, file);
    } else if (cell->kind == ORR_COLUMN_NUMBER) {
        fprintf(file, "%g", cell->number);
    } else if (cell->integer != ORR_NEVER) {
        fprintf(file, "%g", (double)cell->integer / (cell->kind == ORR_COLUMN_INTEGER ? 1 : 60e9));
    }
    fputc('|', file);
}

static void collect(void *user, const OrrEffect *effect) {
    const Streams *to = user;
    if (effect->kind == ORR_EFFECT_DATA) return;
    if (effect->kind != ORR_EFFECT_ROW) {
        fprintf(to->output, "%s%s", ftell(to->output) ? " " : "", (const char *)effect->data);
        return;
    }
    OrrCell cells[ORR_MAX_COLUMNS];
    size_t count = orr_read_row(effect->data, effect->size, cells);
    fprintf(to->rows, "%s|%g|%s|", effect->channel, (double)effect->time / 60e9, effect->source);
    for (size_t i = 0; i < count; i++) print_cell(to->rows, &cells[i]);
    fputc('\n', to->rows);
}

static void replicate(Trial *trial, OrrRunOptions options) {
    const OrrVariant *base = orr_scenario_base(trial->scenario);
    trial->means = calloc(orr_model_metric_count(trial->model), sizeof(double));
    options.seed = base->seed;
    Streams streams = {open_memstream(&trial->output, &trial->output_size),
                       open_memstream(&trial->rows, &trial->rows_size)};
    options.user = &streams;
    options.on_effect = collect;
    for (uint32_t i = 0; i < base->replications && !trial->error.kind; i++) {
        OrrResult *result = orr_run(trial->model, &options, &trial->error);
        if (!result) break;
        if (result->ending == ORR_ENDED_BY_ERROR) trial->error = result->error;
        for (size_t m = 0; m < result->metric_count; m++) {
            trial->means[m] += result->metrics[m] / base->replications;
        }
        trial->digest = result->digest;
        trial->rolled_back += result->rolled_back;
        orr_result_destroy(result);
        options.replication++;
    }
    fclose(streams.output);
    fclose(streams.rows);
}

Trial *try_file(const char *path, const char *replications, const OrrRunOptions *options) {
    Trial *trial = calloc(1, sizeof *trial);
    OrrScenarioOptions overrides = {.replications = replications};
    trial->scenario = orr_scenario_load(path, &overrides, &trial->error);
    if (!trial->scenario) return trial;
    const OrrVariant *base = orr_scenario_base(trial->scenario);
    trial->model = orr_scenario_build(trial->scenario, base, &trial->error);
    if (!trial->model) return trial;
    replicate(trial, options ? *options : (OrrRunOptions){.sync = ORR_SYNC_SEQUENTIAL});
    return trial;
}

Trial *try_text(const char *text, const OrrRunOptions *options) {
    char path[] = BUILD_DIR "/trial-XXXXXX.yaml";
    FILE *file = fdopen(mkstemps(path, (int)strlen(".yaml")), "w");
    assert_non_null(file);
    fputs(text, file);
    assert_int_equal(fclose(file), 0);
    Trial *trial = try_file(path, NULL, options);
    unlink(path);
    return trial;
}

Trial *completed(Trial *trial) {
    if (!trial->error.kind) return trial;
    if (trial->scenario) fputs(orr_scenario_source(trial->scenario), stderr);
    fail_msg("line %d: %s", trial->error.line, trial->error.message);
    return trial;
}

Trial *simulate(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *text = NULL;
    assert_true(vasprintf(&text, format, arguments) > 0);
    va_end(arguments);
    Trial *trial = try_text(text, NULL);
    free(text);
    return completed(trial);
}

Trial *simulate_in_detail(const char *text) {
    return completed(try_text(text, &(OrrRunOptions){.sync = ORR_SYNC_SEQUENTIAL, .detail = true}));
}

void check_refusal(const char *text, int line, const char *words) {
    Trial *trial = try_text(text, NULL);
    if (trial->model || trial->error.line != line || !strstr(trial->error.message, words)) {
        fail_msg("%swanted line %d: %s\ngot line %d: %s", text, line, words, trial->error.line,
                 trial->error.message);
    }
    discard(trial);
}

void check_row(const Trial *trial, const char *text, const char *file, int line) {
    if (strstr(trial->rows, text)) return;
    fputs(trial->rows, stderr);
    print_error("no row has %s\n", text);
    _fail(file, line);
}

void discard(Trial *trial) {
    orr_model_destroy(trial->model);
    orr_scenario_destroy(trial->scenario);
    free(trial->means);
    free(trial->output);
    free(trial->rows);
    free(trial);
}

double mean(const Trial *trial, const char *metric) {
    size_t index = 0;
    OrrError error;
    if (!orr_model_find_metric(trial->model, metric, (OrrPlace){0}, &index, &error)) {
        fail_msg("%s", error.message);
    }
    return trial->means[index];
}

double minutes(const Trial *trial, const char *metric) { return mean(trial, metric) / 60; }

double hourly(const Trial *trial, const char *metric) { return mean(trial, metric) * 3600; }

void check_near(double value, double expected, double tolerance, const char *what, const char *file,
                int line) {
    if (fabs(value - expected) <= tolerance) return;
    print_error("%s is %.12g, not %.12g +- %g\n", what, value, expected, tolerance);
    _fail(file, line);
}
