#include "render/backend/text/typeface.h"

#include <ft2build.h>
#include FT_FREETYPE_H
#include <utf8proc.h>

#include "render/draw/hash.h"

enum { EMOJI_SELECTOR = 0xfe0f, MOST_CODES = 16 };

// The characters of a grapheme that a font must have.
typedef struct {
    int32_t codes[MOST_CODES];
    size_t count;
} needs;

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

static const char *string_of(const FcPattern *pattern, const char *name) {
    FcChar8 *value = NULL;
    FcPatternGetString(pattern, name, 0, &value);
    return value ? (const char *)value : "";
}

static bool covers(const FcPattern *pattern, const needs *needs) {
    FcCharSet *codes = NULL;
    bool all = FcPatternGetCharSet(pattern, FC_CHARSET, 0, &codes) == FcResultMatch;
    for (size_t i = 0; all && i < needs->count; i++) {
        all = FcCharSetHasChar(codes, (FcChar32)needs->codes[i]);
    }
    return all;
}

// The upper half of fontconfig's index counts a variable font's named instances, from 1.
static hb_font_t *open_shaper(const char *file, unsigned index) {
    hb_blob_t *blob = hb_blob_create_from_file(file);
    hb_face_t *face = hb_face_create(blob, index & 0xffff);
    hb_font_t *font = hb_font_create(face);
    hb_font_set_scale(font, TYPEFACE_UNITS, TYPEFACE_UNITS);
    if (index >> 16 > 0) {
        hb_font_set_var_named_instance(font, (index >> 16) - 1);
    }
    hb_face_destroy(face);
    hb_blob_destroy(blob);
    return font;
}

static const typeface *find_or_open(typefaces *open, FcPattern *pattern) {
    for (size_t i = 0; i < open->count; i++) {
        if (open->items[i].pattern == pattern) {
            return &open->items[i];
        }
    }
    typeface opened = {.pattern = pattern, .family = string_of(pattern, FC_FAMILY)};
    const char *file = string_of(pattern, FC_FILE);
    int index = 0;
    FcPatternGetInteger(pattern, FC_INDEX, 0, &index);
    bool scales = has_flag(pattern, FC_OUTLINE) || has_flag(pattern, FC_COLOR);
    if (!scales || open->count == TYPEFACE_LIMIT ||
        FT_New_Face(open->freetype, file, index, &opened.drawer) != 0) {
        return NULL;
    }
    opened.shaper = open_shaper(file, (unsigned)index);
    if (hb_face_get_glyph_count(hb_font_get_face(opened.shaper)) == 0) { // not OpenType
        hb_font_destroy(opened.shaper);
        FT_Done_Face(opened.drawer);
        return NULL;
    }
    open->items[open->count] = opened;
    return &open->items[open->count++];
}

static const typeface *first_that_covers(typefaces *open, font_face face, const needs *needs,
                                         bool only_colored) {
    if (!open->config) {
        open->config = FcInitLoadConfigAndFonts();
        FT_Init_FreeType(&open->freetype);
    }
    if (!open->candidates[face]) {
        open->candidates[face] = sort_candidates(open->config, face);
    }
    const typeface *found = NULL;
    for (int i = 0; !found && i < open->candidates[face]->nfont; i++) {
        FcPattern *pattern = open->candidates[face]->fonts[i];
        if ((!only_colored || has_flag(pattern, FC_COLOR)) && covers(pattern, needs)) {
            found = find_or_open(open, pattern);
        }
    }
    return found;
}

// HarfBuzz hides joiners and variation selectors, and composes letters where the font has them.
static needs needs_of(const uint32_t *codes, size_t count) {
    needs needs = {0};
    for (size_t i = 0; i < count && needs.count < MOST_CODES; i++) {
        if (!utf8proc_get_property((int32_t)codes[i])->ignorable) {
            needs.codes[needs.count++] = (int32_t)codes[i];
        }
    }
    needs.count = (size_t)utf8proc_normalize_utf32(needs.codes, (utf8proc_ssize_t)needs.count,
                                                   UTF8PROC_COMPOSE | UTF8PROC_STABLE);
    return needs;
}

static bool is_emoji(const uint32_t *codes, size_t count) {
    return (codes[0] >= 0x1f000 && codes[0] < 0x20000) || (count > 1 && codes[1] == EMOJI_SELECTOR);
}

const typeface *typefaces_own(typefaces *open, font_face face) {
    return first_that_covers(open, face, &(needs){{'a'}, 1}, false);
}

static const typeface *choose(typefaces *open, font_face face, const uint32_t *codes,
                              size_t count) {
    needs needs = needs_of(codes, count);
    const typeface *found = NULL;
    if (is_emoji(codes, count)) {
        found = first_that_covers(open, face, &needs, true);
    }
    for (; !found && needs.count > 0; needs.count--) { // at worst without its marks
        found = first_that_covers(open, face, &needs, false);
    }
    return found ? found : typefaces_own(open, face);
}

const typeface *typefaces_choose(typefaces *open, font_face face, const uint32_t *codes,
                                 size_t count) {
    memo_entry *entry = memo_find(&open->choices, hash_bytes(face, codes, count * sizeof *codes));
    const typeface **choice = entry->value;
    if (!choice) {
        choice = memo_allocate(&open->choices, entry, sizeof(const typeface *));
        *choice = choose(open, face, codes, count);
    }
    return *choice;
}

void typefaces_close(typefaces *open) {
    for (size_t i = 0; i < open->count; i++) {
        hb_font_destroy(open->items[i].shaper);
    }
    for (size_t face = 0; face < FACE_COUNT; face++) {
        if (open->candidates[face]) {
            FcFontSetDestroy(open->candidates[face]);
        }
    }
    if (open->config) {
        FT_Done_FreeType(open->freetype); // and its faces
        FcConfigDestroy(open->config);
    }
    memo_free(&open->choices);
}
