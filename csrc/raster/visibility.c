#include "raster/visibility.h"

#include <string.h>

/* With no `bytes`, it only measures. */
static void append(Key *key, const void *data, size_t length) {
    if (key->bytes)
        memcpy(key->bytes + key->length, data, length);
    key->length += length;
}

static void append_address(Key *key, const void *address) {
    append(key, (const void *)&address, sizeof address);
}

/* Programs, tables and meshes never change, so their addresses stand for them. */
static void append_stage(Key *key, const Binding *binding) {
    const Program *program = binding->program;
    append_address(key, program);
    if (!program)
        return;
    append(key, binding->uniforms, program->setup.output_count * sizeof(double));
    for (size_t i = 0; i < program->lookup_count; i++)
        append_address(key, table_at(binding->banks, program->lookups[i]->table));
}

static void append_fragments(Key *key, const Frame *frame) {
    const Target *target = &frame->target;
    const int shape[] = {target->width, target->height, target->samples, (int)target->plane};
    append_address(key, frame->interpreter); /* stands for the tier */
    append(key, shape, sizeof shape);
    for (const Draw *draw = frame->draws; draw < frame->draws + frame->draw_count; draw++) {
        const Geometry *geometry = draw->geometry;
        const size_t counts[] = {geometry->face_count, geometry->vertex_count,
                                 geometry->attribute_count, draw->stages[COLOR].program != NULL};
        append(key, counts, sizeof counts);
        append_address(key, geometry->faces);
        for (size_t i = 0; i < geometry->attribute_count; i++)
            append_address(key, geometry->attributes[i].data);
        append(key, &draw->state, sizeof draw->state);
        append_stage(key, &draw->stages[POSITION]);
        append_stage(key, &draw->stages[CLIP]);
        if (draw->stages[CLIP].program)
            append_stage(key, &draw->stages[VARYINGS]);
    }
}

static void append_head(Key *key, const Binding *binding) {
    append_address(key, binding->program);
    for (size_t i = 0; binding->program && i < binding->program->body.head; i++) {
        const Instruction *instruction = &binding->program->body.instructions[i];
        const OpcodeInfo *info = &opcodes[instruction->opcode];
        for (const Operand *in = instruction->in; in < instruction->in + info->inputs; in++)
            if (!in->step)
                append(key, &binding->uniforms[in->offset / GROUP], sizeof(double));
        if (info->table != TABLE_NONE)
            append_address(key, table_at(binding->banks, instruction->table));
    }
}

static void append_inputs(Key *key, const Frame *frame) {
    for (const Draw *draw = frame->draws; draw < frame->draws + frame->draw_count; draw++) {
        append_stage(key, &draw->stages[VARYINGS]);
        append_head(key, &draw->stages[COLOR]);
    }
}

static void forget_key(Key *key) {
    arena_release(&key->memory);
    *key = (Key){0};
}

/* Makes `kept` this frame's key, and returns whether it already was. */
static bool renew(Key *kept, const Frame *frame, void (*describe)(Key *, const Frame *)) {
    Key key = {0};
    describe(&key, frame);
    key.bytes = arena_take_exactly(&key.memory, key.length);
    key.length = 0;
    if (key.bytes)
        describe(&key, frame);
    else
        job_stop(frame->job, JOB_OUT_OF_MEMORY);
    const bool same = key.bytes && kept->bytes && kept->length == key.length &&
                      memcmp(kept->bytes, key.bytes, key.length) == 0;
    forget_key(kept);
    *kept = key;
    return same;
}

static void release_all(Arena arenas[MAX_THREADS]) {
    for (int worker = 0; worker < MAX_THREADS; worker++)
        arena_release(&arenas[worker]);
}

static void drop_inputs(KeptInputs *inputs) {
    release_all(inputs->worker_memory);
    inputs->bytes = 0;
    inputs->epoch++;
}

static void drop_fragments(Visibility *visibility) {
    arena_release(&visibility->memory);
    release_all(visibility->worker_memory);
}

void visibility_forget(Visibility *visibility) {
    drop_fragments(visibility);
    drop_inputs(&visibility->inputs);
    forget_key(&visibility->key);
    forget_key(&visibility->inputs.key);
}

void visibility_consult(Frame *frame) {
    Visibility *visibility = frame->visibility;
    frame->replays = renew(&visibility->key, frame, append_fragments);
    frame->records = !frame->replays;
    frame->keeps_inputs = renew(&visibility->inputs.key, frame, append_inputs) && frame->replays;
    if (!frame->keeps_inputs)
        drop_inputs(&visibility->inputs);
    if (frame->replays)
        return;
    drop_fragments(visibility);
    Arena *memory = &visibility->memory;
    visibility->vertices = (Vertex **)arena_take(memory, frame->draw_count * sizeof(Vertex *));
    visibility->tiles =
        (Recording **)arena_zeros(memory, (size_t)frame->tile_count * sizeof(Recording *));
    if (!visibility->vertices || !visibility->tiles)
        job_stop(frame->job, JOB_OUT_OF_MEMORY);
}
