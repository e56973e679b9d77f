#include "scenario/scenario.h"

#include "base/fail.h"
#include "base/values.h"
#include "scenario/tree.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

static bool assign_all(Case *self, const OrrScenario *scenario, const OrrVariant *variant,
                       bool fields, OrrError *error) {
    size_t set = scenario->settings.count;
    for (size_t i = 0; i < set + variant->count; i++) {
        const Path *path = i < set ? &scenario->settings.items[i].path : &variant->paths[i - set];
        const OrrValue *value =
            i < set ? scenario->settings.items[i].value : variant->values[i - set];
        if (path->is_field == fields &&
            !path_assign(&self->region, &self->root, path, value, &self->parameters, error))
            return false;
    }
    return true;
}

bool case_open(Case *self, const OrrScenario *scenario, const OrrVariant *variant,
               OrrError *error) {
    self->root = scenario->root;
    if (!assign_all(self, scenario, variant, false, error)) return false;
    const OrrValue *map = tree_section(self->root, "parameters");
    for (size_t i = 0; map && i < map->count; i++) {
        if (!parameters_set(&self->parameters, map->pairs[i].key, map->pairs[i].value, error))
            return false;
    }
    return parameters_settle(&self->parameters, error);
}

bool case_assign_fields(Case *self, const OrrScenario *scenario, const OrrVariant *variant,
                        OrrError *error) {
    return assign_all(self, scenario, variant, true, error);
}

void case_close(Case *self) {
    parameters_free(&self->parameters);
    region_free(&self->region);
}

static bool read_seed(const Case *self, uint64_t *seed, OrrError *error) {
    const OrrValue *value = value_find(self->root, "seed");
    *seed = 1;
    if (!value) return true;
    value = parameters_expand(&self->parameters, value, error);
    if (!value || !value_expect(value, ORR_VALUE_TEXT, "a whole number", error)) return false;

    /* A formula's integers stop at 2^63, and seeds do not. */
    if (*value->text && !value->text[strspn(value->text, "0123456789")]) {
        errno = 0;
        *seed = strtoull(value->text, NULL, 10);
        if (!errno) return true;
    } else {
        int64_t number = 0;
        if (!formula_evaluate_integer(value, &self->parameters, &number, error)) return false;
        *seed = (uint64_t)number;
        if (number >= 0) return true;
    }
    return FAIL_INPUT(error, value->place,
                      "the seed is out of range; give a whole number from 0 to %" PRIu64,
                      UINT64_MAX);
}

static bool read_replications(const Case *self, OrrVariant *variant, OrrError *error) {
    static const char *const keys[] = {"auto", NULL};
    const OrrValue *value = value_find(self->root, "replications");
    uint32_t *replications = &variant->replications;
    *replications = 1;
    variant->auto_replications = false;
    if (!value) return true;
    value = parameters_expand(&self->parameters, value, error);
    if (!value) return false;
    if (value->kind == ORR_VALUE_TEXT && strcmp(value->text, "auto") == 0) {
        variant->auto_replications = true;
        *replications = USUAL_REPLICATION_LIMIT;
        return true;
    }
    if (value->kind == ORR_VALUE_MAP && value->count) {
        if (!value_check_keys(value, keys, sizeof *keys, error)) return false;
        variant->auto_replications = true;
        value = value->pairs[0].value;
    }
    int64_t number = 0;
    if (!formula_evaluate_integer(value, &self->parameters, &number, error)) return false;
    *replications = (uint32_t)number;
    if (number >= 1 && number <= ORR_MAX_REPLICATIONS) return true;
    return FAIL_INPUT(error, value->place, "cannot run %" PRId64 " replications; give 1 to %d",
                      number, ORR_MAX_REPLICATIONS);
}

static bool read_record_every(const Case *self, double *seconds, OrrError *error) {
    const OrrValue *value = value_find(tree_section(self->root, "record"), "every");
    *seconds = 0;
    if (!value) return true;
    Wide time = 0;
    if (!formula_evaluate(value, &self->parameters, DIMENSION_TIME, &time, error)) return false;
    *seconds = wide_to_double(time);
    if (*seconds > 0) return true;
    return FAIL_INPUT(error, value->place,
                      "the time between samples is not above 0; give one such as '1 min'");
}

bool case_read_run(const Case *self, OrrVariant *variant, OrrError *error) {
    return read_seed(self, &variant->seed, error) && read_replications(self, variant, error) &&
           read_record_every(self, &variant->record_every, error);
}
