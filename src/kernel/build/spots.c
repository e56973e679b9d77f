/* Errors and warnings that point at a value by its address. */
#include "kernel/build/reading.h"

#include "base/fail.h"
#include "base/format.h"
#include "base/hash.h"
#include "base/phrase.h"
#include "base/suggest.h"
#include "kernel/build/paths.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

/* Where a value was written, or else the nearest thing around it that was. */
typedef struct Origin {
    OrrSetup owner;
    const char *path;   /* or NULL */
    const char *column; /* in a CSV file, or NULL */
    OrrPlace place;
    bool given;
} Origin;

bool add_spot(const OrrSetup *setup, Spot spot) {
    OrrBuilder *builder = setup->builder;
    spot.component = setup->component;
    spot.order = builder->spots.count;
    builder->spots_sorted = false;
    return ARRAY_PUSH(&builder->spots, spot) || fail_memory(&builder->error);
}

/* What holds a value was noted before it, so it comes first. */
static int compare_spots(const void *first_pointer, const void *second_pointer) {
    const Spot *first = first_pointer;
    const Spot *second = second_pointer;
    if (first->address != second->address)
        return (uintptr_t)first->address < (uintptr_t)second->address ? -1 : 1;
    return first->order < second->order ? -1 : 1;
}

/* The innermost that holds the value; NULL if there is none. */
static const Spot *find_spot(OrrBuilder *builder, OrrSpot wanted) {
    Spot *spots = builder->spots.items;
    if (!builder->spots_sorted) qsort(spots, builder->spots.count, sizeof *spots, compare_spots);
    builder->spots_sorted = true;
    uintptr_t address = (uintptr_t)wanted.address;
    size_t low = 0;
    for (size_t high = builder->spots.count; low < high;) {
        size_t middle = (low + high) / 2;
        bool before = (uintptr_t)spots[middle].address <= address;
        *(before ? &low : &high) = middle + before;
    }
    while (low--) {
        if (address + wanted.size <= (uintptr_t)spots[low].address + spots[low].size)
            return &spots[low];
        if (spots[low].block) break;
    }
    return NULL;
}

static Origin find_origin(const OrrSetup *setup, OrrSpot wanted) {
    const Spot *spot = find_spot(setup->builder, wanted);
    if (!spot) return (Origin){*setup, .place = setup->component->place};
    Origin origin = {{setup->builder, spot->component}, spot->path, .place = *spot->place};
    size_t offset = (size_t)((const char *)wanted.address - (const char *)spot->address);
    origin.given = spot->sheet ? locate_in_sheet(spot->sheet, offset, wanted.size, &origin.place,
                                                 &origin.column)
                               : offset == 0 && wanted.size == spot->size;
    return origin;
}

static Phrase path_of(const Origin *origin) {
    if (!origin->path) return (Phrase){""};
    const char *column = origin->column;
    return phrase_format("%s%s%s", origin->path, column ? "." : "", column ? column : "");
}

bool orr_is_given_at(const OrrSetup *setup, OrrSpot spot) { return find_origin(setup, spot).given; }

OrrPlace orr_place_of(OrrSetup *setup, OrrSpot spot) {
    OrrPlace place = find_origin(setup, spot).place;
    if (place.file) place.file = region_format(&setup->builder->model->region, "%s", place.file);
    return place;
}

bool orr_reject_at(OrrSetup *setup, OrrSpot spot, const char *format, ...) {
    Origin origin = find_origin(setup, spot);
    va_list arguments;
    va_start(arguments, format);
    Phrase path = path_of(&origin);
    reject_field(&origin.owner, *path.text ? path.text : NULL, origin.place, format, arguments);
    va_end(arguments);
    return false;
}

bool orr_reject_name(OrrSetup *setup, OrrSpot spot, const char *what, const char *name,
                     const char *const *known, size_t count) {
    Suggestion suggestion = {.wanted = name};
    for (size_t i = 0; i < count; i++) suggestion_offer(&suggestion, known[i]);
    return orr_reject_at(setup, spot, "there is no %s %s; %s", what, phrase_quote(name).text,
                         suggestion_text(&suggestion));
}

bool orr_find_link(OrrSetup *setup, OrrSpot spot, const char *name, const char *event,
                   OrrLink *link) {
    OrrError error;
    return path_resolve(setup->builder->model, setup->component->group, ORR_TEXT(name), event, link,
                        &error) ||
           orr_reject_at(setup, spot, "%s", error.message);
}

void add_warning(const OrrSetup *setup, const char *path, OrrPlace place, const char *format, ...) {
    OrrBuilder *builder = setup->builder;
    char reason[sizeof builder->error.message];
    va_list arguments;
    va_start(arguments, format);
    format_list(reason, sizeof reason, format, arguments);
    va_end(arguments);
    OrrWarning warning = {place, region_format(&builder->model->region, "%s%s%s: %s",
                                               path_full_name(setup->component).text,
                                               *path ? "." : "", path, reason)};
    if (!warning.message || !ARRAY_PUSH(&builder->model->warnings, warning))
        fail_memory(&builder->error);
}

void orr_warn(OrrSetup *setup, OrrSpot spot, const char *format, ...) {
    char reason[sizeof setup->builder->error.message];
    va_list arguments;
    va_start(arguments, format);
    format_list(reason, sizeof reason, format, arguments);
    va_end(arguments);
    Origin origin = find_origin(setup, spot);
    add_warning(&origin.owner, path_of(&origin).text, origin.place, "%s", reason);
}

OrrQuote orr_quote(const char *text) {
    OrrQuote quote;
    snprintf(quote.text, sizeof quote.text, "%s", phrase_quote(text).text);
    return quote;
}

uint64_t orr_hash_name(const char *name) { return hash_text(name); }
