#include "app/export/output.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <limits.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "app/base/file_name.h"
#include "app/export/user_file.h"
#include "loop/memory.h"

enum { MOST_LINKS = 40, NEW_FILE_MODE = 0666, HIGHEST_LEFTOVER = 5000 };

char *output_error(const char *path, const char *reason) {
    char *line =
        ll_format("cannot write %s: %s", strcmp(path, "-") == 0 ? "standard output" : path, reason);
    for (char *at = line; (at = strpbrk(at, "\r\n"));) {
        *at = '?';
    }
    return line;
}

static char *error_or_null(const char *path, int error) {
    return error ? output_error(path, strerror(error)) : NULL;
}

// ---- Where a path leads

// Standard output or error if the path names it, as /dev/stdout does, else -1. Replacing that file
// would lose what the process has printed there.
static int standard_stream(const char *path) {
    struct stat named;
    struct stat open;
    for (int stream = STDOUT_FILENO; stream <= STDERR_FILENO; stream++) {
        if (strcmp(path, "-") == 0 ||
            (stat(path, &named) == 0 && fstat(stream, &open) == 0 && named.st_dev == open.st_dev &&
             named.st_ino == open.st_ino)) {
            return stream;
        }
    }
    return -1;
}

static bool is_stream(const char *path) {
    struct stat status;
    return standard_stream(path) >= 0 || (stat(path, &status) == 0 && !S_ISREG(status.st_mode));
}

static char *beside(const char *path, const char *name) {
    char *copy = ll_strdup(path);
    char *joined = ll_format("%s/%s", dirname(copy), name);
    free(copy);
    return joined;
}

// Unlike realpath(), this follows a link to a file that does not exist yet.
static char *follow_links(const char *path) {
    char *target = ll_strdup(path);
    char link[PATH_MAX];
    ssize_t length = 0;
    for (int i = 0; i < MOST_LINKS && (length = readlink(target, link, sizeof link - 1)) > 0; i++) {
        link[length] = '\0';
        char *next = link[0] == '/' ? ll_strdup(link) : beside(target, link);
        free(target);
        target = next;
    }
    return target;
}

static int check_writable(const char *path) {
    struct stat status;
    if (standard_stream(path) >= 0) {
        return 0;
    }
    if (stat(path, &status) != 0) {
        return errno == ENOENT && *path && path[strlen(path) - 1] != '/' ? 0 : errno;
    }
    if (S_ISDIR(status.st_mode)) {
        return EISDIR;
    }
    return access(path, W_OK) == 0 ? 0 : errno;
}

// ---- Writing

int output_send(int descriptor, const void *bytes, size_t length) {
    sigset_t broken_pipe;
    sigset_t before;
    sigemptyset(&broken_pipe);
    sigaddset(&broken_pipe, SIGPIPE);
    pthread_sigmask(SIG_BLOCK, &broken_pipe, &before);
    int error = 0;
    for (size_t sent = 0; sent < length && !error;) {
        ssize_t count = write(descriptor, (const char *)bytes + sent, length - sent);
        if (count >= 0) {
            sent += (size_t)count;
        } else if (errno == EAGAIN) {
            poll(&(struct pollfd){.fd = descriptor, .events = POLLOUT}, 1, -1);
        } else if (errno != EINTR) {
            error = errno;
        }
    }
    sigset_t pending;
    if (error == EPIPE && sigpending(&pending) == 0 && sigismember(&pending, SIGPIPE)) {
        sigwait(&broken_pipe, &(int){0});
    }
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return error;
}

static int copy(int from, int to) {
    char block[1 << 16];
    int error = 0;
    ssize_t count = 0;
    for (off_t at = 0; !error && (count = pread(from, block, sizeof block, at)) > 0; at += count) {
        error = output_send(to, block, (size_t)count);
    }
    return count < 0 ? errno : error;
}

// A name beside the target that no other output of any process has at the moment.
static char *temporary_name(const char *target, const void *owner) {
    char name[64];
    snprintf(name, sizeof name, ".looplab-%ld-%p", (long)getpid(), owner);
    return beside(target, name);
}

// On the target's file system. Returns -1 and sets errno if it fails.
static int open_nameless(const char *target) {
    int descriptor = -1;
#ifdef O_TMPFILE
    char *folder = beside(target, ".");
    descriptor = open(folder, O_TMPFILE | O_RDWR | O_CLOEXEC, NEW_FILE_MODE);
    free(folder);
#endif
    if (descriptor < 0) {
        char *name = temporary_name(target, &descriptor);
        descriptor = open(name, O_CREAT | O_EXCL | O_RDWR | O_CLOEXEC, NEW_FILE_MODE);
        if (descriptor >= 0) {
            unlink(name);
        }
        free(name);
    }
    return descriptor;
}

static const char *temporary_folder(void) {
    const char *folder = getenv("TMPDIR");
    return folder && *folder ? folder : "/tmp";
}

char *output_open_unguarded(output *output, const char *path) {
    int error = check_writable(path);
    if (error) {
        return error_or_null(path, error);
    }
    char *target =
        is_stream(path) ? ll_format("%s/stream", temporary_folder()) : follow_links(path);
    int descriptor = open_nameless(target);
    output->file = descriptor < 0 ? NULL : fdopen(descriptor, "w+");
    error = errno;
    free(target);
    if (!output->file) {
        return output_error(path, strerror(error));
    }
    output->path = ll_strdup(path);
    return NULL;
}

char *output_open(output *output, const char *path) {
    char *reason = is_stream(path) ? NULL : user_file_refusal(path);
    char *error = reason ? output_error(path, reason) : output_open_unguarded(output, path);
    free(reason);
    return error;
}

void output_discard(output *output) {
    if (output->file) {
        fclose(output->file);
    }
    free(output->path);
    output->file = NULL;
    output->path = NULL;
}

char *output_check(const char *path) {
    output trial = {0};
    char *error = output_open(&trial, path);
    output_discard(&trial);
    return error;
}

// ---- Giving it its name

static int copy_to_path(int from, const char *path, int flags) {
    int to = open(path, O_WRONLY | O_CLOEXEC | flags, NEW_FILE_MODE);
    if (to < 0) {
        return errno;
    }
    int error = copy(from, to);
    return close(to) != 0 && !error ? errno : error;
}

static int deliver_to_stream(int descriptor, const char *path) {
    int stream = standard_stream(path);
    if (stream < 0) {
        return copy_to_path(descriptor, path, 0);
    }
    fflush(stdout);
    return copy(descriptor, stream);
}

// Only Linux can do this. Elsewhere the file is copied.
static bool link_nameless(int descriptor, const char *path) {
    char *self = ll_format("/proc/self/fd/%d", descriptor);
    bool linked = linkat(AT_FDCWD, self, AT_FDCWD, path, AT_SYMLINK_FOLLOW) == 0;
    free(self);
    return linked;
}

static int deliver_to_file(int descriptor, const char *path) {
    char *target = follow_links(path);
    char *temporary = temporary_name(target, &descriptor);
    int error = fsync(descriptor) == 0 || errno == EINVAL ? 0 : errno;
    // Ctrl-C waits until the temporary name is gone again.
    sigset_t all;
    sigset_t before;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, &before);
    if (!error && !link_nameless(descriptor, temporary)) {
        error = copy_to_path(descriptor, temporary, O_CREAT | O_EXCL);
    }
    struct stat old;
    if (!error && stat(target, &old) == 0) {
        chmod(temporary, old.st_mode & 0777);
    }
    if (!error && rename(temporary, target) != 0) {
        error = errno;
    }
    if (error) {
        unlink(temporary);
    }
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    free(temporary);
    free(target);
    return error;
}

// stdio remembers that a write failed but not why, so one more is tried.
static int flush(FILE *file) {
    if (fflush(file) != 0) {
        return errno;
    }
    if (!ferror(file)) {
        return 0;
    }
    const char block[BUFSIZ] = {0};
    int error = output_send(fileno(file), block, sizeof block);
    return error ? error : EIO;
}

char *output_commit(output *output) {
    int error = flush(output->file);
    if (!error && is_stream(output->path)) {
        error = deliver_to_stream(fileno(output->file), output->path);
    } else if (!error) {
        error = deliver_to_file(fileno(output->file), output->path);
    }
    char *line = error_or_null(output->path, error);
    output_discard(output);
    return line;
}

char *output_save(const char *path, const char *text) {
    output output = {0};
    char *error = output_open(&output, path);
    if (!output.file) {
        return error;
    }
    fputs(text, output.file);
    return output_commit(&output);
}

// Fails with EEXIST if the name is taken, even by another program at the same moment. Where the
// whole file cannot be linked in one step, an empty one holds the name meanwhile.
static int deliver_to_new_file(int descriptor, const char *path) {
    if (link_nameless(descriptor, path)) {
        return 0;
    }
    int claim = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, NEW_FILE_MODE);
    if (claim < 0) {
        return errno;
    }
    close(claim);
    int error = deliver_to_file(descriptor, path);
    if (error) {
        unlink(path);
    }
    return error;
}

static int deliver_under_free_name(int descriptor, const char *pattern, char **chosen) {
    for (unsigned number = 1;; number++) {
        *chosen = name_with_number(pattern, number);
        int error = deliver_to_new_file(descriptor, *chosen);
        if (error != EEXIST || !name_is_numbered(pattern)) {
            return error;
        }
        free(*chosen);
    }
}

char *output_commit_new(output *output, char **chosen) {
    *chosen = NULL;
    int error = flush(output->file);
    if (!error) {
        error = deliver_under_free_name(fileno(output->file), output->path, chosen);
    }
    char *line = error_or_null(*chosen ? *chosen : output->path, error);
    if (error) {
        free(*chosen);
        *chosen = NULL;
    }
    output_discard(output);
    return line;
}

char *output_find_leftovers(const char *pattern, unsigned count) {
    unsigned first = 0;
    unsigned last = 0;
    for (unsigned number = count + 1; number <= HIGHEST_LEFTOVER; number++) {
        char *name = name_with_number(pattern, number);
        if (access(name, F_OK) == 0) {
            first = first ? first : number;
            last = number;
        }
        free(name);
    }
    if (first == 0 || !name_is_numbered(pattern)) {
        return NULL;
    }
    char *from = name_with_number(pattern, first);
    char *to = name_with_number(pattern, last);
    char *note = first == last
                     ? ll_format("%s is older than this run, which ended at number %u", from, count)
                     : ll_format("%s to %s are older than this run, which ended at number %u", from,
                                 to, count);
    free(from);
    free(to);
    return note;
}
