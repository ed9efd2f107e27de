// path, in its POSIX form, and the part of url that turns paths into file: URLs and back.
#include <stdlib.h>
#include <string.h>

#include "app/model/script/engine/files.h"
#include "app/model/script/node/modules/modules.h"
#include "app/model/script/url/url.h"

const char *path_cwd(const scope *s) {
    const char *folder = s->node->process->source->folder;
    return folder ? folder : "/";
}

static JSValueConst normalized(scope *s, const char *path) {
    strbuf out = files_simplify(path);
    strbuf_add(&out, out.length == 0 ? "." : "");
    if (*path && path[strlen(path) - 1] == '/' && !strbuf_is(&out, "/")) {
        strbuf_add(&out, "/");
    }
    return scope_string_from(s, &out);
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
    char *path = ll_strdup(path_cwd(s));
    for (int i = 0; i < count; i++) {
        char *next = files_join(path, expect_string(s, parts[i], "path"));
        free(path);
        path = next;
    }
    JSValueConst result = scope_string(s, path);
    free(path);
    return result;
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
        dot = dot == end && path[base - 1] == '.' ? base - 1 : dot;
    }
    dot = dot == base || (end - base == 2 && strncmp(path + base, "..", 2) == 0) ? end : dot;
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
    size_t cut = 0;
    const char *base = scope_text(s, scope_get(s, parse(s), "base"), &length);
    const char *suffix =
        JS_IsString(scope_argument(s, 1)) ? scope_text(s, s->arguments[1], &cut) : "";
    bool has_suffix = cut < length && strcmp(base + length - cut, suffix) == 0;
    return scope_format(s, "%.*s", (int)(has_suffix ? length - cut : length), base);
}

static const member members[] = {
    METHOD("resolve", resolve),
    METHOD("normalize", join),
    METHOD("isAbsolute", is_absolute),
    METHOD("join", join),
    METHOD("relative", relative),
    METHOD("dirname", directory_name),
    METHOD("basename", base_name),
    METHOD("extname", extension),
    METHOD("parse", parse),
    {0},
};

JSValueConst path_module(scope *s) {
    JSValueConst exports = scope_object(s);
    define_members(s, exports, members);
    scope_put(s, exports, "sep", scope_string(s, "/"));
    scope_put(s, exports, "delimiter", scope_string(s, ":"));
    scope_put(s, exports, "posix", exports);
    define_unmodelled(s, exports, "path", "format toNamespacedPath matchesGlob win32=");
    return exports;
}

static JSValueConst url_to_path(scope *s, JSValueConst given) {
    if (JS_IsString(given)) {
        given = scope_construct(s, scope_global(s, "URL"), ARGS(given));
    } else if (!JS_IsString(scope_get(s, given, "href"))) {
        throw_type_error(s, "path", "of type string or an instance of URL", given);
    }
    const char *path = scope_text(s, scope_get(s, given, "pathname"), NULL);
    if (!scope_is_string(s, scope_get(s, given, "protocol"), "file:")) {
        throw_error(s, TYPE_ERROR, "ERR_INVALID_URL_SCHEME", "The URL must be of scheme file");
    } else if (scope_truth(s, scope_get(s, given, "hostname"))) {
        throw_error(s, TYPE_ERROR, "ERR_INVALID_FILE_URL_HOST",
                    "File URL host must be \"localhost\" or empty on linux");
    } else if (strstr(path, "%2f") || strstr(path, "%2F")) {
        throw_error(s, TYPE_ERROR, "ERR_INVALID_FILE_URL_PATH",
                    "File URL path must not include encoded / characters");
    }
    return scope_call(s, scope_global(s, "decodeURIComponent"), JS_UNDEFINED,
                      ARGS(scope_string(s, path)));
}

const char *path_argument(scope *s, JSValueConst value) {
    if (JS_IsString(scope_get(s, value, "href"))) {
        value = url_to_path(s, value);
    } else if (!JS_IsString(value) && scope_kind(s, value) != KIND_TYPED_ARRAY) {
        throw_type_error(s, "path", "of type string or an instance of Buffer or URL", value);
    }
    size_t length = 0;
    const char *path = scope_text(s, value, &length);
    if (strlen(path) != length) {
        throw_error(s, TYPE_ERROR, "ERR_INVALID_ARG_VALUE",
                    "The argument 'path' must be a string without null bytes");
    }
    return path;
}

static JSValueConst file_url_to_path(scope *s) {
    return url_to_path(s, scope_argument(s, 0));
}

static JSValueConst path_to_file_url(scope *s) {
    const char *given = expect_string(s, scope_argument(s, 0), "path");
    const char *path = scope_text(s, resolve_all(s, ARGS(scope_argument(s, 0))), NULL);
    bool is_folder = strlen(path) > 1 && *given && given[strlen(given) - 1] == '/';
    char *address = url_of_file(path);
    JSValueConst text = scope_format(s, "%s%s", address, is_folder ? "/" : "");
    free(address);
    return scope_construct(s, scope_global(s, "URL"), ARGS(text));
}

static const member url_members[] = {
    METHOD("fileURLToPath", file_url_to_path), METHOD("pathToFileURL", path_to_file_url), {0}};

JSValueConst url_module(scope *s) {
    JSValueConst exports = scope_object(s);
    define_members(s, exports, url_members);
    scope_put(s, exports, "URL", scope_global(s, "URL"));
    scope_put(s, exports, "URLSearchParams", scope_global(s, "URLSearchParams"));
    define_unmodelled(
        s, exports, "url",
        "Url parse resolve format URLPattern domainToASCII domainToUnicode urlToHttpOptions");
    return exports;
}
