// What the files of this folder share.
#pragma once

#include "app/model/script/packages/packages.h"

typedef struct {
    const char *folder;
    const json_t *manifest; // its package.json, or NULL
} package;

// Both give text that lasts until the resolver's next call. The first takes `text` over.
const char *resolver_keep(resolver *self, char *text);
#define resolver_format(self, ...) resolver_keep(self, ll_format(__VA_ARGS__))
// Sets the error, unless there is one, and gives NULL. It takes the message over.
const char *resolver_fail(resolver *self, const char *code, char *message);
// The URL of `relative` as seen from a folder. NULL if it is none.
const char *resolver_join(resolver *self, const char *folder, const char *relative);

// These give a URL, or NULL with the error. A subpath is "." or starts with "./".
const char *resolve_package(resolver *self, const char *specifier, const char *folder);
const char *resolve_exports(resolver *self, package owner, const char *subpath);
const char *resolve_private_import(resolver *self, package owner, const char *specifier);
