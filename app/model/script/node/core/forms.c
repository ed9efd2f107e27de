#include "app/model/script/node/core/forms.h"

#include "app/model/script/node/core/errors.h"

static JSValueConst settle_from_callback(scope *s) {
    bool failed = scope_truth(s, scope_argument(s, 0));
    scope_call(s, s->captured[failed], JS_UNDEFINED, ARGS(scope_argument(s, !failed)));
    return JS_UNDEFINED;
}

JSValueConst promise_callback(scope *s, deferred result) {
    return define_closure(s, settle_from_callback, 0, ARGS(result.resolve, result.reject));
}

JSValueConst form_callback(scope *s, JSValueConst *promise) {
    *promise = JS_UNDEFINED;
    if (s->magic == FORM_SYNC) {
        return JS_UNDEFINED;
    }
    if (s->magic == FORM_PROMISE) {
        deferred result = promise_defer(s);
        *promise = result.promise;
        return promise_callback(s, result);
    }
    JSValueConst callback = scope_argument(s, s->count - 1);
    s->count -= expect_function(s, callback, "callback");
    return callback;
}

JSValueConst form_result(scope *s, JSValueConst result, JSValueConst promise) {
    return JS_IsUndefined(promise) ? result : promise_of(s, promise);
}
