/* Limits, errors, handles, vectors and transforms. Part of luaray.h. */
#ifndef LUARAY_BASE_H
#define LUARAY_BASE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* ---- Limits ---- */

#define LR_MAX_IMAGE_SIDE 32768
#define LR_MAX_IMAGE_PIXELS (1 << 28)
#define LR_MAX_SAMPLES (1 << 24) /* first_sample + samples */
#define LR_MAX_DEPTH 10000
#define LR_MAX_THREADS 1024
#define LR_MAX_PRIMITIVES 100000000    /* spheres, triangles or vertices in one object */
#define LR_MAX_NESTING 64              /* groups and instances inside each other */
#define LR_MAX_PLACEMENTS 100000000000 /* shapes, were all groups and instances expanded */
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

/* Lets the caller stop a long call, which then fails with LR_ERROR_CANCELLED. `asked` may be NULL,
 * and is called often, on the calling thread. */
typedef struct {
    bool (*asked)(void *user);
    void *user;
} lr_interrupt;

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

typedef enum { LR_AUTO, LR_OFF, LR_ON } lr_choice;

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

#endif
