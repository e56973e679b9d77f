/* A model that cannot run, made from the sites' descriptions. It has what a study reads of a model:
 * the clock, the entities, the graph, the metrics and the parameters of requirements. */
#ifndef LINK_FEDERATION_LIKENESS_H
#define LINK_FEDERATION_LIKENESS_H

#include <orrery/model.h>

#include <jansson.h>

/* `lead` is one of the descriptions, which outlive the model. orr_model_destroy frees it. */
OrrModel *likeness_make(const json_t *descriptions, const json_t *lead, size_t variant,
                        OrrError *error);

#endif
