#include "input.h"

#include "simd/tiers.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { NUMBERS = 4, FRESH_FLOATS = 64, MOST_INSTRUCTIONS = 12 };
enum { ANY_ROWS, NINE_ROWS, IMAGE, DEPTH, TABLES };

Input input_begin(const uint8_t *bytes, size_t count) {
    Input input = {.next = bytes, .end = bytes + count};
    const Tier *tier = tier_at(take_below(&input, 4));
    tier_choose(tier ? tier : tier_at(0));
    return input;
}

void *input_memory(Input *input, size_t bytes) {
    void *block = arena_zeros(&input->memory, bytes);
    if (!block)
        abort();
    return block;
}

void take_bytes(Input *input, void *to, size_t count) {
    size_t taken = LESSER(count, (size_t)(input->end - input->next));
    memset(to, 0, count);
    memcpy(to, input->next, taken);
    input->next += taken;
}

static uint32_t wrapped(uint32_t number, uint32_t limit) {
    return limit ? number % limit : 0;
}

uint32_t take_below(Input *input, uint32_t limit) {
    uint32_t number = 0;
    take_bytes(input, &number, limit > 256 ? 2 : 1);
    return wrapped(number, limit);
}

uint32_t take_word(Input *input) {
    uint32_t word = take_below(input, 256);
    if (word == 255)
        take_bytes(input, &word, sizeof word);
    return word;
}

float take_float(Input *input) {
    static const float odd[] = {NAN,  INFINITY, -INFINITY, 3e38f, -3e38f, 1e-45f, -0.0f, 0x1p31f,
                                1e9f, -1e9f,    1e4f,      -1e4f, 100,    -100,   1e-6f};
    uint32_t choice = take_below(input, 256);
    if (choice < 240)
        return (float)((int)(choice + 120) % 240 - 120) / 64;
    if (choice < 255)
        return odd[choice - 240];
    float any;
    take_bytes(input, &any, sizeof any);
    return any;
}

float *take_floats(Input *input, size_t count) {
    float *floats = input_memory(input, count * sizeof(float));
    size_t fresh = 1 + take_below(input, FRESH_FLOATS);
    for (size_t i = 0; i < count; i++)
        floats[i] = i < fresh ? take_float(input) : floats[i - fresh];
    return floats;
}

static void take_rows(Input *input, Table *table, int32_t count) {
    const float *floats = take_floats(input, 4 * (size_t)count);
    double *numbers = input_memory(input, 4 * (size_t)count * sizeof(double));
    bool evenly = take_below(input, 2);
    for (int32_t i = 0; i < 4 * count; i++)
        numbers[i] = evenly && i % 4 == 3 ? (double)(i - 3) / 4 / count : floats[i];
    table->kind = TABLE_ROWS;
    rows_fill(&table->rows, numbers, count, 4, input_memory(input, 48 * (size_t)count));
}

static void take_image(Input *input, Table *table) {
    Image *image = &table->image;
    table->kind = TABLE_IMAGE;
    image->is_float = take_below(input, 2);
    image->layers = 1 + (int32_t)take_below(input, 3);
    image->level_count = 1 + (int32_t)take_below(input, 5);
    image->filter = (Filter)take_below(input, FILTER_COUNT);
    image->wrap[0] = (Wrap)take_below(input, WRAP_COUNT);
    image->wrap[1] = (Wrap)take_below(input, WRAP_COUNT);
    int32_t width = 1 + (int32_t)take_below(input, 9), height = 1 + (int32_t)take_below(input, 9);
    size_t texels = (size_t)image_lay_out(image, width, height);
    image->texels = take_floats(input, texels * (image->is_float ? 4 : 2));
}

static void take_depth(Input *input, Table *table) {
    int32_t width = SHADOW_TAPS + (int32_t)take_below(input, 9);
    int32_t height = SHADOW_TAPS + (int32_t)take_below(input, 9);
    table->kind = TABLE_DEPTH;
    table->depth = (DepthMap){take_floats(input, (size_t)width * (size_t)height), width, height};
}

void take_banks(Input *input, Bank banks[BANKS]) {
    double *numbers = input_memory(input, NUMBERS * sizeof(double));
    for (int i = 0; i < NUMBERS; i++)
        numbers[i] = take_float(input);
    Table *tables = input_memory(input, TABLES * sizeof(Table));
    take_rows(input, &tables[ANY_ROWS], 1 + (int32_t)take_below(input, 40));
    take_rows(input, &tables[NINE_ROWS], 9);
    take_image(input, &tables[IMAGE]);
    take_depth(input, &tables[DEPTH]);
    const Table **list = (const Table **)input_memory(input, TABLES * sizeof(Table *));
    for (int i = 0; i < TABLES; i++)
        list[i] = &tables[i];
    for (int bank = 0; bank < BANKS; bank++)
        banks[bank] = (Bank){numbers, NUMBERS, list, TABLES};
}

static const Program *verified(Input *input, Bytecode *bytecode) {
    double *constants = input_memory(input, bytecode->constant_count * sizeof(double));
    for (size_t i = 0; i < bytecode->constant_count; i++)
        constants[i] = take_float(input);
    bytecode->constants = constants;
    Program *program = input_memory(input, sizeof(Program));
    const char *problem = program_verify(program, bytecode);
    input->programs[input->program_count++] = program;
    return problem ? NULL : program;
}

static Words take_words(Input *input, uint32_t most) {
    size_t count = take_below(input, most + 1);
    uint32_t *words = input_memory(input, count * sizeof(uint32_t));
    for (size_t i = 0; i < count; i++)
        words[i] = take_word(input);
    return (Words){words, count};
}

const Program *take_any_program(Input *input) {
    Bytecode bytecode = {.constant_count = take_below(input, 4)};
    bytecode.loads = take_words(input, 3);
    bytecode.inputs = take_words(input, 3);
    bytecode.setup = take_words(input, 31);
    bytecode.uniforms = take_words(input, 3);
    bytecode.body = take_words(input, 63);
    bytecode.outputs = take_words(input, 7);
    bytecode.head = take_below(input, 3);
    return verified(input, &bytecode);
}

static uint32_t table_for(uint32_t opcode) {
    TableKind kind = opcodes[opcode].table;
    int rows = opcode == OP_sh9 ? NINE_ROWS : ANY_ROWS;
    return BANKS * (kind == TABLE_IMAGE ? IMAGE : kind == TABLE_DEPTH ? DEPTH : rows);
}

static Words take_code(Input *input, uint32_t *slots, uint32_t read_only) {
    size_t length = take_below(input, MOST_INSTRUCTIONS), count = 0;
    uint32_t *words = input_memory(input, length * (2 + MAX_OUTPUTS + MAX_INPUTS) * 4);
    while (length--) {
        uint32_t opcode = take_below(input, OPCODE_COUNT), readable = *slots;
        words[count++] = opcode;
        words[count++] = table_for(opcode);
        for (int i = 0; i < opcodes[opcode].outputs; i++) {
            words[count] = *slots - take_below(input, *slots - read_only + 1);
            *slots += words[count++] == *slots;
        }
        for (int i = 0; i < opcodes[opcode].inputs; i++)
            words[count++] = take_below(input, readable);
    }
    return (Words){words, count};
}

/* An input of zeros takes the last slots, in order. */
static Words take_outputs(Input *input, size_t count, uint32_t slots) {
    uint32_t *words = input_memory(input, count * sizeof(uint32_t));
    for (size_t i = 0; i < count; i++)
        words[i] = wrapped(take_below(input, slots) + (slots - 1) * (uint32_t)(count - i), slots);
    return (Words){words, count};
}

const Program *take_program(Input *input, Words inputs, size_t outputs) {
    static const uint32_t loads[] = {0, BANKS + 1};
    Bytecode bytecode = {.constant_count = 2, .loads = {loads, COUNT_OF(loads)}, .inputs = inputs};
    uint32_t slots = 2 + COUNT_OF(loads), uniforms = 1 + take_below(input, 3);
    bytecode.setup = take_code(input, &slots, 0);
    bytecode.uniforms = take_outputs(input, uniforms, slots);
    slots = uniforms + (uint32_t)inputs.count;
    bytecode.body = take_code(input, &slots, uniforms);
    bytecode.outputs = take_outputs(input, outputs, slots);
    const size_t longest = 2 + MAX_OUTPUTS + MAX_INPUTS;
    bytecode.head = take_below(input, (uint32_t)DIVIDE_UP(bytecode.body.count, longest) + 1);
    return verified(input, &bytecode);
}

void input_end(Input *input) {
    while (input->program_count)
        arena_release(&input->programs[--input->program_count]->memory);
    arena_release(&input->memory);
}
