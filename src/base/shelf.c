#include "base/shelf.h"

#include "base/fail.h"
#include "base/hash.h"

#include <inttypes.h>
#include <stdlib.h>

bool files_add(Files *files, OrrFile file) {
    for (size_t i = 0; i < files->count; i++)
        if (files->items[i].hash == file.hash && strcmp(files->items[i].path, file.path) == 0)
            return true;
    return ARRAY_PUSH(files, file);
}

Shelf *shelf_create(void) {
    Shelf *shelf = calloc(1, sizeof *shelf);
    if (shelf) pthread_mutex_init(&shelf->lock, NULL);
    return shelf;
}

void shelf_destroy(Shelf *shelf) {
    if (!shelf) return;
    for (size_t i = 0; i < shelf->tables.capacity; i++)
        if (shelf->tables.entries[i].key) table_free(shelf->tables.entries[i].pointer);
    map_free(&shelf->tables);
    map_free(&shelf->columns);
    map_free(&shelf->types);
    map_free(&shelf->formulas);
    region_free(&shelf->region);
    pthread_mutex_destroy(&shelf->lock);
    free(shelf);
}

static bool keep_table(Shelf *shelf, const char *key, Table *table, OrrError *error) {
    bool added;
    MapEntry *entry = map_insert(&shelf->tables, key, &added);
    if (!entry) return fail_memory(error);
    entry->pointer = table;
    return true;
}

Table *shelf_read(Shelf *shelf, const char *path, const char *const *columns, OrrPlace place,
                  OrrError *error) {
    /* Which row is the header depends on the columns that are looked for. */
    uint64_t wanted = 0;
    for (const char *const *name = columns; *name; name++)
        wanted = hash_pair(wanted, hash_text(*name));
    const char *key = region_format(&shelf->region, "%" PRIx64 " %s", wanted, path);
    const MapEntry *known = key ? map_find(&shelf->tables, key) : NULL;
    if (known) return known->pointer;
    Table *table = key ? region_allocate(&shelf->region, sizeof *table) : NULL;
    if (!table) {
        fail_memory(error);
        return NULL;
    }
    if (table_read(table, strchr(key, ' ') + 1, columns, place, error) &&
        keep_table(shelf, key, table, error))
        return table;
    table_free(table);
    return NULL;
}
