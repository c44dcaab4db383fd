/* All of the core's memory. Any thread may call these, with or without the GIL. */
#pragma once

#include "runtime/compiler.h"

/* 64-byte aligned and uninitialised, or NULL. Large blocks are recycled, because fresh pages cost
 * as much to fault in as a simple frame costs to draw. */
void *memory_take(size_t bytes);
void memory_give(void *block); /* NULL is fine */

/* For tests: makes the allocation after the next `successes` fail (negative: none), and returns how
 * many blocks are in use. */
ptrdiff_t memory_fail_after(ptrdiff_t successes);

/* Many allocations that end together. All zeros is an empty arena. One thread at a time. */
typedef struct {
    void *blocks;
    char *next;
    size_t room;
} Arena;

void *arena_take(Arena *arena, size_t bytes);         /* as memory_take */
void *arena_take_exactly(Arena *arena, size_t bytes); /* reserves nothing for later calls */
void *arena_zeros(Arena *arena, size_t bytes);
void arena_release(Arena *arena);
