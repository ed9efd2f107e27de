#include "app/export/saver.h"

#include <assert.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/resource.h>

#include "app/base/file_name.h"
#include "loop/memory.h"

typedef struct {
    saver_job job;
    char *path;
    saver_result result;
} slot;

struct saver {
    pthread_mutex_t lock;
    pthread_cond_t changed;
    pthread_t thread;
    bool started;
    bool closing;
    // Indexes into a ring: taken <= finished <= added.
    size_t added, finished, taken;
    slot slots[SAVER_MOST_JOBS];
};

// Takes an error that names a pattern such as "looplab-%03d.png", which the user never typed.
static char *with_first_name(char *error, const char *pattern) {
    char *first = name_with_number(pattern, 1);
    char *plainer = output_check(first);
    free(first);
    if (!plainer) {
        return error;
    }
    free(error);
    return plainer;
}

static void run(slot *slot, fonts *fonts) {
    output file = {0};
    char *saved = NULL;
    char *error = output_open(&file, slot->path);
    if (error) {
        error = with_first_name(error, slot->path);
    } else {
        error = slot->job.write(slot->job.data, &file, fonts);
    }
    if (!error && name_is_numbered(slot->path)) {
        error = output_commit_new(&file, &saved);
    } else if (!error) {
        error = output_commit(&file);
        saved = error ? NULL : ll_strdup(slot->path);
    }
    output_discard(&file);
    slot->job.release(slot->job.data);
    free(slot->path);
    slot->result = (saver_result){saved, error};
}

// Below the page and the window, but not last: at the lowest priority, a file would take seconds
// while injected work fills every core.
static void lower_priority(void) {
    sigset_t all;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, NULL);
#if defined(__linux__)
    setpriority(PRIO_PROCESS, 0, 5); // on Linux, of this thread alone
#elif defined(__APPLE__)
    pthread_set_qos_class_self_np(QOS_CLASS_UTILITY, 0);
#endif
}

static void *work(void *argument) {
    saver *saver = argument;
    lower_priority();
    fonts *fonts = fonts_create();
    pthread_mutex_lock(&saver->lock);
    while (saver->finished < saver->added || !saver->closing) {
        if (saver->finished == saver->added) {
            pthread_cond_wait(&saver->changed, &saver->lock);
            continue;
        }
        slot *next = &saver->slots[saver->finished % SAVER_MOST_JOBS];
        pthread_mutex_unlock(&saver->lock);
        run(next, fonts);
        pthread_mutex_lock(&saver->lock);
        saver->finished++;
        pthread_cond_broadcast(&saver->changed);
    }
    pthread_mutex_unlock(&saver->lock);
    fonts_destroy(fonts);
    return NULL;
}

saver *saver_create(void) {
    saver *saver = ll_alloc(1, sizeof *saver);
    pthread_mutex_init(&saver->lock, NULL);
    pthread_cond_init(&saver->changed, NULL);
    return saver;
}

void saver_destroy(saver *saver) {
    if (!saver) {
        return;
    }
    for (saver_result result; saver_wait(saver, &result);) {
        free(result.path);
        free(result.error);
    }
    pthread_mutex_lock(&saver->lock);
    saver->closing = true;
    pthread_cond_broadcast(&saver->changed);
    pthread_mutex_unlock(&saver->lock);
    if (saver->started) {
        pthread_join(saver->thread, NULL);
    }
    pthread_cond_destroy(&saver->changed);
    pthread_mutex_destroy(&saver->lock);
    free(saver);
}

bool saver_add(saver *saver, const saver_job *job) {
    assert(job->path && job->write && job->release && !saver->closing);
    saver->started = saver->started || pthread_create(&saver->thread, NULL, work, saver) == 0;
    if (!saver->started || saver->added - saver->taken == SAVER_MOST_JOBS) {
        job->release(job->data);
        return false;
    }
    pthread_mutex_lock(&saver->lock);
    saver->slots[saver->added++ % SAVER_MOST_JOBS] =
        (slot){.job = *job, .path = ll_strdup(job->path)};
    pthread_cond_broadcast(&saver->changed);
    pthread_mutex_unlock(&saver->lock);
    return true;
}

static bool take(saver *saver, saver_result *result, bool wait) {
    if (saver->taken == saver->added) {
        return false;
    }
    pthread_mutex_lock(&saver->lock);
    while (wait && saver->taken == saver->finished) {
        pthread_cond_wait(&saver->changed, &saver->lock);
    }
    bool ready = saver->taken < saver->finished;
    if (ready) {
        *result = saver->slots[saver->taken++ % SAVER_MOST_JOBS].result;
    }
    pthread_mutex_unlock(&saver->lock);
    return ready;
}

bool saver_poll(saver *saver, saver_result *result) {
    return take(saver, result, false);
}

bool saver_wait(saver *saver, saver_result *result) {
    return take(saver, result, true);
}
