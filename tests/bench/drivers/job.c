#include "job.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <time.h>

enum { MAX_LINE = 4096 };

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
    *text += strspn(*text, " ");
    size_t length = strlen(word);
    if (strncmp(*text, word, length) != 0 || (*text)[length] != ' ')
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
    static const char *const kinds[] = {"lambertian", "metal", "dielectric", "emissive"};
    material m = {.kind = LAMBERTIAN};
    while (!take_word(text, kinds[m.kind]))
        if (m.kind++ == EMISSIVE)
            fail("expected a material", *text);
    m.color = take_vec(text);
    m.parameter = take_number(text);
    return m;
}

static unsigned take_corner(const job *j, char **text, size_t first_vertex)
{
    double index = first_vertex + take_number(text) - 1;
    if (index < first_vertex || index >= j->vertex_count)
        fail("mesh", "a face names a vertex that does not exist");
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
            j->triangles = grow(j->triangles, j->triangle_count, sizeof(triangle));
            j->triangles[j->triangle_count++] = (triangle){a, b, take_corner(j, &text, first)};
        }
    }
    fclose(file);
}

static void read_mesh(job *j, char *text)
{
    if (j->mesh_count == MAX_MESHES)
        fail("scene", "too many meshes");
    mesh m = {.first = j->triangle_count, .material = take_material(&text)};
    text[strcspn(text, "\n")] = '\0';
    read_obj(j, text + 1);
    m.count = j->triangle_count - m.first;
    j->meshes[j->mesh_count++] = m;
    if (m.material.kind == EMISSIVE)
        j->lamp = m;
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
    c->fov_degrees = take_number(&text);
    double defocus_degrees = take_number(&text);
    c->focus = take_number(&text);
    c->lens_radius = c->focus * tan(defocus_degrees * M_PI / 360);
}

void read_job(job *j, int argc, char **argv)
{
    if (argc != 7)
        fail("arguments", "SCENE WIDTH SAMPLES THREADS SEED OUT.pfm");
    *j = (job){.width = take_number(&argv[2]),
               .samples = take_number(&argv[3]),
               .threads = take_number(&argv[4]),
               .seed = take_number(&argv[5]),
               .output = argv[6]};
    j->height = j->width * 9 / 16;
    if (j->height < 1 || j->samples < 1 || j->threads < 1)
        fail("arguments", "a size or count is too small");

    FILE *file = open_file(argv[1], "r");
    for (char line[MAX_LINE], *text; (text = fgets(line, sizeof line, file));) {
        if (take_word(&text, "sphere"))
            read_sphere(j, text);
        else if (take_word(&text, "mesh"))
            read_mesh(j, text);
        else if (take_word(&text, "camera"))
            read_camera(&j->camera, text);
        else
            fail("unknown statement", line);
    }
    fclose(file);
}

static double seconds(clockid_t clock)
{
    struct timespec time;
    clock_gettime(clock, &time);
    return time.tv_sec + 1e-9 * time.tv_nsec;
}

stamp now(void)
{
    return (stamp){seconds(CLOCK_MONOTONIC), seconds(CLOCK_PROCESS_CPUTIME_ID)};
}

void finish(const job *j, const vec *pixels, double rays, stamp start, stamp built, stamp done)
{
    size_t count = (size_t)j->width * j->height;
    FILE *file = open_file(j->output, "wb");
    fprintf(file, "PF\n%d %d\n-1.0\n", j->width, j->height);
    if (fwrite(pixels, sizeof *pixels, count, file) != count || fclose(file) != 0)
        fail(j->output, "cannot write");
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    printf("build_s=%g render_s=%g cpu_s=%g rays=%.0f peak_mb=%g\n", built.wall - start.wall,
           done.wall - built.wall, done.cpu - built.cpu, rays, usage.ru_maxrss / 1024.0);
}
