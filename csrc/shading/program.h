/* Bytecode: its format, and the checks that make it safe to run.
 *
 * A program has two parts. `setup` runs once, in double precision, on constants and on numbers
 * loaded from the banks. Its outputs are the uniforms of `body`, which runs on blocks of samples.
 *
 * Code is 32-bit words: opcode, table address, output slots, input slots. An address is
 * bank + BANKS * index. Setup's first slots hold the constants and then the loads; the body's hold
 * the uniforms and then the inputs. An instruction may write a slot that it also reads.
 *
 * The body's first `head` instructions look up a surface's textures. What they leave in the
 * registers outlasts a change of light, so a caller may keep it and run only the rest.
 */
#pragma once

#include "runtime/memory.h"
#include "shading/table.h"

enum {
    BANKS = 4,
    MAX_OUTPUTS = 4,
    MAX_INPUTS = 11,
    MAX_SLOTS = 1 << 20,
    BLOCK_VECTORS = 48, /* a register's length: with 32-byte vectors, about twenty stay in L1 */
    GROUP = 4,          /* vectors that an opcode takes at a time; a uniform has as many copies */
    /* After its vectors a register has room for a steady value. An odd pitch spreads registers over
     * the cache's sets. */
    REGISTER_PITCH = BLOCK_VECTORS + GROUP + 1,
    MAX_VECTOR_BYTES = 64,
};

typedef enum {
#define SIMPLE(name, ...) OP_##name,
#define WIDE SIMPLE
#define BLOCK SIMPLE
#include "shading/opcode_table.h"
#define X(name, ...) OP_term_##name,
#include "shading/term_table.h"
#undef X
#undef BLOCK
#undef WIDE
#undef SIMPLE
    OPCODE_COUNT
} Opcode;

typedef struct {
    const char *name;
    int outputs, inputs;
    TableKind table;
} OpcodeInfo;

extern const OpcodeInfo opcodes[OPCODE_COUNT];

/* Where a value lies in the register file, in vectors. A uniform has step 0. */
typedef struct {
    uint32_t offset, step;
} Operand;

typedef struct {
    uint32_t opcode, table;
    bool is_steady; /* see steady.h */
    uint32_t out[MAX_OUTPUTS];
    Operand in[MAX_INPUTS];
} Instruction;

typedef struct {
    Instruction *instructions;
    Operand *outputs;
    size_t length, output_count;
    size_t vectors; /* the size of its register file */
    size_t head;
    Operand *carried; /* the registers that the rest takes over from the head and the inputs */
    size_t carried_count;
} Code;

typedef struct {
    const uint32_t *words;
    size_t count;
} Words;

typedef struct {
    const double *constants;
    size_t constant_count;
    Words loads, inputs, setup, uniforms, body, outputs;
    size_t head;
} Bytecode;

typedef struct {
    Arena memory;
    double *constants;
    size_t constant_count;
    Words loads;
    Words inputs; /* where each comes from, in rising order; whoever runs the program says how */
    Code setup, body;
    size_t numbers_read[BANKS];
    const Instruction **lookups; /* those that read a table */
    size_t lookup_count;
} Program;

typedef struct {
    const void *numbers; /* doubles */
    size_t number_count;
    const Table *const *tables;
    size_t table_count;
} Bank;

/* A program with its data. */
typedef struct {
    const Program *program;
    const Bank *banks;
    double *uniforms; /* setup's outputs */
} Binding;

extern const char program_out_of_memory[];

/* These return NULL, or what is wrong. Release a program's `memory` either way. */
const char *program_verify(Program *program, const Bytecode *bytecode);
const char *program_check_banks(const Program *program, const Bank *banks);

/* Room for either part's registers on any tier. */
INLINE size_t program_file_bytes(const Program *program) {
    return GREATER(program->setup.vectors, program->body.vectors) * MAX_VECTOR_BYTES;
}

INLINE size_t program_input_offset(const Program *program, size_t input) {
    return program->setup.output_count * GROUP + input * REGISTER_PITCH;
}

INLINE const Table *table_at(const Bank *banks, uint32_t address) {
    return banks[address % BANKS].tables[address / BANKS];
}
