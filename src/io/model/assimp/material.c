/* Assimp's materials, as pbr, phong or lambertian. */
#include "io/model/assimp/reader.h"

#ifdef LR_HAVE_ASSIMP

#include "io/model/words.h"

#include <string.h>

typedef struct {
    const lr_assimp_functions *ai;
    const struct aiScene *scene;
    const struct aiMaterial *source;
    lr_assimp_format format;
    lr_assets *assets;
    lr_error *error;
    bool failed; /* once set, no more maps are read */
} converter;

/* Each AI_MATKEY_ macro expands to a key, a texture type and an index. */
static double get_number(const converter *c, const char *key, unsigned type, unsigned index,
                         double fallback)
{
    ai_real value;
    unsigned count = 1;
    bool found =
        c->ai->aiGetMaterialFloatArray(c->source, key, type, index, &value, &count) == AI_SUCCESS;
    return found && isfinite(value) ? value : fallback;
}

static lr_vec3 get_color(const converter *c, const char *key, unsigned type, unsigned index,
                         double grey)
{
    struct aiColor4D color = {0};
    if (c->ai->aiGetMaterialColor(c->source, key, type, index, &color) != AI_SUCCESS)
        return vec3_splat(grey);
    lr_vec3 given = lr_clamp_color((lr_vec3){color.r, color.g, color.b}, LR_MAX_MAGNITUDE);
    if (c->format != LR_ASSIMP_3DS && c->format != LR_ASSIMP_3MF)
        return given;
    given = lr_clamp_color(given, 1);
    return (lr_vec3){lr_srgb_to_linear(given.x), lr_srgb_to_linear(given.y),
                     lr_srgb_to_linear(given.z)};
}

static bool has_map(const converter *c, enum aiTextureType type)
{
    return c->ai->aiGetMaterialTextureCount(c->source, type) > 0;
}

static enum aiTextureType either(const converter *c, enum aiTextureType preferred,
                                 enum aiTextureType other)
{
    return has_map(c, preferred) ? preferred : other;
}

static const char *base_name(const char *path)
{
    const char *name = path;
    for (; *path; path++)
        if (*path == '/' || *path == '\\')
            name = path + 1;
    return name;
}

/* An embedded file is named by number, as "*0", or by the path that it once had. */
static const struct aiTexture *find_embedded(const converter *c, const char *name)
{
    const struct aiScene *scene = c->scene;
    if (name[0] == '*' && lr_is_digit(name[1])) {
        unsigned long number = strtoul(name + 1, NULL, 10);
        return number < scene->mNumTextures ? scene->mTextures[number] : NULL;
    }
    const struct aiTexture *namesake = NULL;
    for (unsigned i = 0; i < scene->mNumTextures; i++) {
        const char *stored = scene->mTextures[i]->mFilename.data;
        if (strcmp(stored, name) == 0)
            return scene->mTextures[i];
        if (strcmp(base_name(stored), base_name(name)) == 0)
            namesake = scene->mTextures[i];
    }
    return namesake;
}

static void read_uv_transform(converter *c, enum aiTextureType type, const char *name, lr_map *map)
{
    ai_real values[5]; /* offset, scale and rotation */
    unsigned count = 5;
    if (c->ai->aiGetMaterialFloatArray(c->source, AI_MATKEY_UVTRANSFORM(type, 0), values, &count) !=
            AI_SUCCESS ||
        count < 5)
        return;
    for (int axis = 0; axis < 2; axis++) {
        map->offset[axis] = values[axis];
        map->scale[axis] = values[2 + axis];
    }
    if (values[4] != 0)
        lr_assets_warn(c->assets, "%s: the rotation of the texture '%s' is ignored",
                       c->assets->model_path, name);
}

static lr_map get_map(converter *c, enum aiTextureType type, lr_channel channel)
{
    lr_map map = LR_PLAIN_MAP;
    map.channel = channel;
    struct aiString name;
    enum aiTextureMapMode modes[3] = {aiTextureMapMode_Wrap};
    if (c->failed || c->ai->aiGetMaterialTexture(c->source, type, 0, &name, NULL, NULL, NULL, NULL,
                                                 modes, NULL) != AI_SUCCESS)
        return map;
    if (modes[0] != aiTextureMapMode_Wrap)
        map.wrap = modes[0] == aiTextureMapMode_Mirror ? LR_WRAP_MIRROR : LR_WRAP_CLAMP;
    read_uv_transform(c, type, name.data, &map);
    /* A height of 0 means the bytes of an image file, which is all that these formats embed. */
    const struct aiTexture *embedded = find_embedded(c, name.data);
    if (embedded && embedded->mHeight == 0 && embedded->pcData) {
        c->failed = !lr_assets_decode(c->assets, name.data, embedded->pcData, embedded->mWidth,
                                      &map.bitmap, c->error);
        return map;
    }
    c->failed = !lr_assets_load(c->assets, c->assets->model_path, name.data, &map.bitmap, c->error);
    return map;
}

static void set_param(converter *c, lr_param *param, lr_vec3 value, double high, lr_map map)
{
    param->value = lr_clamp_color(value, high);
    c->failed = c->failed || !lr_assets_apply(c->assets, &map, param, c->error);
}

static void set_fraction(converter *c, lr_param *param, double value, lr_map map)
{
    set_param(c, param, vec3_splat(value), 1, map);
}

static void set_normals(converter *c, lr_material_def *def)
{
    enum aiTextureType type = either(c, aiTextureType_NORMALS,
                                     either(c, aiTextureType_NORMAL_CAMERA, aiTextureType_HEIGHT));
    lr_map map = get_map(c, type, LR_CHANNEL_RGB);
    if (map.bitmap && (type != aiTextureType_HEIGHT || lr_bitmap_holds_normals(map.bitmap)))
        c->failed = !lr_assets_apply_normals(c->assets, &map, def, c->error);
}

static void set_metallic_roughness(converter *c, lr_material_def *def)
{
    lr_map metallic = get_map(c, aiTextureType_METALNESS, LR_CHANNEL_RGB);
    lr_map roughness = get_map(c, aiTextureType_DIFFUSE_ROUGHNESS, LR_CHANNEL_RGB);
    set_fraction(c, &def->metallic,
                 metallic.bitmap ? 1 : get_number(c, AI_MATKEY_METALLIC_FACTOR, 0), metallic);
    set_fraction(c, &def->roughness,
                 roughness.bitmap ? 1 : get_number(c, AI_MATKEY_ROUGHNESS_FACTOR, 0.5), roughness);
}

/* In these formats a map takes the place of its colour, where in OBJ and glTF the two multiply. */
static void set_either(converter *c, lr_param *param, lr_vec3 value, double high, lr_map map)
{
    set_param(c, param, map.bitmap ? vec3_splat(1) : value, high, map);
}

static void set_highlight(converter *c, lr_material_def *def)
{
    /* Assimp gives a matte DAE or 3DS material a highlight all the same. */
    double shading = get_number(c, AI_MATKEY_SHADING_MODEL, aiShadingMode_Phong);
    bool matte = c->format != LR_ASSIMP_FBX && shading <= aiShadingMode_Gouraud;
    set_either(c, &def->specular, get_color(c, AI_MATKEY_COLOR_SPECULAR, 0), 1,
               matte ? LR_PLAIN_MAP : get_map(c, aiTextureType_SPECULAR, LR_CHANNEL_RGB));
    double strength = matte ? 0 : lr_clamp(get_number(c, AI_MATKEY_SHININESS_STRENGTH, 1), 0, 1);
    def->specular.value = vec3_scale(def->specular.value, strength);
    def->shininess.value.x = lr_clamp(get_number(c, AI_MATKEY_SHININESS, 32), 0, 1e6);
}

static lr_material_def convert(converter *c)
{
    lr_material_def def = lr_material_defaults(LR_PHONG);
    if (has_map(c, aiTextureType_METALNESS) || has_map(c, aiTextureType_DIFFUSE_ROUGHNESS) ||
        get_number(c, AI_MATKEY_METALLIC_FACTOR, -1) >= 0 || c->format == LR_ASSIMP_GLTF1) {
        def = lr_material_defaults(LR_PBR);
        set_metallic_roughness(c, &def);
    } else {
        set_highlight(c, &def);
    }
    lr_map color =
        get_map(c, either(c, aiTextureType_BASE_COLOR, aiTextureType_DIFFUSE), LR_CHANNEL_RGB);
    lr_map opacity = get_map(c, aiTextureType_OPACITY, LR_CHANNEL_RGB);
    lr_map_as_opacity(&opacity, &color);
    /* DAE exporters disagree on whether 0 is clear or opaque, but nobody means a model to vanish.
     */
    double alpha = get_number(c, AI_MATKEY_OPACITY, 1);
    if (alpha <= 0 && c->format != LR_ASSIMP_FBX)
        alpha = 1;
    set_either(c, &def.color, get_color(c, AI_MATKEY_COLOR_DIFFUSE, 0.5), 1, color);
    set_either(c, &def.opacity, vec3_splat(alpha), 1, opacity);
    set_either(c, &def.emission, get_color(c, AI_MATKEY_COLOR_EMISSIVE, 0), LR_MAX_MAGNITUDE,
               get_map(c, either(c, aiTextureType_EMISSION_COLOR, aiTextureType_EMISSIVE),
                       LR_CHANNEL_RGB));
    set_normals(c, &def);
    if (def.kind == LR_PHONG && vec3_max_abs(vec3_add(def.specular.value, def.emission.value)) == 0)
        def.kind = LR_LAMBERTIAN;
    return def;
}

bool lr_assimp_material(const lr_assimp_reader *reader, const struct aiMaterial *source,
                        lr_material **material)
{
    converter c = {reader->ai,     reader->scene, source, reader->format,
                   reader->assets, reader->error, false};
    struct aiString name = {0};
    reader->ai->aiGetMaterialString(source, AI_MATKEY_NAME, &name);
    *material = NULL;
    if (strcmp(name.data, AI_DEFAULT_MATERIAL_NAME) == 0)
        return true;
    lr_material_def def = convert(&c);
    def.name = *name.data ? name.data : NULL;
    *material = c.failed ? NULL : lr_material_create(&def, reader->error);
    return *material != NULL;
}

unsigned lr_assimp_uv_set(const lr_assimp_reader *reader, const struct aiMaterial *source)
{
    static const enum aiTextureType types[] = {aiTextureType_DIFFUSE, aiTextureType_BASE_COLOR,
                                               aiTextureType_NORMALS, aiTextureType_EMISSIVE};
    for (size_t i = 0; i < sizeof types / sizeof *types; i++) {
        int set;
        unsigned count = 1;
        if (reader->ai->aiGetMaterialIntegerArray(source, AI_MATKEY_UVWSRC(types[i], 0), &set,
                                                  &count) == AI_SUCCESS)
            return (unsigned)set;
    }
    return 0;
}

#endif
