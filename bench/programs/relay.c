/* The yardstick for the RTI: a TCP forwarder on loopback that parses nothing.
 *
 *     relay updates|round-trips|grants PARTIES COUNT [BATCH]
 *
 * prints deliveries, round trips or grants a second. BATCH is the messages in one write. */
#include "race.h"

#include <netinet/in.h>
#include <netinet/tcp.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/epoll.h>
#include <unistd.h>

enum { BUFFER_SIZE = 64 << 10 };

static int parties;
static long count;
static size_t batch = BUFFER_SIZE;
static bool is_barrier;
static int outer[MOST_RUNNERS]; /* each party's end of its connection, and the relay's */
static int inner[MOST_RUNNERS];

static void check(bool well) {
    if (well) return;
    perror("relay");
    exit(1);
}

static void put(int socket, const char *bytes, size_t size) {
    check(send(socket, bytes, size, 0) == (ssize_t)size);
}

static void take(int socket, size_t size) {
    char bytes[BUFFER_SIZE];
    while (size) {
        ssize_t got = recv(socket, bytes, size < sizeof bytes ? size : sizeof bytes, 0);
        check(got > 0);
        size -= (size_t)got;
    }
}

/* Bytes go to all the other parties; or, as a barrier, to all once each has sent. */
static void *forward(void *unused) {
    int poller = epoll_create1(0);
    for (int i = 0; i < parties; i++)
        epoll_ctl(poller, EPOLL_CTL_ADD, inner[i],
                  &(struct epoll_event){EPOLLIN, {.fd = inner[i]}});
    for (int arrived = 0;;) {
        struct epoll_event events[MOST_RUNNERS];
        int ready = epoll_wait(poller, events, MOST_RUNNERS, -1);
        for (int event = 0; event < ready; event++) {
            char bytes[BUFFER_SIZE];
            ssize_t size = recv(events[event].data.fd, bytes, sizeof bytes, 0);
            if (size <= 0) return unused;
            if (is_barrier && ++arrived % parties) continue;
            for (int i = 0; i < parties; i++) {
                if (is_barrier || inner[i] != events[event].data.fd)
                    put(inner[i], bytes, (size_t)size);
            }
        }
    }
}

static void connect_parties(void) {
    int listener = socket(AF_INET, SOCK_STREAM, 0);
    struct sockaddr_in address = {AF_INET, .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
    struct sockaddr *endpoint = (struct sockaddr *)&address;
    check(bind(listener, endpoint, sizeof address) == 0 && listen(listener, 1) == 0);
    getsockname(listener, endpoint, &(socklen_t){sizeof address});
    for (int i = 0; i < parties; i++) {
        outer[i] = socket(AF_INET, SOCK_STREAM, 0);
        check(connect(outer[i], endpoint, sizeof address) == 0);
        inner[i] = accept(listener, NULL, NULL);
        setsockopt(outer[i], IPPROTO_TCP, TCP_NODELAY, &(int){1}, sizeof(int));
        setsockopt(inner[i], IPPROTO_TCP, TCP_NODELAY, &(int){1}, sizeof(int));
    }
}

static void stream(int index) {
    static const char bytes[BUFFER_SIZE];
    size_t total = (size_t)count * MESSAGE_SIZE;
    if (index) take(outer[index], total);
    for (size_t sent = 0; !index && sent < total; sent += batch)
        put(outer[0], bytes, total - sent < batch ? total - sent : batch);
}

static void exchange(int index) {
    static const char bytes[MESSAGE_SIZE];
    bool sends_first = is_barrier || !index;
    for (long i = 0; i < count; i++) {
        if (sends_first) put(outer[index], bytes, sizeof bytes);
        take(outer[index], sizeof bytes);
        if (!sends_first) put(outer[index], bytes, sizeof bytes);
    }
}

int main(int argc, char **argv) {
    if (argc < 4) return 2;
    parties = (int)strtol(argv[2], NULL, 10);
    count = strtol(argv[3], NULL, 10);
    if (argc > 4) batch = strtoul(argv[4], NULL, 10) * MESSAGE_SIZE;
    if (parties < 2 || parties > MOST_RUNNERS || !batch || batch > BUFFER_SIZE) return 2;
    is_barrier = strcmp(argv[1], "grants") == 0;
    connect_parties();
    pthread_t relay;
    pthread_create(&relay, NULL, forward, NULL);
    double seconds = race(parties, strcmp(argv[1], "updates") == 0 ? stream : exchange);
    printf("%.0f\n", (double)count * (is_barrier ? parties : parties - 1) / seconds);
    return 0;
}
