#include "render/backend/png_file.h"

#include <png.h>
#include <stdlib.h>

#include "loop/memory.h"

// Flat colour compresses well even so, and higher levels take several times as long.
enum { COMPRESSION_LEVEL = 4 };

void pixels_to_bytes(const uint32_t *pixels, size_t count, bool with_alpha, uint8_t *bytes) {
    for (size_t x = 0; x < count; x++) {
        uint32_t alpha = pixels[x] >> 24;
        for (int shift = 16; shift >= 0; shift -= 8) {
            uint32_t value = pixels[x] >> shift & 0xff;
            if (alpha > 0 && alpha < 0xff) {
                value = (value * 0xff + alpha / 2) / alpha;
            }
            *bytes++ = (uint8_t)value;
        }
        if (with_alpha) {
            *bytes++ = (uint8_t)alpha;
        }
    }
}

static void append_bytes(png_struct *png, png_byte *bytes, size_t length) {
    fwrite(bytes, 1, length, png_get_io_ptr(png));
}

static bool encode(png_struct *png, png_info *info, const uint32_t *pixels, pixel_size size,
                   bool with_alpha, png_byte *row) {
    if (setjmp(png_jmpbuf(png))) {
        return false;
    }
    png_set_IHDR(png, info, (png_uint_32)size.width, (png_uint_32)size.height, 8,
                 with_alpha ? PNG_COLOR_TYPE_RGBA : PNG_COLOR_TYPE_RGB, PNG_INTERLACE_NONE,
                 PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
    png_set_sRGB(png, info, PNG_sRGB_INTENT_PERCEPTUAL);
    png_set_filter(png, PNG_FILTER_TYPE_DEFAULT, PNG_FILTER_UP);
    png_set_compression_level(png, COMPRESSION_LEVEL);
    png_write_info(png, info);
    for (ptrdiff_t y = 0; y < size.height; y++) {
        pixels_to_bytes(pixels + y * size.width, (size_t)size.width, with_alpha, row);
        png_write_row(png, row);
    }
    png_write_end(png, info);
    return true;
}

bool png_file_write(FILE *file, const uint32_t *pixels, pixel_size size, bool with_alpha) {
    png_byte *row = ll_alloc((size_t)size.width, 4);
    png_struct *png = png_create_write_struct(PNG_LIBPNG_VER_STRING, NULL, NULL, NULL);
    png_info *info = png_create_info_struct(png);
    png_set_write_fn(png, file, append_bytes, NULL);
    bool encoded = info && encode(png, info, pixels, size, with_alpha, row);
    png_destroy_write_struct(&png, &info);
    free(row);
    return encoded;
}
