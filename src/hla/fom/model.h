/* An object model in memory: one module, or many merged.
 *
 * Handles count from 1, and 0 is none. Merging only appends, so a handle never changes, and the
 * same modules in the same order give the same handles however they are grouped into calls. An
 * attribute or parameter has one handle in the whole model, which subclasses share. Pointers into
 * a model last until it is next merged. */
#ifndef HLA_FOM_MODEL_H
#define HLA_FOM_MODEL_H

#include "base/array.h"
#include "base/map.h"
#include "base/region.h"

#include <orrery/error.h>

#include <stdint.h>

enum {
    FOM_ROOT = 1, /* HLAobjectRoot and HLAinteractionRoot */
    FOM_RELIABLE = 1,
    FOM_BEST_EFFORT = 2,
    FOM_MAX_SIZE = 16 << 20, /* of one module, unpacked */
};

typedef enum FomFormat { FOM_1_3, FOM_2000, FOM_2010, FOM_2025 } FomFormat;

/* Numbered as on the wire. */
typedef enum FomOrder { FOM_RECEIVE, FOM_TIMESTAMP } FomOrder;

typedef enum FomSharing { FOM_PUBLISH = 1, FOM_SUBSCRIBE = 2 } FomSharing;

/* In rising order. */
typedef struct FomHandles {
    const uint32_t *items;
    uint32_t count;
} FomHandles;

typedef struct FomNames {
    const char **items;
    size_t count;
} FomNames;

/* What a module wrote about a class or member; NULL and empty where it wrote nothing. */
typedef struct FomStated {
    OrrPlace place;
    const char *transportation;
    const char *order;
    FomNames dimensions;
    FomNames directed;
    unsigned sharing; /* FomSharing bits */
    bool standard;    /* the standard MIM defines it */
    bool declared;    /* a module other than the standard MIM names it */
} FomStated;

/* An attribute or a parameter. */
typedef struct FomMember {
    const char *name;
    const char *type;        /* NULL if none is given */
    uint32_t owner;          /* the class that declares it */
    uint32_t transportation; /* of an attribute, like the next two */
    FomOrder order;
    FomHandles dimensions; /* its own and those stated for its class and the classes above */
    FomStated stated;
} FomMember;

typedef struct FomClass {
    const char *name; /* in full: HLAobjectRoot.Food.Drink */
    const char *leaf; /* Drink */
    uint32_t parent;  /* 0 for the root; always less than the class's own handle */
    uint32_t depth;   /* 0 for the root */
    FomHandles children;
    FomHandles members;      /* inherited ones too; the place of each, its slot, never changes */
    FomHandles dimensions;   /* all that are available: its own, its attributes' and inherited */
    FomHandles directed;     /* an object class's directed interactions, inherited ones too */
    uint32_t transportation; /* of an interaction class, like the next */
    FomOrder order;
    FomStated stated;
} FomClass;

/* The object classes with their attributes, or the interaction classes with their parameters. */
typedef struct FomTree {
    ARRAY(FomClass) classes; /* handle - 1 is the index, in every array of a model */
    ARRAY(FomMember) members;
    Map class_names;
    Map member_names;
} FomTree;

/* A row of one of the small tables. */
typedef struct FomEntry {
    const char *name;
    union {
        double upper_bound; /* of a dimension: 1 to UINT32_MAX, which stands where none is given */
        double rate;        /* of an update rate, in Hz */
        double reliable;    /* of a transportation: 1 or 0 */
        double value;
    };
    uint32_t default_lower; /* the range of a dimension that a region leaves out */
    uint32_t default_upper; /* 0 if there is none */
    FomStated stated;
} FomEntry;

typedef struct FomTable {
    ARRAY(FomEntry) entries;
    Map names;
} FomTable;

typedef enum FomSwitch {
    FOM_AUTO_PROVIDE,
    FOM_CONVEY_REGION_DESIGNATOR_SETS,
    FOM_CONVEY_PRODUCING_FEDERATE,
    FOM_ATTRIBUTE_SCOPE_ADVISORY,
    FOM_ATTRIBUTE_RELEVANCE_ADVISORY,
    FOM_OBJECT_CLASS_RELEVANCE_ADVISORY,
    FOM_INTERACTION_RELEVANCE_ADVISORY,
    FOM_SERVICE_REPORTING,
    FOM_EXCEPTION_REPORTING,
    FOM_DELAY_SUBSCRIPTION_EVALUATION,
    FOM_SEND_SERVICE_REPORTS_TO_FILE,
    FOM_ADVISORIES_USE_KNOWN_CLASS,
    FOM_ALLOW_RELAXED_DDM,
    FOM_NON_REGULATED_GRANT,
    FOM_SWITCH_COUNT
} FomSwitch;

typedef enum FomTypeKind {
    FOM_BASIC,
    FOM_SIMPLE,
    FOM_ENUMERATED,
    FOM_ARRAY,
    FOM_FIXED_RECORD,
    FOM_VARIANT_RECORD,
    FOM_REFERENCE,
    FOM_TYPE_KIND_COUNT
} FomTypeKind;

/* An enumerator (name and values), a field (name and type) or an alternative (all three). */
typedef struct FomPart {
    const char *name;
    const char *type;
    const char *values;
} FomPart;

/* Texts are as the module gives them, and NULL where it gives none. */
typedef struct FomType {
    const char *name;
    FomTypeKind kind;
    const char *base; /* the representation, the element's type or the discriminant's type */
    const char *encoding;
    const char *size; /* the bits of a basic representation; the cardinality of an array */
    const char *endian;
    const char *discriminant;
    FomPart *parts;
    size_t part_count;
    FomStated stated;
} FomType;

/* A module as it was given. Reading `text` again gives the same module. */
typedef struct FomSource {
    const char *designator;
    const char *text; /* unpacked, and followed by a zero */
    size_t size;
    FomFormat format;
} FomSource;

typedef struct OrrFom {
    FomTree objects;
    FomTree interactions;
    FomTable dimensions;
    FomTable transportations;
    FomTable update_rates;
    ARRAY(FomType) types;
    Map type_names;
    bool switches[FOM_SWITCH_COUNT];        /* on if any module turns it on */
    bool stated_switches[FOM_SWITCH_COUNT]; /* of the others, only the non-regulated grant is on */
    unsigned resign_action; /* as on the wire; cancel, delete, then divest by default */
    OrrPlace resign_place;  /* where a module stated it */
    const char *time_type;  /* the data type of time stamps; NULL if none is given */
    const char *interval_type;
    ARRAY(FomSource) sources; /* in the order of merging, without the standard MIM or repeats */
    Region region;
} Fom;

/* Reading one module, in any format. `name` is its designator, and names it in errors. A zip
 * archive, known by its first bytes, must hold one file, whose name then is the designator. NULL,
 * with ORR_ERROR_INPUT, if it is no object model (ErrorReadingFOM). */
Fom *fom_read(const char *name, const void *bytes, size_t size, OrrError *error);
Fom *fom_read_file(const char *path, OrrError *error);

/* The bytes of a module's file, for the caller to free. */
char *fom_file_bytes(const char *path, size_t *size, OrrError *error);

/* The standard MIM alone, which every merged model starts from. A user's own MIM is merged into it
 * like any module: where a module defines a standard name otherwise, the standard holds. */
Fom *fom_create(OrrError *error);

/* Adds all of the modules or, on a conflict (InconsistentFOM), leaves the model as it was. They may
 * use each other's dimensions and classes in any order, and may be freed afterwards. */
bool fom_merge(Fom *fom, Fom *const *modules, size_t count, OrrError *error);

void fom_free(Fom *fom);

/* The model as one module in the 2010 or 2025 format, for the caller to free; NULL if there is no
 * memory. Of `fom_create`'s model, this is the text of the standard MIM. */
char *fom_write(const Fom *fom, FomFormat format, size_t *size);

/* Names to handles; 0 if unknown. A class's name may leave out the root. */
uint32_t fom_find_class(const FomTree *tree, const char *name);
uint32_t fom_find_member(const FomTree *tree, uint32_t class_handle, const char *name);
uint32_t fom_find_entry(const FomTable *table, const char *name);
const FomType *fom_find_type(const Fom *fom, const char *name);

/* Handles to what they stand for; NULL if there is no such handle. */
static inline const FomClass *fom_class(const FomTree *tree, uint32_t handle) {
    return handle - 1 < tree->classes.count ? &tree->classes.items[handle - 1] : NULL;
}

static inline const FomMember *fom_member(const FomTree *tree, uint32_t handle) {
    return handle - 1 < tree->members.count ? &tree->members.items[handle - 1] : NULL;
}

static inline const FomEntry *fom_entry(const FomTable *table, uint32_t handle) {
    return handle - 1 < table->entries.count ? &table->entries.items[handle - 1] : NULL;
}

/* The place of a handle in a set, such as an attribute's slot in a class's members; -1 if absent.
 */
static inline int fom_slot(FomHandles set, uint32_t handle) {
    uint32_t low = 0;
    for (uint32_t count = set.count; count > 1; count -= count / 2)
        low += set.items[low + count / 2] <= handle ? count / 2 : 0;
    return set.count && set.items[low] == handle ? (int)low : -1;
}

/* Whether a class is `ancestor` or lies below it. */
static inline bool fom_is_a(const FomTree *tree, uint32_t handle, uint32_t ancestor) {
    while (handle > ancestor) handle = tree->classes.items[handle - 1].parent;
    return handle == ancestor;
}

#endif
