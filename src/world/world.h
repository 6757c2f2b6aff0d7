/* A shot turned into the flat arrays and trees that the kernel reads. It never changes once built.
 *
 * Everything visible is an instance of a geometry. Most spheres, meshes, quads and boxes are
 * merged into a few geometries in world space, so that they cost no ray transform. */
#ifndef LR_WORLD_WORLD_H
#define LR_WORLD_WORLD_H

#include "accel/bvh.h"
#include "world/light_records.h"
#include "world/shot.h"

/* Leaves lie in the tree's order, each as `fields` arrays with one value a primitive. */
enum { LR_LEAF_ID, LR_LEAF_SHAPE };
enum { LR_SPHERE_FIELDS = 5 };    /* id, centre, radius; then 3 for each segment of motion */
enum { LR_TRIANGLE_FIELDS = 10 }; /* id, three corners; then 9 for each segment */
enum { LR_BOX_ROW = 6 };
/* Set in every id in a leaf. Vector loads read past a field into the ids, and a small integer read
 * as a float is a denormal, which is slow. */
#define LR_LEAF_ID_MARK 0x40000000U

typedef struct {
    lr_handle handle;
    uint32_t root;
    size_t fields;
    float *nodes, *leaves;
    bool is_turned; /* its boxes, though not its leaves, lie in `axes` */
    lr_axes axes;
    /* For refitting. A primitive that was cut into pieces has several places in the leaves. */
    size_t width, node_count, places, primitives;
    double looseness; /* when it was built */
} lr_tree;

/* From this primitive on, a shared geometry holds this item. */
typedef struct {
    uint32_t first, item;
} lr_owner;

typedef struct lr_geometry {
    lr_geometry_kind kind;
    size_t count;
    lr_bounds bounds;
    bool is_tested_first; /* it is too large for a tree, so every ray tests it */
    bool is_opaque;       /* no instance of it lets a shadow ray through */
    /* For a shared group, whose tree is over instances: 1 more than any group inside it. Else 0. */
    uint32_t level;
    lr_tree *tree;
    uint32_t only_instance;           /* LR_NO_INDEX if it has several */
    uint32_t material, material_mask; /* as in its instances; LR_NO_INDEX if those differ */
    const uint32_t *materials;        /* optional: added to the instance's */
    const float *colors;              /* optional: by sphere or vertex; a negative red means none */
    const lr_owner *owners;
    size_t owner_count;
    const float *spheres; /* rows of x, y, z, radius */
    const float *moves;   /* for each sphere or vertex, three floats for each segment of motion */
    uint32_t segments;
    /* Any other kind with a tree: `row_size` floats a primitive, and the hull that holds one.
     * With no hull, a row starts with the corners of its box. */
    const float *rows;
    uint32_t row_size;
    lr_hull (*hull)(const float *row);
    const void *data; /* whatever else the kind needs */
    /* A unit shape. */
    float parameters[LR_SHAPE_PARAMETERS];
    /* Triangles; see lr_mesh_def. */
    size_t vertex_count;
    const float *vertices, *normals, *uvs, *uvs2, *tangents, *alphas;
    const uint32_t *indices, *normal_indices, *uv_indices;
    /* A giant is measured from its point nearest the camera, where `up` is the outward direction:
     * from its far centre, floats would be too coarse. */
    float anchor[3], up[3], radius;
    uint32_t element; /* its number in its set */
} lr_geometry;

/* For a geometry that has a `material`. */
static inline const lr_flat_material *lr_material_of(const lr_material_table *table,
                                                     const lr_geometry *geometry, size_t primitive)
{
    uint32_t own =
        geometry->materials ? geometry->materials[primitive] & geometry->material_mask : 0;
    return &table->materials.items[geometry->material + own];
}

typedef struct {
    float rows[3][4];
} lr_matrix;

typedef struct {
    lr_track track;
    uint32_t material, material_mask;
    uint32_t geometry;
    uint32_t first_light; /* LR_NO_INDEX if light sampling leaves it out */
    uint32_t ranks;       /* where its primitives' light numbers start; LR_NO_INDEX: in order */
    uint32_t item;
    uint32_t level; /* of the shared group that it is in, or 0 */
} lr_instance;

typedef struct {
    lr_matrix to_world;
    float half_height, focus, lens_radius, unused;
} lr_flat_view;

typedef struct lr_world {
    lr_handle handle;
    struct lr_world *source; /* if set, all but the views is borrowed from it */
    int width;
    const lr_shot *shot;
    const lr_material_table *material_table;
    bool moves;
    bool has_groups; /* shared ones */
    lr_vec3 origin;  /* the point of the scene that is zero here */

    LR_ARRAY(lr_geometry) geometries;
    LR_ARRAY(lr_instance) instances;
    LR_ARRAY(lr_matrix) matrices;
    LR_ARRAY(uint32_t) always; /* instances that every ray tests, giants and planes first */
    lr_tree *tree;             /* over the other instances; NULL if there are none */

    LR_ARRAY(lr_light) lights; /* the points come first */
    size_t point_count;
    LR_ARRAY(uint32_t) ranks; /* LR_NO_INDEX for a primitive that does not glow */
    LR_ARRAY(lr_light_node) light_nodes;
    bool has_light_cones; /* some light does not shine every way */
    LR_ARRAY(lr_sun) suns;
    lr_sky_density sky_density; /* no rows if the sky is not sampled */
    lr_bitmap *daylight;        /* a physical sky's table; see daylight.h */

    const struct lr_cutout *cutouts; /* for each material, or NULL; see cutouts.h */
    /* For each material, if any has a formula. See own_space.h. */
    const struct lr_own_space *spaces;

    LR_ARRAY(lr_flat_view) views;     /* spread evenly over the shutter */
    LR_ARRAY(void *) memory, handles; /* what the geometries point to */
} lr_world;

/* `width` is the kernel's number of lanes. The shot must outlive the world. */
lr_world *lr_world_build(const lr_shot *shot, int width, lr_effort effort, lr_error *error);
void lr_world_free(lr_world *world);

typedef struct {
    int32_t id;
    uint32_t entry; /* the object's place in the scene */
    size_t element; /* the sphere or triangle within its shape */
} lr_hit_owner;

/* `groups` is as in the kernel's ray_bank. */
lr_hit_owner lr_owner_of_hit(const lr_world *world, uint32_t instance,
                             const uint32_t groups[LR_MAX_LEVELS], uint32_t primitive);

#endif
