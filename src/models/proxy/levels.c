/* Sizing the grids from the ranges, speeds and numbers that the components have declared. */
#include "models/proxy/directory.h"

#include <stdlib.h>

#define EARTH_AREA 5.1e14
#define SMALLEST_CELL 256.0

/* Wide cells take fewer messages, and narrow ones fewer tests of pairs. A cell's face is made to
 * hold so many objects that are spread over the earth, within these multiples of the range. */
enum { OBJECTS_PER_FACE = 32, FEWEST_RANGES = 4, MOST_RANGES = 32 };

enum { TOLERANCES_PER_RANGE = 16, RARE = 32 };

static int by_range(const void *first_pointer, const void *second_pointer) {
    double first = ((const Interest *)first_pointer)->range;
    double second = ((const Interest *)second_pointer)->range;
    return (first > second) - (first < second);
}

/* Every publisher pays for another level, so a few subscribers rather cover many cells. */
static bool serves(const Directory *directory, const Level *level, const Interest *interest,
                   double reach) {
    if (level == &directory->levels[ANYWHERE]) return false;
    bool rare = (double)interest->entities * RARE <= directory->publishers;
    return reach <= level->cell_size * (rare ? 2 : 0.5) || directory->level_count == MAX_LEVELS;
}

static uint32_t choose_level(Directory *directory, const Interest *interest, double margin) {
    if (isinf(interest->range)) return ANYWHERE;
    double reach = fmax(interest->range + margin, SMALLEST_CELL / FEWEST_RANGES);
    Level *level = &directory->levels[directory->level_count - 1];
    if (!serves(directory, level, interest, reach)) {
        double size = sqrt(OBJECTS_PER_FACE * EARTH_AREA / fmax(directory->publishers, 1));
        level = &directory->levels[directory->level_count++];
        level->cell_size = fmin(fmax(size, FEWEST_RANGES * reach), MOST_RANGES * reach);
        level->tolerance = reach / TOLERANCES_PER_RANGE;
    }
    level->longest_range = interest->range;
    return (uint32_t)(level - directory->levels);
}

bool lay_out_levels(OrrSetup *setup, Directory *directory) {
    Interest *sorted = orr_keep(setup, directory->interest_count * sizeof *sorted);
    if (!sorted) return false;
    size_t count = 0;
    for (const Interest *next = directory->interests; next; next = next->next)
        sorted[count++] = *next;
    qsort(sorted, count, sizeof *sorted, by_range);

    /* Equal ranges must come to one level, whatever their order. */
    double delay = (double)directory->delay / orr_setup_ticks_per_second(setup);
    directory->level_count = 1;
    for (size_t first = 0, end = 0; first < count; first = end) {
        Interest all = {.range = sorted[first].range};
        for (; end < count && sorted[end].range == all.range; end++)
            all.entities += sorted[end].entities;
        uint32_t level = choose_level(directory, &all, leeway(directory->greatest_speed, delay));
        for (size_t i = first; i < end; i++) {
            const OrrClass *wanted = sorted[i].object_class;
            for (uint32_t number = wanted->number; number <= wanted->last; number++)
                directory->classes[number].levels |= 1U << level;
        }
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
