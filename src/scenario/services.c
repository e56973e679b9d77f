/* The keys of a scenario that belong to no section, but are the fields of built-in services. */
#include "scenario/scenario.h"

#include <orrery/builtin.h>

#include <string.h>

static bool is_first_to_ask(const OrrComponentType *const *type) {
    for (const OrrComponentType *const *other = orr_builtin_types(); other < type; other++)
        if ((*other)->service == (*type)->service) return false;
    return true;
}

ServiceFields service_fields(void) {
    ServiceFields all = {0};
    for (const OrrComponentType *const *type = orr_builtin_types(); *type; type++) {
        if (!(*type)->service || !is_first_to_ask(type)) continue;
        const OrrField *field = (*type)->service->fields;
        for (; field && field->name && all.count < MAX_SERVICE_FIELDS; field++)
            all.items[all.count++] = field;
    }
    return all;
}

bool is_service_field(const char *key) {
    ServiceFields fields = service_fields();
    for (size_t i = 0; i < fields.count; i++)
        if (strcmp(fields.items[i]->name, key) == 0) return true;
    return false;
}
