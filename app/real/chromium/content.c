// What the tab is to load: an address, a page from its folder, or a script on the usual body.
#include <errno.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "app/base/file_name.h"
#include "app/real/chromium/scripts.h"
#include "app/real/chromium/tab.h"
#include "loop/memory.h"

static char *open_address(tab *self, const char *name) {
    if (name[utf8_valid_length(name)]) {
        return ll_format("%s: the address is not UTF-8", name);
    }
    self->address = ll_strdup(name);
    return NULL;
}

static char *open_page(tab *self, const char *name) {
    char *path = realpath(name, NULL);
    struct stat file;
    if (!path || access(path, R_OK) != 0 || stat(path, &file) != 0) {
        char *error = ll_format("%s: %s", name, strerror(errno));
        free(path);
        return error;
    }
    const char *own_name = strrchr(path, '/') + 1;
    char *error = NULL;
    if (!S_ISREG(file.st_mode)) {
        error = ll_format("%s: it is not a file", name);
    } else if (own_name[0] == '.') {
        error = ll_format("%s: hidden files are not served to the browser", name);
    } else {
        char *folder = source_folder_of(path);
        self->site = site_open(&(site_content){.folder = folder}, &error);
        self->address = self->site ? site_address(self->site, own_name) : NULL;
        free(folder);
    }
    free(path);
    return error;
}

static char *serve_script(tab *self) {
    char *error = NULL;
    const script_source *script = self->script;
    site_content content = {script->folder, chromium_body_html, script->text,
                            self->is_demo ? script->name : "script.js"};
    // From its file where that can be served, so that saving it is noticed.
    if (script->path && strrchr(script->path, '/')[1] != '.') {
        content.script = NULL;
        content.script_name = strrchr(script->path, '/') + 1;
    }
    self->site = site_open(&content, &error);
    if (self->site) {
        self->address = site_address(self->site, "");
        self->script_address = site_address(self->site, content.script_name);
    }
    return error;
}

char *content_open(tab *self, const char *name, const script_source *script) {
    self->name = ll_strdup(name ? name : "the demo");
    self->is_demo = !name;
    char *error = NULL;
    if (script) {
        self->script = source_copy(script);
    } else if (!name) {
        self->script =
            script_from_text("demo.js", chromium_demo_js, strlen(chromium_demo_js), &error);
    } else if (subject_is_address(name)) {
        return open_address(self, name);
    } else if (name_has_any_extension(name, ".html .htm")) {
        return open_page(self, name);
    } else {
        self->script = script_load(name, &error);
    }
    return error ? error : serve_script(self);
}
