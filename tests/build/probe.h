/* A component type with a field of every kind, and short ways to build models of it. */
#ifndef TESTS_BUILD_PROBE_H
#define TESTS_BUILD_PROBE_H

#include "../base/expect.h"

#include "kernel/model.h"

#include <orrery/setup.h>

#define T ORR_TEXT

typedef struct Failures {
    OrrDistribution after;
    int64_t most;
} Failures;

typedef struct Probe {
    double speed;
    int64_t count;
    int64_t room;
    OrrTime gap; /* its lookahead */
    bool loud;
    const char *label;
    int order;
    OrrDistribution time;
    OrrDistribution share;
    OrrLink peer;
    OrrRoute to;
    Failures failures;
    OrrTally wait;
} Probe;

enum { PING, RECEIVE, WORK };

extern const OrrComponentType probe_type;
extern const OrrComponentType empty_type;
extern OrrError refusal;

void add_entity(OrrBuilder *builder, const char *name, const char *count);
void add_probe(OrrBuilder *builder, const char *name, const OrrValue *fields);

/* A builder whose only entity is unnamed and has the probe `a`. */
OrrBuilder *one_probe(const OrrValue *fields);

OrrModel *expect_model(OrrBuilder *builder);
void expect_refusal(OrrBuilder *builder, const char *part);

const Probe *probe_at(const OrrModel *model, size_t group, size_t component);

#endif
