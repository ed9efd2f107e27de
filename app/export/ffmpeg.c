#include "app/export/ffmpeg.h"

#include <assert.h>
#include <errno.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "loop/memory.h"

enum { MOST_ARGUMENTS = 96 };

// At its start, or -1.
static int descriptor_of(FILE *file) {
    return file && lseek(fileno(file), 0, SEEK_SET) == 0 ? fileno(file) : -1;
}

static char *start(ffmpeg *run, const char *program, char *arguments,
                   FILE *const files[FFMPEG_FILES]) {
    // Without -xerror, ffmpeg 5 exits with 0 when it could not write a file's last part.
    const char *words[MOST_ARGUMENTS + 1] = {program,   "-loglevel", "error",
                                             "-xerror", "-nostdin",  "-y"};
    for (size_t i = 0; arguments; i++) {
        assert(i < MOST_ARGUMENTS);
        if (!words[i]) {
            words[i] = strsep(&arguments, " ");
        }
    }
    int ends[2];
    run->messages = tmpfile();
    if (!run->messages || !process_pipe(ends)) {
        return ll_format("cannot start ffmpeg: %s", strerror(errno));
    }
    run->input = ends[1];
    process_command command = {words,
                               NULL,
                               {ends[0], descriptor_of(files[2]), fileno(run->messages),
                                descriptor_of(files[0]), descriptor_of(files[1])}};
    char *error = NULL;
    run->process = process_create(&error);
    if (run->process) {
        error = process_start(run->process, &command);
    }
    close(ends[0]);
    return error;
}

char *ffmpeg_start(ffmpeg *run, const char *arguments, FILE *const files[FFMPEG_FILES]) {
    assert(!run->process);
    char *program = process_find("ffmpeg");
    if (!program) {
        return ll_strdup("video needs ffmpeg, which is not installed or not on PATH");
    }
    char *copy = ll_strdup(arguments);
    char *error = start(run, program, copy, files);
    if (error) {
        ffmpeg_kill(run);
    }
    free(copy);
    free(program);
    return error;
}

char *ffmpeg_finish(ffmpeg *run) {
    close(run->input);
    run->input = 0;
    int status = 0;
    while (!process_has_ended(run->process, &status)) {
        poll(NULL, 0, 2);
    }
    // Its first message names the cause, and the rest are consequences.
    char line[240];
    char *reason = NULL;
    rewind(run->messages);
    if (status != 0 && fgets(line, sizeof line, run->messages)) {
        reason = ll_format("ffmpeg failed: %.*s", (int)strcspn(line, "\r\n"), line);
    } else if (status != 0) {
        reason = ll_format("ffmpeg failed with status %d", status);
    }
    ffmpeg_kill(run);
    return reason;
}

void ffmpeg_kill(ffmpeg *run) {
    if (run->process) {
        process_destroy(run->process, true);
    }
    if (run->input > 0) {
        close(run->input);
    }
    if (run->messages) {
        fclose(run->messages);
    }
    *run = (ffmpeg){0};
}
