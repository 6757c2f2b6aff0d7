/* The benchmark scenes in OSPRay 3's path tracer.
 *
 * OSPRay takes no seed: a pixel's sample sequence follows from its place in the frame buffer. The
 * two low bits of SEED mirror the frame while it renders, which gives four different images.
 * Its metal is GGX and its glass has exact Fresnel terms, so both only approach the book's.
 */
#include "job.h"

#include <ospray/ospray_util.h>
#include <stdlib.h>

#define ROULETTE_DEPTH 5
/* OSPRay shades a ray packet once for each material in it. So spheres share a few materials, with
 * fuzz rounded to this step, and carry their own colors. */
#define FUZZ_STEP 0.1f
enum { MAX_MODELS = 1024 };

typedef struct {
    float r, g, b, a;
} rgba;

static job task;
static OSPCamera view;
static OSPRenderer renderer;
static OSPWorld world;
static OSPFrameBuffer frame;
static OSPGeometricModel models[MAX_MODELS];
static int model_count;

static void on_error(void *user, OSPError code, const char *message)
{
    (void)user;
    (void)code;
    fail("ospray", message);
}

static void set_vec(OSPObject o, const char *name, vec v)
{
    ospSetVec3f(o, name, v.x, v.y, v.z);
}

static OSPObject commit(OSPObject o)
{
    ospCommit(o);
    return o;
}

static void set_array(OSPObject o, const char *name, const void *items, OSPDataType type,
                      size_t count, size_t stride)
{
    ospSetObject(o, name, commit(ospNewSharedData1DStride(items, type, count, stride)));
}

static OSPMaterial new_material(material m)
{
    static const char *const types[] = {"obj", "alloy", "glass", "luminous"};
    OSPMaterial o = ospNewMaterial(types[m.kind]);
    if (m.kind == EMISSIVE)
        set_vec(o, "color", m.color);
    if (m.kind == DIFFUSE)
        set_vec(o, "kd", m.color);
    if (m.kind == GLASS)
        ospSetFloat(o, "eta", GLASS_IOR);
    if (m.kind == FUZZY) {
        set_vec(o, "color", m.color);
        set_vec(o, "edgeColor",
                (vec){0.75f, 0.75f, 0.75f}); /* the mean color of the scenes' metals */
        ospSetFloat(o, "roughness", sqrtf(0.3f * m.fuzz)); /* the same median deflection as fuzz */
    }
    return commit(o);
}

static void add_model(OSPGeometry geometry, material m, const rgba *colors, size_t count)
{
    if (model_count == MAX_MODELS)
        fail("scene", "too many materials");
    OSPGeometricModel model = ospNewGeometricModel(commit(geometry));
    ospSetObject(model, "material", new_material(m));
    if (colors)
        set_array(model, "color", colors, OSP_VEC4F, count, 0);
    models[model_count++] = commit(model);
}

static void add_mesh(const job *j, const mesh *m)
{
    OSPGeometry g = ospNewGeometry("mesh");
    set_array(g, "vertex.position", j->vertices, OSP_VEC3F, j->vertex_count, 0);
    set_array(g, "index", j->triangles + m->first, OSP_VEC3UI, m->count, 0);
    add_model(g, m->material, NULL, 0);
}

static void add_spheres(const job *j)
{
    struct batch {
        material material;
        size_t count;
        sphere *spheres;
        rgba *colors;
    };
    static struct batch batches[MAX_MODELS];
    struct batch *end = batches, *b;
    for (size_t i = 0; i < j->sphere_count; i++) {
        material m = j->materials[i];
        if (m.kind == FUZZY)
            m.fuzz = FUZZ_STEP * roundf(m.fuzz / FUZZ_STEP);
        for (b = batches; b < end && (b->material.kind != m.kind || b->material.fuzz != m.fuzz);)
            b++;
        if (b == batches + MAX_MODELS)
            fail("scene", "too many materials");
        if (b == end)
            end++->material = (material){{1, 1, 1}, m.fuzz, m.kind};
        b->spheres = grow(b->spheres, b->count, sizeof(sphere));
        b->colors = grow(b->colors, b->count, sizeof(rgba));
        b->spheres[b->count] = j->spheres[i];
        b->colors[b->count++] = (rgba){m.color.x, m.color.y, m.color.z, 1};
    }
    for (b = batches; b < end; b++) {
        OSPGeometry g = ospNewGeometry("sphere");
        set_array(g, "sphere.position", &b->spheres->center, OSP_VEC3F, b->count, sizeof(sphere));
        set_array(g, "sphere.radius", &b->spheres->radius, OSP_FLOAT, b->count, sizeof(sphere));
        add_model(g, b->material, b->colors, b->count);
    }
}

static OSPLight new_sky(void)
{
    enum { COLUMNS = 4, ROWS = 512 };
    static vec texels[ROWS][COLUMNS];
    for (int y = 0; y < ROWS; y++)
        for (int x = 0; x < COLUMNS; x++)
            texels[y][x] = sky(-cos(M_PI * (y + 0.5) / ROWS));
    OSPTexture map = ospNewTexture("texture2d");
    ospSetUInt(map, "format", OSP_TEXTURE_RGB32F);
    ospSetUInt(map, "filter", OSP_TEXTURE_FILTER_NEAREST);
    ospSetObject(map, "data", commit(ospNewSharedData2D(texels, OSP_VEC3F, COLUMNS, ROWS)));
    OSPLight light = ospNewLight("hdri");
    ospSetObject(light, "map", commit(map));
    return commit(light);
}

static void build(void)
{
    const job *j = &task;
    for (size_t i = 0; i < j->mesh_count; i++)
        add_mesh(j, &j->meshes[i]);
    add_spheres(j);
    OSPGroup group = ospNewGroup();
    set_array(group, "geometry", models, OSP_GEOMETRIC_MODEL, model_count, 0);
    world = ospNewWorld();
    ospSetObjectAsData(world, "instance", OSP_INSTANCE, commit(ospNewInstance(commit(group))));
    if (!j->lamp.count)
        ospSetObjectAsData(world, "light", OSP_LIGHT, new_sky());
    ospCommit(world);
}

static double render(int seed, vec *pixels)
{
    int flip_x = seed & 1, flip_y = seed >> 1 & 1;
    ospSetVec2f(view, "imageStart", flip_x, flip_y);
    ospSetVec2f(view, "imageEnd", !flip_x, !flip_y);
    ospCommit(view);
    ospResetAccumulation(frame);
    ospRenderFrameBlocking(frame, renderer, view, world);

    const rgba *mapped = ospMapFrameBuffer(frame, OSP_FB_COLOR);
    size_t width = task.width, height = task.height;
    for (size_t y = 0; y < height; y++)
        for (size_t x = 0; x < width; x++) {
            rgba p = mapped[(flip_y ? height - 1 - y : y) * width + (flip_x ? width - 1 - x : x)];
            pixels[y * width + x] = (vec){p.r, p.g, p.b};
        }
    ospUnmapFrameBuffer(mapped, frame);
    return 0;
}

int main(int argc, char **argv)
{
    read_job(&task, argc, argv);
    if (ospLoadModule("cpu"))
        fail("ospray", "cannot load the cpu module");
    OSPDevice device = ospNewDevice("cpu");
    ospDeviceSetErrorCallback(device, on_error, NULL);
    ospDeviceSetParam(device, "numThreads", OSP_INT, &task.threads);
    ospDeviceCommit(device);
    ospSetCurrentDevice(device);

    view = ospNewCamera("perspective");
    set_vec(view, "position", task.camera.from);
    set_vec(view, "direction", unit(sub(task.camera.at, task.camera.from)));
    set_vec(view, "up", task.camera.up);
    ospSetFloat(view, "fovy", task.camera.fov_degrees);
    ospSetFloat(view, "aspect", (float)task.width / task.height);
    ospSetFloat(view, "apertureRadius", task.camera.lens_radius);
    ospSetFloat(view, "focusDistance", task.camera.focus);

    renderer = ospNewRenderer("pathtracer");
    ospSetInt(renderer, "pixelSamples", task.samples);
    ospSetUInt(renderer, "pixelFilter", OSP_PIXELFILTER_BOX);
    ospSetInt(renderer, "maxPathLength", MAX_DEPTH);
    ospSetInt(renderer, "maxScatteringEvents", MAX_DEPTH);
    ospSetInt(renderer, "roulettePathLength", ROULETTE_DEPTH);
    /* Under a smooth sky, shadow rays cost more than they save. */
    ospSetInt(renderer, "lightSamples", task.lamp.count > 0);
    ospSetBool(renderer, "geometryLights", task.lamp.count > 0);
    ospCommit(renderer);
    frame = commit(
        ospNewFrameBuffer(task.width, task.height, OSP_FB_RGBA32F, OSP_FB_COLOR | OSP_FB_ACCUM));
    measure_job(&task, build, render);
    ospShutdown();
}
