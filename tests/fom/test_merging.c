/* Merging modules, and a SOM against a FOM. */
#include "support.h"

#define SHIP(body) MODULE(OBJECTS(CLASS("Ship", TAG(sharing, "Publish") body)))
#define DIMENSION(name_text, bound)                                                                \
    TAG(dimensions, TAG(dimension, TAG(name, name_text) TAG(upperBound, bound)))
#define RANGED(text) MODULE(TAG(dimensions, TAG(dimension, TAG(name, "X") TAG(value, text))))
#define COLOUR(body) MODULE(TYPES(enumeratedDataTypes, ENUMERATED("Colour", "HLAoctet", body)))
#define POINT(body) TYPES(fixedRecordDataTypes, RECORD("Point", body))

static bool merge_text(Fom *fom, const char *name, const char *text, OrrError *error) {
    Fom *module = read_module(name, text);
    bool merged = fom_merge(fom, &module, 1, error);
    fom_free(module);
    return merged;
}

TEST(handles_and_slots_survive_a_merge) {
    OrrError error;
    Fom *fom = fom_create(&error);
    assert_true(merge_text(
        fom, "a", SHIP(ATTRIBUTE("Place", "NA", "") CLASS("Tug", ATTRIBUTE("Pull", "NA", ""))),
        &error));
    uint32_t tug = fom_find_class(&fom->objects, "Ship.Tug");
    uint32_t pull = fom_find_member(&fom->objects, tug, "Pull");
    int slot = fom_slot(fom_class(&fom->objects, tug)->members, pull);

    assert_true(merge_text(fom, "b", SHIP(CLASS("Ferry", "") ATTRIBUTE("Flag", "NA", "")), &error));
    assert_int_equal(fom_find_class(&fom->objects, "Ship.Tug"), tug);
    assert_int_equal(fom_find_member(&fom->objects, tug, "Pull"), pull);
    FomHandles members = fom_class(&fom->objects, tug)->members;
    assert_int_equal(fom_slot(members, pull), slot);
    assert_int_equal(fom_slot(members, fom_find_member(&fom->objects, tug, "Flag")), slot + 1);
    assert_int_equal(
        fom_find_member(&fom->objects, fom_find_class(&fom->objects, "Ship.Ferry"), "Pull"), 0);
    fom_free(fom);
}

TEST(a_conflict_names_both_places_and_changes_nothing) {
    static const char *const cases[][3] = {
        {SHIP(ATTRIBUTE("Speed", "HLAfloat32BE", "")),
         SHIP(CLASS("New", "") ATTRIBUTE("Speed", "HLAfloat64BE", "")),
         "attribute 'Ship.Speed' has data type"},
        {SHIP(ATTRIBUTE("Speed", "NA", TAG(order, "Receive"))),
         SHIP(ATTRIBUTE("Speed", "NA", TAG(order, "TimeStamp"))), "has order"},
        {SHIP(ATTRIBUTE("Speed", "NA", "")), SHIP(CLASS("Tug", ATTRIBUTE("Speed", "NA", ""))),
         "already inherits the attribute 'Speed'"},
        {MODULE(DIMENSION("X", "10")), MODULE(DIMENSION("X", "20")),
         "dimension 'X' has upper bound"},
        {RANGED("[0..3)"), RANGED("[0)"), "has the default range"},
        {COLOUR(ENUMERATOR("Red", "1")), COLOUR(ENUMERATOR("Red", "2")), "'Red = 2'"},
        {COLOUR(ENUMERATOR("Red", "1")), COLOUR(ENUMERATOR("Blue", "1")), "'Blue = 1'"},
        {MODULE(POINT(FIELD("x", "HLAoctet"))),
         MODULE(POINT(FIELD("x", "HLAoctet") FIELD("y", "HLAoctet"))), "as field 2"},
        {COLOUR(""), MODULE(TYPES(fixedRecordDataTypes, RECORD("Colour", ""))), "has the kind"},
        {MODULE(TAG(switches, "<automaticResignAction resignAction='NoAction'/>")),
         MODULE(TAG(switches, "<automaticResignAction resignAction='DeleteObjects'/>")),
         "automaticResignAction"},
    };
    for (size_t i = 0; i < 2 * COUNT_OF(cases); i++) {
        OrrError error;
        Fom *fom = fom_create(&error);
        assert_true(merge_text(fom, "first.xml", cases[i / 2][i % 2], &error));
        size_t size = 0;
        char *before = fom_write(fom, FOM_2025, &size);
        assert_false(merge_text(fom, "second.xml", cases[i / 2][1 - i % 2], &error));
        assert_says(&error, cases[i / 2][2]);
        assert_says(&error, "first.xml:1");
        assert_says(&error, "second.xml:1");
        char *after = fom_write(fom, FOM_2025, &size);
        assert_string_equal(before, after);
        free(before);
        free(after);
        fom_free(fom);
    }
}

TEST(default_ranges_are_read_as_people_write_them) {
    static const struct {
        const char *module;
        uint32_t lower;
        uint32_t upper;
    } cases[] = {{RANGED("[2..5)"), 2, 5}, {RANGED("[ 2 .. 5 )"), 2, 5}, {RANGED("[2,5]"), 2, 6},
                 {RANGED("[7)"), 7, 8},    {RANGED("7"), 7, 8},          {RANGED("Excluded")}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Fom *first = parse_model(cases[i].module);
        char *written = fom_write(first, FOM_2025, &(size_t){0});
        Fom *fom = parse_model(written);
        const FomEntry *entry = fom_entry(&fom->dimensions, fom_find_entry(&fom->dimensions, "X"));
        assert_int_equal(entry->default_lower, cases[i].lower);
        assert_int_equal(entry->default_upper, cases[i].upper);
        fom_free(fom);
        fom_free(first);
        free(written);
    }
}

TEST(a_module_may_use_what_a_later_one_defines) {
    OrrError error;
    Fom *fom = fom_create(&error);
    Fom *modules[] = {
        read_module("user.xml",
                    SHIP(ATTRIBUTE("Place", "NA", TAG(dimensions, TAG(dimension, "Zone"))))),
        read_module("definer.xml", MODULE(DIMENSION("Zone", "8")))};
    assert_false(fom_merge(fom, modules, 1, &error));
    assert_says(&error, "no module defines the dimension 'Zone'");
    assert_true(fom_merge(fom, modules, 2, &error));
    assert_true(fom_merge(fom, modules, 2, &error));
    assert_int_equal(fom->sources.count, 2);
    FomHandles dimensions =
        fom_class(&fom->objects, fom_find_class(&fom->objects, "Ship"))->dimensions;
    assert_true(fom_entry(&fom->dimensions, dimensions.items[0])->upper_bound == 8);
    fom_free(modules[0]);
    fom_free(modules[1]);
    fom_free(fom);
}

TEST(enumerators_and_switches_add_up) {
    OrrError error;
    Fom *fom = fom_create(&error);
    assert_true(fom->switches[FOM_NON_REGULATED_GRANT]);
    assert_true(merge_text(fom, "a", COLOUR(ENUMERATOR("Red", "1")), &error));
    assert_true(
        merge_text(fom, "b", COLOUR(ENUMERATOR("Blue", "2") ENUMERATOR("Red", "1")), &error));
    assert_int_equal(fom_find_type(fom, "Colour")->part_count, 2);
    assert_true(merge_text(fom, "c", "<objectModel><switches autoProvide='Enabled'/></objectModel>",
                           &error));
    assert_true(merge_text(
        fom, "d",
        MODULE(TAG(switches,
                   "<autoProvide isEnabled='false'/><nonRegulatedGrant isEnabled='false'/>")),
        &error));
    assert_true(fom->switches[FOM_AUTO_PROVIDE]);
    assert_false(fom->switches[FOM_NON_REGULATED_GRANT]);
    assert_false(fom->switches[FOM_SERVICE_REPORTING]);
    fom_free(fom);
}

typedef struct Findings {
    OrrError last;
    int count;
} Findings;

static bool note(const OrrError *finding, void *user) {
    Findings *findings = user;
    findings->last = *finding;
    findings->count++;
    return true;
}

TEST(a_misspelt_type_is_found) {
    OrrFom *fom = parse_model(SHIP(ATTRIBUTE("Speed", "HLAfloat32Be", "")));
    Findings findings = {0};
    orr_fom_check(fom, note, &findings);
    assert_int_equal(findings.count, 1);
    assert_says(&findings.last, "did you mean 'HLAfloat32BE'?");
    assert_string_equal(orr_fom_attribute_type(fom, "Ship", "Speed"), "HLAfloat32Be");
    assert_string_equal(orr_fom_parameter_type(fom, "HLAmanager.HLAfederate.HLAadjust.HLAsetTiming",
                                               "HLAreportPeriod"),
                        "HLAseconds");
    assert_null(orr_fom_attribute_type(fom, "Boat", "Speed"));
    orr_fom_free(fom);
}

#define PLACED_SHIP(fields)                                                                        \
    MODULE(OBJECTS(CLASS("Ship", TAG(sharing, "Publish") ATTRIBUTE(                                \
                                     "Place", "Point", TAG(order, "Receive")))) POINT(fields))

TEST(a_som_must_fit_in_what_it_shares) {
    static const char *const cases[][2] = {
        {PLACED_SHIP(FIELD("x", "HLAoctet")), NULL},
        {SHIP(CLASS("Private", TAG(sharing, "Neither"))), NULL},
        {SHIP(CLASS("Tug", TAG(sharing, "Subscribe"))),
         "the FOM has no object class HLAobjectRoot.Ship.Tug"},
        {SHIP(ATTRIBUTE("Plaice", "Point", "")), "did you mean 'Place'?"},
        {SHIP(ATTRIBUTE("Place", "HLAoctet", "")), "data type 'HLAoctet', but 'Point' in the FOM"},
        {SHIP(ATTRIBUTE("Place", "Point", TAG(order, "TimeStamp"))), "has order 'TimeStamp'"},
        {SHIP(ATTRIBUTE("Place", "Point", TAG(dimensions, TAG(dimension, "X")))),
         "the dimension 'X'"},
        {PLACED_SHIP(FIELD("x", "HLAboolean")), "'x: HLAboolean' here, but 'x: HLAoctet'"},
    };
    OrrFom *fom = parse_model(cases[0][0]);
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        OrrFom *som = parse_model(cases[i][0]);
        Findings findings = {0};
        orr_fom_check_som(fom, som, note, &findings);
        assert_int_equal(findings.count, cases[i][1] != NULL);
        if (cases[i][1]) assert_says(&findings.last, cases[i][1]);
        orr_fom_free(som);
    }
    orr_fom_free(fom);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(handles_and_slots_survive_a_merge),
        cmocka_unit_test(a_conflict_names_both_places_and_changes_nothing),
        cmocka_unit_test(default_ranges_are_read_as_people_write_them),
        cmocka_unit_test(a_module_may_use_what_a_later_one_defines),
        cmocka_unit_test(enumerators_and_switches_add_up),
        cmocka_unit_test(a_misspelt_type_is_found),
        cmocka_unit_test(a_som_must_fit_in_what_it_shares),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
