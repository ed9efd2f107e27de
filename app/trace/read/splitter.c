#include "app/trace/read/splitter.h"

#include <errno.h>
#include <jansson.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <zlib.h>

#include "loop/memory.h"

#define NO_TRACE "not a trace saved by Chrome DevTools"

enum { BLOCK = 1 << 18, MEGABYTE = 1 << 20, EXPLAINED_BYTES = 8 * MEGABYTE };

typedef struct {
    const char *path;
    trace_visitor *visitor;
    gzFile file;       // NULL if all the text is at hand
    char *buffer;      // for a file
    const char *bytes; // a window on the text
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
    file->bytes = file->buffer ? memmove(file->buffer, end, file->length) : end;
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
    if (file->error || !file->file) {
        return false;
    }
    size_t wanted = file->length > BLOCK ? file->length : BLOCK;
    file->buffer = ll_reserve(file->buffer, &file->capacity, file->length + wanted, 1);
    file->bytes = file->buffer;
    int count = gzread(file->file, file->buffer + file->length, (unsigned)wanted);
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

// The next byte that is not white space, or -1 at the end.
static int peek(splitter *file) {
    do {
        const char *next = json_text_skip_space(file->bytes + file->at, file->bytes + file->length);
        file->at = (size_t)(next - file->bytes);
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

// Frees the reason, and returns whether there was none.
static bool go_on_unless(splitter *file, char *reason) {
    bool goes_on = !reason || refuse_here(file, reason);
    free(reason);
    return goes_on;
}

// Brings the whole of the next value into the window, and does not move past it.
static bool look_at_value(splitter *file, json_text *value) {
    if (peek(file) < 0) {
        return refuse_syntax(file);
    }
    do {
        const char *start = file->bytes + file->at;
        const char *end = json_text_skip(start, file->bytes + file->length, SIZE_MAX);
        if (end) {
            *value = (json_text){start, (size_t)(end - start)};
            return end > start || refuse_syntax(file);
        }
    } while (read_more(file));
    file->at = file->length;
    return refuse_syntax(file);
}

static json_text *member_named(event_text *event, json_text key) {
    if (json_text_is(key, "ph")) {
        return &event->phase;
    }
    if (json_text_is(key, "ts")) {
        return &event->time;
    }
    if (json_text_is(key, "pid")) {
        return &event->process;
    }
    if (json_text_is(key, "tid")) {
        return &event->thread;
    }
    if (json_text_is(key, "cat")) {
        return &event->category;
    }
    if (json_text_is(key, "dur")) {
        return &event->duration;
    }
    if (json_text_is(key, "name")) {
        return &event->name;
    }
    if (json_text_is(key, "args")) {
        return &event->args;
    }
    return json_text_is(key, "id") || json_text_is(key, "id2") ? &event->id : NULL;
}

// Returns the length of the next event, or 0 if it is not all in the window or is not JSON.
static size_t scan_event(const splitter *file, event_text *event) {
    *event = (event_text){0};
    const char *start = file->bytes + file->at;
    json_cursor member = json_members((json_text){start, file->length - file->at});
    while (json_next_member(&member)) {
        json_text *known = member_named(event, member.key);
        if (known) {
            *known = member.value;
        }
    }
    return member.closed ? (size_t)(member.at - start) : 0;
}

static char *explain_syntax(json_text text, json_text name) {
    json_error_t error = {.text = "it is damaged"};
    if (text.length <= EXPLAINED_BYTES) {
        json_decref(json_loadb(text.start, text.length, JSON_DECODE_INT_AS_REAL, &error));
    }
    const char *quotation = strstr(error.text, " near ");
    int length = quotation ? (int)(quotation - error.text) : (int)strlen(error.text);
    char *called = json_text_string(name);
    bool is_plain = *called && strlen(called) < 80 && !strpbrk(called, "\n\r\x1b");
    char *reason =
        ll_format("this %s is not JSON: %.*s", is_plain ? called : "event", length, error.text);
    free(called);
    return reason;
}

static bool read_event(splitter *file) {
    event_text event;
    size_t length = scan_event(file, &event);
    if (length == 0) {
        json_text whole = {0};
        if (!look_at_value(file, &whole)) {
            return false;
        }
        length = scan_event(file, &event);
        if (length == 0) {
            return go_on_unless(file, explain_syntax(whole, event.name));
        }
    }
    if (!go_on_unless(file, file->visitor->read_event(file->visitor->context, &event))) {
        return false;
    }
    file->at += length;
    return true;
}

// A tracer that is killed cannot close a bare array, so the format lets it end after any event.
static bool read_events(splitter *file, bool is_bare) {
    if (!accept(file, '[')) {
        return refuse_syntax(file);
    }
    while (peek(file) == '{') {
        if (!read_event(file)) {
            return false;
        }
        if (!accept(file, ',')) {
            break;
        }
    }
    if (is_bare && peek(file) < 0) {
        file->visitor->is_unclosed = true;
        return true;
    }
    return accept(file, ']') || refuse_syntax(file);
}

static bool read_members(splitter *file, bool is_message);

// `*found` is set by a member that makes the object a trace or a profile.
static bool read_member(splitter *file, bool is_message, bool *found) {
    json_text text = {"", 0};
    if (!look_at_value(file, &text)) {
        return false;
    }
    char name[32] = ""; // the window may move before the value has been read
    json_text key = {name, text.length < sizeof name ? text.length : 0};
    memcpy(name, text.start, key.length);
    file->at += text.length;
    if (!accept(file, ':')) {
        return refuse_syntax(file);
    }
    if (json_text_is(key, is_message ? "value" : "traceEvents")) {
        *found = true;
        return read_events(file, false);
    }
    if (!is_message && json_text_is(key, "params") && accept(file, '{')) {
        *found = true;
        return read_members(file, true);
    }
    if (!look_at_value(file, &text) ||
        !go_on_unless(file, file->visitor->read_member(file->visitor->context, key, text))) {
        return false;
    }
    file->at += text.length;
    *found = *found || json_text_is(key, "nodes");
    return true;
}

static bool read_members(splitter *file, bool is_message) {
    bool found = false;
    while (peek(file) == '"') {
        if (!read_member(file, is_message, &found)) {
            return false;
        }
        if (!accept(file, ',')) {
            break;
        }
    }
    if (!accept(file, '}')) {
        return refuse_syntax(file);
    }
    return found || refuse_here(file, NO_TRACE ": it has no traceEvents, nor a profile's nodes");
}

static bool accept_mark(splitter *file, const char *mark) {
    bool found = file->length >= strlen(mark) && memcmp(file->bytes, mark, strlen(mark)) == 0;
    file->at += found ? strlen(mark) : 0;
    return found;
}

static void read_document(splitter *file) {
    read_more(file);
    accept_mark(file, "\xef\xbb\xbf");
    if (accept_mark(file, "\xff\xfe") || accept_mark(file, "\xfe\xff")) {
        refuse_here(file, "the file is in UTF-16: save it as UTF-8");
    } else if (peek(file) < 0) {
        refuse_here(file, "the file is empty");
    } else if (accept(file, '{') ? read_members(file, false) : read_events(file, true)) {
        if (peek(file) >= 0) {
            refuse_here(file, "there is more after the end of the trace");
        }
    }
}

char *trace_split_file(const char *path, trace_visitor *visitor) {
    struct stat status;
    if (stat(path, &status) == 0 && status.st_size > (off_t)PROFILE_MOST_MEGABYTES * MEGABYTE) {
        return too_large(path, "the trace", PROFILE_MOST_MEGABYTES);
    }
    // zlib passes a file that is not gzipped through as it is.
    splitter file = {.path = path, .visitor = visitor, .file = gzopen(path, "re")};
    if (!file.file) {
        return ll_format("%s: %s", path, strerror(errno));
    }
    file.bytes = file.buffer = ll_reserve(NULL, &file.capacity, BLOCK, 1);
    read_document(&file);
    gzclose(file.file);
    free(file.buffer);
    return file.error;
}

char *trace_split_text(const char *text, size_t length, trace_visitor *visitor) {
    splitter file = {.path = "the trace", .visitor = visitor, .bytes = text, .length = length};
    read_document(&file);
    return file.error;
}
