/* Sizing the grids from the ranges, speeds and numbers that the components have declared. */
#include "models/proxy/directory.h"

#include <stdlib.h>

#define EARTH_AREA 5.1e14
#define SMALLEST_CELL 256.0

/* Wide cells take fewer messages, and narrow ones fewer tests of pairs. A cell's face is made to
 * hold so many objects that are spread over the earth, within these multiples of the range. */
enum { OBJECTS_PER_FACE = 32, FEWEST_RANGES = 4, MOST_RANGES = 32 };

enum { TOLERANCES_PER_RANGE = 16, RARE = 32, MOST_OVERSIZE = 64 };

static int by_range(const void *first_pointer, const void *second_pointer) {
    double first = ((const Interest *)first_pointer)->range;
    double second = ((const Interest *)second_pointer)->range;
    return (first > second) - (first < second);
}

/* Every publisher pays for another level, so a few subscribers rather make do with one that does
 * not fit them: they cover many of its cells, or get more proxies than they need. */
static bool is_rare(const Directory *directory, const Interest *interest) {
    return (double)interest->entities * RARE <= directory->publishers;
}

static double reach_of(double range, double margin) {
    return fmax(range + margin, SMALLEST_CELL / FEWEST_RANGES);
}

static void add_level(Directory *directory, double reach) {
    double size = sqrt(OBJECTS_PER_FACE * EARTH_AREA / fmax(directory->publishers, 1));
    directory->levels[directory->level_count++] = (Level){
        fmin(fmax(size, FEWEST_RANGES * reach), MOST_RANGES * reach), reach / TOLERANCES_PER_RANGE};
}

/* The interests are sorted, and their ranges are finite and differ. */
static void choose_levels(Directory *directory, const Interest *interests, size_t count,
                          double margin) {
    double waiting = INFINITY; /* the least reach that has been left to the next level */
    for (size_t i = 0; i < count; i++) {
        double reach = reach_of(interests[i].range, margin);
        double next = i + 1 < count ? reach_of(interests[i + 1].range, margin) : INFINITY;
        bool rare = is_rare(directory, &interests[i]);
        double widest = directory->levels[directory->level_count - 1].cell_size;
        if (reach > widest * (rare ? 2 : 0.5) && directory->level_count < MAX_LEVELS) {
            waiting = fmin(waiting, reach);
            if (rare && next <= MOST_OVERSIZE * waiting) continue;
            add_level(directory, reach);
        }
        directory->levels[directory->level_count - 1].longest_range = interests[i].range;
        waiting = INFINITY;
    }
}

bool lay_out_levels(OrrSetup *setup, Directory *directory) {
    Interest *sorted = orr_keep(setup, directory->interest_count * sizeof *sorted);
    if (!sorted) return false;
    size_t count = 0;
    for (const Interest *next = directory->interests; next; next = next->next)
        if (isfinite(next->range)) sorted[count++] = *next;
    qsort(sorted, count, sizeof *sorted, by_range);
    size_t distinct = 0;
    for (size_t i = 0; i < count; i++) {
        if (distinct && sorted[distinct - 1].range == sorted[i].range) {
            sorted[distinct - 1].entities += sorted[i].entities;
        } else {
            sorted[distinct++] = sorted[i];
        }
    }
    double delay = (double)directory->delay / orr_setup_ticks_per_second(setup);
    directory->level_count = 1;
    choose_levels(directory, sorted, distinct, leeway(directory->greatest_speed, delay));
    for (const Interest *next = directory->interests; next; next = next->next) {
        const OrrClass *wanted = next->object_class;
        for (uint32_t number = wanted->number; number <= wanted->last; number++)
            directory->classes[number].levels |= 1U << level_for(directory, next->range);
    }
    return true;
}

uint32_t level_for(const Directory *directory, double range) {
    if (isinf(range)) return ANYWHERE;
    uint32_t level = ANYWHERE + 1;
    while (level < directory->level_count && directory->levels[level].longest_range < range)
        level++;
    return level;
}
