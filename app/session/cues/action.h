// The one table of actions. A key, `--at`, a cue file and the help all name its rows.
#pragma once

#include <stdbool.h>
#include <stddef.h>

#include "loop/time.h"

typedef struct session session;
typedef struct action action;

typedef enum {
    ARGUMENT_NONE,
    ARGUMENT_TIME,   // from `least` to `most` milliseconds
    ARGUMENT_NUMBER, // from `least` to `most`
    ARGUMENT_WHOLE,  // the same, with no fraction
    ARGUMENT_CHOICE, // one of `choices`, in any letter case
    ARGUMENT_TEXT,
} argument_kind;

enum {
    ACTION_OPTIONAL = 1, // it may go without its argument
    // Each of these two is logged, to be replayed. Going back a cue replays the second kind in
    // time, and only those since the page was last opened.
    ACTION_SETTING = 2,
    ACTION_ON_PAGE = 4,
    ACTION_OPENS_PAGE = 8,
    ACTION_REPEATS = 16, // while its key is held
    ACTION_GIVES_WORK = 32,
    // What a speaker does by hand is undone at the next stop of a talk, unless it has this.
    ACTION_LASTS = 64,
    ACTION_SHAPES_RUN = 128,  // a run that is compared with this one must have it too
    ACTION_AIMS = 256,        // its argument may name an element
    ACTION_OF_STOP = 512,     // a setting that the next stop of a talk clears
    ACTION_PROSE = 1024,      // in a cue file, a # in its argument starts no comment
    ACTION_NAMES_FILE = 2048, // which a cue file finds beside itself
};

// A key is a lower-case character, or a name as in KeyboardEvent.key, after "Shift+" or "Ctrl+".
typedef struct {
    const char *key;
    const char *argument; // may be NULL
} key_binding;

enum { ACTION_KEYS = 5 };

typedef struct {
    const char *name;
    const char *help;
    void (*run)(session *session, const action *action);
    unsigned flags;
    int variant; // for rows that share a function
    argument_kind argument;
    const char *placeholder;                // of a text argument: "FILE"
    double least, most;                     //
    const char *const *choices;             // ends in NULL
    const char *(*choice_at)(size_t index); // in their place; NULL past the last
    // Judges a text argument. Returns NULL, or what it should be.
    const char *(*check)(const char *text);
    key_binding keys[ACTION_KEYS];
    // If given, the keys are the row's only while this holds, and then before any other row's.
    bool (*claims_keys)(session *session);
    const char *key_label; // if the first key does not say it: "1-5"
    const char *brief;     // in the key bar
} action_row;

// A section of the help, in a file of its own.
typedef struct {
    const char *title;
    const action_row *rows;
    size_t count;
} action_group;

// NULL past the last.
const action_group *action_group_at(size_t index);
// Likewise, through all the groups.
const action_row *action_row_at(size_t index);

struct action {
    const action_row *row;
    const char *text; // the argument, inside the string that was parsed; NULL if there is none
    ll_time time;
    double number;
    int choice;
};

// Errors are one line, which the caller frees.

// "NAME" or "NAME=ARGUMENT".
char *action_parse(const char *text, action *parsed);
char *action_bind(const action_row *row, const char *argument, action *bound);
// "250ms", "1.5s", "2m", "1h" or "0", up to a day. Returns NULL, or what is wrong.
const char *time_parse(const char *text, size_t length, ll_time *time);

typedef struct {
    uint32_t first, last;
} number_range;

// Reads "5", "3-9" or "3..9", counted from 1, and moves past it and any comma.
bool number_range_next(const char **text, number_range *range);

const action_row *action_named(const char *name);
bool action_is(const action *action, const char *name);
// NULL past the last.
const char *action_choice(const action_row *row, size_t index);
// Among the rows whose keys are always theirs.
bool action_for_key(const char *key, action *found);
bool action_of_row_for_key(const action_row *row, const char *key, action *found);
// As it stands on the key cap; "" if it has no key.
const char *action_key_label(const action_row *row, char buffer[32]);
// "TIME", "dark|light". The caller frees it.
char *action_placeholder(const action_row *row);
// "long=TIME", "click[=ID]". The caller frees it.
char *action_synopsis(const action_row *row);

// For rows that step a setting: the choices "less" and "more", and the next of some rising values.
extern const char *const action_directions[];
double action_step(const double *values, size_t count, double from, bool more);
