#include "base/region.h"

#include "base/format.h"

#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

/* Blocks grow with the region, so that thousands of small ones stay small. */
enum { SMALLEST_BLOCK = 2 * 1024, LARGEST_BLOCK = 32 * 1024, ALIGNMENT = 16 };
enum { BULK = 512 * 1024 };

typedef struct RegionBlock {
    struct RegionBlock *next;
    _Alignas(ALIGNMENT) unsigned char bytes[];
} RegionBlock;

static unsigned char *add_block(Region *region, size_t size) {
    RegionBlock *block = calloc(1, sizeof *block + size);
    if (!block) return NULL;
    block->next = region->blocks;
    region->blocks = block;
    region->size += size;
    return block->bytes;
}

void *region_allocate(Region *region, size_t size) {
    if (size > SIZE_MAX / 2) return NULL;
    size = size ? (size + ALIGNMENT - 1) & ~(size_t)(ALIGNMENT - 1) : ALIGNMENT;
    if (size > region->left) {
        size_t block_size = SMALLEST_BLOCK + region->size / 4;
        if (block_size > LARGEST_BLOCK) block_size = LARGEST_BLOCK;
        if (size > block_size / 4) return add_block(region, size);
        unsigned char *bytes = add_block(region, block_size);
        if (!bytes) return NULL;
        region->next = bytes;
        region->left = block_size;
    }
    void *piece = region->next;
    region->next += size;
    region->left -= size;
    return piece;
}

/* From the far end of the block, which leaves `next` aligned. */
char *region_allocate_text(Region *region, size_t size) {
    if (size > region->left) return region_allocate(region, size);
    region->left -= size;
    return (char *)region->next + region->left;
}

void *region_copy(Region *region, const void *bytes, size_t size) {
    void *copy = region_allocate(region, size);
    return copy && size ? memcpy(copy, bytes, size) : copy;
}

char *region_format(Region *region, const char *format, ...) {
    char start[256];
    va_list arguments;
    va_start(arguments, format);
    int length = format_list(start, sizeof start, format, arguments);
    va_end(arguments);
    size_t size = (size_t)length + 1;
    char *text = length < 0 ? NULL : region_allocate_text(region, size);
    if (!text || size <= sizeof start) return text ? memcpy(text, start, size) : NULL;
    va_start(arguments, format);
    format_list(text, size, format, arguments);
    va_end(arguments);
    return text;
}

char *region_join(Region *region, const char *first, const char *between, const char *second) {
    char *text = region_allocate_text(region, strlen(first) + strlen(between) + strlen(second) + 1);
    if (text) stpcpy(stpcpy(stpcpy(text, first), between), second);
    return text;
}

void region_add_bulk(Region *region) {
    unsigned char *bytes = add_block(region, BULK);
    if (!bytes) return;
    region->next = bytes;
    region->left = BULK;
    size_t page = (size_t)sysconf(_SC_PAGESIZE);
    madvise(bytes + page - (uintptr_t)bytes % page, BULK - page, MADV_POPULATE_WRITE);
}

void region_lend(Region *lender, Region *borrower) {
    *borrower = (Region){.next = lender->next, .left = lender->left};
    lender->left = 0;
}

void region_take_back(Region *lender, Region *borrower) {
    /* One that has needed blocks of its own may have moved on to them. */
    if (borrower->blocks) return;
    lender->next = borrower->next;
    lender->left = borrower->left;
    borrower->left = 0;
}

void region_free(Region *region) {
    RegionBlock *block = region->blocks;
    *region = (Region){0};
    while (block) {
        RegionBlock *next = block->next;
        free(block);
        block = next;
    }
}
