/* An HLA run-time infrastructure inside your own program. It is what `orrery rti` runs.
 *
 *     OrrRti *rti = orr_rti_start(&(OrrRtiOptions){.listen = "127.0.0.1:0"}, &error);
 *     printf("federates connect to %s\n", orr_rti_address(rti, 0));
 *     ...
 *     orr_rti_stop(rti);
 */
#ifndef ORRERY_RTI_H
#define ORRERY_RTI_H

#include <orrery/error.h>

typedef struct OrrRti OrrRti;

/* Zero means the default. The texts are copied. */
typedef struct OrrRtiOptions {
    /* Addresses with commas between them: HOST:PORT, or the same after tls://, ws:// or wss://.
     * With port 0 the system chooses one. 127.0.0.1:15164. */
    const char *listen;
    const char *certificate; /* PEM files, for tls:// and wss:// */
    const char *key;

    /* An address that other machines can reach needs one of these two. */
    const char *password;
    bool open_to_anyone;

    const char *save_folder; /* made when first needed; orrery-saves */

    /* Seconds for which a federate whose connection broke may resume, after which it is resigned.
     * 10; if negative, none. */
    double resume_grace;
    /* Seconds for which a federate may hold its senders back without reading, after which it is
     * evicted. 60. */
    double stall_limit;
    /* Seconds without a frame after which a connection counts as broken. 180. */
    double silence_limit;

    size_t max_frame;   /* bytes; 32 MiB */
    size_t max_waiting; /* bytes of messages that wait for one federate's time grants; 256 MiB */

    /* Is told of joins, resignations, losses and the like, a line each, on the RTI's thread. */
    void (*log)(void *user, const char *line);
    void *user;
} OrrRtiOptions;

/* Starts listening, and serves on a thread of its own. `options` may be NULL. */
ORR_API OrrRti *orr_rti_start(const OrrRtiOptions *options, OrrError *error);

/* The addresses in the order given, with the ports that were chosen; NULL after the last. */
ORR_API const char *orr_rti_address(const OrrRti *rti, size_t index);

/* Tells the federates that the RTI is stopping, and frees it. */
ORR_API void orr_rti_stop(OrrRti *rti);

#endif
