#include "app/window/echo.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

// A reader that takes nothing for this long has stalled, and is not waited for until it reads
// again.
enum { PATIENCE_MS = 250 };

static bool deliver(int target, const char *bytes, size_t length, int patience_ms) {
    while (length > 0) {
        struct pollfd room = {.fd = target, .events = POLLOUT};
        int ready = poll(&room, 1, patience_ms);
        ssize_t written = ready > 0 ? write(target, bytes, length) : ready;
        if (written > 0) {
            bytes += written;
            length -= (size_t)written;
        } else if (written == 0 || errno != EINTR) {
            return false;
        }
    }
    return true;
}

static void *relay(void *context) {
    echo *echo = context;
    char bytes[PIPE_BUF]; // a pipe that has room takes this much without blocking
    bool stalled = false;
    for (ssize_t got; (got = read(echo->reading_end, bytes, sizeof bytes)) != 0;) {
        if (got > 0) {
            stalled = !deliver(fileno(echo->target), bytes, (size_t)got, stalled ? 0 : PATIENCE_MS);
            echo->has_lost |= stalled;
        } else if (errno != EINTR) {
            break;
        }
    }
    return NULL;
}

void echo_start(echo *echo, FILE *target) {
    *echo = (struct echo){.stream = target, .target = target};
    int ends[2];
    if (!target || pipe(ends) != 0) {
        return;
    }
    echo->reading_end = ends[0];
    FILE *stream = fdopen(ends[1], "w");
    echo->is_relayed = stream && pthread_create(&echo->thread, NULL, relay, echo) == 0;
    if (echo->is_relayed) {
        setvbuf(stream, NULL, _IOLBF, 0);
        echo->stream = stream;
    } else {
        (void)(stream ? fclose(stream) : close(ends[1]));
        close(ends[0]);
    }
}

void echo_finish(echo *echo) {
    if (!echo->is_relayed) {
        return;
    }
    // The page may still be writing, so the stream stays open and only its descriptor changes.
    // Replacing the pipe's writing end tells the thread that nothing more is coming.
    flockfile(echo->stream);
    fflush(echo->stream);
    int nowhere = open("/dev/null", O_WRONLY);
    dup2(nowhere, fileno(echo->stream));
    close(nowhere);
    pthread_join(echo->thread, NULL);
    close(echo->reading_end);
    if (!echo->has_lost) {
        dup2(fileno(echo->target), fileno(echo->stream));
    }
    funlockfile(echo->stream);
}

void echo_close(echo *echo) {
    if (echo->is_relayed) {
        fclose(echo->stream);
    }
}

bool echo_can_share(FILE *a, FILE *b) {
    struct stat first;
    struct stat second;
    return a && b && fstat(fileno(a), &first) == 0 && fstat(fileno(b), &second) == 0 &&
           first.st_dev == second.st_dev && first.st_ino == second.st_ino;
}
