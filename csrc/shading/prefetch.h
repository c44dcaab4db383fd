/* Memory that will be needed soon. The interpreter asks for it a little at a time, between its
 * instructions: all at once, it would fill the processor's queue and hold up the arithmetic. */
#pragma once

#include "runtime/compiler.h"

enum { CACHE_LINE = 64, PREFETCH_STEP = 4 * CACHE_LINE, MOST_RANGES = 8 };

/* The last step may pass the end of an array, where a pointer may not go. */
typedef struct {
    uintptr_t next, end;
} Range;

typedef struct {
    Range ranges[MOST_RANGES];
    size_t count, steps;
} Upcoming;

/* Quicker than zeroing the ranges too. */
INLINE void expect_nothing(Upcoming *upcoming) {
    upcoming->count = upcoming->steps = 0;
}

/* It is only a hint, so ranges beyond the last place are dropped. */
INLINE void expect(Upcoming *upcoming, const void *start, size_t bytes) {
    if (upcoming->count == MOST_RANGES)
        return;
    upcoming->ranges[upcoming->count++] = (Range){(uintptr_t)start, (uintptr_t)start + bytes};
    upcoming->steps += DIVIDE_UP(bytes, PREFETCH_STEP);
}

/* Asks for up to so many steps, from the last range first, and takes them off the list. */
INLINE void prefetch_steps(Upcoming *upcoming, size_t steps) {
    while (upcoming->count) {
        Range *range = &upcoming->ranges[upcoming->count - 1];
        uintptr_t at = range->next;
        for (; steps && at < range->end; steps--, at += PREFETCH_STEP)
            UNROLLED for (uintptr_t line = 0; line < PREFETCH_STEP; line += CACHE_LINE)
                PREFETCH((const void *)(at + line)); // NOLINT(performance-no-int-to-ptr)
        range->next = at;
        if (!steps)
            return;
        upcoming->count--;
    }
}
