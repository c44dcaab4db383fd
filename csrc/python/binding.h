/* What the files that face Python share. They trust nothing that Python hands them. */
#pragma once

#define Py_LIMITED_API 0x030E0000
#include <Python.h>

#define NPY_NO_DEPRECATED_API NPY_2_0_API_VERSION
#define NPY_TARGET_VERSION NPY_2_0_API_VERSION
#define PY_ARRAY_UNIQUE_SYMBOL lightlab_array_api
#ifndef DEFINES_NUMPY_API
#define NO_IMPORT_ARRAY
#endif
#include <numpy/arrayobject.h>

#include "runtime/threads.h"
#include "shading/program.h"

/* Each of these adds one file's names to the module, and returns -1 on failure. */
int add_programs(PyObject *module);
int add_tables(PyObject *module);
int add_terms(PyObject *module);
int add_evaluation(PyObject *module);
int add_rendering(PyObject *module);
int add_geometry(PyObject *module);

/* All below return NULL or false with an exception set. */

PyTypeObject *add_type(PyObject *module, PyType_Spec *spec);
void free_instance(PyObject *self); /* the end of every tp_dealloc */

void *fail(PyObject *exception, const char *message); /* sets it and returns NULL */

/* An aligned, C-ordered array in native byte order. `columns` is its last axis, or -1 for any. */
PyArrayObject *packed_array(PyObject *object, const char *name, int type, int axes,
                            npy_intp columns);

const Program *program_from(PyObject *object);
const Table *table_from(PyObject *object);

/* A bank is (bytes, tuple of tables). It is valid while `object` and the arena are. */
bool bank_from(PyObject *object, Bank *bank, Arena *arena);

/* A job that runs without the GIL and stops at Ctrl-C. */
typedef struct {
    Job job;
    PyThreadState *thread;
} Unlocked;

void unlocked_begin(Unlocked *unlocked);
bool unlocked_end(Unlocked *unlocked); /* false if the job was stopped */
