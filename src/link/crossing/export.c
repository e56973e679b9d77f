#include <orrery/export.h>

#include "base/fail.h"
#include "base/region.h"
#include "base/whole_file.h"
#include "link/crossing/crossing.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

typedef struct Output {
    const OrrFederate *federate; /* NULL for the FOM */
    const char *path;
    WholeFile draft; /* until all are written */
} Output;

static bool fail_to_write(const char *path, OrrError *error) {
    return orr_error_set(error, ORR_ERROR_SYSTEM, (OrrPlace){path},
                         "cannot write it: %s; choose another folder with --out",
                         strerrordesc_np(errno));
}

static bool name_output(Region *region, const char *folder, bool replace, Output *output,
                        OrrError *error) {
    const OrrFederate *federate = output->federate;
    output->path = region_format(region, "%s/%s%s.xml", folder, federate ? "SOM-" : "FOM",
                                 federate ? federate->name : "");
    if (!output->path) return fail_memory(error);
    return replace || lstat(output->path, &(struct stat){0}) != 0 ||
           fail_exists(error, output->path, true);
}

static bool write_draft(const OrrScenario *scenario, const OrrModel *model, Output *output,
                        OrrError *error) {
    char *text = crossing_fom(scenario, model, output->federate, error);
    WholeFile *draft = &output->draft;
    bool written = text && ((whole_file_begin(draft, output->path, 0666) &&
                             fputs(text, draft->stream) != EOF && whole_file_finish(draft)) ||
                            fail_to_write(output->path, error));
    free(text);
    return written;
}

static bool write_all(const OrrScenario *scenario, const OrrModel *model, Output *outputs,
                      size_t count, OrrError *error) {
    bool good = true;
    for (size_t i = 0; good && i < count; i++)
        good = write_draft(scenario, model, &outputs[i], error);
    for (size_t i = 0; good && i < count; i++)
        good = whole_file_publish(&outputs[i].draft, true) || fail_to_write(outputs[i].path, error);
    for (size_t i = 0; i < count; i++) whole_file_end(&outputs[i].draft);
    return good;
}

bool orr_export_fom(const OrrScenario *scenario, const char *folder, bool replace,
                    OrrError *error) {
    const OrrSites *sites = orr_scenario_sites(scenario);
    size_t count = sites->federate_count + 1;
    Region region = {0};
    Output *outputs = region_allocate(&region, count * sizeof *outputs);
    if (!outputs) return fail_memory(error);
    bool good = true;
    for (size_t i = 0; good && i < count; i++) {
        outputs[i].federate = i ? &sites->federates[i - 1] : NULL;
        good = name_output(&region, folder, replace, &outputs[i], error);
    }
    OrrModel *model =
        good ? orr_scenario_build(scenario, orr_scenario_base(scenario), error) : NULL;
    good = model && (mkdir(folder, 0777) == 0 || errno == EEXIST || fail_to_write(folder, error)) &&
           write_all(scenario, model, outputs, count, error);
    orr_model_destroy(model);
    region_free(&region);
    return good;
}
