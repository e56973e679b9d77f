/* Gateways, an RTI, DIS stations and an RPR federate on loopback, all driven by the test's thread.
 */
#ifndef TESTS_GATEWAY_WORLD_H
#define TESTS_GATEWAY_WORLD_H

#include "../dis/kit.h"

#include <orrery/gateway.h>

#include <jansson.h>

#define IN_WORLD(test) cmocka_unit_test_teardown(test, end_world)
#define FOMS SOURCE_DIR "/../shared/data/foms/"
#define REAL_FOM FOMS "rpr2-whole/RPR_FOM_v2.0_1516-2010.xml"
#define PHYSICAL "BaseEntity.PhysicalEntity"
#define AIRCRAFT PHYSICAL ".Platform.Aircraft"

#define MUST(call) ((call) ? (void)0 : (print_error("%s\n", error.message), fail()))

int end_world(void **state);

/* The RTI is started when first needed. It is started again on the same port. */
const char *rti_address(void);
void stop_rti(void);

/* Lets everything take a step, and fails once the wait that began at `start` is far too long. */
void turn(double start);

#define UNTIL(condition)                                                                           \
    for (double start_ = orr_dis_now(); !(condition);) turn(start_)

typedef struct Heard {
    size_t size;
    uint8_t bytes[];
} Heard;

/* A simulator on a DIS network. */
typedef struct Station {
    OrrDisLink *ears;
    OrrDisLink *mouth;
    OrrDisText address;   /* at which it hears */
    ARRAY(Heard *) heard; /* without greetings */
    size_t taken;
    OrrGateway *gateway; /* the last that was opened for it */
} Station;

/* It has a line to one gateway; or, if `shared`, is on a broadcast network that any may join. */
Station *new_station(bool shared);

/* Connects the stations to the sides, and the RTI if there is no `far`. It does not wait. */
OrrGateway *open_gateway(Station *near, Station *far, OrrGatewayOptions options);
void close_gateway(OrrGateway *gateway);

/* A new station whose gateway is carrying. */
Station *connected_station(OrrGatewayOptions options);

void say(Station *station, const OrrDisPdu *pdu);

/* Waits for the next PDU, which lasts until `decode` is next called. */
const OrrDisPdu *hear(Station *station);

uint64_t counted(OrrGateway *gateway, OrrGatewayWay way, int type, OrrGatewayFate fate);
bool was_logged(const char *words);

bool is_same_pdu(const OrrDisPdu *one, const OrrDisPdu *other);
void assert_same_pdu(const OrrDisPdu *found, const OrrDisPdu *expected);

/* An M1 at rest. */
OrrDisPdu tank(uint16_t number);
OrrDisPdu shot(uint16_t number);

/* A federate that decodes by the real RPR FOM, or by the small module where that is absent. */
typedef struct Watcher {
    OrrHla *hla;
    json_t *objects; /* by name: "class", "tag", "updates", "last" (the names) and each attribute */
    json_t *events;  /* each with "class", "tag" and its parameters */
    size_t removed;
    size_t undecoded;
    size_t callbacks[ORR_HLA_RETRACT + 1]; /* by kind */
} Watcher;

/* Subscribes to every class that the gateway maps. `fom` is a file to join with, or NULL. */
Watcher *new_watcher(const char *fom);

/* For the world. Watching is false if nothing has come. */
bool watch(void);
void end_watcher(void);

/* NULL if there is none, or it has had no update. */
const json_t *object_named(const Watcher *watcher, const char *name);
json_int_t updates_of(const Watcher *watcher, const char *name);

/* Texts of JSON are written with ' for ". */

/* Asserts that it has each member of that object. Numbers are compared as 32-bit floats. */
void assert_has(const json_t *found, const char *expected);

OrrHlaHandle create_object(Watcher *watcher, const char *class, const char *name);

/* `object` is 0 for an interaction. A value may be "0x" and its bytes. */
void tell(Watcher *watcher, const char *class, OrrHlaHandle object, const char *values,
          const char *tag);

#endif
