/* Random scenarios, in which grids and precomputation must find just what a check of every pair at
 * every scan finds. ORRERY_MODELS sets how many. */
#include "models/witness.h"
#include "support.h"

#include <stdlib.h>
#include <string.h>

enum { ENTITIES = 40, SECONDS = 240, RADARS = 2, MOST_MOVES = 400 };

#define SECOND INT64_C(1000000000)

typedef struct Sensor {
    double range; /* 0 if there is none */
    int period;
    int phase;
    bool ships_only;
    OrrTime off; /* it is off from then until `on` */
    OrrTime on;
    uint64_t seen[SECONDS + 1];
} Sensor;

typedef struct Body {
    bool is_ship;
    double speed;
    OrrTime destroyed;
    Sensor sensors[RADARS];
    Sensor held;
    size_t move_count;
    OrrTime move_times[MOST_MOVES];
    Moved moves[MOST_MOVES];
} Body;

typedef struct World {
    OrrStream stream;
    FILE *text;
    OrrGeodetic centre;
    double range;
    double radius;
    OrrTime delay;
    Body bodies[ENTITIES];
} World;

typedef struct Totals {
    long sightings;
    long held;
    long needed;
    long strays;
} Totals;

static double between(World *world, double low, double high) {
    return low + (high - low) * orr_uniform(&world->stream);
}

static int below(World *world, int bound) {
    return (int)orr_below(&world->stream, (uint64_t)bound);
}

/* Writing a scenario */

static void write_place(World *world) {
    double distance = below(world, 12) ? world->radius * sqrt(between(world, 0, 1)) : 0;
    OrrCourse course = {distance, between(world, -ORR_PI, ORR_PI)};
    OrrGeodetic place = orr_destination(world->centre, course);
    fprintf(world->text, "latitude: %.12f deg, longitude: %.12f deg, altitude: %.0f m",
            place.latitude / ORR_DEGREE, place.longitude / ORR_DEGREE,
            between(world, 0, world->range / 2));
}

static void write_waypoint(World *world, const Body *body) {
    static const char *const paths[] = {"great-circle", "rhumb-line", "straight"};
    fputc('{', world->text);
    write_place(world);
    fprintf(world->text, ", path: %s", paths[below(world, 3)]);
    fprintf(world->text, ", speed: %.0f m/s", between(world, 0.3, 0.99) * body->speed);
    if (!below(world, 3)) fprintf(world->text, ", wait: %d s", 1 + below(world, 40));
    if (!below(world, 3))
        fprintf(world->text, ", loiter: %.0f m", between(world, -2, 2) * world->range);
    fputc('}', world->text);
}

static void write_motion(World *world, const Body *body) {
    fprintf(world->text, "    motion: {type: motion, speed: %.0f m/s, from: {", body->speed);
    write_place(world);
    fprintf(world->text, "}, start: %d s, route: [", below(world, 2) ? 0 : below(world, 60));
    for (int left = below(world, 4); left > 0; left--) {
        write_waypoint(world, body);
        fputs(left > 1 ? ", " : "", world->text);
    }
    fputs("]", world->text);
    if (below(world, 3))
        fprintf(world->text, ", wander: {within: %.0f m, leg: {exponential: %.0f m}}",
                world->radius, world->radius);
    fputs("}\n", world->text);
}

/* One radar reaches over several cells, and some are on levels of their own. */
static void write_sensors(World *world, Body *body, int index) {
    for (int i = 0; i < RADARS; i++) {
        Sensor *sensor = &body->sensors[i];
        if (index > 0 && below(world, i ? 2 : 8) == 0) continue;
        double factor = index == 0 && i ? 30 : i ? (double[]){0.2, 3, 20}[below(world, 3)] : 1;
        *sensor = (Sensor){round(world->range * factor), 2 + i, below(world, 2 + i),
                           .off = ORR_NEVER, .on = ORR_NEVER};
        sensor->ships_only = below(world, 4) == 0;
        fprintf(world->text,
                "    radar%d: {type: radar, range: %.0f m, scan: %d s, phase: %d s, sees: %s, "
                "horizon: false}\n",
                i, sensor->range, sensor->period, sensor->phase,
                sensor->ships_only ? "Ship" : "ENTITY");
    }
    body->held =
        (Sensor){index % 4 ? 0 : round(world->range), 1, .off = ORR_NEVER, .on = ORR_NEVER};
    fprintf(world->text, "    a: {type: witness, range: %.0f m}\n", body->held.range);
}

/* Often at a scan, or a whole number of delays before one. */
static OrrTime random_time(World *world) {
    OrrTime second = (20 + below(world, SECONDS - 20)) * SECOND;
    return second - (below(world, 2) ? below(world, 4) * world->delay : below(world, (int)SECOND));
}

static void begin_command(World *world, OrrTime time, int index, const char *command) {
    fprintf(world->text, "- {at: %lld ns, command: e%d.%s", (long long)time, index, command);
}

static void write_commands(World *world, Body *body, int index) {
    OrrTime time = 0;
    for (int left = below(world, 8); left > 0; left--) {
        static const char *const commands[] = {"halt", "resume", "set_speed", "redirect"};
        int kind = below(world, 2) ? 3 : below(world, 3);
        time = time && below(world, 2) ? time + below(world, 5) * world->delay / 2
                                       : random_time(world);
        begin_command(world, time, index, commands[kind]);
        if (kind >= 2) fputs(", with: ", world->text);
        if (kind == 2) fprintf(world->text, "%.0f m/s", between(world, 0.1, 0.99) * body->speed);
        if (kind == 3) write_waypoint(world, body);
        fputs("}\n", world->text);
    }
    body->destroyed = below(world, 10) ? ORR_NEVER : random_time(world) + 1;
    if (body->destroyed != ORR_NEVER) {
        begin_command(world, body->destroyed, index, "destroy}\n");
    }
    Sensor *sensor = body->sensors;
    if (sensor->range == 0 || below(world, 5)) return;
    sensor->off = random_time(world) + 1;
    sensor->on = sensor->off + below(world, 20) * world->delay;
    begin_command(world, sensor->off, index, "radar0.switch_off}\n");
    begin_command(world, sensor->on, index, "radar0.switch_on}\n");
}

static void choose_scale(World *world, int number) {
    static const double centres[][2] = {{90, 0}, {-90, 0}, {0, 180}, {65, -180}, {89.9, 180}};
    static const double delays[] = {0.001, 0.1, 1, 5};
    world->centre = (OrrGeodetic){between(world, -1.5, 1.5), between(world, -3, 3)};
    if (number % 8 < 5)
        world->centre =
            (OrrGeodetic){centres[number % 8][0] * ORR_DEGREE, centres[number % 8][1] * ORR_DEGREE};
    world->range = 500 * pow(200, between(world, 0, 1));
    world->radius = world->range * between(world, 4, 20);
    world->delay = (OrrTime)(delays[below(world, 4)] * (double)SECOND);
}

static char *write_scenario(World *world, int number) {
    char *text;
    size_t size;
    world->text = open_memstream(&text, &size);
    choose_scale(world, number);
    fprintf(world->text, WITH_WITNESS "until: %d s\nproxy_delay: %lld ns\n", SECONDS,
            (long long)world->delay);
    fputs("classes: {Ship: ENTITY, Boat: Ship}\nentities:\n", world->text);
    for (int i = 0; i < ENTITIES; i++) {
        Body *body = &world->bodies[i];
        body->is_ship = below(world, 2);
        body->speed = round(10 + world->range * between(world, 0, 0.3));
        fprintf(world->text, " e%d:\n  components:\n    hull: {type: platform, class: %s}\n", i,
                body->is_ship ? "Boat" : "ENTITY");
        write_motion(world, body);
        write_sensors(world, body, i);
    }
    fputs("schedule:\n", world->text);
    for (int i = 0; i < ENTITIES; i++) write_commands(world, &world->bodies[i], i);
    fclose(world->text);
    return text;
}

/* Checking it */

static void collect(void *user, const OrrEffect *effect) {
    World *world = user;
    if (strcmp(effect->channel, "motion") == 0) {
        Moved moved;
        memcpy(&moved, effect->data, sizeof moved);
        Body *body = &world->bodies[moved.entity];
        assert_true(body->move_count < MOST_MOVES);
        body->move_times[body->move_count] = effect->time;
        body->moves[body->move_count++] = moved;
        return;
    }
    Seen seen;
    memcpy(&seen, effect->data, sizeof seen);
    Body *body = &world->bodies[seen.entity];
    Sensor *sensor = seen.period ? &body->sensors[seen.period / SECOND - 2] : &body->held;
    assert_int_equal(effect->time % (sensor->period * SECOND), sensor->phase * SECOND);
    sensor->seen[effect->time / SECOND] = seen.targets;
}

/* Where the motion that it had at one time puts it at another. */
static OrrVector position_of(const Body *body, OrrTime known, int second) {
    size_t i = 0;
    while (i + 1 < body->move_count && body->move_times[i + 1] <= known) i++;
    const Moved *moved = &body->moves[i];
    bool turned = moved->count == 2 && moved->segments[1].start <= second;
    return orr_segment_at(&moved->segments[turned], second).position;
}

static uint64_t find_in_range(const World *world, int observer, const Sensor *sensor, int second,
                              const OrrVector *positions, double range) {
    const Body *own = &world->bodies[observer];
    OrrTime now = second * SECOND;
    bool is_off = now >= sensor->off && now - 3 * world->delay < sensor->on;
    if (now < 3 * world->delay || now >= own->destroyed || is_off) return 0;
    OrrVector here = position_of(own, now, second);
    uint64_t targets = 0;
    for (int i = 0; i < ENTITIES; i++) {
        const Body *other = &world->bodies[i];
        if (i == observer || now - world->delay >= other->destroyed) continue;
        if (sensor->ships_only && !other->is_ship) continue;
        if (orr_length(orr_minus(positions[i], here)) <= range) targets |= UINT64_C(1) << i;
    }
    return targets;
}

/* What a proxy may lie beyond the range: two chords of a sixteenth each, and each side's leeway,
 * which may be used up on top of being allowed for. A stray lies further off: it was foreseen from
 * an old motion, and came in the three delays after another change. */
static void check_held(const World *world, int observer, int second, const OrrVector *positions,
                       Totals *totals) {
    const Sensor *sensor = &world->bodies[observer].held;
    double leeway = 6 * (10 + 0.3 * world->range) * (double)world->delay / (double)SECOND;
    double furthest = sensor->range + (sensor->range + leeway) / 8 + 4.1 * leeway + 10;
    uint64_t needed = find_in_range(world, observer, sensor, second, positions, sensor->range);
    uint64_t allowed = find_in_range(world, observer, sensor, second, positions, furthest);
    assert_int_equal(needed & ~sensor->seen[second], 0);
    totals->strays += __builtin_popcountll(sensor->seen[second] & ~allowed);
    if (world->delay > SECOND / 10) return;
    totals->needed += __builtin_popcountll(needed);
    totals->held += __builtin_popcountll(sensor->seen[second]);
}

static void check_second(const World *world, int number, int second, Totals *totals) {
    OrrVector positions[ENTITIES];
    for (int i = 0; i < ENTITIES; i++)
        positions[i] = position_of(&world->bodies[i], second * SECOND - world->delay, second);
    for (int i = 0; i < ENTITIES; i++) {
        if (world->bodies[i].held.range > 0) check_held(world, i, second, positions, totals);
        for (int radar = 0; radar < RADARS; radar++) {
            const Sensor *sensor = &world->bodies[i].sensors[radar];
            if (sensor->range == 0 || second % sensor->period != sensor->phase) continue;
            uint64_t expected = find_in_range(world, i, sensor, second, positions, sensor->range);
            uint64_t seen = sensor->seen[second];
            totals->sightings += __builtin_popcountll(expected);
            /* A grant that was on its way may give a radar its targets back early. */
            bool warming =
                second * SECOND >= sensor->on && second * SECOND - 3 * world->delay < sensor->on;
            Sensor warm = {.ships_only = sensor->ships_only, .off = ORR_NEVER, .on = ORR_NEVER};
            if (warming)
                expected = seen & find_in_range(world, i, &warm, second, positions, sensor->range);
            if (seen != expected)
                fail_msg("scenario %d, e%d.radar%d at %d s: saw %llx, not %llx", number, i, radar,
                         second, (unsigned long long)seen, (unsigned long long)expected);
        }
    }
}

static void check_scenario(int number, Totals *totals) {
    World *world = calloc(1, sizeof *world);
    world->stream =
        (OrrStream){{0x9e3779b97f4a7c15U * (uint64_t)(number + 1), 0xbf58476d1ce4e5b9U}};
    char *text = write_scenario(world, number);
    Trial *trial = completed(try_text(text, NULL));
    OrrRunOptions options = {
        .seed = 1, .sync = ORR_SYNC_SEQUENTIAL, .user = world, .on_effect = collect};
    if (number % 5 == 0) {
        options.sync = (OrrSync)(ORR_SYNC_BREATHING_BUCKETS + number / 5 % 3);
        options.workers = 2;
    }
    OrrResult *result = orr_run(trial->model, &options, &trial->error);
    assert_non_null(result);
    assert_int_equal(result->digest, trial->digest);
    for (int second = 0; second <= SECONDS; second++) check_second(world, number, second, totals);
    orr_result_destroy(result);
    discard(trial);
    free(text);
    free(world);
}

TEST(every_pair_at_every_scan_gives_the_same_targets) {
    const char *wanted = getenv("ORRERY_MODELS");
    int count = wanted ? (int)strtol(wanted, NULL, 10) : 32;
    Totals totals = {0};
    for (int number = 0; number < count; number++) check_scenario(number, &totals);
    print_message("%ld sightings; %ld proxies for %ld needed; %ld strays\n", totals.sightings,
                  totals.held, totals.needed, totals.strays);
    assert_true(totals.strays < totals.needed / 1000);
    assert_true(totals.sightings > 5000L * count);
    assert_true(totals.held < 1.5 * (double)totals.needed);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_pair_at_every_scan_gives_the_same_targets),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
