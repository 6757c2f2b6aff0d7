/* What the C drivers share: arguments, the scene file, clocks, the image file and the result line.
 * ../README.md describes the command line and both formats. */
#ifndef BENCH_JOB_H
#define BENCH_JOB_H

#include <math.h>
#include <stdbool.h>
#include <stddef.h>

enum { MAX_DEPTH = 50, MAX_MESHES = 16 };
#define GLASS_IOR 1.5f

typedef struct {
    float x, y, z;
} vec;

typedef struct {
    vec center;
    float radius;
} sphere;

typedef struct {
    vec color;
    float fuzz;
    enum { DIFFUSE, FUZZY, GLASS, EMISSIVE } kind;
} material;

typedef struct {
    unsigned a, b, c;
} triangle;

typedef struct {
    size_t first, count; /* triangles */
    material material;
} mesh;

typedef struct {
    vec from, at, up;
    float fov_degrees, lens_radius, focus;
} camera;

/* A scene has spheres or flat-shaded meshes, not both. It is lit by the book's sky, or by one
 * emissive mesh whose triangles are equally large. */
typedef struct {
    int width, height, samples, threads, seed;
    const char *variant;
    char **outputs; /* one for each seed, and then NULL */
    camera camera;
    size_t sphere_count, vertex_count, triangle_count, mesh_count;
    sphere *spheres;
    material *materials; /* one for each sphere */
    vec *vertices;
    triangle *triangles;
    mesh meshes[MAX_MESHES]; /* neighbours with one material are joined */
    mesh lamp;               /* no triangles under the sky */
    float lamp_area;
} job;

_Noreturn void fail(const char *what, const char *detail);
/* Both exit when memory runs out. `grow` makes room for item number `count`. */
void *resize(void *items, size_t count, size_t size);
void *grow(void *items, size_t count, size_t size);

void read_job(job *j, int argc, char **argv);
/* Times `build` and a `render` for each output, writes the pictures and prints the result line.
 * `render` fills the pixels, bottom row first, and returns how many rays it traced, or 0. */
void measure_job(const job *j, void (*build)(void), double (*render)(int seed, vec *pixels));

static inline vec add(vec a, vec b)
{
    return (vec){a.x + b.x, a.y + b.y, a.z + b.z};
}

static inline vec sub(vec a, vec b)
{
    return (vec){a.x - b.x, a.y - b.y, a.z - b.z};
}

static inline vec mul(vec a, vec b)
{
    return (vec){a.x * b.x, a.y * b.y, a.z * b.z};
}

static inline vec scale(vec a, float s)
{
    return (vec){a.x * s, a.y * s, a.z * s};
}

static inline float dot(vec a, vec b)
{
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline vec unit(vec a)
{
    return scale(a, 1 / sqrtf(dot(a, a)));
}

static inline vec cross(vec a, vec b)
{
    return (vec){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

/* Twice a triangle's area, along its normal. */
static inline vec area_vector(const job *j, triangle t)
{
    return cross(sub(j->vertices[t.b], j->vertices[t.a]), sub(j->vertices[t.c], j->vertices[t.a]));
}

/* Radiance of the sky along a unit direction whose upward component is y. */
static inline vec sky(float y)
{
    float t = 0.5f * (y + 1);
    return (vec){1 - 0.5f * t, 1 - 0.3f * t, 1};
}

#endif
