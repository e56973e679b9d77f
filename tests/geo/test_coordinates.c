/* Places, grids and attitudes against the reference table, and their refusals. */
#include "../base/expect.h"

#include "base/table.h"

#include <orrery/geo.h>

#define REFERENCE SOURCE_DIR "/../shared/data/dis/coordinates.csv"

typedef struct Case {
    Table *table;
    const TableRow *row;
} Case;

static const char *text(Case line, const char *name) {
    TableColumn column;
    OrrError error;
    assert_true(table_find_column(line.table, name, &column, &error));
    return table_cell(line.row, &column);
}

static double number(Case line, const char *name) { return strtod(text(line, name), NULL); }
static double angle(Case line, const char *name) { return number(line, name) * ORR_DEGREE; }

static void expect_angle(const char *what, double found, double expected, double tolerance) {
    expect_near(what, remainder(found - expected, 2 * ORR_PI), 0, tolerance);
}

static void expect_vector(const char *what, OrrVector found, OrrVector expected, double tolerance) {
    expect_near(what, orr_length(orr_minus(found, expected)), 0, tolerance);
}

static void expect_same_turn(OrrEuler found, OrrEuler expected) {
    expect_vector("forward", orr_axes_of(found).x, orr_axes_of(expected).x, 1e-8);
    expect_vector("right", orr_axes_of(found).y, orr_axes_of(expected).y, 1e-8);
}

static void expect_angles(OrrEuler found, OrrEuler expected, bool locked) {
    expect_same_turn(found, expected);
    if (locked) return;
    expect_angle("first angle", found.psi, expected.psi, 1e-8);
    expect_angle("second angle", found.theta, expected.theta, 1e-8);
    expect_angle("third angle", found.phi, expected.phi, 1e-8);
}

static void check_position(Case line, OrrGeodetic place) {
    OrrVector position = {number(line, "x_m"), number(line, "y_m"), number(line, "z_m")};
    expect_vector("position", orr_geocentric(place), position, 1e-4);
    OrrGeodetic back = orr_geodetic(position);
    expect_near("latitude", back.latitude, place.latitude, 1e-9 * ORR_DEGREE);
    expect_near("height", back.height, place.height, 1e-4);

    /* The table's micrometres say little about the longitude a metre from a pole. */
    expect_angle("longitude", back.longitude, place.longitude,
                 fmax(1e-9 * ORR_DEGREE, 1e-6 / hypot(position.x, position.y)));
}

static void check_grids(Case line, OrrGeodetic place) {
    OrrError error;
    OrrUtm utm;
    assert_true(orr_to_utm(place, &utm, &error));
    char *hemisphere;
    assert_int_equal(utm.zone, strtol(text(line, "utm_ups_zone"), &hemisphere, 10));
    assert_int_equal(utm.north, *hemisphere == 'n');
    expect_near("easting", utm.easting, number(line, "easting_m"), 1e-3);
    expect_near("northing", utm.northing, number(line, "northing_m"), 1e-3);
    OrrGeodetic back;
    assert_true(orr_from_utm(utm, &back, &error));
    expect_near("way back", orr_course(back, place).distance, 0, 1e-4);

    OrrMgrs mgrs;
    assert_true(orr_to_mgrs(place, 5, &mgrs, &error));
    assert_string_equal(mgrs.text, text(line, "mgrs_1m"));
    assert_true(orr_from_mgrs(mgrs.text, &back, &error));
    expect_near("centre", back.latitude, angle(line, "mgrs_centre_lat_deg"), 1e-9 * ORR_DEGREE);
    expect_angle("centre", back.longitude, angle(line, "mgrs_centre_lon_deg"), 1e-9 * ORR_DEGREE);
}

static void check_attitude(Case line, OrrGeodetic place) {
    OrrAttitude local = {angle(line, "heading_deg"), angle(line, "pitch_deg"),
                         angle(line, "roll_deg")};
    OrrEuler world = {number(line, "psi_rad"), number(line, "theta_rad"), number(line, "phi_rad")};
    const char *lock = text(line, "gimbal_lock");
    expect_angles(orr_euler_at(place, local), world, strcmp(lock, "dis") == 0);
    OrrAttitude back = orr_attitude_at(place, world);
    assert_true(back.heading >= 0 && back.heading < 2 * ORR_PI);
    expect_angles((OrrEuler){back.heading, back.pitch, back.roll},
                  (OrrEuler){local.heading, local.pitch, local.roll}, strcmp(lock, "local") == 0);
}

TEST(the_reference_table_holds) {
    if (access(REFERENCE, F_OK) != 0) {
        print_message("skipped: %s is absent\n", REFERENCE);
        skip();
    }
    Table table;
    OrrError error;
    assert_true(table_read(&table, REFERENCE, (const char *[]){"case", "lat_deg", NULL},
                           (OrrPlace){0}, &error));
    assert_int_equal(table.rows.count, 127);
    for (size_t i = 0; i < table.rows.count; i++) {
        Case line = {&table, &table.rows.items[i]};
        OrrGeodetic place = {angle(line, "lat_deg"), angle(line, "lon_deg"),
                             number(line, "height_m")};
        check_position(line, place);
        check_grids(line, place);
        check_attitude(line, place);
    }
    table_free(&table);
}

TEST(a_pole_and_an_eastward_heading_give_the_known_answers) {
    OrrGeodetic pole = orr_geodetic((OrrVector){0, 0, 6356752.314245});
    expect_near("latitude", pole.latitude, ORR_PI / 2, 1e-15);
    expect_near("height", pole.height, 0, 1e-6);
    expect_angles(orr_euler_at((OrrGeodetic){0}, (OrrAttitude){ORR_PI / 2}),
                  (OrrEuler){ORR_PI / 2, 0, -ORR_PI / 2}, false);
}

TEST(local_frames_point_where_the_coordinates_grow) {
    unsigned short seed[3] = {7};
    for (int i = 0; i < 200; i++) {
        OrrGeodetic place = {3 * erand48(seed) - 1.5, 7 * erand48(seed) - 3.5, 1e4 * erand48(seed)};
        OrrLocalFrame up = orr_east_north_up(place);
        OrrLocalFrame down = orr_north_east_down(place);
        OrrVector above =
            orr_geocentric((OrrGeodetic){place.latitude, place.longitude, place.height + 9});
        expect_vector("up", orr_to_local(&up, above), (OrrVector){0, 0, 9}, 1e-6);
        expect_vector("down", orr_from_local(&down, (OrrVector){0, 0, -9}), above, 1e-6);
        place.height = 0;
        OrrVector beside = orr_geocentric(orr_destination(place, (OrrCourse){5, atan2(3, 4)}));
        OrrVector way = orr_minus(beside, orr_geocentric(place));
        expect_vector("east, north", orr_into_axes(&up.axes, way), (OrrVector){3, 4, 0}, 1e-5);
        expect_vector("north, east", orr_into_axes(&down.axes, way), (OrrVector){4, 3, 0}, 1e-5);
    }
}

TEST(grid_references_are_read_as_people_type_them) {
    OrrError error;
    OrrGeodetic typed;
    OrrGeodetic compact;
    assert_true(orr_from_mgrs(" 10s ff 00449 50532", &typed, &error));
    assert_true(orr_from_mgrs("10SFF0044950532", &compact, &error));
    assert_memory_equal(&typed, &compact, sizeof typed);
}

TEST(what_is_no_place_is_refused) {
    OrrError error;
    OrrGeodetic place;
    OrrUtm utm;
    OrrMgrs mgrs;
    const char *const references[] = {"", "10SFF004495053", "61SFF00", "INVALID", "10SIO00"};
    for (size_t i = 0; i < COUNT_OF(references); i++) {
        assert_false(orr_from_mgrs(references[i], &place, &error));
        assert_holds(error.message, "not an MGRS reference");
    }
    assert_false(orr_to_utm((OrrGeodetic){95 * ORR_DEGREE}, &utm, &error));
    assert_false(orr_to_utm((OrrGeodetic){NAN}, &utm, &error));
    assert_false(orr_from_utm((OrrUtm){61, true, 5e5, 0}, &place, &error));
    assert_false(orr_from_utm((OrrUtm){30, true, 5e6, 0}, &place, &error));
    assert_false(orr_to_mgrs((OrrGeodetic){0}, 12, &mgrs, &error));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_reference_table_holds),
        cmocka_unit_test(a_pole_and_an_eastward_heading_give_the_known_answers),
        cmocka_unit_test(local_frames_point_where_the_coordinates_grow),
        cmocka_unit_test(grid_references_are_read_as_people_type_them),
        cmocka_unit_test(what_is_no_place_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
