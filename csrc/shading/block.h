/* The loop that every opcode shares. */
#pragma once

#include "shading/dialect.h"
#include "shading/program.h"

/* What an opcode is given: `count` vectors of each operand, in the register file. */
#define BLOCK_PARAMETERS const Instruction *instruction, real *file, int count, const Bank *banks
#define BLOCK_ARGUMENTS instruction, file, count, banks

typedef void (*LaneFunction)(real *out, const real *in, const void *data);

/* Groups cost code, so only the vector tiers' float32, which draws pictures, has them. */
enum { IS_GROUPED = BY_PRECISION(LANES > 1, false) };

/* How an opcode's loop is compiled. */
typedef struct {
    int outputs, inputs;
    bool grouped; /* GROUP vectors at a time, which hides latency and the cost of the loop */
    int uniforms; /* so many first inputs are known to be uniform, and stay in registers */
} Shape;

/* Reads all its inputs before it writes any output, so that the two may share slots. */
INLINE void run_vectors(Shape shape, int vectors, const real *uniforms, const real *const *from,
                        real *const *to, ptrdiff_t at, LaneFunction function, const void *data) {
    real out[GROUP][MAX_OUTPUTS];
    UNROLLED for (int i = 0; i < vectors; i++) {
        real in[MAX_INPUTS] = {0};
        for (int k = 0; k < shape.inputs; k++)
            in[k] = k < shape.uniforms ? uniforms[k] : from[k][i];
        function(out[i], in, data);
    }
    UNROLLED for (int k = 0; k < shape.outputs; k++) UNROLLED for (int i = 0; i < vectors; i++)
        to[k][at + i] = out[i][k];
}

INLINE void for_each_vector(const Instruction *instruction, real *file, int count, Shape shape,
                            LaneFunction function, const void *data) {
    const real *from[MAX_INPUTS];
    real uniforms[MAX_INPUTS], *to[MAX_OUTPUTS];
    size_t step[MAX_INPUTS];
    for (int k = 0; k < shape.inputs; k++) {
        from[k] = file + instruction->in[k].offset;
        step[k] = instruction->in[k].step;
        uniforms[k] = k < shape.uniforms ? *from[k] : real(0);
    }
    for (int k = 0; k < shape.outputs; k++)
        to[k] = file + instruction->out[k];

    ptrdiff_t at = 0; /* under -fwrapv, an int would be widened anew for each address */
    for (; shape.grouped && at + GROUP <= count; at += GROUP) {
        run_vectors(shape, GROUP, uniforms, from, to, at, function, data);
        for (int k = 0; k < shape.inputs; k++)
            from[k] += GROUP * step[k];
    }
    ROLLED for (; at < count; at++) {
        run_vectors(shape, 1, uniforms, from, to, at, function, data);
        for (int k = 0; k < shape.inputs; k++)
            from[k] += step[k];
    }
}

INLINE real input_at(const Instruction *instruction, const real *file, int input,
                     ptrdiff_t vector) {
    return file[instruction->in[input].offset + (size_t)vector * instruction->in[input].step];
}

INLINE const scalar *row_numbers(const Rows *rows) {
    return BY_PRECISION(rows->f32, rows->f64);
}
