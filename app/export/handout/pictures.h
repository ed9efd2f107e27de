// A handout's pictures. Each is SVG with one element to a line, and most of its lines are those of
// the one before. So each line and each bitmap is kept once, and a picture is a list of numbers.
#pragma once

#include "app/base/strbuf.h"
#include "loop/time.h"
#include "render/backend/fonts.h"
#include "render/draw/list.h"

typedef struct pictures pictures;

pictures *pictures_create(fonts *fonts);
void pictures_destroy(pictures *self);

// Adds a frame to the present slide: the list's top, down to that height. Returns a fingerprint.
uint64_t pictures_add_frame(pictures *self, const draw_list *list, float height, ll_time at);
// Without `keeps`, the frames since the last slide are dropped.
void pictures_end_slide(pictures *self, bool keeps);
// Before they are compressed.
size_t pictures_bytes(const pictures *self);

// For the style sheet: the fonts that their text needs.
void pictures_write_fonts(pictures *self, strbuf *css);
// For player.js: JSON, deflated, in base64.
void pictures_write_data(const pictures *self, strbuf *out);
