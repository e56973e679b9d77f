#include "study/journal.h"

#include <string.h>

Record *journal_add(Journal *journal, RecordKind kind, uint64_t job, size_t body_size) {
    size_t size = (sizeof(Record) + body_size + 7) & ~(size_t)7;
    if (!ARRAY_RESERVE(journal, size)) return NULL;
    Record *record = memset(journal->items + journal->count, 0, size);
    journal->count += size;
    record->kind = kind;
    record->size = size;
    record->job = job;
    return record;
}

bool journal_append(Journal *journal, const void *records, size_t size) {
    return ARRAY_APPEND(journal, records, size);
}
