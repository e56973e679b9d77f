/* The example that crosses the libraries, against calculations of its loop and its passage. */
#include "../cli/support.h"
#include "trial.h"

#include <math.h>

static const char voyage[] = SOURCE_DIR "/examples/voyage/voyage.yaml";

typedef struct Table {
    double turns;
    double speed;
    int cycle;
} Table;

/* The exact solution under a held input, looked at every few milliseconds. */
static void turn(Table *table, double input, double duration) {
    enum { LOOKS = 100 };
    double step = duration / LOOKS;
    double decay = exp(-step / 2);
    for (int i = 0; i < LOOKS; i++) {
        table->turns += input * step + 2 * (table->speed - input) * (1 - decay);
        table->speed = input + (table->speed - input) * decay;
        table->cycle += fabs(table->cycle - table->turns) < 0.005 && fabs(table->speed) < 0.005;
    }
}

/* In half an hour. A sample of 128 bits and a command of 64 cross the bus in each period. */
static double rotors_at(double rate) {
    const double period = 0.2;
    const double filter = 0.7 / (10 * period + 0.7);
    double delay = (128 + 64) / rate + 0.005;
    Table table = {.cycle = 1};
    double last = 0;
    double derivative = 0;
    double input = 0;
    for (int sample = 0; sample < 9000; sample++) {
        derivative = filter * (derivative + 10 * 6 * (last - table.turns));
        last = table.turns;
        double command = fmax(-1, fmin(1, 6 * (table.cycle - last) + derivative));
        turn(&table, input, delay);
        input = command;
        turn(&table, input, period - delay);
    }
    return table.cycle - 1;
}

typedef struct Place {
    double north;
    double east;
} Place;

/* By Lambert's formula for long lines on the ellipsoid, which is good to some ten metres. */
static double metres_between(Place from, Place to) {
    const double degree = acos(-1) / 180;
    const double flattening = 1 / 298.257223563;
    double first = atan((1 - flattening) * tan(from.north * degree));
    double second = atan((1 - flattening) * tan(to.north * degree));
    double angle = acos(sin(first) * sin(second) +
                        cos(first) * cos(second) * cos((to.east - from.east) * degree));
    double mean = (first + second) / 2;
    double half = (second - first) / 2;
    double x = (angle - sin(angle)) * pow(sin(mean) * cos(half) / cos(angle / 2), 2);
    double y = (angle + sin(angle)) * pow(cos(mean) * sin(half) / sin(angle / 2), 2);
    return 6378137 * (angle - flattening / 2 * (x + y));
}

static double passage_at(double knots) {
    static const Place route[] = {
        {44.6, -63.5},          {43, -50}, {49.5, -5.2}, {50 + 52 / 60.0, 1 + 25 / 60.0},
        {51 + 59 / 60.0, 4.05},
    };
    double metres = 0;
    for (size_t i = 1; i < COUNT_OF(route); i++) metres += metres_between(route[i - 1], route[i]);
    return metres / (knots * 1852 / 3600);
}

/* Assembly begins once a container is unloaded and two are unpacked. The 14 orders came every 6 h,
 * and are finished every 50 min. */
static double mean_lead_time(double knots) {
    return 3600 + passage_at(knots) + 60 * (2 + 20) + (1 + 14) / 2.0 * (50 * 60 - 6 * 3600);
}

TEST(the_bus_sets_the_output_and_the_ship_the_dates) {
    const json_t *base = json_of(expect(0, ORRERY("run", voyage, "--json")));
    const json_t *slow_bus = AT(base, "variants", "0");
    const json_t *slow_ship = AT(base, "variants", "1");
    const json_t *diverted = AT(base, "variants", "2");
    assert_exact(mean_of(base, "halifax.mill.finished"), rotors_at(125000));
    assert_exact(mean_of(slow_bus, "halifax.mill.finished"), rotors_at(1200));
    assert_exact(mean_of(slow_bus, "ship.hold.unloaded"), 20 * floor(rotors_at(1200) / 20));
    assert_exact(mean_of(slow_bus, "rotterdam.orders.on_time"),
                 floor(20 * floor(rotors_at(1200) / 20) / 25) / 14);
    assert_near(mean_of(base, "rotterdam.orders.lead_time"), mean_lead_time(18), 10);
    assert_near(mean_of(slow_ship, "rotterdam.orders.lead_time"), mean_lead_time(15), 10);
    assert_exact(mean_of(base, "rotterdam.orders.on_time"), 1);
    assert_exact(mean_of(diverted, "rotterdam.sold.count"), 14 * 25);
    assert_true(mean_of(diverted, "rotterdam.orders.on_time") <
                mean_of(slow_ship, "rotterdam.orders.on_time"));
    assert_true(mean_of(slow_ship, "rotterdam.orders.on_time") < 0.95);
}

TEST(threads_and_federates_give_the_sequential_digest) {
    const char *one = digest_of(expect(0, ORRERY("run", voyage, "--json", "--sync=sequential")));
    Process threads = ORRERY("run", voyage, "--json", "--sync=time-warp", "--workers=3");
    assert_string_equal(digest_of(expect(0, threads)), one);
    assert_string_equal(digest_of(expect(0, ORRERY("federation", "run", voyage, "--json"))), one);
}

#define FERRY                                                                                      \
    "components:\n"                                                                                \
    "  helm: {type: motion, speed: 20 kn, route: [{place: Oslo, wait: 2 h}, Kiel]}\n"              \
    "  deck: {type: hold, load: {at: Oslo, by: mill.crane}, unload: Kiel, to: shop.dock}\n"

/* No site opens another's file, so visits and cargo cross in their described form. */
TEST(cargo_keeps_its_history_between_sites_with_private_files) {
    save("mill.yaml", "components:\n  raw: {type: source, limit: 2, product: roll, to: made}\n"
                      "  made: {type: queue, to: packer}\n"
                      "  packer: {type: packer, size: 2, time: 1 min, to: quay}\n"
                      "  quay: {type: queue, to: crane}\n"
                      "  crane: {type: fleet, size: 1, drive: 2 min, to: ferry.deck}\n");
    save("ferry.yaml", FERRY);
    save("shop.yaml", "components:\n  dock: {type: queue, to: opener}\n"
                      "  opener: {type: unpacker, time: 1 min, to: sold}\n  sold: {type: sink}\n");
    save("all.yaml", "until: 2 d\nplaces: {Oslo: '59.9, 10.7', Kiel: '54.3, 10.2'}\n"
                     "include: [mill.yaml, ferry.yaml, shop.yaml]\n"
                     "federation:\n  terms: {product: [roll]}\n  links:\n"
                     "    mill.crane: {type: fleet}\n    ferry.deck: {type: hold}\n"
                     "    shop.dock: {type: queue}\n");
    Process sites = expect(0, ORRERY("federation", "run", "all.yaml", "--json", "--out=sites"));
    assert_string_equal(digest_of(sites),
                        digest_of(expect(0, ORRERY("run", "all.yaml", "--json"))));
    assert_string_equal(query("sites",
                              "SELECT entity, event FROM history WHERE part = 'mill.raw#1' "
                              "AND event IN ('created', 'shipped', 'finished') ORDER BY time"),
                        "mill|created;mill|shipped;ferry|shipped;shop|finished;");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        IN_FOLDER(the_bus_sets_the_output_and_the_ship_the_dates),
        IN_FOLDER(threads_and_federates_give_the_sequential_digest),
        IN_FOLDER(cargo_keeps_its_history_between_sites_with_private_files),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
