/* Federations as a user runs them. The reference is always the same scenario in one process. */
#ifndef TESTS_FEDERATION_SITES_H
#define TESTS_FEDERATION_SITES_H

#include "../cli/support.h"

#include "link/federation/liaison.h"

#include <orrery/rti.h>

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#define PLANTS SOURCE_DIR "/examples/plants/"
#define JUGGLER "models: ['" SOURCE_DIR "/tests/federation/models/juggler.c']\n"
#define BEGIN(name, ...) start((Launch){.label = (name)}, WORDS(__VA_ARGS__))
#define SITE(name, ...) BEGIN(name, "run", "--rti", address, "--federate", name, __VA_ARGS__)
#define ORDER(...) expect(0, ORRERY("federation", __VA_ARGS__, "--rti", address))

/* Parts go from a to b and back. At 200 times real time it lasts for hours. */
#define LOOP                                                                                       \
    "name: Loop\nuntil: 100 d\nentities:\n"                                                        \
    "  a:\n    components:\n"                                                                      \
    "      door: {type: source, every: {exponential: 10 s}, to: road}\n"                           \
    "      road: {type: delay, time: 5 s, to: b.dock}\n"                                           \
    "      done: {type: sink}\n"                                                                   \
    "  b:\n    components:\n"                                                                      \
    "      dock: {type: queue, to: lathe}\n"                                                       \
    "      lathe: {type: machine, time: {exponential: 5 s}, to: road}\n"                           \
    "      road: {type: delay, time: 5 s, to: a.done}\n"
#define MINUTE "loop.yaml", "--until", "1 min", "--json"

/* Of the RTI that was last started or awaited. */
extern char address[64];

OrrRti *start_rti(void);
void await_address(Process *process, const char *before);
double number_of(const json_t *json);

/* Waits until the study has come so far, and returns where it is. */
double await_study(const char *key, double least);
void assert_same_result(Process federated, Process alone);

/* Into the folders a and b, each with its own plant's files. */
void copy_plants(void);

/* Three jugglers, with and without `until` and lookahead, of whom some stop or fail. */
void save_jugglers(unsigned seed);

#endif
