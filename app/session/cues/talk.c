#include "app/session/cues/talk.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>

#include "app/base/subject.h"
#include "app/base/text.h"
#include "app/session/cues/assets.h"
#include "loop/memory.h"

enum { FORMAT_VERSION = 1, MOST_STOPS = 10000 };

static const char BLANKS[] = " \t", AFTER_WORD[] = ": \t";
static const char FORMAT_WORD[] = "looplab-cues";

typedef struct {
    talk *talk;
    const char *folder;
    ll_time at; // a line with no time shares that of the line before
    const char *line;
    unsigned number;
    const char *bad; // where in the line the error is
} reader;

static void add_stop(reader *r) {
    talk *talk = r->talk;
    LL_APPEND(talk->stops, talk->count, talk->capacity, (cue_list){0});
    r->at = 0;
}

static char *read_time(reader *r, const char **text) {
    size_t length = strcspn(*text, ":=");
    length = (*text)[length] == ':' ? length : strcspn(*text, BLANKS);
    while (strchr(BLANKS, (*text)[length - 1])) {
        length--;
    }
    const char *wrong = time_parse(*text, length, &r->at);
    *text += length + strspn(*text + length, AFTER_WORD);
    return ll_strdup_or_null(wrong);
}

static unsigned column_of(const reader *r) {
    return (unsigned)(r->bad - r->line) + 1;
}

// Opening one may wait for ever, and a talk reads its files again at each visit.
static bool is_pipe_or_device(const char *path) {
    struct stat file;
    return stat(path, &file) == 0 && !S_ISREG(file.st_mode) && !S_ISDIR(file.st_mode);
}

static char *read_action(reader *r, const char *text) {
    action action;
    r->bad = text;
    char *error = action_parse(text, &action);
    if (error) {
        return error;
    }
    char *path = NULL;
    // An example keeps its name, so that a saved run finds it on another machine.
    bool is_no_file = action_is(&action, "script") && (subject_is_address(action.text) ||
                                                       assets_is_example(action.text, r->folder));
    if (action.row->flags & ACTION_NAMES_FILE && !is_no_file) {
        action.text = path = assets_file_path(action.text, r->folder);
    }
    if (path && is_pipe_or_device(path)) {
        error = ll_format("%s is not a regular file", path);
        free(path);
        return error;
    }
    cue_list *stop = &r->talk->stops[r->talk->count - 1];
    cue_list_add(stop, r->at, &action);
    stop->items[stop->count - 1].line = r->number;
    stop->items[stop->count - 1].column = column_of(r);
    free(path);
    return NULL;
}

// Which other encoding it is cannot be known, and a guess would garble the captions.
static char *check_encoding(reader *r, const char *text) {
    r->bad = text + utf8_valid_length(text);
    if (!*r->bad) {
        return NULL;
    }
    return ll_format("the byte 0x%02X is not UTF-8, so the file is in another encoding, such as "
                     "Latin-1; save it as UTF-8",
                     (unsigned char)*r->bad);
}

static char *read_line(reader *r, const char *text) {
    r->bad = text += strspn(text, BLANKS);
    if (*text == '#' || starts_with(text, "//")) {
        return NULL;
    }
    if (take_word(&text, FORMAT_WORD, AFTER_WORD)) {
        return strtol(text, NULL, 10) == FORMAT_VERSION
                   ? NULL
                   : ll_format("this is format \"%.20s\", and this looplab reads format %d", text,
                               FORMAT_VERSION);
    }
    if (take_word(&text, "next", AFTER_WORD) || take_word(&text, "on next", AFTER_WORD)) {
        add_stop(r);
    } else if (take_word(&text, "wait", AFTER_WORD)) {
        if (isdigit((unsigned char)*text) && !strpbrk(text, ":=")) {
            return ll_strdup(
                "wait is for the clicker; to wait for a time, put it before the next action");
        }
        add_stop(r);
        action wait = {action_named("wait")};
        cue_list_add(&r->talk->stops[r->talk->count - 1], 0, &wait);
    }
    if (r->talk->count > MOST_STOPS) {
        return ll_format("a talk can have %d stops at most", MOST_STOPS);
    }
    if (take_word(&text, "at", AFTER_WORD) || isdigit((unsigned char)*text) || *text == '.') {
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

// Where the argument of an action that takes prose begins, or else the line's end.
static const char *find_prose(const char *line) {
    size_t limit = strcspn(line, "=#");
    for (size_t at = 0, length = 0; at < limit; at += length + 1) {
        length = strcspn(line + at, ":= \t");
        char *word = ll_strndup(line + at, length);
        const action_row *row = action_named(word);
        free(word);
        if (row && strcmp(row->name, "next") != 0 && strcmp(row->name, "wait") != 0) {
            return row->flags & ACTION_PROSE ? line + at : line + strlen(line);
        }
    }
    return line + strlen(line);
}

// A comment may end a line, but in a caption a # is just a character.
static void trim_end(char *line) {
    char *end = line + strlen(line);
    const char *words = find_prose(line);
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

char *talk_parse(talk *talk, const char *name, const char *folder, char *text) {
    reader r = {.talk = talk, .folder = folder};
    talk->name = ll_strdup(name);
    add_stop(&r);
    for (char *line = strsep(&text, "\n"); line; line = strsep(&text, "\n")) {
        r.line = line;
        r.number++;
        trim_end(line);
        char *detail = check_encoding(&r, line);
        detail = detail ? detail : read_line(&r, line);
        if (detail) {
            char *error = ll_format("%s:%u:%u: %s", name, r.number, column_of(&r), detail);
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

char *talk_load(talk *talk, const char *path) {
    // A cue file is read as a script is: as text, whatever its line ends or byte order mark.
    char *error = NULL;
    script_source *source = script_load(path, &error);
    if (source) {
        error = talk_parse(talk, source->name, source->folder, source->text);
    }
    script_free(source);
    return error;
}

void talk_free(talk *talk) {
    for (size_t i = 0; i < talk->count; i++) {
        cue_list_free(&talk->stops[i]);
    }
    free(talk->stops);
    free(talk->name);
    *talk = (struct talk){0};
}

bool talk_continues(const talk *talk, size_t stop) {
    return stop > 0 && talk->stops[stop].count > 0 &&
           action_is(&talk->stops[stop].items[0].action, "wait");
}

size_t talk_head(const talk *talk, size_t stop) {
    while (talk_continues(talk, stop)) {
        stop--;
    }
    return stop;
}

const char *talk_line(const talk *talk, size_t stop, const char *action) {
    const cue_list *cues = &talk->stops[stop];
    for (size_t i = 0; i < cues->count; i++) {
        if (action_is(&cues->items[i].action, action) && cues->items[i].action.text) {
            return cues->items[i].action.text;
        }
    }
    return NULL;
}

const char *talk_stop_name(const talk *talk, size_t stop) {
    static const char *const sources[] = {"name", "title", "caption", "myth",
                                          "fact", "text",  "script"};
    const char *name = NULL;
    for (size_t i = 0; i < LL_COUNT(sources) && !name; i++) {
        name = talk_line(talk, stop, sources[i]);
    }
    if (!name) {
        return "";
    }
    return starts_with(name, "- ") ? name + 2 : name;
}

size_t talk_find(const talk *talk, const char *name) {
    size_t partly = talk->count;
    for (size_t stop = 0; stop < talk->count; stop++) {
        const char *own = talk_line(talk, stop, "name");
        const char *chapter = talk_line(talk, stop, "chapter");
        if ((own && strcasecmp(own, name) == 0) || (chapter && strcasecmp(chapter, name) == 0)) {
            return stop;
        }
        if (chapter && partly == talk->count && strcasestr(chapter, name)) {
            partly = stop;
        }
    }
    return partly;
}

void talk_write(FILE *file, const cue_list *cues, bool elsewhere) {
    fprintf(file, "%s %d\n# A saved run. To see it again: looplab --cues THIS-FILE\n", FORMAT_WORD,
            FORMAT_VERSION);
    for (const cue *cue = cues->items; cue < cues->items + cues->count; cue++) {
        fprintf(file, "%.3fms: %s", ll_time_to_ms(cue->at), cue->action.row->name);
        bool resolves = elsewhere && cue->action.row->flags & ACTION_NAMES_FILE;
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
