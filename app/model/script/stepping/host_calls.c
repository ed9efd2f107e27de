// Calls to the host, each a frame on top of the script's. Without probes, this is also the only
// time that the script's own frames are seen: in the stack trace of a new error.
#include <stdlib.h>
#include <string.h>

#include "app/model/script/stepping/internal.h"

static live_frame read_frame(stepper *self, const char *line) {
    engine *engine = self->engine;
    engine_place place = engine_parse_frame(engine, line);
    const char *name = line + strlen("    at ");
    size_t length = strcspn(name, "(\n");
    if (!place.source || name[length] != '(') {
        return (live_frame){0};
    }
    bool is_own = strcmp(place.source->text, engine_setup(engine)->source->text) == 0;
    bool is_script = starts_with(name, "<eval>");
    return (live_frame){.name = is_script ? writer_text(self->writer, self->recorder->script_name)
                                          : names_of_text(self, name, length),
                        .line = is_own ? (uint32_t)place.line : 0};
}

// Returns the line that the innermost frame of the page's own source is on.
static uint32_t push_traced_frames(stepper *self, const char *trace) {
    uint32_t line = 0;
    for (const char *at = trace + strlen(trace); at > trace;) {
        do {
            at--;
        } while (at > trace && at[-1] != '\n');
        live_frame frame = starts_with(at, "    at ") ? read_frame(self, at) : (live_frame){0};
        if (frame.name) {
            writer_push(self->writer, frame);
        }
        if (frame.line) {
            line = frame.line;
        }
    }
    return line;
}

static uint32_t begin_traced(stepper *self, const char *name) {
    self->steps_owed++; // for the error's constructor
    JSValue stack = engine_stack(self->engine);
    char *trace = JS_IsString(stack) ? value_string(self->js, stack) : NULL;
    JS_FreeValue(self->js, stack);
    engine_place place = {0};
    for (const char *at = trace; at && *at && !place.source; at = strchr(at + 1, '\n')) {
        place = engine_parse_frame(self->engine, at + (*at == '\n'));
        if (place.source &&
            strcmp(place.source->name, engine_setup(self->engine)->source->name) != 0) {
            place = (engine_place){0};
        }
    }
    recorder_step(self->recorder, STEP_API, (uint32_t)place.line, name);
    while (self->writer->depth > 0) {
        writer_pop(self->writer);
    }
    uint32_t line = trace ? push_traced_frames(self, trace) : 0;
    free(trace);
    return line;
}

host_call host_enter(stepper *self, const char *name, const char *callback, bool is_optional) {
    writer *writer = self->writer;
    const live_frame *top = writer_top(writer);
    bool has_probes = self->recorder->level == RECORD_PROBES;
    if (top && top->is_host && has_probes) {
        return (host_call){false, 0};
    }
    recorder_show_job(self->recorder); // or the latest line would be that of the job before
    uint32_t line = top ? top->line : writer->latest.line;
    if (!has_probes) {
        line = begin_traced(self, name);
    } else if (libraries_is_running(self)) {
        libraries_step(self);
    } else if (is_optional) {
        recorder_step(self->recorder, STEP_API, line, name);
    } else {
        frames_step(self, STEP_API, line, name);
    }
    // With no frame under it, it is the host that calls itself, or a handler such as `console.log`.
    if (is_optional || writer->depth == 0) {
        writer_make_optional(writer);
    }
    writer_set_detail(writer, callback ? callback : "");
    host_call call = {true, has_probes ? writer->depth : 0};
    writer_push(writer,
                (live_frame){.name = name, .line = line, .is_host = true, .callback = callback});
    return call;
}

void stepper_leave(stepper *self, host_call call) {
    writer *writer = self->writer;
    if (!call.is_shown || !stepper_is_on(self) || writer->depth <= call.depth) {
        return;
    }
    if (self->recorder->level == RECORD_PROBES) {
        frames_unwind(self, call.depth + 1);
    }
    if (call.depth == 0 || !writer->stack[call.depth - 1].is_library) {
        recorder_step(self->recorder, STEP_LINE, writer_top(writer)->line, NULL);
        writer_make_optional(writer);
    }
    self->after_statement = false;
    while (writer->depth > call.depth) {
        writer_pop(writer);
    }
}

const char *host_written_name(stepper *self, const char *member) {
    const char *written = self->call ? names_of_site(self, self->call) : "";
    const char *dot = strrchr(written, '.');
    return strcmp(dot ? dot + 1 : written, member) == 0 ? written : NULL;
}

static const char *name_of_call(stepper *self, const scope *call) {
    char name[96];
    if (!call->member) {
        snprintf(name, sizeof name, "new %s", call->type->name);
    } else if (call->member->kind == BIND_KIND_ACCESSOR) {
        snprintf(name, sizeof name, "set %s", call->member->name);
    } else {
        const char *written = host_written_name(self, call->member->name);
        return written ? written : writer_text(self->writer, call->member->name);
    }
    return writer_text(self->writer, name);
}

host_call stepper_enter_call(stepper *self, const scope *call) {
    bool is_getter = call->member && call->member->kind == BIND_KIND_ACCESSOR && call->count == 0;
    if (is_getter || !stepper_is_on(self)) {
        return (host_call){0};
    }
    libraries_follow(self, 0);
    const char *callback = NULL;
    for (int i = 0; i < call->count && !callback; i++) {
        callback = names_of_function(self, call->arguments[i]);
    }
    bool is_method = self->recorder->level == RECORD_PROBES && call->member &&
                     call->member->kind == BIND_KIND_METHOD;
    if (is_method && self->writer->depth == 0 && !callback) {
        return (host_call){0}; // the host's own call, as when Node emits 'exit'
    }
    // Most calls without arguments only read something, as performance.now() does. A method that
    // the script has not named is mostly the host's own call too.
    bool is_unnamed = is_method && !host_written_name(self, call->member->name);
    return host_enter(self, name_of_call(self, call), callback, call->count == 0 || is_unnamed);
}

host_call stepper_enter_console(stepper *self, ll_log_level level) {
    static const char *const usual[] = {[LL_LOG_OUTPUT] = "console.log",
                                        [LL_LOG_WARNING] = "console.warn",
                                        [LL_LOG_ERROR] = "console.error",
                                        [LL_LOG_NOTE] = "console"};
    host_call entered = {0};
    if (stepper_is_on(self)) {
        libraries_follow(self, 0);
        const char *name = self->call ? names_of_site(self, self->call) : "";
        if (!starts_with(name, "console.")) {
            name = writer_text(self->writer, usual[level]);
        }
        entered = host_enter(self, name, NULL, false);
    }
    return entered;
}
