#include "app/window/relay.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

#include "app/base/process.h"

// A reader that takes nothing for this long has stalled, and is not waited for until it reads
// again.
enum { TIMEOUT_MS = 250 };

static bool deliver(int target, const char *bytes, size_t length, int timeout_ms) {
    while (length > 0) {
        struct pollfd room = {.fd = target, .events = POLLOUT};
        int ready = poll(&room, 1, timeout_ms);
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

static void *forward(void *context) {
    relay *relay = context;
    char bytes[PIPE_BUF]; // a pipe that has room takes this much without blocking
    bool stalled = false;
    for (ssize_t got; (got = read(relay->reading_end, bytes, sizeof bytes)) != 0;) {
        if (got > 0) {
            stalled = !deliver(fileno(relay->target), bytes, (size_t)got, stalled ? 0 : TIMEOUT_MS);
            relay->has_lost |= stalled;
        } else if (errno != EINTR) {
            break;
        }
    }
    return NULL;
}

void relay_start(relay *relay, FILE *target) {
    *relay = (struct relay){.stream = target, .target = target};
    int ends[2];
    if (!target || !process_pipe(ends)) {
        return;
    }
    relay->reading_end = ends[0];
    FILE *stream = fdopen(ends[1], "w");
    relay->has_thread = stream && pthread_create(&relay->thread, NULL, forward, relay) == 0;
    if (relay->has_thread) {
        setvbuf(stream, NULL, _IOLBF, 0);
        relay->stream = stream;
        return;
    }
    if (stream) {
        fclose(stream);
    } else {
        close(ends[1]);
    }
    close(ends[0]);
}

void relay_finish(relay *relay) {
    if (!relay->has_thread) {
        return;
    }
    // The page may still be writing, so the stream stays open and only its descriptor changes.
    // Replacing the pipe's writing end tells the thread that nothing more is coming.
    flockfile(relay->stream);
    fflush(relay->stream);
    int nowhere = open("/dev/null", O_WRONLY);
    dup2(nowhere, fileno(relay->stream));
    close(nowhere);
    pthread_join(relay->thread, NULL);
    close(relay->reading_end);
    if (!relay->has_lost) {
        dup2(fileno(relay->target), fileno(relay->stream));
    }
    funlockfile(relay->stream);
}

void relay_close(relay *relay) {
    if (relay->has_thread) {
        fclose(relay->stream);
    }
}

bool relay_can_share(FILE *a, FILE *b) {
    struct stat first;
    struct stat second;
    return a && b && fstat(fileno(a), &first) == 0 && fstat(fileno(b), &second) == 0 &&
           first.st_dev == second.st_dev && first.st_ino == second.st_ino;
}
