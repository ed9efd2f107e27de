// Finds the file that a specifier means, by Node's two algorithms, under the script's folder. It
// needs no engine, and the conditions say whose rules apply.
#pragma once

#include <jansson.h>

#include "app/base/source.h"
#include "app/base/strbuf.h"

// One thread's. The caller sets the first three fields, and zeroes the rest.
typedef struct {
    const script_source *page;
    const char *conditions;               // of "exports" and "imports", with spaces between them
    bool (*is_builtin)(const char *name); // may be NULL

    // Why the last call failed: Node's code, and a message. NULL if it did not.
    const char *error_code;
    const char *error;

    const char *refusal; // why a file that was tried may not be read
    json_t *manifests;   // each package.json that has been read, by its folder
    strbuf_list scratch;
} resolver;

// What these return lasts until the next call, and is NULL if they fail. `folder` is the
// importer's.

// The URL that an import means: file: for a path or a package, node: for a built-in module, or
// whatever other URL it is. Without `must_exist`, a file: URL is not checked.
const char *resolve_import(resolver *self, const char *specifier, const char *folder,
                           bool must_exist);
// The real path that require() means.
const char *resolve_require(resolver *self, const char *specifier, const char *folder);
// The "type" of the nearest package.json, or "".
const char *resolve_package_type(resolver *self, const char *folder);
// Whether Node's error of that code is a TypeError.
bool resolve_is_type_error(const char *code);
void resolver_free(resolver *self);
