#include "render/backend/glyph.h"

#include <ft2build.h>
#include FT_FREETYPE_H

#include "render/backend/raster.h"
#include "render/draw/hash.h"

// Outlines are loaded at one size and then scaled, since FreeType rounds most sizes.
enum { OUTLINE_EM = 1024, SUBPIXELS = 64, FIXED_ONE = 0x10000 };

// Returns by how much the rendered picture is still to be scaled, or 0 if there is none.
static double render(FT_Face face, uint32_t id, double em, int shift) {
    double remaining = 1;
    FT_Error error = 0;
    if (FT_HAS_COLOR(face) && FT_HAS_FIXED_SIZES(face)) {
        error = FT_Select_Size(face, face->num_fixed_sizes - 1);
        remaining =
            em * SUBPIXELS / (double)face->available_sizes[face->num_fixed_sizes - 1].y_ppem;
    } else {
        FT_Fixed scale = lround(em / OUTLINE_EM * FIXED_ONE);
        error = FT_Set_Pixel_Sizes(face, 0, OUTLINE_EM);
        FT_Set_Transform(face, &(FT_Matrix){scale, 0, 0, scale},
                         &(FT_Vector){shift * SUBPIXELS / GLYPH_SHIFTS, 0});
    }
    if (error || FT_Load_Glyph(face, id, FT_LOAD_RENDER | FT_LOAD_NO_HINTING | FT_LOAD_COLOR)) {
        return 0;
    }
    return remaining;
}

static void copy_rows(uint8_t *to, const FT_Bitmap *from, size_t row_bytes) {
    for (ptrdiff_t y = 0; y < from->rows; y++, to += row_bytes) {
        memcpy(to, from->buffer + y * from->pitch, row_bytes);
    }
}

static void copy_colors(glyph *to, const FT_Bitmap *from) {
    bitmap *source = bitmap_create((int)from->width, (int)from->rows);
    if (source) {
        copy_rows((uint8_t *)source->pixels, from, 4 * (size_t)from->width);
        raster_target target = {(uint32_t *)to->values, to->width, {0, 0, to->width, to->height}};
        shape whole = {.x = to->width / 2.0,
                       .y = to->height / 2.0,
                       .half_width = to->width / 2.0,
                       .half_height = to->height / 2.0};
        raster_bitmap(target, &whole, source, 0xff);
        bitmap_release(source);
    }
}

const glyph *glyph_find(memo *cache, const typeface *typeface, uint32_t id, float em, int shift) {
    uint64_t key = hash_mix((uintptr_t)typeface, (uint64_t)id * GLYPH_SHIFTS + (uint64_t)shift);
    memo_entry *entry = memo_find(cache, hash_bytes(key, &em, sizeof em));
    if (entry->value) {
        return entry->value;
    }
    double scale = render(typeface->drawer, id, em, shift);
    FT_GlyphSlot slot = typeface->drawer->glyph;
    bool colored = slot->bitmap.pixel_mode == FT_PIXEL_MODE_BGRA;
    glyph layout = {.channels = colored ? 4 : 1};
    if (colored || (slot->bitmap.pixel_mode == FT_PIXEL_MODE_GRAY && scale == 1)) {
        layout.x = (int)lround(slot->bitmap_left * scale);
        layout.y = (int)lround(-slot->bitmap_top * scale);
        layout.width = (int)lround(slot->bitmap.width * scale);
        layout.height = (int)lround(slot->bitmap.rows * scale);
    }
    glyph *made = memo_allocate(cache, entry, sizeof layout + glyph_bytes(&layout));
    *made = layout;
    if (glyph_bytes(made) > 0 && colored) {
        copy_colors(made, &slot->bitmap);
    } else if (glyph_bytes(made) > 0) {
        copy_rows(made->values, &slot->bitmap, (size_t)made->width);
    }
    return made;
}
