// Serves a page's folder to our own browser, so that modules, workers and fetch() work as they do
// on a web server. It listens on loopback, and answers only to a host name that nobody can guess.
// It serves no hidden file, and nothing outside the folder, even by a link.
#pragma once

#include <stdbool.h>

#define SITE_DOMAIN ".looplab.localhost"

typedef struct site site;

typedef struct {
    const char *folder; // absolute, without links; NULL to serve no files
    // Texts to serve from memory. Each may be NULL, and must outlive the site.
    const char *index;  // at "/"
    const char *script; // at "/" followed by `script_name`
    const char *script_name;
} site_content;

// It runs on a thread of its own. NULL, with `*error` for the caller to free.
site *site_open(const site_content *content, char **error);
void site_close(site *self);

// The address of a file in the folder. The caller frees.
char *site_address(const site *self, const char *name);
// What follows the site's own "http://host/" in an address; NULL for any other address.
const char *site_relative(const site *self, const char *address);
// The path that such an address names, from its first slash, for the caller to free; or NULL.
char *site_path(const site *self, const char *address);
// The file that an address would be answered with, for the caller to free, or NULL.
char *site_file(const site *self, const char *address);

// Whether a file that was asked for has been saved since the last call. Any thread.
bool site_has_changed(site *self);
