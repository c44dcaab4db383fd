#include "shading/steady.h"

#include <string.h>

static size_t register_count(const Program *program) {
    return program->body.vectors / REGISTER_PITCH + 1;
}

size_t steady_bytes(const Program *program) {
    return program->body.length * sizeof(Instruction) +
           (program->body.output_count + program->body.carried_count) * sizeof(Operand) +
           register_count(program);
}

static Operand operand_now(Operand operand, const bool *is_steady, size_t first_register) {
    if (operand.step && is_steady[(operand.offset - first_register) / REGISTER_PITCH])
        return (Operand){operand.offset + BLOCK_VECTORS, 0};
    return operand;
}

/* Also notes which of the registers that it writes are steady. */
static Instruction instruction_now(const Instruction *original, bool *is_steady, size_t first) {
    Instruction instruction = *original;
    const OpcodeInfo *info = &opcodes[instruction.opcode];
    instruction.is_steady = true;
    for (int k = 0; k < info->inputs; k++) {
        instruction.in[k] = operand_now(instruction.in[k], is_steady, first);
        instruction.is_steady &= !instruction.in[k].step;
    }
    /* Each copy of a result comes from a copy of its own, since it may take that one's place. */
    for (int k = 0; k < info->inputs && instruction.is_steady; k++)
        instruction.in[k].step = original->in[k].step;
    for (int k = 0; k < info->outputs; k++) {
        is_steady[(instruction.out[k] - first) / REGISTER_PITCH] = instruction.is_steady;
        instruction.out[k] += instruction.is_steady ? BLOCK_VECTORS : 0;
    }
    return instruction;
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
    code->carried = code->outputs + code->output_count;
    bool *is_steady = memset(code->carried + code->carried_count, 0, register_count(program));
    for (; inputs; inputs &= inputs - 1)
        is_steady[lowest_bit64(inputs)] = true;

    const size_t first = program_input_offset(program, 0);
    size_t done = 0;
    for (; done < code->head; done++)
        code->instructions[done] =
            instruction_now(&program->body.instructions[done], is_steady, first);
    for (size_t i = 0; i < code->carried_count; i++)
        code->carried[i] = operand_now(program->body.carried[i], is_steady, first);
    for (; done < code->length; done++)
        code->instructions[done] =
            instruction_now(&program->body.instructions[done], is_steady, first);
    for (size_t i = 0; i < code->output_count; i++)
        code->outputs[i] = operand_now(program->body.outputs[i], is_steady, first);
    return code;
}
