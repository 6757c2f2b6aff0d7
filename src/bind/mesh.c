/* rt.mesh and rt.load_model. */
#include "bind/bulk.h"
#include "bind/object.h"
#include "bind/state.h"

#include <stdlib.h>

enum { BYTES_PER_TRIANGLE = 100 }; /* with its share of the vertices and the tree */

typedef struct {
    lrb_object_def object;
    lrb_array vertices, faces, normals, uvs, colors;
    lr_choice smooth;
} mesh_def;

static const lr_mesh_def *geometry_of(const lrb_box *box)
{
    return lr_mesh_definition(lr_object_definition(box->handle)->mesh);
}

static void mesh_defaults(int kind, void *definition)
{
    *(mesh_def *)definition = (mesh_def){.smooth = lr_mesh_defaults().smooth};
    lrb_object_defaults(kind, definition);
}

static void load_geometry(mesh_def *def, lr_mesh *mesh)
{
    const lr_mesh_def *core = lr_mesh_definition(mesh);
    def->object.core.mesh = mesh;
    def->vertices = (lrb_array){core->vertices, core->vertex_count, 3, LRB_VECTORS, mesh};
    def->faces = (lrb_array){core->indices, core->triangle_count, 3, LRB_TRIANGLES, mesh};
    def->normals = (lrb_array){core->normals, core->normal_count, 3, LRB_VECTORS, mesh};
    def->uvs = (lrb_array){core->uvs, core->uv_count, 2, LRB_PAIRS, mesh};
    def->colors = (lrb_array){core->colors, core->vertex_count, 3, LRB_VECTORS, mesh};
    def->smooth = core->smooth;
}

static void mesh_load(const lrb_box *box, void *definition)
{
    lrb_object_load(box, definition);
    load_geometry(definition, lr_object_definition(box->handle)->mesh);
}

/* ---- From fields to an lr_mesh ---- */

/* Checks the polygons' corners, and counts the triangles that they make. */
static bool check_polygons(const mesh_def *def, size_t *triangles, lr_error *error)
{
    const uint32_t *polygon = def->faces.items;
    *triangles = 0;
    for (size_t i = 0; i < def->faces.count; i++, polygon += 1 + polygon[0]) {
        for (uint32_t corner = 1; corner <= polygon[0]; corner++) {
            if (polygon[corner] >= def->vertices.count)
                return lrb_refuse(error, "faces[%zu] uses vertex %u, but there are only %zu", i + 1,
                                  polygon[corner] + 1, def->vertices.count);
        }
        *triangles += polygon[0] - 2;
    }
    return true;
}

static bool triangulate(const mesh_def *def, uint32_t *indices, lr_error *error)
{
    const uint32_t *polygon = def->faces.items;
    for (size_t i = 0; i < def->faces.count; i++, polygon += 1 + polygon[0]) {
        if (!lr_triangulate(def->vertices.items, polygon + 1, polygon[0], indices, error))
            return false;
        for (uint32_t *end = indices + 3 * (size_t)(polygon[0] - 2); indices < end; indices++)
            *indices = polygon[1 + *indices];
    }
    return true;
}

static lr_mesh *create_from_polygons(const mesh_def *def, lr_mesh_def *core, lr_error *error)
{
    uint32_t *indices = calloc(core->triangle_count + 1, 3 * sizeof *indices);
    if (!indices) {
        lrb_refuse(error, "not enough memory");
        return NULL;
    }
    core->indices = indices;
    lr_mesh *mesh = triangulate(def, indices, error) ? lr_mesh_create(core, error) : NULL;
    free(indices);
    return mesh;
}

/* What a model has for each triangle, and scripts cannot assign, carries over from the old mesh. */
static lr_mesh *create_geometry(const mesh_def *def, lr_error *error)
{
    const lr_mesh *old = def->object.core.mesh;
    lr_mesh_def core = old ? *lr_mesh_definition(old) : lr_mesh_defaults();
    size_t triangles = def->faces.count;
    if (!lrb_match_count(&def->colors, "colors", def->vertices.count, "vertices", error) ||
        (def->faces.layout == LRB_POLYGONS && !check_polygons(def, &triangles, error)))
        return NULL;
    if (!def->normals.owner)
        core.normal_indices = NULL;
    if (!def->uvs.owner)
        core.uv_indices = NULL;
    if (triangles != core.triangle_count &&
        (core.normal_indices || core.uv_indices || core.triangle_materials)) {
        lrb_refuse(error,
                   "faces must make %zu triangles, got %zu: this model has normals, uvs or "
                   "materials for each of them",
                   core.triangle_count, triangles);
        return NULL;
    }
    core.vertices = def->vertices.items;
    core.vertex_count = def->vertices.count;
    core.indices = def->faces.items;
    core.triangle_count = triangles;
    core.normals = def->normals.items;
    core.normal_count = def->normals.count;
    core.uvs = def->uvs.items;
    core.uv_count = def->uvs.count;
    core.colors = def->colors.items;
    core.smooth = def->smooth;
    return def->faces.layout == LRB_POLYGONS ? create_from_polygons(def, &core, error)
                                             : lr_mesh_create(&core, error);
}

static bool has_same_geometry(const mesh_def *def)
{
    return def->vertices.owner && def->faces.owner && def->normals.owner && def->uvs.owner &&
           def->colors.owner && def->smooth == lr_mesh_definition(def->object.core.mesh)->smooth;
}

static bool mesh_commit(lrb_box *box, void *definition, const lrb_edit *edit, lr_error *error)
{
    mesh_def *def = definition;
    if (has_same_geometry(def)) /* it keeps its tree */
        return lrb_object_commit(box, def, edit, error);
    lr_mesh *geometry = create_geometry(def, error);
    def->object.core.mesh = geometry;
    bool ok = geometry && lrb_object_commit(box, def, edit, error);
    lr_release(geometry);
    return ok;
}

static size_t mesh_weigh(const lrb_box *box)
{
    return geometry_of(box)->triangle_count * BYTES_PER_TRIANGLE;
}

/* ---- The class ---- */

static void get_triangle_count(lua_State *L, const lrb_field *field)
{
    (void)field;
    lua_pushinteger(L, (lua_Integer)geometry_of(lua_touserdata(L, 1))->triangle_count);
}

/* Leaves out the NULL of faces that have no material. No edit changes the list's length. */
static void get_materials(lua_State *L, const lrb_field *field)
{
    (void)field;
    size_t count = geometry_of(lua_touserdata(L, 1))->material_count;
    lrb_list *list = lrb_new_list(L, LRB_MATERIALS, 0, count * sizeof(lr_material *));
    const lrb_box *box = lrb_self(L, &lrb_mesh_class, "mesh");
    list->box.handle = lr_retain(lr_object_definition(box->handle)->mesh);
    lr_material *const *materials = geometry_of(box)->materials;
    for (size_t i = 0; i < count; i++) {
        if (materials[i])
            list->storage[list->array.count++] = materials[i];
    }
}

static int mesh_area(lua_State *L)
{
    const lrb_box *box = lrb_self(L, &lrb_mesh_class, "mesh:area");
    const lr_object_def *def = lr_object_definition(box->handle);
    lua_pushnumber(L, lr_mesh_area(def->mesh, def->transform));
    return 1;
}

LRB_CHECK_DEFINITION(mesh_def);
static const lrb_record record = {
    .defaults = mesh_defaults, .load = mesh_load, .commit = mesh_commit, .weigh = mesh_weigh};

#define ARRAY(name, kind) LRB_FIELD(#name, kind, mesh_def, name), .get = lrb_get_array

static const lrb_field mesh_fields[] = {
    {ARRAY(vertices, points), .required = true},
    {ARRAY(faces, faces), .required = true},
    {ARRAY(normals, points)},
    {ARRAY(uvs, uvs)},
    {ARRAY(colors, colors)},
    {LRB_FIELD("smooth", automatic, mesh_def, smooth)},
    {"triangle_count", .get = get_triangle_count},
    {"materials", .get = get_materials},
    LRB_SHAPE_FIELDS,
    {0},
};

static const luaL_Reg methods[] = {{"area", mesh_area}, {NULL, NULL}};

const lrb_class lrb_mesh_class = {"mesh",
                                  .base = &lrb_shape_class,
                                  .methods = methods,
                                  .fields = mesh_fields,
                                  .record = &record,
                                  .kind = LR_MESH,
                                  .boxed = true,
                                  .replaceable = true,
                                  .closable = true};

/* ---- Models ---- */

typedef struct {
    mesh_def mesh;
    double fit;
} model_def;

static const lrb_field model_fields[] = {
    {LRB_FIELD("smooth", automatic, model_def, mesh.smooth)},
    {LRB_FIELD("fit", positive, model_def, fit)},
    LRB_SHAPE_FIELDS,
    {0},
};

/* Owns an lr_mesh until a shape does. */
static const lrb_class geometry_class = {"geometry", .boxed = true};

typedef struct {
    lua_State *L;
    bool failed; /* the handler's error is on top of the stack */
} warning_relay;

static void relay_warning(void *user, const char *message)
{
    warning_relay *relay = user;
    relay->failed = relay->failed || !lrb_warn(relay->L, message);
}

static lrb_box *push_geometry(lua_State *L, const char *path, const model_def *def)
{
    lrb_box *box = lrb_new_box(L, &geometry_class);
    warning_relay relay = {L, false};
    lr_model_options options = lr_model_defaults();
    options.smooth = def->mesh.smooth;
    options.fit = def->fit;
    options.warnings = (lr_warnings){relay_warning, &relay};
    lr_error error;
    box->handle = lr_model_load(path, &options, &error);
    if (relay.failed) {
        lrb_close(L, box);
        lua_error(L);
    }
    if (!box->handle)
        lrb_raise_error(L, "load_model", &error);
    return box;
}

static int load_model(lua_State *L)
{
    lrb_limit_arguments(L, "load_model", 2);
    const char *path = lrb_check_string(L, 1, "load_model", "path");
    lrb_edit edit;
    model_def def = {.fit = 0};
    mesh_defaults(LR_MESH, &def);
    lrb_begin_edit(L, &edit, "load_model", model_fields);
    lrb_gather(L, &edit, 2);
    lrb_store(L, &edit, &def);

    lrb_box *geometry = push_geometry(L, path, &def);
    lrb_new_record(L, &lrb_mesh_class);

    lrb_store(L, &edit, &def); /* again, for Lua code has run since */
    load_geometry(&def.mesh, geometry->handle);
    lrb_commit(L, lua_gettop(L), &lrb_mesh_class, &edit, &def);
    lrb_close(L, geometry);
    return 1;
}

void lrb_open_mesh(lua_State *L, int rt)
{
    lrb_register(L, &geometry_class);
    lrb_add_constructor(L, rt, &lrb_mesh_class);
    lua_pushcfunction(L, load_model);
    lua_setfield(L, rt, "load_model");
}
