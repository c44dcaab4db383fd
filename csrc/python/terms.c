/* Each term as a NumPy ufunc: a program of one instruction, on the same interpreter as models. */
#include "python/binding.h"

#include <numpy/ufuncobject.h>

#include "shading/evaluate.h"
#include "simd/tiers.h"

#include <fenv.h>

static const unsigned char source_text[] = {
#include "terms_text.h"
};

typedef struct {
    const char *name, *doc;
    Opcode opcode;
    Program program;
    char types[2 * (MAX_INPUTS + 1)];
    void *loop_data[2];
} Term;

static Term terms[] = {
#define X(term, inputs, text) {.name = #term, .doc = (text), .opcode = OP_term_##term},
#include "shading/term_table.h"
#undef X
};

/* reduce and accumulate feed each result to the next sample, which rules out blocks. NumPy copies
 * operands that overlap in any other way. */
static bool feeds_back(const Stream *in, const Stream *out, size_t count) {
    ptrdiff_t gap = (ptrdiff_t)((uintptr_t)out->data - (uintptr_t)in->data);
    ptrdiff_t stride = out->inner.stride;
    if (stride == 0 || gap == 0 || in->inner.stride != stride)
        return stride == 0;
    return gap % stride == 0 && gap / stride > 0 && (size_t)(gap / stride) < count;
}

static void run_term(char **args, size_t count, const npy_intp *steps, const Term *term,
                     Element element) {
    const ShadingKernels *kernels =
        element == ELEMENT_F32 ? tier_current()->f32 : tier_current()->f64;
    int inputs = opcodes[term->opcode].inputs;
    Stream streams[MAX_INPUTS + 1];
    for (int i = 0; i <= inputs; i++)
        streams[i] = (Stream){args[i], element, 1, 0, {count, steps[i]}, NULL, 0};
    bool in_turn = false;
    for (int i = 0; i < inputs; i++)
        in_turn |= feeds_back(&streams[i], &streams[inputs], count);

    /* Padding lanes and unselected branches raise flags that mean nothing, so none is reported. */
    const int reported = FE_DIVBYZERO | FE_OVERFLOW | FE_UNDERFLOW | FE_INVALID;
    int before = fetestexcept(reported);
    Binding binding = {&term->program, NULL, NULL};
    Job job;
    job_begin(&job, NULL, NULL);
    if (!in_turn)
        evaluate(&job, kernels, &binding, streams, &streams[inputs], count);
    if (in_turn || job.status != JOB_RUNNING) {
        _Alignas(MAX_VECTOR_BYTES) char file[MAX_INPUTS * REGISTER_PITCH * MAX_VECTOR_BYTES];
        for (size_t i = 0; i < count; i++)
            kernels->run_streams(&binding, file, streams, &streams[inputs], i, 1);
    }
    int raised = fetestexcept(reported) & ~before;
    if (raised)
        feclearexcept(raised);
}

static void loop_f32(char **args, const npy_intp *count, const npy_intp *steps, void *term) {
    run_term(args, (size_t)*count, steps, term, ELEMENT_F32);
}

static void loop_f64(char **args, const npy_intp *count, const npy_intp *steps, void *term) {
    run_term(args, (size_t)*count, steps, term, ELEMENT_F64);
}

static PyObject *make_ufunc(Term *term) {
    static PyUFuncGenericFunction loops[] = {loop_f32, loop_f64};
    int inputs = opcodes[term->opcode].inputs;
    uint32_t codes[MAX_INPUTS], body[3 + MAX_INPUTS] = {term->opcode, 0, 0}, output = 0;
    for (int i = 0; i < inputs; i++) {
        codes[i] = (uint32_t)i * STREAM_WIDTH;
        body[3 + i] = (uint32_t)i;
    }
    Bytecode bytecode = {.inputs = {codes, (size_t)inputs},
                         .body = {body, (size_t)inputs + 3},
                         .outputs = {&output, 1}};
    if (program_verify(&term->program, &bytecode))
        return PyErr_NoMemory();
    for (int i = 0; i <= inputs; i++) {
        term->types[i] = NPY_FLOAT;
        term->types[inputs + 1 + i] = NPY_DOUBLE;
    }
    term->loop_data[0] = term->loop_data[1] = term;
    return PyUFunc_FromFuncAndData(loops, term->loop_data, term->types, 2, inputs, 1, PyUFunc_None,
                                   term->name, term->doc, 0);
}

int add_terms(PyObject *module) {
    PyObject *table = PyUFunc_ImportUFuncAPI() < 0 ? NULL : PyDict_New();
    for (size_t i = 0; table && i < COUNT_OF(terms); i++) {
        PyObject *ufunc = make_ufunc(&terms[i]);
        if (!ufunc || PyDict_SetItemString(table, terms[i].name, ufunc) < 0)
            Py_CLEAR(table);
        Py_XDECREF(ufunc);
    }
    int status = PyModule_AddObjectRef(module, "TERMS", table);
    Py_XDECREF(table);
    if (status < 0)
        return status;
    return PyModule_AddStringConstant(module, "TERM_SOURCE", (const char *)source_text);
}
