/* A reader's way through the board, as `changes` messages. */
#include "live/board.h"

/* The second bounds the time for which the source can find the board locked. */
enum { MESSAGE_SIZE = 60 << 10, MOST_STEPS = 4096 };

static void start_anew(const Board *board, BoardReader *reader) {
    *reader = (BoardReader){reader->next,   reader->tables, reader->components, board->head, 0,
                            board->applied, .fresh = true,  .untimed = true};
}

void board_leave(Board *board, BoardReader *reader) {
    BoardReader **link = &board->readers;
    while (*link && *link != reader) link = &(*link)->next;
    if (*link) *link = reader->next;
}

void board_join(Board *board, BoardReader *reader, const json_t *tables, const json_t *components) {
    board_leave(board, reader);
    *reader = (BoardReader){board->readers, tables, components};
    board->readers = reader;
    start_anew(board, reader);
}

/* NULL stands for any. */
static bool wants_table(const BoardReader *reader, const char *table) {
    for (size_t i = 0; i < json_array_size(reader->tables); i++) {
        const char *name = json_string_value(json_array_get(reader->tables, i));
        if (!table || strcmp(name, "*") == 0 || strcmp(name, table) == 0) return true;
    }
    return false;
}

bool board_is_wanted(const Board *board, const char *table) {
    for (const BoardReader *reader = board->readers; reader; reader = reader->next) {
        if (wants_table(reader, table)) return true;
    }
    return false;
}

/* "ships" covers "ships[2]", and that covers "ships[2].helm". */
static bool wants_component(const BoardReader *reader, const Change *change) {
    if (!reader->components) return true;
    const char *component = strchr(change_key(change), '\0') + 1;
    for (size_t i = 0; *component && i < json_array_size(reader->components); i++) {
        const char *name = json_string_value(json_array_get(reader->components, i));
        size_t length = strlen(name);
        if (strncmp(name, component, length) == 0 && strchr(".[", component[length])) return true;
    }
    return !*component;
}

static bool is_meant_for(const BoardReader *reader, const Change *change) {
    if (change->outdated && change->number <= reader->snapshot) return false;
    return !reader->unwanted[change->table->index] && wants_component(reader, change);
}

void board_warn_readers(Board *board, const Change *change) {
    for (BoardReader *reader = board->readers; reader; reader = reader->next) {
        if (reader->passed == change) reader->passed = change->previous;
        if (change->number <= reader->seen || !is_meant_for(reader, change)) continue;
        if (change->kind != CHANGE_PUT) start_anew(board, reader);
        reader->skipped = true;
    }
}

bool board_has_news(const Board *board, const BoardReader *reader) {
    return reader->passed && (reader->seen < board->applied || reader->untimed || reader->skipped ||
                              reader->time != board->time);
}

/* Returns how many it has added. */
static size_t add_changes(const Board *board, BoardReader *reader, Draft *message) {
    size_t count = 0;
    for (int step = 0; step < MOST_STEPS && message->bytes.count < MESSAGE_SIZE; step++) {
        const Change *change = reader->passed->next;
        if (change == board->head) break;
        reader->passed = change;
        reader->seen = change->number;
        if (change->kind == CHANGE_TABLE) {
            reader->unwanted[change->table->index] = !wants_table(reader, change->table->name);
        } else if (!is_meant_for(reader, change)) {
            continue;
        } else if (reader->hurries && change->outdated && change->kind == CHANGE_PUT) {
            reader->skipped = true;
            continue;
        }
        if (count++ > 0) draft_plain(message, ",");
        draft_bytes(message, change->text, change->size);
    }
    return count;
}

bool board_read(const Board *board, BoardReader *reader, Draft *message) {
    if (!board_has_news(board, reader)) return false;
    draft_begin(message);
    draft_plain(message, "{\"type\":\"changes\",");
    if (reader->fresh) draft_plain(message, "\"snapshot\":true,");
    draft_plain(message, "\"changes\":[");
    bool tells = add_changes(board, reader, message) > 0 || reader->fresh || reader->skipped;
    draft_plain(message, "]");
    if (reader->skipped) draft_plain(message, ",\"skipped\":true");
    reader->fresh = reader->skipped = false;
    reader->untimed |= tells;
    if (reader->passed->next == board->head) {
        tells = reader->untimed || reader->time != board->time;
        reader->seen = board->applied;
        reader->time = board->time;
        reader->untimed = reader->hurries = false;
        draft_plain(message, ",\"time\":");
        draft_cell(message, LIVE_NUMBER(board->time));
    }
    draft_plain(message, "}");
    return tells;
}
