/* What `orrery run` keeps of the pictures that tests/web/fixtures/painters.c draws. */
#include "../cli/support.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

static const char loop[] = SOURCE_DIR "/tests/web/fixtures/loop.yaml";
static const char rover[] = SOURCE_DIR "/tests/web/fixtures/rover.yaml";
static const char seas[] = SOURCE_DIR "/tests/web/fixtures/seas.yaml";

#define PAINTERS "models: ['" SOURCE_DIR "/tests/web/fixtures/painters.c']\n"

#define PI 3.14159265358979323846

static double number(const char *statement) { return strtod(query("out", statement), NULL); }

TEST(a_schedule_is_kept_as_intervals) {
    expect(0, ORRERY("run", loop, "--out", "out"));
    assert_string_equal(query("out", "SELECT lane, state, round(time * 1e6), round(duration * 1e6) "
                                     "FROM schedule WHERE variant = 0 AND time < 0.011"),
                        "high|running|0.0|250.0;high|running|10000.0|250.0;"
                        "low|ready|0.0|250.0;low|running|250.0|1000.0;"
                        "low|ready|10000.0|250.0;low|running|10250.0|1000.0;"
                        "never|idle|0.0|1000000.0;");
    assert_string_equal(
        query("out", "SELECT variant, owner, lane, time FROM marks WHERE mark = 'missed'"),
        "0|cpu|low|0.07125;1|cpu|low|0.075;2|cpu|low|0.07125;");
    assert_string_equal(query("out", "SELECT count(*) FROM coverage"), "0;");
    assert_string_equal(listing("out"), "comparison.csv metrics.csv report.html results.sqlite ");
    assert_null(strstr(contents("out/report.html"), "\"Topology\""));
}

/* In "fast", every span is one whole period, so its ends and its middle all lie at 0. */
TEST(lines_between_points_follow_a_curve) {
    expect(0, ORRERY("run", loop, "--out", "out"));
    const double frequencies[] = {5, 2, 100};
    for (int variant = 0; variant < 3; variant++) {
        char statement[160];
        snprintf(statement, sizeof statement,
                 "SELECT group_concat(time || ' ' || value) FROM signals "
                 "WHERE name = 'cpu.high' AND variant = %d",
                 variant);
        double time = 0;
        double value = 0;
        char *next = (char *)query("out", statement);
        for (; *next; next++) {
            double next_time = strtod(next, &next);
            double next_value = strtod(next + 1, &next);
            double between = sin(PI * frequencies[variant] * (time + next_time));
            assert_true(fabs((value + next_value) / 2 - between) < 0.002);
            time = next_time;
            value = next_value;
        }
        assert_true(time == 1);
    }
    assert_true(number("SELECT count(*) FROM signals WHERE name = 'cpu.count' AND variant = 0 AND "
                       "held AND abs(time * 100 - value) < 1e-9") == 101);
}

TEST(a_long_run_is_bounded_and_keeps_its_peaks) {
    save("s.yaml",
         PAINTERS "until: 200 s\ncomponents:\n"
                  "  busy: {type: loop, label: a, period: 10 ms, work: 1 ms, frequency: 10}\n"
                  "  calm: {type: loop, label: b, period: 1 s, work: 1 ms, frequency: 0}\n");
    const char *plain = digest_of(expect(0, ORRERY("run", "s.yaml", "--json")));
    assert_string_equal(digest_of(expect(0, ORRERY("run", "s.yaml", "--json", "--out", "out"))),
                        plain);
    assert_in_range(number("SELECT count(*) FROM signals"), 20000, 60000);
    assert_true(
        number("SELECT count(*) FROM (SELECT 1 FROM signals WHERE name = 'busy.a' GROUP BY "
               "CAST(time * 2 AS INTEGER) HAVING max(value) > 0.998 AND min(value) < -0.998)") ==
        400);
    assert_string_equal(query("out",
                              "SELECT table_name, subject, until > 50, grain > 0 FROM coverage "
                              "WHERE subject <> 'busy.count'"),
                        "signals|busy.a|NULL|1;schedule|busy|1|NULL;");
    assert_true(number("SELECT max(time + duration) - (SELECT until FROM coverage WHERE "
                       "table_name = 'schedule') FROM schedule WHERE owner = 'busy'") <= 1e-9);
    assert_true(number("SELECT count(*) FROM schedule WHERE owner = 'calm' AND lane = 'b'") == 200);
}

TEST(an_endless_flood_of_rows_ends_the_same_in_every_mode) {
    save("s.yaml", PAINTERS "until: 50 s\n"
                            "entities: {e: {count: 2, components: {cpu: {type: loop, label: a, "
                            "period: 2 ms, work: 0.5 ms, frequency: 1}}}}\n");
    const char *totals =
        "SELECT (SELECT total(time * value) FROM signals), total(time * duration), "
        "(SELECT group_concat(until) FROM coverage) FROM schedule";
    expect(0, ORRERY("run", "s.yaml", "--out", "out", "--sync", "sequential"));
    expect(0, ORRERY("run", "s.yaml", "--out", "warp", "--sync", "time-warp", "--workers", "2"));
    assert_string_equal(query("warp", totals), query("out", totals));
    assert_true(number("SELECT count(*) FROM coverage WHERE table_name = 'schedule'") == 2);
}

TEST(thinning_keeps_the_ends_of_a_path) {
    expect(0, ORRERY("run", rover, "--set", "every=0.2 ms", "--out", "out"));
    assert_in_range(number("SELECT count(*) FROM positions"), 5000, 30000);
    assert_string_equal(query("out",
                              "SELECT node, estimated, min(x), max(x), max(off) FROM positions "
                              "GROUP BY 1, 2"),
                        "relay|0|5.0|5.0|1;rover|0|0.0|10.0|0;rover|1|0.0|10.0|0;");
}

TEST(a_crowd_is_drawn_in_part_and_detections_are_sampled_evenly) {
    expect(0, ORRERY("run", seas, "--set", "buoys=5000", "--set", "every=0.5 s", "--out", "out"));
    assert_string_equal(query("out", "SELECT count(DISTINCT object) FROM waypoints"), "203;");
    assert_string_equal(query("out", "SELECT omitted FROM coverage WHERE subject = 'buoy'"),
                        "4800;");
    double sample = number("SELECT sample FROM coverage WHERE table_name = 'detections'");
    assert_true(sample >= 4);
    double expected = 36000 / sample;
    assert_true(fabs(number("SELECT count(*) FROM detections WHERE time < 18000") - expected) <
                5 * sqrt(expected));
    assert_true(fabs(number("SELECT count(*) FROM detections WHERE time > 18000") - expected) <
                5 * sqrt(expected));
}

static double coordinate(const json_t *position, size_t index) {
    return json_number_value(json_array_get(position, index));
}

/* Returns its last position. */
static const json_t *check_line(const json_t *line, const json_t *times) {
    assert_true(json_array_size(line) >= 2);
    assert_int_equal(json_array_size(times), json_array_size(line));
    for (size_t i = 1; i < json_array_size(line); i++) {
        const json_t *position = json_array_get(line, i);
        const json_t *before = json_array_get(line, i - 1);
        assert_true(fabs(coordinate(position, 0)) <= 180 && fabs(coordinate(position, 1)) <= 90);
        assert_true(coordinate(times, i) >= coordinate(times, i - 1));
        assert_true(fabs(coordinate(position, 0) - coordinate(before, 0)) <= 1.000001 ||
                    coordinate(position, 1) > 89.99);
    }
    return json_array_get(line, json_array_size(line) - 1);
}

static const json_t *end_of(const json_t *feature, const char *line) {
    return check_line(AT(feature, "geometry", "coordinates", line),
                      AT(feature, "properties", "times", line));
}

TEST(routes_and_tracks_are_geojson) {
    expect(0, ORRERY("run", seas, "--set", "side=a \"b\"", "--out", "out"));
    json_t *routes = json_load_file("out/routes.geojson", JSON_REJECT_DUPLICATES, NULL);
    const json_t *frigate = AT(routes, "features", "0");
    assert_string_equal(json_string_value(AT(frigate, "properties", "side")), "a \"b\"");

    /* A great circle between equal latitudes peaks halfway, at tan(peak) = tan(30) / cos(9). */
    const json_t *cut = end_of(frigate, "0");
    assert_true(coordinate(cut, 0) == 180);
    assert_true(fabs(coordinate(cut, 1) - atan(tan(PI / 6) / cos(PI / 20)) * 180 / PI) < 1e-4);
    const json_t *resumed = AT(frigate, "geometry", "coordinates", "1", "0");
    assert_true(coordinate(resumed, 0) == -180 && coordinate(resumed, 1) == coordinate(cut, 1));
    assert_true(coordinate(end_of(frigate, "1"), 0) == -171);

    const json_t *polar = AT(routes, "features", "1");
    size_t lines = json_array_size(AT(polar, "geometry", "coordinates"));
    assert_true(coordinate(end_of(polar, lines == 1 ? "0" : "1"), 0) == -80);
    end_of(polar, "0");
    assert_true(coordinate(end_of(AT(routes, "features", "2"), "0"), 0) == 20);
    assert_string_equal(json_string_value(AT(routes, "features", "3", "geometry", "type")),
                        "Point");
    json_decref(routes);

    json_t *tracks = json_load_file("out/tracks.geojson", JSON_REJECT_DUPLICATES, NULL);
    const json_t *track = AT(tracks, "features", "0");
    assert_int_equal(json_integer_value(AT(track, "properties", "track")), 7);
    assert_true(coordinate(end_of(track, "0"), 0) == 180 &&
                coordinate(end_of(track, "1"), 0) == -169);
    json_decref(tracks);

    expect(0, ORRERY("run", rover, "--out", "out", "--replace"));
    assert_string_equal(listing("out"), "metrics.csv report.html results.sqlite ");
}

TEST(the_summary_has_tasks_and_answers) {
    const char *summary = expect(0, ORRERY("run", loop, "--out", "loop")).out;
    assert_holds(summary, "In the base case, 1 deadline is missed, by cpu.\n");
    assert_holds(summary,
                 "       jobs  missed  worst response\n  cpu   101       1         1.25 ms\n");
    assert_null(strstr(summary, "etrics"));

    Process process = expect(0, ORRERY("run", rover, "--out", "out", "--replications", "2"));
    assert_holds(process.out, "  0 s  rover  where  range 1.5 km, port relay\n\n");
    assert_string_equal(query("out", "SELECT replication, name, value, unit, text FROM answers"),
                        "0|range|1500.0|m|NULL;0|port|NULL|NULL|relay;"
                        "1|range|1500.0|m|NULL;1|port|NULL|NULL|relay;");
    const json_t *json = json_of(expect(0, ORRERY("run", rover, "--json")));
    assert_true(json_number_value(AT(json, "answers", "0", "value")) == 1500);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        IN_FOLDER(a_schedule_is_kept_as_intervals),
        IN_FOLDER(lines_between_points_follow_a_curve),
        IN_FOLDER(a_long_run_is_bounded_and_keeps_its_peaks),
        IN_FOLDER(an_endless_flood_of_rows_ends_the_same_in_every_mode),
        IN_FOLDER(thinning_keeps_the_ends_of_a_path),
        IN_FOLDER(a_crowd_is_drawn_in_part_and_detections_are_sampled_evenly),
        IN_FOLDER(routes_and_tracks_are_geojson),
        IN_FOLDER(the_summary_has_tasks_and_answers),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
