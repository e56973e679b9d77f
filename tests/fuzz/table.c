/* CSV tables, as a list of orders and as a column of times. */
#include "input_file.h"

#include <orrery/flow.h>
#include <orrery/logistics.h>
#include <orrery/model.h>

static void build(const OrrComponentType *type, const OrrValue *fields) {
    OrrBuilder *builder = orr_builder_create();
    orr_set_start(builder, ORR_TEXT("2027-01-04"));
    orr_set_until(builder, ORR_TEXT("30 d"));
    orr_add_entity(builder, &(OrrEntitySpec){0});
    orr_add_component(builder, &(OrrComponentSpec){"reader", type, fields});
    orr_add_component(builder, &(OrrComponentSpec){"done", &orr_sink_type});
    OrrError error = {0};
    OrrModel *model = orr_build(builder, &error);
    REQUIRE(model || (error.kind == ORR_ERROR_INPUT && error.message[0]));
    orr_model_destroy(model);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    const OrrValue *file = ORR_TEXT(as_file(bytes, size));
    const OrrValue *column = ORR_MAP({"file", file}, {"column", ORR_TEXT("time")});
    build(&orr_orders_type, ORR_MAP({"list", ORR_MAP({"file", file})}, {"to", ORR_TEXT("done")}));
    build(&orr_source_type,
          ORR_MAP({"every", ORR_MAP({"empirical", column})}, {"to", ORR_TEXT("done")}));
    return 0;
}
