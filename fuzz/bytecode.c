/* Whatever passes the verifier must run inside its memory, on any numbers. */
#include "input.h"

#include "shading/evaluate.h"
#include "simd/tiers.h"

static const size_t element_bytes[] = {[ELEMENT_F32] = 4, [ELEMENT_F64] = 8, [ELEMENT_U8] = 1};

static Stream packed(void *data, Element element, size_t width, size_t count) {
    ptrdiff_t bytes = (ptrdiff_t)element_bytes[element];
    return (Stream){data, element, (int)width, bytes, {count, bytes * (ptrdiff_t)width}, NULL, 0};
}

static void run(Input *input, const Program *program) {
    Bank banks[BANKS];
    take_banks(input, banks);
    size_t count = take_below(input, 300), width = 1 + take_below(input, STREAM_WIDTH);
    Element element = (Element)take_below(input, 2);
    Stream source = packed(take_floats(input, count * width * element_bytes[element] / 4), element,
                           width, count);
    if (program_check_banks(program, banks) || !streams_suffice(program, &source, 1))
        return;

    element = (Element)take_below(input, COUNT_OF(element_bytes));
    width = program->body.output_count;
    Stream result =
        packed(input_memory(input, count * width * element_bytes[element]), element, width, count);
    Binding binding = {program, banks,
                       input_memory(input, program->setup.output_count * sizeof(double))};
    const Tier *tier = tier_current();
    tier->f64->prepare(&binding, input_memory(input, program->setup.vectors * MAX_VECTOR_BYTES));
    Job job;
    job_begin(&job, NULL, NULL);
    evaluate(&job, element == ELEMENT_F64 ? tier->f64 : tier->f32, &binding, &source, &result,
             width ? count : 0);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    static const uint32_t components[] = {0, 1, 2, 3};
    Input input = input_begin(bytes, size);
    Words inputs = {components, take_below(&input, STREAM_WIDTH + 1)};
    size_t outputs = take_below(&input, 7);
    const Program *program =
        outputs ? take_program(&input, inputs, outputs) : take_any_program(&input);
    if (program)
        run(&input, program);
    input_end(&input);
    return 0;
}
