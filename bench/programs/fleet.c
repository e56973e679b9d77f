/* Times the fleet example once it is under way, and the check of all pairs that it replaces.
 *
 *     bench_fleet FILE AIRCRAFT RANGE_KM SPAN_S FIRST FURTHER
 *     bench_fleet pairs AIRCRAFT RANGE_KM SCANS
 *
 * The first prints the wall time of the start with so many spans of simulated time, then that of
 * each further span, and then the mean number of targets in an aircraft's range. The second prints
 * the wall time of one scan, and the same mean. */
#include <orrery/geo.h>
#include <orrery/random.h>
#include <orrery/run.h>
#include <orrery/scenario.h>

#include <stdlib.h>
#include <string.h>
#include <time.h>

static double wall_seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

static _Noreturn void give_up(const OrrError *error) {
    char text[2048];
    fprintf(stderr, "%s\n", orr_error_format(error, text, sizeof text));
    exit(2);
}

static void time_fleet(char **words) {
    char aircraft[64];
    char range[64];
    snprintf(aircraft, sizeof aircraft, "aircraft=%s", words[2]);
    snprintf(range, sizeof range, "range=%s km", words[3]);
    OrrScenarioOptions changes = {(const char *[]){aircraft, range}, 2, .until = "1 yr"};
    OrrError error;
    OrrScenario *scenario = orr_scenario_load(words[1], &changes, &error);
    OrrModel *model =
        scenario ? orr_scenario_build(scenario, orr_scenario_base(scenario), &error) : NULL;
    size_t in_range;
    if (!model ||
        !orr_model_find_metric(model, "aircraft.radar.in_range", (OrrPlace){0}, &in_range, &error))
        give_up(&error);

    double began = wall_seconds();
    OrrRunOptions options = {.seed = 1, .workers = 1};
    OrrRun *run = orr_run_create(model, &options, &error);
    if (!run) give_up(&error);
    OrrTime span = (OrrTime)(strtod(words[4], NULL) * orr_model_ticks_per_second(model));
    long first = strtol(words[5], NULL, 10);
    for (long i = first; i <= first + strtol(words[6], NULL, 10); i++) {
        orr_run_advance(run, i * span);
        double now = wall_seconds();
        printf("%g ", now - began);
        began = now;
    }
    OrrResult *result = orr_run_finish(run, &error);
    if (!result) give_up(&error);
    if (result->ending == ORR_ENDED_BY_ERROR) give_up(&result->error);
    printf("%g\n", result->metrics[in_range]);
    orr_result_destroy(result);
    orr_model_destroy(model);
    orr_scenario_destroy(scenario);
}

static OrrGeodetic random_place(OrrStream *stream) {
    double latitude = asin(2 * orr_uniform(stream) - 1);
    double longitude = ORR_PI * (2 * orr_uniform(stream) - 1);
    return (OrrGeodetic){latitude, longitude, 6e3 + 6e3 * orr_uniform(stream)};
}

/* All is in its favour: the radars scan together, so that each position is worked out once and
 * each pair is tried once, and it neither detects nor tracks nor sends anything. */
static long count_pairs(const OrrSegment *legs, OrrVector *positions, size_t count, double time,
                        double range) {
    long pairs = 0;
    for (size_t i = 0; i < count; i++) {
        OrrVector own = positions[i] = orr_segment_at(&legs[i], time).position;
        for (size_t j = 0; j < i; j++) {
            OrrVector offset = orr_minus(positions[j], own);
            pairs += orr_dot(offset, offset) <= range * range;
        }
    }
    return pairs;
}

static void time_pairs(char **words) {
    size_t count = strtoul(words[2], NULL, 10);
    double range = 1e3 * strtod(words[3], NULL);
    long scans = strtol(words[4], NULL, 10);
    OrrSegment *legs = calloc(count, sizeof *legs);
    OrrVector *positions = calloc(count, sizeof *positions);
    OrrStream stream = {{0x9e3779b97f4a7c15U, 0xbf58476d1ce4e5b9U}};
    OrrError error = {.message = "out of memory"};
    if (!legs || !positions) give_up(&error);
    for (size_t i = 0; i < count; i++) {
        OrrGeodetic from = random_place(&stream);
        if (!orr_great_circle_segment(from, random_place(&stream), 340.3, 0, &legs[i], &error))
            give_up(&error);
    }
    double began = wall_seconds();
    long pairs = 0;
    for (long scan = 0; scan < scans; scan++)
        pairs += count_pairs(legs, positions, count, 2.0 * (double)scan, range);
    printf("%g %g\n", (wall_seconds() - began) / (double)scans,
           2.0 * (double)pairs / (double)scans / (double)count);
    free(legs);
    free(positions);
}

int main(int count, char **words) {
    if (count == 5 && strcmp(words[1], "pairs") == 0) {
        time_pairs(words);
    } else if (count == 7) {
        time_fleet(words);
    } else {
        fputs("usage: bench_fleet FILE AIRCRAFT RANGE_KM SPAN_S FIRST FURTHER\n"
              "       bench_fleet pairs AIRCRAFT RANGE_KM SCANS\n",
              stderr);
        return 2;
    }
    return 0;
}
