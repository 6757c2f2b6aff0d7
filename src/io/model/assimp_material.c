#include "io/model/assimp.h"

#ifdef LR_HAVE_ASSIMP

#include "base/vec3.h"
#include "io/model/words.h"

#include <assimp/GltfMaterial.h>
#include <assimp/material.h>
#include <assimp/scene.h>
#include <string.h>

typedef struct {
    const struct aiScene *scene;
    const struct aiMaterial *source;
    lr_model_format format;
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
    bool found = aiGetMaterialFloatArray(c->source, key, type, index, &value, &count) == AI_SUCCESS;
    return found && isfinite(value) ? value : fallback;
}

static lr_vec3 get_color(const converter *c, const char *key, unsigned type, unsigned index,
                         double grey)
{
    struct aiColor4D color = {0};
    if (aiGetMaterialColor(c->source, key, type, index, &color) != AI_SUCCESS)
        return vec3_splat(grey);
    return lr_clamp_color((lr_vec3){color.r, color.g, color.b}, LR_MAX_MAGNITUDE);
}

static bool has_text(const converter *c, const char *key, unsigned type, unsigned index,
                     const char *expected)
{
    struct aiString text;
    return aiGetMaterialString(c->source, key, type, index, &text) == AI_SUCCESS &&
           strcmp(text.data, expected) == 0;
}

static bool has_map(const struct aiMaterial *source, enum aiTextureType type)
{
    return aiGetMaterialTextureCount(source, type) > 0;
}

static enum aiTextureType either(const converter *c, enum aiTextureType preferred,
                                 enum aiTextureType other)
{
    return has_map(c->source, preferred) ? preferred : other;
}

static const char *base_name(const char *path)
{
    const char *name = path;
    for (; *path; path++)
        if (*path == '/' || *path == '\\')
            name = path + 1;
    return name;
}

/* GLB names an embedded file by number, as "*0", and FBX by the path that it once had. */
static const struct aiTexture *find_embedded(const converter *c, const char *name)
{
    const struct aiScene *scene = c->scene;
    if (name[0] == '*' && lr_is_digit(name[1])) {
        unsigned long number = strtoul(name + 1, NULL, 10);
        return number < scene->mNumTextures ? scene->mTextures[number] : NULL;
    }
    const struct aiTexture *namesake = NULL;
    for (unsigned i = 0; c->format == LR_MODEL_FBX && i < scene->mNumTextures; i++) {
        const char *stored = scene->mTextures[i]->mFilename.data;
        if (strcmp(stored, name) == 0)
            return scene->mTextures[i];
        if (strcmp(base_name(stored), base_name(name)) == 0)
            namesake = scene->mTextures[i];
    }
    return namesake;
}

/* glTF names files by URI, with "%20" for a space. */
static void decode_uri(char *text)
{
    char *out = text;
    for (; *text; text++, out++) {
        *out = *text;
        if (*text == '%' && strspn(text + 1, "0123456789abcdefABCDEF") >= 2) {
            *out = (char)strtoul((char[]){text[1], text[2], '\0'}, NULL, 16);
            text += 2;
        }
    }
    *out = '\0';
}

static void read_uv_transform(converter *c, enum aiTextureType type, const char *name, lr_map *map)
{
    ai_real values[5]; /* offset, scale and rotation */
    unsigned count = 5;
    if (aiGetMaterialFloatArray(c->source, AI_MATKEY_UVTRANSFORM(type, 0), values, &count) !=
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
    if (c->failed || aiGetMaterialTexture(c->source, type, 0, &name, NULL, NULL, NULL, NULL, modes,
                                          NULL) != AI_SUCCESS)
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
    if (c->format == LR_MODEL_GLTF)
        decode_uri(name.data);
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

static void set_gltf_opacity(converter *c, lr_material_def *def, lr_map color)
{
    bool masked = has_text(c, AI_MATKEY_GLTF_ALPHAMODE, "MASK");
    if (!masked && !has_text(c, AI_MATKEY_GLTF_ALPHAMODE, "BLEND"))
        return;
    double alpha = get_number(c, AI_MATKEY_OPACITY, 1);
    lr_map map = color;
    map.channel = LR_CHANNEL_ALPHA;
    if (map.bitmap && !lr_bitmap_has_alpha(map.bitmap))
        map.bitmap = NULL;
    if (masked) {
        double cutoff = get_number(c, AI_MATKEY_GLTF_ALPHACUTOFF, 0.5);
        if (map.bitmap && alpha > 0 && !c->failed)
            c->failed = !lr_assets_cut_out(c->assets, &map.bitmap, cutoff / alpha, c->error);
        alpha = alpha >= cutoff;
    }
    set_fraction(c, &def->opacity, alpha, map);
}

static void set_gltf_surface(converter *c, lr_material_def *def)
{
    double glossiness = get_number(c, AI_MATKEY_GLOSSINESS_FACTOR, -1);
    if (glossiness >= 0) {
        /* The older specular-glossiness model. With a map, the factor is only its ceiling. */
        bool mapped = has_map(c->source, aiTextureType_SPECULAR);
        set_fraction(c, &def->roughness, 1 - glossiness * (mapped ? 0.5 : 1), LR_PLAIN_MAP);
        return;
    }
    lr_map packed =
        get_map(c, either(c, aiTextureType_METALNESS, aiTextureType_UNKNOWN), LR_CHANNEL_BLUE);
    set_fraction(c, &def->metallic, get_number(c, AI_MATKEY_METALLIC_FACTOR, 0), packed);
    packed.channel = LR_CHANNEL_GREEN;
    set_fraction(c, &def->roughness, get_number(c, AI_MATKEY_ROUGHNESS_FACTOR, 1), packed);
}

static void set_gltf_transmission(converter *c, lr_material_def *def)
{
    set_fraction(c, &def->transmission, get_number(c, AI_MATKEY_TRANSMISSION_FACTOR, 0),
                 get_map(c, aiTextureType_TRANSMISSION, LR_CHANNEL_RED));
    double ior = get_number(c, AI_MATKEY_REFRACTI, 0);
    if (ior >= 1)
        def->ior.value.x = fmin(ior, 10);
    /* White light has this colour after going this far. */
    double distance = get_number(c, AI_MATKEY_VOLUME_ATTENUATION_DISTANCE, 0);
    lr_vec3 left = vec3_max(get_color(c, AI_MATKEY_VOLUME_ATTENUATION_COLOR, 1), vec3_splat(1e-6));
    if (distance > 0)
        def->absorption.value = lr_clamp_color(
            vec3_scale((lr_vec3){log(left.x), log(left.y), log(left.z)}, -1 / distance),
            LR_MAX_MAGNITUDE);
}

static lr_material_def from_gltf(converter *c)
{
    lr_material_def def = lr_material_defaults(LR_PBR);
    lr_map color = get_map(c, aiTextureType_DIFFUSE, LR_CHANNEL_RGB);
    set_param(c, &def.color, get_color(c, AI_MATKEY_COLOR_DIFFUSE, 1), 1, color);
    set_gltf_opacity(c, &def, color);
    set_gltf_surface(c, &def);
    set_gltf_transmission(c, &def);
    lr_vec3 emission = vec3_scale(get_color(c, AI_MATKEY_COLOR_EMISSIVE, 0),
                                  get_number(c, AI_MATKEY_EMISSIVE_INTENSITY, 1));
    if (vec3_max_abs(emission) > 0)
        set_param(c, &def.emission, emission, LR_MAX_MAGNITUDE,
                  get_map(c, aiTextureType_EMISSIVE, LR_CHANNEL_RGB));
    set_normals(c, &def);
    return def;
}

static void set_fbx_pbr(converter *c, lr_material_def *def)
{
    lr_map metallic = get_map(c, aiTextureType_METALNESS, LR_CHANNEL_RGB);
    lr_map roughness = get_map(c, aiTextureType_DIFFUSE_ROUGHNESS, LR_CHANNEL_RGB);
    set_fraction(c, &def->metallic,
                 metallic.bitmap ? 1 : get_number(c, AI_MATKEY_METALLIC_FACTOR, 0), metallic);
    set_fraction(c, &def->roughness,
                 roughness.bitmap ? 1 : get_number(c, AI_MATKEY_ROUGHNESS_FACTOR, 0.5), roughness);
}

/* In FBX a map takes the place of its colour, where in the other formats the two multiply. */
static void set_fbx_param(converter *c, lr_param *param, lr_vec3 value, double high, lr_map map)
{
    set_param(c, param, map.bitmap ? vec3_splat(1) : value, high, map);
}

static lr_material_def from_fbx(converter *c)
{
    lr_material_def def = lr_material_defaults(LR_PHONG);
    if (has_map(c->source, aiTextureType_METALNESS) ||
        has_map(c->source, aiTextureType_DIFFUSE_ROUGHNESS) ||
        get_number(c, AI_MATKEY_METALLIC_FACTOR, -1) >= 0) {
        def.kind = LR_PBR;
        set_fbx_pbr(c, &def);
    } else {
        set_fbx_param(c, &def.specular, get_color(c, AI_MATKEY_COLOR_SPECULAR, 0), 1,
                      get_map(c, aiTextureType_SPECULAR, LR_CHANNEL_RGB));
        double strength = lr_clamp(get_number(c, AI_MATKEY_SHININESS_STRENGTH, 1), 0, 1);
        def.specular.value = vec3_scale(def.specular.value, strength);
        def.shininess.value.x = lr_clamp(get_number(c, AI_MATKEY_SHININESS, 32), 0, 1e6);
    }
    lr_map color =
        get_map(c, either(c, aiTextureType_BASE_COLOR, aiTextureType_DIFFUSE), LR_CHANNEL_RGB);
    lr_map opacity = get_map(c, aiTextureType_OPACITY, LR_CHANNEL_RGB);
    lr_map_as_opacity(&opacity, &color);
    set_fbx_param(c, &def.color, get_color(c, AI_MATKEY_COLOR_DIFFUSE, 0.5), 1, color);
    set_fbx_param(c, &def.opacity, vec3_splat(get_number(c, AI_MATKEY_OPACITY, 1)), 1, opacity);
    set_fbx_param(c, &def.emission, get_color(c, AI_MATKEY_COLOR_EMISSIVE, 0), LR_MAX_MAGNITUDE,
                  get_map(c, either(c, aiTextureType_EMISSION_COLOR, aiTextureType_EMISSIVE),
                          LR_CHANNEL_RGB));
    set_normals(c, &def);
    if (def.kind == LR_PHONG && vec3_max_abs(vec3_add(def.specular.value, def.emission.value)) == 0)
        def.kind = LR_LAMBERTIAN;
    return def;
}

/* PLY and STL have a colour or a texture at most. */
static lr_material_def from_scan(converter *c)
{
    lr_material_def def = lr_material_defaults(LR_LAMBERTIAN);
    set_param(c, &def.color, get_color(c, AI_MATKEY_COLOR_DIFFUSE, 1), 1,
              get_map(c, aiTextureType_DIFFUSE, LR_CHANNEL_RGB));
    return def;
}

bool lr_assimp_material(const struct aiScene *scene, const struct aiMaterial *source,
                        lr_model_format format, lr_assets *assets, lr_material **material,
                        lr_error *error)
{
    converter c = {scene, source, format, assets, error, false};
    lr_material_def def;
    bool made_up = false;
    if (format == LR_MODEL_GLTF) {
        def = from_gltf(&c);
    } else if (format == LR_MODEL_FBX) {
        def = from_fbx(&c);
        made_up = has_text(&c, AI_MATKEY_NAME, AI_DEFAULT_MATERIAL_NAME);
    } else {
        def = from_scan(&c);
        made_up = !def.color.texture && vec3_equal(def.color.value, vec3_splat(1));
    }
    *material = c.failed || made_up ? NULL : lr_material_create(&def, error);
    return *material || (made_up && !c.failed);
}

unsigned lr_assimp_uv_set(const struct aiMaterial *source)
{
    static const enum aiTextureType types[] = {aiTextureType_DIFFUSE, aiTextureType_BASE_COLOR,
                                               aiTextureType_NORMALS, aiTextureType_EMISSIVE};
    for (size_t i = 0; i < sizeof types / sizeof *types; i++) {
        int set;
        unsigned count = 1;
        if (aiGetMaterialIntegerArray(source, AI_MATKEY_UVWSRC(types[i], 0), &set, &count) ==
            AI_SUCCESS)
            return (unsigned)set;
    }
    return 0;
}

#endif
