#include "app/export/image.h"

#include <png.h>
#include <stdlib.h>

#include "app/base/file_name.h"
#include "loop/memory.h"
#include "render/backend/svg.h"

// Flat colour compresses well even so, and higher levels take several times as long.
enum { COMPRESSION_LEVEL = 4 };

char *image_check_size(const char *path, pixel_size size) {
    if (pixel_min(size.width, size.height) >= 1 &&
        pixel_max(size.width, size.height) <= IMAGE_LONGEST_SIDE) {
        return NULL;
    }
    char reason[96];
    snprintf(reason, sizeof reason, "it would be %dx%d pixels, and a side must be from 1 to %d",
             size.width, size.height, IMAGE_LONGEST_SIDE);
    return output_error(path, reason);
}

char *image_check_format(const char *path, pixel_size size) {
    if (!name_has_extension(path, ".png") && !name_has_extension(path, ".svg") &&
        !name_lacks_extension(path)) {
        return output_error(path, "a picture's name must end in .png or .svg");
    }
    return image_check_size(path, size);
}

char *image_check(const char *path, pixel_size size) {
    char *first = name_with_number(path, 1);
    char *error = image_check_format(path, size);
    error = error ? error : output_check(first);
    free(first);
    return error;
}

// PNG's colours are not premultiplied.
static void convert_row(const uint32_t *pixels, int width, bool with_alpha, png_byte *row) {
    for (int x = 0; x < width; x++) {
        uint32_t alpha = pixels[x] >> 24;
        for (int shift = 16; shift >= 0; shift -= 8) {
            uint32_t value = pixels[x] >> shift & 0xff;
            *row++ = (png_byte)(alpha == 0xff || alpha == 0 ? value
                                                            : (value * 0xff + alpha / 2) / alpha);
        }
        if (with_alpha) {
            *row++ = (png_byte)alpha;
        }
    }
}

// The output notices a failed write at its end, and knows why.
static void append_bytes(png_struct *png, png_byte *bytes, size_t length) {
    fwrite(bytes, 1, length, png_get_io_ptr(png));
}

static bool encode(png_struct *png, png_info *info, const canvas_frame *frame, bool with_alpha,
                   png_byte *row) {
    if (setjmp(png_jmpbuf(png))) {
        return false;
    }
    png_set_IHDR(png, info, (png_uint_32)frame->size.width, (png_uint_32)frame->size.height, 8,
                 with_alpha ? PNG_COLOR_TYPE_RGBA : PNG_COLOR_TYPE_RGB, PNG_INTERLACE_NONE,
                 PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
    png_set_sRGB(png, info, PNG_sRGB_INTENT_PERCEPTUAL);
    png_set_filter(png, PNG_FILTER_TYPE_DEFAULT, PNG_FILTER_UP);
    png_set_compression_level(png, COMPRESSION_LEVEL);
    png_write_info(png, info);
    for (ptrdiff_t y = 0; y < frame->size.height; y++) {
        convert_row(frame->pixels + y * frame->size.width, frame->size.width, with_alpha, row);
        png_write_row(png, row);
    }
    png_write_end(png, info);
    return true;
}

static bool write_png(FILE *file, const draw_list *list, pixel_size size, fonts *fonts) {
    canvas *canvas = canvas_create(fonts);
    canvas_frame frame = canvas_draw(canvas, list, size);
    png_byte *row = ll_alloc((size_t)size.width, 4);
    png_struct *png = png_create_write_struct(PNG_LIBPNG_VER_STRING, NULL, NULL, NULL);
    png_info *info = png_create_info_struct(png);
    png_set_write_fn(png, file, append_bytes, NULL);
    bool encoded = info && encode(png, info, &frame, list->background.a < 0xff, row);
    png_destroy_write_struct(&png, &info);
    free(row);
    canvas_destroy(canvas);
    return encoded;
}

char *image_write(output *output, const draw_list *list, pixel_size size, fonts *fonts) {
    char *error = image_check_format(output->path, size);
    if (error) {
        return error;
    }
    const char *no_fonts = fonts_check(fonts);
    if (no_fonts) {
        return output_error(output->path, no_fonts);
    }
    if (name_has_extension(output->path, ".svg")) {
        svg_write(output->file, list, size, fonts);
        return NULL;
    }
    return write_png(output->file, list, size, fonts) ? NULL
                                                      : output_error(output->path, "libpng failed");
}

char *image_save(const char *path, const draw_list *list, pixel_size size, fonts *fonts) {
    output picture = {0};
    char *error = output_open(&picture, path);
    error = error ? error : image_write(&picture, list, size, fonts);
    error = error ? error : output_commit(&picture);
    output_discard(&picture);
    return error;
}
