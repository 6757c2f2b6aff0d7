/* A plain path tracer on Embree 4 with the book's three materials: one ray at a time, independent
 * random numbers. Under the sky it has no shadow rays and no Russian roulette, which would both
 * lose time. Under a lamp it has both, with multiple importance sampling, as luaray does.
 *
 * Spheres are user geometry, which traces faster than Embree's own sphere points. Those build
 * faster and take less memory: -DSPHERE_POINTS=1 measures them.
 */
#include "job.h"

#include <embree4/rtcore.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

#ifndef SPHERE_POINTS
#define SPHERE_POINTS 0
#endif
/* A first sphere at least this large is the ground. It stays out of the BVH and is intersected in
 * double precision, because in float a ray that leaves it often hits it again. */
#define GROUND_RADIUS 100
#define FAR 1e30f
#define ROULETTE_DEPTH 4

typedef struct {
    vec point, normal;
    float distance;
    const material *material;
} hit;

static job task;
static RTCScene scene;
static bool has_ground;
static float lamp_area;
static vec *pixels;
static atomic_int next_row;
static atomic_ullong ray_count;

static inline float uniform(uint64_t *state)
{
    /* the top bits of a 64-bit linear congruence */
    *state = *state * 6364136223846793005u + 1442695040888963407u;
    return (int32_t)(*state >> 40) * 0x1p-24f;
}

static inline vec in_disk(uint64_t *state)
{
    /* z is the squared distance from the center */
    for (;;) {
        float x = 2 * uniform(state) - 1, y = 2 * uniform(state) - 1, s = x * x + y * y;
        if (s < 1)
            return (vec){x, y, s};
    }
}

static inline vec on_sphere(uint64_t *state)
{
    /* Marsaglia 1972 */
    vec d = in_disk(state);
    float k = 2 * sqrtf(1 - d.z);
    return (vec){d.x * k, d.y * k, 1 - 2 * d.z};
}

static inline float ground_distance(vec o, vec d)
{
    const sphere *g = task.spheres;
    double x = (double)g->center.x - o.x, y = (double)g->center.y - o.y,
           z = (double)g->center.z - o.z;
    double b = x * d.x + y * d.y + z * d.z,
           c = x * x + y * y + z * z - (double)g->radius * g->radius;
    return b > 0 && c > 0 && b * b > c ? c / (b + sqrt(b * b - c)) : FAR;
}

static inline struct RTCRay make_ray(vec o, vec d, float far)
{
    return (struct RTCRay){.org_x = o.x,
                           .org_y = o.y,
                           .org_z = o.z,
                           .dir_x = d.x,
                           .dir_y = d.y,
                           .dir_z = d.z,
                           .tfar = far,
                           .mask = ~0u};
}

static inline bool intersect(vec o, vec d, hit *h)
{
    struct RTCRayHit q;
    q.ray = make_ray(o, d, has_ground ? ground_distance(o, d) : FAR);
    q.hit.geomID = RTC_INVALID_GEOMETRY_ID;
    rtcIntersect1(scene, &q, NULL);
    if (q.ray.tfar == FAR)
        return false;
    h->distance = q.ray.tfar;
    h->point = add(o, scale(d, q.ray.tfar));
    if (task.triangle_count) {
        h->normal = unit((vec){q.hit.Ng_x, q.hit.Ng_y, q.hit.Ng_z});
        const mesh *owner = task.meshes;
        while (q.hit.primID >= owner->first + owner->count)
            owner++;
        h->material = &owner->material;
    } else if (q.hit.geomID == RTC_INVALID_GEOMETRY_ID) {
        h->normal = scale(sub(h->point, task.spheres->center), 1 / task.spheres->radius);
        h->material = task.materials;
    } else {
        h->normal = unit((vec){q.hit.Ng_x, q.hit.Ng_y, q.hit.Ng_z});
        h->material = &task.materials[q.hit.primID + has_ground];
    }
    return true;
}

static inline float power_heuristic(float chosen_pdf, float other_pdf)
{
    float ratio = other_pdf / chosen_pdf;
    return 1 / (1 + ratio * ratio);
}

/* Twice a triangle's area, along its normal. */
static vec area_vector(triangle t)
{
    return cross(sub(task.vertices[t.b], task.vertices[t.a]),
                 sub(task.vertices[t.c], task.vertices[t.a]));
}

/* The lamp's weighted light off a white diffuse surface. Its triangles must be equally large. */
static vec sample_lamp(vec o, vec n, uint64_t *state, uint64_t *rays)
{
    triangle t = task.triangles[task.lamp.first + (size_t)(uniform(state) * task.lamp.count)];
    float u = sqrtf(uniform(state)), v = u * uniform(state);
    vec point = add(scale(task.vertices[t.a], 1 - u),
                    add(scale(task.vertices[t.b], u - v), scale(task.vertices[t.c], v)));
    vec d = sub(point, o);
    float distance = sqrtf(dot(d, d));
    d = scale(d, 1 / distance);
    float diffuse_pdf = dot(d, n) * (float)M_1_PI, facing = fabsf(dot(d, unit(area_vector(t))));
    if (diffuse_pdf <= 0 || facing < 1e-6f)
        return (vec){0, 0, 0};
    struct RTCRay shadow = make_ray(o, d, 0.9999f * distance);
    ++*rays;
    rtcOccluded1(scene, &shadow, NULL);
    if (shadow.tfar < 0)
        return (vec){0, 0, 0};
    float lamp_pdf = distance * distance / (facing * lamp_area);
    return scale(task.lamp.material.color,
                 diffuse_pdf / lamp_pdf * power_heuristic(lamp_pdf, diffuse_pdf));
}

/* For scenes with a lamp, in which every other surface is diffuse. */
static vec trace_indoors(vec o, vec d, uint64_t *state, uint64_t *rays)
{
    vec sum = {0, 0, 0}, weight = {1, 1, 1};
    float diffuse_pdf = 0;
    for (int depth = 0; depth < MAX_DEPTH; depth++) {
        hit h;
        ++*rays;
        if (!intersect(o, d, &h))
            break;
        float cosine = -dot(d, h.normal);
        weight = mul(weight, h.material->color);
        if (h.material->kind == EMISSIVE) {
            float lamp_pdf = h.distance * h.distance / (fabsf(cosine) * lamp_area);
            return add(sum, scale(weight, depth ? power_heuristic(diffuse_pdf, lamp_pdf) : 1));
        }
        vec n = scale(h.normal, cosine > 0 ? 1 : -1);
        o = add(h.point, scale(n, 1e-4f));
        sum = add(sum, mul(weight, sample_lamp(o, n, state, rays)));
        if (depth + 1 >= ROULETTE_DEPTH) {
            float survival = fminf(1, fmaxf(weight.x, fmaxf(weight.y, weight.z)));
            if (uniform(state) >= survival)
                break;
            weight = scale(weight, 1 / survival);
        }
        d = unit(add(scale(n, 1.00001f), on_sphere(state)));
        diffuse_pdf = dot(d, n) * (float)M_1_PI;
    }
    return sum;
}

static inline vec trace_outdoors(vec o, vec d, uint64_t *state, uint64_t *rays)
{
    vec weight = {1, 1, 1};
    for (int depth = 0; depth < MAX_DEPTH; depth++) {
        hit h;
        ++*rays;
        if (!intersect(o, d, &h))
            return mul(weight, sky(d.y));
        const material *m = h.material;
        float cosine = -dot(d, h.normal);
        bool outside = cosine > 0;
        vec n = outside ? h.normal : scale(h.normal, -1);
        cosine = fabsf(cosine);
        float offset = 1e-4f + 5e-7f * (fabsf(h.point.x) + fabsf(h.point.z));
        if (m->kind == LAMBERTIAN) {
            d = add(scale(n, 1.00001f), on_sphere(state)); /* never the zero vector */
        } else if (m->kind == METAL) {
            d = add(add(d, scale(n, 2 * cosine)), scale(on_sphere(state), m->parameter));
            if (dot(d, n) <= 0)
                break;
        } else {
            float ratio = outside ? 1 / m->parameter : m->parameter;
            float inner = 1 - ratio * ratio * (1 - cosine * cosine);
            float r = (1 - ratio) / (1 + ratio), k = 1 - cosine;
            if (inner < 0 || uniform(state) < r * r + (1 - r * r) * k * k * k * k * k) {
                d = add(d, scale(n, 2 * cosine));
            } else {
                d = add(scale(d, ratio), scale(n, ratio * cosine - sqrtf(inner)));
                offset = -offset;
            }
        }
        weight = mul(weight, m->color);
        o = add(h.point, scale(n, offset));
        d = unit(d);
    }
    return (vec){0, 0, 0};
}

static void *render_rows(void *unused)
{
    const camera c = task.camera;
    const vec ahead = unit(sub(c.at, c.from)), right = unit(cross(ahead, (vec){0, 1, 0})),
              up = cross(right, ahead);
    const float pitch = 2 * c.focus * tan(c.fov_degrees * M_PI / 360) / task.height;
    uint64_t rays = 0;
    for (int y; (y = next_row++) < task.height;) {
        uint64_t state = ((uint64_t)task.seed << 32 | y) * 0x9e3779b97f4a7c15u;
        state = (state ^ state >> 31) * 0xbf58476d1ce4e5b9u;
        for (int x = 0; x < task.width; x++) {
            vec sum = {0, 0, 0};
            for (int s = 0; s < task.samples; s++) {
                float u = (x + uniform(&state) - 0.5f * task.width) * pitch;
                float v = (y + uniform(&state) - 0.5f * task.height) * pitch;
                vec lens =
                    c.lens_radius > 0 ? scale(in_disk(&state), c.lens_radius) : (vec){0, 0, 0};
                vec o = add(c.from, add(scale(right, lens.x), scale(up, lens.y)));
                vec d = add(scale(ahead, c.focus),
                            add(scale(right, u - lens.x), scale(up, v - lens.y)));
                sum = add(sum, task.lamp.count ? trace_indoors(o, unit(d), &state, &rays)
                                               : trace_outdoors(o, unit(d), &state, &rays));
            }
            pixels[(size_t)y * task.width + x] = scale(sum, 1.0f / task.samples);
        }
    }
    ray_count += rays;
    return unused;
}

static void bound_sphere(const struct RTCBoundsFunctionArguments *a)
{
    sphere s = task.spheres[a->primID + has_ground];
    vec r = {s.radius, s.radius, s.radius}, low = sub(s.center, r), high = add(s.center, r);
    *a->bounds_o = (struct RTCBounds){low.x, low.y, low.z, 0, high.x, high.y, high.z, 0};
}

static void intersect_sphere(const struct RTCIntersectFunctionNArguments *a)
{
    struct RTCRayHit *q = (struct RTCRayHit *)a->rayhit;
    sphere s = task.spheres[a->primID + has_ground];
    vec d = {q->ray.dir_x, q->ray.dir_y, q->ray.dir_z};
    vec to_center = sub(s.center, (vec){q->ray.org_x, q->ray.org_y, q->ray.org_z});
    float middle = dot(to_center, d);
    vec aside = sub(to_center, scale(d, middle));
    float half = s.radius * s.radius - dot(aside, aside);
    if (half < 0)
        return;
    half = sqrtf(half);
    if (middle > half)
        half = -half;
    if (middle + half <= 0 || middle + half >= q->ray.tfar)
        return;
    vec n = sub(scale(d, half), aside);
    q->ray.tfar = middle + half;
    q->hit.Ng_x = n.x;
    q->hit.Ng_y = n.y;
    q->hit.Ng_z = n.z;
    q->hit.primID = a->primID;
    q->hit.geomID = a->geomID;
}

static void build(RTCDevice device)
{
    RTCGeometry g;
    has_ground = task.sphere_count && task.spheres->radius >= GROUND_RADIUS;
    if (task.triangle_count) {
        g = rtcNewGeometry(device, RTC_GEOMETRY_TYPE_TRIANGLE);
        rtcSetSharedGeometryBuffer(g, RTC_BUFFER_TYPE_VERTEX, 0, RTC_FORMAT_FLOAT3, task.vertices,
                                   0, sizeof(vec), task.vertex_count);
        rtcSetSharedGeometryBuffer(g, RTC_BUFFER_TYPE_INDEX, 0, RTC_FORMAT_UINT3, task.triangles, 0,
                                   sizeof(triangle), task.triangle_count);
    } else if (SPHERE_POINTS) {
        g = rtcNewGeometry(device, RTC_GEOMETRY_TYPE_SPHERE_POINT);
        rtcSetSharedGeometryBuffer(g, RTC_BUFFER_TYPE_VERTEX, 0, RTC_FORMAT_FLOAT4,
                                   task.spheres + has_ground, 0, sizeof(sphere),
                                   task.sphere_count - has_ground);
    } else {
        g = rtcNewGeometry(device, RTC_GEOMETRY_TYPE_USER);
        rtcSetGeometryUserPrimitiveCount(g, task.sphere_count - has_ground);
        rtcSetGeometryBoundsFunction(g, bound_sphere, NULL);
        rtcSetGeometryIntersectFunction(g, intersect_sphere);
    }
    rtcCommitGeometry(g);
    scene = rtcNewScene(device);
    rtcAttachGeometry(scene, g);
    rtcCommitScene(scene);
    if (rtcGetDeviceError(device))
        fail("embree", "cannot build the scene");
}

int main(int argc, char **argv)
{
    read_job(&task, argc, argv);
    if (task.lamp.count) {
        vec doubled = area_vector(task.triangles[task.lamp.first]);
        lamp_area = 0.5f * sqrtf(dot(doubled, doubled)) * task.lamp.count;
    }
    char config[32];
    snprintf(config, sizeof config, "threads=%d", task.threads);
    RTCDevice device = rtcNewDevice(config);
    if (!device)
        fail("embree", "cannot create a device");
    pixels = resize(NULL, (size_t)task.width * task.height, sizeof *pixels);
    pthread_t *threads = resize(NULL, task.threads, sizeof *threads);

    stamp start = now();
    build(device);
    stamp built = now();
    for (int i = 1; i < task.threads; i++)
        if (pthread_create(&threads[i], NULL, render_rows, NULL))
            fail("pthread_create", "failed");
    render_rows(NULL);
    for (int i = 1; i < task.threads; i++)
        pthread_join(threads[i], NULL);
    stamp done = now();

    finish(&task, pixels, ray_count, start, built, done);
    free(threads);
}
