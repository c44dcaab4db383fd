/* lightlab._core: its start-up, and its switches for threads, tiers and memory. */
#define DEFINES_NUMPY_API
#include "python/binding.h"

#include "simd/tiers.h"

#include <string.h>

static PyObject *set_threads(PyObject *module, PyObject *args) {
    (void)module;
    int count;
    if (!PyArg_ParseTuple(args, "i", &count))
        return NULL;
    if (count < 1 || count > MAX_THREADS)
        return fail(PyExc_ValueError, "the thread count is out of range");
    threads_set(count);
    Py_RETURN_NONE;
}

static PyObject *set_tier(PyObject *module, PyObject *args) {
    (void)module;
    const char *name;
    if (!PyArg_ParseTuple(args, "s", &name))
        return NULL;
    for (size_t i = 0; tier_at(i); i++) {
        if (strcmp(tier_at(i)->name, name) == 0) {
            tier_choose(tier_at(i));
            Py_RETURN_NONE;
        }
    }
    return fail(PyExc_ValueError, "that tier does not run here");
}

static PyObject *settings(PyObject *module, PyObject *unused) {
    (void)module, (void)unused;
    return Py_BuildValue("sii", tier_current()->name, tier_current()->lanes, threads_get());
}

static PyObject *fail_allocation(PyObject *module, PyObject *args) {
    (void)module;
    Py_ssize_t successes;
    if (!PyArg_ParseTuple(args, "n", &successes))
        return NULL;
    return PyLong_FromSsize_t(memory_fail_after(successes));
}

static int add_tier_names(PyObject *module) {
    Py_ssize_t count = 0;
    while (tier_at((size_t)count))
        count++;
    PyObject *names = PyTuple_New(count);
    for (Py_ssize_t i = 0; names && i < count; i++) {
        PyObject *name = PyUnicode_FromString(tier_at((size_t)i)->name);
        if (!name || PyTuple_SetItem(names, i, name) < 0)
            Py_CLEAR(names);
    }
    int status = PyModule_AddObjectRef(module, "TIERS", names);
    Py_XDECREF(names);
    return status;
}

static PyMethodDef methods[] = {
    {"set_threads", set_threads, METH_VARARGS, NULL},
    {"set_tier", set_tier, METH_VARARGS, NULL},
    {"settings", settings, METH_NOARGS, NULL},
    {"fail_allocation", fail_allocation, METH_VARARGS, NULL},
    {0},
};

static PyModuleDef definition = {
    PyModuleDef_HEAD_INIT,
    .m_name = "lightlab._core",
    .m_doc = "The C core. lightlab/_core.pyi describes it.",
    .m_size = -1,
    .m_methods = methods,
};

PyMODINIT_FUNC PyInit__core(void) {
    static int (*const parts[])(PyObject *) = {
        add_tier_names, add_programs,  add_tables,   add_terms,
        add_evaluation, add_rendering, add_geometry,
    };
    if (PyArray_ImportNumPyAPI() < 0)
        return NULL;
    threads_start();
    PyObject *module = PyModule_Create(&definition);
    for (size_t i = 0; module && i < COUNT_OF(parts); i++)
        if (parts[i](module) < 0)
            Py_CLEAR(module);
    return module;
}
