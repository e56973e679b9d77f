/* Looks in a compiled model for state that the kernel cannot roll back or keep apart. */
#ifndef SCENARIO_NATIVE_INSPECT_H
#define SCENARIO_NATIVE_INSPECT_H

#include "scenario/native/native.h"

/* Refuses writable variables and calls with hidden state. Notes in `native` a call that may not be
 * undone, and one of orr_stop. */
bool inspect_library(Region *region, const Recipe *recipe, const char *path, Native *native,
                     OrrError *error);

typedef enum CallKind { CALL_HARMLESS, CALL_IRREVERSIBLE, CALL_REFUSED } CallKind;

typedef struct Call {
    CallKind kind;
    char name[128]; /* as the source writes it */
    const char *fault;
    const char *remedy; /* NULL for a function that is not known */
} Call;

/* Judges a function that a model imports, by its symbol. */
Call call_judge(const char *symbol);

/* Where the sources first name something, outside comments and strings; with `declared`, only at
 * file scope or in a static declaration. The place of `models` if they do not. */
OrrPlace mention_find(const Recipe *recipe, const char *name, bool declared);

#endif
