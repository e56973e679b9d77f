/* orrery fom export, as a user runs it. */
#include "../cli/support.h"

static const char whole[] = SOURCE_DIR "/examples/plants/plants.yaml";
static const char linked[] = SOURCE_DIR "/examples/plants/federated.yaml";

static const char *sharing_of(const char *path, const char *entity) {
    const char *class = strstr(strstr(contents(path), entity), "<name>Shipment</name>");
    return strstr(class, "<sharing>") + strlen("<sharing>");
}

TEST(each_som_fits_the_fom) {
    Process export = expect(0, ORRERY("fom", "export", whole));
    assert_holds(export.out, "FOM.xml and 2 SOMs to fom");
    assert_string_equal(listing("fom"), "FOM.xml SOM-plant_a.xml SOM-plant_b.xml ");
    Process check =
        expect(0, ORRERY("fom", "check", "fom/FOM.xml", "--som", "fom/SOM-plant_b.xml"));
    assert_holds(check.out, "The SOM fits the FOM.");
    assert_string_equal(check.err, "");
    assert_memory_equal(sharing_of("fom/SOM-plant_b.xml", ">To_plant_b<"), "Subscribe<", 10);
    assert_memory_equal(sharing_of("fom/SOM-plant_b.xml", ">To_plant_a<"), "Publish<", 8);
    assert_holds(contents("fom/FOM.xml"), "Targets: plant_a.release.order.");
}

TEST(with_links_the_fom_is_the_same_without_any_plant) {
    save("federated.yaml", contents(linked));
    expect(0, ORRERY("fom", "export", "federated.yaml", "--links-only"));
    expect(0, ORRERY("fom", "export", linked, "--federate", "plant_a", "--out", "a"));
    assert_string_equal(contents("fom/FOM.xml"), contents("a/FOM.xml"));
    assert_null(strstr(contents("a/FOM.xml"), "lathe"));
    assert_null(strstr(contents("a/FOM.xml"), ">Opaque<"));
}

TEST(nothing_is_replaced_unasked) {
    save("SOM-plant_b.xml", "mine");
    assert_holds(expect(2, ORRERY("fom", "export", whole, "--out", ".")).err, "add --replace");
    assert_null(strstr(listing("."), "FOM"));
    expect(0, ORRERY("fom", "export", whole, "--out", ".", "--replace"));
    assert_holds(contents("SOM-plant_b.xml"), "<type>SOM</type>");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        IN_FOLDER(each_som_fits_the_fom),
        IN_FOLDER(with_links_the_fom_is_the_same_without_any_plant),
        IN_FOLDER(nothing_is_replaced_unasked),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
