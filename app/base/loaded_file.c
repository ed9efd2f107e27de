#include "app/base/loaded_file.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include "app/base/background.h"
#include "app/base/file_name.h"
#include "loop/memory.h"

enum { MOST_KEPT_BYTES = 512 << 20 };

struct loaded_file {
    const file_loader *loader;
    char *path;
    uint64_t version;
    background *background;
    void *content;
    size_t bytes;
    char *error;

    // Under the lock.
    size_t users;
    bool is_kept; // which counts as a user
    loaded_file *next;
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static loaded_file *files; // the latest version of each
static size_t kept_bytes;

static void load(void *context) {
    loaded_file *self = context;
    self->content = self->loader->load(self->path, &self->bytes, &self->error);
}

static void release(void *context) {
    loaded_file *self = context;
    if (self->content) {
        self->loader->release(self->content);
    }
    free(self->error);
    free(self->path);
    free(self);
}

static loaded_file **find_locked(const file_loader *loader, const char *path) {
    loaded_file **link = &files;
    while (*link && ((*link)->loader != loader || strcmp((*link)->path, path) != 0)) {
        link = &(*link)->next;
    }
    return link;
}

static void close_locked(loaded_file *self) {
    if (--self->users > 0) {
        return;
    }
    loaded_file **link = find_locked(self->loader, self->path);
    if (*link == self) {
        *link = self->next;
    }
    background_release(self->background);
}

loaded_file *loaded_file_open(const file_loader *loader, const char *path) {
    uint64_t version = name_file_version(path);
    pthread_mutex_lock(&lock);
    loaded_file **link = find_locked(loader, path);
    loaded_file *self = *link;
    if (self && self->version != version) {
        *link = self->next;
        if (self->is_kept) {
            kept_bytes -= self->bytes;
            close_locked(self);
        }
        self = NULL;
    }
    if (!self) {
        self = ll_alloc(1, sizeof *self);
        *self = (loaded_file){loader, ll_strdup(path), version, .next = files};
        self->background = background_start(load, release, self);
        files = self;
    }
    self->users++;
    pthread_mutex_unlock(&lock);
    return self;
}

void loaded_file_close(loaded_file *self) {
    if (self) {
        pthread_mutex_lock(&lock);
        close_locked(self);
        pthread_mutex_unlock(&lock);
    }
}

bool loaded_file_wait(const loaded_file *self, ll_time patience) {
    return background_wait(self->background, patience);
}

void *loaded_file_content(const loaded_file *self) {
    return loaded_file_wait(self, 0) ? self->content : NULL;
}

const char *loaded_file_error(const loaded_file *self) {
    return loaded_file_wait(self, 0) ? self->error : NULL;
}

char *loaded_file_preload(const file_loader *loader, const char *path) {
    loaded_file *self = loaded_file_open(loader, path);
    loaded_file_wait(self, LL_NEVER);
    char *error = ll_strdup_or_null(self->error);
    pthread_mutex_lock(&lock);
    bool fits = kept_bytes + self->bytes <= MOST_KEPT_BYTES;
    if (!error && !self->is_kept && fits && *find_locked(loader, path) == self) {
        self->is_kept = true;
        kept_bytes += self->bytes;
    } else {
        close_locked(self);
    }
    pthread_mutex_unlock(&lock);
    return error;
}
