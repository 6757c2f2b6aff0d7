#include "base/threads.h"
#include "model_support.h"

#include <stdio.h>

/* One triangle in z = 0 whose normals lean towards +x, placed by `nodes`. */
static const lr_mesh_def *load_gltf(const char *nodes, const char *material)
{
    static const struct {
        float points[9], normals[9], colors[9], uvs[6];
    } buffer = {{0, 0, 0, 2, 0, 0, 0, 3, 0},
                {0.6F, 0, 0.8F, 0.6F, 0, 0.8F, 0.6F, 0, 0.8F},
                {0.5F, 0.5F, 1, 1, 1, 1, 1, 1, 1},
                {0, 0.25F, 1, 0, 0, 1}};
    char text[4096];
    snprintf(text, sizeof text,
             "{'asset':{'version':'2.0'},'scene':0,'scenes':[{'nodes':[0]}],'nodes':[%s],"
             "'extensionsUsed':['KHR_materials_transmission','KHR_materials_ior',"
             "'KHR_materials_volume','KHR_texture_transform'],"
             "'meshes':[{'primitives':[{'material':0,'attributes':"
             "{'POSITION':0,'NORMAL':1,'COLOR_0':2,'TEXCOORD_0':3}}]}],'materials':[{%s}],"
             "'textures':[{'source':0,'sampler':0}],'samplers':[{'wrapS':33648}],"
             "'images':[{'uri':'my%%20map.png'}],'buffers':[{'uri':'data.bin','byteLength':132}],"
             "'bufferViews':[{'buffer':0,'byteLength':132}],'accessors':["
             "{'bufferView':0,'componentType':5126,'count':3,'type':'VEC3'},"
             "{'bufferView':0,'byteOffset':36,'componentType':5126,'count':3,'type':'VEC3'},"
             "{'bufferView':0,'byteOffset':72,'componentType':5126,'count':3,'type':'VEC3'},"
             "{'bufferView':0,'byteOffset':108,'componentType':5126,'count':3,'type':'VEC2'}]}",
             nodes, material);
    for (char *quote = text; (quote = strchr(quote, '\''));)
        *quote = '"';
    put_bytes("data.bin", &buffer, sizeof buffer);
    put_png("my map.png", 0xffffff60, 0xffffffa0);
    return load_model(put_text("model.gltf", text), NULL);
}

static lr_material_def gltf_material(const char *material)
{
    load_gltf("{'mesh':0}", material);
    assert_string_equal(loaded.warnings, "");
    return material_of_triangle(0);
}

static void nodes_place_their_meshes(void **state)
{
    (void)state;
    const lr_mesh_def *def = load_gltf(
        "{'mesh':0,'translation':[0,0,5],'children':[1]},{'mesh':0,'scale':[-2,1,1]}", "");
    assert_int_equal(def->triangle_count, 2);
    expect_vec3(loaded.mesh->bulk.bounds.min, -4, 0, 5, 0);
    expect_vec3(loaded.mesh->bulk.bounds.max, 2, 3, 5, 0);
    lr_vec3 a = lr_mesh_corner(def, 3), b = lr_mesh_corner(def, 4), c = lr_mesh_corner(def, 5);
    expect_vec3(vec3_cross(vec3_sub(b, a), vec3_sub(c, a)), 0, 0, 12, 0);
    expect_vec3(vec3_from_floats(def->normals + 9), -0.3 / sqrt(0.73), 0, 0.8 / sqrt(0.73), 1e-6);
    expect_near(def->uvs[1], 0.75, 0);
}

static void gltf_materials_map_in_full(void **state)
{
    (void)state;
    lr_material_def def = gltf_material(
        "'pbrMetallicRoughness':{'baseColorFactor':[0.5,1,0.25,0.5],'metallicFactor':0.75,"
        "'baseColorTexture':{'index':0,'extensions':{'KHR_texture_transform':"
        "{'scale':[2,4],'offset':[0.25,0.5]}}},'metallicRoughnessTexture':{'index':0}},"
        "'normalTexture':{'index':0},'emissiveFactor':[1,0.5,0],'emissiveTexture':{'index':0}");
    assert_int_equal(def.kind, LR_PBR);
    expect_vec3(def.color.value, 0.5, 1, 0.25, 0);
    expect_vec3(vec3_from_floats(loaded.mesh->def.colors), 0.25, 0.5, 0.25, 0);
    expect_near(def.metallic.value.x, 0.75, 0);
    assert_int_equal(def.metallic.channel, LR_CHANNEL_BLUE);
    assert_int_equal(def.roughness.channel, LR_CHANNEL_GREEN);
    expect_vec3(def.emission.value, 1, 0.5, 0, 0);
    expect_near(def.opacity.value.x, 1, 0);
    assert_true(def.normal_map && def.emission.texture && !def.opacity.texture);
    const lr_texture_def *texture = lr_texture_definition(def.color.texture);
    assert_int_equal(texture->image.wrap, LR_WRAP_MIRROR);
    /* glTF's v runs down: v = 0.25 looks up 0.25 * 4 + 0.5 from the top. */
    expect_near(0.75 * texture->image.scale[1] + texture->image.offset[1], 1 - 1.5, 1e-6);
    expect_near(texture->image.offset[0], 0.25, 1e-6);

    def = gltf_material(
        "'extensions':{'KHR_materials_transmission':{'transmissionFactor':0.5},"
        "'KHR_materials_ior':{'ior':2},'KHR_materials_volume':"
        "{'thicknessFactor':1,'attenuationDistance':2,'attenuationColor':[1,0.5,0.25]}}");
    expect_near(def.transmission.value.x, 0.5, 0);
    expect_near(def.ior.value.x, 2, 0);
    expect_vec3(def.absorption.value, 0, log(2) / 2, log(2), 1e-6);
}

static void alpha_modes_become_opacity(void **state)
{
    (void)state;
    lr_param opacity =
        gltf_material("'alphaMode':'BLEND','pbrMetallicRoughness':{"
                      "'baseColorFactor':[1,1,1,0.5],'baseColorTexture':{'index':0}}")
            .opacity;
    expect_near(opacity.value.x, 0.5, 0);
    assert_int_equal(opacity.channel, LR_CHANNEL_ALPHA);

    opacity = gltf_material("'alphaMode':'MASK','pbrMetallicRoughness':{"
                            "'baseColorFactor':[1,1,1,0.9],'baseColorTexture':{'index':0}}")
                  .opacity;
    expect_near(opacity.value.x, 0.9, 0);
    assert_int_equal(opacity.channel, LR_CHANNEL_ALPHA);
    expect_near(material_of_triangle(0).opacity_cutoff, 0.5, 0);
}

/* The triangle's node slides from x = 0 to 2: its positions serve as the keys' times and values. */
static const char *put_animated(void)
{
    load_gltf("{'mesh':0}", "");
    return put_text(
        "moving.gltf",
        "{\"asset\":{\"version\":\"2.0\"},\"nodes\":[{\"mesh\":0,\"name\":\"sail\"}],"
        "\"meshes\":[{\"primitives\":[{\"attributes\":{\"POSITION\":0}}]}],"
        "\"buffers\":[{\"uri\":\"data.bin\",\"byteLength\":132}],"
        "\"bufferViews\":[{\"buffer\":0,\"byteLength\":132}],\"accessors\":["
        "{\"bufferView\":0,\"componentType\":5126,\"count\":3,\"type\":\"VEC3\"},"
        "{\"bufferView\":0,\"byteOffset\":8,\"componentType\":5126,\"count\":2,"
        "\"type\":\"SCALAR\"},"
        "{\"bufferView\":0,\"componentType\":5126,\"count\":2,\"type\":\"VEC3\"}],"
        "\"animations\":[{\"name\":\"drift\",\"samplers\":[{\"input\":1,\"output\":2}],"
        "\"channels\":[{\"sampler\":0,\"target\":{\"node\":0,\"path\":\"translation\"}}]}]}");
}

static void a_scene_file_is_searched_and_posed(void **state)
{
    (void)state;
    lr_error error;
    lr_scene_file *file = lr_scene_file_load(put_animated(), NULL, &error);
    assert_non_null(file);
    const lr_scene_file_info *info = lr_scene_file_describe(file);
    assert_ptr_equal(lr_scene_object(info->scene, 0), info->root);
    assert_int_equal(info->animation_count, 1);
    assert_string_equal(info->animations[0].name, "drift");
    expect_near(info->animations[0].duration, 2, 0);
    assert_null(lr_scene_file_find(file, "mast").object);

    lr_bounds bounds;
    assert_true(lr_scene_file_pose(file, 0.5, &(size_t){0}, 1, &error));
    assert_true(lr_object_bounds(lr_scene_file_find(file, "sail").object, &bounds, &error));
    expect_vec3(bounds.min, 0.5, 0, 0, 0);
    assert_false(lr_scene_file_pose(file, 0, &(size_t){1}, 1, &error));
    expect_text(error.message, "animation 1 is out of range");
    lr_release(file);
}

static bool load_once(void *path, size_t index, lr_error *error)
{
    (void)index;
    lr_mesh *mesh = lr_model_load(path, NULL, error);
    bool right = mesh && lr_mesh_area(mesh, NULL) == 3;
    lr_release(mesh);
    return right;
}

static void threads_load_at_once(void **state)
{
    (void)state;
    lr_error error;
    assert_true(lr_parallel_for(64, 4, load_once, (void *)put_animated(), &error));
}

static bool count_down(void *left)
{
    return (*(int *)left)-- <= 0;
}

static void loading_stops_whenever_it_is_asked_to(void **state)
{
    (void)state;
    const char *path = put_animated();
    int patience = 0;
    for (;; patience++) {
        int left = patience;
        lr_error error;
        lr_model_options options = {.interrupt = {count_down, &left}};
        lr_scene_file *file = lr_scene_file_load(path, &options, &error);
        lr_release(file);
        if (file)
            break;
        assert_int_equal(error.status, LR_ERROR_CANCELLED);
    }
    assert_true(patience > 2);
}

static void the_error_says_what_to_install(void **state)
{
    (void)state;
    assert_null(try_model(put_text("model.gltf", "{}"), NULL));
    assert_int_equal(loaded.error.status, LR_ERROR_UNAVAILABLE);
    expect_text(loaded.error.message, "libtinygltf-dev");
}

int main(void)
{
    const struct CMUnitTest with_gltf[] = {
        cmocka_unit_test(nodes_place_their_meshes),
        cmocka_unit_test(gltf_materials_map_in_full),
        cmocka_unit_test(alpha_modes_become_opacity),
        cmocka_unit_test(a_scene_file_is_searched_and_posed),
        cmocka_unit_test(threads_load_at_once),
        cmocka_unit_test(loading_stops_whenever_it_is_asked_to),
    };
    const struct CMUnitTest without[] = {cmocka_unit_test(the_error_says_what_to_install)};
    if (lr_has_gltf())
        return cmocka_run_group_tests(with_gltf, model_folder_setup, model_folder_teardown);
    return cmocka_run_group_tests(without, model_folder_setup, model_folder_teardown);
}
