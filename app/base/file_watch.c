#include "app/base/file_watch.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#include "app/base/file_name.h"
#include "loop/memory.h"

enum { MOST_FILES = 4096 };

typedef struct {
    char *path;
    uint64_t version;
} watched_file;

struct file_watch {
    atomic_int owners;
    pthread_mutex_t lock;
    watched_file *files;
    size_t count, capacity;
    bool is_changing;
};

file_watch *file_watch_create(void) {
    file_watch *self = ll_alloc(1, sizeof *self);
    self->owners = 1;
    pthread_mutex_init(&self->lock, NULL);
    return self;
}

file_watch *file_watch_share(file_watch *self) {
    if (self) {
        self->owners++;
    }
    return self;
}

void file_watch_destroy(file_watch *self) {
    if (!self || --self->owners > 0) {
        return;
    }
    for (size_t i = 0; i < self->count; i++) {
        free(self->files[i].path);
    }
    free(self->files);
    pthread_mutex_destroy(&self->lock);
    free(self);
}

void file_watch_add(file_watch *self, const char *path) {
    pthread_mutex_lock(&self->lock);
    size_t i = 0;
    while (i < self->count && strcmp(self->files[i].path, path) != 0) {
        i++;
    }
    if (i == self->count && i < MOST_FILES) {
        LL_APPEND(self->files, self->count, self->capacity,
                  (watched_file){ll_strdup(path), name_file_version(path)});
    }
    pthread_mutex_unlock(&self->lock);
}

bool file_watch_poll(file_watch *self) {
    pthread_mutex_lock(&self->lock);
    bool was_changing = self->is_changing;
    self->is_changing = false;
    for (size_t i = 0; i < self->count; i++) {
        uint64_t version = name_file_version(self->files[i].path);
        self->is_changing |= version != self->files[i].version;
        self->files[i].version = version;
    }
    bool has_changed = was_changing && !self->is_changing;
    pthread_mutex_unlock(&self->lock);
    return has_changed;
}
