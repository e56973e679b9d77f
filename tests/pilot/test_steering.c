/* A pilot's input has the effect of a scenario's `schedule`, and its log repeats the study. */
#include "../sync/shuffle.h"
#include "base/array.h"
#include "trial.h"

#include <orrery/pilot.h>

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define HARBOUR SOURCE_DIR "/tests/pilot/harbour.yaml"
#define HOUR (INT64_C(3600) * 1000000000)

enum { MOST_METRICS = 200 };

typedef struct Trip Trip;

/* One study with a pilot, and what came of it. */
struct Trip {
    OrrPilotOptions options;
    OrrScenarioOptions overrides;
    OrrStudyOptions study;
    int ranks;

    /* Called at each pause; the pilot then resumes unless it returns false. */
    bool (*at_pause)(Trip *trip, OrrPilot *pilot, OrrPilotStatus status);
    double pause;
    int pauses_seen;

    uint64_t digest;
    double means[MOST_METRICS];
    double time;
    bool partial;
    bool pooled;
    OrrTime last_told; /* to the peer, before the run's ending */
    OrrError failure;
    char log[32];
    char save[32];
};

static FILE *new_file(char path[static 32]) {
    memcpy(path, "/tmp/orrery-test-XXXXXX", sizeof "/tmp/orrery-test-XXXXXX");
    return fdopen(mkstemp(path), "w");
}

static void turn(void *state, OrrPilot *pilot, const OrrVoyage *voyage) {
    Trip *trip = state;
    OrrPilotStatus status = orr_pilot_status(pilot);
    trip->last_told = status.time;
    if (!status.paused) return;
    OrrLoad load;
    orr_run_load(voyage->run, &load);
    assert_true(load.worker_count >= 1);
    if (trip->at_pause(trip, pilot, status)) orr_pilot_resume(pilot);
    trip->pauses_seen++;
}

static void keep_outcome(Trip *trip, OrrPilot *pilot, const OrrStudyResult *result) {
    const OrrCaseResult *base = result->cases;
    trip->digest = result->digest;
    trip->time = base->time;
    trip->partial = result->partial;
    trip->pooled = result->pooled;
    assert_in_range(base->metric_count, 1, MOST_METRICS);
    for (size_t i = 0; i < base->metric_count; i++) trip->means[i] = base->estimates[i].mean;
    if (orr_pilot_failure(pilot)) trip->failure = *orr_pilot_failure(pilot);
    FILE *log = new_file(trip->log);
    assert_true(orr_pilot_write_log(pilot, log, &(OrrError){0}));
    fclose(log);
}

static void fly_rank(const OrrCluster *cluster, void *context) {
    Trip *trip = context;
    bool leads = !cluster || cluster->rank == 0;
    OrrError error = {0};
    OrrPilotOptions options = trip->options;
    options.overrides = &trip->overrides;
    OrrPilot *pilot = orr_pilot_create(&options, &error);
    if (!pilot) fail_msg("%s", error.message);
    if (leads && trip->at_pause)
        assert_true(orr_pilot_add_peer(pilot, &(OrrPeer){trip, .turn = turn}, &error));
    if (trip->pause > 0) assert_true(orr_pilot_pause_at(pilot, trip->pause));
    OrrScenario *scenario = orr_scenario_load(HARBOUR, orr_pilot_overrides(pilot), &error);
    OrrStudy *study = scenario ? orr_study_from_scenario(scenario, &error) : NULL;
    if (!study) fail_msg("%s", error.message);
    OrrStudyOptions how = trip->study;
    how.cluster = cluster;
    how.steering = orr_pilot_steering(pilot);
    OrrStudyResult *result = orr_study_run(study, &how, &error);
    if (!result) fail_msg("%s", error.message);
    if (result && leads) keep_outcome(trip, pilot, result);
    orr_study_result_destroy(result);
    orr_pilot_destroy(pilot);
    orr_study_destroy(study);
    orr_scenario_destroy(scenario);
}

static void fly(Trip *trip) {
    if (trip->ranks > 1) {
        shuffle_run(trip->ranks, fly_rank, trip);
    } else {
        fly_rank(NULL, trip);
    }
}

static void forget(const Trip *trip) {
    unlink(trip->log);
    unlink(trip->save);
}

static void assert_repeats(const Trip *trip) {
    Trip again = {.options.replay = trip->log};
    fly(&again);
    assert_string_equal(again.failure.message, "");
    assert_int_equal(again.digest, trip->digest);
    forget(&again);
}

static bool redirect(Trip *trip, OrrPilot *pilot, OrrPilotStatus status) {
    (void)trip;
    OrrError error;
    assert_int_equal(status.time, HOUR);
    assert_false(
        orr_pilot_command(pilot, "ship[1].redirect", "{place: Harbor}", ORR_NEXT_TICK, &error));
    if (!strstr(error.message, "did you mean 'Harbour'")) fail_msg("%s", error.message);
    assert_false(orr_pilot_command(pilot, "ship[1].halt", NULL, HOUR, &error));
    assert_non_null(strstr(error.message, "that time has passed"));
    assert_true(
        orr_pilot_command(pilot, "ship[0].set_speed", "{\"speed\": \"5 kn\"}", 3 * HOUR, &error));
    assert_true(
        orr_pilot_command(pilot, "ship[1].redirect", "{place: Harbour}", ORR_NEXT_TICK, &error));
    return true;
}

static void commands_work_like_the_schedule_in_every_run_and_mode(void **state) {
    (void)state;
    const char *orders =
        "orders=[{at: 3600.000000001 s, command: 'ship[1].redirect', with: Harbour},"
        " {at: 3 h, command: 'ship[0].set_speed', with: 5 kn}]";
    Trip scheduled = {.overrides = {&orders, 1}};
    Trip plain = {0};
    fly(&scheduled);
    fly(&plain);
    assert_memory_not_equal(scheduled.means, plain.means, sizeof plain.means);
    uint64_t digest = 0;
    for (int way = 0; way < 2 * ORR_SYNC_COUNT; way++) {
        Trip trip = {.study = {(OrrSync)(way / 2), 2 - way % 2},
                     .ranks = 1 + way % 2,
                     .at_pause = redirect,
                     .pause = 3600};
        fly(&trip);
        assert_int_equal(trip.pauses_seen, 1);
        assert_int_equal(trip.pooled, way / 2 == ORR_SYNC_AUTO || way / 2 == ORR_SYNC_SEQUENTIAL);
        assert_memory_equal(trip.means, scheduled.means, sizeof trip.means);
        if (way == 0) digest = trip.digest;
        assert_int_equal(trip.digest, digest);
        assert_repeats(&trip);
        forget(&trip);
    }
    forget(&scheduled);
    forget(&plain);
}

static bool step_thrice(Trip *trip, OrrPilot *pilot, OrrPilotStatus status) {
    static const OrrTime times[] = {-1, HOUR, 2 * HOUR};
    if (trip->pauses_seen < 3) assert_int_equal(status.time, times[trip->pauses_seen]);
    if (trip->pauses_seen == 3) assert_in_range(status.time, 2 * HOUR + 1, 3 * HOUR);
    if (trip->pauses_seen < 3) orr_pilot_step(pilot, trip->pauses_seen < 2 ? 3600 : 0);
    return trip->pauses_seen == 3;
}

static void pacing_pausing_and_stepping_change_nothing(void **state) {
    (void)state;
    Trip plain = {0};
    Trip trip = {.options = {.speed = 1e6, .paused = true}, .at_pause = step_thrice};
    fly(&plain);
    fly(&trip);
    assert_int_equal(trip.pauses_seen, 4);
    assert_int_equal(trip.digest, plain.digest);
    forget(&plain);
    forget(&trip);
}

static void a_pause_and_the_end_are_exact_among_many_samples(void **state) {
    (void)state;
    const char *sampling = "sampling=7 s";
    Trip sparse = {.overrides.replications = "1", .at_pause = redirect, .pause = 3600};
    Trip dense = sparse;
    dense.overrides.settings = &sampling;
    dense.overrides.setting_count = 1;
    fly(&sparse);
    fly(&dense);
    assert_int_equal(dense.pauses_seen, 1);
    assert_int_equal(dense.last_told, 10 * HOUR);
    assert_int_equal(dense.digest, sparse.digest);
    forget(&sparse);
    forget(&dense);
}

static bool stop(Trip *trip, OrrPilot *pilot, OrrPilotStatus status) {
    (void)trip, (void)status;
    orr_pilot_stop(pilot);
    return false;
}

static bool interrupt(Trip *trip, OrrPilot *pilot, OrrPilotStatus status) {
    (void)trip, (void)status;
    orr_pilot_interrupt(pilot);
    return false;
}

static void a_stop_ends_every_run_there_and_an_interruption_the_study(void **state) {
    (void)state;
    Trip shorter = {.overrides.until = "2 h"};
    Trip stopped = {.at_pause = stop, .pause = 7200};
    Trip interrupted = {.at_pause = interrupt, .pause = 7200};
    fly(&shorter);
    fly(&stopped);
    fly(&interrupted);
    assert_false(stopped.partial);
    assert_int_equal(stopped.digest, shorter.digest);
    assert_true(interrupted.partial && interrupted.time == 7200);
    assert_repeats(&stopped);
    assert_repeats(&interrupted);
    forget(&shorter);
    forget(&stopped);
    forget(&interrupted);
}

static bool redirect_and_save(Trip *trip, OrrPilot *pilot, OrrPilotStatus status) {
    if (trip->pauses_seen == 0)
        return orr_pilot_pause_at(pilot, 7200) && redirect(trip, pilot, status);
    FILE *file = new_file(trip->save);
    assert_true(orr_pilot_save(pilot, file, &(OrrError){0}));
    fclose(file);
    return true;
}

static bool halt_restored(Trip *trip, OrrPilot *pilot, OrrPilotStatus status) {
    assert_int_equal(status.time, 2 * HOUR);
    assert_false(status.replaying);
    return !trip->overrides.seed ||
           orr_pilot_command(pilot, "ship.halt", NULL, ORR_NEXT_TICK, &(OrrError){0});
}

static void a_saved_run_is_restored_and_goes_on(void **state) {
    (void)state;
    Trip saved = {.at_pause = redirect_and_save, .pause = 3600};
    fly(&saved);
    OrrPilotOptions restore = {.paused = true, .replay = saved.save};
    Trip same = {restore, .at_pause = halt_restored};
    Trip changed = {restore, .overrides.seed = "1", .at_pause = halt_restored};
    Trip wrong = {.options.replay = saved.save, .overrides.seed = "2"};
    fly(&same);
    fly(&changed);
    fly(&wrong);
    assert_int_equal(same.pauses_seen, 1);
    assert_int_equal(same.digest, saved.digest);
    assert_int_not_equal(changed.digest, saved.digest);
    assert_repeats(&changed);
    assert_non_null(strstr(wrong.failure.message, "when this log was made"));
    assert_true(wrong.partial);
    Trip *trips[] = {&saved, &same, &changed, &wrong};
    for (size_t i = 0; i < COUNT_OF(trips); i++) forget(trips[i]);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(commands_work_like_the_schedule_in_every_run_and_mode),
        cmocka_unit_test(pacing_pausing_and_stepping_change_nothing),
        cmocka_unit_test(a_pause_and_the_end_are_exact_among_many_samples),
        cmocka_unit_test(a_stop_ends_every_run_there_and_an_interruption_the_study),
        cmocka_unit_test(a_saved_run_is_restored_and_goes_on),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
