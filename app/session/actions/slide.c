// What a stop of a talk says and shows. All but the caption lasts until the next stop.
#include <string.h>

#include "app/session/internal.h"
#include "app/session/picture_file.h"
#include "loop/memory.h"

static void set_caption(session *session, const action *action) {
    snprintf(session->settings.caption, CAPTION_BYTES, "%s", action->text ? action->text : "");
    session->settings.stop.has_own_caption = true;
}

static const char *check_caption(const char *text) {
    return strlen(text) < CAPTION_BYTES ? NULL : "a caption can have 600 bytes at most";
}

enum { TITLE, TEXT, MYTH, FACT };

static void set_words(session *session, const action *action) {
    stop_content *stop = &session->settings.stop;
    char *const places[] = {[TITLE] = stop->slide.title, [MYTH] = stop->myth, [FACT] = stop->fact};
    char *place = places[action->row->variant];
    if (action->row->variant == TEXT && stop->slide.line_count == SLIDE_LINES) {
        session_complain(session, "a slide can have %d lines of text at most", SLIDE_LINES);
        return;
    }
    if (action->row->variant == TEXT) {
        place = stop->slide.lines[stop->slide.line_count++];
    }
    snprintf(place, SLIDE_LINE_BYTES, "%s", action->text);
}

static const char *check_words(const char *text) {
    return strlen(text) < SLIDE_LINE_BYTES ? NULL : "it can have 240 bytes at most";
}

static void set_picture(session *session, const action *action) {
    loaded_file *picture = loaded_file_open(&picture_loader, action->text);
    loaded_file_close(session->slide_picture);
    session->slide_picture = picture;
    session->settings.stop.has_picture = true;
}

static bool read_lines(const char *text, line_ranges *set) {
    *set = (line_ranges){0};
    number_range range;
    while (set->count < MOST_LINE_RANGES && number_range_next(&text, &range)) {
        set->ranges[set->count].first = range.first;
        set->ranges[set->count++].last = range.last;
    }
    return !*text;
}

static const char *check_lines(const char *text) {
    line_ranges set;
    return read_lines(text, &set) ? NULL : "give up to 8 lines or ranges, as in 2,5-7";
}

static void set_lines(session *session, const action *action) {
    read_lines(action->text ? action->text : "", &session->settings.stop.lines);
}

static void set_rows(session *session, const action *action) {
    session->settings.stop.rows = (size_t)action->number;
}

static void clear(session *session, const action *action) {
    (void)action;
    memset(&session->settings.stop, 0, sizeof session->settings.stop);
}

// The overview and the notes read these from the talk itself.
static void do_nothing(session *session, const action *action) {
    (void)session;
    (void)action;
}

enum { OF_STOP = ACTION_SETTING | ACTION_OF_STOP };

#define WORDS(which) \
    set_words, OF_STOP | ACTION_PROSE, which, ARGUMENT_TEXT, "TEXT", .check = check_words
#define REMARK(placeholder) do_nothing, ACTION_PROSE, 0, ARGUMENT_TEXT, placeholder

static const action_row rows[] = {
    {"caption", "words below the view; bare, none", set_caption,
     ACTION_SETTING | ACTION_OPTIONAL | ACTION_PROSE, 0, ARGUMENT_TEXT, "TEXT",
     .check = check_caption},
    {"myth", "a false belief, struck out below the view", WORDS(MYTH)},
    {"fact", "what is true instead", WORDS(FACT)},
    {"title", "a slide with this title, in place of the view", WORDS(TITLE)},
    {"text", "one more line of the slide", WORDS(TEXT)},
    {"picture", "a PNG or JPEG on the slide", set_picture, OF_STOP | ACTION_NAMES_FILE, 0,
     ARGUMENT_TEXT, "FILE"},
    {"lines", "highlight lines of the source; bare, none", set_lines, OF_STOP | ACTION_OPTIONAL, 0,
     ARGUMENT_TEXT, "2,5-7", .check = check_lines},
    {"rows", "show only the first rows of a comparison; bare, all", set_rows,
     OF_STOP | ACTION_OPTIONAL, 0, ARGUMENT_WHOLE, .least = 1, .most = 99},
    {"clear", "take the slide and the rest of these away", clear, .flags = OF_STOP},
    {"chapter", "a chapter begins at this stop", REMARK("NAME")},
    {"name", "this stop's name", REMARK("NAME")},
    {"note", "a paragraph of the speaker's notes", REMARK("TEXT")},
    {"wait", "in a cue file: what follows waits for the clicker", do_nothing, .flags = 0},
};

const action_group slide_actions = {"Stops of a talk", rows, LL_COUNT(rows)};
