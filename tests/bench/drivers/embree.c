/* A plain path tracer on Embree 4, with the book's three materials and independent random numbers.
 * Under the sky it has no shadow rays and no Russian roulette, which would both lose time. Under a
 * lamp it has both, with multiple importance sampling, as luaray does.
 *
 * The variant `plain` traces one ray at a time. `camera` traces camera rays and their shadow rays
 * in packets of 16, and `packets` all rays; these two also ask for Embree's best tree.
 */
#include "embree_scene.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define FAR 1e30f
#define ROULETTE_DEPTH 4

typedef struct {
    vec point, normal;
    float distance;
    const material *material;
} hit;

typedef struct {
    vec origin, direction, weight;
    float diffuse_pdf;
    int depth;
    vec *pixel;
} path;

/* Light that reaches the path's pixel unless the ray from its origin is blocked. */
typedef struct {
    vec direction, light;
    float distance; /* 0 for no ray */
} shadow_ray;

static job task;
static RTCDevice device;
static RTCScene scene;
static enum { SINGLE_RAYS, CAMERA_PACKETS, ALL_PACKETS } tracing;
static bool has_ground;
static struct {
    int seed;
    vec *pixels;
    atomic_int next_row;
    atomic_ullong rays;
} frame;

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

static inline void set_lane(struct RTCRay16 *rays, int i, vec o, vec d, float far)
{
    rays->org_x[i] = o.x;
    rays->org_y[i] = o.y;
    rays->org_z[i] = o.z;
    rays->dir_x[i] = d.x;
    rays->dir_y[i] = d.y;
    rays->dir_z[i] = d.z;
    rays->tnear[i] = rays->time[i] = 0;
    rays->tfar[i] = far;
    rays->mask[i] = ~0u;
}

static inline float reach(const path *p)
{
    return has_ground ? ground_distance(p->origin, p->direction) : FAR;
}

static inline hit make_hit(const path *p, float distance, vec normal, unsigned geometry,
                           unsigned primitive)
{
    hit h = {.point = add(p->origin, scale(p->direction, distance)), .distance = distance};
    if (task.triangle_count) {
        const mesh *owner = task.meshes;
        while (primitive >= owner->first + owner->count)
            owner++;
        h.normal = unit(normal);
        h.material = &owner->material;
    } else if (geometry == RTC_INVALID_GEOMETRY_ID) {
        h.normal = scale(sub(h.point, task.spheres->center), 1 / task.spheres->radius);
        h.material = task.materials;
    } else {
        h.normal = unit(normal);
        h.material = &task.materials[primitive + has_ground];
    }
    return h;
}

static inline float power_heuristic(float chosen_pdf, float other_pdf)
{
    float ratio = other_pdf / chosen_pdf;
    return 1 / (1 + ratio * ratio);
}

/* The lamp's weighted light off a diffuse surface. */
static inline shadow_ray sample_lamp(const path *p, vec n, uint64_t *state)
{
    triangle t = task.triangles[task.lamp.first + (size_t)(uniform(state) * task.lamp.count)];
    float u = sqrtf(uniform(state)), v = u * uniform(state);
    vec point = add(scale(task.vertices[t.a], 1 - u),
                    add(scale(task.vertices[t.b], u - v), scale(task.vertices[t.c], v)));
    vec d = sub(point, p->origin);
    float distance = sqrtf(dot(d, d));
    d = scale(d, 1 / distance);
    float diffuse_pdf = dot(d, n) * (float)M_1_PI,
          facing = fabsf(dot(d, unit(area_vector(&task, t))));
    if (diffuse_pdf <= 0 || facing < 1e-6f)
        return (shadow_ray){.distance = 0};
    float lamp_pdf = distance * distance / (facing * task.lamp_area);
    float share = diffuse_pdf / lamp_pdf * power_heuristic(lamp_pdf, diffuse_pdf);
    return (shadow_ray){d, scale(mul(p->weight, task.lamp.material.color), share),
                        0.9999f * distance};
}

/* For scenes with a lamp, in which every other surface is diffuse. */
static inline bool scatter_indoors(path *p, const hit *h, shadow_ray *shadow, uint64_t *state)
{
    float cosine = -dot(p->direction, h->normal);
    p->weight = mul(p->weight, h->material->color);
    if (h->material->kind == EMISSIVE) {
        float lamp_pdf = h->distance * h->distance / (fabsf(cosine) * task.lamp_area);
        float share = p->depth ? power_heuristic(p->diffuse_pdf, lamp_pdf) : 1;
        *p->pixel = add(*p->pixel, scale(p->weight, share));
        return false;
    }
    vec n = scale(h->normal, cosine > 0 ? 1 : -1);
    p->origin = add(h->point, scale(n, 1e-4f));
    *shadow = sample_lamp(p, n, state);
    if (p->depth + 1 >= ROULETTE_DEPTH) {
        float survival = fminf(1, fmaxf(p->weight.x, fmaxf(p->weight.y, p->weight.z)));
        if (uniform(state) >= survival)
            return false;
        p->weight = scale(p->weight, 1 / survival);
    }
    p->direction = unit(add(scale(n, 1.00001f), on_sphere(state)));
    p->diffuse_pdf = dot(p->direction, n) * (float)M_1_PI;
    return true;
}

static inline bool scatter_outdoors(path *p, const hit *h, uint64_t *state)
{
    vec d = p->direction;
    const material *m = h->material;
    float cosine = -dot(d, h->normal);
    bool outside = cosine > 0;
    vec n = outside ? h->normal : scale(h->normal, -1);
    cosine = fabsf(cosine);
    float offset = 1e-4f + 5e-7f * (fabsf(h->point.x) + fabsf(h->point.z));
    if (m->kind == DIFFUSE) {
        d = add(scale(n, 1.00001f), on_sphere(state)); /* never the zero vector */
    } else if (m->kind == FUZZY) {
        d = add(add(d, scale(n, 2 * cosine)), scale(on_sphere(state), m->fuzz));
        if (dot(d, n) <= 0)
            return false;
    } else {
        float ratio = outside ? 1 / GLASS_IOR : GLASS_IOR;
        float inner = 1 - ratio * ratio * (1 - cosine * cosine);
        float r = (1 - ratio) / (1 + ratio), k = 1 - cosine;
        if (inner < 0 || uniform(state) < r * r + (1 - r * r) * k * k * k * k * k) {
            d = add(d, scale(n, 2 * cosine));
        } else {
            d = add(scale(d, ratio), scale(n, ratio * cosine - sqrtf(inner)));
            offset = -offset;
        }
    }
    p->weight = mul(p->weight, m->color);
    p->origin = add(h->point, scale(n, offset));
    p->direction = unit(d);
    return true;
}

/* Returns whether the path goes on. */
static inline bool scatter(path *p, const hit *h, shadow_ray *shadow, uint64_t *state)
{
    bool alive =
        task.lamp.count ? scatter_indoors(p, h, shadow, state) : scatter_outdoors(p, h, state);
    return alive && ++p->depth < MAX_DEPTH;
}

static inline void escape(const path *p)
{
    if (!task.lamp.count)
        *p->pixel = add(*p->pixel, mul(p->weight, sky(p->direction.y)));
}

/* Follows a path to its end, one ray at a time. */
static inline void trace_path(path p, uint64_t *state, uint64_t *rays)
{
    for (bool alive = true; alive;) {
        struct RTCRayHit q;
        q.ray = make_ray(p.origin, p.direction, reach(&p));
        q.hit.geomID = RTC_INVALID_GEOMETRY_ID;
        ++*rays;
        rtcIntersect1(scene, &q, NULL);
        if (q.ray.tfar == FAR) {
            escape(&p);
            return;
        }
        vec normal = {q.hit.Ng_x, q.hit.Ng_y, q.hit.Ng_z};
        hit h = make_hit(&p, q.ray.tfar, normal, q.hit.geomID, q.hit.primID);
        shadow_ray shadow = {.distance = 0};
        alive = scatter(&p, &h, &shadow, state);
        if (shadow.distance > 0) {
            struct RTCRay ray = make_ray(p.origin, shadow.direction, shadow.distance);
            ++*rays;
            rtcOccluded1(scene, &ray, NULL);
            if (ray.tfar >= 0)
                *p.pixel = add(*p.pixel, shadow.light);
        }
    }
}

static void trace_shadows(const path *paths, const shadow_ray *shadows, enum RTCRayQueryFlags flags,
                          uint64_t *rays)
{
    _Alignas(64) int valid[PACKET];
    struct RTCRay16 packet;
    for (int i = 0; i < PACKET; i++) {
        valid[i] = shadows[i].distance > 0 ? -1 : 0;
        set_lane(&packet, i, paths[i].origin, shadows[i].direction, shadows[i].distance);
    }
    struct RTCOccludedArguments arguments;
    rtcInitOccludedArguments(&arguments);
    arguments.flags = flags;
    rtcOccluded16(valid, scene, &packet, &arguments);
    for (int i = 0; i < PACKET; i++) {
        *rays += valid[i] != 0;
        if (valid[i] && packet.tfar[i] >= 0)
            *paths[i].pixel = add(*paths[i].pixel, shadows[i].light);
    }
}

/* Takes 16 paths one bounce further. Moves those that go on to the front, and counts them. */
static int trace_packet(path *paths, enum RTCRayQueryFlags flags, uint64_t *state, uint64_t *rays)
{
    _Alignas(64) int valid[PACKET];
    struct RTCRayHit16 q;
    for (int i = 0; i < PACKET; i++) {
        valid[i] = -1;
        set_lane(&q.ray, i, paths[i].origin, paths[i].direction, reach(&paths[i]));
        q.hit.geomID[i] = RTC_INVALID_GEOMETRY_ID;
    }
    struct RTCIntersectArguments arguments;
    rtcInitIntersectArguments(&arguments);
    arguments.flags = flags;
    *rays += PACKET;
    rtcIntersect16(valid, scene, &q, &arguments);

    shadow_ray shadows[PACKET] = {{.distance = 0}};
    bool alive[PACKET] = {false};
    for (int i = 0; i < PACKET; i++) {
        if (q.ray.tfar[i] == FAR) {
            escape(&paths[i]);
            continue;
        }
        vec normal = {q.hit.Ng_x[i], q.hit.Ng_y[i], q.hit.Ng_z[i]};
        hit h = make_hit(&paths[i], q.ray.tfar[i], normal, q.hit.geomID[i], q.hit.primID[i]);
        alive[i] = scatter(&paths[i], &h, &shadows[i], state);
    }
    if (task.lamp.count)
        trace_shadows(paths, shadows, flags, rays);
    int count = 0;
    for (int i = 0; i < PACKET; i++)
        if (alive[i])
            paths[count++] = paths[i];
    return count;
}

/* Paths that wait for a packet to fill. */
typedef struct {
    path fresh[PACKET], bounced[2 * PACKET];
    int fresh_count, bounced_count;
} queue;

static void enqueue(queue *q, path p, uint64_t *state, uint64_t *rays)
{
    q->fresh[q->fresh_count++] = p;
    if (q->fresh_count < PACKET)
        return;
    q->fresh_count = 0;
    int count = trace_packet(q->fresh, RTC_RAY_QUERY_FLAG_COHERENT, state, rays);
    for (int i = 0; i < count; i++)
        if (tracing == CAMERA_PACKETS)
            trace_path(q->fresh[i], state, rays);
        else
            q->bounced[q->bounced_count++] = q->fresh[i];
    while (q->bounced_count >= PACKET) {
        int first = q->bounced_count - PACKET;
        q->bounced_count =
            first + trace_packet(q->bounced + first, RTC_RAY_QUERY_FLAG_INCOHERENT, state, rays);
    }
}

static void drain(queue *q, uint64_t *state, uint64_t *rays)
{
    while (q->fresh_count)
        trace_path(q->fresh[--q->fresh_count], state, rays);
    while (q->bounced_count)
        trace_path(q->bounced[--q->bounced_count], state, rays);
}

static void *render_rows(void *unused)
{
    const camera c = task.camera;
    const vec ahead = unit(sub(c.at, c.from)), right = unit(cross(ahead, c.up)),
              up = cross(right, ahead);
    const float pitch = 2 * c.focus * tan(c.fov_degrees * M_PI / 360) / task.height;
    const float share = 1.0f / task.samples;
    queue waiting = {.fresh_count = 0};
    uint64_t rays = 0;
    for (int y; (y = frame.next_row++) < task.height;) {
        uint64_t state = ((uint64_t)frame.seed << 32 | y) * 0x9e3779b97f4a7c15u;
        state = (state ^ state >> 31) * 0xbf58476d1ce4e5b9u;
        vec *row = frame.pixels + (size_t)y * task.width;
        memset(row, 0, task.width * sizeof *row);
        for (int x = 0; x < task.width; x++)
            for (int s = 0; s < task.samples; s++) {
                float u = (x + uniform(&state) - 0.5f * task.width) * pitch;
                float v = (y + uniform(&state) - 0.5f * task.height) * pitch;
                vec lens =
                    c.lens_radius > 0 ? scale(in_disk(&state), c.lens_radius) : (vec){0, 0, 0};
                vec o = add(c.from, add(scale(right, lens.x), scale(up, lens.y)));
                vec d = add(scale(ahead, c.focus),
                            add(scale(right, u - lens.x), scale(up, v - lens.y)));
                path p = {.origin = o, .direction = unit(d), .weight = {1, 1, 1}, .pixel = row + x};
                if (tracing == SINGLE_RAYS)
                    trace_path(p, &state, &rays);
                else
                    enqueue(&waiting, p, &state, &rays);
            }
        drain(&waiting, &state, &rays);
        for (int x = 0; x < task.width; x++)
            row[x] = scale(row[x], share);
    }
    frame.rays += rays;
    return unused;
}

static void build(void)
{
    scene = build_scene(device, &task,
                        tracing == SINGLE_RAYS ? RTC_BUILD_QUALITY_MEDIUM : RTC_BUILD_QUALITY_HIGH);
}

static double render(int seed, vec *pixels)
{
    frame.seed = seed;
    frame.pixels = pixels;
    frame.next_row = 0;
    frame.rays = 0;
    pthread_t *threads = resize(NULL, task.threads, sizeof *threads);
    for (int i = 1; i < task.threads; i++)
        if (pthread_create(&threads[i], NULL, render_rows, NULL))
            fail("pthread_create", "failed");
    render_rows(NULL);
    for (int i = 1; i < task.threads; i++)
        pthread_join(threads[i], NULL);
    free(threads);
    return frame.rays;
}

int main(int argc, char **argv)
{
    read_job(&task, argc, argv);
    has_ground = job_has_ground(&task);
    if (strcmp(task.variant, "camera") == 0)
        tracing = CAMERA_PACKETS;
    else if (strcmp(task.variant, "packets") == 0)
        tracing = ALL_PACKETS;
    char config[32];
    snprintf(config, sizeof config, "threads=%d", task.threads);
    device = rtcNewDevice(config);
    if (!device)
        fail("embree", "cannot create a device");
    measure_job(&task, build, render);
}
