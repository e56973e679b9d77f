/* The thread that sends for a federate while it is not calling the library. */
#include "hla/client/channel.h"

#include "net/thread.h"

#include <math.h>
#include <string.h>

/* Seconds. */
static const double linger = 0.002;
static const double retry_interval = 0.02;

static void rest(Channel *channel, double seconds) {
    double until = net_now() + seconds;
    struct timespec deadline = {(time_t)until, (long)((until - floor(until)) * 1e9)};
    sem_clockwait(&channel->alarm, CLOCK_MONOTONIC, &deadline);
}

/* Returns whether some is left. It never waits for the lock, which would cost the federate a system
 * call each time that it let go: a federate that has it sends for itself, or wakes the courier. */
static bool send_leftovers(Channel *channel) {
    if (pthread_mutex_trylock(&channel->lock) != 0) return false;
    bool usable = !channel->socket.fault && !channel->loss.exception[0];
    if (usable && !channel->blocked && net_now() - channel->spoke > HEARTBEAT_INTERVAL)
        channel_add_heartbeat(channel);
    if (usable) channel_write(channel);
    bool blocked = usable && channel->blocked;
    pthread_mutex_unlock(&channel->lock);
    return blocked;
}

static void *carry(void *argument) {
    Channel *channel = argument;
    while (!channel->closing) {
        channel->courier_asleep = true;
        rest(channel, send_leftovers(channel) ? retry_interval : HEARTBEAT_INTERVAL / 2.0);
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
