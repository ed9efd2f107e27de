// What a session shows, in words, for those who take its picture apart.
#pragma once

#include "app/session/session.h"

// The texts last until the next action. None is NULL but `chapter`.
typedef struct {
    bool begins_stop;    // and does not go on with one, as a `wait` does
    const char *name;    // of the stop
    const char *chapter; // that begins with it
    const char *caption; // empty where a myth or a fact has its place
    float view_height;   // of the picture without its caption or key bar
    bool has_header;
} session_description;

session_description session_describe(const session *session);
