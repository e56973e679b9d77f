/* Building a scenario's models side by side. */
#ifndef SCENARIO_BUILD_H
#define SCENARIO_BUILD_H

#include "base/region.h"

#include <orrery/scenario.h>

/* As orr_scenario_build. The model's region begins in what is left of `lender`'s latest block, so
 * that must outlast the model. */
OrrModel *scenario_build_in(const OrrScenario *scenario, const OrrVariant *variant, Region *lender,
                            OrrError *error);

#endif
