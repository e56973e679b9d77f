/* Events between sites. A table describes an event's payload, and its HLA interaction class, its
 * data types, its encoding and the checks on what arrives all come from that table.
 *
 *     typedef struct { OrrPort reply_to; int64_t crates; double weight; } Load;
 *
 *     static const OrrPayload load_payload = {
 *         "Load", sizeof(Load), .help = "Crates that arrive by road",
 *         .data = ORR_DATA({ORR_DATUM(Load, reply_to)},
 *                          {ORR_DATUM(Load, crates), .min = 1, .max = 40, .required = true},
 *                          {ORR_DATUM(Load, weight), .unit = "kg"})};
 *
 *     .events = ORR_EVENTS({ORR_DESCRIBED(unload, Load, load_payload)}),
 *
 * An event without a description crosses as bytes, and only between sites that have the same whole
 * model. One with a description may come from any federate, so its handler must cope with all that
 * the table allows, or call orr_fail. See docs/federation-fom.md. */
#ifndef ORRERY_PAYLOAD_H
#define ORRERY_PAYLOAD_H

#include <orrery/setup.h>

typedef enum OrrDatumKind {
    ORR_DATUM_SIGNED,   /* an integer of any width; with the unit ORR_TICKS, an OrrTime */
    ORR_DATUM_UNSIGNED, /* the same without a sign */
    ORR_DATUM_NUMBER,   /* double or float */
    ORR_DATUM_BOOLEAN,  /* bool */
    ORR_DATUM_CHOICE,   /* an enum or int: the position in `choices` */
    ORR_DATUM_TEXT,     /* an array of char that holds UTF-8 and a zero byte */
    ORR_DATUM_TERM,     /* uint32_t: a number from orr_add_term, or 0. It crosses by its name */
    ORR_DATUM_PORT,     /* OrrPort, or zeros. It crosses by its name */
    ORR_DATUM_RECORD,   /* a struct, described by `data` */
    ORR_DATUM_ARRAY,    /* an array of fixed length, described by `item` */

    /* Only in a payload's own table: a uint32_t that counts items, which are described by `item`.
     * They follow the struct without padding, list after list. The event has ORR_ANY_SIZE. */
    ORR_DATUM_LIST,

    ORR_DATUM_LOCAL, /* it does not cross, and arrives as zeros */
} OrrDatumKind;

typedef struct OrrDatum {
    const char *name;
    OrrDatumKind kind;
    size_t offset;
    size_t size;
    const char *help;
    const char *unit;
    bool required; /* else it is zero if a foreign federate leaves it out */
    double min;    /* inclusive bounds of an integer or a number, unless both are 0 */
    double max;
    const char *const *choices;     /* NULL ends them */
    const char *terms;              /* of a term: what it is, such as "product" */
    const struct OrrPayload *takes; /* of a port: the payload that its event must have, or NULL */
    const struct OrrDatum *data;
    const struct OrrDatum *item;
} OrrDatum;

/* Is given a payload that has come from another site and fits its table. Returns NULL, or else
 * "what is wrong; what would be right". It may fill in what is local. */
typedef const char *OrrPayloadCheck(void *payload);
#define ORR_PAYLOAD_CHECK(function) ORR_AS(OrrPayloadCheck, function)

/* An event's payload, or a process's frame. The table must account for every member. */
typedef struct OrrPayload {
    const char *name; /* of its interaction class; no two payloads of a model have the same */
    size_t size;
    const OrrDatum *data; /* NULL if the size is 0 */
    const char *help;
    OrrPayloadCheck *check;
} OrrPayload;

/* clang-format off */
#define ORR_DATUM(Type, member) ORR_DATUM_AS(Type, member, ORR_DATUM_KIND(((Type *)0)->member))
#define ORR_DATUM_AS(Type, member, datum_kind)                                                     \
    .name = #member, .kind = (datum_kind), .offset = offsetof(Type, member),                       \
    .size = sizeof(((Type *)0)->member)
#define ORR_DATUM_KIND(value)                                                                      \
    _Generic((value),                                                                              \
        int8_t: ORR_DATUM_SIGNED, int16_t: ORR_DATUM_SIGNED, int32_t: ORR_DATUM_SIGNED,            \
        int64_t: ORR_DATUM_SIGNED, uint8_t: ORR_DATUM_UNSIGNED, uint16_t: ORR_DATUM_UNSIGNED,      \
        uint32_t: ORR_DATUM_UNSIGNED, uint64_t: ORR_DATUM_UNSIGNED, double: ORR_DATUM_NUMBER,      \
        float: ORR_DATUM_NUMBER, bool: ORR_DATUM_BOOLEAN, char *: ORR_DATUM_TEXT,                  \
        OrrPort: ORR_DATUM_PORT)
/* clang-format on */
#define ORR_DATA(...) ((const OrrDatum[]){__VA_ARGS__, {0}})

/* The `item` of an array or a list: ORR_DATUM_ITEM(double, ORR_DATUM_NUMBER, .unit = "m"). */
#define ORR_DATUM_ITEM(Item, ...) (&(const OrrDatum){.size = sizeof(Item), .kind = __VA_ARGS__})

/* Like ORR_EVENT, but without the braces; a process adds `.process = true`. */
#define ORR_DESCRIBED(function, Payload, description)                                              \
    .name = #function, .handler = ORR_AS(OrrHandler, function), .size = sizeof(Payload),           \
    .payload = &(description)

/* In `prepare`: says that this model knows a term of that kind by a number from 1. Both texts must
 * last as long as the model. */
ORR_API bool orr_add_term(OrrSetup *setup, const char *kind, const char *name, uint32_t number);

/* The names of that kind under the scenario's `federation.terms`; NULL after the last. */
ORR_API const char *orr_agreed_term(const OrrSetup *setup, const char *kind, size_t index);

/* Whether the component is one of the scenario's `federation.links`. Other entities must then learn
 * nothing of it but its type and its `shared` fields, since their site may have only a stand-in,
 * which is never prepared. The answer is the same at every site, and in one process. */
ORR_API bool orr_is_agreed(const OrrSetup *setup, const OrrLink *link);

#endif
