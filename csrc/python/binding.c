#include "python/binding.h"

PyTypeObject *add_type(PyObject *module, PyType_Spec *spec) {
    PyTypeObject *type = (PyTypeObject *)PyType_FromSpec(spec);
    if (type && PyModule_AddType(module, type) < 0)
        Py_CLEAR(type);
    return type;
}

void free_instance(PyObject *self) {
    PyTypeObject *type = Py_TYPE(self);
    PyObject_Free(self);
    Py_DECREF(type);
}

void *fail(PyObject *exception, const char *message) {
    PyErr_SetString(exception, message);
    return NULL;
}

PyArrayObject *packed_array(PyObject *object, const char *name, int type, int axes,
                            npy_intp columns) {
    PyArrayObject *array = (PyArrayObject *)object;
    if (PyArray_Check(object) && PyArray_TYPE(array) == type && PyArray_ISCARRAY_RO(array) &&
        PyArray_NDIM(array) == axes && (columns < 0 || PyArray_DIM(array, axes - 1) == columns))
        return array;
    PyErr_Format(PyExc_TypeError, "%s is not a packed array of the right type and shape", name);
    return NULL;
}

bool bank_from(PyObject *object, Bank *bank, Arena *arena) {
    bool is_pair = PyTuple_Check(object) && PyTuple_Size(object) == 2;
    PyObject *numbers = is_pair ? PyTuple_GetItem(object, 0) : NULL;
    PyObject *tables = is_pair ? PyTuple_GetItem(object, 1) : NULL;
    if (!is_pair || !PyBytes_Check(numbers) || !PyTuple_Check(tables))
        return fail(PyExc_TypeError, "a bank is (bytes, tuple of tables)");

    size_t count = (size_t)PyTuple_Size(tables);
    const Table **found = count ? arena_take(arena, count * sizeof(Table *)) : NULL;
    if (count && !found)
        return PyErr_NoMemory();
    for (size_t i = 0; i < count; i++) {
        found[i] = table_from(PyTuple_GetItem(tables, (Py_ssize_t)i));
        if (!found[i])
            return false;
    }
    *bank = (Bank){PyBytes_AsString(numbers), (size_t)PyBytes_Size(numbers) / sizeof(double), found,
                   count};
    return true;
}

static bool signal_raised(void *context) {
    Unlocked *unlocked = context;
    PyEval_RestoreThread(unlocked->thread);
    bool raised = PyErr_CheckSignals() < 0;
    unlocked->thread = PyEval_SaveThread();
    return raised;
}

void unlocked_begin(Unlocked *unlocked) {
    job_begin(&unlocked->job, signal_raised, unlocked);
    unlocked->thread = PyEval_SaveThread();
}

bool unlocked_end(Unlocked *unlocked) {
    PyEval_RestoreThread(unlocked->thread);
    if (unlocked->job.status == JOB_OUT_OF_MEMORY)
        PyErr_NoMemory();
    return unlocked->job.status == JOB_RUNNING;
}
