/* JSON text as a tree. It is made for many small objects that are each read once: the values share
 * one region and the texts stay in place, where Jansson's allocations and hash tables would take
 * most of the time of encoding a PDU. */
#ifndef DIS_TOOLS_JSON_H
#define DIS_TOOLS_JSON_H

#include "base/region.h"

#include <orrery/error.h>

#include <stdint.h>

typedef enum DisJsonKind {
    DIS_JSON_WORD, /* true, false or null */
    DIS_JSON_INTEGER,
    DIS_JSON_REAL,
    DIS_JSON_TEXT,
    DIS_JSON_LIST,
    DIS_JSON_OBJECT,
} DisJsonKind;

typedef struct DisJson {
    DisJsonKind kind;
    uint32_t size; /* a text's bytes, or the values that a list or an object was given */
    union {
        int64_t integer;
        double real;
        const char *text; /* UTF-8; half of a surrogate pair is U+FFFD */
        struct DisJson *first;
    };
    const char *key;
    struct DisJson *taken; /* the members that have left an object */
    struct DisJson *next;
} DisJson;

/* NULL on a failure, whose line counts from that of `place`. */
DisJson *dis_json_read(Region *region, const char *text, size_t length, OrrPlace place,
                       OrrError *error);

/* Removes the first member whose key is the name and then the suffix; NULL if there is none. Taking
 * members in their order is quickest. */
DisJson *dis_json_take(DisJson *object, const char *name, const char *suffix);

/* NULL if there is no such member. */
const DisJson *dis_json_find(const DisJson *object, const char *key);

/* So a member that stays is a repeat. */
bool dis_json_was_taken(const DisJson *object, const char *key);

/* These accept NULL. */

static inline bool dis_json_is(const DisJson *json, DisJsonKind kind) {
    return json && json->kind == kind;
}

static inline bool dis_json_is_number(const DisJson *json) {
    return dis_json_is(json, DIS_JSON_INTEGER) || dis_json_is(json, DIS_JSON_REAL);
}

/* 0 for what is no number. */
static inline double dis_json_number(const DisJson *json) {
    if (dis_json_is(json, DIS_JSON_INTEGER)) return (double)json->integer;
    return dis_json_is(json, DIS_JSON_REAL) ? json->real : 0;
}

#endif
