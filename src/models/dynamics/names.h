/* Maps of named formulas, which several types have as fields. */
#ifndef MODELS_DYNAMICS_NAMES_H
#define MODELS_DYNAMICS_NAMES_H

#include "models/dynamics/wiring/block.h"

typedef ORR_MAP_OF(OrrFormula) Formulas;
typedef ORR_LIST_OF(const char *) Names;

#define FORMULAS_FIELD(Type, member) ORR_MAP_FIELD(Type, member, ORR_ITEM(OrrFormula))

/* Refuses a name that formulas cannot spell, or that means something else in them. */
bool check_local_name(OrrSetup *setup, OrrSpot spot, const char *name);

/* Adds an output like `pattern` for each formula, which becomes its value or, for a discrete one,
 * its initial value. The formulas are local if the pattern's value is. */
bool add_formulas(OrrSetup *setup, Block *block, const Formulas *formulas, OrrOutput pattern);

/* Adds the changes of a `set`. */
bool add_changes(OrrSetup *setup, Rule *rule, const Formulas *set);

/* The position of a name in a list, or its `count` with the model refused. */
size_t find_among(OrrSetup *setup, OrrSpot spot, const char *what, const char *name,
                  const Names *names);

/* Of a map whose keys are sorted; NULL if it has none. */
const OrrFormula *find_formula(const Formulas *formulas, const char *key);

#endif
