/* The stencil and depth tests, in that order (OpenGL 4.6, sections 17.3.3 and 17.3.4). */
#pragma once

#include "raster/tile.h"

INLINE mask compare(int test, mask less, mask equal, mask greater) {
    return (mask_of(test & IF_LESS) & less) | (mask_of(test & IF_EQUAL) & equal) |
           (mask_of(test & IF_GREATER) & greater);
}

INLINE mask passes_depth(int test, real nearness, real stored) {
    if (test == (IF_LESS | IF_EQUAL))
        return nearness >= stored;
    return compare(test, nearness > stored, nearness == stored, nearness < stored);
}

INLINE ints stencil_result(int operation, ints stored, int reference) {
    switch (operation) {
    case ZERO:
        return INTS(0);
    case REPLACE:
        return INTS(reference);
    case INCREMENT:
        return int_min(stored + 1, 255);
    case DECREMENT:
        return int_max(stored - 1, 0);
    case INVERT:
        return ~stored;
    case INCREMENT_WRAP:
        return stored + 1;
    case DECREMENT_WRAP:
        return stored - 1;
    default:
        return stored;
    }
}

/* Updates the covered lanes of `stencil`, and returns those that pass both tests. */
static mask test_stencil(const State *state, const StencilSide *side, ints *stencil, mask covered,
                         mask depth_passed) {
    ints stored = *stencil, seen = stored & state->read_mask;
    integer reference = state->reference & state->read_mask;
    mask passed = compare(side->compare, reference<seen, reference == seen, reference> seen);
    ints result = int_select(depth_passed, stencil_result(side->on_pass, stored, state->reference),
                             stencil_result(side->on_depth_fail, stored, state->reference));
    result = int_select(passed, result, stencil_result(side->on_fail, stored, state->reference));
    result = (result & state->write_mask) | (stored & ~(integer)state->write_mask);
    *stencil = int_select(covered, result, stored);
    return covered & passed & depth_passed;
}

/* Tests the fragments' samples, writes depth and stencil, and returns the samples that passed. */
INLINE ints test_fragments(Tile *tile, const State *state, int block, ints fragments,
                           const real *nearness, int samples) {
    ints coverage = INTS(0);
    mask back = (fragments & (1 << COVERAGE_BITS)) != 0;
    for (int s = 0; s < samples; s++) {
        real *stored = &tile->nearness[block * samples + s];
        mask covered = (fragments & (1 << s)) != 0;
        mask near_enough = passes_depth(state->depth_test, nearness[s], *stored);
        mask passed = covered & near_enough;
        if (state->has_stencil) {
            passed = mask_of(false);
            for (int side = 0; side < 2; side++) {
                mask facing = covered & (side ? back : mask_not(back));
                if (any_lane(facing))
                    passed |=
                        test_stencil(state, &state->sides[side],
                                     &tile->stencil[block * samples + s], facing, near_enough);
            }
        }
        if (state->depth_write)
            *stored = select(passed, nearness[s], *stored);
        coverage |= int_select(passed, 1 << s, 0);
    }
    return (fragments & ~COVERAGE) | coverage;
}
