#include "runtime/memory.h"

#include "runtime/platform.h"

#include <stdatomic.h>
#include <string.h>

enum { HEADER = 64, SMALLEST_KEPT = 1 << 15, MOST_KEPT = 128, ARENA_BLOCK = 1 << 19 };

#ifdef LIGHTLAB_EXACT_MEMORY /* every request is its own block, so that a sanitizer sees its ends \
                              */
static const size_t kept_budget = 0, arena_block = 0;
#else
static const size_t kept_budget = (size_t)320 << 20, arena_block = ARENA_BLOCK;
#endif

typedef struct {
    size_t size;
    void *previous; /* in an arena */
} Header;

static Header *kept[MOST_KEPT]; /* oldest first */
static size_t kept_count, kept_bytes;
static atomic_ptrdiff_t blocks_in_use, successes_left = -1;

static Header *header_of(void *block) {
    return (Header *)((char *)block - HEADER);
}

static Header *unkeep(size_t index) {
    Header *header = kept[index];
    kept_bytes -= header->size;
    for (kept_count--; index < kept_count; index++)
        kept[index] = kept[index + 1];
    return header;
}

/* The newest block that fits closely is the likeliest to be in cache. */
static Header *recycle(size_t bytes) {
    Header *found = NULL;
    lock_take(LOCK_MEMORY);
    for (size_t i = kept_count; i-- && !found;)
        if (kept[i]->size >= bytes && kept[i]->size - bytes <= bytes / 4)
            found = unkeep(i);
    lock_give(LOCK_MEMORY);
    return found;
}

void *memory_take(size_t bytes) {
    if (bytes > PTRDIFF_MAX || (successes_left >= 0 && successes_left-- == 0))
        return NULL;
    Header *header = bytes >= SMALLEST_KEPT ? recycle(bytes) : NULL;
    if (!header) {
        header = pages_allocate(HEADER + bytes);
        if (!header)
            return NULL;
        header->size = bytes;
    }
    blocks_in_use++;
    return (char *)header + HEADER;
}

void memory_give(void *block) {
    if (!block)
        return;
    blocks_in_use--;
    Header *header = header_of(block);
    if (header->size < SMALLEST_KEPT || header->size > kept_budget) {
        pages_free(header);
        return;
    }
    lock_take(LOCK_MEMORY);
    while (kept_count == MOST_KEPT || kept_bytes + header->size > kept_budget)
        pages_free(unkeep(0));
    kept[kept_count++] = header;
    kept_bytes += header->size;
    lock_give(LOCK_MEMORY);
}

ptrdiff_t memory_fail_after(ptrdiff_t successes) {
    successes_left = successes;
    return blocks_in_use;
}

void *arena_take_exactly(Arena *arena, size_t bytes) {
    char *block = memory_take(bytes);
    if (block) {
        header_of(block)->previous = arena->blocks;
        arena->blocks = block;
    }
    return block;
}

void *arena_take(Arena *arena, size_t bytes) {
    if (bytes >= arena_block / 4)
        return arena_take_exactly(arena, bytes);
    bytes = (bytes + 63) & ~(size_t)63;
    if (!arena->next || bytes > arena->room) {
        arena->next = arena_take_exactly(arena, arena_block);
        arena->room = arena_block;
        if (!arena->next)
            return NULL;
    }
    arena->next += bytes;
    arena->room -= bytes;
    return arena->next - bytes;
}

void *arena_zeros(Arena *arena, size_t bytes) {
    void *block = arena_take(arena, bytes);
    return block ? memset(block, 0, bytes) : NULL;
}

void arena_release(Arena *arena) {
    while (arena->blocks) {
        void *block = arena->blocks;
        arena->blocks = header_of(block)->previous;
        memory_give(block);
    }
    *arena = (Arena){0};
}
