#include "shading/table.h"

#include <math.h>

static bool evenly_spaced(const double *numbers, size_t count) {
    double first = numbers[3], span = numbers[4 * count - 1] - first;
    for (size_t i = 1; i < count; i++)
        if (!(fabs(numbers[4 * i + 3] - first - span * (double)i / (double)(count - 1)) < 1e-15))
            return false;
    return span > 1e-6;
}

void rows_fill(Rows *rows, const double *numbers, int32_t count, int columns, void *storage) {
    double *f64 = storage;
    float *f32 = (float *)(f64 + 4 * (size_t)count);
    for (size_t row = 0; row < (size_t)count; row++) {
        for (int column = 0; column < 4; column++) {
            double number = column < columns ? *numbers++ : 0;
            f64[4 * row + column] = number;
            f32[4 * row + column] = (float)number;
        }
    }
    *rows = (Rows){f32, f64, count, evenly_spaced(f64, (size_t)count)};
}

int64_t image_lay_out(Image *image, int32_t width, int32_t height) {
    int64_t texels = 0;
    for (int i = 0; i < image->level_count; i++) {
        Level *level = &image->levels[i];
        level->first_texel = (int32_t)texels;
        level->width = GREATER(width >> i, 1);
        level->height = GREATER(height >> i, 1);
        level->layer_texels = (level->width + 2) * (level->height + 2);
        texels += (int64_t)level->layer_texels * image->layers;
    }
    return texels;
}
