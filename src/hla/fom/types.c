/* Merging data types. As in HLA 4, a module may add enumerators and alternatives to a type. */
#include "hla/fom/builder.h"

#include "base/phrase.h"

#include <string.h>

static const char *or_none(const char *text) { return text ? text : "none"; }

static bool same_text(const char *first, const char *second) {
    return strcmp(or_none(first), or_none(second)) == 0;
}

static FomPart copy_part(FomBuilder *builder, const FomPart *part) {
    return (FomPart){fom_builder_copy(builder, part->name), fom_builder_copy(builder, part->type),
                     fom_builder_copy(builder, part->values)};
}

static Phrase field_at(const FomType *type, size_t index) {
    if (index >= type->part_count) return phrase_format("nothing");
    return phrase_format("%s: %s", type->parts[index].name, or_none(type->parts[index].type));
}

static void compare_fields(FomBuilder *builder, const FomClash *clash, const FomType *kept,
                           const FomType *given) {
    for (size_t i = 0; i < kept->part_count || i < given->part_count; i++) {
        if (i < kept->part_count && i < given->part_count &&
            same_text(kept->parts[i].name, given->parts[i].name) &&
            same_text(kept->parts[i].type, given->parts[i].type))
            continue;
        fom_builder_clash(builder, clash, phrase_format("as field %zu", i + 1).text,
                          field_at(kept, i).text, field_at(given, i).text);
        return;
    }
}

/* The parts that a type had, by name and by values. */
typedef struct Known {
    Map names;
    Map values;
} Known;

static void remember(FomBuilder *builder, Map *map, const char *key, FomPart *part) {
    bool added = false;
    MapEntry *entry = key ? map_insert(map, key, &added) : NULL;
    if (key && fom_builder_had_memory(builder, entry) && added) entry->pointer = part;
}

/* False if the part is new. */
static bool is_known(FomBuilder *builder, const FomClash *clash, const Known *known,
                     const FomPart *part) {
    const MapEntry *named = part->name ? map_find(&known->names, part->name) : NULL;
    const MapEntry *valued = part->values ? map_find(&known->values, part->values) : NULL;
    if (!named && !valued) return false;
    const MapEntry *entries[] = {named, valued};
    const FomPart *before = NULL;
    for (size_t i = 0; i < COUNT_OF(entries); i++) {
        if (!entries[i]) continue;
        before = entries[i]->pointer;
        if (same_text(before->name, part->name) && same_text(before->values, part->values) &&
            same_text(before->type, part->type))
            return true;
    }
    Phrase texts[2];
    const FomPart *both[] = {before, part};
    for (size_t i = 0; i < COUNT_OF(both); i++) {
        texts[i] = phrase_format("%s = %s%s%s", or_none(both[i]->name), or_none(both[i]->values),
                                 both[i]->type ? ": " : "", both[i]->type ? both[i]->type : "");
    }
    fom_builder_clash(builder, clash, "the entry", texts[0].text, texts[1].text);
    return true;
}

static void add_parts(FomBuilder *builder, const FomClash *clash, FomType *kept,
                      const FomType *given) {
    FomPart *parts = region_allocate(&builder->fom->region,
                                     (kept->part_count + given->part_count) * sizeof *parts);
    if (!fom_builder_had_memory(builder, parts)) return;
    Known known = {0};
    for (size_t i = 0; i < kept->part_count; i++) {
        parts[i] = kept->parts[i];
        remember(builder, &known.names, parts[i].name, &parts[i]);
        remember(builder, &known.values, parts[i].values, &parts[i]);
    }
    kept->parts = parts;
    for (size_t i = 0; i < given->part_count && !builder->failed; i++) {
        if (!is_known(builder, clash, &known, &given->parts[i]))
            parts[kept->part_count++] = copy_part(builder, &given->parts[i]);
    }
    map_free(&known.names);
    map_free(&known.values);
}

static void join_type(FomBuilder *builder, FomType *kept, const FomType *given) {
    FomClash clash = {"data type", given->name, &kept->stated, given->stated.place};
    const FomTypeWords *words = &fom_type_words[kept->kind];
    if (kept->kind != given->kind) {
        fom_builder_clash(builder, &clash, "the kind", words->element,
                          fom_type_words[given->kind].element);
        return;
    }
    fom_builder_agree(builder, &clash, words->base, &kept->base, given->base);
    fom_builder_agree(builder, &clash, words->size, &kept->size, given->size);
    fom_builder_agree(builder, &clash, "endian", &kept->endian, given->endian);
    fom_builder_agree(builder, &clash, "discriminant", &kept->discriminant, given->discriminant);
    /* A basic representation's encoding is prose. */
    if (kept->kind != FOM_BASIC || !kept->encoding)
        fom_builder_agree(builder, &clash, "encoding", &kept->encoding, given->encoding);
    if (!given->part_count) return;
    if (kept->kind == FOM_FIXED_RECORD && kept->part_count) {
        compare_fields(builder, &clash, kept, given);
    } else {
        add_parts(builder, &clash, kept, given);
    }
}

void fom_add_type(FomBuilder *builder, const FomType *type) {
    Fom *fom = builder->fom;
    const char *key = type->name;
    size_t index =
        fom_builder_name(builder, &fom->type_names, &key, fom->types.count, type->stated.place);
    if (index == SIZE_MAX) return;
    if (index == fom->types.count) {
        FomType fresh = {.name = key,
                         .kind = type->kind,
                         .stated.place = fom_builder_place(builder, type->stated.place)};
        if (!fom_builder_had_memory(builder, ARRAY_PUSH(&fom->types, fresh))) return;
    }
    FomType *kept = &fom->types.items[index];
    if (!kept->stated.standard) join_type(builder, kept, type);
    kept->stated.standard |= type->stated.standard;
    kept->stated.declared |= type->stated.declared;
}
