/* What a source of the feed uses: a run, a result, a federation or an exercise. It keeps tables of
 * rows, and answers requests. One thread at a time makes these calls, and none of them waits for a
 * client. Where memory gives out, rows are lost.
 *
 *     OrrLive *live = live_start(options, "exercise", name, error);
 *     LiveTable *pdus = live_table(live, &(LiveTableSpec){"pdus", LIVE_NAMES("time", "pdu")});
 *     while (live_goes_on(live)) {
 *         ... wait up to 50 ms for input ...
 *         live_put(live, pdus, (LiveCell[]){LIVE_NUMBER(now), LIVE_JSON(line)});
 *         live_commit(live, now);
 *         for (LiveRequest *request; (request = live_take_request(live, 0));) ...
 *     }
 *     orr_live_destroy(live);
 */
#ifndef LIVE_SOURCE_H
#define LIVE_SOURCE_H

#include <orrery/live.h>

#include <jansson.h>

/* Listens, and calls `on_ready`. `kind` and `name` go into each client's greeting. */
OrrLive *live_start(const OrrLiveOptions *options, const char *kind, const char *name,
                    OrrError *error);

/* What OrrLiveOptions.goes_on says. */
bool live_goes_on(const OrrLive *live);

/* For a source that has nothing more to tell: refuses requests for as long as it goes on. */
void live_linger(OrrLive *live);

/* From now on tables keep every row, whatever their keys: what is published is a recording, through
 * which a client moves by itself. Call it before the first table is made. */
void live_keep_all(OrrLive *live);

/* Tables */

typedef struct LiveTable LiveTable;

#define LIVE_NAMES(...) ((const char *const[]){__VA_ARGS__, NULL})

enum { LIVE_MAX_COLUMNS = ORR_MAX_COLUMNS + 2 };

typedef struct LiveTableSpec {
    const char *name;
    const char *const *columns; /* clients can choose rows by a text column named "component" */
    const char *const *key;     /* some of the columns; NULL if all rows have one key */
    size_t keep;                /* the latest so many rows of each key; 0 is 1 */
    size_t most;                /* of all rows, beyond which the oldest go; 0 is 500,000 */
} LiveTableSpec;

/* The table of that name, which the first call makes and announces. NULL if there is no memory or
 * there are 256 already; the calls below accept that. */
LiveTable *live_table(OrrLive *live, const LiveTableSpec *spec);

/* The same for a table that is always filled anew, with one row for each key; this empties it. Its
 * rows cost little more than their text, and all are kept. None can be removed or chosen alone. */
LiveTable *live_list(OrrLive *live, const char *name, const char *const *columns,
                     const char *const *key);

typedef struct LiveCell {
    enum { LIVE_IS_TEXT, LIVE_IS_NUMBER, LIVE_IS_INTEGER, LIVE_IS_JSON } kind;
    union {
        const char *text; /* any bytes; NULL is "". JSON must be valid, and NULL is null. */
        double number;    /* null unless it is finite */
        int64_t integer;
    };
} LiveCell;

#define LIVE_TEXT(value) ((LiveCell){LIVE_IS_TEXT, .text = (value)})
#define LIVE_NUMBER(value) ((LiveCell){LIVE_IS_NUMBER, .number = (value)})
#define LIVE_INTEGER(value) ((LiveCell){LIVE_IS_INTEGER, .integer = (int64_t)(value)})
#define LIVE_JSON(value) ((LiveCell){LIVE_IS_JSON, .text = (value)})
#define LIVE_BOOLEAN(value) LIVE_JSON((value) ? "true" : "false")

/* One cell for each column. All is copied. */
void live_put(OrrLive *live, LiveTable *table, const LiveCell *cells);

/* All rows of a key: one cell for each of the key's columns. */
void live_remove(OrrLive *live, LiveTable *table, const LiveCell *key);
void live_clear(OrrLive *live, LiveTable *table);

/* Clients get the changes since the last commit together, and then this time, in seconds. Commit a
 * few dozen times a second, not for each row. */
void live_commit(OrrLive *live, double time);

/* Whether any client subscribes to the table of that name; with NULL, to anything. */
bool live_is_wanted(OrrLive *live, const char *name);

/* Rows as a model adds them (rows.c, which has each table's key). `row` is the table's struct, and
 * its times are in nanoseconds. `component` is a full name, whose first part names the entity. */
void live_put_row(OrrLive *live, const OrrTable *table, double time, const char *component,
                  const void *row);

/* Requests */

/* All but `subscribe`. The source answers each one exactly once, which also frees it. */
typedef struct LiveRequest {
    const char *type;
    const json_t *message;
    uint64_t client;
} LiveRequest;

/* Waits up to that many seconds; NULL if there is none. */
LiveRequest *live_take_request(OrrLive *live, double seconds);

/* Takes over `members`, an object or NULL, which go into the reply. */
void live_reply(OrrLive *live, LiveRequest *request, json_t *members);
void live_refuse(OrrLive *live, LiveRequest *request, const OrrError *error);

/* For a type that is not among the source's, which NULL ends. */
void live_refuse_type(OrrLive *live, LiveRequest *request, const char *const *types);

bool live_is_connected(OrrLive *live, uint64_t client);

#endif
