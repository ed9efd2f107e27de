// Checking a source's syntax, in a runtime of its own that runs nothing. Compiling can take minutes
// and never polls, so it has a thread of its own too, which is abandoned if nobody waits any more.
#include <stdlib.h>
#include <string.h>

#include "app/base/file_name.h"
#include "app/base/source.h"
#include "app/model/script/engine/internal.h"
#include "loop/condition.h"
#include "loop/memory.h"

// Of processor time. It is enough for some hundreds of kilobytes.
#define QUICK_CHECK (30 * LL_MS * SANITIZER_SLOWDOWN)
#define LOOK_INTERVAL (2 * LL_MS)

enum { THREAD_STACK_BYTES = 8 << 20 };

typedef enum { AS_SCRIPT, AS_FUNCTION, AS_MODULE } source_form;

typedef struct {
    char *message; // NULL if it compiled
    engine_place place;
} fault;

typedef struct {
    script_source *source;
    script_rules rules;
    heap heap;
    JSContext *js;
    char *wrapped;                // the source as a function's body
    fault classic, module, fence; // of each reading that was tried
    const fault *found;           // NULL if the check was abandoned

    pthread_mutex_t lock;
    pthread_cond_t finished;
    bool is_finished;
} check;

static int export_nothing(JSContext *js, JSModuleDef *module) {
    (void)js;
    (void)module;
    return 0;
}

// Imports are for the run to find.
static JSModuleDef *pretend_module(JSContext *js, const char *name, void *context) {
    (void)context;
    return JS_NewCModule(js, name, export_nothing);
}

static fault compile(check *self, source_form form) {
    JSContext *js = self->js;
    script_source *source = self->source;
    known_source known = {source, 0, NULL};
    const char *text = source->text;
    if (form == AS_FUNCTION) {
        known.indent = run_wrap_indent("");
        text = self->wrapped = run_wrap(text, "");
    }
    int flags = form == AS_MODULE ? JS_EVAL_TYPE_MODULE : JS_EVAL_TYPE_GLOBAL;
    abandon_allow();
    JSValue code = JS_Eval(js, text, strlen(text), source->name, flags | JS_EVAL_FLAG_COMPILE_ONLY);
    abandon_forbid();
    JS_FreeValue(js, code);
    if (!JS_IsException(code)) {
        return (fault){0};
    }
    JSValue error = JS_GetException(js);
    JSValue stack = JS_GetPropertyStr(js, error, "stack");
    char *frames = JS_IsString(stack) ? value_string(js, stack) : NULL;
    char *message = value_string(js, error);
    fault found = {message ? message : ll_strdup("out of memory"),
                   errors_parse_frame(&known, 1, frames ? frames : "")};
    found.place.source = source;
    free(frames);
    JS_FreeValue(js, stack);
    JS_FreeValue(js, error);
    return found;
}

static bool is_before(engine_place a, engine_place b) {
    return a.line != b.line ? a.line < b.line : a.column < b.column;
}

// What is no classic script may be a module, with imports or a top-level await. If it is neither,
// the reading that got further is the likelier to be meant.
static const fault *find_fault(check *self) {
    script_source *source = self->source;
    const char *fence = hints_opening_fence(source->text);
    if (fence) {
        self->fence =
            (fault){ll_strdup("SyntaxError: unexpected ```"), engine_place_at(source, fence)};
        return &self->fence;
    }
    if (source->module) {
        self->module = compile(self, AS_MODULE);
        return &self->module;
    }
    self->classic = compile(self, AS_SCRIPT);
    const char *message = self->classic.message;
    if (message && self->rules == SCRIPT_NODE && strstr(message, "return")) {
        free(self->classic.message);
        self->classic.message = NULL;
        self->classic = compile(self, AS_FUNCTION);
    }
    if (!self->classic.message || name_has_extension(source->name, ".cjs")) {
        return &self->classic;
    }
    self->module = compile(self, AS_MODULE);
    source->module = !self->module.message;
    if (source->module || is_before(self->classic.place, self->module.place)) {
        return &self->module;
    }
    return &self->classic;
}

static char *describe_fault(const fault *found) {
    if (!found->message) {
        return NULL;
    }
    strbuf text = {0};
    engine_add_place(&text, found->place);
    strbuf_add(&text, found->message);
    const char *hint = hints_explain(found->place);
    if (hint) {
        strbuf_printf(&text, ". %s", hint);
    }
    errors_add_excerpt(&text, found->place);
    return text.data;
}

// ---- The thread

static void work(void *context) {
    check *self = context;
    abandon_forbid();
    JSRuntime *runtime = heap_create_runtime(&self->heap, &(heap_owner){0}, SIZE_MAX);
    JS_SetModuleLoaderFunc(runtime, NULL, pretend_module, NULL);
    self->js = JS_NewContext(runtime);
    self->found = find_fault(self);
}

static void finish(void *context) {
    check *self = context;
    pthread_mutex_lock(&self->lock);
    self->is_finished = true;
    pthread_cond_signal(&self->finished);
    pthread_mutex_unlock(&self->lock);
}

static void *run_thread(void *self) {
    if (abandonable_run(&(abandonable){.context = self, .work = work, .end = finish})) {
        finish(self);
    }
    return NULL;
}

// Told how much more processor time the check has taken. Returns whether to wait on.
typedef bool patience(void *context, ll_time worked);

static void await_thread(check *self, pthread_t thread, patience *waits_on, void *context) {
    ll_time worked = 0;
    while (!self->is_finished) {
        ll_time before = worked;
        worked = thread_processor_time(thread);
        if (heap_is_condemned(&self->heap) || !waits_on(context, worked - before)) {
            heap_condemn(&self->heap);
            abandon_thread(thread);
        }
        ll_condition_wait(&self->finished, &self->lock, LOOK_INTERVAL);
    }
}

// As script_check(). The source is left `unchecked` if patience runs out.
static char *check_with(script_source *source, script_rules rules, patience *waits_on,
                        void *context) {
    check self = {.source = source, .rules = rules};
    pthread_mutex_init(&self.lock, NULL);
    ll_condition_init(&self.finished);
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, THREAD_STACK_BYTES);
    pthread_t thread;
    if (pthread_create(&thread, &attributes, run_thread, &self) == 0) {
        pthread_mutex_lock(&self.lock);
        await_thread(&self, thread, waits_on, context);
        pthread_mutex_unlock(&self.lock);
        pthread_join(thread, NULL);
    }
    source->unchecked = !self.found;
    char *error = self.found ? describe_fault(self.found) : NULL;
    pthread_attr_destroy(&attributes);
    pthread_cond_destroy(&self.finished);
    pthread_mutex_destroy(&self.lock);
    heap_destroy(&self.heap);
    free(self.wrapped);
    free(self.classic.message);
    free(self.module.message);
    free(self.fence.message);
    return error;
}

// ---- Who waits, and for how long

static bool waits_briefly(void *total, ll_time worked) {
    *(ll_time *)total += worked;
    return *(ll_time *)total < QUICK_CHECK;
}

char *engine_check(script_source *source, script_rules rules) {
    if (source->page && rules == SCRIPT_BROWSER) {
        return NULL; // as in a browser, a script with a mistake fails by itself when its turn comes
    }
    return check_with(source, rules, waits_briefly, &(ll_time){0});
}

typedef struct {
    page *page;
    ll_time worked;
} page_wait;

static bool page_waits(void *context, ll_time worked) {
    page_wait *wait = context;
    page_count_work(wait->page, worked);
    wait->worked += worked;
    bool is_overdue = page_is_unattended(wait->page) && wait->worked > MOST_SECONDS * LL_SECOND;
    return !is_overdue && !ll_loop_interrupted(page_loop(wait->page));
}

bool engine_check_page(page *page, script_source *source) {
    if (!source->unchecked) {
        return true;
    }
    script_rules rules = page_renders(page) ? SCRIPT_BROWSER : SCRIPT_NODE;
    char *error = check_with(source, rules, page_waits, &(page_wait){page, 0});
    if (source->unchecked) {
        char *cause = ll_format("%s: stopped while it was still being compiled", source->name);
        page_end(page, STATUS_LIMIT, cause);
        free(cause);
    } else if (error) {
        char *line = ll_format("%s\n", error);
        page_log(page, LL_LOG_ERROR, line, strlen(line));
        page_end(page, STATUS_FAILED, NULL);
        free(line);
        free(error);
    }
    return !ll_loop_is_quitting(page_loop(page));
}

static bool engine_waits(void *engine, ll_time worked) {
    page_count_work(engine_setup(engine)->page, worked);
    limits_count_time(engine, 0, worked);
    return !engine_is_stopping(engine);
}

void engine_detect_module(engine *engine, script_source *source) {
    free(check_with(source, SCRIPT_NODE, engine_waits, engine));
}
