/* Checking the table of a payload, which a user may have written. Whatever passes is safe to walk
 * by its offsets and sizes. */
#include "kernel/build/builder.h"

#include "base/letters.h"

#include <orrery/payload.h>

#include <string.h>

enum { MAX_DEPTH = 8, MAX_DATA = 256, WIDEST_ALIGNMENT = 8 };

static const char *check_data(const OrrDatum *data, size_t room, int depth, const char **culprit);

/* HLA's names are XML's, and these also make up the names of data types. */
static bool is_good_name(const char *name) {
    return name && *name && !is_digit(*name) && !*skip_word(name) &&
           strlen(name) <= MAX_NAME_LENGTH && strncasecmp(name, "hla", 3) != 0;
}

static bool has_its_size(const OrrDatum *datum) {
    switch (datum->kind) {
    case ORR_DATUM_SIGNED:
    case ORR_DATUM_UNSIGNED:
        return datum->size <= sizeof(int64_t) && (datum->size & (datum->size - 1)) == 0;
    case ORR_DATUM_NUMBER:
        return datum->size == sizeof(double) || datum->size == sizeof(float);
    case ORR_DATUM_BOOLEAN:
        return datum->size == sizeof(bool);
    case ORR_DATUM_CHOICE:
    case ORR_DATUM_TERM:
    case ORR_DATUM_LIST:
        return datum->size == sizeof(uint32_t);
    case ORR_DATUM_PORT:
        return datum->size == sizeof(OrrPort);
    default:
        return datum->kind <= ORR_DATUM_LOCAL;
    }
}

static const char *check_datum(const OrrDatum *datum, int depth, const char **culprit) {
    if (datum->size == 0 || datum->size > MAX_ENTITY_SIZE || !has_its_size(datum))
        return "does not have the size of its kind; describe it with ORR_DATUM";
    if (depth > MAX_DEPTH) return "is nested too deep; flatten it";
    if (datum->min > datum->max) return "has a `.min` above its `.max`; give both";
    if (datum->kind == ORR_DATUM_CHOICE && !(datum->choices && datum->choices[0]))
        return "has nothing to choose from; give it `.choices`";
    if (datum->kind == ORR_DATUM_TERM && !datum->terms) return "is a term; give it `.terms`";
    if (datum->kind == ORR_DATUM_RECORD)
        return check_data(datum->data, datum->size, depth + 1, culprit);
    if (datum->kind != ORR_DATUM_ARRAY && datum->kind != ORR_DATUM_LIST) return NULL;
    if (datum->kind == ORR_DATUM_LIST && depth > 0)
        return "is a list within something else; put it into the payload's own table";
    if (!datum->item || datum->item->kind == ORR_DATUM_LOCAL)
        return "has no item; describe it with ORR_DATUM_ITEM";
    const char *fault = check_datum(datum->item, depth + 1, culprit);
    if (fault || datum->kind == ORR_DATUM_LIST || datum->size % datum->item->size == 0)
        return fault;
    return "is not a whole number of its items; give ORR_DATUM_ITEM their type";
}

static size_t alignment_of(const OrrDatum *datum) {
    if (datum->kind == ORR_DATUM_ARRAY) return alignment_of(datum->item);
    if (datum->kind == ORR_DATUM_TEXT) return 1;
    if (datum->kind == ORR_DATUM_PORT) return _Alignof(OrrPort);
    size_t widest = 1;
    for (const OrrDatum *member = datum->data; member && member->name; member++)
        if (alignment_of(member) > widest) widest = alignment_of(member);
    if (datum->kind == ORR_DATUM_RECORD) return widest;
    size_t lowest_bit = datum->size & -datum->size;
    return lowest_bit < WIDEST_ALIGNMENT ? lowest_bit : WIDEST_ALIGNMENT;
}

/* A member that the table forgot would arrive as 0, so no gap may be more than padding. */
static const char *check_data(const OrrDatum *data, size_t room, int depth, const char **culprit) {
    size_t end = 0;
    bool crosses = depth == 0;
    for (const OrrDatum *datum = data; datum && datum->name; datum++) {
        *culprit = datum->name;
        if (!is_good_name(datum->name) || datum - data == MAX_DATA)
            return "has an unusable name; use letters, digits and _, and do not begin with hla";
        for (const OrrDatum *other = data; other < datum; other++)
            if (strcmp(other->name, datum->name) == 0) return "is listed twice; list it once";
        const char *fault = check_datum(datum, depth, culprit);
        if (fault) return fault;
        *culprit = datum->name;
        if (datum->offset > room || datum->size > room - datum->offset)
            return "lies outside its struct; give the size of that";
        if (datum->offset < end || datum->offset - end >= alignment_of(datum))
            return "does not follow the row before it; list every member, in the struct's order, "
                   "and those that do not cross as ORR_DATUM_LOCAL";
        end = datum->offset + datum->size;
        crosses |= datum->kind != ORR_DATUM_LOCAL;
    }
    if (!crosses) return "has nothing that crosses; make it ORR_DATUM_LOCAL";
    if (room - end < alignment_of(&(OrrDatum){.kind = ORR_DATUM_RECORD, .data = data})) return NULL;
    return "is not the end of its struct; list every member, and those that do not cross as "
           "ORR_DATUM_LOCAL";
}

const char *check_payload(const OrrEventType *event, const char **culprit) {
    const OrrPayload *payload = event->payload;
    *culprit = payload->name ? payload->name : "";
    if (!is_good_name(payload->name))
        return "is an unusable name; use letters, digits and _, and do not begin with hla";
    bool has_lists = false;
    for (const OrrDatum *datum = payload->data; datum && datum->name; datum++)
        has_lists |= datum->kind == ORR_DATUM_LIST;
    if (event->size != (has_lists ? ORR_ANY_SIZE : payload->size))
        return "does not have the event's size; make them equal, or with a list give the event "
               "ORR_ANY_SIZE";
    return check_data(payload->data, payload->size, 0, culprit);
}
