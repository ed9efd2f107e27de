// path, in its POSIX form.
#include <string.h>

#include "app/model/script/engine/files.h"
#include "app/model/script/node/modules/modules.h"

static JSValueConst normalized(scope *s, const char *path) {
    strbuf out = files_simplify(path);
    strbuf_add(&out, out.length == 0 ? "." : "");
    if (*path && path[strlen(path) - 1] == '/' && !strbuf_is(&out, "/")) {
        strbuf_add(&out, "/");
    }
    return scope_string_from(s, &out);
}

static JSValueConst normalize(scope *s) {
    return normalized(s, expect_string(s, scope_argument(s, 0), "path"));
}

static JSValueConst join(scope *s) {
    strbuf joined = {0};
    for (int i = 0; i < s->count; i++) {
        const char *part = expect_string(s, s->arguments[i], "path");
        strbuf_printf(&joined, "%s%s", *part && joined.length > 0 ? "/" : "", part);
    }
    JSValueConst result = normalized(s, strbuf_text(&joined));
    strbuf_free(&joined);
    return result;
}

static JSValueConst resolve_all(scope *s, int count, JSValueConst *parts) {
    strbuf joined = {0};
    strbuf_add(&joined, path_cwd(s));
    for (int i = 0; i < count; i++) {
        const char *part = expect_string(s, parts[i], "path");
        if (part[0] == '/') {
            strbuf_truncate(&joined, 0);
        }
        strbuf_printf(&joined, "/%s", part);
    }
    strbuf simple = files_simplify(joined.data);
    strbuf_free(&joined);
    return scope_string_from(s, &simple);
}

static JSValueConst resolve(scope *s) {
    return resolve_all(s, REST(s, 0));
}

static JSValueConst relative(scope *s) {
    const char *from = scope_text(s, resolve_all(s, ARGS(scope_argument(s, 0))), NULL);
    const char *to = scope_text(s, resolve_all(s, ARGS(scope_argument(s, 1))), NULL);
    for (size_t length = 0; *from == '/' && *to == '/'; from += length, to += length) {
        length = 1 + strcspn(from + 1, "/");
        if (length != 1 + strcspn(to + 1, "/") || strncmp(from, to, length) != 0) {
            break;
        }
    }
    strbuf out = {0};
    for (; *from; from++) {
        strbuf_add(&out, from[0] == '/' && from[1] ? "/.." : "");
    }
    strbuf_add(&out, strcmp(to, "/") == 0 ? "" : to);
    strbuf_splice(&out, 0, out.length > 0, "");
    return scope_string_from(s, &out);
}

static JSValueConst is_absolute(scope *s) {
    return bool_value(expect_string(s, scope_argument(s, 0), "path")[0] == '/');
}

static JSValueConst parse(scope *s) {
    const char *path = expect_string(s, scope_argument(s, 0), "path");
    int end = (int)strlen(path);
    while (end > 0 && path[end - 1] == '/') {
        end--;
    }
    int base = end;
    int dot = end;
    for (; base > 0 && path[base - 1] != '/'; base--) {
        if (dot == end && path[base - 1] == '.') {
            dot = base - 1;
        }
    }
    if (dot == base || (end - base == 2 && starts_with(path + base, ".."))) {
        dot = end; // ".name" and ".." have no extension
    }
    int root = path[0] == '/';
    JSValueConst parts = scope_object(s);
    scope_put(s, parts, "root", scope_format(s, "%.*s", root, path));
    scope_put(s, parts, "dir", scope_format(s, "%.*s", base > 1 ? base - 1 : root, path));
    scope_put(s, parts, "base", scope_format(s, "%.*s", end - base, path + base));
    scope_put(s, parts, "ext", scope_format(s, "%.*s", end - dot, path + dot));
    scope_put(s, parts, "name", scope_format(s, "%.*s", dot - base, path + base));
    return parts;
}

static JSValueConst directory_name(scope *s) {
    JSValueConst directory = scope_get(s, parse(s), "dir");
    return scope_truth(s, directory) ? directory : scope_string(s, ".");
}

static JSValueConst extension(scope *s) {
    return scope_get(s, parse(s), "ext");
}

static JSValueConst base_name(scope *s) {
    size_t length = 0;

    const char *base = scope_text(s, scope_get(s, parse(s), "base"), &length);
    const char *suffix = JS_IsUndefined(scope_argument(s, 1))
                             ? ""
                             : expect_string(s, scope_argument(s, 1), "suffix");
    size_t cut = strlen(suffix);
    bool has_suffix = (cut < length && strcmp(base + length - cut, suffix) == 0) ||
                      scope_is_string(s, scope_argument(s, 0), suffix);
    return scope_format(s, "%.*s", (int)(has_suffix ? length - cut : length), base);
}

static const bind_member members[] = {
    METHOD("resolve", resolve),
    METHOD("normalize", normalize),
    METHOD("isAbsolute", is_absolute),
    METHOD("join", join),
    METHOD("relative", relative),
    METHOD("dirname", directory_name),
    METHOD("basename", base_name),
    METHOD("extname", extension),
    METHOD("parse", parse),
    {0},
};

static JSValueConst build(scope *s) {
    JSValueConst exports = unmodelled_object(s, "path");
    define_members(s, exports, members);
    scope_put(s, exports, "sep", scope_string(s, "/"));
    scope_put(s, exports, "delimiter", scope_string(s, ":"));
    scope_put(s, exports, "posix", exports);
    return exports;
}

const node_module path_module = {.name = "path", .build = build, .submodule = "posix"};
