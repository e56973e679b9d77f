/* A spatial index over an unbounded plane: square cells, hashed into buckets. Entries are kept by
 * value, so that a search reads memory in order, and each begins with a GridEntry. */
#ifndef MODELS_NETWORK_GRID_H
#define MODELS_NETWORK_GRID_H

#include <orrery/network.h>

typedef struct GridEntry {
    OrrPoint place;
    uint64_t cell;
} GridEntry;

typedef struct Bucket {
    void *entries;
    uint32_t count;
    uint32_t capacity;
    OrrTime end; /* where entries expire: the latest, which spares a search reading them */
} Bucket;

typedef struct Grid {
    double scale; /* cells to the metre */
    uint32_t mask;
    uint32_t row_step;
    Bucket *buckets;
} Grid;

/* `side` may be infinite. The grid is made for about `count` occupied cells. */
void open_grid(OrrContext *sim, Grid *grid, double side, size_t count);

GridEntry grid_entry(const Grid *grid, OrrPoint place);

static inline Bucket *bucket_of(const Grid *grid, uint64_t cell) {
    return &grid->buckets[((uint32_t)cell + (uint32_t)(cell >> 32) * grid->row_step) & grid->mask];
}

/* Room for one more entry. */
void *extend_bucket(OrrContext *sim, Bucket *bucket, size_t size);

/* Goes through the cells that a disc touches, or through all buckets if those are fewer:
 *
 *     for (Search search = search_grid(grid, centre, radius); next_bucket(&search);)
 *         for each entry of search.bucket: if (is_found(&search, entry)) ...
 */
typedef struct Search {
    const Grid *grid;
    Bucket *bucket;
    bool everywhere;
    uint64_t cell;
    uint32_t column;
    uint32_t row;
    uint32_t first_column;
    uint32_t last_column;
    uint32_t last_row;
} Search;

Search search_grid(const Grid *grid, OrrPoint centre, double radius);

static inline bool next_bucket(Search *search) {
    for (;;) {
        if (search->column > search->last_column) {
            if (search->row == search->last_row) return false;
            search->column = search->first_column;
            search->row++;
        }
        search->cell = (uint64_t)search->row << 32 | search->column++;
        search->bucket = bucket_of(search->grid, search->cell);
        if (search->bucket->count) return true;
    }
}

/* Cells may share a bucket, and an entry must be found only once. */
static inline bool is_found(const Search *search, const GridEntry *entry) {
    return search->everywhere || entry->cell == search->cell;
}

static inline double squared_distance(OrrPoint first, OrrPoint second) {
    double dx = first.x - second.x;
    double dy = first.y - second.y;
    return dx * dx + dy * dy;
}

#endif
