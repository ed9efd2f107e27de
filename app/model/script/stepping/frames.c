// The script's call stack, from its probes. Each probe says which frame is running, so a frame that
// has left or come back unannounced is put right by the next one.
#include <stdlib.h>
#include <string.h>

#include "app/model/script/stepping/internal.h"

void frames_step(stepper *self, step_kind kind, uint32_t line, const char *name) {
    if (self->after_statement && self->writer->latest.kind == STEP_LINE) {
        writer_make_optional(self->writer);
    }
    self->after_statement = false;
    recorder_step(self->recorder, kind, line, name);
}

static void set_line(stepper *self, script_frame *frame, uint32_t line) {
    frame->line = line;
    writer_set_line(self->writer, line);
}

static void push(stepper *self, script_frame *frame) {
    writer_push(self->writer,
                (live_frame){.name = frame->name, .arguments = frame->arguments, .owner = frame});
    frame->depth = (uint32_t)self->writer->depth;
    set_line(self, frame, frame->line);
}

static void pop(stepper *self) {
    script_frame *frame = writer_top(self->writer)->owner;
    if (frame) {
        frame->depth = 0;
    }
    writer_pop(self->writer);
}

static void suspend(stepper *self, script_frame *frame, step_kind kind, uint32_t promise) {
    frames_step(self, kind, frame->line, frame->name);
    pop(self);
    frame->in_await_loop = false;
    if (kind == STEP_AWAIT) {
        frame->held.pending =
            recorder_begin_wait(self->recorder, frame->name, "await", frame->line);
        frame->held.pending.item.promise = promise;
    }
}

static void finish(stepper *self, script_frame *frame, bool has_thrown) {
    writer *writer = self->writer;
    self->after_statement = false;
    if (!has_thrown || writer->latest.kind != STEP_THROW) {
        bool to_caller = frame->depth > 1 && !has_thrown;
        recorder_step(self->recorder, has_thrown ? STEP_THROW : STEP_RETURN,
                      to_caller ? writer->stack[frame->depth - 2].line : frame->line, frame->name);
        writer_set_detail(writer, frame->has_result && !has_thrown ? self->result.text : "");
    }
    writer->step->count += writer->step->kind == STEP_THROW;
    pop(self);
    if (libraries_is_running(self) && !has_thrown) {
        libraries_step(self);
    }
}

void frames_unwind(stepper *self, size_t depth) {
    while (self->writer->depth > depth) {
        script_frame *frame = writer_top(self->writer)->owner;
        if (frame && frame->has_await_loop) {
            suspend(self, frame, STEP_AWAIT, 0);
        } else if (frame) {
            // A script that has not come to its last probe has thrown, or, in Node, returned.
            finish(self, frame, frame->is_script && !frame->is_returning);
        } else if (libraries_is_running(self)) {
            libraries_leave(self);
        } else {
            pop(self);
        }
    }
}

void stepper_stack_is_empty(stepper *self) {
    if (self->writer->depth > 0 && self->recorder->level == RECORD_PROBES && stepper_is_on(self)) {
        frames_unwind(self, 0);
    }
}

// The first frame of a job comes with the step that starts the job.
static bool begins_job(stepper *self) {
    recorder_show_job(self->recorder);
    return self->writer->depth == 0 && self->writer->latest.kind == STEP_START;
}

// Only an await that has a value comes to the probe around it. That of a `for await` has none.
static void note_settlement(script_frame *frame, bool has_value) {
    if (has_value) {
        frame->held.pending.item.settlement = SETTLED_FULFILLED;
    } else if (!frame->has_await_loop) {
        frame->held.pending.item.settlement = SETTLED_REJECTED;
    }
}

static void name_job_after(stepper *self, script_frame *frame) {
    if (recorder_awaits_name(self->recorder)) {
        pending_item fresh = {{.name = frame->name}, STAY_FOR_GOOD};
        bool waited = frame->held.pending.since != STAY_FOR_GOOD;
        recorder_name_microtask(self->recorder, waited ? &frame->held.pending : &fresh);
    }
}

static void bring_to_top(stepper *self, script_frame *frame) {
    if (frame->depth) {
        frames_unwind(self, frame->depth);
        return;
    }
    name_job_after(self, frame);
    bool starts_script = frame->is_script && frame->held.pending.since == STAY_FOR_GOOD;
    if (!begins_job(self)) {
        frames_step(self, starts_script ? STEP_SCRIPT : STEP_RESUME, frame->line, frame->name);
    }
    recorder_end_wait(self->recorder, &frame->held.pending, writer_index(self->writer));
    push(self, frame);
}

static JSValue open_frame(stepper *self, const probe_site *site) {
    JSValue object = JS_NewObjectClass(self->js, FRAME_CLASS_ID);
    if (JS_IsException(object) || !stepper_is_on(self)) {
        return object;
    }
    script_frame *frame = stepper_track(self, sizeof *frame);
    frame->name = names_of_site(self, site);
    frame->line = site->line;
    frame->address = (uintptr_t)__builtin_frame_address(0);
    JS_SetOpaque(object, frame);
    // What the top frame calls lies further down the C stack than it does.
    const script_frame *top = self->writer->depth ? writer_top(self->writer)->owner : NULL;
    if (top && top->in_await_loop && top->address && frame->address >= top->address) {
        frames_unwind(self, top->depth - 1);
    }
    if (!step_is_fold(self->writer->step)) {
        libraries_follow(self, 1);
    }
    name_job_after(self, frame);
    if (!begins_job(self)) {
        frames_step(self, STEP_CALL, site->line, frame->name);
    }
    self->call = NULL;
    push(self, frame);
    return object;
}

static void close_frame(JSRuntime *runtime, JSValue object) {
    script_frame *frame = JS_GetOpaque(object, FRAME_CLASS_ID);
    stepper *self = engine_stepper(JS_GetRuntimeOpaque(runtime));
    if (!frame) {
        return;
    }
    bool is_on = stepper_is_on(self);
    bool has_thrown = !self->is_released && JS_HasException(self->js);
    // An await that is rejected throws before any probe. Otherwise a suspended frame is garbage.
    bool is_rejected = !frame->depth && has_thrown && recorder_awaits_name(self->recorder);
    note_settlement(frame, false);
    if (is_on && (frame->depth || is_rejected)) {
        bring_to_top(self, frame);
        finish(self, frame, has_thrown);
    } else if (is_rejected) {
        name_job_after(self, frame);
    }
    stepper_untrack(self, &frame->held);
}

static void prepare_call(stepper *self, script_frame *frame, const probe_site *site) {
    if (self->writer->latest.kind != STEP_LINE) {
        recorder_step(self->recorder, STEP_LINE, site->line, NULL);
        writer_make_optional(self->writer);
    }
    self->call = site;
    set_line(self, frame, site->line);
}

// Arguments that were not given are left out at the end.
static void add_argument(stepper *self, script_frame *frame, const probe_site *site,
                         JSValueConst value) {
    enum { MOST_TEXTS = 100000 }; // half of what a journal may have
    if (JS_IsUndefined(value)) {
        frame->missing++;
        return;
    }
    if (step_is_fold(self->writer->step) || self->writer->journal->text_count > MOST_TEXTS) {
        return;
    }
    label list = frame->arguments ? label_of("%s, ", frame->arguments) : (label){""};
    for (; frame->missing > 0; frame->missing--) {
        list = label_of("%sundefined, ", list.text);
    }
    bool is_rest = site->text.start > 0 && site->script->text[site->text.start - 1] == '.';
    list = label_of("%s%s%s", list.text, is_rest ? "..." : "", values_describe(self, value).text);
    writer_top(self->writer)->arguments = frame->arguments = writer_text(self->writer, list.text);
}

static bool is_shown_promise(stepper *self, JSValueConst value) {
    return (int)JS_PromiseState(self->js, value) >= 0 && !step_is_fold(self->writer->step);
}

static void take_result(stepper *self, script_frame *frame, JSValueConst value) {
    frame->has_result = !step_is_fold(self->writer->step) && !JS_IsUndefined(value);
    if (frame->has_result) {
        self->result = values_describe(self, value);
    }
    if (is_shown_promise(self, value)) {
        self->result = label_of("a promise");
        if (!strpbrk(frame->name, "(=")) {
            label call = label_of("%s(%s)", frame->name, frame->arguments ? frame->arguments : "");
            promises_follow(self, value, writer_text(self->writer, call.text));
        }
    }
}

static void pass_site(stepper *self, script_frame *frame, const probe_site *site,
                      JSValueConst value) {
    frame->in_await_loop = site->kind == SITE_AWAIT_LOOP;
    frame->has_await_loop |= frame->in_await_loop;
    switch (site->kind) {
    case SITE_STATEMENT:
        recorder_step(self->recorder, STEP_LINE, site->line, NULL);
        set_line(self, frame, site->line);
        self->after_statement = true;
        self->call = NULL;
        frame->has_result = false;
        frame->is_returning = site->is_return;
        break;
    case SITE_CALL:
        prepare_call(self, frame, site);
        if (JS_IsObject(value) && host_written_name(self, "finally")) {
            self->finally_callback = names_of_function(self, value);
        }
        break;
    case SITE_RETURN:
        take_result(self, frame, value);
        frame->line = site->line;
        break;
    case SITE_ARGUMENT:
        add_argument(self, frame, site, value);
        break;
    case SITE_VARIABLE:
        if (is_shown_promise(self, value)) {
            promises_name(self, value, names_of_site(self, site));
        }
        break;
    case SITE_AWAIT:
        frame->line = site->line;
        suspend(self, frame, STEP_AWAIT, promises_follow(self, value, names_of_site(self, site)));
        break;
    case SITE_YIELD:
        frame->line = site->line;
        suspend(self, frame, STEP_YIELD, 0);
        break;
    case SITE_END:
        frame->line = 0;
        finish(self, frame, false);
        break;
    default:
        break;
    }
}

static const probe_site *site_of(stepper *self, JSAtom atom) {
    probe_site *site = table_get(&self->sites, atom);
    const char *key = site ? NULL : JS_AtomToCString(self->js, atom);
    if (key) {
        char *end = NULL;
        size_t index = strtoul(key, &end, 10);
        site = end > key && !*end ? scripts_find_site(self, index) : NULL;
        if (site) {
            table_put(&self->sites, atom, site);
        }
        JS_FreeCString(self->js, key);
    }
    return site;
}

static JSValue probe(JSContext *js, JSValueConst object, JSAtom atom, JSValueConst value) {
    stepper *self = stepper_of(js);
    const probe_site *site = site_of(self, atom);
    script_frame *frame = JS_GetOpaque(object, FRAME_CLASS_ID);
    if (site && site->kind == SITE_FUNCTION) {
        return open_frame(self, site);
    }
    if (site && (site->is_top_level || site->has_no_frame)) {
        frame = &site->script->frame;
    }
    if (!site || !frame) {
        return JS_UNDEFINED;
    }
    note_settlement(frame, site->kind == SITE_RESUME);
    if (!stepper_is_on(self)) {
        name_job_after(self, frame);
    } else if (site->has_no_frame) {
        self->call = site->kind == SITE_CALL ? site : self->call;
    } else {
        bring_to_top(self, frame);
        pass_site(self, frame, site, value);
    }
    return JS_UNDEFINED;
}

static JSValue read_probe(JSContext *js, JSValueConst object, JSAtom atom, JSValueConst receiver) {
    (void)receiver;
    return probe(js, object, atom, JS_UNDEFINED);
}

static int write_probe(JSContext *js, JSValueConst object, JSAtom atom, JSValueConst value,
                       JSValueConst receiver, int flags) {
    (void)receiver, (void)flags;
    JS_FreeValue(js, probe(js, object, atom, value));
    return true;
}

void frames_start(stepper *self) {
    static const JSClassExoticMethods probes = {.get_property = read_probe,
                                                .set_property = write_probe};
    JSClassDef frames = {"Frame", close_frame, .exotic = (JSClassExoticMethods *)&probes};
    JS_NewClass(engine_runtime(self->engine), FRAME_CLASS_ID, &frames);
    JSValue object = JS_NewObjectClass(self->js, FRAME_CLASS_ID);
    self->steps_owed += 2;
    engine_define_lexical(self->engine, PROBE_GLOBAL, object);
    JS_FreeValue(self->js, object);
}
