#include "render/backend/text/typeface.h"

#include <SDL_ttf.h>
#include <pthread.h>

#include "loop/memory.h"

// Large enough that whole pixels measure finely.
enum { MEASURING_EM = 2048, LAST_STRIKE = 999 };

// Has no kerning, and keeps a cluster's overhang inside what SDL2_ttf measures and draws.
#define EM_SPACE "\u2003"
// Prevents a ligature, but not kerning.
#define NON_JOINER "\u200c"

struct typeface {
    FcPattern *pattern;
    TTF_Font *measuring;
    TTF_Font *drawing;
    int drawing_em;
    float em; // of `measuring`, in pixels
    bool scalable;
    bool colored;
};

// SDL2_ttf has one FreeType library for the process, in which only one thread at a time may open
// or close a face. Using different faces at once is safe.
static pthread_mutex_t library_lock = PTHREAD_MUTEX_INITIALIZER;

static FcFontSet *sort_candidates(FcConfig *config, font_face face) {
    static const char *const wanted[FACE_COUNT] = {
        [FACE_SANS] = "Inter,Inter Variable,sans\\-serif:weight=80",
        [FACE_SANS_BOLD] = "Inter,Inter Variable,sans\\-serif:weight=180",
        [FACE_MONO] = "JetBrains Mono,monospace:weight=80",
        [FACE_MONO_BOLD] = "JetBrains Mono,monospace:weight=200",
    };
    FcPattern *pattern = FcNameParse((const FcChar8 *)wanted[face]);
    // Or the user's locale would choose the fonts.
    FcPatternAddString(pattern, FC_LANG, (const FcChar8 *)"en");
    FcConfigSubstitute(config, pattern, FcMatchPattern);
    FcDefaultSubstitute(pattern);
    FcResult result;
    FcFontSet *candidates = FcFontSort(config, pattern, FcFalse, NULL, &result);
    FcPatternDestroy(pattern);
    return candidates ? candidates : FcFontSetCreate();
}

static bool has_flag(const FcPattern *pattern, const char *name) {
    FcBool value = FcFalse;
    FcPatternGetBool(pattern, name, 0, &value);
    return value;
}

static bool covers(const FcPattern *pattern, const cluster *cluster) {
    FcCharSet *codes = NULL;
    bool all = FcPatternGetCharSet(pattern, FC_CHARSET, 0, &codes) == FcResultMatch;
    for (size_t i = 0; all && i < cluster->count; i++) {
        uint32_t code = cluster->codes[i];
        all = cluster_code_is_selector(code) || FcCharSetHasChar(codes, code);
    }
    return all;
}

static TTF_Font *open_font(const FcPattern *pattern, int size) {
    FcChar8 *file = NULL;
    int index = 0;
    FcPatternGetString(pattern, FC_FILE, 0, &file);
    FcPatternGetInteger(pattern, FC_INDEX, 0, &index);
    TTF_Font *font = file ? TTF_OpenFontIndex((const char *)file, size, index) : NULL;
    if (font) {
        TTF_SetFontHinting(font, TTF_HINTING_NONE);
    }
    return font;
}

static typeface *open_typeface(FcPattern *pattern) {
    typeface opened = {.pattern = pattern,
                       .em = MEASURING_EM,
                       .scalable = has_flag(pattern, FC_OUTLINE),
                       .colored = has_flag(pattern, FC_COLOR)};
    if ((!opened.scalable && !opened.colored) || TTF_Init() != 0) {
        return NULL;
    }
    // For a font of bitmaps, SDL2_ttf takes the size as an index, and clamps it.
    opened.measuring = open_font(pattern, opened.scalable ? MEASURING_EM : LAST_STRIKE);
    opened.drawing = opened.measuring ? open_font(pattern, LAST_STRIKE) : NULL;
    if (!opened.drawing) {
        TTF_CloseFont(opened.measuring);
        TTF_Quit();
        return NULL;
    }
    if (!opened.scalable) {
        // It does not tell that size. A line of emoji is about this many ems high.
        opened.em = (float)TTF_FontHeight(opened.measuring) / 1.17F;
    }
    typeface *typeface = ll_alloc(1, sizeof *typeface);
    *typeface = opened;
    return typeface;
}

static int find_or_open(typefaces *open, FcPattern *pattern) {
    for (int i = 0; i < open->count; i++) {
        if (open->items[i]->pattern == pattern) {
            return i;
        }
    }
    pthread_mutex_lock(&library_lock);
    typeface *opened = open->count < TYPEFACE_LIMIT ? open_typeface(pattern) : NULL;
    pthread_mutex_unlock(&library_lock);
    if (!opened) {
        return -1;
    }
    open->items[open->count] = opened;
    return open->count++;
}

static int first_that_covers(typefaces *open, const FcFontSet *candidates, const cluster *cluster,
                             bool only_colored) {
    int index = -1;
    for (int i = 0; index < 0 && i < candidates->nfont; i++) {
        FcPattern *pattern = candidates->fonts[i];
        if ((!only_colored || has_flag(pattern, FC_COLOR)) && covers(pattern, cluster)) {
            index = find_or_open(open, pattern);
        }
    }
    return index;
}

static bool is_emoji(const cluster *cluster) {
    return (cluster->codes[0] >= 0x1f000 && cluster->codes[0] < 0x20000) ||
           (cluster->count > 1 && cluster->codes[1] == 0xfe0f);
}

int typefaces_choose(typefaces *open, font_face face, const cluster *wanted) {
    if (!open->config) {
        open->config = FcInitLoadConfigAndFonts();
    }
    if (!open->candidates[face]) {
        open->candidates[face] = sort_candidates(open->config, face);
    }
    const FcFontSet *candidates = open->candidates[face];
    int index = is_emoji(wanted) ? first_that_covers(open, candidates, wanted, true) : -1;
    const cluster tries[] = {*wanted, {{wanted->codes[0]}, 1}, {{'a'}, 1}};
    for (size_t i = 0; index < 0 && i < LL_COUNT(tries); i++) {
        index = first_that_covers(open, candidates, &tries[i], false);
    }
    return index;
}

void typefaces_close(typefaces *open) {
    pthread_mutex_lock(&library_lock);
    for (size_t i = 0; i < open->count; i++) {
        TTF_CloseFont(open->items[i]->measuring);
        TTF_CloseFont(open->items[i]->drawing);
        TTF_Quit();
        free(open->items[i]);
    }
    pthread_mutex_unlock(&library_lock);
    for (size_t face = 0; face < FACE_COUNT; face++) {
        if (open->candidates[face]) {
            FcFontSetDestroy(open->candidates[face]);
        }
    }
    if (open->config) {
        FcConfigDestroy(open->config);
    }
}

const char *typeface_family(const typeface *typeface) {
    FcChar8 *family = NULL;
    FcPatternGetString(typeface->pattern, FC_FAMILY, 0, &family);
    return family ? (const char *)family : "";
}

// Of `left`, `middle` and `right` in a row, between two em spaces. The clusters may be NULL.
static int padded_width(TTF_Font *font, const cluster *left, const char *middle,
                        const cluster *right) {
    char first[CLUSTER_BYTES] = "";
    char last[CLUSTER_BYTES] = "";
    char text[3 * CLUSTER_BYTES];
    if (left) {
        cluster_to_utf8(left, first);
    }
    if (right) {
        cluster_to_utf8(right, last);
    }
    snprintf(text, sizeof text, EM_SPACE "%s%s%s" EM_SPACE, first, middle, last);
    int width = 0;
    TTF_SizeUTF8(font, text, &width, NULL);
    return width;
}

float typeface_advance(typeface *typeface, const cluster *cluster) {
    TTF_Font *font = typeface->measuring;
    return (float)(padded_width(font, cluster, "", NULL) - padded_width(font, NULL, "", NULL)) /
           typeface->em;
}

// SDL2_ttf's own call for this reads only the old `kern` table, which new fonts lack.
float typeface_kerning(typeface *typeface, const cluster *left, const cluster *right) {
    TTF_Font *font = typeface->measuring;
    int together = padded_width(font, left, NON_JOINER, right);
    int apart = padded_width(font, left, EM_SPACE EM_SPACE, right);
    return (float)(together - apart + padded_width(font, NULL, "", NULL)) / typeface->em;
}

// A picture is a line high, and grows by what sticks out. Stacked accents do so at the top.
static int baseline_in(TTF_Font *font, const cluster *cluster, int picture_height) {
    int room_below = TTF_FontHeight(font) - TTF_FontAscent(font);
    for (size_t i = 0; i < cluster->count; i++) {
        int bottom = 0;
        if (!cluster_code_is_selector(cluster->codes[i])) {
            TTF_GlyphMetrics32(font, cluster->codes[i], NULL, NULL, &bottom, NULL, NULL);
        }
        room_below = -bottom > room_below ? -bottom : room_below;
    }
    return picture_height - room_below;
}

typeface_picture typeface_render(typeface *typeface, const cluster *cluster, int em) {
    TTF_Font *font = typeface->drawing;
    if (typeface->scalable && typeface->drawing_em != em) {
        TTF_SetFontSize(font, em);
        typeface->drawing_em = em;
    }
    char text[sizeof EM_SPACE + CLUSTER_BYTES] = EM_SPACE;
    cluster_to_utf8(cluster, text + strlen(EM_SPACE));
    typeface_picture picture = {
        .surface = TTF_RenderUTF8_Blended(font, text, (SDL_Color){0xff, 0xff, 0xff, 0xff}),
        .em = typeface->scalable ? (float)em : typeface->em,
        .colored = typeface->colored};
    if (picture.surface) {
        TTF_SizeUTF8(font, EM_SPACE, &picture.origin_x, NULL);
        picture.origin_y = baseline_in(font, cluster, picture.surface->h);
    }
    return picture;
}
