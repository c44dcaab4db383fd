/* Memory that will be needed soon. The interpreter asks for it a little at a time, between its
 * instructions: all at once, it would fill the processor's queue and hold up the arithmetic. */
#pragma once

#include "runtime/compiler.h"

enum { CACHE_LINE = 64, MOST_RANGES = 8 };

typedef struct {
    const char *start;
    size_t bytes;
} Range;

typedef struct {
    Range ranges[MOST_RANGES];
    size_t count, lines;
} Upcoming;

/* Quicker than zeroing the ranges too. */
INLINE void expect_nothing(Upcoming *upcoming) {
    upcoming->count = upcoming->lines = 0;
}

/* It is only a hint, so ranges beyond the last place are dropped. */
INLINE void expect(Upcoming *upcoming, const void *start, size_t bytes) {
    if (upcoming->count == MOST_RANGES)
        return;
    upcoming->ranges[upcoming->count++] = (Range){start, bytes};
    upcoming->lines += DIVIDE_UP(bytes, CACHE_LINE);
}

/* Asks for up to so many lines of the last range, and takes them off it. */
INLINE void prefetch_lines(Upcoming *upcoming, size_t lines) {
    while (lines && upcoming->count) {
        Range *range = &upcoming->ranges[upcoming->count - 1];
        const size_t bytes = LESSER(lines * CACHE_LINE, range->bytes);
        for (size_t done = 0; done < bytes; done += CACHE_LINE)
            PREFETCH(range->start + done);
        lines -= DIVIDE_UP(bytes, CACHE_LINE);
        *range = (Range){range->start + bytes, range->bytes - bytes};
        upcoming->count -= !range->bytes;
    }
}
