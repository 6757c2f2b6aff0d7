#include "image_support.h"
#include "io/file.h"

#include <dirent.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdio.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

static lr_error error;

static bool write_text(const char *path, const char *text)
{
    return lr_write_file(path, text, strlen(text), &error);
}

static void assert_holds(const char *path, const char *text)
{
    lr_buffer contents;
    assert_true(lr_read_file(path, &contents, &error));
    assert_int_equal(contents.size, strlen(text));
    assert_string_equal((const char *)contents.bytes, text);
    lr_buffer_free(&contents);
}

static mode_t mode_of(const char *path)
{
    struct stat status;
    assert_int_equal(lstat(path, &status), 0);
    return status.st_mode;
}

static int count_entries(void)
{
    DIR *folder = opendir(".");
    int count = -2;
    while (readdir(folder))
        count++;
    closedir(folder);
    return count;
}

static void extensions_come_from_the_base_name(void **state)
{
    (void)state;
    assert_string_equal(lr_path_extension("a.b/c.tar.PNG"), "PNG");
    assert_string_equal(lr_path_extension("a.b/c"), "");
    assert_string_equal(lr_path_extension("c."), "");
    assert_true(lr_equal_ignoring_case("JpEg", "jPeG"));
    assert_false(lr_equal_ignoring_case("jpg", "jpgx"));
    assert_false(lr_equal_ignoring_case("[", "{"));
}

static void writing_creates_folders_and_replaces_files(void **state)
{
    (void)state;
    assert_true(write_text("a b//ü/../%s/-file", "a longer first text"));
    assert_true(write_text("a b/%s/-file", "second"));
    assert_holds("a b/%s/-file", "second");
    assert_true(lr_write_file("empty", NULL, 0, &error));
    assert_holds("empty", "");

    char longest_name[256] = {0};
    memset(longest_name, 'n', sizeof longest_name - 1);
    assert_true(write_text(longest_name, "text"));
    assert_int_equal(count_entries(), 3);
}

static void failures_name_the_path_and_the_cause(void **state)
{
    (void)state;
    assert_true(write_text("folder/file", "text"));
    assert_refused(write_text("folder", "text"), "cannot write 'folder': Is a directory");
    assert_refused(write_text("new/", "text"), "Is a directory");
    assert_refused(write_text("folder/file/inside", "text"), "Not a directory");
    assert_refused(write_text("", "text"), "No such file");
    char endless[6000] = {0};
    memset(endless, 'n', sizeof endless - 1);
    assert_refused(write_text(endless, "text"), "File name too long");
    assert_int_equal(count_entries(), 1);

    lr_buffer contents;
    assert_refused(lr_read_file("gone", &contents, &error), "cannot read 'gone': No such file");
    assert_refused(lr_read_file("folder", &contents, &error), "Is a directory");
    assert_int_equal(mkfifo("pipe", 0600), 0);
    assert_refused(lr_read_file("pipe", &contents, &error), "not a regular file");
}

static void a_new_file_obeys_the_umask_and_an_old_one_keeps_its_mode(void **state)
{
    (void)state;
    mode_t mask = umask(027);
    assert_true(write_text("file", "first"));
    assert_int_equal(mode_of("file") & 0777, 0640);
    chmod("file", 0666);
    assert_true(write_text("file", "second"));
    assert_int_equal(mode_of("file") & 0777, 0666);
    umask(mask);
}

static void a_read_only_file_is_kept(void **state)
{
    (void)state;
    const uid_t nobody = 65534;
    assert_true(write_text("file", "old"));
    chmod("file", 0444);
    chmod(".", 0777);
    bool is_root = geteuid() == 0;
    if (is_root && seteuid(nobody) != 0)
        skip();
    bool written = write_text("file", "new");
    assert_true(!is_root || seteuid(0) == 0);
    assert_false(written);
    assert_non_null(strstr(error.message, "Permission denied"));
    assert_holds("file", "old");
}

static void links_are_followed_and_stay_links(void **state)
{
    (void)state;
    mkdir("links", 0700);
    assert_int_equal(symlink("../real/file", "links/inner") | symlink("links/inner", "outer"), 0);
    assert_true(write_text("outer", "first"));
    assert_true(write_text("outer", "second"));
    assert_holds("real/file", "second");
    assert_true(S_ISLNK(mode_of("outer")) && S_ISLNK(mode_of("links/inner")));
    assert_int_equal(symlink("loop", "loop"), 0);
    assert_refused(write_text("loop", "text"), "symbolic links");
}

static void a_pipe_is_written_and_not_replaced(void **state)
{
    (void)state;
    assert_int_equal(mkfifo("pipe", 0600), 0);
    int reader = open("pipe", O_RDONLY | O_NONBLOCK);
    assert_true(write_text("pipe", "text"));
    char text[8] = {0};
    assert_int_equal(read(reader, text, sizeof text), 4);
    assert_string_equal(text, "text");
    assert_true(S_ISFIFO(mode_of("pipe")));
    close(reader);
}

/* Makes "stream" lead to an open file, as /dev/stdout does. */
static void link_to_descriptor(int file)
{
    char path[32];
    snprintf(path, sizeof path, "/proc/self/fd/%d", file);
    assert_int_equal(symlink(path, "stream"), 0);
}

static void a_redirected_stream_is_continued(void **state)
{
    (void)state;
    int file = open("log", O_WRONLY | O_CREAT, 0600);
    assert_int_equal(write(file, "one ", 4), 4);
    link_to_descriptor(file);
    assert_true(write_text("stream", "two"));
    assert_holds("log", "one two");
    close(file);
}

static void a_full_device_is_reported(void **state)
{
    (void)state;
    int file = open("/dev/full", O_WRONLY);
    if (file < 0)
        skip();
    link_to_descriptor(file);
    assert_refused(write_text("stream", "text"), "No space left");
    close(file);
}

static void a_file_that_does_not_fit_leaves_the_old_one(void **state)
{
    (void)state;
    assert_true(write_text("file", "old"));
    struct rlimit usual;
    getrlimit(RLIMIT_FSIZE, &usual);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){4, usual.rlim_max});
    bool written = write_text("file", "far too long");
    setrlimit(RLIMIT_FSIZE, &usual);
    assert_false(written);
    assert_non_null(strstr(error.message, "File too large"));
    assert_holds("file", "old");
    assert_int_equal(count_entries(), 1);
}

/* Returns NULL if it ever saw anything but one writer's whole file. */
static void *write_and_read_back(void *letter)
{
    char text[20000];
    memset(text, *(const char *)letter, sizeof text);
    bool whole = true;
    for (int i = 0; i < 10 && whole; i++) {
        lr_buffer seen = {0};
        whole = lr_write_file("a/b/file", text, sizeof text, NULL) &&
                lr_read_file("a/b/file", &seen, NULL) && seen.size == sizeof text &&
                memcmp(seen.bytes, seen.bytes + 1, seen.size - 1) == 0;
        lr_buffer_free(&seen);
    }
    return whole ? letter : NULL;
}

static void writers_may_race_for_one_file(void **state)
{
    (void)state;
    char letters[] = "abcd";
    pthread_t threads[4];
    void *results[4];
    for (int i = 0; i < 4; i++)
        assert_int_equal(pthread_create(&threads[i], NULL, write_and_read_back, letters + i), 0);
    for (int i = 0; i < 4; i++)
        pthread_join(threads[i], &results[i]);
    for (int i = 0; i < 4; i++)
        assert_non_null(results[i]);
    assert_int_equal(chdir("a/b"), 0);
    assert_int_equal(count_entries(), 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(extensions_come_from_the_base_name),
        scratch_test(writing_creates_folders_and_replaces_files),
        scratch_test(failures_name_the_path_and_the_cause),
        scratch_test(a_new_file_obeys_the_umask_and_an_old_one_keeps_its_mode),
        scratch_test(a_read_only_file_is_kept),
        scratch_test(links_are_followed_and_stay_links),
        scratch_test(a_pipe_is_written_and_not_replaced),
        scratch_test(a_redirected_stream_is_continued),
        scratch_test(a_full_device_is_reported),
        scratch_test(a_file_that_does_not_fit_leaves_the_old_one),
        scratch_test(writers_may_race_for_one_file),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
