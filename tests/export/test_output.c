// A file appears whole or not at all, wherever its path leads.
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>
#include <zlib.h>

#include "app/base/file_name.h"
#include "app/export/output.h"
#include "loop/memory.h"
#include "tests/export/folder.h"

static char *save(const char *path, const char *text) {
    output file = {0};
    char *error = output_open(&file, path);
    if (error) {
        return error;
    }
    fputs(text, file.file);
    return output_commit(&file);
}

static void the_old_file_stays_until_the_commit(void **state) {
    (void)state;
    write_text("a.json", "old");
    chmod("a.json", 0640);
    output file = {0};
    assert_succeeds(output_open(&file, "a.json"));
    fputs("unwanted", file.file);
    fflush(file.file);
    assert_file_holds("a.json", "old");
    output_discard(&file);
    assert_file_holds("a.json", "old");

    assert_succeeds(save("a.json", "new"));
    assert_file_holds("a.json", "new");
    struct stat status;
    stat("a.json", &status);
    assert_int_equal(status.st_mode & 0777, 0640);
    assert_int_equal(folder_count_files(), 1);
}

static void a_killed_process_leaves_nothing(void **state) {
    (void)state;
    write_text("a.json", "old");
    pid_t child = fork();
    if (child == 0) {
        output file = {0};
        if (!output_open(&file, "a.json") && fputs("half", file.file) > 0 &&
            fflush(file.file) == 0) {
            raise(SIGKILL);
        }
        _exit(1);
    }
    int status = 0;
    waitpid(child, &status, 0);
    assert_true(WIFSIGNALED(status));
    assert_file_holds("a.json", "old");
    assert_int_equal(folder_count_files(), 1);
}

// A limit on file size stands in for a full disk.
static void a_failed_write_keeps_the_old_file(void **state) {
    (void)state;
    write_text("a.json", "old");
    char *text = memset(ll_alloc(100001, 1), 'x', 100000);
    struct rlimit usual;
    getrlimit(RLIMIT_FSIZE, &usual);
    signal(SIGXFSZ, SIG_IGN);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){1000, usual.rlim_max});
    char *error = save("a.json", text);
    setrlimit(RLIMIT_FSIZE, &usual);
    free(text);
    assert_fails(error, "cannot write a.json: File too large");
    assert_file_holds("a.json", "old");
    assert_int_equal(folder_count_files(), 1);
}

static void bad_paths_are_refused_beforehand(void **state) {
    (void)state;
    write_text("plain", "");
    assert_int_equal(symlink("circle", "circle"), 0);
    assert_fails(output_check("missing/a.png"), "missing/a.png: No such file");
    assert_fails(output_check("missing/"), "No such file");
    assert_fails(output_check("two\nlines/a.png"), "No such file");
    assert_fails(output_check(""), "No such file");
    assert_fails(output_check("."), "Is a directory");
    assert_fails(output_check("plain/a.png"), "Not a directory");
    assert_fails(output_check("circle"), "symbolic links");
    assert_succeeds(output_check("fine.png"));
    assert_int_equal(folder_count_files(), 2);
}

static void links_are_followed(void **state) {
    (void)state;
    mkdir("slides", 0700);
    assert_int_equal(symlink("real", "slides/link"), 0);
    assert_succeeds(save("slides/link", "first"));
    assert_succeeds(save("slides/link", "second"));
    assert_file_holds("slides/real", "second");
}

static void a_fifo_is_written_to_and_stays_one(void **state) {
    (void)state;
    mkfifo("fifo", 0600);
    int reader = open("fifo", O_RDONLY | O_NONBLOCK);
    assert_succeeds(save("fifo", "through"));
    char received[16] = "";
    assert_int_equal(read(reader, received, sizeof received), 7);
    assert_string_equal(received, "through");
    close(reader);
}

static char *save_with_stdout(int descriptor, const char *path, const char *text) {
    fflush(stdout);
    int usual = dup(STDOUT_FILENO);
    dup2(descriptor, STDOUT_FILENO);
    char *error = save(path, text);
    dup2(usual, STDOUT_FILENO);
    close(usual);
    return error;
}

static void standard_output_is_added_to(void **state) {
    (void)state;
    write_text("log", "printed ");
    int log = open("log", O_WRONLY | O_APPEND);
    assert_succeeds(save_with_stdout(log, "-", "one "));
    assert_succeeds(save_with_stdout(log, "/dev/stdout", "two"));
    close(log);
    assert_file_holds("log", "printed one two");
}

static void a_closed_pipe_is_an_error(void **state) {
    (void)state;
    int ends[2];
    assert_int_equal(pipe(ends), 0);
    close(ends[0]);
    signal(SIGPIPE, SIG_DFL);
    assert_fails(save_with_stdout(ends[1], "-", "text"), "standard output: Broken pipe");
    close(ends[1]);
}

static void only_the_number_in_a_name_is_expanded(void **state) {
    (void)state;
    const char *cases[][2] = {
        {"step-%d.png", "step-7.png"},   {"%03d.png", "007.png"},  {"100%-%2d.png", "100%-07.png"},
        {"%s%n%d%d.png", "%s%n7%d.png"}, {"%999999d", "%999999d"}, {"plain%", "plain%"},
    };
    for (size_t i = 0; i < LL_COUNT(cases); i++) {
        char *name = name_with_number(cases[i][0], 7);
        assert_string_equal(name, cases[i][1]);
        free(name);
    }
}

static void the_users_own_files_are_never_replaced(void **state) {
    (void)state;
    static const char *const kept[][3] = {
        {"a.json", "{\n  \"metadata\": {\"source\": \"DevTools\"},\"traceEvents\" : []}",
         "recording"},
        {"array", "\xef\xbb\xbf\r\n[{\"ph\":\"X\"},", "recording"},
        {"profile.json", "{\"nodes\":[],\"samples\":[]}", "recording"},
        {"a.CPUPROFILE", "cut short", "recording"},
        {"a.MJS", "go();", "a script. To open it: looplab a.MJS"},
        {"a.html", "<p>", "a page"},
        {"a.cues", "next\n", "a talk. To open it: looplab --cues a.cues"},
        {"edited.txt", "looplab-cues 1\n# A saved run.\n0.000ms: demo\nnext\n", "a talk"},
    };
    for (size_t i = 0; i < LL_COUNT(kept); i++) {
        write_text(kept[i][0], kept[i][1]);
        assert_fails(save(kept[i][0], "new"), kept[i][2]);
        assert_file_holds(kept[i][0], kept[i][1]);
    }
    assert_int_equal(symlink("a.MJS", "link.json"), 0);
    assert_fails(output_check("link.json"), "a script");

    gzFile zipped = gzopen("late.gz", "w");
    gzputs(zipped, "{\"metadata\":\"");
    for (int i = 0; i < 100000; i++) {
        gzputc(zipped, 'x');
    }
    gzputs(zipped, "\",\"traceEvents\":[]}");
    gzclose(zipped);
    assert_fails(output_check("late.gz"), "recording");

    static const char *const replaced[][2] = {
        {"b.json", "{\"metadata\":{\"source\":\"looplab 0.1.0\"},\n\"traceEvents\":[]}"},
        {"stats.json", "{\n  \"refresh_hz\": 60\n}"},
        {"b.cues", "looplab-cues 1\n# A saved run.\n0.000ms: demo\n"},
        {"b.html", "<meta name=\"generator\" content=\"looplab\">"},
        {"empty.js", ""},
    };
    for (size_t i = 0; i < LL_COUNT(replaced); i++) {
        write_text(replaced[i][0], replaced[i][1]);
        assert_succeeds(save(replaced[i][0], "new"));
    }
}

static void leftovers_of_a_longer_series_are_named(void **state) {
    (void)state;
    write_text("s02.png", "");
    write_text("s03.png", "");
    write_text("s12.png", "");
    assert_fails(output_find_leftovers("s%02d.png", 2), "s03.png to s12.png are old");
    assert_fails(output_find_leftovers("s%02d.png", 3), "s12.png is older");
    assert_null(output_find_leftovers("s%02d.png", 12));
    assert_null(output_find_leftovers("s02.png", 1));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FOLDER_TEST(the_old_file_stays_until_the_commit),
        FOLDER_TEST(a_killed_process_leaves_nothing),
        FOLDER_TEST(a_failed_write_keeps_the_old_file),
        FOLDER_TEST(bad_paths_are_refused_beforehand),
        FOLDER_TEST(the_users_own_files_are_never_replaced),
        FOLDER_TEST(leftovers_of_a_longer_series_are_named),
        FOLDER_TEST(links_are_followed),
        FOLDER_TEST(a_fifo_is_written_to_and_stays_one),
        FOLDER_TEST(standard_output_is_added_to),
        FOLDER_TEST(a_closed_pipe_is_an_error),
        cmocka_unit_test(only_the_number_in_a_name_is_expanded),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
