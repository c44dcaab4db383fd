/* _core.render, and _core.Visibility, which carries one frame's fragments to the next. */
#include "python/binding.h"

#include "raster/pipeline.h"

#include <string.h>

typedef struct {
    PyObject_HEAD Visibility visibility;
    PyObject *draws; /* keeps alive all that the visibility's key points to */
    bool in_use;
} VisibilityObject;

static PyTypeObject *visibility_type;

static void visibility_dealloc(PyObject *object) {
    VisibilityObject *self = (VisibilityObject *)object;
    visibility_forget(&self->visibility);
    Py_XDECREF(self->draws);
    free_instance(object);
}

static bool unpack(PyObject *tuple, PyObject **items, Py_ssize_t count) {
    if (!PyTuple_Check(tuple) || PyTuple_Size(tuple) != count)
        return fail(PyExc_TypeError, "part of a draw is not a tuple of the right length");
    for (Py_ssize_t i = 0; i < count; i++)
        items[i] = PyTuple_GetItem(tuple, i);
    return true;
}

/* (faces, flat and with a spare word; tuple of attributes, the first of them positions) */
static const Geometry *geometry_from(PyObject *object, Arena *arena) {
    PyObject *items[2] = {0};
    PyArrayObject *faces =
        unpack(object, items, 2) ? packed_array(items[0], "faces", NPY_INT32, 1, -1) : NULL;
    if (!faces)
        return NULL;
    Py_ssize_t count = PyTuple_Check(items[1]) ? PyTuple_Size(items[1]) : 0;
    if (PyArray_DIM(faces, 0) % 3 != 1 || count < 1 || count > MAX_ATTRIBUTES)
        return fail(PyExc_ValueError, "a mesh has the wrong number of indices or attributes");
    Geometry *geometry = arena_take(arena, sizeof(Geometry));
    if (!geometry)
        return (void *)PyErr_NoMemory();
    geometry->faces = PyArray_DATA(faces);
    geometry->face_count = (size_t)PyArray_DIM(faces, 0) / 3;
    geometry->attribute_count = (size_t)count;
    for (Py_ssize_t i = 0; i < count; i++) {
        PyObject *item = PyTuple_GetItem(items[1], i);
        geometry->attributes[i] = (Stream){0};
        if (item == Py_None && i > 0)
            continue;
        PyArrayObject *values = packed_array(item, "an attribute", NPY_FLOAT, 2, -1);
        if (!values)
            return NULL;
        size_t length = (size_t)PyArray_DIM(values, 0);
        npy_intp width = PyArray_DIM(values, 1);
        if (width > STREAM_WIDTH || (i > 0 && length != geometry->vertex_count))
            return fail(PyExc_ValueError, "an attribute has the wrong shape");
        geometry->vertex_count = length;
        geometry->attributes[i] = (Stream){PyArray_DATA(values), ELEMENT_F32, (int)width, 4,
                                           {length, 4 * width},  NULL,        0};
    }
    return geometry;
}

/* (one program or None for each stage, ..., state) */
static bool pass_from(PyObject *object, Draw *draw) {
    PyObject *items[STAGES + 1];
    if (!unpack(object, items, STAGES + 1))
        return false;
    for (int stage = 0; stage < STAGES; stage++) {
        draw->stages[stage] =
            (Binding){items[stage] == Py_None ? NULL : program_from(items[stage]), NULL, NULL};
        if (items[stage] != Py_None && !draw->stages[stage].program)
            return false;
    }
    if (!PyBytes_Check(items[STAGES]) || PyBytes_Size(items[STAGES]) != sizeof(State))
        return fail(PyExc_TypeError, "a pass's state has the wrong size");
    memcpy(&draw->state, PyBytes_AsString(items[STAGES]), sizeof(State));
    return true;
}

/* Each is (pass, geometry, the banks after the frame's). Neighbours often share parts. */
static Draw *draws_from(PyObject *tuple, PyObject *frame_bank, Arena *arena) {
    enum { PASS, GEOMETRY, ITEMS = GEOMETRY + BANKS };
    size_t count = (size_t)PyTuple_Size(tuple), triangles = 0;
    Draw *draws = arena_take(arena, count * sizeof(Draw)), draw = {0};
    if (!draws)
        return (void *)PyErr_NoMemory();
    if (!bank_from(frame_bank, &draw.banks[0], arena))
        return NULL;
    PyObject *items[ITEMS], *previous[ITEMS] = {0};
    for (size_t i = 0; i < count; i++) {
        if (!unpack(PyTuple_GetItem(tuple, (Py_ssize_t)i), items, ITEMS) ||
            (items[PASS] != previous[PASS] && !pass_from(items[PASS], &draw)))
            return NULL;
        if (items[GEOMETRY] != previous[GEOMETRY])
            draw.geometry = geometry_from(items[GEOMETRY], arena);
        if (!draw.geometry)
            return NULL;
        for (int bank = 1; bank < BANKS; bank++)
            if (items[GEOMETRY + bank] != previous[GEOMETRY + bank] &&
                !bank_from(items[GEOMETRY + bank], &draw.banks[bank], arena))
                return NULL;
        const char *problem = draw_check(&draw);
        triangles += draw.geometry->face_count;
        if (problem || triangles > MAX_FRAME_TRIANGLES)
            return fail(PyExc_ValueError, problem ? problem : "the frame has too many triangles");
        draws[i] = draw;
        memcpy((void *)previous, (void *)items, sizeof items);
    }
    return draws;
}

/* The array's shape and type say which plane it takes. */
static bool target_from(PyArrayObject *pixels, Target *target) {
    bool is_color = PyArray_NDIM(pixels) == 3, is_bytes = PyArray_TYPE(pixels) == NPY_UINT8;
    if (!packed_array((PyObject *)pixels, "the target", is_bytes ? NPY_UINT8 : NPY_FLOAT,
                      is_color ? 3 : 2, is_color ? 4 : -1))
        return false;
    npy_intp height = PyArray_DIM(pixels, 0), width = PyArray_DIM(pixels, 1);
    if (!PyArray_ISWRITEABLE(pixels) || GREATER(width, height) > MAX_FRAME_SIDE ||
        (target->samples != 1 && target->samples != MAX_SAMPLES))
        return fail(PyExc_ValueError,
                    "the target is read-only, too large, or has a bad sample count");
    target->pixels = PyArray_DATA(pixels);
    target->width = (int)width;
    target->height = (int)height;
    target->plane = is_color ? (is_bytes ? PLANE_COLOR_BYTES : PLANE_COLOR)
                             : (is_bytes ? PLANE_STENCIL : PLANE_NEARNESS);
    return true;
}

static PyObject *render_draws(PyObject *module, PyObject *args) {
    (void)module;
    PyArrayObject *pixels;
    PyObject *draw_tuple, *frame_bank, *memory;
    Target target = {0};
    float *background = target.background;
    int encodes_srgb;
    if (!PyArg_ParseTuple(args, "O!O!Oi(ffff)pO", &PyArray_Type, &pixels, &PyTuple_Type,
                          &draw_tuple, &frame_bank, &target.samples, background, background + 1,
                          background + 2, background + 3, &encodes_srgb, &memory) ||
        !target_from(pixels, &target))
        return NULL;
    target.encodes_srgb = encodes_srgb;
    VisibilityObject *kept = Py_TYPE(memory) == visibility_type ? (VisibilityObject *)memory : NULL;
    if (kept && kept->in_use)
        kept = NULL;

    Arena arena = {0};
    PyObject *result = NULL;
    Draw *draws = draws_from(draw_tuple, frame_bank, &arena);
    PyObject *everything = draws ? PyTuple_Pack(2, draw_tuple, frame_bank) : NULL;
    if (everything) {
        size_t count = (size_t)PyTuple_Size(draw_tuple);
        if (kept)
            kept->in_use = true;
        Unlocked unlocked;
        unlocked_begin(&unlocked);
        bool reused = render(&unlocked.job, &target, draws, count, kept ? &kept->visibility : NULL);
        result = unlocked_end(&unlocked) ? PyBool_FromLong(reused) : NULL;
        if (kept) {
            PyObject *earlier = kept->draws;
            kept->draws = everything;
            kept->in_use = false;
            everything = earlier;
        }
        Py_XDECREF(everything);
    }
    arena_release(&arena);
    return result;
}

int add_rendering(PyObject *module) {
    static PyType_Slot slots[] = {{Py_tp_dealloc, visibility_dealloc}, {0}};
    static PyType_Spec spec = {"lightlab._core.Visibility", sizeof(VisibilityObject), 0,
                               Py_TPFLAGS_DEFAULT | Py_TPFLAGS_IMMUTABLETYPE, slots};
    static PyMethodDef methods[] = {{"render", render_draws, METH_VARARGS, NULL}, {0}};
    visibility_type = add_type(module, &spec);
    return visibility_type ? PyModule_AddFunctions(module, methods) : -1;
}
