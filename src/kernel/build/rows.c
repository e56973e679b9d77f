/* A list or map of records from a CSV file: matching columns to fields, and reading them one by
 * one. */
#include "kernel/build/cells.h"

#include "base/fail.h"
#include "base/hash.h"
#include "base/letters.h"
#include "base/values.h"

#include <inttypes.h>
#include <stdlib.h>

typedef struct Import {
    const Reading *list;
    const OrrField *fields;
    size_t field_count;
    const OrrValue *file;
    const OrrValue *renames; /* these four may be NULL */
    const OrrValue *ignored;
    const OrrValue *dates;
    const OrrValue *decimal;
    Table *table;
    Sheet *sheet;
    unsigned char *items;
    TableColumn names; /* of a map's entries */
    uint64_t *streams; /* of each row, once a column needs them */
} Import;

/* The column that names the entries of a map. */
#define NAME_COLUMN "name"

#define NOT_UTF8 "the file is not in UTF-8, so this cell cannot be read; save it as \"CSV UTF-8\""

static bool is_map(const Import *import) { return import->list->field->kind == ORR_FIELD_MAP; }

static bool read_option(const Reading *list, const OrrValue *map, const char *key,
                        OrrValueKind kind, const OrrValue **value) {
    *value = value_find(map, key);
    if (!*value) return true;
    *value = parameters_expand(list->parameters, *value, list->error);
    return *value &&
           value_expect(*value, kind, kind == ORR_VALUE_MAP ? "{FIELD: COLUMN, ...}" : "plain text",
                        list->error);
}

static bool read_options(Import *import) {
    static const char *const keys[] = {"file", "columns", "dates", "decimal", "ignore", NULL};
    const Reading *list = import->list;
    const OrrValue *map = list->value;
    if (!value_check_keys(map, keys, sizeof *keys, list->error) ||
        !read_option(list, map, "file", ORR_VALUE_TEXT, &import->file) ||
        !read_option(list, map, "columns", ORR_VALUE_MAP, &import->renames) ||
        !read_option(list, map, "dates", ORR_VALUE_TEXT, &import->dates) ||
        !read_option(list, map, "decimal", ORR_VALUE_TEXT, &import->decimal))
        return false;
    import->ignored = value_find(map, "ignore");
    const OrrValue *dates = import->dates;
    if (dates && strcmp(dates->text, "day-first") != 0 && strcmp(dates->text, "month-first") != 0)
        return FAIL_INPUT(list->error, dates->place,
                          "unknown order of dates %s; use day-first or month-first",
                          phrase_quote(dates->text).text);
    return true;
}

/* The name of each field's column, then that of a map's names, and then NULL. */
static const char **name_columns(const Import *import) {
    const Reading *list = import->list;
    const char **names =
        region_allocate(&list->setup->builder->scratch, (import->field_count + 2) * sizeof *names);
    if (!names) return fail_memory(list->error), NULL;
    for (size_t i = 0; i < import->field_count; i++) names[i] = import->fields[i].name;
    if (is_map(import)) names[import->field_count] = NAME_COLUMN;
    if (import->renames && !value_check_keys(import->renames, names, sizeof *names, list->error))
        return NULL;
    for (const char **name = names; *name; name++) {
        const OrrValue *rename;
        if (!read_option(list, import->renames, *name, ORR_VALUE_TEXT, &rename)) return NULL;
        if (rename) *name = rename->text;
    }
    return names;
}

/* The first date that can be read in only one way decides for the others. */
static DateOrder find_date_order(const Import *import, const TableColumn *column) {
    if (import->dates) return *import->dates->text == 'd' ? DATE_DAY_FIRST : DATE_MONTH_FIRST;
    DateOrder order = DATE_ORDER_UNKNOWN;
    for (size_t i = 0; !order && i < import->table->rows.count; i++)
        order = date_shown_order(table_cell(&import->table->rows.items[i], column));
    return order;
}

static bool require_column(const Import *import, const char *field, const char *name,
                           TableColumn *column) {
    OrrError *error = import->list->error;
    if (table_find_column(import->table, name, column, error)) return true;
    if (table_has_column(import->table, name) || value_find(import->renames, field)) return false;
    return FAIL_INPUT(error, ((OrrPlace){error->file, error->line, error->column}),
                      "%s (to take it from a column of another name, give `columns: {%s: NAME}`)",
                      error->message, field);
}

static bool match_column(const Import *import, const char *const *names, size_t index) {
    const OrrField *field = &import->fields[index];
    SheetColumn *column = &import->sheet->columns[index];
    column->field = field;
    column->present = table_has_column(import->table, names[index]);
    if (!column->present && !field->required && !value_find(import->renames, field->name))
        return true;
    return require_column(import, field->name, names[index], &column->column);
}

static bool open_sheet(Import *import) {
    const Reading *list = import->list;
    OrrBuilder *builder = list->setup->builder;
    const char **names = read_options(import) ? name_columns(import) : NULL;
    import->table = names ? law_open_table(&builder->laws, import->file, names) : NULL;
    if (!import->table) return false;
    import->sheet = region_allocate(&builder->scratch, sizeof(Sheet));
    SheetColumn *columns =
        region_allocate(&builder->scratch, (import->field_count + 1) * sizeof *columns);
    if (!import->sheet || !columns) return fail_memory(list->error);
    *import->sheet = (Sheet){import->table, list->field->item->size, columns};
    for (size_t i = 0; i < import->field_count; i++)
        if (!match_column(import, names, i)) return false;
    return (!is_map(import) ||
            require_column(import, NAME_COLUMN, names[import->field_count], &import->names)) &&
           doubt_columns(list, import->sheet, names, import->ignored);
}

static int compare_rows(const void *first, const void *second, void *names) {
    return strcmp(table_cell(first, names), table_cell(second, names));
}

static bool check_entry(const Import *import, Map *seen, const TableRow *row) {
    OrrError *error = import->list->error;
    const char *name = table_cell(row, &import->names);
    OrrPlace place = table_place(import->table, row, &import->names);
    if (!*name) return FAIL_INPUT(error, place, "the row has no name; give it one");
    if (!is_utf8(name)) return FAIL_INPUT(error, place, NOT_UTF8);
    bool added;
    if (!map_insert(seen, name, &added)) return fail_memory(error);
    return added || FAIL_INPUT(error, place, "two rows are named %s; rename or delete one",
                               phrase_quote(name).text);
}

/* A map's entries are sorted by name, so they are read from a sorted copy of the table. */
static bool name_entries(Import *import) {
    const Reading *map = import->list;
    Region *scratch = &map->setup->builder->scratch;
    size_t count = import->table->rows.count;
    Map seen = {0};
    bool valid = true;
    for (size_t i = 0; valid && i < count; i++)
        valid = check_entry(import, &seen, &import->table->rows.items[i]);
    map_free(&seen);
    if (!valid) return blame_field(map->setup, map->path);
    Table *table = region_copy(scratch, import->table, sizeof *table);
    TableRow *rows = region_copy(scratch, import->table->rows.items, count * sizeof *rows);
    const char **keys = orr_keep(map->setup, count * sizeof *keys);
    import->streams = region_allocate(scratch, count * sizeof(uint64_t));
    if (!table || !rows || !keys || !import->streams) return fail_memory(map->error);
    if (!map->field->in_order) qsort_r(rows, count, sizeof *rows, compare_rows, &import->names);
    table->rows.items = rows;
    import->sheet->table = import->table = table;
    for (size_t i = 0; i < count; i++) {
        keys[i] = table_cell(&rows[i], &import->names);
        import->streams[i] = hash_pair(map->stream, hash_text(keys[i]));
    }
    memcpy(map->target + offsetof(Collection, keys), &keys, sizeof keys);
    return true;
}

/* The column of the list's key field; one that is not present if it has none. */
static const SheetColumn *key_column(const Import *import) {
    const char *name = import->list->field->key;
    const SheetColumn *key = import->sheet->columns;
    while (key->field && (!name || strcmp(key->field->name, name) != 0)) key++;
    return key;
}

static bool name_rows(Import *import) {
    const Reading *list = import->list;
    const Table *table = import->table;
    const SheetColumn *key = key_column(import);
    import->streams =
        region_allocate(&list->setup->builder->scratch, table->rows.count * sizeof(uint64_t));
    bool valid = import->streams || fail_memory(list->error);
    Map seen = {0};
    for (size_t i = 0; valid && i < table->rows.count; i++)
        valid = name_item(list, &seen,
                          key->present ? table_cell(&table->rows.items[i], &key->column) : NULL, i,
                          &import->streams[i]);
    map_free(&seen);
    return valid;
}

/* Whether the values depend on nothing but the file and the clock, and hold no stream. */
static bool is_plain(const OrrField *field) {
    OrrFieldKind kind = field->kind;
    return kind != ORR_FIELD_DISTRIBUTION && kind != ORR_FIELD_LINK && kind != ORR_FIELD_ROUTE &&
           kind != ORR_FIELD_RECORD && kind != ORR_FIELD_LIST && kind != ORR_FIELD_MAP;
}

static bool read_blank(Reading reading, const SheetColumn *column) {
    OrrPlace place = reading.value->place;
    reading.value = NULL;
    if (!column->field->required) return read_field(reading, place);
    orr_error_set(reading.error, ORR_ERROR_INPUT, place, "the cell is empty; fill it in%s%s%s",
                  column->field->help ? " (" : "", column->field->help ? column->field->help : "",
                  column->field->help ? ")" : "");
    return blame_field(reading.setup, reading.path);
}

static bool refuse_encoding(const Reading *reading) {
    orr_error_set(reading->error, ORR_ERROR_INPUT, reading->value->place, NOT_UTF8);
    return blame_field(reading->setup, reading->path);
}

/* Reads a column into values that lie `stride` bytes apart. */
static bool read_cells(Import *import, SheetColumn *column, unsigned char *values, size_t stride) {
    const Table *table = import->table;
    const OrrField *field = column->field;
    Reading reading = reading_of_member(import->list, field);
    if (!reading.path) return fail_memory(reading.error);
    if (!is_plain(field) && !import->streams && !name_rows(import)) return false;
    if (column->present &&
        !table_survey_column(table, import->decimal, &column->column, reading.error))
        return blame_field(reading.setup, import->list->path);
    if (column->present && field->kind == ORR_FIELD_INSTANT)
        column->dates = find_date_order(import, &column->column);
    if (field->hemispheres && !column->column.has_unit) unit_parse("deg", &column->column.scale);
    reading.shared = reading.unlisted = true;
    measure_field(&reading);
    uint64_t name = hash_text(field->name);
    const unsigned char *fallback = NULL; /* a value that was left to its default */
    Map known = {0};
    bool valid = true;
    for (size_t i = 0; valid && i < table->rows.count; i++) {
        const TableRow *row = &table->rows.items[i];
        reading.value = &(OrrValue){.text = column->present ? table_cell(row, &column->column) : "",
                                    .place = table_place(table, row, &column->column)};
        reading.target = values + i * stride;
        if (import->streams) reading.stream = hash_pair(import->streams[i], name);
        if (!is_utf8(reading.value->text)) {
            valid = refuse_encoding(&reading);
        } else if (reading.value->text[0]) {
            valid = read_cell(&reading, column, &known);
        } else if (fallback) {
            memcpy(reading.target, fallback, field_size(field));
        } else {
            valid = read_blank(reading, column);
            if (is_plain(field) || field->kind == ORR_FIELD_LINK) fallback = reading.target;
        }
    }
    map_free(&known);
    return valid;
}

/* The column's values side by side, as this or an earlier model of the study read them. */
static const unsigned char *shelve_column(Import *import, SheetColumn *column) {
    const OrrModel *model = import->list->setup->builder->model;
    Shelf *shelf = import->list->setup->builder->laws.shelf;
    const OrrEpoch *epoch = &model->epoch;
    const char *key = region_format(
        &shelf->region, "%p %zu %p %a %d %" PRId64 " %" PRId64 " %s %s", (void *)import->table,
        column->column.index, (const void *)column->field, model->ticks_per_second, epoch->dated,
        epoch->day, epoch->time_of_day, import->dates ? import->dates->text : "",
        import->decimal ? import->decimal->text : "");
    const MapEntry *known = key ? map_find(&shelf->columns, key) : NULL;
    if (known) return known->pointer;
    size_t size = field_size(column->field);
    unsigned char *values = region_allocate(&shelf->region, import->table->rows.count * size);
    if (key && values && !read_cells(import, column, values, size)) return NULL;
    bool added;
    MapEntry *entry = key && values ? map_insert(&shelf->columns, key, &added) : NULL;
    if (!entry) {
        fail_memory(import->list->error);
        return NULL;
    }
    entry->pointer = values;
    return values;
}

static bool read_column(Import *import, SheetColumn *column) {
    const OrrField *field = column->field;
    size_t stride = import->sheet->item_size;
    unsigned char *first = import->items + field->offset;
    /* A default text, and a default that uses a parameter, belong to one model, as does a map's
     * copy of the table. */
    if (is_map(import) || !column->present || !is_plain(field) || field->kind == ORR_FIELD_TEXT ||
        field->kind == ORR_FIELD_FORMULA || (field->fallback && strchr(field->fallback, '$')))
        return read_cells(import, column, first, stride);
    const unsigned char *values = shelve_column(import, column);
    size_t size = field_size(field);
    for (size_t i = 0; values && i < import->table->rows.count; i++)
        memcpy(first + i * stride, values + i * size, size);
    return values != NULL;
}

static bool import_rows(Import *import) {
    const Reading *list = import->list;
    if (!open_sheet(import)) return blame_field(list->setup, list->path);
    size_t count = import->table->rows.count;
    import->items = allocate_items(list, count);
    if (!import->items || (is_map(import) && !name_entries(import)) ||
        !add_spot(list->setup, (Spot){import->items, count * import->sheet->item_size, list->path,
                                      &import->file->place, import->sheet, true}))
        return false;
    for (size_t i = 0; i < import->field_count; i++)
        if (!read_column(import, &import->sheet->columns[i])) return false;
    return doubt_rows(list, import->sheet, key_column(import));
}

bool read_rows(const Reading *list) {
    Import import = {list, list->field->item->fields};
    while (import.fields[import.field_count].name) import.field_count++;
    Shelf *shelf = list->setup->builder->laws.shelf;
    pthread_mutex_lock(&shelf->lock);
    bool valid = import_rows(&import);
    pthread_mutex_unlock(&shelf->lock);
    return valid;
}

bool locate_in_sheet(const Sheet *sheet, size_t offset, size_t size, OrrPlace *place,
                     const char **name) {
    const TableRow *row = &sheet->table->rows.items[offset / sheet->item_size];
    offset %= sheet->item_size;
    *place = (OrrPlace){sheet->table->path, row->line, 1};
    for (const SheetColumn *column = sheet->columns; column->field; column++) {
        const OrrField *field = column->field;
        if (offset < field->offset || offset + size > field->offset + field_size(field)) continue;
        *name = field->name;
        if (column->present) *place = table_place(sheet->table, row, &column->column);
        return column->present && table_cell(row, &column->column)[0];
    }
    return size == sheet->item_size;
}
