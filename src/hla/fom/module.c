/* A module's nodes into definitions. Any section may be missing, and unknown ones are ignored. */
#include "hla/fom/module.h"

#include "base/letters.h"
#include "base/number.h"
#include "base/phrase.h"
#include "base/suggest.h"

#include <stdlib.h>
#include <string.h>

typedef struct Reader {
    FomBuilder *builder;
    Document *document;
    ARRAY(const char *) words;
} Reader;

static OrrPlace place_of(const Reader *reader, const Node *node) {
    return (OrrPlace){reader->document->file, node->line, node->column};
}

static bool same_word(const char *first, const char *second) {
    while (*first && fold_case(*first) == fold_case(*second)) first++, second++;
    return !*first && !*second;
}

/* The index of a child's text among `choices`; -1 if it has none. */
static int read_choice(Reader *reader, const Node *node, const char *child,
                       const char *const *choices, size_t count) {
    const char *text = node_text(node, child);
    if (!text) return -1;
    for (size_t i = 0; i < count; i++) {
        if (same_word(text, choices[i])) return (int)i;
    }
    Suggestion suggestion = {.wanted = text};
    for (size_t i = 0; i < count; i++) suggestion_offer(&suggestion, choices[i]);
    fom_builder_fail(reader->builder, place_of(reader, node_child(node, child)),
                     "unknown %s %s; %s", child, phrase_quote(text).text,
                     suggestion_text(&suggestion));
    return -1;
}

/* A FED file can hold characters that XML cannot. */
static bool is_printable(const char *text) {
    for (const char *next = text; *next; next++) {
        if ((unsigned char)*next < ' ') return false;
    }
    return !strstr(text, "\xEF\xBF\xBE") && !strstr(text, "\xEF\xBF\xBF");
}

/* "" on failure. */
static const char *read_name(Reader *reader, const Node *node) {
    const Node *name = node_child(node, "name");
    const char *fault = NULL;
    if (!name || !name->text) {
        fault = "has no name";
    } else if (strlen(name->text) > FOM_MAX_NAME) {
        fault = "has a name of more than 255 bytes";
    } else if (!is_utf8(name->text)) {
        fault = "has a name that is not UTF-8; save the file as UTF-8";
    } else if (!is_printable(name->text)) {
        fault = "has a name with a control character or a line break in it";
    } else {
        return name->text;
    }
    fom_builder_fail(reader->builder, place_of(reader, node), "this %s %s", node->name, fault);
    return "";
}

static void add_word(Reader *reader, const char *text) {
    if (text && strcmp(text, "NA") != 0)
        fom_builder_had_memory(reader->builder, ARRAY_PUSH(&reader->words, text));
}

/* The 2000 format lists names in one attribute. */
static void add_listed_words(Reader *reader, const char *text) {
    static const char separators[] = " \t\r\n,";
    char *copy = text ? region_format(&reader->document->region, "%s", text) : NULL;
    if (!text || !fom_builder_had_memory(reader->builder, copy)) return;
    char *rest = NULL;
    for (char *word = strtok_r(copy, separators, &rest); word;
         word = strtok_r(NULL, separators, &rest))
        add_word(reader, word);
}

static FomNames take_words(Reader *reader) {
    FomNames names = {.count = reader->words.count};
    reader->words.count = 0;
    if (!names.count) return names;
    names.items = region_copy(&reader->document->region, reader->words.items,
                              names.count * sizeof *names.items);
    return fom_builder_had_memory(reader->builder, names.items) ? names : (FomNames){0};
}

static FomStated declared_at(const Reader *reader, const Node *node) {
    return (FomStated){.place = place_of(reader, node), .declared = true};
}

static FomStated read_stated(Reader *reader, const Node *node) {
    FomStated stated = declared_at(reader, node);
    stated.transportation = node_text(node, "transportation");
    int order = read_choice(reader, node, "order", fom_orders, COUNT_OF(fom_orders));
    stated.order = order < 0 ? NULL : fom_orders[order];
    int sharing = read_choice(reader, node, "sharing", fom_sharings, COUNT_OF(fom_sharings));
    stated.sharing = sharing < 0 ? 0 : (unsigned)sharing;

    add_listed_words(reader, node_text(node, "dimensions"));
    FOR_CHILDREN(dimension, node_child(node, "dimensions"), "dimension")
    add_word(reader, dimension->text);
    stated.dimensions = take_words(reader);
    FOR_CHILDREN(directed, node, "directedInteraction")
    add_word(reader, read_name(reader, directed));
    stated.directed = take_words(reader);
    return stated;
}

static void read_class(Reader *reader, FomTree *tree, const Node *node, uint32_t parent) {
    FomBuilder *builder = reader->builder;
    const FomTreeWords *words = fom_tree_words(builder->fom, tree);
    const char *name = read_name(reader, node);
    FomStated stated = read_stated(reader, node);
    if (strchr(name, '.')) {
        fom_builder_fail(builder, stated.place,
                         "the class name %s has a dot; nest a subclass inside its parent",
                         phrase_quote(name).text);
    }
    /* Some old models leave the root out. */
    if (!parent && strcmp(name, words->root) != 0)
        parent = fom_add_class(builder, tree, 0, words->root, &(FomStated){.place = stated.place});
    uint32_t handle = fom_add_class(builder, tree, parent, name, &stated);
    if (!handle) return;
    FOR_CHILDREN(child, node, words->member_element) {
        FomMember member = {.name = read_name(reader, child),
                            .type = node_text(child, "dataType"),
                            .owner = handle,
                            .stated = read_stated(reader, child)};
        fom_add_member(builder, tree, &member);
    }
    FOR_CHILDREN(child, node, words->class_element) read_class(reader, tree, child, handle);
}

static void read_tree(Reader *reader, FomTree *tree) {
    const FomTreeWords *words = fom_tree_words(reader->builder->fom, tree);
    FOR_CHILDREN(section, reader->document->root, words->section) {
        FOR_CHILDREN(node, section, words->class_element) read_class(reader, tree, node, 0);
    }
}

static double read_number(Reader *reader, const Node *node, const char *child, double otherwise) {
    const char *text = node_text(node, child);
    if (!text) return otherwise;
    Wide number = 0;
    if (*wide_scan(text, &number) || wide_to_double(number) > 1e300) {
        fom_builder_fail(reader->builder, place_of(reader, node_child(node, child)),
                         "the %s is %s; it must be a number, and not negative", child,
                         phrase_quote(text).text);
    }
    return wide_to_double(number);
}

static FomEntry read_entry(Reader *reader, const Node *node, double value) {
    return (FomEntry){
        .name = read_name(reader, node), .value = value, .stated = declared_at(reader, node)};
}

static void add_entry(Reader *reader, FomTable *table, const Node *node, double value) {
    FomEntry entry = read_entry(reader, node, value);
    fom_add_entry(reader->builder, table, &entry);
}

/* "[2..5)", or "[2)" for one value. A text without a number, such as "Excluded", gives none. */
static void read_default_range(Reader *reader, const Node *node, FomEntry *entry) {
    const char *text = node_text(node, "value");
    if (!text || !strpbrk(text, "0123456789")) return;
    char *end = NULL;
    unsigned long long lower = strtoull(text + strspn(text, "[ "), &end, 10);
    unsigned long long upper = lower + 1;
    end += strspn(end, " .,");
    if (*end >= '0' && *end <= '9') {
        upper = strtoull(end, &end, 10);
        upper += strchr(end, ']') != NULL;
    }
    if (end[strspn(end, " )]")] || lower >= upper || lower >= UINT32_MAX) {
        fom_builder_fail(reader->builder, place_of(reader, node_child(node, "value")),
                         "the default range is %s; write [LOWER..UPPER), [VALUE) or Excluded",
                         phrase_quote(text).text);
    }
    entry->default_lower = (uint32_t)lower;
    entry->default_upper = upper < UINT32_MAX ? (uint32_t)upper : UINT32_MAX;
}

/* The wire carries bounds in 32 bits. */
static void read_dimensions(Reader *reader, const Node *section) {
    FOR_CHILDREN(node, section, "dimension") {
        double bound = read_number(reader, node, "upperBound", UINT32_MAX);
        if (!(bound >= 1 && bound < UINT32_MAX)) bound = UINT32_MAX;
        FomEntry entry = read_entry(reader, node, (uint32_t)bound);
        read_default_range(reader, node, &entry);
        fom_add_entry(reader->builder, &reader->builder->fom->dimensions, &entry);
    }
}

static void read_tables(Reader *reader, const Node *root) {
    Fom *fom = reader->builder->fom;
    FOR_CHILDREN(section, root, "dimensions") read_dimensions(reader, section);
    FOR_CHILDREN(space, root, "routingSpace") read_dimensions(reader, space);
    FOR_CHILDREN(section, root, "spaces") {
        FOR_CHILDREN(space, section, "routingSpace") read_dimensions(reader, space);
    }
    FOR_CHILDREN(node, node_child(root, "transportations"), "transportation") {
        const char *reliable = node_text(node, "reliable");
        add_entry(reader, &fom->transportations, node, !reliable || !same_word(reliable, "No"));
    }
    FOR_CHILDREN(node, node_child(root, "updateRates"), "updateRate")
    add_entry(reader, &fom->update_rates, node, read_number(reader, node, "rate", 0));
}

static void read_switches(Reader *reader, const Node *section) {
    static const char *const states[] = {"false", "true", "0", "1", "Disabled", "Enabled"};
    for (size_t i = 0; i < FOM_SWITCH_COUNT; i++) {
        const Node *node = node_child(section, fom_switch_names[i]);
        if (!node) continue;
        int state = node->text ? read_choice(reader, section, node->name, states, COUNT_OF(states))
                               : read_choice(reader, node, "isEnabled", states, COUNT_OF(states));
        reader->builder->fom->switches[i] = state % 2 == 1;
        reader->builder->fom->stated_switches[i] = state >= 0;
    }
    const Node *resign = node_child(section, "automaticResignAction");
    int action =
        read_choice(reader, resign, "resignAction", fom_resign_actions, FOM_RESIGN_ACTION_COUNT);
    if (action >= 0)
        fom_add_resign_action(reader->builder, (unsigned)action, place_of(reader, resign));
}

static const char *read_time_type(Reader *reader, const Node *time, const char *name,
                                  const char *name_in_2025) {
    const char *type = node_text(node_child(time, name), "dataType");
    return fom_builder_copy(reader->builder,
                            type ? type : node_text(node_child(time, name_in_2025), "dataType"));
}

/* An enumerator may have several values, of which the first is the one that is encoded. */
static const char *read_values(Reader *reader, const Node *part, const char *child) {
    const Node *first = node_child(part, child);
    if (!first) return node_text(part, "values");
    if (!node_next(first)) return first->text;
    size_t length = 0;
    FOR_CHILDREN(value, part, child) length += value->text ? strlen(value->text) + 2 : 0;
    char *text = region_allocate(&reader->document->region, length + 1);
    if (!fom_builder_had_memory(reader->builder, text)) return NULL;
    char *end = text;
    FOR_CHILDREN(value, part, child) {
        if (value->text) end = stpcpy(stpcpy(end, end == text ? "" : ", "), value->text);
    }
    return text;
}

static void read_type(Reader *reader, const Node *node, FomTypeKind kind) {
    const FomTypeWords *words = &fom_type_words[kind];
    FomType type = {.name = read_name(reader, node),
                    .kind = kind,
                    .base = *words->base ? node_text(node, words->base) : NULL,
                    .encoding = node_text(node, "encoding"),
                    .size = *words->size ? node_text(node, words->size) : NULL,
                    .endian = node_text(node, "endian"),
                    .discriminant = node_text(node, "discriminant"),
                    .stated = declared_at(reader, node)};
    FOR_CHILDREN(part, node, words->part) type.part_count++;
    type.parts = region_allocate(&reader->document->region, type.part_count * sizeof *type.parts);
    if (!fom_builder_had_memory(reader->builder, type.parts)) return;
    FomPart *next = type.parts;
    FOR_CHILDREN(part, node, words->part) {
        *next++ = (FomPart){.name = kind == FOM_VARIANT_RECORD ? node_text(part, "name")
                                                               : read_name(reader, part),
                            .type = node_text(part, "dataType"),
                            .values = read_values(reader, part, words->values)};
    }
    fom_add_type(reader->builder, &type);
}

static void read_types(Reader *reader, const Node *section) {
    for (FomTypeKind kind = 0; kind < FOM_TYPE_KIND_COUNT; kind++) {
        FOR_CHILDREN(group, section, fom_type_words[kind].section) {
            FOR_CHILDREN(node, group, fom_type_words[kind].element) read_type(reader, node, kind);
        }
    }
}

void fom_add_document(FomBuilder *builder, Document *document) {
    Reader reader = {builder, document};
    const Node *root = document->root;
    if (strcmp(root->name, "objectModel") != 0) {
        fom_builder_fail(builder, place_of(&reader, root),
                         "the root element is %s; that of an object model is 'objectModel'",
                         phrase_quote(root->name).text);
    }
    if (builder->failed) return;
    Fom *fom = builder->fom;
    read_tree(&reader, &fom->objects);
    read_tree(&reader, &fom->interactions);
    read_tables(&reader, root);
    read_switches(&reader, node_child(root, "switches"));
    const Node *time = node_child(root, "time");
    fom->time_type = read_time_type(&reader, time, "timeStamp", "logicalTime");
    fom->interval_type = read_time_type(&reader, time, "lookahead", "logicalTimeInterval");
    FOR_CHILDREN(section, root, "dataTypes") read_types(&reader, section);
    free(reader.words.items);
}
