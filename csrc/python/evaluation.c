/* _core.evaluate runs a program over arrays; _core.empty makes the arrays that the core fills. */
#include "python/binding.h"

#include "shading/evaluate.h"
#include "simd/tiers.h"

enum { RECYCLED_BYTES = 1 << 17 };

static void release_block(PyObject *capsule) {
    memory_give(PyCapsule_GetPointer(capsule, NULL));
}

static PyObject *recycled_array(const PyArray_Dims *shape, int type, size_t bytes) {
    void *block = memory_take(bytes);
    if (!block)
        return PyErr_NoMemory();
    PyObject *owner = PyCapsule_New(block, NULL, release_block);
    if (!owner) {
        memory_give(block);
        return NULL;
    }
    PyObject *array = PyArray_SimpleNewFromData(shape->len, shape->ptr, type, block);
    if (!array)
        Py_DECREF(owner);
    else if (PyArray_SetBaseObject((PyArrayObject *)array, owner) < 0)
        Py_CLEAR(array);
    return array;
}

static PyObject *empty(PyObject *module, PyObject *args) {
    (void)module;
    PyObject *lengths;
    PyArray_Descr *dtype;
    if (!PyArg_ParseTuple(args, "O!O!", &PyTuple_Type, &lengths, &PyArrayDescr_Type, &dtype))
        return NULL;
    npy_intp axes[NPY_MAXDIMS];
    PyArray_Dims shape = {axes, PyArray_IntpFromSequence(lengths, axes, NPY_MAXDIMS)};
    if (shape.len < 0 || shape.len > NPY_MAXDIMS)
        return PyErr_Occurred() ? NULL : fail(PyExc_ValueError, "the shape has too many axes");
    double bytes = (double)PyDataType_ELSIZE(dtype);
    for (int axis = 0; axis < shape.len; axis++)
        bytes *= (double)axes[axis];
    if (PyDataType_ISNUMBER(dtype) && bytes >= RECYCLED_BYTES && bytes < 0x1p50)
        return recycled_array(&shape, dtype->type_num, (size_t)bytes);
    return PyArray_SimpleNew(shape.len, axes, dtype->type_num);
}

/* `array` broadcast to the samples of `output`, with as few axes as its strides allow. */
static bool stream_from(PyArrayObject *array, PyArrayObject *output, Stream *stream, Arena *arena) {
    int own = PyArray_NDIM(array) - 1, all = PyArray_NDIM(output) - 1, type = PyArray_TYPE(array);
    if (own < 0 || own > all || !PyArray_ISNOTSWAPPED(array) ||
        PyArray_DIM(array, own) > MAX_SLOTS ||
        !(type == NPY_FLOAT || type == NPY_DOUBLE || (type == NPY_UINT8 && array == output)))
        return fail(PyExc_TypeError, "an array has the wrong type or number of axes");
    Axis *axes = arena_take(arena, (size_t)(all + 1) * sizeof(Axis));
    if (!axes)
        return PyErr_NoMemory();

    int last = 0;
    axes[0] = (Axis){1, 0};
    for (int back = 1; back <= all; back++) {
        npy_intp length = PyArray_DIM(output, all - back);
        npy_intp given = back <= own ? PyArray_DIM(array, own - back) : 1;
        if (given != length && given != 1)
            return fail(PyExc_ValueError, "an array does not broadcast to the output");
        Axis axis = {(size_t)length, given == 1 ? 0 : PyArray_STRIDE(array, own - back)};
        if (axes[last].length == 1)
            axes[last] = axis;
        else if (length == 1 || axis.stride == axes[last].stride * (ptrdiff_t)axes[last].length)
            axes[last].length *= axis.length;
        else
            axes[++last] = axis;
    }
    Element element = type == NPY_FLOAT    ? ELEMENT_F32
                      : type == NPY_DOUBLE ? ELEMENT_F64
                                           : ELEMENT_U8;
    *stream = (Stream){PyArray_DATA(array),
                       element,
                       (int)PyArray_DIM(array, own),
                       PyArray_STRIDE(array, own),
                       axes[0],
                       axes + 1,
                       last};
    return true;
}

static bool evaluate_in(Arena *arena, const Program *program, PyObject *const bank_objects[BANKS],
                        PyObject *inputs, PyArrayObject *output) {
    Bank banks[BANKS];
    for (int i = 0; i < BANKS; i++)
        if (!bank_from(bank_objects[i], &banks[i], arena))
            return false;
    const char *problem = program_check_banks(program, banks);
    if (problem)
        return fail(PyExc_ValueError, problem);

    size_t count = (size_t)PyTuple_Size(inputs);
    Stream *streams = arena_take(arena, count * sizeof(Stream)), result = {0};
    Binding binding = {program, banks,
                       arena_take(arena, program->setup.output_count * sizeof(double))};
    void *file = arena_take(arena, program->setup.vectors * MAX_VECTOR_BYTES);
    if (!streams || !binding.uniforms || !file)
        return PyErr_NoMemory();
    if (!stream_from(output, output, &result, arena))
        return false;
    for (size_t i = 0; i < count; i++) {
        PyObject *input = PyTuple_GetItem(inputs, (Py_ssize_t)i);
        if (!PyArray_Check(input) || input == (PyObject *)output)
            return fail(PyExc_TypeError, "the inputs must be arrays other than the output");
        if (!stream_from((PyArrayObject *)input, output, &streams[i], arena))
            return false;
    }
    if (!PyArray_ISCARRAY(output) || (size_t)result.width != program->body.output_count ||
        !streams_suffice(program, streams, count))
        return fail(PyExc_ValueError, "the arrays do not match the program");
    size_t samples = result.width ? (size_t)PyArray_SIZE(output) / (size_t)result.width : 0;

    const Tier *tier = tier_current();
    Unlocked unlocked;
    unlocked_begin(&unlocked);
    tier->f64->prepare(&binding, file);
    evaluate(&unlocked.job, result.element == ELEMENT_F64 ? tier->f64 : tier->f32, &binding,
             streams, &result, samples);
    return unlocked_end(&unlocked);
}

static PyObject *evaluate_arrays(PyObject *module, PyObject *args) {
    (void)module;
    PyObject *program_object, *bank_tuple, *banks[BANKS], *inputs;
    PyArrayObject *output;
    if (!PyArg_ParseTuple(args, "OO!O!O!", &program_object, &PyTuple_Type, &bank_tuple,
                          &PyTuple_Type, &inputs, &PyArray_Type, &output) ||
        !PyArg_UnpackTuple(bank_tuple, "banks", BANKS, BANKS, banks, banks + 1, banks + 2,
                           banks + 3))
        return NULL;
    const Program *program = program_from(program_object);
    Arena arena = {0};
    bool done = program && evaluate_in(&arena, program, banks, inputs, output);
    arena_release(&arena);
    return done ? Py_NewRef(Py_None) : NULL;
}

int add_evaluation(PyObject *module) {
    static PyMethodDef methods[] = {
        {"empty", empty, METH_VARARGS, NULL},
        {"evaluate", evaluate_arrays, METH_VARARGS, NULL},
        {0},
    };
    return PyModule_AddFunctions(module, methods);
}
