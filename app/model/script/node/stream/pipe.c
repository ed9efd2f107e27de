// pipe(): a link writes what the source gives, and pauses the source while the target is full.
#include "app/model/script/node/stream/stream.h"

// The source has the first two listeners, and the target the rest.
enum { ON_END, ON_DATA, ON_UNPIPE, ON_ERROR, ON_CLOSE, ON_FINISH, ON_DRAIN, ON_COUNT };

static const struct {
    const char *name, *method;
} events[ON_COUNT] = {
    {"end", "once"},   {"data", "on"},     {"unpipe", "on"}, {"error", "prependListener"},
    {"close", "once"}, {"finish", "once"}, {"drain", "on"}};

typedef struct {
    bind_object object;
    JSValue source; // its state
    JSValue target;
    JSValue listeners[ON_COUNT];
    bool ends_target;
    bool has_been_full; // and so listens for "drain"
    bool is_cut;
} pipe_link;

static const bind_class link_class = {
    .name = "Pipe", .size = sizeof(pipe_link), .held = HELD(pipe_link, source, listeners)};

static void listen(scope *s, const stream *source, pipe_link *link, int event, bool on) {
    emitter_listen(s, event <= ON_DATA ? source->owner : link->target,
                   on ? events[event].method : "removeListener", events[event].name,
                   link->listeners[event]);
}

static bool includes(scope *s, JSValueConst targets, JSValueConst target) {
    return JS_IsObject(targets) &&
           scope_truth(s, scope_invoke(s, targets, "includes", ARGS(target)));
}

static void remove_from(scope *s, JSValueConst targets, JSValueConst target) {
    if (includes(s, targets, target)) {
        JSValueConst index = scope_invoke(s, targets, "indexOf", ARGS(target));
        scope_invoke(s, targets, "splice", ARGS(index, number_value(1)));
    }
}

static void wait_for_drain(scope *s, stream *source, pipe_link *link) {
    if (!link->is_cut) {
        if (includes(s, source->pipes, link->target)) {
            source->has_piped_to_many = scope_length(s, source->pipes) > 1;
            if (!source->has_piped_to_many || JS_IsUndefined(source->full_pipes)) {
                scope_store(s, &source->full_pipes, scope_array(s, NO_ARGS));
            }
            remove_from(s, source->full_pipes, link->target);
            scope_push(s, source->full_pipes, link->target);
        }
        scope_invoke(s, source->owner, "pause", NO_ARGS);
    }
    if (!link->has_been_full) {
        link->has_been_full = true;
        listen(s, source, link, ON_DRAIN, true);
    }
}

static void on_drain(scope *s, stream *source, pipe_link *link) {
    remove_from(s, scope_keep(s, source->full_pipes), link->target);
    if (scope_length(s, source->full_pipes) == 0 && source->data_listening) {
        scope_invoke(s, source->owner, "resume", NO_ARGS);
    }
}

static void on_data(scope *s, stream *source, pipe_link *link) {
    JSValueConst result = scope_invoke(s, link->target, "write", ARGS(scope_argument(s, 0)));
    if (scope_same(s, result, JS_FALSE)) {
        wait_for_drain(s, source, link);
    }
    if (scope_catch(s, &result)) {
        scope_invoke(s, link->target, "destroy", ARGS(result));
    }
}

// Two links may join the same streams. Each "unpipe" cuts one, which marks the event's argument.
static void on_unpipe(scope *s, stream *source, pipe_link *link) {
    if (!scope_same(s, scope_argument(s, 0), source->owner) ||
        !option_is_off(s, scope_argument(s, 1), "hasUnpiped")) {
        return;
    }
    scope_set(s, scope_argument(s, 1), "hasUnpiped", JS_TRUE);
    for (int event = 0; event < ON_COUNT; event++) {
        listen(s, source, link, event, false);
    }
    link->is_cut = true;
    const stream *target = stream_of(s, link->target);
    bool may_wait = source->has_piped_to_many || scope_length(s, source->full_pipes) > 0;
    if (link->has_been_full && may_wait && (!target || target->needs_drain)) {
        on_drain(s, source, link);
    }
}

// The link's own listener must not make the error count as handled.
static void pass_error_on(scope *s, stream *source, pipe_link *link) {
    listen(s, source, link, ON_ERROR, false);
    if (emitter_count(s, link->target, "error") > 0) {
        return;
    }
    stream *target = stream_of(s, link->target);
    if (target && !target->error_emitted) {
        stream_fail(s, target, scope_argument(s, 0), false);
    } else {
        emitter_emit(s, link->target, "error", ARGS(scope_argument(s, 0)));
    }
}

static JSValueConst on_event(scope *s) {
    pipe_link *link = s->data;
    stream *source = class_data(s, link->source, &stream_state_class);
    if (s->magic == ON_DATA) {
        on_data(s, source, link);
    } else if (s->magic == ON_DRAIN) {
        on_drain(s, source, link);
    } else if (s->magic == ON_UNPIPE) {
        on_unpipe(s, source, link);
    } else if (s->magic == ON_END && link->ends_target) {
        scope_invoke(s, link->target, "end", NO_ARGS);
    } else {
        scope_invoke(s, source->owner, "unpipe", ARGS(link->target));
    }
    if (s->magic == ON_ERROR) {
        pass_error_on(s, source, link);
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
    source->has_piped_to_many |= scope_length(s, source->pipes) == 1;
    scope_push(s, source->pipes, target);
    for (int event = 0; event < ON_COUNT; event++) {
        scope_store(s, &link->listeners[event],
                    define_closure(s, on_event, event, ARGS(value_of(link))));
        if (event == ON_END && source->end_emitted) {
            tick_queue(s, link->listeners[event], NO_ARGS);
        } else if (event != ON_DRAIN) {
            listen(s, source, link, event, true);
        }
    }
    emitter_emit(s, target, "pipe", ARGS(s->self));
    if (scope_truth(s, scope_get(s, target, "writableNeedDrain"))) {
        wait_for_drain(s, source, link);
    } else if (source->flow != FLOW_FLOWING) {
        scope_invoke(s, s->self, "resume", NO_ARGS);
    }
    return target;
}

JSValueConst readable_unpipe(scope *s) {
    stream *source = s->data;
    JSValueConst targets = scope_array(s, NO_ARGS);
    if (!scope_truth(s, scope_argument(s, 0))) {
        targets = scope_invoke(s, source->pipes, "splice", ARGS(number_value(0)));
    } else if (includes(s, source->pipes, scope_argument(s, 0))) {
        remove_from(s, source->pipes, scope_argument(s, 0));
        scope_push(s, targets, scope_argument(s, 0));
    }
    if (scope_length(s, targets) > 0 && scope_length(s, source->pipes) == 0) {
        scope_invoke(s, s->self, "pause", NO_ARGS);
    }
    for (uint32_t i = 0; i < scope_length(s, targets); i++) {
        JSValueConst mark = scope_object(s);
        scope_put(s, mark, "hasUnpiped", JS_FALSE);
        emitter_emit(s, scope_at(s, targets, i), "unpipe", ARGS(s->self, mark));
    }
    return s->self;
}
