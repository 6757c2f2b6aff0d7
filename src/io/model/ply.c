/* Stanford PLY: vertices, faces and their colours, under the names that programs give them. */
#include "base/error.h"
#include "base/index_map.h"
#include "base/interrupt.h"
#include "base/vec3.h"
#include "io/model/ply_file.h"
#include "io/model/readers.h"

/* The parts of a vector, a colour or a uv. All are NULL if the element lacks any. */
typedef struct {
    const lr_ply_property *of[3];
} property_set;

typedef struct {
    lr_ply_file file;
    lr_assets *assets;
    lr_builder *builder;
    lr_error *error;
    const lr_ply_element *vertices, *faces, *materials;
    bool is_strips, is_textured;
    property_set position, normal, uv, vertex_color, face_color, material_color;
    const lr_ply_property *indices, *corner_uvs, *texture_number, *material_number;
    lr_index_map color_materials; /* from a face's 24-bit colour to its material's number */
    LR_ARRAY(lr_corner) corners;
} ply_reader;

/* ---- Finding the properties ---- */

typedef const char *const spelling[3];

static property_set find_set(const ply_reader *r, const lr_ply_element *element,
                             const spelling *spellings, size_t count)
{
    for (size_t i = 0; element && i < count; i++) {
        property_set set = {0};
        bool complete = true;
        for (size_t j = 0; j < 3 && spellings[i][j]; j++) {
            set.of[j] = lr_ply_find_property(&r->file, element, spellings[i][j]);
            complete &= set.of[j] && !set.of[j]->is_list;
        }
        if (complete)
            return set;
    }
    return (property_set){0};
}

#define FIND_SET(r, element, spellings)                                                            \
    find_set(r, element, spellings, sizeof(spellings) / sizeof *(spellings))

static const lr_ply_property *find_of_face(const ply_reader *r, const char *name, bool is_list)
{
    const lr_ply_property *found = r->faces ? lr_ply_find_property(&r->file, r->faces, name) : NULL;
    return found && found->is_list == is_list ? found : NULL;
}

static const lr_ply_element *find_filled(const ply_reader *r, const char *name)
{
    const lr_ply_element *element = lr_ply_find_element(&r->file, name);
    return element && element->count > 0 ? element : NULL;
}

static bool find_properties(ply_reader *r)
{
    static const spelling positions[] = {{"x", "y", "z"}};
    static const spelling normals[] = {{"nx", "ny", "nz"}, {"normal_x", "normal_y", "normal_z"}};
    static const spelling uvs[] = {{"s", "t"},
                                   {"u", "v"},
                                   {"texture_u", "texture_v"},
                                   {"texture_s", "texture_t"},
                                   {"tx", "ty"}};
    static const spelling colors[] = {{"red", "green", "blue"},
                                      {"r", "g", "b"},
                                      {"diffuse_red", "diffuse_green", "diffuse_blue"}};

    r->vertices = find_filled(r, "vertex");
    r->faces = find_filled(r, "face");
    r->is_strips = !r->faces;
    if (r->is_strips)
        r->faces = find_filled(r, "tristrips");
    r->builder->has_lines = find_filled(r, "edge") != NULL;
    r->position = FIND_SET(r, r->vertices, positions);
    if (r->vertices && !r->position.of[0])
        return lr_fail(r->error, LR_ERROR_FORMAT, "the vertices lack the property x, y or z");
    r->vertex_color = FIND_SET(r, r->vertices, colors);
    if (!r->faces)
        return true;

    r->indices = find_of_face(r, "vertex_indices", true);
    if (!r->indices)
        r->indices = find_of_face(r, "vertex_index", true);
    if (!r->indices)
        return lr_fail(r->error, LR_ERROR_FORMAT, "the faces lack the list vertex_indices");
    r->normal = FIND_SET(r, r->vertices, normals);
    r->corner_uvs = r->is_strips ? NULL : find_of_face(r, "texcoord", true);
    if (!r->corner_uvs)
        r->uv = FIND_SET(r, r->vertices, uvs);
    r->face_color = FIND_SET(r, r->faces, colors);
    r->texture_number = find_of_face(r, "texnumber", false);
    r->materials = find_filled(r, "material");
    r->material_color = FIND_SET(r, r->materials, colors);
    r->material_number = r->material_color.of[0] ? find_of_face(r, "material_index", false) : NULL;
    return true;
}

static double value_of(const ply_reader *r, const lr_ply_property *property)
{
    return property ? r->file.values.items[property->first] : 0;
}

static lr_vec3 vector_of(const ply_reader *r, const property_set *set)
{
    return (lr_vec3){value_of(r, set->of[0]), value_of(r, set->of[1]), value_of(r, set->of[2])};
}

/* sRGB. Whole numbers are scaled to 1; floats are as the file has them. */
static lr_vec3 color_of(const ply_reader *r, const property_set *set)
{
    lr_ply_type type = set->of[0]->type;
    if (type == LR_PLY_FLOAT32 || type == LR_PLY_FLOAT64)
        return vector_of(r, set);
    double white = type == LR_PLY_UINT16 ? UINT16_MAX : UINT8_MAX;
    return lr_clamp_color(vec3_scale(vector_of(r, set), 1 / white), 1);
}

/* ---- Materials ---- */

static bool add_material(ply_reader *r, lr_vec3 color, lr_bitmap *bitmap)
{
    lr_material_def def = lr_material_defaults(LR_LAMBERTIAN);
    def.color.value = color;
    lr_map map = LR_PLAIN_MAP;
    map.bitmap = bitmap;
    if (!lr_assets_apply(r->assets, &map, &def.color, r->error) ||
        !lr_array_reserve(&r->builder->materials, 1, r->error))
        return false;
    lr_material *material = lr_material_create(&def, r->error);
    r->builder->materials.items[r->builder->materials.count++] = material;
    return material != NULL;
}

/* A material for each texture, unless none can be had. */
static bool add_textures(ply_reader *r)
{
    const char *path = r->assets->model_path;
    if (!r->corner_uvs && !r->uv.of[0])
        return true;
    for (size_t i = 0; i < r->file.texture_files.count; i++) {
        lr_bitmap *bitmap;
        if (!lr_assets_load(r->assets, path, r->file.texture_files.items[i], &bitmap, r->error) ||
            !(bitmap ? add_material(r, vec3_splat(1), bitmap)
                     : lr_array_push(&r->builder->materials, NULL, r->error)))
            return false;
        r->is_textured |= bitmap != NULL;
    }
    if (!r->is_textured)
        r->builder->materials.count = 0;
    return true;
}

static uint32_t pack_color(lr_vec3 color)
{
    color = lr_clamp_color(vec3_scale(color, vec3_max_abs(color) >= 2 ? 1 : 255), 255);
    return (uint32_t)lround(color.x) << 16 | (uint32_t)lround(color.y) << 8 |
           (uint32_t)lround(color.z);
}

static bool add_color_material(ply_reader *r, uint32_t rgb)
{
    lr_vec3 linear = {lr_srgb_to_linear((rgb >> 16) / 255.0),
                      lr_srgb_to_linear((rgb >> 8 & 255) / 255.0),
                      lr_srgb_to_linear((rgb & 255) / 255.0)};
    return add_material(r, linear, NULL);
}

static bool read_material(ply_reader *r)
{
    return add_color_material(r, pack_color(color_of(r, &r->material_color)));
}

/* Faces of one colour share a material, which leaves their vertices joined. */
static bool choose_material(ply_reader *r, uint32_t *material)
{
    if (r->face_color.of[0]) {
        uint32_t rgb = pack_color(color_of(r, &r->face_color));
        *material = lr_index_map_find(&r->color_materials, rgb);
        if (*material != LR_NO_INDEX)
            return true;
        *material = (uint32_t)r->builder->materials.count;
        return add_color_material(r, rgb) &&
               lr_index_map_add(&r->color_materials, rgb, *material, r->error);
    }
    size_t count = r->is_textured ? r->file.texture_files.count
                   : r->materials ? r->materials->count
                                  : 1;
    double number = value_of(r, r->is_textured ? r->texture_number : r->material_number);
    if (!(number < (double)count))
        return lr_fail(r->error, LR_ERROR_FORMAT,
                       "a face has the %s index %g, but there are only %zu",
                       r->is_textured ? "texture" : "material", number, count);
    *material = number > 0 ? (uint32_t)number : 0; /* MeshLab writes -1 for none */
    return true;
}

/* ---- Geometry ---- */

static bool add_vector(ply_reader *r, lr_attribute attribute, const property_set *set)
{
    lr_vec3 vector = vector_of(r, set);
    return !set->of[0] || lr_builder_add(r->builder, attribute,
                                         (double[]){vector.x, vector.y, vector.z}, r->error);
}

static bool read_vertex(ply_reader *r)
{
    /* A depth camera writes NaN where it saw nothing. */
    if (!r->faces && isnan(value_of(r, r->position.of[0])))
        return true;
    return add_vector(r, LR_POSITION, &r->position) && add_vector(r, LR_NORMAL, &r->normal) &&
           add_vector(r, LR_UV, &r->uv) &&
           (!r->vertex_color.of[0] ||
            lr_builder_add_color(r->builder, color_of(r, &r->vertex_color), r->error));
}

static bool push_corner(ply_reader *r, double index)
{
    size_t count = r->builder->counts[LR_POSITION];
    if (!(index >= 0 && index < (double)count && index == (uint32_t)index))
        return lr_fail(r->error, LR_ERROR_FORMAT,
                       "a face has the vertex index %.10g, but there are only %zu vertices", index,
                       count);
    uint32_t vertex = (uint32_t)index;
    lr_corner corner = {{[LR_POSITION] = vertex,
                         [LR_UV] = r->uv.of[0] ? vertex : LR_NO_INDEX,
                         [LR_NORMAL] = r->normal.of[0] ? vertex : LR_NO_INDEX}};
    return lr_array_push(&r->corners, corner, r->error);
}

static bool read_polygon(ply_reader *r, const double *indices, size_t count, uint32_t material)
{
    r->builder->has_lines |= count == 2;
    if (count < 3)
        return true;
    size_t uv_count = r->corner_uvs ? r->corner_uvs->count : 0;
    if (uv_count != 0 && uv_count != 2 * count)
        return lr_fail(r->error, LR_ERROR_FORMAT, "a face of %zu corners has %zu texcoord values",
                       count, uv_count);
    r->corners.count = 0;
    for (size_t i = 0; i < count; i++) {
        if (!push_corner(r, indices[i]))
            return false;
        if (uv_count == 0)
            continue;
        r->corners.items[i].index[LR_UV] = (uint32_t)r->builder->counts[LR_UV];
        const double *uv = r->file.values.items + r->corner_uvs->first + 2 * i;
        if (!lr_builder_add(r->builder, LR_UV, uv, r->error))
            return false;
    }
    return lr_builder_add_face(r->builder, r->corners.items, count, material, r->error);
}

/* An index of -1 starts a new strip. Every other triangle of a strip is wound backward. */
static bool read_strips(ply_reader *r, const double *indices, size_t count, uint32_t material)
{
    for (size_t i = 0, length = 0; i < count; i++) {
        length = indices[i] == -1 ? 0 : length + 1;
        if (length < 3)
            continue;
        size_t odd = length % 2;
        double triangle[3] = {indices[i - 1 - odd], indices[i - 2 + odd], indices[i]};
        if (!read_polygon(r, triangle, 3, material))
            return false;
    }
    return true;
}

static bool read_face(ply_reader *r)
{
    uint32_t material;
    if (r->indices->count == 0)
        return true;
    const double *indices = r->file.values.items + r->indices->first;
    return choose_material(r, &material) &&
           (r->is_strips ? read_strips : read_polygon)(r, indices, r->indices->count, material);
}

/* Steps over the records if `use` is NULL. */
static bool read_records(ply_reader *r, const lr_ply_element *element, bool (*use)(ply_reader *))
{
    for (size_t i = 0; i < element->count; i++) {
        if (!lr_keep_going(r->error))
            return false;
        if (lr_ply_read_record(&r->file, element, r->error) && (!use || use(r)))
            continue;
        const char *path = r->assets->model_path;
        return r->file.binary ? lr_fail_within(r->error, "%s: ", path)
                              : lr_fail_within(r->error, "%s:%zu: ", path, r->file.position.line);
    }
    return true;
}

static bool read_elements(ply_reader *r)
{
    lr_ply_position early_faces = {0};
    const lr_ply_element *elements = r->file.elements.items;
    for (size_t i = 0; elements && i < r->file.elements.count; i++) {
        const lr_ply_element *element = &elements[i];
        bool (*use)(ply_reader *) = NULL;
        if (element == r->vertices)
            use = read_vertex;
        else if (element == r->materials)
            use = read_material;
        else if (element == r->faces && r->vertices && r->vertices > element)
            early_faces = r->file.position;
        else if (element == r->faces)
            use = read_face;
        if (!read_records(r, element, use))
            return false;
    }
    r->file.position = early_faces;
    return !early_faces.at || read_records(r, r->faces, read_face);
}

/* Of the ways in which a file can colour its faces, keeps the most detailed that it has. */
static void choose_colors(ply_reader *r)
{
    if (r->is_textured)
        r->vertex_color = (property_set){0};
    if (r->is_textured || r->vertex_color.of[0])
        r->face_color = (property_set){0};
    if (r->is_textured || r->face_color.of[0] || !r->material_color.of[0]) {
        r->materials = NULL;
        r->material_number = NULL;
    }
}

static bool read_body(ply_reader *r)
{
    if (!find_properties(r))
        return lr_fail_within(r->error, "%s: ", r->assets->model_path);
    if (!add_textures(r))
        return false;
    choose_colors(r);
    return read_elements(r);
}

bool lr_ply_read(lr_assets *assets, lr_builder *builder, lr_error *error)
{
    ply_reader r = {.assets = assets, .builder = builder, .error = error};
    bool ok = lr_ply_open(&r.file, assets->model_path, error) && read_body(&r);
    lr_builder_decode_colors(builder);
    lr_ply_close(&r.file);
    lr_index_map_free(&r.color_materials);
    free(r.corners.items);
    return ok;
}
