// All the words are plain HTML, which links, screen readers and printing need nothing more for.
// assets/handout/player.js shows one section at a time, and draws its picture.
#include "app/export/handout/handout.h"

#include <stdlib.h>

#include "app/base/file_name.h"
#include "app/export/handout/pictures.h"
#include "app/export/output.h"
#include "loop/memory.h"
#include "render/draw/hash.h"

extern const char handout_player_js[], handout_style_css[];

// A bundle is no lesson, and would swamp the file.
enum { MOST_SOURCE_BYTES = 200 << 10 };

struct handout {
    char *title;
    const theme *theme;
    pictures *pictures;
    strbuf contents, stops;
    size_t stop_count, slide_count;

    // Of the present stop.
    strbuf heading, slides, source;
    size_t own_slides, frame_count;
    uint64_t last_frame, last_slide; // fingerprints
};

static void add_escaped_part(strbuf *html, const char *text, size_t length) {
    for (size_t i = 0; i < length; i++) {
        if (strchr("<>&\"", text[i])) {
            strbuf_printf(html, "&#%d;", text[i]);
        } else {
            strbuf_append(html, text + i, 1);
        }
    }
}

// The text between two pieces of markup.
static void add_text(strbuf *html, const char *before, const char *text, const char *after) {
    strbuf_add(html, before);
    add_escaped_part(html, text, strlen(text));
    strbuf_add(html, after);
}

static void add_if_any(strbuf *html, const char *before, const char *text, const char *after) {
    if (text && *text) {
        add_text(html, before, text, after);
    }
}

handout *handout_create(const char *title, const theme *theme, fonts *fonts) {
    handout *self = ll_alloc(1, sizeof *self);
    *self = (handout){ll_strdup(title), theme, pictures_create(fonts)};
    return self;
}

void handout_destroy(handout *self) {
    strbuf *texts[] = {&self->contents, &self->stops, &self->heading, &self->slides, &self->source};
    for (size_t i = 0; i < LL_COUNT(texts); i++) {
        strbuf_free(texts[i]);
    }
    pictures_destroy(self->pictures);
    free(self->title);
    free(self);
}

// A stop that is alone prints each of its slides, and otherwise only its last.
static void end_stop(handout *self, bool is_alone) {
    if (self->own_slides > 0) {
        strbuf_add(&self->stops, is_alone ? "<article class=\"alone\">" : "<article>");
        strbuf_join(&self->stops, &self->heading);
        strbuf_join(&self->stops, &self->slides);
        strbuf_join(&self->stops, &self->source);
        strbuf_add(&self->stops, "</article>\n");
    }
    strbuf_truncate(&self->heading, 0);
    strbuf_truncate(&self->slides, 0);
    strbuf_truncate(&self->source, 0);
    self->own_slides = 0;
    self->last_slide = 0;
}

void handout_begin_stop(handout *self, const char *name, const char *chapter, bool is_caption) {
    end_stop(self, false);
    size_t number = ++self->stop_count;
    add_if_any(&self->contents, "<b>", chapter, "</b>");
    strbuf_printf(&self->contents, "<a href=\"#stop-%zu\">%zu. ", number, number);
    add_text(&self->contents, "", name, "</a>\n");
    strbuf_printf(&self->heading, "<h2><a href=\"#stop-%zu\">Stop %zu", number, number);
    add_if_any(&self->heading, " · ", is_caption ? NULL : name, "");
    strbuf_add(&self->heading, "</a></h2>\n");
}

void handout_add_frame(handout *self, const draw_list *list, float height, ll_time at) {
    if (!handout_is_too_large(self)) {
        uint64_t frame = pictures_add_frame(self->pictures, list, height, at);
        self->frame_count += self->frame_count == 0 || frame != self->last_frame;
        self->last_frame = frame;
    }
}

static bool can_show(const script_source *source) {
    return source && source->length <= MOST_SOURCE_BYTES;
}

// A newline straight after <pre> would be dropped, so the code is in an element of its own.
static void add_code(strbuf *html, const script_source *source, uint32_t marked_line) {
    strbuf_add(html, "<pre tabindex=\"0\"><code>");
    uint32_t number = 1;
    for (const char *line = source->text; *line; number++) {
        size_t length = strcspn(line, "\n");
        strbuf_add(html, number == marked_line ? "<mark>" : "");
        add_escaped_part(html, line, length);
        strbuf_add(html, number == marked_line ? "</mark>" : "");
        strbuf_add(html, line[length] ? "\n" : "");
        line += length + (line[length] != '\0');
    }
    strbuf_add(html, "</code></pre>");
}

static void add_quiz(strbuf *html, const quiz *quiz, const script_source *source) {
    add_text(html, "<div class=\"quiz words\"><h3>", quiz->question, "</h3>");
    if (can_show(source)) {
        add_code(html, source, quiz->line);
    }
    add_text(html, "<div role=\"group\" aria-label=\"", quiz->question, "\">");
    add_if_any(html, "<p>", quiz->hint.text, "</p>");
    for (size_t i = 0; i < quiz->count; i++) {
        strbuf_printf(html, "<button class=\"choice%s\"><b>%zu</b> ",
                      i == quiz->correct ? " correct" : "", i + 1);
        add_text(html, "", quiz->choices[i], "</button>");
    }
    strbuf_printf(html, "<div class=\"explanation\"><b class=\"verdict\"></b> The answer is %zu. ",
                  quiz->correct + 1);
    add_text(html, "", quiz->explanation, "</div></div></div>");
}

static strbuf write_slide(const slide_words *words) {
    strbuf html = {0};
    if (words->quiz) {
        add_quiz(&html, words->quiz, words->source);
    } else {
        strbuf_add(&html, "<div class=\"picture\"></div>");
    }
    strbuf_add(&html, "<div class=\"words\">");
    if (words->title && *words->title) {
        add_text(&html, "<p class=\"headline\"><b>", words->title, "</b> ");
        add_text(&html, "", words->detail ? words->detail : "", "</p>");
    }
    add_if_any(&html, "<p>", words->caption, "</p>");
    add_if_any(&html, "<p class=\"myth\"><b>Myth:</b> <span>", words->myth, "</span></p>");
    add_if_any(&html, "<p class=\"fact\"><b>Fact:</b> ", words->fact, "</p>");
    strbuf_add(&html, "</div>");
    if (!words->quiz) {
        strbuf_add(&html, "<details><summary>The picture as text</summary>"
                          "<pre class=\"transcript\"></pre></details>");
    }
    return html;
}

void handout_end_slide(handout *self, const slide_words *words) {
    strbuf html = write_slide(words);
    uint64_t fingerprint = hash_bytes(self->last_frame, html.data, html.length);
    bool is_new = fingerprint != self->last_slide || self->frame_count > 1;
    pictures_end_slide(self->pictures, is_new);
    self->last_slide = fingerprint;
    self->frame_count = 0;
    if (is_new) {
        self->slide_count++;
        strbuf_printf(&self->slides, "<section id=\"stop-%zu", self->stop_count);
        if (++self->own_slides > 1) {
            strbuf_printf(&self->slides, "-%zu", self->own_slides);
        }
        strbuf_add(&self->slides, "\">");
        strbuf_join(&self->slides, &html);
        strbuf_add(&self->slides, "</section>\n");
    }
    if (can_show(words->source) && self->source.length == 0) {
        add_text(&self->source, "<details><summary>The source of ",
                 name_without_folder(words->source->name),
                 "</summary><button class=\"copy\">Copy</button>");
        add_code(&self->source, words->source, 0);
        strbuf_add(&self->source, "</details>");
    }
    strbuf_free(&html);
}

bool handout_is_too_large(const handout *self) {
    size_t bytes = pictures_bytes(self->pictures) + self->stops.length + self->slides.length;
    return self->slide_count > HANDOUT_MOST_SLIDES || bytes > (size_t)HANDOUT_MOST_MEGABYTES << 20;
}

static void add_colors(strbuf *css, const theme *theme) {
    const struct {
        const char *name;
        color color;
    } colors[] = {{"background", theme->background}, {"panel", theme->panel},
                  {"control", theme->control},       {"text", theme->text},
                  {"muted", theme->muted},           {"good", theme->hues[HUE_GOOD].ink},
                  {"bad", theme->hues[HUE_BAD].ink}};
    strbuf_printf(css, ":root { color-scheme: %s;", theme == &theme_light ? "light" : "dark");
    for (size_t i = 0; i < LL_COUNT(colors); i++) {
        color color = colors[i].color;
        strbuf_printf(css, " --%s: #%02x%02x%02x;", colors[i].name, color.r, color.g, color.b);
    }
    strbuf_add(css, " }\n");
}

static void write_page(handout *self, strbuf *html) {
    // The generator's name is what allows a later run to replace the file.
    add_text(html,
             "<!doctype html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n"
             "<meta name=\"generator\" content=\"looplab " LOOPLAB_VERSION "\">\n"
             "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
             "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; "
             "img-src data:; font-src data:; style-src 'unsafe-inline'; "
             "script-src 'unsafe-inline'\">\n<link rel=\"icon\" href=\"data:,\">\n<title>",
             self->title, "</title>\n<style>\n");
    add_colors(html, self->theme);
    strbuf_add(html, handout_style_css);
    pictures_write_fonts(self->pictures, html);
    add_text(html, "</style>\n<main>\n<h1>", self->title, "</h1>\n");
    strbuf_add(html, "<noscript>This handout needs JavaScript: open it in a browser, not in a "
                     "preview.</noscript>\n");
    strbuf_join(html, &self->stops);
    strbuf_add(html, "</main>\n<div id=\"spoken\" aria-live=\"polite\"></div>\n"
                     "<footer><details id=\"contents\"><summary>Contents</summary><nav>\n");
    strbuf_join(html, &self->contents);
    strbuf_add(html, "</nav></details><button id=\"again\" hidden>Replay</button>"
                     "<span id=\"place\"></span><button id=\"back\" aria-label=\"Back\">←</button>"
                     "<button id=\"next\" aria-label=\"Next\">→</button></footer>\n"
                     "<script id=\"pictures\" type=\"application/octet-stream\">");
    pictures_write_data(self->pictures, html);
    strbuf_printf(html, "</script>\n<script>\n%s</script>\n", handout_player_js);
}

char *handout_save(handout *self, const char *path) {
    if (handout_is_too_large(self)) {
        return output_error(path, "a handout holds 5,000 slides, and 256 MB before it is packed; "
                                  "choose steps with steps=, or end the run sooner with --for");
    }
    end_stop(self, self->stop_count == 1);
    strbuf html = {0};
    write_page(self, &html);
    char *error = output_save(path, html.data);
    strbuf_free(&html);
    return error;
}
