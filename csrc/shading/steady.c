#include "shading/steady.h"

#include <string.h>

static size_t register_count(const Program *program) {
    return program->body.vectors / REGISTER_PITCH + 1;
}

size_t steady_bytes(const Program *program) {
    return program->body.length * sizeof(Instruction) +
           program->body.output_count * sizeof(Operand) + register_count(program);
}

static Operand operand_now(Operand operand, const bool *is_steady, size_t first_register) {
    if (operand.step && is_steady[(operand.offset - first_register) / REGISTER_PITCH])
        return (Operand){operand.offset + BLOCK_VECTORS, 0};
    return operand;
}

const Code *steady_code(Steady *steady, void *memory, const Program *program, uint64_t inputs) {
    if (!inputs)
        return &program->body;
    if (steady->program == program && steady->inputs == inputs)
        return &steady->code;

    *steady = (Steady){program, inputs, program->body};
    Code *code = &steady->code;
    code->instructions = memory;
    code->outputs = (Operand *)(code->instructions + code->length);
    bool *is_steady = memset(code->outputs + code->output_count, 0, register_count(program));
    for (; inputs; inputs &= inputs - 1)
        is_steady[lowest_bit64(inputs)] = true;

    const size_t first = program_input_offset(program, 0);
    for (size_t i = 0; i < code->length; i++) {
        Instruction instruction = program->body.instructions[i];
        const OpcodeInfo *info = &opcodes[instruction.opcode];
        instruction.is_steady = true;
        for (int k = 0; k < info->inputs; k++) {
            instruction.in[k] = operand_now(instruction.in[k], is_steady, first);
            instruction.is_steady &= !instruction.in[k].step;
        }
        /* Each copy of a result comes from a copy of its own, since it may take that one's place.
         */
        for (int k = 0; k < info->inputs && instruction.is_steady; k++)
            instruction.in[k].step = program->body.instructions[i].in[k].step;
        for (int k = 0; k < info->outputs; k++) {
            is_steady[(instruction.out[k] - first) / REGISTER_PITCH] = instruction.is_steady;
            instruction.out[k] += instruction.is_steady ? BLOCK_VECTORS : 0;
        }
        code->instructions[i] = instruction;
    }
    for (size_t i = 0; i < code->output_count; i++)
        code->outputs[i] = operand_now(program->body.outputs[i], is_steady, first);
    return code;
}
