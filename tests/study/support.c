#include "support.h"

#include "base/hash.h"

#include <orrery/orrery.h>

#include <math.h>
#include <pthread.h>
#include <stdlib.h>

typedef struct Clock {
    int64_t limit;
    double value;
    double fail_above;
    bool random;
    bool speaks;
    double draw;
    int64_t ticks;
    OrrLevel hand;
    OrrTally idle;
} Clock;

static void tick(OrrContext *sim, Clock *clock, const void *payload) {
    (void)payload;
    orr_set_level(sim, &clock->hand, (double)++clock->ticks);
    if (clock->speaks) {
        orr_print(sim, "tick %ld, draw %-800a", (long)clock->ticks, clock->draw);
        orr_record(sim, "beat", (double)clock->ticks);
    }
    if (clock->ticks < clock->limit) {
        orr_send(sim, orr_port(sim, 0), orr_seconds(sim, 1), NULL, 0);
    } else if (clock->draw > clock->fail_above) {
        orr_fail(sim, "the spring broke");
    }
}

static void start(OrrContext *sim, Clock *clock) {
    if (clock->random) {
        OrrStream stream = orr_stream(sim, "draw");
        clock->draw = orr_uniform(&stream);
        clock->value += clock->draw;
    }
    orr_send(sim, orr_port(sim, 0), orr_seconds(sim, 1), NULL, 0);
}

static const OrrComponentType clock_type = {
    .name = "clock",
    .size = sizeof(Clock),
    .fields = ORR_FIELDS({ORR_FIELD(Clock, limit)}, {ORR_FIELD(Clock, value), .unit = "s"},
                         {ORR_FIELD(Clock, fail_above)}, {ORR_FIELD(Clock, random)},
                         {ORR_FIELD(Clock, speaks)}),
    .events = ORR_EVENTS(ORR_EVENT(tick, 0)),
    .metrics = ORR_METRICS({ORR_METRIC(Clock, value), .unit = "s"}, {ORR_METRIC(Clock, ticks)},
                           {ORR_METRIC(Clock, hand)}, {ORR_METRIC(Clock, idle)}),
    .start = ORR_START(start),
};

OrrModel *clock_model(ClockSpec spec) {
    OrrBuilder *builder = orr_builder_create();
    orr_set_parameter(builder, "goal", ORR_TEXT("2 min"));
    if (spec.until) orr_set_until(builder, ORR_TEXT(spec.until));
    if (spec.irreversible) orr_forbid_rollback(builder, "it rings a bell");
    const OrrValue *count = ORR_TEXT(spec.entities);
    orr_add_entity(builder,
                   spec.entities ? &(OrrEntitySpec){"clocks", count} : &(OrrEntitySpec){0});
    const OrrValue *fields =
        ORR_MAP({"limit", ORR_TEXT(spec.ticks ? spec.ticks : "3")},
                {"value", ORR_TEXT(spec.value ? spec.value : "0")},
                {"fail_above", ORR_TEXT(spec.fail_above ? spec.fail_above : "1")},
                {"random", ORR_TEXT(spec.random ? "true" : "false")},
                {"speaks", ORR_TEXT(spec.speaks ? "true" : "false")});
    orr_add_component(builder, &(OrrComponentSpec){"clock", &clock_type, fields});
    OrrError error;
    OrrModel *model = orr_build(builder, &error);
    if (!model) fail_msg("%s", error.message);
    return model;
}

const OrrEstimate *estimate_of(const OrrCaseResult *result, const char *metric) {
    size_t index = 0;
    while (index < result->metric_count && strcmp(result->metrics[index].name, metric) != 0)
        index++;
    assert_true(index < result->metric_count);
    return &result->estimates[index];
}

static void on_entry(void *user, const OrrEntry *entry) {
    Trial *trial = user;
    OrrEntry kept = {entry->kind, entry->variant, entry->replication, entry->time,
                     .value = entry->result ? entry->result->metrics[0] : entry->value};
    double numbers[] = {kept.kind, (double)kept.variant, kept.replication, kept.time, kept.value};
    uint64_t hash = XXH3_64bits_withSeed(numbers, sizeof numbers, trial->transcript);
    if (entry->name) hash = hash_pair(hash, hash_text(entry->name));
    if (entry->text) hash = hash_pair(hash, hash_text(entry->text));
    trial->transcript = entry->result ? hash_pair(hash, entry->result->digest) : hash;
    if (!ARRAY_PUSH(&trial->entries, kept)) abort();
}

static bool on_progress(void *user, const OrrStudyProgress *progress) {
    const Trial *trial = user;
    return trial->interrupt_after == 0 || progress->events < trial->interrupt_after;
}

/* It asserts nothing, because cmocka's assertions belong to the main thread. */
static void attempt(Trial *trial, const OrrStudySpec *spec, OrrStudyOptions options) {
    OrrError error;
    options.user = trial;
    options.on_entry = on_entry;
    options.on_progress = on_progress;
    trial->study = orr_study_create(spec, &error);
    trial->result = trial->study ? orr_study_run(trial->study, &options, &error) : NULL;
    if (!trial->result) print_error("%s\n", error.message);
}

void trial_run(Trial *trial, const OrrStudySpec *spec, OrrStudyOptions options) {
    attempt(trial, spec, options);
    assert_non_null(trial->result);
}

void trial_end(Trial *trial) {
    orr_study_result_destroy(trial->result);
    orr_study_destroy(trial->study);
    free(trial->entries.items);
}

enum { MOST_RANKS = 4 };

typedef struct Rank {
    OrrCluster cluster;
    struct Rank *all;
    pthread_barrier_t *barrier;
    const void *offered;
    size_t offered_size;
    OrrVote vote;
    Trial *trial;
    const OrrStudySpec *spec;
    int workers;
} Rank;

static void *gather(void *state, const void *bytes, size_t size, size_t *sizes) {
    Rank *rank = state;
    rank->offered = bytes;
    rank->offered_size = size;
    pthread_barrier_wait(rank->barrier);
    ARRAY(char) all = {0};
    for (int i = 0; i < rank->cluster.size; i++) {
        sizes[i] = rank->all[i].offered_size;
        if (!ARRAY_RESERVE(&all, sizes[i] + 1) || !all.items) abort();
        memcpy(all.items + all.count, rank->all[i].offered, sizes[i]);
        all.count += sizes[i];
    }
    pthread_barrier_wait(rank->barrier);
    return all.items;
}

static void begin_vote(void *state, const OrrVote *vote) {
    Rank *rank = state;
    size_t sizes[MOST_RANKS];
    OrrVote *votes = gather(rank, vote, sizeof *vote, sizes);
    for (int i = 1; i < rank->cluster.size; i++) orr_combine_votes(votes, &votes[i]);
    memcpy(&rank->vote, votes, sizeof *votes);
    free(votes);
}

static bool end_vote(void *state, OrrVote *result) {
    *result = ((Rank *)state)->vote;
    return true;
}

static void *run_rank(void *argument) {
    Rank *rank = argument;
    attempt(rank->trial, rank->spec,
            (OrrStudyOptions){.workers = rank->workers, .cluster = &rank->cluster});
    return NULL;
}

void trial_run_on_ranks(Trial *trials, int ranks, const OrrStudySpec *spec, int workers) {
    Rank all[MOST_RANKS];
    pthread_t threads[MOST_RANKS];
    pthread_barrier_t barrier;
    pthread_barrier_init(&barrier, NULL, (unsigned)ranks);
    for (int i = 0; i < ranks; i++) {
        all[i] = (Rank){{i, ranks, ranks, &all[i], .begin_vote = begin_vote, .end_vote = end_vote,
                         .gather = gather},
                        all,
                        &barrier,
                        .trial = &trials[i],
                        .spec = spec,
                        .workers = workers};
    }
    for (int i = 0; i < ranks; i++) {
        assert_int_equal(pthread_create(&threads[i], NULL, run_rank, &all[i]), 0);
    }
    for (int i = 0; i < ranks; i++) pthread_join(threads[i], NULL);
    pthread_barrier_destroy(&barrier);
    for (int i = 0; i < ranks; i++) assert_non_null(trials[i].result);
}

void assert_same_results(const OrrStudyResult *first, const OrrStudyResult *second) {
    assert_int_equal(first->digest, second->digest);
    assert_int_equal(first->events, second->events);
    assert_int_equal(first->failed, second->failed);
    assert_int_equal(first->case_count, second->case_count);
    for (size_t i = 0; i < first->case_count; i++) {
        const OrrCaseResult *one = &first->cases[i];
        const OrrCaseResult *other = &second->cases[i];
        assert_int_equal(one->completed, other->completed);
        assert_int_equal(one->ending, other->ending);
        for (size_t metric = 0; metric < one->metric_count; metric++) {
            assert_memory_equal(&one->estimates[metric], &other->estimates[metric],
                                offsetof(OrrEstimate, count) + sizeof(uint32_t));
        }
    }
}

void assert_near(double value, double expected, double tolerance) {
    if (fabs(value - expected) <= tolerance) return;
    fail_msg("%.17g is not within %g of %.17g", value, tolerance, expected);
}
