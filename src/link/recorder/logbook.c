#include "link/recorder/logbook.h"

#include "base/digits.h"
#include "base/fail.h"
#include "base/sql_batch.h"

#include <errno.h>
#include <fcntl.h>
#include <jansson.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* With a write-ahead log, a reader never stops the recorder, and a commit waits for no disk. */
static const char schema[] =
    "PRAGMA page_size = 16384;\n"
    "PRAGMA journal_mode = WAL;\n"
    "PRAGMA synchronous = NORMAL;\n"
    "BEGIN;\n"
    "CREATE TABLE recording (federation TEXT, time_type TEXT, started TEXT, seconds REAL,\n"
    "  ending TEXT, orrery TEXT, fom TEXT);\n"
    "CREATE TABLE federates (name TEXT, type TEXT, host TEXT, joined REAL, resigned REAL);\n"
    "CREATE INDEX present ON federates (name) WHERE resigned IS NULL;\n"
    "CREATE TABLE points (seconds REAL, label TEXT, tag BLOB);\n"
    "CREATE TABLE classes (class INTEGER PRIMARY KEY, name TEXT, full_name TEXT);\n"
    "CREATE TABLE members (member INTEGER PRIMARY KEY, class INTEGER, name TEXT, type TEXT);\n"
    "CREATE TABLE instances (instance INTEGER PRIMARY KEY, name TEXT, class INTEGER,\n"
    "  federate TEXT, discovered REAL, removed REAL);\n"
    "CREATE TABLE messages (message INTEGER PRIMARY KEY, seconds REAL, kind TEXT,\n"
    "  instance INTEGER, class INTEGER, sender TEXT, time, ordered INTEGER, tag BLOB,\n"
    "  retraction BLOB);\n"
    "CREATE TABLE contents (message INTEGER, member INTEGER, value, bytes BLOB,\n"
    "  PRIMARY KEY (message, member)) WITHOUT ROWID;\n"
    "CREATE VIEW objects AS SELECT instance, i.name AS object, c.name AS class, federate,\n"
    "  discovered, removed FROM instances i JOIN classes c USING (class);\n"
    "CREATE VIEW updates AS SELECT message, seconds, time, sender, instance, object, o.class,\n"
    "  a.name AS attribute, value, bytes, tag FROM messages JOIN objects o USING (instance)\n"
    "  JOIN contents USING (message) JOIN members a USING (member) WHERE kind = 'update';\n"
    "CREATE VIEW latest AS SELECT max(message) AS message, seconds, time, instance, object,\n"
    "  class, attribute, value, bytes FROM updates GROUP BY instance, attribute;\n"
    "CREATE VIEW interactions AS SELECT message, seconds, time, sender, c.name AS class,\n"
    "  i.name AS object, (SELECT json_group_object(p.name, iif(typeof(value) = 'text' AND\n"
    "  value GLOB '[[{]*' AND json_valid(value), json(value), value)) FROM contents v\n"
    "  JOIN members p USING (member) WHERE v.message = m.message) AS parameters, tag\n"
    "  FROM messages m JOIN classes c USING (class) LEFT JOIN instances i USING (instance)\n"
    "  WHERE kind = 'interaction';\n";

typedef enum Statement {
    ADD_RECORDING,
    SET_FOM,
    SET_ENDING,
    ADD_FEDERATE,
    SET_RESIGNED,
    ADD_POINT,
    ADD_CLASS,
    ADD_MEMBER,
    ADD_INSTANCE,
    SET_REMOVED,
    STATEMENT_COUNT
} Statement;

static const char *const statements[STATEMENT_COUNT] = {
    [ADD_RECORDING] = "INSERT INTO recording VALUES (?,?,strftime(?),NULL,NULL,?,NULL)",
    [SET_FOM] = "UPDATE recording SET fom = ?",
    [SET_ENDING] = "UPDATE recording SET ending = ?, seconds = ?",
    [ADD_FEDERATE] = "INSERT INTO federates VALUES (?,?,?,?,NULL)",
    [SET_RESIGNED] = "UPDATE federates SET resigned = ? WHERE name = ? AND resigned IS NULL",
    [ADD_POINT] = "INSERT INTO points VALUES (?,?,?)",
    [ADD_CLASS] = "INSERT OR IGNORE INTO classes VALUES (?,?,?)",
    [ADD_MEMBER] = "INSERT OR REPLACE INTO members VALUES (?,?,?,?)",
    [ADD_INSTANCE] =
        "INSERT INTO instances VALUES (?,?,?,?,?,NULL) ON CONFLICT DO UPDATE SET class = ?3",
    [SET_REMOVED] = "UPDATE instances SET removed = ? WHERE instance = ?",
};

struct Logbook {
    Sql sql;
    sqlite3_stmt *statements[STATEMENT_COUNT];
    SqlBatch messages;
    SqlBatch contents;
    const char *path;
    Observer *observer;
    int64_t message_count;
    OrrRecorderTotals totals;
    bool is_kept;
};

#define RUN(logbook, statement, ...)                                                               \
    sql_run(&(logbook)->sql, (logbook)->statements[statement], CELLS(__VA_ARGS__))
#define ADD(logbook, batch, ...)                                                                   \
    sql_batch_add(&(logbook)->sql, &(logbook)->batch, CELLS(__VA_ARGS__))

static const Cell nothing = TEXT(NULL);

Logbook *logbook_create(const char *path, OrrError *error) {
    int descriptor = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    if (descriptor < 0) {
        if (errno == EEXIST) {
            fail_exists(error, path, false);
        } else {
            orr_error_set(error, ORR_ERROR_INPUT, (OrrPlace){path}, "cannot create it: %s",
                          strerror(errno));
        }
        return NULL;
    }
    close(descriptor);
    Logbook *logbook = calloc(1, sizeof *logbook);
    if (!logbook) {
        unlink(path);
        fail_memory(error);
        return NULL;
    }
    *logbook = (Logbook){
        .messages = {"messages"}, .contents = {"contents", .skips_repeats = true}, .path = path};
    return logbook;
}

/* Objects' and interactions' handles share one column. */
static Cell key_of(const Logbook *logbook, const FomTree *tree, uint32_t handle) {
    return (Cell)INTEGER(2 * (int64_t)handle + (tree != &observer_fom(logbook->observer)->objects));
}

static void add_tree(Logbook *logbook, const FomTree *tree) {
    for (uint32_t handle = 1; handle <= tree->classes.count; handle++) {
        const FomClass *class = fom_class(tree, handle);
        if (!class->stated.standard)
            RUN(logbook, ADD_CLASS, key_of(logbook, tree, handle), TEXT(class->leaf),
                TEXT(class->name));
    }
    for (uint32_t handle = 1; handle <= tree->members.count; handle++) {
        const FomMember *member = fom_member(tree, handle);
        if (member->stated.standard && member->owner != FOM_ROOT) continue;
        RUN(logbook, ADD_MEMBER, key_of(logbook, tree, handle),
            key_of(logbook, tree, member->owner), TEXT(member->name), TEXT(member->type));
    }
}

static void add_fom(Logbook *logbook) {
    RUN(logbook, SET_FOM, TEXT(observer_fom_text(logbook->observer)));
    add_tree(logbook, &observer_fom(logbook->observer)->objects);
    add_tree(logbook, &observer_fom(logbook->observer)->interactions);
}

void logbook_begin(Logbook *logbook, Observer *observer) {
    logbook->observer = observer;
    sql_create(&logbook->sql, logbook->path,
               (SqlFormat){LOGBOOK_APPLICATION, ORR_RECORDING_VERSION}, schema);
    for (int i = 0; i < STATEMENT_COUNT; i++)
        logbook->statements[i] = sql_prepare(&logbook->sql, statements[i]);
    RUN(logbook, ADD_RECORDING, TEXT(observer_federation(observer)),
        TEXT(observer_has_integer_time(observer) ? "HLAinteger64Time" : "HLAfloat64Time"),
        TEXT("%Y-%m-%dT%H:%M:%fZ"), TEXT(ORRERY_VERSION));
    add_fom(logbook);
}

static Cell blob_if_any(OrrBytes bytes) {
    return bytes.size ? blob(bytes.data, bytes.size) : nothing;
}

/* Numbers, truths and texts become SQLite's own, and the rest stays JSON. A text lies in `parsed`.
 */
static Cell cell_of(const char *json, json_t **parsed) {
    if (!json || *json == 'n') return nothing;
    if (*json == '{' || *json == '[') return (Cell)TEXT(json);
    if (*json == 't' || *json == 'f') return (Cell)INTEGER(*json == 't');
    if (*json == '"') {
        *parsed = json_loads(json, JSON_DECODE_ANY | JSON_ALLOW_NUL, NULL);
        return (Cell)TEXT(json_string_value(*parsed));
    }
    if (strpbrk(json, ".e")) return (Cell)REAL(digits_read(json));
    return (Cell)INTEGER(strtoll(json, NULL, 10));
}

static void add_contents(Logbook *logbook, const FomTree *tree, const Observation *observation) {
    for (size_t i = 0; i < observation->value_count; i++) {
        const ObservedValue *value = &observation->values[i];
        const char *type = fom_member(tree, value->member)->type;
        const char *json = observer_decode(logbook->observer, type, value->bytes);
        json_t *parsed = NULL;
        logbook->totals.undecoded += !json;
        ADD(logbook, contents, INTEGER(logbook->message_count),
            key_of(logbook, tree, value->member), cell_of(json, &parsed),
            blob(value->bytes.data, value->bytes.size));
        json_decref(parsed);
    }
}

static Cell time_of(const Logbook *logbook, const Observation *observation) {
    if (!observation->timed) return nothing;
    if (observer_has_integer_time(logbook->observer)) return (Cell)INTEGER(observation->time);
    return (Cell)REAL((double)observation->time);
}

static void add_message(Logbook *logbook, const char *kind, const Observation *observation,
                        double seconds) {
    const Fom *fom = observer_fom(logbook->observer);
    uint32_t class = observation->interaction_class;
    const ObservedObject *object = observation->object;
    logbook->message_count++;
    ADD(logbook, messages, INTEGER(logbook->message_count), REAL(seconds), TEXT(kind),
        object ? (Cell)INTEGER(object->number) : nothing,
        class ? key_of(logbook, &fom->interactions, class) : nothing, optional(observation->sender),
        time_of(logbook, observation),
        INTEGER(observation->timed && observation->sent_order == ORR_HLA_TIMESTAMP_ORDER),
        blob_if_any(observation->tag), blob_if_any(observation->retraction));
    add_contents(logbook, class ? &fom->interactions : &fom->objects, observation);
}

static void add_object(Logbook *logbook, const Observation *observation, double seconds) {
    const ObservedObject *object = observation->object;
    RUN(logbook, ADD_INSTANCE, INTEGER(object->number), TEXT(object->name),
        key_of(logbook, &observer_fom(logbook->observer)->objects, object->object_class),
        optional(object->federate), REAL(seconds));
    if (object->number <= logbook->totals.objects) return;
    logbook->totals.objects = object->number;
    add_message(logbook, "discovery",
                &(Observation){.object = observation->object, .sender = object->federate}, seconds);
}

void logbook_add(Logbook *logbook, const Observation *observation, double seconds) {
    const OrrHlaMember *member = observation->member;
    const ObservedObject *object = observation->object;
    if (object &&
        (observation->kind == OBSERVED_DISCOVERY || object->number > logbook->totals.objects))
        add_object(logbook, observation, seconds);
    switch (observation->kind) {
    case OBSERVED_FOM:
        add_fom(logbook);
        break;
    case OBSERVED_JOIN:
        RUN(logbook, ADD_FEDERATE, TEXT(member->name), TEXT(member->type), TEXT(member->host),
            REAL(seconds));
        break;
    case OBSERVED_RESIGNATION:
        RUN(logbook, SET_RESIGNED, REAL(seconds), TEXT(member->name));
        break;
    case OBSERVED_POINT:
        RUN(logbook, ADD_POINT, REAL(seconds), TEXT(observation->label),
            blob_if_any(observation->tag));
        break;
    case OBSERVED_UPDATE:
        logbook->totals.updates++;
        add_message(logbook, "update", observation, seconds);
        break;
    case OBSERVED_REMOVAL:
        logbook->totals.removals++;
        if (object) RUN(logbook, SET_REMOVED, REAL(seconds), INTEGER(object->number));
        add_message(logbook, "removal", observation, seconds);
        break;
    case OBSERVED_INTERACTION:
        logbook->totals.interactions++;
        add_message(logbook, "interaction", observation, seconds);
        break;
    case OBSERVED_RETRACTION:
        add_message(logbook, "retraction",
                    &(Observation){.sender = "", .retraction = observation->retraction}, seconds);
        break;
    default:
        break;
    }
}

bool logbook_commit(Logbook *logbook, OrrRecorderTotals *totals, OrrError *error) {
    sql_batch_flush(&logbook->sql, &logbook->messages);
    sql_batch_flush(&logbook->sql, &logbook->contents);
    sql_execute(&logbook->sql, "COMMIT; BEGIN");
    if (logbook->sql.failure)
        return orr_error_set(error, ORR_ERROR_SYSTEM, (OrrPlace){logbook->path},
                             "cannot write it: %s%s", logbook->sql.reason,
                             logbook->is_kept ? "; it has what was recorded until just before"
                                              : "");
    logbook->is_kept = true;
    *totals = logbook->totals;
    return true;
}

void logbook_end(Logbook *logbook, const char *ending, double seconds) {
    RUN(logbook, SET_ENDING, TEXT(ending), REAL(seconds));
}

void logbook_close(Logbook *logbook) {
    sql_batch_free(&logbook->messages);
    sql_batch_free(&logbook->contents);
    sql_end_log(&logbook->sql);
    sql_close(&logbook->sql);
    if (!logbook->is_kept) unlink(logbook->path);
    free(logbook);
}
