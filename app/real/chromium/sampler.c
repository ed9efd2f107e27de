#include "app/real/chromium/sampler.h"

#include <dirent.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "loop/memory.h"

static FILE *open_thread_file(const char *thread, const char *name, const char *mode) {
    char *path = ll_format("/proc/%s/%s", thread, name);
    FILE *file = fopen(path, mode);
    free(path);
    return file;
}

static bool is_sampler(const char *thread) {
    char name[32];
    FILE *file = open_thread_file(thread, "comm", "re");
    if (!file) {
        return false;
    }
    bool matches = fgets(name, sizeof name, file) && strcmp(name, "v8:ProfEvntProc\n") == 0;
    fclose(file);
    return matches;
}

// The kernel asks for CAP_SYS_NICE in the thread's user namespace. The user has that in the one
// that the browser's sandbox makes.
static void set_timer_slack(const char *thread, const char *nanoseconds) {
    FILE *file = open_thread_file(thread, "timerslack_ns", "we");
    if (file) {
        fputs(nanoseconds, file);
        fclose(file);
    }
}

void sampler_set_slow(pid_t renderer, bool is_slow) {
    char *path = ll_format("/proc/%ld/task", (long)renderer);
    DIR *threads = opendir(path);
    free(path);
    if (!threads) {
        return;
    }
    for (const struct dirent *thread; (thread = readdir(threads));) {
        if (thread->d_name[0] != '.' && is_sampler(thread->d_name)) {
            set_timer_slack(thread->d_name, is_slow ? "1900000" : "0"); // 0 restores the default
        }
    }
    closedir(threads);
}
