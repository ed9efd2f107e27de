// The files that come with the program: the tour and the example scripts. Paths are the caller's to
// free.
#pragma once

#include <stdio.h>

#include "app/model/script/script.h"

char *assets_path(const char *name);
// Each example's name, and its first line.
void assets_list_examples(FILE *out);
typedef void example_visitor(void *context, script_rules rules, const char *name,
                             const char *summary);
void assets_visit_examples(example_visitor *visit, void *context);

// A NULL folder is the working one, here and below.
char *assets_file_path(const char *name, const char *folder);
// Whether `name` means an example: it does if there is one, and no such file in `folder`.
bool assets_is_example(const char *name, const char *folder);
// The path that `name` means. An example brings its own rules.
char *assets_find_script(const char *name, const char *folder, script_rules *rules);
// As script_load().
script_source *assets_load_script(const char *path, char **error);
