#include "link/recorder/tape.h"

#include "base/fail.h"
#include "link/recorder/logbook.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#define NOT_RETRACTED                                                                              \
    "(retraction IS NULL OR retraction NOT IN (SELECT retraction FROM messages "                   \
    "WHERE kind = 'retraction' AND retraction IS NOT NULL))"

/* Messages that came within so many seconds share a mark, which bounds the marks' memory. */
static const double mark_grain = 0.001;

enum { NUMBER, SECONDS, KIND, INSTANCE, CLASS, NAME, TIME, ORDERED, TAG };

static bool is_sound(const Tape *tape, OrrError *error) {
    return !tape->sql.failure || FAIL_INPUT(error, (OrrPlace){tape->path},
                                            "the recording is damaged: %s", tape->sql.reason);
}

static OrrBytes bytes_at(sqlite3_stmt *row, int column) {
    const void *data = sqlite3_column_blob(row, column);
    return (OrrBytes){data, (size_t)sqlite3_column_bytes(row, column)};
}

static OrrHlaTime time_at(const Tape *tape, sqlite3_stmt *row, int column) {
    if (tape->integer_time) return (OrrHlaTime)sqlite3_column_int64(row, column);
    return sqlite3_column_double(row, column);
}

static bool open_file(Tape *tape, OrrError *error) {
    OrrPlace place = {tape->path};
    struct stat file;
    if (stat(tape->path, &file) == 0 && S_ISFIFO(file.st_mode))
        return FAIL_INPUT(error, place, "a recording cannot be read from a pipe; name its file");
    SqlFormat format = sql_open(&tape->sql, tape->path);
    if (tape->sql.failure == SQLITE_CANTOPEN)
        return FAIL_INPUT(error, place, "cannot read it: %s", tape->sql.reason);
    if (tape->sql.failure == SQLITE_CORRUPT) return is_sound(tape, error);
    if (format.application != LOGBOOK_APPLICATION)
        return FAIL_INPUT(error, place,
                          "it is not a recording; give a file of `orrery federation record`");
    if (format.version > ORR_RECORDING_VERSION)
        return FAIL_INPUT(error, place,
                          "it is a recording of version %d; this Orrery reads up to version %d",
                          format.version, ORR_RECORDING_VERSION);
    /* A recording that is still growing is read as it stands now. */
    sql_execute(&tape->sql, "BEGIN");
    return true;
}

static bool read_fom(Tape *tape, OrrError *error) {
    sqlite3_stmt *row = sql_prepare(&tape->sql, "SELECT federation, time_type, fom FROM recording");
    if (!sql_next(&tape->sql, row))
        return is_sound(tape, error) &&
               FAIL_INPUT(error, (OrrPlace){tape->path}, "the recording is damaged: it has no FOM");
    tape->federation = region_format(&tape->region, "%s", sql_text(row, 0));
    tape->integer_time = strcmp(sql_text(row, 1), "HLAinteger64Time") == 0;
    OrrBytes text = {sql_text(row, 2), (size_t)sqlite3_column_bytes(row, 2)};
    tape->fom_text = region_copy(&tape->region, text.data, text.size + 1);
    if (!tape->federation || !tape->fom_text) return fail_memory(error);
    tape->fom = orr_fom_parse(tape->path, text, error);
    return tape->fom;
}

static const FomTree *tree_of(const Tape *tape, int64_t key) {
    return key & 1 ? &tape->fom->interactions : &tape->fom->objects;
}

static uint32_t handle_of(const Numbered *map, int64_t key) {
    const NumberedEntry *entry = numbered_find(map, (uint64_t)key);
    return entry ? (uint32_t)entry->index : 0;
}

/* A row is a key, a class's full name and, for a member, its name. False if there is no memory. */
static bool read_names(Tape *tape, Numbered *map, const char *query) {
    for (sqlite3_stmt *row = sql_prepare(&tape->sql, query); sql_next(&tape->sql, row);) {
        int64_t key = sqlite3_column_int64(row, 0);
        if (!key) continue;
        const FomTree *tree = tree_of(tape, key);
        uint32_t handle = fom_find_class(tree, sql_text(row, 1));
        if (map == &tape->members)
            handle = fom_find_member(tree, handle ? handle : FOM_ROOT, sql_text(row, 2));
        NumberedEntry *entry = numbered_insert(map, (uint64_t)key);
        if (!entry) return false;
        entry->index = handle;
    }
    return true;
}

/* False if there is no memory. */
static bool read_marks(Tape *tape) {
    sqlite3_stmt *row = sql_prepare(
        &tape->sql, "SELECT message, seconds, time FROM messages WHERE ordered AND " NOT_RETRACTED
                    " ORDER BY message DESC");
    for (double marked = 0; sql_next(&tape->sql, row);) {
        Mark mark = {sqlite3_column_int64(row, 0), time_at(tape, row, 2)};
        size_t count = tape->marks.count;
        if (count && tape->marks.items[count - 1].time <= mark.time) continue;
        double seconds = sqlite3_column_double(row, 1);
        if (count && marked - seconds < mark_grain) {
            tape->marks.items[count - 1].time = mark.time;
            continue;
        }
        marked = seconds;
        if (!ARRAY_PUSH(&tape->marks, mark)) return false;
    }
    return true;
}

bool tape_open(Tape *tape, const char *path, OrrError *error) {
    tape->path = path;
    if (!open_file(tape, error) || !read_fom(tape, error)) return false;
    if (!read_names(tape, &tape->classes, "SELECT class, full_name FROM classes") ||
        !read_names(
            tape, &tape->members,
            "SELECT member, full_name, m.name FROM members m LEFT JOIN classes USING (class)") ||
        !read_marks(tape))
        return fail_memory(error);
    Sql *sql = &tape->sql;
    tape->messages = sql_prepare(
        sql, "SELECT message, seconds, kind, instance, iif(kind = 'discovery', (SELECT class "
             "FROM instances WHERE instance = m.instance), class), iif(kind = 'discovery', "
             "(SELECT name FROM instances WHERE instance = m.instance), NULL), time, ordered, "
             "tag FROM messages m WHERE " NOT_RETRACTED " ORDER BY message");
    tape->contents =
        sql_prepare(sql, "SELECT message, member, bytes FROM contents ORDER BY message, member");
    tape->names = sql_prepare(sql, "SELECT DISTINCT name FROM instances");
    tape->has_content = sql_next(sql, tape->contents);
    return is_sound(tape, error);
}

void tape_close(Tape *tape) {
    sql_close(&tape->sql);
    fom_free(tape->fom);
    free(tape->classes.entries);
    free(tape->members.entries);
    free(tape->marks.items);
    free(tape->values.items);
    free(tape->bytes.items);
    region_free(&tape->region);
}

static bool take_value(Tape *tape, const Line *line) {
    int64_t key = sqlite3_column_int64(tape->contents, 1);
    uint32_t member = handle_of(&tape->members, key);
    if (!member || (key & 1) != (line->kind == LINE_INTERACTION)) return true;
    OrrBytes bytes = bytes_at(tape->contents, 2);
    return ARRAY_APPEND(&tape->bytes, bytes.data, bytes.size) &&
           ARRAY_PUSH(&tape->values, (ObservedValue){member, {.size = bytes.size}});
}

/* The contents of messages that were retracted or deleted from the file are passed over. */
static bool read_contents(Tape *tape, Line *line, OrrError *error) {
    tape->values.count = 0;
    tape->bytes.count = 0;
    for (; tape->has_content; tape->has_content = sql_next(&tape->sql, tape->contents)) {
        int64_t number = sqlite3_column_int64(tape->contents, 0);
        if (number > line->number) break;
        if (number == line->number && !take_value(tape, line)) return fail_memory(error);
    }
    for (size_t i = 0, at = 0; i < tape->values.count; at += tape->values.items[i++].bytes.size)
        tape->values.items[i].bytes.data = tape->bytes.items + at;
    line->values = tape->values.items;
    line->value_count = tape->values.count;
    return is_sound(tape, error);
}

static LineKind kind_of(const char *name) {
    static const char *const names[] = {[LINE_DISCOVERY] = "discovery",
                                        [LINE_UPDATE] = "update",
                                        [LINE_REMOVAL] = "removal",
                                        [LINE_INTERACTION] = "interaction"};
    for (LineKind kind = LINE_DISCOVERY; kind <= LINE_INTERACTION; kind++) {
        if (strcmp(name, names[kind]) == 0) return kind;
    }
    return LINE_END;
}

bool tape_next(Tape *tape, Line *line, OrrError *error) {
    sqlite3_stmt *row = tape->messages;
    *line = (Line){LINE_END};
    while (line->kind == LINE_END) {
        if (!sql_next(&tape->sql, row)) return is_sound(tape, error);
        line->kind = kind_of(sql_text(row, KIND));
    }
    int64_t class = sqlite3_column_int64(row, CLASS);
    line->number = sqlite3_column_int64(row, NUMBER);
    line->seconds = sqlite3_column_double(row, SECONDS);
    line->instance = (uint64_t)sqlite3_column_int64(row, INSTANCE);
    line->class =
        (class & 1) == (line->kind == LINE_INTERACTION) ? handle_of(&tape->classes, class) : 0;
    line->name = sql_text(row, NAME);
    line->timed = sqlite3_column_type(row, TIME) != SQLITE_NULL;
    line->time = time_at(tape, row, TIME);
    line->ordered = line->timed && sqlite3_column_int(row, ORDERED);
    line->tag = bytes_at(row, TAG);
    return read_contents(tape, line, error);
}

const char *tape_next_name(Tape *tape) {
    return sql_next(&tape->sql, tape->names) ? sql_text(tape->names, 0) : NULL;
}

OrrHlaTime tape_floor(Tape *tape, int64_t number) {
    while (tape->marks.count && tape->marks.items[tape->marks.count - 1].last < number)
        tape->marks.count--;
    return tape->marks.count ? tape->marks.items[tape->marks.count - 1].time : INFINITY;
}
