/* luaray: a CPU path tracer. This is the whole C interface; it knows nothing of Lua.
 *
 * Space is right-handed with y up. Angles are in degrees, colours are linear, indices start at 0,
 * and pixel (0, 0) is at the top left.
 *
 * Errors: a call that can fail returns NULL or false, changes nothing, and fills in its lr_error.
 * The library never prints or exits, and has no global state.
 *
 * Definitions: start every lr_*_def from its lr_*_defaults(), so that the program keeps working
 * when fields are added. What a definition points to is copied, or retained if it is a handle.
 *
 * Handles: every opaque type is reference counted. A call that returns a new handle gives the
 * caller one reference to drop with lr_release(). A "borrowed" result is valid until its owner is
 * next edited or released. One thread at a time may use an editable handle (image, texture,
 * material, object, scene). The others may be shared freely. */
#ifndef LUARAY_H
#define LUARAY_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define LR_VERSION "0.1.0"

/* ---- Limits ---- */

#define LR_MAX_IMAGE_SIDE 32768
#define LR_MAX_IMAGE_PIXELS (1 << 28)
#define LR_MAX_SAMPLES (1 << 24) /* first_sample + samples */
#define LR_MAX_DEPTH 10000
#define LR_MAX_THREADS 1024
#define LR_MAX_PRIMITIVES 100000000 /* spheres, triangles or vertices in one object */
#define LR_MAX_NESTING 64           /* groups and instances inside each other */
#define LR_MAX_PLACEMENTS 20000000  /* shapes in a scene once groups and instances are expanded */
#define LR_MAX_TEXTURE_NESTING 8
#define LR_MAX_OCTAVES 16
#define LR_MAX_POSES 32       /* moments of one shutter */
#define LR_MAX_ID (1 << 24)   /* passes hold floats, which are exact up to here */
#define LR_MAX_MAGNITUDE 1e12 /* coordinates and colours; a product of three still fits a float */

/* ---- Errors and handles ---- */

typedef enum {
    LR_OK,
    LR_ERROR_ARGUMENT,    /* a value is out of range, or does not fit the others */
    LR_ERROR_LIMIT,       /* one of the limits above is passed */
    LR_ERROR_MEMORY,      /* memory or threads ran out */
    LR_ERROR_FILE,        /* a file cannot be read or written */
    LR_ERROR_FORMAT,      /* a file's contents are wrong */
    LR_ERROR_UNAVAILABLE, /* an optional library is missing or failed */
    LR_ERROR_CANCELLED
} lr_status;

typedef struct {
    lr_status status;
    char message[1024];
} lr_error;

/* Where warnings go. `report` may be NULL, and runs on the calling thread. */
typedef struct {
    void (*report)(void *user, const char *message);
    void *user;
} lr_warnings;

typedef struct lr_image lr_image;
typedef struct lr_bitmap lr_bitmap;
typedef struct lr_texture lr_texture;
typedef struct lr_material lr_material;
typedef struct lr_spheres lr_spheres;
typedef struct lr_mesh lr_mesh;
typedef struct lr_object lr_object;
typedef struct lr_scene lr_scene;
typedef struct lr_probe lr_probe;
typedef struct lr_shot lr_shot;
typedef struct lr_job lr_job;
typedef struct lr_denoiser lr_denoiser;

/* Both accept any handle, or NULL. lr_retain returns its argument. */
void *lr_retain(void *handle);
void lr_release(void *handle);

/* The optional libraries that this build has. */
bool lr_has_exr(void);
bool lr_has_denoise(void);
bool lr_has_assimp(void);

/* A 128-bit digest of contents. It detects change and damage, not forgery. */
typedef struct {
    uint64_t low, high;
} lr_key;

lr_key lr_key_of_bytes(const void *bytes, size_t size);

/* Bytes that the caller owns and gives back with lr_buffer_free. */
typedef struct {
    unsigned char *bytes;
    size_t size;
} lr_buffer;

void lr_buffer_free(lr_buffer *buffer);

/* Creates missing folders and replaces the file atomically: a failure leaves the old one. */
bool lr_write_file(const char *path, const void *bytes, size_t size, lr_error *error);

/* ---- Vectors and transforms ---- */

typedef struct {
    double x, y, z;
} lr_vec3;

/* An affine map: the top three rows of a 4x4 matrix that multiplies column vectors. */
typedef struct {
    double m[3][4];
} lr_transform;

typedef struct {
    lr_vec3 min, max;
} lr_bounds;

lr_transform lr_identity(void);
lr_transform lr_translate(lr_vec3 offset);
lr_transform lr_scale(lr_vec3 factors);
/* Counter-clockwise seen from the tip of `axis`, which must not be zero. */
lr_transform lr_rotate(lr_vec3 axis, double degrees);
/* Applies b first. */
lr_transform lr_compose(const lr_transform *a, const lr_transform *b);
lr_vec3 lr_transform_point(const lr_transform *transform, lr_vec3 point);
/* False if the transform flattens space. */
bool lr_invert(const lr_transform *transform, lr_transform *inverse);

double lr_srgb_to_linear(double encoded);
double lr_linear_to_srgb(double linear);

/* ---- Images ---- */

typedef enum {
    LR_PASS_DEPTH,   /* 1 channel: along the view axis at the pixel's centre; 0 for a miss */
    LR_PASS_NORMAL,  /* 3 channels: world space, facing the camera, averaged over the samples */
    LR_PASS_ALBEDO,  /* 3 channels, averaged over the samples */
    LR_PASS_ID,      /* 1 channel: the object's id at the pixel's centre; 0 for a miss */
    LR_PASS_ELEMENT, /* 1 channel: its sphere or triangle, from 1; 0 for a miss */
    LR_PASS_COUNT,
    LR_PASS_COLOR = LR_PASS_COUNT /* an ordinary picture: 4 channels, alpha premultiplied */
} lr_pass;

typedef struct {
    double build_seconds, render_seconds;
    uint64_t rays;
    int threads;
    const char *isa; /* NULL if the image was not rendered by this process */
} lr_stats;

typedef struct {
    int width, height, channels;
    lr_pass content;
    int samples; /* per pixel, the most that any has; 0 if unknown */
    int first_sample;
    bool denoised;
    lr_stats stats;
} lr_image_info;

typedef enum { LR_TONEMAP_NONE, LR_TONEMAP_ACES, LR_TONEMAP_REINHARD } lr_tonemap;
typedef enum { LR_TRANSFER_SRGB, LR_TRANSFER_GAMMA2, LR_TRANSFER_LINEAR } lr_transfer;

typedef struct {
    double exposure; /* in stops */
    lr_tonemap tonemap;
    lr_transfer transfer;
    int quality; /* JPEG, 1 to 100 */
} lr_save_options;

typedef struct {
    double rmse, max;
} lr_difference;

/* "depth", "normal", "albedo", "id", "element" or "color". */
const char *lr_pass_name(lr_pass pass);

/* An opaque black picture. */
lr_image *lr_image_create(int width, int height, lr_error *error);
const lr_image_info *lr_image_describe(const lr_image *image);
/* The image's own memory: rows from the top, `channels` floats a pixel. */
const float *lr_image_pixels(const lr_image *image);
/* Sets one pixel from `channels` finite values. */
bool lr_image_set(lr_image *image, int x, int y, const float *values, lr_error *error);
/* Borrowed; NULL if that pass was not rendered. */
lr_image *lr_image_pass(const lr_image *image, lr_pass pass);
/* A picture of a pass, for people to look at. */
lr_image *lr_image_visualize(const lr_image *image, lr_error *error);
/* Over all channels of a pass, or the three colours of a picture. */
bool lr_image_compare(const lr_image *a, const lr_image *b, lr_difference *difference,
                      lr_error *error);
/* Joins slices of one render's samples. Refuses overlapping, denoised or mismatched ones. */
lr_image *lr_image_merge(lr_image *const *images, size_t count, lr_error *error);

/* Wherever save options are taken, NULL means these. */
lr_save_options lr_save_defaults(void);
/* Display bytes with straight alpha; `rgba` has room for 4 * width * height. */
bool lr_image_to_rgba8(const lr_image *image, const lr_save_options *options, unsigned char *rgba,
                       lr_error *error);
/* `format` is an extension in any letter case: png jpg jpeg bmp tga ppm hdr pfm exr npy film. */
bool lr_image_encode(const lr_image *image, const char *format, const lr_save_options *options,
                     lr_buffer *file, lr_error *error);
/* The format follows from the extension. Writes as lr_write_file does. */
bool lr_image_save(const lr_image *image, const char *path, const lr_save_options *options,
                   lr_error *error);
/* Whether lr_image_save knows this path's format: lets a long job fail before it starts. */
bool lr_image_check_path(const char *path, lr_error *error);
lr_image *lr_image_load(const char *path, lr_error *error);

/* A bitmap is an image file's texels as they were stored, for textures. It never changes. */
lr_bitmap *lr_bitmap_load(const char *path, lr_error *error);
lr_bitmap *lr_bitmap_decode(const void *bytes, size_t size, lr_error *error);
/* The memory that its texels take. */
size_t lr_bitmap_bytes(const lr_bitmap *bitmap);

/* ---- Textures and materials ---- */

typedef enum {
    LR_CHANNEL_RGB, /* a scalar parameter takes the mean of the three */
    LR_CHANNEL_RED,
    LR_CHANNEL_GREEN,
    LR_CHANNEL_BLUE,
    LR_CHANNEL_ALPHA
} lr_channel;

/* A colour or scalar parameter: `value` (x alone for a scalar), times `texture` if there is one. */
typedef struct {
    lr_vec3 value;
    lr_texture *texture;
    lr_channel channel;
} lr_param;

/* Give one of the two. An image is read afresh by each render. */
typedef struct {
    lr_bitmap *bitmap;
    lr_image *image;
} lr_source;

typedef enum { LR_AUTO, LR_OFF, LR_ON } lr_choice;
typedef enum { LR_WRAP_REPEAT, LR_WRAP_CLAMP, LR_WRAP_MIRROR } lr_wrap;

typedef enum {
    LR_TEXTURE_CHECKER,
    LR_TEXTURE_IMAGE,
    LR_TEXTURE_NOISE,
    LR_TEXTURE_MARBLE
} lr_texture_kind;

typedef struct {
    lr_texture_kind kind;
    struct {
        lr_param even, odd;
        double size; /* a cell's side */
        bool uv;     /* cells in the shape's uv, not in space */
    } checker;
    struct {
        lr_source source;
        lr_choice srgb; /* auto: 8- and 16-bit bitmaps are sRGB as colour, linear as data */
        lr_wrap wrap;
        double scale[2], offset[2]; /* looked up at uv * scale + offset; (0, 0) is bottom left */
    } image;
    struct {
        double scale; /* features per unit length */
        int octaves;
        int64_t seed;
        lr_param low, high; /* the colours that the pattern runs between */
    } noise;                /* and marble */
} lr_texture_def;

lr_texture_def lr_texture_defaults(lr_texture_kind kind);
lr_texture *lr_texture_create(const lr_texture_def *def, lr_error *error);
bool lr_texture_update(lr_texture *texture, const lr_texture_def *def, lr_error *error);
const lr_texture_def *lr_texture_definition(const lr_texture *texture);

typedef enum {
    LR_LAMBERTIAN, /* color */
    LR_METAL,      /* color, fuzz */
    LR_DIELECTRIC, /* ior, absorption */
    LR_PHONG,      /* color (diffuse), specular, shininess, reflect, emission */
    LR_PBR,        /* color, metallic, roughness, ior, transmission, absorption, emission */
    LR_EMISSIVE,   /* color (radiance) */
    LR_VOLUME      /* color (albedo), density, anisotropy */
} lr_material_kind;

/* Every kind but a volume also has opacity and normal_map; one_sided limits any emission. */
typedef struct {
    lr_material_kind kind;
    bool one_sided;
    lr_param color, specular, emission, absorption; /* colours */
    lr_param fuzz, ior, shininess, reflect, metallic, roughness, transmission, opacity;
    lr_texture *normal_map; /* tangent space, green along v */
    double density, anisotropy;
} lr_material_def;

lr_material_def lr_material_defaults(lr_material_kind kind);
lr_material *lr_material_create(const lr_material_def *def, lr_error *error);
bool lr_material_update(lr_material *material, const lr_material_def *def, lr_error *error);
lr_material_def lr_material_definition(const lr_material *material); /* its handles are borrowed */

/* ---- Bulk geometry: never changes, and keeps its tree between renders ---- */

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
} lr_mesh_def;

typedef struct {
    lr_choice smooth;
    double fit; /* if not 0, the longest side; the model then stands on the origin */
    lr_warnings warnings;
} lr_model_options;

lr_mesh_def lr_mesh_defaults(void);
lr_mesh *lr_mesh_create(const lr_mesh_def *def, lr_error *error);
const lr_mesh_def *lr_mesh_definition(const lr_mesh *mesh);
/* The area of the triangles under `transform`, which may be NULL. */
double lr_mesh_area(const lr_mesh *mesh, const lr_transform *transform);
/* Splits a polygon, concave or not, given as `count` >= 3 indices into `vertices`. Writes
 * 3 * (count - 2) indices *into `corners`* to `triangles`. */
bool lr_triangulate(const float *vertices, const uint32_t *corners, size_t count,
                    uint32_t *triangles, lr_error *error);

lr_model_options lr_model_defaults(void);
/* OBJ, or through Assimp glTF, GLB, PLY, STL and FBX. `options` may be NULL. */
lr_mesh *lr_model_load(const char *path, const lr_model_options *options, lr_error *error);

/* ---- Objects: shapes and lights ---- */

typedef enum {
    LR_SPHERE,
    LR_SPHERES,
    LR_PLANE,
    LR_QUAD,
    LR_BOX,
    LR_DISK,
    LR_CYLINDER,
    LR_MESH,
    LR_GROUP,
    LR_INSTANCE,
    LR_POINT_LIGHT,
    LR_SPOT_LIGHT,
    LR_SUN_LIGHT
} lr_object_kind;

typedef struct {
    lr_object_kind kind;
    int32_t id;    /* 0: that of the group it is in, or else its place in the scene, from 1 */
    bool backdrop; /* left out of bounds, as planes and lights always are */
    /* An instance's material replaces all inside it; a group's fills in for members with none. */
    lr_material *material;
    const lr_transform *transform;  /* optional */
    const lr_transform *transform2; /* optional: the transform as the shutter shuts */
    const char *name;               /* optional */
    union {
        struct {
            lr_vec3 center, center2;
            double radius; /* negative turns the normals inward */
            bool moves;    /* to center2 as the shutter shuts */
        } sphere;
        lr_spheres *spheres;
        struct {
            lr_vec3 point, normal;
        } plane;
        struct {
            lr_vec3 corner, u, v;
        } quad;
        struct {
            lr_vec3 min, max;
        } box;
        struct {
            lr_vec3 center, normal;
            double radius;
        } disk;
        struct {
            lr_vec3 from, to;
            double radius;
        } cylinder; /* with caps */
        lr_mesh *mesh;
        struct {
            lr_object *const *members;
            size_t count;
        } group;
        lr_object *instance;
        struct {
            lr_vec3 position;  /* point, spot */
            lr_vec3 direction; /* spot, sun: the way the light travels */
            lr_vec3 strength;  /* radiant intensity, or a sun's irradiance */
            double angle;      /* spot, sun: the full width of the cone */
        } light;
    };
} lr_object_def;

lr_object_def lr_object_defaults(lr_object_kind kind);
lr_object *lr_object_create(const lr_object_def *def, lr_error *error);
/* The kind cannot change. A group or instance that would contain itself is refused. */
bool lr_object_update(lr_object *object, const lr_object_def *def, lr_error *error);
const lr_object_def *lr_object_definition(const lr_object *object);
/* Bounds over the whole shutter. Where nothing has bounds, min.x > max.x. */
bool lr_object_bounds(const lr_object *object, lr_bounds *bounds, lr_error *error);

/* ---- Scenes ---- */

typedef enum { LR_BACKGROUND_GRADIENT, LR_BACKGROUND_IMAGE } lr_background_kind;

typedef struct {
    lr_background_kind kind;
    lr_vec3 bottom, top; /* equal for a plain colour */
    lr_source source;    /* equirectangular, with -z in the middle */
    double rotation;     /* about y */
    double strength;     /* scales the image */
} lr_background;

typedef struct {
    lr_background background;
    lr_vec3 ambient; /* Phong mode only */
} lr_scene_def;

lr_scene_def lr_scene_defaults(void);
bool lr_background_check(const lr_background *background, lr_error *error);
/* `def` may be NULL. */
lr_scene *lr_scene_create(const lr_scene_def *def, lr_error *error);
bool lr_scene_update(lr_scene *scene, const lr_scene_def *def, lr_error *error);
const lr_scene_def *lr_scene_definition(const lr_scene *scene);
bool lr_scene_add(lr_scene *scene, lr_object *object, lr_error *error);
/* Later objects move down. An index past the end does nothing. */
void lr_scene_remove(lr_scene *scene, size_t index);
void lr_scene_clear(lr_scene *scene);
size_t lr_scene_count(const lr_scene *scene);
/* Borrowed; NULL past the end. */
lr_object *lr_scene_object(const lr_scene *scene, size_t index);
bool lr_scene_bounds(const lr_scene *scene, lr_bounds *bounds, lr_error *error);

typedef struct {
    double distance;
    lr_vec3 point, normal; /* the normal faces the ray */
    size_t object;         /* its place in the scene */
    size_t element;        /* the sphere or triangle within it */
    bool front_face;
} lr_hit;

/* A probe answers ray queries about a scene as it was when the probe was made, with the shutter
 * just open. One thread at a time may use it. */
lr_probe *lr_probe_create(const lr_scene *scene, lr_error *error);
/* The nearest surface between two distances. `direction` need not be a unit vector; a ray that is
 * not finite, or has no direction, misses. */
bool lr_probe_hit(lr_probe *probe, lr_vec3 origin, lr_vec3 direction, double min, double max,
                  lr_hit *hit);

/* ---- Cameras ---- */

typedef enum { LR_PERSPECTIVE, LR_ORTHOGRAPHIC, LR_PANORAMA } lr_projection;

typedef struct {
    lr_projection projection;
    lr_vec3 lookfrom, lookat;
    lr_vec3 vup; /* zero: y, or -z when looking straight up or down */
    /* Camera to world, looking down -z with y up; used instead of the three above. */
    bool has_transform, has_transform2;
    lr_transform transform, transform2;
    double vfov, defocus_angle;
    double focus_dist;  /* 0: the distance to lookat, or 1 with a transform */
    double view_height; /* orthographic; 0: what vfov spans at focus_dist */
} lr_camera;

lr_camera lr_camera_defaults(void);
bool lr_camera_check(const lr_camera *camera, lr_error *error);
/* Keeps the direction, aims at the bounds and moves until they fit. aspect is width / height. */
bool lr_camera_frame(lr_camera *camera, const lr_bounds *bounds, double aspect, lr_error *error);
/* A three-quarter view of the whole scene. */
bool lr_camera_overview(const lr_scene *scene, double aspect, lr_camera *camera, lr_error *error);
/* Continuous pixel x and y, from the image's top left corner, and in z the depth. */
bool lr_camera_project(const lr_camera *camera, lr_vec3 point, int width, int height,
                       lr_vec3 *projected, lr_error *error);
/* OpenCV's convention: y down, z forward, pixel centres at whole numbers. Perspective only. */
bool lr_camera_matrices(const lr_camera *camera, int width, int height, double intrinsics[3][3],
                        lr_transform *world_to_camera, lr_error *error);

/* ---- Rendering ---- */

typedef enum { LR_MODE_PATH, LR_MODE_NORMALS, LR_MODE_PHONG } lr_mode;

typedef struct {
    int width, height; /* height 0: width * 9 / 16 */
    int samples, first_sample;
    int max_depth; /* ray segments */
    int64_t seed;
    int threads;     /* 0: LUARAY_THREADS, or the CPUs this process may use */
    const char *isa; /* NULL: LUARAY_ISA, or the best that the CPU has */
    lr_mode mode;
    double time_limit; /* seconds; 0: none */
    double noise;      /* adaptive sampling down to this relative error; 0: off */
    double clamp;      /* ceiling on indirect samples; 0: none */
    bool transparent;
    bool progressive;          /* cover the image early, for previews; a little slower */
    unsigned passes;           /* 1 << lr_pass, for each that is wanted */
    lr_denoiser *denoiser;     /* optional */
    const char *checkpoint;    /* optional: a file that holds the work so far */
    double checkpoint_seconds; /* between writes */
} lr_render_options;

lr_render_options lr_render_defaults(void);
/* Checks the options and fills in height, threads and isa. Rendering does so by itself. */
bool lr_render_resolve(lr_render_options *options, lr_error *error);

/* Open Image Denoise's device, which is costly to start: keep it from frame to frame. */
lr_denoiser *lr_denoiser_create(lr_error *error);

/* Renders and waits. A NULL camera means lr_camera_overview, NULL options the defaults. */
lr_image *lr_render(const lr_scene *scene, const lr_camera *camera,
                    const lr_render_options *options, lr_error *error);

/* A shot is a copy of a scene and a camera, which later edits do not reach. */
lr_shot *lr_shot_create(const lr_scene *scene, const lr_camera *camera, lr_error *error);
/* Adds a later moment. Poses are spread evenly over the shutter, and must have the same objects
 * in the same places of the scene. Not allowed once a job has started on the shot. */
bool lr_shot_add_pose(lr_shot *shot, const lr_scene *scene, const lr_camera *camera,
                      lr_error *error);
/* Covers all that decides the picture: contents, options and release, but not threads,
 * instruction set, paths or names. */
lr_key lr_shot_key(const lr_shot *shot, const lr_render_options *options);

/* Renders in the background. Releasing the job cancels it and joins its threads. */
lr_job *lr_job_start(lr_shot *shot, const lr_render_options *options, lr_error *error);
/* From 0 to 1. */
double lr_job_progress(lr_job *job);
/* True once the job has ended. Negative seconds wait for ever. */
bool lr_job_wait(lr_job *job, double seconds);
/* Asks the job to stop soon. It writes its checkpoint, and keeps the picture so far. */
void lr_job_cancel(lr_job *job);
/* The picture so far, or the result once the job has ended. NULL if the job failed. */
lr_image *lr_job_image(lr_job *job, lr_error *error);
/* Once the job has ended: NULL, or the likely reason why its picture is all black. */
const char *lr_job_warning(lr_job *job);

#ifdef __cplusplus
}
#endif

#endif
