/* Formulas, as a quantity and as an equation. Brackets around a quantity change nothing. */
#include "target.h"

#include "base/formula.h"

#include <orrery/dynamics.h>
#include <orrery/model.h>

#include <string.h>

static void evaluate(const char *text) {
    OrrError error = {0};
    Quantity bare;
    if (!formula_evaluate_any(ORR_TEXT(text), NULL, &bare, &error)) {
        REQUIRE(error.kind == ORR_ERROR_INPUT && error.message[0]);
        return;
    }
    char *bracketed = NULL;
    REQUIRE(asprintf(&bracketed, "(%s)", text) > 0);
    Quantity same;
    if (formula_evaluate_any(ORR_TEXT(bracketed), NULL, &same, &error))
        REQUIRE(same.value == bare.value && dimension_equal(same.dimension, bare.dimension));
    free(bracketed);
}

static void compile(const char *text) {
    OrrBuilder *builder = orr_builder_create();
    orr_set_parameter(builder, "rate", ORR_TEXT("50 /h"));
    orr_set_until(builder, ORR_TEXT("1 s"));
    orr_add_entity(builder, &(OrrEntitySpec){0});
    const OrrValue *fields = ORR_MAP({"states", ORR_MAP({"x", ORR_TEXT("1")})},
                                     {"derivatives", ORR_MAP({"x", ORR_TEXT(text)})});
    orr_add_component(builder, &(OrrComponentSpec){"plant", &orr_ode_type, fields});
    OrrError error = {0};
    OrrModel *model = orr_build(builder, &error);
    REQUIRE(model || (error.kind == ORR_ERROR_INPUT && error.message[0]));
    orr_model_destroy(model);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    char *text = strndup((const char *)bytes, size);
    REQUIRE(text);
    evaluate(text);
    compile(text);
    free(text);
    return 0;
}
