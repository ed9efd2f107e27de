// A talk or a script's steps as one HTML file, to step through in any browser, offline. It is made
// of stops, and each stop of slides: one for each press of the clicker.
//
// A returned `char *` is as in output.h.
#pragma once

#include "app/base/source.h"
#include "loop/time.h"
#include "render/backend/fonts.h"
#include "render/draw/list.h"
#include "render/draw/theme.h"
#include "render/views/steps/quiz.h"

typedef struct handout handout;

enum { HANDOUT_MOST_SLIDES = 5000, HANDOUT_MOST_MEGABYTES = 256 };

// The words that go with a slide. Any of the texts may be NULL or empty.
typedef struct {
    const char *caption, *myth, *fact;
    const char *title, *detail; // what its picture says first, for screens too small to read that
    const script_source *source;
    const quiz *quiz; // is asked in place of a picture
} slide_words;

handout *handout_create(const char *title, const theme *theme, fonts *fonts);
void handout_destroy(handout *self);

// `chapter` is one that begins here, or NULL. A name that is the caption is only for the contents.
void handout_begin_stop(handout *self, const char *name, const char *chapter, bool is_caption);
// The list's top, down to that height. A slide with several frames moves.
void handout_add_frame(handout *self, const draw_list *list, float height, ll_time at);
// A slide that only repeats the one before is left out.
void handout_end_slide(handout *self, const slide_words *words);

// Whether it is past a limit, so that there is no point in going on.
bool handout_is_too_large(const handout *self);
char *handout_save(handout *self, const char *path);
