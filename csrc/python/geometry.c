/* Bounds, welding, normals, tangents and tessellation of meshes. Results go into given arrays,
 * except tessellation's, whose size only it can work out. */
#include "python/binding.h"

#include "geometry/tessellation.h"

/* With these, every corner and every vertex that is made has a 32-bit index. */
enum { MAX_VERTICES = 1 << 30, MAX_FACES = 1 << 27 };

/* The data of an array with at least `rows` rows. `columns` is 0 for an array of one axis. */
static void *rows_of(PyObject *object, const char *name, int type, npy_intp rows, int columns) {
    PyArrayObject *array =
        packed_array(object, name, type, columns ? 2 : 1, columns ? columns : -1);
    if (array && PyArray_DIM(array, 0) < rows)
        return PyErr_Format(PyExc_ValueError, "%s has too few rows", name);
    return array ? PyArray_DATA(array) : NULL;
}

static void *room_in(PyObject *object, const char *name, int type, npy_intp rows, int columns) {
    void *data = rows_of(object, name, type, rows, columns);
    return data && PyArray_FailUnlessWriteable((PyArrayObject *)object, name) == 0 ? data : NULL;
}

static bool all_below(const int32_t *indices, size_t count, int32_t end) {
    uint32_t beyond = 0;
    for (size_t i = 0; i < count; i++)
        beyond |= (uint32_t)indices[i] >= (uint32_t)end;
    return !beyond || fail(PyExc_ValueError, "an index is out of range");
}

/* For "O&": (positions, faces) as Triangles. */
static int to_triangles(PyObject *pair, void *result) {
    if (!PyTuple_Check(pair) || PyTuple_Size(pair) != 2)
        return fail(PyExc_TypeError, "a mesh is (positions, faces)") != NULL;
    PyArrayObject *positions = packed_array(PyTuple_GetItem(pair, 0), "positions", NPY_FLOAT, 2, 3);
    PyArrayObject *faces =
        positions ? packed_array(PyTuple_GetItem(pair, 1), "faces", NPY_INT32, 2, 3) : NULL;
    if (!faces)
        return false;
    if (PyArray_DIM(positions, 0) > MAX_VERTICES || PyArray_DIM(faces, 0) > MAX_FACES)
        return fail(PyExc_ValueError, "the mesh is too large") != NULL;
    Triangles *mesh = result;
    *mesh = (Triangles){PyArray_DATA(positions), PyArray_DATA(faces),
                        (int32_t)PyArray_DIM(positions, 0), (int32_t)PyArray_DIM(faces, 0), NULL};
    return all_below(mesh->faces, 3 * (size_t)mesh->face_count, mesh->vertex_count);
}

static Job *begin(Unlocked *unlocked) {
    unlocked_begin(unlocked);
    return &unlocked->job;
}

static bool finish(Unlocked *unlocked, bool done) {
    if (!done)
        job_stop(&unlocked->job, JOB_OUT_OF_MEMORY); /* unless it was interrupted */
    return unlocked_end(unlocked);
}

static PyObject *mesh_bounds(PyObject *module, PyObject *args) {
    (void)module;
    Triangles mesh;
    PyObject *out;
    double *box;
    if (!PyArg_ParseTuple(args, "O&O", to_triangles, &mesh, &out) ||
        !(box = room_in(out, "box", NPY_DOUBLE, 2, 3)))
        return NULL;
    Arena arena = {0};
    Unlocked unlocked;
    mesh.job = begin(&unlocked);
    bool done = triangles_bounds(&mesh, box, &arena);
    arena_release(&arena);
    return finish(&unlocked, done) ? Py_NewRef(Py_None) : NULL;
}

static PyObject *weld(PyObject *module, PyObject *args) {
    (void)module;
    PyObject *given, *out;
    PyArrayObject *rows;
    int32_t *first;
    if (!PyArg_ParseTuple(args, "OO", &given, &out) ||
        !(rows = packed_array(given, "rows", NPY_FLOAT, 2, -1)) ||
        !(first = room_in(out, "first", NPY_INT32, PyArray_DIM(rows, 0), 0)))
        return NULL;
    if (PyArray_DIM(rows, 0) > MAX_VERTICES || PyArray_DIM(rows, 1) > MAX_VERTICES)
        return fail(PyExc_ValueError, "rows is too large");
    Arena arena = {0};
    Unlocked unlocked;
    bool done = weld_rows(begin(&unlocked), PyArray_DATA(rows), (int32_t)PyArray_DIM(rows, 0),
                          (int32_t)PyArray_DIM(rows, 1), first, &arena);
    arena_release(&arena);
    return finish(&unlocked, done) ? Py_NewRef(Py_None) : NULL;
}

static PyObject *smooth_normals(PyObject *module, PyObject *args) {
    (void)module;
    Triangles mesh;
    PyObject *out;
    float *normals;
    if (!PyArg_ParseTuple(args, "O&O", to_triangles, &mesh, &out) ||
        !(normals = room_in(out, "normals", NPY_FLOAT, mesh.vertex_count, 3)))
        return NULL;
    Unlocked unlocked;
    mesh.job = begin(&unlocked);
    normals_smooth(&mesh, normals);
    return unlocked_end(&unlocked) ? Py_NewRef(Py_None) : NULL;
}

/* Fills in `split` from the arrays faces, sources and values, and returns the last one's data. */
static float *split_room(const Triangles *mesh, PyObject **arrays, int width, Split *split) {
    npy_intp room = mesh->vertex_count + 3 * (npy_intp)mesh->face_count;
    if (!(split->faces = room_in(arrays[0], "faces", NPY_INT32, mesh->face_count, 3)) ||
        !(split->sources = room_in(arrays[1], "sources", NPY_INT32, room, 0)))
        return NULL;
    return room_in(arrays[2], "values", NPY_FLOAT, room, width);
}

static PyObject *creased_normals(PyObject *module, PyObject *args) {
    (void)module;
    Triangles mesh;
    Split split;
    double least_cosine;
    PyObject *out[3];
    float *normals;
    if (!PyArg_ParseTuple(args, "O&dOOO", to_triangles, &mesh, &least_cosine, out, out + 1,
                          out + 2) ||
        !(normals = split_room(&mesh, out, 3, &split)))
        return NULL;
    Arena arena = {0};
    Unlocked unlocked;
    mesh.job = begin(&unlocked);
    bool done = normals_creased(&mesh, least_cosine, &split, normals, &arena);
    arena_release(&arena);
    return finish(&unlocked, done) ? PyLong_FromLong(split.vertex_count) : NULL;
}

static PyObject *make_tangents(PyObject *module, PyObject *args) {
    (void)module;
    Triangles mesh;
    Split split;
    PyObject *given[3], *out[3];
    const float *normals, *uvs;
    const int32_t *twins;
    float *tangents;
    if (!PyArg_ParseTuple(args, "O&OOOOOO", to_triangles, &mesh, given, given + 1, given + 2, out,
                          out + 1, out + 2) ||
        !(normals = rows_of(given[0], "normals", NPY_FLOAT, mesh.vertex_count, 3)) ||
        !(uvs = rows_of(given[1], "uvs", NPY_FLOAT, mesh.vertex_count, 2)) ||
        !(twins = rows_of(given[2], "twins", NPY_INT32, mesh.vertex_count, 0)) ||
        !(tangents = split_room(&mesh, out, 4, &split)) ||
        !all_below(twins, (size_t)mesh.vertex_count, mesh.vertex_count))
        return NULL;
    Arena arena = {0};
    Unlocked unlocked;
    mesh.job = begin(&unlocked);
    bool done = tangents_make(&mesh, normals, uvs, twins, &split, tangents, &arena);
    arena_release(&arena);
    return finish(&unlocked, done) ? PyLong_FromLong(split.vertex_count) : NULL;
}

static PyObject *edge_factors(PyObject *module, PyObject *args) {
    (void)module;
    Triangles mesh;
    int has_eye, most;
    double eye[3], density;
    PyObject *out;
    uint16_t *factors;
    if (!PyArg_ParseTuple(args, "O&p(ddd)diO", to_triangles, &mesh, &has_eye, eye, eye + 1, eye + 2,
                          &density, &most, &out) ||
        !(factors = room_in(out, "factors", NPY_UINT16, mesh.face_count, 3)))
        return NULL;
    if (most < 1 || most > TESSELLATION_MAX_FACTOR)
        return fail(PyExc_ValueError, "the greatest factor is out of range");
    Unlocked unlocked;
    mesh.job = begin(&unlocked);
    tessellation_factors(&mesh, has_eye ? eye : NULL, density, most, factors);
    return unlocked_end(&unlocked) ? Py_NewRef(Py_None) : NULL;
}

static bool read_tessellation(Tessellation *job, PyObject *factors, PyObject *channels) {
    if (!(job->factors = rows_of(factors, "factors", NPY_UINT16, job->mesh.face_count, 3)))
        return false;
    for (int32_t edge = 0; edge < 3 * job->mesh.face_count; edge++)
        if (job->factors[edge] < 1 || job->factors[edge] > TESSELLATION_MAX_FACTOR)
            return fail(PyExc_ValueError, "a factor is out of range");
    Py_ssize_t count = PyTuple_Size(channels);
    if (count < 1 || count > TESSELLATION_MAX_CHANNELS || job->max_faces > MAX_FACES)
        return fail(PyExc_ValueError, "the number of channels or faces is out of range");
    for (job->channel_count = 0; job->channel_count < count; job->channel_count++) {
        PyArrayObject *array = packed_array(PyTuple_GetItem(channels, job->channel_count),
                                            "a channel", NPY_FLOAT, 2, job->channel_count ? -1 : 3);
        if (!array)
            return false;
        if (PyArray_DIM(array, 0) != job->mesh.vertex_count || PyArray_DIM(array, 1) > 4)
            return fail(PyExc_ValueError, "a channel has up to 4 numbers for each vertex");
        job->channels[job->channel_count] =
            (Channel){PyArray_DATA(array), NULL, (int)PyArray_DIM(array, 1)};
    }
    return true;
}

/* Appends a new array to `list`, and returns its data. */
static void *append_rows(PyObject *list, npy_intp rows, npy_intp columns, int type) {
    npy_intp shape[] = {rows, columns};
    PyObject *array = PyArray_SimpleNew(2, shape, type);
    void *data = array && !PyList_Append(list, array) ? PyArray_DATA((PyArrayObject *)array) : NULL;
    Py_XDECREF(array);
    return data;
}

static PyObject *run_tessellation(Tessellation *job, Unlocked *unlocked) {
    PyObject *arrays = PyList_New(0), *result = NULL;
    bool ready = arrays && (job->faces = append_rows(arrays, job->face_count, 3, NPY_INT32)) &&
                 (job->positions = append_rows(arrays, job->vertex_count, 3, NPY_FLOAT));
    for (Channel *c = job->channels; ready && c < job->channels + job->channel_count; c++)
        ready = (c->to = append_rows(arrays, job->vertex_count, c->width, NPY_FLOAT));
    if (ready) {
        job->mesh.job = begin(unlocked);
        tessellation_run(job);
        result = unlocked_end(unlocked) ? Py_BuildValue("iO", job->face_count, arrays) : NULL;
    }
    Py_XDECREF(arrays);
    return result;
}

static PyObject *tessellate(PyObject *module, PyObject *args) {
    (void)module;
    Tessellation job = {0};
    PyObject *factors, *channels;
    int sealed;
    if (!PyArg_ParseTuple(args, "O&OdpiO!", to_triangles, &job.mesh, &factors, &job.smoothing,
                          &sealed, &job.max_faces, &PyTuple_Type, &channels) ||
        !read_tessellation(&job, factors, channels))
        return NULL;
    job.sealed = sealed;
    Arena arena = {0};
    Unlocked unlocked;
    job.mesh.job = begin(&unlocked);
    bool planned = finish(&unlocked, tessellation_plan(&job, &arena));
    PyObject *result = !planned                         ? NULL
                       : job.face_count > job.max_faces ? Py_NewRef(Py_None)
                                                        : run_tessellation(&job, &unlocked);
    arena_release(&arena);
    return result;
}

int add_geometry(PyObject *module) {
    static PyMethodDef methods[] = {
        {"mesh_bounds", mesh_bounds, METH_VARARGS, NULL},
        {"weld", weld, METH_VARARGS, NULL},
        {"smooth_normals", smooth_normals, METH_VARARGS, NULL},
        {"creased_normals", creased_normals, METH_VARARGS, NULL},
        {"make_tangents", make_tangents, METH_VARARGS, NULL},
        {"edge_factors", edge_factors, METH_VARARGS, NULL},
        {"tessellate", tessellate, METH_VARARGS, NULL},
        {0},
    };
    return PyModule_AddFunctions(module, methods);
}
