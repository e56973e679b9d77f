#include "link/recorder/tape.h"

#include "base/fail.h"
#include "link/recorder/logbook.h"

#include <errno.h>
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

static bool fail_reading(const Tape *tape, OrrError *error) {
    return FAIL_INPUT(error, (OrrPlace){tape->path}, "the recording is damaged: %s",
                      sqlite3_errmsg(tape->connection));
}

static bool prepare(Tape *tape, const char *text, sqlite3_stmt **query, OrrError *error) {
    return sqlite3_prepare_v2(tape->connection, text, -1, query, NULL) == SQLITE_OK ||
           fail_reading(tape, error);
}

typedef bool RowTaker(Tape *tape, sqlite3_stmt *row, void *user, OrrError *error);

static bool each_row(Tape *tape, const char *text, RowTaker *take, void *user, OrrError *error) {
    sqlite3_stmt *query = NULL;
    bool good = prepare(tape, text, &query, error);
    for (int status = 0; good && (status = sqlite3_step(query)) != SQLITE_DONE;)
        good = status == SQLITE_ROW ? take(tape, query, user, error) : fail_reading(tape, error);
    sqlite3_finalize(query);
    return good;
}

static const char *text_at(sqlite3_stmt *row, int column) {
    const char *text = (const char *)sqlite3_column_text(row, column);
    return text ? text : "";
}

static OrrBytes bytes_at(sqlite3_stmt *row, int column) {
    const void *data = sqlite3_column_blob(row, column);
    return (OrrBytes){data, (size_t)sqlite3_column_bytes(row, column)};
}

static OrrHlaTime time_at(const Tape *tape, sqlite3_stmt *row, int column) {
    if (tape->integer_time) return (OrrHlaTime)sqlite3_column_int64(row, column);
    return sqlite3_column_double(row, column);
}

static bool take_header(Tape *tape, sqlite3_stmt *row, void *header, OrrError *error) {
    (void)tape;
    (void)error;
    for (int i = 0; i < 2; i++) ((int *)header)[i] = sqlite3_column_int(row, i);
    return true;
}

static bool open_file(Tape *tape, OrrError *error) {
    OrrPlace place = {tape->path};
    struct stat file;
    if (stat(tape->path, &file) == 0 && S_ISFIFO(file.st_mode))
        return FAIL_INPUT(error, place, "a recording cannot be read from a pipe; name its file");
    char *path = realpath(tape->path, NULL);
    if (!path) return FAIL_INPUT(error, place, "cannot read it: %s", strerror(errno));
    int status =
        sqlite3_open_v2(path, &tape->connection, SQLITE_OPEN_READONLY | SQLITE_OPEN_NOMUTEX, NULL);
    free(path);
    int header[2] = {0};
    if (status == SQLITE_OK &&
        !each_row(tape, "SELECT * FROM pragma_application_id, pragma_user_version", take_header,
                  header, error) &&
        sqlite3_errcode(tape->connection) == SQLITE_CORRUPT)
        return false;
    if (header[0] != LOGBOOK_APPLICATION_ID)
        return FAIL_INPUT(error, place,
                          "it is not a recording; give a file of `orrery federation record`");
    if (header[1] > ORR_RECORDING_VERSION)
        return FAIL_INPUT(error, place,
                          "it is a recording of version %d; this Orrery reads up to version %d",
                          header[1], ORR_RECORDING_VERSION);
    /* A recording that is still growing is read as it stands now. */
    return sqlite3_exec(tape->connection, "BEGIN", NULL, NULL, NULL) == SQLITE_OK ||
           fail_reading(tape, error);
}

static bool take_recording(Tape *tape, sqlite3_stmt *row, void *user, OrrError *error) {
    (void)user;
    tape->federation = region_format(&tape->region, "%s", text_at(row, 0));
    tape->integer_time = strcmp(text_at(row, 1), "HLAinteger64Time") == 0;
    OrrBytes text = {text_at(row, 2), (size_t)sqlite3_column_bytes(row, 2)};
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

/* A row is a key, a class's full name and, for a member, its name. */
static bool take_name(Tape *tape, sqlite3_stmt *row, void *map, OrrError *error) {
    int64_t key = sqlite3_column_int64(row, 0);
    const FomTree *tree = tree_of(tape, key);
    uint32_t handle = fom_find_class(tree, text_at(row, 1));
    if (map == &tape->members)
        handle = fom_find_member(tree, handle ? handle : FOM_ROOT, text_at(row, 2));
    if (!key) return true;
    NumberedEntry *entry = numbered_insert(map, (uint64_t)key);
    if (entry) entry->index = handle;
    return entry || fail_memory(error);
}

/* The rows come from the last to the first. */
static bool take_time(Tape *tape, sqlite3_stmt *row, void *marked, OrrError *error) {
    Mark mark = {sqlite3_column_int64(row, 0), time_at(tape, row, 2)};
    size_t count = tape->marks.count;
    if (count && tape->marks.items[count - 1].time <= mark.time) return true;
    double seconds = sqlite3_column_double(row, 1);
    if (count && *(double *)marked - seconds < mark_grain) {
        tape->marks.items[count - 1].time = mark.time;
        return true;
    }
    *(double *)marked = seconds;
    return ARRAY_PUSH(&tape->marks, mark) || fail_memory(error);
}

bool tape_open(Tape *tape, const char *path, OrrError *error) {
    tape->path = path;
    if (!open_file(tape, error) ||
        !each_row(tape, "SELECT federation, time_type, fom FROM recording LIMIT 1", take_recording,
                  NULL, error))
        return false;
    if (!tape->fom)
        return FAIL_INPUT(error, (OrrPlace){path}, "the recording is damaged: it has no FOM");
    bool open =
        each_row(tape, "SELECT class, full_name FROM classes", take_name, &tape->classes, error) &&
        each_row(tape,
                 "SELECT member, full_name, m.name FROM members m LEFT JOIN classes USING (class)",
                 take_name, &tape->members, error) &&
        each_row(tape,
                 "SELECT message, seconds, time FROM messages WHERE ordered AND " NOT_RETRACTED
                 " ORDER BY message DESC",
                 take_time, &(double){0}, error) &&
        prepare(tape,
                "SELECT message, seconds, kind, instance, iif(kind = 'discovery', (SELECT class "
                "FROM instances WHERE instance = m.instance), class), iif(kind = 'discovery', "
                "(SELECT name FROM instances WHERE instance = m.instance), NULL), time, ordered, "
                "tag FROM messages m WHERE " NOT_RETRACTED " ORDER BY message",
                &tape->messages, error) &&
        prepare(tape, "SELECT message, member, bytes FROM contents ORDER BY message, member",
                &tape->contents, error);
    if (open) tape->contents_status = sqlite3_step(tape->contents);
    return open;
}

void tape_close(Tape *tape) {
    sqlite3_finalize(tape->messages);
    sqlite3_finalize(tape->contents);
    sqlite3_close(tape->connection);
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
    if (!ARRAY_RESERVE(&tape->bytes, bytes.size + 1)) return false;
    if (bytes.size) memcpy(tape->bytes.items + tape->bytes.count, bytes.data, bytes.size);
    tape->bytes.count += bytes.size;
    return ARRAY_PUSH(&tape->values, (ObservedValue){member, {.size = bytes.size}});
}

/* The contents of messages that were retracted or deleted from the file are passed over. */
static bool read_contents(Tape *tape, Line *line, OrrError *error) {
    tape->values.count = 0;
    tape->bytes.count = 0;
    for (; tape->contents_status != SQLITE_DONE;
         tape->contents_status = sqlite3_step(tape->contents)) {
        if (tape->contents_status != SQLITE_ROW) return fail_reading(tape, error);
        int64_t number = sqlite3_column_int64(tape->contents, 0);
        if (number > line->number) break;
        if (number == line->number && !take_value(tape, line)) return fail_memory(error);
    }
    for (size_t i = 0, at = 0; i < tape->values.count; at += tape->values.items[i++].bytes.size)
        tape->values.items[i].bytes.data = tape->bytes.items + at;
    line->values = tape->values.items;
    line->value_count = tape->values.count;
    return true;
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
        int status = sqlite3_step(row);
        if (status != SQLITE_ROW) return status == SQLITE_DONE || fail_reading(tape, error);
        line->kind = kind_of(text_at(row, KIND));
    }
    int64_t class = sqlite3_column_int64(row, CLASS);
    line->number = sqlite3_column_int64(row, NUMBER);
    line->seconds = sqlite3_column_double(row, SECONDS);
    line->instance = (uint64_t)sqlite3_column_int64(row, INSTANCE);
    line->class =
        (class & 1) == (line->kind == LINE_INTERACTION) ? handle_of(&tape->classes, class) : 0;
    line->name = text_at(row, NAME);
    line->timed = sqlite3_column_type(row, TIME) != SQLITE_NULL;
    line->time = time_at(tape, row, TIME);
    line->ordered = line->timed && sqlite3_column_int(row, ORDERED);
    line->tag = bytes_at(row, TAG);
    return read_contents(tape, line, error);
}

OrrHlaTime tape_floor(Tape *tape, int64_t number) {
    while (tape->marks.count && tape->marks.items[tape->marks.count - 1].last < number)
        tape->marks.count--;
    return tape->marks.count ? tape->marks.items[tape->marks.count - 1].time : INFINITY;
}
