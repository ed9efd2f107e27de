#include "app/trace/read/splitter.h"

#include <errno.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <zlib.h>

#include "loop/memory.h"

#define NO_TRACE "not a trace saved by Chrome DevTools"

enum { BLOCK = 1 << 18, MEGABYTE = 1 << 20 };

typedef struct {
    const char *path;
    gzFile file;
    char *bytes; // a window on the file
    size_t at, length, capacity;
    uint64_t total;
    uint64_t line, column; // of the window's first byte, from 0
    char *error;
} splitter;

static void drop_read_bytes(splitter *file) {
    const char *end = file->bytes + file->at;
    const char *line = file->bytes;
    for (const char *next = NULL; (next = memchr(line, '\n', (size_t)(end - line)));) {
        line = next + 1;
        file->line++;
        file->column = 0;
    }
    file->column += (uint64_t)(end - line);
    file->length -= file->at;
    memmove(file->bytes, end, file->length);
    file->at = 0;
}

// Only the first reason counts. Returns false.
static bool refuse_here(splitter *file, const char *reason) {
    if (!file->error) {
        drop_read_bytes(file);
        file->error = ll_format("%s:%llu:%llu: %s", file->path, (unsigned long long)file->line + 1,
                                (unsigned long long)file->column + 1, reason);
    }
    return false;
}

static char *too_large(const char *path, const char *what, int megabytes) {
    return ll_format("%s: %s is over the limit of %d MB", path, what, megabytes);
}

// Doubles what is at hand, so that scanning a long value again and again costs no more than twice.
static bool read_more(splitter *file) {
    drop_read_bytes(file);
    if (!file->error && file->length >= (size_t)PROFILE_VALUE_MEGABYTES * MEGABYTE) {
        file->error = too_large(file->path, "one value in the trace", PROFILE_VALUE_MEGABYTES);
    }
    if (file->error) {
        return false;
    }
    size_t wanted = file->length > BLOCK ? file->length : BLOCK;
    file->bytes = ll_reserve(file->bytes, &file->capacity, file->length + wanted, 1);
    int count = gzread(file->file, file->bytes + file->length, (unsigned)wanted);
    int code = Z_OK;
    gzerror(file->file, &code);
    if (code != Z_OK) {
        const char *damage =
            code == Z_BUF_ERROR ? "the gzip file is cut short" : "the gzip file is damaged";
        file->error = ll_format("%s: %s", file->path, code == Z_ERRNO ? strerror(errno) : damage);
        return false;
    }
    file->length += (size_t)count;
    file->total += (uint64_t)count;
    if (file->total > (uint64_t)PROFILE_MOST_MEGABYTES * MEGABYTE) {
        file->error = too_large(file->path, "the unzipped trace", PROFILE_MOST_MEGABYTES);
    }
    return count > 0 && !file->error;
}

static bool is_space(char c) {
    return c == ' ' || c == '\n' || c == '\r' || c == '\t';
}

// The next byte that is not white space, or -1 at the end.
static int peek(splitter *file) {
    do {
        size_t at = file->at;
        while (at < file->length && is_space(file->bytes[at])) {
            at++;
        }
        file->at = at;
    } while (file->at == file->length && read_more(file));
    return file->at < file->length ? (unsigned char)file->bytes[file->at] : -1;
}

static bool accept(splitter *file, char wanted) {
    bool found = peek(file) == wanted;
    file->at += found;
    return found;
}

static bool refuse_syntax(splitter *file) {
    return refuse_here(file, peek(file) < 0 ? "the trace is cut short" : NO_TRACE);
}

// The scanners return where a thing ends, or NULL if that lies past `end`.

static const char *scan_string(const char *quote, const char *end) {
    for (const char *at = quote + 1; at < end; at++) {
        if (*at == '"') {
            return at + 1;
        }
        if (*at == '\\' && ++at == end) {
            break;
        }
    }
    return NULL;
}

static bool is_text(const char *start, const char *end, const char *text) {
    return (size_t)(end - start) == strlen(text) && memcmp(start, text, strlen(text)) == 0;
}

static const char *scan_nested(const char *at, const char *end, text_range *name) {
    size_t depth = 0;
    bool in_value = false;
    bool at_name = false;
    while (at && at < end) {
        if (*at == '"') {
            const char *quote = at;
            at = scan_string(quote, end);
            if (at && depth == 1 && !in_value) {
                at_name = is_text(quote, at, "\"name\"");
            } else if (at && depth == 1 && at_name) {
                *name = (text_range){quote + 1, (size_t)(at - quote) - 2};
            }
            continue;
        }
        char c = *at++;
        if (c == '{' || c == '[') {
            depth++;
        } else if ((c == '}' || c == ']') && --depth == 0) {
            return at;
        } else if (c == ':' || c == ',') {
            in_value = c == ':';
        }
    }
    return NULL;
}

static const char *scan_value(const char *at, const char *end, text_range *name) {
    if (*at == '{' || *at == '[') {
        return scan_nested(at, end, name);
    }
    if (*at == '"') {
        return scan_string(at, end);
    }
    while (at < end && *at != ',' && *at != '}') {
        at++;
    }
    return at < end ? at : NULL;
}

// Brings the whole of the next value into the window, and does not move past it.
static bool look_at_value(splitter *file, text_range *value, text_range *name) {
    *value = *name = (text_range){"", 0};
    if (peek(file) < 0) {
        return refuse_syntax(file);
    }
    do {
        const char *start = file->bytes + file->at;
        const char *end = scan_value(start, file->bytes + file->length, name);
        if (end) {
            *value = (text_range){start, (size_t)(end - start)};
            return true;
        }
    } while (read_more(file));
    file->at = file->length;
    return refuse_syntax(file);
}

static bool read_events(splitter *file, event_reader *read_event, void *context) {
    if (!accept(file, '[')) {
        return refuse_syntax(file);
    }
    while (peek(file) == '{') {
        text_range event;
        text_range name;
        if (!look_at_value(file, &event, &name)) {
            return false;
        }
        char *reason = read_event(context, event, name);
        if (reason) {
            refuse_here(file, reason);
            free(reason);
            return false;
        }
        file->at += event.length;
        if (!accept(file, ',')) {
            break;
        }
    }
    return accept(file, ']') || refuse_syntax(file);
}

static bool read_members(splitter *file, event_reader *read_event, void *context) {
    bool has_events = false;
    while (peek(file) == '"') {
        text_range value;
        text_range unused;
        if (!look_at_value(file, &value, &unused)) {
            return false;
        }
        bool is_events = is_text(value.start, value.start + value.length, "\"traceEvents\"");
        file->at += value.length;
        if (!accept(file, ':')) {
            return refuse_syntax(file);
        }
        if (is_events ? !read_events(file, read_event, context)
                      : !look_at_value(file, &value, &unused)) {
            return false;
        }
        file->at += is_events ? 0 : value.length;
        has_events = has_events || is_events;
        if (!accept(file, ',')) {
            break;
        }
    }
    if (!accept(file, '}')) {
        return refuse_syntax(file);
    }
    return has_events || refuse_here(file, NO_TRACE ": it has no traceEvents");
}

static void read_document(splitter *file, event_reader *read_event, void *context) {
    static const char byte_order_mark[] = "\xef\xbb\xbf";
    if (read_more(file) && file->length >= 3 && memcmp(file->bytes, byte_order_mark, 3) == 0) {
        file->at = 3;
    }
    if (peek(file) < 0) {
        refuse_here(file, "the file is empty");
    } else if (accept(file, '{') ? read_members(file, read_event, context)
                                 : read_events(file, read_event, context)) {
        if (peek(file) >= 0) {
            refuse_here(file, "there is more after the end of the trace");
        }
    }
}

char *profile_split(const char *path, event_reader *read_event, void *context) {
    struct stat status;
    if (stat(path, &status) == 0 && status.st_size > (off_t)PROFILE_MOST_MEGABYTES * MEGABYTE) {
        return too_large(path, "the trace", PROFILE_MOST_MEGABYTES);
    }
    // zlib passes a file that is not gzipped through as it is.
    splitter file = {.path = path, .file = gzopen(path, "re")};
    if (!file.file) {
        return ll_format("%s: %s", path, strerror(errno));
    }
    file.bytes = ll_reserve(NULL, &file.capacity, BLOCK, 1);
    read_document(&file, read_event, context);
    gzclose(file.file);
    free(file.bytes);
    return file.error;
}
