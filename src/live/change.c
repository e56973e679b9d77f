/* Making tables and changes. */
#include "live/board.h"

#include <stdlib.h>

enum { USUAL_MOST_ROWS = 500000, PACK_SIZE = 4 << 10 };

void queue_push(ChangeQueue *queue, Change *change) {
    change->behind = NULL;
    *(queue->first ? &queue->last->behind : &queue->first) = change;
    queue->last = change;
    queue->count++;
    queue->bytes += sizeof *change + change->size;
}

Change *queue_pop(ChangeQueue *queue) {
    Change *change = queue->first;
    if (!change) return NULL;
    queue->first = change->behind;
    queue->count--;
    queue->bytes -= sizeof *change + change->size;
    return change;
}

static inline void add_opening(Draft *draft, const LiveTable *table, ChangeKind kind) {
    static const char *const openings[] = {"[\"table\",", "[\"put\",", "[\"remove\",",
                                           "[\"clear\","};
    draft_plain(draft, openings[kind]);
    draft_plain(draft, table->quoted_name);
}

static Draft *begin_change(Board *board, const LiveTable *table, ChangeKind kind) {
    board_end_pack(board);
    draft_begin(&board->draft);
    add_opening(&board->draft, table, kind);
    return &board->draft;
}

/* The draft has the JSON in its first `size` bytes, then a zero and the key. */
static bool end_change(Board *board, Draft *draft, LiveTable *table, ChangeKind kind, size_t size,
                       const char *component) {
    draft_bytes(draft, "", 1);
    draft_plain(draft, component ? component : "");
    if (!draft_end(draft) || size > UINT32_MAX) return false;
    Change *change = malloc(sizeof *change + draft->bytes.count + 1);
    if (!change) return false;
    *change = (Change){.table = table,
                       .number = ++board->made,
                       .size = (uint32_t)size,
                       .kind = (uint8_t)kind,
                       .restates = board->restating && table->keep == 1};
    memcpy(change->text, draft->bytes.items, draft->bytes.count + 1);
    queue_push(&board->pending, change);
    return true;
}

/* Returns the JSON's size. */
static size_t end_json(Draft *draft, const char *closing) {
    draft_bytes(draft, closing, strlen(closing) + 1);
    return draft->bytes.count - 1;
}

/* `positions` may be NULL. */
static void add_cells(Draft *draft, const LiveCell *cells, const size_t *positions, size_t count) {
    for (size_t i = 0; i < count; i++) {
        if (i > 0) draft_plain(draft, ",");
        draft_cell(draft, cells[positions ? positions[i] : i]);
    }
}

void board_end_pack(Board *board) {
    if (!board->packing) return;
    end_change(board, &board->pack, board->packing, CHANGE_PUT, end_json(&board->pack, ""), NULL);
    draft_begin(&board->pack);
    board->packing = NULL;
}

static void pack_row(Board *board, LiveTable *table, const LiveCell *cells) {
    Draft *pack = &board->pack;
    if (board->packing != table || pack->bytes.count > PACK_SIZE) board_end_pack(board);
    if (board->packing) draft_plain(pack, ",");
    board->packing = table;
    add_opening(pack, table, CHANGE_PUT);
    draft_plain(pack, ",[");
    add_cells(pack, cells, NULL, table->width);
    draft_plain(pack, "]]");
}

void board_change(Board *board, LiveTable *table, ChangeKind kind, const LiveCell *cells) {
    if (!table || (board->keeps_all && kind != CHANGE_PUT)) return;
    bool puts = kind == CHANGE_PUT;
    if (puts && table->packed) {
        pack_row(board, table, cells);
        return;
    }
    Draft *draft = begin_change(board, table, kind);
    if (cells) draft_plain(draft, ",[");
    if (cells) add_cells(draft, cells, NULL, puts ? table->width : table->key_count);
    size_t size = end_json(draft, cells ? "]]" : "]");
    if (cells && !board->keeps_all)
        add_cells(draft, cells, puts ? table->key : NULL, table->key_count);
    const LiveCell *named =
        puts && table->component < table->width ? &cells[table->component] : NULL;
    end_change(board, draft, table, kind, size,
               named && named->kind == LIVE_IS_TEXT ? named->text : NULL);
}

void board_remove_key(Board *board, LiveTable *table, const char *key) {
    Draft *draft = begin_change(board, table, CHANGE_REMOVE);
    draft_plain(draft, ",[");
    draft_plain(draft, key);
    size_t size = end_json(draft, "]]");
    draft_plain(draft, key);
    end_change(board, draft, table, CHANGE_REMOVE, size, NULL);
}

static size_t find_column(const LiveTableSpec *spec, const char *name) {
    size_t i = 0;
    while (spec->columns[i] && (!name || strcmp(spec->columns[i], name) != 0)) i++;
    return i;
}

static bool announce(Board *board, LiveTable *table, const LiveTableSpec *spec) {
    Draft *draft = begin_change(board, table, CHANGE_TABLE);
    draft_plain(draft, ",{\"columns\":");
    draft_names(draft, spec->columns);
    draft_plain(draft, ",\"key\":");
    draft_names(draft, spec->key);
    draft_plain(draft, ",\"keep\":");
    draft_cell(draft, board->keeps_all ? LIVE_JSON(NULL) : LIVE_INTEGER(table->keep));
    return end_change(board, draft, table, CHANGE_TABLE, end_json(draft, "}]"), NULL);
}

static LiveTable *make_table(Board *board, const LiveTableSpec *spec) {
    draft_begin(&board->draft);
    draft_cell(&board->draft, LIVE_TEXT(spec->name));
    LiveTable *table = region_allocate(&board->region, sizeof *table);
    if (!table || !draft_end(&board->draft)) return NULL;
    *table = (LiveTable){region_format(&board->region, "%s", spec->name),
                         board->names.count,
                         region_format(&board->region, "%s", board->draft.bytes.items),
                         find_column(spec, NULL),
                         .component = find_column(spec, "component"),
                         .keep = spec->keep ? spec->keep : 1,
                         .most = spec->most ? spec->most : USUAL_MOST_ROWS};
    table->packed = board->keeps_all && table->component == table->width;
    for (const char *const *name = spec->key; name && *name; name++) {
        size_t column = find_column(spec, *name);
        if (column == table->width) return NULL;
        table->key[table->key_count++] = column;
    }
    return table->name && table->quoted_name ? table : NULL;
}

LiveTable *board_table(Board *board, const LiveTableSpec *spec) {
    MapEntry *entry = map_find(&board->names, spec->name);
    if (entry) return entry->pointer;
    LiveTable *table = board->names.count < MOST_TABLES ? make_table(board, spec) : NULL;
    entry = table ? map_insert(&board->names, table->name, &(bool){false}) : NULL;
    if (!entry) return NULL;
    entry->pointer = announce(board, table, spec) ? table : NULL;
    return entry->pointer;
}
