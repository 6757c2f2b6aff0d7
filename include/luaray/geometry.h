/* Bulk geometry. It never changes, and keeps its tree between renders. Part of luaray.h. */
#ifndef LUARAY_GEOMETRY_H
#define LUARAY_GEOMETRY_H

#include "base.h"

typedef struct {
    size_t count;
    const float *centers, *radii;
    size_t center_stride, radius_stride; /* in floats: 3 and 1; 0 shares one radius */
    const float *centers2;               /* optional, 3 each: where they are as the shutter shuts */
    const float *colors;                 /* optional, 3 each: replace the material's colour */
} lr_spheres_def;

lr_spheres_def lr_spheres_defaults(void);
lr_spheres *lr_spheres_create(const lr_spheres_def *def, lr_error *error);
const lr_spheres_def *lr_spheres_definition(const lr_spheres *spheres);

#define LR_NO_INDEX UINT32_MAX

/* Normals and uvs are per vertex, unless they have indices of their own (three a triangle, where
 * LR_NO_INDEX means none). A zero normal gives way to the face's. All but the first two arrays are
 * optional. */
typedef struct {
    size_t vertex_count, triangle_count, normal_count, uv_count, material_count;
    const float *vertices;   /* 3 each */
    const uint32_t *indices; /* 3 a triangle, counter-clockwise seen from the front */
    const float *normals;    /* 3 each */
    const float *uvs;        /* 2 each */
    const float *colors;     /* 3 a vertex: replace the value of the material's colour */
    const uint32_t *normal_indices, *uv_indices;
    lr_material *const *materials;      /* a NULL entry is the default material */
    const uint32_t *triangle_materials; /* index into materials; without it, all use the first */
    lr_choice smooth; /* auto: use normals if given; on: compute missing ones; off: flat */
    /* Per vertex. A tangent is x, y, z along u, and the sign of normal x tangent along v. */
    const float *uvs2, *tangents; /* 2 and 4 each */
    const float *alphas;          /* 1 each: multiply the material's opacity */
    lr_vec3 origin; /* added to every vertex, so that a mesh far from zero keeps its detail */
} lr_mesh_def;

lr_mesh_def lr_mesh_defaults(void);
lr_mesh *lr_mesh_create(const lr_mesh_def *def, lr_error *error);
/* A mesh with the same faces and other vertices, whose tree is refitted instead of built. Normals
 * and tangents are as many as the mesh's own, or NULL to keep those. */
lr_mesh *lr_mesh_deform(const lr_mesh *mesh, const float *vertices, const float *normals,
                        const float *tangents, lr_error *error);
/* The same geometry with as many other materials. */
lr_mesh *lr_mesh_with_materials(const lr_mesh *mesh, lr_material *const *materials,
                                lr_error *error);
const lr_mesh_def *lr_mesh_definition(const lr_mesh *mesh);
/* The area of the triangles under `transform`, which may be NULL. */
double lr_mesh_area(const lr_mesh *mesh, const lr_transform *transform);
/* Splits a polygon, concave or not, given as `count` >= 3 indices into `vertices`. Writes
 * 3 * (count - 2) indices *into `corners`* to `triangles`. */
bool lr_triangulate(const float *vertices, const uint32_t *corners, size_t count,
                    uint32_t *triangles, lr_error *error);

#endif
