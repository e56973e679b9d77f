/* PDUs as an SQLite database. docs/dis.md describes its tables. */
#include "base/fail.h"
#include "base/sql_batch.h"
#include "dis/tools/scribe.h"
#include "dis/tools/sink.h"

#include <stdlib.h>

enum { APPLICATION = 0x4f444953 }; /* "ODIS", in the file's header */

static const char schema[] =
    "PRAGMA synchronous = NORMAL; BEGIN;"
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
    Sql sql;
    SqlBatch pdus;
    SqlBatch states;
    int64_t pdu_count;
    uint8_t bytes[ORR_DIS_LARGEST];
} Database;

static bool is_sound(const DisSink *sink, OrrError *error) {
    const Sql *sql = &((Database *)sink->state)->sql;
    return !sql->failure || orr_error_set(error, ORR_ERROR_SYSTEM, (OrrPlace){sink->job->path},
                                          "cannot write the database: %s", sql->reason);
}

static bool begin(DisSink *sink, OrrError *error) {
    if (!sink->created) {
        return FAIL_INPUT(error, (OrrPlace){0}, "a database needs a file; name one with --out");
    }
    Database *database = calloc(1, sizeof *database);
    sink->state = database;
    if (!database) return fail_memory(error);
    database->pdus.table = "pdus";
    database->states.table = "entity_states";
    sql_create(&database->sql, sink->created, (SqlFormat){APPLICATION, DIS_FORMAT}, schema);

    /* With a write-ahead log, others can query a recording while it grows. */
    if (!sink->job->capture)
        sql_execute(&database->sql, "COMMIT; PRAGMA journal_mode = WAL; BEGIN");
    return is_sound(sink, error);
}

static bool take_id(void *user, OrrDisId id) {
    *(OrrDisText *)user = orr_dis_id_text(id);
    return true;
}

static bool add_pdu(const DisSink *sink, const OrrDisPdu *pdu, const OrrDisPacket *packet,
                    OrrError *error) {
    Database *database = sink->state;
    const char *json = orr_dis_to_json(sink->scribe, pdu, packet, NULL);
    if (!json) return fail_memory(error);
    size_t size = orr_dis_encode(pdu, database->bytes, sizeof database->bytes, error);
    if (!size) return false;
    OrrDisText from = orr_dis_endpoint_text(packet->from);
    OrrDisText entity;
    bool has_entity = dis_find_id(pdu, take_id, &entity);
    database->pdu_count++;
    sql_batch_add(&database->sql, &database->pdus,
                  CELLS(INTEGER(database->pdu_count), REAL(packet->time),
                        TEXT(isnan(packet->time) ? NULL : from.text), INTEGER(pdu->exercise),
                        INTEGER(pdu->type), TEXT(orr_dis_type_name(pdu->type)),
                        INTEGER(pdu->timestamp), TEXT(has_entity ? entity.text : NULL), TEXT(json),
                        blob(database->bytes, size)));
    return true;
}

static void add_state(const DisSink *sink, const OrrDisEntityState *state, double time) {
    Database *database = sink->state;
    OrrDisText texts[] = {orr_dis_id_text(state->entity),
                          orr_dis_entity_type_text(state->entity_type),
                          orr_dis_marking_text(&state->marking)};
    OrrDisText name;
    const char *type_name = orr_dis_entity_type_name(sink->job->names, state->entity_type, &name);
    DisWhereabouts where = dis_whereabouts(orr_dis_reckon(state, 0));
    sql_batch_add(&database->sql, &database->states,
                  CELLS(INTEGER(database->pdu_count), REAL(time), TEXT(texts[0].text),
                        TEXT(orr_dis_force_name(state->force)), TEXT(texts[1].text),
                        TEXT(type_name), TEXT(texts[2].text), REAL(where.latitude),
                        REAL(where.longitude), REAL(where.height), REAL(where.speed),
                        REAL(where.heading)));
}

static bool write_packet(DisSink *sink, DisSource *source, OrrError *error) {
    for (size_t i = 0; i < source->pdus.count; i++) {
        const OrrDisPdu *pdu = &source->pdus.items[i];
        if (!add_pdu(sink, pdu, source->packet, error)) return false;
        if (pdu->type == ORR_DIS_ENTITY_STATE)
            add_state(sink, &pdu->entity_state, source->packet->time);
    }
    return is_sound(sink, error);
}

static bool write_out(const DisSink *sink, const char *ending, OrrError *error) {
    Database *database = sink->state;
    sql_batch_flush(&database->sql, &database->pdus);
    sql_batch_flush(&database->sql, &database->states);
    sql_execute(&database->sql, ending);
    return is_sound(sink, error);
}

static bool refresh(DisSink *sink, const DisSource *source, OrrError *error) {
    (void)source;
    return write_out(sink, "COMMIT; BEGIN", error);
}

static bool finish(DisSink *sink, const DisSource *source, OrrError *error) {
    (void)source;
    return write_out(sink, "CREATE INDEX tracks ON entity_states (entity, time); COMMIT", error);
}

static void release(DisSink *sink) {
    Database *database = sink->state;
    if (!database) return;
    sql_batch_free(&database->pdus);
    sql_batch_free(&database->states);
    sql_end_log(&database->sql);
    sql_close(&database->sql);
    free(database);
}

const DisWriting dis_database_writing = {begin, write_packet, refresh, finish, release};
