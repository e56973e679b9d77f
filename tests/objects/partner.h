/* A federate that uses only the public HLA client, on an RTI in the test's own process. */
#ifndef TESTS_OBJECTS_PARTNER_H
#define TESTS_OBJECTS_PARTNER_H

#include "testing.h"

#include <orrery/hla.h>
#include <orrery/rti.h>

#include <jansson.h>

#define MUST(call) must((call), #call)

enum { PATIENCE = 60 };

extern OrrRti *rti;
extern OrrHla *hla;
extern OrrFom *fom;
extern OrrEncoder *encoder;

/* A class of the partner's, and some of its attributes. */
typedef struct Kind {
    const char *name;
    const char *const *attributes;
    OrrHlaHandle handle;
} Kind;

void must(bool done, const char *call);
OrrHlaCallback next(void);
OrrHlaCallback next_of(OrrHlaCallbackKind kind);
void enter(const char *path, OrrHlaJoin how);
void manage_time(double lookahead);

/* The partner counts in seconds, and holds the others at the start until it advances. */
void join(const char *federation, const char *path);

/* Until so many other federates wait for a grant. */
void await_others(const char *federation, size_t wanted);

OrrHlaHandle attribute(const Kind *kind, const char *name);
Kind declare(const char *name, const char *const *attributes);

/* In receive order if the time is 0. */
void update(const Kind *kind, OrrHlaHandle object, const char *name, const char *json, double time);

/* NULL if the callback does not have it. */
const char *decoded(const Kind *kind, const OrrHlaCallback *callback, const char *name);

/* Sends the parameters of a JSON object; in receive order if the time is 0. */
void send_json(const char *class_name, json_t *parameters, int64_t time);

#endif
