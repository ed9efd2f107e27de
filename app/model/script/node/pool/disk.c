#include "app/model/script/node/pool/disk.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "app/base/word_list.h"
#include "app/model/script/engine/files.h"

typedef struct {
    work work;
    disk_call call;
    char *path;
    char *real;
    int error;
    struct stat status;
    strbuf_list names;
    bool has_hidden_names; // which the list leaves out
    off_t offset;
    size_t length;
    uint8_t *data;
} disk_work;

static void read_part(disk_work *self) {
    if (!S_ISREG(self->status.st_mode)) {
        self->error = S_ISDIR(self->status.st_mode) ? EISDIR : EINVAL;
        return;
    }
    int descriptor = open(self->real, O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
    self->data = ll_alloc(self->length + 1, 1);
    ssize_t count = descriptor < 0 ? -1 : pread(descriptor, self->data, self->length, self->offset);
    self->error = count < 0 ? errno : 0;
    self->length = count < 0 ? 0 : (size_t)count;
    if (descriptor >= 0) {
        close(descriptor);
    }
}

static int compare_names(const void *a, const void *b) {
    return strcmp(strbuf_text(a), strbuf_text(b));
}

static bool is_hidden(const disk_work *self, const char *name) {
    if (name[0] != '.') {
        return false;
    }
    char *real = files_resolve(self->work.node->process->source, self->real, name);
    bool is_refused = !real && errno == FILES_HIDDEN;
    free(real);
    return is_refused;
}

static void list_folder(disk_work *self) {
    DIR *folder = opendir(self->real);
    if (!folder) {
        self->error = errno;
        return;
    }
    for (const struct dirent *entry; (entry = readdir(folder));) {
        if (is_hidden(self, entry->d_name)) {
            self->has_hidden_names = true;
        } else if (!word_list_has(". ..", entry->d_name)) {
            strbuf name = {0};
            strbuf_add(&name, entry->d_name);
            strbuf_list_push(&self->names, name);
        }
    }
    closedir(folder);
    if (self->names.count > 0) {
        qsort(self->names.items, self->names.count, sizeof(strbuf), compare_names);
    }
}

static void perform(work *base) {
    disk_work *self = (disk_work *)base;
    if (self->call != DISK_CLOSE) {
        self->real = files_resolve(base->node->process->source, NULL, self->path);
        if (!*self->path) {
            self->error = ENOENT;
        } else if (!self->real || stat(self->real, &self->status) != 0) {
            self->error = errno;
        } else if (self->call == DISK_READ) {
            read_part(self);
        } else if (self->call == DISK_LIST) {
            list_folder(self);
        }
    }
    work_progress(base, DISK_CALL_COST + (ll_time)self->length);
}

static const char *const call_names[] = {"open", "access", "stat", "scandir", "read", "close"};

static JSValueConst throw_system_error(scope *s, const disk_work *self) {
    static const struct {
        int number;
        const char *code, *text;
    } errors[] = {
        {ENOENT, "ENOENT", "no such file or directory"},
        {EACCES, "EACCES", "permission denied"},
        {EISDIR, "EISDIR", "illegal operation on a directory"},
        {ENOTDIR, "ENOTDIR", "not a directory"},
        {ELOOP, "ELOOP", "too many symbolic links encountered"},
        {ENAMETOOLONG, "ENAMETOOLONG", "name too long"},
        {EINVAL, "EINVAL", "invalid argument"},
        {EIO, "EIO", "i/o error"},
    };
    int number = self->error == FILES_HIDDEN ? EACCES : self->error;
    size_t at = 0;
    while (at + 1 < LL_COUNT(errors) && errors[at].number != number) {
        at++;
    }
    if (number == EACCES) {
        engine_note_instance(s->engine, "cannot read '%s': %s", self->path,
                             files_explain(node_of(s)->process->source, self->error));
    }
    bool has_path = self->call != DISK_READ;
    const char *call = call_names[self->call];
    JSValueConst error =
        new_error(s, PLAIN_ERROR, NULL, has_path ? "%s: %s, %s '%s'" : "%s: %s, %s%.0s",
                  errors[at].code, errors[at].text, call, self->path);
    scope_put(s, error, "errno", number_value(-errors[at].number));
    scope_put(s, error, "code", scope_string(s, errors[at].code));
    scope_put(s, error, "syscall", scope_string(s, call));
    if (has_path) {
        scope_put(s, error, "path", scope_string(s, self->path));
    }
    return scope_throw(s, error);
}

static JSValueConst is_type(scope *s) {
    double mode = scope_clamp(s, scope_get(s, s->self, "mode"), 0, UINT16_MAX, 0);
    return bool_value(((int)mode & S_IFMT) == s->magic);
}

static const bind_member stats_members[] = {METHOD_AS("isFile", is_type, S_IFREG),
                                            METHOD_AS("isDirectory", is_type, S_IFDIR),
                                            METHOD_AS("isSymbolicLink", is_type, S_IFLNK),
                                            {0}};
static const bind_class stats_class = {
    .name = "Stats", .style = CLASS_FUNCTION, .members = stats_members};

static JSValueConst make_stats(scope *s, const struct stat *status) {
    JSValueConst stats = class_instance(s, &stats_class);
    double modified = (double)status->st_mtime * 1000;
    scope_put(s, stats, "mode", number_value(status->st_mode));
    scope_put(s, stats, "size", number_value((double)status->st_size));
    scope_put(s, stats, "mtimeMs", number_value(modified));
    scope_put(s, stats, "mtime", scope_hold(s, JS_NewDate(s->js, modified)));
    return stats;
}

static JSValueConst make_names(scope *s, const disk_work *self) {
    if (self->has_hidden_names) {
        engine_note_instance(s->engine, "the list of '%s' is incomplete: %s", self->path,
                             files_explain(node_of(s)->process->source, FILES_HIDDEN));
    }
    JSValueConst names = scope_array(s, NO_ARGS);
    for (size_t i = 0; i < self->names.count; i++) {
        scope_push(s, names, scope_string(s, strbuf_text(&self->names.items[i])));
    }
    return names;
}

static JSValueConst finish(scope *s, work *base) {
    disk_work *self = (disk_work *)base;
    if (self->error) {
        return throw_system_error(s, self);
    }
    switch (self->call) {
    case DISK_OPEN:
        return scope_string(s, self->real);
    case DISK_STAT:
        return make_stats(s, &self->status);
    case DISK_READ:
        return buffer_copy_of(s, self->data, self->length);
    case DISK_LIST:
        return make_names(s, self);
    default:
        return JS_UNDEFINED;
    }
}

static void discard(work *base) {
    disk_work *self = (disk_work *)base;
    free(self->path);
    free(self->real);
    free(self->data);
    strbuf_list_free(&self->names);
}

static const work_kind disk_kind = {sizeof(disk_work), perform, finish, discard};

static disk_work *new_work(scope *s, disk_call call, JSValueConst path, size_t length) {
    static const char *const labels[] = {"fs open",    "fs access", "fs stat",
                                         "fs scandir", "fs read",   "fs close"};
    const char *text = path_argument(s, path);
    disk_work *self = work_create(s, &disk_kind, labels[call], length + strlen(text));
    if (self) {
        self->call = call;
        self->path = ll_strdup(text);
        self->length = length;
    }
    return self;
}

JSValueConst disk_run(scope *s, disk_call call, JSValueConst path, JSValueConst callback) {
    return work_run(s, (work *)new_work(s, call, path, 0), callback);
}

JSValueConst disk_read(scope *s, JSValueConst path, double offset, double length,
                       JSValueConst callback) {
    disk_work *self =
        new_work(s, DISK_READ, path, length < FILES_MAX_BYTES ? (size_t)length : FILES_MAX_BYTES);
    if (self) {
        self->offset = (off_t)offset;
    }
    return work_run(s, (work *)self, callback);
}
