// Paths as scripts give them.
#include <string.h>

#include "app/model/script/node/host/node.h"

const char *path_cwd(const scope *s) {
    const char *folder = node_of(s)->process->source->folder;
    return folder ? folder : "/";
}

JSValueConst path_of_url(scope *s, JSValueConst given) {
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
        value = path_of_url(s, value);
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
