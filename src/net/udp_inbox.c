/* The thread fills one tray while the program empties the other, and they swap when that is done.
 */
#include "base/clock.h"
#include "base/fail.h"
#include "net/address.h"
#include "net/thread.h"
#include "net/udp.h"

#include <errno.h>
#include <poll.h>
#include <stdalign.h>
#include <stdlib.h>
#include <string.h>
#include <sys/eventfd.h>
#include <unistd.h>

/* Only the pages that a backlog reaches are ever touched. */
enum {
    BACKLOG = 32 << 20,
    TRAY_SIZE = BACKLOG + UDP_BATCH * (sizeof(OrrDisPacket) + UDP_LARGEST + 1),
    CONTROL_SIZE = 128,
    PAUSE_MICROSECONDS = 100,
};

/* Each OrrDisPacket is followed by its bytes. */
typedef struct Tray {
    uint8_t *bytes;
    size_t size;
} Tray;

typedef struct Slot {
    UdpAddress from;
    struct iovec part;
    alignas(struct cmsghdr) char control[CONTROL_SIZE];
    uint8_t bytes[UDP_LARGEST];
} Slot;

struct UdpInbox {
    int socket;
    OrrDisEndpoint bound;
    int ready; /* readable while `filling` has anything */
    int stop;
    bool started;
    pthread_t thread;

    Tray emptying;
    size_t taken;

    pthread_mutex_t lock; /* of the rest */
    pthread_cond_t swapped;
    Tray filling;
    bool closing;
    struct mmsghdr messages[UDP_BATCH];
    Slot slots[UDP_BATCH];
};

static size_t room_for(size_t size) {
    return sizeof(OrrDisPacket) + size + (-size & (alignof(OrrDisPacket) - 1));
}

static void prepare_slot(UdpInbox *inbox, int index) {
    Slot *slot = &inbox->slots[index];
    slot->part = (struct iovec){slot->bytes, sizeof slot->bytes};
    inbox->messages[index].msg_hdr = (struct msghdr){
        &slot->from, sizeof slot->from, &slot->part, 1, slot->control, sizeof slot->control};
}

static void read_control(struct msghdr *message, OrrDisPacket *packet) {
    for (struct cmsghdr *each = CMSG_FIRSTHDR(message); each; each = CMSG_NXTHDR(message, each)) {
        const uint8_t *data = CMSG_DATA(each);
        if (each->cmsg_level == SOL_SOCKET) {
            struct timespec time;
            memcpy(&time, data, sizeof time);
            packet->time = (double)time.tv_sec + (double)time.tv_nsec * 1e-9;
        } else if (each->cmsg_level == IPPROTO_IP) {
            packet->to =
                udp_endpoint_of_four(data + offsetof(struct in_pktinfo, ipi_addr), packet->to.port);
        } else {
            memcpy(packet->to.address, data, sizeof packet->to.address);
        }
    }
}

static void file_datagram(UdpInbox *inbox, int index) {
    size_t size = inbox->messages[index].msg_len;
    Tray *tray = &inbox->filling;
    if (!tray->size) eventfd_write(inbox->ready, 1);
    OrrDisPacket *packet = (OrrDisPacket *)(tray->bytes + tray->size);
    *packet = (OrrDisPacket){.from = udp_endpoint(&inbox->slots[index].from),
                             .to = inbox->bound,
                             .bytes = memcpy(packet + 1, inbox->slots[index].bytes, size),
                             .size = size};
    read_control(&inbox->messages[index].msg_hdr, packet);
    tray->size += room_for(size);
    prepare_slot(inbox, index);
}

/* The caller holds the lock. */
static int gather(UdpInbox *inbox) {
    int count = recvmmsg(inbox->socket, inbox->messages, UDP_BATCH, 0, NULL);
    for (int i = 0; i < count; i++) file_datagram(inbox, i);
    return count;
}

/* While the tray is full, the socket fills too, and the system counts what it then drops. */
static void *collect(void *argument) {
    UdpInbox *inbox = argument;
    struct pollfd watched[] = {{inbox->socket, POLLIN}, {inbox->stop, POLLIN}};
    double last = 0;
    for (bool closing = false; !closing;) {
        poll(watched, 2, -1);
        pthread_mutex_lock(&inbox->lock);
        while (inbox->filling.size > BACKLOG && !inbox->closing) {
            pthread_cond_wait(&inbox->swapped, &inbox->lock);
        }
        closing = inbox->closing;
        int count = closing ? 0 : gather(inbox);
        pthread_mutex_unlock(&inbox->lock);
        /* In a stream, waking for each datagram would cost the sender and both threads dearly. */
        double now = wall_seconds();
        if (count < UDP_BATCH && now - last < 2 * PAUSE_MICROSECONDS * 1e-6) {
            usleep(PAUSE_MICROSECONDS);
        }
        last = now;
    }
    return NULL;
}

static bool start(UdpInbox *inbox) {
    errno = net_start_thread(&inbox->thread, collect, inbox);
    inbox->started = !errno;
    return inbox->started;
}

UdpInbox *udp_inbox_open(int socket, OrrDisEndpoint bound, OrrError *error) {
    UdpInbox *inbox = calloc(1, sizeof *inbox);
    if (!inbox) {
        fail_memory(error);
        return NULL;
    }
    inbox->socket = socket;
    inbox->bound = bound;
    inbox->ready = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
    inbox->stop = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
    inbox->filling.bytes = malloc(TRAY_SIZE);
    inbox->emptying.bytes = malloc(TRAY_SIZE);
    for (int i = 0; i < UDP_BATCH; i++) prepare_slot(inbox, i);
    pthread_mutex_init(&inbox->lock, NULL);
    pthread_cond_init(&inbox->swapped, NULL);
    if (inbox->ready >= 0 && inbox->stop >= 0 && inbox->filling.bytes && inbox->emptying.bytes &&
        start(inbox)) {
        return inbox;
    }
    orr_error_set(error, ORR_ERROR_SYSTEM, (OrrPlace){0}, "cannot start to listen: %s",
                  strerror(errno));
    udp_inbox_close(inbox);
    return NULL;
}

void udp_inbox_close(UdpInbox *inbox) {
    if (!inbox) return;
    if (inbox->started) {
        pthread_mutex_lock(&inbox->lock);
        inbox->closing = true;
        pthread_cond_signal(&inbox->swapped);
        pthread_mutex_unlock(&inbox->lock);
        eventfd_write(inbox->stop, 1);
        pthread_join(inbox->thread, NULL);
    }
    if (inbox->ready >= 0) close(inbox->ready);
    if (inbox->stop >= 0) close(inbox->stop);
    pthread_cond_destroy(&inbox->swapped);
    pthread_mutex_destroy(&inbox->lock);
    free(inbox->filling.bytes);
    free(inbox->emptying.bytes);
    free(inbox);
}

/* It looks into the socket too, so that "nothing" is true even while the thread has no core. */
static bool swap_trays(UdpInbox *inbox) {
    pthread_mutex_lock(&inbox->lock);
    if (!inbox->filling.size) gather(inbox);
    Tray full = inbox->filling;
    if (full.size) {
        inbox->filling = (Tray){inbox->emptying.bytes, 0};
        inbox->emptying = full;
        inbox->taken = 0;
        eventfd_read(inbox->ready, &(eventfd_t){0});
        pthread_cond_signal(&inbox->swapped);
    }
    pthread_mutex_unlock(&inbox->lock);
    return full.size;
}

static bool await(const UdpInbox *inbox, double timeout) {
    if (!(timeout > 0)) return false;
    double seconds = fmin(timeout, INT32_MAX);
    struct timespec span = {(time_t)seconds, (long)(fmod(seconds, 1) * 1e9)};
    return ppoll(&(struct pollfd){inbox->ready, POLLIN}, 1, &span, NULL) > 0;
}

const OrrDisPacket *udp_inbox_take(UdpInbox *inbox, double timeout) {
    while (inbox->taken == inbox->emptying.size && !swap_trays(inbox)) {
        if (!await(inbox, timeout)) return NULL;
    }
    const OrrDisPacket *packet = (const OrrDisPacket *)(inbox->emptying.bytes + inbox->taken);
    inbox->taken += room_for(packet->size);
    return packet;
}

int udp_inbox_descriptor(const UdpInbox *inbox) { return inbox->ready; }
