/* Loading Assimp, and having it import a file. */
#include "base/error.h"
#include "base/interrupt.h"
#include "base/threads.h"
#include "io/model/assimp/reader.h"

#ifdef LR_HAVE_ASSIMP

#include <string.h>

/* Assimp's C interface keeps its last error in a global, so only one thread could import at a time.
 * Its C++ class Importer has no such limit. An Importer is a single pointer, and is called here by
 * the names that GCC and Clang give its methods. */
typedef struct {
    void *state;
} importer;

typedef struct {
    lr_assimp_functions c;
    void (*construct)(importer *self);
    void (*destroy)(importer *self); /* and its scene */
    const struct aiScene *(*read_file)(importer *self, const char *path, unsigned steps);
    const char *(*last_error)(const importer *self);
} library;

/* Assimp cannot be stopped, so it reads on a thread of its own, which Ctrl-C leaves to finish. */
typedef struct {
    lr_handle handle;
    library assimp;
    importer reader;
    const struct aiScene *scene;
    atomic_bool is_done;
    char path[];
} import;

bool lr_has_assimp(void)
{
    return true;
}

static bool load_library(library *assimp, lr_error *error)
{
#define C_SYMBOL(function) LR_SYMBOL(lr_assimp_functions, function)
    static const lr_symbol symbols[] = {
        {"_ZN6Assimp8ImporterC1Ev", offsetof(library, construct)},
        {"_ZN6Assimp8ImporterD1Ev", offsetof(library, destroy)},
        {"_ZN6Assimp8Importer8ReadFileEPKcj", offsetof(library, read_file)},
        {"_ZNK6Assimp8Importer14GetErrorStringEv", offsetof(library, last_error)},
        LR_ASSIMP_FUNCTIONS(C_SYMBOL)};
    lr_library_failure failure;
    return lr_library_load(LR_ASSIMP_LIBRARY, symbols, sizeof symbols / sizeof *symbols, assimp,
                           &failure) ||
           lr_fail(error, LR_ERROR_UNAVAILABLE, "cannot load Assimp: %s", failure.text);
}

static void clear_import(void *self)
{
    import *job = self;
    job->assimp.destroy(&job->reader);
}

static void *run_import(void *self)
{
    import *job = self;
    job->scene = job->assimp.read_file(&job->reader, job->path, 0);
    job->is_done = true;
    lr_release(job);
    return NULL;
}

static bool await_scene(import *job, lr_error *error)
{
    pthread_t thread;
    if (!lr_thread_start(&thread, run_import, lr_retain(job), error)) {
        lr_release(job);
        return false;
    }
    while (!job->is_done) {
        if (!lr_keep_going(error)) {
            pthread_detach(thread);
            return false;
        }
        lr_sleep(1e-3);
    }
    pthread_join(thread, NULL);
    return job->scene ||
           lr_fail(error, LR_ERROR_FORMAT, "%s", job->assimp.last_error(&job->reader));
}

bool lr_assimp_read(lr_assimp_format format, lr_assets *assets, bool animated, lr_doc *doc,
                    lr_error *error)
{
    library assimp;
    size_t path_size = strlen(assets->model_path) + 1;
    import *job = load_library(&assimp, error)
                      ? lr_handle_create(sizeof *job + path_size, clear_import, error)
                      : NULL;
    if (!job)
        return false;
    job->assimp = assimp;
    assimp.construct(&job->reader);
    memcpy(job->path, assets->model_path, path_size);
    bool ok = await_scene(job, error);
    /* An FBX's meshes are stored as they were modelled, but its bones as they were last posed. */
    lr_assimp_reader reader = {.ai = &assimp.c,
                               .scene = ok ? job->scene : NULL,
                               .format = format,
                               .deforms = animated || format == LR_ASSIMP_DAE,
                               .assets = assets,
                               .doc = doc,
                               .error = error};
    ok = ok && lr_assimp_read_nodes(&reader) && lr_assimp_read_meshes(&reader) &&
         (!animated || lr_assimp_read_animations(&reader)) && lr_doc_place_nodes(doc, error);
    lr_names_free(&reader.names);
    free(reader.named_nodes.items);
    free(reader.sources.items);
    lr_release(job);
    return ok;
}

#else

bool lr_has_assimp(void)
{
    return false;
}

bool lr_assimp_read(lr_assimp_format format, lr_assets *assets, bool animated, lr_doc *doc,
                    lr_error *error)
{
    (void)format, (void)assets, (void)animated, (void)doc;
    return lr_fail(error, LR_ERROR_UNAVAILABLE,
                   "this format needs Assimp; install libassimp-dev and rebuild luaray");
}

#endif
