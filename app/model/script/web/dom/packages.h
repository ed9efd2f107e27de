// Bare imports, as a bundler's development build has them: found in node_modules, with CommonJS
// made importable, and `process.env.NODE_ENV` replaced.
#pragma once

#include "app/model/script/engine/engine.h"

// The module's name, to be freed; NULL with an exception. `folder` is the importer's.
char *packages_resolve(engine *engine, const char *folder, const char *specifier);
// Any module that is a file. NULL with an exception.
JSModuleDef *packages_load(engine *engine, const char *name);
