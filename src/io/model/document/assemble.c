#include "io/model/document/assemble.h"

#include "base/error.h"
#include "base/index_map.h"
#include "base/interrupt.h"
#include "io/model/builder.h"
#include "scene/bulk.h"

#include <string.h>

bool lr_doc_add_pieces(lr_doc_pieces *pieces, const lr_doc *doc, const lr_doc_pose *pose,
                       const lr_doc_node *node, const lr_transform *transform, bool points,
                       lr_error *error)
{
    const lr_doc_mesh *mesh = &doc->meshes.items[node->mesh];
    for (size_t i = mesh->first; i < mesh->first + mesh->count; i++)
        if ((doc->primitives.items[i].triangle_count == 0) == points &&
            !lr_array_push(pieces, lr_doc_piece_of(doc, pose, node, i, transform), error))
            return false;
    return true;
}

/* A mesh while it is being filled. */
typedef struct {
    lr_mesh_def def; /* with the counts so far */
    float *arrays[LR_DOC_ARRAY_COUNT];
    uint32_t *indices, *triangle_materials;
    LR_ARRAY(lr_material *) materials;
    lr_index_map material_numbers; /* from the document's */
} assembly;

static lr_material *material_of(const lr_doc *doc, const lr_doc_primitive *primitive)
{
    return primitive->material == LR_NO_INDEX ? NULL : doc->materials.items[primitive->material];
}

/* Numbers the materials in the order of their first use. A mesh with only the default has none. */
static bool list_materials(assembly *self, const lr_doc *doc, const lr_doc_pieces *pieces,
                           lr_error *error)
{
    bool any = false;
    for (size_t i = 0; i < pieces->count; i++)
        any |= material_of(doc, pieces->items[i].primitive) != NULL;
    for (size_t i = 0; any && i < pieces->count; i++) {
        const lr_doc_primitive *primitive = pieces->items[i].primitive;
        if (lr_index_map_find(&self->material_numbers, primitive->material) != LR_NO_INDEX)
            continue;
        if (!lr_index_map_add(&self->material_numbers, primitive->material,
                              (uint32_t)self->materials.count, error) ||
            !lr_array_push(&self->materials, material_of(doc, primitive), error))
            return false;
        lr_retain(material_of(doc, primitive));
    }
    return true;
}

/* Makes room for each array that any piece has. */
static bool allocate(assembly *self, const lr_doc_pieces *pieces, lr_error *error)
{
    size_t vertices = 0, triangles = 0;
    bool needed[LR_DOC_ARRAY_COUNT] = {false};
    for (size_t i = 0; i < pieces->count; i++) {
        const lr_doc_primitive *primitive = pieces->items[i].primitive;
        vertices += primitive->vertex_count;
        triangles += primitive->triangle_count;
        for (int array = 0; array < LR_DOC_ARRAY_COUNT; array++)
            needed[array] |= primitive->arrays[array] != NULL;
    }
    for (int array = 0; array < LR_DOC_ARRAY_COUNT; array++) {
        if (!needed[array])
            continue;
        self->arrays[array] = lr_bulk_array(lr_doc_widths[array] * vertices, error);
        if (!self->arrays[array])
            return false;
    }
    if (self->materials.count > 1) {
        self->triangle_materials = lr_bulk_array(triangles, error);
        if (!self->triangle_materials)
            return false;
    }
    self->indices = lr_bulk_array(3 * triangles, error);
    return self->indices != NULL;
}

static void write_posed(const lr_doc_piece *piece, float *const *arrays, size_t first_vertex)
{
    float *starts[LR_DOC_POSED_ARRAYS];
    for (int i = 0; i < LR_DOC_POSED_ARRAYS; i++)
        starts[i] = arrays[i] ? arrays[i] + lr_doc_widths[i] * first_vertex : NULL;
    lr_doc_piece_write(piece, starts);
}

/* Vertex colours replace the material's, so a primitive without any must repeat it. */
static void write_unposed(assembly *self, const lr_doc_primitive *primitive,
                          const lr_material *material)
{
    float fillers[LR_DOC_ARRAY_COUNT][3] = {[LR_DOC_ALPHAS] = {1}};
    lr_material_def look =
        material ? lr_material_definition(material) : lr_material_defaults(LR_LAMBERTIAN);
    vec3_to_floats(look.color.value, fillers[LR_DOC_COLORS]);
    for (int array = LR_DOC_POSED_ARRAYS; array < LR_DOC_ARRAY_COUNT; array++) {
        if (!self->arrays[array])
            continue;
        size_t width = lr_doc_widths[array], length = width * primitive->vertex_count;
        float *start = self->arrays[array] + width * self->def.vertex_count;
        if (primitive->arrays[array])
            memcpy(start, primitive->arrays[array], length * sizeof *start);
        for (size_t i = 0; !primitive->arrays[array] && i < length; i++)
            start[i] = fillers[array][i % width];
    }
}

static void write_triangles(assembly *self, const lr_doc_piece *piece)
{
    const lr_doc_primitive *primitive = piece->primitive;
    uint32_t *indices = self->indices + 3 * self->def.triangle_count;
    uint32_t first = (uint32_t)self->def.vertex_count;
    size_t swap = lr_doc_piece_is_mirrored(piece) ? 2 : 0;
    for (size_t i = 0; i < 3 * primitive->triangle_count; i += 3) {
        indices[i] = first + primitive->indices[i + swap];
        indices[i + 1] = first + primitive->indices[i + 1];
        indices[i + 2] = first + primitive->indices[i + 2 - swap];
    }
    uint32_t material = lr_index_map_find(&self->material_numbers, primitive->material);
    for (size_t i = 0; self->triangle_materials && i < primitive->triangle_count; i++)
        self->triangle_materials[self->def.triangle_count + i] = material;
}

lr_mesh *lr_doc_make_mesh(const lr_doc *doc, const lr_doc_pieces *pieces, lr_vec3 origin,
                          const lr_model_options *options, lr_error *error)
{
    assembly self = {.def = lr_mesh_defaults()};
    lr_mesh_def *def = &self.def;
    bool ok = list_materials(&self, doc, pieces, error) && allocate(&self, pieces, error);
    for (size_t i = 0; ok && i < pieces->count; i++) {
        const lr_doc_piece *piece = &pieces->items[i];
        write_posed(piece, self.arrays, def->vertex_count);
        write_unposed(&self, piece->primitive, material_of(doc, piece->primitive));
        write_triangles(&self, piece);
        def->vertex_count += piece->primitive->vertex_count;
        def->triangle_count += piece->primitive->triangle_count;
        ok = lr_keep_going(error);
    }
    lr_index_map_free(&self.material_numbers);
    def->vertices = self.arrays[LR_DOC_POSITIONS];
    def->normals = self.arrays[LR_DOC_NORMALS];
    def->tangents = self.arrays[LR_DOC_TANGENTS];
    def->uvs = self.arrays[LR_DOC_UVS];
    def->uvs2 = self.arrays[LR_DOC_UVS2];
    def->colors = self.arrays[LR_DOC_COLORS];
    def->alphas = self.arrays[LR_DOC_ALPHAS];
    def->normal_count = def->uv_count = def->vertex_count;
    def->indices = self.indices;
    def->triangle_materials = self.triangle_materials;
    def->materials = self.materials.items;
    def->material_count = self.materials.count;
    def->smooth = options->smooth;
    def->origin = origin;
    if (ok)
        return lr_mesh_adopt(def, error);
    lr_mesh_def_free(def);
    return NULL;
}

lr_mesh *lr_doc_deform_mesh(const lr_mesh *mesh, const lr_doc_pieces *pieces, lr_error *error)
{
    const lr_mesh_def *def = lr_mesh_definition(mesh);
    size_t count = 0;
    for (size_t i = 0; i < pieces->count; i++)
        count += pieces->items[i].primitive->vertex_count;
    if (count != def->vertex_count) {
        lr_set_error(error, LR_ERROR_ARGUMENT, "it has %zu vertices now, and the file moves %zu",
                     def->vertex_count, count);
        return NULL;
    }
    float *scratch = lr_alloc_raw(count, (3 + 3 + 4) * sizeof *scratch, error);
    if (!scratch)
        return NULL;
    float *arrays[LR_DOC_POSED_ARRAYS] = {scratch,
                                          def->normal_count == count ? scratch + 3 * count : NULL,
                                          def->tangents ? scratch + 6 * count : NULL};
    for (size_t i = 0, first = 0; i < pieces->count; i++) {
        write_posed(&pieces->items[i], arrays, first);
        first += pieces->items[i].primitive->vertex_count;
    }
    lr_mesh *deformed = lr_mesh_deform(mesh, arrays[LR_DOC_POSITIONS], arrays[LR_DOC_NORMALS],
                                       arrays[LR_DOC_TANGENTS], error);
    free(scratch);
    return deformed;
}

static bool add_points(lr_builder *builder, const lr_doc_piece *piece, lr_error *error)
{
    const float *colors = piece->primitive->arrays[LR_DOC_COLORS];
    for (size_t i = 0; i < piece->primitive->vertex_count; i++) {
        lr_vec3 point = lr_doc_piece_position(piece, i);
        if (!lr_builder_add(builder, LR_POSITION, (double[]){point.x, point.y, point.z}, error) ||
            (colors && !lr_builder_add_color(builder, vec3_from_floats(colors + 3 * i), error)))
            return false;
    }
    return true;
}

lr_spheres *lr_doc_make_points(const lr_doc_pieces *pieces, double radius, lr_vec3 *origin,
                               lr_error *error)
{
    lr_builder builder = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < pieces->count; i++)
        ok = add_points(&builder, &pieces->items[i], error) && lr_keep_going(error);
    const lr_model_options options = {.radius = radius};
    lr_spheres *spheres = ok ? lr_builder_finish_points(&builder, &options, origin, error) : NULL;
    lr_builder_free(&builder);
    return spheres;
}
