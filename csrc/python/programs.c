/* _core.Program: verified bytecode. */
#include "python/binding.h"

typedef struct {
    PyObject_HEAD Program program;
} ProgramObject;

static PyTypeObject *program_type;

const Program *program_from(PyObject *object) {
    if (Py_TYPE(object) != program_type)
        return fail(PyExc_TypeError, "expected a Program");
    return &((ProgramObject *)object)->program;
}

static Words words_from(PyObject *bytes) {
    return (Words){(const uint32_t *)PyBytes_AsString(bytes), (size_t)PyBytes_Size(bytes) / 4};
}

static PyObject *program_new(PyTypeObject *type, PyObject *args, PyObject *keywords) {
    (void)keywords;
    PyObject *constants, *loads, *inputs, *setup, *uniforms, *body, *outputs;
    Py_ssize_t head = 0;
    if (!PyArg_ParseTuple(args, "SSSSSSS|n", &constants, &loads, &inputs, &setup, &uniforms, &body,
                          &outputs, &head))
        return NULL;
    Bytecode bytecode = {
        .constants = (const double *)PyBytes_AsString(constants),
        .constant_count = (size_t)PyBytes_Size(constants) / sizeof(double),
        .loads = words_from(loads),
        .inputs = words_from(inputs),
        .setup = words_from(setup),
        .uniforms = words_from(uniforms),
        .body = words_from(body),
        .outputs = words_from(outputs),
        .head = (size_t)head,
    };
    ProgramObject *self = (ProgramObject *)PyType_GenericAlloc(type, 0);
    if (!self)
        return NULL;
    const char *problem = program_verify(&self->program, &bytecode);
    if (!problem)
        return (PyObject *)self;
    Py_DECREF(self);
    return fail(problem == program_out_of_memory ? PyExc_MemoryError : PyExc_ValueError, problem);
}

static void program_dealloc(PyObject *self) {
    arena_release(&((ProgramObject *)self)->program.memory);
    free_instance(self);
}

static Py_ssize_t program_length(PyObject *self) {
    return (Py_ssize_t)((ProgramObject *)self)->program.body.length;
}

static int add_opcodes(PyObject *module) {
    PyObject *table = PyDict_New();
    for (int opcode = 0; table && opcode < OPCODE_COUNT; opcode++) {
        const OpcodeInfo *info = &opcodes[opcode];
        PyObject *entry = Py_BuildValue("iii", opcode, info->outputs, info->inputs);
        if (!entry || PyDict_SetItemString(table, info->name, entry) < 0)
            Py_CLEAR(table);
        Py_XDECREF(entry);
    }
    int status = PyModule_AddObjectRef(module, "OPCODES", table);
    Py_XDECREF(table);
    return status;
}

int add_programs(PyObject *module) {
    static PyType_Slot slots[] = {
        {Py_tp_new, program_new},
        {Py_tp_dealloc, program_dealloc},
        {Py_sq_length, program_length},
        {0},
    };
    static PyType_Spec spec = {"lightlab._core.Program", sizeof(ProgramObject), 0,
                               Py_TPFLAGS_DEFAULT | Py_TPFLAGS_IMMUTABLETYPE, slots};
    program_type = add_type(module, &spec);
    return program_type ? add_opcodes(module) : -1;
}
