/* A loaded scenario, and one case of it. */
#ifndef SCENARIO_SCENARIO_H
#define SCENARIO_SCENARIO_H

#include "base/shelf.h"
#include "scenario/native/native.h"
#include "scenario/path.h"
#include "scenario/sites.h"

enum { MAX_SWEPT_NAMES = 32, USUAL_REPLICATION_LIMIT = 1000 };

typedef enum SectionShape {
    SECTION_TEXT,
    SECTION_TIME,
    SECTION_REPLICATIONS,
    SECTION_MODELS,
    SECTION_PARAMETERS,
    SECTION_COMPONENTS,
    SECTION_ENTITIES,
    SECTION_INCLUDE,
    SECTION_SCHEDULE,
    SECTION_LINES,
    SECTION_RECORD,
    SECTION_SWEEP,
    SECTION_VARIANTS,
    SECTION_FEDERATION,
} SectionShape;

/* A key of a scenario file. */
typedef struct Section {
    const char *key; /* NULL ends the table */
    SectionShape shape;
    const char *help;
} Section;

extern const Section scenario_sections[];

enum { MAX_SERVICE_FIELDS = 32 };

/* The other keys of a scenario file. */
typedef struct ServiceFields {
    size_t count;
    const OrrField *items[MAX_SERVICE_FIELDS];
} ServiceFields;

ServiceFields service_fields(void);
bool is_service_field(const char *key);

/* Those of orr_builtin_services whose keys are there. */
void add_wanted_services(OrrBuilder *builder, const OrrValue *root);

typedef struct Setting {
    Path path;
    const OrrValue *value;
} Setting;

struct OrrScenario {
    Region region; /* owns all of the below but `settings`, `files`, `sites` and `shelf` */
    const char *file;
    const char *source;
    const char *name;
    const OrrValue *root;    /* as the file has it, with what it includes */
    const OrrValue *written; /* without that */
    Files files;
    size_t first_source; /* among the files: the C files are the last */
    Sites sites;
    Shelf *shelf;
    OrrLine objective;
    ARRAY(Setting) settings;
    Path swept[MAX_SWEPT_NAMES]; /* in the order of a variant's values */
    OrrLines requirements;
    OrrLines signals;
    OrrVariant base;
    OrrVariant *variants;
    size_t variant_count;
    Native native;
};

/* Reads and lists one file, and checks its keys; NULL on an error. `path` is not copied. */
const OrrValue *scenario_read_file(OrrScenario *scenario, const char *path, const char **source,
                                   OrrError *error);

/* A file's name without folder and extension; NULL if there is no memory. */
const char *scenario_file_stem(Region *region, const char *path);

/* Puts the included files into the scenario's tree. */
bool include_read(OrrScenario *scenario, OrrError *error);

/* The name in that tree of a parameter of an included file. NULL if there is no memory. */
const char *include_parameter_name(Region *region, const char *use, const char *parameter);

/* Of an entity's map. */
bool entity_is_template(const OrrValue *entity, const Parameters *parameters, bool *is_template,
                        OrrError *error);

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
