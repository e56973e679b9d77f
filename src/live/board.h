/* The feed's tables. All their rows lie in one list, in the order in which they were put and each
 * as the text that is sent. A reader is only a place in that list: walking it from the start gives
 * a snapshot, and walking on gives the changes. So a reader costs no memory, however slow it is.
 *
 * A row that a later one has replaced stays in the list until all readers have passed it, or until
 * too many such rows wait. Rows that are never replaced or chosen one by one lie there in packs. */
#ifndef LIVE_BOARD_H
#define LIVE_BOARD_H

#include "base/map.h"
#include "base/region.h"
#include "live/draft.h"

enum { MOST_TABLES = 256 };

typedef enum ChangeKind { CHANGE_TABLE, CHANGE_PUT, CHANGE_REMOVE, CHANGE_CLEAR } ChangeKind;

typedef struct Change Change;

typedef struct ChangeQueue {
    Change *first;
    Change *last;
    size_t count;
    size_t bytes;
} ChangeQueue;

struct Change {
    Change *previous; /* on the board */
    Change *next;
    Change *older; /* among the rows that its table holds */
    Change *newer;
    Change *behind; /* in its one queue: of those not yet applied, of its key, or of the outdated */
    LiveTable *table;
    uint64_t number;
    uint32_t size; /* of the JSON, after which come its key and its component, each after a zero */
    uint8_t kind;
    bool outdated;
    bool restates; /* it is dropped if its key's one row differs only in the first cell, the time */
    char text[];
};

struct LiveTable {
    const char *name;
    size_t index;
    const char *quoted_name;
    size_t width;
    size_t key_count;
    size_t key[LIVE_MAX_COLUMNS];
    size_t component; /* that column, or `width` */
    size_t keep;
    size_t most;
    bool packed; /* it holds and counts packs of rows, all under the empty key */
    Map keys;
    Change *oldest;
    Change *newest;
    size_t count;
};

typedef struct BoardReader {
    struct BoardReader *next;
    const json_t *tables;     /* names */
    const json_t *components; /* names, or NULL for all */
    const Change *passed;
    uint64_t seen;     /* all changes up to this number are behind it */
    uint64_t snapshot; /* of the changes up to this number it takes only the rows that are held */
    bool unwanted[MOST_TABLES];
    bool fresh;
    bool skipped;
    bool hurries; /* it passes over rows that are outdated, until it has caught up */
    bool untimed; /* it has had changes since it was told the time */
    double time;
} BoardReader;

typedef struct Board {
    /* The source's own. */
    Region region;
    Map names;
    bool keeps_all;
    bool restating;
    uint64_t made;
    ChangeQueue pending;
    Draft draft;
    Draft pack;
    LiveTable *packing; /* the table whose latest rows are in `pack` and not yet pending */

    /* Shared with the readers. */
    const char *greeting;
    Change *head; /* of the circular list; it is no change */
    uint64_t applied;
    double time;
    ChangeQueue replaced;
    ChangeQueue removals;
    BoardReader *readers;
} Board;

Board *board_create(const char *kind, const char *name);
void board_destroy(Board *board);

/* The source makes changes without a lock (change.c). `cells` are a row, a key or NULL. */
LiveTable *board_table(Board *board, const LiveTableSpec *spec);
void board_change(Board *board, LiveTable *table, ChangeKind kind, const LiveCell *cells);
void board_remove_key(Board *board, LiveTable *table, const char *key);
void board_end_pack(Board *board);

void queue_push(ChangeQueue *queue, Change *change);
Change *queue_pop(ChangeQueue *queue);

static inline const char *change_key(const Change *change) {
    return change->text + change->size + 1;
}

/* The caller keeps all of the below from running at once. */

void board_apply(Board *board);

/* Applies, and removes the keys that have not been put since `made` had that value. */
void board_sweep(Board *board, LiveTable *table, uint64_t mark);

/* Readers (reader.c). The names stay the caller's. Joining again starts anew. */
void board_join(Board *board, BoardReader *reader, const json_t *tables, const json_t *components);
void board_leave(Board *board, BoardReader *reader);
bool board_is_wanted(const Board *board, const char *table);

bool board_has_news(const Board *board, const BoardReader *reader);

/* Reads on for a bounded while. False if that gave no message. */
bool board_read(const Board *board, BoardReader *reader, Draft *message);

/* Before an outdated change leaves the list. */
void board_warn_readers(Board *board, const Change *change);

#endif
