/* An RTI in this process, and peers that talk to it in a short notation.
 *
 * A call is its name and its arguments, with spaces between them. Those left out are empty.
 *     Truck place X Radio     handles, by their names in models/main.xml and models/extra.xml
 *     A t1                    handles that were given a name when they were first seen
 *     ?7 ^HLAfederate         the handle 7; a dimension that shares its name with a class
 *     [a,b] (a,b)             a list; a record. In them: 7 a number, 'x a text, ~7 a time
 *     {place:x,fuel:y}        values: x bytes, #7 an integer, @A a handle, 'x a text, ~7 a time,
 *                             ~ no time, and + between the parts of one value
 *     -                       an empty text
 * What is expected may also have * for anything, and `...` at the end of values for any others. */
#ifndef TESTS_RTI_RIG_H
#define TESTS_RTI_RIG_H

#include "testing.h"

#include "hla/fom/model.h"
#include "hla/rti/rti.h"
#include "hla/wire/services.h"

enum { HLA_MAX_ARGUMENTS = 10 };

enum { RIG_PEERS = 200 };

typedef struct Peer {
    RtiSession *session;
    Outbox outbox;
    uint32_t sequence; /* of the next frame from the RTI */
    bool evolved;
} Peer;

/* A response or a callback. It lasts until the next thing is done. */
typedef struct Heard {
    int peer;
    uint32_t number;
    Span body;
    WireField fields[HLA_MAX_ARGUMENTS];
} Heard;

typedef struct Symbol {
    char name[24];
    uint64_t handle;
} Symbol;

typedef struct Rig {
    Rti *rti;
    RtiOptions options;
    char folder[64];
    Fom *fom;
    bool integer_time;
    uint32_t classes[2]; /* the object class and the interaction class that were last named */
    ARRAY(Symbol) symbols;
    Peer peers[RIG_PEERS];
    WireBuffer request;
    Heard response;
    HlaException exception;
    ARRAY(Heard) callbacks;
    char log[1000]; /* the last line */
} Rig;

Rig *rig_create(void);
void rig_destroy(Rig *rig);

/* The modules, with spaces between them, by which the notation turns names into handles. */
void rig_use_model(Rig *rig, const char *modules);

/* A new RTI with the rig's options and the same folder. */
void rig_restart(Rig *rig);

/* Creates the federation F unless it exists, and joins the first peers as A, B and so on. */
void rig_federate(Rig *rig, int peers, const char *modules);
void rig_join(Rig *rig, int peer);

/* Each of these gathers what it causes. A call must be answered once, before any callback to its
 * peer, and may raise only what the table of services allows. */
HlaException rig_send(Rig *rig, int place, Span request);
HlaException rig_try(Rig *rig, int peer, const char *format, ...) ORR_PRINTF(3, 4);
void rig_lose(Rig *rig, int place);
void rig_tick(Rig *rig, double now);

/* The call must succeed. */
#define RIG_DO(rig, ...) assert_string_equal(hla_exception_names[rig_try(rig, __VA_ARGS__)], "")

static inline uint32_t rig_handle(WireField field) {
    return load_be32(wire_find(field.bytes, 1).bytes.data);
}

/* Of HLAinteger64Time, or a retraction handle. */
static inline uint64_t rig_time(WireField field) {
    return load_be64(wire_find(field.bytes, 1).bytes.data);
}

/* A seeded draw from 0 to below `bound`. */
uint32_t rig_draw(uint64_t *seed, uint32_t bound);

/* notation.c */

/* The service of that name, whose length is given; 0 if there is none. */
uint32_t notation_service(const HlaService *table, size_t count, const char *name, size_t length);

/* Writes a call into the rig's request. */
void notation_call(Rig *rig, const char *text);

/* Whether a field is what a word says. A new name is given to the handle that is there. */
bool notation_matches(Rig *rig, HlaType type, const char *word, WireField field);

#endif
