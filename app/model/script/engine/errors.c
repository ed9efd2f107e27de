// Errors for people: the place, read from the engine's stack trace, and the line of source.
#include <ctype.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <utf8proc.h>

#include "app/model/script/engine/internal.h"
#include "loop/memory.h"
#include "render/syntax/lexer.h"

enum { MOST_NOTES = 100, MOST_FRAMES = 10, EXCERPT_COLUMNS = 120 };

static const char *next_line(const char *line) {
    line += strcspn(line, "\n");
    return *line ? line + 1 : line;
}

static const char *line_of(const char *text, int number) {
    for (int line = 1; line < number && *text; line++) {
        text = next_line(text);
    }
    return text;
}

// The length of a text's first character, which may be a malformed byte.
static size_t read_character(const char *text, int32_t *code_point) {
    utf8proc_ssize_t length = utf8proc_iterate((const uint8_t *)text, -1, code_point);
    return length > 0 ? (size_t)length : 1;
}

static const char *next_character(const char *text) {
    return text + read_character(text, &(int32_t){0});
}

// Leaves out what was inserted before that column.
static int original_column(const char *rewritten_line, int column) {
    int original = 1;
    int depth = 0;
    for (const char *at = rewritten_line; column > 1 && *at; at = next_character(at), column--) {
        depth += starts_with(at, INSERTION_OPENS);
        original += depth == 0;
        depth -= starts_with(at, INSERTION_CLOSES);
    }
    return original;
}

// A frame is "at name (FILE:LINE:COLUMN)" or "at FILE:LINE:COLUMN".
engine_place errors_parse_frame(const known_source *sources, size_t count, const char *frame) {
    size_t length = strcspn(frame, "\n");
    for (size_t i = 0; i < count; i++) {
        const char *name = sources[i].source->name;
        size_t size = strlen(name);
        for (size_t at = 1; at + size < length; at++) {
            if (!strchr("( ", frame[at - 1]) || strncmp(frame + at, name, size) != 0 ||
                frame[at + size] != ':') {
                continue;
            }
            char *end = NULL;
            int line = (int)strtol(frame + at + size + 1, &end, 10);
            int column = *end == ':' ? (int)strtol(end + 1, NULL, 10) : 1;
            column -= line == 1 ? sources[i].indent : 0;
            if (sources[i].rewritten) {
                column = original_column(line_of(sources[i].rewritten, line), column);
            }
            return (engine_place){sources[i].source, line, column > 1 ? column : 1};
        }
    }
    return (engine_place){0};
}

engine_place engine_parse_frame(const engine *engine, const char *frame) {
    return errors_parse_frame(engine->sources.items, engine->sources.count, frame);
}

static bool is_frame(const char *line) {
    return starts_with(line, "    at ");
}

engine_place errors_place_in_stack(engine *engine, JSValueConst error) {
    char *stack = value_text_property(engine->js, error, "stack");
    engine_place place = {0};
    for (const char *line = stack; line && *line && !place.source; line = next_line(line)) {
        if (is_frame(line)) {
            place = engine_parse_frame(engine, line);
        }
    }
    free(stack);
    return place;
}

engine_place engine_place_at(const script_source *source, const char *character) {
    engine_place place = {source, 1, 1};
    for (const char *at = source->text; at < character; at = next_character(at)) {
        place.column++;
        if (*at == '\n') {
            place.line++;
            place.column = 1;
        }
    }
    return place;
}

const char *engine_character_at(engine_place place) {
    const char *at = line_of(place.source->text, place.line);
    for (int column = 1; column < place.column && *at && *at != '\n'; column++) {
        at = next_character(at);
    }
    return at;
}

// The `throw` that is the only one that could have thrown the value. With `literal`, only one that
// is followed by that text counts.
static engine_place only_throw(engine *engine, const char *literal) {
    const script_source *in = NULL;
    const char *found = NULL;
    for (size_t i = 0; i < engine->sources.count; i++) {
        const char *text = engine->sources.items[i].source->text;
        for (const char *at = text; (at = strstr(at, "throw")); at++) {
            const char *rest = at + 5 + strspn(at + 5, " (\"'`");
            bool keyword = (at == text || strchr(" \t\n;{})", at[-1])) && !isalnum((uint8_t)at[5]);
            bool fits = literal ? starts_with(rest, literal) : !starts_with(rest, "new Error");
            if (keyword && fits && found) {
                return (engine_place){0};
            }
            if (keyword && fits) {
                in = engine->sources.items[i].source;
                found = at;
            }
        }
    }
    return found ? engine_place_at(in, found) : (engine_place){0};
}

// QuickJS keeps a place only in errors, so that of any other value has to be inferred.
engine_place engine_place_of(engine *engine, JSValueConst error) {
    JSContext *js = engine->js;
    engine_place place = errors_place_in_stack(engine, error);
    if (place.source || JS_IsError(js, error)) {
        return place;
    }
    if (JS_SameValue(js, error, engine->rejections.taken_reason)) {
        return engine->rejections.taken_place;
    }
    char *literal = JS_IsString(error) || JS_IsNumber(error) ? value_string(js, error) : NULL;
    place = only_throw(engine, literal);
    free(literal);
    return place.source ? place : only_throw(engine, NULL);
}

JSValue engine_stack(engine *engine) {
    JSValue error = JS_CallConstructor(engine->js, engine->builtins[BUILTIN_ERROR], 0, NULL);
    if (JS_IsException(error)) {
        value_drop_exception(engine->js);
        return JS_NewString(engine->js, "");
    }
    value_store(engine->js, &error, JS_GetPropertyStr(engine->js, error, "stack"));
    return error;
}

// A syntax error has a backtrace, and unlike `new Error` it is no call.
char *engine_backtrace(engine *engine) {
    JSContext *js = engine->js;
    if (JS_HasException(js)) {
        return NULL;
    }
    heap_work metered = engine->memory.heap.work;
    JS_ParseJSON(js, "", 0, "");
    JSValue error = JS_GetException(js);
    JSValue stack = JS_IsError(js, error) ? JS_GetPropertyStr(js, error, "stack") : JS_UNDEFINED;
    char *text = JS_IsString(stack) ? value_string(js, stack) : NULL;
    JS_FreeValue(js, stack);
    JS_FreeValue(js, error);
    engine->memory.heap.work = metered;
    return text;
}

engine_place engine_here(engine *engine) {
    JSValue holder = JS_NewObject(engine->js);
    value_put(engine->js, holder, "stack", engine_stack(engine));
    engine_place place = errors_place_in_stack(engine, holder);
    JS_FreeValue(engine->js, holder);
    return place;
}

void engine_add_place(strbuf *out, engine_place place) {
    if (place.source && place.line) {
        strbuf_printf(out, "%s:%d:%d: ", place.source->name, place.line, place.column);
    } else if (place.source) {
        strbuf_printf(out, "%s: ", place.source->name);
    }
}

static bool starts_loop(const char *text) {
    static const char *const heads[] = {"for ", "for(", "while ", "while(", "do ", "do{"};
    for (size_t i = 0; i < LL_COUNT(heads); i++) {
        if (starts_with(text, heads[i])) {
            return true;
        }
    }
    return false;
}

engine_place errors_nearest_loop(engine_place place) {
    if (!place.source) {
        return place;
    }
    const char *own = line_of(place.source->text, place.line);
    const char *next = next_line(own);
    next += strspn(next, " \t\n");
    return !starts_loop(own + strspn(own, " \t")) && starts_loop(next)
               ? engine_place_at(place.source, next)
               : place;
}

void errors_add_excerpt(strbuf *out, engine_place place) {
    if (!place.source || !place.line) {
        return;
    }
    const char *at = line_of(place.source->text, place.line);
    // Of a long line, the part around the place. Control characters could steer the terminal.
    int first = place.column > EXCERPT_COLUMNS ? place.column - EXCERPT_COLUMNS / 2 : 1;
    strbuf shown = {0};
    size_t caret = 0;
    for (int column = 1; *at && *at != '\n' && column < first + EXCERPT_COLUMNS; column++) {
        int32_t code_point = 0;
        size_t size = read_character(at, &code_point);
        if (column == place.column) {
            caret = strbuf_columns(&shown) + 1;
        }
        if (column >= first) {
            bool plain = code_point >= ' ' && code_point != 0x7f;
            strbuf_append(&shown, plain ? at : " ", plain ? size : 1);
        }
        at += size;
    }
    strbuf_printf(out, "\n  %s\n  ", strbuf_text(&shown));
    strbuf_repeat(out, " ", caret ? caret - 1 : strbuf_columns(&shown));
    strbuf_add(out, "^");
    strbuf_free(&shown);
}

void engine_reword_error(engine *engine, JSValueConst value) {
    engine->extensions->reword_error(engine, value);
}

// Better words for an error that comes of what looplab lacks, or of the wrong host.
static char *explain(engine *engine, JSValueConst error, const char *message) {
    engine_place place = errors_place_in_stack(engine, error);
    char *explanation = engine->extensions->explain_error(engine, message, place);
    if (explanation) {
        return explanation;
    }
    size_t length = strcspn(message, " ");
    if (strcmp(message + length, " is not defined") != 0 || !engine->options.host->explain_global) {
        return NULL;
    }
    char *name = ll_strndup(message, length);
    explanation = engine->options.host->explain_global(engine, name);
    free(name);
    return explanation;
}

char *engine_describe_error(engine *engine, JSValueConst error) {
    engine_reword_error(engine, error);
    char *stack = value_text_property(engine->js, error, "stack");
    char *name = stack ? value_text_property(engine->js, error, "name") : NULL;
    char *message = name ? value_text_property(engine->js, error, "message") : NULL;
    char *explanation = message ? explain(engine, error, message) : NULL;
    strbuf text = {0};
    if (message) {
        strbuf_printf(&text, *message ? "%s: %s" : "%s", name, explanation ? explanation : message);
    } else {
        engine->extensions->show(engine, &text, error);
    }
    free(explanation);
    free(message);
    free(name);
    free(stack);
    return strbuf_take(&text);
}

static void add_frames(engine *engine, strbuf *out, JSValueConst error) {
    char *stack = value_text_property(engine->js, error, "stack");
    size_t start = out->length;
    int count = 0;
    for (const char *line = stack; line && *line && count < MOST_FRAMES; line = next_line(line)) {
        if (is_frame(line) && engine_parse_frame(engine, line).source) {
            strbuf_printf(out, "\n%.*s", (int)strcspn(line, "\n"), line);
            count++;
        }
    }
    if (count == 1) {
        strbuf_truncate(out, start); // the first line has said it
    }
    free(stack);
}

char *engine_format_error(engine *engine, const char *prefix, JSValueConst error) {
    engine->extensions->flush_notes(engine);
    engine_place place = engine_place_of(engine, error);
    char *description = engine_describe_error(engine, error);
    strbuf text = {0};
    engine_add_place(&text, place.source ? place : (engine_place){engine->options.source, 0, 0});
    strbuf_printf(&text, "%s%s%s", prefix, *prefix ? " " : "", description);
    errors_add_excerpt(&text, place);
    add_frames(engine, &text, error);
    strbuf_add(&text, "\n");
    free(description);
    utf8_replace_surrogates(text.data, text.length);
    return text.data;
}

void engine_print_error(engine *engine, const char *prefix, JSValueConst error) {
    char *text = engine_format_error(engine, prefix, error);
    engine_log(engine, LL_LOG_ERROR, text, strlen(text));
    free(text);
}

void engine_report_exception(engine *engine) {
    JSValue error = JS_GetException(engine->js);
    if (engine->stepper && engine->calls.depth <= 1) {
        engine->extensions->stepping.stack_is_empty(engine->stepper);
    }
    if (engine_is_stopping(engine)) {
        limits_announce(engine, error);
    } else if (engine->options.host->uncaught) {
        engine->options.host->uncaught(engine, error);
    } else {
        engine_print_error(engine, "Uncaught", error);
    }
    JS_FreeValue(engine->js, error);
}

// Each is remembered after its kind, which may be empty.
static void note_once(engine *engine, const char *kind, const char *format, va_list arguments) {
    char note[512];
    vsnprintf(note, sizeof note, format, arguments);
    strbuf entry = {0};
    strbuf_printf(&entry, "%s%s", kind, note);
    bool known = engine->notes.count >= MOST_NOTES;
    size_t alike = 0;
    for (size_t i = 0; i < engine->notes.count && !known; i++) {
        known = strbuf_is(&engine->notes.items[i], entry.data);
        alike += *kind && starts_with(engine->notes.items[i].data, kind);
    }
    if (known || alike > 1) {
        strbuf_free(&entry);
        return;
    }
    strbuf_list_push(&engine->notes, entry);
    strbuf place = {0};
    engine_add_place(&place, engine_here(engine));
    page_note(engine->options.page, "%s%s%s", strbuf_text(&place), note,
              alike == 1 ? ". More like this go unmentioned" : "");
    strbuf_free(&place);
}

void engine_note(engine *engine, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    note_once(engine, "", format, arguments);
    va_end(arguments);
}

void engine_note_instance(engine *engine, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    note_once(engine, format, format, arguments);
    va_end(arguments);
}
