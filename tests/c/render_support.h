/* Shared by the tests of rendering. */
#ifndef LR_TESTS_RENDER_SUPPORT_H
#define LR_TESTS_RENDER_SUPPORT_H

#include "scene_support.h"

/* The instruction sets that this CPU runs, then NULL. */
typedef struct {
    const char *names[4];
} isa_list;

isa_list usable_isas(void);

/* A sphere with one of the book's materials; `parameter` is its fuzz or index. */
typedef struct {
    lr_vec3 center;
    double radius;
    lr_material_kind kind;
    lr_vec3 color;
    double parameter;
} ball;

enum { FIELD_SIZE = 40 };

/* A small cousin of the book's cover, with hollow glass made both ways. */
void make_field(ball field[FIELD_SIZE]);
lr_scene *scene_of(const ball *balls, size_t count, double scale);
lr_camera field_camera(double scale);

void add_object(lr_scene *scene, lr_object_def def);
lr_image *render(const lr_scene *scene, const lr_camera *camera, const lr_render_options *options);
bool same_pixels(const lr_image *a, const lr_image *b);
/* Over red, green and blue in a rectangle. */
double block_mean(const lr_image *image, int left, int top, int width, int height);

#endif
