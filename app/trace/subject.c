#include "app/trace/subject.h"

#include <stdlib.h>
#include <string.h>

#include "app/base/loaded_file.h"
#include "app/trace/read/profile.h"
#include "loop/memory.h"

typedef struct {
    subject subject;
    loaded_file *file;
    profile profile; // empty until the file has been loaded
    char *path;
} saved_trace;

static void *load_profile(const char *path, size_t *bytes, char **error) {
    *bytes = 0;
    profile loaded;
    *error = profile_load(path, &loaded);
    return *error ? NULL : memcpy(ll_alloc(1, sizeof loaded), &loaded, sizeof loaded);
}

static void release_profile(void *loaded) {
    ll_record_destroy(((profile *)loaded)->record);
    free(loaded);
}

static const file_loader loader = {load_profile, release_profile};

char *saved_trace_preload(const char *path) {
    return loaded_file_preload(&loader, path);
}

static subject_state state(subject *subject) {
    const saved_trace *self = (saved_trace *)subject;
    const char *error = loaded_file_error(self->file);
    return (subject_state){.now = self->profile.duration,
                           .hz = self->profile.hz,
                           .status = error ? STATUS_FAILED : STATUS_DONE,
                           .trouble = error};
}

static bool settle(subject *subject, ll_time patience) {
    saved_trace *self = (saved_trace *)subject;
    if (!loaded_file_wait(self->file, patience)) {
        return false;
    }
    const profile *loaded = loaded_file_content(self->file);
    if (loaded && loaded->record != subject->record) {
        ll_record_destroy(subject->record);
        subject->record = ll_record_retain(loaded->record);
        self->profile = *loaded;
    }
    return true;
}

static const char *perform(subject *subject, const subject_command *command) {
    (void)subject;
    switch (command->kind) {
    case COMMAND_INPUT:
        return "there is no page to take input";
    case COMMAND_WORK:
        return "a saved trace cannot be given work";
    default:
        return NULL;
    }
}

static void destroy(subject *subject) {
    ll_record_destroy(subject->record);
    loaded_file_close(((saved_trace *)subject)->file);
    free(((saved_trace *)subject)->path);
    free(subject);
}

static const subject_type saved_trace_type = {
    .state = state, .settle = settle, .perform = perform, .destroy = destroy};

subject *saved_trace_open(const char *path) {
    saved_trace *self = ll_alloc(1, sizeof *self);
    self->file = loaded_file_open(&loader, path);
    self->profile.hz = 60;
    self->path = ll_strdup(path);
    self->subject = (subject){
        .type = &saved_trace_type, .name = self->path, .record = ll_record_create(LL_RECORD_LIVE)};
    ll_record_open_track(self->subject.record, LL_TRACK_MAIN, "Main thread");
    ll_record_set_missing(self->subject.record,
                          LL_MISSING_TASKS | LL_MISSING_FRAMES | LL_MISSING_INTERACTIONS);
    return &self->subject;
}
