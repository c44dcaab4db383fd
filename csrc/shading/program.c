#include "shading/program.h"

#include <string.h>

const OpcodeInfo opcodes[OPCODE_COUNT] = {
#define SIMPLE(name, inputs, formula) {#name, 1, inputs, TABLE_NONE},
#define WIDE(name, outputs, inputs, table) {#name, outputs, inputs, table},
#define BLOCK WIDE
#include "shading/opcode_table.h"
#define X(name, inputs, doc) {"term_" #name, 1, inputs, TABLE_NONE},
#include "shading/term_table.h"
};

const char program_out_of_memory[] = "out of memory";

/* Slots below `count` hold values. A new one must be the next, so none is read unwritten. */
typedef struct {
    size_t count, read_only;
    bool has_registers; /* or else every slot is one vector */
} Slots;

static Operand operand_at(const Slots *slots, size_t slot) {
    if (!slots->has_registers)
        return (Operand){(uint32_t)slot, 0};
    size_t uniforms = LESSER(slot, slots->read_only);
    return (Operand){(uint32_t)(uniforms * GROUP + (slot - uniforms) * REGISTER_PITCH),
                     slot >= slots->read_only};
}

static const char *decode_reads(Operand *operands, Words words, const Slots *slots) {
    for (size_t i = 0; i < words.count; i++) {
        if (words.words[i] >= slots->count)
            return "a slot is read before it is written";
        operands[i] = operand_at(slots, words.words[i]);
    }
    return NULL;
}

static const char *decode_instruction(Instruction *instruction, const uint32_t *words,
                                      Slots *slots) {
    const OpcodeInfo *info = &opcodes[words[0]];
    *instruction = (Instruction){.opcode = words[0], .table = words[1]};
    const char *problem =
        decode_reads(instruction->in, (Words){words + 2 + info->outputs, info->inputs}, slots);
    for (int i = 0; i < info->outputs && !problem; i++) {
        uint32_t slot = words[2 + i];
        if (slot < slots->read_only || slot > slots->count || slot >= MAX_SLOTS)
            return "an instruction writes a slot that it may not";
        slots->count += slot == slots->count;
        instruction->out[i] = operand_at(slots, slot).offset;
    }
    return problem;
}

static size_t instruction_words(uint32_t opcode) {
    return (size_t)2 + opcodes[opcode].outputs + opcodes[opcode].inputs;
}

/* A program is small and long-lived, so its parts get blocks of their own size. */
static void *keep(Program *program, const void *source, size_t bytes) {
    void *copy = arena_take_exactly(&program->memory, bytes);
    return copy && source ? memcpy(copy, source, bytes) : copy;
}

static const char *decode(Program *program, Code *code, Words words, Words outputs, Slots slots) {
    if (slots.count > MAX_SLOTS)
        return "the program has too many slots";
    for (size_t at = 0; at < words.count; at += instruction_words(words.words[at]), code->length++)
        if (words.words[at] >= OPCODE_COUNT ||
            instruction_words(words.words[at]) > words.count - at)
            return "an instruction is unknown or cut short";
    code->instructions = keep(program, NULL, code->length * sizeof(Instruction));
    code->outputs = keep(program, NULL, outputs.count * sizeof(Operand));
    if (!code->instructions || !code->outputs)
        return program_out_of_memory;

    for (size_t i = 0; i < code->length; i++) {
        const char *problem = decode_instruction(&code->instructions[i], words.words, &slots);
        if (problem)
            return problem;
        words.words += instruction_words(words.words[0]);
    }
    code->output_count = outputs.count;
    code->vectors = operand_at(&slots, slots.count).offset;
    return decode_reads(code->outputs, outputs, &slots);
}

/* Lists the registers that are read after the head before they are written. */
static const char *find_carried(Program *program, size_t head) {
    Code *code = &program->body;
    if (head > code->length)
        return "the head is longer than the body";
    const size_t first = program_input_offset(program, 0),
                 registers = (code->vectors - first) / REGISTER_PITCH;
    code->head = head;
    code->carried = keep(program, NULL, registers * sizeof(Operand));
    bool *is_settled = keep(program, NULL, registers);
    if (!code->carried || !is_settled)
        return program_out_of_memory;
    memset(is_settled, 0, registers);
    for (size_t i = head; i <= code->length; i++) {
        const Instruction *instruction = i < code->length ? &code->instructions[i] : NULL;
        const Operand *reads = instruction ? instruction->in : code->outputs;
        const size_t count =
            instruction ? (size_t)opcodes[instruction->opcode].inputs : code->output_count;
        for (const Operand *read = reads; read < reads + count; read++) {
            if (!read->step || is_settled[(read->offset - first) / REGISTER_PITCH])
                continue;
            is_settled[(read->offset - first) / REGISTER_PITCH] = true;
            code->carried[code->carried_count++] = *read;
        }
        for (int k = 0; instruction && k < opcodes[instruction->opcode].outputs; k++)
            is_settled[(instruction->out[k] - first) / REGISTER_PITCH] = true;
    }
    return NULL;
}

/* Counts the instructions that read a table, and lists them if `found` is not NULL. */
static size_t find_lookups(const Program *program, const Instruction **found) {
    size_t count = 0;
    const Code *parts[] = {&program->setup, &program->body};
    for (size_t part = 0; part < COUNT_OF(parts); part++) {
        for (size_t i = 0; i < parts[part]->length; i++) {
            const Instruction *instruction = &parts[part]->instructions[i];
            if (found && opcodes[instruction->opcode].table != TABLE_NONE)
                found[count] = instruction;
            count += opcodes[instruction->opcode].table != TABLE_NONE;
        }
    }
    return count;
}

const char *program_verify(Program *program, const Bytecode *bytecode) {
    Words loads = bytecode->loads, inputs = bytecode->inputs;
    size_t uniforms = bytecode->uniforms.count;
    *program = (Program){.constant_count = bytecode->constant_count};
    for (size_t i = 1; i < inputs.count; i++)
        if (inputs.words[i] <= inputs.words[i - 1])
            return "the inputs are not in rising order";
    for (size_t i = 0; i < loads.count; i++) {
        size_t *read = &program->numbers_read[loads.words[i] % BANKS];
        *read = GREATER(*read, (size_t)loads.words[i] / BANKS + 1);
    }

    const char *problem = decode(program, &program->setup, bytecode->setup, bytecode->uniforms,
                                 (Slots){program->constant_count + loads.count, 0, false});
    if (!problem)
        problem = decode(program, &program->body, bytecode->body, bytecode->outputs,
                         (Slots){uniforms + inputs.count, uniforms, true});
    if (!problem)
        problem = find_carried(program, bytecode->head);
    if (problem)
        return problem;

    program->constants =
        keep(program, bytecode->constants, program->constant_count * sizeof(double));
    program->loads = (Words){keep(program, loads.words, loads.count * 4), loads.count};
    program->inputs = (Words){keep(program, inputs.words, inputs.count * 4), inputs.count};
    program->lookups = keep(program, NULL, find_lookups(program, NULL) * sizeof(Instruction *));
    if (!program->constants || !program->loads.words || !program->inputs.words || !program->lookups)
        return program_out_of_memory;
    program->lookup_count = find_lookups(program, program->lookups);
    return NULL;
}

const char *program_check_banks(const Program *program, const Bank *banks) {
    for (int bank = 0; bank < BANKS; bank++)
        if (program->numbers_read[bank] > banks[bank].number_count)
            return "the program reads a number that its banks lack";
    for (size_t i = 0; i < program->lookup_count; i++) {
        const Instruction *lookup = program->lookups[i];
        if (lookup->table / BANKS >= banks[lookup->table % BANKS].table_count)
            return "the program reads a table that its banks lack";
        const Table *table = table_at(banks, lookup->table);
        if (table->kind != opcodes[lookup->opcode].table ||
            (lookup->opcode == OP_sh9 && table->rows.count != 9))
            return "the program reads a table of the wrong kind";
    }
    return NULL;
}
