/* Scenario files: YAML, and the C files that it lists, read into models.
 *
 *     OrrScenario *scenario = orr_scenario_load("bank.yaml", NULL, &error);
 *     OrrModel *model = orr_scenario_build(scenario, orr_scenario_base(scenario), &error);
 *
 * A loaded scenario is immutable, so threads may build from it at once. It owns all that these
 * calls return except the models, and it must outlive those: their types may be its code. */
#ifndef ORRERY_SCENARIO_H
#define ORRERY_SCENARIO_H

#include <orrery/model.h>

#include <stdio.h>

typedef struct OrrScenario OrrScenario;

enum { ORR_MAX_VARIANTS = 100000, ORR_MAX_REPLICATIONS = 10000000 };

/* What the command line puts in place of the file's own values. Zero leaves them alone. */
typedef struct OrrScenarioOptions {
    /* Each is NAME=VALUE: a parameter, or a field by its path, such as `teller.time` or
     * `plant.teller.failures.after`; and YAML of any shape. A name that is set is not swept. */
    const char *const *settings;
    size_t setting_count;
    const char *until;
    const char *seed;
    const char *replications;

    /* What runs here: entities or federates, with commas between them. The others are remote (see
     * site.h), and with `federation.links` their files are not read. "" runs none, for a manager.
     */
    const char *federate;
} OrrScenarioOptions;

/* Reads the file, and compiles and loads the C files that it lists. `options` may be NULL. */
ORR_API OrrScenario *orr_scenario_load(const char *path, const OrrScenarioOptions *options,
                                       OrrError *error);
ORR_API void orr_scenario_destroy(OrrScenario *scenario);

/* Its `name`, or else the file's name without folder and extension. */
ORR_API const char *orr_scenario_name(const OrrScenario *scenario);

/* The file's text, in UTF-8. */
ORR_API const char *orr_scenario_source(const OrrScenario *scenario);

/* The built-in types and then the scenario's own; NULL ends them. */
ORR_API const OrrComponentType *const *orr_scenario_types(const OrrScenario *scenario);

typedef struct OrrLine {
    const char *text;
    OrrPlace place;
} OrrLine;

typedef struct OrrLines {
    size_t count;
    const OrrLine *items;
} OrrLines;

/* The lines of `require`, and the names in `record.signals`, as they were written. */
ORR_API OrrLines orr_scenario_requirements(const OrrScenario *scenario);
ORR_API OrrLines orr_scenario_signals(const OrrScenario *scenario);

/* `minimize`: the metric, or formula of metrics and parameters, by which the cheapest variant is
 * chosen. Its text is NULL if the scenario has none. */
ORR_API OrrLine orr_scenario_objective(const OrrScenario *scenario);

typedef struct OrrFederate {
    const char *name;
    OrrLines entities;
} OrrFederate;

/* The key `federation`, which a scenario need not have. Paths are ready to be opened. */
typedef struct OrrSites {
    const char *name;    /* of the federation; by default the scenario's */
    const char *version; /* or NULL */

    /* Those of `federates`, and then one for each other entity, under its name. A service or a
     * template is in none: it runs with the first entity that asks for it or creates it. */
    const OrrFederate *federates;
    size_t federate_count;

    /* The entities that run here. It is named as OrrScenarioOptions.federate was written, or else
     * after the scenario. */
    OrrFederate own;

    bool has_links; /* so a site has only its own entities' files */
    OrrLines modules;
    const char *password_file; /* these two may be NULL */
    const char *trust;
} OrrSites;

ORR_API const OrrSites *orr_scenario_sites(const OrrScenario *scenario);

/* The scenario's file, those that it includes, and its C files. For CSV files, which may differ
 * from variant to variant, see orr_model_file. */
ORR_API size_t orr_scenario_file_count(const OrrScenario *scenario);
ORR_API const OrrFile *orr_scenario_file(const OrrScenario *scenario, size_t index);

/* One case of a study: the base case, one of `variants`, one combination of the values in `sweep`,
 * or one of each. */
typedef struct OrrVariant {
    size_t count;             /* of names that it sets; 0 in the base case */
    const char *const *names; /* parameters or paths of fields, in the file's order */
    const char *const *texts; /* their values, each as one line of YAML */
    const OrrValue *const *values;
    uint64_t seed;
    uint32_t replications;
    double record_every; /* seconds between samples of the signals; 0 if there are none */
    const char *label;   /* its key in `variants`, or NULL */
    size_t labelled;     /* how many of the first names that key stands for */

    /* `replications: auto`, or `{auto: LIMIT}`: `replications` is then the most to run. */
    bool auto_replications;

    const struct OrrPath *paths; /* the scenario's own record of what the names lead to */
} OrrVariant;

ORR_API const OrrVariant *orr_scenario_base(const OrrScenario *scenario);

/* The cross product of `variants` and the names in `sweep`, in which the last name varies fastest;
 * none without either. */
ORR_API size_t orr_scenario_variant_count(const OrrScenario *scenario);
ORR_API const OrrVariant *orr_scenario_variant(const OrrScenario *scenario, size_t index);

/* The caller destroys the model, before the scenario. */
ORR_API OrrModel *orr_scenario_build(const OrrScenario *scenario, const OrrVariant *variant,
                                     OrrError *error);

/* Writes a JSON Schema of scenarios with these types; NULL ends them. It leaves the stream's errors
 * for the caller to find. */
ORR_API bool orr_write_schema(FILE *stream, const OrrComponentType *const *types, OrrError *error);

#endif
