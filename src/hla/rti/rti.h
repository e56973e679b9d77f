/* The RTI's services: a state machine that takes the bytes of calls and writes the frames of
 * responses and callbacks. It has no sockets, threads or clock, and one thread uses it at a time.
 *
 *     rti_tick(rti, now);
 *     for (each call that was read from a session) rti_call(session, sequence, request);
 *     while ((owner = rti_next_written(rti))) send what is in that owner's outbox;
 *     wake at rti_next_due(rti);
 */
#ifndef HLA_RTI_RTI_H
#define HLA_RTI_RTI_H

#include "hla/wire/outbox.h"

typedef struct Rti Rti;
typedef struct RtiSession RtiSession;

/* Zero means the default. The texts must outlive the RTI. */
typedef struct RtiOptions {
    /* For saves and files of service reports; made when first needed. "orrery-saves". */
    const char *save_folder;
    /* If set, a connect call must bring it as HLAplainTextPassword. */
    const char *password;
    /* Of messages that wait for one federate's time grants; past it, a send fails. 256 MiB. */
    size_t max_waiting_bytes;
    size_t max_executions; /* 256 */
    /* Is told, in one line, of each creation, join, resignation, loss, save and restore. */
    void (*log)(void *context, const char *line);
    void *log_context;
} RtiOptions;

/* NULL if there is no memory. Destroying it also frees the sessions that are still open. */
Rti *rti_create(const RtiOptions *options);
void rti_destroy(Rti *rti);

/* The session's responses and callbacks are appended to `outbox`, which must stay where it is until
 * rti_close. If its buffer has `failed`, the session must be closed. NULL if there is no memory. */
RtiSession *rti_open(Rti *rti, Outbox *outbox, void *owner);

/* Where the session comes from, for the management object model to report. It is copied. */
void rti_set_host(RtiSession *session, const char *host);

/* Serves a CallRequest, which need live only until the return. Whatever the bytes are, the call is
 * answered exactly once, and before any callback that it causes. Callback responses are of no
 * interest to the services. */
void rti_call(RtiSession *session, uint32_t sequence, Span request);

/* Ends and frees a session. A federate that is still joined is lost: it is resigned by its
 * automatic resign directive, and the others are told `reason`. With `tell`, the session's own
 * outbox first gets connectionLost, which is how an evicted federate learns why. */
void rti_close(RtiSession *session, const char *reason, bool tell);

/* The owner of a session whose outbox has grown since it was last returned; NULL if there is none.
 * Emptied after each batch of one session's calls, this tells whom that session sent to, so that a
 * slow reader can slow its senders. */
void *rti_next_written(Rti *rti);

/* Tells the time, in seconds on a clock that never steps back, and does what has fallen due. It is
 * cheap. Update-rate reduction goes by the last time told. */
void rti_tick(Rti *rti, double now);

/* When rti_tick next has something to do, such as a periodic report; INFINITY if never. */
double rti_next_due(const Rti *rti);

#endif
