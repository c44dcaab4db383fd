/* The rasterizer's stages, and a tile's way through them. Compiled once for each tier. */
#include "raster/kernels.h"

#include "raster/bin.h"
#include "raster/cover.h"
#include "raster/resolve.h"
#include "raster/vertices.h"

static void clear_samples(Tile *tile) {
    const size_t vectors = (size_t)BLOCKS * (size_t)tile->samples;
    memset(tile->nearness, 0, vectors * sizeof(real));
    if (tile->frame->target.plane <= PLANE_COLOR_BYTES)
        memset(tile->ids, NO_ID, vectors * sizeof(ints));
    if (tile->frame->has_stencil)
        memset(tile->stencil, 0, vectors * sizeof(ints));
    memset(&tile->unclipped.latest, 0, sizeof tile->unclipped.latest);
    memset(&tile->blended.latest, 0, sizeof tile->blended.latest);
    tile->pending_count = tile->unclipped.batch.count = tile->blended.batch.count = 0;
}

static void begin_draw(Tile *tile, const Draw *draw) {
    if (!draw->stages[COLOR].program)
        return;
    if (!is_deferred(draw) || tile->pending_count == MAX_PENDING)
        shade_pending(tile);
    if (is_deferred(draw))
        tile->pending[tile->pending_count++] =
            (Pending){INTS(BLOCK_COLUMNS), INTS(BLOCK_ROWS), INTS(-1), INTS(-1), draw};
}

static void end_draw(Tile *tile, const Draw *draw) {
    flush_unclipped(tile, draw);
    flush_batch(tile, draw, &tile->blended.batch);
}

/* The earliest of the bins that the workers made for this tile, or NULL. */
static const Bin *next_bin(const Bin **lists, int *count) {
    if (!*count)
        return NULL;
    int earliest = 0;
    for (int i = 1; i < *count; i++)
        if (lists[i]->span < lists[earliest]->span)
            earliest = i;
    const Bin *bin = lists[earliest];
    PREFETCH(bin->next);
    lists[earliest] = bin->next ? bin->next : lists[--*count];
    return bin;
}

/* False if nothing was binned here. */
static bool draw_bins(Tile *tile, size_t index) {
    Frame *frame = tile->frame;
    const Bin *lists[MAX_THREADS];
    int count = 0;
    for (int worker = 0; worker < frame->worker_count; worker++)
        if (frame->workers[worker].bins[index].first)
            lists[count++] = frame->workers[worker].bins[index].first;
    if (!count)
        return false;

    clear_samples(tile);
    const Draw *current = NULL;
    unsigned done = 0;
    for (const Bin *bin; (bin = next_bin(lists, &count));) {
        Span span = frame->face_spans[bin->span];
        if (current != &frame->draws[span.draw]) {
            end_draw(tile, current);
            current = &frame->draws[span.draw];
            begin_draw(tile, current);
        }
        cover_bin(tile, current, bin, span.first);
        if (++done % 16 == 0 && job_stopped(frame->job, tile->worker))
            return false;
    }
    end_draw(tile, current);
    tile->is_ending = true;
    shade_pending(tile);
    return true;
}

static void draw_tile(void *context, size_t index, int worker) {
    Frame *frame = context;
    Tile *tile = frame->workers[worker].tile;
    tile->frame = frame;
    tile->worker = worker;
    place_tile(tile, (int)index % frame->tile_columns * TILE_WIDTH,
               (int)index / frame->tile_columns * TILE_HEIGHT);
    tile->samples = frame->target.samples;
    tile->loaded = NULL;
    tile->is_ending = false;
    tile->recording_end = frame->visibility ? &frame->visibility->tiles[index] : NULL;
    memset(tile->color_state, IS_BACKGROUND, sizeof tile->color_state);
    if (frame->replays)
        replay(tile, *tile->recording_end);
    resolve(tile, !frame->replays && !draw_bins(tile, index));
}

const RasterKernels TIERED(raster) = {sizeof(Tile), shade_vertices, bin_faces, draw_tile};
