/* An RTI in the test's own process, federates that join it, and peers that speak raw frames. */
#ifndef TESTS_HLA_FIXTURE_H
#define TESTS_HLA_FIXTURE_H

#include "testing.h"

#include "hla/session/frame.h"
#include "hla/wire/services.h"
#include "net/socket.h"

#include <orrery/hla.h>
#include <orrery/rti.h>

#include <stdlib.h>

#define WITH_RTI(test) cmocka_unit_test_teardown(test, stop_all)

enum { PATIENCE = 60 }; /* seconds */

/* Ship (Place, Flag) with the directed interaction Hail (Words); the dimension X; the rate Slow. */
extern const char sea_model[];

/* Starts the test's RTI, on a port of the system's choosing unless told, and returns its address.
 */
const char *start_rti(OrrRtiOptions options);
const char *rti_address(size_t index);
void stop_rti(void);

/* Also disconnects the federates and closes the peers. */
int stop_all(void **state);

typedef struct Sailor {
    OrrHla *hla;
    OrrHlaHandle self;
    OrrHlaHandle ship;
    OrrHlaHandle place;
    OrrHlaHandle flag;
    OrrHlaHandle hail;
    OrrHlaHandle words;
} Sailor;

/* Joins the federation Sea, which has integer time. */
Sailor join_sea(const char *name);
Sailor join_sea_with(const char *name, OrrHlaOptions options);

/* Takes a federate out of the fixture's care. */
OrrHla *adopt(Sailor *sailor);

/* Makes it regulating, with a lookahead of 1, and constrained. */
void manage_time(const Sailor *sailor);

/* Breaks the federate's connection under it, so that what was under way is lost. */
void cut_connection(const Sailor *sailor);

#define MUST(sailor, call) must((sailor).hla, (call), #call)
void must(const OrrHla *hla, bool done, const char *call);

/* Passes over other callbacks until one of that kind comes. */
OrrHlaCallback expect_callback(const Sailor *sailor, OrrHlaCallbackKind kind);

typedef struct Peer {
    NetSocket socket;
    Outbox outbox;
    WireBuffer input;
    size_t taken;
} Peer;

/* Connects by TCP, whatever the address's scheme; or takes over a descriptor. */
Peer *peer_connect(const char *address);
Peer *peer_adopt(int descriptor);

/* Also starts a session. */
Peer *peer_start(const char *address);

void peer_write(Peer *peer, Span bytes);
void peer_send(Peer *peer, FrameType type, Span payload);

/* These last until the next. At the end of the stream, the span is empty and the type 0. */
Span peer_read(Peer *peer, size_t size);
Frame peer_receive(Peer *peer);

/* The number of the CallResponse's or CallbackRequest's field, and its contents. */
WireField choice_of(Frame frame);

#define BYTES(literal) ((Span){(const uint8_t *)(literal), sizeof(literal) - 1})

#endif
