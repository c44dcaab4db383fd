/* Turns a fuzzer's bytes into numbers, tables and programs. Past their end, all bytes are 0. */
#pragma once

#include "shading/program.h"

typedef struct {
    const uint8_t *next, *end;
    Arena memory; /* all that is made from them */
    Program *programs[16];
    size_t program_count;
} Input;

/* Also chooses the tier. */
Input input_begin(const uint8_t *bytes, size_t count);
void input_end(Input *input);
void *input_memory(Input *input, size_t bytes);

void take_bytes(Input *input, void *to, size_t count);
uint32_t take_below(Input *input, uint32_t limit);
uint32_t take_word(Input *input); /* mostly small */
float take_float(Input *input);   /* mostly from -2 to 2; sometimes any bits */
float *take_floats(Input *input, size_t count);

/* Every bank holds the same numbers and one table of each kind. */
void take_banks(Input *input, Bank banks[BANKS]);

/* These give a program that passed the verifier, or NULL. The first reads all its words from the
 * input. The second keeps to the rules, so that the interpreter is reached more often. */
const Program *take_any_program(Input *input);
const Program *take_program(Input *input, Words inputs, size_t outputs);

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);
