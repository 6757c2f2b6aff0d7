/* A model file's structure, whatever its format: nodes, meshes, skins, cameras, lights and
 * animations. The glTF and Assimp readers fill one in, with glTF's meanings.
 *
 * Items refer to each other by index, with LR_NO_INDEX for none. Readers check their indices. */
#ifndef LR_IO_MODEL_DOCUMENT_H
#define LR_IO_MODEL_DOCUMENT_H

#include "base/memory.h"

typedef enum {
    LR_DOC_POSITIONS,
    LR_DOC_NORMALS,
    LR_DOC_TANGENTS,
    LR_DOC_UVS,
    LR_DOC_UVS2,
    LR_DOC_COLORS,
    LR_DOC_ALPHAS,
    LR_DOC_ARRAY_COUNT,
    LR_DOC_POSED_ARRAYS = LR_DOC_UVS /* skins and morph targets move the ones before this */
} lr_doc_array;

/* The floats that a vertex has in each. */
extern const size_t lr_doc_widths[LR_DOC_ARRAY_COUNT];

/* Triangles of one material or, if there are none, points. Arrays mean what lr_mesh_def's do. */
typedef struct {
    size_t vertex_count, triangle_count;
    float *arrays[LR_DOC_ARRAY_COUNT]; /* all but the positions are optional */
    uint32_t *indices;
    uint32_t material;
    size_t influence_count; /* joints and weights for each vertex */
    uint32_t *joints;
    float *weights;
    size_t target_count;
    float *offsets[LR_DOC_POSED_ARRAYS]; /* optional: 3 a vertex, one morph target after another */
    /* Set by lr_doc_add_primitive. */
    lr_bounds bounds;
    size_t joints_needed; /* of a skin */
} lr_doc_primitive;

typedef struct {
    char *name;
    size_t first, count; /* in primitives */
} lr_doc_mesh;

/* Where each part of a node's transform starts. The rotation is a quaternion: x, y, z, w. */
enum { LR_DOC_TRANSLATION = 0, LR_DOC_ROTATION = 3, LR_DOC_SCALE = 7, LR_DOC_TRS_SIZE = 10 };

typedef struct {
    size_t first, count;
} lr_doc_range;

typedef struct {
    char *name;
    uint32_t mesh, skin, camera, light;
    lr_doc_range children, weights, instances; /* in the document's arrays of those names */
    bool has_matrix;
    lr_transform matrix;
    double trs[LR_DOC_TRS_SIZE];
    /* Set by lr_doc_place_nodes. */
    uint32_t placement; /* its first */
    bool moves, morphs; /* some animation changes its transform; its weights */
} lr_doc_node;

/* A node at one place in the tree. Some exporters give a node several parents. */
typedef struct {
    uint32_t node, parent, depth;
    bool moves; /* it, or a node above it */
} lr_doc_placement;

typedef struct {
    uint32_t node;
    lr_transform inverse_bind;
} lr_doc_joint;

/* In its node's space. */
typedef struct {
    lr_vec3 position, direction, up;
} lr_doc_aim;

typedef struct {
    char *name;
    lr_doc_aim aim;
    double vfov, view_height, aspect; /* a view_height makes it orthographic; aspect may be 0 */
} lr_doc_camera;

typedef struct {
    char *name;
    lr_doc_aim aim;
    lr_object_def def; /* its kind, strength, angle and blend */
    bool no_falloff;   /* its strength is the irradiance that it gives the model */
} lr_doc_light;

typedef enum { LR_DOC_LINEAR, LR_DOC_STEP, LR_DOC_CUBIC } lr_doc_interpolation;

enum { LR_DOC_WEIGHTS = -1 };

/* Of meshes, by nodes and their instances. */
enum { LR_DOC_MAX_INSTANCES = 20000000 };

typedef struct {
    uint32_t node;
    int target; /* LR_DOC_TRANSLATION, LR_DOC_ROTATION, LR_DOC_SCALE or LR_DOC_WEIGHTS */
    lr_doc_interpolation interpolation;
    size_t key_count, width;
    /* In the document's keys. A cubic key has three values: slope in, value, slope out. */
    size_t times, values;
} lr_doc_channel;

typedef struct {
    char *name;
    double duration;
    lr_doc_range channels;
} lr_doc_animation;

/* Starts as {0}, and owns all that it points to. */
typedef struct {
    LR_ARRAY(lr_doc_node) nodes;
    LR_ARRAY(uint32_t) children, roots;
    LR_ARRAY(float) weights, keys;
    LR_ARRAY(lr_transform) instances; /* a node with any shows its mesh once under each */
    LR_ARRAY(lr_doc_mesh) meshes;
    LR_ARRAY(lr_doc_primitive) primitives;
    LR_ARRAY(lr_material *) materials; /* NULL is the default material */
    LR_ARRAY(lr_doc_range) skins;      /* in joints */
    LR_ARRAY(lr_doc_joint) joints;
    LR_ARRAY(lr_doc_camera) cameras;
    LR_ARRAY(lr_doc_light) lights;
    LR_ARRAY(lr_doc_animation) animations;
    LR_ARRAY(lr_doc_channel) channels;
    /* Depth first. The first `shown_count` hang from the roots; others can still be joints. */
    LR_ARRAY(lr_doc_placement) placements;
    size_t shown_count;
    size_t vertex_count, triangle_count; /* over all primitives */
    bool has_lines;                      /* which are left out */
} lr_doc;

void lr_doc_free(lr_doc *doc);
void lr_doc_free_primitive(lr_doc_primitive *primitive);

/* Refers to nothing, and moves nothing. */
lr_doc_node lr_doc_empty_node(void);
/* An empty name gives NULL. */
bool lr_doc_copy_name(const char *name, char **copy, lr_error *error);
/* Checks the positions, mends the other values, and takes the arrays over, even if it fails. */
bool lr_doc_add_primitive(lr_doc *doc, lr_doc_primitive *primitive, lr_error *error);
/* Renumbers `count` >= 1 indices so that they leave no vertex out. Returns the old number of each
 * vertex that is left, in ascending order. */
uint32_t *lr_doc_compact(uint32_t *indices, size_t count, size_t *vertex_count, lr_error *error);
/* Starts an animation, to which the channels that follow belong. */
bool lr_doc_add_animation(lr_doc *doc, const char *name, lr_error *error);
/* Checks its keys, which are in the document already. */
bool lr_doc_add_channel(lr_doc *doc, const lr_doc_channel *channel, lr_error *error);

/* Fills in the placements, once nodes, roots and channels are there. Refuses a cycle. */
bool lr_doc_place_nodes(lr_doc *doc, lr_error *error);
/* Checks that each skin has the joints that its meshes use. */
bool lr_doc_check_skins(const lr_doc *doc, lr_error *error);

#endif
