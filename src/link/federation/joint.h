/* The study that the sites make together, planned from their descriptions alone. */
#ifndef LINK_FEDERATION_JOINT_H
#define LINK_FEDERATION_JOINT_H

#include "study/plan.h"

#include <jansson.h>

/* Starts zeroed. */
typedef struct Joint {
    json_t *descriptions; /* one for each site, with its name in "federate" */
    const json_t *lead;   /* the first that is Orrery's */
    OrrStudy *study;
    Store store;
    ARRAY(OrrModel *) models;
    const char *caution; /* a warning about the federation itself that is yet to be told, or NULL */
    bool overshot;       /* a site has passed a halt for good */
} Joint;

/* Keeps a reference to the descriptions. The joint is to be freed even if it fails. */
bool joint_plan(Joint *joint, json_t *descriptions, OrrError *error);
void joint_free(Joint *joint);

/* Adds to the study's warnings, unless it has that one. */
void joint_warn(Joint *joint, const char *place, const char *message, size_t variant);

#endif
