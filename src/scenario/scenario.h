/* A loaded scenario, and one case of it. */
#ifndef SCENARIO_SCENARIO_H
#define SCENARIO_SCENARIO_H

#include "scenario/native/native.h"
#include "scenario/path.h"

enum { MAX_SWEPT_NAMES = 32 };

typedef struct Setting {
    Path path;
    const OrrValue *value;
} Setting;

struct OrrScenario {
    Region region; /* owns all of the below but `settings` */
    const char *file;
    const char *source;
    const char *name;
    const OrrValue *root; /* as the file has it */
    ARRAY(Setting) settings;
    Path swept[MAX_SWEPT_NAMES]; /* in the order of a variant's values */
    OrrLines requirements;
    OrrLines signals;
    OrrVariant base;
    OrrVariant *variants;
    size_t variant_count;
    Native native;
};

bool settings_read(OrrScenario *scenario, const OrrScenarioOptions *options, OrrError *error);

/* Fills in the base case and the variants. */
bool sweep_read(OrrScenario *scenario, OrrError *error);

/* The tree with the settings and a variant's values put in. It starts zeroed. */
typedef struct Case {
    Region region;
    const OrrValue *root;
    Parameters parameters;
} Case;

/* Puts in all but the fields, which take longer. Call case_close whether this succeeds or not. */
bool case_open(Case *self, const OrrScenario *scenario, const OrrVariant *variant, OrrError *error);
bool case_assign_fields(Case *self, const OrrScenario *scenario, const OrrVariant *variant,
                        OrrError *error);
void case_close(Case *self);

/* Works out the variant's seed, replications and record_every. */
bool case_read_run(const Case *self, OrrVariant *variant, OrrError *error);

#endif
