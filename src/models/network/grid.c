#include "models/network/grid.h"

#include <math.h>

void open_grid(OrrContext *sim, Grid *grid, double side, size_t count) {
    uint32_t buckets = 1;
    while (buckets < count && isfinite(side)) buckets *= 2;
    /* A step in the golden ratio keeps rows apart, whatever the shape of the occupied area. */
    *grid = (Grid){.scale = 1 / fmax(side, 1e-6),
                   .mask = buckets - 1,
                   .row_step = (uint32_t)(buckets * 0.6180339887) | 1,
                   .buckets = orr_allocate(sim, buckets * sizeof(Bucket))};
}

/* Cells are counted from far off, so that all are positive. The outermost take the rest. */
static uint32_t cell_along(const Grid *grid, double coordinate) {
    double cell = coordinate * grid->scale + 0x1p30;
    return cell > 0 ? (cell < 0x1p31 ? (uint32_t)cell : UINT32_C(1) << 31) : 0;
}

GridEntry grid_entry(const Grid *grid, OrrPoint place) {
    return (GridEntry){place,
                       (uint64_t)cell_along(grid, place.y) << 32 | cell_along(grid, place.x)};
}

void *extend_bucket(OrrContext *sim, Bucket *bucket, size_t size) {
    if (bucket->count == bucket->capacity) {
        bucket->capacity = 2 * bucket->capacity + 1;
        bucket->entries = orr_reallocate(sim, bucket->entries, bucket->capacity * size);
    }
    return (unsigned char *)bucket->entries + bucket->count++ * size;
}

Search search_grid(const Grid *grid, OrrPoint centre, double radius) {
    Search all = {grid, .everywhere = true, .last_column = grid->mask};
    if (!isfinite(radius)) return all;
    Search search = {grid, .row = cell_along(grid, centre.y - radius),
                     .last_row = cell_along(grid, centre.y + radius),
                     .first_column = cell_along(grid, centre.x - radius),
                     .last_column = cell_along(grid, centre.x + radius)};
    search.column = search.first_column;
    uint64_t columns = (uint64_t)search.last_column - search.first_column + 1;
    uint64_t rows = (uint64_t)search.last_row - search.row + 1;
    return columns * rows > grid->mask ? all : search;
}
