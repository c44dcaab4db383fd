/* Any floats, indices, state and programs: the rasterizer stays inside its memory, fills the whole
 * target, and gives the same picture again from the fragments that it kept. */
#include "input.h"

#include "raster/pipeline.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_DRAWS = 3, MOST_VERTICES = 12, MOST_FACES = 40 };

static const size_t pixel_bytes[] = {
    [PLANE_COLOR] = 16, [PLANE_COLOR_BYTES] = 4, [PLANE_NEARNESS] = 4, [PLANE_STENCIL] = 1};

static const Geometry *take_geometry(Input *input) {
    size_t vertices = 1 + take_below(input, MOST_VERTICES), faces = take_below(input, MOST_FACES);
    int32_t *indices = input_memory(input, (3 * faces + 1) * sizeof(int32_t));
    uint32_t fresh = take_below(input, 16);
    for (size_t i = 0; i < 3 * faces; i++)
        indices[i] = (int32_t)(i < fresh ? take_word(input) : (i + i / 3 * fresh) % vertices);
    Geometry *geometry = input_memory(input, sizeof(Geometry));
    *geometry = (Geometry){
        .faces = indices, .face_count = faces, .vertex_count = vertices, .attribute_count = 1};
    char *points = (char *)take_floats(input, 4 * vertices);
    geometry->attributes[0] = (Stream){points, ELEMENT_F32, 4, 4, {vertices, 16}, NULL, 0};
    return geometry;
}

static const Program *take_fragment_program(Input *input, size_t outputs) {
    size_t count = take_below(input, 8);
    uint32_t *codes = input_memory(input, count * sizeof(uint32_t)), code = 0;
    for (size_t i = 0; i < count; i++) {
        code += take_below(input, PLACES);
        codes[i] = code = code > INPUT_FRONT && code < PLACES ? PLACES : code;
        code++;
    }
    return take_program(input, (Words){codes, count}, outputs);
}

static void take_draw(Input *input, Draw *draw) {
    static const uint32_t components[] = {0, 1, 2, 3};
    const Words attribute = {components, COUNT_OF(components)};
    uint32_t choices = take_below(input, 16);
    draw->geometry = take_geometry(input);
    draw->state =
        (State){.depth_test = IF_LESS | IF_EQUAL, .depth_write = 1, .color_mask = ALL_CHANNELS};
    if (choices & 1)
        take_bytes(input, &draw->state, sizeof(State));
    draw->stages[POSITION].program = take_program(input, attribute, 4);
    if (!(choices & 2))
        draw->stages[VARYINGS].program = take_program(input, attribute, 9 - take_below(input, 9));
    if (choices & 4)
        draw->stages[CLIP].program = take_fragment_program(input, 1);
    if (!(choices & 8))
        draw->stages[COLOR].program = take_fragment_program(input, 4);
}

static Target take_target(Input *input) {
    Target target = {.plane = (Plane)take_below(input, COUNT_OF(pixel_bytes))};
    target.width = 1 + (int)take_below(input, 160);
    target.height = 1 + (int)take_below(input, 40);
    target.samples = take_below(input, 2) ? MAX_SAMPLES : 1;
    target.encodes_srgb = take_below(input, 2);
    for (int channel = 0; channel < 4; channel++)
        target.background[channel] = take_float(input);
    /* The longest frames come nearest to overflowing an edge function. */
    uint32_t shape = take_below(input, 256);
    if (shape >= 254) {
        target.width = shape % 2 ? MAX_FRAME_SIDE : 1;
        target.height = MAX_FRAME_SIDE / target.width;
    }
    return target;
}

static size_t target_bytes(const Target *target) {
    return (size_t)target->width * (size_t)target->height * pixel_bytes[target->plane];
}

/* Returns NULL if the target was left as it is because nothing had changed. */
static void *picture(Input *input, Target target, const Draw *given, size_t count,
                     Visibility *visibility, int filler) {
    Draw *draws = memcpy(input_memory(input, count * sizeof(Draw)), given, count * sizeof(Draw));
    target.pixels =
        memset(input_memory(input, target_bytes(&target)), filler, target_bytes(&target));
    Job job;
    job_begin(&job, NULL, NULL);
    bool reused = render(&job, &target, draws, count, visibility);
    return reused && target.plane > PLANE_COLOR_BYTES ? NULL : target.pixels;
}

static void require_alike(const Target *target, const void *first, const void *second) {
    if (!second || memcmp(first, second, target_bytes(target)) == 0)
        return;
    if (target->plane != PLANE_COLOR)
        abort();
    const float *a = first, *b = second;
    for (size_t i = 0; i < target_bytes(target) / sizeof(float); i++)
        if (a[i] != b[i] && !(isnan(a[i]) && isnan(b[i])))
            abort();
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    static Visibility visibility;
    Input input = input_begin(bytes, size);
    Target target = take_target(&input);
    Draw draws[MOST_DRAWS] = {0};
    size_t wanted = 1 + take_below(&input, MOST_DRAWS), count = 0;
    for (size_t i = 0; i < wanted; i++)
        take_draw(&input, &draws[i]);
    Bank banks[BANKS];
    take_banks(&input, banks);
    for (size_t i = 0; i < wanted; i++) {
        memcpy(draws[i].banks, banks, sizeof banks);
        if (!draw_check(&draws[i]))
            draws[count++] = draws[i];
    }

    const void *recorded = picture(&input, target, draws, count, &visibility, 1);
    for (int again = 0; again < 2; again++) /* the second time, interpolated inputs are kept too */
        require_alike(&target, recorded, picture(&input, target, draws, count, &visibility, 2));
    require_alike(&target, recorded, picture(&input, target, draws, count, NULL, 3));
    visibility_forget(&visibility);
    input_end(&input);
    return 0;
}
