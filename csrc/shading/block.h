/* The loop that every opcode shares. */
#pragma once

#include "shading/dialect.h"
#include "shading/program.h"

/* What an opcode is given: `count` vectors of each operand, in the register file. */
#define BLOCK_PARAMETERS const Instruction *instruction, real *file, int count, const Bank *banks
#define BLOCK_ARGUMENTS instruction, file, count, banks

typedef void (*LaneFunction)(real *out, const real *in, const void *data);

/* Reads a vector of every input before it writes any output, so that the two may share slots. */
INLINE void for_each_vector(const Instruction *instruction, real *file, int count, int outputs,
                            int inputs, LaneFunction function, const void *data) {
    const real *from[MAX_INPUTS];
    size_t step[MAX_INPUTS];
    real *to[MAX_OUTPUTS];
    for (int k = 0; k < inputs; k++) {
        from[k] = file + instruction->in[k].offset;
        step[k] = instruction->in[k].step;
    }
    for (int k = 0; k < outputs; k++)
        to[k] = file + instruction->out[k];

    for (int i = 0; i < count; i++) {
        real in[MAX_INPUTS] = {0}, out[MAX_OUTPUTS];
        for (int k = 0; k < inputs; k++) {
            in[k] = *from[k];
            from[k] += step[k];
        }
        function(out, in, data);
        for (int k = 0; k < outputs; k++)
            to[k][i] = out[k];
    }
}

INLINE const scalar *row_numbers(const Rows *rows) {
    return BY_PRECISION(rows->f32, rows->f64);
}
