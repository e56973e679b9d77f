/* The layouts of the public dis_*.h headers, as the build reads them to write the codec and the
 * tables of fields. dis_records.h explains the marks. */
#ifndef DIS_GENERATOR_LAYOUT_H
#define DIS_GENERATOR_LAYOUT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdio.h>

enum { MOST_LAYOUTS = 256, MOST_MEMBERS = 96 };

typedef enum Mark {
    MARK_LIST,
    MARK_BYTES,
    MARK_BITS,
    MARK_REST,
    MARK_IF,
    MARK_ELSE,
    MARK_LENGTH,
    MARK_WORDS,
    MARK_ALIGN,
    MARK_PLUS,
    MARK_UNSENT,
    MARK_TEXT,
    MARK_NAMED,
    MARK_PDU,
    MARK_COUNT,
} Mark;

typedef struct Member {
    const char *name;
    const struct Layout *layout;
    size_t array;                  /* its length, if it is one */
    const char *marks[MARK_COUNT]; /* the text of each one's arguments; NULL if it is absent */
    const char *count;             /* of a list of any kind */
    const char *condition;         /* from IF or ELSE */
} Member;

typedef struct Layout {
    const char *name;
    const char *scalar; /* the DisKind of a number; NULL for a struct */
    size_t least;       /* bytes on the wire */
    bool fixed;         /* it always has just those */
    size_t member_count;
    Member members[MOST_MEMBERS];
} Layout;

/* Each comes after those that it uses, so OrrDisPdu is last. */
typedef struct Layouts {
    size_t count;
    Layout items[MOST_LAYOUTS];
} Layouts;

/* `headers` is their text without comments. A mistake in them ends the program. */
void read_layouts(Layouts *layouts, const char *headers);

/* Whether it is a plain part of the wire, of a size that is known now. */
bool member_is_fixed(const Member *member);
size_t member_size(const Member *member);
bool member_is_bytes(const Member *member);

/* ORR_DIS_FIRE, for the member `fire`. */
const char *type_constant(const Member *body);

/* -1 if no member has that name. */
int member_index(const Layout *layout, const char *name, size_t length);

/* An expression of a mark, as C in which `self` and `pdu` are in scope. */
const char *translate(const Layout *layout, const char *expression);

/* The text lasts as long as the program. */
const char *text_of(const char *format, ...) __attribute__((format(printf, 1, 2)));

void write_codec(FILE *out, const Layouts *layouts);
void write_fields(FILE *out, const Layouts *layouts);

#endif
