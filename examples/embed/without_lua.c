/* luaray from C alone: builds a scene, renders it in the background, and saves the picture.
 *
 *   cc without_lua.c $(pkg-config --cflags --libs luaray) -o without_lua && ./without_lua balls.png
 */
#include <luaray.h>

#include <stdio.h>

static bool add_ball(lr_scene *scene, lr_vec3 center, double radius, lr_material_kind kind,
                     lr_vec3 color, lr_error *error)
{
    lr_material_def look = lr_material_defaults(kind);
    look.color.value = color;

    lr_object_def shape = lr_object_defaults(LR_SPHERE);
    shape.sphere.center = center;
    shape.sphere.radius = radius;
    shape.material = lr_material_create(&look, error);

    lr_object *ball = shape.material ? lr_object_create(&shape, error) : NULL;
    bool added = ball && lr_scene_add(scene, ball, error);

    /* The scene keeps the ball alive, and the ball its material. */
    lr_release(ball);
    lr_release(shape.material);
    return added;
}

/* A shot is a copy of the scene and the camera, so the scene need not outlive it. */
static lr_shot *make_shot(lr_error *error)
{
    lr_camera camera = lr_camera_defaults();
    camera.lookfrom = (lr_vec3){0, 2, 8};
    camera.lookat = (lr_vec3){0, 1, 0};
    camera.vfov = 25;

    const lr_vec3 grey = {0.5, 0.5, 0.5}, red = {0.7, 0.1, 0.1}, gold = {0.8, 0.6, 0.2};
    lr_scene *scene = lr_scene_create(NULL, error);
    bool built = scene &&
                 add_ball(scene, (lr_vec3){0, -1000, 0}, 1000, LR_LAMBERTIAN, grey, error) &&
                 add_ball(scene, (lr_vec3){-1.1, 1, 0}, 1, LR_LAMBERTIAN, red, error) &&
                 add_ball(scene, (lr_vec3){1.1, 1, 0}, 1, LR_METAL, gold, error);
    lr_shot *shot = built ? lr_shot_create(scene, &camera, error) : NULL;
    lr_release(scene);
    return shot;
}

static lr_image *render_in_background(lr_shot *shot, lr_error *error)
{
    lr_render_options options = lr_render_defaults();
    options.width = 320;
    options.samples = 32;

    lr_job *job = lr_job_start(shot, &options, error);
    if (!job)
        return NULL;

    /* A program's main loop goes here; lr_job_image would give the picture so far. */
    while (!lr_job_wait(job, 0.05))
        printf("%3.0f%%\n", 100 * lr_job_progress(job));

    lr_image *image = lr_job_image(job, error);
    lr_release(job);
    return image;
}

int main(int argc, char **argv)
{
    const char *path = argc > 1 ? argv[1] : "balls.png";

    lr_error error;
    lr_shot *shot = make_shot(&error);
    lr_image *image = shot ? render_in_background(shot, &error) : NULL;
    bool saved = image && lr_image_save(image, path, NULL, &error);
    lr_release(image);
    lr_release(shot);

    if (!saved) {
        fprintf(stderr, "%s\n", error.message);
        return 1;
    }
    printf("wrote %s\n", path);
    return 0;
}
