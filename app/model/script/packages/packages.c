// Looking for packages and files: import follows URLs exactly, and require() guesses at paths.
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "app/base/word_list.h"
#include "app/model/script/engine/files.h"
#include "app/model/script/packages/internal.h"
#include "app/model/script/url/url.h"
#include "loop/memory.h"

#define INVALID_SPECIFIER "ERR_INVALID_MODULE_SPECIFIER"
#define IMPORT_NOT_FOUND "ERR_MODULE_NOT_FOUND"
#define REQUIRE_NOT_FOUND "MODULE_NOT_FOUND"

const char *resolver_keep(resolver *self, char *text) {
    strbuf_list_push(&self->scratch, (strbuf){.data = text});
    return text ? text : "";
}

const char *resolver_fail(resolver *self, const char *code, char *message) {
    const char *kept = resolver_keep(self, message);
    if (!self->error) {
        self->error_code = code;
        self->error = kept;
    }
    return NULL;
}

const char *resolver_join(resolver *self, const char *folder, const char *relative) {
    const char *base = resolver_keep(self, url_of_file(folder));
    char *text = url_join(relative, resolver_format(self, "%s%s", base, folder[1] ? "/" : ""));
    if (!text) {
        return resolver_fail(self, "ERR_UNSUPPORTED_RESOLVE_REQUEST",
                             ll_format("Failed to resolve module specifier \"%s\"", relative));
    }
    return resolver_keep(self, text);
}

static void begin(resolver *self) {
    strbuf_list_free(&self->scratch);

    self->error_code = self->error = self->refusal = NULL;
}

void resolver_free(resolver *self) {
    begin(self);
    json_decref(self->manifests);
}

bool resolve_is_type_error(const char *code) {
    return word_list_has(INVALID_SPECIFIER " ERR_PACKAGE_IMPORT_NOT_DEFINED "
                                           "ERR_UNSUPPORTED_RESOLVE_REQUEST ERR_INVALID_URL_SCHEME",
                         code);
}

// ---- Files

static const char *not_found(resolver *self, const char *code, const char *kind, const char *name) {
    return resolver_fail(
        self, code,
        ll_format("Cannot find %s '%s'\nlooplab: %s.", kind, name,
                  self->refusal ? self->refusal : "only the script's folder is searched"));
}

// The real path, if it leads to that type of file.
static const char *find(resolver *self, const char *path, mode_t type) {
    char *real = files_resolve(self->page, NULL, path);
    if (!real && (errno == EACCES || errno == FILES_HIDDEN)) {
        self->refusal = files_explain(self->page, errno);
    }
    struct stat status;
    if (!real || stat(real, &status) != 0 || (status.st_mode & S_IFMT) != type) {
        free(real);
        return NULL;
    }
    return resolver_keep(self, real);
}

// The first file among `path` with each ending.
static const char *find_with(resolver *self, const char *path, const char *endings) {
    const char *found = NULL;
    for (char ending[WORD_BYTES]; !found && word_list_next(&endings, ending);) {
        found = find(self, resolver_format(self, "%s%s", path, ending), S_IFREG);
    }
    return found;
}

static const char *guess_file(resolver *self, const char *path) {
    const char *found = find(self, path, S_IFREG);
    return found ? found : find_with(self, path, ".js .json .node");
}

static const char *find_index(resolver *self, const char *folder) {
    return find_with(self, folder, "/index.js /index.json /index.node");
}

// Up to the script's own folder, and then NULL.
static const char *parent_of(resolver *self, const char *folder) {
    const char *top = self->page->folder;
    return top && strlen(folder) > strlen(top) ? resolver_keep(self, source_folder_of(folder))
                                               : NULL;
}

static bool is_node_modules(const char *folder) {
    return strcmp(strrchr(folder, '/'), "/node_modules") == 0;
}

// The real path of the file that a file: URL names.
static const char *file_at(resolver *self, const char *address, const char *not_found_code) {
    url parsed;
    char *decoded = NULL;
    if (url_parse(&parsed, address, NULL) && !strstr(parsed.parts[URL_PATH], "%5c") &&
        !strstr(parsed.parts[URL_PATH], "%5C")) {
        decoded = url_file_path(&parsed);
    }
    url_free(&parsed);
    if (!decoded) {
        return resolver_fail(self, INVALID_SPECIFIER,
                             ll_format("Invalid module \"%s\" must not include a host, or encoded "
                                       "\"/\" or \"\\\" characters",
                                       address));
    }
    const char *path = resolver_keep(self, decoded);
    const char *real = find(self, path, S_IFREG);
    if (!real && strcmp(not_found_code, IMPORT_NOT_FOUND) == 0 &&
        (path[strlen(path) - 1] == '/' || find(self, path, S_IFDIR))) {
        return resolver_fail(
            self, "ERR_UNSUPPORTED_DIR_IMPORT",
            ll_format("Directory import '%s' is not supported resolving ES modules", path));
    }
    return real ? real : not_found(self, not_found_code, "module", path);
}

// ---- Packages

static json_t *read_manifest(resolver *self, const char *folder) {
    const char *path = resolver_format(self, "%s/package.json", folder);
    size_t length = 0;
    char *text = files_read(self->page, NULL, path, &length);
    if (!text) {
        return json_null();
    }
    size_t mark = starts_with(text, "\xef\xbb\xbf") ? 3 : 0;
    json_error_t problem;
    json_t *manifest =
        json_loadb(text + mark, length - mark, JSON_DECODE_INT_AS_REAL | JSON_ALLOW_NUL, &problem);
    free(text);
    if (!manifest) {
        resolver_fail(
            self, "ERR_INVALID_PACKAGE_CONFIG",
            ll_format("Invalid package config %s. Line %d: %s", path, problem.line, problem.text));
    }
    return manifest;
}

static package package_at(resolver *self, const char *folder) {
    if (!self->manifests) {
        self->manifests = json_object();
    }
    if (!json_object_get(self->manifests, folder)) {
        json_object_set_new_nocheck(self->manifests, folder, read_manifest(self, folder));
    }
    const json_t *manifest = json_object_get(self->manifests, folder);
    return (package){folder, json_is_object(manifest) ? manifest : NULL};
}

// The package that a folder's files belong to.
static package package_around(resolver *self, const char *folder) {
    package found = {0};
    while (folder && !is_node_modules(folder) && !found.manifest && !self->error) {
        found = package_at(self, folder);
        folder = parent_of(self, folder);
    }
    return found;
}

static const char *text_field(package owner, const char *name) {
    const char *text = json_string_value(json_object_get(owner.manifest, name));
    return text ? text : "";
}

static bool has_field(package owner, const char *name) {
    const json_t *value = json_object_get(owner.manifest, name);
    return json_is_string(value) || json_is_array(value) || json_is_object(value);
}

// The file of a package that has no "exports".
static const char *find_main(resolver *self, package owner) {
    const char *found = NULL;
    if (*text_field(owner, "main")) {
        const char *path = resolver_keep(self, files_join(owner.folder, text_field(owner, "main")));
        found = guess_file(self, path);
        found = found ? found : find_index(self, path);
    }
    return found ? found : find_index(self, owner.folder);
}

// The "name" or "@scope/name" that a specifier starts with. NULL if it is no valid one.
static const char *package_name_in(resolver *self, const char *specifier) {
    size_t length = strcspn(specifier, "/");
    if (specifier[0] == '@' && !specifier[length]) {
        return NULL;
    }
    if (specifier[0] == '@') {
        length += 1 + strcspn(specifier + length + 1, "/");
    }
    const char *name = resolver_keep(self, ll_strndup(specifier, length));
    return name[0] == '.' || strpbrk(name, "%\\") ? NULL : name;
}

static const char *subpath_after(resolver *self, const char *name, const char *specifier) {
    return resolver_format(self, ".%s", specifier + strlen(name));
}

// A package with "exports" can load itself by name.
static bool is_self_reference(package around, const char *name) {
    return name && has_field(around, "exports") && strcmp(text_field(around, "name"), name) == 0;
}

const char *resolve_package(resolver *self, const char *specifier, const char *folder) {
    if (self->is_builtin && self->is_builtin(specifier)) {
        return resolver_format(self, "node:%s", specifier);
    }
    const char *name = package_name_in(self, specifier);
    if (!name) {
        return resolver_fail(
            self, INVALID_SPECIFIER,
            ll_format("Invalid module \"%s\" is not a valid package name", specifier));
    }
    const char *subpath = subpath_after(self, name, specifier);
    package owner = package_around(self, folder);
    bool is_found = is_self_reference(owner, name);
    for (; !is_found && folder; folder = parent_of(self, folder)) {
        owner = package_at(self, resolver_format(self, "%s/node_modules/%s", folder, name));
        is_found = find(self, owner.folder, S_IFDIR) != NULL;
    }
    if (!is_found || self->error) {
        return not_found(self, IMPORT_NOT_FOUND, "package", name);
    }
    if (has_field(owner, "exports")) {
        return resolve_exports(self, owner, subpath);
    }
    if (subpath[1]) {
        return resolver_join(self, owner.folder, subpath);
    }
    const char *entry = find_main(self, owner);
    return entry ? resolver_keep(self, url_of_file(entry))
                 : not_found(self, IMPORT_NOT_FOUND, "package", name);
}

const char *resolve_package_type(resolver *self, const char *folder) {
    begin(self);
    package around = package_around(self, folder);
    return self->error ? NULL : text_field(around, "type");
}

// ---- The two algorithms

static bool is_path(const char *specifier) {
    size_t dots = strspn(specifier, ".");
    return dots <= 2 && (specifier[dots] == '/' || (dots > 0 && !specifier[dots]));
}

const char *resolve_import(resolver *self, const char *specifier, const char *folder,
                           bool must_exist) {
    begin(self);
    const char *address = NULL;
    url absolute;
    if (url_parse(&absolute, specifier, NULL)) {
        address = resolver_keep(self, url_text(&absolute));
        url_free(&absolute);
    } else if (is_path(specifier)) {
        address = resolver_join(self, folder, specifier);
    } else if (specifier[0] == '#') {
        address = resolve_private_import(self, package_around(self, folder), specifier);
    } else {
        address = resolve_package(self, specifier, folder);
    }
    if (address && must_exist && starts_with(address, "file:")) {
        file_at(self, address, IMPORT_NOT_FOUND);
    }
    return self->error ? NULL : address;
}

// A specifier that ends in "/", "." or ".." can only mean a folder.
static const char *guess_path(resolver *self, const char *folder, const char *specifier) {
    const char *path = resolver_keep(self, files_join(folder, specifier));
    const char *slash = strrchr(specifier, '/');
    const char *last = slash ? slash + 1 : specifier;
    const char *found = *last && !is_path(last) ? guess_file(self, path) : NULL;
    if (found) {
        return found;
    }
    package owner = package_at(self, path);
    found = find_main(self, owner);
    if (!found && *text_field(owner, "main")) {
        return not_found(self, REQUIRE_NOT_FOUND, "the \"main\" file of", path);
    }
    return found;
}

// What a package's own maps give is taken exactly.
static const char *require_target(resolver *self, const char *address) {
    if (!address && strcmp(self->error_code, IMPORT_NOT_FOUND) == 0) {
        self->error_code = REQUIRE_NOT_FOUND;
    }
    if (address && !starts_with(address, "file:")) {
        return resolver_fail(self, "ERR_INVALID_URL_SCHEME",
                             ll_strdup("The URL must be of scheme file"));
    }
    return address ? file_at(self, address, REQUIRE_NOT_FOUND) : NULL;
}

static const char *require_package(resolver *self, const char *specifier, const char *folder) {
    package owner = package_around(self, folder);
    if (specifier[0] == '#' && has_field(owner, "imports")) {
        return require_target(self, resolve_private_import(self, owner, specifier));
    }
    const char *name = package_name_in(self, specifier);
    bool has_exports = is_self_reference(owner, name);
    for (; folder && !has_exports && !self->error; folder = parent_of(self, folder)) {
        if (is_node_modules(folder)) {
            continue;
        }
        const char *modules = resolver_format(self, "%s/node_modules", folder);
        if (name) {
            owner = package_at(self, resolver_format(self, "%s/%s", modules, name));
            has_exports = has_field(owner, "exports");
        }
        const char *found = has_exports ? NULL : guess_path(self, modules, specifier);
        if (found) {
            return found;
        }
    }
    if (!has_exports) {
        return NULL;
    }
    return require_target(self, resolve_exports(self, owner, subpath_after(self, name, specifier)));
}

const char *resolve_require(resolver *self, const char *specifier, const char *folder) {
    begin(self);
    const char *found = is_path(specifier) ? guess_path(self, folder, specifier)
                                           : require_package(self, specifier, folder);
    return found && !self->error ? found : not_found(self, REQUIRE_NOT_FOUND, "module", specifier);
}
