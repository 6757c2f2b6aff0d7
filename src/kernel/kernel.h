/* The kernel as the renderer sees it. The same source is compiled for each instruction set. */
#ifndef LR_KERNEL_KERNEL_H
#define LR_KERNEL_KERNEL_H

#include "kernel/guide.h"
#include "kernel/photons.h"
#include "scene/nesting.h"

/* The paths that a worker keeps in flight. More make longer ray streams but fall out of cache. */
enum { LR_BATCH_SIZE = 4096 };

/* Pairs of 32-bit fractions: a row for each sample, and a column for each use. */
enum { LR_POINT_ROWS = 4096, LR_POINT_COLUMNS = 26 };
typedef struct {
    uint32_t rows[LR_POINT_ROWS][2];
    uint32_t slack[144]; /* for loads that run over, and to keep columns in different cache sets */
} lr_point_column;

/* Passes of three channels, averaged over samples: X(PASS, name), in integrators/aovs.h.
 * Checkpoints store them in this order, so append. */
#define LR_AOVS(X) X(NORMAL, normal) X(ALBEDO, albedo)

typedef enum {
#define X(PASS, name) LR_AOV_##PASS,
    LR_AOVS(X)
#undef X
        LR_AOV_COUNT
} lr_aov;

/* The denoiser's two guides follow those. */
enum { LR_MAX_AOVS = LR_AOV_COUNT + 2 };

/* What all batches of one render share. */
typedef struct {
    const lr_world *world;
    int width, height;
    lr_mode mode;
    int max_depth;
    uint64_t seed;
    const lr_point_column *points;
    float clamp; /* 0: none */
    bool transparent;
    size_t aovs, pass_aovs;      /* how many to sum, and how many of them are passes */
    bool passes_panes;           /* shadow rays go through panes of solid glass */
    const lr_caustics *caustics; /* NULL unless photons carry them */
    const lr_guide *guide;       /* optional */
    bool squares;                /* sum squared brightness */
    lr_media camera_media;
    const atomic_bool *cancel;
} lr_context;

/* Consecutive samples of one pixel. */
typedef struct {
    uint32_t x, y, first_sample, count;
} lr_run;

/* Doubles add floats almost exactly, so how samples are grouped does not show in the result. */
typedef struct {
    double color[4], square, aovs[LR_MAX_AOVS][3];
} lr_sums;

typedef struct {
    uint32_t instance, primitive; /* LR_NO_INDEX for a miss */
    float depth;
    uint32_t groups[LR_MAX_LEVELS]; /* as in ray_bank */
} lr_first_hit;

typedef struct {
    uint32_t instance, primitive, material;
    float distance;
    lr_vec3 point, normal; /* the normal faces the ray */
    lr_vec3 beyond;        /* where a ray can go on without meeting this surface again */
    bool front;
    uint32_t groups[LR_MAX_LEVELS];
} lr_probe_result;

typedef struct lr_batch lr_batch;

typedef struct {
    const char *name;
    int lanes;
    /* One thread's workspace, to be given back with lr_free_aligned(). The context must outlive it.
     */
    lr_batch *(*create_batch)(const lr_context *context, lr_error *error);
    /* The runs hold at most LR_BATCH_SIZE samples. Gives the rays traced, or 0 if cancelled. */
    uint64_t (*sample)(lr_batch *batch, const lr_run *runs, size_t count, lr_sums *sums);
    /* What is seen through the centres of pixels, given as runs of one sample. */
    void (*identify)(lr_batch *batch, const lr_run *runs, size_t count, lr_first_hit *first_hits);
    /* As `sample`, under another context, and appends the paths' vertices to `log`. */
    bool (*survey)(lr_batch *batch, const lr_context *context, const lr_run *runs, size_t count,
                   lr_sums *sums, lr_vertices *log, lr_error *error);
    /* Traces photons, and appends what lands to either `log` or `bins`. */
    bool (*shoot)(lr_batch *batch, const lr_context *context, const lr_volley *volley,
                  lr_vertices *log, lr_photon_bins *bins, lr_error *error);
    /* One ray with a unit direction, as the shutter opens. */
    bool (*probe)(lr_batch *batch, lr_vec3 origin, lr_vec3 direction, double tmax,
                  lr_probe_result *contact);
    /* lr_formula_evaluate and lr_formula_bound in this instruction set. */
    void (*evaluate_formula)(const lr_formula *formula, const float *const *inputs,
                             float *const *outputs, size_t count);
    void (*bound_formula)(const lr_formula *formula, const lr_intervals *inputs,
                          const lr_intervals *outputs, size_t count);
} lr_kernel;

extern const lr_kernel lr_kernel_baseline, lr_kernel_avx2, lr_kernel_avx512;

#endif
