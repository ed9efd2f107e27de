// Tells someone else's code from the user's own, by where it lies. Both return whether it is a
// library's, and then fill in its name.
#pragma once

#include <stdbool.h>

#include "app/base/word_list.h"

enum { LIBRARY_NAME_BYTES = WORD_BYTES };

// What is certain: in node_modules, on a CDN for packages, or part of Node or an extension.
bool library_of_url(const char *url, char name[LIBRARY_NAME_BYTES]);
// What is likely: a file named as a well-known library is shipped, or as bundlers name their share.
bool library_by_file_name(const char *url, char name[LIBRARY_NAME_BYTES]);
