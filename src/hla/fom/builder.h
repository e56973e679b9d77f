/* Adding definitions to a model. A module's reader and a merge go through the same calls, so a
 * name that is defined twice is treated alike within a module and across modules.
 *
 * All texts are copied. The first failure sticks, and calls after it do nothing. */
#ifndef HLA_FOM_BUILDER_H
#define HLA_FOM_BUILDER_H

#include "base/phrase.h"
#include "hla/fom/model.h"

#include <orrery/fom.h>

enum { FOM_MAX_NAME = 255, FOM_DEFAULT_RESIGN_ACTION = 4, FOM_RESIGN_ACTION_COUNT = 6 };

typedef struct FomBuilder {
    Fom *fom;
    OrrError *error;
    bool failed;
    const char *file; /* the last place's, in the model's own memory */
} FomBuilder;

/* The words of the XML formats. */
extern const char *const fom_switch_names[FOM_SWITCH_COUNT];
extern const char *const fom_resign_actions[FOM_RESIGN_ACTION_COUNT];
extern const char *const fom_sharings[4];
extern const char *const fom_orders[2];

Phrase fom_default_range(const FomEntry *dimension);

typedef struct FomTreeWords {
    const char *section;
    const char *class_element;
    const char *member_element;
    const char *root;
    const char *class_noun;
} FomTreeWords;

const FomTreeWords *fom_tree_words(const Fom *fom, const FomTree *tree);

typedef struct FomTypeWords {
    const char *section;
    const char *element;
    const char *base;
    const char *size;
    const char *part;
    const char *values;
} FomTypeWords;

extern const FomTypeWords fom_type_words[FOM_TYPE_KIND_COUNT];

FomBuilder fom_builder_start(OrrError *error);

/* The model; NULL if anything failed. */
Fom *fom_builder_end(FomBuilder *builder);

void fom_builder_fail(FomBuilder *builder, OrrPlace place, const char *format, ...)
    ORR_PRINTF(3, 4);

/* Returns `had`, having failed if it is false. */
bool fom_builder_had_memory(FomBuilder *builder, bool had);

const char *fom_builder_copy(FomBuilder *builder, const char *text);
OrrPlace fom_builder_place(FomBuilder *builder, OrrPlace place);

/* Checks a name, and finds it in `names` or adds it with the index `next`. Returns its index, or
 * SIZE_MAX on failure. `key` is the name, perhaps after what owns it, and becomes the copy. */
size_t fom_builder_name(FomBuilder *builder, Map *names, const char **key, size_t next,
                        OrrPlace place);

/* Fails with "SUBJECT has ASPECT THIS here, but THAT at PLACE". */
typedef struct FomClash {
    const char *noun;
    const char *name;
    const FomStated *before;
    OrrPlace place;
} FomClash;

void fom_builder_clash(FomBuilder *builder, const FomClash *clash, const char *aspect,
                       const char *before, const char *now);

/* Keeps the text that either definition gives, and fails if both give one and they differ. */
void fom_builder_agree(FomBuilder *builder, const FomClash *clash, const char *aspect,
                       const char **kept, const char *given);

/* The class's handle; 0 on failure. A `parent` of 0 adds the root. */
uint32_t fom_add_class(FomBuilder *builder, FomTree *tree, uint32_t parent, const char *leaf,
                       const FomStated *stated);
void fom_add_member(FomBuilder *builder, FomTree *tree, const FomMember *member);
void fom_add_entry(FomBuilder *builder, FomTable *table, const FomEntry *entry);
void fom_add_type(FomBuilder *builder, const FomType *type);
void fom_add_resign_action(FomBuilder *builder, unsigned action, OrrPlace place);
void fom_add_source(FomBuilder *builder, const FomSource *source);

/* Works out all that follows from the definitions: sets of handles, and defaults. Names that
 * nothing defines are passed over. */
void fom_link(FomBuilder *builder);

/* `fom_merge`, but a dimension or the like that no module defines is no error. */
bool fom_merge_partly(Fom *fom, Fom *const *modules, size_t count, OrrError *error);

/* Reports each use of a name that nothing defines, until `report` returns false. Data types count
 * only if `with_types`, as an RTI needs none. */
void fom_find_undefined(const Fom *fom, bool with_types, OrrFomReport *report, void *user);

#endif
