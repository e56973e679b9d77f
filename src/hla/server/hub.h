/* The RTI's session layer: frames from streams into the services, and their frames back out. It has
 * no sockets and no clock of its own.
 *
 * A session outlives its connection for the resume grace. A session with too much unsent holds back
 * whoever sends to it, itself too: that connection is not read until the bytes have drained. */
#ifndef HLA_SERVER_HUB_H
#define HLA_SERVER_HUB_H

#include "net/stream.h"

#include <orrery/rti.h>

typedef struct Hub Hub;

/* The options' texts must outlive the hub. NULL if there is no memory. */
Hub *hub_create(const OrrRtiOptions *options, double (*clock)(void));

/* For the listeners. */
const NetHandler *hub_handler(Hub *hub);

/* Does what has fallen due, and returns the seconds after which it wants to be called again. */
double hub_tick(Hub *hub);

/* Evicts every session. Their connections stay until the reason has been written. */
void hub_evict_all(Hub *hub, const char *reason);
bool hub_has_unsent(const Hub *hub);

/* Closes every stream. */
void hub_destroy(Hub *hub);

#endif
