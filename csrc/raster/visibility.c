#include "raster/visibility.h"

#include <string.h>

/* With no `bytes`, it only measures. */
typedef struct {
    char *bytes;
    size_t length;
} Key;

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

static void append_frame(Key *key, const Frame *frame, const void *tier) {
    const Target *target = &frame->target;
    const int shape[] = {target->width, target->height, target->samples, (int)target->plane};
    append_address(key, tier);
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

void visibility_forget(Visibility *visibility) {
    arena_release(&visibility->memory);
    for (int worker = 0; worker < MAX_THREADS; worker++)
        arena_release(&visibility->worker_memory[worker]);
    visibility->key = NULL;
}

bool visibility_holds(Frame *frame, const void *tier) {
    Visibility *visibility = frame->visibility;
    Key key = {0};
    append_frame(&key, frame, tier);
    Arena memory = {0};
    key = (Key){arena_take(&memory, key.length), 0};
    if (key.bytes) {
        append_frame(&key, frame, tier);
        if (visibility->key && visibility->key_bytes == key.length &&
            memcmp(visibility->key, key.bytes, key.length) == 0) {
            arena_release(&memory);
            return true;
        }
    }
    visibility_forget(visibility);
    visibility->vertices = (Vertex **)arena_take(&memory, frame->draw_count * sizeof(Vertex *));
    visibility->tiles =
        (Recording **)arena_zeros(&memory, (size_t)frame->tile_count * sizeof(Recording *));
    visibility->memory = memory;
    visibility->key = key.bytes;
    visibility->key_bytes = key.length;
    if (!key.bytes || !visibility->vertices || !visibility->tiles)
        job_stop(frame->job, JOB_OUT_OF_MEMORY);
    return false;
}
