#include "job.h"

#include <ctype.h>
#include <float.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <time.h>

enum { MAX_LINE = 4096 };

typedef struct {
    double wall, cpu;
} stamp;

void fail(const char *what, const char *detail)
{
    fprintf(stderr, "%s: %s\n", what, detail);
    exit(1);
}

void *resize(void *items, size_t count, size_t size)
{
    void *moved = realloc(items, count * size);
    if (!moved)
        fail("realloc", "out of memory");
    return moved;
}

/* Leaves slack after the last item, because Embree loads a vertex as 16 bytes. */
void *grow(void *items, size_t count, size_t size)
{
    return count & (count - 1) ? items : resize(items, 2 * count + 2, size);
}

static FILE *open_file(const char *path, const char *mode)
{
    FILE *file = fopen(path, mode);
    if (!file)
        fail(path, "cannot open");
    return file;
}

/* Steps over `word` if the text goes on with it. */
static bool take_word(char **text, const char *word)
{
    *text += strspn(*text, " \t");
    size_t length = strlen(word);
    if (strncmp(*text, word, length) != 0 || !isspace((unsigned char)(*text)[length]))
        return false;
    *text += length + 1;
    return true;
}

static double take_number(char **text)
{
    const char *start = *text;
    double number = strtod(start, text);
    if (*text == start)
        fail("expected a number", start);
    return number;
}

static vec take_vec(char **text)
{
    double x = take_number(text), y = take_number(text), z = take_number(text);
    return (vec){x, y, z};
}

static material take_material(char **text)
{
    static const char *const kinds[] = {"diffuse", "fuzzy", "glass", "emissive"};
    material m = {.kind = DIFFUSE};
    while (!take_word(text, kinds[m.kind]))
        if (m.kind++ == EMISSIVE)
            fail("this driver lacks the material", *text);
    m.color = take_vec(text);
    m.fuzz = take_number(text);
    return m;
}

static unsigned take_corner(const job *j, char **text, size_t first_vertex)
{
    double index = first_vertex + take_number(text) - 1;
    if (index < first_vertex || index >= j->vertex_count)
        fail("mesh", "a face names a vertex that does not exist");
    *text += strcspn(*text, " \t\r\n"); /* the uv and the normal */
    return index;
}

static void read_obj(job *j, const char *path)
{
    FILE *file = open_file(path, "r");
    size_t first = j->vertex_count;
    for (char line[MAX_LINE], *text; (text = fgets(line, sizeof line, file));) {
        if (take_word(&text, "v")) {
            j->vertices = grow(j->vertices, j->vertex_count, sizeof(vec));
            j->vertices[j->vertex_count++] = take_vec(&text);
        } else if (take_word(&text, "f")) {
            unsigned a = take_corner(j, &text, first), b = take_corner(j, &text, first);
            while (text[strspn(text, " \t\r\n")]) {
                unsigned c = take_corner(j, &text, first);
                j->triangles = grow(j->triangles, j->triangle_count, sizeof(triangle));
                j->triangles[j->triangle_count++] = (triangle){a, b, c};
                b = c;
            }
        }
    }
    fclose(file);
}

static bool is_same(material a, material b)
{
    vec difference = sub(a.color, b.color);
    return a.kind == b.kind && a.fuzz == b.fuzz && dot(difference, difference) == 0;
}

static void set_lamp(job *j, mesh lamp)
{
    j->lamp = lamp;
    float least = FLT_MAX, most = 0;
    for (size_t i = 0; i < lamp.count; i++) {
        vec doubled = area_vector(j, j->triangles[lamp.first + i]);
        float area = 0.5f * sqrtf(dot(doubled, doubled));
        least = fminf(least, area);
        most = fmaxf(most, area);
        j->lamp_area += area;
    }
    if (most > 1.01f * least)
        fail("scene", "the lamp's triangles must be equally large");
}

static void read_mesh(job *j, char *text, const char *scene_path)
{
    const char *name = strsep(&text, "\t"), *slash = strrchr(scene_path, '/');
    if (!text)
        fail("expected a material", name);
    int folder_length = slash && *name != '/' ? slash + 1 - scene_path : 0;
    char path[2 * MAX_LINE];
    snprintf(path, sizeof path, "%.*s%s", folder_length, scene_path, name);

    mesh m = {.first = j->triangle_count, .material = take_material(&text)};
    read_obj(j, path);
    m.count = j->triangle_count - m.first;
    if (m.material.kind == EMISSIVE)
        set_lamp(j, m);
    if (j->mesh_count && is_same(j->meshes[j->mesh_count - 1].material, m.material))
        j->meshes[j->mesh_count - 1].count += m.count;
    else if (j->mesh_count < MAX_MESHES)
        j->meshes[j->mesh_count++] = m;
    else
        fail("scene", "too many materials");
}

static void read_sphere(job *j, char *text)
{
    j->spheres = grow(j->spheres, j->sphere_count, sizeof(sphere));
    j->materials = grow(j->materials, j->sphere_count, sizeof(material));
    j->spheres[j->sphere_count].center = take_vec(&text);
    j->spheres[j->sphere_count].radius = take_number(&text);
    j->materials[j->sphere_count++] = take_material(&text);
}

static void read_camera(camera *c, char *text)
{
    c->from = take_vec(&text);
    c->at = take_vec(&text);
    c->up = take_vec(&text);
    c->fov_degrees = take_number(&text);
    take_number(&text); /* the command line gives the width and the height */
    take_number(&text);
    double defocus_degrees = take_number(&text);
    c->focus = take_number(&text);
    c->lens_radius = c->focus * tan(defocus_degrees * M_PI / 360);
}

void read_job(job *j, int argc, char **argv)
{
    if (argc < 9)
        fail("arguments", "VARIANT SCENE WIDTH HEIGHT SAMPLES THREADS SEED OUT.pfm...");
    *j = (job){.variant = argv[1],
               .width = take_number(&argv[3]),
               .height = take_number(&argv[4]),
               .samples = take_number(&argv[5]),
               .threads = take_number(&argv[6]),
               .seed = take_number(&argv[7]),
               .outputs = argv + 8};
    if (j->width < 1 || j->height < 1 || j->samples < 1 || j->threads < 1)
        fail("arguments", "a size or count is too small");

    FILE *file = open_file(argv[2], "r");
    for (char line[MAX_LINE], *text; (text = fgets(line, sizeof line, file));) {
        if (take_word(&text, "sphere"))
            read_sphere(j, text);
        else if (take_word(&text, "mesh"))
            read_mesh(j, text, argv[2]);
        else if (take_word(&text, "camera"))
            read_camera(&j->camera, text);
        else if (!take_word(&text, "sky") || !take_word(&text, "gradient"))
            fail("this driver lacks the statement", line);
    }
    fclose(file);
}

static double seconds(clockid_t clock)
{
    struct timespec time;
    clock_gettime(clock, &time);
    return time.tv_sec + 1e-9 * time.tv_nsec;
}

static stamp now(void)
{
    return (stamp){seconds(CLOCK_MONOTONIC), seconds(CLOCK_PROCESS_CPUTIME_ID)};
}

static void write_picture(const job *j, const char *path, const vec *pixels)
{
    size_t count = (size_t)j->width * j->height;
    FILE *file = open_file(path, "wb");
    fprintf(file, "PF\n%d %d\n-1.0\n", j->width, j->height);
    if (fwrite(pixels, sizeof *pixels, count, file) != count || fclose(file) != 0)
        fail(path, "cannot write");
}

void measure_job(const job *j, void (*build)(void), double (*render)(int seed, vec *pixels))
{
    vec *pixels = resize(NULL, (size_t)j->width * j->height, sizeof *pixels);
    stamp start = now();
    build();
    double build_seconds = now().wall - start.wall, wall = 0, cpu = 0, rays = 0;
    int count = 0;
    for (; j->outputs[count]; count++) {
        start = now();
        rays += render(j->seed + count, pixels);
        stamp done = now();
        wall += done.wall - start.wall;
        cpu += done.cpu - start.cpu;
        write_picture(j, j->outputs[count], pixels);
    }
    free(pixels);
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    printf("build_s=%g render_s=%g cpu_s=%g rays=%.0f peak_mb=%g\n", build_seconds, wall / count,
           cpu / count, rays / count, usage.ru_maxrss / 1024.0);
}
