/* Reading the distributions that list their values: choice, sequence and empirical. */
#include "kernel/random/law.h"

#include "base/fail.h"
#include "base/parameters.h"
#include "base/table.h"
#include "base/values.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static Outcome *allocate_outcomes(const LawReader *reader, size_t count) {
    Outcome *outcomes = region_allocate(reader->region, count * sizeof *outcomes);
    if (!outcomes) fail_memory(reader->error);
    return outcomes;
}

/* Makes the law of outcomes whose shares are their weights. Dropping an outcome is the same as
 * drawing again whenever it comes up. */
static bool make_list(const LawReader *reader, LawKind kind, Outcome *outcomes, size_t count,
                      OrrPlace place, Law *law) {
    OrrLaw head = {.least_ticks = ORR_NEVER, .least = INFINITY, .greatest = -INFINITY};
    Wide weight = 0;
    Wide negative = 0;
    Wide sum = 0;
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        Outcome outcome = outcomes[i];
        if (reader->never_negative && outcome.value < 0) {
            negative += outcome.share;
        } else if (outcome.share > 0) {
            weight += outcome.share;
            sum += (Wide)outcome.share * outcome.value;
            head.least = fmin(head.least, outcome.value);
            head.greatest = fmax(head.greatest, outcome.value);
            if (outcome.ticks < head.least_ticks) head.least_ticks = outcome.ticks;
            outcomes[kept++] = outcome;
        }
    }
    if (weight + negative == 0)
        return FAIL_INPUT(reader->error, place,
                          "there is nothing to draw; give at least one value%s",
                          kind == LAW_CHOICE ? " with a weight above 0" : "");
    if (!law_check_negative_share(reader, wide_to_double(negative / (weight + negative)), place))
        return false;
    head.mean = wide_to_double(sum / weight);
    for (size_t i = 0; kind == LAW_CHOICE && i < kept; i++)
        outcomes[i].share = wide_to_double(outcomes[i].share * (Wide)kept / weight);
    *law = (Law){head, kind, .list = {outcomes, kept}};
    return true;
}

static bool read_outcome(const LawReader *reader, const OrrValue *value, Outcome *outcome) {
    Wide exact;
    return formula_evaluate(value, reader->parameters, reader->dimension, &exact, reader->error) &&
           law_make_outcome(reader, exact, value->place, outcome);
}

bool law_read_sequence(LawReader *reader, const OrrValue *value, Law *law) {
    if (!value_expect(value, ORR_VALUE_LIST, "{sequence: [A, B, ...]}", reader->error))
        return false;
    Outcome *outcomes = allocate_outcomes(reader, value->count);
    if (!outcomes) return false;
    for (size_t i = 0; i < value->count; i++) {
        if (!read_outcome(reader, value->items[i], &outcomes[i])) return false;
        if (reader->never_negative && outcomes[i].value < 0)
            return FAIL_INPUT(reader->error, value->items[i]->place,
                              "the sequence has a negative value; each must be at least 0");
    }
    return make_list(reader, LAW_SEQUENCE, outcomes, value->count, value->place, law);
}

/* Choice */

static int compare_outcomes(const void *first_pointer, const void *second_pointer) {
    const Outcome *first = first_pointer;
    const Outcome *second = second_pointer;
    if (first->value != second->value) return first->value < second->value ? -1 : 1;
    if (first->ticks != second->ticks) return first->ticks < second->ticks ? -1 : 1;
    return (first->share > second->share) - (first->share < second->share);
}

static size_t next_cell(const Outcome *outcomes, size_t count, size_t from, bool large) {
    while (from < count && (outcomes[from].share >= 1) != large) from++;
    return from;
}

/* The shares average 1. Each cell below that is filled up from one above it, which may then fall
 * below 1 itself; if the sweep has passed it by then, it is filled at once. */
static void fill_aliases(Outcome *outcomes, size_t count) {
    for (size_t i = 0; i < count; i++) outcomes[i].alias = i;
    size_t sweep = next_cell(outcomes, count, 0, false);
    size_t small = sweep;
    size_t large = next_cell(outcomes, count, 0, true);
    while (small < count && large < count) {
        outcomes[small].alias = large;
        outcomes[large].share -= 1 - outcomes[small].share;
        bool spent = outcomes[large].share < 1;
        if (spent && large < sweep) {
            small = large;
        } else {
            small = sweep = next_cell(outcomes, count, sweep + 1, false);
        }
        if (spent) large = next_cell(outcomes, count, large + 1, true);
    }
}

static bool read_weighted(const LawReader *reader, const OrrPair *pair, Map *seen,
                          Outcome *outcome) {
    bool added;
    if (!map_insert(seen, pair->key, &added)) return fail_memory(reader->error);
    if (!added)
        return FAIL_INPUT(reader->error, pair->place, "the value %s is repeated; give it once",
                          phrase_quote(pair->key).text);
    Wide weight;
    if (!read_outcome(reader, &(OrrValue){.text = pair->key, .place = pair->place}, outcome) ||
        !formula_evaluate(pair->value, reader->parameters, DIMENSION_PLAIN, &weight, reader->error))
        return false;
    outcome->share = wide_to_double(weight);
    return weight >= 0 || FAIL_INPUT(reader->error, pair->value->place,
                                     "the weight is negative; it must be at least 0");
}

bool law_read_choice(LawReader *reader, const OrrValue *value, Law *law) {
    if (!value_expect(value, ORR_VALUE_MAP, "{choice: {VALUE: WEIGHT, ...}}", reader->error))
        return false;
    for (size_t i = 0; i < value->count; i++)
        if (!value_check_comma(&value->pairs[i], reader->error)) return false;
    Outcome *outcomes = allocate_outcomes(reader, value->count);
    bool valid = outcomes != NULL;
    Map seen = {0};
    for (size_t i = 0; valid && i < value->count; i++)
        valid = read_weighted(reader, &value->pairs[i], &seen, &outcomes[i]);
    map_free(&seen);
    if (!valid) return false;
    /* The draws must not depend on the order of a map's keys. */
    qsort(outcomes, value->count, sizeof *outcomes, compare_outcomes);
    if (!make_list(reader, LAW_CHOICE, outcomes, value->count, value->place, law)) return false;
    fill_aliases(outcomes, law->list.count);
    return true;
}

/* Empirical */

typedef struct Source {
    const char *path;
    const OrrValue *file;
    const OrrValue *column;
    const OrrValue *unit;    /* or NULL */
    const OrrValue *decimal; /* or NULL */
} Source;

static bool read_key(const LawReader *reader, const OrrValue *map, const char *key,
                     const OrrValue **text) {
    *text = value_find(map, key);
    if (!*text) return true;
    *text = parameters_expand(reader->parameters, *text, reader->error);
    return *text && value_expect(*text, ORR_VALUE_TEXT, "plain text", reader->error);
}

static bool read_source(const LawReader *reader, const OrrValue *value, Source *source) {
    static const char *const keys[] = {"file", "column", "unit", "decimal", NULL};
    const char *form = "{empirical: {file: FILE, column: NAME}}";
    if (!value_expect(value, ORR_VALUE_MAP, form, reader->error) ||
        !value_check_keys(value, keys, sizeof *keys, reader->error) ||
        !read_key(reader, value, "file", &source->file) ||
        !read_key(reader, value, "column", &source->column) ||
        !read_key(reader, value, "unit", &source->unit) ||
        !read_key(reader, value, "decimal", &source->decimal))
        return false;
    if (!source->file || !source->column)
        return FAIL_INPUT(reader->error, value->place, "'%s' is missing; write %s",
                          source->file ? "column" : "file", form);
    source->path = value_path(source->file, reader->region);
    return source->path || fail_memory(reader->error);
}

/* `unit` beside the column's name gives the unit of bare numbers, as its header can. */
static bool set_unit(const LawReader *reader, const OrrValue *name, TableColumn *column) {
    Quantity unit;
    if (!name) return true;
    if (!unit_parse(name->text, &unit))
        return FAIL_INPUT(reader->error, name->place, "unknown unit %s; write one such as %s",
                          phrase_quote(name->text).text, dimension_example(reader->dimension).text);
    if (column->has_unit && (wide_settle(column->scale.value) != wide_settle(unit.value) ||
                             !dimension_equal(column->scale.dimension, unit.dimension)))
        return FAIL_INPUT(reader->error, name->place,
                          "the unit is %s here but %s in the file's header; leave one of them out",
                          phrase_quote(name->text).text, phrase_quote(column->unit).text);
    column->scale = unit;
    return true;
}

static bool read_column(const LawReader *reader, const Source *source, Table *table, Law *law) {
    TableColumn column;
    if (!table_find_column(table, source->column->text, &column, reader->error) ||
        !table_survey_column(table, source->decimal, &column, reader->error) ||
        !set_unit(reader, source->unit, &column))
        return false;
    column.takes_unit_key = true;
    Outcome *outcomes = allocate_outcomes(reader, table->rows.count);
    if (!outcomes) return false;
    size_t count = 0;
    for (size_t i = 0; i < table->rows.count; i++) {
        const TableRow *row = &table->rows.items[i];
        OrrValue cell = {.text = table_cell(row, &column),
                         .place = table_place(table, row, &column)};
        Wide sample;
        if (cell.text[0] &&
            (!table_read_amount(&cell, &column, reader->dimension, &sample, reader->error) ||
             !law_make_outcome(reader, sample, cell.place, &outcomes[count++])))
            return false;
    }
    /* The draws must not depend on how the sheet was sorted. */
    qsort(outcomes, count, sizeof *outcomes, compare_outcomes);
    return make_list(reader, LAW_EMPIRICAL, outcomes, count, source->column->place, law);
}

/* The law as this or an earlier model of the study read it. Its outcomes lie on the shelf. */
static bool shelve_column(const LawReader *reader, const Source *source, Table *table, Law *law) {
    Shelf *shelf = reader->shelf;
    const char *key = region_format(reader->region, "law %p %a %d %s\n%s\n%s\n%s", (void *)table,
                                    (double)reader->ticks_per_second, reader->never_negative,
                                    dimension_example(reader->dimension).text, source->column->text,
                                    source->unit ? source->unit->text : "",
                                    source->decimal ? source->decimal->text : "");
    if (!key) return fail_memory(reader->error);
    const MapEntry *known = map_find(&shelf->columns, key);
    if (known) {
        *law = *(const Law *)known->pointer;
        return true;
    }
    LawReader shelver = *reader;
    shelver.region = &shelf->region;
    if (!read_column(&shelver, source, table, law)) return false;
    key = region_copy(&shelf->region, key, strlen(key) + 1);
    Law *kept = region_copy(&shelf->region, law, sizeof *law);
    MapEntry *entry = key && kept ? map_insert(&shelf->columns, key, &(bool){false}) : NULL;
    if (entry) entry->pointer = kept;
    return entry || fail_memory(reader->error);
}

Table *law_open_table(const LawReader *reader, const OrrValue *file, const char *const *columns) {
    if (!reader->files) {
        orr_error_set(reader->error, ORR_ERROR_INPUT, file->place,
                      "a command that is given during a run cannot name a file; give plain values");
        return NULL;
    }
    const char *path = value_path(file, reader->region);
    if (!path) fail_memory(reader->error);
    Table *table =
        path ? shelf_read(reader->shelf, path, columns, file->place, reader->error) : NULL;
    if (!table || files_add(reader->files, (OrrFile){path, table->hash})) return table;
    fail_memory(reader->error);
    return NULL;
}

static bool read_file(LawReader *reader, const OrrValue *value, Law *law) {
    Source source;
    if (!read_source(reader, value, &source)) return false;
    pthread_mutex_lock(&reader->shelf->lock);
    Table *table = law_open_table(reader, source.file, (const char *[]){source.column->text, NULL});
    bool valid = table && shelve_column(reader, &source, table, law);
    pthread_mutex_unlock(&reader->shelf->lock);
    return valid;
}

bool law_read_empirical(LawReader *reader, const OrrValue *value, Law *law) {
    Source source;
    if (!read_source(reader, value, &source)) return false;
    const char *key = region_format(reader->region, "%s\n%s\n%s\n%s", source.path,
                                    source.column->text, source.unit ? source.unit->text : "",
                                    source.decimal ? source.decimal->text : "");
    return key ? law_read_once(reader, key, read_file, value, law) : fail_memory(reader->error);
}
