// The letters of a font that a page uses, as CSS, so that its pictures look alike on any device.
#pragma once

#include <hb.h>

#include "app/base/strbuf.h"
#include "render/backend/fonts.h"

// Appends the font, and a rule that gives it to the SVG's text of that face. Appends nothing if the
// font cannot be read, or its licence forbids embedding.
void font_face_embed(strbuf *css, fonts *fonts, font_face face, const hb_set_t *characters);
