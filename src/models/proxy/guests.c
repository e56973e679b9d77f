#include "models/proxy/guests.h"

/* For the sizes of the grids, which must be fixed before anything is known of the guests. */
#define USUAL_SPEED 1000.0
enum { USUAL_COUNT = 1000 };

typedef struct Guest {
    OrrProxies body;
    OrrIndexed by_number;
    OrrIndexed by_id;
    OrrProxies *host;
    struct Guest *next_queued;
    void *user;
    bool leaving;
} Guest;

struct Guests {
    Index by_number;
    Index by_id;
    Guest *first_queued;
    Guest *last_queued;
    uint32_t latest;
};

#define GUEST_OF(record, member) ((Guest *)(void *)((char *)(record)-offsetof(Guest, member)))

OrrProxies *find_guest(const OrrProxies *host, uint32_t number) {
    OrrIndexed *found = index_find(&host->guests->by_number, number);
    return found ? &GUEST_OF(found, by_number)->body : NULL;
}

void *orr_find_guest(const OrrProxies *host, uint64_t id) {
    OrrIndexed *found = host->guests ? index_find(&host->guests->by_id, id) : NULL;
    return found ? GUEST_OF(found, by_id)->user : NULL;
}

/* A number comes round again only long after the last message that bore it. */
static uint32_t next_number(const OrrProxies *host) {
    Guests *guests = host->guests;
    do {
        guests->latest = guests->latest % LAST_GUEST + 1;
    } while (find_guest(host, guests->latest));
    return guests->latest;
}

OrrProxies *orr_add_guest(OrrContext *sim, OrrProxies *host, const OrrClass *object_class,
                          uint64_t id, void *user) {
    if (!host->guests) host->guests = orr_allocate(sim, sizeof *host->guests);
    if (!orr_is_outside(id) || orr_find_guest(host, id) ||
        host->guests->by_number.count == LAST_GUEST / 2)
        orr_fail(sim, "cannot add this guest; give each an id of its own, from orr_outside_id");
    Guest *guest = orr_allocate(sim, sizeof *guest);
    *guest = (Guest){{.directory = host->directory,
                      .object = {object_class},
                      .component = host->component,
                      .guest = next_number(host),
                      .id = id,
                      .has_object = true},
                     .host = host,
                     .user = user};
    index_add(sim, &host->guests->by_number, &guest->by_number, guest->body.guest);
    index_add(sim, &host->guests->by_id, &guest->by_id, id);
    return &guest->body;
}

/* Its claims are left to run out. */
void orr_remove_guest(OrrContext *sim, OrrProxies *body) {
    Guest *guest = (Guest *)body;
    orr_unpublish(sim, body);
    index_remove(&guest->host->guests->by_number, &guest->by_number);
    index_remove(&guest->host->guests->by_id, &guest->by_id);
    guest->leaving = true;
}

void queue_guest(OrrContext *sim, OrrProxies *body) {
    Guest *guest = (Guest *)body;
    Guests *guests = guest->host->guests;
    guest->next_queued = NULL;
    *(guests->first_queued ? &guests->last_queued->next_queued : &guests->first_queued) = guest;
    guests->last_queued = guest;
    ask_for_flush(sim, guest->host);
}

static void free_guest(OrrContext *sim, Guest *guest) {
    while (guest->body.stakes) {
        Stake *stake = guest->body.stakes;
        guest->body.stakes = stake->next;
        orr_free(sim, stake);
    }
    orr_free(sim, guest->body.leases.buckets);
    orr_free(sim, guest->body.object.bytes);
    orr_free(sim, guest);
}

/* Nobody has declared its greatest speed, so its claims allow for somewhat more than it has. */
static void guess_speed(OrrContext *sim, OrrProxies *body) {
    OrrMotion motion = orr_own_motion(sim, body);
    double speed = 0;
    for (size_t i = 0; i < motion.count; i++) speed = fmax(speed, motion.segments[i].speed);
    body->greatest_speed = 1.25 * speed + 20;
}

void flush_guests(OrrContext *sim, OrrProxies *host) {
    while (host->guests->first_queued) {
        Guest *guest = host->guests->first_queued;
        host->guests->first_queued = guest->next_queued;
        if (guest->leaving) {
            free_guest(sim, guest);
        } else {
            guess_speed(sim, &guest->body);
            flush_object(sim, &guest->body);
        }
    }
}

bool orr_prepare_guests(OrrSetup *setup) {
    Directory *directory = directory_of(setup);
    if (!directory) return false;
    directory->publishers += USUAL_COUNT;
    directory->greatest_speed = fmax(directory->greatest_speed, USUAL_SPEED);
    return true;
}
