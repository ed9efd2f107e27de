#include "app/real/file_watch.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "loop/memory.h"
#include "loop/time.h"

#ifdef __APPLE__
#define st_mtim st_mtimespec
#endif

enum { MOST_FILES = 4096 };

typedef struct {
    ll_time modified;
    off_t size;
    ino_t inode;
} version;

typedef struct {
    char *path;
    version seen;
} watched_file;

struct file_watch {
    pthread_mutex_t lock;
    watched_file *files;
    size_t count, capacity;
    bool is_changing;
};

file_watch *file_watch_create(void) {
    file_watch *self = ll_alloc(1, sizeof *self);
    pthread_mutex_init(&self->lock, NULL);
    return self;
}

void file_watch_destroy(file_watch *self) {
    for (size_t i = 0; i < self->count; i++) {
        free(self->files[i].path);
    }
    free(self->files);
    pthread_mutex_destroy(&self->lock);
    free(self);
}

static version version_of(const char *path) {
    struct stat file;
    if (stat(path, &file) != 0 || !S_ISREG(file.st_mode)) {
        return (version){0};
    }
    return (version){file.st_mtim.tv_sec * LL_SECOND + file.st_mtim.tv_nsec, file.st_size,
                     file.st_ino};
}

void file_watch_add(file_watch *self, const char *path) {
    pthread_mutex_lock(&self->lock);
    size_t i = 0;
    while (i < self->count && strcmp(self->files[i].path, path) != 0) {
        i++;
    }
    if (i == self->count && i < MOST_FILES) {
        self->files = ll_reserve(self->files, &self->capacity, i + 1, sizeof *self->files);
        self->files[self->count++] = (watched_file){ll_strdup(path), version_of(path)};
    }
    pthread_mutex_unlock(&self->lock);
}

bool file_watch_poll(file_watch *self) {
    pthread_mutex_lock(&self->lock);
    bool was_changing = self->is_changing;
    self->is_changing = false;
    for (size_t i = 0; i < self->count; i++) {
        version *seen = &self->files[i].seen;
        version now = version_of(self->files[i].path);
        if (now.modified != seen->modified || now.size != seen->size || now.inode != seen->inode) {
            *seen = now;
            self->is_changing = true;
        }
    }
    bool has_changed = was_changing && !self->is_changing;
    pthread_mutex_unlock(&self->lock);
    return has_changed;
}
