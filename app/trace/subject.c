#include "app/trace/subject.h"

#include <stdlib.h>

#include "app/trace/read/profile.h"
#include "loop/memory.h"

typedef struct {
    subject subject;
    profile profile;
    char *path;
} saved_trace;

static subject_state state(subject *subject) {
    const profile *profile = &((saved_trace *)subject)->profile;
    return (subject_state){.now = profile->duration, .hz = profile->hz};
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
    free(((saved_trace *)subject)->path);
    free(subject);
}

static const subject_type saved_trace_type = {
    .state = state, .perform = perform, .destroy = destroy};

subject *saved_trace_open(const char *name, const subject_setup *setup, char **error) {
    (void)setup;
    profile loaded;
    *error = profile_load(name, &loaded);
    if (*error) {
        return NULL;
    }
    saved_trace *self = ll_alloc(1, sizeof *self);
    self->profile = loaded;
    self->path = ll_strdup(name);
    self->subject =
        (subject){.type = &saved_trace_type, .name = self->path, .record = loaded.record};
    return &self->subject;
}
