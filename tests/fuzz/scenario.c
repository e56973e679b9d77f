/* Scenarios: each is refused with a message, or makes a study whose entities can start. */
#include "input_file.h"

#include <orrery/study.h>

enum { MOST_VARIANTS = 8, MEMORY = 16 << 20 };

static void start_entities(const OrrScenario *scenario) {
    OrrError error = {0};
    OrrModel *model = orr_scenario_build(scenario, orr_scenario_base(scenario), &error);
    REQUIRE(model);
    OrrRun *run = orr_run_create(model, &(OrrRunOptions){.workers = 1, .memory = MEMORY}, &error);
    REQUIRE(run);
    OrrResult *result = orr_run_finish(run, &error);
    REQUIRE(result || error.kind == ORR_ERROR_SYSTEM);
    orr_result_destroy(result);
    orr_model_destroy(model);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    /* `models` must not reach a compiler. */
    setenv("ORRERY_CC", "/no/compiler", 1);
    OrrError error = {0};
    OrrScenario *scenario = orr_scenario_load(as_file(bytes, size), NULL, &error);
    if (scenario && orr_scenario_variant_count(scenario) <= MOST_VARIANTS) {
        OrrStudy *study = orr_study_from_scenario(scenario, &error);
        REQUIRE(study || error.message[0]);
        if (study) start_entities(scenario);
        orr_study_destroy(study);
    }
    REQUIRE(scenario || (error.kind == ORR_ERROR_INPUT && error.message[0]));
    orr_scenario_destroy(scenario);
    return 0;
}
