/* _core.Table, and the functions that make one of each kind. */
#include "python/binding.h"

typedef struct {
    PyObject_HEAD Table table;
    PyObject *array; /* what the table points into: this, or `storage` */
    void *storage;
} TableObject;

static PyTypeObject *table_type;

const Table *table_from(PyObject *object) {
    if (Py_TYPE(object) != table_type)
        return fail(PyExc_TypeError, "expected a Table");
    return &((TableObject *)object)->table;
}

static TableObject *table_new(Table table, PyObject *array) {
    TableObject *self = (TableObject *)PyType_GenericAlloc(table_type, 0);
    if (self) {
        self->table = table;
        self->array = Py_XNewRef(array);
    }
    return self;
}

static void table_dealloc(PyObject *object) {
    TableObject *self = (TableObject *)object;
    Py_XDECREF(self->array);
    memory_give(self->storage);
    free_instance(object);
}

static PyObject *rows_table(PyObject *module, PyObject *object) {
    (void)module;
    PyArrayObject *rows = packed_array(object, "rows", NPY_DOUBLE, 2, -1);
    if (!rows)
        return NULL;
    npy_intp count = PyArray_DIM(rows, 0), columns = PyArray_DIM(rows, 1);
    if (count < 1 || count > MAX_ROWS || columns > 4)
        return fail(PyExc_ValueError, "a table has 1 to 2**24 rows of up to 4 numbers");
    TableObject *self = table_new((Table){.kind = TABLE_ROWS}, NULL);
    if (!self)
        return NULL;
    self->storage = memory_take((size_t)count * 4 * (sizeof(double) + sizeof(float)));
    if (!self->storage) {
        Py_DECREF(self);
        return PyErr_NoMemory();
    }
    rows_fill(&self->table.rows, PyArray_DATA(rows), (int32_t)count, (int)columns, self->storage);
    return (PyObject *)self;
}

static bool within(npy_intp value, npy_intp low, npy_intp high) {
    return low <= value && value <= high;
}

static PyObject *image_table(PyObject *module, PyObject *args) {
    (void)module;
    PyObject *object;
    int width, height, layers, levels, filter, wrap_u, wrap_v;
    if (!PyArg_ParseTuple(args, "O!iiiiiii", &PyArray_Type, &object, &width, &height, &layers,
                          &levels, &filter, &wrap_u, &wrap_v))
        return NULL;
    bool is_float = PyArray_TYPE((PyArrayObject *)object) == NPY_FLOAT;
    PyArrayObject *texels =
        packed_array(object, "texels", is_float ? NPY_FLOAT : NPY_UINT16, 1, -1);
    if (!texels)
        return NULL;
    if (!within(width, 1, MAX_IMAGE_SIDE) || !within(height, 1, MAX_IMAGE_SIDE) ||
        !within(layers, 1, 4096) || !within(levels, 1, MAX_LEVELS) ||
        !within(filter, 0, FILTER_COUNT - 1) || !within(wrap_u, 0, WRAP_COUNT - 1) ||
        !within(wrap_v, 0, WRAP_COUNT - 1))
        return fail(PyExc_ValueError, "an image's size or sampling is out of range");

    Table table = {.kind = TABLE_IMAGE};
    table.image = (Image){.texels = PyArray_DATA(texels),
                          .is_float = is_float,
                          .layers = layers,
                          .level_count = levels,
                          .filter = (Filter)filter,
                          .wrap = {(Wrap)wrap_u, (Wrap)wrap_v}};
    int64_t numbers = 4 * image_lay_out(&table.image, width, height);
    if (numbers > INT32_MAX)
        return fail(PyExc_ValueError, "an image may hold up to 2**29 texels, mipmaps included");
    if (numbers != PyArray_DIM(texels, 0))
        return fail(PyExc_ValueError, "the texels do not fill the image");
    return (PyObject *)table_new(table, object);
}

static PyObject *depth_table(PyObject *module, PyObject *object) {
    (void)module;
    PyArrayObject *map = packed_array(object, "map", NPY_FLOAT, 2, -1);
    if (!map)
        return NULL;
    npy_intp height = PyArray_DIM(map, 0), width = PyArray_DIM(map, 1);
    if (LESSER(width, height) < SHADOW_TAPS || GREATER(width, height) > MAX_ROWS ||
        PyArray_SIZE(map) > INT32_MAX)
        return fail(PyExc_ValueError, "a shadow map's size is out of range");
    Table table = {.kind = TABLE_DEPTH};
    table.depth = (DepthMap){PyArray_DATA(map), (int32_t)width, (int32_t)height};
    return (PyObject *)table_new(table, object);
}

int add_tables(PyObject *module) {
    static PyType_Slot slots[] = {{Py_tp_dealloc, table_dealloc}, {0}};
    static PyType_Spec spec = {
        "lightlab._core.Table", sizeof(TableObject), 0,
        Py_TPFLAGS_DEFAULT | Py_TPFLAGS_IMMUTABLETYPE | Py_TPFLAGS_DISALLOW_INSTANTIATION, slots};
    static PyMethodDef methods[] = {
        {"rows_table", rows_table, METH_O, NULL},
        {"image_table", image_table, METH_VARARGS, NULL},
        {"depth_table", depth_table, METH_O, NULL},
        {0},
    };
    table_type = add_type(module, &spec);
    return table_type ? PyModule_AddFunctions(module, methods) : -1;
}
