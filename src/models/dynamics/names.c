#include "models/dynamics/names.h"

bool check_local_name(OrrSetup *setup, OrrSpot spot, const char *name) {
    if (strcmp(name, "t") == 0)
        return orr_reject_at(setup, spot, "'t' is the time; choose another name");
    return orr_check_variable_name(setup, spot, name);
}

bool add_formulas(OrrSetup *setup, Block *block, const Formulas *formulas, OrrOutput pattern) {
    for (size_t i = 0; i < formulas->count; i++) {
        OrrOutput output = pattern;
        output.name = formulas->keys[i];
        output.spot = ORR_AT(formulas->items[i]);
        *(output.role == ROLE_DISCRETE ? &output.initial : &output.value) =
            (Expression){&formulas->items[i], pattern.value.local};
        if (!check_local_name(setup, output.spot, output.name) || !add_output(setup, block, output))
            return false;
    }
    return true;
}

bool add_changes(OrrSetup *setup, Rule *rule, const Formulas *set) {
    for (size_t i = 0; i < set->count; i++)
        if (!add_change(setup, rule,
                        (Change){set->keys[i], ORR_AT(set->items[i]), local(&set->items[i])}))
            return false;
    return rule != NULL;
}

size_t find_among(OrrSetup *setup, OrrSpot spot, const char *what, const char *name,
                  const Names *names) {
    for (size_t i = 0; i < names->count; i++)
        if (strcmp(names->items[i], name) == 0) return i;
    orr_reject_name(setup, spot, what, name, names->items, names->count);
    return names->count;
}

const OrrFormula *find_formula(const Formulas *formulas, const char *key) {
    size_t found = orr_find_key(formulas->keys, formulas->count, key);
    return found < formulas->count ? &formulas->items[found] : NULL;
}
