// A question about a script's run, with its source and nothing that gives the answer away.
#pragma once

#include "render/views/widgets/source.h"

enum { QUIZ_MOST_CHOICES = 4, QUIZ_CHOICE_BYTES = 400 };

typedef struct quiz {
    const char *question;
    label hint;
    char choices[QUIZ_MOST_CHOICES][QUIZ_CHOICE_BYTES];
    size_t count;
    size_t correct;
    uint32_t line; // that has just run; 0 for none

    bool is_answered;
    size_t answer; // `count` if it was only revealed
    char explanation[2 * sizeof(label)];
} quiz;

typedef struct {
    rect choices[QUIZ_MOST_CHOICES];
} quiz_layout;

quiz_layout paint_quiz(painter *p, rect area, const quiz *quiz, const char *title,
                       const indexed_source *source);
