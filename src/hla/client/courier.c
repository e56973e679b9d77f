/* The thread that sends for a federate while it is not calling the library. */
#include "hla/client/channel.h"

#include "net/thread.h"

#include <math.h>
#include <string.h>

/* Seconds. The protocol's servers expect a frame each minute. */
static const double linger = 0.002;
static const double retry_interval = 0.02;
static const double heartbeat_interval = 30;

static void rest(Channel *channel, double seconds) {
    double until = net_now() + seconds;
    struct timespec deadline = {(time_t)until, (long)((until - floor(until)) * 1e9)};
    pthread_cond_clockwait(&channel->alarm, &channel->lock, CLOCK_MONOTONIC, &deadline);
}

static void *carry(void *argument) {
    Channel *channel = argument;
    pthread_mutex_lock(&channel->lock);
    while (!channel->closing) {
        bool usable = !channel->socket.fault && !channel->loss.exception[0];
        if (usable && !channel->blocked && net_now() - channel->spoke > heartbeat_interval)
            channel_add_heartbeat(channel);
        if (usable) channel_write(channel);
        channel->courier_asleep = !usable || !channel->blocked;
        rest(channel, channel->courier_asleep ? heartbeat_interval / 2 : retry_interval);
        channel->courier_asleep = false;
        if (!channel->closing) rest(channel, linger);
    }
    pthread_mutex_unlock(&channel->lock);
    return NULL;
}

bool courier_start(Channel *channel, OrrError *error) {
    int fault = net_start_thread(&channel->courier, carry, channel);
    channel->has_courier = !fault;
    return !fault || orr_error_set(error, ORR_ERROR_SYSTEM, (OrrPlace){0},
                                   "cannot start a thread: %s", strerror(fault));
}

void courier_stop(Channel *channel) {
    if (!channel->has_courier) return;
    pthread_mutex_lock(&channel->lock);
    channel->closing = true;
    pthread_cond_signal(&channel->alarm);
    pthread_mutex_unlock(&channel->lock);
    pthread_join(channel->courier, NULL);
}
