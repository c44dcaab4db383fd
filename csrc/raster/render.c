/* A frame from start to end: uniforms, vertices, binning and tiles, each on every thread. */
#include "raster/visibility.h"
#include "shading/evaluate.h"
#include "simd/tiers.h"

enum { TASK_DRAWS = 32, PADDED_VERTICES = 16, RECORDING_BYTES_PER_PIXEL = 96 };

static size_t varying_count(const Draw *draw) {
    const Program *varyings = draw->stages[VARYINGS].program;
    return varyings ? varyings->body.output_count : 0;
}

static size_t varying_pitch(const Draw *draw) {
    return DIVIDE_UP(varying_count(draw), 4) * 4;
}

static bool reads_only_fragment_inputs(const Program *program, size_t varyings) {
    for (size_t i = 0; i < program->inputs.count; i++) {
        uint32_t code = program->inputs.words[i];
        if (code < PLACES ? code > INPUT_FRONT : code / PLACES > varyings)
            return false;
    }
    return true;
}

const char *draw_check(const Draw *draw) {
    const Geometry *geometry = draw->geometry;
    const size_t outputs[STAGES] = {4, GREATER(LESSER(varying_count(draw), MAX_VARYINGS), 1), 1, 4};
    if (!draw->stages[POSITION].program)
        return "a draw needs a position program";
    if (geometry->face_count > MAX_MESH_TRIANGLES || geometry->vertex_count > MAX_MESH_VERTICES ||
        (geometry->face_count && !geometry->vertex_count) ||
        (double)geometry->vertex_count * (double)varying_pitch(draw) > INT32_MAX)
        return "a mesh has no vertices, or too many for its shader";
    for (int stage = 0; stage < STAGES; stage++) {
        const Program *program = draw->stages[stage].program;
        if (!program)
            continue;
        if (program->body.output_count != outputs[stage])
            return "a program has the wrong number of outputs";
        if (stage <= VARYINGS
                ? !streams_suffice(program, geometry->attributes, geometry->attribute_count)
                : !reads_only_fragment_inputs(program, varying_count(draw)))
            return "a program reads an input that the draw lacks";
        const char *problem = program_check_banks(program, draw->banks);
        if (problem)
            return problem;
    }
    return NULL;
}

/* A frame, with what only this file needs. */
typedef struct {
    Frame frame;
    const Tier *tier;
    Arena memory;
    size_t vertex_span_count, face_span_count;
} Rendering;

/* Stops the job if it fails, so that callers can check once, after several requests. */
static void *take(Rendering *r, Arena *arena, size_t bytes) {
    void *block = arena_take(arena, bytes);
    if (!block)
        job_stop(r->frame.job, JOB_OUT_OF_MEMORY);
    return block;
}

static bool going(const Rendering *r) {
    return r->frame.job->status == JOB_RUNNING;
}

/* Numbers the triangles, and makes room for uniforms and for the workers. */
static bool plan(Rendering *r) {
    Frame *frame = &r->frame;
    size_t file_bytes = 0, code_bytes = 0, triangles = 0;
    for (Draw *draw = frame->draws; draw < frame->draws + frame->draw_count; draw++) {
        if (frame->target.plane > PLANE_COLOR_BYTES || !(draw->state.color_mask & ALL_CHANNELS))
            draw->stages[COLOR].program = NULL;
        if (!draw->stages[COLOR].program && !draw->stages[CLIP].program)
            draw->stages[VARYINGS].program = NULL;
        for (Binding *stage = draw->stages; stage < draw->stages + STAGES; stage++) {
            if (!stage->program)
                continue;
            stage->banks = draw->banks;
            stage->uniforms =
                take(r, &r->memory, stage->program->setup.output_count * sizeof(double));
            file_bytes = GREATER(file_bytes, program_file_bytes(stage->program));
            code_bytes = GREATER(code_bytes, steady_bytes(stage->program));
        }
        draw->first_id = (int32_t)(2 * triangles);
        triangles += draw->geometry->face_count;
        frame->has_stencil |= draw->state.has_stencil != 0;
        r->vertex_span_count += DIVIDE_UP(draw->geometry->vertex_count, TASK_VERTICES);
        r->face_span_count += DIVIDE_UP(draw->geometry->face_count, TASK_FACES);
    }
    frame->workers = take(r, &r->memory, (size_t)frame->job->workers * sizeof(Worker));
    for (; going(r) && frame->worker_count < frame->job->workers; frame->worker_count++) {
        Worker *worker = &frame->workers[frame->worker_count];
        *worker = (Worker){0};
        worker->file = take(r, &worker->memory, file_bytes);
        worker->steady_memory = take(r, &worker->memory, code_bytes);
        worker->tile = take(r, &worker->memory, r->tier->raster->tile_bytes);
        worker->bins = arena_zeros(&worker->memory, (size_t)frame->tile_count * sizeof(BinList));
        if (!worker->bins)
            job_stop(frame->job, JOB_OUT_OF_MEMORY);
    }
    return going(r);
}

static void prepare_draws(void *context, size_t task, int worker) {
    const Rendering *r = context;
    size_t end = LESSER((task + 1) * TASK_DRAWS, r->frame.draw_count);
    for (size_t i = task * TASK_DRAWS; i < end; i++)
        for (int stage = 0; stage < STAGES; stage++)
            if (r->frame.draws[i].stages[stage].program)
                r->tier->f64->prepare(&r->frame.draws[i].stages[stage],
                                      r->frame.workers[worker].file);
}

/* Makes room for the vertices, and cuts the draws into spans. */
static bool lay_out(Rendering *r) {
    Frame *frame = &r->frame;
    Visibility *visibility = frame->visibility;
    Span *vertices = frame->vertex_spans = take(r, &r->memory, r->vertex_span_count * sizeof(Span));
    Span *faces = frame->face_spans = take(r, &r->memory, r->face_span_count * sizeof(Span));
    for (uint32_t i = 0; i < frame->draw_count && going(r); i++) {
        Draw *draw = &frame->draws[i];
        size_t padded = DIVIDE_UP(draw->geometry->vertex_count, PADDED_VERTICES) * PADDED_VERTICES;
        draw->varying_pitch = (uint32_t)varying_pitch(draw);
        draw->varyings = take(r, &r->memory, padded * draw->varying_pitch * sizeof(float));
        if (frame->replays)
            draw->vertices = visibility->vertices[i];
        else
            draw->vertices =
                take(r, visibility ? &visibility->memory : &r->memory, padded * sizeof(Vertex));
        if (visibility)
            visibility->vertices[i] = draw->vertices;
        for (uint32_t first = 0; first < draw->geometry->vertex_count; first += TASK_VERTICES)
            *vertices++ = (Span){i, first};
        for (uint32_t first = 0; first < draw->geometry->face_count; first += TASK_FACES)
            *faces++ = (Span){i, first};
    }
    return going(r);
}

static void run_stages(Rendering *r) {
    Frame *frame = &r->frame;
    const RasterKernels *kernels = r->tier->raster;
    if (!plan(r) ||
        !job_run(frame->job, DIVIDE_UP(frame->draw_count, TASK_DRAWS), prepare_draws, r))
        return;
    if (frame->visibility)
        visibility_consult(frame);
    if ((frame->replays && frame->target.plane > PLANE_COLOR_BYTES) || !going(r) || !lay_out(r))
        return;
    job_run(frame->job, r->vertex_span_count, kernels->shade_vertices, frame);
    job_run_in_order(frame->job, frame->replays ? 0 : r->face_span_count, kernels->bin_faces,
                     frame);
    job_run(frame->job, (size_t)frame->tile_count, kernels->draw_tile, frame);
}

bool render(Job *job, const Target *target, Draw *draws, size_t count, Visibility *visibility) {
    Rendering r = {.tier = tier_current()};
    Frame *frame = &r.frame;
    *frame = (Frame){.job = job,
                     .target = *target,
                     .interpreter = r.tier->f32,
                     .draws = draws,
                     .draw_count = count,
                     .visibility = visibility};
    frame->tile_columns = DIVIDE_UP(target->width, TILE_WIDTH);
    frame->tile_count = frame->tile_columns * DIVIDE_UP(target->height, TILE_HEIGHT);
    frame->has_stencil = target->plane == PLANE_STENCIL;
    frame->recording_limit =
        (size_t)frame->tile_count * TILE_WIDTH * TILE_HEIGHT * RECORDING_BYTES_PER_PIXEL;

    run_stages(&r);

    if (visibility && (!going(&r) || !(frame->replays || frame->records)))
        visibility_forget(visibility);
    for (int worker = 0; worker < frame->worker_count; worker++)
        arena_release(&frame->workers[worker].memory);
    arena_release(&r.memory);
    return frame->replays;
}
