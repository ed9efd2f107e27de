#include "render/backend/fonts.h"

#include <stdlib.h>

#include "loop/memory.h"
#include "render/backend/hash.h"
#include "render/backend/text/memo.h"

#define GUESSED_ADVANCE 0.6F

struct fonts {
    text_ruler ruler; // first, so that it leads back here
    typefaces typefaces;
    memo advances; // and which typeface has the cluster
    memo kernings;
    memo glyphs;
};

typedef struct {
    typeface *typeface;
    float advance;
} cluster_metrics;

static cluster_metrics measure(fonts *fonts, font_face face, const cluster *cluster) {
    memo_entry *entry = memo_find(&fonts->advances, hash_mix(cluster_key(cluster), face));
    if (!entry->known) {
        int index = typefaces_choose(&fonts->typefaces, face, cluster);
        entry->known = true;
        entry->index = index < 0 ? TYPEFACE_LIMIT : (uint16_t)index;
        entry->number =
            index < 0 ? GUESSED_ADVANCE : typeface_advance(fonts->typefaces.items[index], cluster);
    }
    bool found = entry->index < TYPEFACE_LIMIT;
    return (cluster_metrics){found ? fonts->typefaces.items[entry->index] : NULL, entry->number};
}

static float kerning_before(const text_pen *pen, const cluster *next) {
    uint64_t pair = hash_mix(cluster_key(&pen->cluster), cluster_key(next));
    memo_entry *entry = memo_find(&pen->fonts->kernings, hash_mix(pair, pen->face));
    if (!entry->known) {
        entry->known = true;
        entry->number = typeface_kerning(pen->typeface, &pen->cluster, next);
    }
    return entry->number;
}

static bool is_digit(const cluster *cluster) {
    return cluster->count == 1 && cluster->codes[0] >= '0' && cluster->codes[0] <= '9';
}

text_pen fonts_pen(fonts *fonts, font_face face, const char *text, size_t length) {
    return (text_pen){
        .fonts = fonts, .face = face, .text = text, .end = length ? text + length : text};
}

bool fonts_next(text_pen *pen) {
    cluster next;
    if (!cluster_next(&pen->text, pen->end, &next)) {
        return false;
    }
    cluster_metrics metrics = measure(pen->fonts, pen->face, &next);
    bool proportional = pen->face == FACE_SANS || pen->face == FACE_SANS_BOLD;
    float room = metrics.advance;
    pen->spaced = proportional && (is_digit(&next) || is_digit(&pen->cluster));
    if (proportional && is_digit(&next)) {
        room = measure(pen->fonts, pen->face, &(cluster){{'0'}, 1}).advance;
    } else if (proportional && !pen->spaced && pen->typeface && pen->typeface == metrics.typeface) {
        pen->width += kerning_before(pen, &next);
    }
    pen->cluster = next;
    pen->typeface = metrics.typeface;
    pen->x = pen->width + (room - metrics.advance) / 2;
    pen->width += room;
    return true;
}

const glyph *fonts_glyph(const text_pen *pen, float em, int shift) {
    uint64_t key = hash_mix(cluster_key(&pen->cluster), (uint64_t)shift * FACE_COUNT + pen->face);
    memo_entry *entry = memo_find(&pen->fonts->glyphs, hash_bytes(key, &em, sizeof em));
    if (!entry->known) {
        entry->known = true;
        entry->owned = glyph_create(pen->typeface, &pen->cluster, em, (float)shift / GLYPH_SHIFTS);
        pen->fonts->glyphs.owned_bytes += glyph_bytes(entry->owned);
    }
    return entry->owned;
}

static float text_width(text_ruler *ruler, font font, const char *text, size_t length) {
    text_pen pen = fonts_pen((fonts *)ruler, font.face, text, length);
    while (fonts_next(&pen)) {
    }
    return pen.width * font.size;
}

fonts *fonts_create(void) {
    fonts *fonts = ll_alloc(1, sizeof *fonts);
    fonts->ruler.width = text_width;
    return fonts;
}

void fonts_destroy(fonts *fonts) {
    if (!fonts) {
        return;
    }
    typefaces_close(&fonts->typefaces);
    memo_free(&fonts->advances);
    memo_free(&fonts->kernings);
    memo_free(&fonts->glyphs);
    free(fonts);
}

text_ruler *fonts_ruler(fonts *fonts) {
    return &fonts->ruler;
}

const char *fonts_check(fonts *fonts) {
    for (font_face face = 0; face < FACE_COUNT; face++) {
        if (!measure(fonts, face, &(cluster){{'a'}, 1}).typeface) {
            return "fontconfig finds no font: install Inter and JetBrains Mono, or any other";
        }
    }
    return NULL;
}
