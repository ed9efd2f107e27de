// pipe(): a link writes what the source gives, and pauses the source while the target is full.
#include "app/model/script/node/stream/stream.h"

enum { ON_END, ON_DATA, ON_DRAIN, ON_ERROR, ON_CLOSE, ON_FINISH, ON_COUNT };

static const char *const events[ON_COUNT] = {"end", "data", "drain", "error", "close", "finish"};

typedef struct {
    bind_object object;
    JSValue source; // its state
    JSValue target;
    JSValue listeners[ON_COUNT];
    bool ends_target;
    bool awaits_drain;
    bool is_cut;
} pipe_link;

static void trace(void *data, bind_tracer *tracer) {
    pipe_link *self = data;
    bind_trace(tracer, &self->source);
    bind_trace(tracer, &self->target);
    for (size_t i = 0; i < ON_COUNT; i++) {
        bind_trace(tracer, &self->listeners[i]);
    }
}

static const node_class link_class = {
    .bound = {.name = "Pipe", .size = sizeof(pipe_link), .trace = trace}};

static pipe_link *link_at(scope *s, const stream *source, uint32_t index) {
    return class_data(s, scope_at(s, source->pipes, index), &link_class);
}

static void listen(scope *s, const stream *source, pipe_link *link, const char *method, int event) {
    emitter_listen(s, event <= ON_DATA ? source->owner : link->target, method, events[event],
                   link->listeners[event]);
}

static void hold_back(scope *s, stream *source, pipe_link *link) {
    if (!link->is_cut) {
        link->awaits_drain = true;
        scope_invoke(s, source->owner, "pause", NO_ARGS);
    }
}

static void let_go(scope *s, stream *source, pipe_link *link) {
    link->awaits_drain = false;
    for (uint32_t i = 0; (link = link_at(s, source, i)); i++) {
        if (link->awaits_drain) {
            return;
        }
    }
    if (source->data_listening) {
        scope_invoke(s, source->owner, "resume", NO_ARGS);
    }
}

static void write_on(scope *s, stream *source, pipe_link *link) {
    JSValueConst result = scope_invoke(s, link->target, "write", ARGS(scope_argument(s, 0)));
    if (scope_catch(s, &result)) {
        scope_invoke(s, link->target, "destroy", ARGS(result));
    } else if (scope_same(s, result, JS_FALSE)) {
        hold_back(s, source, link);
    }
}

static JSValueConst react(scope *s) {
    pipe_link *link = s->data;
    stream *source = class_data(s, link->source, &stream_state_class);
    if (s->magic == ON_DATA) {
        write_on(s, source, link);
    } else if (s->magic == ON_DRAIN) {
        if (link->awaits_drain) {
            let_go(s, source, link);
        }
    } else if (s->magic == ON_END && link->ends_target) {
        scope_invoke(s, link->target, "end", NO_ARGS);
    } else {
        scope_invoke(s, source->owner, "unpipe", ARGS(link->target));
    }
    if (s->magic == ON_ERROR && emitter_count(s, link->target, "error") == 0) {
        emitter_emit(s, link->target, "error", ARGS(scope_argument(s, 0)));
    }
    return JS_UNDEFINED;
}

JSValueConst readable_pipe(scope *s) {
    stream *source = s->data;
    JSValueConst target = scope_argument(s, 0);
    pipe_link *link = class_new(s, &link_class);
    if (!link) {
        return JS_UNDEFINED;
    }
    scope_store(s, &link->source, value_of(source));
    scope_store(s, &link->target, target);
    link->ends_target = !option_is_off(s, scope_argument(s, 1), "end") &&
                        !scope_truth(s, scope_get(s, target, "_isStdio"));
    scope_push(s, source->pipes, value_of(link));
    for (int event = 0; event < ON_COUNT; event++) {
        scope_store(s, &link->listeners[event],
                    define_closure(s, react, event, ARGS(value_of(link))));
        if (event == ON_END && source->end_emitted) {
            tick_queue(s, link->listeners[event], NO_ARGS);
        } else {
            listen(s, source, link, event == ON_ERROR ? "prependListener" : "on", event);
        }
    }
    emitter_emit(s, target, "pipe", ARGS(s->self));
    if (scope_truth(s, scope_get(s, target, "writableNeedDrain"))) {
        hold_back(s, source, link);
    } else if (source->flow != FLOW_FLOWING) {
        scope_invoke(s, s->self, "resume", NO_ARGS);
    }
    return target;
}

static void cut(scope *s, stream *source, pipe_link *link) {
    link->is_cut = true;
    if (scope_length(s, source->pipes) == 0) {
        scope_invoke(s, source->owner, "pause", NO_ARGS);
    }
    for (int event = 0; event < ON_COUNT; event++) {
        listen(s, source, link, "removeListener", event);
    }
    if (link->awaits_drain) {
        let_go(s, source, link);
    }
    emitter_emit(s, link->target, "unpipe", ARGS(source->owner));
}

JSValueConst readable_unpipe(scope *s) {
    stream *source = s->data;
    bool cuts_all = !scope_truth(s, scope_argument(s, 0));
    pipe_link *link = NULL;
    for (uint32_t i = 0; (link = link_at(s, source, i)); i += !cuts_all) {
        if (cuts_all || scope_same(s, link->target, s->arguments[0])) {
            scope_invoke(s, source->pipes, "splice", ARGS(number_value(i), number_value(1)));
            cut(s, source, link);
        }
    }
    return s->self;
}
