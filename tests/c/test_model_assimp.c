#include "image/image.h"
#include "model_support.h"

#include <stdio.h>
#include <unistd.h>

/* From Debian's assimp-testmodels. */
#define TEST_MODELS "/usr/share/assimp/models/"

#define PLY_HEADER(format, extra)                                                                  \
    "ply\nformat " format " 1.0\nelement vertex 3\nproperty float x\nproperty float y\n"           \
    "property float z\n" extra "element face 1\nproperty list uchar int vertex_indices\n"          \
    "end_header\n"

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

    def = gltf_material("'extensions':{'KHR_materials_transmission':{'transmissionFactor':0.5},"
                        "'KHR_materials_ior':{'ior':2},'KHR_materials_volume':"
                        "{'attenuationDistance':2,'attenuationColor':[1,0.5,0.25]}}");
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
    const uint8_t *texels = lr_texture_definition(opacity.texture)->image.source.bitmap->texels;
    expect_near(opacity.value.x, 1, 0);
    assert_true(texels[3] == 0 && texels[7] == 255);
}

static void ply_colors_are_srgb_and_indices_are_checked(void **state)
{
    (void)state;
    const char *colored = PLY_HEADER("ascii", "property uchar red\nproperty uchar green\nproperty "
                                              "uchar blue\n") "0 0 0 255 128 0\n2 0 0 0 0 0\n0 3 0 "
                                                              "0 0 0\n3 0 1 2\n";
    const lr_mesh_def *def = load_model(put_text("scan.PLY", colored), NULL);
    expect_vec3(vec3_from_floats(def->colors), 1, 0.215861, 0, 1e-6);
    assert_int_equal(def->material_count, 0);
    const char *stray = PLY_HEADER("ascii", "") "0 0 0\n2 0 0\n0 3 0\n3 0 1 7\n";
    assert_null(try_model(put_text("scan.ply", stray), NULL));
    expect_text(loaded.error.message, "scan.ply: a face has the vertex index 7");
}

static void a_ply_is_read_whole_or_not_at_all(void **state)
{
    (void)state;
    static const char text[] = PLY_HEADER("ascii", "") "0 0 0\n2 0 0\n0 3 0\n3 0 1 2";
    /* The first coordinate is all but 0, and starts with a line feed. */
    static const char binary[] =
        PLY_HEADER("binary_little_endian", "") "\n\0\0\0\0\0\0\0\0\0\0\0"
                                               "\0\0\0\x40\0\0\0\0\0\0\0\0"
                                               "\0\0\0\0\0\0\x40\x40\0\0\0\0"
                                               "\3\0\0\0\0\1\0\0\0\2\0\0\0";
    const char *files[] = {text, binary};
    const size_t sizes[] = {sizeof text - 1, sizeof binary - 1};
    for (size_t i = 0; i < LENGTH(files); i++) {
        load_model(put_bytes("scan.ply", files[i], sizes[i]), NULL);
        expect_near(lr_mesh_area(loaded.mesh, NULL), 3, 1e-9);
        for (size_t size = sizes[i] - 1; size > 3; size -= 3) {
            assert_null(try_model(put_bytes("scan.ply", files[i], size), NULL));
            expect_text(loaded.error.message, "cut short");
        }
    }
}

static void an_stl_is_flat_unless_smoothed(void **state)
{
    (void)state;
    const char *path = put_text(
        "part.stl", "solid s\nfacet normal 0 0 1\nouter loop\nvertex 0 0 0\nvertex 1 0 0\n"
                    "vertex 0 1 0\nendloop\nendfacet\nfacet normal 1 0 0\nouter loop\n"
                    "vertex 0 0 0\nvertex 0 1 0\nvertex 0 0 1\nendloop\nendfacet\nendsolid s\n");
    assert_int_equal(load_model(path, NULL)->material_count, 0);
    assert_null(loaded.mesh->shading_normals);
    load_model(path, &(lr_model_options){.smooth = LR_ON});
    lr_vec3 shared = vec3_normalize(vec3_from_floats(loaded.mesh->shading_normals));
    expect_vec3(shared, sqrt(0.5), 0, sqrt(0.5), 1e-6);
}

static void exported_files_load(void **state)
{
    (void)state;
    if (access(TEST_MODELS, R_OK) != 0)
        skip();
    load_model(TEST_MODELS "glTF2/BoxTextured-glTF-Binary/BoxTextured.glb", NULL);
    assert_non_null(material_of_triangle(0).color.texture);
    load_model(TEST_MODELS "FBX/embedded_ascii/box.FBX", NULL);
    assert_non_null(material_of_triangle(0).color.texture);
    load_model(TEST_MODELS "FBX/phong_cube.fbx", NULL);
    assert_int_equal(material_of_triangle(0).kind, LR_PHONG);
    expect_vec3(material_of_triangle(0).specular.value, 0.125, 0.125, 0.25, 1e-6);

    /* One model in three formats, of which we read the first ourselves. */
    load_model(TEST_MODELS "OBJ/WusonOBJ.obj", NULL);
    double area = lr_mesh_area(loaded.mesh, NULL);
    load_model(TEST_MODELS "PLY/Wuson.ply", NULL);
    expect_near(lr_mesh_area(loaded.mesh, NULL), area, 1e-4);
    load_model(TEST_MODELS "STL/Wuson.stl", NULL);
    expect_near(lr_mesh_area(loaded.mesh, NULL), area, 1e-4);

    assert_null(
        try_model(TEST_MODELS "glTF2/BoxWithInfinites-glTF-Binary/BoxWithInfinites.glb", NULL));
    expect_text(loaded.error.message, "position must be finite");
}

static void the_error_says_what_to_install(void **state)
{
    (void)state;
    assert_null(try_model(put_text("model.gltf", "{}"), NULL));
    assert_int_equal(loaded.error.status, LR_ERROR_UNAVAILABLE);
    expect_text(loaded.error.message, "libassimp-dev");
}

int main(void)
{
    const struct CMUnitTest with_assimp[] = {
        cmocka_unit_test(nodes_place_their_meshes),
        cmocka_unit_test(gltf_materials_map_in_full),
        cmocka_unit_test(alpha_modes_become_opacity),
        cmocka_unit_test(ply_colors_are_srgb_and_indices_are_checked),
        cmocka_unit_test(a_ply_is_read_whole_or_not_at_all),
        cmocka_unit_test(an_stl_is_flat_unless_smoothed),
        cmocka_unit_test(exported_files_load),
    };
    const struct CMUnitTest without[] = {cmocka_unit_test(the_error_says_what_to_install)};
    if (lr_has_assimp())
        return cmocka_run_group_tests(with_assimp, model_folder_setup, model_folder_teardown);
    return cmocka_run_group_tests(without, model_folder_setup, model_folder_teardown);
}
