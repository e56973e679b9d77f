/* Plots are sorted along one axis, so that each track tries only those of a thin slice. */
#include "models/mission/association.h"

#include "models/mission/scratch.h"

#include <stdlib.h>

/* In a crowd a track competes for its nearest few plots only, and failing those takes what is left.
 */
enum { FEW = 16, CHOICES = 8 };

typedef struct Pairing {
    bool tentative;
    uint32_t track;
    uint32_t plot;
    double separation; /* at last with the logarithm of the spread, as a likelihood has it */
    double determinant;
} Pairing;

typedef struct Pairings {
    Pairing *items;
    size_t count;
    size_t capacity;
    Pairing local[FEW];
} Pairings;

typedef struct Slot {
    double coordinate;
    uint32_t plot;
} Slot;

typedef struct Sweep {
    int axis;
    double widest;      /* the greatest variance of a plot along it */
    double widest_turn; /* and the most that a turn adds */
    Slot *slots;        /* NULL if the plots are few */
} Sweep;

typedef struct Search {
    Candidates tracks;
    Candidates plots;
    double gate;
    bool turning;
    Sweep sweep;
} Search;

/* The free plots that are nearest to one track, the nearest first. */
typedef struct Choices {
    size_t count;
    Pairing items[CHOICES];
} Choices;

static double coordinate_of(const Fix *fix, int axis) {
    const double coordinates[] = {fix->position.x, fix->position.y, fix->position.z};
    return coordinates[axis];
}

static int by_coordinate(const void *first_pointer, const void *second_pointer) {
    const Slot *first = first_pointer;
    const Slot *second = second_pointer;
    if (first->coordinate != second->coordinate)
        return first->coordinate < second->coordinate ? -1 : 1;
    return first->plot < second->plot ? -1 : 1;
}

static int by_likelihood(const void *first_pointer, const void *second_pointer) {
    const Pairing *first = first_pointer;
    const Pairing *second = second_pointer;
    if (first->tentative != second->tentative) return first->tentative ? 1 : -1;
    if (first->separation != second->separation)
        return first->separation < second->separation ? -1 : 1;
    if (first->track != second->track) return first->track < second->track ? -1 : 1;
    return first->plot < second->plot ? -1 : 1;
}

static bool are_opposed(OrrIdentity first, OrrIdentity second) {
    return (first == ORR_FRIEND && second == ORR_HOSTILE) ||
           (first == ORR_HOSTILE && second == ORR_FRIEND);
}

static void try_pair(const Search *search, uint32_t track_index, uint32_t plot_index,
                     Choices *choices) {
    const Candidate *track = &search->tracks.items[track_index];
    const Candidate *plot = &search->plots.items[plot_index];
    if (plot->partner != UNPAIRED || are_opposed(track->identity, plot->identity) ||
        (search->turning && track->kin != plot->kin))
        return;
    Pairing pairing = {track->tentative, track_index, plot_index};
    pairing.separation =
        separation(&track->fix, &plot->fix, search->turning ? track->turn + plot->turn : 0,
                   &pairing.determinant);
    if (!(pairing.separation <= search->gate * search->gate && pairing.determinant > 0)) return;
    size_t place = choices->count;
    if (place < CHOICES) choices->count++;
    for (; place && choices->items[place - 1].separation > pairing.separation; place--)
        if (place < CHOICES) choices->items[place] = choices->items[place - 1];
    if (place < CHOICES) choices->items[place] = pairing;
}

/* Targets spread out over the surface, so the axis that is nearest to level parts them best. */
static Sweep sort_plots(OrrContext *sim, Candidates plots) {
    Sweep sweep = {.slots = orr_allocate(sim, plots.count * sizeof(Slot))};
    const Fix *any = &plots.items[0].fix;
    for (int axis = 1; axis < 3; axis++)
        if (fabs(coordinate_of(any, axis)) < fabs(coordinate_of(any, sweep.axis)))
            sweep.axis = axis;
    for (uint32_t i = 0; i < plots.count; i++) {
        const Fix *fix = &plots.items[i].fix;
        sweep.slots[i] = (Slot){coordinate_of(fix, sweep.axis), i};
        sweep.widest = fmax(sweep.widest, fix->spread[sweep.axis][sweep.axis]);
        sweep.widest_turn = fmax(sweep.widest_turn, plots.items[i].turn);
    }
    qsort(sweep.slots, plots.count, sizeof(Slot), by_coordinate);
    return sweep;
}

static void find_choices(const Search *search, uint32_t index, Choices *choices) {
    const Candidate *track = &search->tracks.items[index];
    const Sweep *sweep = &search->sweep;
    size_t count = search->plots.count;
    choices->count = 0;
    if (track->partner != UNPAIRED || (search->turning && !track->kin)) return;
    if (!sweep->slots) {
        for (uint32_t plot = 0; plot < count; plot++) try_pair(search, index, plot, choices);
        return;
    }
    double centre = coordinate_of(&track->fix, sweep->axis);
    double turn = search->turning ? track->turn + sweep->widest_turn : 0;
    double reach =
        search->gate * sqrt(track->fix.spread[sweep->axis][sweep->axis] + sweep->widest + turn);
    size_t low = 0;
    for (size_t high = count; low < high;) {
        size_t middle = (low + high) / 2;
        bool before = sweep->slots[middle].coordinate < centre - reach;
        *(before ? &low : &high) = middle + before;
    }
    for (; low < count && sweep->slots[low].coordinate <= centre + reach; low++)
        try_pair(search, index, sweep->slots[low].plot, choices);
}

static void add_choices(OrrContext *sim, Pairings *pairings, const Choices *choices) {
    if (pairings->count + choices->count > pairings->capacity) {
        pairings->capacity *= 2;
        Pairing *grown = orr_allocate(sim, pairings->capacity * sizeof *grown);
        memcpy(grown, pairings->items, pairings->count * sizeof *grown);
        leave_scratch(sim, pairings->local, pairings->items);
        pairings->items = grown;
    }
    for (size_t i = 0; i < choices->count; i++)
        pairings->items[pairings->count++] = choices->items[i];
}

/* False if either is taken. */
static bool join(const Search *search, const Pairing *pairing) {
    Candidate *track = &search->tracks.items[pairing->track];
    Candidate *plot = &search->plots.items[pairing->plot];
    if (track->partner != UNPAIRED || plot->partner != UNPAIRED) return false;
    track->partner = pairing->plot;
    plot->partner = pairing->track;
    track->turned = plot->turned = search->turning;
    return true;
}

/* Returns how many pairs it has made. */
static size_t pair_up(OrrContext *sim, const Search *search) {
    Pairings pairings;
    pairings.items = pairings.local;
    pairings.count = 0;
    pairings.capacity = FEW;
    Choices choices;
    bool crowded = false;
    for (uint32_t track = 0; track < search->tracks.count; track++) {
        find_choices(search, track, &choices);
        add_choices(sim, &pairings, &choices);
        crowded |= choices.count == CHOICES;
    }
    if (pairings.count > 1) {
        for (size_t i = 0; i < pairings.count; i++)
            pairings.items[i].separation += log(pairings.items[i].determinant);
        qsort(pairings.items, pairings.count, sizeof(Pairing), by_likelihood);
    }
    size_t pairs = 0;
    for (size_t i = 0; i < pairings.count; i++) pairs += join(search, &pairings.items[i]);
    leave_scratch(sim, pairings.local, pairings.items);
    for (uint32_t track = 0; crowded && track < search->tracks.count; track++) {
        find_choices(search, track, &choices);
        pairs += choices.count && join(search, choices.items);
    }
    return pairs;
}

void associate(OrrContext *sim, Candidates tracks, Candidates plots, double gate) {
    Search search = {tracks, plots, gate};
    for (size_t i = 0; i < plots.count; i++) plots.items[i].partner = UNPAIRED;
    for (size_t i = 0; i < tracks.count; i++) tracks.items[i].partner = UNPAIRED;
    if (plots.count > FEW) search.sweep = sort_plots(sim, plots);
    size_t pairs = pair_up(sim, &search);
    search.turning = true;
    if (pairs < tracks.count && pairs < plots.count) pair_up(sim, &search);
    if (search.sweep.slots) orr_free(sim, search.sweep.slots);
}
