/* PDUs as an SQLite database. docs/dis.md describes its tables. */
#include "base/fail.h"
#include "base/phrase.h"
#include "dis/tools/scribe.h"
#include "dis/tools/sink.h"

#include <limits.h>
#include <sqlite3.h>
#include <stdlib.h>

enum { APPLICATION_ID = 0x4f444953 /* "ODIS" */ };

static const char schema[] =
    "CREATE TABLE pdus (id INTEGER PRIMARY KEY, time REAL, source TEXT, exercise INTEGER,"
    " type INTEGER, name TEXT, timestamp INTEGER, entity TEXT, json TEXT, bytes BLOB);"
    "CREATE TABLE entity_states (pdu INTEGER PRIMARY KEY REFERENCES pdus, time REAL, entity TEXT,"
    " force TEXT, entity_type TEXT, type_name TEXT, marking TEXT, latitude REAL, longitude REAL,"
    " height REAL, speed REAL, heading REAL);"
    "CREATE VIEW shots AS SELECT id AS pdu, time, name, entity,"
    " printf('%d:%d:%d', json_extract(json, '$.target.site'),"
    " json_extract(json, '$.target.application'), json_extract(json, '$.target.entity')) AS target,"
    " json_extract(json, '$.event.event') AS event,"
    " json_extract(json, '$.munition_type.name') AS munition,"
    " json_extract(json, '$.result_name') AS result FROM pdus WHERE type IN (2, 3);";

typedef struct Database {
    sqlite3 *connection;
    sqlite3_stmt *add_pdu;
    sqlite3_stmt *add_state;
    uint8_t bytes[ORR_DIS_LARGEST];
} Database;

static bool fail(const DisSink *sink, OrrError *error) {
    const Database *database = sink->state;
    return orr_error_set(error, ORR_ERROR_SYSTEM, (OrrPlace){sink->job->path},
                         "cannot write the database: %s", sqlite3_errmsg(database->connection));
}

static bool execute(const DisSink *sink, const char *statements, OrrError *error) {
    const Database *database = sink->state;
    return sqlite3_exec(database->connection, statements, NULL, NULL, NULL) == SQLITE_OK ||
           fail(sink, error);
}

static bool prepare(const DisSink *sink, const char *text, sqlite3_stmt **statement,
                    OrrError *error) {
    const Database *database = sink->state;
    return sqlite3_prepare_v2(database->connection, text, -1, statement, NULL) == SQLITE_OK ||
           fail(sink, error);
}

/* With a write-ahead log, others can query a recording while it grows. */
static bool begin(DisSink *sink, OrrError *error) {
    char path[PATH_MAX]; /* absolute, so that SQLite never takes it for a URI */
    if (!sink->created || !realpath(sink->created, path)) {
        return FAIL_INPUT(error, (OrrPlace){0}, "a database needs a file; name one with --out");
    }
    Database *database = calloc(1, sizeof *database);
    sink->state = database;
    if (!database) return fail_memory(error);
    if (sqlite3_open_v2(path, &database->connection, SQLITE_OPEN_READWRITE, NULL) != SQLITE_OK) {
        return fail(sink, error);
    }
    Phrase marks = phrase_format("PRAGMA application_id = %d; PRAGMA user_version = %d",
                                 APPLICATION_ID, DIS_FORMAT);
    return execute(sink, "PRAGMA synchronous = NORMAL", error) &&
           (sink->job->capture || execute(sink, "PRAGMA journal_mode = WAL", error)) &&
           execute(sink, "BEGIN", error) && execute(sink, marks.text, error) &&
           execute(sink, schema, error) &&
           prepare(sink, "INSERT INTO pdus VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
                   &database->add_pdu, error) &&
           prepare(sink,
                   "INSERT INTO entity_states VALUES (last_insert_rowid(), ?, ?, ?, ?, ?, ?, ?, ?,"
                   " ?, ?, ?)",
                   &database->add_state, error);
}

static void bind_text(sqlite3_stmt *statement, int column, const char *text) {
    sqlite3_bind_text(statement, column, text, -1, SQLITE_STATIC);
}

static bool insert(const DisSink *sink, sqlite3_stmt *statement, OrrError *error) {
    bool inserted = sqlite3_step(statement) == SQLITE_DONE || fail(sink, error);
    sqlite3_reset(statement);
    return inserted;
}

static bool take_id(void *user, OrrDisId id) {
    *(OrrDisText *)user = orr_dis_id_text(id);
    return true;
}

static bool add_pdu(const DisSink *sink, const OrrDisPdu *pdu, const OrrDisPacket *packet,
                    OrrError *error) {
    Database *database = sink->state;
    sqlite3_stmt *statement = database->add_pdu;
    const char *json = orr_dis_to_json(sink->scribe, pdu, packet, NULL);
    if (!json) return fail_memory(error);
    size_t size = orr_dis_encode(pdu, database->bytes, sizeof database->bytes, error);
    OrrDisText from = orr_dis_endpoint_text(packet->from);
    OrrDisText entity;
    sqlite3_bind_double(statement, 1, packet->time);
    bind_text(statement, 2, isnan(packet->time) ? NULL : from.text);
    sqlite3_bind_int(statement, 3, pdu->exercise);
    sqlite3_bind_int(statement, 4, pdu->type);
    bind_text(statement, 5, orr_dis_type_name(pdu->type));
    sqlite3_bind_int64(statement, 6, pdu->timestamp);
    bind_text(statement, 7, dis_find_id(pdu, take_id, &entity) ? entity.text : NULL);
    bind_text(statement, 8, json);
    sqlite3_bind_blob(statement, 9, database->bytes, (int)size, SQLITE_STATIC);
    return size && insert(sink, statement, error);
}

static bool add_state(const DisSink *sink, const OrrDisEntityState *state, double time,
                      OrrError *error) {
    sqlite3_stmt *statement = ((Database *)sink->state)->add_state;
    OrrDisText texts[] = {orr_dis_id_text(state->entity),
                          orr_dis_entity_type_text(state->entity_type),
                          orr_dis_marking_text(&state->marking)};
    OrrDisText name;
    DisWhereabouts where = dis_whereabouts(orr_dis_reckon(state, 0));
    sqlite3_bind_double(statement, 1, time);
    bind_text(statement, 2, texts[0].text);
    bind_text(statement, 3, orr_dis_force_name(state->force));
    bind_text(statement, 4, texts[1].text);
    bind_text(statement, 5, orr_dis_entity_type_name(sink->job->names, state->entity_type, &name));
    bind_text(statement, 6, texts[2].text);
    sqlite3_bind_double(statement, 7, where.latitude);
    sqlite3_bind_double(statement, 8, where.longitude);
    sqlite3_bind_double(statement, 9, where.height);
    sqlite3_bind_double(statement, 10, where.speed);
    sqlite3_bind_double(statement, 11, where.heading);
    return insert(sink, statement, error);
}

static bool write_packet(DisSink *sink, DisSource *source, OrrError *error) {
    for (size_t i = 0; i < source->pdus.count; i++) {
        const OrrDisPdu *pdu = &source->pdus.items[i];
        if (!add_pdu(sink, pdu, source->packet, error)) return false;
        if (pdu->type != ORR_DIS_ENTITY_STATE) continue;
        if (!add_state(sink, &pdu->entity_state, source->packet->time, error)) return false;
    }
    return true;
}

static bool refresh(DisSink *sink, const DisSource *source, OrrError *error) {
    (void)source;
    return execute(sink, "COMMIT; BEGIN", error);
}

static bool finish(DisSink *sink, const DisSource *source, OrrError *error) {
    if (!execute(sink, "CREATE INDEX tracks ON entity_states (entity, time); COMMIT", error)) {
        return false;
    }
    /* It fails only while somebody is reading, and the file is sound either way. */
    if (source->link) execute(sink, "PRAGMA journal_mode = DELETE", &(OrrError){0});
    return true;
}

static void release(DisSink *sink) {
    Database *database = sink->state;
    if (!database) return;
    sqlite3_finalize(database->add_pdu);
    sqlite3_finalize(database->add_state);
    sqlite3_close(database->connection);
    free(database);
}

const DisWriting dis_database_writing = {begin, write_packet, refresh, finish, release};
