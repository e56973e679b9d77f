/* The small RPR module beside the real RPR FOM. */
#include "testing.h"

#include "link/gateway/mapping.h"
#include "link/gateway/rpr.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define FOMS SOURCE_DIR "/../shared/data/foms/"
#define LACKS(name) (print_error("RPR has no %s there\n", name), fail(), abort())

static OrrError error;

static Fom *own_module(void) {
    char *text = rpr_module(&error);
    assert_non_null(text);
    Fom *module = fom_read(RPR_MODULE_NAME, text, strlen(text), &error);
    free(text);
    if (!module) fail_msg("%s", error.message);
    return module;
}

static Fom *real_module(const char *path) {
    if (access(path, R_OK) != 0) skip();
    Fom *module = fom_read_file(path, &error);
    assert_non_null(module);
    return module;
}

static bool refuse_finding(const OrrError *finding, void *user) {
    (void)user;
    fail_msg("%s", finding->message);
    return false;
}

static void assert_merges(Fom *const *modules, size_t count) {
    Fom *fom = fom_create(&error);
    if (!fom_merge(fom, modules, count, &error)) fail_msg("%s", error.message);
    orr_fom_check(fom, refuse_finding, NULL);
    fom_free(fom);
}

TEST(it_defines_all_that_it_uses) {
    Fom *own = own_module();
    assert_merges(&own, 1);
    assert_int_equal(own->objects.classes.count + own->interactions.classes.count,
                     RPR_CLASS_COUNT + 1);
    fom_free(own);
}

static void assert_same(const char *own, const char *real) {
    assert_string_equal(own ? own : "", real ? real : "");
}

static void assert_tree_agrees(const FomTree *own, const FomTree *real) {
    for (size_t i = 1; i < own->classes.count; i++) {
        const FomClass *class = &own->classes.items[i];
        const FomClass *other = fom_class(real, fom_find_class(real, class->name));
        if (!other) LACKS(class->name);
        assert_same(class->stated.transportation, other->stated.transportation);
        assert_same(class->stated.order, other->stated.order);
    }
    for (size_t i = 0; i < own->members.count; i++) {
        const FomMember *member = &own->members.items[i];
        uint32_t owner = fom_find_class(real, fom_class(own, member->owner)->name);
        const FomMember *other = fom_member(real, fom_find_member(real, owner, member->name));
        if (!other || other->owner != owner) LACKS(member->name);
        assert_same(member->type, other->type);
        assert_same(member->stated.transportation, other->stated.transportation);
        assert_same(member->stated.order, other->stated.order);
    }
}

static void assert_type_agrees(const FomType *own, const FomType *real) {
    if (!real) LACKS(own->name);
    assert_int_equal(own->kind, real->kind);
    assert_same(own->base, real->base);
    assert_same(own->size, real->size);
    assert_same(own->endian, real->endian);
    assert_same(own->discriminant, real->discriminant);
    if (own->kind != FOM_BASIC) assert_same(own->encoding, real->encoding);
    if (own->kind == FOM_ENUMERATED && !own->part_count) return;
    assert_int_equal(own->part_count, real->part_count);
    for (size_t i = 0; i < own->part_count; i++) {
        assert_same(own->parts[i].name, real->parts[i].name);
        assert_same(own->parts[i].type, real->parts[i].type);
        assert_same(own->parts[i].values, real->parts[i].values);
    }
}

TEST(every_name_and_encoding_is_that_of_the_real_fom) {
    Fom *real = real_module(FOMS "rpr2-whole/RPR_FOM_v2.0_1516-2010.xml");
    Fom *own = own_module();
    assert_tree_agrees(&own->objects, &real->objects);
    assert_tree_agrees(&own->interactions, &real->interactions);
    for (size_t i = 0; i < own->types.count; i++)
        assert_type_agrees(&own->types.items[i], fom_find_type(real, own->types.items[i].name));
    assert_merges((Fom *[]){own, real}, 2);
    assert_merges((Fom *[]){real, own}, 2);
    fom_free(own);
    fom_free(real);
}

TEST(it_merges_with_netn) {
    Fom *real = real_module(FOMS "netn-merged/NETN-Merged-With-RPR.xml");
    Fom *own = own_module();
    Fom *fom = fom_create(&error);
    if (!fom_merge(fom, (Fom *[]){real, own}, 2, &error)) fail_msg("%s", error.message);
    fom_free(fom);
    fom_free(own);
    fom_free(real);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_defines_all_that_it_uses),
        cmocka_unit_test(every_name_and_encoding_is_that_of_the_real_fom),
        cmocka_unit_test(it_merges_with_netn),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
