#include "app/export/ffmpeg.h"

#include <assert.h>
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "app/base/process.h"
#include "loop/memory.h"

#ifdef __APPLE__
extern char **environ;
#endif

enum { FIRST_FILE = 3, MOST_ARGUMENTS = 96 };

static int spawn(pid_t *process, char *command, const int descriptors[FIRST_FILE + FFMPEG_FILES]) {
    char *arguments[MOST_ARGUMENTS + 1] = {0};
    for (size_t i = 0; command && i < MOST_ARGUMENTS; i++) {
        arguments[i] = strsep(&command, " ");
    }
    assert(!command);
    // They are moved out of the way first, or putting one in its place could close the next.
    int moved[FIRST_FILE + FFMPEG_FILES];
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    for (int i = 0; i < (int)LL_COUNT(moved); i++) {
        moved[i] =
            descriptors[i] < 0 ? -1 : fcntl(descriptors[i], F_DUPFD_CLOEXEC, LL_COUNT(moved));
        if (moved[i] >= 0) {
            posix_spawn_file_actions_adddup2(&actions, moved[i], i);
        }
    }
    int error = posix_spawnp(process, "ffmpeg", &actions, NULL, arguments, environ);
    posix_spawn_file_actions_destroy(&actions);
    for (size_t i = 0; i < LL_COUNT(moved); i++) {
        if (moved[i] >= 0) {
            close(moved[i]);
        }
    }
    return error;
}

static void release(ffmpeg *run) {
    if (run->messages) {
        fclose(run->messages);
    }
    *run = (ffmpeg){0};
}

static char *failure_to_start(ffmpeg *run, int error) {
    release(run);
    return error == ENOENT ? ll_strdup("video needs ffmpeg, which is not installed or not on PATH")
                           : ll_format("cannot start ffmpeg: %s", strerror(error));
}

char *ffmpeg_start(ffmpeg *run, const char *arguments, FILE *const files[FFMPEG_FILES]) {
    assert(!run->process);
    int ends[2];
    run->messages = tmpfile();
    if (!run->messages || !process_pipe(ends)) {
        return failure_to_start(run, errno);
    }
    int descriptors[FIRST_FILE + FFMPEG_FILES] = {ends[0], fileno(run->messages),
                                                  fileno(run->messages)};
    for (size_t i = 0; i < FFMPEG_FILES; i++) {
        descriptors[FIRST_FILE + i] = files[i] ? fileno(files[i]) : -1;
        if (files[i]) {
            lseek(fileno(files[i]), 0, SEEK_SET);
        }
    }
    // Without -xerror, ffmpeg 5 exits with 0 when it could not write a file's last part.
    char *command = ll_format("ffmpeg -loglevel error -xerror -nostdin -y %s", arguments);
    int error = spawn(&run->process, command, descriptors);
    free(command);
    close(ends[0]);
    if (error) {
        close(ends[1]);
        return failure_to_start(run, error);
    }
    run->input = ends[1];
    return NULL;
}

static int wait_for_exit(ffmpeg *run) {
    close(run->input);
    int status = -1;
    while (waitpid(run->process, &status, 0) < 0 && errno == EINTR) {
    }
    return status;
}

// Its first message names the cause, and the rest are consequences.
static char *describe_failure(FILE *messages, int status) {
    char line[240];
    rewind(messages);
    if (fgets(line, sizeof line, messages)) {
        return ll_format("ffmpeg failed: %.*s", (int)strcspn(line, "\r\n"), line);
    }
    return WIFSIGNALED(status) ? ll_format("ffmpeg failed: %s", strsignal(WTERMSIG(status)))
                               : ll_format("ffmpeg failed with status %d", WEXITSTATUS(status));
}

char *ffmpeg_finish(ffmpeg *run) {
    int status = wait_for_exit(run);
    char *reason = status == 0 ? NULL : describe_failure(run->messages, status);
    release(run);
    return reason;
}

void ffmpeg_kill(ffmpeg *run) {
    if (run->process) {
        kill(run->process, SIGKILL);
        wait_for_exit(run);
        release(run);
    }
}
