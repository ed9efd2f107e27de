// Reading a script, and making the text that people save fit for the engine.
#include "app/base/source.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "app/base/file_name.h"
#include "app/base/text.h"
#include "loop/memory.h"
#include "render/syntax/highlight.h"

char *source_read_all(FILE *file, size_t at_most, size_t *length) {
    char *bytes = NULL;
    size_t capacity = 0;
    *length = 0;
    while (!feof(file)) {
        bytes = ll_reserve(bytes, &capacity, *length + BUFSIZ, 1);
        *length += fread(bytes + *length, 1, capacity - *length - 1, file);
        if (ferror(file) || *length > at_most) {
            int error = *length > at_most ? EFBIG : errno;
            free(bytes);
            errno = error;
            return NULL;
        }
        bytes[*length] = '\0';
    }
    return bytes;
}

char *source_read_file(const char *path, size_t at_most, size_t *length) {
    FILE *file = fopen(path, "rbe");
    if (!file) {
        return NULL;
    }
    char *bytes = source_read_all(file, at_most, length);
    int error = errno;
    fclose(file);
    errno = error;
    return bytes;
}

char *source_read_regular_file(const char *path, size_t at_most, size_t *length) {
    struct stat file;
    bool fits = stat(path, &file) == 0 && S_ISREG(file.st_mode) && (size_t)file.st_size <= at_most;
    return fits ? source_read_file(path, at_most, length) : NULL;
}

static char *too_large(const char *name) {
    return ll_format("%s: a script, page or talk may be at most %d MB", name,
                     SCRIPT_MAX_BYTES >> 20);
}

static char *find_fault(const char *name, const char *text, size_t length) {
    if (length > SCRIPT_MAX_BYTES) {
        return too_large(name);
    }
    if (starts_with(text, "\xff\xfe") || starts_with(text, "\xfe\xff")) {
        return ll_format("%s: this is UTF-16; save it as UTF-8", name);
    }
    if (memchr(text, '\0', length)) {
        return ll_format(
            "%s: this is not text in UTF-8: it holds zero bytes, as UTF-16 does; save it as UTF-8",
            name);
    }
    return NULL;
}

// What was piped or pasted has no extension to go by.
static bool is_page(const char *name, const char *text) {
    return name_has_any_extension(name, ".html .htm") ||
           (!name_has_any_extension(name, ".js .mjs .cjs") && syntax_is_html(text));
}

script_source *script_from_text(const char *name, const char *text, size_t length, char **error) {
    *error = find_fault(name, text, length);
    if (*error) {
        return NULL;
    }
    script_source *source = ll_alloc(1, sizeof *source);
    source->name = ll_strdup(name);
    source->module = name_has_extension(name, ".mjs");
    source->text = ll_alloc(length + 1, 1);
    for (size_t i = starts_with(text, "\xef\xbb\xbf") ? 3 : 0; i < length; i++) {
        if (text[i] != '\r') {
            source->text[source->length++] = text[i];
        } else if (i + 1 == length || text[i + 1] != '\n') {
            source->text[source->length++] = '\n';
        }
    }
    source->page = is_page(name, source->text);
    // As a comment, a shebang is also at home inside CommonJS's wrapper.
    if (starts_with(source->text, "#!")) {
        source->text[0] = source->text[1] = '/';
    }
    return source;
}

char *source_folder_of(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash && slash != path ? ll_strndup(path, (size_t)(slash - path)) : ll_strdup("/");
}

script_source *script_load(const char *path, char **error) {
    bool piped = strcmp(path, "-") == 0;
    const char *name = piped ? "stdin" : path;
    FILE *file = piped ? stdin : fopen(path, "rb");
    size_t length = 0;
    char *text = file ? source_read_all(file, SCRIPT_MAX_BYTES, &length) : NULL;
    script_source *source = NULL;
    if (text) {
        source = script_from_text(name, text, length, error);
    } else {
        *error = errno == EFBIG ? too_large(name) : ll_format("%s: %s", name, strerror(errno));
    }
    // A pipe or a terminal that was named by a path is in no folder of the script's.
    if (source && !piped && ftell(file) >= 0) {
        source->path = realpath(path, NULL);
        source->folder = source->path ? source_folder_of(source->path) : NULL;
    }
    if (file && !piped) {
        fclose(file);
    }
    free(text);
    return source;
}

script_source *source_copy(const script_source *source) {
    script_source *copy = ll_alloc(1, sizeof *copy);
    *copy = (script_source){
        .name = ll_strdup(source->name),
        .path = ll_strdup_or_null(source->path),
        .folder = ll_strdup_or_null(source->folder),
        .text = memcpy(ll_alloc(source->length + 1, 1), source->text, source->length),
        .length = source->length,
        .module = source->module,
        .page = source->page,
        .unchecked = source->unchecked,
        .dependencies = file_watch_share(source->dependencies),
    };
    return copy;
}

void script_free(script_source *source) {
    if (source) {
        free(source->name);
        free(source->path);
        free(source->folder);
        free(source->text);
        file_watch_destroy(source->dependencies);
        free(source);
    }
}
