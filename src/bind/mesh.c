/* rt.mesh. */
#include "base/interrupt.h"
#include "base/vec3.h"
#include "bind/bulk.h"
#include "bind/identity.h"
#include "bind/model.h"
#include "bind/object.h"

#include <stdlib.h>

enum { BYTES_PER_TRIANGLE = 100 }; /* with its share of the vertices and the tree */

typedef struct {
    lrb_object_def object;
    lrb_array vertices, faces, normals, uvs, colors, materials;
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

static void mesh_load(const lrb_box *box, void *definition)
{
    mesh_def *def = definition;
    lrb_object_load(box, def);
    lr_mesh *mesh = def->object.core.mesh;
    const lr_mesh_def *core = lr_mesh_definition(mesh);
    def->vertices = (lrb_array){core->vertices, core->vertex_count, 3, LRB_VECTORS, mesh};
    def->faces = (lrb_array){core->indices, core->triangle_count, 3, LRB_TRIANGLES, mesh};
    def->normals = (lrb_array){core->normals, core->normal_count, 3, LRB_VECTORS, mesh};
    def->uvs = (lrb_array){core->uvs, core->uv_count, 2, LRB_PAIRS, mesh};
    def->colors = (lrb_array){core->colors, core->vertex_count, 3, LRB_VECTORS, mesh};
    def->materials = (lrb_array){core->materials, core->material_count, 0, LRB_MATERIALS, mesh};
    def->smooth = core->smooth;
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
        if (!lr_keep_going(error) ||
            !lr_triangulate(def->vertices.items, polygon + 1, polygon[0], indices, error))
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
    if (!def->vertices.owner)
        core.origin = vec3_splat(0);
    if (def->vertices.count != core.vertex_count)
        core.uvs2 = core.alphas = core.tangents = NULL;
    if (!def->uvs.owner || !def->normals.items)
        core.tangents = NULL;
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

/* Whether the edit changes no more than the places of the vertices and their normals. */
static bool only_deforms(const mesh_def *def)
{
    if (!def->faces.owner || !def->uvs.owner || !def->colors.owner)
        return false;
    const lr_mesh_def *old = lr_mesh_definition(def->object.core.mesh);
    bool normals_fit =
        def->normals.owner || (!def->normals.items == !old->normals &&
                               def->normals.count == old->normal_count && !old->normal_indices);
    return def->smooth == old->smooth && def->vertices.count == old->vertex_count && normals_fit &&
           (def->vertices.owner || vec3_max_abs(old->origin) == 0);
}

/* A new reference. Unchanged geometry keeps its tree, and deformed geometry refits it. */
static lr_mesh *edit_geometry(const mesh_def *def, lr_error *error)
{
    lr_mesh *old = def->object.core.mesh;
    if (!only_deforms(def))
        return create_geometry(def, error);
    if (def->vertices.owner && def->normals.owner)
        return lr_retain(old);
    return lr_mesh_deform(old, def->vertices.items, def->normals.items, NULL, error);
}

/* Scripts do not see the NULL of faces that have no material, so it keeps its place. */
static lr_mesh *replace_materials(lr_mesh *mesh, const lrb_array *given, lr_error *error)
{
    const lr_mesh_def *old = lr_mesh_definition(mesh);
    size_t count = 0;
    for (size_t i = 0; i < old->material_count; i++)
        count += old->materials[i] != NULL;
    if (given->count != count) {
        lrb_refuse(error, "materials must have the mesh's %zu entries, got %zu%s", count,
                   given->count, count ? "" : " (assign `material` to give it one)");
        return NULL;
    }
    if (count == 0)
        return lr_retain(mesh);
    lr_material **materials = calloc(old->material_count, sizeof *materials);
    if (!materials) {
        lrb_refuse(error, "not enough memory");
        return NULL;
    }
    lr_material *const *next = given->items;
    for (size_t i = 0; i < old->material_count; i++)
        materials[i] = old->materials[i] ? *next++ : NULL;
    lr_mesh *replaced = lr_mesh_with_materials(mesh, materials, error);
    free(materials);
    return replaced;
}

static bool mesh_commit(lrb_box *box, void *definition, const lrb_edit *edit, lr_error *error)
{
    mesh_def *def = definition;
    lr_mesh *geometry = edit_geometry(def, error);
    if (geometry && !def->materials.owner) {
        lr_mesh *replaced = replace_materials(geometry, &def->materials, error);
        lr_release(geometry);
        geometry = replaced;
    }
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

static void get_vertices(lua_State *L, const lrb_field *field)
{
    lrb_get_array(L, field);
    lrb_list *view = lua_touserdata(L, -1);
    view->origin = lr_mesh_definition(view->array.owner)->origin;
}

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

/* Makes a list whose user value holds the materials, and whose storage `store` fills. */
static void prepare_materials(lua_State *L, const lrb_given *given)
{
    const lrb_list *read = lrb_test(L, given->index, &lrb_list_class);
    size_t count =
        read && read->array.layout == LRB_MATERIALS
            ? read->array.count
            : lrb_check_list(L, given->index, given->function, "materials", "a list of materials");
    lua_newtable(L);
    for (size_t i = 1; i <= count; i++) {
        lua_geti(L, given->index, (lua_Integer)i);
        lrb_check(L, -1, &lrb_material_class, given->function,
                  lrb_format("materials[%zu]", i).text);
        lrb_remember(L, lua_gettop(L));
        lua_rawseti(L, -2, (lua_Integer)i);
    }
    lrb_new_list(L, LRB_MATERIALS, count, count * sizeof(lr_material *));
    lua_insert(L, -2);
    lua_setiuservalue(L, -2, 1);
    lua_replace(L, given->index);
}

static void store_materials(lua_State *L, const lrb_given *given, void *member)
{
    lrb_list *list = lrb_check(L, given->index, &lrb_list_class, given->function, "materials");
    lua_getiuservalue(L, given->index, 1);
    for (size_t i = 0; i < list->array.count; i++) {
        lua_rawgeti(L, -1, (lua_Integer)i + 1);
        list->storage[i] =
            lrb_check_handle(L, -1, &lrb_material_class, given->function, "materials");
        lua_pop(L, 1);
    }
    lua_pop(L, 1);
    *(lrb_array *)member = list->array;
}

static const lrb_kind lrb_materials_kind = {sizeof(lrb_array), prepare_materials, store_materials,
                                            .keeps = true};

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
    {LRB_FIELD("vertices", points, mesh_def, vertices), .get = get_vertices, .required = true},
    {ARRAY(faces, faces), .required = true},
    {ARRAY(normals, points)},
    {ARRAY(uvs, uvs)},
    {ARRAY(colors, colors)},
    {LRB_FIELD("smooth", automatic, mesh_def, smooth)},
    {"triangle_count", .get = get_triangle_count},
    {LRB_FIELD("materials", materials, mesh_def, materials), .get = get_materials},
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

void lrb_open_mesh(lua_State *L, int rt)
{
    lrb_add_constructor(L, rt, &lrb_mesh_class);
    lrb_open_model(L, rt);
    lrb_open_scene_file(L, rt);
}
