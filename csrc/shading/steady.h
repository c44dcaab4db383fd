/* Skips work that comes out the same for a whole block, as all that follows from a wall's normal
 * does.
 *
 * A steady input, and each result of steady values alone, is GROUP copies after its register's
 * vectors.
 */
#pragma once

#include "shading/program.h"

typedef struct {
    const Program *program;
    uint64_t inputs; /* a bit for each that is steady */
    Code code;       /* the program's body, for those inputs */
} Steady;

/* What `steady_code` needs as `memory`. */
size_t steady_bytes(const Program *program);

/* Starts from zeros. Reuses the last call's work where it can. */
const Code *steady_code(Steady *steady, void *memory, const Program *program, uint64_t inputs);
