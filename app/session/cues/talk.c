#include "app/session/cues/talk.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "app/session/cues/assets.h"
#include "loop/memory.h"

enum { FORMAT_VERSION = 1 };

static const char BLANKS[] = " \t";
static const char FORMAT_WORD[] = "looplab-cues";

typedef struct {
    talk *talk;
    const char *folder;
    script_rules rules;
    ll_time at;      // a line with no time shares that of the line before
    const char *bad; // where in the line the error is
} reader;

static void add_stop(reader *r) {
    talk *talk = r->talk;
    talk->stops = ll_reserve(talk->stops, &talk->capacity, talk->count + 1, sizeof *talk->stops);
    talk->stops[talk->count++] = (cue_list){0};
    r->at = 0;
}

// Moves past the word, and any colon after it, if the text starts with it.
static bool take_word(const char **text, const char *word) {
    size_t length = strlen(word);
    if (strncasecmp(*text, word, length) != 0 || !strchr(": \t", (*text)[length])) {
        return false;
    }
    *text += length + strspn(*text + length, ": \t");
    return true;
}

static char *read_time(reader *r, const char **text) {
    size_t length = strcspn(*text, ":=");
    length = (*text)[length] == ':' ? length : strcspn(*text, BLANKS);
    while (strchr(BLANKS, (*text)[length - 1])) {
        length--;
    }
    const char *wrong = time_parse(*text, length, &r->at);
    *text += length + strspn(*text + length, ": \t");
    return wrong ? ll_strdup(wrong) : NULL;
}

static char *add_script(reader *r, action *action) {
    script_rules rules = r->rules;
    char *path = assets_find_script(action->text, r->folder, &rules);
    char *error = NULL;
    script_free(assets_open_script(path, rules, &error));
    // An example keeps its name, so that a saved run finds it on another machine.
    action->text = assets_is_example(action->text, r->folder) ? action->text : path;
    cue_list_add(&r->talk->stops[r->talk->count - 1], r->at, action);
    free(path);
    return error;
}

static char *read_action(reader *r, const char *text) {
    action action;
    r->bad = text;
    char *error = action_parse(text, &action);
    if (error) {
        return error;
    }
    if (action.row == action_named("script")) {
        return add_script(r, &action);
    }
    r->rules = action.row == action_named("rules") ? (script_rules)action.choice : r->rules;
    cue_list_add(&r->talk->stops[r->talk->count - 1], r->at, &action);
    return NULL;
}

static char *read_line(reader *r, const char *text) {
    r->bad = text += strspn(text, BLANKS);
    if (*text == '#' || strncmp(text, "//", 2) == 0) {
        return NULL;
    }
    if (take_word(&text, FORMAT_WORD)) {
        return strtol(text, NULL, 10) == FORMAT_VERSION
                   ? NULL
                   : ll_format("this is format \"%.20s\", and this looplab reads format %d", text,
                               FORMAT_VERSION);
    }
    if (take_word(&text, "next") || take_word(&text, "on next")) {
        add_stop(r);
    }
    if (take_word(&text, "at") || isdigit((unsigned char)*text) || *text == '.') {
        r->bad = text;
        char *error =
            *text && *text != '=' ? read_time(r, &text) : ll_strdup("a time must follow \"at\"");
        if (error || !*text) {
            return error ? error
                         : ll_strdup("an action must follow the time, as in 500ms: long=250ms");
        }
    }
    return *text ? read_action(r, text) : NULL;
}

static bool starts_comment(const char *line, const char *mark) {
    return mark > line && strchr(BLANKS, mark[-1]) && strchr(BLANKS, mark[1]);
}

// A comment may end a line, but in a caption a # is just a character.
static void trim_end(char *line) {
    char *end = line + strlen(line);
    const char *caption = strcasestr(line, "caption");
    bool is_caption = caption && (caption == line || strchr(": \t", caption[-1]));
    const char *words = is_caption && caption < line + strcspn(line, "=") ? caption : end;
    for (char *mark = line; (mark = strchr(mark, '#')) && mark < words; mark++) {
        if (starts_comment(line, mark)) {
            end = mark;
            break;
        }
    }
    while (end > line && strchr(BLANKS, end[-1])) {
        end--;
    }
    *end = '\0';
}

char *talk_parse(talk *talk, const char *name, const char *folder, char *text, script_rules rules) {
    reader r = {.talk = talk, .folder = folder, .rules = rules};
    add_stop(&r);
    size_t number = 1;
    for (char *line = strsep(&text, "\n"); line; line = strsep(&text, "\n"), number++) {
        trim_end(line);
        char *detail = read_line(&r, line);
        if (detail) {
            char *error = ll_format("%s:%zu:%td: %s", name, number, r.bad - line + 1, detail);
            free(detail);
            talk_free(talk);
            return error;
        }
    }
    for (size_t i = 0; i < talk->count; i++) {
        cue_list_sort(&talk->stops[i]);
    }
    return NULL;
}

char *talk_load(talk *talk, const char *path, script_rules rules) {
    // A cue file is read as a script is: as text, whatever its line ends or byte order mark.
    char *error = NULL;
    script_source *source = script_load(path, &error);
    if (source) {
        error = talk_parse(talk, source->name, source->folder, source->text, rules);
    }
    script_free(source);
    return error;
}

void talk_free(talk *talk) {
    for (size_t i = 0; i < talk->count; i++) {
        cue_list_free(&talk->stops[i]);
    }
    free(talk->stops);
    *talk = (struct talk){0};
}

void talk_write(FILE *file, const cue_list *cues, bool elsewhere) {
    fprintf(file, "%s %d\n# A saved run. To see it again: looplab --cues THIS-FILE\n", FORMAT_WORD,
            FORMAT_VERSION);
    for (const cue *cue = cues->items; cue < cues->items + cues->count; cue++) {
        fprintf(file, "%.3fms: %s", ll_time_to_ms(cue->at), cue->action.row->name);
        bool resolves = elsewhere && cue->action.row == action_named("script");
        char *path = resolves ? realpath(cue->action.text, NULL) : NULL;
        const char *text = path ? path : cue->action.text;
        if (text) {
            text = strcmp(text, " ") == 0 ? "Space" : text;
            fprintf(file, "=%.*s", (int)strcspn(text, "\r\n"), text);
        }
        fputc('\n', file);
        free(path);
    }
}
