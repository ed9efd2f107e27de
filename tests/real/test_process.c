// Child processes and their pipes: what they are given, and that nothing of them is left.
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>
#ifdef __linux__
#include <sys/prctl.h>
#endif

#include "app/base/process.h"
#include "app/real/chromium/sampler.h"
#include "app/real/message_pipe.h"
#include "loop/memory.h"
#include "tests/testing.h"

enum { PATIENCE_MS = 40000 };

static process *start_shell(const char *script, int input, int output) {
    char *error = NULL;
    process *shell = process_create(&error);
    assert_non_null(shell);
    process_command command = {
        (const char *[]){"/bin/sh", "-c", script, "test", process_folder(shell), NULL},
        (const char *[]){"HOME=/set/by/the/test", NULL},
        {-1, -1, -1, input, output},
    };
    assert_null(process_start(shell, &command));
    return shell;
}

static int wait_for_status(process *child) {
    int status = -1;
    for (int waited = 0; !process_has_ended(child, &status); waited++) {
        assert_true(waited < PATIENCE_MS);
        usleep(1000);
    }
    return status;
}

// It closes when the last process that holds its other end is gone.
static void expect_closed(int reading_end) {
    char byte = 0;
    assert_int_equal(poll(&(struct pollfd){reading_end, POLLIN, 0}, 1, PATIENCE_MS), 1);
    assert_int_equal(read(reading_end, &byte, 1), 0);
    close(reading_end);
}

static void tells_how_it_ended(void **state) {
    (void)state;
    static const struct {
        const char *script;
        int status;
    } cases[] = {{"test \"$HOME\" = /set/by/the/test && test -d \"$1\" && exit 7", 7},
                 {"kill -s TERM $$", 128 + SIGTERM}};
    for (size_t i = 0; i < LL_COUNT(cases); i++) {
        process *shell = start_shell(cases[i].script, -1, -1);
        assert_int_equal(wait_for_status(shell), cases[i].status);
        process_destroy(shell, true);
    }
}

#define FAMILY "trap '' TERM HUP; mkdir -p \"$1/a/b\"; sleep 600 & printf %s \"$1\" >&4; wait"

static void read_folder(int reading_end, char folder[4096]) {
    ssize_t length = read(reading_end, folder, 4095);
    assert_true(length > 0);
    folder[length] = '\0';
}

static void takes_its_children_and_folder_along(void **state) {
    (void)state;
    int ends[2];
    char folder[4096];
    assert_true(process_pipe(ends));
    process *shell = start_shell(FAMILY, -1, ends[1]);
    close(ends[1]);
    read_folder(ends[0], folder);
    assert_int_equal(access(folder, F_OK), 0);
    process_destroy(shell, true);
    assert_int_equal(access(folder, F_OK), -1);
    expect_closed(ends[0]);
}

static void leaves_nothing_when_its_parent_is_killed(void **state) {
    (void)state;
    int ends[2];
    int started[2];
    char folder[4096];
    assert_true(process_pipe(ends));
    assert_true(process_pipe(started));
    pid_t parent = fork();
    if (parent == 0) {
        start_shell(FAMILY, -1, ends[1]);
        close(started[1]);
        pause();
    }
    close(ends[1]);
    close(started[1]);
    expect_closed(started[0]);
    read_folder(ends[0], folder);
    kill(parent, SIGKILL);
    waitpid(parent, NULL, 0);
    expect_closed(ends[0]);
    for (int waited = 0; access(folder, F_OK) == 0; waited++) {
        assert_true(waited < PATIENCE_MS);
        usleep(1000);
    }
}

static void names_a_program_that_cannot_start(void **state) {
    (void)state;
    char *error = NULL;
    process *child = process_create(&error);
    error = process_start(
        child,
        &(process_command){(const char *[]){"/no/such/program", NULL}, NULL, {-1, -1, -1, -1, -1}});
    assert_string_equal(error, "cannot start /no/such/program: No such file or directory");
    free(error);
    process_destroy(child, true);

    char *shell = process_find("sh");
    assert_non_null(shell);
    free(shell);
    assert_null(process_find("no such program"));
    assert_null(process_find("/tmp"));
}

static void note_message(void *context, char *message, size_t length) {
    if (!message) {
        strbuf_add(context, "(too long) ");
    } else if (length > 20) {
        strbuf_printf(context, "(%zu bytes) ", length);
    } else {
        strbuf_printf(context, "%s ", message);
    }
}

static void expect_messages(const char *script, size_t bytes_to_send, const char *expected) {
    message_pipe pipe;
    assert_true(message_pipe_open(&pipe, '\n'));
    process *shell = start_shell(script, pipe.child_input, pipe.child_output);
    message_pipe_close_child_ends(&pipe);
    char *bytes = ll_alloc(bytes_to_send + 1, 1);
    message_pipe_send(&pipe, memset(bytes, 'x', bytes_to_send), bytes_to_send);
    strbuf seen = {0};
    do {
        struct pollfd waits[2];
        message_pipe_fill_poll(&pipe, waits);
        assert_true(poll(waits, 2, PATIENCE_MS) > 0);
    } while (message_pipe_exchange(&pipe, note_message, &seen));
    assert_string_equal(strbuf_text(&seen), expected);
    strbuf_free(&seen);
    free(bytes);
    message_pipe_close(&pipe);
    process_destroy(shell, true);
}

static void carries_messages_whole(void **state) {
    (void)state;
    expect_messages("exec >&4; printf 'one\\ntw'; sleep 0.05; printf 'o\\ncut sho'", 0, "one two ");
    // More than a pipe holds, so neither side can finish before the other has begun.
    expect_messages("head -n 1 <&3 >&4", 1 << 20, "(1048576 bytes) ");
    expect_messages("exec >&4; head -c 68000000 /dev/zero; echo; echo next", 0, "(too long) next ");
}

static void slows_only_the_threads_that_sample(void **state) {
    (void)state;
#ifdef __linux__
    int usual = prctl(PR_GET_TIMERSLACK);
    sampler_set_slow(getpid(), true);
    assert_int_equal(prctl(PR_GET_TIMERSLACK), usual);
    prctl(PR_SET_NAME, "v8:ProfEvntProc");
    sampler_set_slow(getpid(), true);
    bool is_settable = access("/proc/self/timerslack_ns", W_OK) == 0;
    assert_int_equal(prctl(PR_GET_TIMERSLACK), is_settable ? 1900000 : usual);
    sampler_set_slow(getpid(), false);
    assert_int_equal(prctl(PR_GET_TIMERSLACK), usual);
#else
    skip();
#endif
}

int main(void) {
    signal(SIGPIPE, SIG_IGN);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(tells_how_it_ended),
        cmocka_unit_test(takes_its_children_and_folder_along),
        cmocka_unit_test(leaves_nothing_when_its_parent_is_killed),
        cmocka_unit_test(names_a_program_that_cannot_start),
        cmocka_unit_test(carries_messages_whole),
        cmocka_unit_test(slows_only_the_threads_that_sample),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
