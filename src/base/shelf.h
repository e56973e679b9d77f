/* The tables that the models of one study have read, and what was worked out from them, so that
 * each file is read once and all variants see the same contents. */
#ifndef BASE_SHELF_H
#define BASE_SHELF_H

#include "base/map.h"
#include "base/table.h"

#include <orrery/model.h>

#include <pthread.h>

typedef ARRAY(OrrFile) Files;

/* Hold `lock` while using any of it, unless only to read a table's rows. */
typedef struct Shelf {
    pthread_mutex_t lock;
    Region region;
    Map tables;
    Map columns;  /* typed values, under keys that tell how they were read */
    Map formulas; /* the code of those that mean the same in every model, by their text */
    Map types;    /* the component types whose tables were found sound, by name */
} Shelf;

/* Adds a file unless it is listed already; false if there is no memory. */
bool files_add(Files *files, OrrFile file);

/* NULL if there is no memory. */
Shelf *shelf_create(void);
void shelf_destroy(Shelf *shelf);

/* As table_read. The table lives as long as the shelf. */
Table *shelf_read(Shelf *shelf, const char *path, const char *const *columns, OrrPlace place,
                  OrrError *error);

#endif
