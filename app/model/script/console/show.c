// How the console shows a bound object, whose members are on its prototype and so out of its sight.
#include "app/base/word_list.h"
#include "app/model/script/console/inspect.h"

JSValueConst show_as(scope *s, JSValueConst content) {
    const bind_object *object = bind_data(s->engine, s->self, NULL);
    inspect_options options = *inspect_defaults(s);
    inspect_read_options(s, scope_argument(s, 1), &options);
    if (JS_IsNumber(scope_argument(s, 0))) {
        options.depth = scope_number(s, s->arguments[0]);
    }
    if (options.depth < 0) {
        return scope_format(s, "[%s]", object->type->name);
    }
    return scope_format(s, "%s %s", object->type->name, scope_inspect(s, content, &options));
}

// Its ancestors' come first.
static void copy_shown(scope *s, const bind_class *type, JSValueConst content) {
    if (type->parent) {
        copy_shown(s, type->parent, content);
    }
    char name[WORD_BYTES];
    for (const char *rest = type->shown; rest && word_list_next(&rest, name);) {
        scope_put(s, content, name, scope_get(s, s->self, name));
    }
}

static JSValueConst show(scope *s) {
    const bind_object *object = bind_data(s->engine, s->self, NULL);
    if (!object) {
        return s->self;
    }
    JSValueConst content = scope_object(s);
    copy_shown(s, object->type, content);
    return show_as(s, content);
}

const bind_member show_members[] = {SHOW(show), {0}};
