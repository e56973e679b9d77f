// Runs a scenario from C++, and prints how many parts an hour makes at one a minute.
#include <orrery/run.h>
#include <orrery/scenario.h>

#include <cstdio>
#include <fstream>

int main() {
    std::ofstream("host.yaml") << "until: 1 h\ncomponents:\n"
                                  "  door: {type: source, every: 1 min, to: done}\n"
                                  "  done: {type: sink}\n";
    OrrError error;
    size_t count = 0;
    OrrScenario *scenario = orr_scenario_load("host.yaml", nullptr, &error);
    OrrModel *model =
        scenario ? orr_scenario_build(scenario, orr_scenario_base(scenario), &error) : nullptr;
    bool found = model && orr_model_find_metric(model, "done.count", {}, &count, &error);
    OrrResult *result = found ? orr_run(model, nullptr, &error) : nullptr;
    if (!result) {
        std::puts(error.message);
        return 1;
    }
    std::printf("%g\n", result->metrics[count]);
    orr_result_destroy(result);
    orr_model_destroy(model);
    orr_scenario_destroy(scenario);
}
