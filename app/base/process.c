// No signal handler runs after SIGKILL, so the cleaning up is left to a guard: a shell that reads
// a pipe which only we write. However we end, the pipe closes, and the guard does the rest.
#include "app/base/process.h"

#include <assert.h>
#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "loop/memory.h"

#ifdef __APPLE__
extern char **environ;
#endif

// The second try is for a file that a dying process was still making.
static const char GUARD[] = "trap '' HUP INT TERM; read -r group; read -r _;"
                            "[ -z \"$group\" ] || kill -s KILL -- \"-$group\";"
                            "rm -rf -- \"$1\" || { sleep 1; rm -rf -- \"$1\"; }";

struct process {
    char *folder;
    pid_t guard;
    int guard_input;
    pid_t child; // reaped only after the guard is done, so that its number is not given to another
};

bool process_pipe(int ends[2]) {
#ifdef __APPLE__
    return pipe(ends) == 0 && fcntl(ends[0], F_SETFD, FD_CLOEXEC) == 0 &&
           fcntl(ends[1], F_SETFD, FD_CLOEXEC) == 0;
#else
    return pipe2(ends, O_CLOEXEC) == 0;
#endif
}

static size_t count_strings(const char *const *strings) {
    size_t count = 0;
    while (strings && strings[count]) {
        count++;
    }
    return count;
}

static bool sets_variable(const char *const *settings, const char *variable) {
    for (; settings && *settings; settings++) {
        if (strncmp(*settings, variable, strcspn(*settings, "=") + 1) == 0) {
            return true;
        }
    }
    return false;
}

// The caller frees the array alone.
static const char **environment_with(const char *const *settings) {
    size_t count = count_strings(settings);
    const char **all =
        ll_alloc(count + count_strings((const char *const *)environ) + 1, sizeof *all);
    for (size_t i = 0; i < count; i++) {
        all[i] = settings[i];
    }
    for (char **variable = environ; *variable; variable++) {
        if (!sets_variable(settings, *variable)) {
            all[count++] = *variable;
        }
    }
    return all;
}

// A group of its own, and none of the signals that we ignore or block.
static void set_attributes(posix_spawnattr_t *attributes) {
    sigset_t signals;
    posix_spawnattr_init(attributes);
    sigemptyset(&signals);
    posix_spawnattr_setsigmask(attributes, &signals);
    sigaddset(&signals, SIGPIPE);
    sigaddset(&signals, SIGINT);
    posix_spawnattr_setsigdefault(attributes, &signals);
    int flags = POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF;
#ifdef __APPLE__
    flags |= POSIX_SPAWN_CLOEXEC_DEFAULT;
#endif
    posix_spawnattr_setflags(attributes, (short)flags);
}

// Returns 0, or an errno.
static int spawn(pid_t *id, const process_command *command) {
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    // They are moved out of the way first, or putting one in its place could close the next.
    int moved[PROCESS_DESCRIPTORS];
    for (int i = 0; i < PROCESS_DESCRIPTORS; i++) {
        moved[i] = fcntl(command->descriptors[i], F_DUPFD_CLOEXEC, PROCESS_DESCRIPTORS);
        if (moved[i] >= 0) {
            posix_spawn_file_actions_adddup2(&actions, moved[i], i);
        } else {
            posix_spawn_file_actions_addopen(&actions, i, "/dev/null", O_RDWR, 0);
        }
    }
    posix_spawnattr_t attributes;
    set_attributes(&attributes);
    const char **environment = environment_with(command->environment);
    int error = posix_spawn(id, command->arguments[0], &actions, &attributes,
                            (char *const *)command->arguments, (char *const *)environment);
    free(environment);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    for (int i = 0; i < PROCESS_DESCRIPTORS; i++) {
        if (moved[i] >= 0) {
            close(moved[i]);
        }
    }
    return error;
}

static int start_guard(process *self) {
    int ends[2];
    if (!process_pipe(ends)) {
        return errno;
    }
    process_command guard = {
        (const char *[]){"/bin/sh", "-c", GUARD, "guard", self->folder, NULL},
        (const char *[]){"PATH=/usr/bin:/bin:/run/current-system/sw/bin", NULL},
        {ends[0], -1, -1, -1, -1},
    };
    int error = spawn(&self->guard, &guard);
    close(ends[0]);
    self->guard_input = ends[1];
    if (error) {
        close(ends[1]);
    }
    return error;
}

process *process_create(char **error) {
    const char *parent = getenv("TMPDIR");
    if (!parent || parent[0] != '/') {
        parent = "/tmp";
    }
    process *self = ll_alloc(1, sizeof *self);
    self->folder = ll_format("%s/looplab-XXXXXX", parent);
    if (!mkdtemp(self->folder)) {
        *error = ll_format("cannot make a folder in %s: %s", parent, strerror(errno));
    } else {
        int failure = start_guard(self);
        if (!failure) {
            return self;
        }
        rmdir(self->folder);
        *error = ll_format("cannot start /bin/sh: %s", strerror(failure));
    }
    free(self->folder);
    free(self);
    return NULL;
}

const char *process_folder(const process *self) {
    return self->folder;
}

char *process_start(process *self, const process_command *command) {
    assert(self->child == 0);
    int error = spawn(&self->child, command);
    if (error) {
        self->child = 0;
        return ll_format("cannot start %s: %s", command->arguments[0], strerror(error));
    }
    dprintf(self->guard_input, "%ld\n", (long)self->child);
    return NULL;
}

bool process_has_ended(process *self, int *status) {
    siginfo_t end = {0};
    if (waitid(P_PID, (id_t)self->child, &end, WEXITED | WNOHANG | WNOWAIT) != 0 || !end.si_pid) {
        return false;
    }
    *status = end.si_code == CLD_EXITED ? end.si_status : 128 + end.si_status;
    return true;
}

void process_signal(process *self, int signal) {
    if (self->child > 0) {
        kill(-self->child, signal);
    }
}

static void reap(pid_t id) {
    while (id > 0 && waitpid(id, NULL, 0) < 0 && errno == EINTR) {
    }
}

static void *finish(void *context) {
    process *self = context;
    reap(self->guard);
    reap(self->child);
    free(self->folder);
    free(self);
    return NULL;
}

void process_destroy(process *self, bool waits) {
    process_signal(self, SIGKILL);
    close(self->guard_input);
    pthread_t thread;
    if (!waits && pthread_create(&thread, NULL, finish, self) == 0) {
        pthread_detach(thread);
    } else {
        finish(self);
    }
}

static bool is_program(const char *path) {
    struct stat file;
    return stat(path, &file) == 0 && S_ISREG(file.st_mode) && access(path, X_OK) == 0;
}

char *process_find(const char *name) {
    if (strchr(name, '/')) {
        return is_program(name) ? ll_strdup(name) : NULL;
    }
    for (const char *rest = getenv("PATH"); rest && *rest; rest += strspn(rest, ":")) {
        int length = (int)strcspn(rest, ":");
        char *path = ll_format("%.*s/%s", length, rest, name);
        if (length > 0 && is_program(path)) {
            return path;
        }
        free(path);
        rest += length;
    }
    return NULL;
}
