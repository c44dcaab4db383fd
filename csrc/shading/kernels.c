/* The interpreter. Compiled once for each tier and precision. */
#if defined(__GNUC__) && !defined(__clang__)
#pragma GCC optimize("schedule-insns", "sched-pressure") /* interleaves a group's vectors */
#endif

#include "shading/kernels.h"

#include "shading/arithmetic.h"
#include "shading/ramp.h"
#include "shading/sh9.h"
#include "shading/shadow.h"
#include "shading/srgb.h"
#include "shading/terms.h"
#include "shading/texture.h"
#include "shading/transfer.h"

#define BLOCK(name, outputs, inputs, table)
#define WIDE(name, outputs, inputs, kind)                                                       \
    static void run_##name(BLOCK_PARAMETERS) {                                                  \
        const Table *table = (kind) == TABLE_NONE ? NULL : table_at(banks, instruction->table); \
        const Shape shape = {outputs, inputs, IS_GROUPED && (kind) == TABLE_NONE, 0};           \
        for_each_vector(instruction, file, count, shape, name##_lanes, table);                  \
    }
#define SIMPLE(name, inputs, formula)                                       \
    INLINE void name##_lanes(real *out, const real *in, const void *data) { \
        real a = in[0], b = in[1], c = in[2], d = in[3];                    \
        (void)a, (void)b, (void)c, (void)d, (void)data;                     \
        out[0] = formula;                                                   \
    }                                                                       \
    WIDE(name, 1, inputs, TABLE_NONE)
#include "shading/opcode_table.h"

#define FIRST_1 in[0]
#define FIRST_2 FIRST_1, in[1]
#define FIRST_3 FIRST_2, in[2]
#define FIRST_4 FIRST_3, in[3]
#define FIRST_5 FIRST_4, in[4]
#define FIRST_6 FIRST_5, in[5]
#define FIRST_7 FIRST_6, in[6]
#define FIRST_8 FIRST_7, in[7]
#define X(name, inputs, doc) SIMPLE(term_##name, inputs, name(FIRST_##inputs))
#include "shading/term_table.h"

#undef X
#undef SIMPLE
#undef WIDE
#undef BLOCK

static void (*const operations[OPCODE_COUNT])(BLOCK_PARAMETERS) = {
#define SIMPLE(name, ...) run_##name,
#define WIDE SIMPLE
#define BLOCK SIMPLE
#include "shading/opcode_table.h"
#define X(name, ...) run_term_##name,
#include "shading/term_table.h"
};

static void run(const Code *code, const Bank *banks, void *file, int vectors, Upcoming *upcoming) {
    const Instruction *instruction = code->instructions, *end = instruction + code->length;
    const size_t steps = DIVIDE_UP(upcoming->steps, GREATER(code->length, 1));
    for (; instruction < end; instruction++) {
        prefetch_steps(upcoming, steps);
        operations[instruction->opcode](instruction, file, instruction->is_steady ? GROUP : vectors,
                                        banks);
    }
}

static void prepare(const Binding *binding, void *registers) {
    const Program *program = binding->program;
    real *file = registers, *slot = file;
    for (size_t i = 0; i < program->constant_count; i++)
        *slot++ = real(program->constants[i]);
    for (size_t i = 0; i < program->loads.count; i++) {
        size_t address = program->loads.words[i];
        const char *numbers = binding->banks[address % BANKS].numbers;
        *slot++ = REALS(read_element(numbers + address / BANKS * sizeof(double), ELEMENT_F64));
    }
    run(&program->setup, binding->banks, file, 1, &(Upcoming){0});
    for (size_t i = 0; i < program->setup.output_count; i++)
        binding->uniforms[i] = LANE(file[program->setup.outputs[i].offset], 0);
}

static void load_uniforms(const Binding *binding, void *registers) {
    real *file = registers;
    for (size_t i = 0; i < binding->program->setup.output_count; i++)
        for (size_t copy = 0; copy < GROUP; copy++)
            file[i * GROUP + copy] = real(binding->uniforms[i]);
}

/* Less than a register holds, since the next block has to fit in L1 too. */
enum { BLOCK_SAMPLES = BLOCK_VECTORS * 2 / 3 * LANES };

static void run_streams(const Binding *binding, void *file, const Stream *inputs,
                        const Stream *output, size_t start, size_t count) {
    for (size_t end = start + count; start < end; start += BLOCK_SAMPLES) {
        size_t samples = LESSER(end - start, BLOCK_SAMPLES);
        load_inputs(binding->program, inputs, start, samples, file);
        Upcoming upcoming;
        expect_streams(&upcoming, binding->program, inputs, output, start + samples,
                       LESSER(end - start - samples, BLOCK_SAMPLES));
        run(&binding->program->body, binding->banks, file, (int)DIVIDE_UP(samples, LANES),
            &upcoming);
        if (output)
            store_outputs(&binding->program->body, output, start, samples, file);
    }
    if (output && is_huge_colors(output))
        finish_stores();
}

const ShadingKernels TIERED(shading) = {BLOCK_SAMPLES, prepare, load_uniforms, run, run_streams};
