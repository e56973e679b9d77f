/* An execution's state as a run of varints and bytes. One function both writes and reads each
 * thing, so the two cannot differ. Any change to what is passed needs a new version in snapshot.c.
 */
#ifndef HLA_RTI_ARCHIVE_H
#define HLA_RTI_ARCHIVE_H

#include "hla/rti/parts.h"

/* The model's tables. The classes and members of a Kind are at CLASSES + kind and MEMBERS + kind.
 */
typedef enum Table {
    CLASSES,
    MEMBERS = CLASSES + KIND_COUNT,
    DIMENSIONS = MEMBERS + KIND_COUNT,
    TRANSPORTATIONS,
    UPDATE_RATES,
    TABLE_COUNT
} Table;

/* A name of the model that was saved, and its handle in today's; 0 if it has none. */
typedef struct Translation {
    Span name;
    uint32_t handle;
} Translation;

typedef struct Archive {
    Execution *execution;
    WireBuffer *output; /* NULL while reading */
    Span input;
    ARRAY(Translation) tables[TABLE_COUNT]; /* by saved handle, while reading */
    Span missing; /* a name that the state uses and today's model lacks; then all read is void */
} Archive;

/* Each `pass` writes what it is given, or reads; it returns what was written or read. */

static inline uint64_t pass_number(Archive *archive, uint64_t value) {
    if (archive->output) {
        wire_put_varint(archive->output, 1, value);
        return value;
    }
    WireField field;
    return wire_next(&archive->input, &field) ? field.value : 0;
}

static inline Span pass_bytes(Archive *archive, Span bytes) {
    if (archive->output) {
        wire_put_bytes(archive->output, 2, bytes);
        return bytes;
    }
    WireField field;
    return wire_next(&archive->input, &field) ? field.bytes : (Span){0};
}

/* translation.c */

/* These come first and last. */
void translation_begin(Archive *archive);
void translation_end(Archive *archive);

/* Today's handle for a saved one; 0 if there is none. */
uint32_t translation_find(const Archive *archive, Table table, uint32_t saved);

/* Handle 0 stays 0. One that is missing is noted and read as 1, so that the reading can go on. */
uint32_t pass_handle(Archive *archive, Table table, uint32_t handle);
uint32_t pass_slot(Archive *archive, Kind kind, uint32_t class, size_t slot);

/* Rewrites the handles in the bytes of a waiting message that has just been read. */
void translation_apply(Archive *archive, Waiting *waiting, Kind kind);

/* archive.c */

/* Passes all but the time type. */
void archive_execution(Archive *archive);

#endif
