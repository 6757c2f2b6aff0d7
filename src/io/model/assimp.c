/* glTF, FBX, PLY and STL: Assimp's scene, flattened into one mesh. */
#include "base/error.h"
#include "io/model/formats.h"

#ifdef LR_HAVE_ASSIMP

#include "base/transform.h"
#include "io/file.h"
#include "io/model/assimp.h"

#include <assimp/cimport.h>
#include <assimp/postprocess.h>
#include <assimp/scene.h>
#include <limits.h>
#include <pthread.h>

typedef struct {
    const struct aiScene *scene;
    lr_model_format format;
    lr_assets *assets;
    lr_builder *builder;
    lr_error *error;
    uint32_t *material_numbers; /* ours plus 1 for each of Assimp's, or 0 until a mesh uses it */
    LR_ARRAY(lr_corner) corners;
} flattener;

bool lr_has_assimp(void)
{
    return true;
}

static lr_vec3 vector_of(struct aiVector3D v)
{
    return (lr_vec3){v.x, v.y, v.z};
}

static bool add_vector(flattener *f, lr_attribute attribute, lr_vec3 v)
{
    return lr_builder_add(f->builder, attribute, (double[]){v.x, v.y, v.z}, f->error);
}

/* The inverse transpose but for its length, which exists even for a node that is scaled flat. */
static lr_transform normal_transform(const lr_transform *to_world)
{
    double sign = lr_transform_determinant(to_world) < 0 ? -1 : 1;
    lr_vec3 columns[3];
    for (int i = 0; i < 3; i++)
        columns[i] = vec3_scale(vec3_cross(lr_transform_column(to_world, (i + 1) % 3),
                                           lr_transform_column(to_world, (i + 2) % 3)),
                                sign);
    return lr_transform_from_columns(columns[0], columns[1], columns[2], vec3_splat(0));
}

/* glTF's vertex colours are linear, and all others sRGB. In glTF and FBX they tint the material. */
static lr_vec3 vertex_color(lr_model_format format, struct aiColor4D given, lr_vec3 material_color)
{
    lr_vec3 color = lr_clamp_color((lr_vec3){given.r, given.g, given.b}, 1);
    if (format != LR_MODEL_GLTF)
        color = (lr_vec3){lr_srgb_to_linear(color.x), lr_srgb_to_linear(color.y),
                          lr_srgb_to_linear(color.z)};
    bool tints = format == LR_MODEL_GLTF || format == LR_MODEL_FBX;
    return tints ? vec3_mul(color, material_color) : color;
}

static bool add_vertices(flattener *f, const struct aiMesh *mesh, const struct aiVector3D *uvs,
                         const lr_material *material, const lr_transform *to_world)
{
    lr_transform normals_to_world = normal_transform(to_world);
    lr_material_def look = material ? lr_material_definition(material)
                                    : (lr_material_def){.color.value = vec3_splat(1)};
    /* Beside a texture, an FBX's vertex colours are usually a game's masks. */
    bool colored = mesh->mColors[0] && !(f->format == LR_MODEL_FBX && look.color.texture);
    for (unsigned i = 0; i < mesh->mNumVertices; i++) {
        if (!add_vector(f, LR_POSITION,
                        lr_transform_point(to_world, vector_of(mesh->mVertices[i]))))
            return false;
        if (colored &&
            !lr_builder_add_color(f->builder,
                                  vertex_color(f->format, mesh->mColors[0][i], look.color.value),
                                  f->error))
            return false;
        if (uvs && !add_vector(f, LR_UV, vector_of(uvs[i])))
            return false;
        if (mesh->mNormals) {
            lr_vec3 normal = lr_transform_vector(&normals_to_world, vector_of(mesh->mNormals[i]));
            if (!add_vector(f, LR_NORMAL, vec3_normalize(normal)))
                return false;
        }
    }
    return true;
}

/* `first` holds the indices of the mesh's vertex 0. */
static bool add_face(flattener *f, const struct aiMesh *mesh, const struct aiFace *face,
                     lr_corner first, bool mirrored, uint32_t material)
{
    unsigned count = face->mNumIndices;
    if (count < 3)
        return true;
    if (!lr_array_reserve(&f->corners, count, f->error))
        return false;
    for (unsigned i = 0; i < count; i++) {
        unsigned index = face->mIndices[mirrored ? count - 1 - i : i];
        if (index >= mesh->mNumVertices)
            return lr_fail(f->error, LR_ERROR_FORMAT,
                           "a face has the vertex index %u, but there are only %u vertices", index,
                           mesh->mNumVertices);
        for (int attribute = 0; attribute < LR_ATTRIBUTE_COUNT; attribute++) {
            uint32_t start = first.index[attribute];
            f->corners.items[i].index[attribute] = start == LR_NO_INDEX ? start : start + index;
        }
    }
    return lr_builder_add_face(f->builder, f->corners.items, count, material, f->error);
}

static bool use_material(flattener *f, unsigned index, uint32_t *number)
{
    if (index >= f->scene->mNumMaterials)
        return lr_fail(f->error, LR_ERROR_FORMAT, "a mesh refers to a material that is not there");
    if (f->material_numbers[index] == 0) {
        lr_material *material;
        if (!lr_array_reserve(&f->builder->materials, 1, f->error) ||
            !lr_assimp_material(f->scene, f->scene->mMaterials[index], f->format, f->assets,
                                &material, f->error))
            return false;
        f->builder->materials.items[f->builder->materials.count++] = material;
        f->material_numbers[index] = (uint32_t)f->builder->materials.count;
    }
    *number = f->material_numbers[index] - 1;
    return true;
}

static bool add_mesh(flattener *f, const struct aiMesh *mesh, const lr_transform *to_world)
{
    uint32_t material;
    if (!mesh->mVertices)
        return true;
    if (!use_material(f, mesh->mMaterialIndex, &material))
        return false;
    unsigned set = lr_assimp_uv_set(f->scene->mMaterials[mesh->mMaterialIndex]);
    bool has_set = set < AI_MAX_NUMBER_OF_TEXTURECOORDS && mesh->mTextureCoords[set];
    const struct aiVector3D *uvs = mesh->mTextureCoords[has_set ? set : 0];
    const size_t *counts = f->builder->counts;
    lr_corner first = {{[LR_POSITION] = (uint32_t)counts[LR_POSITION],
                        [LR_UV] = uvs ? (uint32_t)counts[LR_UV] : LR_NO_INDEX,
                        [LR_NORMAL] = mesh->mNormals ? (uint32_t)counts[LR_NORMAL] : LR_NO_INDEX}};
    if (!add_vertices(f, mesh, uvs, f->builder->materials.items[material], to_world))
        return false;
    bool mirrored = lr_transform_determinant(to_world) < 0;
    for (unsigned i = 0; mesh->mFaces && i < mesh->mNumFaces; i++)
        if (!add_face(f, mesh, &mesh->mFaces[i], first, mirrored, material))
            return false;
    return true;
}

/* A small file can place a mesh very many times, so this comes before any copying. */
static bool measure_node(flattener *f, const struct aiNode *node, size_t *vertices, size_t *faces)
{
    for (unsigned i = 0; i < node->mNumMeshes; i++) {
        if (node->mMeshes[i] >= f->scene->mNumMeshes)
            return lr_fail(f->error, LR_ERROR_FORMAT, "a node refers to a mesh that is not there");
        *vertices += f->scene->mMeshes[node->mMeshes[i]]->mNumVertices;
        *faces += f->scene->mMeshes[node->mMeshes[i]]->mNumFaces;
    }
    for (unsigned i = 0; i < node->mNumChildren; i++)
        if (!measure_node(f, node->mChildren[i], vertices, faces))
            return false;
    return lr_check_model_size("vertices", *vertices, f->error) &&
           lr_check_model_size("triangles", *faces, f->error);
}

static bool add_node(flattener *f, const struct aiNode *node, const lr_transform *outer)
{
    const struct aiMatrix4x4 *m = &node->mTransformation;
    lr_transform own = {
        {{m->a1, m->a2, m->a3, m->a4}, {m->b1, m->b2, m->b3, m->b4}, {m->c1, m->c2, m->c3, m->c4}}};
    lr_transform to_world = lr_compose(outer, &own);
    for (unsigned i = 0; i < node->mNumMeshes; i++)
        if (!add_mesh(f, f->scene->mMeshes[node->mMeshes[i]], &to_world))
            return false;
    for (unsigned i = 0; i < node->mNumChildren; i++)
        if (!add_node(f, node->mChildren[i], &to_world))
            return false;
    return true;
}

/* From `ply` if that holds anything, and otherwise from the path. */
static const struct aiScene *import(const char *path, const lr_buffer *ply, unsigned steps,
                                    lr_error *error)
{
    /* Assimp's C interface keeps its last error in a global of its own. */
    static pthread_mutex_t turn = PTHREAD_MUTEX_INITIALIZER;
    pthread_mutex_lock(&turn);
    const struct aiScene *scene =
        ply->bytes ? aiImportFileFromMemory((char *)ply->bytes, (unsigned)ply->size, steps, "ply")
                   : aiImportFile(path, steps);
    if (!scene)
        lr_set_error(error, LR_ERROR_FORMAT, "%s", aiGetErrorString());
    pthread_mutex_unlock(&turn);
    return scene;
}

static const struct aiScene *read_scene(const char *path, lr_model_format format, lr_choice smooth,
                                        lr_error *error)
{
    /* An STL is loose triangles with their face normals, which can be smooth only once joined. */
    unsigned steps = 0;
    if (format == LR_MODEL_STL)
        steps = aiProcess_DropNormals | (smooth == LR_ON ? aiProcess_JoinIdenticalVertices : 0);
    lr_buffer ply = {0};
    if (format == LR_MODEL_PLY && !lr_read_file(path, &ply, error))
        return NULL;
    const struct aiScene *scene = NULL;
    if (ply.size >= UINT_MAX)
        lr_set_error(error, LR_ERROR_LIMIT, "a PLY file must be smaller than 4 GiB");
    else if (!ply.bytes || lr_ply_prepare(&ply, error))
        scene = import(path, &ply, steps, error);
    lr_buffer_free(&ply);
    if (!scene)
        lr_prefix_error(error, "%s: ", path);
    return scene;
}

bool lr_assimp_read(lr_model_format format, lr_choice smooth, lr_assets *assets,
                    lr_builder *builder, lr_error *error)
{
    const struct aiScene *scene = read_scene(assets->model_path, format, smooth, error);
    if (!scene)
        return false;
    flattener f = {
        .scene = scene, .format = format, .assets = assets, .builder = builder, .error = error};
    f.material_numbers = lr_alloc(scene->mNumMaterials, sizeof *f.material_numbers, error);
    const lr_transform identity = lr_identity();
    size_t vertices = 0, faces = 0;
    bool ok = f.material_numbers &&
              (!scene->mRootNode || (measure_node(&f, scene->mRootNode, &vertices, &faces) &&
                                     add_node(&f, scene->mRootNode, &identity)));
    free(f.material_numbers);
    free(f.corners.items);
    aiReleaseImport(scene);
    return ok || lr_fail_within(error, "%s: ", assets->model_path);
}

#else

bool lr_has_assimp(void)
{
    return false;
}

bool lr_assimp_read(lr_model_format format, lr_choice smooth, lr_assets *assets,
                    lr_builder *builder, lr_error *error)
{
    (void)format, (void)smooth, (void)builder;
    return lr_fail(error, LR_ERROR_UNAVAILABLE,
                   "%s: this format needs Assimp; install libassimp-dev and rebuild luaray",
                   assets->model_path);
}

#endif
