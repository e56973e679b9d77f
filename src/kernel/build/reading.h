/* Reading one value into its place, as a field describes it. */
#ifndef KERNEL_BUILD_READING_H
#define KERNEL_BUILD_READING_H

#include "base/date.h"
#include "kernel/build/builder.h"

typedef struct Reading {
    OrrSetup *setup;
    const OrrField *field;
    const char *path;      /* "failures[0].after"; NULL for the component as a whole */
    const char *name;      /* of the innermost field that has one */
    const OrrValue *value; /* NULL if it was left out */
    unsigned char *target;
    bool shared;     /* it lies in a list or map, rather than in the entity */
    uint64_t stream; /* names what is shared, by keys where there are any */
    bool unlisted;   /* from a CSV cell or a default, which get no paths and spots of their own */

    /* Set by measure_field. */
    Dimension dimension;
    Wide min;
    Wide max;

    const Parameters *parameters;
    OrrError *error;
} Reading;

/* fields.c. `place` is that of the nearest thing that was written. */
bool read_field(Reading reading, OrrPlace place);
Reading reading_of_member(const Reading *record, const OrrField *field);

/* Whether a value, written where `field` is expected, is meant for what `field` holds. */
bool is_bare(const OrrField *field, const OrrValue *value);

/* scalars.c: all but records, lists and maps. These leave it to the caller to blame the field. */
void measure_field(Reading *reading);
bool read_scalar(const Reading *reading);
bool store_quantity(const Reading *reading, Wide quantity);
bool store_law(const Reading *reading, const OrrLaw *law);
bool store_date(const Reading *reading, const Date *date);
void aim_law_reader(const Reading *reading);

/* collections.c */
typedef ORR_MAP_OF(unsigned char) Collection; /* a list ends before `keys` */

bool read_list(const Reading *list);
bool read_map(const Reading *map);
unsigned char *allocate_items(const Reading *collection, size_t count);

/* Names the streams of a list's item; `key` is NULL if it has none. `seen` counts equal keys. */
bool name_item(const Reading *list, Map *seen, const char *key, size_t index, uint64_t *stream);

/* rows.c: {file: NAME.csv} for a list of records. */
bool read_rows(const Reading *list);

/* Where a value that lies `offset` bytes into a sheet's items came from; false for an empty cell.
 */
bool locate_in_sheet(const Sheet *sheet, size_t offset, size_t size, OrrPlace *place,
                     const char **name);

#endif
