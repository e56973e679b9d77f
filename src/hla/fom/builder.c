#include "hla/fom/builder.h"

#include "base/fail.h"
#include "base/number.h"
#include "base/phrase.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    MAX_DEFINITIONS = 100000, /* of each kind */
    MAX_FULL_NAME = 1024,
    MAX_LISTED = 256, /* dimensions or directed interactions of one class */
    MAX_SOURCES = 1024,
    MAX_SOURCE_BYTES = 4 * FOM_MAX_SIZE,
};

FomBuilder fom_builder_start(OrrError *error) {
    FomBuilder builder = {.fom = calloc(1, sizeof *builder.fom), .error = error};
    if (fom_builder_had_memory(&builder, builder.fom))
        builder.fom->resign_action = FOM_DEFAULT_RESIGN_ACTION;
    return builder;
}

Fom *fom_builder_end(FomBuilder *builder) {
    if (!builder->failed) return builder->fom;
    fom_free(builder->fom);
    return NULL;
}

void fom_builder_fail(FomBuilder *builder, OrrPlace place, const char *format, ...) {
    if (builder->failed) return;
    builder->failed = true;
    char message[sizeof builder->error->message];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    orr_error_set(builder->error, ORR_ERROR_INPUT, place, "%s", message);
}

bool fom_builder_had_memory(FomBuilder *builder, bool had) {
    if (!had && !builder->failed) builder->failed = !fail_memory(builder->error);
    return had;
}

const char *fom_builder_copy(FomBuilder *builder, const char *text) {
    if (!text) return NULL;
    const char *copy = region_copy(&builder->fom->region, text, strlen(text) + 1);
    return fom_builder_had_memory(builder, copy) ? copy : "";
}

OrrPlace fom_builder_place(FomBuilder *builder, OrrPlace place) {
    if (!place.file) return place;
    if (!builder->file || strcmp(builder->file, place.file) != 0)
        builder->file = fom_builder_copy(builder, place.file);
    place.file = builder->file;
    return place;
}

size_t fom_builder_name(FomBuilder *builder, Map *names, const char **key, size_t next,
                        OrrPlace place) {
    if (builder->failed) return SIZE_MAX;
    MapEntry *entry = map_find(names, *key);
    if (entry) return entry->index;
    if (next == MAX_DEFINITIONS) {
        fom_builder_fail(builder, place, "more than %d definitions of one kind", MAX_DEFINITIONS);
        return SIZE_MAX;
    }
    bool added = false;
    *key = fom_builder_copy(builder, *key);
    entry = builder->failed ? NULL : map_insert(names, *key, &added);
    return fom_builder_had_memory(builder, entry) ? (entry->index = next) : SIZE_MAX;
}

void fom_builder_clash(FomBuilder *builder, const FomClash *clash, const char *aspect,
                       const char *before, const char *now) {
    if (clash->before->standard) return;
    OrrPlace other = clash->before->place;
    fom_builder_fail(
        builder, clash->place,
        "%s %s has %s %s here, but %s at %s:%d; modules that both define it must agree",
        clash->noun, phrase_quote(clash->name).text, aspect, phrase_quote(now).text,
        phrase_quote(before).text, other.file, other.line);
}

void fom_builder_agree(FomBuilder *builder, const FomClash *clash, const char *aspect,
                       const char **kept, const char *given) {
    if (!given) return;
    if (!*kept) {
        *kept = fom_builder_copy(builder, given);
    } else if (strcmp(*kept, given) != 0) {
        fom_builder_clash(builder, clash, aspect, *kept, given);
    }
}

static bool is_listed(FomNames names, const char *name) {
    for (size_t i = 0; i < names.count; i++) {
        if (strcmp(names.items[i], name) == 0) return true;
    }
    return false;
}

static void join_names(FomBuilder *builder, FomNames *kept, FomNames given, OrrPlace place) {
    if (!given.count) return;
    const char *items[MAX_LISTED];
    FomNames joined = {items, kept->count};
    if (kept->count) memcpy(items, kept->items, kept->count * sizeof *items);
    for (size_t i = 0; i < given.count; i++) {
        if (is_listed(joined, given.items[i])) continue;
        if (joined.count == MAX_LISTED) {
            fom_builder_fail(builder, place, "more than %d names in one list", MAX_LISTED);
            return;
        }
        items[joined.count++] = fom_builder_copy(builder, given.items[i]);
    }
    if (joined.count == kept->count) return;
    joined.items = region_copy(&builder->fom->region, items, joined.count * sizeof *items);
    if (fom_builder_had_memory(builder, joined.items)) *kept = joined;
}

static void join_stated(FomBuilder *builder, const FomClash *clash, FomStated *kept,
                        const FomStated *given) {
    /* A class that was only named so far is from now on defined here. */
    bool was_bare = !kept->transportation && !kept->order && !kept->standard;
    if (!kept->place.file || (was_bare && (given->transportation || given->order)))
        kept->place = fom_builder_place(builder, given->place);
    fom_builder_agree(builder, clash, "transportation", &kept->transportation,
                      given->transportation);
    fom_builder_agree(builder, clash, "order", &kept->order, given->order);
    join_names(builder, &kept->dimensions, given->dimensions, given->place);
    join_names(builder, &kept->directed, given->directed, given->place);
    kept->sharing |= given->sharing;
    kept->standard |= given->standard;
    kept->declared |= given->declared;
}

uint32_t fom_add_class(FomBuilder *builder, FomTree *tree, uint32_t parent, const char *leaf,
                       const FomStated *stated) {
    if (builder->failed) return 0;
    const FomClass *above = parent ? &tree->classes.items[parent - 1] : NULL;
    char name[MAX_FULL_NAME + 1];
    if (snprintf(name, sizeof name, "%s%s%s", parent ? above->name : "", parent ? "." : "", leaf) >
        MAX_FULL_NAME) {
        fom_builder_fail(builder, stated->place, "a class's full name has more than %d bytes",
                         MAX_FULL_NAME);
    }
    const char *key = parent ? strchr(name, '.') + 1 : "";
    size_t index =
        fom_builder_name(builder, &tree->class_names, &key, tree->classes.count, stated->place);
    if (index == SIZE_MAX) return 0;
    if (index == tree->classes.count) {
        FomClass fresh = {.name = fom_builder_copy(builder, name),
                          .leaf = fom_builder_copy(builder, leaf),
                          .parent = parent,
                          .depth = parent ? above->depth + 1 : 0};
        if (!fom_builder_had_memory(builder, ARRAY_PUSH(&tree->classes, fresh))) return 0;
    }
    FomClass *kept = &tree->classes.items[index];
    FomClash clash = {fom_tree_words(builder->fom, tree)->class_noun, name, &kept->stated,
                      stated->place};
    join_stated(builder, &clash, &kept->stated, stated);
    return builder->failed ? 0 : (uint32_t)index + 1;
}

void fom_add_member(FomBuilder *builder, FomTree *tree, const FomMember *member) {
    char text[FOM_MAX_NAME + 16];
    snprintf(text, sizeof text, "%u.%s", member->owner, member->name);
    const char *key = text;
    size_t index = fom_builder_name(builder, &tree->member_names, &key, tree->members.count,
                                    member->stated.place);
    if (index == SIZE_MAX) return;
    bool is_new = index == tree->members.count;
    if (is_new) {
        FomMember fresh = {.name = strchr(key, '.') + 1, .owner = member->owner};
        if (!fom_builder_had_memory(builder, ARRAY_PUSH(&tree->members, fresh))) return;
    }
    FomMember *kept = &tree->members.items[index];
    Phrase name = {0};
    if (!is_new) name = phrase_format("%s.%s", fom_class(tree, kept->owner)->leaf, kept->name);
    FomClash clash = {fom_tree_words(builder->fom, tree)->member_element, name.text, &kept->stated,
                      member->stated.place};
    fom_builder_agree(builder, &clash, "data type", &kept->type, member->type);
    join_stated(builder, &clash, &kept->stated, &member->stated);
}

Phrase fom_default_range(const FomEntry *dimension) {
    if (!dimension->default_upper) return phrase_format("Excluded");
    return phrase_format("[%u..%u)", dimension->default_lower, dimension->default_upper);
}

static void join_default_range(FomBuilder *builder, const FomClash *clash, FomEntry *kept,
                               const FomEntry *given) {
    if (!given->default_upper || kept->stated.standard) return;
    if (kept->default_upper && (kept->default_lower != given->default_lower ||
                                kept->default_upper != given->default_upper))
        fom_builder_clash(builder, clash, "the default range", fom_default_range(kept).text,
                          fom_default_range(given).text);
    kept->default_lower = given->default_lower;
    kept->default_upper = given->default_upper;
}

void fom_add_entry(FomBuilder *builder, FomTable *table, const FomEntry *entry) {
    const char *key = entry->name;
    size_t index =
        fom_builder_name(builder, &table->names, &key, table->entries.count, entry->stated.place);
    if (index == SIZE_MAX) return;
    FomEntry fresh = {.name = key, .value = entry->value};
    if (index == table->entries.count &&
        !fom_builder_had_memory(builder, ARRAY_PUSH(&table->entries, fresh)))
        return;
    FomEntry *kept = &table->entries.items[index];
    const Fom *fom = builder->fom;
    FomClash clash = {"transportation", entry->name, &kept->stated, entry->stated.place};
    const char *aspect = "reliability";
    if (table != &fom->transportations) {
        clash.noun = table == &fom->dimensions ? "dimension" : "update rate";
        aspect = table == &fom->dimensions ? "upper bound" : "rate";
    }
    if (kept->value != entry->value) {
        char before[NUMBER_TEXT_SIZE];
        char now[NUMBER_TEXT_SIZE];
        fom_builder_clash(builder, &clash, aspect,
                          number_format(before, sizeof before, kept->value, 0),
                          number_format(now, sizeof now, entry->value, 0));
    }
    join_default_range(builder, &clash, kept, entry);
    join_stated(builder, &clash, &kept->stated, &entry->stated);
}

void fom_add_resign_action(FomBuilder *builder, unsigned action, OrrPlace place) {
    Fom *fom = builder->fom;
    if (!fom->resign_place.file) {
        fom->resign_action = action;
        fom->resign_place = fom_builder_place(builder, place);
    } else if (action != fom->resign_action) {
        FomStated before = {.place = fom->resign_place};
        fom_builder_clash(builder, &(FomClash){"switch", "automaticResignAction", &before, place},
                          "the value", fom_resign_actions[fom->resign_action],
                          fom_resign_actions[action]);
    }
}

void fom_add_source(FomBuilder *builder, const FomSource *source) {
    Fom *fom = builder->fom;
    size_t bytes = source->size;
    for (size_t i = 0; i < fom->sources.count; i++) {
        const FomSource *known = &fom->sources.items[i];
        if (known->size == source->size && memcmp(known->text, source->text, known->size) == 0)
            return;
        bytes += known->size;
    }
    if (fom->sources.count == MAX_SOURCES || bytes > MAX_SOURCE_BYTES) {
        fom_builder_fail(builder, (OrrPlace){source->designator},
                         "a model has at most %d modules, of %d MiB in all", MAX_SOURCES,
                         MAX_SOURCE_BYTES >> 20);
    }
    if (builder->failed) return;
    FomSource copy = *source;
    copy.designator = fom_builder_copy(builder, source->designator);
    copy.text = region_copy(&fom->region, source->text, source->size + 1);
    fom_builder_had_memory(builder, copy.text && ARRAY_PUSH(&fom->sources, copy));
}
