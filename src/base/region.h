/* Memory that is handed out piece by piece and freed all at once. A region starts zeroed. */
#ifndef BASE_REGION_H
#define BASE_REGION_H

#include <stddef.h>

typedef struct Region {
    struct RegionBlock *blocks;
    unsigned char *next;
    size_t left;
    size_t size; /* of all its blocks */
} Region;

/* Zeroed and aligned to 16 bytes; NULL if there is no memory. */
void *region_allocate(Region *region, size_t size);
void *region_copy(Region *region, const void *bytes, size_t size);

/* Zeroed and not aligned, so that short texts lie side by side. */
char *region_allocate_text(Region *region, size_t size);
char *region_format(Region *region, const char *format, ...) __attribute__((format(printf, 2, 3)));
char *region_join(Region *region, const char *first, const char *between, const char *second);

/* Starts a large block whose pages come all at once, which is cheaper than a fault for each.
 * Without the memory for one, it does nothing. */
void region_add_bulk(Region *region);

/* An empty region hands out the rest of another's latest block, and later returns what is left. */
void region_lend(Region *lender, Region *borrower);
void region_take_back(Region *lender, Region *borrower);

void region_free(Region *region);

#endif
