/* Objects that an entity publishes besides its own. */
#ifndef MODELS_PROXY_GUESTS_H
#define MODELS_PROXY_GUESTS_H

#include "models/proxy/proxies.h"

/* NULL once it has gone. */
OrrProxies *find_guest(const OrrProxies *host, uint32_t number);

/* Has the guest flushed together with its host. */
void queue_guest(OrrContext *sim, OrrProxies *body);
void flush_guests(OrrContext *sim, OrrProxies *host);

#endif
