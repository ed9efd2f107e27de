// url: the classes, and turning paths into file: URLs and back.
#include "app/model/script/url/url.h"

#include <string.h>

#include "app/model/script/engine/files.h"
#include "app/model/script/node/modules/modules.h"

static JSValueConst file_url_to_path(scope *s) {
    return path_of_url(s, scope_argument(s, 0));
}

static JSValueConst path_to_file_url(scope *s) {
    const char *given = expect_string(s, scope_argument(s, 0), "path");
    const char *path = scope_own(s, files_join(path_cwd(s), given));
    bool is_folder = strlen(path) > 1 && *given && given[strlen(given) - 1] == '/';
    JSValueConst text =
        scope_format(s, "%s%s", (char *)scope_own(s, url_of_file(path)), is_folder ? "/" : "");
    return scope_construct(s, scope_global(s, "URL"), ARGS(text));
}

static const bind_member url_members[] = {
    METHOD("fileURLToPath", file_url_to_path), METHOD("pathToFileURL", path_to_file_url), {0}};

static JSValueConst build(scope *s) {
    JSValueConst exports = unmodelled_object(s, "url");
    define_members(s, exports, url_members);
    scope_put(s, exports, "URL", scope_global(s, "URL"));
    scope_put(s, exports, "URLSearchParams", scope_global(s, "URLSearchParams"));
    return exports;
}

const node_module url_module = {.name = "url", .build = build};
