/* The keys of a scenario that belong to no section, but are the fields of built-in services. */
#include "base/values.h"
#include "scenario/scenario.h"

#include <orrery/builtin.h>

#include <string.h>

static bool is_first_to_ask(const OrrComponentType *const *type) {
    for (const OrrComponentType *const *other = orr_builtin_types(); other < type; other++)
        if ((*other)->service == (*type)->service) return false;
    return true;
}

static void add_fields(ServiceFields *all, const OrrComponentType *service) {
    const OrrField *field = service->fields;
    for (; field && field->name && all->count < MAX_SERVICE_FIELDS; field++)
        all->items[all->count++] = field;
}

ServiceFields service_fields(void) {
    ServiceFields all = {0};
    for (const OrrComponentType *const *type = orr_builtin_types(); *type; type++)
        if ((*type)->service && is_first_to_ask(type)) add_fields(&all, (*type)->service);
    for (const OrrServiceSpec *service = orr_builtin_services(); service->type; service++)
        add_fields(&all, service->type);
    return all;
}

bool is_service_field(const char *key) {
    ServiceFields fields = service_fields();
    for (size_t i = 0; i < fields.count; i++)
        if (strcmp(fields.items[i]->name, key) == 0) return true;
    return false;
}

void add_wanted_services(OrrBuilder *builder, const OrrValue *root) {
    for (const OrrServiceSpec *service = orr_builtin_services(); service->type; service++) {
        const OrrValue *given = NULL;
        for (const OrrField *field = service->type->fields; !given && field->name; field++)
            given = value_find(root, field->name);
        if (given) orr_add_service(builder, service, given->place);
    }
}
