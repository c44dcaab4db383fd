/* Stores for results that are too large to stay in the caches. x86 can write those straight to
 * memory, and so need not read each line first. */
#pragma once

#include "simd/lanes.h"

/* Whether to bypass the caches for a result of that size. */
INLINE bool is_past_caches(const void *start, size_t bytes) {
#if defined(X86) && !defined(PRECISION_F64)
    return bytes >= 16 << 20 && (uintptr_t)start % 16 == 0;
#else
    return (void)start, (void)bytes, false;
#endif
}

/* To bypass them, `to` and `bytes` must be multiples of 16, and `finish_stores` must follow. */
INLINE void store_bytes(void *to, const void *from, size_t bytes, bool past_caches) {
#ifdef X86
    if (past_caches) {
        UNROLLED for (size_t done = 0; done < bytes / 4; done += 4)
            _mm_stream_ps((float *)to + done, _mm_loadu_ps((const float *)from + done));
        return;
    }
#endif
    (void)past_caches;
    memcpy(to, from, bytes);
}

/* Lets other threads see them. */
INLINE void finish_stores(void) {
#ifdef X86
    _mm_sfence();
#endif
}
