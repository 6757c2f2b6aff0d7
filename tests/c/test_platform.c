/* What src/platform promises on every system. The program starts itself to have a child. */
#include "base/interrupt.h"
#include "base/threads.h"
#include "platform/files.h"
#include "platform/library.h"
#include "platform/process.h"

#include <errno.h>
#include <ftw.h>
#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

static char *this_program;
static char folder[] = "/tmp/luaray-platform-XXXXXX";

static const char *in_folder(const char *name)
{
    static char path[LR_PATH_MAX];
    snprintf(path, sizeof path, "%s/%s", folder, name);
    return path;
}

static void put(const char *name, const char *text)
{
    assert_int_equal(lr_file_replace(in_folder(name), text, strlen(text)), 0);
}

static bool count_matches(void *count, const char *name)
{
    *(int *)count += strcmp(name, "a b.txt") == 0;
    return true;
}

static void files_are_replaced_read_and_listed(void **state)
{
    (void)state;
    put("new/a b.txt", "the first version");
    put("new/a b.txt", "a\r\n\032b"); /* what Windows' text mode would change */
    int file, matches = 0;
    lr_file_info opened, named, parent;
    char text[16] = "";
    size_t count;
    assert_int_equal(lr_file_open(in_folder("new/a b.txt"), &file, &opened), 0);
    assert_int_equal(lr_file_read(file, text, sizeof text, &count), 0);
    lr_file_close(file);
    assert_string_equal(text, "a\r\n\032b");
    assert_true(count == 5 && opened.size == 5 && opened.kind == LR_FILE_REGULAR);
    assert_true(opened.modified > 1.6e18); /* after 2020 */

    assert_int_equal(lr_file_stat(in_folder("new/../new/a b.txt"), &named), 0);
    assert_int_equal(lr_file_stat(in_folder("new"), &parent), 0);
    assert_true(named.index == opened.index && parent.index != opened.index);
    assert_int_equal(parent.kind, LR_FILE_FOLDER);
    assert_int_equal(lr_folder_list(in_folder("new"), count_matches, &matches), 0);
    assert_int_equal(matches, 1);
    assert_int_equal(lr_file_stat(in_folder("absent"), &named), ENOENT);
    assert_int_equal(lr_file_replace(in_folder("new"), "", 0), EISDIR);
}

static void a_wait_ends_by_its_deadline(void **state)
{
    (void)state;
    pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    pthread_cond_t never;
    lr_condition_init(&never);
    pthread_mutex_lock(&lock);
    int waits = 0;
    for (double deadline = lr_now() + 0.05; lr_now() < deadline; waits++)
        lr_condition_wait(&never, &lock, deadline);
    lr_condition_wait(&never, &lock, -INFINITY);
    pthread_mutex_unlock(&lock);
    pthread_cond_destroy(&never);
    assert_in_range(waits, 0, 50); /* it slept, and did not spin */
}

static bool after_ten(void *calls)
{
    return *(atomic_int *)calls >= 10;
}

static bool count_call(void *calls, size_t i, lr_error *error)
{
    (void)i, (void)error;
    ++*(atomic_int *)calls;
    return true;
}

static void a_watch_stops_every_thread_of_a_loop(void **state)
{
    (void)state;
    atomic_int calls = 0;
    lr_error error;
    lr_set_watch((lr_watch){after_ten, &calls});
    bool done = lr_parallel_for(1000000, 4, count_call, &calls, &error);
    lr_set_watch((lr_watch){0});
    assert_false(done);
    assert_int_equal(error.status, LR_ERROR_CANCELLED);
    assert_in_range(calls, 10, 13);
}

static void a_library_gives_its_functions_or_says_why_not(void **state)
{
    (void)state;
    typedef struct {
        LR_FUNCTION_POINTER(cos)
    } maths;
    maths loaded;
    lr_library_failure failure;
    const char *name = LR_LIBRARY_NAME("libm.so.6", "libSystem.dylib", "msvcrt.dll");
    const lr_symbol symbols[] = {LR_SYMBOL(maths, cos){"no_such_function", 0}};
    assert_true(lr_library_load(name, symbols, 1, &loaded, &failure));
    assert_true(loaded.cos(0) == 1);
    assert_false(lr_library_load(name, symbols, 2, &loaded, &failure));
    assert_non_null(strstr(failure.text, "no_such_function"));
    assert_false(lr_library_load("no_such_library", symbols, 1, &loaded, &failure));
    assert_non_null(strstr(failure.text, "no_such_library"));
}

/* Prints its arguments, and the size of its input to stderr. */
static int be_the_child(char **words)
{
    for (; *words; words++)
        printf("[%s]", *words);
    size_t size = 0;
    while (getchar() != EOF)
        size++;
    fprintf(stderr, "%zu", size);
    return 7;
}

static void assert_printed(lr_child *child, lr_child_stream stream, const char *expected)
{
    int file;
    size_t size, count;
    char text[256] = "";
    assert_int_equal(lr_child_output(child, stream, &file, &size), 0);
    assert_int_equal(size, strlen(expected));
    assert_int_equal(lr_file_read(file, text, size, &count), 0);
    assert_string_equal(text, expected);
}

static void a_child_gets_its_arguments_as_text(void **state)
{
    (void)state;
    const char *emulator = getenv("EMULATOR");
    if (emulator && strstr(emulator, "qemu"))
        skip(); /* an emulated program cannot start one of its own kind */
    char *argv[] = {this_program, "", "a b", "\"q\"", "end\\", "\\\\\" %PATH% $(x) & ^", NULL};
    static const char input[1 << 20]; /* more than a pipe holds */
    lr_child *child;
    assert_int_equal(lr_child_start(argv, &child), 0);
    for (size_t done = 0, count; done < sizeof input; done += count)
        assert_int_equal(lr_child_write(child, input + done, sizeof input - done, &count), 0);
    int status;
    while (!lr_child_wait(child, &status))
        continue;
    assert_int_equal(status, 7);
    assert_printed(child, LR_CHILD_STDOUT, "[][a b][\"q\"][end\\][\\\\\" %PATH% $(x) & ^]");
    assert_printed(child, LR_CHILD_STDERR, "1048576");
    lr_child_free(child);

    assert_int_equal(lr_child_start(argv, &child), 0);
    lr_child_free(child); /* returns, though the child still waits for input */
    assert_int_equal(lr_child_start((char *[]){"no-such-program", NULL}, &child), ENOENT);
}

#ifdef __linux__
#include "platform/posix/cgroup.h"

#include <limits.h>

static int quota_for(const char *membership)
{
    put("self", membership);
    return lr_cgroup_cpu_quota(in_folder("self"), folder);
}

static void the_tightest_cpu_quota_counts(void **state)
{
    (void)state;
    put("pod/job/cpu.max", "max 100000\n");
    assert_int_equal(quota_for("0::/pod/job\n"), INT_MAX);
    put("pod/cpu.max", "250000 100000\n");
    assert_int_equal(quota_for("0::/pod/job\n"), 3);
    put("pod/job/cpu.max", "5000 100000\n");
    assert_int_equal(quota_for("0::/pod/job\n"), 1);

    /* Version 1 in Docker, where the container's own group is at the root. */
    put("cpu/cpu.cfs_period_us", "50000\n");
    put("cpu/cpu.cfs_quota_us", "-1\n");
    assert_int_equal(quota_for("4:cpu,cpuacct:/docker/1f\n0::/\n"), INT_MAX);
    put("cpu/cpu.cfs_quota_us", "200000\n");
    assert_int_equal(quota_for("5:cpuset:/\n4:cpu,cpuacct:/docker/1f\n0::/\n"), 4);
    assert_int_equal(quota_for("5:cpuset:/docker/1f\nnonsense"), INT_MAX);
}
#endif

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *place)
{
    (void)status, (void)type, (void)place;
    return remove(path);
}

int main(int argc, char **argv)
{
    if (argc > 1)
        return be_the_child(argv + 1);
    this_program = argv[0];
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(files_are_replaced_read_and_listed),
        cmocka_unit_test(a_wait_ends_by_its_deadline),
        cmocka_unit_test(a_watch_stops_every_thread_of_a_loop),
        cmocka_unit_test(a_library_gives_its_functions_or_says_why_not),
        cmocka_unit_test(a_child_gets_its_arguments_as_text),
#ifdef __linux__
        cmocka_unit_test(the_tightest_cpu_quota_counts),
#endif
    };
    if (!mkdtemp(folder))
        return 1;
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    nftw(folder, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
    return failures;
}
