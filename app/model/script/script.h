// Scripts, as the rest of the program sees them. This links with or without QuickJS.
//
// Every `error` is a message for the user, without a final newline, which the caller frees.
#pragma once

#include "app/base/source.h"
#include "app/model/page/content.h"

// Compiles the source without running it, and finds out whether it is a module. Call it before the
// source is run. NULL if all is well; else `FILE:LINE:COLUMN: ...` with the line and a caret, or,
// in a build without QuickJS, how to get it. It takes 30 ms at most: what needs longer is left to
// the page, which then fails with the same message.
char *script_check(script_source *source, script_rules rules);

// The content of a page that runs a script. Its `config` is the checked source.
// NULL in a build without QuickJS.
const page_content *script_content(script_rules rules);
