// Compiling and running sources, and keeping them for the errors that will point into them.
#include <stdlib.h>
#include <string.h>

#include "app/base/source.h"
#include "app/model/script/engine/internal.h"
#include "loop/memory.h"

static known_source *find_known(const engine *engine, const char *name) {
    for (size_t i = 0; i < engine->sources.count; i++) {
        if (strcmp(engine->sources.items[i].source->name, name) == 0) {
            return &engine->sources.items[i];
        }
    }
    return NULL;
}

const script_source *run_source_named(const engine *engine, const char *name) {
    const known_source *known = find_known(engine, name);
    return known ? known->source : NULL;
}

static known_source *remember(engine *engine, const script_source *source) {
    known_source *known = find_known(engine, source->name);
    script_source *copy = source_copy(source);
    if (!known) {
        LL_PUSH(&engine->sources, (known_source){.source = copy});
        known = &engine->sources.items[engine->sources.count - 1];
        return known;
    }
    // Places may point to the old one.
    script_source old = *known->source;
    *known->source = *copy;
    *copy = old;
    script_free(copy);
    return known;
}

// Timing every callback has a cost, which a script that cannot see the result does not pay.
static void watch_for_timeline(engine *engine, const script_source *source) {
    engine->calls.are_timed |=
        engine->options.host->entered && !engine->options.parent &&
        (strstr(source->text, "PerformanceObserver") || strstr(source->text, "getEntries"));
}

// The lines of `part` that are not blank, in the place of those of `whole`. The caller frees it.
static char *overlay_lines(const char *whole, const char *part) {
    strbuf merged = {0};
    while (*part) {
        size_t own = strcspn(part, "\n");
        size_t old = strcspn(whole, "\n");
        bool is_blank = strspn(part, " ") == own;
        strbuf_append(&merged, is_blank ? whole : part, is_blank ? old : own);
        strbuf_add(&merged, "\n");
        part += own + (part[own] == '\n');
        whole += old + (whole[old] == '\n');
    }
    strbuf_add(&merged, whole);
    return merged.data;
}

static void free_text(engine *engine, void *text) {
    (void)engine;
    free(*(char **)text);
}

// An inline script has the name of its page, and its own place in it, so errors show the page.
static void remember_inline(engine *engine, char *rewritten) {
    static const char key;
    char **latest = engine_state(engine, &key, sizeof *latest, free_text);
    free(*latest);
    *latest = rewritten;
    const script_source *page = engine->options.source;
    known_source *known = find_known(engine, page->name);
    known = known ? known : remember(engine, page);
    if (rewritten) {
        char *merged = overlay_lines(known->rewritten ? known->rewritten : page->text, rewritten);
        free(known->rewritten);
        known->rewritten = merged;
    }
}

const char *run_prepare(engine *engine, const script_source *source, int indent) {
    if (engine->sources.count == 0) { // so far, only the host has been setting itself up
        time_forget_allocations(engine);
    }
    watch_for_timeline(engine, source);
    if (strstr(source->text, "scheduler") && strstr(source->text, "yield")) {
        context_follow_promises(engine);
    }
    script_source probed = *source;
    if (engine->stepper) {
        probed = engine->extensions->stepping.probe(engine->stepper, source);
    }
    char *rewritten = engine->extensions->rewrite(engine, &probed);
    if (!rewritten && probed.text != source->text) {
        rewritten = ll_strdup(probed.text); // errors' columns are worked out from it
    }
    const script_source *page = engine->options.source;
    if (page->page && strcmp(source->name, page->name) == 0) {
        remember_inline(engine, rewritten);
    } else {
        known_source *known = remember(engine, source);
        free(known->rewritten);
        known->rewritten = rewritten;
        known->indent = indent;
    }
    return rewritten ? rewritten : source->text;
}

void sources_destroy(engine *engine) {
    for (size_t i = 0; i < engine->sources.count; i++) {
        script_free(engine->sources.items[i].source);
        free(engine->sources.items[i].rewritten);
    }
    free(engine->sources.items);
}

int run_wrap_indent(const char *parameters) {
    return (int)(strlen("(function () {") + strlen(parameters));
}

char *run_wrap(const char *text, const char *parameters) {
    return ll_format("(function (%s) {%s\n})", parameters, text);
}

bool engine_define_lexical(engine *engine, const char *name, JSValueConst value) {
    char *text = ll_format("let %s; value => { %s = value; }", name, name);
    JSValue result = JS_Eval(engine->js, text, strlen(text), "<looplab>", JS_EVAL_TYPE_GLOBAL);
    free(text);
    if (!JS_IsException(result)) {
        value_store(engine->js, &result, JS_Call(engine->js, result, JS_UNDEFINED, 1, &value));
    }
    return !JS_IsException(result);
}

JSValue engine_compile_function(engine *engine, const script_source *source,
                                const char *parameters) {
    char *text = run_wrap(run_prepare(engine, source, run_wrap_indent(parameters)), parameters);
    JSValue function = JS_Eval(engine->js, text, strlen(text), source->name, JS_EVAL_TYPE_GLOBAL);
    free(text);
    return function;
}

JSValue engine_evaluate(engine *engine, const script_source *source) {
    engine->calls.any = true;
    if (source->module) {
        return modules_run(engine, source);
    }
    const char *text = run_prepare(engine, source, 0);
    JSValue result = JS_Eval(engine->js, text, strlen(text), source->name, JS_EVAL_TYPE_GLOBAL);
    JS_FreeValue(engine->js, result);
    time_charge_if_due(engine);
    return JS_IsException(result) ? result : JS_UNDEFINED;
}

void engine_run(engine *engine, const script_source *source) {
    watch_for_timeline(engine, source);
    engine_enter(engine);
    if (JS_IsException(engine_evaluate(engine, source))) {
        engine_report_exception(engine);
    }
    engine_leave(engine);
}
