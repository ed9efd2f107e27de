// Which of the engine's sources get probes, and which file and line each probe stands for. Library
// code gets none: it is one frame on the stack, and has a step only where it queues or logs.
#include <stdlib.h>
#include <string.h>
#include <utf8proc.h>

#include "app/base/file_name.h"
#include "app/model/script/engine/extensions.h"
#include "app/model/script/stacks/origins.h"
#include "app/model/script/stepping/internal.h"
#include "loop/memory.h"
#include "render/syntax/highlight.h"
#include "render/syntax/lexer.h"

// Strings given to setTimeout() can be scripts without end.
enum { MOST_SCRIPTS = 2000 };
// Deeper than this, the script is taken to be calling itself, and not a library to be calling it.
enum { MOST_TRACED_DEPTH = 40 };

static const char HANDLER_WRAPPER[] = "with (this[0])";

typedef struct {
    stepper *stepper;
    probed_script *script;
    const script_source *source;
    uint32_t at, line, column; // how far the text has been read; the column is in UTF-16
    const char *last_text;
    uint32_t last_file;
} placer;

// A page's inline scripts have its name, and lines that count from its top.
static bool is_part_of_main(const stepper *self, const script_source *source) {
    const script_source *main = engine_setup(self->engine)->source;
    return strcmp(source->text, main->text) == 0 ||
           (strcmp(source->name, main->name) == 0 && syntax_is_html(main->text));
}

static void move_to(placer *placer, uint32_t at) {
    while (placer->at < at) {
        uint8_t byte = (uint8_t)placer->source->text[placer->at];
        uint8_t length = (uint8_t)utf8proc_utf8class[byte];
        placer->at += length > 0 ? length : 1U;
        placer->column += length == 4 ? 2 : 1;
        if (byte == '\n') {
            placer->line++;
            placer->column = 0;
        }
    }
}

// Of a place that is not past the one that the text has been read to.
static origin origin_at(const placer *placer, uint32_t at) {
    const char *text = placer->source->text;
    uint32_t line = placer->line;
    for (uint32_t i = at; i < placer->at; i++) {
        line -= text[i] == '\n';
    }
    uint32_t column = 0;
    if (line == placer->line) {
        uint32_t back = placer->at - at;
        column = placer->column > back ? placer->column - back : 0;
    } else {
        while (column < at && text[at - column - 1] != '\n') {
            column++;
        }
    }
    return origin_of(placer->stepper->engine, placer->source, line, column);
}

// The original's text from the start of that line on, or "".
static const char *original_line(const origin *found) {
    const char *line = found->text;
    for (uint32_t number = 1; line && number < found->line; number++) {
        line = strchr(line, '\n');
        line = line ? line + 1 : NULL;
    }
    return line ? line : "";
}

// A bundler wraps a module in a function, and makes calls of its imports.
static bool is_bundling(const placer *placer, const probe_site *site, const origin *found) {
    enum { LAST_IMPORT_LINE = 200 };
    if (site->kind == SITE_FUNCTION && (placer->source->text[site->text.start] == '"' ||
                                        (found->line == 1 && found->column == 0))) {
        return true;
    }
    return found->line <= LAST_IMPORT_LINE && starts_with(original_line(found), "import ");
}

// Up to the end of the line, or of the list that the expression is in.
static size_t expression_length(const char *text) {
    size_t length = 0;
    for (int depth = 0; text[length] && text[length] != '\n'; length++) {
        depth += (strchr("([{", text[length]) != NULL) - (strchr(")]}", text[length]) != NULL);
        if (depth < 0 || (depth == 0 && strchr(",;", text[length]))) {
            break;
        }
    }
    return length;
}

// A minifier renames functions and variables, so they are named by what the original has there.
static void restore_name(const placer *placer, probe_site *site) {
    origin found = origin_at(placer, site->text.start);
    const char *line = found.is_mapped && !found.library[0] ? original_line(&found) : "";
    if (found.column >= strcspn(line, "\n") || site->is_executor || site->is_constructor) {
        return;
    }
    const char *text = line + found.column;
    bool is_nameless = site->text.end == site->whole.end;
    lexer word = lex_begin(text);
    if (is_nameless ||
        (word.kind == LEX_WORD && !lex_is_any(&word, " function async const let var "))) {
        site->name =
            names_of_text(placer->stepper, text, is_nameless ? expression_length(text) : word.end);
    }
}

static bool place_site(void *context, probe_site *site, uint32_t at) {
    placer *placer = context;
    stepper *self = placer->stepper;
    site->script = placer->script;
    // A handler attribute is compiled in a wrapper, on line 1, that the user has not written.
    const char *text = placer->source->text;
    if (site->function == NO_SITE && starts_with(text, HANDLER_WRAPPER)) {
        for (const char *blank = text + at; *blank == '\n' || *blank == ' '; blank++) {
            site->line += *blank == '\n';
        }
        return site->kind == SITE_FUNCTION;
    }
    move_to(placer, at);
    origin found = origin_of(self->engine, placer->source, placer->line, placer->column);
    self->has_libraries |= found.library[0] != '\0';
    if (found.library[0] || found.is_glue ||
        (found.is_mapped && is_bundling(placer, site, &found))) {
        return site->kind == SITE_END;
    }
    if (found.is_mapped && (site->kind == SITE_FUNCTION || site->kind == SITE_VARIABLE)) {
        restore_name(placer, site);
        origin start = origin_at(placer, site->text.start);
        if (start.is_mapped && start.text == found.text) {
            found = start;
        }
    }
    if (!found.is_mapped || !found.text) { // without the original, the bundle itself is shown
        found = (origin){placer->source->name, placer->source->text, site->line};
    }
    if (found.text != placer->last_text) {
        bool is_main = !found.is_mapped && is_part_of_main(self, placer->source);
        placer->last_text = found.text;
        placer->last_file =
            is_main ? 0
                    : writer_add_file(self->writer, name_without_folder(found.file), found.text);
    }
    site->line = journal_line_in(placer->last_file, found.line);
    return true;
}

static void free_script(probed_script *script) {
    probes_free(&script->probed);
    free(script->text);
    free(script);
}

script_source stepper_probe(stepper *self, const script_source *source) {
    script_source result = *source;
    if (self->recorder->level != RECORD_PROBES || self->script_count == MOST_SCRIPTS) {
        return result;
    }
    if (origin_is_library(self->engine, source)) {
        self->has_libraries = true;
        return result;
    }
    probed_script *script = ll_alloc(1, sizeof *script);
    script->text = ll_strdup(source->text);
    script->older = self->newest_script;
    script->probed.first =
        script->older ? script->older->probed.first + script->older->probed.count : 0;
    placer placer = {.stepper = self, .script = script, .source = source, .line = 1};
    if (!probes_insert(source->text, source->module, place_site, &placer, &script->probed)) {
        free_script(script);
        // Another file may simply have a syntax error, which the engine is about to find.
        if (strcmp(source->text, engine_setup(self->engine)->source->text) == 0) {
            self->recorder->diverged = true;
            recorder_end(self->recorder, RECORDER_DONE);
        }
        return result;
    }
    script->frame =
        (script_frame){.name = writer_text(self->writer, name_without_folder(source->name)),
                       .is_script = true,
                       .held.pending.since = STAY_FOR_GOOD};
    self->newest_script = script;
    self->script_count++;
    result.text = script->probed.text;
    result.length = strlen(result.text);
    return result;
}

probe_site *scripts_find_site(stepper *self, size_t number) {
    for (probed_script *script = self->newest_script; script; script = script->older) {
        if (number - script->probed.first < script->probed.count) {
            return &script->probed.sites[number - script->probed.first];
        }
    }
    return NULL;
}

void scripts_free(stepper *self) {
    while (self->newest_script) {
        probed_script *script = self->newest_script;
        self->newest_script = script->older;
        recorder_end_wait(self->recorder, &script->frame.held.pending, STAY_FOR_GOOD);
        free_script(script);
    }
}

// ---- Library code

// The library whose function is the innermost on the engine's stack, after `skipped` others.
static const char *calling_library(stepper *self, size_t skipped) {
    char *trace = engine_backtrace(self->engine);
    const ll_function *caller = NULL;
    for (const char *line = trace; line && !caller; line = strchr(line, '\n')) {
        line += *line == '\n';
        caller = origin_function(self->engine, line);
        if (caller && (caller->kind == LL_CODE_BUILT_IN || skipped-- > 0)) {
            caller = NULL;
        }
    }
    free(trace);
    return caller && caller->kind == LL_CODE_LIBRARY ? caller->library : NULL;
}

bool libraries_is_running(const stepper *self) {
    return self->writer->depth > 0 && writer_top(self->writer)->is_library;
}

void libraries_step(stepper *self) {
    writer *writer = self->writer;
    uint64_t effects = self->recorder->last_id + writer->journal->line_count;
    if (writer->latest.kind != STEP_LIBRARY || writer->latest.name != writer_top(writer)->name ||
        effects != self->library_effects) {
        const live_frame *library = writer_top(writer);
        recorder_step(self->recorder, STEP_LIBRARY, library->line, library->name);
        writer_make_optional(writer);
        self->library_effects = effects;
    }
}

void libraries_leave(stepper *self) {
    const live_frame *library = writer_top(self->writer);
    bool is_last = self->writer->depth == 1;
    recorder_step(self->recorder, is_last ? STEP_RETURN : STEP_LINE, library->line,
                  is_last ? library->name : NULL);
    if (!is_last) {
        writer_make_optional(self->writer);
    }
    self->after_statement = false;
    writer_pop(self->writer);
}

void libraries_follow(stepper *self, size_t skipped) {
    writer *writer = self->writer;
    if (skipped == 0 && writer->depth > 0 && writer_top(writer)->is_host) {
        return;
    }
    bool was_running = libraries_is_running(self);
    // With none of the script's frames under it, a library runs until the stack is empty.
    if (!self->has_libraries || writer->depth > MOST_TRACED_DEPTH ||
        (was_running && writer->depth == 1 && skipped == 0)) {
        return;
    }
    const char *library = calling_library(self, skipped);
    if (was_running && !library) {
        libraries_leave(self);
    } else if (library && was_running && strcmp(library, writer_top(writer)->name) != 0) {
        live_frame renamed = *writer_top(writer); // one library has called another
        renamed.name = writer_text(writer, library);
        writer_pop(writer);
        writer_push(writer, renamed);
    } else if (library && !was_running) {
        const char *name = writer_text(writer, library);
        if (recorder_awaits_name(self->recorder)) {
            recorder_name_microtask(self->recorder, &(pending_item){{.name = name}, STAY_FOR_GOOD});
        }
        recorder_show_job(self->recorder);
        uint32_t line = writer->depth > 0 ? writer_top(writer)->line : 0;
        if (writer->depth > 0 || writer->latest.kind != STEP_START) {
            recorder_step(self->recorder, STEP_LIBRARY, line, name);
            writer_make_optional(writer);
            self->library_effects = self->recorder->last_id + writer->journal->line_count;
        }
        writer_push(writer, (live_frame){.name = name, .line = line, .is_library = true});
        self->call = NULL;
    }
}
