#include "app/session/draft.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "app/base/file_name.h"
#include "app/base/text.h"
#include "app/export/output.h"
#include "app/session/cues/assets.h"
#include "loop/memory.h"

#define BYTE_ORDER_MARK "\xef\xbb\xbf"

// ---- Opening

static draft *create(const char *name, const char *text, script_rules rules, char **error) {
    draft *self = ll_alloc(1, sizeof *self);
    if (!editor_init(&self->editor, text)) {
        *error = ll_format("%s cannot be edited here: it must be UTF-8, and at most %d MB",
                           name_without_folder(name), EDITOR_MAX_BYTES >> 20);
        draft_free(self);
        return NULL;
    }
    self->name = ll_strdup(name);
    self->rules = rules;
    self->saved = ll_strdup(editor_text(&self->editor));
    return self;
}

void draft_free(draft *self) {
    editor_free(&self->editor);
    strbuf_free(&self->file);
    free(self->name);
    free(self->path);
    free(self->folder);
    free(self->saved);
    free(self->last_run);
    free(self);
}

// Of a regular file only, since a pipe would keep the window waiting.
static bool read_file(const char *path, strbuf *bytes) {
    bytes->data = source_read_regular_file(path, SCRIPT_MAX_BYTES, &bytes->length);
    bytes->capacity = bytes->length;
    return bytes->data && strlen(bytes->data) == bytes->length;
}

static void set_path(draft *self, const char *path) {
    free(self->path);
    free(self->folder);
    self->path = realpath(path, NULL);
    self->folder = self->path ? source_folder_of(self->path) : NULL;
}

draft *draft_from_file(const char *name, script_rules rules, char **error) {
    strbuf bytes = {0};
    draft *self = NULL;
    if (read_file(name, &bytes)) {
        size_t mark = starts_with(bytes.data, BYTE_ORDER_MARK) ? strlen(BYTE_ORDER_MARK) : 0;
        self = create(name, bytes.data + mark, rules, error);
    } else {
        *error = ll_format("%s cannot be read as text", name_without_folder(name));
    }
    if (!self) {
        strbuf_free(&bytes);
        return NULL;
    }
    self->file = bytes;
    set_path(self, name);
    return self;
}

draft *draft_from_source(const script_source *source, script_rules rules, char **error) {
    char *unreadable = NULL;
    draft *self = source->path ? draft_from_file(source->path, rules, &unreadable) : NULL;
    free(unreadable);
    if (self) {
        free(self->name);
        self->name = ll_strdup(source->name);
    } else if ((self = create(source->name, source->text, rules, error))) {
        self->path = ll_strdup_or_null(source->path);
        self->folder = ll_strdup_or_null(source->folder);
    }
    return self;
}

draft *draft_empty(script_rules rules) {
    const char *text =
        rules == SCRIPT_NODE ? "// By Node's rules\n" : "// It has a button and a box\n";
    draft *self = create("untitled.js", text, rules, &(char *){0});
    editor_move(&self->editor, MOTION_TEXT_END, false);
    return self;
}

// A way's code is a function, or the body of one.
static void append_way(strbuf *text, way way, const strbuf *code) {
    static const char *const functions[WAY_COUNT] = {
        [WAY_LONG] = "task", [WAY_HEAVY_FRAMES] = "frame", [WAY_STARVE] = "starve"};
    const char *start = functions[way] ? functions[way] : "work";
    if (functions[way]) {
        strbuf_join(text, code);
    } else {
        strbuf_add(text,
                   way == WAY_WORKER ? "function inWorker() {\n  " : "async function work() {\n  ");
        strbuf_add_indented(text, code, 2);
        strbuf_add(text, "\n}");
    }
    if (way == WAY_WORKER) {
        strbuf_add(text, "\nconst code = `${busy} (${inWorker})()`;\n"
                         "const worker = new Worker(\n  URL.createObjectURL(new Blob([code])));\n"
                         "worker.onmessage = (e) => console.log(e.data);\n"
                         "const work = () => worker.postMessage(0);");
    }
    strbuf_printf(text, "\nsetTimeout(%s, 500);\n", start);
}

draft *draft_from_way(way way, ll_time amount, ll_time slice) {
    strbuf code = {0};
    strbuf milliseconds = {0};
    strbuf_printf(&milliseconds, "%g", ll_time_to_ms(slice));
    strbuf_printf(&code, ways[way].code, milliseconds.data);
    strbuf text = {0};
    append_way(&text, way, &code);
    strbuf_add(&text, "\n// The rest stands in for the demo.\n");
    if (way == WAY_MESSAGE) {
        strbuf_add(&text, "const {port1, port2} = new MessageChannel();\n");
    }
    if (ways[way].sliced && way < WAY_FIRST_ENDLESS) {
        strbuf_printf(&text, "let slices = %.0f;\nconst workLeft = () => slices-- > 0;\n",
                      ceil((double)amount / (double)slice));
    }
    strbuf_add(
        &text,
        "function busy(ms) {\n  const end = performance.now() + ms;\n"
        "  while (performance.now() < end);\n}\n"
        "let clicks = 0;\nbutton.textContent = 'Click';\nbutton.onclick = () =>\n"
        "  button.textContent = ++clicks;\n"
        "box.style.cssText = `background: teal;\n  width: 40px; height: 40px`;\n"
        "(function move(time) {\n  const x = time / 8 % 120;\n  box.style.margin = `20px ${x}px`;\n"
        "  requestAnimationFrame(move);\n})(0);\n");
    char *name = ll_format("%s.js", ways[way].name);
    draft *self = create(name, text.data, SCRIPT_BROWSER, &(char *){0});
    free(name);
    strbuf_free(&text);
    strbuf_free(&milliseconds);
    strbuf_free(&code);
    return self;
}

// ---- Its state

const char *draft_title(const draft *self) {
    return name_without_folder(self->name);
}

bool draft_is_of(const draft *self, const script_source *source) {
    if (!source) {
        return false;
    }
    if (self->path && source->path && strcmp(self->path, source->path) == 0) {
        return true;
    }
    // All pasted scripts have one name.
    const char *text = self->last_run ? self->last_run : self->saved;
    return !source->path && strcmp(self->name, source->name) == 0 &&
           (strcmp(text, source->text) == 0 || strcmp(self->saved, source->text) == 0);
}

bool draft_is_unsaved(const draft *self) {
    return strcmp(editor_text(&self->editor), self->saved) != 0;
}

bool draft_file_has_changed(const draft *self) {
    strbuf now = {0};
    bool is_same = self->path && read_file(self->path, &now) && strbuf_is(&self->file, now.data);
    strbuf_free(&now);
    return self->path && !is_same;
}

script_source *draft_script(draft *self, char **error) {
    script_source *script =
        script_from_text(self->name, editor_text(&self->editor), self->editor.text.length, error);
    if (script) {
        script->path = ll_strdup_or_null(self->path);
        script->folder = ll_strdup_or_null(self->folder);
    }
    return script;
}

// ---- Writing

static strbuf encode(const draft *self) {
    const char *old = strbuf_text(&self->file);
    const char *line_end = strstr(old, "\r\n") ? "\r\n" : "\n";
    strbuf bytes = {0};
    strbuf_add(&bytes, starts_with(old, BYTE_ORDER_MARK) ? BYTE_ORDER_MARK : "");
    for (const char *line = editor_text(&self->editor); *line;) {
        size_t length = strcspn(line, "\n");
        strbuf_append(&bytes, line, length);
        line += length;
        if (*line) {
            strbuf_add(&bytes, line_end);
            line++;
        }
    }
    return bytes;
}

// Over its file, or with a folder as FOLDER/order-001.js, by the first number that is free.
static char *write_file(const draft *self, const char *folder, char **chosen) {
    const char *name = draft_title(self);
    const char *extension = strrchr(name, '.');
    char *path = folder ? ll_format("%s/%.*s-%%03d%s", folder, (int)strcspn(name, ".%"), name,
                                    extension ? extension : ".js")
                        : ll_strdup(self->path);
    output file = {0};
    char *error = output_open_unguarded(&file, path);
    free(path);
    if (error) {
        return error;
    }
    strbuf bytes = encode(self);
    fputs(strbuf_text(&bytes), file.file);
    strbuf_free(&bytes);
    return folder ? output_commit_new(&file, chosen) : output_commit(&file);
}

// Takes the folder, and frees it.
static bool is_inside(const char *path, char *folder) {
    char *real = realpath(folder, NULL);
    bool inside = real && name_within(real, path);
    free(real);
    free(folder);
    return inside;
}

char *draft_save(draft *self, const char **why_new) {
    const char *folder = ".";
    *why_new = NULL;
    if (!self->path || is_inside(self->path, draft_recovery_folder(self->rules))) {
        *why_new = "It had no file";
    } else if (is_inside(self->path, assets_path("examples"))) {
        *why_new = "The example stays as it is";
    } else if (draft_file_has_changed(self)) {
        *why_new = "The file has changed meanwhile, and stays as it is";
        folder = self->folder;
    }
    char *chosen = NULL;
    char *error = write_file(self, *why_new ? folder : NULL, &chosen);
    if (error) {
        return error;
    }
    if (chosen) {
        set_path(self, chosen);
        free(self->name);
        self->name = ll_strdup(name_without_folder(chosen));
        free(chosen);
    }
    strbuf bytes = encode(self);
    strbuf_free(&self->file);
    self->file = bytes;
    free(self->saved);
    self->saved = ll_strdup(editor_text(&self->editor));
    return NULL;
}

char *draft_recovery_folder(script_rules rules) {
    const char *state = getenv("XDG_STATE_HOME");
    const char *home = getenv("HOME");
    const char *last = rules == SCRIPT_NODE ? "looplab/node" : "looplab/browser";
    if (state && *state == '/') {
        return ll_format("%s/%s", state, last);
    }
    return ll_format("%s/.local/state/%s", home ? home : ".", last);
}

static void make_folders(char *path) {
    for (char *slash = path; (slash = strchr(slash + 1, '/'));) {
        *slash = '\0';
        mkdir(path, 0700);
        *slash = '/';
    }
    mkdir(path, 0700);
}

void draft_keep_for_recovery(const draft *self, FILE *err) {
    char *folder = draft_recovery_folder(self->rules);
    make_folders(folder);
    char *chosen = NULL;
    char *error = write_file(self, folder, &chosen);
    const char *name = draft_title(self);
    if (error) {
        fprintf(err, "looplab: %s\nlooplab: this is the unsaved text of %s:\n%s\n", error, name,
                editor_text(&self->editor));
    } else {
        fprintf(err, "looplab: the unsaved text of %s is kept in %s; Ctrl+O lists it\n", name,
                chosen);
    }
    free(error);
    free(chosen);
    free(folder);
}
