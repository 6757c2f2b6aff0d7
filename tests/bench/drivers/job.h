/* What the C drivers share: arguments, the scene file, clocks, the image file and the result line.
 * ../README.md describes the command line and both formats. */
#ifndef BENCH_JOB_H
#define BENCH_JOB_H

#include <math.h>
#include <stdbool.h>
#include <stddef.h>

enum { MAX_DEPTH = 50, MAX_MESHES = 16 };

typedef struct {
    float x, y, z;
} vec;

typedef struct {
    vec center;
    float radius;
} sphere;

typedef struct {
    vec color;
    float parameter; /* a metal's fuzz, or a dielectric's index */
    enum { LAMBERTIAN, METAL, DIELECTRIC, EMISSIVE } kind;
} material;

typedef struct {
    unsigned a, b, c;
} triangle;

typedef struct {
    size_t first, count; /* triangles */
    material material;
} mesh;

typedef struct {
    vec from, at;
    float fov_degrees, lens_radius, focus;
} camera;

/* A scene has spheres or meshes, not both, and is lit by the sky or by one emissive mesh. */
typedef struct {
    int width, height, samples, threads, seed;
    const char *output;
    camera camera;
    size_t sphere_count, vertex_count, triangle_count, mesh_count;
    sphere *spheres;
    material *materials; /* one for each sphere */
    vec *vertices;
    triangle *triangles;
    mesh meshes[MAX_MESHES];
    mesh lamp; /* no triangles under the sky */
} job;

typedef struct {
    double wall, cpu;
} stamp;

_Noreturn void fail(const char *what, const char *detail);
/* Both exit when memory runs out. `grow` makes room for item number `count`. */
void *resize(void *items, size_t count, size_t size);
void *grow(void *items, size_t count, size_t size);

void read_job(job *j, int argc, char **argv);
stamp now(void);
/* Writes the pixels, whose bottom row comes first, and prints the result line. */
void finish(const job *j, const vec *pixels, double rays, stamp start, stamp built, stamp done);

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

/* Radiance of the sky along a unit direction whose upward component is y. */
static inline vec sky(float y)
{
    float t = 0.5f * (y + 1);
    return (vec){1 - 0.5f * t, 1 - 0.3f * t, 1};
}

#endif
