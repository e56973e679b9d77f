/* The four formats, real modules, and files that are refused. */
#include "support.h"

#include <iconv.h>
#include <zip.h>

static void assert_counts(OrrFom *fom, const char *name, const size_t expected[5]) {
    OrrFomCounts counts = orr_fom_count(fom);
    size_t found[] = {counts.object_classes, counts.attributes, counts.interaction_classes,
                      counts.parameters, counts.data_types};
    for (size_t i = 0; i < COUNT_OF(found); i++) {
        if (found[i] != expected[i])
            fail_msg("%s: count %zu is %zu, not %zu", name, i, found[i], expected[i]);
    }
    orr_fom_free(fom);
}

TEST(every_real_module_has_its_counts) {
    need_shared_models();
    FILE *table = fopen("expected.csv", "r");
    assert_non_null(table);
    char line[400];
    int rows = 0;
    for (; fgets(line, sizeof line, table); rows++) {
        if (!rows) continue;
        char *rest = line;
        const char *path = strsep(&rest, ",");
        const char *format = strsep(&rest, ",");
        strsep(&rest, ",");
        size_t expected[5];
        for (size_t i = 0; i < COUNT_OF(expected); i++)
            expected[i] = strtoul(strsep(&rest, ","), NULL, 10);
        OrrFom *fom = load_matching(path, false);
        assert_string_equal(((const char *[]){"1.3", "1516-2000", "1516-2010",
                                              "1516-2025"})[fom->sources.items[0].format],
                            format);
        assert_counts(fom, path, expected);
    }
    fclose(table);
    assert_true(rows > 40);
}

static bool fail_on(const OrrError *finding, void *user) {
    (void)user;
    fail_msg("%s:%d: %s", finding->file, finding->line, finding->message);
    return false;
}

TEST(real_sets_merge_in_either_order) {
    need_shared_models();
    static const struct {
        const char *pattern;
        size_t counts[5];
    } sets[] = {
        {"rpr2-modules/*", {64, 311, 79, 277, 286}},
        {"rpr2-{modules,whole}/*", {64, 311, 79, 277, 286}},
        {"spacefom/*", {6, 29, 2, 1, 37}},
        {"restaurant-modules/*", {39, 9, 15, 3, 16}},
        {"{rpr2-modules,netn-hla4}/*", {110, 521, 194, 504, 529}},
    };
    for (size_t i = 0; i < 2 * COUNT_OF(sets); i++) {
        OrrFom *fom = load_matching(sets[i / 2].pattern, i % 2);
        orr_fom_check(fom, fail_on, NULL);
        assert_counts(fom, sets[i / 2].pattern, sets[i / 2].counts);
    }
}

TEST(our_table_has_every_name_of_the_standard_mim) {
    need_shared_models();
    OrrError error;
    Fom *ours = fom_create(&error);
    Fom *theirs = fom_read_file("mim/HLAstandardMIM.xml", &error);
    const FomTree *trees[][2] = {{&ours->objects, &theirs->objects},
                                 {&ours->interactions, &theirs->interactions}};
    for (size_t side = 0; side < COUNT_OF(trees); side++) {
        const FomTree *tree = trees[side][1];
        for (size_t i = 0; i < tree->classes.count; i++)
            assert_true(fom_find_class(trees[side][0], tree->classes.items[i].name));
        for (size_t i = 0; i < tree->members.count; i++) {
            const FomMember *member = &tree->members.items[i];
            uint32_t owner = fom_find_class(trees[side][0], fom_class(tree, member->owner)->name);
            assert_true(fom_find_member(trees[side][0], owner, member->name));
        }
    }
    for (size_t i = 0; i < theirs->types.count; i++)
        assert_non_null(fom_find_type(ours, theirs->types.items[i].name));
    orr_fom_check(ours, fail_on, NULL);
    fom_free(ours);
    fom_free(theirs);
}

static const char *const one_model[] = {
    ";; a comment\r\n(FED (Federation Sea) (FEDversion v1.3)\r\n"
    " (spaces (space Map (dimension X)))\r\n"
    " (objects (class ObjectRoot (attribute privilegeToDelete reliable timestamp)\r\n"
    "   (class Ship (attribute Place best_effort timestamp Map) (class Tug)))))",

    "<?xml version='1.0'?><!DOCTYPE objectModel SYSTEM 'absent.dtd'><objectModel><objects>"
    "<objectClass name='Ship'><attribute name='Place' transportation='HLAbestEffort' "
    "order='TimeStamp' dimensions='X'/><objectClass name='Tug'/></objectClass></objects>"
    "<dimensions><dimension name='X'/></dimensions></objectModel>",

    "\xEF\xBB\xBF\n\n<?xml version='1.0'?>" MODULE(
        OBJECTS(CLASS("Ship", ATTRIBUTE(" Place\n", "NA",
                                        TAG(transportation, "HLAbestEffort") TAG(order, "TimeStamp")
                                            TAG(dimensions, TAG(dimension, "X"))) CLASS("Tug", "")))
            TAG(dimensions, TAG(dimension, TAG(name, "X")))),

    "<o:objectModel xmlns:o='http://standards.ieee.org/IEEE1516-2025'>" OBJECTS(CLASS(
        "Ship", TAG(dimensions, TAG(dimension, "X")) ATTRIBUTE(
                    "Place", "NA", TAG(transportation, "HLAbestEffort") TAG(order, "TimeStamp"))
                    CLASS("Tug", "")))
        TAG(dimensions, TAG(dimension, TAG(name, "X"))) "</o:objectModel>",
};

static void assert_is_the_model(OrrFom *fom) {
    assert_non_null(fom);
    uint32_t tug = fom_find_class(&fom->objects, "HLAobjectRoot.Ship.Tug");
    assert_true(tug);
    assert_int_equal(fom_find_class(&fom->objects, "Ship.Tug"), tug);
    assert_int_equal(fom_find_class(&fom->objects, "Tug"), 0);
    assert_int_equal(fom_class(&fom->objects, tug)->members.count, 2);
    const FomMember *place =
        fom_member(&fom->objects, fom_find_member(&fom->objects, tug, "Place"));
    assert_int_equal(place->transportation, FOM_BEST_EFFORT);
    assert_int_equal(place->order, FOM_TIMESTAMP);
    assert_int_equal(place->dimensions.count, 1);
    assert_string_equal(fom_entry(&fom->dimensions, place->dimensions.items[0])->name, "X");
    orr_fom_free(fom);
}

TEST(all_formats_give_one_model_which_is_written_back) {
    for (FomFormat format = FOM_1_3; format <= FOM_2025; format++) {
        OrrFom *fom = parse_model(one_model[format]);
        assert_int_equal(fom->sources.items[0].format, format);
        size_t size = 0;
        char *written = fom_write(fom, format % 2 ? FOM_2025 : FOM_2010, &size);
        assert_int_equal(strlen(written), size);
        assert_is_the_model(parse_model(written));
        assert_is_the_model(fom);
        free(written);
    }
}

TEST(utf16_is_read) {
    for (FomFormat format = FOM_1_3; format <= FOM_2000; format++) {
        char wide[2000];
        char *from = (char *)one_model[format];
        char *into = wide;
        size_t room = sizeof wide;
        iconv_t converter = iconv_open("UTF-16", "UTF-8");
        iconv(converter, &from, &(size_t){strlen(from)}, &into, &room);
        iconv_close(converter);
        OrrError error;
        assert_is_the_model(orr_fom_parse("wide", (OrrBytes){wide, sizeof wide - room}, &error));
    }
}

/* For the caller to free. */
static OrrBytes zip_of(const char *text, size_t size, int copies) {
    zip_source_t *store = zip_source_buffer_create(NULL, 0, 0, NULL);
    zip_source_keep(store);
    zip_t *archive = zip_open_from_source(store, ZIP_TRUNCATE, NULL);
    for (int i = 0; i < copies; i++)
        zip_file_add(archive, i ? "second.xml" : "inner.xml",
                     zip_source_buffer(archive, text, size, 0), 0);
    zip_set_file_compression(archive, 0, ZIP_CM_DEFLATE, 1);
    assert_int_equal(zip_close(archive), 0);
    void *bytes = malloc(1 << 20);
    zip_source_open(store);
    OrrBytes zipped = {bytes, (size_t)zip_source_read(store, bytes, 1 << 20)};
    zip_source_close(store);
    zip_source_free(store);
    return zipped;
}

static void assert_refused(OrrBytes bytes, const char *words) {
    OrrError error;
    assert_null(orr_fom_parse("bad.xml", bytes, &error));
    assert_int_equal(error.kind, ORR_ERROR_INPUT);
    assert_says(&error, words);
}

static void assert_text_refused(const char *text, const char *words) {
    assert_refused((OrrBytes){text, strlen(text)}, words);
}

TEST(a_zip_is_unpacked_and_a_zip_bomb_is_not) {
    OrrError error;
    OrrBytes zipped = zip_of(one_model[FOM_2010], strlen(one_model[FOM_2010]), 1);
    OrrFom *fom = orr_fom_parse("outer.zip", zipped, &error);
    assert_string_equal(fom->sources.items[0].designator, "inner.xml");
    assert_is_the_model(fom);
    assert_refused((OrrBytes){zipped.data, zipped.size - 30}, "damaged");
    free((void *)zipped.data);

    zipped = zip_of("<a/>", 4, 2);
    assert_refused(zipped, "holds 2 files");
    free((void *)zipped.data);

    char *zeros = calloc(FOM_MAX_SIZE + 1, 1);
    zipped = zip_of(zeros, FOM_MAX_SIZE + 1, 1);
    assert_refused(zipped, "at most 16 MiB");
    /* The same, with a directory that says that it unpacks to 100 bytes. */
    memcpy((char *)memmem(zipped.data, zipped.size, "PK\1\2", 4) + 24, &(uint32_t){htole32(100)},
           4);
    assert_refused(zipped, "damaged");
    free((void *)zipped.data);
    free(zeros);
}

static void assert_repetition_refused(const char *start, const char *format, int count,
                                      const char *end, const char *words) {
    char *text = NULL;
    size_t size = 0;
    FILE *stream = open_memstream(&text, &size);
    fputs(start, stream);
    for (int i = 0; i < count; i++) fprintf(stream, format, i);
    fputs(end, stream);
    fclose(stream);
    assert_refused((OrrBytes){text, size}, words);
    free(text);
}

TEST(xml_bombs_entities_and_urls_are_refused) {
    assert_text_refused("<!DOCTYPE objectModel [<!ENTITY a 'ha'><!ENTITY b "
                        "'&a;&a;'>]><objectModel>&b;</objectModel>",
                        "may not declare entities");
    assert_text_refused("<!DOCTYPE objectModel [<!ENTITY a SYSTEM '" SOURCE_DIR
                        "/NOTICE'>]><objectModel>&a;</objectModel>",
                        "may not declare entities");
    assert_text_refused(
        "<!DOCTYPE objectModel [<!ENTITY % a SYSTEM 'absent.dtd'>%a;]><objectModel/>",
        "may not declare entities");
    assert_repetition_refused("<objectModel>", "<a%d>", 1000, "", "nested too deeply");
    assert_repetition_refused("<objectModel", " a%d=''", 100, "/>", "too many attributes");
    assert_repetition_refused("<objectModel", " a%d=''", 100000, "/>", "longer than 256 KiB");
    assert_repetition_refused("<objectModel>", "<a%d/>", 20000, "</objectModel>",
                              "too many different names");
    char start[2000];
    snprintf(start, sizeof start,
             "<!DOCTYPE objectModel [<!ATTLIST a b CDATA '%01000d'>]><objectModel>", 0);
    assert_repetition_refused(start, "<a/>", 1000, "</objectModel>", "default values");
    assert_repetition_refused("(FED (objects", "(class A%d", 1000, "", "nested too deeply");

    OrrError error;
    assert_null(orr_fom_load((const char *[]){"http://orrery.invalid/a.xml"}, 1, &error));
    assert_says(&error, "a URL is never fetched");
}

TEST(slips_are_named_with_their_place) {
    assert_text_refused(" \n", "bad.xml: it is empty");
    assert_text_refused("\n<objectModel>\n<objects></objectModel>", "bad.xml:3:");
    assert_text_refused("<objectModel><objects>", "not valid XML");
    assert_text_refused(
        MODULE(TAG(dimensions, TAG(dimension, TAG(name, "X") TAG(value, "[5..2)")))),
        "the default range is '[5..2)'");
    assert_text_refused("<html/>", "the root element is 'html'");
    assert_text_refused(MODULE(OBJECTS(TAG(objectClass, ""))), "this objectClass has no name");
    assert_text_refused(MODULE(OBJECTS(CLASS("A.B", ""))), "has a dot");
    assert_text_refused(MODULE(OBJECTS(CLASS("A", ATTRIBUTE("a", "NA", TAG(order, "Recieve"))))),
                        "did you mean 'Receive'?");
    assert_text_refused("(FED\n (objects (class A)", "bad.xml:2:2: this bracket is never closed");
    assert_text_refused("(FED (objects (klass A)))", "'klass' does not belong here");
    assert_text_refused("(FED (objects (class A (attribute a reliable receive Sky))))",
                        "unknown space 'Sky'");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_real_module_has_its_counts),
        cmocka_unit_test(real_sets_merge_in_either_order),
        cmocka_unit_test(our_table_has_every_name_of_the_standard_mim),
        cmocka_unit_test(all_formats_give_one_model_which_is_written_back),
        cmocka_unit_test(utf16_is_read),
        cmocka_unit_test(a_zip_is_unpacked_and_a_zip_bomb_is_not),
        cmocka_unit_test(xml_bombs_entities_and_urls_are_refused),
        cmocka_unit_test(slips_are_named_with_their_place),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
