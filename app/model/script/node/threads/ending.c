// How a thread of Node ends: by running out of work, by process.exit(), or by an error.
#include "app/model/script/node/modules/modules.h"
#include "app/model/script/node/threads/threads.h"

enum { EXIT_UNCAUGHT = 1, EXIT_HANDLER_THREW = 7, EXIT_UNSETTLED_AWAIT = 13 };

static int exit_code(scope *s) {
    int32_t code = 0;
    JS_ToInt32(s->js, &code, node_of(s)->exit_code); // the setter lets in only integers
    return code;
}

static void quit(node *self, int code) {
    if (self->worker) {
        worker_set_exit_code(self->worker, code);
        ll_loop_quit(self->loop);
    } else {
        page_end(self->process->page, code & 0xff, NULL);
    }
}

static void emit_exit(scope *s) {
    if (!node_of(s)->is_exiting) {
        node_of(s)->is_exiting = true;
        process_emit(s, "exit", ARGS(number_value(exit_code(s))));
    }
}

JSValueConst ending_exit(scope *s) {
    emit_exit(s);
    if (!s->failed) {
        quit(node_of(s), exit_code(s));
        scope_goes_on(s);
    }
    return JS_UNDEFINED;
}

static void exit_with_error(scope *s, JSValueConst error, const char *prefix, int code) {
    if (node_of(s)->worker) {
        worker_report_error(s, error);
    } else {
        engine_print_error(s->engine, prefix, error);
    }
    quit(node_of(s), code);
}

static void handle_uncaught(engine *engine, JSValueConst error, bool is_rejection) {
    scope s;
    scope_begin(&s, engine);
    JSValueConst origin =
        scope_string(&s, is_rejection ? "unhandledRejection" : "uncaughtException");
    JSValueConst second = JS_UNDEFINED;
    process_emit(&s, "uncaughtExceptionMonitor", ARGS(error, origin));
    bool is_handled = process_emit(&s, "uncaughtException", ARGS(error, origin));
    if (scope_catch(&s, &second)) {
        exit_with_error(&s, second, "Uncaught",
                        node_of(&s)->worker ? EXIT_UNCAUGHT : EXIT_HANDLER_THREW);
    } else if (is_handled) {
        // Node turns the loop once more, for the ticks that the error may have left behind.
        timer_start(&s, TIMER_IMMEDIATE, define_closure(&s, return_self, 0, NO_ARGS), JS_UNDEFINED,
                    NO_ARGS);
        if (!is_rejection) {
            ll_node_threw(node_of(&s)->loop);
        }
    } else if (!s.failed) {
        if (!node_of(&s)->is_exiting || JS_IsUndefined(node_of(&s)->exit_code)) {
            scope_store(&s, &node_of(&s)->exit_code, number_value(EXIT_UNCAUGHT));
        }
        emit_exit(&s);
        scope_catch(&s, &second);
        if (!s.failed) {
            exit_with_error(&s, error, is_rejection ? "Uncaught (in promise)" : "Uncaught",
                            exit_code(&s));
        }
    }
    if (s.failed) {
        value_drop_exception(s.js); // a handler has called process.exit(), or a stop has come
    }
    scope_return(&s, JS_UNDEFINED);
}

void ending_uncaught(engine *engine, JSValueConst error) {
    handle_uncaught(engine, error, false);
}

static JSValueConst throw_now(scope *s) {
    return scope_throw(s, s->captured[0]);
}

static JSValueConst throw_later(scope *s) {
    tick_later(s, throw_now, 0, ARGS(scope_argument(s, 0)));
    return JS_UNDEFINED;
}

void ending_throw_from_tick(scope *s) {
    JSValueConst error = JS_UNDEFINED;
    if (scope_catch(s, &error)) {
        tick_later(s, throw_now, 0, ARGS(error));
    }
}

// What a listener throws, or its promise is rejected with, Node throws again from a tick.
JSValue ending_call_listener(engine *engine, JSValueConst function, JSValueConst self, int count,
                             JSValueConst *arguments) {
    scope s;
    scope_begin(&s, engine);
    JSValueConst result = scope_call(&s, function, self, count, arguments);
    if (scope_is_function(&s, scope_get(&s, result, "then"))) {
        scope_invoke(&s, result, "then",
                     ARGS(JS_UNDEFINED, define_closure(&s, throw_later, 0, NO_ARGS)));
    }
    ending_throw_from_tick(&s);
    scope_end(&s);
    return JS_UNDEFINED;
}

void ending_rejection_handled(engine *engine, JSValueConst promise) {
    node *self = engine_setup(engine)->state;
    scope s;
    scope_begin(&s, engine);
    scope_append(&s, &self->handled_late, promise);
    scope_end(&s);
}

static void report_rejection(scope *s, JSValueConst promise) {
    JSValueConst reason = scope_hold(s, JS_PromiseResult(s->js, promise));
    if (process_emit(s, "unhandledRejection", ARGS(reason, promise))) {
        return;
    }
    if (!JS_IsString(scope_get(s, reason, "stack"))) {
        const char *text =
            JS_IsString(reason) ? scope_text(s, reason, NULL) : scope_inspect(s, reason, NULL);
        reason = new_error(s, PLAIN_ERROR, "ERR_UNHANDLED_REJECTION",
                           "A promise was rejected with the reason \"%s\", and nothing handled it",
                           text);
        scope_put(s, reason, "name", scope_string(s, "UnhandledPromiseRejection"));
    }
    if (!s->failed) {
        handle_uncaught(s->engine, reason, true);
    }
}

void ending_rejections(engine *engine) {
    scope s;
    scope_begin(&s, engine);
    uint64_t last = engine_last_rejection(engine);
    JSValueConst handled = scope_take(&s, &node_of(&s)->handled_late);
    for (uint32_t i = 0; i < scope_length(&s, handled); i++) {
        if (!process_emit(&s, "rejectionHandled", ARGS(scope_at(&s, handled, i)))) {
            process_warn(&s, "PromiseRejectionHandledWarning",
                         scope_string(&s, "Promise rejection was handled asynchronously"));
        }
    }
    JSValue promise;
    for (size_t mark = s.held_count; !s.failed && !engine_is_stopping(engine) &&
                                     engine_take_rejection(engine, last, &promise);) {
        report_rejection(&s, scope_hold(&s, promise));
        scope_rewind(&s, mark);
    }
    scope_end(&s);
}

void ending_before_exit(void *context) {
    scope s;
    scope_begin(&s, ((node *)context)->engine);
    process_emit(&s, "beforeExit", ARGS(number_value(exit_code(&s))));
    scope_end(&s);
}

void ending_loop_is_done(void *context) {
    node *self = context;
    scope s;
    scope_begin(&s, self->engine);
    if (engine_module_is_pending(self->engine) && JS_IsUndefined(self->exit_code)) {
        page_note(self->process->page, "%s: a top-level await never settled", self->source->name);
        self->exit_code = number_value(EXIT_UNSETTLED_AWAIT);
    }
    emit_exit(&s);
    if (self->worker && !s.failed) {
        worker_set_exit_code(self->worker, exit_code(&s));
    } else if (!s.failed) {
        page_set_status(self->process->page, exit_code(&s) & 0xff);
    }
    scope_end(&s);
}
