// How the console shows a bound object, whose members are on its prototype and so out of its sight.
#include <string.h>

#include "app/model/script/engine/internal.h"

JSValue bind_show_as(const bind_call *call, JSValue content) {
    const bind_object *object = bind_data(call->engine, call->self, NULL);
    inspector *inspector = console_inspector(call->engine->console);
    inspect_options options = inspector->defaults;
    strbuf text = {0};
    bool done = inspect_read_options(inspector, bind_argument(call, 1), &options) &&
                (!JS_IsNumber(bind_argument(call, 0)) ||
                 JS_ToFloat64(call->js, &options.depth, call->arguments[0]) == 0);
    strbuf_printf(&text, options.depth < 0 ? "[%s]" : "%s ", object->type->name);
    done = done && !JS_IsException(content) &&
           (options.depth < 0 || inspect_value(inspector, &text, content, &options));
    JS_FreeValue(call->js, content);
    return inspect_result(call->js, &text, done);
}

// Its ancestors' come first.
static void copy_shown(const bind_call *call, const bind_class *type, JSValueConst content) {
    if (type->parent) {
        copy_shown(call, type->parent, content);
    }
    for (const char *at = type->shown; at && *at; at += strspn(at, " ")) {
        char name[64];
        size_t length = strcspn(at, " ");
        snprintf(name, sizeof name, "%.*s", (int)length, at);
        bind_put(call->js, content, name, JS_GetPropertyStr(call->js, call->self, name));
        at += length;
    }
}

static JSValue show(const bind_call *call) {
    const bind_object *object = bind_data(call->engine, call->self, NULL);
    if (!object) {
        return JS_DupValue(call->js, call->self);
    }
    JSValue content = JS_NewObject(call->js);
    copy_shown(call, object->type, content);
    return bind_show_as(call, content);
}

const bind_member show_members[] = {BIND_SHOW(show), {0}};
