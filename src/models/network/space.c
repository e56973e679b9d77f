/* Where a network's nodes are. One that moves is filed under a place that it is never further from
 * than the slack, so a search that much wider misses none. When it is about to leave that circle it
 * is marked, and the next search files it anew. */
#include "models/network/state.h"

#include <math.h>

typedef struct Resident {
    GridEntry entry;
    OrrAddress address;
    bool moves;
} Resident;

typedef struct Roaming {
    OrrPoint filed;
    OrrHandle straying;
    bool strayed;
    Seat *next_strayed;
} Roaming;

static double slack_of(const Grid *grid) { return 0.25 / grid->scale; }

void open_space(OrrContext *sim, OrrNetwork *network, double reach) {
    open_grid(sim, &network->state->places, 1.5 * reach, network->node_count / 2);
}

static void strike_off(OrrContext *sim, Grid *grid, const Seat *seat) {
    if (seat->roaming) orr_cancel(sim, seat->roaming->straying);
    OrrPoint filed = seat->roaming ? seat->roaming->filed : seat->motion.place;
    Bucket *bucket = bucket_of(grid, grid_entry(grid, filed).cell);
    Resident *resident = bucket->entries;
    while (resident->address != adapter_of(seat)->address) resident++;
    *resident = ((Resident *)bucket->entries)[--bucket->count];
}

static void stray(OrrContext *sim, OrrNetwork *network, Seat *seat) {
    (void)sim;
    if (seat->roaming->strayed) return;
    seat->roaming->strayed = true;
    seat->roaming->next_strayed = network->state->strayed;
    network->state->strayed = seat;
}

static void note_speed(const OrrContext *sim, State *state, double speed) {
    int rank = speed < 1 ? 0 : ilogb(speed) + 1;
    state->filed_at[rank] = orr_now(sim);
    if (rank >= state->speed_classes) state->speed_classes = rank + 1;
}

static void file(OrrContext *sim, OrrNetwork *network, Seat *seat) {
    Grid *grid = &network->state->places;
    GridEntry entry = grid_entry(grid, place_at(sim, &seat->motion, orr_now(sim)));
    bool moves = is_moving(&seat->motion);
    *(Resident *)extend_bucket(sim, bucket_of(grid, entry.cell), sizeof(Resident)) =
        (Resident){entry, adapter_of(seat)->address, moves};
    if (!moves && !seat->roaming) return;
    if (!seat->roaming) seat->roaming = orr_allocate(sim, sizeof *seat->roaming);
    seat->roaming->filed = entry.place;
    if (!moves) return;
    double speed = hypot(seat->motion.velocity.x, seat->motion.velocity.y);
    note_speed(sim, network->state, speed);
    double ticks = slack_of(grid) / speed * sim->ticks_per_second;
    if (ticks >= (double)(ORR_NEVER - orr_now(sim)) / 2) return;
    if (ticks < 2)
        stray(sim, network, seat);
    else
        seat->roaming->straying = orr_act_after(sim, (OrrTime)ticks - 1, ORR_ACTION(stray), seat);
}

static void file_strays(OrrContext *sim, OrrNetwork *network) {
    Seat *seat = network->state->strayed;
    network->state->strayed = NULL;
    while (seat) {
        Seat *next = seat->roaming->next_strayed;
        seat->roaming->strayed = false;
        strike_off(sim, &network->state->places, seat);
        file(sim, network, seat);
        seat = next;
    }
}

static bool is_same_point(OrrPoint first, OrrPoint second) {
    return first.x == second.x && first.y == second.y;
}

void move_seat(OrrContext *sim, OrrNetwork *network, Seat *seat, const Motion *motion) {
    if (seat->joined) {
        if (seat->motion.since == motion->since &&
            is_same_point(seat->motion.place, motion->place) &&
            is_same_point(seat->motion.velocity, motion->velocity))
            return;
        strike_off(sim, &network->state->places, seat);
    }
    seat->motion = *motion;
    file(sim, network, seat);
}

/* How much wider a search must be for nodes that move, as they were at `time`. Only those that
 * have been filed since can have been further off than the slack. */
static double margin_of(const OrrContext *sim, const State *state, OrrTime time) {
    if (!state->speed_classes) return 0;
    int rank = state->speed_classes - 1;
    while (rank >= 0 && state->filed_at[rank] <= time) rank--;
    double way = rank < 0 ? 0 : ldexp(orr_to_seconds(sim, orr_now(sim) - time), rank);
    return slack_of(&state->places) + way;
}

size_t find_around(OrrContext *sim, OrrNetwork *network, OrrAddress self, OrrPoint centre,
                   OrrTime time, double radius) {
    State *state = network->state;
    state->neighbours.count = 0;
    if (radius < 0) return 0;
    file_strays(sim, network);
    double wider = radius + margin_of(sim, state, time);
    for (Search search = search_grid(&state->places, centre, wider); next_bucket(&search);) {
        const Resident *residents = search.bucket->entries;
        for (const Resident *one = residents; one < residents + search.bucket->count; one++) {
            if (!is_found(&search, &one->entry) || one->address == self) continue;
            OrrPoint place = one->entry.place;
            if (one->moves) place = place_at(sim, &seat_at(network, one->address)->motion, time);
            double square = squared_distance(place, centre);
            if (square > radius * radius) continue;
            orr_prefetch(seat_at(network, one->address), offsetof(Seat, sending));
            *(OrrNeighbour *)push_scratch(sim, &state->neighbours, sizeof(OrrNeighbour)) =
                (OrrNeighbour){one->address, sqrt(square)};
        }
    }
    return state->neighbours.count;
}

size_t orr_find_neighbours(OrrContext *sim, OrrNetwork *network, const OrrAdapter *adapter,
                           double radius, const OrrNeighbour **neighbours) {
    OrrPoint centre = place_at(sim, &seat_of(adapter)->motion, orr_now(sim));
    size_t count = find_around(sim, network, adapter->address, centre, orr_now(sim), radius);
    *neighbours = network->state->neighbours.items;
    return count;
}

OrrAddress find_nearest(OrrContext *sim, OrrNetwork *network, const Seat *seat) {
    const OrrNeighbour *found = NULL;
    size_t count = 0;
    double radius = 0.5 / network->state->places.scale;
    for (int round = 0; !count && round <= 8; round++) {
        count = orr_find_neighbours(sim, network, adapter_of(seat), round < 8 ? radius : INFINITY,
                                    &found);
        radius *= 2;
    }
    OrrNeighbour best = {0, INFINITY};
    for (size_t i = 0; i < count; i++) {
        bool tied = found[i].distance == best.distance && found[i].address < best.address;
        if (tied || found[i].distance < best.distance) best = found[i];
    }
    return best.address;
}
