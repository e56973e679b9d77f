/* A model's handles depend on the order in which its modules came, and so on who joined first. A
 * save therefore holds the model's names, and is read into the handles that they have today. */
#include "hla/rti/archive.h"

uint32_t translation_find(const Archive *archive, Table table, uint32_t saved) {
    return saved - 1 < archive->tables[table].count ? archive->tables[table].items[saved - 1].handle
                                                    : 0;
}

/* A name is passed with its zero, so that it can be looked up where it lies. */
static Translation *pass_name(Archive *archive, Table table, const char *name) {
    Span text = pass_bytes(archive, (Span){(const uint8_t *)name, strlen(name) + 1});
    if (archive->output) return NULL;
    Translation *row = APPEND(&archive->execution->vault, &archive->tables[table]);
    *row = (Translation){text.size ? text : span_of_text("")};
    return row;
}

static void pass_tree(Archive *archive, Kind kind) {
    const FomTree *tree = tree_of(archive->execution, kind);
    for (size_t i = 0, count = pass_number(archive, tree->classes.count); i < count; i++) {
        Translation *row =
            pass_name(archive, CLASSES + kind, archive->output ? tree->classes.items[i].name : "");
        if (row) row->handle = fom_find_class(tree, (const char *)row->name.data);
    }
    for (size_t i = 0, count = pass_number(archive, tree->members.count); i < count; i++) {
        FomMember member = archive->output ? tree->members.items[i] : (FomMember){.name = ""};
        uint32_t owner = (uint32_t)pass_number(archive, member.owner);
        Translation *row = pass_name(archive, MEMBERS + kind, member.name);
        if (row)
            row->handle = fom_find_member(tree, translation_find(archive, CLASSES + kind, owner),
                                          (const char *)row->name.data);
    }
}

static void pass_table(Archive *archive, Table table, const FomTable *rows) {
    for (size_t i = 0, count = pass_number(archive, rows->entries.count); i < count; i++) {
        Translation *row =
            pass_name(archive, table, archive->output ? rows->entries.items[i].name : "");
        if (row) row->handle = fom_find_entry(rows, (const char *)row->name.data);
        if (row && table == UPDATE_RATES && row->handle > UINT8_MAX) row->handle = 0;
    }
}

void translation_begin(Archive *archive) {
    const Fom *fom = archive->execution->fom;
    for (Kind kind = 0; kind < KIND_COUNT; kind++) pass_tree(archive, kind);
    pass_table(archive, DIMENSIONS, &fom->dimensions);
    pass_table(archive, TRANSPORTATIONS, &fom->transportations);
    pass_table(archive, UPDATE_RATES, &fom->update_rates);
}

void translation_end(Archive *archive) {
    for (Table table = 0; table < TABLE_COUNT; table++) vault_drop(archive->tables[table].items);
}

static uint32_t translate(Archive *archive, Table table, uint32_t saved) {
    uint32_t handle = translation_find(archive, table, saved);
    if (handle || saved - 1 >= archive->tables[table].count) return handle;
    if (!archive->missing.data) archive->missing = archive->tables[table].items[saved - 1].name;
    return 1;
}

uint32_t pass_handle(Archive *archive, Table table, uint32_t handle) {
    handle = (uint32_t)pass_number(archive, handle);
    return archive->output ? handle : translate(archive, table, handle);
}

uint32_t pass_slot(Archive *archive, Kind kind, uint32_t class, size_t slot) {
    if (kind == INTERACTIONS) return 0;
    FomHandles attributes = attributes_of(archive->execution, class);
    int found = fom_slot(
        attributes, pass_handle(archive, MEMBERS, archive->output ? attributes.items[slot] : 0));
    return found < 0 ? 0 : (uint32_t)found;
}

/* The handles are what lies `depth` fields deep, each of which has the number 1. */
static void rewrite(Archive *archive, Table table, uint8_t *base, Span bytes, int depth) {
    if (!depth && bytes.size == sizeof(uint32_t))
        store_be32(base + (bytes.data - base), translate(archive, table, load_be32(bytes.data)));
    for (WireField field; depth && wire_next(&bytes, &field);) {
        if (field.number == 1) rewrite(archive, table, base, field.bytes, depth - 1);
    }
}

void translation_apply(Archive *archive, Waiting *waiting, Kind kind) {
    uint8_t *base = (uint8_t *)(waiting + 1);
    rewrite(archive, MEMBERS + kind, base, waiting->message.values, 3);
    rewrite(archive, DIMENSIONS, base, waiting->message.regions, 4);
}
