/* The input log: one JSON object a line. docs/steering.md describes it. */
#ifndef LINK_PILOT_LOG_H
#define LINK_PILOT_LOG_H

#include <orrery/scenario.h>

#include <jansson.h>
#include <stdio.h>

#define LOG_FORMAT "orrery-inputs"

/* After its head come, for each federate, a line {"federate": NAME} and that federate's log. */
#define FEDERATION_LOG_FORMAT "orrery-federation"

enum { LOG_VERSION = 1 };

typedef enum EntryKind {
    ENTRY_NONE,
    ENTRY_COMMAND,
    ENTRY_EVENT,

    /* How a run ended, or that it was saved. */
    ENTRY_FINISHED,
    ENTRY_STOPPED,
    ENTRY_INTERRUPTED,
    ENTRY_SAVED,
    ENTRY_KIND_COUNT,
} EntryKind;

extern const char *const entry_names[ENTRY_KIND_COUNT];

typedef struct LogEntry {
    EntryKind kind;
    uint64_t run;
    OrrTime after; /* the committed time when it was made */
    OrrTime time;
    const char *name;    /* of the command, or the component */
    const char *detail;  /* the command's fields or NULL; the event's name */
    const void *payload; /* of an event */
    size_t size;
    uint64_t digest;
} LogEntry;

/* Writing (log.c) */

typedef struct Log {
    FILE *file; /* from the first entry on */
    const OrrScenarioOptions *overrides;
    bool every_run;
    bool has_input;
} Log;

bool log_add(Log *log, const LogEntry *entry, OrrError *error);

/* Writes all of it, and then `last` unless that is NULL. */
bool log_copy(Log *log, FILE *to, const LogEntry *last, OrrError *error);

/* Reading (script.c) */

/* A log that is being read. Copies that have not been read from share the bytes. */
typedef struct Script {
    const char *bytes;
    size_t size;
    size_t end; /* of the part that is read */
    char *path;
    json_t *head;
    json_t *part; /* in a federation's log, the line that names the federate */
    const char **settings;
    OrrScenarioOptions overrides;
    bool every_run;
    bool is_save;

    size_t offset;
    int line;
    json_t *entry; /* the last one read, which its texts and payload belong to */
    unsigned char *payload;
} Script;

/* `path` may be a results folder. Of a federation's log it reads that federate's part, or with ""
 * the first. */
bool script_open(Script *script, const char *path, const char *federate, OrrError *error);
bool script_from_log(Script *script, Log *log, OrrError *error);

/* From a copy of such a script's bytes. */
bool script_from_bytes(Script *script, const char *bytes, size_t size, OrrError *error);

/* ENTRY_NONE after the last one. */
bool script_read(Script *script, LogEntry *entry, OrrError *error);

/* Frees what reading has left; all that a copy needs. */
void script_put_down(Script *script);
void script_close(Script *script);

#endif
