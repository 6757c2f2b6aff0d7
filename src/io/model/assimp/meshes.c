/* Assimp's meshes, each of which is a primitive. Those of one node make a mesh. */
#include "io/model/assimp/reader.h"

#ifdef LR_HAVE_ASSIMP

#include "base/index_map.h"
#include "io/model/builder.h"

#include <string.h>

typedef struct {
    lr_assimp_reader *reader;
    const struct aiMesh *source;
    size_t first_joint; /* where its bones start in its node's skin */
    uint32_t *order;    /* the vertices that faces use */
    lr_doc_primitive result;
} primitive_reader;

/* ---- One primitive ---- */

static bool add_face(primitive_reader *self, const struct aiFace *face, uint32_t *indices)
{
    const struct aiMesh *mesh = self->source;
    _Static_assert(sizeof *mesh->mVertices == 3 * sizeof(float), "Assimp must use floats");
    for (unsigned i = 0; i < face->mNumIndices; i++)
        if (face->mIndices[i] >= mesh->mNumVertices)
            return lr_fail(self->reader->error, LR_ERROR_FORMAT,
                           "a face has the vertex index %u, but there are only %u vertices",
                           face->mIndices[i], mesh->mNumVertices);
    if (!lr_triangulate((const float *)mesh->mVertices, face->mIndices, face->mNumIndices, indices,
                        self->reader->error))
        return false;
    for (size_t i = 0; i < 3 * (size_t)(face->mNumIndices - 2); i++)
        indices[i] = face->mIndices[indices[i]];
    return true;
}

static bool read_faces(primitive_reader *self)
{
    const struct aiMesh *mesh = self->source;
    lr_doc_primitive *result = &self->result;
    lr_error *error = self->reader->error;
    for (unsigned i = 0; mesh->mVertices && mesh->mFaces && i < mesh->mNumFaces; i++) {
        unsigned corners = mesh->mFaces[i].mNumIndices;
        result->triangle_count += corners < 3 ? 0 : corners - 2;
        self->reader->doc->has_lines |= corners < 3;
    }
    if (result->triangle_count == 0)
        return true;
    if (!lr_check_model_size("triangles", result->triangle_count, error))
        return false;
    uint32_t *next = result->indices =
        lr_alloc_raw(result->triangle_count, 3 * sizeof *next, error);
    if (!next)
        return false;
    for (const struct aiFace *face = mesh->mFaces; face < mesh->mFaces + mesh->mNumFaces; face++) {
        if (face->mNumIndices < 3)
            continue;
        if (!add_face(self, face, next))
            return false;
        next += 3 * (size_t)(face->mNumIndices - 2);
    }
    self->order =
        lr_doc_compact(result->indices, 3 * result->triangle_count, &result->vertex_count, error);
    return self->order != NULL;
}

/* `values` has rows of `stride` floats, and may be NULL. */
static bool copy_array(primitive_reader *self, const void *values, size_t stride,
                       lr_doc_array array)
{
    size_t width = lr_doc_widths[array], count = self->result.vertex_count;
    float *copy = values ? lr_alloc_raw(count, width * sizeof *copy, self->reader->error) : NULL;
    for (size_t i = 0; copy && i < count; i++)
        memcpy(copy + width * i, (const float *)values + stride * self->order[i],
               width * sizeof *copy);
    self->result.arrays[array] = copy;
    return copy || !values;
}

/* Vertex colours are sRGB, and tint the material. Beside a texture they are usually a game's masks.
 */
static bool read_colors(primitive_reader *self, const lr_material *material)
{
    lr_param tint =
        material ? lr_material_definition(material).color : (lr_param){.value = vec3_splat(1)};
    if (!copy_array(self, tint.texture ? NULL : self->source->mColors[0], 4, LR_DOC_COLORS))
        return false;
    float *colors = self->result.arrays[LR_DOC_COLORS];
    const double factors[3] = {tint.value.x, tint.value.y, tint.value.z};
    for (size_t i = 0; colors && i < 3 * self->result.vertex_count; i++)
        colors[i] = (float)(factors[i % 3] * lr_srgb_to_linear(lr_clamp(colors[i], 0, 1)));
    return true;
}

static bool read_shading(primitive_reader *self)
{
    lr_assimp_reader *reader = self->reader;
    const struct aiMesh *mesh = self->source;
    if (mesh->mMaterialIndex >= reader->scene->mNumMaterials)
        return lr_fail(reader->error, LR_ERROR_FORMAT,
                       "a mesh refers to a material that is not there");
    const struct aiMaterial *source = reader->scene->mMaterials[mesh->mMaterialIndex];
    lr_material **material = &reader->doc->materials.items[mesh->mMaterialIndex];
    self->result.material = mesh->mMaterialIndex;
    unsigned set = lr_assimp_uv_set(reader, source);
    bool has_set = set < AI_MAX_NUMBER_OF_TEXTURECOORDS && mesh->mTextureCoords[set];
    return (*material || lr_assimp_material(reader, source, material)) &&
           copy_array(self, mesh->mNormals, 3, LR_DOC_NORMALS) &&
           copy_array(self, mesh->mTextureCoords[has_set ? set : 0], 3, LR_DOC_UVS) &&
           read_colors(self, *material);
}

/* For each of the source's vertices: its number in the result, and its influences so far. */
typedef struct {
    uint32_t number, influences;
} skinned_vertex;

/* Counts the influences on each vertex, and stores them once there is room. */
static void pass_over_bones(primitive_reader *self, skinned_vertex *vertices)
{
    const struct aiMesh *mesh = self->source;
    lr_doc_primitive *result = &self->result;
    for (unsigned i = 0; i < mesh->mNumVertices; i++)
        vertices[i] = (skinned_vertex){LR_NO_INDEX, 0};
    for (uint32_t i = 0; i < result->vertex_count; i++)
        vertices[self->order[i]].number = i;
    for (unsigned bone = 0; bone < mesh->mNumBones; bone++)
        for (unsigned i = 0; i < mesh->mBones[bone]->mNumWeights; i++) {
            struct aiVertexWeight given = mesh->mBones[bone]->mWeights[i];
            if (given.mVertexId >= mesh->mNumVertices ||
                vertices[given.mVertexId].number == LR_NO_INDEX)
                continue;
            skinned_vertex *vertex = &vertices[given.mVertexId];
            size_t slot = result->influence_count * vertex->number + vertex->influences++;
            if (result->weights) {
                result->joints[slot] = (uint32_t)(self->first_joint + bone);
                result->weights[slot] = given.mWeight;
            } else if (vertex->influences > result->influence_count) {
                result->influence_count = vertex->influences;
            }
        }
}

static bool read_bones(primitive_reader *self)
{
    lr_doc_primitive *result = &self->result;
    lr_error *error = self->reader->error;
    if (self->source->mNumBones == 0)
        return true;
    skinned_vertex *vertices = lr_alloc_raw(self->source->mNumVertices, sizeof *vertices, error);
    if (!vertices)
        return false;
    pass_over_bones(self, vertices);
    size_t count = result->influence_count * result->vertex_count;
    result->joints = lr_alloc(count, sizeof *result->joints, error);
    result->weights = result->joints ? lr_alloc(count, sizeof *result->weights, error) : NULL;
    if (result->weights)
        pass_over_bones(self, vertices);
    free(vertices);
    return result->weights != NULL;
}

/* Assimp's morph targets are whole shapes, not offsets. */
static bool read_targets(primitive_reader *self, lr_doc_array array)
{
    const struct aiMesh *mesh = self->source;
    lr_doc_primitive *result = &self->result;
    result->target_count = mesh->mNumAnimMeshes;
    if (result->target_count == 0 || !result->arrays[array])
        return true;
    size_t count = result->vertex_count;
    float *offsets =
        lr_alloc(result->target_count * count, 3 * sizeof *offsets, self->reader->error);
    result->offsets[array] = offsets;
    for (size_t i = 0; offsets && i < result->target_count; i++) {
        const struct aiAnimMesh *target = mesh->mAnimMeshes[i];
        const struct aiVector3D *shape =
            array == LR_DOC_POSITIONS ? target->mVertices : target->mNormals;
        for (size_t j = 0; shape && target->mNumVertices == mesh->mNumVertices && j < count; j++)
            vec3_to_floats(vec3_sub(lr_assimp_vector(shape[self->order[j]]),
                                    vec3_from_floats(result->arrays[array] + 3 * j)),
                           offsets + 3 * (i * count + j));
    }
    return offsets != NULL;
}

static bool read_primitive(lr_assimp_reader *reader, const struct aiMesh *mesh, size_t first_joint)
{
    primitive_reader self = {.reader = reader, .source = mesh, .first_joint = first_joint};
    bool ok = read_faces(&self);
    bool shown = ok && self.order;
    if (shown)
        ok = copy_array(&self, mesh->mVertices, 3, LR_DOC_POSITIONS) && read_shading(&self) &&
             (!reader->deforms || (read_bones(&self) && read_targets(&self, LR_DOC_POSITIONS) &&
                                   read_targets(&self, LR_DOC_NORMALS)));
    free(self.order);
    if (ok && shown)
        return lr_doc_add_primitive(reader->doc, &self.result, reader->error);
    lr_doc_free_primitive(&self.result);
    return ok;
}

/* ---- One node ---- */

static const struct aiMesh *mesh_of(const lr_assimp_reader *reader, const struct aiNode *node,
                                    size_t i)
{
    return reader->scene->mMeshes[node->mMeshes[i]];
}

/* The first joint is the node itself, for vertices that no bone moves. Then come the bones of each
 * of its meshes in turn. */
static bool read_skin(lr_assimp_reader *reader, uint32_t index)
{
    lr_doc *doc = reader->doc;
    const struct aiNode *source = reader->sources.items[index];
    const lr_doc_joint own = {index, lr_identity()};
    lr_doc_range skin = {doc->joints.count, 0};
    if (!lr_array_push(&doc->joints, own, reader->error))
        return false;
    for (unsigned i = 0; i < source->mNumMeshes; i++)
        for (unsigned j = 0; j < mesh_of(reader, source, i)->mNumBones; j++) {
            const struct aiBone *bone = mesh_of(reader, source, i)->mBones[j];
            lr_doc_joint joint = {.inverse_bind = lr_assimp_transform(&bone->mOffsetMatrix)};
            if (!lr_assimp_find_node(reader, bone->mName.data, &joint.node) ||
                !lr_array_push(&doc->joints, joint.node == LR_NO_INDEX ? own : joint,
                               reader->error))
                return false;
        }
    skin.count = doc->joints.count - skin.first;
    if (skin.count == 1)
        return true;
    doc->nodes.items[index].skin = (uint32_t)doc->skins.count;
    return lr_array_push(&doc->skins, skin, reader->error);
}

static bool read_weights(lr_assimp_reader *reader, uint32_t index)
{
    lr_doc *doc = reader->doc;
    size_t count = mesh_of(reader, reader->sources.items[index], 0)->mNumAnimMeshes;
    doc->nodes.items[index].weights = (lr_doc_range){doc->weights.count, count};
    for (size_t i = 0; i < count; i++)
        if (!lr_array_push(&doc->weights, 0, reader->error))
            return false;
    return true;
}

/* `known` maps a hash of a node's list of meshes to the mesh that was made of it. */
static bool read_mesh(lr_assimp_reader *reader, uint32_t index, lr_index_map *known)
{
    lr_doc *doc = reader->doc;
    const struct aiNode *source = reader->sources.items[index];
    for (unsigned i = 0; i < source->mNumMeshes; i++)
        if (source->mMeshes[i] >= reader->scene->mNumMeshes)
            return lr_fail(reader->error, LR_ERROR_FORMAT,
                           "a node refers to a mesh that is not there");
    uint64_t key =
        lr_key_of_bytes(source->mMeshes, source->mNumMeshes * sizeof *source->mMeshes).low;
    uint32_t *number = &doc->nodes.items[index].mesh;
    *number = lr_index_map_find(known, key);
    if (*number != LR_NO_INDEX)
        return true;
    lr_doc_mesh mesh = {.first = doc->primitives.count};
    for (size_t i = 0, first_joint = 1; i < source->mNumMeshes; i++) {
        if (!read_primitive(reader, mesh_of(reader, source, i), first_joint))
            return false;
        first_joint += mesh_of(reader, source, i)->mNumBones;
    }
    mesh.count = doc->primitives.count - mesh.first;
    *number = (uint32_t)doc->meshes.count;
    return lr_array_push(&doc->meshes, mesh, reader->error) &&
           lr_doc_copy_name(mesh_of(reader, source, 0)->mName.data,
                            &doc->meshes.items[*number].name, reader->error) &&
           lr_index_map_add(known, key, *number, reader->error);
}

bool lr_assimp_read_meshes(lr_assimp_reader *reader)
{
    lr_index_map known = {0};
    bool ok = true;
    for (unsigned i = 0; ok && i < reader->scene->mNumMaterials; i++)
        ok = lr_array_push(&reader->doc->materials, NULL, reader->error);
    for (uint32_t i = 0; ok && i < reader->sources.count; i++)
        if (reader->sources.items[i]->mNumMeshes > 0)
            ok = read_mesh(reader, i, &known) &&
                 (!reader->deforms || (read_skin(reader, i) && read_weights(reader, i)));
    lr_index_map_free(&known);
    return ok;
}

#endif
