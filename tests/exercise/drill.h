/* Runs a scenario with PDUs as its input, and keeps those that it sends. It opens no socket. */
#ifndef TESTS_EXERCISE_DRILL_H
#define TESTS_EXERCISE_DRILL_H

#include "base/array.h"
#include "models/probe.h"
#include "trial.h"

#include <orrery/exercise.h>

#define DRILL_TEST(name) static void name(void **state __attribute__((unused)))

#define WITH_PROBE "models: ['" SOURCE_DIR "/tests/exercise/models/probe.c']\n"

/* One line. All tests play around this place. */
#define CENTRE "places: {O: {latitude: 40 deg, longitude: 20 deg, altitude: 0}}\n"

typedef struct Timed {
    double time;
    OrrDisPdu pdu;
    OrrDisEmitter systems[3]; /* of an Emission, with their first beams */
    OrrDisBeam beams[3];
    OrrDisArticulation parts[3]; /* of an Entity State */
} Timed;

typedef struct Drill {
    Trial *trial; /* which has run it once without input */
    ARRAY(Timed) inputs;
    ARRAY(Timed) sent;
    ARRAY(Sighting) sightings;
    uint64_t bytes_hash; /* of all that was sent, in its order */
    OrrResult *result;
} Drill;

Drill *plan_drill(const char *format, ...) ORR_PRINTF(1, 2);

/* In the order of time. */
void feed(Drill *drill, double time, OrrDisPdu pdu);

/* NULL options mean sequential. It may be run again. */
Drill *run_drill(Drill *drill, const OrrRunOptions *options);

/* Runs it in all modes, of which each must give the same digest and the same bytes. */
void compare_modes(Drill *drill);

void end_drill(Drill *drill);

double measured(const Drill *drill, const char *metric);

/* The one with this index among those of the type, and of the entity unless that is 0; or NULL. */
const Timed *sent_pdu(const Drill *drill, OrrDisType type, int entity, size_t index);
size_t sent_count(const Drill *drill, OrrDisType type, int entity);

/* What the probe saw of an object at that very time, or NULL. */
const Sighting *sighting(const Drill *drill, const char *name, double time);

/* East, north and up at the centre. */
OrrVector around_centre(double east, double north, double up);
OrrVector centre_velocity(double east, double north, double up);

/* Of the entity 7:8:`entity`, an opposing tank. */
OrrDisPdu state_pdu(int entity, double time, OrrVector position, OrrVector velocity);
OrrDisPdu detonation_pdu(OrrVector position, OrrDisId target, int result);

#endif
