// What the views of a running subject share.
#pragma once

#include "app/session/session.h"
#include "render/views/live/scene.h"

// All but the page's picture, the source and what a view keeps between pictures. The scene may
// point to the card.
void live_describe(session *session, live_scene *scene, work_card *card);

// How long the last picture was shown, for what glides; 0 for a still. `*last` starts at 0.
float live_seconds_since(session *session, ll_time *last);

const char *const *live_key_bar(session *session);
bool live_is_at_rest(void *self, session *session);
