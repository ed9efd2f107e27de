#include "app/session/cues/assets.h"

#ifndef __linux__
#include <SDL_filesystem.h>
#endif
#include <dirent.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "app/base/file_name.h"
#include "loop/memory.h"

static const char *const folders[] = {[SCRIPT_BROWSER] = "browser", [SCRIPT_NODE] = "node"};

// With a slash at its end, or empty. On Linux, asking SDL would load it, which `run` never needs.
static char *program_folder(void) {
#ifdef __linux__
    char *path = realpath("/proc/self/exe", NULL);
    char *folder = path ? ll_strndup(path, (size_t)(strrchr(path, '/') + 1 - path)) : ll_strdup("");
    free(path);
#else
    char *path = SDL_GetBasePath();
    char *folder = ll_strdup(path ? path : "");
    SDL_free(path);
#endif
    return folder;
}

// Beside the program in a build folder, else where it is installed.
char *assets_path(const char *name) {
    char *base = program_folder();
    char *beside = ll_format("%sassets", base);
    char *path = access(beside, F_OK) == 0
                     ? ll_format("%s/%s", beside, name)
                     : ll_format("%s" LOOPLAB_DATA_FROM_BIN "/%s", base, name);
    free(beside);
    free(base);
    return path;
}

static char *example_path(const char *name, script_rules *rules) {
    static const char *const extensions[] = {".js", ".mjs"};
    for (size_t i = 0; i < LL_COUNT(folders) * LL_COUNT(extensions) && !strchr(name, '/'); i++) {
        char *relative = ll_format("examples/%s/%s%s", folders[i / 2], name, extensions[i % 2]);
        char *path = assets_path(relative);
        free(relative);
        if (access(path, F_OK) == 0) {
            *rules = (script_rules)(i / 2);
            return path;
        }
        free(path);
    }
    return NULL;
}

char *assets_file_path(const char *name, const char *folder) {
    return folder && name[0] != '/' ? ll_format("%s/%s", folder, name) : ll_strdup(name);
}

char *assets_find_script(const char *name, const char *folder, script_rules *rules) {
    char *file = assets_file_path(name, folder);
    char *example = access(file, F_OK) == 0 ? NULL : example_path(name, rules);
    if (example) {
        free(file);
    }
    return example ? example : file;
}

bool assets_is_example(const char *name, const char *folder) {
    script_rules rules = SCRIPT_BROWSER;
    char *file = assets_file_path(name, folder);
    char *found = assets_find_script(name, folder, &rules);
    bool is_example = strcmp(file, found) != 0;
    free(file);
    free(found);
    return is_example;
}

static bool imports_package(const char *text) {
    static const char *const openings[] = {"import('", " from '"};
    for (size_t i = 0; i < LL_COUNT(openings); i++) {
        for (const char *at = text; (at = strstr(at, openings[i]));) {
            at += strlen(openings[i]);
            if (*at != '.' && at[strcspn(at, ":'")] != ':') {
                return true;
            }
        }
    }
    return false;
}

// No package is installed with the examples, so theirs are those of the working folder.
static void move_if_example_needs_packages(script_source *source) {
    char *given = assets_path("examples");
    char *examples = realpath(given, NULL);
    if (examples && source->path && name_within(examples, source->path) &&
        imports_package(source->text)) {
        free(source->path);
        free(source->folder);
        source->path = NULL;
        source->folder = realpath(".", NULL);
    }
    free(examples);
    free(given);
}

script_source *assets_load_script(const char *path, char **error) {
    script_source *source = script_load(path, error);
    if (source) {
        move_if_example_needs_packages(source);
    }
    return source;
}

static void visit_folder(script_rules rules, example_visitor *visit, void *context) {
    char *relative = ll_format("examples/%s", folders[rules]);
    char *folder = assets_path(relative);
    struct dirent **entries = NULL;
    int count = scandir(folder, &entries, NULL, alphasort);
    for (int i = 0; i < count; i++) {
        char *name = entries[i]->d_name;
        char *path = ll_format("%s/%s", folder, name);
        char *error = NULL;
        script_source *source = name[0] == '.' ? NULL : script_load(path, &error);
        if (source && strncmp(source->text, "// ", 3) == 0) {
            name[strcspn(name, ".")] = '\0';
            source->text[strcspn(source->text, "\n")] = '\0';
            visit(context, rules, name, source->text + 3);
        }
        script_free(source);
        free(error);
        free(path);
        free(entries[i]);
    }
    free(entries);
    free(folder);
    free(relative);
}

void assets_visit_examples(example_visitor *visit, void *context) {
    visit_folder(SCRIPT_BROWSER, visit, context);
    visit_folder(SCRIPT_NODE, visit, context);
}

static void print_example(void *out, script_rules rules, const char *name, const char *summary) {
    (void)rules;
    fprintf(out, "  %-22s %s\n", name, summary);
}

void assets_list_examples(FILE *out) {
    fputs("By the browser's rules:\n", out);
    visit_folder(SCRIPT_BROWSER, print_example, out);
    fputs("\nBy Node's rules:\n", out);
    visit_folder(SCRIPT_NODE, print_example, out);
    fputs("\nOpen one by its name: looplab --view steps order\n", out);
}
