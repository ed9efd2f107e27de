// Bare QuickJS: runs the source that is its argument, then its promise jobs. There is no event
// loop, and the only additions are console.log() and performance.now().
#include <quickjs/quickjs.h>
#include <string.h>

#include "loop/clock.h"

static JSValue log_text(JSContext *ctx, JSValue self, int count, JSValue *arguments) {
    (void)self;
    (void)count;
    const char *text = JS_ToCString(ctx, arguments[0]);
    puts(text ? text : "");
    JS_FreeCString(ctx, text);
    return JS_UNDEFINED;
}

static JSValue now(JSContext *ctx, JSValue self, int count, JSValue *arguments) {
    (void)self;
    (void)count;
    (void)arguments;
    return JS_NewFloat64(ctx, ll_time_to_ms(ll_wall_now()));
}

static void install(JSContext *ctx, const char *owner, const char *name, JSCFunction *function) {
    JSValue global = JS_GetGlobalObject(ctx);
    JSValue object = JS_NewObject(ctx);
    JS_SetPropertyStr(ctx, object, name, JS_NewCFunction(ctx, function, name, 1));
    JS_SetPropertyStr(ctx, global, owner, object);
    JS_FreeValue(ctx, global);
}

int main(int count, char **arguments) {
    if (count != 2) {
        fprintf(stderr, "usage: %s SOURCE\n", arguments[0]);
        return 2;
    }
    JSRuntime *runtime = JS_NewRuntime();
    JSContext *ctx = JS_NewContext(runtime);
    install(ctx, "console", "log", log_text);
    install(ctx, "performance", "now", now);
    JSValue result = JS_Eval(ctx, arguments[1], strlen(arguments[1]), "source", 0);
    int outcome = JS_IsException(result) ? -1 : 1;
    for (JSContext *of_job = NULL; outcome > 0;) {
        outcome = JS_ExecutePendingJob(runtime, &of_job);
    }
    JS_FreeValue(ctx, result);
    JS_FreeContext(ctx);
    JS_FreeRuntime(runtime);
    return outcome < 0;
}
