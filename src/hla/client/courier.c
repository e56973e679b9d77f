/* The thread that sends for a federate while it is not calling the library. */
#include "base/clock.h"
#include "hla/client/channel.h"

#include "net/thread.h"

#include <math.h>
#include <string.h>

/* Seconds from being woken to sending. The wait grows while the federate keeps sending for itself.
 */
static const double least_linger = 0.001;
static const double most_linger = 0.016;

typedef enum Found { FOUND_NOTHING, FOUND_LEFTOVERS, FOUND_TOO_MUCH } Found;

static void rest(Channel *channel, double seconds) {
    struct timespec deadline = wall_deadline_in(seconds);
    sem_clockwait(&channel->alarm, CLOCK_MONOTONIC, &deadline);
}

/* It never waits for the lock, which would cost the federate a system call each time that it let
 * go: a federate that has the lock sends for itself, or wakes the courier. */
static Found send_leftovers(Channel *channel) {
    if (pthread_mutex_trylock(&channel->lock) != 0) return FOUND_NOTHING;
    Found found = FOUND_NOTHING;
    if (!channel->socket.fault && !channel->loss.exception[0]) {
        if (!channel->blocked && wall_seconds() - channel->spoke > channel->pulse)
            channel_add_heartbeat(channel);
        if (backlog_unsent(&channel->backlog)) found = FOUND_LEFTOVERS;
        channel_write(channel);
        if (channel->blocked) found = FOUND_TOO_MUCH;
    }
    pthread_mutex_unlock(&channel->lock);
    return found;
}

static void *carry(void *argument) {
    Channel *channel = argument;
    double linger = least_linger;
    while (!channel->closing) {
        channel->courier_asleep = true;
        Found found = send_leftovers(channel);
        linger = found == FOUND_NOTHING ? fmin(2 * linger, most_linger) : least_linger;
        rest(channel, found == FOUND_TOO_MUCH ? most_linger : channel->pulse / 2);
        if (!channel->closing) rest(channel, linger);
    }
    return NULL;
}

bool courier_start(Channel *channel, OrrError *error) {
    sem_init(&channel->alarm, 0, 0);
    int fault = net_start_thread(&channel->courier, carry, channel);
    channel->has_courier = !fault;
    return !fault || orr_error_set(error, ORR_ERROR_SYSTEM, (OrrPlace){0},
                                   "cannot start a thread: %s", strerror(fault));
}

void courier_stop(Channel *channel) {
    if (!channel->has_courier) return;
    channel->closing = true;
    sem_post(&channel->alarm);
    pthread_join(channel->courier, NULL);
}
