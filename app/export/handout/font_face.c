#include "app/export/handout/font_face.h"

#include <hb-subset.h>

#include "app/base/base64.h"

// By fsType, in the OS/2 table: restricted licence, no subsetting, or bitmaps only.
static bool forbids_embedding(hb_face_t *font) {
    hb_blob_t *table = hb_face_reference_table(font, HB_TAG('O', 'S', '/', '2'));
    unsigned length = 0;
    const unsigned char *bytes = (const unsigned char *)hb_blob_get_data(table, &length);
    bool forbids = length >= 10 && ((bytes[9] & 0x0e) == 0x02 || bytes[8] & 0x03);
    hb_blob_destroy(table);
    return forbids;
}

static hb_face_t *open_font(fonts *fonts, font_face face) {
    const text_line *line = fonts_set_line(fonts, face, "a", 1);
    FcChar8 *path = NULL;
    int index = 0;
    if (line->run_count == 0 ||
        FcPatternGetString(line->runs->typeface->pattern, FC_FILE, 0, &path) != FcResultMatch) {
        return hb_face_get_empty();
    }
    FcPatternGetInteger(line->runs->typeface->pattern, FC_INDEX, 0, &index);
    hb_blob_t *file = hb_blob_create_from_file((const char *)path);
    // The upper half names an instance of a variable font, which the CSS chooses by its weight.
    hb_face_t *font = hb_face_create(file, (unsigned)index & 0xffff);
    hb_blob_destroy(file);
    return font;
}

void font_face_embed(strbuf *css, fonts *fonts, font_face face, const hb_set_t *characters) {
    hb_face_t *font = open_font(fonts, face);
    hb_subset_input_t *input = hb_subset_input_create_or_fail();
    hb_face_t *subset = NULL;
    if (input && !hb_set_is_empty(characters) && !forbids_embedding(font)) {
        hb_set_union(hb_subset_input_unicode_set(input), characters);
        hb_subset_input_set_flags(input, HB_SUBSET_FLAGS_NO_HINTING);
        // Ligatures are off in any case, and a programming font has hundreds.
        hb_set_add(hb_subset_input_set(input, HB_SUBSET_SETS_DROP_TABLE_TAG),
                   HB_TAG('G', 'S', 'U', 'B'));
        subset = hb_subset_or_fail(font, input);
    }
    if (subset) {
        hb_blob_t *file = hb_face_reference_blob(subset);
        unsigned length = 0;
        const char *bytes = hb_blob_get_data(file, &length);
        strbuf_printf(css,
                      "svg .face%d { font-family: face%d, sans-serif }\n"
                      "@font-face { font-family: face%d; font-weight: 1 1000; "
                      "src: url(data:font/otf;base64,",
                      (int)face, (int)face, (int)face);
        base64_encode(css, bytes, length);
        strbuf_add(css, ") }\n");
        hb_blob_destroy(file);
    }
    hb_face_destroy(subset);
    hb_subset_input_destroy(input);
    hb_face_destroy(font);
}
