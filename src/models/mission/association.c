/* Plots are sorted along one axis, so that each track tries only those of a thin slice. */
#include "models/mission/association.h"

#include "models/mission/scratch.h"

#include <stdlib.h>

enum { FEW = 16 };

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
    double widest; /* the greatest variance of a plot along it */
    Slot *slots;
} Sweep;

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

static void try_pair(OrrContext *sim, Pairings *pairings, Candidates tracks, Candidates plots,
                     Pairing pairing, double gate) {
    const Candidate *track = &tracks.items[pairing.track];
    pairing.tentative = track->tentative;
    pairing.separation =
        separation(&track->fix, &plots.items[pairing.plot].fix, &pairing.determinant);
    if (!(pairing.separation <= gate * gate && pairing.determinant > 0)) return;
    if (pairings->count == pairings->capacity) {
        pairings->capacity *= 2;
        Pairing *grown = orr_allocate(sim, pairings->capacity * sizeof *grown);
        memcpy(grown, pairings->items, pairings->count * sizeof *grown);
        leave_scratch(sim, pairings->local, pairings->items);
        pairings->items = grown;
    }
    pairings->items[pairings->count++] = pairing;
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
    }
    qsort(sweep.slots, plots.count, sizeof(Slot), by_coordinate);
    return sweep;
}

static void sweep_pairs(OrrContext *sim, Pairings *pairings, Candidates tracks, Candidates plots,
                        double gate) {
    Sweep sweep = sort_plots(sim, plots);
    for (uint32_t track = 0; track < tracks.count; track++) {
        const Fix *fix = &tracks.items[track].fix;
        double centre = coordinate_of(fix, sweep.axis);
        double reach = gate * sqrt(fix->spread[sweep.axis][sweep.axis] + sweep.widest);
        size_t low = 0;
        for (size_t high = plots.count; low < high;) {
            size_t middle = (low + high) / 2;
            bool before = sweep.slots[middle].coordinate < centre - reach;
            *(before ? &low : &high) = middle + before;
        }
        for (; low < plots.count && sweep.slots[low].coordinate <= centre + reach; low++)
            try_pair(sim, pairings, tracks, plots, (Pairing){.track = track, sweep.slots[low].plot},
                     gate);
    }
    orr_free(sim, sweep.slots);
}

void associate(OrrContext *sim, Candidates tracks, Candidates plots, double gate) {
    Pairings pairings;
    pairings.items = pairings.local;
    pairings.count = 0;
    pairings.capacity = FEW;
    for (size_t i = 0; i < plots.count; i++) plots.items[i].partner = UNPAIRED;
    for (uint32_t track = 0; track < tracks.count; track++) {
        tracks.items[track].partner = UNPAIRED;
        for (uint32_t plot = 0; plots.count <= FEW && plot < plots.count; plot++)
            try_pair(sim, &pairings, tracks, plots, (Pairing){.track = track, plot}, gate);
    }
    if (plots.count > FEW) sweep_pairs(sim, &pairings, tracks, plots, gate);
    if (pairings.count > 1) {
        for (size_t i = 0; i < pairings.count; i++)
            pairings.items[i].separation += log(pairings.items[i].determinant);
        qsort(pairings.items, pairings.count, sizeof(Pairing), by_likelihood);
    }
    for (const Pairing *pairing = pairings.items; pairing < pairings.items + pairings.count;
         pairing++) {
        uint32_t *of_track = &tracks.items[pairing->track].partner;
        uint32_t *of_plot = &plots.items[pairing->plot].partner;
        if (*of_track != UNPAIRED || *of_plot != UNPAIRED) continue;
        *of_track = pairing->plot;
        *of_plot = pairing->track;
    }
    leave_scratch(sim, pairings.local, pairings.items);
}
