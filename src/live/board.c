/* Applying changes, and letting go of those that are outdated. */
#include "live/board.h"

#include <math.h>
#include <stdlib.h>

/* How much is kept for readers that are behind. One that misses a removal must start anew. */
enum { MOST_REPLACED_BYTES = 8 << 20, MOST_REMOVAL_BYTES = 8 << 20 };

typedef struct KeyRows {
    ChangeQueue rows;
    uint64_t put; /* the number of its latest row, even if that was dropped as a repetition */
    char key[];
} KeyRows;

Board *board_create(const char *kind, const char *name) {
    Board *board = calloc(1, sizeof *board);
    if (!board) return NULL;
    draft_plain(&board->draft, "{\"type\":\"hello\",\"protocol\":1,\"kind\":");
    draft_cell(&board->draft, LIVE_TEXT(kind));
    draft_plain(&board->draft, ",\"name\":");
    draft_cell(&board->draft, LIVE_TEXT(name));
    const char *opening = draft_end(&board->draft);
    board->greeting = opening ? region_format(&board->region, "%s}", opening) : NULL;
    board->head = region_allocate(&board->region, sizeof *board->head);
    if (board->head) *board->head = (Change){board->head, board->head};
    if (board->greeting && board->head) return board;
    board_destroy(board);
    return NULL;
}

static void free_keys(LiveTable *table) {
    for (size_t i = 0; table && i < table->keys.capacity; i++) {
        if (table->keys.entries[i].key) free(table->keys.entries[i].pointer);
    }
    if (table) map_free(&table->keys);
}

void board_destroy(Board *board) {
    if (!board) return;
    while (board->pending.first) free(queue_pop(&board->pending));
    for (Change *change = board->head ? board->head->next : NULL; change != board->head;) {
        Change *next = change->next;
        free(change);
        change = next;
    }
    for (size_t i = 0; i < board->names.capacity; i++) {
        if (board->names.entries[i].key) free_keys(board->names.entries[i].pointer);
    }
    map_free(&board->names);
    free(board->draft.bytes.items);
    free(board->pack.bytes.items);
    region_free(&board->region);
    free(board);
}

/* Outdates the oldest row of a key, and forgets the key with its last. False then. */
static bool drop_row(Board *board, LiveTable *table, MapEntry *entry) {
    KeyRows *held = entry->pointer;
    Change *row = queue_pop(&held->rows);
    *(row->older ? &row->older->newer : &table->oldest) = row->newer;
    *(row->newer ? &row->newer->older : &table->newest) = row->older;
    table->count--;
    row->outdated = true;
    queue_push(&board->replaced, row);
    if (held->rows.first) return true;
    map_remove(&table->keys, entry);
    free(held);
    return false;
}

static void drop_oldest(Board *board, LiveTable *table) {
    drop_row(board, table, map_find(&table->keys, change_key(table->oldest)));
}

static MapEntry *find_or_add_key(LiveTable *table, const char *key) {
    MapEntry *entry = map_find(&table->keys, key);
    if (entry) return entry;
    size_t size = strlen(key) + 1;
    KeyRows *held = calloc(1, sizeof *held + size);
    if (held) entry = map_insert(&table->keys, memcpy(held->key, key, size), &(bool){false});
    if (!entry) {
        free(held);
        return NULL;
    }
    entry->pointer = held;
    return entry;
}

static void hold_row(Board *board, Change *row) {
    LiveTable *table = row->table;
    MapEntry *entry = find_or_add_key(table, change_key(row));
    if (!entry) {
        row->outdated = true;
        queue_push(&board->replaced, row);
        return;
    }
    KeyRows *held = entry->pointer;
    queue_push(&held->rows, row);
    held->put = row->number;
    row->older = table->newest;
    *(row->older ? &row->older->newer : &table->oldest) = row;
    table->newest = row;
    table->count++;
    if (table->packed) return;
    if (held->rows.count > table->keep) drop_row(board, table, entry);
    if (table->count > table->most) drop_oldest(board, table);
}

static void take_away(Board *board, Change *change) {
    LiveTable *table = change->table;
    if (change->kind == CHANGE_CLEAR) {
        while (table->oldest) drop_oldest(board, table);
    } else {
        MapEntry *entry = map_find(&table->keys, change_key(change));
        while (entry && drop_row(board, table, entry)) continue;
    }
    change->outdated = true;
    queue_push(&board->removals, change);
}

static void release(Board *board, ChangeQueue *queue, size_t most_bytes) {
    uint64_t seen_by_all = UINT64_MAX;
    for (const BoardReader *reader = board->readers; reader; reader = reader->next) {
        uint64_t seen = reader->seen > reader->snapshot ? reader->seen : reader->snapshot;
        if (seen < seen_by_all) seen_by_all = seen;
    }
    while (queue->first && (queue->bytes > most_bytes || queue->first->number <= seen_by_all)) {
        Change *change = queue_pop(queue);
        board_warn_readers(board, change);
        change->previous->next = change->next;
        change->next->previous = change->previous;
        free(change);
    }
}

static const char *after_time(const Change *row) {
    const char *rest =
        strchr(row->text + strlen("[\"put\",,") + strlen(row->table->quoted_name), ',');
    return rest ? rest : "";
}

static bool is_repetition(const Change *row) {
    MapEntry *entry = row->restates && row->kind == CHANGE_PUT
                          ? map_find(&row->table->keys, change_key(row))
                          : NULL;
    KeyRows *held = entry ? entry->pointer : NULL;
    if (!held || strcmp(after_time(held->rows.last), after_time(row)) != 0) return false;
    held->put = row->number;
    return true;
}

static void apply_pending(Board *board) {
    board_end_pack(board);
    for (Change *change = queue_pop(&board->pending); change; change = queue_pop(&board->pending)) {
        if (is_repetition(change)) {
            free(change);
            continue;
        }
        change->previous = board->head->previous;
        change->next = board->head;
        change->previous->next = board->head->previous = change;
        board->applied = change->number;
        if (change->kind == CHANGE_TABLE || board->keeps_all) continue;
        (change->kind == CHANGE_PUT ? hold_row : take_away)(board, change);
    }
}

void board_apply(Board *board) {
    apply_pending(board);
    release(board, &board->replaced, MOST_REPLACED_BYTES);
    release(board, &board->removals, MOST_REMOVAL_BYTES);
}

void board_sweep(Board *board, LiveTable *table, uint64_t mark) {
    apply_pending(board);
    for (size_t i = 0; i < table->keys.capacity; i++) {
        const MapEntry *entry = &table->keys.entries[i];
        if (entry->key && ((const KeyRows *)entry->pointer)->put <= mark)
            board_remove_key(board, table, entry->key);
    }
    board_apply(board);
}
