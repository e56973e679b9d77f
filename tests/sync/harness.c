#include "harness.h"

#include "shuffle.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

static OrrCluster *mpi;

void harness_begin(void) {
    OrrError error;
    if (orr_cluster_join(&mpi, &error)) return;
    fprintf(stderr, "%s\n", error.message);
    exit(1);
}

int harness_end(int status) {
    if (status == 0) orr_cluster_leave(mpi);
    return status;
}

OrrTime one_tick(const void *self) {
    (void)self;
    return 1;
}

OrrModel *build_sketch(Sketch sketch) {
    char count[16];
    snprintf(count, sizeof count, "%d", sketch.count ? sketch.count : 1);
    OrrBuilder *builder = orr_builder_create();
    orr_set_resolution(builder, ORR_TEXT("1 s"));
    if (sketch.until) orr_set_until(builder, ORR_TEXT(sketch.until));
    if (sketch.warmup) orr_set_warmup(builder, ORR_TEXT(sketch.warmup));
    orr_add_entity(builder, &(OrrEntitySpec){.name = "node", .count = ORR_TEXT(count)});
    orr_add_component(builder, &(OrrComponentSpec){"part", sketch.type, sketch.fields});
    OrrError error;
    OrrModel *model = orr_build(builder, &error);
    if (!model) fail_msg("%s", error.message);
    return model;
}

void outcome_print(Outcome *outcome, const char *format, ...) {
    char line[512];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    size_t length = strlen(line);
    if (!ARRAY_RESERVE(&outcome->output, length + 1)) abort();
    memcpy(outcome->output.items + outcome->output.count, line, length + 1);
    outcome->output.count += length;
}

void outcome_free(Outcome *outcome) {
    orr_result_destroy(outcome->result);
    free(outcome->output.items);
}

double outcome_metric(const OrrModel *model, const Outcome *outcome, const char *name) {
    size_t index = 0;
    OrrError error;
    if (!orr_model_find_metric(model, name, (OrrPlace){0}, &index, &error)) {
        fail_msg("%s", error.message);
    }
    return outcome->result->metrics[index];
}

static void note_effect(void *user, const OrrEffect *effect) {
    if (effect->kind == ORR_EFFECT_TEXT) {
        outcome_print(user, "%" PRId64 " %s\n", effect->time, (const char *)effect->data);
    } else if (effect->kind == ORR_EFFECT_POINT) {
        outcome_print(user, "%" PRId64 " %s.%s = %g\n", effect->time, effect->source,
                      effect->channel, *(const double *)effect->data);
    } else if (strcmp(effect->channel, orr_answer_table.name) == 0) {
        OrrCell cells[ORR_MAX_COLUMNS];
        orr_read_row(effect->data, effect->size, cells);
        outcome_print(user, "%" PRId64 " %s %s ", effect->time, cells[0].text, cells[1].text);
        if (!*cells[4].text) outcome_print(user, "%g", cells[2].number);
        outcome_print(user, "%s\n", cells[4].text);
    } else {
        outcome_print(user, "%" PRId64 " %s: %.*s\n", effect->time, effect->channel,
                      (int)effect->size, (const char *)effect->data);
    }
}

typedef struct Trial {
    const OrrModel *model;
    Way way;
    Outcome outcomes[MOST_RANKS];
} Trial;

static void run_rank(const OrrCluster *cluster, void *context) {
    Trial *trial = context;
    Way way = trial->way;
    Outcome *outcome = &trial->outcomes[cluster && cluster != mpi ? cluster->rank : 0];
    OrrRunOptions options = {.seed = way.seed,
                             .sync = way.sync,
                             .workers = way.workers,
                             .memory = way.memory,
                             .force_rollbacks = way.force_rollbacks,
                             .profile = way.profile,
                             .cluster = cluster,
                             .user = outcome,
                             .on_effect = note_effect};
    outcome_print(outcome, "%s", "");
    OrrRun *run = orr_run_create(trial->model, &options, &outcome->error);
    if (!run) return;
    if (way.drive) {
        way.drive(run, trial->model, outcome);
    } else {
        orr_run_advance(run, ORR_NEVER);
    }
    outcome->result = orr_run_finish(run, &outcome->error);
}

Outcome run_one_way(const OrrModel *model, Way way) {
    Trial trial = {model, way};
    if (way.ranks <= 1 || mpi) {
        run_rank(way.ranks > 1 ? mpi : NULL, &trial);
        return trial.outcomes[0];
    }
    shuffle_run(way.ranks, run_rank, &trial);
    const OrrResult *first = trial.outcomes[0].result;
    for (int rank = 1; rank < way.ranks; rank++) {
        Outcome *other = &trial.outcomes[rank];
        assert_int_equal(other->result != NULL, first != NULL);
        assert_string_equal(other->error.message, trial.outcomes[0].error.message);
        if (first && other->result) assert_int_equal(other->result->digest, first->digest);
        outcome_free(other);
    }
    return trial.outcomes[0];
}

static const char *difference(const Outcome *expected, const Outcome *outcome, Way way) {
    const OrrResult *a = expected->result;
    const OrrResult *b = outcome->result;
    if (!b) return outcome->error.message;
    if (strcmp(a->error.message, b->error.message) != 0) return "the error differs";
    if (a->ending != b->ending) return "the ending differs";
    if (a->time != b->time) return "the end time differs";
    if (a->events != b->events) return "the number of events differs";
    if (a->digest != b->digest) return "the digest differs";
    if (a->random != b->random) return "whether it is random differs";
    if (a->profile.critical_path != b->profile.critical_path) return "the critical path differs";
    bool sees_effects = !mpi || way.ranks <= 1 || mpi->rank == 0;
    bool same_output = strcmp(expected->output.items, outcome->output.items) == 0;
    return sees_effects && !same_output ? "the output differs" : NULL;
}

static void compare_way(const OrrModel *model, Outcome *expected, Way way) {
    Outcome outcome = run_one_way(model, way);
    const char *problem = difference(expected, &outcome, way);
    if (problem || !outcome.result) {
        fail_msg("%s on %d threads of %d ranks%s, seed %" PRIu64 ": %s", orr_sync_name(way.sync),
                 way.workers, way.ranks, way.force_rollbacks ? " with forced rollbacks" : "",
                 way.seed, problem);
        return;
    }
    const OrrProfile *profile = &outcome.result->profile;
    OrrProfile *seen = &expected->seen;
    seen->anti_messages += profile->anti_messages;
    seen->rollbacks_by_straggler += way.force_rollbacks ? 0 : profile->rollbacks_by_straggler;
    seen->rollbacks_by_cancellation += profile->rollbacks_by_cancellation;
    seen->rollbacks_by_engine += profile->rollbacks_by_engine;
    seen->coasted += profile->coasted;
    seen->sends_kept += profile->sends_kept;
    if (way.sync == ORR_SYNC_BREATHING_BUCKETS) assert_int_equal(profile->anti_messages, 0);
    if (way.sync == ORR_SYNC_BUCKETS) assert_int_equal(outcome.result->rolled_back, 0);
    outcome_free(&outcome);
}

Outcome run_every_way(const OrrModel *model, Way base) {
    static const struct {
        int workers;
        int ranks;
        bool force_rollbacks;
    } shapes[] = {
        {3, 1}, {1, 2}, {2, 2, true},
#ifndef __SANITIZE_THREAD__ /* these have one thread, or share nothing that those above do not */
        {1, 1}, {2, 1}, {4, 1},       {2, 2}, {1, 3}, {1, 1, true},
#endif
    };
    Way way = base;
    way.sync = ORR_SYNC_SEQUENTIAL;
    Outcome expected = run_one_way(model, way);
    if (!expected.result) fail_msg("%s", expected.error.message);
    for (way.sync = 0; expected.result && way.sync < ORR_SYNC_COUNT; way.sync++) {
        if (way.sync == ORR_SYNC_BUCKETS && orr_model_lookahead(model) == 0) continue;
        for (size_t i = 0; i < COUNT_OF(shapes); i++) {
            way.workers = shapes[i].workers;
            way.ranks = shapes[i].ranks;
            way.force_rollbacks = shapes[i].force_rollbacks;
            if (way.force_rollbacks && way.sync < ORR_SYNC_BREATHING_BUCKETS) continue;
            if (way.sync == ORR_SYNC_SEQUENTIAL && (way.ranks != 2 || way.workers != 1)) continue;
            if (mpi && way.ranks != 2) continue;
            compare_way(model, &expected, way);
        }
    }
    return expected;
}

void assert_prints(Sketch sketch, const char *expected) {
    OrrModel *model = build_sketch(sketch);
    Outcome outcome = run_every_way(model, (Way){0});
    assert_string_equal(outcome.result->error.message, "");
    assert_string_equal(outcome.output.items, expected);
    outcome_free(&outcome);
    orr_model_destroy(model);
}

void assert_fails(Sketch sketch, const char *expected) {
    OrrModel *model = build_sketch(sketch);
    Outcome outcome = run_every_way(model, (Way){0});
    assert_int_equal(outcome.result->ending, ORR_ENDED_BY_ERROR);
    assert_holds(outcome.result->error.message, expected);
    outcome_free(&outcome);
    orr_model_destroy(model);
}
