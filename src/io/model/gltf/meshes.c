/* Primitives: their topology, attributes, joints and morph targets. */
#include "io/model/gltf/reader.h"

#ifdef LR_HAVE_TINYGLTF

#include "io/model/builder.h"
#include "io/model/gltf/draco.h"

#include <stdio.h>
#include <string.h>

enum { POINTS, TRIANGLES = 4, TRIANGLE_STRIP, TRIANGLE_FAN }; /* lines are in between */
enum { MAX_JOINT_SETS = 8 };
/* Vertices times morph targets, in one primitive. Sparse targets cost a file almost nothing. */
enum { MAX_MORPHED_VERTICES = 100000000 };

static const char *const posed_names[LR_DOC_POSED_ARRAYS] = {"POSITION", "NORMAL", "TANGENT"};

typedef struct {
    lr_gltf_reader *reader;
    const lr_gltf_primitive *source;
    lr_draco *draco;                /* optional */
    const lr_gltf_value *draco_ids; /* of the attributes that it holds */
    size_t stored_count;            /* vertices in the accessors */
    uint32_t *order;                /* those of them that faces use; NULL for points */
    lr_doc_primitive result;
} primitive_reader;

typedef struct {
    char text[32];
} attribute_name;

static attribute_name numbered(const char *stem, int set)
{
    attribute_name name;
    snprintf(name.text, sizeof name.text, "%s_%d", stem, set);
    return name;
}

/* Leaves the bytes NULL if `accessors` has no such name. */
static bool find_attribute(primitive_reader *self, const lr_gltf_value *accessors, const char *name,
                           int width, lr_gltf_elements *elements)
{
    lr_gltf_reader *reader = self->reader;
    int accessor = lr_gltf_integer(accessors, name, -1);
    *elements = (lr_gltf_elements){0};
    if (!lr_gltf_member(accessors, name))
        return true;
#ifdef LR_HAVE_DRACO
    if (accessors == self->source->attributes && lr_gltf_member(self->draco_ids, name)) {
        if (!lr_gltf_check_index(reader, "accessor", accessor, reader->json->accessors.count) ||
            !lr_draco_attribute(self->draco, lr_gltf_integer(self->draco_ids, name, -1), elements,
                                reader->error) ||
            !lr_gltf_check_elements(reader, elements, self->stored_count, width))
            return lr_fail_within(reader->error, "%s: ", name);
        elements->normalized = reader->json->accessors.items[accessor].normalized;
        return true;
    }
#endif
    return lr_gltf_elements_of(reader, accessor, self->stored_count, width, elements) ||
           lr_fail_within(reader->error, "%s: ", name);
}

/* ---- Topology ---- */

static bool find_indices(primitive_reader *self, lr_gltf_elements *indices)
{
    *indices = (lr_gltf_elements){.count = self->stored_count};
#ifdef LR_HAVE_DRACO
    if (self->draco) {
        *indices = lr_draco_indices(self->draco);
        return true;
    }
#endif
    int accessor = lr_gltf_integer(self->source->attributes, "indices", -1);
    if (accessor == -1)
        return true;
    if (!lr_gltf_elements_of(self->reader, accessor, LR_GLTF_ANY_COUNT, 1, indices))
        return lr_fail_within(self->reader->error, "indices: ");
    return lr_gltf_is_unsigned(indices->component_type) ||
           lr_gltf_fail(self->reader, "its indices must be unsigned integers");
}

/* Where a corner of a strip or fan is in its indices. Every other triangle of a strip is turned
 * round. */
static size_t place_of(int mode, size_t triangle, size_t corner)
{
    if (mode == TRIANGLE_STRIP)
        return triangle + (triangle % 2 && corner ? 3 - corner : corner);
    return corner == 2 ? 0 : triangle + corner + 1;
}

/* Sets the counts, which stay 0 if there is no whole triangle. */
static bool read_triangles(primitive_reader *self)
{
    lr_error *error = self->reader->error;
    lr_doc_primitive *result = &self->result;
    lr_gltf_elements indices;
    if (!find_indices(self, &indices))
        return false;
    if (indices.count < 3)
        return true;
    int mode = self->draco ? TRIANGLES : self->source->mode;
    size_t count = mode == TRIANGLES ? indices.count / 3 : indices.count - 2;
    if (!lr_check_model_size("triangles", count, error))
        return false;
    result->triangle_count = count;
    result->indices = lr_alloc_raw(count, 3 * sizeof *result->indices, error);
    if (!result->indices)
        return false;
    for (size_t i = 0; i < 3 * count; i++) {
        size_t place = mode == TRIANGLES ? i : place_of(mode, i / 3, i % 3);
        uint32_t index = indices.bytes ? lr_gltf_read_integer(&indices, place, 0) : (uint32_t)place;
        if (index >= self->stored_count)
            return lr_gltf_fail(self->reader, "vertex index %u is out of range; there are %zu",
                                index, self->stored_count);
        result->indices[i] = index;
    }
    /* Primitives often share one long list of vertices. */
    self->order = lr_doc_compact(result->indices, 3 * count, &result->vertex_count, error);
    return self->order != NULL;
}

static bool read_points(primitive_reader *self)
{
    if (self->draco || !lr_gltf_member(self->source->attributes, "indices")) {
        self->result.vertex_count = self->stored_count;
        return true;
    }
    lr_gltf_elements indices;
    if (!find_indices(self, &indices))
        return false;
    self->order = lr_alloc_raw(indices.count, sizeof *self->order, self->reader->error);
    for (size_t i = 0; self->order && indices.bytes && i < indices.count; i++) {
        uint32_t index = lr_gltf_read_integer(&indices, i, 0);
        if (index >= self->stored_count)
            return lr_gltf_fail(self->reader, "vertex index %u is out of range; there are %zu",
                                index, self->stored_count);
        self->order[self->result.vertex_count++] = index;
    }
    return self->order != NULL;
}

/* ---- Attributes ---- */

static size_t stored_vertex(const primitive_reader *self, size_t vertex)
{
    return self->order ? self->order[vertex] : vertex;
}

static bool copy_array(primitive_reader *self, const lr_gltf_elements *elements, lr_doc_array array)
{
    size_t count = self->result.vertex_count, width = lr_doc_widths[array];
    float *values = lr_alloc_raw(count, width * sizeof *values, self->reader->error);
    self->result.arrays[array] = values;
    if (values)
        lr_gltf_read_floats(elements, self->order, count, (int)width, values);
    return values != NULL;
}

static bool read_array(primitive_reader *self, const char *name, lr_doc_array array)
{
    lr_gltf_elements elements;
    return find_attribute(self, self->source->attributes, name, (int)lr_doc_widths[array],
                          &elements) &&
           (!elements.bytes || copy_array(self, &elements, array));
}

/* glTF's v runs down from the top. */
static bool read_uvs(primitive_reader *self, int set, lr_doc_array array)
{
    attribute_name name = numbered("TEXCOORD", set);
    if (!read_array(self, name.text, array))
        return false;
    float *uvs = self->result.arrays[array];
    for (size_t i = 0; uvs && i < self->result.vertex_count; i++)
        uvs[2 * i + 1] = 1 - uvs[2 * i + 1];
    return true;
}

/* glTF's vertex colours multiply the material's, where a mesh's replace it. */
static bool read_colors(primitive_reader *self, lr_vec3 tint, bool with_alpha)
{
    lr_doc_primitive *result = &self->result;
    lr_gltf_elements elements;
    if (!find_attribute(self, self->source->attributes, "COLOR_0", 3, &elements))
        return false;
    /* Points get no material, so they carry the colour of one that the file gives them. */
    static const float white[3] = {1, 1, 1};
    if (!elements.bytes && self->source->mode == POINTS && self->source->material != -1)
        elements = (lr_gltf_elements){(const unsigned char *)white, 0, 0, LR_GLTF_FLOAT, 3, false};
    if (!elements.bytes)
        return true;
    elements.normalized = true; /* which is all that an integer colour can mean */
    if (!copy_array(self, &elements, LR_DOC_COLORS))
        return false;
    for (size_t i = 0; i < result->vertex_count; i++) {
        float *color = result->arrays[LR_DOC_COLORS] + 3 * i;
        vec3_to_floats(vec3_mul(lr_clamp_color(vec3_from_floats(color), 1), tint), color);
    }
    if (!with_alpha || elements.width < 4)
        return true;
    float *alphas = lr_alloc_raw(result->vertex_count, sizeof *alphas, self->reader->error);
    for (size_t i = 0; alphas && i < result->vertex_count; i++)
        alphas[i] = (float)lr_clamp(lr_gltf_read_float(&elements, stored_vertex(self, i), 3), 0, 1);
    result->arrays[LR_DOC_ALPHAS] = alphas;
    return alphas != NULL;
}

/* Only what the material has a use for. */
static bool read_shading(primitive_reader *self)
{
    lr_gltf_reader *reader = self->reader;
    uint32_t index = self->result.material;
    lr_material_def look = lr_material_definition(reader->doc->materials.items[index]);
    const lr_gltf_uv_sets *uvs = &reader->uv_sets[index];
    bool blended = self->source->material != -1 &&
                   strcmp(reader->json->materials.items[index].alpha_mode, "BLEND") == 0;
    return read_array(self, "NORMAL", LR_DOC_NORMALS) &&
           (!(look.normal_map || look.clearcoat_normal_map) ||
            !self->result.arrays[LR_DOC_NORMALS] || read_array(self, "TANGENT", LR_DOC_TANGENTS)) &&
           read_uvs(self, uvs->sets[0], LR_DOC_UVS) &&
           (uvs->count < 2 || read_uvs(self, uvs->sets[1], LR_DOC_UVS2)) &&
           read_colors(self, look.color.value, blended || look.opacity_cutoff > 0);
}

static bool read_joint_set(primitive_reader *self, int set)
{
    lr_doc_primitive *result = &self->result;
    attribute_name joints_name = numbered("JOINTS", set), weights_name = numbered("WEIGHTS", set);
    lr_gltf_elements joints, weights;
    if (!find_attribute(self, self->source->attributes, joints_name.text, 4, &joints) ||
        !find_attribute(self, self->source->attributes, weights_name.text, 4, &weights))
        return false;
    if (!joints.bytes || !weights.bytes)
        return lr_gltf_fail(self->reader, "it has %s but no %s", joints_name.text,
                            weights_name.text);
    joints.normalized = false;
    for (size_t i = 0; i < result->vertex_count; i++)
        for (int j = 0; j < 4; j++) {
            size_t slot = result->influence_count * i + 4 * (size_t)set + (size_t)j;
            float joint = lr_gltf_read_float(&joints, stored_vertex(self, i), j);
            result->joints[slot] = (uint32_t)lr_clamp(joint, 0, INT32_MAX);
            result->weights[slot] = lr_gltf_read_float(&weights, stored_vertex(self, i), j);
        }
    return true;
}

static bool read_joints(primitive_reader *self)
{
    lr_doc_primitive *result = &self->result;
    int sets = 0;
    for (; sets < MAX_JOINT_SETS; sets++) {
        attribute_name name = numbered("JOINTS", sets);
        if (!lr_gltf_member(self->source->attributes, name.text))
            break;
    }
    if (sets == 0)
        return true;
    result->influence_count = 4 * (size_t)sets;
    size_t count = result->influence_count * result->vertex_count;
    result->joints = lr_alloc_raw(count, sizeof *result->joints, self->reader->error);
    result->weights = lr_alloc_raw(count, sizeof *result->weights, self->reader->error);
    bool ok = result->joints && result->weights;
    for (int set = 0; ok && set < sets; set++)
        ok = read_joint_set(self, set);
    return ok;
}

static bool read_target(primitive_reader *self, size_t target, lr_doc_array array)
{
    lr_doc_primitive *result = &self->result;
    size_t count = result->vertex_count;
    lr_gltf_elements elements;
    if (!find_attribute(self, lr_gltf_item(self->source->targets, target), posed_names[array], 3,
                        &elements))
        return lr_gltf_fail_in(self->reader, "targets", target);
    if (!elements.bytes)
        return true;
    float **offsets = &result->offsets[array];
    if (!*offsets)
        *offsets = lr_alloc(result->target_count * count, 3 * sizeof(float), self->reader->error);
    if (*offsets)
        lr_gltf_read_floats(&elements, self->order, count, 3, *offsets + 3 * count * target);
    return *offsets != NULL;
}

static bool read_targets(primitive_reader *self)
{
    lr_doc_primitive *result = &self->result;
    result->target_count = lr_gltf_length(self->source->targets);
    if (result->target_count * self->stored_count > MAX_MORPHED_VERTICES)
        return lr_fail(self->reader->error, LR_ERROR_LIMIT,
                       "its vertices times its morph targets are past the limit of %d",
                       MAX_MORPHED_VERTICES);
    for (size_t target = 0; target < result->target_count; target++)
        for (int array = 0; array < LR_DOC_POSED_ARRAYS; array++)
            if (result->arrays[array] && !read_target(self, target, array))
                return false;
    return true;
}

/* ---- Primitives ---- */

/* Leaves the vertex count 0 if there is nothing to show. */
static bool read_geometry(primitive_reader *self)
{
    lr_gltf_reader *reader = self->reader;
#ifdef LR_HAVE_DRACO
    const lr_gltf_value *packing =
        lr_gltf_member(self->source->extensions, "KHR_draco_mesh_compression");
    if (packing) {
        lr_gltf_bytes packed;
        if (!lr_gltf_view_bytes(reader, lr_gltf_integer(packing, "bufferView", -1), &packed))
            return false;
        self->draco = lr_draco_decode(packed.bytes, packed.size, reader->error);
        if (!self->draco)
            return false;
        self->draco_ids = lr_gltf_member(packing, "attributes");
    }
#endif
    lr_gltf_elements positions;
    if (!find_attribute(self, self->source->attributes, "POSITION", 3, &positions))
        return false;
    if (!positions.bytes)
        return true;
    self->stored_count = positions.count;
    if (!lr_check_model_size("vertices", positions.count, reader->error) ||
        !(self->source->mode == POINTS ? read_points(self) : read_triangles(self)))
        return false;
    return self->result.vertex_count == 0 ||
           (copy_array(self, &positions, LR_DOC_POSITIONS) && read_shading(self) &&
            read_joints(self) && read_targets(self));
}

static bool read_primitive(lr_gltf_reader *reader, const lr_gltf_primitive *source)
{
    if (source->mode < POINTS || source->mode > TRIANGLE_FAN)
        return lr_gltf_fail(reader, "mode %d is unknown", source->mode);
    if (source->mode != POINTS && source->mode < TRIANGLES) {
        reader->doc->has_lines = true;
        return true;
    }
    primitive_reader self = {.reader = reader, .source = source, .stored_count = LR_GLTF_ANY_COUNT};
    self.result.material = (uint32_t)(source->material == -1 ? reader->json->materials.count
                                                             : (size_t)source->material);
    bool ok = read_geometry(&self);
    free(self.order);
#ifdef LR_HAVE_DRACO
    lr_draco_free(self.draco);
#endif
    if (ok && self.result.vertex_count > 0)
        return lr_doc_add_primitive(reader->doc, &self.result, reader->error);
    lr_doc_free_primitive(&self.result);
    return ok;
}

bool lr_gltf_read_meshes(lr_gltf_reader *reader, const bool *shown)
{
    lr_doc *doc = reader->doc;
    for (size_t i = 0; i < reader->json->meshes.count; i++) {
        const lr_gltf_mesh *source = &reader->json->meshes.items[i];
        lr_doc_mesh mesh = {.first = doc->primitives.count};
        for (size_t j = 0; shown[i] && j < source->primitives.count; j++)
            if (!read_primitive(reader, &source->primitives.items[j]))
                return lr_fail_within(reader->error, "meshes[%zu].primitives[%zu]: ", i, j);
        mesh.count = doc->primitives.count - mesh.first;
        if (!lr_array_push(&doc->meshes, mesh, reader->error) ||
            !lr_doc_copy_name(source->name, &doc->meshes.items[i].name, reader->error))
            return false;
    }
    return true;
}

#endif
